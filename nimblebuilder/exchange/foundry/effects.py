"""Foundry's formulas and lasting effects, as our formulas and rules."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.entries.rules import ModifyDraft, RuleDraft
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.model.words import Family
from nimblebuilder.notation.text import fold

ADD, UPGRADE, OVERRIDE = 2, 4, 5  # the modes of an effect's change
_MODES = {"add": ADD, "upgrade": UPGRADE, "override": OVERRIDE}
_ARITHMETIC = re.compile(r"(?:[-+*/(), ]|\d+\b|\b(?:min|max|floor|ceil)\b|@)+")
_NAME = re.compile(r"@([\w.-]*\w)")


@dataclass(frozen=True)
class EffectChange:
    """One change that an active effect makes to a field of the actor."""

    key: str
    mode: int
    value: Node


def changes_of(effect: Node) -> list[EffectChange]:
    """The changes that an active effect makes. Nothing, unless the effect is on and lasts."""
    timed = any(effect[f"duration.{unit}"] for unit in ("seconds", "rounds", "turns", "value"))
    if effect["disabled"] or timed or effect["statuses"] or effect["flags.core.statusid"]:
        return []
    return [
        EffectChange(
            c["key"].word.partition(".")[2] or c["key"].word, _MODES.get(c["type"].word, c["mode"].number), c["value"]
        )
        for c in effect["changes"] or effect["system.changes"]
    ]


def passed_on(item: Node) -> list[EffectChange]:
    """What an item does to its owner."""
    effects = (e for e in item["effects"] if e["type"].word != "enchantment" and e["transfer"].value is not False)
    return [change for effect in effects for change in changes_of(effect)]


def enchantments(item: Node) -> list[EffectChange]:
    """What has been done to the item itself."""
    effects = (e for e in item["effects"] if e["type"].word == "enchantment" and (e["origin"] or e["transfer"]))
    return [change for effect in effects for change in changes_of(effect)]


class Formulas:
    """Translates Foundry's formulas into ours. `names` are the words after an @ that have a meaning here."""

    def __init__(self) -> None:
        self.names = {"prof": "proficiency", "attributes.prof": "proficiency", "details.level": "level"}
        for ability in vocabulary().abilities:
            self.names |= {f"abilities.{ability}.mod": ability, f"abilities.{ability}.value": Family.SCORE.of(ability)}

    def add_class(self, identifier: str, name: str) -> None:
        self.names[f"classes.{identifier}.levels"] = Family.CLASS_LEVEL.of(fold(name))

    def add_scale(self, owner: str, class_name: str, scale: Node) -> None:
        """A column of a class's table, if it holds numbers or counts dice."""
        rows = [(level, scale[f"configuration.scale.{level}"]) for level in range(1, 21)]
        name = f"scale.{owner}.{scale['configuration.identifier'].word or fold(scale['title'].text)}"
        for field, endings in (("value", ("", ".value")), ("number", (".number",))):
            if steps := ", ".join(f"{level}, {row[field].number}" for level, row in rows if row[field].number):
                formula = f"step({Family.CLASS_LEVEL.of(fold(class_name))}, {steps})"
                self.names |= {name + ending: formula for ending in endings}

    def read(self, node: Node) -> int | str | None:
        """A field as a number or a formula of ours. None if it holds anything that we cannot work out."""
        if node.amount is not None:
            return node.number
        text = node.word[:200].lstrip("+ ")
        if not (_ARITHMETIC.fullmatch(_NAME.sub("@", text)) and {*_NAME.findall(text)} <= self.names.keys()):
            return None
        return _NAME.sub(lambda found: self.names[found[1]], text)

    def rules(self, changes: list[EffectChange]) -> list[RuleDraft]:
        return [rule for change in changes if (rule := self._rule(change))]

    def _rule(self, change: EffectChange) -> ModifyDraft | None:
        known, amount, adds = foundry_words(), self.read(change.value), change.mode == ADD
        if change.key == "attributes.ac.calc" and change.value.word in known.armor_formulas:
            return ModifyDraft("ac", base=known.armor_formulas[change.value.word], when="not worn('armor')")
        if not amount or change.mode not in (ADD, UPGRADE, OVERRIDE):
            return None
        if change.key == "attributes.hp.bonuses.level":
            return ModifyDraft("hp", add=f"({amount}) * level")
        if change.key in known.use_effects and adds:
            stat, applies_to = known.use_effects[change.key]
            return ModifyDraft(stat, add=amount, applies_to=applies_to)
        stat = known.effects.get(change.key, "")
        match change.key.split("."):
            case ["abilities", ability, "value"] if ability in vocabulary().abilities:
                stat = Family.SCORE.of(ability)
            case ["abilities", ability, "bonuses", "save"] if ability in vocabulary().abilities:
                stat = Family.SAVE.of(ability)
            case ["skills", skill, "bonuses", "check"] if skill in known.skills:
                stat = Family.SKILL.of(known.skills[skill])
        if not stat or (stat == "ac" and not adds):  # old add-ons set the AC that armor gives
            return None
        return ModifyDraft(stat, add=amount) if adds else ModifyDraft(stat, at_least=amount)
