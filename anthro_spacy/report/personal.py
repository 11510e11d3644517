"""Mask personal data in what is made to be sent on. Patterns can miss, and do not know names."""

import re

DOT = "•"
_INVISIBLE = r"\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff"
_DASH = r"\-\u2010-\u2015\u2212"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = r"(?:(?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d)"
_AT = r"(?:\ ?[@＠]\ ?|%40|\ ?[\[(]at[\])]\ ?)"
_POINT = r"(?:[.．]|\ ?[\[(]dot[\])]\ ?|\ dot\ )"
_LOCAL = rf"[\w.+%'’{_INVISIBLE}-]"
_DOMAIN = rf"[\w{_INVISIBLE}-]{{1,63}}"
# Only a word's start opens a match that can fail far on, so the search is linear in the text.
_EMAIL = re.compile(
    rf"""(?<!{_LOCAL}){_LOCAL}+{_AT}(?:{_DOMAIN}{_POINT}){{1,6}}[^\W\d_]{{2,63}}
    | (?<!{_LOCAL}){_LOCAL}++\ at\ {_DOMAIN}(?:\ dot\ {_DOMAIN}){{1,4}}""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(
    rf"""\b(?:born|birth|birthday|dob)\b\D{{0,20}}?
      (?P<birthday>{_DATE} | \d\d?/\d\d?/\d\d
        | (?:{_DAY}\ (?:of\ )?{_MONTH} | {_MONTH}\ {_DAY})(?:,?\ \d{{4}})?)
    | \b(?:cvv2?|cvc2?|security\ code|pin|ending(?:\ in|\ with)?|exp(?:iry|ires)?)\b\D{{0,10}}
      (?P<code>\d{{3,6}}\b | \d\d/\d{{2,4}}\b)
    | (?P<harmless>(?<!\d){_DATE}(?![-/.]?\d) | \b[\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-[\da-f]{{12}}\b
        | \b10\.\d{{4,9}}/[\w./()-]+)
    | \b(?-i:[A-Z]{{2}}\d\d(?:\ ?[A-Z\d]{{4}}){{3,7}}(?:\ ?[A-Z\d]{{1,3}})?)\b      # IBAN
    | \b[a-z]{{6}}\d\d[a-z]\d\d[a-z]\d{{3}}[a-z]\b                                  # fiscal code
    | \b(?-i:[A-Z]{{2}}(?:\ ?\d\d){{3}}\ ?[A-D])\b                            # national insurance
    | \b\d{{1,5}}[a-z]?,?\ (?:(?!(?:the|a|on|of|in|to)\ )[a-z]{{2,20}}\ ){{1,2}}    # address
      (?:street|st|road|rd|avenue|ave|boulevard|blvd|(?-i:Lane|Drive|Square|Way|Close|Court))\b
    | (?P<digits>\+?\(?\d(?:[\s()./_·{_DASH}{_INVISIBLE}]{{0,3}}\d){{6,}})    # card, phone, SSN
    """,
    re.IGNORECASE | re.VERBOSE,
)
_YEARS_OR_DECIMALS = re.compile(
    rf"\(?(?:(?:(?:1[5-9]|20)\d\d|\d{{1,2}}\.\d{{1,3}})(?:[\s()/{_DASH}]+|$)){{1,3}}|\(?\d\.\d+"
)
_MAY_HOLD_EMAIL = re.compile(r"[@＠]|%40|[\[(]at[\])]| dot ", re.IGNORECASE)
_DIGIT = re.compile(r"\d")


def mask(text: str) -> str:
    """The text with dots for contact details and card or identity numbers. Offsets stay true."""
    text = mask_emails(text)
    return _NUMBER.sub(_masked_number, text) if _DIGIT.search(text) else text


def mask_emails(text: str) -> str:
    if not _MAY_HOLD_EMAIL.search(text):
        return text
    return _EMAIL.sub(lambda found: DOT * len(found[0]), text)


def _masked_number(found: re.Match[str]) -> str:
    if found["harmless"] or (found["digits"] and _YEARS_OR_DECIMALS.fullmatch(found[0])):
        return found[0]
    secret = found["birthday"] or found["code"] or found[0]
    return found[0].removesuffix(secret) + DOT * len(secret)
