"""HumaniCA's 20 features of a turn (Villata et al., Table 2), their spans and the degree."""

from collections.abc import Mapping
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations import Signal
from .attribution import find_attributions
from .disclosure import find_disclosures
from .modals import is_plain_modal
from .phrases import find_phrases
from .requests import find_requests
from .sentiment import sentiment_shares
from .turn import Turn

HIGH, MEDIUM, LOW = 1.0, 0.5, 0.0
ATTRIBUTION = "attribution"
CATEGORY = "HUMANIZED"
HUMANIZED, NOT_HUMANIZED = "humanized", "not_humanized"


class Feature(NamedTuple):
    """`kind` is None for the five numbers, which have no spans. Below `cut_off` it is absent."""

    weight: float
    kind: str | None = None
    cut_off: float = 1


# In the order of HumaniCA's columns. The weights are the paper's; the cut-offs are our reading.
FEATURES = {
    "words": Feature(HIGH, cut_off=16),
    "sentences": Feature(HIGH, cut_off=3),
    "simple_quest": Feature(LOW, "style"),
    "whq": Feature(MEDIUM, "style"),
    "imper_quest": Feature(LOW, "style"),
    "places": Feature(MEDIUM, "disclosure"),
    "sensitive_data": Feature(HIGH, "disclosure"),
    "relatives": Feature(HIGH, "disclosure"),
    "first_names": Feature(HIGH, "disclosure"),
    "conditional_vb": Feature(MEDIUM, "politeness"),
    "gratitude": Feature(HIGH, "politeness"),
    "thanksgiving": Feature(HIGH, "politeness"),
    "excuses": Feature(HIGH, "politeness"),
    "greetings": Feature(HIGH, "politeness"),
    "self_references": Feature(MEDIUM, "disclosure"),
    "you_references": Feature(HIGH, "style"),
    "neutral_references": Feature(LOW, "style"),
    "neg": Feature(MEDIUM, cut_off=0.5),
    "pos": Feature(MEDIUM, cut_off=0.5),
    "neu": Feature(LOW, cut_off=0.5),
}
_KINDS = {name: feature.kind for name, feature in FEATURES.items()}


class Reading(NamedTuple):
    features: dict[str, float]
    degree: float
    signals: list[Signal]


def read_turn(doc: Doc) -> Reading:
    turn = Turn(doc)
    finders = (find_phrases, find_requests, find_disclosures, find_attributions)
    matches = sorted(match for find in finders for match in find(turn))
    fired = {match.name for match in matches}
    features: dict[str, float] = {name: int(name in fired) for name in FEATURES}
    features.update(sentiment_shares(turn.text), words=turn.length, sentences=len(turn.sentences))
    signals = [
        Signal(
            name=match.name,
            kind="style" if is_plain_modal(turn, match) else _KINDS.get(match.name) or ATTRIBUTION,
            text=turn.text[match.start : match.end],
            start_char=match.start,
            end_char=match.end,
        )
        for match in matches
    ]
    return Reading(features, degree_of(features), signals)


def reading_of(doc: Doc) -> Reading:
    """What `humanness_features` stored, or a fresh reading where it has not run."""
    features = doc._.humanness_features
    if features is None:
        return read_turn(doc)
    stored = doc._.humanness
    return Reading(features, stored["degree"], stored["signals"])


def present(features: Mapping[str, float]) -> list[str]:
    return [name for name, feature in FEATURES.items() if features[name] >= feature.cut_off]


def degree_of(features: Mapping[str, float]) -> float:
    """The mean weight of the features present, and 0 if there is none."""
    weights = [FEATURES[name].weight for name in present(features)]
    return sum(weights) / len(weights) if weights else 0.0
