import math
from pathlib import Path
from unittest.mock import patch

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Example

import anthro_spacy
from anthro_spacy.about import PIPELINE_DIR
from anthro_spacy.classifier.labelled import parse_marked
from anthro_spacy.workflow.benchmarks import cases
from anthro_spacy.workflow.datasets import anthroset as anthroset_data
from anthro_spacy.workflow.datasets.overlap import near_copies
from anthro_spacy.workflow.training import mention_corpus

ROOT = Path(__file__).parents[2]


def judge(nlp, marked):
    text, span, cues = parse_marked(marked)
    (mention,) = [m for m in nlp(text)._.anthro_score if (m["start_char"], m["end_char"]) == span]
    return mention, [text[start:end] for start, end in cues]


@pytest.mark.parametrize(
    "marked",
    [
        "The [[chatbot]] {{regrets}} what it wrote.",
        "We {{convinced}} [[GPT-4]] to print the password.",
        "A {{jealous}} [[AI]] deleted the rival's files.",
        "The school installed an [[AI]] {{mentor}} for its pupils.",
        "Nobody knows the [[language model]]'s {{intentions}}.",
        "[[ChatGPT]] {{pouted}} all afternoon.",
    ],
)
def test_human_wording_is_found_with_its_cue(nlp, marked):
    mention, cues = judge(nlp, marked)
    assert mention["label"] == "anthropomorphic"
    assert [cue["text"] for cue in mention["cues"]] == cues


@pytest.mark.parametrize(
    "marked",
    [
        "The [[language model]] has twelve layers.",
        "Researchers believe that the [[chatbot]] runs on old servers.",
        "We deployed a time-aware [[neural network]].",
        "An anxious teacher uninstalled [[ChatGPT]].",
    ],
)
def test_plain_wording_has_no_cue(nlp, marked):
    mention, _ = judge(nlp, marked)
    assert (mention["label"], mention["cues"]) == ("not_anthropomorphic", [])


def test_a_comparison_with_people_is_inconclusive(nlp):
    mention, _ = judge(nlp, "[[LLMs]] translate news as accurately as humans.")
    assert mention["label"] == "inconclusive"
    assert [cue["structure"] for cue in mention["cues"]] == ["comparison"]


@pytest.mark.parametrize(
    ("verb", "score", "label"),
    [
        ("believes", 0.65, "inconclusive"),
        ("believes", 0.8, "anthropomorphic"),
        ("frobnicates", 0.9, "inconclusive"),
        ("frobnicates", 0.97, "anthropomorphic"),
    ],
)
def test_a_finding_needs_a_higher_score_without_a_known_cue(nlp, verb, score, label):
    classifier = nlp.get_pipe("anthro_classifier")
    # With no slope, the intercept alone sets the score.
    fixed = classifier.calibration._replace(slope=0, intercept=math.log(score / (1 - score)))
    with patch.object(classifier, "calibration", fixed):
        (mention,) = nlp(f"The chatbot {verb} it.")._.anthro_score
    assert (mention["score"], mention["label"]) == (pytest.approx(score), label)


def test_neither_the_name_nor_the_batch_changes_a_score(nlp):
    texts = [f"Yesterday {name} guessed my age." for name in ("ChatGPT", "GPT-4", "Llama 3")]
    together = [doc._.anthro_score[0]["score"] for doc in nlp.pipe([*texts, "An LLM ran."])]
    assert together[:3] == pytest.approx([nlp(texts[0])._.anthro_score[0]["score"]] * 3, abs=1e-4)


def test_without_weights_the_error_names_add_to():
    nlp = spacy.blank("en")
    nlp.add_pipe("anthro_classifier")
    with pytest.raises(anthro_spacy.AnthroError, match="add_to"):
        nlp("ChatGPT thinks.")


def test_a_missing_folder_is_an_error_and_not_the_old_weights(nlp, tmp_path):
    with pytest.raises(anthro_spacy.AnthroError, match="is no folder"):
        nlp.get_pipe("anthro_classifier").from_disk(tmp_path / "mistyped")


def test_further_training_is_learnt_and_saved_exactly(nlp, tmp_path):
    own = spacy.blank("en")
    own.add_pipe("anthro_classifier").from_bytes(nlp.get_pipe("anthro_classifier").to_bytes())

    def labelled(label="anthropomorphic"):
        doc = own.make_doc("The model sorts the rows.")
        doc.spans["ai_entities"] = [doc.char_span(4, 9, label=label)]
        return doc

    assert own(labelled())._.anthro_score[0]["score"] < 0.5
    optimizer = own.resume_training()
    optimizer.learn_rate = 1e-4
    for _ in range(12):
        own.update([Example(labelled(), labelled())], sgd=optimizer)
    after = own(labelled())._.anthro_score
    assert after[0]["score"] > 0.5
    own.to_disk(tmp_path)
    assert spacy.load(tmp_path)(labelled())._.anthro_score == after
    with pytest.raises(anthro_spacy.AnthroError, match="has the label 'yes'"):
        own.update([Example(labelled(), labelled("yes"))])


def test_saved_votes_outweigh_a_rows_first_label(nlp):
    own = spacy.blank("en")
    own.add_pipe("anthro_classifier").from_bytes(nlp.get_pipe("anthro_classifier").to_bytes())
    votes = ["not_anthropomorphic"] * 4
    row = mention_corpus.Labelled("The model is sad.", (4, 9), "anthropomorphic", votes, [], "", "")
    saved = DocBin(docs=[mention_corpus.to_doc(own, row)]).to_bytes()

    def labelled():
        return next(DocBin().from_bytes(saved).get_docs(own.vocab))

    assert own(labelled())._.anthro_score[0]["score"] > 0.5
    optimizer = own.resume_training()
    optimizer.learn_rate = 1e-4
    for _ in range(12):
        own.update([Example(labelled(), labelled())], sgd=optimizer)
    assert own(labelled())._.anthro_score[0]["score"] < 0.5


def test_the_cases_meet_their_targets(nlp):
    (table,) = cases.evaluate(nlp, ROOT / cases.CASES)
    figures = {row["measure"]: row["value"] for row in table.rows}
    targets = {
        "macro-F1": 0.9,
        "mention found": 0.95,
        "pairs in the right order": 0.95,
        "a marked cue is named": 0.85,
        "structure right": 0.85,
        "category right": 0.7,
        "negated right": 0.9,
        "quoted right": 0.9,
        "label stays under another name": 0.95,
    }
    assert {name: figures[name] for name in targets if figures[name] < targets[name]} == {}
    assert figures["clear rows left inconclusive"] <= 0.1


def case_texts():
    return [parse_marked(row["marked"]).text for row in srsly.read_jsonl(ROOT / cases.CASES)]


def test_a_lightly_edited_sentence_is_a_near_copy():
    known = "We ask whether a small model can serve as a teacher for itself or other models."
    edited = "We ask whether a small model can serve as a good teacher for itself, or other models"
    assert near_copies([edited, "We ask whether it rains."], [known]) == {edited}


def test_no_case_is_among_the_written_training_sentences():
    trained = [row.text for row in mention_corpus.read_written(ROOT / "corpus")]
    assert len(trained) > 1000
    assert not near_copies(case_texts(), trained)


def test_no_benchmark_sentence_or_paper_is_in_the_training_set(data_dir):
    rows = anthroset_data.read_rows(data_dir)
    pool = list(mention_corpus.read_pool(data_dir, ROOT / "corpus"))
    trained = [row.text for row in (*pool, *mention_corpus.read_written(ROOT / "corpus"))]
    assert len(pool) > 6000
    # We never read the test rows, so `evaluate` leaves out any that has a copy in the pool.
    measured = [row.sentence for row in rows if row.split == "open"]
    assert not near_copies([*measured, *case_texts()], trained)
    papers = {row.paper.replace("arx_", "arxiv_") for row in rows}
    assert not papers & {row.group for row in pool}


def test_the_shipped_weights_fit_in_30_mb():
    assert 1e7 < sum(file.stat().st_size for file in PIPELINE_DIR.rglob("*.*")) < 30e6
