"""Describe a user's turn by HumaniCA's 20 features, and find what it attributes to the bot."""

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import set_humanness_features
from ._order import must_follow
from ._visible import read_visible, visible_copy


@Language.factory(
    "humanness_features",
    requires=["token.tag", "token.dep"],
    assigns=["doc._.humanness_features", "doc._.humanness"],
)
def make_humanness_features(nlp: Language, name: str) -> "HumannessFeatures":
    return HumannessFeatures(nlp, name)


class HumannessFeatures:
    """Sets the features, the degree and the signals. `humanness_textcat` adds the verdict."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp = nlp
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        must_follow(self.nlp, self, "token.dep")
        set_humanness_features(doc, *read_visible(doc, visible_copy(self.nlp, self, doc)))
        return doc
