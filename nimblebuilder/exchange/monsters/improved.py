"""Improved Initiative's stat blocks, alone or in a backup."""

from __future__ import annotations

from contextlib import suppress

from nimblebuilder.booktext.stat_blocks import BlockText
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.monsters.wording import ABILITIES, bonuses
from nimblebuilder.files import InputError, parse_json

_LISTS = {
    "traits": "traits",
    "actions": "actions",
    "bonusactions": "bonus actions",
    "reactions": "reactions",
    "legendaryactions": "legendary actions",
    "mythicactions": "mythic actions",
}


def is_monster(node: Node) -> bool:
    return "value" in node["hp"].fields and "value" in node["ac"].fields and node["player"].word != "player"


def in_a_backup(node: Node) -> list[Node]:
    """Each has a key of its own, and may be JSON inside a text."""
    found = []
    for key, value in node.fields.items():
        if key.removeprefix("improvedinitiative.").startswith("creatures."):
            with suppress(InputError):
                found.append(Node(parse_json(value.text.encode(), key)) if value.text else value)
    return found


def read_monster(monster: Node) -> BlockText:
    def listed(name: str) -> str:
        return ", ".join(each.text for each in monster[name])

    def numbers(name: str) -> str:
        return bonuses((each["name"].text, each["modifier"].whole) for each in monster[name])

    def defenses(name: str) -> str:
        """A phrase such as "piercing and slashing from nonmagical attacks" is split over the list's last items."""
        names = [each.text for each in monster[name]]
        start = next((n for n, each in enumerate(names) if each.lower().startswith("bludgeoning")), 0)
        is_one_phrase = start and any(" from " in each for each in names[start:])
        return f"{', '.join(names[:start])}; {', '.join(names[start:])}" if is_one_phrase else ", ".join(names)

    fields = {
        "Armor Class": monster["ac.value"].text,
        "Hit Points": f"{monster['hp.value'].text} {monster['hp.notes'].text}",
        "Speed": listed("speed"),
        "Saving Throws": numbers("saves"),
        "Skills": numbers("skills"),
        "Damage Resistances": defenses("damageresistances"),
        "Damage Immunities": defenses("damageimmunities"),
        "Condition Immunities": listed("conditionimmunities"),
        "Damage Vulnerabilities": defenses("damagevulnerabilities"),
        "Senses": listed("senses"),
        "Languages": listed("languages"),
        "Challenge": monster["challenge"].text,
    }
    features = [
        (section, f"{each['name'].text} {_in_brackets(each['usage'].text)}", each["content"].text.replace("*", ""))
        for name, section in _LISTS.items()
        for each in monster[name]
    ]
    scores = [monster["abilities"][ability].number for ability in ABILITIES]
    return BlockText(monster["name"].text, monster["type"].text, scores, fields, features)


def _in_brackets(text: str) -> str:
    return f"({text.strip('()')})" if text else ""
