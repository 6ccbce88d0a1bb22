"""Write an entry for something that our packs lack: its name, its text, and the numbers that can be read safely."""

from __future__ import annotations

import re

from nimblebuilder.exchange.characters.foundry.actor import (
    ADD,
    GEAR,
    OVERRIDE,
    UPGRADE,
    FoundryItem,
    Node,
    changes,
    vocabulary,
)
from nimblebuilder.exchange.summary import as_template, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Tag

KINDS = {"race": "ancestry", "feat": "talent", **dict.fromkeys(GEAR, "item")}


def kind_of(item: FoundryItem) -> str:
    return KINDS.get(item.type, item.type)


def translate(item: FoundryItem, edition: str, base: Entry | None = None) -> Json:
    """`base` is the plain weapon or armor that an item is a kind of."""
    lines = item.text.splitlines()
    if item.type in ("race", "background", "class"):  # these open with lists of what they give
        lines = [line for line in lines if ":" not in line[:40] and line.endswith(".")]
    data: Json = {"kind": kind_of(item), "name": item.name, "summary": short_line(as_template("\n".join(lines)))}
    if data["summary"] != item.text:
        data["description"] = item.text
    rules: list[Json] = []
    match data["kind"]:
        case "spell":
            data |= _spell(item)
        case "item":
            data |= _gear(item, base)
            rules = data.pop("rules") + ([] if "weapon" in data or "display" in data else _uses(item))
        case "talent":
            data["tags"], rules = item.tags, _uses(item)
        case "class" | "subclass":
            data["hit_die"], rules = _hit_die(item), _class_rules(item, edition)
        case _:
            rules = _origin_rules(item)
    rules += _effects(item) if data["kind"] != "spell" else []
    return {name: value for name, value in {**data, "rules": rules}.items() if value or value == 0}


def formula(node: Node) -> int | str | None:
    """A number, or one of the few formulas that mean the same here."""
    return node.number or vocabulary()["formula_words"].get(node.word.lstrip("+ "))


def _modify(stat: str, **operation: int | str) -> Json:
    return {"modify": {"stat": stat, **operation}}


def _effects(item: FoundryItem) -> list[Json]:
    rules = []
    for change in changes(item.node):
        amount, stat = formula(change.value), vocabulary()["effects"].get(change.key)
        score = re.fullmatch(r"abilities\.([a-z]{3})\.value", change.key)
        if not amount:
            continue
        if stat and change.mode == ADD:
            rules.append(_modify(stat, add=amount))
        elif change.key == "attributes.hp.bonuses.level" and change.mode == ADD:
            rules.append(_modify("hp", add=f"{amount} * level"))
        elif score and item.type in GEAR and change.mode in (ADD, UPGRADE, OVERRIDE):
            rules.append(_modify(f"{score[1]}_score", **{"add" if change.mode == ADD else "at_least": amount}))
    return rules


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}s" if count > 1 else f"{count} {unit}"


def _takes(item: FoundryItem) -> str:
    found = [item.system["activation"], *(activity["activation"] for activity in item.system["activities"])]
    for activation in found:
        kind, count = activation["type"].word, (activation["value"] or activation["cost"]).number
        if kind in ("minute", "hour"):
            return _counted(count or 1, kind)
        if kind:
            return str(vocabulary()["takes"].get(kind, ""))
    return ""


def _uses(item: FoundryItem) -> list[Json]:
    uses = item.system["uses"]
    period = next((recovery["period"] for recovery in uses["recovery"]), uses["per"]).word
    rules: list[Json] = [{"action": {"takes": takes}}] if (takes := _takes(item)) else []
    if (count := formula(uses["max"])) and period in vocabulary()["periods"]:
        rules.append({"resource": {"uses": count, "per": vocabulary()["periods"][period]}})
    return rules


def _damage(part: Node) -> Json:
    """From {"number", "denomination", "types"}, or the older ["1d8 + @mod", "slashing"]."""
    old = [*part, Node(), Node()]
    dice = re.match(r"([1-9]\d?)d([2-9]|[1-9]\d)\b", f"{part['number'].number}d{part['denomination'].number}")
    dice = dice or re.match(r"([1-9]\d?)d([2-9]|[1-9]\d)\b", old[0].word)
    kind = next(iter(part["types"].words), "") if part.fields else old[1].word
    return {"damage": dice[0], **({"damage_type": kind[:30]} if kind.isalpha() else {})} if dice else {}


def _range(node: Node) -> str:
    feet = "/".join(str(node[end].number) for end in ("value", "long") if node[end].number)
    return (
        f"{feet} {node['units'].word[:10] or 'ft'}"
        if feet
        else {"self": "self", "touch": "touch"}.get(node["units"].word, "")
    )


def _spell(item: FoundryItem) -> Json:
    system = item.system
    flags = [*system["properties"].words, *system["components"].words]
    span = system["duration.value"].number
    unit = system["duration.units"].word[:10]
    data: Json = {
        "level": max(0, min(9, system["level"].number)),
        "takes": _takes(item) or "action",
        "school": vocabulary()["schools"].get(system["school"].word),
        "range": _range(system["range"]),
        "duration": _counted(span, unit) if span else "instant" if unit == "inst" else "",
        "components": "".join(word[0].upper() for word in ("vocal", "somatic", "material") if word in flags),
        **{flag: True for flag in ("concentration", "ritual") if flag in flags},
    }
    for activity in reversed([*system["activities"], system]):
        save = next(iter(activity["save.ability"].words), activity["save.ability"].word)
        if save in vocabulary()["abilities"]:
            data["save"] = save
        if activity["type"].word == "attack" or activity["actiontype"].word in ("msak", "rsak"):
            melee = activity["attack.type.value"].word == "melee" or activity["actiontype"].word == "msak"
            data["attack"] = "melee" if melee else "ranged"
        if activity["actiontype"].word != "heal":
            data |= _damage(next(iter(activity["damage.parts"]), Node()))
    if not data["level"] and data.get("damage", "").startswith("1d"):
        data["damage"] = "{cantrip_dice}" + data["damage"][1:]
    return data


def _gear(item: FoundryItem, base: Entry | None) -> Json:
    system, known = item.system, vocabulary()
    sort = (system["type.value"] or system["weapontype"] or system["armor.type"]).word
    words = [sort, *system["properties"].words]
    tags = [tag for word in words for tag in known["gear_tags"].get(word, ())]
    weight = (system["weight.value"] or system["weight"]).amount or 0
    data: Json = {"weight": max(0, min(10**6, weight)), "rules": []}
    if system["attunement"].word in ("required", "1", "2") or system["attuned"]:
        data["attunement"] = True
    if base:
        data |= {name: base.source[name] for name in ("weapon", "slot", "rules") if name in base.source}
        tags += [*base.own_tags, base.id]
    elif sort == "shield":
        data |= {"slot": "shield", "rules": [_modify("ac", add=system["armor.value"].number)]}
    elif sort in known["armor"] and (ac := system["armor.value"].number):
        worn = known["armor"][sort].replace("$ac", str(ac)).replace("$dex", str(system["armor.dex"].number or 2))
        data |= {"slot": "armor", "rules": [_modify("ac", base=worn)]}
    damage = _damage(system["damage.base"] or next(iter(system["damage.parts"]), Node()))
    if item.type == "weapon" and (damage or "weapon" in data):
        own = {"attack": "ranged" if sort.endswith("r") else "melee", "range": _range(system["range"]) or "5 ft"}
        data["weapon"] = {**own, **data.get("weapon", {}), **damage}
        if system["proficient"] or sort == "natural":
            tags.append(Tag.PROFICIENT.value)
    if (bonus := item.bonus) and "weapon" in data:
        data["rules"] = [*data["rules"], *({"for": ["self"], **_modify(s, add=bonus)} for s in ("to_hit", "damage"))]
    elif bonus:
        data["rules"] = [*data["rules"], _modify("ac", add=bonus)]
    if not (Tag.MAGIC in tags or system["rarity"] or "attunement" in data or bonus):
        data["display"] = "folded"
    return {**data, "tags": list(dict.fromkeys(tags))}


def _hit_die(item: FoundryItem) -> int | None:
    die = re.fullmatch(r"d?([2-9]|[1-9]\d)", (item.system["hd.denomination"] or item.system["hitdice"]).word)
    return int(die[1]) if die else None


def _class_rules(item: FoundryItem, edition: str) -> list[Json]:
    known, casting = vocabulary(), item.system["spellcasting"]
    progressions = known["progressions"] | known["progressions_by_edition"].get(edition, {})
    rules: list[Json] = []
    if casting["progression"].word in progressions and casting["ability"].word in known["abilities"]:
        rules.append(
            {"casting": {"ability": casting["ability"].word, "progression": progressions[casting["progression"].word]}}
        )
        spells = {"id": "spells", "label": f"{item.name} spells", "from": ["spell"], "count": 200, "step": "spells"}
        rules.append({"choose": {**spells, "max_level": "spell_cap", "optional": True}})
    for step in item.advancements("subclass")[:1]:
        subclass = {"id": "subclass", "label": f"{item.name} subclass", "from": ["subclass"]}
        rules.append({"level": max(1, min(20, step["level"].number)), "choose": subclass})
    levels = [step["level"].number for step in item.advancements("abilityscoreimprovement")]
    if counts := {str(level): 1 for level in levels if 1 <= level <= 20}:
        rules.append(
            {"choose": {"id": "improvement", "label": "Ability increase or feat", "from": ["feat"], "count": counts}}
        )
    return rules


def _origin_rules(item: FoundryItem) -> list[Json]:
    system, raised = item.system, item.increases
    numbers = {
        "speed": system["movement.walk"],
        "darkvision": system["senses.ranges.darkvision"] or system["senses.darkvision"],
    }
    rules = [_modify(stat, base=node.number) for stat, node in numbers.items() if node.number > 0]
    return rules + [_modify(Family.SCORE.of(name), add=raised.count(name)) for name in dict.fromkeys(raised)]
