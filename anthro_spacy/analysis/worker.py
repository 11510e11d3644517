"""The scoring side of a run: texts in, plain results out."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from .settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language

_MLM = "mlm_animacy_scorer"
_TURN_COMPONENTS = ("humanness_features", "humanness_textcat")


@lru_cache(maxsize=2)
def load_pipeline(settings: Settings) -> "Language":
    """The pipeline with only the components that these settings need."""
    from ..pipeline import COMPONENTS, load

    if settings.task == "turns":
        return load(exclude=["ner", *(c for c in COMPONENTS if c not in _TURN_COMPONENTS)])
    nlp = load(exclude=["ner", _MLM, *_TURN_COMPONENTS])
    for method in settings.methods:
        nlp.add_pipe(_MLM, name=method, config={"method": method, "device": settings.device})
    return nlp


def analyse_texts(settings: Settings, texts: list[str]) -> list[Any]:
    """For each text, its `doc._.anthro_score` or its `doc._.humanness`."""
    docs = load_pipeline(settings).pipe(texts, batch_size=len(texts))
    return [doc._.humanness if settings.task == "turns" else doc._.anthro_score for doc in docs]
