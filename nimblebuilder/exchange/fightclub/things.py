"""Weapons, armor and bonuses, which a character and a compendium write in the same way under other tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from nimblebuilder.booktext.items import ArmorText, WeaponText, in_coins
from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.entries.rules import ModifyDraft, Quantity
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.fightclub.words import fight_club_words, row_of
from nimblebuilder.exchange.foreign.character import number_in
from nimblebuilder.exchange.foreign.markup import MAX_TEXT
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.model.words import Family, Tag
from nimblebuilder.notation.text import fold

_SOURCE = re.compile(r"(?im)^[ \t]*source:[ \t]*(.*)")


def number_at(node: Element, path: str) -> int:
    return number_in(text_at(node, path)) or 0


def names_at(node: Element, path: str) -> list[str]:
    """From a list with commas."""
    return [name.strip() for name in text_at(node, path).split(",")[:100] if name.strip()]


def is_on(text: str) -> bool:
    return text.strip().lower() in ("1", "yes", "true")


def _whole_text(node: Element) -> str:
    return "\n".join(part.text or "" for part in node.findall("text"))[:MAX_TEXT]


def text_of(node: Element) -> str:
    """A paragraph on each line, without the closing line that names the book."""
    lines = (" ".join(line.split()) for line in _SOURCE.split(_whole_text(node))[0].splitlines())
    return "\n".join(filter(None, lines))


def book_of(node: Element) -> str:
    """The first book that its closing line names, without the page."""
    found = _SOURCE.search(_whole_text(node))
    return re.split(r",? p{1,2}\. ?\d|, (?=[A-Z])", found[1])[0].strip(" ,.")[:100] if found else ""


def sort_of(item: Element) -> str:
    return row_of(fight_club_words().item_types, text_at(item, "type")) or ""


def rarity_of(item: Element) -> str:
    said = f"{text_at(item, 'detail')} {text_at(item, 'rarity')}".lower()
    return next((rarity for rarity in words().rarities if rarity in said), "")


def needs_attunement(item: Element) -> bool:
    return bool(re.search(r"(?im)^requires attunement", text_of(item))) or "attune" in text_at(item, "detail").lower()


def weight_of(item: Element) -> float:
    found = re.match(r"[0-9]{1,6}(?:\.[0-9]+)?", text_at(item, "weight"))
    return float(found[0]) if found else 0


def price_of(item: Element) -> str:
    """The file has it in gold."""
    found = re.fullmatch(r"[0-9]{1,7}(?:\.[0-9]+)?", text_at(item, "value"))
    return in_coins(round(float(found[0]) * 100)) if found else ""


def armor_in(item: Element) -> ArmorText | None:
    sort, ac = sort_of(item), number_at(item, "ac")
    if sort not in vocabulary().armor or ac <= 0:
        return None
    return ArmorText(sort, ac, number_at(item, "strength"), is_on(text_at(item, "stealth")))


def weapon_in(item: Element) -> WeaponText | None:
    known = fight_club_words()
    dice = valid_dice(text_at(item, "dmg1") or text_at(item, "damage1h"))
    if not dice:
        return None
    bits, keys = number_at(item, "weaponproperty"), text_at(item, "property").lower().replace(" ", "").split(",")
    properties = [
        name for place, (key, name) in enumerate(known.properties.items()) if bits >> place & 1 or key in keys
    ]
    ends = [str(end) for tag in ("weaponrange", "weaponlongrange") if (end := number_at(item, tag))]
    return WeaponText(
        damage=dice,
        damage_type=row_of(known.damage_types, text_at(item, "dmgtype") or text_at(item, "damagetype")) or "",
        martial="martial" in properties,
        ranged=sort_of(item) == "ranged",
        range=text_at(item, "range")[:20] or "/".join(ends),
        properties=properties,
        two_handed=valid_dice(text_at(item, "dmg2") or text_at(item, "damage2h")),
    )


def bonus_rule(code: str, amount: Quantity, is_weapon: bool = False) -> ModifyDraft | None:
    """For a bonus by its name or its number. What a weapon adds to attacks is for its own."""
    found = row_of(fight_club_words().bonuses, code) or row_of(fight_club_words().bonuses, code.removesuffix("s"))
    if found is None:
        return None
    stat, applies_to = found
    is_its_own = is_weapon and Tag.WEAPON in applies_to
    return ModifyDraft(stat, add=amount, applies_to=[Tag.SELF] if is_its_own else applies_to)


def modifiers_of(node: Element, unread: list[str], is_weapon: bool = False) -> Iterator[ModifyDraft]:
    """A compendium's bonuses, such as "ac +1" or "wisdom +1", each in its category."""
    for modifier in node.findall("modifier"):
        said = " ".join((modifier.text or "").lower().split())[:80]
        found = re.fullmatch(r"(.+?) ?([-+] ?[0-9]{1,3})", said)
        name, amount = (found[1], int(found[2].replace(" ", ""))) if found else ("", 0)
        category, ability = modifier.get("category", "").lower(), ability_named(name)
        if category == "ability score" and ability:
            yield ModifyDraft(Family.SCORE.of(ability), add=amount)
        elif category == "saving throw" and ability:
            yield ModifyDraft(Family.SAVE.of(ability), add=amount)
        elif category.startswith("skill") and fold(name) in vocabulary().skills:
            yield ModifyDraft(Family.SKILL.of(fold(name)), add=amount)
        elif rule := bonus_rule(name, amount, is_weapon):
            yield rule
        else:
            unread.append(f'the modifier "{said}"')
