"""What a report counts in writing about AI."""

import re
from typing import ClassVar

from ..errors import AnthroError
from ..runs.settings import METHODS
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE, LABELS, NOT_ANTHROPOMORPHIC
from ..tables.rows import Row, sentence_start
from .examples import Passage
from .grouping import OF_MENTIONS
from .highlight import in_words, mention_marks
from .tally import RECORDS, Breakdown, Measure, Tally, folded

MENTIONS = "mentions"
ASSERTED, NEGATED, QUOTED = "asserted", "negated", "quoted"
NONE_FOUND = "none found"
_HUMAN = {"label": ANTHROPOMORPHIC}
# Stored results can hold an acronym's long form that began in the sentence before.
_EARLIER_SENTENCE = re.compile(r".*[\w)]{4}[.!?]\s+(?=\S)")


def of_mentions(name: str, filters: dict[str, str], tone: str = "warm") -> Measure:
    title = f"{name.capitalize()} mentions"
    return Measure(f"{name}_mentions", title, name, MENTIONS, "mentions", filters, tone)


class TextTally(Tally):
    """From one row for each record, which has counts but no cues."""

    template = "writing"
    measures: ClassVar = (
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
        if not row[MENTIONS]:
            return
        amounts = {name: row[name] for name in (MENTIONS, ANTHROPOMORPHIC, INCONCLUSIVE)}
        labels = [name for name in (ANTHROPOMORPHIC, INCONCLUSIVE) if row[name]]
        self._item(
            amounts | _published(row, row[MENTIONS]),
            {"label": labels or [in_words(NOT_ANTHROPOMORPHIC)]},
            Passage(row["text"], [], 0, 0, f"highest score {row['max_score']:.2f}"),
        )


class MentionTally(TextTally):
    """From one row for each mention."""

    measures: ClassVar = (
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
        label, cues = row["label"], row["cues"]
        if label not in LABELS:
            raise AnthroError(
                f"{row['source']}: record {row['id']} has the label {label!r}, which is not as it "
                "was saved. Score it again."
            )
        is_human = label == ANTHROPOMORPHIC
        stances = [name for name in (NEGATED, QUOTED) if row[name]] or [ASSERTED]
        amounts = {MENTIONS: 1, ANTHROPOMORPHIC: is_human, INCONCLUSIVE: label == INCONCLUSIVE}
        amounts |= {name: is_human and name in stances for name in (ASSERTED, NEGATED, QUOTED)}
        filters = {
            "label": [in_words(label)],
            **{name: [_within_sentence(row[name])] for name in OF_MENTIONS},
            "cue": [folded(cue["text"]) for cue in cues],
            **{
                name: [in_words(cue[name]) for cue in cues if cue[name]] or [NONE_FOUND] * is_human
                for name in ("category", "structure")
            },
            "stance": stances if cues or is_human else [],
        }
        marks = list(mention_marks(row))
        passage = Passage(row["sentence"], marks, row["start_char"], sentence_start(row))
        self._item(amounts | _published(row, 1), filters, passage)


def _published(row: Row, mentions: int) -> dict[str, float]:
    """Each method's sum of scores, and how many mentions it scored."""
    amounts = {}
    for method in METHODS:
        scored = mentions * (row.get(method) is not None)
        amounts |= {method: (row.get(method) or 0) * scored, f"{method}_scored": scored}
    return amounts


def _within_sentence(name: str) -> str:
    return _EARLIER_SENTENCE.sub("", name, count=1) if " " in name else name
