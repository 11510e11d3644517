"""Find the words that attribute something human to each mention, on the dependency parse."""

from collections.abc import Mapping
from functools import cached_property

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import Cue, classifier_label, get_cues, get_mentions, set_cues
from ..cues.lexicon import split_phrase
from ..cues.matching import CueFinder, overlap, refined
from ..errors import AnthroError
from ..schema import CATEGORIES
from ._order import require_mentions


@Language.factory(
    "anthro_structure_matcher",
    default_config={"extra_cues": {}},
    requires=["token.dep", "token.tag", "token.lemma", "doc._.anthro_score"],
    assigns=["doc.spans", "doc._.anthro_score"],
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

    @cached_property
    def users_finder(self) -> CueFinder:
        return CueFinder(self.extra_cues, shipped=False)

    def __call__(self, doc: Doc) -> Doc:
        require_mentions(doc, self.name)
        mentions = get_mentions(doc)
        if mentions:
            self._check_annotations(doc)
        set_cues(doc, [(mention, self._cues(mention)) for mention in mentions])
        return doc

    def _cues(self, mention: Span) -> list[Cue]:
        """Where the classifier has chosen the cues, only the user's own words are added."""
        if classifier_label(mention) is None:
            return self.finder.find(mention)
        users = self.users_finder.find(mention) if self.extra_cues else []
        chosen = [c for c in get_cues(mention) if not any(overlap(c.span, u.span) for u in users)]
        return [*users, *refined(chosen, self.finder.find(mention) if chosen else [])]

    def _check_annotations(self, doc: Doc) -> None:
        for attribute, maker in (("DEP", "parser"), ("TAG", "tagger"), ("LEMMA", "lemmatizer")):
            if not doc.has_annotation(attribute):
                raise AnthroError(
                    f"{self.name} needs a parse, tags and lemmas, but no {maker} has run on this "
                    f"text. Put a {maker} before it in the pipeline, or disable {self.name}."
                )
