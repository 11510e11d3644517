"""Teach the reader from labelled Docs."""

import random
from collections.abc import Iterable, Iterator

import torch
from spacy.tokens import Doc

from ..encoder.network import Network
from ..encoder.runtime import batches_by_length, piece_budget
from ..schema import NAMED
from .labelled import Labelled, is_complete, labelled_mentions
from .loss import Lesson, lesson_loss
from .windows import passage_windows, sentence_window

# Given spans, users' terms and known products are read as a placeholder, so training hides some.
HIDDEN_WORDS = 0.15
HIDDEN_PRODUCTS = 0.5
HIDDEN_IN_PARTLY_MARKED = 0.5


def learn_from(network: Network, docs: Iterable[Doc]) -> float:
    """Add the gradient of these Docs to the network's, and return their mean loss."""
    lessons = [lesson for doc in docs for lesson in _lessons(network, doc)]
    lengths = [len(lesson.window.ids) for lesson in lessons]
    total = 0.0
    for indices in batches_by_length(lengths, len(lessons), piece_budget(network.device)):
        batch = [lessons[index] for index in indices]
        states, backprop = network.begin_update([lesson.window.ids for lesson in batch])
        losses = [lesson_loss(network.heads, *pair) for pair in zip(states, batch, strict=True)]
        loss = torch.stack(losses).sum() / len(lessons)
        backprop(loss)
        total += loss.item()
    return total


def _lessons(network: Network, doc: Doc) -> Iterator[Lesson]:
    text, mentions, complete = doc.text, labelled_mentions(doc), is_complete(doc)
    tokenizer, size = network.tokenizer, network.attrs["max_pieces"]
    if not network.attrs["reads_passages"]:
        for mention in mentions:
            window = sentence_window(tokenizer, text, (0, len(text)), mention[:2], size)
            yield Lesson(window, [mention], False)
    elif mentions or complete:
        hidden = [mention[:2] for mention in _to_hide(text, mentions, complete)]
        for window in passage_windows(tokenizer, text, hidden, size):
            if complete or any(window.place(mention.start, mention.end) for mention in mentions):
                yield Lesson(window, mentions, complete)


def _to_hide(text: str, mentions: list[Labelled], complete: bool) -> Iterator[Labelled]:
    """A name is hidden everywhere in a text or nowhere, as it is when the text is scored."""
    draws: dict[str, float] = {}
    end = 0
    for mention in mentions:
        words = text[mention.start : mention.end]
        if not complete:
            share = 1 if mention.stand_in else HIDDEN_IN_PARTLY_MARKED
        elif mention.form != NAMED or any(
            mention.start <= c[0] < mention.end for c in mention.cues
        ):
            share = 0
        else:
            share = HIDDEN_PRODUCTS if "GPT" in words or "Google" in words else HIDDEN_WORDS
        if mention.start >= end and draws.setdefault(words, random.random()) < share:
            end = mention.end
            yield mention
