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

# spaCy keeps every word that it meets, so a pipeline is replaced once it has met this many.
# Unlike `memory_zone`, that keeps the tokenizer's cache on and frees the lemmatizer's too.
MAX_NEW_STRINGS = 200_000

_MLM = "mlm_animacy_scorer"
_TURN_COMPONENTS = ("humanness_features", "humanness_textcat")
# A Dask worker may run several tasks at once, and they share the pipeline.
_ONE_AT_A_TIME = Lock()


def load_pipeline(settings: Settings) -> "Language":
    """The pipeline with only the components that these settings need."""
    from ..pipeline import COMPONENTS, load

    if settings.task == "turns":
        return load(exclude=["ner", *(c for c in COMPONENTS if c not in _TURN_COMPONENTS)])
    config = {"components": {"anthro_classifier": {"device": settings.device}}}
    nlp = load(exclude=["ner", _MLM, *_TURN_COMPONENTS], config=config)
    # Not through `config`, which would read a term's "${" as a variable.
    terms = {"extra_terms": list(settings.terms), "ignore_terms": list(settings.ignore_terms)}
    nlp.replace_pipe("ai_entity_ruler", "ai_entity_ruler", config=terms)
    for method in settings.methods:
        nlp.add_pipe(_MLM, name=method, config={"method": method, "device": settings.device})
    return nlp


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

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.nlp: Language | None = None
        self.digest = ""
        self.max_strings = 0

    def pipeline(self, wanted: str | None) -> "Language":
        if self.nlp is not None and (
            len(self.nlp.vocab.strings) > self.max_strings or wanted not in (None, self.digest)
        ):
            self.nlp = None
            gc.collect()
        if self.nlp is None:
            self.digest = model_digest(self.settings)
            if wanted not in (None, self.digest):
                raise AnthroError(
                    "A worker's model is not the one that this run began with. Install the same "
                    "en_anthro everywhere, and run the command again."
                )
            with _collector_paused():
                self.nlp = load_pipeline(self.settings)
            self.max_strings = len(self.nlp.vocab.strings) + MAX_NEW_STRINGS
        return self.nlp


_model_for = lru_cache(maxsize=2)(_Model)


def analyse_texts(settings: Settings, texts: list[str], digest: str | None = None) -> list[Any]:
    """For each text, its `doc._.anthro_score` or its `doc._.humanness`."""
    from ..mentions import may_hold_mention

    with _ONE_AT_A_TIME:
        nlp = _model_for(settings).pipeline(digest)
        if settings.task == "turns":
            return [doc._.humanness for doc in nlp.pipe(texts, batch_size=len(texts))]
        wanted = [may_hold_mention(text, settings.terms) for text in texts]
        chosen = [text for text, is_wanted in zip(texts, wanted, strict=True) if is_wanted]
        docs = iter(nlp.pipe(chosen))
        return [next(docs)._.anthro_score if is_wanted else [] for is_wanted in wanted]


def analyse_on_one_core(settings: Settings, texts: list[str], digest: str | None) -> list[Any]:
    """As `analyse_texts`, in a worker that shares its machine with others."""
    import torch
    from threadpoolctl import threadpool_limits

    torch.set_num_threads(1)
    with threadpool_limits(1):
        return analyse_texts(settings, texts, digest)
