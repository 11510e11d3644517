"""Loading a user's own masked LM, here a tiny one with random weights."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch
from safetensors.torch import load_file
from transformers import BertConfig, BertForMaskedLM

from anthro_spacy import AnthroError

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "teacher", "table", "she", "sang", "the"]
VOCABULARY = [*WORDS, *(f"word{number}" for number in range(240))]


@pytest.fixture
def folder(tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    network = BertForMaskedLM(BertConfig(vocab_size=len(VOCABULARY), num_hidden_layers=2, **sizes))
    torch.nn.init.uniform_(network.cls.predictions.bias, 1, 2)
    network.save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(VOCABULARY))
    return tmp_path


def score_with(folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("mlm_animacy_scorer", config={"model": str(folder)})
    doc = nlp.make_doc("The robot sang.")
    doc.spans["ai_entities"] = [doc[1:2]]
    return nlp(doc)._.anthro_score[0]["scores"]["atypical_animacy"]


def test_eight_threads_can_make_the_first_call(folder):
    nlp = spacy.load("en_anthro", config={"components.mlm_animacy_scorer.model": str(folder)})
    texts = [f"ChatGPT understands {number} worries." for number in range(8)]
    together = threading.Barrier(len(texts))

    def first_call(text):
        together.wait()
        return nlp(text)._.anthro_score[0]["scores"]

    with ThreadPoolExecutor(len(texts)) as pool:
        scores = list(pool.map(first_call, texts))
    assert scores == [pytest.approx(nlp(text)._.anthro_score[0]["scores"]) for text in texts]
    assert set(scores[0]) == {"classifier", "atypical_animacy"}


def test_shards_score_as_one_file_does(folder):
    shards = folder / "shards"
    BertForMaskedLM.from_pretrained(folder).save_pretrained(shards, max_shard_size="10KB")
    (shards / "vocab.txt").write_text("\n".join(VOCABULARY))
    assert not (shards / "model.safetensors").exists()
    assert score_with(shards) == score_with(folder) > 0


@pytest.mark.parametrize("named_by", ["convention", "index", "config"])
def test_pickled_weights_are_refused(named_by, folder):
    weights = load_file(folder / "model.safetensors")
    name = "adapter_model.bin" if named_by == "config" else "pytorch_model.bin"
    torch.save(weights, folder / name)
    if named_by == "config":
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps({**config, "transformers_weights": name}))
    else:
        (folder / "model.safetensors").unlink()
    if named_by == "index":
        index = {"metadata": {}, "weight_map": dict.fromkeys(weights, name)}
        (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(AnthroError, match="not all in safetensors"):
        score_with(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_damaged_file_gets_a_clear_error(name, folder):
    (folder / name).write_text('{"cut": ')
    with pytest.raises(AnthroError, match=folder.name):
        score_with(folder)


def test_a_folder_without_a_tokenizer_is_refused(folder):
    (folder / "vocab.txt").unlink()
    with pytest.raises(AnthroError, match=r"no tokenizer\.json"):
        score_with(folder)
