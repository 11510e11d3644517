"""A conversation as plain text, in which each turn opens with "Speaker:"."""

import re
from collections import Counter
from collections.abc import Iterator

from ..format import Format
from ..limits import MAX_TEXT_CHARS
from ..record import Rows, Table
from ..source import Source
from .roles import ASSISTANT, USER, role_of

# "User: hi", "**Luna:** hi", "[12:03] Maria: hi", "3/4/24, 12:03 - Maria: hi", "You said:".
_OPENING = re.compile(
    r"(?:\[\d[^\]\n]{2,30}\] |\d[\d/.,: ]{3,22}(?:\s?[AaPp][Mm])? - )?(?:\*\*|#{1,4} )?"
    r"([^\W\d][\w.'-]{0,30}(?: [\w.'-]{1,30}){0,2}?)(?: said)?(?::\*\*|\*\*:|:)(?:\s|$)"
)
# So many lines of title and date may stand above the first turn.
_TITLE_LINES = 5


def read(source: Source) -> Iterator[Table]:
    yield Table(_turns(source, source.once(_speakers)))


def _turns(source: Source, speakers: set[str]) -> Rows:
    start, size, speaker = 0, 0, ""
    lines: list[str] = []
    for number, line in source.lines():
        opening = _OPENING.match(line)
        if opening and (opening[1] in speakers or _role(source, opening[1])):
            if speaker:
                yield start, {"role": speaker, "text": "".join(lines)}
            start, size, speaker, lines = number, 0, opening[1], []
            line = line[opening.end() :]
        if size <= MAX_TEXT_CHARS:
            lines.append(line)
            size += len(line)
    yield start, {"role": speaker, "text": "".join(lines)}


def _speakers(source: Source) -> set[str]:
    """Empty unless a chat is asked for, and this is one. A reply's own "Note:" is no speaker."""
    if not (source.options.as_chat or source.options.bots):
        return set()
    openings = [_OPENING.match(line) for line in source.opening.split("\n") if line.strip()]
    turns = Counter(opening[1] for opening in openings if opening)
    known = {name for name in turns if _role(source, name)}
    if {USER, ASSISTANT} <= {_role(source, name) for name in known}:
        speakers = known
    elif all(openings):
        speakers = set(turns)
    else:
        speakers = known | {name for name, count in turns.items() if count > 1 or len(turns) == 2}
    is_begun = any(opening and opening[1] in speakers for opening in openings[: _TITLE_LINES + 1])
    return speakers if len(speakers) > 1 and is_begun else set()


def _role(source: Source, name: str) -> str | None:
    # In "Customer service tips:" and the like, a role's word only starts a heading.
    is_label = " " not in name or name in source.options.bots
    return role_of(name, "role", source.options.bots) if is_label else None


FORMAT = Format(
    read=read,
    is_table=True,
    opening=lambda source: source.suffix in (".md", ".markdown") and source.once(_speakers),
    sign=lambda source: source.once(_speakers),
)
