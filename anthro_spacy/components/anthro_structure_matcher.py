"""Find the words that attribute something human to each mention, on the dependency parse."""

from collections.abc import Mapping
from functools import cached_property

from spacy.language import Language
from spacy.tokens import Doc

from ..cues.lexicon import split_phrase
from ..cues.matching import CueFinder
from ..errors import AnthroError
from ..extensions import get_mentions, set_cues
from ..schema import CATEGORIES


@Language.factory(
    "anthro_structure_matcher",
    default_config={"extra_cues": {}},
    requires=["token.dep", "token.tag", "token.lemma"],
)
def make_anthro_structure_matcher(
    nlp: Language, name: str, extra_cues: dict[str, str]
) -> "AnthroStructureMatcher":
    return AnthroStructureMatcher(name, extra_cues)


class AnthroStructureMatcher:
    """Gives each mention its cues. `extra_cues` maps further words or phrases to a category."""

    def __init__(self, name: str, extra_cues: Mapping[str, str]) -> None:
        for cue, category in extra_cues.items():
            if not split_phrase(cue):
                raise AnthroError(f"{name}: extra_cues holds '{cue}', which is not a word.")
            if category not in CATEGORIES:
                raise AnthroError(
                    f"{name}: extra_cues gives '{cue}' the category '{category}'. "
                    f"Use one of: {', '.join(CATEGORIES)}."
                )
        self.name = name
        self.extra_cues = dict(extra_cues)

    @cached_property
    def finder(self) -> CueFinder:
        return CueFinder(self.extra_cues)

    def __call__(self, doc: Doc) -> Doc:
        mentions = get_mentions(doc)
        if mentions:
            self._check_annotations(doc)
        set_cues(doc, [(mention, self.finder.find(mention)) for mention in mentions])
        return doc

    def _check_annotations(self, doc: Doc) -> None:
        for attribute, maker in (("DEP", "parser"), ("TAG", "tagger"), ("LEMMA", "lemmatizer")):
            if not doc.has_annotation(attribute):
                raise AnthroError(
                    f"{self.name} needs a parse, tags and lemmas, but no {maker} has run on this "
                    f"text. Put a {maker} before it in the pipeline, or disable {self.name}."
                )
