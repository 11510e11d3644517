"""The results that Docs hold already."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..errors import AnthroError
from .inputs import Inputs
from .tasks import Result, Task

# A user's own key "text" must not take the place of the Doc's.
TEXT_KEY = "doc_text"


def is_doc(item: Any) -> bool:
    """Whether this is a Doc, or a pair as `nlp.pipe(as_tuples=True)` gives."""
    return hasattr(item[0] if isinstance(item, tuple) and item else item, "has_annotation")


def results_in(task: Task, docs: Iterable[Any], inputs: Inputs) -> list[Result]:
    """One result a Doc. A pair's second half gives the record's fields, or else its id."""
    from .. import extensions  # noqa: F401

    rows, held = [], []
    for number, item in enumerate(docs, 1):
        if not is_doc(item):
            raise AnthroError(f"Item {number} is no Doc, though the first is. Give one kind.")
        doc, context = item if isinstance(item, tuple) else (item, {})
        if (found := task.found_in(doc)) is None and doc.text.strip():
            raise AnthroError(
                f"Doc {number} holds no results. Pass it through en_anthro first, or give its "
                "text. A DocBin keeps results only with store_user_data=True."
            )
        fields = context if isinstance(context, Mapping) else {"id": context}
        rows.append({**fields, TEXT_KEY: doc.text})
        held.append((found, doc._.anthro_version))
    results = []
    for record in inputs.from_rows(rows):
        index = (record.line or 1) - 1
        found, version = held[index]
        # The readers tidy a text, but offsets refer to the Doc's own.
        as_given = replace(record, text=rows[index][TEXT_KEY])
        results.append(Result(as_given, found if task.scores(record) else None, version))
    return task.made_whole(results)
