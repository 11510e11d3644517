"""Training the reader further, saving it, and opening what format 1 saved."""

import json
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Example

import anthro_spacy
from anthro_spacy.about import PIPELINE_DIR
from anthro_spacy.classifier.labelled import Labelled, parse_marked, to_doc
from anthro_spacy.workflow.benchmarks.cases import CASES
from anthro_spacy.workflow.datasets import anthroset, passages
from anthro_spacy.workflow.datasets.overlap import near_copies

ROOT = Path(__file__).parents[2]
CORPUS = ROOT / "corpus"
FORMAT_1 = ROOT / "tests/stored/format-1"


@pytest.fixture
def own():
    nlp = spacy.blank("en")
    nlp.add_pipe("anthro_classifier")
    return nlp


def teach(nlp, make_doc, steps=10):
    optimizer = nlp.resume_training()
    optimizer.learn_rate = 1e-4
    for _ in range(steps):
        nlp.update([Example(make_doc(), make_doc())], sgd=optimizer)


def test_one_marked_mention_is_learnt_and_saved_exactly(own, tmp_path):
    def labelled(label="anthropomorphic"):
        doc = own.make_doc("The model sorts the rows.")
        doc.spans["ai_entities"] = [doc.char_span(4, 9, label=label)]
        return doc

    assert own(labelled())._.anthro_score[0]["score"] < 0.5
    teach(own, labelled)
    after = own(labelled())._.anthro_score
    assert after[0]["score"] > 0.5
    own.to_disk(tmp_path)
    assert spacy.load(tmp_path)(labelled())._.anthro_score == after
    with pytest.raises(anthro_spacy.AnthroError, match="has the label 'yes'"):
        own.update([Example(labelled(), labelled("yes"))])


@pytest.mark.parametrize(("complete", "left"), [(False, ["chatbot", "robot"]), (True, ["chatbot"])])
def test_only_a_complete_doc_teaches_what_is_no_mention(own, complete, left):
    text = "The chatbot and the robot run all night."

    def labelled():
        doc = own.make_doc(text)
        doc.spans["ai_entities"] = [doc.char_span(4, 11, label="not_anthropomorphic")]
        doc.spans["ai_entities"].attrs["complete"] = complete
        return doc

    teach(own, labelled)
    assert [mention["text"] for mention in own(text)._.anthro_score] == left


def test_saved_votes_outweigh_a_mentions_first_label(own):
    mention = Labelled(4, 9, "anthropomorphic", votes=["not_anthropomorphic"] * 4)
    saved = DocBin(docs=[to_doc(own, "The model is sad.", [mention], False)]).to_bytes()

    def labelled():
        return next(DocBin().from_bytes(saved).get_docs(own.vocab))

    assert own(labelled())._.anthro_score[0]["score"] > 0.5
    teach(own, labelled)
    assert own(labelled())._.anthro_score[0]["score"] < 0.5


def test_a_pipeline_trained_in_format_1_scores_as_it_did(tmp_path):
    expected = json.loads((FORMAT_1 / "pipeline.json").read_text("utf8"))
    old = spacy.load(FORMAT_1 / "pipeline")
    old.to_disk(tmp_path)
    for nlp in (old, spacy.load(tmp_path)):
        for text, mentions in expected.items():
            found = [
                [m["text"], pytest.approx(m["score"], abs=1e-5)] for m in nlp(text)._.anthro_score
            ]
            assert found == mentions


def test_a_format_1_model_serves_the_command():
    text, mentions = next(iter(json.loads((FORMAT_1 / "pipeline.json").read_text("utf8")).items()))
    table = anthro_spacy.score([text], model=FORMAT_1 / "pipeline")
    assert list(table["score"]) == pytest.approx([score for _, score in mentions], abs=1e-5)
    assert table["anthro_version"][0].startswith(f"{anthro_spacy.__version__}+pipeline.")


def test_a_missing_folder_is_an_error_and_not_the_old_weights(nlp, tmp_path):
    with pytest.raises(anthro_spacy.AnthroError, match="is no folder"):
        nlp.get_pipe("anthro_classifier").from_disk(tmp_path / "mistyped")


def case_texts():
    return [parse_marked(row["marked"]).text for row in srsly.read_jsonl(ROOT / CASES)]


def written_texts():
    rows = *passages.read_written_mentions(CORPUS), *passages.read_written_passages(CORPUS)
    return [row.text for row in rows]


def test_a_lightly_edited_sentence_is_a_near_copy():
    known = "We ask whether a small model can serve as a teacher for itself or other models."
    edited = "We ask whether a small model can serve as a good teacher for itself, or other models"
    assert near_copies([edited, "We ask whether it rains."], [known]) == {edited}


def test_no_case_is_trained_on():
    assert len(written_texts()) > 1000
    assert not near_copies(case_texts(), written_texts())
    cases, labelled = (
        {row["document"] for row in srsly.read_jsonl(CORPUS / name)}
        for name in ("cases/passages.jsonl", "passages/real.jsonl")
    )
    assert len(cases) > 100
    assert not cases & labelled


def test_no_benchmark_sentence_or_paper_is_in_the_training_set(data_dir):
    rows = anthroset.read_rows(data_dir)
    pool = list(passages.read_pool(data_dir, CORPUS))
    assert len(pool) > 6000
    # We never read the test rows, so `evaluate` leaves out any that has a copy in the pool.
    measured = [row.sentence for row in rows if row.split == "open"]
    assert not near_copies(
        [*measured, *case_texts()], [*(row.text for row in pool), *written_texts()]
    )
    papers = {row.paper.replace("arx_", "arxiv_") for row in rows}
    assert not papers & {row.group for row in pool}
    real = " ".join(
        row.text for row in passages.read_real(data_dir, CORPUS / "passages/real.jsonl")
    )
    assert [sentence for sentence in measured if sentence in real] == []


def test_the_shipped_weights_fit_in_60_mb():
    assert 1e7 < sum(file.stat().st_size for file in PIPELINE_DIR.rglob("*.*")) < 60e6
