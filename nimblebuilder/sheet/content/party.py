"""What a GM wants to know of each character in a party."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nimblebuilder.model.words import Area, Family, Kind, Stat, Tag, UseStat
from nimblebuilder.play.dice.checks import ability_number
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Shown
from nimblebuilder.sheet.content.blocks import signed

MAX_NUMBERS = 6  # in one group
INITIATIVE = "initiative"


@dataclass(frozen=True)
class Member:
    """`numbers` are by group and then by label; `facts` are by label."""

    name: str
    about: str
    initiative: str
    numbers: dict[str, dict[str, str]]
    facts: dict[str, str]


def member(character: Character) -> Member:
    stats, player = character.stats, character.build.details.player
    initiative = stats.find(INITIATIVE)
    vitals = dict.fromkeys([Stat.HP, *character.variant.headline])
    groups = {
        "": {stats.label(stat): str(stats.get(stat)) for stat in vitals if stat in character.numbers},
        "Passive": {row.label: _value(character, row) for row in character.shown if row.panel == Area.PASSIVES},
        **_saves(character),
    }
    passives = {stats.label(row.stat) for row in character.shown if row.panel == Area.PASSIVES}
    senses = (row for row in character.shown if row.panel == Area.SENSES and row.label not in passives)
    facts = {
        "Save DCs": _dcs(character),
        "Senses and traits": "; ".join(f"{row.label} {_value(character, row)}" for row in senses),
        "Languages": ", ".join(sorted(entry.name for entry in character.held(Kind.LANGUAGE))),
    }
    return Member(
        character.name.strip() or "Unnamed",
        " · ".join(filter(None, [character.in_brief, player and f"played by {player}"])),
        "" if initiative is None else signed(stats.get(INITIATIVE)),
        {group: dict([*numbers.items()][:MAX_NUMBERS]) for group, numbers in groups.items() if numbers},
        {label: text for label, text in facts.items() if text},
    )


def _value(character: Character, row: Shown) -> str:
    return row.text or str(character.stats.get(row.stat))


def _saves(character: Character) -> dict[str, dict[str, str]]:
    """A game without saves has its abilities instead."""
    has_saves = any(Family.SAVE.of(ability.id) in character.numbers for ability in character.abilities)
    written = str if character.variant.dice.under else signed
    numbers = {
        ability.short_name: written(
            character.stats.get(Family.SAVE.of(ability.id) if has_saves else ability_number(character, ability))
        )
        for ability in character.abilities
    }
    return {"Saves" if has_saves else "Abilities": numbers}


def _dcs(character: Character) -> str:
    """Those of the sources of spells, and of the features that are not spells."""
    named = [
        (casting.name, use) for casting, use in zip(character.castings.values(), character.casting_uses, strict=True)
    ]
    named += [
        (use.name, use)
        for use in character.uses
        if use.effect.save and use.entry.kind not in (Kind.SPELL, Kind.ITEM) and Tag.BASIC not in use.tags
    ]
    names: dict[int, dict[str, None]] = {}
    for name, use in named:
        if (dc := use.find(UseStat.DC)) is not None:
            names.setdefault(dc, {})[name] = None
    for row in character.shown:
        if row.panel == Area.DCS and (value := _value(character, row)[:4]).isdecimal():
            names.setdefault(int(value), {})[row.label] = None
    return "; ".join(f"{dc} ({', '.join([*names[dc]][:3])})" for dc in sorted(names, reverse=True))


def number_labels(members: Sequence[Member]) -> dict[str, list[str]]:
    """Every number that any member has, by group."""
    found: dict[str, dict[str, None]] = {}
    for each in members:
        for group, numbers in each.numbers.items():
            found.setdefault(group, {}).update(dict.fromkeys(numbers))
    return {group: [*labels] for group, labels in found.items()}


def rules_for_the_gm(characters: Sequence[Character]) -> dict[str, dict[str, str]]:
    """By variant, and then by label."""
    found: dict[str, dict[str, str]] = {}
    for character in characters:
        rules = {row.label: row.text for row in character.shown if row.panel == Area.GM}
        found[character.variant.name] = found.get(character.variant.name, {}) | rules
    return {variant: rules for variant, rules in found.items() if rules}
