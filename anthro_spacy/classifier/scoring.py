"""The metrics of `spacy evaluate`: from raw text, so that a mention that is not found counts."""

from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotations import classifier_label, get_mentions
from ..schema import ANTHROPOMORPHIC, ENTITIES_KEY, INCONCLUSIVE, NOT_ANTHROPOMORPHIC
from .labelled import is_complete, labelled_mentions

SPANS = f"spans_{ENTITIES_KEY}"


def score_examples(examples: Iterable[Example]) -> dict[str, Any]:
    """Only a completely marked Doc shows that a mention is false. Inconclusive gold has no side."""
    found = PRFScore()
    sides = {ANTHROPOMORPHIC: PRFScore(), NOT_ANTHROPOMORPHIC: PRFScore()}
    for example in examples:
        unmatched = [span for span in get_mentions(example.predicted) if classifier_label(span)]
        for gold in labelled_mentions(example.reference):
            span = next(
                (s for s in unmatched if s.start_char < gold.end and s.end_char > gold.start), None
            )
            side = None
            if span is None:
                found.fn += 1
            else:
                found.tp += 1
                unmatched.remove(span)
                side = ANTHROPOMORPHIC if span._.anthro_score >= 0.5 else NOT_ANTHROPOMORPHIC
            if side == gold.label:
                sides[gold.label].tp += 1
            elif gold.label != INCONCLUSIVE:
                sides[gold.label].fn += 1
                if side:
                    sides[side].fp += 1
        if is_complete(example.reference):
            found.fp += len(unmatched)
            sides[ANTHROPOMORPHIC].fp += sum(span._.anthro_score >= 0.5 for span in unmatched)
    present = {label: prf for label, prf in sides.items() if len(prf)}
    macro = sum(prf.fscore for prf in present.values()) / len(present) if present else None
    mentions = {key: value if len(found) else None for key, value in found.to_dict().items()}
    return {
        "anthro_macro_f": macro,
        **{f"{SPANS}_{key}": value for key, value in mentions.items()},
        f"{SPANS}_per_type": {label: prf.to_dict() for label, prf in present.items()} or None,
    }
