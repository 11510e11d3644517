"""The result tables: their columns, and their rows."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from statistics import fmean
from typing import TYPE_CHECKING, Any

from ..about import __version__
from ..readers import Record
from ..runs.settings import METHODS
from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE

if TYPE_CHECKING:
    from ..runs.run import Result

Row = dict[str, Any]
# A column's name and its type: str, int, float, bool, or one of NESTED.
Columns = dict[str, str]
NESTED = ("cues", "scores", "signals")

# Beyond this many characters from its mention a sentence is cut, or the table would grow with
# the square of a text that has no full stops.
SENTENCE_REACH = 1000
VERSION_COLUMN = "anthro_version"
RECORD_COLUMNS: Columns = {
    "record": "int",
    "id": "str",
    "source": "str",
    "line": "int",
    "year": "int",
}
_CHAT_COLUMNS = ("conversation", "role")
FINDINGS: dict[str, Columns] = {
    "mentions": {
        "sentence": "str",
        "text": "str",
        "start_char": "int",
        "end_char": "int",
        "entity": "str",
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
    },
    "texts": {
        "text": "str",
        "mentions": "int",
        "anthropomorphic": "int",
        "inconclusive": "int",
        "score": "float",
        "max_score": "float",
    },
    "turns": {
        "text": "str",
        "score": "float",
        "label": "str",
        "degree": "float",
        "politeness": "str",
        "attribution": "str",
        "signals": "signals",
    },
    "conversations": {
        "source": "str",
        "conversation": "str",
        "turns": "int",
        "humanized_turns": "int",
        "politeness_turns": "int",
        "attribution_turns": "int",
        "score": "float",
        "max_score": "float",
        "degree": "float",
    },
}
KINDS = tuple(FINDINGS)
_TAKEN = {
    kind: {*RECORD_COLUMNS, *_CHAT_COLUMNS, *findings, *METHODS, VERSION_COLUMN}
    for kind, findings in FINDINGS.items()
}
_PREFIXES = re.compile("(?:input_)*")


def own_columns(
    kind: str, methods: Iterable[str] = (), fields: Mapping[str, str] | None = None
) -> Columns:
    """The columns of a table in their order, with the records' own `fields` in their place."""
    if kind == "conversations":
        return {**FINDINGS[kind], VERSION_COLUMN: "str"}
    return {
        **RECORD_COLUMNS,
        **(dict.fromkeys(_CHAT_COLUMNS, "str") if kind == "turns" else {}),
        **(fields or {}),
        **FINDINGS[kind],
        **dict.fromkeys(methods, "float"),
        VERSION_COLUMN: "str",
    }


def record_row(kind: str, number: int, record: Record) -> Row:
    """What every row says about the record that it comes from."""
    row: Row = {"record": number, "id": record.id, "source": record.source}
    row |= {"line": record.line, "year": record.year}
    if kind == "turns" or record.conversation is not None or record.role is not None:
        row |= {"conversation": record.conversation, "role": record.role}
    return row | renamed(record.fields, _TAKEN[kind])


def renamed(fields: Mapping[str, Any], taken: Container[str]) -> Row:
    """The fields, with "input_" before each name that is taken."""
    row = {}
    for name, value in fields.items():
        # "input_score" moves aside too, so that no two fields end up under one name.
        clashes = _PREFIXES.sub("", name, count=1) in taken
        row[f"input_{name}" if clashes else name] = value
    return row


def result_rows(kind: str, about: Row, result: "Result", methods: Iterable[str] = ()) -> list[Row]:
    """The rows of one result, given its `record_row`."""
    findings: Iterable[Row]
    if kind == "mentions":
        findings = _mention_findings(result, methods)
    elif kind == "texts":
        findings = [_text_findings(result, methods)]
    else:
        findings = [_turn_findings(result)]
    return [{**about, **found, VERSION_COLUMN: __version__} for found in findings]


def tabulate(
    kind: str, results: Iterable["Result"], methods: Iterable[str] = ()
) -> Iterator[tuple[Row, list[Row]]]:
    """For each result, its `record_row` and its rows. Conversations are rolled up from turns."""
    kind = "turns" if kind == "conversations" else kind
    for number, result in enumerate(results, 1):
        about = record_row(kind, number, result.record)
        yield about, result_rows(kind, about, result, methods)


def sentence_start(mention: Mapping[str, Any]) -> int:
    """The offset in the record's text at which a row's `sentence` begins."""
    return max(mention["sent_start_char"], mention["start_char"] - SENTENCE_REACH)


def _mention_findings(result: "Result", methods: Iterable[str]) -> Iterator[Row]:
    for mention in result.mentions:
        end = min(mention["sent_end_char"], mention["end_char"] + SENTENCE_REACH)
        sentence = result.record.text[sentence_start(mention) : end]
        found = {**mention, "sentence": sentence, "cue_words": _words(mention["cues"])}
        published = {method: mention["scores"][method] for method in methods}
        yield {name: found[name] for name in FINDINGS["mentions"]} | published


def _text_findings(result: "Result", methods: Iterable[str]) -> Row:
    mentions = result.mentions
    scores = [mention["score"] for mention in mentions if mention["score"] is not None]
    return {
        "text": result.record.text,
        "mentions": len(mentions),
        "anthropomorphic": sum(mention["label"] == ANTHROPOMORPHIC for mention in mentions),
        "inconclusive": sum(mention["label"] == INCONCLUSIVE for mention in mentions),
        "score": _mean(scores),
        "max_score": max(scores, default=None),
        **{method: _mean([m["scores"][method] for m in mentions]) for method in methods},
    }


def _turn_findings(result: "Result") -> Row:
    signals = result.humanness["signals"]
    return {
        "text": result.record.text,
        **{name: result.humanness[name] for name in ("score", "label", "degree")},
        "politeness": _words(signal for signal in signals if signal["kind"] == "politeness"),
        "attribution": _words(signal for signal in signals if signal["kind"] == "attribution"),
        "signals": signals,
    }


def _words(spans: Iterable[Mapping[str, Any]]) -> str | None:
    return "; ".join(dict.fromkeys(span["text"] for span in spans)) or None


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None
