"""Describe a user's turn by HumaniCA's 20 features, and find what it attributes to the bot."""

from spacy.language import Language
from spacy.tokens import Doc

from ..extensions import set_humanness_features
from ..turns.features import read_turn


@Language.factory("humanness_features", assigns=["doc._.humanness_features", "doc._.humanness"])
def make_humanness_features(nlp: Language, name: str) -> "HumannessFeatures":
    return HumannessFeatures(name)


class HumannessFeatures:
    """Sets the features, the degree and the signals. `humanness_textcat` adds the verdict."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        set_humanness_features(doc, *read_turn(doc))
        return doc
