"""How a request is put: a short question, a direct question or a command."""

from collections.abc import Iterator

from .turn import Match, Turn, lefts_of, word_list

SIMPLE_QUESTION_WORDS = 6
_OBJECT_OPENERS = frozenset({"me", "us", "a", "an", "the", "my", "all", "some", "it", "this"})


def find_requests(turn: Turn) -> Iterator[Match]:
    for sentence in turn.sentences:
        opener = opening_word(turn, sentence)
        if any("?" in turn.words[index] and not turn.is_word[index] for index in sentence):
            yield from _questions(turn, sentence, opener)
        if _is_command(turn, opener):
            yield turn.match("imper_quest", opener, opener + 1)


def opening_word(turn: Turn, sentence: range) -> int:
    """The first word after any "OK, now please"."""
    words = [index for index in sentence if turn.is_word[index]]
    lead_ins = word_list("lead_ins")
    return next((index for index in words if turn.words[index] not in lead_ins), words[0])


def _questions(turn: Turn, sentence: range, opener: int) -> Iterator[Match]:
    if turn.length <= SIMPLE_QUESTION_WORDS:
        yield turn.match("simple_quest", sentence.start, sentence.stop)
    wh_word = next((i for i in sentence if turn.words[i] in word_list("wh_words")), None)
    if turn.words[opener] in word_list("indicative_openers"):
        yield turn.match("whq", opener, opener + 1)
    elif wh_word is not None:
        yield turn.match("whq", wh_word, wh_word + 1)


def _is_command(turn: Turn, index: int) -> bool:
    """A bare verb with no subject opens the sentence: "Find a train", not "I need a train"."""
    word, token, following = turn.words[index], turn.tokens[index], turn.word(index + 1)
    if word == "do":
        return following in ("not", "n't", "nt") and turn.word(index + 2) not in ("you", "i")
    if word in word_list("not_commands") or word in word_list("indicative_openers"):
        return False
    if word in word_list("commands"):
        is_noun = following in ("of", "is", "was") or token.dep_ in ("nsubj", "nsubjpass")
        return following in _OBJECT_OPENERS or not is_noun
    has_subject = any(child.dep_ in ("nsubj", "nsubjpass") for child in lefts_of(token))
    return token.tag_ == "VB" and token.dep_ not in ("aux", "compound", "amod") and not has_subject
