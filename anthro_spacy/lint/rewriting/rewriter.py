"""Fits the rules to a cue, and turns their wordings into edits."""

import re
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..findings import PRONOUN, Edit
from ..rules import Rule, rules_by_word
from . import grammar
from .grammar import FOLLOWS, WORDS, is_passive, text_at
from .inflection import (
    article_for,
    base_forms,
    compare,
    conjugate,
    in_case_of,
    is_headline,
    pluralize,
)

_POSSESSIVES = {"me": "my", "you": "your", "us": "our"}
_NEUTER = {"he": "it", "she": "it", "him": "it", "himself": "itself", "herself": "itself"}
# Where a sentence asks whether the trait is real, a plainer word would change what it claims.
_ABOUT_THE_TRAIT = re.compile(
    r"\b(?:sentien\w+|conscious\w*|anthropomorph\w+|human-?like|human-level|in the sense"
    r"|(?:like|as|than|way) (?:an? |we )?(?:humans?|people|person|we do))\b",
    re.I,
)
_PLAIN_KINDS = ("instruction", "address", "speech")
# 'reasoning abilities' are the AI's own, but a 'reasoning benchmark' is a term.
_FACULTIES = frozenset({"ability", "capability", "capacity", "skill", "performance", "power"})
_COMPLEMENTS = ("of", "about", "that", "to", "for", "with", "who", "(")
_SAID_OF_SYSTEMS = ("capable", "extremely capable", "limited")
_OUGHT = ("should", "ought", "deserve", "deserves", "deserved")
_NEARBY_WORDS = 5


class Rewrite(NamedTuple):
    kind: str
    # Each wording's edits in the text's order, the best wording first.
    options: tuple[tuple[Edit, ...], ...]


class _Match(NamedTuple):
    """The words that a rule replaces lie on both sides of the object, if it has one."""

    head: Span
    target: Span | None
    tail: Span


def rewrite_cue(cue: Span, mention: Span) -> Rewrite | None:
    # In a long cue, a word that is not its first may be part of an idiom.
    for word in cue if len(cue) <= 3 else cue[:1]:
        if not _stands_free(word):
            continue
        for base in base_forms(word):
            for rule in rules_by_word().get(base, ()):
                match = _match(rule, word, mention)
                if match and _suits(rule, word, base, match, mention):
                    fitted = (_edits(w, rule, word, base, match) for w in rule.wordings)
                    if options := tuple(filter(None, fitted)):
                        return Rewrite(rule.kind, options)
    return None


def rewrite_pronoun(pronoun: Token) -> Rewrite | None:
    neuter = _NEUTER.get(pronoun.lower_) or _its_or_it(pronoun)
    # "shes", which spaCy splits, would become "its".
    is_fused = not pronoun.whitespace_ and text_at(pronoun, pronoun.i + 1).isalpha()
    if neuter is None or is_fused or not _stands_free(pronoun):
        return None
    edit = Edit(pronoun.idx, pronoun.idx + len(pronoun), in_case_of(pronoun, neuter))
    return Rewrite(PRONOUN, ((edit,),))


def _its_or_it(pronoun: Token) -> str | None:
    """For 'his', 'her' and 'hers'. The last, and 'I gave her orders', get nothing."""
    following = grammar.word_at(pronoun, pronoun.i + 1)
    may_be_owned = following is not None and following.pos_ in ("NOUN", "PROPN", "ADJ", "NUM")
    if pronoun.lower_ == "her" and pronoun.tag_ == "PRP":
        return None if may_be_owned else "it"
    may_be_object = pronoun.lower_ == "her" and (
        pronoun.head.lower_.endswith("ly")
        or (pronoun.i > 0 and pronoun.nbor(-1).lemma_ in WORDS["two_objects"])
    )
    owns = pronoun.dep_ == "poss" and pronoun.head.pos_ in ("NOUN", "PROPN")
    return "its" if owns and pronoun.lower_ != "hers" and not may_be_object else None


def _stands_free(word: Token) -> bool:
    """Not part of a compound, a path or a name."""
    doc = word.doc
    joins = ("-", "‐", "‑", "/", "_")
    if word.i and not doc[word.i - 1].whitespace_ and doc[word.i - 1].text in joins:
        return False
    if not word.whitespace_ and text_at(word, word.i + 1) in joins:
        return False
    is_inside = word.i > word.sent.start and doc[word.i - 1].is_alpha
    return not (word.is_title and is_inside and word.pos_ != "PRON") or is_headline(word)


def _match(rule: Rule, word: Token, mention: Span) -> _Match | None:
    doc, at = word.doc, word.i + 1
    target = None
    for step in rule.steps:
        if step == ("OBJ",):
            is_moved = is_passive(word) and at == word.i + 1
            target = doc[at:at] if is_moved else grammar.object_at(word, at, mention)
            if target is None:
                return None
            at += len(target)
        elif step[0] in FOLLOWS:
            if not FOLLOWS[step[0]](word, at):
                return None
        elif text_at(word, at) in (_POSSESSIVES if step == ("ME",) else step):
            if step == ("ME",) and (doc[at].dep_ != "dobj" or doc[at].conjuncts):
                return None
            at += 1
        else:
            return None
    if target is None or not len(target):
        return _Match(doc[word.i : at], target, doc[at:at])
    return _Match(doc[word.i : target.start], target, doc[target.end : at])


def _suits(rule: Rule, word: Token, base: str, match: _Match, mention: Span) -> bool:
    if rule.kind not in _PLAIN_KINDS and _is_in_question(word):
        return False
    if rule.kind in ("belief", "supposition") and _is_opinion(word):
        return False
    target = match.target
    if rule.use == "undergoes":
        is_verb = word.pos_ == "VERB"
        return is_verb and target is not None and grammar.is_done_to(word, mention, target)
    if rule.use == "does":
        is_verb = word.pos_ == "VERB" and word.dep_ not in ("amod", "compound")
        is_addressed = not target or grammar.is_person(target)
        return is_verb and is_addressed and grammar.is_done_by(word, mention)
    if rule.use == "adverb":
        return word.dep_ == "advmod" and word.head.pos_ == "VERB"
    # 'the knowledge of LLMs' is theirs, and not about them.
    is_owned = text_at(word, word.i + 1) == "of" and 1 < mention.start - word.i <= 5
    has_purpose = text_at(word, word.i + 1) == "to" and rule.use == "mass_noun"
    has_complement = text_at(word, word.i + 1) in _COMPLEMENTS and not (is_owned or has_purpose)
    if has_complement != bool(rule.steps):
        return False
    return (
        _suits_adjective(rule, word, mention)
        if rule.use == "adjective"
        else _suits_noun(rule, word, base)
    )


def _is_in_question(word: Token) -> bool:
    before = word.doc[max(word.i - 3, word.sent.start) : word.i]
    is_stressed = any(other.lower_ in WORDS["insisting"] for other in before)
    return is_stressed or bool(_ABOUT_THE_TRAIT.search(word.sent.text))


def _is_opinion(verb: Token) -> bool:
    """'believes that it should be free' predicts nothing."""
    clauses = (child for child in verb.rights if child.dep_ == "ccomp")
    return any(word.lower_ in _OUGHT for clause in clauses for word in (clause, *clause.lefts))


def _suits_adjective(rule: Rule, word: Token, mention: Span) -> bool:
    # A clever bot is capable, but its clever jokes are not.
    if word.dep_ == "amod" and word.head not in mention and rule.wordings[0] in _SAID_OF_SYSTEMS:
        return False
    is_product = word.head.lemma_.lower() in ("speaker", "home", "phone", "device", "assistant")
    is_named = text_at(word, word.i - 1) in ("as", "nor")  # 'to speak of it as intelligent'
    return word.pos_ == "ADJ" and not is_named and not (is_product and word.lower_ == "smart")


def _suits_noun(rule: Rule, word: Token, base: str) -> bool:
    if word.pos_ not in ("NOUN", "PROPN") or text_at(word, word.i - 1) in WORDS["term_starters"]:
        return False
    # 'carry on a conversation', 'writes like a poet', 'in precisely reasoning'.
    if word.head.lemma_ in ("carry", "hold", "strike", "like", "than") or text_at(
        word, word.i - 1
    ).endswith("ly"):
        return False
    if word.dep_ in ("compound", "amod", "nmod") and word.head.lemma_.lower() not in _FACULTIES:
        return False
    if rule.use == "noun":
        return word.doc[max(word.i - 2, 0) : word.i + 1].text != "as a judge"  # A method's name.
    is_counted = word.lower_ != base or any(child.lower_ in ("a", "an") for child in word.lefts)
    # One has understanding, or a level of it, but not processing.
    holder = word.head.head if word.head.lower_ == "of" else word.head
    if base == "intelligence" and text_at(word, word.i + 1) != "of":
        return False
    is_held = holder.lemma_ in ("have", "lack", "gain", "kind", "level", "form", "capable")
    return not is_counted and not (is_held and base != "knowledge")


def _edits(
    wording: str, rule: Rule, word: Token, base: str, match: _Match
) -> tuple[Edit, ...] | None:
    doc = word.doc
    nearby = [*doc[max(word.i - _NEARBY_WORDS, 0) : word.i], *doc[word.i + 1 :][:_NEARBY_WORDS]]
    first = wording.split()[0]
    if first not in ("be", "do", "have") and any(first in base_forms(other) for other in nearby):
        return None  # 'processes and {understands}'
    formed = _in_form(wording, rule, word, base, match)
    if formed is None:
        return None
    if "MY" in formed:
        formed = formed.replace("MY", _POSSESSIVES[match.head[-1].lower_])
    if text_at(word, match.tail.end) == "that":
        formed = formed.removesuffix(" that")
    head, _, tail = (part.strip() for part in formed.partition("OBJ"))
    # 'asked Siri, "Why?"' becomes 'prompted Siri with "Why?"'.
    comma = rule.steps[-1:] == (("QUOTE",),) and text_at(word, match.tail.end) == ","
    if match.target is None or not len(match.target):
        replaced = doc[word.i : match.head.end + comma]
        edits = [_replacing(replaced, in_case_of(word, f"{head} {tail}".strip()))]
    else:
        edits = [_replacing(match.head, in_case_of(word, head))]
        replaced = doc[match.tail.start : match.tail.end + comma]
        edits.append(_after(match.target, replaced, in_case_of(word, tail, opens=False)))
    if article := article_for(head, word):
        before = doc[word.i - 1 : word.i]
        edits.insert(0, _replacing(before, in_case_of(before[0], article)))
    return tuple(filter(None, edits))


def _in_form(wording: str, rule: Rule, word: Token, base: str, match: _Match) -> str | None:
    if rule.use == "adjective":
        is_awkward = wording.endswith("-sounding") and word.dep_ != "amod"
        return None if is_awkward else compare(wording, word, base)
    if rule.use not in ("does", "undergoes"):
        is_made = wording == "output" and word.head.lemma_ in ("make", "take", "reach", "have")
        is_qualified = word.i > 0 and word.nbor(-1).pos_ == "ADJ"
        # Not 'make outputs', 'moral outputs' or 'general stored information'.
        if is_made or (is_qualified and wording.startswith(("output", "stored"))):
            return None
        return wording if word.lower_ == base else pluralize(wording)
    is_phrase = " " in wording.partition(" OBJ")[0]
    # Only a lone verb has a passive, or can share its object with the next.
    is_shared = rule.steps == (("THING",),) and text_at(word, word.i + 1) in grammar.JOINERS
    if is_phrase and (is_passive(word) or is_shared):
        return None
    return conjugate(wording, word, base)


def _replacing(words: Span, text: str) -> Edit | None:
    """Leaves out the last words where they stay the same, as a line may break before them."""
    kept = text.split()
    while len(words) > 1 and len(kept) > 1 and words[-1].text == kept[-1]:
        words, kept = words[:-1], kept[:-1]
    return None if words.text == text else Edit(words.start_char, words.end_char, " ".join(kept))


def _after(target: Span, words: Span, text: str) -> Edit | None:
    """Puts the text in place of the words after the object. Either may be empty."""
    if len(words) and text and target[-1].whitespace_:
        return _replacing(words, text)
    if len(words):
        return Edit(target.end_char, words.end_char, f" {text}".rstrip())
    if not text:
        return None
    # An edit takes in the next character, by which it can be found in the file.
    following = target[-1].whitespace_ or target.doc[target.end : target.end + 1].text[:1]
    return Edit(target.end_char, target.end_char + len(following), f" {text}{following}")
