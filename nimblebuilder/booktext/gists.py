"""A gist for a text that has none: its facts, or else a sentence that stands alone, or else nothing.

To read a new shape, add a row to `tests/booktext/test_gists.py`.
"""

from __future__ import annotations

import re
from functools import lru_cache

from nimblebuilder.booktext.gist_facts import facts_of
from nimblebuilder.booktext.summary import abbreviated
from nimblebuilder.booktext.tightening import tightened
from nimblebuilder.model.effects import Effect
from nimblebuilder.model.words import GIST_LENGTH, SHORTENED
from nimblebuilder.notation.sentences import LONGEST_SENTENCE, is_heading, sentences

MOST_SENTENCES = 14  # that are read of one text
LONGEST = GIST_LENGTH + 10  # a sentence cannot be cut to measure

_CARRIES_A_RULE = re.compile(
    r"(?i)\d|\b(?:saves?|(?:dis)?advantage|resist\w*|immun\w+|bonus|damage|attacks?|checks?|speed|cast|HP|AC"
    r"|you (?:can|can['’]t|don['’]t|ignore|count as|always)|can['’]t|reroll|halved|doubled?)\b"
)
_OLD_NEWS = re.compile(
    r"(?i)^see |\bspellcasting (?:ability|modifier) for\b|is your spellcasting|as your spellcasting (?:ability|modifier)"
    r"|^(?:when [^,]+, )?you (?:also )?(?:gain|have|are|become) (?:proficien|train|expertise)"
    r"|^(?:when [^,]+, )?(?:you (?:also )?(?:know|learn|choose|adopt)|choose|select|pick)\b(?! (?:to|how|which|the (?!.*(?:spell|cantrip))))"
    r"|^you (?:also )?(?:gain|have) (?:an?|one|two|the)\b[^,]* (?:feat|options?|of your choice)\b"
    r"|^you can (?:also )?(?:speak, read|read and write|replace|swap|change (?:one|your choice))"
    r"|^(?:once you reach [^,]+, )?you can (?:also )?cast (?:it|this|these|that|each|the chosen|them)\b"
    r"|^(?:increase (?:your|one|the chosen)|your \w+ (?:score )?increases)|^you always have .* prepared"
    r"|^whenever you gain an? [\w ]*level|more than once, even if|spells? (?:are|is) added to|spell list\b"
    r"|^you (?:have|gain) (?:the following|darkvision)|^you can see in dim light|can['’]t discern color"
    r"|^your size is|^you are an? (?:humanoid|fey)|^your (?:base )?walking speed is"
)
_ABOUT_USES = re.compile(
    r"(?i)^(?:once|after) you (?:use|do|cast|have)|^you can (?:use|do) (?:this|it|so)\b|^you (?:must finish|regain (?:all|any))"
    r"|\bhas \w+ charges|\bregains .* charges|last charge|\bsave DC\b.*(?:equal|=)|^(?:material|casting time|prerequisite)"
    r"|spell ends|^(?:at higher levels|using a higher)|^when you reach|\bto be eligible|\bfollowing\b|\b(?:below|table|DM|GM)\b"
)
_LEANS_ON_ANOTHER = re.compile(
    r"(?i)^(?:it|its|they|their|that|these|those|the|this|on a|also|then|otherwise|instead|unless|if (?:it|the|that|you do)"
    r"|when (?:it|you do)|to do so|as part of|while (?:in|it|the|transformed)|for example|each|any|a|an|but|however|alternatively)\b"
    r"|\b(?:also|this way|that (?:area|range|time)|such an?|the chosen|the new|again|before then|this (?:benefit|ability))\b"
)
_OPENS_WELL = re.compile(r"(?i)^(?:the|this|a|an|any|each) ")


def read_gist(line: str, description: str, effect: Effect | None) -> str:
    """`line` may be cut from the `description`. `effect` is what the row's columns show already."""
    own = _sentences(line.replace(SHORTENED, " "))
    whole = _sentences(description) or own
    has_rolls = effect is not None and bool(effect.damage or effect.heal or effect.save or effect.attack)
    if has_rolls and effect and (facts := facts_of(own, whole, effect)):
        return _within_the_limit(facts, ", ")
    has_a_cost = effect is not None
    is_cut_from_it = bool(own) and own[0] in whole
    return _standing_alone(whole if is_cut_from_it or not own else own, has_a_cost)


def says_nothing_new(text: str) -> bool:
    """Whether it only tells of picks, training, scores and spells known."""
    parts = _sentences(text)
    return all(_OLD_NEWS.search(part) or _ABOUT_USES.search(part) for part in parts) and any(
        map(_OLD_NEWS.search, parts)
    )


@lru_cache(maxsize=2000)  # the preview asks again at each click
def _sentences(text: str) -> tuple[str, ...]:
    parts = sentences(text[: MOST_SENTENCES * LONGEST_SENTENCE])
    kept = (part for part in parts if len(part) <= LONGEST_SENTENCE and not is_heading(part) and "…" not in part)
    return tuple(map(abbreviated, kept))[:MOST_SENTENCES]


@lru_cache(maxsize=2000)
def _standing_alone(parts: tuple[str, ...], has_a_cost: bool) -> str:
    """The first rule, and those after it that need no other. If the first is too long, they would mislead."""
    rules = [
        part
        for part in parts
        if _CARRIES_A_RULE.search(part) and not (_OLD_NEWS.search(part) or _ABOUT_USES.search(part) or ":" in part[-1])
    ]
    if not rules:
        return ""
    first = rules[0]
    opens_the_text = first == parts[0] and _OPENS_WELL.match(first)
    if _LEANS_ON_ANOTHER.search(first) and not opens_the_text:
        return ""
    others = [part for part in rules[1:] if part.startswith("You ") and not _LEANS_ON_ANOTHER.search(part)]
    return _within_the_limit([tightened(part, has_a_cost) for part in (first, *others)], "; ")


def _within_the_limit(parts: list[str], between: str) -> str:
    """As many as fit, from the first."""
    kept = ""
    for part in parts:
        longer = f"{kept}{between}{part}" if kept else part
        if len(longer) > (GIST_LENGTH if kept else LONGEST):
            break
        kept = longer
    return kept
