"""Users' token patterns, in the form that spaCy's own rulers take."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc, Span

from ..errors import AnthroError


class Patterns:
    """Each is a dict with a `pattern`, and optionally an `id`. A `label` is allowed and unused."""

    def __init__(self, nlp: Language) -> None:
        self.tokenizer = nlp.tokenizer
        self.matcher = Matcher(nlp.vocab, validate=True)
        self.listed: list[dict[str, Any]] = []

    def add(self, patterns: Iterable[Mapping[str, Any]]) -> None:
        for entry in patterns:
            tokens = entry.get("pattern") if isinstance(entry, Mapping) else None
            if isinstance(tokens, str):
                tokens = [{"ORTH": token.text} for token in self.tokenizer(tokens)]
            if not tokens:
                raise AnthroError(f"{entry!r} is no dict with a 'pattern': a phrase or tokens.")
            try:
                self.matcher.add(len(self.listed) + 1, [tokens])
            except ValueError as error:
                raise AnthroError(f"The pattern {entry!r} is not valid. {error}") from None
            self.listed.append(dict(entry))

    def find(self, doc: Doc) -> list[Span]:
        """Each match, with its pattern's id."""
        if not self.listed:
            return []
        ids = [entry.get("id", "") for entry in self.listed]
        return [
            Span(doc, start, end, span_id=ids[key - 1]) for key, start, end in self.matcher(doc)
        ]
