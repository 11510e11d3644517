"""Saved results with known findings, and ways to run `anthro report` and read what it wrote."""

import csv
import re
from html import unescape
from itertools import count

from typer.testing import CliRunner

from anthro_spacy.cli import app
from anthro_spacy.families import family_of
from anthro_spacy.readers import Record
from anthro_spacy.runs.counts import Counts
from anthro_spacy.runs.saving import outputs_of, save
from anthro_spacy.runs.settings import Settings
from anthro_spacy.runs.tasks import TASKS, Result

HOSTILE = "</script><img src=x onerror=alert(1)>'\"<!--{{7*7}}&amp;$x_$"
SCORES = {"anthropomorphic": 0.9, "inconclusive": 0.5, "not_anthropomorphic": 0.1}
# For each sort of sentence: what follows the mention, the label, and the cue's details.
SENTENCES = {
    "knows": ("knows it.", "anthropomorphic", {}),
    "denied": ("never thinks.", "anthropomorphic", {"negated": True, "category": "reasoning"}),
    "quoted": ("'cares' a lot.", "anthropomorphic", {"quoted": True, "category": "emotions"}),
    "unclear": ("learns fast.", "inconclusive", None),
    "plain": ("runs on a café laptop.", "not_anthropomorphic", None),
}
_NUMBERS = count(1)


def place(text, words, start=0):
    at = text.index(words, start)
    return {"text": words, "start_char": at, "end_char": at + len(words)}


def abstract(*sorts, year=None, name="ChatGPT", form="named", opening=None, record=(), **fields):
    """A result with one sentence, and one mention, of each of these sorts. No two are copies."""
    number = next(_NUMBERS)
    text, mentions = opening or f"We did study {number}.", []
    for sort in sorts:
        rest, label, details = SENTENCES[sort]
        start = len(text) + 1
        text += f" {name} {rest}"
        cue = {"structure": "verb_subject", "category": "knowledge", "negated": False}
        cue |= {"quoted": False, **(details or {})}
        verb = place(text, re.search(r"\w+s\b", rest)[0], start + len(name))
        mentions.append(
            place(text, name, start)
            | {"entity": name.lower(), "family": family_of(name.lower()), "form": form}
            | {"score": SCORES[label], "label": label, "masked": None}
            | {"scorer": "classifier", "scores": {"anthroscore": SCORES[label] * 10}}
            | {"cues": [] if details is None else [verb | cue]}
            | {"negated": cue["negated"], "quoted": cue["quoted"]}
            | {"sent_start_char": start, "sent_end_char": len(text)}
        )
    about = {"id": f"paper-{number}", "source": "papers.csv", **dict(record)}
    return Result(Record(text=text, year=year, fields=fields, **about), mentions)


def papers(cases, total, **about):
    """So many records with one mention each, of which the first are anthropomorphic."""
    return [abstract("knows" if n < cases else "plain", **about) for n in range(total)]


def turn(text, conversation, humanized=False, record=(), **words_by_kind):
    names = {"politeness": "thanksgiving", "attribution": "feelings", "style": "you_references"}
    signals = [
        {"name": names.get(kind, "sensitive_data"), "kind": kind, **place(text, words)}
        for kind, words in words_by_kind.items()
    ]
    label = "humanized" if humanized else "not_humanized"
    verdict = {"score": float(humanized), "label": label, "degree": 0.5, "signals": signals}
    verdict["attribution_level"] = "small_talk" if "attribution" in words_by_kind else "none"
    about = {"id": f"t{next(_NUMBERS)}", "source": "log.csv", **dict(record)}
    return Result(Record(text=text, conversation=conversation, role="user", **about), verdict)


def reply(text, conversation, identity=None, record=(), **words_by_claim):
    claims = [{"name": name, **place(text, words)} for name, words in words_by_claim.items()]
    label = "human_like" if claims else "plain"
    verdict = {"score": float(bool(claims)), "label": label, "claims": claims, "identity": identity}
    about = {"id": f"t{next(_NUMBERS)}", "source": "log.csv", **dict(record)}
    return Result(Record(text=text, conversation=conversation, role="assistant", **about), verdict)


def in_context(task, results):
    placed = task.in_context([result.record for result in results])
    return [result._replace(record=new) for result, new in zip(results, placed, strict=True)]


def saved(path, results, kind="mentions", counts=None, **settings):
    [task] = [task for task in TASKS if task.name == kind]
    results = in_context(task, list(results))
    save(outputs_of(task, path), task, results, Settings(**settings), counts or Counts())
    return path


def anthro(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), **options)


def report(folder, *arguments, exit_code=0, **options):
    result = anthro("report", *arguments, "-o", folder / "report.html", **options)
    assert result.exit_code == exit_code, result.output
    return (folder / "report.html").read_text(encoding="utf8")


def refusal(folder, *arguments):
    result = anthro("report", "-o", folder / "refused.html", *arguments)
    assert result.exit_code == 2, result.output
    assert not (folder / "refused.html").exists()
    return result.output


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def section(html, id):
    return words(re.search(rf'<section id="{id}".*?</section>', html, re.S)[0])


def table(html, id):
    """The filled cells of each row, under the row's heading."""
    body = re.search(rf'<table[^>]* id="{id}".*?<tbody>(.*?)</tbody>', html, re.S)[1]
    rows = [
        list(filter(None, map(words, re.split("</t[hd]>", row)))) for row in body.split("</tr>")
    ]
    return {row[0]: row[1:] for row in rows if row}


def fractions(html, id="rate-table"):
    return {
        name: [found[0] if (found := re.search(r"[\d,]+ of [\d,]+", c)) else c for c in cells]
        for name, cells in table(html, id).items()
    }


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
