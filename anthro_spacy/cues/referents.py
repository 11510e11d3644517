"""The other words of the sentence that stand for the mention."""

from collections.abc import Callable, Iterator

from .tree import NOWHERE, Word, word_set

KINDS = word_set(
    """model system agent chatbot bot tool algorithm program software app application assistant
    network robot machine service product platform engine technology classifier llm lm ai
    companion tutor module component family variant version solution"""
)
PARTITIVES = word_set(
    """all any both each either neither few many most none one several some two three half
    majority number range variety set series family class kind type sort version variant
    generation group team pair ensemble collection instance"""
)
NOUN_MODIFIERS = ("compound", "nmod", "amod", "npadvmod", "nummod")


def wider_phrases(noun: Word, is_role: Callable[[Word], bool]) -> Iterator[Word]:
    """The noun, then each phrase whose place in the clause it shares, from the inside out."""
    while noun:
        yield noun
        noun = _wider_phrase(noun, is_role)


def _wider_phrase(noun: Word, is_role: Callable[[Word], bool]) -> Word:
    head = noun.head
    if noun.dep in ("conj", "appos") and not head.is_verb:
        return head
    if noun.dep in NOUN_MODIFIERS:
        head = modified_noun(noun)
        return head if head.lemma in KINDS or is_role(head) else NOWHERE
    if noun.dep == "pobj" and (_gives_example(head) or _takes_part(head)):
        return head.head
    return NOWHERE


def modified_noun(modifier: Word) -> Word:
    """'an [AI] tutor', 'an [AI]-powered tutor'."""
    head = modifier.head
    return head.head if head.text in ("based", "powered", "driven") else head


def _gives_example(preposition: Word) -> bool:
    """'chatbots such as [Claude]'."""
    introduces = preposition.text in ("like", "including") or preposition.previous.text == "such"
    return introduces and preposition.head.is_noun


def _takes_part(preposition: Word) -> bool:
    """'most of the [models]'."""
    return preposition.text == "of" and preposition.head.lemma in PARTITIVES
