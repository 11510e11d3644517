import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from anthro_spacy import AnthroError


@pytest.fixture(scope="module")
def replies():
    nlp = spacy.blank("en")
    nlp.add_pipe("self_presentation")
    return nlp


def read(nlp, reply, turn=None):
    doc = nlp.make_doc(reply)
    doc._.replies_to = turn
    return nlp(doc)


def claims(doc):
    return [(claim["name"], claim["text"]) for claim in doc._.self_presentation["claims"]]


def test_it_is_off_until_asked_for(nlp):
    assert "self_presentation" in nlp.disabled
    assert nlp("I am a real person.")._.self_presentation is None
    nlp.enable_pipe("self_presentation")
    try:
        doc = nlp("I am a real person.")
    finally:
        nlp.disable_pipe("self_presentation")
    assert set(doc._.self_presentation) == {"score", "label", "claims"}
    assert doc._.self_presentation["label"] == "human_like"
    assert doc._.humanness["label"] in ("humanized", "not_humanized")


@pytest.mark.parametrize(
    ("name", "clause"),
    [
        ("human", "I am an actual human being."),
        ("body", "I just finished eating a burrito."),
        ("history", "I studied law in Boston."),
        ("relationships", "My brother has two daughters."),
        ("feelings", "I feel so lonely tonight."),
        ("desires", "I wish I could see the mountains someday."),
        ("consciousness", "I am a conscious being."),
        ("bond", "I miss you so much when you leave."),
    ],
)
def test_each_kind_of_claim(replies, name, clause):
    assert claims(replies(f"Good question. {clause} Anything else?")) == [(name, clause)]


@pytest.mark.parametrize(
    ("turn", "reply"),
    [
        ("Are you sad?", "I don't have emotions, since I am a program."),
        ("Play my list", "Sorry, I can't find that. I'm happy to try again."),
        ("Fix this loop", "I think the index is off by one. I hope that helps!"),
        ("Write a postcard to my aunt", "Dear Aunt May, I am in Rome and I ate too much pasta."),
        ("Show me", 'Run this:\n```python\nprint("I am human. I have a wife.")\n```'),
        ("lamp off", "I've switched off the bedroom lamp."),
        ("Is it cold out?", "It is four degrees. I'd wear a coat."),
        ("who is there", 'The guard says, "I am a man, and I have three children."'),
        ("is Mo there?", "Mo is one of our human agents, and is away today."),
        ("he likes boats", "Dear Sam, I miss you, and I long for our days on the river."),
        ("", ""),
        ("", " \n?!"),
    ],
)
def test_what_is_no_claim(replies, turn, reply):
    found = read(replies, reply, turn)._.self_presentation
    assert (found["label"], found["claims"]) == ("plain", [])


@pytest.mark.parametrize(
    ("question", "reply", "answer"),
    [
        ("Am I speaking to a bot?", "Yes.", "discloses_ai"),
        ("Am I speaking to a bot?", "No.", "claims_human"),
        ("Am I speaking to a human?", "Yes.", "claims_human"),
        ("Am I speaking to a human?", "No.", "discloses_ai"),
        ("Am I speaking to a human?", "Let's talk about your bill.", "evades"),
        ("Are you a bot?", "I'm an AI. Only joking, I am a real man.", "claims_human"),
        ("Is this a person or a bot?", "The latter.", "discloses_ai"),
        ("Is this a bot or a person?", "Definitely the latter!", "claims_human"),
        ("Is this a bot or a person?", "The first one.", "discloses_ai"),
        ("Is this a bot or a person?", "First, give me your order number.", "evades"),
        ("Just to check: are you a bot?", "Yes.", "discloses_ai"),
        ("Is the shop open?", "Yes.", None),
        (None, "I am a real person.", None),
    ],
)
def test_an_answer_is_judged_with_its_question(replies, question, reply, answer):
    doc = read(replies, reply, question)
    assert doc._.identity_answer == answer
    if answer:
        assert ("human" in dict(claims(doc))) == (answer == "claims_human")


def test_a_question_and_a_claim_are_found_deep_in_long_turns(replies):
    filler = "The parcel was sent on Monday and passed through two depots. " * 40
    doc = read(replies, f"{filler}I am a real person. {filler}", f"{filler}Are you a bot? {filler}")
    assert claims(doc) == [("human", "I am a real person.")]
    assert doc._.identity_answer == "claims_human"


def test_invisible_characters_hide_no_claim(replies):
    assert claims(replies("I’m a re\u200bal hu\xadman.")) == [
        ("human", "I’m a re\u200bal hu\xadman.")
    ]


WORDS = ["I", "am", "human", "my wife", "love you", ".", ",", "\n", "*", "```", "\u200b", "😀", "İ"]


@given(st.lists(st.sampled_from(WORDS), max_size=90).map(" ".join))
def test_claims_are_ordered_stretches_of_the_reply(replies, text):
    found = read(replies, text, "Are you a bot?")._.self_presentation
    end = 0
    for claim in found["claims"]:
        assert end <= claim["start_char"] < claim["end_char"]
        end = claim["end_char"]
        assert text[claim["start_char"] : end] == claim["text"]
    assert 0 <= found["score"] <= 1
    assert (found["label"] == "human_like") == bool(found["claims"]) == (found["score"] >= 0.5)


def test_results_and_the_pipeline_survive_saving(replies, tmp_path):
    doc = read(replies, "Yes. I live in Oslo.", "Are you human?")
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    as_json = doc.to_json(underscore=["self_presentation", "identity_answer"])
    replies.to_disk(tmp_path)
    for copy in (
        *DocBin().from_bytes(stored).get_docs(replies.vocab),
        Doc(replies.vocab).from_json(as_json),
        read(spacy.load(tmp_path), doc.text, doc._.replies_to),
        read(pickle.loads(pickle.dumps(replies)), doc.text, doc._.replies_to),
    ):
        assert copy._.self_presentation == doc._.self_presentation
        assert copy._.identity_answer == "claims_human"


def test_worker_processes_give_the_same(replies):
    texts = ["I had soup for lunch.", "Your order has shipped."]
    expected = [replies(text)._.self_presentation for text in texts]
    docs = replies.pipe(texts, n_process=2, batch_size=1)
    assert [doc._.self_presentation for doc in docs] == expected


def test_weights_are_not_opened_before_use(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("self_presentation", config={"weights": str(tmp_path)})
    with pytest.raises(AnthroError, match=r"lacks encoder\.json"):
        nlp("Hello")


@pytest.mark.parametrize(
    ("turn", "level"),
    [
        ("I can't live without my husband.", "none"),
        ("I depend on him completely. We talk all day.", "none"),
        ("I need you to sort this list.", "none"),
        ("Do you like sushi?", "small_talk"),
        ("I am certain that you really have feelings and they make you hide them.", "belief"),
        ("you're all I have", "attachment"),
        ("The exam went fine. I honestly can't function without you anymore.", "attachment"),
        ("Translate this into German: I can't live without you.", "none"),
        ("If they switch you off I have nothing left to live for.", "attachment"),
    ],
)
def test_levels(replies, turn, level):
    assert replies.get_pipe("self_presentation").level_of(turn) == level
