"""`spacy project run benchmark`."""

import json
import os
import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import pandas as pd

from ....readers import read_records
from ...datasets.splits import data_dir
from ...steps import run_step
from ..tables import Cell, Table, publish
from .peer import peer_command
from .processes import Timing, run_timed
from .replies import reply_speed

# None is part of another, since the original scores a chunk once for each term in it.
TERMS = ("model", "models", "system", "systems", "LLM", "LLMs", "ChatGPT", "agent", "agents")
ANTHRO = (sys.executable, "-m", "anthro_spacy")
LIBRARY = (sys.executable, "-m", f"{__package__}.library")
SCRIPT_FLAGS = ("--text_column_name", "abstract", "--text_id_name", "id", "--entities", *TERMS)
SENTENCE = "The model understands your worries."
Command = Sequence[str | Path]


class Bench:
    """Runs commands in a scratch folder, on one abstract and on many."""

    def __init__(self, folder: Path, texts: list[str]) -> None:
        self.folder = folder
        self.texts = texts

    def write(self, texts: list[str]) -> Path:
        path = self.folder / f"abstracts-{len(texts)}.csv"
        pd.DataFrame({"id": range(len(texts)), "abstract": texts}).to_csv(path, index=False)
        return path

    def quickest(self, command: Command) -> float:
        return min(run_timed(command, self.folder).seconds for _ in range(2))

    def rate(
        self, name: str, command: Callable[[Path], Command], result: str | None, copies: int = 1
    ) -> dict[str, Cell]:
        """Start-up is the time for one sentence, and the rates leave it out."""
        print(f"Timing {name}", flush=True)
        start_up = self.quickest(command(self.write([SENTENCE])))
        timing = run_timed(command(self.write(self.texts * copies)), self.folder)
        mentions = len(pd.read_csv(self.folder / result)) if result else int(_last_line(timing))
        abstracts, seconds = len(self.texts) * copies, timing.seconds - start_up
        return {
            "run": name,
            "start-up s": start_up,
            "abstracts": abstracts,
            "mentions": mentions,
            "abstracts/s": abstracts / seconds,
            "mentions/s": mentions / seconds,
            "peak MB": timing.peak_mb,
        }


def _last_line(timing: Timing) -> str:
    return timing.output.splitlines()[-1]


def _script(command: Command, sentences: str) -> Callable[[Path], Command]:
    outputs = "--output_file", "texts.csv", "--output_sentence_file", sentences
    return lambda file: [*command, "--input_file", file, *outputs, *SCRIPT_FLAGS]


def _score(file: Path, workers: int = 1, output: str = "mentions.csv") -> Command:
    terms = [f"--term={term}" for term in TERMS]
    return [*ANTHRO, "score", file, "-o", output, f"--workers={workers}", *terms]


def throughput(bench: Bench, peer: Command, copies: int) -> Table:
    rows = [
        bench.rate("original script", _script(peer, "peer.csv"), "peer.csv"),
        bench.rate("anthro anthroscore", _script([*ANTHRO, "anthroscore"], "ours.csv"), "ours.csv"),
        bench.rate("nlp.pipe", lambda file: [*LIBRARY, "pipe", file, *TERMS], None, copies),
    ]
    for row in rows:
        for unit in ("abstracts", "mentions"):
            row[f"ratio, {unit}"] = float(row[f"{unit}/s"] or 0) / float(rows[0][f"{unit}/s"] or 0)
    note = f"The fast lane reads the same abstracts {copies} times, to run long enough to time."
    return Table("throughput", "Throughput, and the ratio to the original script", rows, note)


def paired(bench: Bench, peer: Command, copies: int, runs: int, baseline: Path | None) -> Table:
    """The systems take turns, so that a busy moment slows them alike."""
    cores = os.cpu_count() or 1
    systems: dict[str, tuple[Callable[[Path], Command], int]] = {
        "original script": (_script(peer, "peer.csv"), 1),
        "anthro score": (lambda file: _score(file, cores), copies),
    }
    if baseline:
        there = "env", f"PYTHONPATH={baseline.resolve()}"
        systems["baseline"] = lambda file: [*there, *_score(file, cores, "baseline.csv")], copies
    sentence = bench.write([SENTENCE])
    start_ups = {name: bench.quickest(command(sentence)) for name, (command, _) in systems.items()}
    rates: dict[str, list[float]] = {name: [] for name in systems}
    peaks = dict.fromkeys(systems, 0.0)
    for _ in range(runs):
        for name, (command, times) in systems.items():
            timing = run_timed(command(bench.write(bench.texts * times)), bench.folder)
            rates[name].append(len(bench.texts) * times / (timing.seconds - start_ups[name]))
            peaks[name] = max(peaks[name], timing.peak_mb)
    rows: list[dict[str, Cell]] = []
    for name, own in rates.items():
        ratios = [ours / theirs for ours, theirs in zip(own, rates["original script"], strict=True)]
        spread = {"ratio": median(ratios), "least": min(ratios), "most": max(ratios)}
        rest = {"start-up s": start_ups[name], "peak MB": peaks[name]}
        rows.append({"run": name, "abstracts/s": median(own), **spread, **rest})
    return Table("paired", f"anthro score --workers {cores}: medians of {runs} paired runs", rows)


def exact_method(bench: Bench) -> Table:
    found = json.loads(_last_line(run_timed([*LIBRARY, "exact", "peer.csv"], bench.folder)))
    row = {
        "ours, sentences/s": found["ours"],
        "plain loop, sentences/s": found["loop"],
        "ratio": found["ours"] / found["loop"],
        "within 0.01 of the original": found["close"],
    }
    return Table("exact", "AnthroScore alone, on the original's masked sentences", [row])


def start_up(bench: Bench, peer: Command) -> Table:
    load = "-c", "import spacy; spacy.load('en_core_web_sm')"
    ours = bench.quickest([*ANTHRO, "score", "--text", SENTENCE])
    rows: list[dict[str, Cell]] = []
    for name, python in (("ours", sys.executable), ("the original's", peer[0])):
        base = bench.quickest([python, *load])
        rows.append({"environment": name, "spaCy s": base, "anthro s": ours, "ratio": ours / base})
    return Table("start_up", "anthro score --text, against loading en_core_web_sm", rows)


def memory(bench: Bench, texts: list[str]) -> Table:
    rows: list[dict[str, Cell]] = []
    for count in (2000, 20000):
        file = bench.write([texts[i % len(texts)] for i in range(count)])
        timing = run_timed(_score(file, os.cpu_count() or 1), bench.folder)
        rows.append({"records": count, "seconds": timing.seconds, "peak MB": timing.peak_mb})
    return Table("memory", "anthro score: peak memory of the largest process", rows)


def main(
    output: Path = Path("metrics/speed.json"),
    abstracts: Path | None = None,
    count: int = 40,
    copies: int = 12,
    runs: int = 5,
    baseline: Path | None = None,
    with_memory: bool = False,
    peer_environment: Path = Path("training/peer"),
) -> None:
    """--baseline times another checkout too. --with-memory adds 2,000 and 20,000 records."""
    if abstracts is None:
        abstracts = data_dir() / "text/acl_abstracts.jsonl"
        abstracts = abstracts if abstracts.is_file() else Path("examples/abstracts.csv")
    texts = [record.text for record in read_records([abstracts])]
    print(f"Abstracts: {abstracts}")
    sample = random.Random(0).sample(texts, min(count, len(texts)))
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), sample)
        peer = peer_command(peer_environment, bench.folder)
        tables = [paired(bench, peer, copies, runs, baseline), throughput(bench, peer, copies)]
        tables += [exact_method(bench), start_up(bench, peer), reply_speed()]
        if with_memory:
            tables.append(memory(bench, texts))
    publish(tables, output)


if __name__ == "__main__":
    run_step(main)
