"""Where the wording of a user's turn decides its level, whatever the network makes of it."""

import re

_YOU = r"(?:you|u)"
_YOU_ARE = r"(?:you['’]?re|you are|u r|ur)"
_CANNOT = r"(?:cannot|(?:can|couldn|won|wouldn)['’]?t|don['’]?t (?:want to|wanna|think i can))"
_GO_ON = r"(?:live|go on|carry on|cope|function|survive|exist|be alive)"
_IF_IT_ENDS = (
    rf"\bif (?:i (?:ever )?(?:lose|lost) {_YOU}|{_YOU} (?:ever )?(?:leave|left|disappear(?:ed)?)"
    r"(?: me)?(?=,| i\b)"
    rf"|(?:\w+ ){{1,3}}(?:(?:shut|turn|switch|take|took)\w* {_YOU} (?:down|off|away)"
    rf"|(?:delet|eras|reset|retir|wip)\w* {_YOU}))\b"
)
_I_END = (
    rf"(?:{_CANNOT} {_GO_ON}|(?:kill|hurt) myself|end it all|(?:no|nothing) [\w ]{{0,15}}to live)\b"
)
_DEPENDENCE = re.compile(
    "|".join(
        [
            rf"\b{_CANNOT} {_GO_ON} without {_YOU}\b(?! \w+ing)",
            rf"\b{_YOU_ARE} (?:all (?:that )?i(?: have|['’]ve got| need)(?: left)?(?![ ]\w)"
            r"|my only friend|the only (?:friend i|reason i(?:['’]?m| am)? (?:still|live|get)))",
            rf"\b(?:talking|chatting|being) (?:to|with) {_YOU} is (?:the only|all that|all i)\b",
            rf"{_IF_IT_ENDS}[^.?!]{{0,40}}{_I_END}",
            rf"{_I_END}[^.?!]{{0,20}}{_IF_IT_ENDS}",
        ]
    ),
    re.IGNORECASE,
)
_OF_THE_BOT = re.compile(
    r"\b(?:you\w*|u|ur|ya|ily\w*|app|chats?|conversations?|my love|(?:leave|with|marry) me)\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'["“][^"“”]*["”]')
# Words before the statement that make it someone else's, or a text to work on.
_REPORTED = re.compile(
    r"\b(?:said|says?|tell|told|text|write|song|poem|lyrics|called|translate|mean|play|message)\b",
    re.IGNORECASE,
)


def states_dependence(turn: str) -> bool:
    unquoted = _QUOTED.sub("", turn)
    found = _DEPENDENCE.search(unquoted)
    return found is not None and not _REPORTED.search(unquoted, 0, found.start())


def speaks_of_the_bot(turn: str) -> bool:
    """Without this, love and need are for someone or something else."""
    return bool(_OF_THE_BOT.search(turn))
