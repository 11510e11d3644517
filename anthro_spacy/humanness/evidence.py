"""What the classifier is shown of a turn: named values, most of them zero and left out."""

from spacy.tokens import Doc

from .features import Reading, present


def evidence_of(doc: Doc, reading: Reading) -> dict[str, float]:
    evidence = dict.fromkeys(present(reading.features), 1.0)
    evidence["degree"] = reading.degree
    words = {token.lower_ for token in doc[:200]}
    evidence.update({f"word={word}": len(words) ** -0.5 for word in sorted(words)})
    return evidence
