"""D&D Beyond's modifiers, actions and limited uses, as our rules."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from nimblebuilder.exchange.characters.foreign import limited, modify, one_line
from nimblebuilder.exchange.characters.node import Node
from nimblebuilder.exchange.characters.vocabulary import ability_named, vocabulary
from nimblebuilder.exchange.content.prose import valid_dice
from nimblebuilder.files import Json
from nimblebuilder.model.words import Family, UseStat
from nimblebuilder.notation.timing import ActionType

_ADDS_PROFICIENCY = "1"  # among a modifier's bonusTypes
_MULTIPLY = 2  # a limited use's operator
_DEFENSES = {"resistance": Family.RESISTS, "immunity": Family.IMMUNE, "vulnerability": Family.VULNERABLE}


def ability_of(node: Node) -> str:
    return node.one_of([*vocabulary().abilities])


def raised_ability(modifier: Node) -> str:
    return (
        ability_named(modifier["subtype"].word.removesuffix("-score")) if "-score" in modifier["subtype"].word else ""
    )


def rule_of(modifier: Node, level: str = "level") -> Json | None:
    """None for what holds only sometimes, or is no number of ours. `level` is the one that it is counted by."""
    sort, what = modifier["type"].word, modifier["subtype"].word
    terms = [str((modifier["value"] or modifier["fixedvalue"]).number), ability_of(modifier["statid"])]
    terms += ["proficiency"] if _ADDS_PROFICIENCY in modifier["bonustypes"].words else []
    value = " + ".join(term for term in terms if term not in ("", "0"))
    if modifier["dice"] or modifier["die"]:
        return None
    if modifier["restriction"].text and not what.startswith("innate-speed"):
        return None
    if written := vocabulary().beyond.modifiers.get(f"{sort} {what}"):
        value = value or ("speed" if what.startswith("innate-speed") and "walking" not in what else "0")
        rule: Json = json.loads(json.dumps(written).replace("$value", value).replace("$level", level))
        return None if rule["modify"].get("add") == "0" else rule
    if sort in _DEFENSES and what in vocabulary().beyond.damage_types:
        return {"grant": _DEFENSES[sort].of(what)}
    if not value:
        return None
    if ability := raised_ability(modifier):
        operation = {"bonus": "add", "stacking-bonus": "add", "set": "at_least"}.get(sort)
        return modify(Family.SCORE.of(ability), **{operation: value}) if operation else None
    if sort == "bonus" and what in vocabulary().skills:
        return modify(Family.SKILL.of(what), add=value)
    if sort == "bonus" and (ability := ability_named(what.removesuffix("-saving-throws"))):
        return modify(Family.SAVE.of(ability), add=value)
    for ending, stat in (("-spell-attacks", UseStat.TO_HIT), ("-spell-save-dc", UseStat.DC)):
        if sort == "bonus" and what.endswith(ending) and what.removesuffix(ending).isalpha():
            return {"for": ["spell", f"from-{what.removesuffix(ending)}"], **modify(stat.value, add=value)}
    return None


def takes_of(activation: Node) -> str:
    takes, count = (
        vocabulary().beyond.takes.get(activation["activationtype"].number, ""),
        activation["activationtime"].number,
    )
    return f"{count or 1} {takes}{'s' if count > 1 else ''}" if takes in ("minute", "hour") else takes


def limit_of(uses: Node) -> tuple[int | str, str]:
    """How many, and when they come back."""
    count = str(max(0, uses["maxuses"].number))
    added = [(ability_of(uses["statmodifierusesid"]), uses["operator"])]
    added += [("proficiency" if uses["useproficiencybonus"] else "", uses["proficiencybonusoperator"])]
    for term, operator in added:
        if term:
            joined = f"{count} {'*' if operator.number == _MULTIPLY else '+'} {term}"
            count = term if joined.startswith(("0 ", "1 *")) else joined
    if uses["statmodifierusesid"]:
        count = f"max(1, {count})"
    return int(count) if count.isdecimal() else count, vocabulary().beyond.periods.get(uses["resettype"].word, "")


def _takes(action: Node) -> str:
    """Riders such as a maneuver are filed under actions, though they take none."""
    takes, text = takes_of(action["activation"]), f"{action['snippet'].word} {action['description'].word}"
    is_rider = takes == ActionType.ACTION and not re.search(r"\baction\b", text) and re.search(r"\bwhen|\bif ", text)
    has_only_uses = (
        action["limiteduse"] and not re.search(r"\baction\b", text) and not action["activation.activationtime"]
    )
    return "" if has_only_uses and takes == ActionType.ACTION else ActionType.FREE.value if is_rider else takes


def action_rules(actions: Sequence[tuple[Node, str]], owner: str) -> list[Json]:
    """For one feature's actions, each with its short text. Only those that are named apart keep their own."""
    rules: list[Json] = []
    # One action may be listed once for each ability that it can use.
    named = {re.sub(r" ?\(\w{3}\.?\)$", "", one_line(node["name"].text)): (node, line) for node, line in actions}
    acting = [node for node, _ in named.values() if _takes(node)]
    for number, (name, (node, line)) in enumerate(named.items()):
        apart = {"id": f"part-{number + 1}", "name": name} if name and not name.endswith(owner) else {}
        if takes := _takes(node):
            own = {**apart, "summary": line} if apart and line and len(acting) > 1 else {}
            if own or not any("action" in rule and "id" not in rule["action"] for rule in rules):
                rules.append({"action": {"takes": takes, **own, **_rolls(node)}})
        count, per = limit_of(node["limiteduse"])
        if count:
            many = isinstance(count, int) and count > 12
            others = apart if any("resource" in rule for rule in rules) else {}
            rules.append({"resource": {**others, **limited(count, per), **({"pool": True} if many else {})}})
    return rules


def _rolls(action: Node) -> Json:
    found = {"save": ability_of(action["savestatid"]), "ability": ability_of(action["abilitymodifierstatid"])}
    dice, kind = (
        valid_dice(action["dice.dicestring"].text),
        action["damagetypeid"].one_of(vocabulary().beyond.damage_types),
    )
    if dice and kind:
        added = f"+{{{found['ability']}}}" if found["ability"] and not found["save"] else ""  # or else it sets the DC
        found |= {"damage": dice + added, "damage_type": kind}
    if not found["ability"]:
        found["save"] = ""  # its DC is in its text alone
    return {name: value for name, value in found.items() if value and (name != "ability" or found["save"])}
