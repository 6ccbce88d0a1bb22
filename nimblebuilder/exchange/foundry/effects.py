"""Foundry's formulas and lasting effects, as our formulas and rules."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.entries.rules import GrantDraft, ModifyDraft, RuleDraft
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import check_bonus, defense_named, vocabulary
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.model.words import Family, Tag, UseStat
from nimblebuilder.notation.text import fold

ADD, UPGRADE, OVERRIDE = 2, 4, 5  # the modes of an effect's change
DEFENSES = {"dr": Family.RESISTS, "di": Family.IMMUNE, "ci": Family.IMMUNE, "dv": Family.VULNERABLE}
_MODES = {"add": ADD, "upgrade": UPGRADE, "override": OVERRIDE}
_ARITHMETIC = re.compile(r"(?:[-+*/(), ]|\d+\b|\b(?:min|max|floor|ceil)\b|@)+")
_NAME = re.compile(r"@([\w.-]*\w)")


@dataclass(frozen=True)
class EffectChange:
    """One change that an active effect makes to a field of the actor."""

    key: str
    mode: int
    value: Node
    is_of_the_actor: bool = True  # and not of a token, a macro or an add-on


def changes_of(effect: Node) -> list[EffectChange]:
    """The changes that an active effect makes. Nothing, unless the effect is on and lasts."""
    timed = any(effect[f"duration.{unit}"] for unit in ("seconds", "rounds", "turns", "value"))
    if effect["disabled"] or timed or effect["statuses"] or effect["flags.core.statusid"]:
        return []
    return [_change(node) for node in effect["changes"] or effect["system.changes"]]


def _change(node: Node) -> EffectChange:
    root, _, key = node["key"].word.partition(".")
    mode = _MODES.get(node["type"].word, node["mode"].number)
    return EffectChange(key or root, mode, node["value"], root in ("system", "data"))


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
        self.casting_ability = ""  # the actor's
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
        return [rule for change in changes for rule in self._rules(change)]

    def unread(self, changes: list[EffectChange]) -> list[str]:
        """Those that give no rule, as the report words them. What only steers an add-on is no loss."""
        idle = (c for c in changes if not re.search(foundry_words().read_elsewhere, c.key) and not self._rules(c))
        return [f"{c.key[:60]} {c.value.text[:40]}".strip() for c in idle if c.is_of_the_actor and c.value]

    def use_rule(self, amount: Node, stat: str, applies_to: list[str]) -> ModifyDraft | None:
        """What is added to attacks or spells: a number, a formula or dice."""
        if added := self.read(amount):
            return ModifyDraft(stat, add=added, applies_to=applies_to)
        dice = valid_dice(re.sub(r"\[\w*\]", "", amount.word).lstrip("+ "))
        return ModifyDraft(stat, dice=dice, applies_to=applies_to) if dice and stat != UseStat.DC else None

    def _rules(self, change: EffectChange) -> list[RuleDraft]:
        known, word, adds = foundry_words(), change.value.word, change.mode == ADD
        match change.key.split("."):
            case ["attributes", "ac", "calc"] if word in known.armor_formulas:
                return [ModifyDraft("ac", base=known.armor_formulas[word], when="not worn('armor')")]
            case ["traits", trait, "value"] if trait in DEFENSES:
                return [GrantDraft([ours])] if (ours := defense_named(DEFENSES[trait], word)) else []
            case [*_, "roll", "mode"] if word.lstrip("+") == "1" and (rolls := _rolls_named(change.key)):
                return [ModifyDraft(UseStat.ROLL_ADVANTAGE, add=1, applies_to=rolls)]
            case _ if change.key in known.use_effects and adds:
                rule = self.use_rule(change.value, *known.use_effects[change.key])
                return [rule] if rule else []
        amount = self.read(change.value)
        if not amount or change.mode not in (ADD, UPGRADE, OVERRIDE):
            return []
        match change.key.split("."):
            case ["attributes", "hp", "bonuses", "level"]:
                return [ModifyDraft("hp", add=f"({amount}) * level")]
            case ["abilities", ability, "bonuses", "check"] if ability in vocabulary().abilities:
                return [*check_bonus(ability, amount)]
        stat = _stat_named(change.key)
        if not stat or (stat == "ac" and not adds):  # old add-ons set the AC that armor gives
            return []
        return [ModifyDraft(stat, add=amount) if adds else ModifyDraft(stat, at_least=amount)]


def _stat_named(key: str) -> str:
    skills = foundry_words().skills
    match key.split("."):
        case ["abilities", ability, "value"] if ability in vocabulary().abilities:
            return Family.SCORE.of(ability)
        case ["abilities", ability, "max"] if ability in vocabulary().abilities:
            return f"{ability}_max"
        case ["abilities", ability, "bonuses", "save"] if ability in vocabulary().abilities:
            return Family.SAVE.of(ability)
        case ["skills", skill, "bonuses", "check"] if skill in skills:
            return Family.SKILL.of(skills[skill])
        case ["skills", skill, "bonuses", "passive"] if skills.get(skill) in foundry_words().passives:
            return Family.PASSIVE.of(skills[skill])
    return foundry_words().effects.get(key, "")


def _rolls_named(key: str) -> list[str]:
    """The filter for the rolls that a key such as "skills.ste.roll.mode" is about."""
    match key.split(".")[:-2]:
        case ["skills", skill] if skill in foundry_words().skills:
            return [Tag.ABILITY_CHECK, foundry_words().skills[skill]]
        case ["abilities", ability, "save" | "check" as sort] if ability in vocabulary().abilities:
            return [Tag.SAVING_THROW if sort == "save" else Tag.ABILITY_CHECK, ability]
        case ["attributes", "init"]:
            return [Tag.INITIATIVE]
        case ["attributes", "concentration"]:
            return [Tag.CONCENTRATION_SAVE]
        case ["attributes", "death"]:
            return [Tag.DEATH_SAVE]
    return []
