"""What an owner's rules do to the stat blocks of their companions and summons."""

from __future__ import annotations

import re
from typing import cast

from msgspec import structs

from nimblebuilder.model.creature import CreatureAction, StatBlock
from nimblebuilder.model.effects import Amount
from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.notation.dice import Dice, parse_dice
from nimblebuilder.rules.character import Character
from nimblebuilder.rules.records import Held

_DC = re.compile(r"\bDC (\d\d?)\b")
_SPEEDS = {"fly": UseStat.CREATURE_FLIGHT, "swim": UseStat.CREATURE_SWIMMING}


class Boons:
    """The rules that are `for` one creature. Its block's formulas have been worked out."""

    def __init__(self, owner: Character, held: Held, block: StatBlock) -> None:
        self._owner, self._block = owner, block
        self._tags = {Tag.YOUR_CREATURE, *held.entry.tags, *held.giver.tags, *held.giver.ids}
        count = re.match(r"\d+(?=d)", block.hit_dice)
        self._hit_dice = int(count[0]) if count else 0

    def changed(self, stat: UseStat, own: Amount = 0) -> int:
        numbers = {UseStat.CREATURE_HIT_DICE.value: self._hit_dice, stat.value: cast(int, own)}
        return self._owner.roll_context("Creature", self._tags, **numbers).find(stat) or 0

    def block(self) -> StatBlock:
        block, training = self._block, self.changed(UseStat.CREATURE_TRAINING)
        speeds = {way: self.changed(stat, block.speeds.get(way, 0)) for way, stat in _SPEEDS.items()}
        return structs.replace(
            block,
            ac=self.changed(UseStat.CREATURE_AC, block.ac),
            hp=max(1, self.changed(UseStat.CREATURE_HP, block.hp)),
            speeds={**block.speeds, **{way: feet for way, feet in speeds.items() if feet}},
            saves={name: cast(int, bonus) + training for name, bonus in block.saves.items()},
            skills={name: cast(int, bonus) + training for name, bonus in block.skills.items()},
            actions=tuple(map(self._action, block.actions)),
        )

    def _action(self, action: CreatureAction) -> CreatureAction:
        text = _DC.sub(lambda found: f"DC {self.changed(UseStat.CREATURE_DC, int(found[1]))}", action.text)
        also = (structs.replace(each, dc=self.changed(UseStat.CREATURE_DC, each.dc)) for each in action.also)
        action = structs.replace(action, text=text, also=tuple(also))
        if action.dc is not None:
            action = structs.replace(action, dc=self.changed(UseStat.CREATURE_DC, action.dc))
        if action.to_hit is not None:
            action = structs.replace(action, to_hit=self.changed(UseStat.CREATURE_TO_HIT, action.to_hit))
        if action.attack and action.damage and (more := self.changed(UseStat.CREATURE_DAMAGE)):
            action = structs.replace(action, damage=str(parse_dice(str(action.damage)) + Dice(flat=more)))
        return action
