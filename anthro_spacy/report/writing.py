"""What a report counts in writing about AI."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any, ClassVar

from ..errors import AnthroError
from ..runs.settings import METHODS
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE, LABELS, NOT_ANTHROPOMORPHIC
from ..tables.rows import Row, sentence_start
from .examples import Passage
from .grouping import OF_MENTIONS
from .highlight import in_words, mention_marks
from .tally import RECORDS, Breakdown, Description, Measure, Tally, folded

MENTIONS = "mentions"
ASSERTED, NEGATED, QUOTED = "asserted", "negated", "quoted"
NONE_FOUND = "none found"
_COUNTS = (MENTIONS, ANTHROPOMORPHIC, INCONCLUSIVE)
_of_mention = itemgetter("label", NEGATED, QUOTED, *OF_MENTIONS)
_of_cue = itemgetter("text", "category", "structure")
_HUMAN = {"label": ANTHROPOMORPHIC}
# Stored results can hold an acronym's long form that began in the sentence before.
_EARLIER_SENTENCE = re.compile(r".*[\w)]{4}[.!?]\s+(?=\S)")


def of_mentions(name: str, filters: dict[str, str], tone: str = "warm") -> Measure:
    title = f"{name.capitalize()} mentions"
    return Measure(f"{name}_mentions", title, name, MENTIONS, "mentions", filters, tone)


class TextTally(Tally):
    """From one row for each record, which has counts but no cues."""

    template = "writing"
    measures: ClassVar[Sequence[Measure]] = (
        of_mentions(ANTHROPOMORPHIC, _HUMAN),
        Measure(
            "anthropomorphic_records",
            "Records with an anthropomorphic mention",
            ANTHROPOMORPHIC,
            RECORDS,
            "records",
            _HUMAN,
        ),
        of_mentions(INCONCLUSIVE, {"label": INCONCLUSIVE}, "gold"),
        Measure(
            "mentioning_records", "Records with a mention", MENTIONS, RECORDS, "records", {}, "grey"
        ),
    )
    headline = ("anthropomorphic_mentions", "anthropomorphic_records")
    sort_filter = "label"
    example_limits: ClassVar = {
        ANTHROPOMORPHIC: 900,
        INCONCLUSIVE: 300,
        in_words(NOT_ANTHROPOMORPHIC): 300,
    }

    def _add(self, row: Row) -> None:
        if row[MENTIONS]:
            passage = Passage(row["text"], [], 0, 0, f"highest score {row['max_score']:.2f}")
            self._item(tuple(map(row.get, _COUNTS)), passage, _published(row, row[MENTIONS]))

    def _describe(self, kind: Any) -> Description:
        amounts = dict(zip(_COUNTS, kind, strict=True))
        labels = [name for name in (ANTHROPOMORPHIC, INCONCLUSIVE) if amounts[name]]
        return amounts, {"label": labels or [in_words(NOT_ANTHROPOMORPHIC)]}


class MentionTally(TextTally):
    """From one row for each mention."""

    measures: ClassVar[Sequence[Measure]] = (
        TextTally.measures[0],
        of_mentions(ASSERTED, {**_HUMAN, "stance": ASSERTED}),
        *TextTally.measures[1:],
    )
    breakdowns = (
        Breakdown("categories", "What is attributed", "category", _HUMAN),
        Breakdown("cues", "The words that attribute it", "cue", _HUMAN, 15),
        Breakdown("structures", "How it is worded", "structure", _HUMAN),
    )
    item_columns = OF_MENTIONS

    def _add(self, row: Row) -> None:
        if row["label"] not in LABELS:
            raise AnthroError(
                f"{row['source']}: record {row['id']} has the label {row['label']!r}, which is "
                "not as it was saved. Score it again."
            )
        kind = _of_mention(row), tuple(map(_of_cue, row["cues"]))
        marks = list(mention_marks(row))
        passage = Passage(row["sentence"], marks, row["start_char"], sentence_start(row))
        self._item(kind, passage, _published(row, 1))

    def _describe(self, kind: Any) -> Description:
        (label, negated, quoted, *names), cues = kind
        is_human = label == ANTHROPOMORPHIC
        stances = [NEGATED] * bool(negated) + [QUOTED] * bool(quoted) or [ASSERTED]
        amounts = {MENTIONS: 1, ANTHROPOMORPHIC: is_human, INCONCLUSIVE: label == INCONCLUSIVE}
        amounts |= {name: is_human and name in stances for name in (ASSERTED, NEGATED, QUOTED)}
        unknown = [NONE_FOUND] * is_human
        return amounts, {
            "label": [in_words(label)],
            **{c: [_within_sentence(name)] for c, name in zip(OF_MENTIONS, names, strict=True)},
            "cue": [folded(text) for text, _, _ in cues],
            "category": [in_words(name) for _, name, _ in cues if name] or unknown,
            "structure": [in_words(name) for _, _, name in cues if name] or unknown,
            "stance": stances if cues or is_human else [],
        }


def _published(row: Row, mentions: int) -> Iterator[tuple[str, float]]:
    """Each method's sum of scores, and how many mentions it scored."""
    for method in METHODS:
        if row.get(method) is not None:
            yield from ((method, row[method] * mentions), (f"{method}_scored", mentions))


def _within_sentence(name: str) -> str:
    return _EARLIER_SENTENCE.sub("", name, count=1) if " " in name else name
