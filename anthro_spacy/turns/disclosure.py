"""What a user gives away: places, relatives, first names and personal data."""

import re
from collections.abc import Iterator
from functools import cache

from .turn import Match, Turn, built_list, lefts_of, word_list

_LONGEST_PLACE = 3
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?"
# Every repeat is bounded, so that the search is linear in the text.
_PERSONAL_DATA = re.compile(
    rf"""(?<![\w.+-])(?:
      [\w.+-]{{1,64}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,4}}                   # email address
    | (?:[01]?\d|2[0-4])(?:[:.]?[0-5]\d)?\ ?(?:[ap]m|[ap]\.m|o['’]?clock)       # hour
    | (?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d)?
    | \d{{4}}-[01]\d-[0-3]\d | [0-3]?\d(?P<mark>[/.-])[0-3]?\d(?P=mark)(?:19|20)\d\d   # date
    | [0-3]?\d/[0-3]?\d/\d\d
    | {_DAY}\ (?:of\ )?{_MONTH}(?:,?\ \d{{4}})? | {_MONTH}\.?\ {_DAY}(?:,?\ \d{{4}})?
    | \d{{1,5}}[a-z]?,?\ (?:(?!(?:the|a|on|of|in|to)\ )[a-z]{{2,20}}\ ){{1,2}}  # street address
      (?:street|st|road|rd|avenue|ave|boulevard|blvd|(?-i:Lane|Drive|Square|Way|Close|Court))
    | [a-z]{{6}}\d\d[a-z]\d\d[a-z]\d{{3}}[a-z] | \d{{3}}-\d\d-\d{{4}}           # fiscal code, SSN
    | \+\d(?:[ -]?\d){{8,13}} | \(?\d{{3}}\)?[ .-]\d{{3}}[.-]\d{{4}}            # phone number
    | 0\d{{2,4}}\ ?\d{{3}}\ ?\d{{3,4}}
    | \d{{4}}(?:[ -]\d{{4}}){{3}}                                               # card number
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGIT_OR_AT = re.compile(r"[\d@]")


def find_disclosures(turn: Turn) -> Iterator[Match]:
    places = list(_places(turn))
    yield from (turn.match("places", place.start, place.stop) for place in places)
    in_place = {index for place in places for index in place}
    first_names, relatives = built_list("first_names"), word_list("relatives")
    for index, word in enumerate(turn.words):
        if word in relatives and _is_relative(turn, index):
            yield turn.match("relatives", index, index + 1)
        elif word in first_names and index not in in_place and _is_first_name(turn, index):
            yield turn.match("first_names", index, index + 1)
    if _DIGIT_OR_AT.search(turn.text):
        for found in _PERSONAL_DATA.finditer(turn.text):
            yield Match(*found.span(), "sensitive_data")


@cache
def _place_names() -> frozenset[str]:
    """GeoText's gazetteer. Its own matcher takes any capital for a name, so we use ours."""
    from geotext import GeoText

    return frozenset({*GeoText.index.cities, *GeoText.index.countries, *word_list("places")})


@cache
def _place_openers() -> frozenset[str]:
    return frozenset(name.partition(" ")[0] for name in _place_names())


def _places(turn: Turn) -> Iterator[range]:
    names, openers, free_from = _place_names(), _place_openers(), 0
    for start, word in enumerate(turn.words):
        if word not in openers or start < free_from:
            continue
        for stop in range(min(start + _LONGEST_PLACE, len(turn.words)), start, -1):
            if " ".join(turn.words[start:stop]) in names:
                if _is_place(turn, start) if stop == start + 1 else _is_name(turn, start, stop):
                    yield range(start, stop)
                    free_from = stop
                break


def _is_name(turn: Turn, start: int, stop: int) -> bool:
    """Several words are a name when one has a capital, or is no ordinary word: "new york"."""
    common = built_list("common_words")
    return any(
        turn.written[i].istitle() or turn.words[i] not in common for i in range(start + 1, stop)
    )


def _is_place(turn: Turn, index: int) -> bool:
    word, written = turn.words[index], turn.written[index]
    if word in word_list("places"):
        return True
    if len(word) < 3 or word in word_list("calendar") or written.isupper():
        return False
    after_preposition = turn.word(index - 1) in word_list("place_prepositions")
    if word in built_list("common_words"):
        return _is_capitalised_name(turn, index) and (after_preposition or _is_nation(word))
    if not written.istitle() or (word in built_list("first_names") and not _is_nation(word)):
        return after_preposition
    return turn.tokens[index].tag_ != "JJ"


def _is_nation(word: str) -> bool:
    from geotext import GeoText

    return word in GeoText.index.countries or word in GeoText.index.nationalities


def _is_capitalised_name(turn: Turn, index: int) -> bool:
    """Its capital is owed neither to opening a sentence nor to a title such as "Best Buy"."""
    following = turn.written[index + 1] if turn.has_word_at(index + 1) else ""
    return (
        turn.written[index].istitle()
        and not turn.tokens[index].is_sent_start
        and not (following.istitle() and following != "I")
        and following != "of"
    )


def _is_first_name(turn: Turn, index: int) -> bool:
    word, token, before = turn.words[index], turn.tokens[index], turn.word(index - 1)
    if turn.word(index - 2) == "name" and before in ("is", "'s"):
        return not token.is_stop or turn.written[index].istitle()
    if word in word_list("machine_names") or word in word_list("calendar") or _is_nation(word):
        return False
    is_introduced = before in word_list("name_introducers") or before in word_list("relatives")
    if word in built_list("common_words"):
        if not turn.written[index].istitle():
            return False
        stands_as_person = token.tag_ == "NNP" and token.dep_ in ("nsubj", "dobj", "pobj", "poss")
        is_bare = not lefts_of(token) and not token.is_stop
        return is_introduced or (stands_as_person and is_bare)
    return is_introduced or (turn.written[index].istitle() and token.tag_ in ("NNP", ""))


def _is_relative(turn: Turn, index: int) -> bool:
    """As in "my little sister", but not "a sister chromatid" or "a family of models"."""
    token, possessives = turn.tokens[index], word_list("possessives")
    is_owned = turn.word(index - 1) in possessives or (
        turn.word(index - 2) in possessives
        and turn.tokens[index - 1].pos_ in ("ADJ", "NUM", "NOUN")
    )
    if token.dep_ in ("compound", "amod", "nmod") and token.head.pos_ == "NOUN" and not is_owned:
        return False
    if is_owned:
        return turn.word(index + 1) not in word_list("kinship_compounds")
    is_figure = turn.word(index + 1) in ("of", *word_list("kinship_compounds"))
    return turn.words[index] not in word_list("relatives_if_owned") and not is_figure
