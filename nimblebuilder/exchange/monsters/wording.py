"""The pieces of a stat block's lines that every format needs."""

from __future__ import annotations

from collections.abc import Iterable

from nimblebuilder.exchange.foreign.node import Node

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
_FRACTIONS = {0.125: "1/8", 0.25: "1/4", 0.5: "1/2"}


def challenge(node: Node) -> str:
    return node.text if node.amount is None else _FRACTIONS.get(node.amount, str(node.number))


def bonuses(pairs: Iterable[tuple[str, int | None]]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {bonus:+d}" for name, bonus in pairs if bonus is not None)


def speeds(node: Node) -> str:
    """From an object of feet, by each way to move."""
    found = (f"{way} {node[way].number} ft." for way in ("walk", "burrow", "climb", "fly", "swim") if node[way].number)
    return node.text or ", ".join(found) + " (hover)" * bool(node["hover"])
