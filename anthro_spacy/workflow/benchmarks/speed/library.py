"""Measurements through the Python interface. Each runs as a process of its own."""

import json
import time
from pathlib import Path

import pandas as pd
import spacy
import torch
import typer
from transformers import AutoModelForMaskedLM, AutoTokenizer

from ....downloads import find_transformer
from ....published.methods import AnthroScore, MaskedText
from ....schema import MASK

app = typer.Typer()


@app.command()
def pipe(abstracts: Path, terms: list[str]) -> None:
    """The fast lane, with every other component on."""
    config = {"components": {"ai_entity_ruler": {"extra_terms": terms}}}
    nlp = spacy.load("en_anthro", disable=["mlm_animacy_scorer"], config=config)
    texts = pd.read_csv(abstracts)["abstract"]
    print(sum(len(doc._.anthro_score) for doc in nlp.pipe(texts)))


@app.command()
def exact(sentences: Path) -> None:
    """Our AnthroScore against a plain loop, on the masked sentences of the original's run."""
    table = pd.read_csv(sentences)
    parts = [masked.split(MASK) for masked in table["masked_sentence"]]
    texts = [MaskedText(before, tuple(after)) for before, *after in parts]
    method = AnthroScore()
    method.score(texts[:8])
    started = time.perf_counter()
    scores = method.score(texts)
    ours = len(texts) / (time.perf_counter() - started)
    close = float(((table["anthroscore"] - scores).abs() <= 0.01).mean())
    loop = _plain_loop_rate(list(table["masked_sentence"]))
    print(json.dumps({"ours": ours, "loop": loop, "close": close}))


@torch.no_grad()
def _plain_loop_rate(sentences: list[str]) -> float:
    folder = find_transformer(AnthroScore.default_model)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForMaskedLM.from_pretrained(folder)
    network(**tokenizer(sentences[0], return_tensors="pt"))
    started = time.perf_counter()
    for sentence in sentences:
        inputs = tokenizer(sentence, return_tensors="pt", truncation=True)
        network(**inputs).logits[inputs["input_ids"] == tokenizer.mask_token_id].softmax(dim=-1)
    return len(sentences) / (time.perf_counter() - started)


if __name__ == "__main__":
    app()
