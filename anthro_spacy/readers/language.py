"""Marks the records that are not in English, through py3langid."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import re
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from ..errors import AnthroError
from .record import Record

ENGLISH, UNSURE, FOREIGN = 1, 0, -1
_SAMPLE_CHARS = 1000
# A shorter text goes by its conversation or document.
_SHORT_WORDS = 7
# How far ahead we look for the rest of a conversation, and how many conversations we remember.
_AHEAD_RECORDS = 1000
_AHEAD_CHARS = 500_000
_REMEMBERED = 20_000

# Formulas, code, addresses, and whatever holds a digit or a symbol.
_NO_LANGUAGE = re.compile(
    r"\$[^$]*\$|```.*?(?:```|\Z)|(?<![!-~])[!-~]*?[\d_=\\/@^{}<>|][!-~]*", re.S
)
_QUOTED = re.compile(r'["“][^"“”]*["”]')
# Chinese and Japanese have no spaces, and about two characters a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|(?:(?![\u3040-\u9fff])[^\W\d_]|[\u0900-\u0e7f])+")
_SUBJECT_AND_VERB = re.compile(r"\s*(?:[A-Z]\S{3,} |AI ){1,3}([a-z]{2,}(?:s|ed))\b")
_ONLY_ENGLISH = frozenset(
    "the and that with this these are you your what how why which who have from it its they their "
    "not would should could please were been does our about into there when".split()
)
_ALSO_ENGLISH = frozenset(
    "of to in is for on as was be by we i a an or at has can will my me do".split()
)
_NAME_PARTS = frozenset("de la le du del della di da do dos das der den van von el al et".split())
# Nigerian Pidgin, and no language at all, are what terse English is taken for.
_NEAR_ENGLISH = ("en", "pcm", "zxx")


def looks_english(text: str) -> bool:
    """False only on clear evidence, so short, technical and name-heavy English passes."""
    return _judge(text[:_SAMPLE_CHARS]) != FOREIGN


def mark_foreign(records: Iterable[Record]) -> Iterator[Record]:
    """The same records, in the same order, each with `foreign` set."""
    waiting: deque[tuple[Record, int, list[_Context]]] = deque()
    contexts: OrderedDict[tuple[str | None, ...], _Context] = OrderedDict()
    held = 0
    try:
        for record in records:
            sample = record.text[:_SAMPLE_CHARS]
            around = [_recalled(contexts, group) for group in _groups(record)]
            verdict = _judge(sample) if not around else _judge_unless_short(sample)
            for context in around:
                context.add(sample, verdict)
            waiting.append((record, verdict, around))
            held += len(record.text)
            while waiting and (
                not waiting[0][2] or len(waiting) > _AHEAD_RECORDS or held > _AHEAD_CHARS
            ):
                held -= len(waiting[0][0].text)
                yield _marked(*waiting.popleft())
    except AnthroError:
        yield from (_marked(*item) for item in waiting)
        raise
    yield from (_marked(*item) for item in waiting)


@dataclass(slots=True)
class _Context:
    """The evidence of a conversation, of one side of it, or of a document."""

    # Characters of English, less those of other languages.
    margin: int = 0
    # The texts that say too little one by one.
    pooled: str = ""

    def add(self, text: str, verdict: int) -> None:
        self.margin += verdict * len(text)
        if verdict == UNSURE and len(self.pooled) < _SAMPLE_CHARS / 2:
            self.pooled += text + "\n"

    def weight(self) -> int:
        if abs(self.margin) > len(self.pooled):
            return self.margin
        return self.margin + _judge(self.pooled) * len(self.pooled)


def _groups(record: Record) -> list[tuple[str | None, ...]]:
    """A speaker's own turns come first, as a bot may be asked to write in another language."""
    if record.conversation is not None:
        conversation = (record.source, record.conversation)
        return [(*conversation, record.role), conversation]
    return [(record.source,)] if record.anchors else []


def _recalled(contexts: OrderedDict[Any, _Context], group: object) -> _Context:
    context = contexts[group] = contexts.pop(group, _Context())
    if len(contexts) > _REMEMBERED:
        contexts.popitem(last=False)
    return context


def _marked(record: Record, verdict: int, around: list[_Context]) -> Record:
    weight = verdict or next(filter(None, (context.weight() for context in around)), 0)
    return replace(record, foreign=True) if weight < 0 else record


def _judge_unless_short(text: str) -> int:
    words = _WORD.findall(text.lower())
    if len(words) >= _SHORT_WORDS:
        return _judge(text)
    return ENGLISH if len(words) > 3 and _has_english_grammar(words) else UNSURE


@lru_cache(maxsize=256)
def _judge(text: str) -> int:
    # The identifier follows the rarest letters, which in English belong to names and quotations.
    if _has_english_grammar(_WORD.findall(text.lower())):
        return ENGLISH
    unquoted = _QUOTED.sub(" ", text)
    text = unquoted if len(unquoted.split()) > 2 else text
    sentences = re.split(r"[.!?\n]+", _NO_LANGUAGE.sub(" ", text))
    words = [word for sentence in sentences for word in _without_names(sentence)]
    telling = {word for word in words if word not in _NAME_PARTS and not _is_symbol(word)}
    if len(telling) < 2 or len("".join(telling).encode()) < 8:
        return UNSURE
    english, best = _chances(words)
    if english > 0.5:
        return ENGLISH
    if english > 0.01 or best < 0.3 or _opens_in_english(text):
        return UNSURE
    # Accented and uncased words may be names or loans in an English frame.
    frame = [word for word in words if word.isascii() and word in telling]
    if len(words) > len(frame) >= len(telling) / 3:
        english, best = _chances(frame)
    return UNSURE if english >= best / 2 else FOREIGN


def _chances(words: list[str]) -> tuple[float, float]:
    """Of English, and of the likeliest language."""
    chances = dict(_identifier().rank(" ".join(words)))
    return sum(chances.get(language, 0) for language in _NEAR_ENGLISH), max(chances.values())


def _opens_in_english(text: str) -> bool:
    """In a few words, a loan outweighs the rest: "Claude enjoys café au lait"."""
    clause = _SUBJECT_AND_VERB.match(text)
    if not clause or len(text.split()) > 2 * _SHORT_WORDS:
        return False
    english, best = _chances([f" {clause[1]} "])
    return english >= best


def _has_english_grammar(words: list[str]) -> bool:
    sure = sum(word in _ONLY_ENGLISH for word in words)
    return sure > 0 and 5 * (sure + sum(word in _ALSO_ENGLISH for word in words)) >= len(words)


def _without_names(sentence: str) -> list[str]:
    """The first word is capitalised anyway, and counts unless the sentence is mostly names."""
    words = _WORD.findall(sentence.lower() if sentence.isupper() else sentence)
    words = [word for word in words if word.isascii() or not _is_symbol(word)]
    plain = [word for word in words if not word[0].isupper()]
    if words and words[0] not in plain and 5 * len(plain) >= 2 * len(words):
        return [words[0].lower(), *plain]
    return plain


def _is_symbol(word: str) -> bool:
    return len(word) == 1 and word < "\u0400"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
