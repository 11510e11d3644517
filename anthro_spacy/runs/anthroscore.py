"""AnthroScore with the original script's masks: noun chunks that are subjects or objects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import AnthroError
from ..readers import Record
from ..schema import ANTHROSCORE, ENTITIES_KEY, MASK
from ..tables.rows import SENTENCE_REACH
from ..typography import INVISIBLE
from .pieces import Piece, batches

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

_SCORER = "mlm_animacy_scorer"
_MASKED_DEPS = ("nsubj", "dobj")
_PATTERN_SIGNS = frozenset("\\|?*[{^$")
# Names have these too: "GPT-3.5", "C++", "language model (LM)".
_DOUBTFUL_SIGNS = frozenset(".+(")


class Chunk(NamedTuple):
    """A scored noun chunk. The fields are named as the sentence file's columns are."""

    sentence: str
    masked_sentence: str
    POS: int
    verb: str
    original_term: str
    original_noun: str
    anthroscore: float


class Terms:
    """Finds terms as whole words, in any letter case, singular or plural."""

    def __init__(self, terms: Iterable[str]) -> None:
        # Longest first, so that "language model" is reported in place of "model".
        self.terms = sorted(
            dict.fromkeys(INVISIBLE.sub("", term) for term in terms), key=len, reverse=True
        )
        self._patterns = [_whole_words(_with_plural(term)) for term in self.terms]
        self._any = _whole_words("|".join(map(_with_plural, self.terms)))

    def occur_in(self, text: str) -> bool:
        return self._any.search(text) is not None

    def all_in(self, text: str) -> Iterator[str]:
        pairs = zip(self.terms, self._patterns, strict=True)
        return (term for term, pattern in pairs if pattern.search(text))

    def refuse_patterns(self, texts: Sequence[str]) -> None:
        """The original script reads terms as regular expressions, which would find nothing here."""
        for term, as_written in zip(self.terms, self._patterns, strict=True):
            if _is_meant_as_pattern(term, as_written, texts):
                raise AnthroError(
                    f"'{term}' looks like a regular expression, but terms are matched as they are "
                    "written, in any letter case, singular or plural. List each spelling as a term."
                )


def _is_meant_as_pattern(term: str, as_written: re.Pattern[str], texts: Sequence[str]) -> bool:
    if not set(term) & (_PATTERN_SIGNS | _DOUBTFUL_SIGNS) or any(map(as_written.search, texts)):
        return False
    if set(term) & _PATTERN_SIGNS or ".+" in term or ")+" in term:
        return True
    try:
        # "C++" is a valid pattern, but is no more meant as one than a lone "C" is meant by it.
        return not term.endswith("++") and any(map(_whole_words(term).search, texts))
    except re.error:
        return False


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


def _with_plural(term: str) -> str:
    pattern = r"\s+".join(map(re.escape, term.split()))
    if re.search(r"[^aeiou\W]y$", term, re.IGNORECASE):
        return f"{pattern[:-1]}(?:ys?|ies)"
    return pattern + ("(?:es)?" if term.lower().endswith(("s", "x", "z", "ch", "sh")) else "s?")


def score_chunks(
    records: Iterable[Record], terms: Terms, device: str | None = None
) -> Iterator[tuple[Record, list[Chunk]]]:
    """The chunks of each record in which a term occurs. The other records are never parsed."""
    visible = (replace(record, text=INVISIBLE.sub("", record.text)) for record in records)
    scored = _scored_pieces((r for r in visible if terms.occur_in(r.text)), terms, device)
    for record, pieces in groupby(scored, key=lambda pair: pair[0].record):
        yield record, [chunk for _, chunks in pieces for chunk in chunks]


def _scored_pieces(
    records: Iterable[Record], terms: Terms, device: str | None
) -> Iterator[tuple[Piece, list[Chunk]]]:
    nlp = None
    for batch in batches(records):
        nlp = nlp or _load(device)
        docs = list(nlp.pipe((piece.text for piece in batch), disable=[_SCORER]))
        for doc in docs:
            doc.spans[ENTITIES_KEY] = _chunks_to_mask(doc, terms)
        scorer: Any = nlp.get_pipe(_SCORER)
        for piece, doc in zip(batch, scorer.pipe(docs, batch_size=len(docs)), strict=True):
            pairs = zip(doc.spans[ENTITIES_KEY], doc._.anthro_score, strict=True)
            text = piece.text
            yield piece, [_chunk(span, mention, text, terms) for span, mention in pairs]


def _load(device: str | None) -> "Language":
    from ..pipeline import COMPONENTS, load

    return load(
        exclude=["ner", *(name for name in COMPONENTS if name != _SCORER)],
        config={"components": {_SCORER: {"method": ANTHROSCORE, "device": device}}},
    )


def _chunks_to_mask(doc: "Doc", terms: Terms) -> list["Span"]:
    return [
        chunk
        for chunk in doc.noun_chunks
        if chunk.root.dep_ in _MASKED_DEPS and terms.occur_in(chunk.text)
    ]


def _chunk(span: "Span", mention: dict[str, Any], text: str, terms: Terms) -> Chunk:
    start, end = span.start_char, span.end_char
    before = text[max(mention["sent_start_char"], start - SENTENCE_REACH) : start]
    after = text[end : min(mention["sent_end_char"], end + SENTENCE_REACH)]
    return Chunk(
        sentence=before + span.text + after,
        masked_sentence=before + MASK + after,
        POS=span.root.dep,
        verb=span.root.head.lemma_.lower(),
        original_term=next(terms.all_in(span.text)),
        original_noun=span.text.lower(),
        anthroscore=mention["scores"][ANTHROSCORE],
    )
