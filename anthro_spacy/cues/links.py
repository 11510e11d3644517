"""What a rule finds: a word, and how the sentence ties it to the mention."""

from typing import NamedTuple

from .tree import NOWHERE, Word

VERB_SUBJECT = "verb_subject"
VERB_OBJECT = "verb_object"
ADJECTIVE = "adjective"
ROLE = "role"
GENITIVE = "genitive"
COMPARISON = "comparison"

# What the word is to the mention, which decides the sense that is looked up. It can differ
# from the structure: 'deceived by [the model]' is a verb object in which the mention acts.
DOES = "does"
UNDERGOES = "undergoes"
IS = "is"
ACTS_AS = "acts_as"
HAS = "has"
RESEMBLES = "resembles"


class Link(NamedTuple):
    word: Word
    structure: str
    relation: str
    # The preposition in 'talk to [the model]', or the word that opens a comparison.
    via: Word = NOWHERE
