"""What of a feature's text matters at the table, once the character is built."""

from __future__ import annotations

import re

from nimblebuilder.notation.sentences import is_heading, sentences

_SETTLED_LINE = re.compile(
    r"(?:ability score increase\W+)?(?:increase (?:your|one)|prerequisite"
    r"|(?:origin|general|epic boon|fighting style) feat"
    r"|you (?:also )?(?:gain|have) proficiency (?:in|with) [^.]*\.$|repeatable\.)",
    re.I,
)
_SETTLED = re.compile(
    r"\b(?:by clicking|deselect it|select .{0,40} below)\b"  # how to work the other tool
    r"|^(?:when you take this feat|whenever you gain a (?:character )?level).{0,20}, your (?:hp|hit point) maximum"
    r"|^your (?:hp|hit point) maximum increases|^you (?:also )?gain (?:proficiency|expertise) (?:in|with) [^,]*$"
    r"|^you gain the [\w ]+ feat\b",
    re.I,
)
_ABOUT_ITS_SPELLS = re.compile(
    r"is your spellcasting ability|spellcasting ability (?:for [^,]*)?is\b"
    r"|^(?:\[\w+\] )?(?:you (?:also )?(?:know|learn|choose|always have)|choose)\b.*\b(?:cantrips?|spells?|prepared)\b"
    r"|\bcast\b.*\b(?:without (?:expending |using )?a spell slot|(?:using|with) (?:any )?spell slots|once with this)",
    re.I,
)
_SAYS_MORE = re.compile(r"\b(?:when you (?:do|cast)|but|instead|except|bonus action|reaction|material|range)\b", re.I)


def in_play(text: str, gives_spells: bool = False) -> str:
    """The spells that a feature gives have rows of their own, with their boxes."""
    lines = []
    for line in (line for line in text.splitlines() if not _SETTLED_LINE.match(line.lstrip("• "))):
        parts = sentences(line)
        kept = [part for part in parts if not _is_settled(part, gives_spells)]
        if len(kept) == len(parts):
            lines.append(line)
        elif not all(map(is_heading, kept)):
            lines.append(" ".join(kept))
    return "\n".join(lines)


def _is_settled(sentence: str, gives_spells: bool) -> bool:
    about_spells = gives_spells and _ABOUT_ITS_SPELLS.search(sentence[:400]) and not _SAYS_MORE.search(sentence)
    return bool(about_spells or _SETTLED.search(sentence))
