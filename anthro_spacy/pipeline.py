"""Assemble the pipeline: a parser, then our components with their trained weights."""

import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from spacy import util
from spacy.lang.en import English
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Config, NumpyOps

from .about import META, classifier_dir, model_version
from .downloads import find_parser
from .errors import AnthroError

COMPONENTS = (
    "ai_entity_ruler",
    "anthro_classifier",
    "anthro_structure_matcher",
    "minimal_masker",
    "mlm_animacy_scorer",
    "humanness_features",
    "humanness_textcat",
    "self_presentation",
)
# It is for a bot's replies alone, so it stays off until it is asked for.
_OFF = "self_presentation"
# spaCy strips symbols one at a time, in time that grows with the square of their number. So a
# stretch without white space that holds this many in a row stays one token.
_SYMBOL_RUN = re.compile(r".*?\W{200}")
_UNSET: Any = util._DEFAULT_EMPTY_PIPES


class _Anthro(English):
    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """A saved pipeline needs this package, so `spacy package` must give it another name."""
        name = self.meta["name"]
        self.meta["name"] = f"{name}_saved" if name == META["name"] else name
        try:
            super().to_disk(path, exclude=exclude)
        finally:
            self.meta["name"] = name


def load(
    *,
    vocab: Vocab | bool = True,
    disable: str | Iterable[str] = _UNSET,
    enable: str | Iterable[str] = _UNSET,
    exclude: str | Iterable[str] = _UNSET,
    config: Mapping[str, Any] | None = None,
    model: str | Path | None = None,
) -> Language:
    """Load en_core_web_sm followed by our components.

    `model` is a folder with the user's own classifier. The other arguments are `spacy.load`'s.
    """
    base = find_parser()
    settings = util.load_config(base / "config.cfg")
    util.registry._entry_point_factories.get_all()
    for name in COMPONENTS:
        defaults = Language.get_factory_meta(name).default_config or {}
        settings["nlp"]["pipeline"].append(name)
        settings["components"][name] = {"factory": name, **defaults}
    settings["components"]["ai_entity_ruler"]["annotate_ents"] = True
    # spaCy's default of 256 long texts at once costs memory and gains no speed.
    settings["nlp"]["batch_size"] = 16
    overrides = util.dict_to_dot(dict(config or {}), for_overrides=True)
    settings = Config().from_str(settings.to_str(), overrides=overrides, interpolate=False)
    nlp = util.load_model_from_config(
        settings, vocab=vocab, disable=disable, enable=enable, exclude=exclude, meta=deepcopy(META)
    )
    excluded = [exclude] if isinstance(exclude, str) else exclude
    nlp.from_disk(base, exclude=[*excluded, *COMPONENTS, "meta"])
    _tune_base(nlp)
    if _OFF in nlp.pipe_names and not enable:
        nlp.disable_pipe(_OFF)
    nlp.__class__ = _Anthro
    if model is not None:
        classifier: Any = nlp.get_pipe("anthro_classifier")
        classifier.from_disk(classifier_dir(model))
        classifier.version = model_version(model)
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


def add_to(
    nlp: Language,
    config: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    exclude: str | Iterable[str] = (),
) -> Language:
    """Add the trained components to the end of your own English pipeline, and return it.

    `config` maps a component's name to its settings. One that is already there keeps its weights
    and its other settings.
    """
    config = config or {}
    excluded = {exclude} if isinstance(exclude, str) else set(exclude)
    if unknown := sorted({*config, *excluded} - set(COMPONENTS)):
        raise AnthroError(f"No component is named {unknown[0]}. Names: {', '.join(COMPONENTS)}.")
    if both := sorted(excluded & set(config)):
        raise AnthroError(f"{both[0]} is in both `config` and `exclude`. Name it in one.")
    if nlp.lang != "en":
        raise AnthroError(f"en_anthro reads English only, but this pipeline is for '{nlp.lang}'.")
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise AnthroError(
            "en_anthro needs a dependency parse, and this pipeline has no parser. "
            "Start from one such as en_core_web_sm, or use spacy.load('en_anthro')."
        )
    # The user may have added one under a name of their own.
    present = {nlp.get_pipe_meta(name).factory: name for name in reversed(nlp.component_names)}
    for index, name in enumerate(COMPONENTS):
        if name in present:
            if config.get(name):
                _reconfigure(nlp, present[name], config[name])
        elif name not in excluded:
            later = next((present[c] for c in COMPONENTS[index:] if c in present), None)
            nlp.add_pipe(name, config=dict(config.get(name, {})), before=later)
            if name == _OFF:
                nlp.disable_pipe(name)
    return nlp


def _reconfigure(nlp: Language, name: str, settings: Mapping[str, Any]) -> None:
    old: Any = nlp.get_pipe(name)
    kept = {key: value for key, value in nlp.get_pipe_config(name).items() if key != "factory"}
    factory, config = nlp.get_pipe_meta(name).factory, {**kept, **settings}
    # Made once on its own first, so that a bad setting leaves the pipeline as it was.
    nlp.create_pipe(factory, name, config=config)
    was_disabled = name in nlp.disabled
    later = nlp.component_names[nlp.component_names.index(name) + 1 :]
    nlp.remove_pipe(name)
    new: Any = nlp.add_pipe(factory, name, config=config, before=later[0] if later else None)
    if isinstance(old, TrainablePipe) or hasattr(old, "patterns"):
        new.from_bytes(old.to_bytes())
    if hasattr(old, "version"):
        new.version = old.version
    if was_disabled:
        nlp.disable_pipe(name)
