"""The scoring side of a run: texts in, plain results out."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from ..errors import AnthroError
from .fingerprint import model_digest
from .settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from .tasks import Task

# spaCy keeps every word that it meets, so a pipeline is replaced once it has met this many.
# Unlike `memory_zone`, that keeps the tokenizer's cache on and frees the lemmatizer's too.
MAX_NEW_STRINGS = 200_000

# A Dask worker or a web service may run several tasks at once, and they share the pipeline.
_ONE_AT_A_TIME = Lock()


def load_pipeline(components: tuple[str, ...], settings: Settings) -> "Language":
    """The parser with these of our components, and a scorer for each published method."""
    from ..pipeline import COMPONENTS, load

    classifier: dict[str, Any] = {"device": settings.device}
    if settings.forms:
        classifier["forms"] = list(settings.forms)
    nlp = load(
        exclude=["ner", *(name for name in COMPONENTS if name not in components)],
        config={"components": {"anthro_classifier": classifier}},
        model=settings.model,
    )
    if settings.terms or settings.ignore_terms:
        # Not through `config`, which would read a term's "${" as a variable.
        terms = {"extra_terms": list(settings.terms), "ignore_terms": list(settings.ignore_terms)}
        ruler = {**terms, "only_terms": settings.only_terms}
        nlp.replace_pipe("ai_entity_ruler", "ai_entity_ruler", config=ruler)
    for method in settings.methods:
        config = {"method": method, "device": settings.device}
        nlp.add_pipe("mlm_animacy_scorer", name=method, config=config)
    return nlp


def docs_with_mentions(
    nlp: "Language", texts: list[str], settings: Settings
) -> Iterator["Doc | None"]:
    """Each text's Doc, or None for a text that holds no mention and so needs no parse."""
    from ..mentions import may_hold_mention

    wanted = [may_hold_mention(text, settings.terms) for text in texts]
    if not settings.only_terms:
        classifier: Any = nlp.get_pipe("anthro_classifier")
        others = [text for text, is_wanted in zip(texts, wanted, strict=True) if not is_wanted]
        found = iter(classifier.finds_any(others))
        wanted = [is_wanted or next(found) for is_wanted in wanted]
    docs = iter(nlp.pipe(text for text, is_wanted in zip(texts, wanted, strict=True) if is_wanted))
    return (next(docs) if is_wanted else None for is_wanted in wanted)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes a million lasting objects, which the collector would search over and over."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Model:
    """This process's pipeline for some settings, loaded on first use."""

    def __init__(self, components: tuple[str, ...], settings: Settings) -> None:
        self.components = components
        self.settings = settings
        self.nlp: Language | None = None
        self.digest = ""
        self.max_strings = 0

    def pipeline(self, wanted: str) -> "Language":
        if self.nlp is not None and (
            len(self.nlp.vocab.strings) > self.max_strings or wanted != self.digest
        ):
            self.nlp = None
            gc.collect()
        if self.nlp is None:
            self.digest = model_digest(self.settings)
            if wanted != self.digest:
                raise AnthroError(
                    "A worker's model is not the one that this run began with. Install the same "
                    "en_anthro, and put any --model at the same path, on every machine. Then run "
                    "the command again."
                )
            with _collector_paused():
                self.nlp = load_pipeline(self.components, self.settings)
            self.max_strings = len(self.nlp.vocab.strings) + MAX_NEW_STRINGS
        return self.nlp


_model_for = lru_cache(maxsize=2)(_Model)


def digest_for(settings: Settings) -> str:
    """The digest that `score_batch` wants. It may import torch, which threads cannot all do."""
    with _ONE_AT_A_TIME:
        return model_digest(settings)


def score_batch(task: "Task", settings: Settings, parcels: list[Any], digest: str) -> list[Any]:
    """What the task finds in each parcel, with the model that has this digest and no other."""
    with _ONE_AT_A_TIME:
        nlp = _model_for(task.components, settings).pipeline(digest)
        return task.annotate(nlp, parcels, settings)


def score_on_one_core(task: "Task", settings: Settings, parcels: list[Any], digest: str) -> list:
    """As `score_batch`, in a worker that shares its machine with others."""
    with _collector_paused():
        import torch
    from threadpoolctl import threadpool_limits

    torch.set_num_threads(1)
    with threadpool_limits(1):
        return score_batch(task, settings, parcels, digest)
