"""Rewrites and advice. Mentions and cues are given, so no test here rests on the weights."""

import re
import tomllib
from importlib.resources import files

import pytest
from lemminflect import getInflection
from spellchecker import SpellChecker

from anthro_spacy.lint.config import LintConfig
from anthro_spacy.lint.flagging import flagged_in
from anthro_spacy.lint.linter import findings_of
from anthro_spacy.lint.positions import Positions
from anthro_spacy.lint.rules import automatic_kinds, rules_by_word
from anthro_spacy.pipeline import COMPONENTS
from anthro_spacy.readers import ReadOptions, Record
from anthro_spacy.schema import CATEGORIES

PRONOUNS = ("it", "they", "he", "him", "his", "she", "her", "hers", "herself")
RULES = {rule for rules in rules_by_word().values() for rule in rules}


def plain(marked):
    return re.sub(r"[\[\]{}]", "", marked)


def places(marked, brackets):
    for match in re.finditer(brackets, marked):
        start = len(plain(marked[: match.start()]))
        text = plain(match[1])
        yield {"text": text, "start_char": start, "end_char": start + len(text)}


@pytest.fixture
def find(nlp):
    def findings(marked, label="anthropomorphic", config=None, **about_cues):
        """[[…]] marks a mention, and {{…}} a cue of the last one. The others are plain."""
        kind = {"structure": None, "category": None, "negated": False, "quoted": False}
        cues = [place | kind | about_cues for place in places(marked, r"\{\{(.+?)\}\}")]
        mentions = [
            place
            | {"form": "pronoun" if place["text"].lower() in PRONOUNS else "named", "entity": "ai"}
            | {"label": "not_anthropomorphic", "score": 0.1, "cues": []}
            for place in places(marked, r"\[\[(.+?)\]\]")
        ]
        mentions[-1] |= {"label": label, "score": 0.9, "cues": cues}
        doc = nlp(plain(marked), disable=COMPONENTS)
        flagged = flagged_in(doc, mentions, config or LintConfig())
        return list(findings_of(Record("1", doc.text), flagged, Positions(ReadOptions())))

    return findings


REWRITES = """
The [[model]] {{believes}} that it is late. > The model predicts that it is late.
The [[model]] {{believes}} that the review is fake. > The model predicts that the review is fake.
The [[models]] {{thought}} the review was fake. > The models behaved as if the review was fake.
The [[model]] {{thinks}} it will rain. > The model predicts it will rain.
It shows what the [[model]] {{thinks}} you want. > It shows what the model predicts you want.
The [[model]] {{understood}} the question. > The model processed the question.
[[LLMs]] can {{understand}} and generate text. > LLMs can process and generate text.
The [[model]] is {{memorizing}} the data. > The model is storing the data.
The [[model]] {{understands}} that it is late. > The model detects that it is late.
[[Siri]] always {{understands}} me. > Siri always processes my input.
The [[model]] {{knows}} how to code. > The model is able to code.
The [[LLMs]] {{knew}} how to code. > The LLMs were able to code.
The [[model]] {{knows}} when to stop. > The model determines when to stop.
The [[model]] {{knows}} the answer. > The model has the answer.
The [[model]] {{decided}} to skip the step. > The model went on to skip the step.
The [[model]] {{refuses}} to answer. > The model does not answer.
The [[chatbot]] {{refused}} the request. > The chatbot rejected the request.
The [[chatbot]] {{apologized}}. > The chatbot produced an apology.
The [[chatbot]] {{says}}, "It is late." > The chatbot outputs "It is late."
The [[chatbot]] {{said}}: "It is late." > The chatbot produced the message: "It is late."
"It is late," the [[chatbot]] {{said}}. > "It is late," the chatbot responded.
The [[model]] has {{told}} us the answer. > The model has given us the answer.
[[ChatGPT]] {{told me}} I was wrong. > ChatGPT indicated to me that I was wrong.
[[ChatGPT]] {{told}} me that I was wrong. > ChatGPT indicated to me that I was wrong.
[[ChatGPT]] {{told}} me to rest. > ChatGPT directed me to rest.
The plan was {{chosen}} by the [[model]]. > The plan was selected by the model.
We {{told}} the [[model]] to stop. > We prompted the model to stop.
The [[model]] was {{asked}} to stop. > The model was prompted to stop.
We {{taught}} the [[robot]] how to walk. > We trained the robot to walk.
We {{asked}} [[ChatGPT]] a question. > We prompted ChatGPT with a question.
{{Ask}} [[Siri]], "Who am I?" > Prompt Siri with "Who am I?"
We {{asked}} [[Siri]] if it was late. > We queried Siri about whether it was late.
People {{talk to}} [[Siri]]. > People interact with Siri.
It is an {{honest}} [[chatbot]]. > It is an accurate chatbot.
It is a {{trustworthy}} [[chatbot]]. > It is a reliable chatbot.
An {{intelligent}} [[robot]] sorts the post. > A capable robot sorts the post.
The [[model]] is {{smarter}} now. > The model is more capable now.
We use [[chatbots]] as {{tutors}}. > We use chatbots as tutoring tools.
The [[model]]'s {{beliefs}} vary. > The model's predictions vary.
We test the {{reasoning abilities}} of [[LLMs]]. > We test the problem-solving abilities of LLMs.
I saved my {{conversations with}} [[ChatGPT]]. > I saved my interactions with ChatGPT.
[[She]] plays music. > It plays music.
Alexa changed [[her]] answer. > Alexa changed its answer.
Alexa is new, and I like [[her]]. > Alexa is new, and I like it.
Alexa introduced [[herself]]. > Alexa introduced itself.
"""


@pytest.mark.parametrize(("marked", "after"), re.findall("(.+) > (.+)", REWRITES))
def test_a_fix_leaves_the_sentence_grammatical(find, marked, after):
    (finding,) = find(marked)
    fix, before = finding.fix, plain(marked)
    assert before[fix.column - 1 : fix.end_column - 1] == fix.original
    assert before[: fix.column - 1] + fix.replacement + before[fix.end_column - 1 :] == after
    assert fix.sentence == after
    assert f'try "{finding.suggestions[0]}"' in finding.advice
    assert finding.suggestions[0] in after


@pytest.mark.parametrize(
    ("marked", "after"),
    [
        ("The [[model]] can {{understand}} and sort text.", "The model can process and sort text."),
        ("I like Alexa and use [[her]] daily.", "I like Alexa and use it daily."),
        ("I like Alexa and talk to [[her]] daily.", "I like Alexa and talk to it daily."),
    ],
)
def test_a_sentence_that_the_parser_misreads_gets_no_wrong_fix(find, marked, after):
    (finding,) = find(marked)
    assert finding.fix is None or finding.fix.sentence == after


def test_each_suggestion_stands_for_the_same_words(find):
    (finding,) = find("It is an {{honest}} [[chatbot]].")
    assert finding.advice == 'try "an accurate" or "a reliable" for "an honest"'


@pytest.mark.parametrize(
    "marked",
    [
        "The [[model]] {{sulks}} all day.",
        "The [[model]] {{wants}} to be free.",
        "[[ChatGPT]] {{claims}} to be human.",
        "Does the [[model]] {{know}} how to code?",
        "The [[model]] keeps {{refusing}} to answer.",
        "The [[model]] {{tells}} the truth.",
        "The [[model]] {{considers}} the plan a risk.",
        "The [[model]] {{believes}} in ghosts.",
        "The [[model]] {{believes}} that it should be free.",
        "The [[model]] {{chose}} not to answer.",
        "The [[model]] {{understands}} people.",
        "We were {{lied}} to by the [[model]].",
        "[[Siri]] failed, and Ana {{said}} that it was broken.",
        "[[Siri]] {{speaks}} with a soft voice.",
        "Do [[LLMs]] really {{understand}} language?",
        "The [[model]] {{understands}} language like a human.",
        "The [[model]] has an {{understanding}} of physics.",
        "We built a {{reasoning}} benchmark for [[LLMs]].",
        "The [[model]] is {{confident}} that it is right.",
        "I like Alexa and give [[her]] orders.",
        "I like Alexa and have [[her]] answer questions.",
        "I like Alexa and [[she]]s developed a lisp.",
        "The best answer was [[hers]].",
    ],
)
def test_where_no_wording_is_safe_there_is_advice_alone(find, marked):
    (finding,) = find(marked)
    assert (finding.fix, finding.suggestions) == (None, ())
    assert not finding.advice.startswith("try")


def test_a_wording_that_the_sentence_has_already_is_not_offered(find):
    (finding,) = find("The [[model]] processes and {{understands}} the text.")
    assert finding.suggestions == ("parses",)


@pytest.mark.parametrize("flag", ["quoted", "negated"])
def test_a_quotation_or_a_denial_is_never_rewritten(find, flag):
    config = LintConfig(include_quoted=True, include_negated=True)
    (finding,) = find("The [[model]] {{believes}} that it is late.", config=config, **{flag: True})
    assert finding.fix is None


def test_the_cues_of_an_inconclusive_mention_are_reported_on_request_and_never_fixed(find):
    marked = "The [[model]] {{believes}} that the review is fake."
    assert not find("The [[model]] {{believes}} that it is alive.")[0].fix.automatic
    asked = LintConfig(include_unconfirmed=True)
    assert find(marked)[0].fix.automatic
    assert find(marked, "inconclusive") == find(marked, "not_anthropomorphic", asked) == []
    assert not find(marked, "inconclusive", asked)[0].fix.automatic


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[[Alexa]] is new. {{[[She]]}} plays music.", []),
        ("[[Alexa]] is new. [[She]] {{knows}} the date.", [("knows", "other", "She")]),
        ("[[Alexa]] is new. {{[[She]]}} {{knows}} the date.", [("knows", "other", "She")]),
        ("[[Alexa]] is new. {{[[She]] knows}} the date.", [("knows", "other", "She")]),
    ],
)
def test_she_is_one_finding_whatever_its_cues(find, marked, expected):
    found = [(finding.cue, finding.rule, finding.mention) for finding in find(marked)]
    assert found == [("She", "pronoun", "Alexa"), *expected]


def test_it_is_no_finding_of_its_own(find):
    assert [f.cue for f in find("[[Alexa]] is new. [[It]] {{knows}} the date.")] == ["knows"]


def test_a_human_mention_with_no_cue_is_reported_itself(find):
    assert [finding.cue for finding in find("Good night, [[Alexa]].")] == ["Alexa"]


@pytest.mark.parametrize(
    ("marked", "structure", "category", "start"),
    [
        ("The [[model]] {{sulks}} all day.", "verb_subject", "emotions", "describe its output"),
        ("The [[model]] {{sulks}} all day.", None, None, "say what the system does"),
        ("We {{flattered}} the [[model]].", "verb_object", "affability", "say what is done to"),
        ("We were {{deceived}} by the [[model]].", "verb_object", "candidness", "say whether"),
        ("The {{jealous}} [[model]] stops.", "adjective", "emotions", "drop it, or describe"),
        ("The [[model]] is a {{priest}}.", "role", "relationships", "call it a tool"),
        ("The [[model]] writes {{like a poet}}.", "comparison", "agency", "name the task"),
    ],
)
def test_advice_goes_by_structure_and_category(find, marked, structure, category, start):
    assert find(marked, structure=structure, category=category)[0].advice.startswith(start)


def test_every_category_has_advice_and_every_automatic_kind_has_rules():
    advice = tomllib.loads(files("anthro_spacy.lint").joinpath("advice.toml").read_text("utf8"))
    assert set(advice["categories"]) == set(CATEGORIES)
    assert set(automatic_kinds()) <= {"pronoun", *(rule.kind for rule in RULES)}


def test_every_offered_verb_is_spelt_right_in_every_form():
    verbs = {w.split()[0] for r in RULES if r.use in ("does", "undergoes") for w in r.wordings}
    forms = {getInflection(verb, tag)[0] for verb in verbs for tag in ("VBZ", "VBG", "VBD", "VBN")}
    assert SpellChecker().unknown(forms) == set()
