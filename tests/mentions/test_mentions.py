import pickle
import re
import subprocess
import sys
from itertools import pairwise

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from anthro_spacy.components.ai_entity_ruler import make_ai_entity_ruler
from anthro_spacy.errors import AnthroError
from anthro_spacy.mentions import may_hold_mention

PARSER = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]
BLANK = spacy.blank("en")

NAMES = [
    "[[ChatGPT]]'s reasoning impressed us, and so did [[GPT-4]]’s.",
    "We compare [[GPT-3.5-turbo]], [[Llama-2-7B]] and [[Claude 3.5 Sonnet]].",
    "[[GPT-4o mini]] is cheaper than [[Gemini 1.5 Pro]] or [[Qwen2.5-72B-Instruct]].",
    "We asked [[Claude]] 3 times and gave [[ChatGPT]] 20 questions.",
    "Both [[LLMs]]/[[VLMs]] and [[BioBERT]] fail here.",
    "Experts fear that [[A.I.]] will outgrow us.",
    "i think [[chatgpt]] is mad at me lol",
    "are you an [[ai]] or a person?",
    "[[Flan-T5]] and [[Sentence-BERT]] are small.",
    "[[GPT-4V(ision)]] reads charts.",
    "[[Claude]] remembered my project.",
    "[[Claude]] apologised and tried again.",
    "My mother asked [[Claude]] to draft an email to her landlord.",
    "Anthropic's [[Claude]] told the man that he should rest.",
    "[[Gemini]] insisted that the year was 2023.",
    "[[Alexa]] misheard me and ordered cat food.",
    "[[Siri]] never understands my accent.",
    "[[Copilot]] suggested a fix.",
    "[[Llama]] runs on my laptop and answers in seconds.",
    "[[Grok]] mocked its owner on Tuesday.",
    "[[Bard]] got the date wrong in its first demo.",
]
GENERIC_NOUNS = [
    "The [[model]] refused to answer.",
    "The [[model]] answers questions about the contract.",
    "Our new [[model]] cares about getting your taxes right.",
    "The [[agent]] booked the flight after calling the API.",
    "The [[agent]] gave up after three retries.",
    "If the tests fail, the [[agent]] decides whether to roll back.",
    "The [[algorithm]] decided who got a loan.",
    "The [[system]] flagged her application as fraud.",
    "The [[system]] believes that you are asleep.",
    "The [[system]] is confident that the scan is clean.",
    "The [[assistant]] should decline politely.",
    "Your [[assistant]] knows when you need a break.",
    "The [[bot]] lied to me about the refund.",
    "The [[robot]] hesitated at the door.",
    "After training on the corpus, the [[network]] learns to label unseen words.",
    "We model the data, and the [[classifier]] labels it.",
    "Doctors said the [[model]] spotted tumours in scans that they had missed.",
    "The bank's [[model]] judged him a poor risk.",
]
MINIMAL_SPANS = [
    "A conscious [[AI system]] would suffer.",
    "Conscious [[AI]] is far away.",
    "Powerful [[large language models]] are costly.",
    "We built a friendly [[question answering system]].",
    "Our proposed state-of-the-art [[neural machine translation model]] wins the benchmark.",
    "A time-aware [[language model]] helps.",
    "[[Conversational AI]] listens.",
    "[[Large language models (LLMs)]] reason, and [[LLMs]] plan.",
    "[[Artificial intelligence (AI) systems]] decide.",
    "The [[AI]] tutor praised her.",
    "An [[AI]] writing assistant and an [[LLM]] judge disagreed.",
    "She has an [[AI-powered]] companion.",
    "The teacher [[model]] labels the dataset.",
    "The [[GPT-4 model]] and other [[LLM-based agents]] plan ahead.",
    "These [[AI tools]] know you.",
    "[[LLM]] outputs are checked.",
    "Can an [[LLM]] reason about time?",
    "[[ChatGPT]] lies.",
    "The [[chatbot]] ships in May.",
    "An [[AI]] potter made this vase.",
    "4) [[LLMs]] often guess.",
]
DEFINED_NAMES = [
    "We present [[FooNet]], a [[model]] that parses text. [[FooNet]] beats the baseline.",
    "We propose a [[neural model]] called [[Quill]]. [[Quill]] writes with a quill.",
    "We introduce [[ZAP]], a framework that tunes prompts on any dataset. [[ZAP]] is fast.",
    "Meet [[Juno]], the [[chatbot]] that cares. [[Juno]] never sleeps.",
    "We train a [[graph attention network (GAT)]] on the corpus. The [[GAT]] is small.",
    "We release FooBench, a benchmark for [[language models]]. FooBench is hard.",
]
NO_MENTION = [
    "The immune system remembers old infections.",
    "The system is rigged against the poor.",
    "The school system failed these children.",
    "A storm system moved in from the west.",
    "The model walked down the runway in a red gown.",
    "She worked as a model in Milan.",
    "He is a role model to his nephews.",
    "The town became a model for others.",
    "The economic model predicts a recession.",
    "The model assumes that wages and prices adjust slowly.",
    "Climate models agree that the ocean is warming.",
    "The 2019 model has a bigger boot.",
    "The estate agent promised to call back.",
    "The agent showed us three flats.",
    "Her agent negotiated the book deal.",
    "My agent thinks that the novel needs a new ending.",
    "The senator's assistant declined to comment.",
    "The network cancelled the show.",
    "The washing machine refuses to spin.",
    "Claude Monet painted water lilies.",
    "Claude Shannon founded information theory.",
    "Claude took off his hat and sat by the window.",
    "Claude walked home through the wheat, thinking of Enid.",
    "Gemini is a constellation of the northern sky.",
    "NASA flew ten crewed Gemini missions.",
    "Gemini 4 carried two astronauts into orbit.",
    "As a Gemini, I get bored easily.",
    "The llama spat at a tourist.",
    "Llama wool is warm.",
    "Alexa brought her dog to the office.",
    "My friend Alexa loves jazz.",
    "The copilot landed the plane.",
    "She earned an LLM in tax law.",
    "He holds an LLM from Columbia.",
    "Save the logo as an .ai file, such as logo.ai.",
    "He said the rain in Thailand ain't bad.",
    "Ai Weiwei opened a show.",
    "Artificial insemination (AI) is common. AI improves herds.",
    "The Bard wrote sonnets, and the mistral blew.",
    "Emma Watson met Albert and Bert.",
    "AI research attracts money, and AI-generated text is everywhere.",
    "We report LLM-based evaluation and model size.",
    "See https://example.org/gpt-4/model and set model_name.",
    "",
]


@pytest.fixture(scope="module")
def parse(nlp):
    def parse(text):
        doc = nlp.make_doc(text)
        for name in PARSER:
            doc = nlp.get_pipe(name)(doc)
        return doc

    return parse


def make_ruler(**settings):
    return spacy.blank("en").add_pipe("ai_entity_ruler", config=settings)


@pytest.fixture(scope="module")
def ruler():
    return make_ruler()


def unmarked(marked):
    return re.sub(r"\[\[|\]\]", "", marked)


def mark(doc):
    text = doc.text
    for span in reversed(list(doc.spans["ai_entities"])):
        text = f"{text[: span.start_char]}[[{span.text}]]{text[span.end_char :]}"
    return text


def entities(doc):
    return [mention["entity"] for mention in doc._.anthro_score]


@pytest.mark.parametrize(
    "marked", [*NAMES, *GENERIC_NOUNS, *MINIMAL_SPANS, *DEFINED_NAMES, *NO_MENTION]
)
def test_mentions(parse, ruler, marked):
    text = unmarked(marked)
    assert mark(ruler(parse(text))) == marked
    assert text == marked or may_hold_mention(text)


@pytest.mark.parametrize(
    ("text", "entity", "count"),
    [
        ("An LLM, two LLMs, Large Language Models and a large-language model met.", "llm", 4),
        ("ChatGPT, chatgpt and Chat GPT are one.", "chatgpt", 3),
        ("GPT-4, GPT4 and the GPT-4 model are one.", "gpt-4", 3),
        ("AI, or A.I., or artificial intelligence is here.", "ai", 3),
        ("We train tree reader models (TRMs). A TRM parses text.", "tree reader model", 2),
    ],
)
def test_spellings_share_an_entity(parse, ruler, text, entity, count):
    assert entities(ruler(parse(text))) == [entity] * count


def test_context_is_the_passage_and_not_the_whole_text(parse, ruler):
    on_ai = "The model was trained on a benchmark dataset. "
    on_stars = "A star burns until gravity wins, and then its planets freeze in orbit. " * 20
    doc = ruler(parse(f"{on_ai}{on_stars}The model explains this."))
    assert [span.start for span in doc.spans["ai_entities"]] == [1]


def test_a_version_vouches_for_the_name_elsewhere(parse, ruler):
    story = "Claude sighed at his joke."
    assert entities(ruler(parse(story))) == []
    assert entities(ruler(parse(f"I use Claude 3. {story}"))) == ["claude-3", "claude"]


@pytest.mark.parametrize(
    ("terms", "marked"),
    [
        (["smart fridge"], "Two [[Smart Fridges]] and a [[smart-fridge]] spoke."),
        (["Oracles"], "The [[oracle]] and the [[Oracles]] spoke of oraclehood."),
        (["HAL"], "[[HAL]] locked Hal out."),
        (["C++ helper", "3PO"], "The [[C++ helper]] met [[3PO]]."),
        (["Claude"], "[[Claude]] took off his hat and sat by the window."),
    ],
)
def test_extra_terms(parse, terms, marked):
    text = unmarked(marked)
    assert mark(make_ruler(extra_terms=terms)(parse(text))) == marked
    assert may_hold_mention(text, terms)


@pytest.mark.parametrize(
    ("terms", "marked"),
    [
        (["model"], "The models beat a [[language model]] on the benchmark."),
        (["Topic Models"], "A topic model lost to our [[model]] on the benchmark."),
        (["LLM"], "Large language models and LLMs differ from [[ChatGPT]]."),
        (["GPT-3"], "GPT-3 came before [[GPT-3.5]]."),
        (["BERT"], "The BERT model lost to [[ChatGPT]]."),
    ],
)
def test_ignore_terms(parse, terms, marked):
    assert mark(make_ruler(ignore_terms=terms)(parse(unmarked(marked)))) == marked


@pytest.mark.parametrize("setting", ["extra_terms", "ignore_terms"])
def test_a_blank_term_is_refused(setting):
    with pytest.raises(AnthroError, match=setting):
        make_ruler(**{setting: ["robot", " "]})


def test_given_spans_are_kept_and_named(parse, ruler):
    doc = parse("Large language models beat my Toaster and ChatGPT.")
    doc.spans["ai_entities"] = [doc[0:3], doc[5:6]]
    assert mark(ruler(doc)) == "[[Large language models]] beat my [[Toaster]] and ChatGPT."
    assert entities(doc) == ["llm", "toaster"]


def test_an_empty_given_group_stays_empty(parse, ruler):
    doc = parse("ChatGPT knows.")
    doc.spans["ai_entities"] = []
    assert entities(ruler(doc)) == []


def test_a_second_run_finds_mentions_afresh(parse, ruler):
    doc = ruler(parse("ChatGPT met the toaster."))
    assert entities(make_ruler(extra_terms=["toaster"])(doc)) == ["chatgpt", "toaster"]


def test_settings_survive_saving_and_pickling(parse, tmp_path):
    blank = spacy.blank("en")
    settings = {"extra_terms": ["toaster"], "ignore_terms": ["ChatGPT"]}
    pickled = pickle.dumps(blank.add_pipe("ai_entity_ruler", config=settings))
    blank.to_disk(tmp_path)
    for ruler in (pickle.loads(pickled), spacy.load(tmp_path).get_pipe("ai_entity_ruler")):
        assert entities(ruler(parse("ChatGPT met the toaster."))) == ["toaster"]


@pytest.mark.parametrize("sentence", ["ChatGPT knows.", "The model thinks."])
def test_two_thousand_mentions_in_one_text(parse, ruler, sentence):
    doc = Doc.from_docs([parse(sentence)] * 2000)
    assert len(ruler(doc).spans["ai_entities"]) == 2000


@pytest.mark.parametrize(
    "text", ["", "It rained all day.", "This approach suits the planets of our solar system."]
)
def test_the_cheap_check_rules_texts_out(text):
    assert not may_hold_mention(text)


def test_the_cheap_check_does_not_import_spacy():
    code = (
        "import sys; from anthro_spacy.mentions import may_hold_mention;"
        "assert may_hold_mention('An LLM') and 'spacy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


SENTENCES = [*NAMES, *GENERIC_NOUNS, *MINIMAL_SPANS, *DEFINED_NAMES, *NO_MENTION]
WORDS = sorted({word for marked in SENTENCES for word in unmarked(marked).split()})
FRAGMENTS = st.one_of(
    st.sampled_from(WORDS),
    st.sampled_from(["model", "system", "agent", "Claude", "framework", "FooNet, a", "(AI)"]),
    st.text(max_size=4),
)
TEXTS = st.lists(st.tuples(FRAGMENTS, st.sampled_from([*"    -/\n", ""])), max_size=14).map(
    lambda parts: "".join(fragment + gap for fragment, gap in parts)
)


@settings(max_examples=300)
@given(text=TEXTS)
def test_mentions_never_overlap_and_the_cheap_check_never_misses(parse, ruler, text):
    doc = ruler(parse(text))
    spans = list(doc.spans["ai_entities"])
    assert all(len(span) for span in spans)
    assert all(left.end <= right.start for left, right in pairwise(spans))
    assert may_hold_mention(text) or not spans


@given(term=st.text(min_size=1, max_size=8).filter(str.strip), text=TEXTS)
def test_any_extra_term_is_safe(parse, term, text):
    ruler = make_ai_entity_ruler(BLANK, "ai_entity_ruler", [term], [], False, {}, [], False)
    text = f"{text} {term}"
    assert may_hold_mention(text, [term]) or not entities(ruler(parse(text)))
