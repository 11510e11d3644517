"""Find the mentions of AI systems."""

from spacy.language import Language
from spacy.tokens import Doc

from ..entities import TERMS
from ..extensions import get_mentions, has_given_mentions, set_mentions


@Language.factory("ai_entity_ruler", default_config={"extra_terms": [], "ignore_terms": []})
def make_ai_entity_ruler(
    nlp: Language, name: str, extra_terms: list[str], ignore_terms: list[str]
) -> "AIEntityRuler":
    return AIEntityRuler(name)


class AIEntityRuler:
    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        if has_given_mentions(doc):
            spans = get_mentions(doc)
        else:
            found = (doc.char_span(*match.span()) for match in TERMS.finditer(doc.text))
            spans = [span for span in found if span is not None]
        set_mentions(doc, [(span, span.text.lower().removesuffix("s")) for span in spans])
        return doc
