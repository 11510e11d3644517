"""Choose the words that a masked language model must not see."""

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import get_mentions, set_mask
from ..errors import AnthroError
from ..sentences import sentence_of, window_around
from ._order import require_mentions

STRATEGIES = ("minimal", "noun_chunk")
SHOWN_CHARS = 600


@Language.factory(
    "minimal_masker",
    default_config={"strategy": "minimal"},
    requires=["doc._.anthro_score"],
    assigns=["doc._.anthro_score"],
)
def make_minimal_masker(nlp: Language, name: str, strategy: str) -> "MinimalMasker":
    return MinimalMasker(name, strategy)


class MinimalMasker:
    """Masks the entity alone (`minimal`), or its whole noun chunk as AnthroScore does."""

    def __init__(self, name: str, strategy: str) -> None:
        if strategy not in STRATEGIES:
            raise AnthroError(f"{name}: strategy is '{strategy}'. Use {' or '.join(STRATEGIES)}.")
        self.name = name
        self.strategy = strategy

    def __call__(self, doc: Doc) -> Doc:
        require_mentions(doc, self.name)
        mentions = get_mentions(doc)
        masks = _noun_chunks(doc, mentions) if self.strategy == "noun_chunk" else mentions
        for mention, mask in zip(mentions, masks, strict=True):
            set_mask(mention, mask, window_around(mask, sentence_of(mask), SHOWN_CHARS))
        return doc


def _noun_chunks(doc: Doc, mentions: list[Span]) -> list[Span]:
    """Each mention widened to the chunks that it overlaps; as it is where there is none."""
    if not mentions:
        return []
    chunk_at = {token.i: chunk for chunk in doc.noun_chunks for token in chunk}
    return [doc[chunk_at.get(m.start, m).start : chunk_at.get(m.end - 1, m).end] for m in mentions]
