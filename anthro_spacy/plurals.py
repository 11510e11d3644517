"""Regular English plurals, for term lists and for messages."""

import re


def plural(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if re.search("[^aeiou]y$", word) else word + "s"


def counted(number: int, noun: str) -> str:
    """'1 record', '1,200 copies'."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"
