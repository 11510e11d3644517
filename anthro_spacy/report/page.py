"""Turn a study into one HTML page that needs no other file, and the files that it offers."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from importlib import resources
from importlib.metadata import version

import numpy as np

from ..about import META, __version__
from ..plurals import counted
from ..statistics import effects
from ..statistics.rates import Rate
from ..tables.report_files import MAKER
from .analysis import Analysis, Cell
from .audit_units import UNITS
from .both_sides import ConversationTally
from .charts import MAX_DOTS, MAX_LINES, Chart, dot_chart, year_chart
from .corpus import Unscored
from .examples import Example, Examples, source_name
from .grouping import Grouping
from .references import Reference, bibliography, cited_in
from .study import PAGE_GROUPS, TABLE_GROUPS, Study
from .tables import Table, breakdown_table, published_table, rates_table, tests_table
from .tally import Measure
from .templating import TEMPLATES, subject_of
from .verdicts import FEW_CLUSTERS, verdicts
from .writing import MentionTally

MAX_ROWS = 400
_TOP_ENTITIES = 12
_FOLDER = re.compile(r"(?<![^ (])/[^ ]*/")
_LIBRARIES = {"spaCy": "spacy", "Transformers": "transformers", "PyTorch": "torch"}
_TALLIES = (MentionTally, ConversationTally)
_MEASURES = [
    *(measure.name for tally in _TALLIES for measure in tally.measures),
    *(f"{kind}_{unit}s" for kind in ("anthropomorphic", "corrected") for unit in UNITS),
]
_TABLES = ["rates", "tests", "published", "entities"]
_TABLES += [table.name for tally in _TALLIES for table in tally.breakdowns]
# Every file that an export can hold.
EXPORTED = {
    *(f"{name}.{kind}" for name in (*_MEASURES, "entities") for kind in ("svg", "pdf", "png")),
    *(f"{name}.{kind}" for name in _TABLES for kind in ("csv", "tex")),
    "methods.txt",
    "references.bib",
}


class Page:
    """What the templates draw on."""

    def __init__(self, study: Study, title: str | None, is_local: bool) -> None:
        """`is_local` says that any scoring was done on this machine, and so with its libraries."""
        self.title, self.corpus, self.tally, self.audit = (
            title,
            study.corpus,
            study.tally,
            study.audit,
        )
        assert self.tally.passages
        self.is_masked, self.mask = self.tally.passages.is_masked, self.tally.passages.mask_name
        self.subject = subject_of(self.corpus.settings)
        self.is_scored_here = is_local and isinstance(self.corpus, Unscored)
        self.analysis = self._analysis(self.tally.groupings(PAGE_GROUPS))
        self.examples = Examples(self.tally.passages, len(self.tally.record_of))
        self.entities = None
        if entities := self.tally.by_item("entity", _TOP_ENTITIES):
            self.entities = Analysis(self.tally, [entities])
        self._add_filters([*self.analysis.groupings, *filter(None, [entities])])
        self.drawn = self.examples.draw(self.tally.sort_filter, self.tally.example_limits)

    def html(self) -> str:
        script = (resources.files(__package__) / "templates/examples.js").read_text(encoding="utf8")
        return self._render(
            f"{self.tally.template}.html",
            script=script,
            script_hash=hashlib.sha256(script.encode()).digest(),
        )

    @cached_property
    def files(self) -> dict[str, bytes]:
        """What --export writes, and the page offers, by name."""
        found = {
            "methods.txt": f"{self.methods}\n\n"
            + "".join(f"{reference}\n" for reference in self.references)
            + f"\n({MAKER}.)\n",
            "references.bib": self.bibtex,
        }
        parts: list[Table | Chart] = [*self.tables.values(), *self.charts.values()]
        return {name: text.encode(errors="replace") for name, text in found.items()} | {
            name: data for part in parts for name, data in part.files().items()
        }

    @cached_property
    def tables(self) -> dict[str, Table]:
        is_pooled = any(
            len(g.labels) > PAGE_GROUPS and not g.yearly for g in self.analysis.groupings
        )
        whole = self._analysis(self.tally.groupings(TABLE_GROUPS)) if is_pooled else self.analysis
        found = [breakdown_table(self.tally, table) for table in self.tally.breakdowns]
        found.append(published_table(self.analysis))
        if self.entities:
            found.append(rates_table(self.entities, 1)._replace(name="entities"))
        always = [rates_table(whole), tests_table(self.analysis)]
        return {table.name: table for table in always + [table for table in found if table.rows]}

    @cached_property
    def charts(self) -> dict[str, Chart]:
        found = [self._chart(name, self.analysis, m) for name, m in self.analysis.measures.items()]
        if self.entities:
            found.append(self._chart("entities", self.entities, self.tally.measures[0]))
        return {chart.name: chart for chart in found if chart}

    @cached_property
    def audited(self) -> Analysis:
        """By the groupings that the readers' answers fall into."""
        groupings = [grouping for grouping in self.analysis.groupings if not grouping.of_mentions]
        return Analysis(self.tally, groupings, self.audit)

    @cached_property
    def methods(self) -> str:
        libraries = {name: version(package) for name, package in _LIBRARIES.items()}
        is_ours = self.corpus.version == __version__ and not self.corpus.settings.only_terms
        paragraph = self._render(
            f"{self.tally.template}.txt",
            libraries=libraries if self.is_scored_here else {},
            performance=META.get("performance") if is_ours else None,
            methods_used={test.effect.method for test in self.analysis.tests},
            effects=effects,
        )
        return " ".join(paragraph.split())

    @cached_property
    def references(self) -> list[Reference]:
        return cited_in(self.methods, self.corpus.version)

    @property
    def bibtex(self) -> str:
        return bibliography(self.references)

    def findings(self) -> list[str]:
        """A paragraph on each of the main measures."""
        analysis, year = self.analysis, self.tally.by_year()
        adjusted = None
        if year and year.named > 1 and not any(grouping.yearly for grouping in analysis.groupings):
            # Groups often differ in their years, and the user may not have thought to ask.
            adjusted = Analysis(self.tally, [*analysis.groupings, year], self.audit)
        measures = [analysis.measures[name] for name in self.tally.headline]
        paragraphs = (
            [
                *verdicts(analysis, measure),
                *(verdicts(adjusted, measure, False) if adjusted else ()),
            ]
            for measure in measures + analysis.audit_measures[-1:]
        )
        return [" ".join(sentences) for sentences in paragraphs if sentences]

    def link(
        self, filters: Mapping[str, str], cell: Cell = (), analysis: Analysis | None = None
    ) -> str | None:
        """The address of the examples that pass the filters, in a group if one is given."""
        analysis = analysis or self.analysis
        groups = zip(analysis.groupings, analysis.labels(cell) if cell else (), strict=False)
        chosen = {_filter_of(grouping): label for grouping, label in groups if label is not None}
        return self.examples.link({**filters, **chosen})

    def sources(self) -> list[str]:
        return [self.mask(source_name(source)) for source in self.tally.sources]

    def missing(self) -> str:
        counts = self.corpus.counts
        parts = [(counts.unread_files, "file"), (counts.broken, "record")]
        return " and ".join(counted(number, noun) for number, noun in parts if number)

    def losses(self) -> list[str]:
        """What could not be read, without the folders that it lies in."""
        found = []
        for loss in self.corpus.counts.losses:
            place = source_name(loss.source) + (f", line {loss.line}" if loss.line else "")
            found.append(self.mask(f"{place}: {_FOLDER.sub('', loss.message)}"))
        return found

    def groups_of(self, example: Example) -> list[str]:
        groupings = (grouping for grouping in self.analysis.groupings if not grouping.of_mentions)
        return [example.filters[_filter_of(grouping)][0] for grouping in groupings]

    def options(self, examples: Iterable[Example]) -> dict[str, list[str]]:
        """For each filter, the values that some example has."""
        found: dict[str, set[str]] = {name: set() for name in self.examples.filters()}
        for example in examples:
            for name, values in example.filters.items():
                found[name].update(values)
        return {name: sorted(values) for name, values in found.items() if values}

    def _analysis(self, groupings: Iterable[Grouping]) -> Analysis:
        masked = [grouping._replace(labels=self._masked(grouping.labels)) for grouping in groupings]
        return Analysis(self.tally, masked, self.audit)

    def _masked(self, labels: Sequence[str]) -> list[str]:
        """Groups whose names are masked are told apart by a number."""
        pairs = enumerate(zip(labels, map(self.mask, labels), strict=True), 1)
        return [label if label == masked else f"{masked} ({n})" for n, (label, masked) in pairs]

    def _add_filters(self, groupings: Sequence[Grouping]) -> None:
        for name, items_by_value in self.tally.index.items():
            self.examples.add_filter(name, items_by_value)
        for grouping in groupings:
            codes = grouping.codes if grouping.of_mentions else grouping.codes[self.tally.record_of]
            items = {label: np.flatnonzero(codes == n) for n, label in enumerate(grouping.labels)}
            self.examples.add_filter(_filter_of(grouping), items)

    def _chart(self, name: str, analysis: Analysis, measure: Measure) -> Chart | None:
        """A line over the years for each group, or else a dot for each."""
        places = [n for n, g in enumerate(analysis.groupings) if analysis.applies(measure, [g])]
        rates = analysis.rates(measure)
        found = [
            (analysis.labels(cell), rates[cell])
            for cell in analysis.cells
            if cell in rates and rates[cell].estimate and all(cell[n] is not None for n in places)
        ]
        year = next((n for n in places if analysis.groupings[n].yearly), None)
        lines: dict[str, dict[int, Rate]] = {}
        for labels, rate in found:
            if year is not None and (label := labels[year] or "").isdecimal():
                others = (labels[n] or "" for n in places if n != year)
                lines.setdefault(", ".join(others), {})[int(label)] = rate
        if len({year for line in lines.values() for year in line}) > 1:
            sizes = Counter(
                {label: sum(r.total for r in line.values()) for label, line in lines.items()}
            )
            largest = [(label, lines[label]) for label, _ in sizes.most_common(MAX_LINES)]
            return year_chart(name, measure.title, largest, measure.tone)
        rows = [(", ".join(filter(None, labels)) or "All", rate) for labels, rate in found]
        if not rows or not (places or measure is self.tally.measures[0]):
            return None
        return dot_chart(name, measure.title, rows[:MAX_DOTS], measure.tone)

    def _render(self, template: str, **more: object) -> str:
        return TEMPLATES.get_template(template).render(
            page=self,
            corpus=self.corpus,
            settings=self.corpus.settings,
            tally=self.tally,
            analysis=self.analysis,
            audit=self.audit,
            version=__version__,
            few_clusters=FEW_CLUSTERS,
            max_rows=MAX_ROWS,
            max_lines=MAX_LINES,
            max_dots=MAX_DOTS,
            **more,
        )


def _filter_of(grouping: Grouping) -> str:
    """A user's column may be named like one of our filters."""
    return grouping.name if grouping.yearly or grouping.of_mentions else f"by {grouping.name}"
