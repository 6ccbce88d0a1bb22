"""An item, from the fields and the text that every format gives it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from nimblebuilder.exchange.content import prose
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

_BONUS = re.compile(r"(?:gain|have|has|grants?(?: you)?) a \+(\d) bonus to ([^.]*)", re.I)
_ONLY_SOMETIMES = re.compile(
    r"\b(?:if|against|until|when(?:ever)?|for \d+|as an? (?:\w+ )?action|and not|no armor)\b", re.I
)


@dataclass(frozen=True)
class WeaponText:
    damage: str
    damage_type: str
    martial: bool
    ranged: bool
    range: str = ""
    properties: Sequence[str] = ()
    two_handed: str = ""
    mastery: str = ""


@dataclass(frozen=True)
class ArmorText:
    """`sort` is light, medium, heavy or shield."""

    sort: str
    ac: int
    strength: int = 0
    noisy: bool = False
    most_dex: int = 2  # in medium armor


@dataclass
class ItemText:
    """`bases` are the plain items that it can be made from. With `rules`, no bonus is read from the text."""

    name: str
    text: str = ""
    rarity: str = ""
    magic: bool = False
    attunement: bool = False
    weight: float = 0
    price: str = ""
    weapon: WeaponText | None = None
    armor: ArmorText | None = None
    bases: Sequence[Entry] = ()
    tags: list[str] = field(default_factory=list)
    rules: list[Json] = field(default_factory=list)


def plain_gear(known: Known) -> list[Entry]:
    """Weapons, armor and shields."""
    items = known.catalog.of_kind(Kind.ITEM)
    return [item for item in items if Tag.MAGIC not in item.tags and (item.gear.weapon or item.gear.slot)]


def bases_in_words(sort: str, which: str, known: Known) -> list[Entry]:
    """For a heading such as "Weapon (any sword)" or "Armor (medium or heavy, but not hide)"."""
    gear = [item for item in plain_gear(known) if bool(item.gear.weapon) == (sort.lower() == Tag.WEAPON)]
    wanted, *unwanted = re.split(r",? (?:but not|except)", which.lower())

    def named(phrase: str) -> list[Entry]:
        if (exact := known.find(phrase, Kind.ITEM)) in gear:
            return [exact] if exact else []
        keys = [key for key in fold(phrase).split("-") if key not in ("any", "a", "weapon", "armor", "")]
        words_of = {item: " ".join(item.tags) for item in gear if Tag.SHIELD not in item.tags}
        return [item for item, has in words_of.items() if all(key in has for key in keys)]

    def all_named(text: str) -> set[Entry]:
        return {item for phrase in re.split(r",? or |, ", text) for item in named(phrase)}

    chosen = all_named(wanted).difference(*map(all_named, unwanted))
    return [item for item in gear if item in chosen]


def weapon_bonus(bonus: int) -> list[Json]:
    return [{"for": ["self"], "modify": {"stat": stat, "add": bonus}} for stat in ("to_hit", "damage")]


_USED_UP = re.compile(r"(?i)(?:potion|elixir|philter|oil|(?:spell )?scroll)(?: of\b|,| ?\()")


def item_entry(item: ItemText, known: Known) -> tuple[Json, list[str]]:
    """The entry, and what stays as text."""
    data: Json = {"kind": Kind.ITEM.value, "name": item.name, "summary": "", "description": item.text}
    data |= {"rarity": item.rarity.lower(), "attunement": item.attunement, "price": item.price}
    data |= {"weight": item.weight or None, "tags": [*item.tags, *([Tag.MAGIC.value] if item.magic else [])]}
    data["tags"] += [Tag.CONSUMABLE.value] if _USED_UP.match(item.name) else []
    rules, lost, facts = list(item.rules), list[str](), ""
    if item.bases:
        data["made_from"] = _recipe(item.bases, known)
    elif item.weapon:
        facts = _as_weapon(data, item.weapon, lost)
    elif item.armor:
        facts = _as_armor(data, item.armor, rules)
    if not item.rules:
        rules += _bonuses(item.text, bool(item.weapon or any(base.gear.weapon for base in item.bases)), known, lost)
    if not any("action" in rule or "resource" in rule for rule in rules):
        rules += prose.feature_rules(item.text, known)
    data["summary"] = short_line(as_template(item.text), facts=facts)
    if not item.magic and not any("action" in rule for rule in rules):
        data["display"] = "folded"
    return {**data, "rules": rules}, lost


def _recipe(bases: Sequence[Entry], known: Known) -> Json:
    ids = "|".join(base.id for base in bases)
    sort = Tag.WEAPON if bases[0].gear.weapon else Tag.ARMOR
    whole = {item for item in plain_gear(known) if sort in item.tags} == set(bases)
    usually = next((base.id for base in bases if base.id in ("longsword", "chain-mail")), bases[0].id)
    label = bases[0].name if len(bases) == 1 else sort.capitalize()
    return {"from": [sort.value if whole else ids], "usually": usually, "label": label}


def _as_weapon(data: Json, weapon: WeaponText, lost: list[str]) -> str:
    properties = [name for name in words().weapon_properties if name in weapon.properties]
    reach = weapon.range if weapon.ranged else "10" if "reach" in properties else "5"
    thrown = f", thrown {weapon.range} ft" if weapon.range and not weapon.ranged else ""
    sort, attack = "martial" if weapon.martial else "simple", "ranged" if weapon.ranged else "melee"
    note = ", ".join(name for name in properties if name not in ("thrown", "versatile", "ammunition", "reach"))
    fields = {
        "attack": attack,
        "damage": prose.valid_dice(weapon.damage),
        "damage_type": weapon.damage_type.lower(),
        "two_handed": prose.valid_dice(weapon.two_handed),
        "range": as_template(f"{reach} ft{thrown}") if reach else "",
        "note": note,
    }
    if weapon.damage.strip("—- ") and not fields["damage"]:
        lost.append(f'the damage "{weapon.damage}" is not dice')
    data["weapon"] = {name: value for name, value in fields.items() if value}
    data["tags"] += [f"{sort}-weapon", *properties, *([f"mastery-{fold(weapon.mastery)}"] if weapon.mastery else [])]
    details = [f"{fields['damage']} {as_template(fields['damage_type'])}".strip(), fields["range"], note]
    return f"{sort.capitalize()} {attack} weapon: {'; '.join(filter(None, details))}."


def _as_armor(data: Json, armor: ArmorText, rules: list[Json]) -> str:
    data["tags"] += [Tag.NEEDS_TRAINING.value, *(["noisy"] if armor.noisy else [])]
    if armor.sort == Tag.SHIELD:
        data["slot"] = Tag.SHIELD.value
        rules.append({"modify": {"stat": "ac", "add": armor.ac}})
        return f"+{armor.ac} AC."
    data["slot"] = Tag.ARMOR.value
    data["tags"].append(f"{armor.sort}-armor")
    worn = words().armor[armor.sort].replace("$ac", str(armor.ac)).replace("$dex", str(armor.most_dex))
    rules.append({"modify": {"stat": "ac", "base": worn}})
    if armor.strength:
        slowed = f"str_score < {armor.strength} and not ignores_armor_weight"
        rules.append({"when": slowed, "modify": {"stat": "speed", "add": -10}})
    dexterity = {"light": " + DEX", "medium": f" + DEX, at most +{armor.most_dex}"}.get(armor.sort, "")
    return f"{armor.sort.capitalize()} armor: AC {armor.ac}{dexterity}."


def _bonuses(text: str, is_weapon: bool, known: Known, lost: list[str]) -> list[Json]:
    """Those that hold whenever the item is used."""
    rules: list[Json] = []
    for sentence in sentences(text):
        if score := re.search(rf"Your ({prose.ABILITY})(?: score)? (?:is|changes to) (\d+) while", sentence):
            stat = f"{known.abilities[score[1].lower()]}_score"
            rules.append({"modify": {"stat": stat, "at_least": int(score[2])}})
        if not (found := _BONUS.search(sentence)):
            continue
        bonus, to, before = int(found[1]), found[2].lower(), len(rules)
        if not _ONLY_SOMETIMES.search(sentence):
            if is_weapon and re.match(r"attack (?:rolls )?and damage rolls", to):
                rules += weapon_bonus(bonus)
            for pattern, stat in ((r"\bac\b|armor class", "ac"), (r"(?:^|and |to |all )saving throws", "saves")):
                rules += [{"modify": {"stat": stat, "add": bonus}}] if re.search(pattern, to) else []
            for pattern, stat in ((r"spell attack", "to_hit"), (r"sav(?:e|ing throw) dcs?", "dc")):
                rules += [{"for": ["spell"], "modify": {"stat": stat, "add": bonus}}] if re.search(pattern, to) else []
        if len(rules) == before:
            lost.append(f"the +{bonus} bonus to {found[2][:60]}")
    return rules
