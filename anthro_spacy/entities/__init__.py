"""The rules that find AI mentions."""

import re
from collections.abc import Iterable

TERMS = re.compile(
    r"(?<!\w)(?:(?:large |vision-)?language models?|artificial intelligence"
    r"|(?:(?-i:AI) |conversational |dialogue |neural )?(?:models?|systems?|agents?|algorithms?)"
    r"|neural networks?|(?:generative |conversational )?(?-i:AI)|L?LMs?|chatbots?|(?:ro)?bots?"
    r"|classifiers?|ChatGPT|GPT-[\d.]*\do?|BERT|Claude|Gemini|Copilot|Siri|Alexa)(?!\w)",
    re.IGNORECASE,
)


def may_hold_mention(text: str, extra_terms: Iterable[str] = ()) -> bool:
    """False only if the ruler would find nothing in the text."""
    return bool(extra_terms) or bool(TERMS.search(text))
