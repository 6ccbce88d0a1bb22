"""What each sentence of a text should do to the character's own rolls, defenses, speed or uses."""

from __future__ import annotations

import re
from functools import lru_cache

from msgspec import Struct

from nimblebuilder.booktext.scope import scoped_sentences
from nimblebuilder.booktext.topics import Topic, mentioned_in, tells_of_growth
from nimblebuilder.notation.sentences import is_heading

_YOURS = re.compile(r"(?i)\byour?\b|\bwilling\b|\b(?:wearer|wielder)\b|\bthis (?:\w+ )?(?:weapon|armor)")
_WHOEVER = frozenset({Topic.DICE, Topic.USES, Topic.PRICE, Topic.GROWTH})  # these need no "you"
_NO_RULE = re.compile(r"(?i)material: |casting time: |prerequisites?: |(?:\d+\w\w-level|level \d+\+?) .{0,60}feature")
_IGNORES = re.compile(r"(?i)\b(?:ignores?|overcoming) (?:damage )?resistance")
_DIE = re.compile(r"(?<![a-z])d(4|6|8|10|12|100)\b")


class Claim(Struct, frozen=True):
    """One such sentence. `dice` are the sizes that it names. One that `is_brief` holds only for a while."""

    text: str
    topics: frozenset[Topic]
    dice: frozenset[str]
    is_brief: bool


@lru_cache(maxsize=2000)
def claims_in(text: str) -> tuple[Claim, ...]:
    found = []
    for sentence in scoped_sentences(text):
        words = sentence.text.lstrip("•-– ")
        if not words or is_heading(words) or _NO_RULE.match(words):
            continue
        topics = mentioned_in(words) | ({Topic.GROWTH} if sentence.is_later and tells_of_growth(words) else set())
        if not _YOURS.search(words):
            topics &= _WHOEVER
        if _IGNORES.search(words):
            topics -= {Topic.RESISTANCE, Topic.IMMUNITY}
        if topics:
            found.append(Claim(words, frozenset(topics), frozenset(_DIE.findall(words)), sentence.is_brief))
    return tuple(found)
