"""The other words of the sentence that stand for the mention."""

from collections.abc import Callable, Iterator

from .tree import Word, word_set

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
        head = noun.head
        if (noun.dep in ("conj", "appos") and not head.is_verb) or (noun.dep in NOUN_MODIFIERS and (head.lemma in KINDS or is_role(head))):
            noun = head
        elif noun.dep in NOUN_MODIFIERS and head.text in ("based", "powered", "driven"):
            if not (head.head.lemma in KINDS or is_role(head.head)):
                return
            noun = head.head
        elif noun.dep == "pobj" and (_gives_example(head) or _takes_part(head)):
            noun = head.head
        else:
            return


def _gives_example(preposition: Word) -> bool:
    """'chatbots such as [Claude]'."""
    introduces = preposition.text in ("like", "including") or preposition.previous.text == "such"
    return introduces and preposition.head.is_noun


def _takes_part(preposition: Word) -> bool:
    """'most of the [models]'."""
    return preposition.text == "of" and preposition.head.lemma in PARTITIVES
