"""Read the damage that a feature adds to a hit."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.booktext.amounts import amount_after, growing
from nimblebuilder.booktext.roll_benefits import weapons_of
from nimblebuilder.entries.rules import ModifyDraft, RuleDraft, ShowDraft, one_of
from nimblebuilder.entries.words import words
from nimblebuilder.model.words import Area, Tag, UseStat

_A_HIT = r"(?:you hit|your (?:\w+ )?weapon attacks|or weapon attacks)\b[^.]{0,140}?"
_EQUAL_TO = r"(?:extra|additional) (?:\w+ )?damage (?:to \w+ \w+ )?equal to "
_EXTRA = rf"{_A_HIT}(?:{_EQUAL_TO}|(?:extra|additional|also deal) (?=\d+d))"
_ONCE = re.compile(r"(?i)\bonce (?:per|on each of your|a|each|during each of your) turns?\b|first time (?:on )?each")
_EVERY_HIT = re.compile(
    r"(?i)(?:(?:[\w ]+ level|in addition), )?(?:when(?:ever)? you hit (?:a creature |a target )?with an? "
    r"(?P<one>melee weapon|ranged weapon|weapon|unarmed strike)(?: attack)?, (?:it|the \w+|you) (?:deals?|takes)"
    r"|your (?P<all>melee weapon|ranged weapon|weapon) attacks deal) (?:an )?(?:extra|additional) "
)


@dataclass(frozen=True)
class ExtraDamage:
    """`words` are those that it was read from. `weapons` is the filter of the attacks that it goes on."""

    dice: str
    damage_type: str
    weapons: list[str]
    words: str
    once_a_turn: bool
    on_every_hit: bool

    def as_rule(self) -> RuleDraft:
        if self.on_every_hit:
            return ModifyDraft(UseStat.DAMAGE, dice=self.dice, applies_to=self.weapons)
        return ShowDraft(
            Area.ATTACKS.value, text=f"+{self.dice}", once_a_turn=self.once_a_turn, applies_to=self.weapons
        )


def extra_damage_in(sentence: str, text: str) -> ExtraDamage | None:
    """`text` is the whole feature. Dice that grow with what is spent, or that need a crit, are not read."""
    found = amount_after(_EXTRA, sentence)
    if not found or re.search(r"(?i)critical|\b(?:per|for each|for every) (?!turn|round)", sentence):
        return None
    amount, lead = found
    grown = growing(amount.dice, text) if amount.dice else ""
    if grown is None:
        return None
    every = _EVERY_HIT.match(sentence)
    rest = sentence[lead.end() + len(amount.words) :]
    is_plain = bool(every and re.fullmatch(r"(?: \w+)?(?: damage)?(?: on a hit)?\)?\.", rest))
    once = bool(_ONCE.search(text))
    sorts = [word for word in ("melee", "ranged", "unarmed") if word in lead[0].lower()]
    weapons = weapons_of(every["one"] or every["all"]) if every else [Tag.WEAPON.value, *filter(None, [one_of(sorts)])]
    types = [name for name in words().damage_types if name in sentence[lead.start() :].lower()]
    dice = amount.template.replace(amount.dice, grown, 1)
    return ExtraDamage(
        dice, types[0] if len(types) == 1 else "", weapons, lead[0] + amount.words, once, is_plain and not once
    )
