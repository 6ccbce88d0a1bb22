"""Tell how long a feature's benefits last, and free each of the words that say so."""

from __future__ import annotations

import re

from nimblebuilder.booktext.numbers import NUMBER, count_of

_SPAN = rf"(?P<count>{NUMBER}) (?P<unit>round|minute|hour)s?"
_FOR = re.compile(rf"(?i)\b(?:for|lasts?) (?:the next |up to |for )?{_SPAN}")
_A_ROUND = re.compile(r"(?i)\buntil the (?:start|end) of (?:your next|this|the current|the) turn")
_WHILE = (
    rf"(?:for (?:the next |up to )?(?:{NUMBER}) (?:round|minute|hour)s?|for (?:the|that|its) duration"
    r"|until (?:the (?:start|end) of (?:your next|this|the current|the) turn|(?:it|the \w+|this \w+) ends)"
    r"|during (?:that|this) time|while (?:(?:you are |you['’]re )?(?:transformed|in this \w+)"
    r"|(?:it|this \w+|the \w+|your \w+) (?:lasts|is active|persists)))"
)
_OPENING = re.compile(rf"(?i)^(?:in addition, )?{_WHILE}(?: or until [^,]+)?, ")
_CLOSING = re.compile(rf"(?i),? {_WHILE}(?: or until [^,.]+)?(?=\.$)")
_AN_ACTION = re.compile(
    r"(?i)^(?:as an? (?:\w+ )?(?:re)?action, you can|you can (?:use|take) an? (?:\w+ )?action to) (?=gain )"
)


def duration_in(text: str) -> str:
    """The one time that the text gives, such as "1 minute". Nothing if it gives none, or several."""
    counted = {(count_of(found["count"]), found["unit"].lower()) for found in _FOR.finditer(text)}
    spans = {f"{count} {unit}{'s' if count > 1 else ''}" for count, unit in counted}
    if not spans and _A_ROUND.search(text):
        return "1 round"
    return spans.pop() if len(spans) == 1 else ""


def without_duration(sentence: str) -> str:
    """ "For 1 minute, you have…" is read as "you have…"."""
    return _AN_ACTION.sub("you ", _CLOSING.sub("", _OPENING.sub("", sentence)))
