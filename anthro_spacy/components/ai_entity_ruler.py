"""Find the mentions of AI systems."""

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import AnthroError
from ..extensions import get_mentions, has_given_mentions, set_mentions
from ..mentions.finder import MentionFinder


@Language.factory(
    "ai_entity_ruler",
    default_config={"extra_terms": [], "ignore_terms": []},
    requires=["token.tag", "token.pos", "token.dep"],
    assigns=["doc.spans"],
)
def make_ai_entity_ruler(
    nlp: Language, name: str, extra_terms: list[str], ignore_terms: list[str]
) -> "AIEntityRuler":
    return AIEntityRuler(name, extra_terms, ignore_terms)


class AIEntityRuler:
    """Fills `doc.spans["ai_entities"]`. Spans that the caller put there are only named."""

    def __init__(self, name: str, extra_terms: list[str], ignore_terms: list[str]) -> None:
        for setting, terms in (("extra_terms", extra_terms), ("ignore_terms", ignore_terms)):
            if isinstance(terms, str) or not all(isinstance(t, str) and t.strip() for t in terms):
                raise AnthroError(
                    f"{name}: {setting} is {terms!r}. Give a list of terms, none of them blank."
                )
        self.name = name
        self.extra_terms = tuple(extra_terms)
        self.ignore_terms = tuple(ignore_terms)

    def __call__(self, doc: Doc) -> Doc:
        finder = MentionFinder(doc, self.extra_terms)
        if has_given_mentions(doc):
            set_mentions(doc, [(span, finder.entity(span)) for span in get_mentions(doc)])
        else:
            set_mentions(doc, finder.mentions(self.ignore_terms))
        return doc
