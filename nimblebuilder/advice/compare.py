"""What differs between two characters: for "what would this change?", levelling up, and switching variant."""

from __future__ import annotations

from dataclasses import dataclass

from nimblebuilder.model.words import Area, Family, Kind, Mode, UseStat
from nimblebuilder.notation.text import listed
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

_TYPES: dict[ActionType | None, str] = {ActionType.ATTACK: "action", ActionType.BONUS: "bonus action"}


@dataclass(frozen=True)
class Changes:
    """What is different after an edit: numbers that moved, things gained and lost, and new questions."""

    numbers: list[str]
    gained: list[str]
    lost: list[str]
    asks: list[str]

    def sentences(self) -> list[str]:
        named = (("Gain", self.gained), ("Lose", self.lost), ("Then choose:", self.asks))
        return [*self.numbers, *(f"{verb} {listed(names)}" for verb, names in named if names)]


def key_numbers(character: Character) -> dict[str, int]:
    """The numbers that a player thinks of first, by label."""
    stats = [
        *character.variant.headline,
        *(row.stat for row in character.shown if row.stat and row.panel != Area.PASSIVES),
    ]
    stats += [character.variant.ability_stat(ability) for ability in character.abilities]
    stats += [name for name in character.numbers if Family.SLOTS.member(name) or Family.POOL_SLOTS.member(name)]
    return {character.stats.label(stat): value for stat in stats if (value := character.stats.find(stat)) is not None}


def _figures(character: Character) -> dict[str, str]:
    figures = {label: str(value) for label, value in key_numbers(character).items()}
    for use in character.attacks:
        figures[use.name] = attack_text(use)
    return figures | {f"{resource.name} uses": str(resource.uses) for resource in character.resources}


def _holdings(character: Character) -> list[str]:
    trained = [
        f"{h.entry.name} expertise" if h.mode == Mode.EXPERTISE else h.entry.name
        for h in character.holdings
        if h.entry.kind == Kind.SKILL
    ]
    names = [talent.name for talent in character.talents]
    names += [use.name for use in (*character.spells, *character.unprepared)]
    return list(dict.fromkeys([*names, *(item.entry.name for item in character.items), *trained]))


def changes(before: Character, after: Character) -> Changes:
    """What a player would notice between two versions of a character."""
    old = _figures(before)
    new = _figures(after)
    had = _holdings(before)
    has = _holdings(after)
    keyed = key_numbers(after)
    numbers = [
        f"{label} {old.get(label, 0)} → {value}"
        for label, value in new.items()
        if old.get(label, "0" if label in keyed else value) != value
    ]
    asks = [
        choice.label
        for choice in after.choices
        if choice.open and not choice.optional and not before.choice(choice.key)
    ]
    return Changes(
        numbers, [n for n in has if n not in had], [n for n in had if n not in has], list(dict.fromkeys(asks))
    )


def attack_text(use: Use) -> str:
    damage = f"{use.damage or 'no damage'}{f' ×{use.strikes}' if use.strikes > 1 else ''}"
    return damage if use.to_hit is None else f"{damage} at {use.to_hit:+d}"


def cost_text(character: Character, use: Use) -> str:
    cost, feet = use.find(UseStat.COST), use.find(UseStat.FEET)
    if feet and not cost:
        return f"{feet} ft"
    return (
        f"{cost} {character.budget.unit}"
        if character.budget and cost is not None
        else _TYPES.get(use.takes.type, str(use.takes))
    )


def side_by_side(characters: list[Character]) -> list[tuple[str, list[str]]]:
    """A row for each thing that is not the same in all of them, with a cell for each."""
    columns = []
    for character in characters:
        column = {label: str(value) for label, value in key_numbers(character).items()}
        for use in character.uses:
            reworded = len({other.summary for each in characters for other in each.uses if other.name == use.name}) > 1
            new = not all(any(other.name == use.name for other in each.uses) for each in characters)
            details = [attack_text(use) if use in character.attacks else "", use.summary if reworded or new else ""]
            column[use.name] = ". ".join(filter(None, [cost_text(character, use), *details]))
        columns.append(
            column | {talent.name: talent.summary for talent in character.talents if talent.name not in column}
        )
    numbers = [label for character in characters for label in key_numbers(character)]
    rows = [
        (name, [column.get(name, "") for column in columns])
        for name in dict.fromkeys([*numbers, *(n for c in columns for n in c)])
    ]
    return [row for row in rows if len(set(row[1])) > 1]
