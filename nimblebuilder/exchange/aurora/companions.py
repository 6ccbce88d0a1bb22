"""Companions and summons, whose stat blocks are in their setters or their text."""

from __future__ import annotations

import re

from nimblebuilder.booktext.companions import follows_an_owner, forms_in, in_form, number_in
from nimblebuilder.booktext.stat_blocks import read_stat_blocks
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.aurora.elements import Element, ElementType
from nimblebuilder.exchange.aurora.index import AuroraIndex

_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_LINES = {
    "saves": "Saving Throws",
    "skills": "Skills",
    "vulnerabilities": "Damage Vulnerabilities",
    "resistances": "Damage Resistances",
    "immunities": "Damage Immunities",
    "conditionimmunities": "Condition Immunities",
    "senses": "Senses",
    "languages": "Languages",
}
_SECTIONS = {"traits": "Traits", "actions": "Actions", "reactions": "Reactions"}


def is_owned(element: Element, index: AuroraIndex) -> bool:
    """The other companions are plain beasts and monsters. A block that is given both ways is read from its setters."""
    if element.type == ElementType.COMPANION:
        return _follows(element.setter("hp"))
    if element.type != ElementType.INFORMATION or not (
        found := re.search(r"(?m)^(?:• )?Hit Points (.*)", element.text)
    ):
        return False
    others = (
        other for other in index.elements if other.type == ElementType.COMPANION and other.source == element.source
    )
    return _follows(found[1]) and not any(other.name.startswith(element.name) for other in others)


def _follows(hit_points: str) -> bool:
    forms = forms_in(hit_points) or [""]
    return follows_an_owner(hit_points) and isinstance(number_in(in_form(hit_points, forms[0])), str)


def add_companion(element: Element, index: AuroraIndex, batch: ImportBatch) -> None:
    """It is read as any stat block is."""
    lines = _from_text(element) if element.type == ElementType.INFORMATION else _from_setters(element, index)
    read_stat_blocks("\n".join([element.name, *lines]), element.name[:80], index.book(element), batch)


def _from_text(element: Element) -> list[str]:
    """Each line is an item of a list, and so a paragraph of its own."""
    return [part for line in element.text.splitlines() for part in ("", line.removeprefix("• "))][1:]


def _from_setters(element: Element, index: AuroraIndex) -> list[str]:
    lines = [
        f"{element.setter('size')} {element.setter('type').split()[0] if element.setter('type') else 'creature'}",
        f"Armor Class {element.setter('ac')}",
        f"Hit Points {element.setter('hp')}",
        f"Speed {element.setter('speed')}",
        " ".join(f"{element.setter(ability) or 10} (+0)" for ability in _ABILITIES),
        *(f"{label} {element.setter(name)}" for name, label in _LINES.items() if element.setter(name)),
    ]
    for name, heading in _SECTIONS.items():
        parts = filter(None, (index.by_id.get(ref.strip().lower()) for ref in element.setter(name).split(",")))
        lines += ["", heading, *(f"\n{part.name}. {' '.join(part.text.split())}" for part in parts)]
    return lines
