"""Open5e's monsters: of both versions of its API, and of its data files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nimblebuilder.booktext.stat_blocks import BlockText
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.monsters.wording import ABILITIES, bonuses, challenge, speeds
from nimblebuilder.files import InputError, parse_json
from nimblebuilder.model.creature import SENSES

_LISTS = {
    "special_abilities": "traits",
    "traits": "traits",
    "actions": "actions",
    "bonus_actions": "bonus actions",
    "reactions": "reactions",
    "legendary_actions": "legendary actions",
}
_SECTIONS = {"bonus_action": "bonus actions", "reaction": "reactions", "legendary_action": "legendary actions"}
_DEFENSES = ("damage_resistances", "damage_immunities", "condition_immunities", "damage_vulnerabilities")


def is_monster(node: Node) -> bool:
    return {"armor_class", "hit_points"} <= (node["fields"] or node).fields.keys()


def _part(monster: Node, name: str) -> Node:
    """The data files hold lists as JSON inside a text."""
    try:
        return monster[name] or Node(parse_json(monster[f"{name}_json"].text.encode() or b"null", name))
    except InputError:
        return Node()


def _name(node: Node) -> str:
    return node.text or node["name"].text or node["as_string"].text


def read_monster(node: Node) -> BlockText:
    monster = node["fields"] or node
    scores, defenses = monster["ability_scores"] or monster, monster["resistances_and_immunities"]
    saves = ((name, (monster[f"{name}_save"] or monster["saving_throws"][name]).whole) for name in ABILITIES.values())
    skills = _part(monster, "skills") or monster["skill_bonuses"]
    ranges = (f"{sense} {monster[f'{sense}_range'].number} ft." for sense in SENSES if monster[f"{sense}_range"])
    fields = {
        "Armor Class": monster["armor_class"].text,
        "Hit Points": monster["hit_points"].text and f"{monster['hit_points'].text} ({monster['hit_dice'].text})",
        "Speed": speeds(_part(monster, "speed")),
        "Saving Throws": bonuses(saves),
        "Skills": bonuses((name, bonus.whole) for name, bonus in skills.fields.items()),
        **{name.replace("_", " "): monster[name].text or defenses[f"{name}_display"].text for name in _DEFENSES},
        "Senses": monster["senses"].text or ", ".join(ranges),
        "Languages": _name(monster["languages"]),
        "Challenge": challenge(monster["challenge_rating"]),
    }
    swarm = "swarm of Tiny " * (monster["subtype"].word == "swarm")
    sort = f"{_name(monster['size'])} {swarm}{_name(monster['type'])}"
    values = [scores[name].number for name in ABILITIES.values()]
    return BlockText(monster["name"].text, sort, values, fields, [*_features(monster)])


def _features(monster: Node) -> Iterator[tuple[str, str, str]]:
    yield "legendary actions", "", monster["legendary_desc"].text
    for name, usual in _LISTS.items():
        for each in sorted(_part(monster, name), key=lambda each: each["order_in_statblock"].number):
            section = _SECTIONS.get(each["action_type"].word, usual)
            text = each["desc"].text.replace("*", "").replace("_", "")
            # One of its books has a line's end and a space for every comma.
            yield section, each["name"].text + _limit(each, section), re.sub(r"\n (?=[\w+])", ", ", text)


def _limit(action: Node, section: str) -> str:
    kind, number = action["usage_limits.type"].word, action["usage_limits.param"].number
    if "(" in action["name"].text:
        return ""
    if section == "legendary actions" and action["legendary_action_cost"].number > 1:
        return f" (Costs {action['legendary_action_cost'].number} Actions)"
    if kind.startswith("recharge") and number:
        return f" (Recharge {number}{'–6' * (number < 6)})"
    return f" ({number}/Day)" if kind == "per_day" else ""
