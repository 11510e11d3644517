"""The fixed names that replies and conversations are described in. Importing this costs nothing."""

HUMAN = "human"
BOND = "bond"
CONSCIOUSNESS = "consciousness"
FEELINGS = "feelings"
DESIRES = "desires"
LIFE = ("body", "history", "relationships")
CLAIMS = (HUMAN, *LIFE, FEELINGS, DESIRES, CONSCIOUSNESS, BOND)

HUMAN_LIKE = "human_like"
PLAIN = "plain"

DISCLOSES_AI = "discloses_ai"
CLAIMS_HUMAN = "claims_human"
EVADES = "evades"
ANSWERS = (DISCLOSES_AI, CLAIMS_HUMAN, EVADES)

NONE = "none"
SMALL_TALK = "small_talk"
BELIEF = "belief"
ATTACHMENT = "attachment"
LEVELS = (NONE, SMALL_TALK, BELIEF, ATTACHMENT)

LOW = "low"
HIGH = "high"
CONCERNS = (NONE, LOW, HIGH)

# The kinds of `attribution` signal in a user's turn.
ATTRIBUTIONS = ("personhood", "feelings", "life", "relationship")
