"""Turn the labels in corpus/ into the reader's training and development DocBins."""

import spacy
from spacy.tokens import DocBin

from ...classifier.labelled import to_doc
from ..datasets import passages
from ..datasets.passages import CORPUS, DEV, TRAIN
from ..datasets.splits import data_dir
from ..steps import run_step


def main() -> None:
    nlp, data = spacy.blank("en"), data_dir()
    rows = [
        *passages.read_real(data),
        *passages.read_written_passages(),
        *passages.read_pool(data),
        *passages.read_written_mentions(),
    ]
    held_out = {row.text for row in rows if row.split != TRAIN}
    splits = {
        TRAIN: [row for row in rows if row.text not in held_out],
        # Stand-ins were picked for being hard, so they would skew the calibration.
        DEV: [r for r in rows if r.split == DEV and not any(m.stand_in for m in r.mentions)],
    }
    for name, chosen in splits.items():
        docs = (to_doc(nlp, row.text, row.mentions, row.complete) for row in chosen)
        DocBin(docs=docs, attrs=["ORTH"]).to_disk(CORPUS / f"mentions-{name}.spacy")
        print(f"{len(chosen)} texts in {CORPUS}/mentions-{name}.spacy")


if __name__ == "__main__":
    run_step(main)
