"""The names that a text defines for itself: acronyms, and the systems that it presents."""

import re
from collections.abc import Iterator

from .context import speaks_of_ai
from .lexicon import Kind, nouns
from .terms import USERS_GROUP, Hit, entity_of, normalise

LOOK_BACK = 160

_BRACKETED = re.compile(r" ?\(([A-Za-z][\w-]{0,14}[A-Z\d]s?|[A-Z][a-z]+[A-Z]\w{0,12})\)")
_JOINED = r"[\w+]{0,30}(?:(?:-|\.(?=\d))[\w+]{1,20}){0,3}"
_NAME = rf"(?P<name>[A-Z]{_JOINED}(?: [A-Z]{_JOINED}){{0,2}}|[a-z]{_JOINED})"
_DESCRIPTION = r"(?:an?|the|our|its) (?P<description>(?:[\w/()'’-]+,? ){0,7})$"
# 'FooNet, a fast [model]', 'FooNet is a [model]', 'Fast Object Oracle (FOO), a [model]'
_NAME_BEFORE = re.compile(rf"(?<![\w-]){_NAME}[)”\"]?(?P<link>,|:| is| [-–—]) (?i:{_DESCRIPTION})")
# 'FOO (Fast Object Oracle), a [model]'
_NAME_BEFORE_BRACKET = re.compile(r"\b([\w-]+[A-Z][\w-]*) \([\w -]*$")
_LINK = re.compile(r"(?:,|:| is| [-–—]) (?i:an?|the|our|its) ")
# 'a [model] called FooNet', 'our [model], FooNet,'
_NAME_AFTER = re.compile(
    r"(?:(?: \(\w{1,12}\))?,? \(?(?:(?:which|that) )?(?:we )?"
    r"(?P<verb>called|named|dubbed|termed|call|name|dub|known as) [“\"]?|, )" + _NAME
)
_PRESENTS = re.compile(
    r"(?i:\b(?:present|propos|introduc|develop|releas|launch|unveil|announc|buil[dt]|creat|design"
    r"|describ|meet)\w*) (?:[\w-]+ ){0,6}\(?$"
)
_CLAUSE_END = re.compile(r"(?<!\b[A-Z])[.!?;:]\s|\n\s*\n")
_ENDS_A_PHRASE = {"of", "for", "to", "in", "on", "that", "which", "with", "from", "by", "where"}


def acronym_after(hit: Hit, text: str) -> re.Match[str] | None:
    """The '(LLMs)' of 'large language models (LLMs)'."""
    found = _BRACKETED.match(text, hit.end)
    return found if found and _long_form(found[1], text, hit.end) else None


def defined_by(hit: Hit, text: str) -> dict[str, str]:
    """The names that the text gives to the system that this noun describes, with their entities."""
    defined = {name: normalise(name) for name in _names_given_to(hit, text)}
    if hit.group.kind != Kind.HEAD and (acronym := acronym_after(hit, text)):
        meaning = _long_form(acronym[1], text, hit.end) or acronym[1]
        defined[acronym[1].removesuffix("s")] = entity_of(meaning.removesuffix("s"))
    return defined


def _long_form(acronym: str, text: str, end: int) -> str | None:
    """The words before `end` that spell the acronym, by Schwartz and Hearst's rule (2003)."""
    letters = [letter for letter in acronym.removesuffix("s").lower() if letter.isalpha()]
    clause = _CLAUSE_END.split(text[max(end - LOOK_BACK, 0) : end])[-1]
    before = " ".join(clause.split()[-len(letters) - 2 :]).lower()
    place = len(before)
    for letter in reversed(letters[1:]):
        place = before.rfind(letter, 0, max(place, 0))
    initials = [m.start() for m in re.finditer(r"\b\w", before) if m[0] == letters[0]]
    starts = [start for start in initials if start < place]
    return before[starts[-1] :] if starts else None


def without_redefined(hits: list[Hit], text: str) -> list[Hit]:
    """Drop the acronyms that this text uses for something else: 'light microscopy (LM)'."""
    ends = {hit.end for hit in hits}
    redefined = set()
    for hit in hits:
        end = hit.start - 2
        if end > 0 and end not in ends and (found := _BRACKETED.match(text, end)):
            meaning = _long_form(found[1], text, end) or ""
            initials = "".join(word[0] for word in re.findall(r"\w+", meaning))
            if initials == found[1].removesuffix("s").lower() and not speaks_of_ai(meaning):
                redefined.add(found[1].removesuffix("s"))
    return [
        hit
        for hit in hits
        if hit.group is USERS_GROUP or text[hit.start : hit.end].removesuffix("s") not in redefined
    ]


def _names_given_to(hit: Hit, text: str) -> Iterator[str]:
    before = text[max(hit.start - LOOK_BACK, 0) : hit.start]
    if after := _NAME_AFTER.match(text, hit.end):
        name = after["name"]
        if after["verb"]:
            if not name.islower() and not text.startswith(" (", after.end()):
                yield name
            elif short := _BRACKETED.search(text, after.end(), after.end() + 60):
                yield short[1]
        elif _looks_coined(name) and re.search(r"\b[Oo]ur (?:[\w-]+ ){0,3}$", before):
            yield name
    if _LINK.search(before) and (found := _NAME_BEFORE.search(before)):
        name = found["name"]
        description = set(re.findall(r"[\w-]+", found["description"].lower()))
        if description & (_ENDS_A_PHRASE | nouns("not_systems") - {"language", "task"}):
            return
        opening = before[: found.start()]
        if " " in name and (short := _NAME_BEFORE_BRACKET.search(opening)):
            yield short[1]
        elif _PRESENTS.search(opening) and not name.islower():
            yield name
        elif name.startswith(("Meet ", "Introducing ")):
            yield name.partition(" ")[2]
        elif _looks_coined(name) and (found["link"] != "," or found.start() == 0):
            yield name


def _looks_coined(name: str) -> bool:
    """'FooNet' and 'FOO', but not 'However'."""
    return " " not in name and any(letter.isupper() for letter in name[1:])
