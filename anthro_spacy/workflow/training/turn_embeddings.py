"""SentenceBERT vectors, for the workflow and the benchmark. The pipeline does not use them."""

from collections.abc import Sequence

import numpy
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from ...downloads import find_transformer
from ...encoder.runtime import CPU_BATCH_PIECES, batches_by_length

SBERT = "sentence-transformers/all-MiniLM-L6-v2"
# The checkpoint's own limit in sentence-transformers.
_MAX_PIECES = 256


def embed(texts: Sequence[str]) -> NDArray[numpy.float32]:
    """The mean of each text's last hidden states, scaled to length 1."""
    folder = find_transformer(SBERT)
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    rows = tokenizer(list(texts), truncation=True, max_length=_MAX_PIECES)["input_ids"]
    vectors = numpy.zeros((len(rows), model.config.hidden_size), "float32")
    for batch in batches_by_length([len(row) for row in rows], len(rows), CPU_BATCH_PIECES):
        inputs = tokenizer.pad({"input_ids": [rows[i] for i in batch]}, return_tensors="pt")
        with torch.inference_mode():
            states = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        vectors[batch] = torch.nn.functional.normalize(states.sum(dim=1)).numpy()
    return vectors
