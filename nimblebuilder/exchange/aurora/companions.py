"""Companions and summons, whose setters hold the lines of a stat block."""

from __future__ import annotations

from nimblebuilder.booktext.companions import follows_an_owner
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


def is_owned(element: Element) -> bool:
    """The other companions are plain beasts and monsters."""
    return element.type == ElementType.COMPANION and follows_an_owner(element.setter("hp"))


def add_companion(element: Element, index: AuroraIndex, batch: ImportBatch) -> None:
    """It is written out as a book prints it, and read as any stat block is."""
    lines = [
        element.name,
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
    read_stat_blocks("\n".join(lines), element.name[:80], index.book(element), batch)
