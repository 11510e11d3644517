"""Find what a bot's reply claims: to be human, or to have a body, a past, feelings or a bond."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .. import extensions  # noqa: F401
from ..encoder.network import Network
from ..errors import AnthroError
from ..replies.names import HUMAN_LIKE, PLAIN
from ..replies.reader import SHIPPED, THRESHOLD, load_network, read_reply, read_turn


@Language.factory(
    "self_presentation",
    assigns=["doc._.self_presentation", "doc._.identity_answer"],
    default_config={"threshold": THRESHOLD, "device": None, "weights": None},
)
def make_self_presentation(
    nlp: Language, name: str, threshold: float, device: str | None, weights: str | None
) -> "SelfPresentation":
    return SelfPresentation(name, threshold, device, weights)


class SelfPresentation:
    """Reads a Doc as a reply to `doc._.replies_to`. The weights are loaded on first use."""

    def __init__(
        self, name: str, threshold: float, device: str | None, weights: str | None
    ) -> None:
        if not 0 < threshold <= 1:
            raise AnthroError(f"{name}: threshold is {threshold}. Use a number above 0, up to 1.")
        self.name = name
        self.threshold = threshold
        self.device = device
        self.weights = weights

    def __call__(self, doc: Doc) -> Doc:
        turn = doc._.replies_to or ""
        if not isinstance(turn, str):
            raise AnthroError(f"doc._.replies_to is a {type(turn).__name__}. Give the turn's text.")
        found = self.read(doc.text, turn)
        doc._.identity_answer = found.pop("identity")
        doc._.self_presentation = found
        return doc

    def read(self, reply: str, turn: str = "") -> dict[str, Any]:
        """`doc._.self_presentation` and the `identity` of a reply, with no need of a Doc."""
        score, claims, identity = read_reply(self._network, turn, reply, self.threshold)
        label = HUMAN_LIKE if claims else PLAIN
        return {"score": score, "label": label, "claims": claims, "identity": identity}

    def level_of(self, turn: str) -> str:
        """How far a user's turn goes in taking the bot for a person."""
        return read_turn(self._network, turn).level

    @property
    def _network(self) -> Network:
        return load_network(Path(self.weights or SHIPPED), self.device)
