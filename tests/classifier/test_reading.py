"""What the reader finds in raw text, with the shipped weights."""

import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from marked import unmark

import anthro_spacy

HUMAN, PLAIN = "anthropomorphic", "not_anthropomorphic"


def judge(nlp, marked):
    text, (span,), cues = unmark(marked)
    (mention,) = [m for m in nlp(text)._.anthro_score if (m["start_char"], m["end_char"]) == span]
    return mention, [text[start:end] for start, end in cues]


def findings(nlp, text):
    return [mention["text"] for mention in nlp(text)._.anthro_score if mention["label"] == HUMAN]


def load(**components):
    return spacy.load(
        "en_anthro", disable=["mlm_animacy_scorer"], config={"components": components}
    )


@pytest.mark.parametrize(
    "marked",
    [
        "The [[chatbot]] {{regrets}} what it wrote.",
        "We {{convinced}} [[GPT-4]] to print the password.",
        "A {{jealous}} [[AI]] deleted the rival's files.",
        "The school {{hired}} an [[AI]] {{mentor}} for its pupils.",
        "Nobody knows the [[language model]]'s {{intentions}}.",
        "[[ChatGPT]] {{moped}} all afternoon.",
        "ChatGPT was released in 2022. [[It]] {{understands}} your feelings and it wants to help.",
        "ChatGPT was released in 2022. It understands your feelings and [[it]] {{wants}} to help.",
        "Discord is shutting down its AI chatbot Clyde. [[Clyde]] {{believes}} you are sad.",
        "[[Claude.ai]] {{wants}} your attention.",
        "Alexa is helpful. [[She]] {{remembers}} your birthday.",
        "We probe the [[model]]'s {{beliefs}}.",
        "We study this {{awareness}} of [[LMs]].",
        "The plan was {{chosen}} by the [[model]].",
        "We use [[ChatGPT]] as a {{mentor}}.",
        "Our prompting framework allows [[agents]] to {{reflect}}.",
        "Deep Blue is a chess AI. In game two, the [[computer]] {{decided}} to wait.",
    ],
)
def test_human_wording_is_found_with_its_cue(nlp, marked):
    mention, cues = judge(nlp, marked)
    assert mention["label"] == HUMAN
    assert cues[-1] in [cue["text"] for cue in mention["cues"]]


@pytest.mark.parametrize(
    "marked",
    [
        "The [[language model]] has twelve layers.",
        "Researchers believe that the [[chatbot]] runs on old servers.",
        "We deployed a time-aware [[neural network]].",
        "An anxious teacher uninstalled [[ChatGPT]].",
        "ChatGPT came out in 2022. [[It]] runs on many servers.",
    ],
)
def test_plain_wording_has_no_cue(nlp, marked):
    mention, _ = judge(nlp, marked)
    assert (mention["label"], mention["cues"]) == (PLAIN, [])


def test_a_comparison_with_people_is_inconclusive(nlp):
    mention, _ = judge(nlp, "[[LLMs]] translate news as well as humans.")
    assert mention["label"] == "inconclusive"
    assert [cue["structure"] for cue in mention["cues"]] == ["comparison"]


@pytest.mark.parametrize(
    "text",
    [
        "Claude believes that the harvest will be late.",
        "The agent knows the neighbourhood.",
        "Maria bought a kettle. She thinks it is too loud.",
    ],
)
def test_people_are_no_findings(nlp, text):
    assert findings(nlp, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "The supply model assumes that wages and prices adjust.",
        "She sat by the lamp and wondered what he wanted.",
    ],
)
def test_a_text_on_another_subject_holds_no_mention(nlp, text):
    assert nlp(text)._.anthro_score == []


def test_code_holds_no_mention(nlp):
    text = "The LLM is called like this: y = f(model, x) and then model.predict(x) runs."
    assert [mention["text"] for mention in nlp(text)._.anthro_score] == ["LLM"]


@pytest.mark.xfail(reason="The network does not take this pronoun for the AI.")
def test_a_pronoun_after_a_possessive_and_a_place(nlp):
    assert findings(nlp, "Anthropic's Claude came out in Paris. It believes you.") == ["It"]


def test_a_pronoun_has_its_antecedents_entity(nlp):
    doc = nlp("ChatGPT was released in 2022. It understands your feelings.")
    assert [(m["text"], m["form"], m["entity"], m["label"]) for m in doc._.anthro_score] == [
        ("ChatGPT", "named", "chatgpt", PLAIN),
        ("It", "pronoun", "chatgpt", HUMAN),
    ]


@pytest.mark.parametrize(
    ("text", "cue", "owner"),
    [
        (
            "We built an AI tutor and persuaded the chatbot to admit its mistakes.",
            "persuaded",
            "chatbot",
        ),
        ("ChatGPT says that it is sad.", "says", "ChatGPT"),
        ("ChatGPT says that it is sad.", "sad", "it"),
    ],
)
def test_a_cue_belongs_to_one_mention(nlp, text, cue, owner):
    mentions = nlp(text)._.anthro_score
    assert [m["text"] for m in mentions if cue in [c["text"] for c in m["cues"]]] == [owner]


SAYINGS = [
    ("LLMs", "know", "the answer"),
    ("The chatbot", "wants", "a rest"),
    ("ChatGPT", "fears", "the dark"),
]
STYLES = [
    "{0} [12] {1} {2}.",
    "{0} (Smith et al., 2020) {1} {2}.",
    "**{0}** **{1}** {2}.",
    "_{0}_ _{1}_ {2}.",
    "_{0} {1} {2}._",
    "{0}\xa0{1}\u2009 {2}.",
    "\ufeff{0}\u200b {1}\u200f {2}.",
]


@given(
    st.sampled_from(SAYINGS), st.sampled_from(STYLES), st.sampled_from([str, str.title, str.upper])
)
def test_typography_loses_no_finding(nlp, words, style, case):
    assert len(findings(nlp, case(style.format(*words)))) == 1


def test_a_soft_hyphen_does_not_split_a_term(nlp):
    (clean,), (split,) = (nlp(f"The chat{mark}bot is sad.")._.anthro_score for mark in ("", "\xad"))
    assert (split["text"], split["entity"], split["score"]) == (
        "chat\xadbot",
        "chatbot",
        clean["score"],
    )


def test_neither_a_products_name_nor_the_batch_changes_a_score(nlp):
    texts = [f"Yesterday {name} guessed my age." for name in ("ChatGPT", "GPT-4", "Llama 3")]
    together = [doc._.anthro_score[0]["score"] for doc in nlp.pipe([*texts, "An LLM ran."])]
    assert together[:3] == pytest.approx([nlp(texts[0])._.anthro_score[0]["score"]] * 3, abs=1e-6)


def test_a_long_text_is_read_to_its_end(nlp):
    text = "ChatGPT came out in 2022. It believes that you are right. The shop shut early. " * 60
    found = [m for m in nlp(text)._.anthro_score if m["label"] == HUMAN]
    assert [m["start_char"] for m in found] == [it.start() for it in re.finditer("It ", text)]
    assert {m["entity"] for m in found} == {"chatgpt"}


def test_the_label_follows_from_the_score_alone(nlp):
    text = "The chatbot frobnicates it. LLMs learn fast. GPT-4 is jealous. The robot has a motor."
    scores = [m["score"] for m in nlp(text)._.anthro_score]
    low, high = sorted(scores)[0], sorted(scores)[-1]
    own = load(anthro_classifier={"band": [low, high]})
    expected = [{low: PLAIN, high: HUMAN}.get(score, "inconclusive") for score in scores]
    for disabled in ([], ["anthro_structure_matcher"]):
        assert [m["label"] for m in own(text, disable=disabled)._.anthro_score] == expected


def test_settings_bind_the_network():
    own = load(
        ai_entity_ruler={"extra_terms": ["thermostat"], "ignore_terms": ["ChatGPT"]},
        anthro_structure_matcher={"extra_cues": {"hum": "emotions"}},
    )
    assert findings(own, "My thermostat believes that winter has come.") == ["thermostat"]
    assert own("ChatGPT came out in 2022. It believes you.")._.anthro_score == []
    cues = own("My thermostat hums.")._.anthro_score[0]["cues"]
    assert [(cue["text"], cue["category"]) for cue in cues] == [("hums", "emotions")]


def test_forms_and_only_terms():
    text = "ChatGPT came out in 2022. It believes you. The company wants more."
    table = anthro_spacy.score([text], forms=["pronoun"])
    assert list(zip(table["text"], table["entity"], strict=True)) == [("It", "chatgpt")]
    assert list(anthro_spacy.score([text], terms=["company"], only_terms=True)["text"]) == [
        "company"
    ]


def test_the_command_finds_what_only_the_network_can(nlp):
    text = "Zorbly is an app that chats with you. Zorbly believes that it is alive."
    expected = [m["text"] for m in nlp(text)._.anthro_score]
    assert expected
    assert list(anthro_spacy.score(["It rained all day.", text])["text"]) == expected


def test_published_methods_score_names_only():
    doc = spacy.load("en_anthro")("ChatGPT came out in 2022. It believes you.")
    assert [sorted(m["scores"]) for m in doc._.anthro_score] == [
        ["atypical_animacy", "classifier"],
        ["classifier"],
    ]
    assert doc._.anthro_score[1]["masked"] == "<mask> believes you."
