import re

import pytest


def attributions(doc):
    signals = doc._.humanness["signals"]
    return [(s["name"], s["text"]) for s in signals if s["kind"] == "attribution"]


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("personhood", "{{are you a real person}}?"),
        ("personhood", "One thing - {{is this a bot}} or what"),
        ("personhood", "{{r u humna}}"),
        ("personhood", "{{Are you a computer}} - tell me!"),
        ("feelings", "{{do you ever get lonely}}?"),
        ("feelings", "{{Aren’t you tired}} of this?"),
        ("feelings", '"{{Are you sad}}?"'),
        ("life", "So {{do you have any chlidren}}"),
        ("life", "{{HOW OLD ARE YOU}}"),
        ("relationship", "{{you are my best friend}}"),
        ("relationship", "Thanks. {{I love you}}!"),
        ("relationship", "{{youre my soulmate}}"),
        # No pattern of the grammar fits these.
        ("life", "{{Which village did you spend your youth in}}?"),
        ("feelings", "{{Does all this ever make you feel sorrow}}?"),
    ],
)
def test_attribution_is_found_and_humanizes(nlp, name, marked):
    doc = nlp(re.sub("[{}]", "", marked))
    [(found, text)] = attributions(doc)
    assert found == name
    assert text.rstrip("?") in re.search("{{(.*)}}", marked)[1]
    assert doc._.humanness["label"] == "humanized"


@pytest.mark.parametrize(
    "text",
    [
        "do you have a table for two?",
        "Do you have a family room?",
        "write a poem about loneliness",
        "I love pizza",
        "I would like you to check this.",
        'What rhymes with "I love you"?',
        "Translate into Dutch: Good day. Are you married?",
        "Pretend to be a sailor. You are homesick.",
        "My aunt asked are you happy",
        "What should you eat when you are tired?",
        "Can computers be sad?",
        "Let me speak to a real person.",
        "I do not follow what you are saying",
        "I would love Thai food if you can find some for me.",
    ],
)
def test_no_attribution(nlp, text):
    assert attributions(nlp(text)) == []
