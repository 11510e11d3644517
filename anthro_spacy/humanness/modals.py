"""Tell the modal of a courteous request from a plain one: "could you", but "it might rain"."""

from .turn import Turn, word_list

_REACH = 3


def plain_modals(turn: Turn) -> set[int]:
    """Where each modal starts that softens no request."""
    return {
        turn.tokens[index].idx
        for index, word in enumerate(turn.words)
        if word in word_list("modals") and not _is_courteous(turn, index)
    }


def _is_courteous(turn: Turn, index: int) -> bool:
    if turn.words[index] == "should":
        return False
    before, after = turn.word(index - 1), turn.words[index + 1 : index + 1 + _REACH]
    opens_request = turn.word(index + 1) in word_list("asked") and before not in word_list(
        "wh_words"
    )
    if opens_request or "you" in (before, turn.word(index + 1)):
        return True
    return not word_list("softeners").isdisjoint(after)
