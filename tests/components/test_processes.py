"""`nlp.pipe(n_process=2)`, in a fresh interpreter so that a hang ends in a failure."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import multiprocessing, sys
import spacy, torch

def results(docs):
    return [(doc._.anthro_score, doc._.humanness["label"]) for doc in docs]

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    torch.set_num_threads(2)
    nlp = spacy.load("en_anthro")
    texts = ["ChatGPT thinks that [SEP] is a word.", "Thank you!", "The LLM has six layers."] * 2
    alone = results(nlp.pipe(texts, batch_size=2))
    shared = results(nlp.pipe(texts, batch_size=2, n_process=2))
    for (first, turn), (second, other_turn) in zip(alone, shared, strict=True):
        for one, other in zip(first, second, strict=True):
            assert abs(one.pop("score") - other.pop("score")) < 1e-4
            scores = other.pop("scores")
            assert all(abs(scores[k] - v) < 1e-4 for k, v in one.pop("scores").items())
        assert (first, turn) == (second, other_turn)
    print(sum(len(mentions) for mentions, _ in shared))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_agree_with_a_parent_that_has_scored(method, tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    # The parent must really start a thread pool, which is what breaks a forked child.
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    result = subprocess.run(
        [sys.executable, program, method],
        capture_output=True,
        text=True,
        timeout=300,
        env=environment,
    )
    assert (result.returncode, result.stdout) == (0, "4\n"), result.stderr
