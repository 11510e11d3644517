"""How far a mention reaches: its name and its function, and nothing that is said of it."""

import re

from spacy.tokens import Doc, Span

from .lexicon import nouns, words
from .terms import HYPHENS

MOST_MODIFIERS = 4
LONGEST_WORD = 9
LONGEST_OVERHANG = 40

_CODE = re.compile(r"://|www\.|[@_=\\]|^[/.~-]|\.[a-z]{2,4}(?:/|$)")
_CALLER = re.compile(r"[a-z][(\[]$|[a-z]\.$")
_CALL = re.compile(r"[a-z]\((?!s\b)[a-z]|[a-z]\.[a-z_]+\(")
_MEMBER = re.compile(r"\.[a-z_]|\([a-z]?(?:[,)]|$)")
_DOMAIN_AS_NAME = re.compile(r"\.(?:ai|com|io)")
_ADJECTIVE = re.compile(r"(?:ous|ful|less|ble|ive|[^m]ent|ant|like|ish|ly|ed|est|aware)$")
_ACRONYM_IN_BRACKETS = re.compile(r"\([A-Z][\w-]*[A-Z]s?\)")


def tokens_at(doc: Doc, start: int, end: int) -> Span | None:
    """The tokens that hold these characters, unless they are an address, a path or code."""
    span = doc.char_span(start, end, alignment_mode="expand")
    if span is None:
        return None
    overhang = span.end_char - span.start_char - (end - start)
    if overhang > LONGEST_OVERHANG or (overhang and _is_code(span, start, end)):
        return None
    if _CALL.search(span.text):
        return None
    closes = "(" in span[-1].text[1:] and doc[span.end : span.end + 1].text == ")"
    return doc[span.start : span.end + closes]


def _is_code(span: Span, start: int, end: int) -> bool:
    """'f(model)' and 'model.fit(x)', but not 'GPT-4V(ision)' or '_Claude.ai_'."""
    text = span.text
    before, after = text[: start - span.start_char], text[end - span.start_char :]
    if (
        _DOMAIN_AS_NAME.fullmatch(after.rstrip("_*"))
        and not before.strip("_*")
        and not text.islower()
    ):
        return False
    return bool(_CODE.search(text.strip("_")) or _CALLER.search(before) or _MEMBER.match(after))


def word_ending_at(doc: Doc, end: int) -> Span:
    """The tokens up to `end` that hyphens join into one word: 'sequence-to-sequence'."""
    start = end - 1
    while start >= 2 and end - start < LONGEST_WORD:
        left, joint = doc[start - 2], doc[start - 1]
        if joint.text not in HYPHENS[:-1] or joint.whitespace_ or left.whitespace_:
            break
        start -= 2
    return doc[start:end]


def _modifier_before(doc: Doc, start: int) -> Span | None:
    """The word, or the acronym in brackets, that stands directly before `start`."""
    if start == 0 or not doc[start - 1].whitespace_:
        return None
    if doc[start - 1].text == ")":
        brackets = doc[max(start - 3, 0) : start]
        return brackets if _ACRONYM_IN_BRACKETS.fullmatch(brackets.text) else None
    return word_ending_at(doc, start)


def with_modifiers(term: Span, names: dict[int, int]) -> Span:
    """'A powerful [question answering system]'. `names` maps each AI term's end to its start."""
    doc, start = term.doc, term.start
    named = False
    for _ in range(MOST_MODIFIERS):
        word = _modifier_before(doc, start)
        if word is None:
            break
        if start in names and not word.text.endswith("s"):
            start, named = min(names[start], word.start), True
        elif word.text.lower() in words("functional") or (not named and _states_function(word)):
            start = word.start
        else:
            break
    # An acronym in brackets cannot open a mention.
    return doc[min(start + 3, term.start) if doc[start].text == "(" else start : term.end]


def _states_function(word: Span) -> bool:
    text, last = word.text.lower(), word[-1]
    ending = re.split(f"[{HYPHENS}]", text)[-1]
    if text in words("tasks") or last.text == ")":
        return True
    if {text, ending} & words("contingent") or ending in nouns("roles") or not text[0].isalnum():
        return False
    if ending != text and (ending in words("built_on") or "-to-" in text):
        return True
    if len(word) > 1 and word[0].pos_ in ("ADJ", "ADV", "ADP", "NUM"):
        return False
    if _ADJECTIVE.search(ending) and not last.is_upper:
        return False
    if last.tag_ == "JJ":
        # '[Arabic LLMs]', where the capital does not come from a sentence's start or a heading.
        before = word.doc[max(word.start - 1, 0)]
        return last.is_title and before.is_lower and ending.endswith(("ic", "an", "ese", "ch"))
    if last.tag_ == "VBG":
        # 'A captioning model' and 'a question answering system', but not 'by teaching models'.
        return word.start > 0 and word.doc[word.start - 1].tag_ in ("DT", "NN", "PRP$", "JJ")
    if last.dep_ not in ("compound", "nmod", "amod", "npadvmod") and not last.is_upper:
        return False
    return last.tag_ in ("NN", "NNP") or (last.tag_ == "NNS" and text.endswith(("ics", "data")))
