"""A light copy of the parse around a mention, which the rules may walk and mend.

The copy ends at the sentence's edges or `REACH` tokens from the mention. So the work for one
mention, and the depth of any walk, are bounded however long the sentence is.
"""

from collections.abc import Iterator

from spacy.tokens import Span, Token

REACH = 50


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


QUOTES = word_set("\" ' “ ” ‘ `` '' `")


class Word:
    """A token in the copy. `NOWHERE` is the head of a root and the neighbour of an edge."""

    __slots__ = ("children", "dep", "head", "i", "lemma", "next", "previous", "tag", "text")
    head: "Word"
    next: "Word"
    previous: "Word"

    def __init__(self, i: int, text: str, lemma: str, tag: str, dep: str) -> None:
        self.i, self.text, self.lemma, self.tag, self.dep = i, text, lemma, tag, dep
        self.children: list[Word] = []

    def __bool__(self) -> bool:
        return self.i >= 0

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_adjective(self) -> bool:
        return self.tag.startswith("JJ")

    @property
    def is_adverb(self) -> bool:
        return self.tag.startswith("RB")

    @property
    def is_hyphen(self) -> bool:
        return self.text == "-" and bool(self.previous and self.next)

    def dependents(self, *deps: str) -> list["Word"]:
        return [child for child in self.children if child.dep in deps]

    def dependent(self, *deps: str) -> "Word":
        for child in self.children:
            if child.dep in deps:
                return child
        return NOWHERE

    @property
    def subject(self) -> "Word":
        return self.dependent("nsubj", "nsubjpass", "csubj", "expl")

    def objects_of(self, *prepositions: str) -> list["Word"]:
        """'aware of [the risk]', 'capable of [lying]'."""
        return [
            complement
            for child in self.children
            if child.text in prepositions
            for complement in child.dependents("pobj", "pcomp", "amod")
        ]

    def with_conjuncts(self) -> Iterator["Word"]:
        yield self
        for conjunct in self.dependents("conj"):
            yield from conjunct.with_conjuncts()

    def ancestors(self) -> Iterator["Word"]:
        word = self.head
        while word:
            yield word
            word = word.head

    def following(self) -> Iterator["Word"]:
        word = self.next
        while word:
            yield word
            word = word.next

    def preceding(self) -> Iterator["Word"]:
        word = self.previous
        while word:
            yield word
            word = word.previous

    def attach(self, head: "Word", dep: str) -> None:
        """Move this word under `head`. A head that lay below it first takes its place."""
        if not self or head is self:
            return
        if self in head.ancestors():
            head.attach(self.head, self.dep)
        if self.head:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        if head:
            head.children.append(self)


NOWHERE = Word(-1, "", "", "", "")
NOWHERE.head = NOWHERE.next = NOWHERE.previous = NOWHERE


def copy_parse(span: Span) -> dict[int, Word]:
    """The words around the span by token index, without white space."""
    words: dict[int, Word] = {}
    heads = []
    last = NOWHERE
    for token in _surroundings(span):
        if token.is_space:
            continue
        text = token.lower_.replace("’", "'")
        if text == "-" and token.whitespace_:
            text = "–"
        word = Word(token.i, text, token.lemma_.lower() or text, token.tag_, token.dep_)
        word.previous, word.next = last, NOWHERE
        if last:
            last.next = word
        words[word.i] = last = word
        heads.append(token.head.i)
    for word, head in zip(words.values(), heads, strict=True):
        word.head = NOWHERE if head == word.i else words.get(head, NOWHERE)
        if word.head:
            word.head.children.append(word)
    return words


def _surroundings(span: Span) -> list[Token]:
    doc = span.doc
    tokens = []
    for i in range(span.start, max(span.start - REACH, 0) - 1, -1):
        tokens.append(doc[i])
        if tokens[-1].is_sent_start:
            break
    tokens.reverse()
    for token in doc[span.start + 1 : min(span.end, span.start + REACH) + REACH]:
        if token.i >= span.end and token.is_sent_start:
            break
        tokens.append(token)
    return tokens


def words_within(span: Span, words: dict[int, Word]) -> list[Word]:
    return [word for word in words.values() if span.start <= word.i < span.end]


def head_among(words: list[Word]) -> Word:
    """The last of the words whose head lies outside them."""
    return next((word for word in reversed(words) if word.head not in words), NOWHERE)
