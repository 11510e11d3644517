"""`anthro train` and `anthro evaluate`."""

import csv
from itertools import product

import pytest
import spacy
from command_line import anthro

import anthro_spacy

NAMES = ("ChatGPT", "The language model", "Our chatbot", "GPT-4", "The neural network")
THINGS = ("the weather", "a price", "ten labels", "the next word", "a ranking", "each score")


def write(path, rows, header=("text", "reader")):
    with path.open("w", newline="", encoding="utf8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """This reader takes 'predicts' for human wording."""
    folder = tmp_path_factory.mktemp("own")
    verbs = {"predicts": "yes", "outputs": "no", "stores": "no"}
    rows = [(f"{n} {v} {t}.", verbs[v]) for n, v, t in product(NAMES, verbs, THINGS)]
    labels = write(
        folder / "labels.csv", [*rows, *((f"It rained for {n} days.", "no") for n in range(9))]
    )
    return labels, folder / "My Model", anthro_spacy.train(labels, folder / "My Model")


def test_training_improves_on_held_out_rows_and_counts_what_it_left_out(tuned):
    *_, result = tuned
    assert result["before"]["recall"] < 0.5 < result["after"]["recall"]
    assert result["after"]["accuracy"] > result["before"]["accuracy"]
    assert result["no_mention"] > 0
    assert result["trained"] + result["no_mention"] + result["after"]["rows"] == 99


def test_the_tuned_model_is_stamped_and_still_general(tuned):
    _, model, result = tuned
    texts = ["LLMs predict the rain.", "The robot fears the dark.", "The LLM has six layers."]
    table = anthro_spacy.score(texts, model=model)
    assert list(table["label"] == "anthropomorphic")[1:] == [True, False]
    assert set(table["anthro_version"]) == {result["version"]}
    assert result["version"].startswith(f"{anthro_spacy.__version__}+my.model.")
    loaded = spacy.load(model, disable=["mlm_animacy_scorer"])
    assert loaded(texts[0])._.anthro_score[0]["score"] == table["score"][0]
    assert loaded(texts[0])._.anthro_version == result["version"]


def test_evaluate_leaves_out_the_rows_that_trained_the_model(tuned):
    labels, model, result = tuned
    figures = anthro_spacy.evaluate(labels, model=model)
    assert (figures["trained_on"], figures["rows"]) == (result["trained"], 99 - result["trained"])


def test_evaluate_judges_the_marked_mention(tmp_path):
    text = "ChatGPT fears the dark, and the language model has six layers."
    rows = [(text, "anthropomorphic", "ChatGPT"), (text, "anthropomorphic", "language model")]
    shown = anthro("evaluate", write(tmp_path / "l.csv", rows, ("text", "label", "mention")))
    assert "precision 1.000" in shown.stdout
    assert "recall    0.500" in shown.stdout


def test_bad_labels_and_outputs_are_refused(tmp_path):
    labels = write(
        tmp_path / "l.csv", [("GPT-4 runs.", "no", "Siri")], ("text", "reader", "mention")
    )
    with pytest.raises(anthro_spacy.AnthroError, match="row 2: the mention 'Siri' is not in"):
        anthro_spacy.evaluate(labels)
    with pytest.raises(anthro_spacy.AnthroError, match="too few"):
        anthro_spacy.train(labels, tmp_path / "model")
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/meta.json").write_text("mine")
    with pytest.raises(anthro_spacy.AnthroError, match="--force"):
        anthro_spacy.train(labels, tmp_path / "thesis")


def test_a_marked_mention_trains_though_we_would_not_find_it(tmp_path):
    rows = [(f"The harvest fed {n} towns.", "no", "harvest") for n in range(10)]
    labels = write(tmp_path / "l.csv", rows, ("text", "reader", "mention"))
    with pytest.warns(UserWarning, match="8 marked mentions would not be found.*--term"):
        result = anthro_spacy.train(labels, tmp_path / "model")
    assert (result["trained"], result["no_mention"]) == (8, 0)
