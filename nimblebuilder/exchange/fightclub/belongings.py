"""A Fight Club character's items and spells, and the proficiencies and modifiers that anything of theirs may hold."""

from __future__ import annotations

import re
from collections import Counter
from xml.etree.ElementTree import Element

from nimblebuilder.entries.grants import increase, weapon_bonus
from nimblebuilder.entries.names import bare
from nimblebuilder.entries.rules import ModifyDraft
from nimblebuilder.exchange.fightclub import things
from nimblebuilder.exchange.fightclub.things import is_on, number_at, text_of
from nimblebuilder.exchange.fightclub.words import fight_club_words, row_of, without_marks
from nimblebuilder.exchange.foreign.character import (
    Foreign,
    ForeignCharacter,
    ForeignClass,
    ForeignItem,
    ForeignSpell,
    Rank,
    Readiness,
    number_in,
)
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.model.words import Family, Stat, Tag

_BONUS, _SCORE, _SAVE, _SKILL = 0, 1, 3, 4  # the categories of a modifier
_WEAPON_ATTACK = 1  # the type of a bonus
_FIRST_SKILL = 100  # among proficiencies, which number the saves from 0
_USUAL_LIMIT, _HIGHEST_LIMIT = 20, 30
_METALS = "copper|silver|electrum|gold|platinum"


class Modifiers:
    """Reads the proficiencies and modifiers of one part at a time. A modifier with no value adds proficiency.

    `raised` and `hit_points` are what all but gear add, and `limit` is the highest that a score may be.
    """

    def __init__(self, character: ForeignCharacter) -> None:
        self._character = character
        self.raised: Counter[str] = Counter()
        self.hit_points, self.limit = 0, _USUAL_LIMIT

    def read(self, node: Element, owner: Foreign) -> None:
        names = dict(enumerate(vocabulary().abilities)) | dict(enumerate(vocabulary().skills, _FIRST_SKILL))
        for proficiency in node.findall("proficiency"):
            self._character.train(names.get(number_in((proficiency.text or "").strip()) or 0, ""))
        for modifier in node.findall("mod"):
            if text_at(modifier, "activated").lower() not in ("false", "0"):
                self._read_modifier(modifier, owner)

    def _read_modifier(self, node: Element, owner: Foreign) -> None:
        category, place, value = number_at(node, "category"), number_at(node, "type"), number_in(text_at(node, "value"))
        ability = dict(enumerate(vocabulary().abilities)).get(place, "")
        skill = dict(enumerate(vocabulary().skills)).get(place, "")
        is_item = isinstance(owner, ForeignItem)
        is_weapon = isinstance(owner, ForeignItem) and owner.weapon is not None
        if category == _SCORE and ability and value:
            self._raise(owner, ability, value)
        elif category == _SKILL and skill:
            self._add_to(owner, Family.SKILL, skill, value)
        elif category == _SAVE and ability:
            self._add_to(owner, Family.SAVE, ability, value)
        elif is_item and (category, place, value) == (_BONUS, _WEAPON_ATTACK, None):
            owner.tags.append(Tag.PROFICIENT.value)  # the app puts this on every weapon, so a pack's own is judged anew
        elif category == _BONUS and (rule := things.bonus_rule(str(place), value or Stat.PROFICIENCY.value, is_weapon)):
            owner.rules.append(rule)
            self.hit_points += (value or 0) if rule.stat == Stat.HP and not is_item else 0
        else:
            owner.unread.append(f"a modifier of category {category} and type {place}")

    def _raise(self, owner: Foreign, ability: str, points: int) -> None:
        if isinstance(owner, ForeignItem):
            owner.rules.append(increase(ability, points))
            return
        self.raised[ability] += points
        owner.increases += [ability] * min(points, _HIGHEST_LIMIT)
        if points > 2 and isinstance(owner.giver, ForeignClass):  # as a class's last feature does
            self.limit = _HIGHEST_LIMIT

    def _add_to(self, owner: Foreign, family: Family, name: str, value: int | None) -> None:
        if value:
            owner.rules.append(ModifyDraft(family.of(name), add=value))
            return
        is_expert = family == Family.SKILL and (name in self._character.training or "expert" in owner.name.lower())
        self._character.train(name, Rank.EXPERT if is_expert else Rank.PROFICIENT)


def coin_in(item: Element) -> str:
    """The coin that an item is, if it is money and no gem."""
    name = text_at(item, "name").lower()
    found = re.search(r"\(([csegp]p)\)", name) or re.fullmatch(rf"({_METALS})(?: (?:coin|piece)s?)?", name)
    return f"{found[1][0]}p" if found and things.sort_of(item) == "money" else ""


def quantity_of(item: Element) -> int:
    return number_in(text_at(item, "quantity") or "1") or 0


def item_from(node: Element, modifiers: Modifiers) -> ForeignItem:
    """An item that has a `slot` is in use. Weapons are all kept ready."""
    in_use, is_magic = bool(number_at(node, "slot")), is_on(text_at(node, "magic"))
    item = ForeignItem(
        name=without_marks(text_at(node, "name")),
        text=text_of(node),
        quantity=quantity_of(node),
        weight=things.weight_of(node),
        weapon=things.weapon_in(node),
        armor=things.armor_in(node),
        has_own_numbers=True,
        needs_attunement=things.needs_attunement(node),
        magic=is_magic,
        rarity=things.rarity_of(node) if is_magic else "",
        base=text_at(node, "detail").partition(",")[0][:100],
    )
    item.equipped, item.attuned = None if item.weapon else in_use, in_use and item.needs_attunement
    modifiers.read(node, item)
    added = [rule.add for rule in item.rules if isinstance(rule, ModifyDraft) and isinstance(rule.add, int)]
    for bonus in {*added} if item.weapon or item.armor else ():
        rules = weapon_bonus(bonus) if item.weapon else [ModifyDraft(Stat.AC.value, add=bonus)]
        if bonus > 0 and all(rule in item.rules for rule in rules):
            item.bonus, item.rules = bonus, [rule for rule in item.rules if rule not in rules]
    if things.sort_of(node) == "ammunition":
        item.bonus, item.rules = max(added, default=0), []
    return item


def spell_from(node: Element, giver: Foreign | None) -> ForeignSpell:
    level, name = number_at(node, "level"), without_marks(text_at(node, "name"))
    readiness = Readiness.PREPARED if is_on(text_at(node, "prepared")) or not level else Readiness.LISTED
    return ForeignSpell(
        name=name,
        other_names=[bare(name)],
        giver=giver,
        text=text_of(node),
        spell_level=level,
        readiness=readiness if giver is None or isinstance(giver, ForeignClass) else Readiness.ALWAYS,
        school=row_of(fight_club_words().schools, text_at(node, "school")) or "",
        time=text_at(node, "time"),
        range=text_at(node, "range"),
        components=", ".join(letter.upper() for letter in "vsm" if is_on(text_at(node, letter))),
        duration=text_at(node, "duration"),
        ritual=is_on(text_at(node, "ritual")),
    )
