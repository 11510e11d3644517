"""Find the mentions of AI systems that word lists, and the user's own terms, can find."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..annotations import (
    Mention,
    get_mentions,
    has_given_mentions,
    restore_ents,
    set_mentions,
    was_read_without_ruler,
)
from ..errors import AnthroError
from ..families import family_of_id
from ..mentions.combining import unignored, with_aliases
from ..mentions.finder import MentionFinder
from ..mentions.patterns import Patterns
from ._order import SERVE_MENTIONS, is_copied, must_follow, must_precede, out_of_order

PATTERNS_FILE = "patterns.jsonl"


@Language.factory(
    "ai_entity_ruler",
    default_config={
        "extra_terms": [],
        "ignore_terms": [],
        "only_terms": False,
        "aliases": {},
        "ent_labels": [],
        "annotate_ents": False,
    },
    requires=["token.tag", "token.dep"],
    assigns=["doc.spans", "doc._.anthro_score", "doc._.anthro_entities"],
)
def make_ai_entity_ruler(
    nlp: Language,
    name: str,
    extra_terms: list[str],
    ignore_terms: list[str],
    only_terms: bool,
    aliases: dict[str, str],
    ent_labels: list[str],
    annotate_ents: bool,
) -> "AIEntityRuler":
    return AIEntityRuler(
        nlp, name, extra_terms, ignore_terms, only_terms, aliases, ent_labels, annotate_ents
    )


class AIEntityRuler:
    """Fills `doc.spans["ai_entities"]`. Spans that the caller put there are only named."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        extra_terms: list[str],
        ignore_terms: list[str],
        only_terms: bool,
        aliases: dict[str, str],
        ent_labels: list[str],
        annotate_ents: bool,
    ) -> None:
        lists = {"extra_terms": extra_terms, "ignore_terms": ignore_terms, "ent_labels": ent_labels}
        for setting, terms in lists.items():
            if isinstance(terms, str) or not all(isinstance(t, str) and t.strip() for t in terms):
                raise AnthroError(
                    f"{name}: {setting} is {terms!r}. Give a list of terms, none of them blank."
                )
        self.nlp = nlp
        self.name = name
        self.extra_terms = tuple(extra_terms)
        self.ignore_terms = tuple(ignore_terms)
        self.only_terms = only_terms
        self.aliases = dict(aliases)
        self.ent_labels = tuple(ent_labels)
        self.annotate_ents = annotate_ents
        self._patterns = Patterns(nlp)

    @property
    def patterns(self) -> list[dict[str, Any]]:
        return [dict(entry) for entry in self._patterns.listed]

    def add_patterns(self, patterns: Iterable[Mapping[str, Any]]) -> None:
        """Make each match a mention. A pattern's `id` becomes its entity."""
        self._patterns.add(patterns)

    def __call__(self, doc: Doc) -> Doc:
        must_precede(self.nlp, self, ("anthro_classifier", *SERVE_MENTIONS))
        if is_copied(self.nlp, doc) and was_read_without_ruler(doc):
            raise out_of_order(self.name, "anthro_classifier")
        must_follow(self.nlp, self, "token.dep")
        if self.ent_labels:
            must_follow(self.nlp, self, "doc.ents")
        restore_ents(doc)
        finder = MentionFinder(doc, self.extra_terms, self.only_terms)
        if has_given_mentions(doc):
            mentions = [Mention(span, finder.entity(span)) for span in get_mentions(doc)]
        else:
            mentions = self._find(doc, finder)
        shared = ("ignore_terms", "only_terms", "aliases", "annotate_ents")
        settings = {name: getattr(self, name) for name in shared}
        set_mentions(doc, with_aliases(mentions, self.aliases), settings)
        return doc

    def _find(self, doc: Doc, finder: MentionFinder) -> list[Mention]:
        ents = [ent for ent in doc.ents if ent.label_ in self.ent_labels]
        spans = filter_spans([*self._patterns.find(doc), *ents])
        users = [
            Mention(
                s, s.id_ or finder.entity(s), family=family_of_id(s.id_), binds=True, hidden=True
            )
            for s in spans
        ]
        users = [
            m
            for m, keep in zip(users, unignored(doc, users, self.ignore_terms), strict=True)
            if keep
        ]
        taken = {token.i for mention in users for token in mention.span}
        ours = [
            m for m in finder.mentions(self.ignore_terms) if taken.isdisjoint(t.i for t in m.span)
        ]
        return sorted([*users, *ours], key=lambda mention: mention.span.start)

    def _replace_patterns(self, patterns: Any) -> Self:
        self._patterns = Patterns(self.nlp)
        self.add_patterns(patterns)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.patterns)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._replace_patterns(srsly.msgpack_loads(data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        srsly.write_jsonl(Path(path, PATTERNS_FILE), self.patterns)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # Format 1 saved nothing for the ruler.
        file = Path(path, PATTERNS_FILE)
        return self._replace_patterns(srsly.read_jsonl(file) if file.is_file() else ())
