"""AnthroScore and AtypicalAnimacy, on the real models."""

import math
from pathlib import Path

import pytest
import spacy
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

import anthro_spacy
from anthro_spacy.downloads import find_transformer
from anthro_spacy.workflow.datasets.anthroset import read_published, read_rows
from anthro_spacy.workflow.training.animacy_table import build_table

METHODS = ["anthroscore", "atypical_animacy"]


def scorer(method, **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("mlm_animacy_scorer", config={"method": method, **settings})
    return nlp


def scored(nlp, *texts):
    """The record of the word 'robot' in each text."""
    docs = [nlp.make_doc(text) for text in texts]
    for doc in docs:
        doc.spans["ai_entities"] = [doc[t.i : t.i + 1] for t in doc if t.text == "robot"]
    return [doc._.anthro_score[0] for doc in nlp.pipe(docs)]


def test_anthroscore_equals_the_upstream_model():
    texts = ["The robot hugged her daughter.", "We plugged robot into the wall, and waited."]
    folder = find_transformer("roberta-base")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForMaskedLM.from_pretrained(folder)
    pronouns = ["he", "she", "her", "him", "He", "She", "Her", "it", "its", "It", "Its"]
    for text, mention in zip(texts, scored(scorer("anthroscore"), *texts), strict=True):
        inputs = tokenizer(text.replace("robot", "<mask>"), return_tensors="pt")
        with torch.no_grad():
            logits = network(**inputs).logits[inputs.input_ids == tokenizer.mask_token_id][0]
        chances = logits.softmax(0)[tokenizer.convert_tokens_to_ids(pronouns)]
        expected = math.log(chances[:7].sum() / chances[7:].sum())
        assert mention["scores"] == {"anthroscore": pytest.approx(expected, abs=1e-3)}
        assert mention["score"] == pytest.approx(1 / (1 + math.exp(-expected)), abs=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_scores_match_the_published_rows(method, data_dir):
    rows = read_rows(data_dir)[::6]
    published = read_published(data_dir, method, "minimal")
    nlp = scorer(method)
    docs = nlp.pipe(row.given_doc(nlp) for row in rows)
    errors = [
        abs(doc._.anthro_score[0]["scores"][method] - published[row.key].score)
        for row, doc in zip(rows, docs, strict=True)
    ]
    assert sum(error <= 0.01 for error in errors) >= 0.95 * len(rows) > 0


@pytest.mark.parametrize("method", METHODS)
def test_labels_follow_the_published_thresholds(method):
    texts = "The robot cried and hugged his mother.", "Plug robot into the wall socket."
    human, plain = scored(scorer(method), *texts)
    assert (human["label"], plain["label"]) == ("anthropomorphic", "not_anthropomorphic")
    assert human["score"] > 0.5 > plain["score"]
    assert human["scorer"] == method


def test_atypical_animacy_is_scaled_around_its_threshold():
    texts = "The robot cried.", "Plug the robot into the wall socket."
    high, low = scored(scorer("atypical_animacy"), *texts)
    assert high["score"] == pytest.approx(0.5 + (high["scores"]["atypical_animacy"] - 0.3) / 1.4)
    assert low["score"] == pytest.approx(low["scores"]["atypical_animacy"] / 0.6)


def test_atypical_animacy_reads_a_plural_possessive_as_the_published_inputs_do():
    texts = "We study the robot' social skills.", "We study the robot's social skills."
    bare, full = scored(scorer("atypical_animacy"), *texts)
    assert bare["score"] == pytest.approx(full["score"], abs=1e-4)


def test_a_mask_token_in_the_text_is_ordinary_text():
    nlp = scorer("atypical_animacy")
    literal, spaced = scored(
        nlp, "On seeing [MASK], a robot cried.", "On seeing [ MASK ], a robot cried."
    )
    assert literal["score"] == pytest.approx(spaced["score"], abs=1e-4)
    (mention,) = scored(scorer("anthroscore"), "After we plugged <mask> in, robot kissed his wife.")
    assert mention["label"] == "anthropomorphic"


@pytest.mark.parametrize("method", METHODS)
def test_a_long_sentence_is_windowed_around_the_mention(method):
    middle = "cats and " * 300 + "then robot cried and " + "dogs and " * 300
    first, second = scored(scorer(method), f"apples {middle} pears", f"so, plums {middle} figs")
    assert first["score"] == pytest.approx(second["score"], abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_the_batch_does_not_change_a_score(method):
    texts = ["A robot sang.", "The robot ran.", "We sold the old robot to a shop in town."]
    together = [mention["score"] for mention in scored(scorer(method), *texts)]
    alone = [mention["score"] for mention in scored(scorer(method, batch_size=1), *texts)]
    assert together == pytest.approx(alone, abs=1e-4)


def test_the_default_pipeline_keeps_the_classifiers_score(nlp):
    text = "ChatGPT understands your worries."
    (full,), (fast,) = spacy.load("en_anthro")(text)._.anthro_score, nlp(text)._.anthro_score
    assert set(full.pop("scores")) == {"classifier", "atypical_animacy"}
    assert set(fast.pop("scores")) == {"classifier"}
    assert full == fast


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("vibes", {}, "anthroscore"),
        ("anthroscore", {"model": "bert-base-uncased"}, "cased model"),
        ("anthroscore", {"model": "nobody/nothing"}, "hf download nobody/nothing"),
        ("anthroscore", {"device": "abacus"}, "abacus"),
    ],
)
def test_bad_settings_get_a_clear_error(method, settings, message, monkeypatch):
    monkeypatch.setenv("ANTHRO_OFFLINE", "1")
    with pytest.raises(anthro_spacy.AnthroError, match=message):
        scored(scorer(method, **settings), "The robot sang.")


def test_the_shipped_animacy_table_is_what_wordnet_gives():
    table = build_table()
    assert table == (Path(anthro_spacy.__file__).parent / "published/animacy.tsv").read_text("utf8")
    # A named person is an instance in WordNet, which the published method does not follow.
    assert {"teacher\t1", "she\t1", "table\t0", "einstein\t0"} <= set(table.splitlines())
