"""What a report counts in writing about AI."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from ..runs.settings import METHODS
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE, NOT_ANTHROPOMORPHIC
from ..statistics.rates import Rate, rate
from ..tables.rows import Row, sentence_start
from .examples import Example, excerpt
from .grouping import Grouping
from .highlight import in_words, mention_marks
from .tally import Measure, Tally, commonest, folded

MENTIONS = "mentions"
ASSERTED, NEGATED, QUOTED = "asserted", "negated", "quoted"
TOP_ENTITIES = 12
_OF_MENTIONS = "mentions of AI"


class CueCount(NamedTuple):
    """Anthropomorphic mentions with such a cue, and those where it is negated or quoted."""

    name: str
    mentions: int
    negated: int
    quoted: int


class TextTally(Tally):
    """From one row for each record, which has counts but no cues."""

    template = "writing.html"
    measures = (
        Measure("Anthropomorphic mentions", ANTHROPOMORPHIC, MENTIONS, _OF_MENTIONS),
        Measure("Records with an anthropomorphic mention", ANTHROPOMORPHIC, None, "records"),
        Measure("Inconclusive mentions", INCONCLUSIVE, MENTIONS, _OF_MENTIONS),
        Measure("Records that mention AI", MENTIONS, None, "records"),
    )
    example_limits: ClassVar = {ANTHROPOMORPHIC: 900, INCONCLUSIVE: 300, NOT_ANTHROPOMORPHIC: 300}

    def _add(self, position: int, row: Row) -> None:
        if not row[MENTIONS]:
            return
        self._count(position, {n: row[n] for n in (MENTIONS, ANTHROPOMORPHIC, INCONCLUSIVE)})
        self._count_published(position, row, row[MENTIONS])
        label = next((n for n in (ANTHROPOMORPHIC, INCONCLUSIVE) if row[n]), NOT_ANTHROPOMORPHIC)
        self.sample.offer(
            label,
            (position,),
            lambda: Example(position, row["id"], excerpt(row["text"], (), 0), {}, row["max_score"]),
        )

    def _count_published(self, position: int, row: Row, mentions: int) -> None:
        for method in METHODS:
            if row.get(method) is not None:
                self._count(position, {method: row[method] * mentions, f"{method}_n": mentions})


class MentionTally(TextTally):
    """From one row for each mention."""

    asserted = Measure("Asserted", ASSERTED, MENTIONS, _OF_MENTIONS)

    def __init__(self, grouping: Grouping) -> None:
        super().__init__(grouping)
        # For each entity, its mentions and its anthropomorphic ones, by record.
        self._entities: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._entity_hits: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._cues: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def entities(self) -> list[tuple[str, Rate, bool]]:
        """The commonest with their rates, then the rest as one, which is marked True."""
        sizes = Counter({name: records.total() for name, records in self._entities.items()})
        names = [name for name, _ in commonest(sizes)]
        rare = names[TOP_ENTITIES:] if len(names) > TOP_ENTITIES + 1 else []
        common = names[: len(names) - len(rare)]
        rates = [(name, self._entity_rate([name]), False) for name in common]
        if rare:
            rates.append((f"{len(rare):,} others", self._entity_rate(rare), True))
        return rates

    def cues_by(self, field: str, limit: int | None = None) -> list[CueCount]:
        """By "structure", "category" or "text". The name "" stands for none."""
        return [
            CueCount(name, count, self._cues[field, NEGATED][name], self._cues[field, QUOTED][name])
            for name, count in commonest(self._cues[field, MENTIONS], limit)
        ]

    def _add(self, position: int, row: Row) -> None:
        stances = [name for name in (NEGATED, QUOTED) if row[name]] or [ASSERTED]
        self._count(position, {MENTIONS: 1, row["label"]: 1})
        self._count_published(position, row, 1)
        self._entities[row["entity"]][position] += 1
        if row["label"] == ANTHROPOMORPHIC:
            self._count(position, dict.fromkeys(stances, 1))
            self._entity_hits[row["entity"]][position] += 1
            self._count_cues(row["cues"])
        place = position, row["start_char"], row["end_char"]
        self.sample.offer(row["label"], place, lambda: _example(position, row, stances))

    def _count_cues(self, cues: list[Row]) -> None:
        for field in ("structure", "category", "text"):
            alike = defaultdict(list)
            for cue in cues:
                if cue[field]:
                    alike[folded(cue[field])].append(cue)
            if not alike and field != "text":
                alike[""] = cues
            for name, found in alike.items():
                self._cues[field, MENTIONS][name] += 1
                for stance in (NEGATED, QUOTED):
                    self._cues[field, stance][name] += bool(found) and all(c[stance] for c in found)

    def _entity_rate(self, names: Iterable[str]) -> Rate:
        hits: Counter[int] = Counter()
        totals: Counter[int] = Counter()
        for name in names:
            hits.update(self._entity_hits[name])
            totals.update(self._entities[name])
        return rate([hits[record] for record in totals], list(totals.values()))


def _example(position: int, row: Row, stances: list[str]) -> Example:
    shown = excerpt(row["sentence"], mention_marks(row), row["start_char"], sentence_start(row))
    facets = {
        "entity": [row["entity"]],
        **{
            field: [in_words(cue[field]) for cue in row["cues"] if cue[field]]
            for field in ("structure", "category")
        },
        "stance": stances if row["cues"] or row["label"] == ANTHROPOMORPHIC else [],
    }
    return Example(position, row["id"], shown, facets)
