"""Spells and items."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from nimblebuilder.booktext.items import (
    NO_LIMIT,
    ArmorText,
    ItemText,
    WeaponText,
    armor_of,
    based_on,
    in_coins,
    item_entry,
    plain_gear,
    weapon_of,
)
from nimblebuilder.booktext.spells import SpellText, spell_entry
from nimblebuilder.booktext.uses import uses_in
from nimblebuilder.entries import grants
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.grants import weapon_bonus
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import ModifyDraft, limited_uses
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.fivetools.gains import defenses
from nimblebuilder.exchange.fivetools.text import listed, plain, text_of
from nimblebuilder.exchange.fivetools.words import fivetools_words
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Kind, Tag


def _counted(amount: object, unit: str) -> str:
    return f"{amount} {unit}{'' if str(amount) == '1' or unit == 'feet' or unit.endswith('s') else 's'}"


def _code(value: object) -> str:
    """Without its book, as "HA" for "HA|XPHB"."""
    return str(value.get("uid") if isinstance(value, dict) else value or "").partition("|")[0].lower()


def spell(data: Json, lists: Sequence[str], known: BuiltInIndex) -> EntryDraft:
    """A spell's entry. `lists` are the classes whose lists it is on."""
    time, lasts = data["time"][0], data["duration"][0]
    unit = time["unit"].lower().replace("bonus", "bonus action")
    distance, shape = data["range"].get("distance", {}), data["range"]["type"].lower()
    reach = _counted(distance["amount"], distance["type"]) if "amount" in distance else distance.get("type", shape)
    if shape not in ("point", "special"):
        reach = f"Self ({distance['amount']}-{'foot' if distance['type'] == 'feet' else 'mile'} {shape})"
    duration = fivetools_words().durations.get(lasts["type"].lower(), lasts["type"])
    parts = data.get("components", {})
    material = parts.get("m", "")
    if not isinstance(material, str):
        material = material.get("text", "") if isinstance(material, dict) else ""
    text = SpellText(
        name=data["name"],
        level=int(data["level"]),
        school=fivetools_words().schools.get(data["school"].lower()) or data["school"],
        time=", ".join(filter(None, [_counted(time["number"], unit), plain(time.get("condition", ""))])),
        range=reach,
        components=f"{', '.join(part.upper() for part in 'vsm' if parts.get(part))} ({material})",
        duration=_counted(lasts["duration"]["amount"], lasts["duration"]["type"]) if "duration" in lasts else duration,
        text=text_of([data.get("entries"), data.get("entrieshigherlevel")]),
        lists=lists,
        ritual=bool(data.get("meta", {}).get("ritual")),
        concentration=bool(lasts.get("concentration")),
    )
    if not 0 <= text.level <= 9:
        raise ValueError("its level is not one from 0 to 9")
    return spell_entry(text, known)


def item(data: Json, known: BuiltInIndex) -> ParsedEntry:
    """An item's entry. A magic variant, which has `requires`, can be made from each plain item that fits."""
    meanings = fivetools_words()
    data = {**data, **data.get("inherits", {}), "name": data["name"]}
    kind, rarity = _code(data.get("type")), str(data.get("rarity", "")).lower()
    text = re.sub(
        r"\{=(\w+)[^{}]*\}", lambda found: str(data.get(found[1].lower(), "item")), text_of(data.get("entries"))
    )
    made = ItemText(
        name=data["name"],
        text=text,
        rarity=rarity if rarity in words().rarities else "",
        magic=rarity not in ("", "none", "unknown") or bool(data.get("wondrous")),
        attunement=bool(data.get("reqattune")),
        weight=float(data.get("weight") or 0),
        price=in_coins(data.get("value") or 0),
        tags=list(meanings.item_tags.get(kind, ())),
    )
    lost = []
    if "requires" in data:
        made.bases = [
            base
            for base in plain_gear(known)
            if any(_fits(base, way, all) for way in data["requires"]) and not _fits(base, data.get("excludes", {}), any)
        ]
    elif (base := known.find(_code(data.get("baseitem")), Kind.ITEM)) in plain_gear(known) and base:
        made.weapon, made.armor = _weapon(data, kind, weapon_of(base)), _armor(data, kind, armor_of(base))
        made = based_on(made, base)
    else:
        made.weapon, made.armor = _weapon(data, kind, None), _armor(data, kind, None)
    is_weapon = made.weapon or any(base.gear.weapon for base in made.bases)
    if data.get("bonusweapon") and is_weapon:
        made.rules += weapon_bonus(int(data["bonusweapon"]))
    elif data.get("bonusweapon"):
        lost.append("its bonus to attacks")
    for field, (stat, tags) in meanings.bonuses.items():
        if data.get(field):
            made.rules.append(ModifyDraft(stat, add=int(data[field]), applies_to=tags))
    scores = data.get("ability", {})
    for name, ability in known.abilities.items():
        if name in scores.get("static", {}):
            made.rules.append(ModifyDraft(Family.SCORE.of(ability), at_least=scores["static"][name]))
        if name in scores:
            made.rules.append(grants.increase(ability, scores[name]))
    if isinstance(data.get("charges"), int) and not uses_in(text, known):
        made.rules.append(limited_uses(data["charges"], ""))
    parsed = item_entry(made, known)
    if Tag.CONSUMABLE not in parsed.entry.tags and kind != "p" and not _resists_for_a_while(text):
        parsed.entry.rules += defenses(data, known, lost)
    return ParsedEntry(parsed.entry, lost + parsed.unread)


def _resists_for_a_while(text: str) -> bool:
    """5etools lists a resistance that has to be switched on as it does one that always holds."""
    before, after = r"(?:\baction\b|\buntil\b|\bfor \d+ )[^\n]{0,400}", r"[^.]{0,200}\b(?:until|for \d+ )"
    return bool(re.search(rf"{before}\b(?:resistan|immun)|(?:resistan|immun){after}", text, re.I))


def _fits(base: Entry, wanted: Json, joins: Callable[[Iterable[bool]], bool]) -> bool:
    """Whether a plain item is what a magic variant `requires` or `excludes`."""
    meanings = fivetools_words()

    def fits(field: str, value: object) -> bool:
        code = _code(value)
        if field == "name":
            return gist(code) in (gist(base.name), gist(base.name.removesuffix(" Armor")))
        if field == "type":
            return code in meanings.gear and all(tag in base.tags for tag in meanings.gear[code])
        if field == "dmgtype":
            return bool(base.source.get("weapon", {}).get("damage_type") == meanings.damage_types.get(code))
        tag = {"weaponcategory": f"{code}-weapon", "property": meanings.properties.get(code, "")}.get(field, field)
        return tag in base.tags or (value is True and tag in base.id)

    return joins(any(fits(field, value) for value in listed(values)) for field, values in wanted.items())


def _weapon(data: Json, kind: str, base: WeaponText | None) -> WeaponText | None:
    """What the item does not say is as its base has it."""
    if base is None and "dmg1" not in data:
        return None
    meanings, usual = fivetools_words(), base or WeaponText("", "", martial=True, ranged=False)
    category, properties = _code(data.get("weaponcategory")), data.get("property")
    return WeaponText(
        damage=data.get("dmg1") or usual.damage,
        damage_type=meanings.damage_types.get(_code(data.get("dmgtype")), usual.damage_type),
        martial=category != "simple" if category else usual.martial,
        ranged=kind == "r" if kind in ("m", "r") else usual.ranged,
        range=data.get("range") or usual.range,
        properties=[meanings.properties.get(_code(one), "") for one in properties] if properties else usual.properties,
        two_handed=data.get("dmg2") or usual.two_handed,
        mastery=_code(next(iter(data.get("mastery", ())), "")),
    )


def _armor(data: Json, kind: str, base: ArmorText | None) -> ArmorText | None:
    sort = fivetools_words().armor.get(kind) or (base.sort if base else "")
    if not sort or "ac" not in data:
        return None
    strength, most_dex = int(data.get("strength") or 0), data.get("dexteritymax")
    if "dexteritymax" in data and most_dex is None:
        most_dex = NO_LIMIT
    return ArmorText(sort, int(data["ac"]), strength, bool(data.get("stealth")), most_dex and int(most_dex))
