"""Spells and items, whose facts are in their setters."""

from __future__ import annotations

import re
from functools import cache

from nimblebuilder.booktext.items import ArmorText, ItemText, WeaponText, bases_in_words, item_entry, plain_gear
from nimblebuilder.booktext.spells import SpellText, spell_entry
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.grants import weapon_bonus
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.rules import RuleDraft
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.elements import Element, ElementType
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError, holds, parse, words_in
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag

ARMOR_STATS = ("ac:armored:armor", "ac:shield")


def spell(element: Element, known: BuiltInIndex) -> EntryDraft:
    """A spell's entry, from its setters and its text."""
    if not re.fullmatch(r"[0-9]|cantrip", level := element.setter("level").lower() or "0"):
        raise NotUnderstoodError(f'its level, "{level[:20]}", is not one from 0 to 9')
    letters = [word[0].upper() for word in ("verbal", "somatic", "material") if element.says(f"has{word}component")]
    text = SpellText(
        name=element.name,
        level=0 if level == "cantrip" else int(level),
        school=element.setter("school"),
        time=element.setter("time"),
        range=element.setter("range"),
        components=f"{', '.join(letters)} ({element.setter('materialcomponent')})",
        duration=element.setter("duration"),
        text=element.text,
        lists=[id_from(name) for name in element.supports if name not in aurora_words().spell_words],
        ritual=element.says("isritual"),
        concentration=element.says("isconcentration"),
    )
    return spell_entry(text, known)


class Items:
    """Makes the entry of a weapon, a suit of armor, a piece of gear or a magic item."""

    def __init__(self, known: BuiltInIndex) -> None:
        self._known, self._gear = known, plain_gear(known)
        self._named = cache(self._bases_named)

    def entry(self, element: Element, rules: list[RuleDraft]) -> ParsedEntry:
        """An item's entry, from its setters and its text. `rules` are the element's own, converted."""
        rarity = next((name for name in words().rarities if name in element.setter("rarity").lower()), "")
        price = element.setter("cost").replace(",", "")
        weight = re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?|\.[0-9]+", element.setter("weight.lb"))
        item = ItemText(
            name=element.name,
            text=element.text,
            rarity=rarity,
            magic=element.type == ElementType.MAGIC_ITEM,
            attunement=element.says("attunement"),
            weight=float(weight[0]) if weight else 0,
            price=f"{price} {element.setter('cost.currency') or 'gp'}" if price.strip("0") else "",
            tags=list(aurora_words().item_tags.get(element.setter("category").lower(), ())),
            rules=rules,
        )
        lost = []
        if element.type == ElementType.WEAPON:
            item.weapon = _weapon(element)
        elif element.type == ElementType.ARMOR:
            item.armor = _armor(element)
            lost += [] if item.armor else ["its armor class"]
        if item.magic:
            for sort in (Tag.WEAPON, Tag.ARMOR):
                if wanted := element.setter(sort):
                    item.bases = self._bases(sort, wanted) or bases_in_words(
                        sort, element.setter("type.addition"), self._known
                    )
                    lost += [] if item.bases else [f"what {sort} it is made from"]
        plus = element.setter("enhancement")
        if element.setter(Tag.WEAPON) and re.fullmatch(r"[+-]?[1-9]", plus):
            item.rules = [*weapon_bonus(int(plus)), *rules]
        parsed = item_entry(item, self._known)
        return ParsedEntry(parsed.entry, lost + parsed.unread)

    def _bases(self, sort: str, wanted: str) -> list[Entry]:
        expression = parse(wanted)
        named = {word: self._named(sort, word) for word in words_in(expression)}
        return [item for item in self._gear if holds(expression, {w for w in named if item in named[w]}.__contains__)]

    def _bases_named(self, sort: str, word: str) -> list[Entry]:
        """The word is a name, or the id of an item or of a group of them."""
        phrase = re.sub(r"^id_.*_(?:group|category|property|type|weapon|armor)_", "", word)
        phrase = phrase.replace("_", " ").replace("twohanded", "two-handed")
        ours = self._known.find(phrase, Kind.ITEM) or self._known.find(f"{phrase} {sort}", Kind.ITEM)
        return [ours] if ours in self._gear and ours else bases_in_words(sort, phrase.removesuffix("s"), self._known)


def _weapon(element: Element) -> WeaponText:
    supports = " ".join(element.supports).replace("twohanded", "two-handed")
    mastery = re.search(r"mastery_(\w+)", supports)
    return WeaponText(
        damage=element.setter("damage"),
        damage_type=element.setter("damage.type"),
        martial="category_simple" not in supports,
        ranged="_ranged" in supports or "firearm" in supports,
        range=element.setter("range"),
        properties=re.findall(r"property_([a-z-]+)", supports),
        two_handed=element.setter("versatile"),
        mastery=mastery[1] if mastery else "",
    )


def _armor(element: Element) -> ArmorText | None:
    sort = element.setter("armor").lower()
    stated = next((stat.value for stat in element.stats if stat.name in ARMOR_STATS), element.setter("armorclass"))
    ac = re.match(r"\+?([0-9]{1,2})\b", stated)
    strength = re.search(r"[0-9]{1,2}", element.setter("strength"))
    if not ac or sort not in (*words().armor, Tag.SHIELD):
        return None
    return ArmorText(sort, int(ac[1]), int(strength[0]) if strength else 0, bool(element.setter("stealth")))


def is_optional_gear(element: Element) -> bool:
    if element.type not in (ElementType.WEAPON, ElementType.ITEM) or not re.search(
        words().core_books, element.source, re.I
    ):
        return False
    said = " ".join([element.id, *element.supports, element.setter("category"), element.setter("keywords")])
    return bool(re.search(aurora_words().optional_gear, said, re.I))
