"""What a sentence says of a mention, read off the dependency parse without the cue lexicon."""

import re

from spacy.tokens import Span

from ..annotations import Cue
from .links import ADJECTIVE, COMPARISON, GENITIVE, ROLE, VERB_OBJECT, VERB_SUBJECT
from .negation import is_negated
from .positions import ABSTRACT_ENDINGS
from .quotation import is_quoted
from .repairs import read_mention
from .search import find_links
from .tree import Word, copy_parse, head_among, words_within

# The parser reads 'as well as people' as a conjunction.
_AS_MUCH_AS = re.compile(r"(?i)\bas \w+ as\b")


def describe_cue(mention: Span, span: Span, category: str | None) -> Cue:
    """Give any cue its structure, negation and quotation. With no parse it has no structure."""
    noun, words = read_mention(mention)
    inside = words_within(span, words)
    head, structure = head_among(inside), None
    if not head and len(span):  # It lies beyond the words around the mention.
        head = head_among(words_within(span, copy_parse(span)))
    elif noun.dep and head:
        links = [link for link in find_links(noun) if link.word in inside]
        if links:
            best = min(
                links, key=lambda link: (link.structure != COMPARISON, link.word is not head)
            )
            head, structure = best.word, best.structure
        else:
            structure = _guess_structure(noun, head)
    if structure in (ROLE, None) and _AS_MUCH_AS.search(
        span.doc[max(span.start - 3, 0) : span.end].text
    ):
        structure = COMPARISON
    return Cue(span, structure, category, is_negated(head, noun), is_quoted(span))


def _guess_structure(mention: Word, word: Word) -> str | None:
    """For a word that no rule reaches: by its part of speech and its side of the mention."""
    if any(w.text in ("like", "unlike", "than") and not w.is_verb for w in (word, word.head)):
        return COMPARISON
    if word.is_adjective:
        return ADJECTIVE
    if word.is_verb:
        passive = bool(word.dependent("auxpass"))
        return VERB_SUBJECT if word.i > mention.i and not passive else VERB_OBJECT
    if word.is_noun:
        owned = word.dependent("poss") or word.lemma.endswith(ABSTRACT_ENDINGS)
        return GENITIVE if owned or word.dep == "dobj" else ROLE
    return None
