"""Tell the modal of a courteous request from a plain one: "could you", but "it might rain"."""

from bisect import bisect_left

from .turn import Match, Turn, word_list

_REACH = 3


def is_plain_modal(turn: Turn, match: Match) -> bool:
    """Whether the match is a modal that softens no request."""
    if match.name != "conditional_vb":
        return False
    index = bisect_left(turn.tokens, match.start, key=lambda token: token.idx)
    return not _is_courteous(turn, index)


def _is_courteous(turn: Turn, index: int) -> bool:
    if turn.words[index] == "should":
        return False
    before, after = turn.word(index - 1), turn.word(index + 1)
    return (
        "you" in (before, after)
        or (after in word_list("asked") and before not in word_list("wh_words"))
        or not word_list("softeners").isdisjoint(turn.words[index + 1 : index + 1 + _REACH])
    )
