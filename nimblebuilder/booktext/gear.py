"""A weapon or a suit of armor, from its row of a table or from a few lines about it."""

from __future__ import annotations

import re

from nimblebuilder.booktext.items import ArmorText, ItemText, WeaponText
from nimblebuilder.entries.words import words
from nimblebuilder.model.words import Tag

_FACT = r"[\d,]+ ?[cseg]p\b|\d+d\d+|\bAC\b|\+?\d+"


def _found(pattern: str, text: str) -> str:
    return found[1] if (found := re.search(pattern, text, re.I)) else ""


def _item(text: str) -> tuple[ItemText, str]:
    """With its name, price and weight; and the text after its name."""
    first, _, rest = text.strip("| \n").partition("\n")
    name = re.split(rf"[|\t]|:? (?={_FACT})", first, maxsplit=1)[0].rstrip()
    facts = f"{first.removeprefix(name)}\n{rest}"
    only_facts = len(rest) < 120 and re.search(r"\d", rest)
    item = ItemText(
        name.strip("*_# ")[:300],
        "" if only_facts else rest.strip(),
        price=_found(r"(\d[\d,]* ?[pcseg]p)\b", facts).lower(),
    )
    item.weight = float(_found(r"(?<![/\d])(\d{1,4}(?:\.\d+)?) ?(?:lbs?|pounds?)\b", facts) or 0)
    return item, facts


def weapon_text(text: str) -> ItemText:
    item, facts = _item(text)
    properties = [name for name in words().weapon_properties if re.search(rf"\b{name}\b", facts, re.I)]
    item.weapon = WeaponText(
        _found(r"(\d+d\d+)", facts) or "1",
        _found(rf"({'|'.join(words().damage_types)})", facts),
        "martial" in facts.lower(),
        "ammunition" in properties or bool(_found(r"\b(ranged)\b", facts)),
        _found(r"(\d+/\d+)(?! ?lb)", facts),
        properties,
        _found(r"versatile \((\d+d\d+)", facts),
        _found(rf"\b({'|'.join(words().masteries)})\b", facts),
    )
    return item


def armor_text(text: str, is_shield: bool) -> ItemText:
    item, facts = _item(text)
    plain = re.sub(r"(?i)[\d,]{1,12} ?(?:[pcseg]p|lbs?|pounds?)\b|str(?:ength)?:? \d+", "", facts)
    most = _found(r"max(?:imum)?(?: of)? \+?(\d)", plain)
    if is_shield:
        sort, ac = Tag.SHIELD.value, _found(r"\+ ?(\d)\b", plain) or "2"
    else:
        sort = "light" if _found(r"\b(dex)", plain) else "heavy"
        sort = "medium" if most else sort
        ac = _found(r"\b([12]\d)\b", plain) or "10"
    strength = int(_found(r"\bstr(?:ength)?:? (\d{1,2})", facts) or 0)
    item.armor = ArmorText(sort, int(ac), strength, "disadvantage" in facts.lower(), int(most) if most else None)
    return item
