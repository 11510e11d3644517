"""Find and judge the mentions of Docs, in passages or, with older weights, in sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span
from spacy.util import registry

from ..annotations import Mention, describe, get_mentions, has_given_mentions, ruler_settings
from ..encoder.network import Network
from ..mentions import may_hold_mention
from ..mentions.combining import combine, resolve, unignored, with_aliases
from ..mentions.context import could_be_about_ai
from ..schema import ENTITIES_KEY
from ..sentences import sentence_of, window_around
from ..stored import offsets_of
from .heads import Heads
from .reading import Found, Prediction, Reading, read
from .windows import Offsets, Window, passage_windows, sentence_window

MAX_PIECES = 256
# More than the network reads, so this only bounds the cost of tokenizing.
CHARS_PER_PIECE = 8

Judged = list[tuple[Mention, Prediction]]


@registry.architectures("anthro_spacy.MentionClassifier.v1")
def build_mention_classifier(name: str, max_pieces: int | None = None) -> Network:
    """`name` is the Hugging Face encoder that training starts from.

    `max_pieces` is the size of a window. Without it, that is as the weights were trained.
    """
    sizes = {"configured_pieces": max_pieces, "max_pieces": max_pieces or MAX_PIECES}
    return Network(name, Heads, reads_passages=True, needs_sign=False, **sizes)


def read_docs(network: Network, docs: Sequence[Doc], threshold: float) -> Iterator[Judged]:
    if not network.attrs["reads_passages"]:
        for doc in docs:
            judged = [reading.judge(part)[0] for reading, part in readings_of(network, doc)]
            yield list(zip(map(describe, get_mentions(doc)), judged, strict=True))
        return
    known = [_known_mentions(doc) for doc in docs]
    windows = [_windows(network, *pair) for pair in zip(docs, known, strict=True)]
    for doc, mentions, reading in zip(docs, known, read(network, windows), strict=True):
        if _is_fixed(doc):
            predictions = reading.judge([offsets_of(mention.span) for mention in mentions])
            yield list(zip(mentions, predictions, strict=True))
        else:
            yield _find_and_judge(doc, mentions, reading, threshold)


def finds_any(network: Network, texts: Sequence[str], threshold: float) -> list[bool]:
    """Whether the network sees an AI in each text, given that the ruler sees none."""
    if not network.attrs["reads_passages"]:
        return [False] * len(texts)
    size = network.attrs["max_pieces"]
    windows = [
        passage_windows(network.tokenizer, text, (), size)
        if not network.attrs["needs_sign"] or could_be_about_ai(text)
        else []
        for text in texts
    ]
    return [bool(reading.find(threshold)) for reading in read(network, windows)]


def _is_fixed(doc: Doc) -> bool:
    return has_given_mentions(doc) or bool(ruler_settings(doc).get("only_terms"))


def _has_sign_of_ai(doc: Doc) -> bool:
    """For a Doc with no mention so far. In a text on another subject, the network only errs."""
    text = doc.text
    is_unruled = ENTITIES_KEY not in doc.spans or "ignore_terms" in ruler_settings(doc)
    return could_be_about_ai(text) or (is_unruled and may_hold_mention(text))


def _known_mentions(doc: Doc) -> list[Mention]:
    mentions = [describe(span) for span in get_mentions(doc)]
    return [m._replace(hidden=True) for m in mentions] if _is_fixed(doc) else mentions


def _windows(network: Network, doc: Doc, mentions: Sequence[Mention]) -> list[Window]:
    needs_sign = network.attrs["needs_sign"]
    if not mentions and (_is_fixed(doc) or (needs_sign and not _has_sign_of_ai(doc))):
        return []
    hidden: list[Offsets] = []
    for start, end in (offsets_of(mention.span) for mention in mentions if mention.hidden):
        # Given spans may overlap, and then share one placeholder.
        if hidden and start < hidden[-1][1]:
            hidden[-1] = hidden[-1][0], max(end, hidden[-1][1])
        else:
            hidden.append((start, end))
    return passage_windows(network.tokenizer, doc.text, hidden, network.attrs["max_pieces"])


def _find_and_judge(doc: Doc, ruled: list[Mention], reading: Reading, threshold: float) -> Judged:
    settings = ruler_settings(doc)
    found = reading.find(threshold)
    mentions = combine(doc, ruled, (one[:3] for one in found))
    judged = reading.judge([offsets_of(mention.span) for mention in mentions])
    predictions = [
        prediction if mention.binds else prediction._replace(is_ai=_certainty(mention.span, found))
        for mention, prediction in zip(mentions, judged, strict=True)
    ]
    mentions = with_aliases(mentions, settings.get("aliases", {}))
    mentions = resolve(mentions, [prediction.antecedent for prediction in predictions])
    kept = unignored(doc, mentions, settings.get("ignore_terms", ()))
    return [(m, p) for m, p, keep in zip(mentions, predictions, kept, strict=True) if keep]


def _certainty(span: Span, found: Sequence[Found]) -> float:
    first = bisect_right(found, span.start_char, key=lambda one: one.end_char)
    last = bisect_left(found, span.end_char, key=lambda one: one.start_char)
    return max((one.probability for one in found[first:last]), default=1.0)


def readings_of(network: Network, doc: Doc) -> list[tuple[Reading, list[Offsets]]]:
    """What the network reads of a Doc whose mentions are known, and the mentions in each part.

    Weights that do not read passages take each mention hidden and alone in its sentence.
    """
    spans, size = get_mentions(doc), network.attrs["max_pieces"]
    if network.attrs["reads_passages"]:
        parts = [list(map(offsets_of, spans))]
        windows = [_windows(network, doc, _known_mentions(doc))]
    else:
        parts, text = [[offsets_of(span)] for span in spans], doc.text
        sentences = [window_around(s, sentence_of(s), CHARS_PER_PIECE * size) for s in spans]
        windows = [
            [sentence_window(network.tokenizer, text, sentence, at, size)]
            for (at,), sentence in zip(parts, sentences, strict=True)
        ]
    return list(zip(read(network, windows), parts, strict=True))
