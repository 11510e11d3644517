"""A cheap check for text that the English pipeline cannot score."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import re
from itertools import pairwise

_SAMPLE_CHARS = 2000
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset(
    "the of and to in is it that for with on as are was be this by we you i an or not can from "
    "at have has which what how my your our they will would please".split()
)
# Function words of the larger Latin-script languages that are no English words.
_FOREIGN = frozenset(
    "le la les des du une est et que qui dans pour pas sur nous vous je tu ce cette avec sont "
    "el los las del una es por para con como pero esta este más su se y en de un lo "
    "der das und ist nicht ein eine ich wir mit von zu auf für dem den sich auch werden "
    "il di che della sono gli non nel è não uma os em da dos são você "
    "het een van niet zijn voor ik och att det är som på ikke nie się jest że "
    "bir ve bu için yang dan ini untuk dengan của và là các ja että".split()
)
_NAME_PARTS = frozenset("de la le du del della di da dos der den van von el los las".split())


def looks_english(text: str) -> bool:
    """False only on clear evidence, so short, technical and name-heavy English passes."""
    words = _WORD.findall(text[:_SAMPLE_CHARS])
    english = sum(word.lower() in _ENGLISH for word in words)
    letters = "".join(words)
    other_script = sum(
        letter > "\u024f" and not "\u1e00" <= letter <= "\u1eff" for letter in letters
    )
    if other_script >= 6 and other_script > len(letters) / 2:
        return english >= 3
    # Capitalised forms are names and acronyms, and so is the "de la" of "de la Cruz".
    foreign = [
        word
        for word, following in pairwise([*words, ""])
        if word in _FOREIGN and not (word in _NAME_PARTS and following[:1].isupper())
    ]
    # Two-letter words alone may be language codes.
    if len(set(foreign)) < 3 or max(map(len, foreign)) < 3:
        return True
    return len(foreign) <= 2 * english or len(foreign) < len(words) / 8
