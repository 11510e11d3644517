import pickle
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

from anthro_spacy.errors import AnthroError

NAME = "humanness_textcat"
POLITE = "Hello, could you please help me find a flat? Thank you!"
CURT = "Convert this file to CSV."


def example(nlp, text, value):
    return Example.from_dict(nlp.make_doc(text), {"cats": {"HUMANIZED": value}})


def blank_with_weights(nlp, **config):
    """A copy, so that training leaves the shared pipeline as it was."""
    blank = spacy.blank("en")
    blank.add_pipe(NAME, config=config).from_bytes(nlp.get_pipe(NAME).to_bytes())
    return blank


def test_labels_and_other_categories(nlp):
    doc = nlp.make_doc(POLITE)
    doc.cats["BILLING"] = 0.25
    assert nlp(doc)._.humanness["label"] == "humanized"
    assert doc.cats == {"BILLING": 0.25}
    curt = nlp(CURT)
    assert curt._.humanness["label"] == "not_humanized"
    assert curt.cats == {"HUMANIZED": curt._.humanness["score"]}


def test_score_does_not_depend_on_the_batch(nlp):
    texts = [POLITE, "", CURT]
    assert [doc.cats for doc in nlp.pipe(texts)] == [nlp(text).cats for text in texts]


def test_threshold_and_weights_survive_saving(nlp, tmp_path):
    lenient = blank_with_weights(nlp, threshold=0.0001)
    expected = lenient(CURT)._.humanness
    assert expected["label"] == "humanized"
    lenient.to_disk(tmp_path)
    assert spacy.load(tmp_path)(CURT)._.humanness == expected
    assert pickle.loads(pickle.dumps(lenient))(CURT)._.humanness == expected


def test_sourced_alone_it_computes_the_features(nlp):
    other = spacy.blank("en")
    other.add_pipe(NAME, source=nlp)
    doc = other(POLITE)
    assert (doc._.humanness["label"], doc._.humanness_features["greetings"]) == ("humanized", 1)


def test_errors_say_what_to_do(nlp):
    untrained = spacy.blank("en")
    with pytest.raises(AnthroError, match="from 0 to 1"):
        untrained.add_pipe(NAME, config={"threshold": 50})
    untrained.add_pipe(NAME, config={"model": {"length": 64}})
    with pytest.raises(AnthroError, match=r"nlp\.initialize"):
        untrained(CURT)
    trained = blank_with_weights(nlp)
    with pytest.raises(AnthroError, match="HUMANIZED is 5"):
        trained.update([example(trained, CURT, 5)])


@pytest.mark.parametrize("from_scratch", [True, False])
def test_learns_labels_that_contradict_ours(nlp, from_scratch):
    learner = blank_with_weights(nlp)
    labelled = [example(learner, POLITE, 0.0), example(learner, CURT, 1.0)]
    unlabelled = Example.from_dict(learner.make_doc("No category."), {})
    assert learner.evaluate(labelled)["humanness_macro_f"] == 0
    optimizer = learner.initialize(lambda: labelled) if from_scratch else learner.resume_training()
    optimizer.learn_rate = 0.05
    assert (learner(CURT).cats["HUMANIZED"] == 0.5) == from_scratch
    for _ in range(30):
        learner.update([*labelled, unlabelled], sgd=optimizer)
    assert learner.evaluate([*labelled, unlabelled])["humanness_macro_f"] == 1


def test_config_trains_the_shipped_weights_further(nlp, tmp_path):
    data = tmp_path / "turns.spacy"
    DocBin(docs=[example(nlp, CURT, 1.0).reference]).to_disk(data)
    overrides = {"paths.train": str(data), "paths.dev": str(data), "training.eval_frequency": 5}
    train(Path(__file__).parents[2] / "configs/humanness.cfg", tmp_path, overrides=overrides)
    tuned = spacy.load(tmp_path / "model-last")
    assert tuned(CURT).cats["HUMANIZED"] > 2 * nlp(CURT).cats["HUMANIZED"]
    assert tuned(POLITE).cats["HUMANIZED"] > 0.9
