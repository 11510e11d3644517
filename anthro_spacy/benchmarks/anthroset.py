"""All of the AnthroSet tables."""

from pathlib import Path

from spacy.language import Language

from . import anthroset_ours as ours
from . import anthroset_published as published
from .anthroset_data import POSITIVE, Row, read_rows
from .found import is_positive
from .splits import OPEN, TEST
from .tables import Table


def evaluate(nlp: Language, data: Path, with_published: bool = True) -> list[Table]:
    rows = read_rows(data)
    runs = published.run_methods(nlp, data, rows) if with_published else []
    found = ours.score_raw(nlp, rows)
    systems: dict[str, dict[Row, bool]] = {
        "ours, span given": {r: is_positive(m) for r, m in ours.score_given(nlp, rows).items()},
        "ours, from raw text": {row: is_positive(mention) for row, mention in found.items()},
    }
    for run in runs:
        if run.masking == "minimal":
            labels = zip(rows, run.labels(rows), strict=True)
            systems[run.method] = {row: label == POSITIVE for row, label in labels}
    tables: list[Table] = []
    for split in (OPEN, TEST, "all") if any(row.split == TEST for row in rows) else (OPEN,):
        if runs:
            tables += published.tables(runs, split)
        tables += [ours.mention_table(found, split), ours.comparison_table(systems, split)]
    return tables
