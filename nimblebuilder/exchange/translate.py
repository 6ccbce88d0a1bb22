"""Write an entry for something that our packs lack: its name, its text, and the numbers that can be read safely."""

from __future__ import annotations

import re
import textwrap

from nimblebuilder.exchange.actor import ADD, GEAR, OVERRIDE, UPGRADE, Node, Thing, changes, vocabulary
from nimblebuilder.files import Json
from nimblebuilder.packs.entry import Entry

KINDS = {"race": "ancestry", "feat": "talent", **dict.fromkeys(GEAR, "item")}
SUMMARY_LENGTH = 300


def kind_of(thing: Thing) -> str:
    return KINDS.get(thing.type, thing.type)


def translate(thing: Thing, edition: str, base: Entry | None = None) -> Json:
    """`base` is the plain weapon or armor that an item is a kind of."""
    lines = thing.text.splitlines()
    if thing.type in ("race", "background", "class"):  # these open with lists of what they give
        lines = [line for line in lines if ":" not in line[:40] and line.endswith(".")]
    summary = textwrap.shorten(" ".join(lines), SUMMARY_LENGTH, placeholder="…")
    data: Json = {"kind": kind_of(thing), "name": thing.name, "summary": summary.replace("{", "{{").replace("}", "}}")}
    if summary != thing.text:
        data["description"] = thing.text
    rules: list[Json] = []
    match data["kind"]:
        case "spell":
            data |= _spell(thing)
        case "item":
            data |= _gear(thing, base)
            rules = data.pop("rules") + _uses(thing) * ("weapon" not in data and "display" not in data)
        case "talent":
            data["tags"], rules = thing.tags, _uses(thing)
        case "class" | "subclass":
            data["hit_die"], rules = _hit_die(thing), _class_rules(thing, edition)
        case _:
            rules = _origin_rules(thing)
    rules += _effects(thing) if data["kind"] != "spell" else []
    return {name: value for name, value in {**data, "rules": rules}.items() if value or value == 0}


def formula(node: Node) -> int | str | None:
    """A number, or one of the few formulas that mean the same here."""
    return node.number or vocabulary()["formula_words"].get(node.word.lstrip("+ "))


def _modify(stat: str, **operation: int | str) -> Json:
    return {"modify": {"stat": stat, **operation}}


def _effects(thing: Thing) -> list[Json]:
    rules = []
    for change in changes(thing.node):
        amount, stat = formula(change.value), vocabulary()["effects"].get(change.key)
        score = re.fullmatch(r"abilities\.([a-z]{3})\.value", change.key)
        if not amount:
            continue
        if stat and change.mode == ADD:
            rules.append(_modify(stat, add=amount))
        elif change.key == "attributes.hp.bonuses.level" and change.mode == ADD:
            rules.append(_modify("hp", add=f"{amount} * level"))
        elif score and thing.type in GEAR and change.mode in (ADD, UPGRADE, OVERRIDE):
            rules.append(_modify(f"{score[1]}_score", **{"add" if change.mode == ADD else "at_least": amount}))
    return rules


def _takes(thing: Thing) -> str:
    found = [thing.system["activation"], *(activity["activation"] for activity in thing.system["activities"])]
    for activation in found:
        kind, count = activation["type"].word, (activation["value"] or activation["cost"]).number
        if kind in ("minute", "hour"):
            return f"{count or 1} {kind}{'s' * (count > 1)}"
        if kind:
            return vocabulary()["takes"].get(kind, "")
    return ""


def _uses(thing: Thing) -> list[Json]:
    uses = thing.system["uses"]
    period = next((recovery["period"] for recovery in uses["recovery"]), uses["per"]).word
    rules: list[Json] = [{"action": {"takes": takes}}] if (takes := _takes(thing)) else []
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


def _spell(thing: Thing) -> Json:
    system = thing.system
    flags = [*system["properties"].words, *system["components"].words]
    span = system["duration.value"].number
    unit = system["duration.units"].word[:10]
    data: Json = {
        "level": max(0, min(9, system["level"].number)),
        "takes": _takes(thing) or "action",
        "school": vocabulary()["schools"].get(system["school"].word),
        "range": _range(system["range"]),
        "duration": f"{span} {unit}{'s' * (span > 1)}" if span else "instant" if unit == "inst" else "",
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


def _gear(thing: Thing, base: Entry | None) -> Json:
    system, known = thing.system, vocabulary()
    sort = (system["type.value"] or system["weapontype"] or system["armor.type"]).word
    words = [sort, *system["properties"].words]
    tags = [tag for word in words for tag in known["gear_tags"].get(word, ())]
    weight = (system["weight.value"] or system["weight"]).amount or 0
    data: Json = {"weight": max(0, min(10**6, weight)), "rules": []}
    if system["attunement"].word in ("required", "1", "2") or system["attuned"]:
        data["attunement"] = True
    if base:
        data |= {name: base.get(name) for name in ("weapon", "slot", "rules") if name in base.data}
        tags += [*base.get("tags", ()), base.id]
    elif sort == "shield":
        data |= {"slot": "shield", "rules": [_modify("ac", add=system["armor.value"].number)]}
    elif sort in known["armor"] and (ac := system["armor.value"].number):
        worn = known["armor"][sort].replace("$ac", str(ac)).replace("$dex", str(system["armor.dex"].number or 2))
        data |= {"slot": "armor", "rules": [_modify("ac", base=worn)]}
    damage = _damage(system["damage.base"] or next(iter(system["damage.parts"]), Node()))
    if thing.type == "weapon" and (damage or "weapon" in data):
        own = {"attack": "ranged" if sort.endswith("r") else "melee", "range": _range(system["range"]) or "5 ft"}
        data["weapon"] = {**own, **data.get("weapon", {}), **damage}
        tags += ["proficient"] * bool(system["proficient"] or sort == "natural")
    if (bonus := thing.bonus) and "weapon" in data:
        data["rules"] = [*data["rules"], *({"for": ["self"], **_modify(s, add=bonus)} for s in ("to_hit", "damage"))]
    elif bonus:
        data["rules"] = [*data["rules"], _modify("ac", add=bonus)]
    if not ("magic" in tags or system["rarity"] or "attunement" in data or bonus):
        data["display"] = "folded"
    return {**data, "tags": list(dict.fromkeys(tags))}


def _hit_die(thing: Thing) -> int | None:
    die = re.fullmatch(r"d?([2-9]|[1-9]\d)", (thing.system["hd.denomination"] or thing.system["hitdice"]).word)
    return int(die[1]) if die else None


def _class_rules(thing: Thing, edition: str) -> list[Json]:
    known, casting = vocabulary(), thing.system["spellcasting"]
    progressions = known["progressions"] | known["progressions_by_edition"].get(edition, {})
    rules: list[Json] = []
    if casting["progression"].word in progressions and casting["ability"].word in known["abilities"]:
        rules.append(
            {"casting": {"ability": casting["ability"].word, "progression": progressions[casting["progression"].word]}}
        )
        spells = {"id": "spells", "label": f"{thing.name} spells", "from": ["spell"], "count": 200, "step": "spells"}
        rules.append({"choose": {**spells, "max_level": "spell_cap", "optional": True}})
    for step in thing.advancements("subclass")[:1]:
        subclass = {"id": "subclass", "label": f"{thing.name} subclass", "from": ["subclass"]}
        rules.append({"level": max(1, min(20, step["level"].number)), "choose": subclass})
    levels = [step["level"].number for step in thing.advancements("abilityscoreimprovement")]
    if counts := {str(level): 1 for level in levels if 1 <= level <= 20}:
        rules.append(
            {"choose": {"id": "improvement", "label": "Ability increase or feat", "from": ["feat"], "count": counts}}
        )
    return rules


def _origin_rules(thing: Thing) -> list[Json]:
    system, raised = thing.system, thing.increases
    numbers = {
        "speed": system["movement.walk"],
        "darkvision": system["senses.ranges.darkvision"] or system["senses.darkvision"],
    }
    rules = [_modify(stat, base=node.number) for stat, node in numbers.items() if node.number > 0]
    return rules + [_modify(f"{name}_score", add=raised.count(name)) for name in dict.fromkeys(raised)]
