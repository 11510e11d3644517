"""spaCy's own commands, on our pipeline and our configs."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.cli import app
from spacy.cli.train import train
from spacy.tokens import DocBin
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast
from typer.testing import CliRunner

from anthro_spacy.about import PIPELINE_DIR
from anthro_spacy.classifier.labelled import Labelled, to_doc
from anthro_spacy.workflow.training import ship_classifier

CONFIGS = Path(__file__).parents[2] / "configs"
HUMAN, PLAIN = "anthropomorphic", "not_anthropomorphic"
TINY = {
    "bert": {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2},
    "distilbert": {"dim": 32, "n_layers": 1, "n_heads": 2, "hidden_dim": 64},
}


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def saved(path, rows):
    blank = spacy.blank("en")
    DocBin(docs=[to_doc(blank, text, mentions, True) for text, mentions in rows]).to_disk(path)
    return path


@pytest.mark.parametrize("kind", TINY)
def test_the_config_trains_the_reader_on_any_encoder(tmp_path, kind):
    backend = Tokenizer.from_file(str(PIPELINE_DIR / "anthro_classifier/tokenizer.json"))
    PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="[PAD]").save_pretrained(
        tmp_path / kind
    )
    AutoModel.from_config(AutoConfig.for_model(kind, **TINY[kind])).save_pretrained(tmp_path / kind)
    rows = [
        ("Zed loves rain.", [Labelled(0, 3, HUMAN, [(4, 9, "emotions")])]),
        ("Zed sorts rain.", [Labelled(0, 3, PLAIN)]),
        ("Ann loves rain.", []),
    ]
    corpus = saved(tmp_path / "corpus.spacy", rows * 2)
    overrides = {
        **dict.fromkeys(["paths.train", "paths.dev"], str(corpus)),
        "components.anthro_classifier.model.name": str(tmp_path / kind),
        "training.max_steps": 80,
        "training.optimizer.learn_rate.initial_rate": 0.005,
        "training.optimizer.learn_rate.warmup_steps": 5,
    }
    train(CONFIGS / "classifier.cfg", tmp_path / "run", overrides=overrides)
    ship_classifier.main(tmp_path / "run/model-last", corpus, tmp_path / "shipped")
    shipped = spacy.blank("en")
    shipped.add_pipe("anthro_classifier").from_disk(tmp_path / "shipped")
    for nlp in (spacy.load(tmp_path / "run/model-last"), shipped):
        labels = [[m["label"] for m in nlp(text)._.anthro_score] for text, _ in rows]
        assert labels == [[HUMAN], [PLAIN], []]


@pytest.mark.parametrize("name", sorted(path.name for path in CONFIGS.glob("*.cfg")))
def test_debug_config(name):
    assert "Config is valid" in run("debug", "config", CONFIGS / name)


def test_evaluate_counts_the_mentions_that_were_not_found(tmp_path):
    rows = [
        ("ChatGPT believes you.", [Labelled(0, 7, HUMAN)]),
        ("The kettle is sad.", [Labelled(4, 10, HUMAN)]),
        ("The spoon is bent.", [Labelled(4, 9, PLAIN)]),
    ]
    spacy.load("en_anthro", exclude=["mlm_animacy_scorer"]).to_disk(tmp_path / "saved")
    gold, output = saved(tmp_path / "gold.spacy", rows), tmp_path / "scores.json"
    shown = run("evaluate", tmp_path / "saved", gold, "--spans-key", "ai_entities", "-o", output)
    scores = json.loads(output.read_text("utf8"))
    assert scores["spans_ai_entities_r"] == pytest.approx(1 / 3)
    assert scores["anthro_macro_f"] == pytest.approx(1 / 3)
    assert "33.33" in shown
    assert PLAIN in shown


def test_info_lists_the_components_and_sources():
    info = spacy.info("en_anthro")
    assert info["components"] == spacy.load("en_anthro").component_names
    assert "AnthroSet" in str(info["sources"])


def test_a_packaged_pipeline_does_not_require_itself(nlp, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    run("package", tmp_path / "saved", tmp_path, "--build", "none")
    (meta,) = (json.loads(path.read_text("utf8")) for path in tmp_path.glob("en_*/meta.json"))
    assert (meta["name"], nlp.meta["name"]) == ("anthro_saved", "anthro")
    assert any(requirement.startswith("en_anthro") for requirement in meta["requirements"])
