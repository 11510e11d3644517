"""Time the reading of short replies, on one core."""

import sys
import time
from pathlib import Path

import spacy
import torch

from ...datasets.replies import written_exchanges
from ..tables import Cell, Table
from .processes import run_timed

REPLIES = 1000


def reply_speed() -> Table:
    timing = run_timed([sys.executable, "-m", __name__], Path.cwd())
    rate = float(timing.output.splitlines()[-1])
    row: dict[str, Cell] = {"replies": REPLIES, "replies/s": rate, "peak MB": timing.peak_mb}
    note = "Replies of a sentence or two, each read with the user's turn before it."
    return Table("replies", "self_presentation, on one core", [row], note)


def main() -> None:
    torch.set_num_threads(1)
    nlp = spacy.load("en_anthro", enable=["self_presentation"])
    nlp("The first reply loads the weights.")
    exchanges = [row for row in written_exchanges() if 20 < len(row.reply) < 200][:REPLIES]
    started = time.perf_counter()
    for exchange in exchanges:
        doc = nlp.make_doc(exchange.reply)
        doc._.replies_to = exchange.prompt
        nlp(doc)
    print(len(exchanges) / (time.perf_counter() - started))


if __name__ == "__main__":
    main()
