"""Assemble the pipeline: a parser, then our components with their trained weights."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Config, NumpyOps

from .about import META, PIPELINE_DIR
from .downloads import find_parser
from .errors import AnthroError

COMPONENTS = (
    "ai_entity_ruler",
    "anthro_structure_matcher",
    "minimal_masker",
    "mlm_animacy_scorer",
    "anthro_classifier",
    "humanness_features",
    "humanness_textcat",
)
# spaCy strips symbols one at a time, in time that grows with the square of their number. So a
# stretch without white space that holds this many in a row stays one token.
_SYMBOL_RUN = re.compile(r".*?\W{200}")
_UNSET: Any = util._DEFAULT_EMPTY_PIPES


def load(
    *,
    vocab: Vocab | bool = True,
    disable: str | Iterable[str] = _UNSET,
    enable: str | Iterable[str] = _UNSET,
    exclude: str | Iterable[str] = _UNSET,
    config: Mapping[str, Any] | None = None,
) -> Language:
    """Load en_core_web_sm followed by our components. The arguments are `spacy.load`'s."""
    base = find_parser()
    settings = util.load_config(base / "config.cfg")
    util.registry._entry_point_factories.get_all()
    for name in COMPONENTS:
        defaults = Language.get_factory_meta(name).default_config or {}
        settings["nlp"]["pipeline"].append(name)
        settings["components"][name] = {"factory": name, **defaults}
    # spaCy's default of 256 long texts at once costs memory and gains no speed.
    settings["nlp"]["batch_size"] = 16
    overrides = util.dict_to_dot(dict(config or {}), for_overrides=True)
    settings = Config().from_str(settings.to_str(), overrides=overrides, interpolate=False)
    nlp = util.load_model_from_config(
        settings, vocab=vocab, disable=disable, enable=enable, exclude=exclude, meta=dict(META)
    )
    excluded = [exclude] if isinstance(exclude, str) else exclude
    nlp.from_disk(base, exclude=[*excluded, *COMPONENTS, "meta"])
    _tune_base(nlp)
    _load_weights(nlp)
    return nlp


def _tune_base(nlp: Language) -> None:
    tokenizer: Any = nlp.tokenizer
    tokenizer.token_match = _SYMBOL_RUN.match
    # NumPy multiplies these networks' matrices faster than the BLIS that thinc ships.
    ops = NumpyOps(use_blis=False)
    for name, component in nlp.components:
        if name not in COMPONENTS and isinstance(component, TrainablePipe):
            for layer in component.model.walk():
                if type(layer.ops) is NumpyOps:
                    layer.ops = ops


def add_to(nlp: Language, config: Mapping[str, Mapping[str, Any]] | None = None) -> Language:
    """Add the trained components to the end of your own English pipeline, and return it.

    `config` maps a component's name to its settings. Components already there are kept.
    """
    config = config or {}
    if unknown := sorted(set(config) - set(COMPONENTS)):
        raise AnthroError(f"No component is named {unknown[0]}. Names: {', '.join(COMPONENTS)}.")
    if nlp.lang != "en":
        raise AnthroError(f"en_anthro reads English only, but this pipeline is for '{nlp.lang}'.")
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise AnthroError(
            "en_anthro needs a dependency parse, and this pipeline has no parser. "
            "Start from one such as en_core_web_sm, or use spacy.load('en_anthro')."
        )
    missing = [name for name in COMPONENTS if name not in nlp.component_names]
    for name in missing:
        later = [c for c in COMPONENTS[COMPONENTS.index(name) :] if c in nlp.component_names]
        nlp.add_pipe(name, config=dict(config.get(name, {})), before=later[0] if later else None)
    _load_weights(nlp, missing)
    return nlp


def _load_weights(nlp: Language, names: Iterable[str] = COMPONENTS) -> None:
    for name in names:
        if name in nlp.component_names and (PIPELINE_DIR / name).is_dir():
            component: Any = nlp.get_pipe(name)
            component.from_disk(PIPELINE_DIR / name)
