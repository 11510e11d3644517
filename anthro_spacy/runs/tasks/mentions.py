"""One row for each mention of an AI."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ...families import family_of
from ...schema import ENTITIES_KEY, NAMED
from ...tables.rows import SENTENCE_REACH, Columns, Row, sentence_start, words_of
from ..settings import Settings
from ..worker import docs_with_mentions
from .task import Result, Task

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class Mentions(Task):
    name = "mentions"
    analysis = "mentions"
    components = (
        "ai_entity_ruler",
        "anthro_classifier",
        "anthro_structure_matcher",
        "minimal_masker",
    )
    findings: ClassVar[Columns] = {
        "sentence": "str",
        "text": "str",
        "start_char": "int",
        "end_char": "int",
        "form": "str",
        "entity": "str",
        "family": "str",
        "score": "float",
        "label": "str",
        "scorer": "str",
        "cue_words": "str",
        "negated": "bool",
        "quoted": "bool",
        "sent_start_char": "int",
        "sent_end_char": "int",
        "masked": "str",
        "cues": "cues",
        "scores": "scores",
    }
    has_row_per_record: ClassVar[bool] = False
    added_since: ClassVar[tuple[str, ...]] = ("form", "family")
    shown: ClassVar[dict[str, str]] = {
        "cue_words": "mention + cue",
        "score": "score",
        "label": "label",
        "sentence": "sentence",
    }
    if_empty = "No mention of an AI was found."

    def annotate(self, nlp: "Language", parcels: list[Any], settings: Settings) -> list[Any]:
        docs = docs_with_mentions(nlp, parcels, settings)
        return [[] if doc is None else self.found_in(doc) for doc in docs]

    def found_in(self, doc: "Doc") -> Any:
        return doc._.anthro_score if ENTITIES_KEY in doc.spans else None

    def joined(self, parts: list[Any]) -> Any:
        return [mention for part in parts for mention in part]

    def rows(self, result: Result, methods: Sequence[str]) -> Iterable[Row]:
        for mention in result.found or ():
            end = min(mention["sent_end_char"], mention["end_char"] + SENTENCE_REACH)
            sentence = result.record.text[sentence_start(mention) : end]
            published = {method: mention["scores"].get(method) for method in methods}
            row = {**mention, "sentence": sentence, "cue_words": words_of(mention["cues"])}
            yield self.completed(row | published)

    def completed(self, row: Row) -> Row:
        row["form"] = row.get("form") or NAMED
        row["family"] = row.get("family") or family_of(row["entity"] or "")
        return row


TASK = Mentions()
