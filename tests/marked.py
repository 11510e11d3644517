"""Sentences that mark a mention as `[[...]]` and its cues as `{{...}}`."""

import re

_MARK = re.compile(r"\[\[(?P<mention>.*?)\]\]|\{\{(?P<cue>.*?)\}\}", re.DOTALL)


def unmark(marked):
    """The plain text, then the character offsets of its mentions and of its cues."""
    offsets = {"mention": [], "cue": []}
    for earlier, mark in enumerate(_MARK.finditer(marked)):
        start = mark.start() - 4 * earlier
        offsets[mark.lastgroup].append((start, start + len(mark[mark.lastgroup])))
    return _MARK.sub(lambda mark: mark[mark.lastgroup], marked), offsets["mention"], offsets["cue"]


def marked_doc(nlp, marked):
    """An unprocessed Doc with the mentions given, and the spans marked as cues."""
    text, mentions, cues = unmark(marked)
    doc = nlp.make_doc(text)
    doc.spans["ai_entities"] = [doc.char_span(*at, alignment_mode="expand") for at in mentions]
    return doc, [doc.char_span(*at, alignment_mode="expand") for at in cues]
