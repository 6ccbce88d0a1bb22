"""The spells and the inventory in D&D Beyond's JSON."""

from __future__ import annotations

from nimblebuilder.booktext.items import ArmorText, WeaponText
from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries.rules import ResourceDraft, ShowDraft
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.beyond.customized import Setting, Settings, customize_weapon, use_rules
from nimblebuilder.exchange.beyond.mechanics import (
    ability_of,
    limit_of,
    raised_ability,
    rules_of,
    takes_of,
    unread_words,
)
from nimblebuilder.exchange.beyond.words import beyond_words
from nimblebuilder.exchange.foreign.character import Foreign, ForeignItem, ForeignSpell, Left, Readiness, one_line
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.model.words import Tag

FIREARM = "firearm"
_MARTIAL = _RANGED = _NOISY = 2
_FIREARMS = 3


def spell_from(node: Node, giver: Foreign | None, is_granted: bool, own: Settings) -> ForeignSpell:
    """One spell of a class's list or of a feature."""
    spell, duration = node["definition"], node["definition.duration"]
    readiness = Readiness.PREPARED if node["prepared"] or not spell["level"] else Readiness.LISTED
    span, reach = duration["durationinterval"].number, spell["range.rangevalue"].number
    uses, per = limit_of(node["limiteduse"])
    area = f" ({spell['range.aoevalue'].number}-foot {spell['range.aoetype'].word})" if spell["range.aoevalue"] else ""
    return ForeignSpell(
        name=spell["name"].text,
        giver=giver,
        own_rules=use_rules(own),
        text=plain_text(spell["description"].text),
        spell_level=spell["level"].number,
        readiness=Readiness.ALWAYS if node["alwaysprepared"] or is_granted else readiness,
        ability=ability_of(node["spellcastingabilityid"]),
        uses=uses,
        per=per,
        left=Left(node["limiteduse.numberused"].number),
        school=spell["school"].text,
        time=takes_of(spell["activation"]),
        range=(f"{reach} ft" if reach else spell["range.origin"].text) + area,
        components=", ".join(part.one_of("VSM") for part in spell["components"]),
        duration=f"{span} {duration['durationunit'].word}{'s' if span > 1 else ''}"
        if span
        else duration["durationtype"].text,
        concentration=bool(spell["concentration"]),
        ritual=bool(spell["ritual"]),
    )


def item_from(node: Node, own: Settings) -> ForeignItem:
    """One item of the inventory.

    `own` is what the player has set on it. An item of their own making may have no definition but itself.
    """
    thing = node["definition"] or node
    modifiers = [] if thing["isconsumable"] else [*thing["grantedmodifiers"]]
    weight = (own.get(Setting.WEIGHT) or thing["weight"]).amount or 0
    rarity, renamed = thing["rarity"].word, own.get(Setting.NAME, Node()).text
    item = ForeignItem(
        name=renamed or thing["name"].text,
        other_names=[one_line(thing["name"].text)] if renamed else [],
        text=plain_text(f"{thing['description'].text}<p>{own.get(Setting.NOTES, node['notes']).text}"),
        has_own_numbers=True,
        left=Left(node["limiteduse.numberused"].number),
        quantity=1 if node["quantity"].amount is None else node["quantity"].number,
        weight=weight / max(1, thing["bundlesize"].number),
        equipped=bool(node["equipped"]) if thing["canequip"] else None,
        attuned=bool(node["isattuned"]),
        needs_attunement=bool(thing["canattune"]),
        magic=bool(thing["magic"]),
        rarity=rarity if thing["magic"] and rarity in words().rarities else "",
        bonus=sum(m["value"].number for m in modifiers if (m["type"].word, m["subtype"].word) == ("bonus", "magic")),
    )
    for modifier in modifiers:
        _take_modifier(item, modifier, is_weapon=thing["filtertype"].word == "weapon")
    count, per = limit_of(node["limiteduse"])
    if count and not thing["isconsumable"]:
        item.rules.append(ResourceDraft(count, per))
    if thing["filtertype"].word == "weapon":
        item.base, item.weapon = thing["type"].text, _weapon(thing)
        item.tags += [FIREARM] if thing["categoryid"].number == _FIREARMS else []
        customize_weapon(item, own)
    elif sort := thing["armortypeid"].one_of(beyond_words().armor):
        noisy = thing["stealthcheck"].number == _NOISY
        item.base = thing["basearmorname"].text
        item.armor = ArmorText(sort, thing["armorclass"].number, thing["strengthrequirement"].number, noisy)
        item.says_bulk = "stealthcheck" in thing.fields
    return item


def _take_modifier(item: ForeignItem, modifier: Node, is_weapon: bool) -> None:
    sort, what = modifier["type"].word, modifier["subtype"].word
    dice = valid_dice((modifier["dice.dicestring"] or modifier["die.dicestring"]).text)
    if is_weapon and sort == "damage" and dice and what in beyond_words().damage_types:
        case = one_line(modifier["restriction"].text, 60).rstrip(".")
        added = f"+{dice} {what}" + (f" ({as_template(case)})" if case else "")
        item.rules.append(ShowDraft("attacks", text=added, applies_to=[Tag.SELF]))
    elif is_weapon and sort == "replace-weapon-ability":
        item.ability = raised_ability(modifier)
    elif (sort, what) == ("proficiency", Tag.SELF):
        item.tags.append(Tag.PROFICIENT.value)
    elif sort in ("proficiency", "language") and not modifier["restriction"].text:
        item.teaches.append(what.removesuffix("-saving-throws"))
    elif rules := rules_of(modifier):
        item.rules += rules
    elif words_for_it := unread_words(modifier):
        item.unread.append(words_for_it)


def _weapon(thing: Node) -> WeaponText | None:
    properties = {each["name"].word: each["notes"].text for each in thing["properties"]}
    ranged, far = thing["attacktype"].number == _RANGED, thing["longrange"].number
    if not (dice := valid_dice(thing["damage.dicestring"].text or thing["fixeddamage"].text)):
        return None
    return WeaponText(
        damage=dice,
        damage_type=thing["damagetype"].word[:30],
        martial=thing["categoryid"].number >= _MARTIAL,
        ranged=ranged,
        range=f"{thing['range'].number}/{far}" if ranged or "thrown" in properties else "",
        properties=[*properties],
        two_handed=properties.get("versatile", ""),
    )
