"""What databases and web sites do to the text in a field, undone."""

# Word lists read better as one string.
# ruff: noqa: SIM905

import html
import html.entities
import re
import unicodedata

_PLACEHOLDER = re.compile(r"\\?\[ ?(?:removed|deleted)(?: by [\w ]{1,40})? ?\\?\]", re.I)
_NO_ABSTRACT = re.compile(
    r"\[?(?:no abstract(?: is)?(?: available| provided)?|(?:abstract |none )?(?:not |un)?available"
    r"|n/?a|nan|null|none)\.?\]?",
    re.I,
)
_ACCENT_RUN = re.compile(r"[^\w\x00-\x7f]{200}")

_ENTITY = re.compile(r"&(?:amp;)*+(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});|&(?:amp;)++")
_TAG = re.compile(r"</?([A-Za-z][\w:.-]*+)(?:\s++[\w:-]++\s*+=[^<>]*+|\s*+)/?>")
_CDATA = re.compile(r"\s*<!\[CDATA\[(.*)\]\]>\s*", re.S)
_BLOCKS = frozenset(
    "p div br hr li ul ol dl dt dd blockquote pre h1 h2 h3 h4 h5 h6 table tr td th section article "
    "figure figcaption aside html body sec title abstract abstracttext list list-item break".split()
)
_INLINE = frozenset(
    "a b i u s em strong span sub sup inf small code font mark cite q tt del ins abbr italic bold "
    "sc scp underline monospace ext-link uri xref named-content styled-content inline-formula "
    "tex-math alternatives email strike img".split()
)
# Headings within an abstract, and elements whose content is no prose.
_NOT_PROSE = re.compile(r"(?:\w+:)?(?:title|tex-math|annotation|script|style|pre)")

_NOTICE_CHARS = 1000
# Each of these starts a notice wherever it stands.
_NOTICE = re.compile(
    r"(?i:\((?:APA )?Psyc\w{4,8} Database Record|(?:APA )?Psyc\w{4,8} Database Record (?:\(c\)|©))"
    r"|(?:\(English\) )?\[(?i:(?:abstract )?from (?:author|publisher)|copyright\b[^\]]{0,60}"
    r"|(?:publication|author) abstract)\]|\(Copyright applies to all Abstracts"
    r"|(?<=[.!?] )Copyright (?:[A-Z][\w.,&()-]* ){1,6}(?:19|20)\d\d\.?$"
    r"|Copyright of .{1,300}? is the property of .{1,200}? (?:and its content|and may not)"
    r"|(?<=[.!?] )(?:This article is protected by copyright|All rights reserved\.?$)"
)
# These may start one, or an ordinary sentence.
_COPYRIGHT = re.compile(
    r"(?:(?<=[.!?)\]\"”]) ?|(?= [©Ⓒ] ?\d{4}) )[(\[]?"
    r"(?:(?:Crown )?(?i:Copyright):? ?(?P<sign>[©Ⓒ]|\([cC]\))|(?P<mark>[©Ⓒ])"
    r"|(?:(?:Crown )?(?i:Copyright):?|\([cC]\))(?= ?\d{4}\b))[\d ,.–-]*"
)
_HOLDER_WORDS = frozenset(
    "by the of and for on behalf et al de der van von für author authors s owner its "
    "all rights reserved "
    "under exclusive licence license licensee to part published an a division in trading as".split()
)
_RIGHTS = re.compile(r"rights reserved|published by|exclusive licen[cs]e", re.I)


def clean_text(text: str) -> str:
    """Without markup and escapes. Empty if it only says that the text was taken down."""
    text = _unescaped(text)
    wrapped = _CDATA.fullmatch(text)
    text = without_markup(wrapped[1] if wrapped else text).strip()
    return "" if _PLACEHOLDER.fullmatch(text) else text


def clean_abstract(text: str) -> str:
    """One line, without the publisher's closing notice. Empty if it only says there is none."""
    text = " ".join(clean_text(text).split())
    if _NO_ABSTRACT.fullmatch(text):
        return ""
    if notice := _NOTICE.search(text, max(0, len(text) - 2 * _NOTICE_CHARS)):
        text = text[: notice.start()].rstrip()
    for mark in _COPYRIGHT.finditer(text, max(0, len(text) - _NOTICE_CHARS)):
        if _starts_notice(text, mark):
            return text[: mark.start()]
    return text


def clean_turn(text: str) -> str:
    """What people type into a chat is literal, but help desks store each turn as HTML."""
    return clean_text(text) if text.startswith(("<p>", "<div")) and text.endswith(">") else text


def composed(text: str) -> str:
    """macOS stores "é" as two characters, which the models would read as another word."""
    # Sorting an endless run of accents takes quadratic time, and no word has one.
    if text.isascii() or _ACCENT_RUN.search(text):
        return text
    return unicodedata.normalize("NFC", text)


def without_markup(text: str) -> str:
    """Text that only speaks of tags, or holds a placeholder such as <mask>, stays as it is."""
    tags = list(_TAG.finditer(text))
    names = {tag[1].lower() for tag in tags}
    if not any(tag[0][1] == "/" or tag[1].lower() in ("p", "br") for tag in tags):
        return text
    is_document = not text[: tags[0].start()].strip() and _is_block(tags[0][1].lower())
    if not is_document and any(":" not in name for name in names - _BLOCKS - _INLINE):
        return text
    parts, start, hidden_by = [], 0, None
    closed = {tag[1].lower() for tag in tags if tag[0][1] == "/"}
    for tag in tags:
        name, is_end = tag[1].lower(), tag[0][1] == "/"
        if not hidden_by:
            parts += [text[start : tag.start()], "\0" if _is_block(name) else ""]
            if _NOT_PROSE.fullmatch(name) and name in closed and not tag[0].endswith("/>"):
                hidden_by = None if is_end else name
        elif is_end and name == hidden_by:
            hidden_by = None
        start = tag.end()
    blocks = re.sub(r"<!--[^<>]*-->", "", "".join([*parts, text[start:]])).split("\0")
    return "\n".join(filter(None, (" ".join(block.split()) for block in blocks)))


def _is_block(name: str) -> bool:
    return name.rpartition(":")[2] in _BLOCKS


def _unescaped(text: str) -> str:
    """However often it was escaped. Only whole entities count, so "&copy=1" stays."""

    def character(entity: re.Match[str]) -> str:
        name = entity[1] or "amp"
        if name[0] == "#":
            return html.unescape(f"&{name};")
        return html.entities.html5.get(f"{name};", f"&{name};")

    return _ENTITY.sub(character, text)


def _starts_notice(text: str, mark: re.Match[str]) -> bool:
    """A notice goes on with its holder's name, and a sentence with a verb."""
    rest = text[mark.end() :]
    words = re.findall(r"[^\W\d_]+", re.split(r"(?<=[a-z]{2})[.!?] ", rest)[0])
    is_name = [not word.islower() or word in _HOLDER_WORDS for word in words]
    if mark["sign"] or (mark["mark"] and re.search(r"\d{4}", mark[0])):
        return True
    if mark["mark"]:
        return all(is_name[:1])
    if "(c)" in mark[0] and "(b)" in text[: mark.start()] and not _RIGHTS.search(rest):
        return False
    return all(is_name[:2] if _RIGHTS.search(rest) else is_name)
