"""All of the AnthroSet tables."""

from pathlib import Path

from spacy.language import Language

from ..datasets.anthroset import POSITIVE, AnthroSetRow, read_rows
from ..datasets.overlap import near_copies
from ..datasets.passages import read_pool, read_written_mentions
from ..datasets.splits import OPEN, TEST
from . import anthroset_ours as ours
from . import anthroset_published as published
from .found import is_positive
from .tables import Table


def evaluate(nlp: Language, data: Path, with_published: bool = True) -> list[Table]:
    rows = read_rows(data)
    runs = published.run_methods(nlp, data, rows) if with_published else []
    found = ours.score_raw(nlp, rows)
    systems: dict[str, dict[AnthroSetRow, bool]] = {
        "ours, span given": {r: is_positive(m) for r, m in ours.score_given(nlp, rows).items()},
        "ours, from raw text": {row: is_positive(mention) for row, mention in found.items()},
    }
    for run in runs:
        if run.masking == "minimal":
            labels = zip(rows, run.labels(rows), strict=True)
            systems[run.method] = {row: label == POSITIVE for row, label in labels}
    seen = _seen_in_training(rows, data)
    systems = {
        name: {r: c[r] for r in rows if r.sentence not in seen} for name, c in systems.items()
    }
    tables: list[Table] = []
    for split in (OPEN, TEST, "all") if any(row.split == TEST for row in rows) else (OPEN,):
        if runs:
            tables += published.tables(runs, split)
        left_out = sum(row.sentence in seen and split in ("all", row.split) for row in rows)
        comparison = ours.comparison_table(systems, split)
        comparison.note += f" Rows left out as near copies of a training sentence: {left_out}."
        tables += [ours.mention_table(found, split), comparison]
    return tables


def _seen_in_training(rows: list[AnthroSetRow], data: Path) -> set[str]:
    trained = (row.text for row in (*read_pool(data), *read_written_mentions()))
    return near_copies((row.sentence for row in rows), trained)
