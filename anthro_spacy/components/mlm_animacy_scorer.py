"""Score mentions with a published masked-language-model method."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from ..annotations import add_score, describe, get_mask, get_mentions
from ..errors import AnthroError
from ..published.methods import METHODS, MaskedText
from ..schema import ATYPICAL_ANIMACY, NAMED
from ..sentences import neighbours_of, sentence_of, window_around
from ..stored import mirror
from ._order import require_mentions

# More than 512 word pieces can hold, so this only bounds the cost of tokenizing.
CONTEXT_CHARS = 4000


@Language.factory(
    "mlm_animacy_scorer",
    default_config={"method": ATYPICAL_ANIMACY, "model": None, "batch_size": 32, "device": None},
    requires=["doc._.anthro_score"],
    assigns=["doc._.anthro_score", "span._.anthro_score"],
)
def make_mlm_animacy_scorer(
    nlp: Language, name: str, method: str, model: str | None, batch_size: int, device: str | None
) -> "MlmAnimacyScorer":
    return MlmAnimacyScorer(name, method, model, batch_size, device)


class MlmAnimacyScorer(Pipe):
    """Runs AtypicalAnimacy or AnthroScore. The model is loaded on first use."""

    def __init__(
        self, name: str, method: str, model: str | None, batch_size: int, device: str | None
    ) -> None:
        if method not in METHODS:
            raise AnthroError(f"{name}: method is '{method}'. Use {' or '.join(METHODS)}.")
        if batch_size < 1:
            raise AnthroError(f"{name}: batch_size is {batch_size}. Use 1 or more.")
        self.name = name
        self.method = METHODS[method](model, batch_size, device)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128, **_: Any) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[float]:
        """The method's own score for each named mention of each Doc, in order."""
        texts: list[MaskedText] = []
        for doc in docs:
            require_mentions(doc, self.name)
            if mentions := _named(doc):
                text = doc.text
                texts += (_masked_text(get_mask(mention), text) for mention in mentions)
        return self.method.score(texts)

    def set_annotations(self, docs: Sequence[Doc], scores: Sequence[float]) -> None:
        mentions = [mention for doc in docs for mention in _named(doc)]
        for mention, raw in zip(mentions, scores, strict=True):
            add_score(
                mention, self.method.name, raw, self.method.scale(raw), self.method.label(raw)
            )
        for doc in docs:
            mirror(doc)


def _named(doc: Doc) -> list[Span]:
    """The papers score no pronouns or descriptions."""
    return [span for span in get_mentions(doc) if describe(span).form == NAMED]


def _masked_text(mask: Span, text: str) -> MaskedText:
    sentence = sentence_of(mask)
    start, end = window_around(mask, sentence, CONTEXT_CHARS)
    previous, following = neighbours_of(sentence)
    return MaskedText(
        before=text[start : mask.start_char],
        after=(text[mask.end_char : end],),
        previous=text[previous.start_char : previous.end_char][-CONTEXT_CHARS:],
        following=text[following.start_char : following.end_char][:CONTEXT_CHARS],
    )
