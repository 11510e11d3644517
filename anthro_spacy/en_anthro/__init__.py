"""The loadable pipeline: `spacy.load("en_anthro")` calls `load`."""

from anthro_spacy.about import __version__
from anthro_spacy.pipeline import load

__all__ = ["__version__", "load"]
