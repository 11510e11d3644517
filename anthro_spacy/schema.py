"""The fixed names that results are written in. Importing this costs nothing."""

ENTITIES_KEY = "ai_entities"
CUES_KEY = "anthro_cues"
AI_LABEL = "AI"
MASK = "<mask>"

ANTHROPOMORPHIC = "anthropomorphic"
INCONCLUSIVE = "inconclusive"
NOT_ANTHROPOMORPHIC = "not_anthropomorphic"
# In the order of AnthroSet's label numbers.
LABELS = (NOT_ANTHROPOMORPHIC, ANTHROPOMORPHIC, INCONCLUSIVE)

NAMED = "named"
DESCRIBED = "described"
PRONOUN = "pronoun"
FORMS = (NAMED, DESCRIBED, PRONOUN)

CLASSIFIER = "classifier"
ATYPICAL_ANIMACY = "atypical_animacy"
ANTHROSCORE = "anthroscore"

CATEGORIES = (
    "mental_states",
    "knowledge",
    "reasoning",
    "judgment",
    "planning",
    "agency",
    "communication",
    "support",
    "candidness",
    "affability",
    "relationships",
    "emotions",
    "self_expression",
    "perception",
)
