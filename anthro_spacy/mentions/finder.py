"""Put the rules together: from a parsed Doc to its mentions and their entities."""

from bisect import bisect_left, bisect_right

from spacy.tokens import Doc, Span

from ..annotations import Mention
from ..typography import PlainText
from .context import Context
from .definitions import acronym_after, defined_by, without_redefined
from .extent import tokens_at, with_modifiers, word_ending_at
from .lexicon import Group, Kind, words
from .senses import means_ai
from .terms import (
    HYPHENS,
    Hit,
    Term,
    TermIndex,
    entity_of,
    find_terms,
    is_covered,
    most_telling,
    normalise,
    suffix_of,
    users_index,
    without_overlaps,
)
from .uses import has_role, heads_its_phrase, refers

LONGEST_LINK = 16
_DEFINED = Group(Kind.NAME)


class MentionFinder:
    """Reads one Doc. `hits` are all its terms, and `terms` the tokens of those that mean an AI."""

    def __init__(self, doc: Doc, extra_terms: tuple[str, ...], only_terms: bool = False) -> None:
        self.doc = doc
        self.plain = PlainText(doc.text)
        self.text = self.plain.text
        self.hits = without_redefined(find_terms(self.text, extra_terms), self.text)
        if only_terms:
            self.hits = without_overlaps(users_index(extra_terms).scan(self.text), self.text)
        self.context = Context(self.text, self.hits)
        self.terms = self._in_ai_sense()
        self._add_names(self._defined_names())

    def mentions(self, ignore_terms: tuple[str, ...]) -> list[Mention]:
        """Each mention once, in text order."""
        ignored = list(users_index(ignore_terms).scan(self.text))
        ignored_entities = set(map(entity_of, ignore_terms))
        names = {term.end: term.start for hit, term in self.terms.items() if hit.group.is_specific}
        found: list[Span] = []
        for hit, term in self.terms.items():
            mention = None if is_covered(hit, ignored) else self._mention(hit, term, names)
            if mention is None or (found and mention.end <= found[-1].end):
                continue
            # A noun takes in the terms that modify it: '[GPT-4 model]'.
            while found and found[-1].end > mention.start:
                mention = self.doc[min(found.pop().start, mention.start) : mention.end]
            found.append(mention)
        mentions = map(self._described, found)
        return [mention for mention in mentions if mention.entity not in ignored_entities]

    def entity(self, span: Span) -> str:
        """The name that groups this span with other spellings: that of its most telling term."""
        best = most_telling(self._hits_in(span), self.text)
        return normalise(PlainText(span.text).text) if best is None else best.entity

    def _hits_in(self, span: Span) -> list[Hit]:
        start, end = map(self.plain.from_source, (span.start_char, span.end_char))
        first = bisect_left(self.hits, start, key=lambda hit: hit.start)
        return self.hits[first : bisect_right(self.hits, end, key=lambda hit: hit.term_end)]

    def _described(self, span: Span) -> Mention:
        """Users' terms and certain terms bind. Theirs and products' names are hidden too."""
        hits = [hit for hit in self._hits_in(span) if hit in self.terms]
        names = [hit for hit in hits if hit.group.kind == Kind.NAME and hit.group is not _DEFINED]
        hidden = any(hit.group.is_certain or self.context.is_settled(hit) for hit in names)
        binds = hidden or any(hit.group.is_certain and hit.group.kind == Kind.NOUN for hit in hits)
        return Mention(span, self.entity(span), binds=binds, hidden=hidden)

    def _tokens(self, start: int, end: int) -> Span | None:
        return tokens_at(self.doc, *self.plain.in_source(start, end))

    def _in_ai_sense(self) -> dict[Hit, Span]:
        terms: dict[Hit, Span] = {}
        modifier = None
        for hit in self.hits:
            modified = modifier is not None and self._modifies(modifier, hit)
            if hit.group.kind == Kind.HEAD and not modified:
                continue
            term = self._tokens(hit.start, hit.end)
            if term is None or (hit.group.kind == Kind.HEAD and term[-1].pos_ == "VERB"):
                continue
            if (modified and term[-1].pos_ != "VERB") or means_ai(hit, term, self.context):
                terms[hit] = term
                if hit.group.is_specific and self.text[hit.end - 1] != "s":
                    modifier = hit
        return terms

    def _modifies(self, modifier: Hit, hit: Hit) -> bool:
        """'AI [tools]', 'LLM-based [methods]', 'artificial intelligence (AI) [software]'."""
        if hit.group.kind in (Kind.NAME, Kind.FIELD) or hit.start - modifier.end > LONGEST_LINK:
            return False
        link = self.text[modifier.end : hit.start]
        return link.endswith(" ") and link.strip(f" ){HYPHENS}") in {"", *words("built_on")}

    def _defined_names(self) -> dict[str, str]:
        defined: dict[str, str] = {}
        for hit in self.hits:
            if hit.group.kind == Kind.NAME or suffix_of(hit, self.text):
                continue
            if (hit in self.terms or hit.group.kind == Kind.HEAD) and (
                names := defined_by(hit, self.text)
            ):
                is_system = hit in self.terms or self.context.score(hit) > 0
                term = self._tokens(hit.start, hit.end)
                if is_system and term and heads_its_phrase(term):
                    defined.update(names)
        known = {self.text[h.start : h.end].removesuffix("s") for h in self.terms}
        return {name: entity for name, entity in defined.items() if name not in known}

    def _add_names(self, names: dict[str, str]) -> None:
        index = TermIndex(Term(name, entity, _DEFINED, True) for name, entity in names.items())
        added = without_overlaps(index.scan(self.text), self.text)
        kept = [hit for hit in self.hits if not is_covered(hit, added)]
        self.hits = sorted([*added, *kept], key=lambda hit: hit.start)
        terms = {**self.terms, **{hit: self._tokens(hit.start, hit.end) for hit in added}}
        self.terms = {hit: term for hit in self.hits if (term := terms.get(hit))}

    def _mention(self, hit: Hit, term: Span, names: dict[int, int]) -> Span | None:
        if suffix := suffix_of(hit, self.text):
            # 'An [AI-powered] tutor' is a system, and 'AI-generated text' is none.
            joined = self._tokens(hit.start, suffix.end())
            is_built_on = hit.group.is_specific and suffix[1].lower() in words("built_on")
            return joined if joined and is_built_on and has_role(joined) else None
        start = word_ending_at(self.doc, term.start + 1).start
        if start < term.start and self.doc[start].lower_ in words("prefixes"):
            return None
        acronym = acronym_after(hit, self.text)
        brackets = self._tokens(acronym.start(1), acronym.end()) if acronym else None
        if self._is_bracketed_after_term(hit):
            return None
        mention = self.doc[start : (brackets or term).end]
        if not refers(hit, mention):
            return None
        if hit.group.kind in (Kind.NOUN, Kind.HEAD):
            mention = with_modifiers(mention, names)
        is_role = hit.entity.endswith("assistant") and _follows_name(term, names)
        return None if is_role else mention

    def _is_bracketed_after_term(self, hit: Hit) -> bool:
        """The 'LLMs' of 'large language models (LLMs)', which goes with the words before it."""
        place = bisect_left(self.hits, hit.start, key=lambda other: other.start)
        if not place or (before := self.hits[place - 1]) not in self.terms:
            return False
        acronym = acronym_after(before, self.text)
        return acronym is not None and hit.start < acronym.end()


def _follows_name(term: Span, names: dict[int, int]) -> bool:
    """'An AI [assistant]', 'an AI writing [assistant]'."""
    between = term.doc[max(term.start - 1, 0)]
    return term.start in names or (between.i in names and between.is_alpha and not between.is_stop)
