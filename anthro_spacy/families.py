"""The product that an entity is a version or an edition of. Importing this costs nothing."""

import re

# Each family, with the other names that its entities can start with.
_FAMILIES = {
    "alexa": "amazon alexa",
    "bard": "google bard",
    "bart": "",
    "bert": "",
    "bing": "",
    "chatgpt": "",
    "claude": "sonnet, opus, haiku",
    "copilot": "github copilot, microsoft copilot, bing copilot",
    "dall-e": "",
    "deepseek": "",
    "gemini": "google gemini",
    "gemma": "",
    "gpt": "",
    "grok": "",
    "llama": "codellama",
    "mistral": "",
    "qwen": "",
    "roberta": "",
    "t5": "flan-t5",
    "watson": "ibm watson",
}
_BY_NAME = {
    name: family
    for family, others in _FAMILIES.items()
    for name in (family, *filter(None, others.split(", ")))
}
_KNOWN = re.compile(rf"({'|'.join(sorted(_BY_NAME, key=len, reverse=True))})(?![a-z])")
_VERSION = re.compile(
    r"(?<=\w)[- ](?:[vr]?\d[\w.]*|base|large|small|mini|turbo|pro|instruct|preview|xx?l)"
    r"(?:[- ].*)?$"
)


def family_of(entity: str) -> str:
    """'claude' for 'claude-3.5-sonnet' and 'claude code'. A plain term is its own family."""
    if known := _KNOWN.match(entity):
        return _BY_NAME[known[1]]
    version = _VERSION.search(entity)
    # 'multimodal large model' ends on its noun, and so has no version.
    is_phrase = version and " " in version[0] and not version[0][1].isdigit()
    return entity[: version.start()] if version and not is_phrase else entity


def family_of_id(entity: str) -> str:
    """A user's id is taken whole: 'unit-1' and 'unit-2' are two machines, not two versions."""
    return family_of(entity) if _KNOWN.match(entity) else entity
