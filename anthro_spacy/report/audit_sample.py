"""Draw the sample that people read in an audit. It holds nothing that the classifier said."""

import hashlib
import heapq
from statistics import median
from typing import NamedTuple

from ..errors import AnthroError
from ..tables.answers import AUDIT_KEY
from ..tables.rows import Row
from .audit_units import RECORD, SENTENCE, UNITS, Frame, trained_texts
from .corpus import Corpus
from .examples import without_folder
from .templating import subject_of

_CONTEXT_CHARS = 400
# Beyond the first a text is too long to judge whole, and beyond the second for Excel's cell.
_LONG_TEXT, _CELL_CHARS = 3000, 32_000


class AuditSample(NamedTuple):
    """`rows` are drawn from so many units of this kind. `trained` more had trained the model."""

    rows: list[Row]
    unit: str
    population: int
    trained: int


class _Draw:
    """Keeps the units whose names hash lowest: a uniform sample, whatever their order."""

    def __init__(self, frame: Frame, size: int, seed: int) -> None:
        self.frame, self.size, self.seed = frame, size, seed
        self.heap: list[tuple[bytes, str, Row]] = []

    def offer(self, about: Row) -> None:
        for name, start, end in self.frame.units(about):
            rank = hashlib.blake2b(f"{self.seed}:{name}".encode(), digest_size=8).digest()
            if len(self.heap) < self.size or rank > self.heap[0][0]:
                add = heapq.heappush if len(self.heap) < self.size else heapq.heapreplace
                add(self.heap, (rank, name, self._row(about, start, end)))

    def _row(self, about: Row, start: int, end: int) -> Row:
        text, id_ = about["record_text"], without_folder(about["id"], about["source"])
        if self.frame.unit == RECORD:
            return {"id": id_, "text": text}
        before, after = (
            text[max(start - _CONTEXT_CHARS, 0) : start],
            text[end : end + _CONTEXT_CHARS],
        )
        return {
            "id": id_,
            "before": ("…" * (start > _CONTEXT_CHARS) + before).strip(),
            "text": text[start:end].strip(),
            "after": (after + "…" * (end + _CONTEXT_CHARS < len(text))).strip(),
        }


def draw_sample(corpus: Corpus, size: int, unit: str | None, seed: int) -> AuditSample:
    """With no `unit`, records are drawn, or sentences where the records are long."""
    if size < 1:
        raise AnthroError(f"The sample's size is {size}. Use 1 or more.")
    if unit not in (None, *UNITS):
        raise AnthroError(f"No unit is named '{unit}'. Use {' or '.join(UNITS)}.")
    trained, settings = trained_texts(corpus), corpus.settings
    draws = {name: _Draw(Frame(name, trained), size, seed) for name in ([unit] if unit else UNITS)}
    for about in corpus.records():
        for draw in draws.values():
            draw.offer(about)
    if unit != SENTENCE:
        lengths = [len(row["text"]) for *_, row in draws[RECORD].heap] or [0]
        if unit and max(lengths) > _CELL_CHARS:
            raise AnthroError(
                f"A record has {max(lengths):,} characters, more than a spreadsheet's cell holds. "
                "Use --unit sentence."
            )
        is_long = median(lengths) > _LONG_TEXT or max(lengths) > _CELL_CHARS
        unit = unit or (SENTENCE if is_long else RECORD)
    frame, heap = draws[unit].frame, draws[unit].heap
    if not heap:
        reason = "Every text trained the model" if frame.trained_units else "There is no text"
        raise AnthroError(f"{reason}, so there is nothing to audit.")
    subject = subject_of(settings) if settings.only_terms else "an AI"
    question = f"Does this text describe {subject} as a person?"
    sample = f"{unit}-{len(heap)}-{frame.corpus}"
    # In the order of the draw, so that the rows of a reader who stops early are a fair sample too.
    rows = [
        {**row, "reader": None, "question": question, AUDIT_KEY: f"{sample}-{name}"}
        for _, name, row in sorted(heap, reverse=True)
    ]
    return AuditSample(rows, unit, frame.size, frame.trained_units)
