"""The advice and the pronoun rule, which rest on the parse and not on the classifier's weights."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from anthro_spacy.lint.config import LintConfig
from anthro_spacy.lint.inflection import conjugate
from anthro_spacy.lint.linter import Linter
from anthro_spacy.readers import ReadOptions, Record
from anthro_spacy.runs.tasks import Result
from anthro_spacy.schema import CATEGORIES

ADVICE = tomllib.loads(
    (Path(__file__).parents[2] / "anthro_spacy/lint/advice.toml").read_text(encoding="utf8")
)


def plain(marked):
    return re.sub(r"[\[\]{}]", "", marked)


def places(marked, brackets):
    for match in re.finditer(brackets, marked):
        start = len(plain(marked[: match.start()]))
        yield {"start_char": start, "end_char": start + len(match[1])}


def result_of(marked, cues=()):
    label = "anthropomorphic" if cues else "not_anthropomorphic"
    mentions = [
        {**place, "label": label, "score": 0.9, "cues": list(cues)}
        for place in places(marked, r"\[\[(.+?)\]\]")
    ]
    return Result(Record("1", plain(marked), anchors=((0, 1, 1),)), mentions)


def advice(marked, structure, category=None):
    kind = {"structure": structure, "category": category, "negated": False, "quoted": False}
    cues = [{**place, **kind} for place in places(marked, r"\{\{(.+?)\}\}")]
    linter = Linter(LintConfig(include_unconfirmed=True), ReadOptions())
    (finding,) = linter.findings(result_of(marked, cues))
    return finding.advice


@pytest.mark.parametrize(
    ("marked", "structure", "start"),
    [
        ("The [[model]] {{understands}} the question.", "verb_subject", '"processes"'),
        ("The [[model]] {{understood}} the question.", "verb_subject", '"processed"'),
        ("The [[model]] can {{understand}} the question.", "verb_subject", '"process"'),
        ("The [[model]] is {{memorizing}} the data.", "verb_subject", '"encoding" or "storing"'),
        ("The [[model]] {{understands}} that it is late.", "verb_subject", '"detects"'),
        ("The [[model]] {{remembers}} what you said.", "verb_subject", '"retains"'),
        ("The [[model]] {{hallucinates}} a citation.", "verb_subject", '"fabricates"'),
        ("The [[model]] often {{hallucinates}}.", "verb_subject", '"generates false text"'),
        ("The [[model]] is {{out-maneuvering}} us.", "verb_subject", '"outperforming"'),
        ("The [[model]] {{told}} us the answer.", "verb_subject", '"showed" or "gave"'),
        ("The [[model]] has {{told}} us the answer.", "verb_subject", '"shown" or "given"'),
        ("We {{told}} the [[model]] to stop.", "verb_object", '"prompted"'),
        ("The [[model]] was {{taught}} on Monday.", "verb_object", '"trained"'),
        ("The [[model]] stops unless {{told}} otherwise.", "verb_subject", '"prompted"'),
        ("The plan was {{chosen}} by the [[model]].", "verb_object", '"selected"'),
        ("The [[model]] {{refuses}} to answer.", "verb_subject", '"fails to" for "refuses to"'),
        ("The [[models]] {{learn}} to sort.", "verb_subject", '"are trained to"'),
        ("The [[LLMs]] {{learned}} to sort.", "verb_subject", '"were trained to"'),
        ("The [[model]] is {{trying}} to sort.", "verb_subject", '"working to"'),
        ("The [[model]] {{changed its mind}}.", "verb_subject", '"gave a different output"'),
        ("People {{talk}} to [[Siri]].", "verb_object", '"send prompts to" or "use" for "talk to"'),
        ("The [[model]] {{confidently}} returns a date.", "verb_subject", '"without qualif'),
        ("The [[bot]] gave a {{cheerful}} reply.", "adjective", '"upbeat-toned"'),
        ("{{Malicious}} [[chatbots]] spread.", "adjective", '"Harmful"'),
        ("The [[model]] is {{smarter}} now.", "adjective", '"more capable"'),
        ("We use [[chatbots]] as {{tutors}}.", "role", '"teaching tools"'),
        ("We use [[chatbots]] as {{advisers}}.", "role", '"sources of information"'),
        ("The [[model]]'s {{beliefs}} vary.", "genitive", '"predictions"'),
        ("The [[model]]'s {{decision-making}} is slow.", "genitive", '"selection process"'),
        ("The [[model]]'s {{reasoning abilities}} vary.", "genitive", '"inference"'),
        ("The [[model]] {{knows}} the answer.", None, '"encodes"'),
        ("The [[model]] {{knows}} how to code.", "verb_subject", '"is able to" for "knows how to"'),
        ("The [[model]] {{knows}} when to stop.", "verb_subject", '"predicts"'),
        ("[[ChatGPT]] {{told}} me to rest.", "verb_subject", '"prompted"'),
        ("[[ChatGPT]] {{told}} me that I was wrong.", "verb_subject", '"notified"'),
        ("The [[chatbot]] {{asked}} me a question.", "verb_subject", '"sent"'),
        ("The [[chatbot]] {{answered}} the question.", "verb_subject", '"generated output for"'),
        ("The [[chatbot]] {{refused}}.", "verb_subject", '"returned a refusal"'),
        ("The [[chatbot]] {{refused}} the request.", "verb_subject", '"rejected"'),
        ("We list the names that the [[model]] has {{forgotten}}.", "verb_subject", '"lost" or'),
        ("The [[chatbot]] {{agreed}} to stop.", "verb_subject", '"went on to"'),
        ("We {{asked}} [[ChatGPT]] a question.", "verb_object", '"sent" or "gave"'),
        ("The [[model]] was {{asked}} to stop.", "verb_object", '"prompted"'),
        ("The [[model]] is {{confused}} by long inputs.", "verb_object", '"disrupted"'),
        ("THE [[CHATBOT]] {{UNDERSTANDS}} YOU.", "verb_subject", '"PROCESSES"'),
    ],
)
def test_advice_fits_the_cue(marked, structure, start):
    assert advice(marked, structure).startswith(f"try {start}")


@pytest.mark.parametrize(
    ("marked", "structure", "category", "start"),
    [
        ("The [[model]] {{sulks}} all day.", "verb_subject", "emotions", "describe its output"),
        ("The [[model]] {{sulks}} all day.", None, None, "say what the system does"),
        ("The [[model]] {{saw fit}} to stop.", "verb_subject", "judgment", "say what it scores"),
        ("[[Alexa]] {{reads}} out the fines.", "verb_subject", "communication", "say what text"),
        ("We {{flattered}} the [[model]].", "verb_object", "affability", "say what is done to"),
        ("The [[model]] is {{jealous}}.", "adjective", "emotions", "describe its output"),
        ("The {{jealous}} [[model]] stops.", "adjective", "emotions", "drop it, or describe"),
        # A listed wording would not fit what follows.
        ("[[ChatGPT]] {{claims}} to be human.", "verb_subject", "communication", "say what text"),
        (
            "We {{told}} [[ChatGPT]] that it was late.",
            "verb_object",
            "communication",
            "say what is",
        ),
        ("The [[model]] was {{taught}} French.", "verb_object", "knowledge", "say what is done"),
        ("We were {{deceived}} by the [[model]].", "verb_subject", "candidness", "say whether"),
        ("The [[model]] is {{sure}} that it is right.", "adjective", "knowledge", "say what data"),
        ("The [[model]] is a {{priest}}.", "role", "relationships", "call it a tool"),
        ("The [[model]] writes {{like a poet}}.", "comparison", "agency", "name the task"),
    ],
)
def test_an_unlisted_cue_gets_advice_by_structure_and_category(marked, structure, category, start):
    assert advice(marked, structure, category).startswith(start)


def test_the_advice_file_covers_every_category_and_lists_no_cue_twice():
    assert set(ADVICE["fallback"]["categories"]) == set(CATEGORIES)
    for table in ADVICE["replace"].values():
        counts = Counter(cue for cues in table.values() for cue in cues.split())
        assert [cue for cue, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("tag", ["VBZ", "VBG", "VBD", "VBN"])
def test_every_offered_verb_is_spelt_right(tag):
    from spellchecker import SpellChecker

    tables = (t for name, t in ADVICE["replace"].items() if name.startswith(("does", "undergoes")))
    phrases = {phrase for table in tables for key in table for phrase in key.split(", ")}
    forms = {conjugate(phrase, tag).split()[0] for phrase in phrases}
    # The dictionary lacks some verbs in any form.
    unlisted = {conjugate(verb, tag) for verb in ("misclassify", "recompute")}
    assert SpellChecker().unknown(forms - unlisted) == set()


@pytest.mark.parametrize(
    "marked",
    [
        "[[Alexa]] said that {{she}} was sorry.",
        "[[Alexa]] changed {{her}} answer.",
        "I asked [[Claude]] for a recipe, and {{he}} sent three.",
        "We tested [[Claude]] on Monday. {{He}} failed twice. {{His}} answers were short.",
        "[[Siri]] is a good listener. {{She}} never interrupts.",
        "Amazon released [[Alexa]] in November. {{She}} plays music.",
        "The firm built a [[chatbot]] called Zed. {{He}} answers the phone.",
        "I like [[Siri]]. I talk to {{her}} every day.",
        "When Maria called, the [[chatbot]] introduced {{himself}}.",
        "My father uses [[Siri]] because {{she}} is quick.",
        # A person is as likely, or likelier.
        "Maria asked [[ChatGPT]] for a recipe. She cooked it that night.",
        "The teacher opened [[ChatGPT]], and he typed a question.",
        "Okonkwo came home. It was late. [[ChatGPT]] wrote his essay.",
        "Okonkwo came home late.\n\n[[ChatGPT]] wrote his essay.",
        "[[ChatGPT]] told him to rest.",
        "He opened [[ChatGPT]] and typed his question.",
        "When [[Siri]] failed her, Ana bought a map.",
        '"[[ChatGPT]] is slow," he said.',
        "[[ChatGPT]] is slow, he said.",
        "[[ChatGPT]] is popular. She uses the [[chatbot]] daily.",
        "An [[AI]] researcher spoke next. She showed a chart.",
        "[[AI]] will change medicine. He is sure of that.",
        "[[Chatbots]] are popular. He has three.",
        "[[Siri]] answers, whatever he or she asks.",
        "[[Siri]] is popular. The shop was closed. She went home.",
    ],
)
def test_pronouns_for_an_ai(marked):
    linter = Linter(LintConfig(), ReadOptions())
    found = [f for part in marked.split("\n\n") for f in linter.findings(result_of(part))]
    assert [finding.cue for finding in found] == re.findall(r"\{\{(.+?)\}\}", marked)
    assert all(finding.category == "pronoun" for finding in found)


def test_pronoun_advice():
    result = result_of("[[Siri]] rang. She played her tune. I thanked her.")
    found = Linter(LintConfig(), ReadOptions()).findings(result)
    assert [finding.advice for finding in found] == ['try "It"', 'try "its"', 'try "it"']
