"""Mend the mistakes that a small parser makes around the names of AI systems."""

from spacy.tokens import Span

from .tree import NOWHERE, Word, copy_parse, head_among


def read_mention(mention: Span) -> tuple[Word, dict[int, Word]]:
    """The mention as one noun in a mended copy of the parse, and all the words of the copy."""
    if not len(mention):
        return NOWHERE, {}
    words = copy_parse(mention)
    inside = [word for word in words.values() if mention.start <= word.i < mention.end]
    if not inside:
        return NOWHERE, words
    return _merge(inside), words


def _merge(inside: list[Word]) -> Word:
    """'[large language model]', '[Llama 3]': one noun takes the place of all the words."""
    noun = head_among(inside)
    if noun.head and any(word in inside for word in noun.ancestors()):
        noun = [word for word in noun.ancestors() if word in inside][-1]
    for word in inside:
        for child in list(word.children):
            if child not in inside:
                child.attach(noun, child.dep)
        if word is not noun:
            word.attach(NOWHERE, "")
    last = inside[-1]
    plural = last.tag == "NNS" or last.text.endswith(("lms", "ais", "gpts", "nns", "models"))
    noun.tag = "NNS" if plural else "NN"
    noun.previous, noun.next = inside[0].previous, last.next
    if noun.previous:
        noun.previous.next = noun
    if noun.next:
        noun.next.previous = noun
    return noun
