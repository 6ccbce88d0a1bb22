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
MOST_BEFORE_THE_RULE = 3  # sentences of flavor; a rule that comes later is a detail
LONGEST = GIST_LENGTH + 10  # a sentence cannot be cut to measure


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


_HAS_A_RULE = _any_of(
    r"\d(?! (?:pounds?|lb|gp)\b)",
    r"\b(?:(?:dis)?advantage|resistan\w+|immun\w+|reroll|ignore|halved|doubled?|twice|telepath\w+|counts? as)\b",
    r"\b(?:you can(?: also)? cast|can['’]t|don['’]t need|speed|bonus to|make (?:one|an?) [\w ]*(?:attack|strike)\b)",
)
_OLD_NEWS = _any_of(
    r"^see |\bspellcasting (?:ability|modifier) for\b|\b(?:is|as) your spellcasting (?:ability|modifier)",
    r"^(?:(?:when|thanks to) [^,]+, )?you (?:also )?(?:gain|have|are|become) (?:proficien|train|expertise)",
    r"^(?:when [^,]+, )?you (?:also )?(?:know|learn|choose|adopt)\b.*\b(?:spells?|cantrips?|languages?|option|style)\b",
    r"^(?:choose|select|pick) (?!.*creature)",
    r"^you (?:also )?(?:gain|have) (?:an?|one|two|the)\b[^,]* (?:feat|options?|of your choice)\b",
    r"^you can (?:also )?(?:speak, read|read and write|change (?:one|your choice))|\byou can (?:replace|swap)\b",
    r"\byou can (?:also )?cast (?:it|this|these|that|each|either|the chosen|the spell|them)\b",
    r"\byou can (?:also )?cast the .* (?:with this trait|once (?:each )?per|\(1/)",
    r"^(?:increase (?:your|one|the chosen)|your \w+ (?:score )?increases)|^you always have .* prepared",
    r"more than once, even if|spells? (?:are|is) added to|\bspell list\b|\bprerequisite\b",
    r"^you (?:have|gain) darkvision|^you can see in dim light|can['’]t discern color|already have darkvision",
    r"^your size is|^you are an? (?:humanoid|fey)|^your (?:base )?walking speed is",
)
_SMALL_PRINT = _any_of(
    r"^(?:once|after) you (?:use|do|cast|have)|^you can (?:use|do) (?:this|it|so)\b",
    r"^you (?:must finish|regain (?:all|any|\d+ expended))|\bhas \w+ charges|\bregains .* charges|last charge",
    r"\bsave DC\b.*(?:equal|=)|^(?:material|casting time|at higher levels|using a higher|when you reach)",
    r"^(?:your|this|the) \w+ lasts |^\W*\d+d\d+\.$",
    r"\bspell ends early|\bto be eligible|\bthe following\b|\b(?:below|table|DM|GM|weighs)\b",
)
_LEANS_ON_ANOTHER = _any_of(
    r"^(?:it|its|they|their|that|these|those|the|this|each|any|an?|also|then|but|however|otherwise|instead)\b",
    r"^(?:on a (?:fail|success)|unless|if (?:it|the|that|you do)|when (?:it|you do)|once the|to do so|as part of)",
    r"^(?:while (?:in (?:it|the|th[ai][st])|it|the|transformed)|for example|alternatively|during it)\b",
    r"\b(?:this way|that (?:area|range|time)|such an?|the chosen|again|before then|you do so)\b",
    r"\b(?:damage with it|this (?:benefit|ability))\b",
)
_ONLY_SETS_UP = _any_of(
    r"\b(?:choose|target|touch)(?:es)? (?:one|an?|up to)\b[^,]*$",
    r"\broll (?:an? |one )?[\w ]*(?:d\d+|die)\.$",
    r"\bmakes? an? (?:DC ?\d+ )?\w+ save(?: \(DC ?\d+\))?\.$",
    r"^(?:you )?(?:can )?(?:let out|throw|attach|choose)\b",
)
_OPENS_WELL = re.compile(r"(?i)^(?:the|this|a|an|any|each) ")
_ONCE_A_TURN = "Once a turn."


def read_gist(line: str, description: str, effect: Effect | None) -> str:
    """`line` may be cut from the `description`. `effect` is what the row's columns show already."""
    own = _sentences(line.replace(SHORTENED, " "))
    whole = _sentences(description) or own
    if effect and (facts := facts_of(own, whole, effect)):
        return _within_the_limit(facts, ", ")
    if effect and (effect.damage or effect.heal) and effect.takes and (effect.save or effect.attack):
        return ""  # its columns say more than any one sentence
    first = next(iter(sentences(line)), "")
    is_cut_from_it = not own or (own[0] in whole and bool(description))
    if first == _ONCE_A_TURN or (first and is_heading(first) and not is_cut_from_it):  # it says when the rest holds
        rest = _standing_alone(tuple(part for part in own if part != _ONCE_A_TURN), effect is not None)
        return _within_the_limit([f"{first[:-1]}: {rest.replace(': ', ', ')}"], "") if rest else ""
    return _standing_alone(whole if is_cut_from_it else own, effect is not None)


def says_nothing_new(text: str) -> bool:
    """Whether it only tells of picks, training, scores and spells known."""
    parts = [part for part in _sentences(text) if _OLD_NEWS.search(part) or not _SMALL_PRINT.search(part)]
    return all(map(_OLD_NEWS.search, parts)) and (bool(parts) or not text.strip())


@lru_cache(maxsize=2000)  # the preview asks again at each click
def _sentences(text: str) -> tuple[str, ...]:
    """Whole sentences, abbreviated: no headings, labels or rows of tables."""
    parts = sentences(text[: MOST_SENTENCES * LONGEST_SENTENCE])
    whole = (part for part in parts if part.rstrip(')”"')[-1:] in (".", "!") and " | " not in part)
    kept = [part for part in whole if len(part) <= LONGEST_SENTENCE and not is_heading(part)]
    return tuple(map(abbreviated, kept[:MOST_SENTENCES]))


@lru_cache(maxsize=2000)
def _standing_alone(parts: tuple[str, ...], has_a_cost: bool) -> str:
    """The first rule, and those after it that need no other. If the first is too long, they would mislead."""
    telling = [part for part in parts if not (_OLD_NEWS.search(part) or _SMALL_PRINT.search(part))]
    rules = [part for part in telling if _HAS_A_RULE.search(part)] or telling[: len(telling) == 1]
    if not rules or telling.index(first := rules[0]) > MOST_BEFORE_THE_RULE or _ONLY_SETS_UP.search(first):
        return ""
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
