"""What a GM wants to know of each character in a party."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nimblebuilder.model.words import Area, Kind, Stat
from nimblebuilder.sheet.content.blocks import signed
from nimblebuilder.sheet.content.printed import plain_figure
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.numbers import ShownFacts

MAX_NUMBERS = 6  # in one group


@dataclass(frozen=True)
class MemberRow:
    """One character's row on the GM's page. `numbers` are by group and then by label; `facts` are by label."""

    name: str
    about: str
    initiative: str
    numbers: dict[str, dict[str, str]]
    facts: dict[str, str]


def member_row(snapshot: Snapshot) -> MemberRow:
    player, passives = snapshot.details.player, snapshot.shown_in(Area.PASSIVES)
    groups = {
        "": {figure.label: plain_figure(figure.stat, figure.value) for figure in snapshot.headline},
        "Passive": {row.label: _value(row) for row in passives},
        **_saves(snapshot),
    }
    told_as_passive = {row.figure.label for row in passives}
    senses = (row for row in snapshot.shown_in(Area.SENSES) if row.label not in told_as_passive)
    languages = {each.entry for each in snapshot.training if each.entry.kind == Kind.LANGUAGE}
    facts = {
        "Save DCs": _dcs(snapshot),
        "Senses and traits": "; ".join(f"{row.label} {_value(row)}" for row in senses),
        "Languages": ", ".join(sorted(entry.name for entry in languages)),
    }
    return MemberRow(
        snapshot.name.strip() or "Unnamed",
        " · ".join(filter(None, [snapshot.in_brief, player and f"played by {player}"])),
        signed(snapshot.stats[Stat.INITIATIVE]) if Stat.INITIATIVE in snapshot.stats else "",
        {group: dict([*numbers.items()][:MAX_NUMBERS]) for group, numbers in groups.items() if numbers},
        {label: text for label, text in facts.items() if text},
    )


def _value(row: ShownFacts) -> str:
    return row.text or str(row.figure.value)


def _saves(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """A game without saves has its abilities instead."""
    has_saves = any(ability.save for ability in snapshot.abilities)
    written = str if snapshot.variant.dice.under else signed
    numbers = {each.short_name: written((each.save or each.rolled).value) for each in snapshot.abilities}
    return {"Saves" if has_saves else "Abilities": numbers}


def _dcs(snapshot: Snapshot) -> str:
    """Those of the sources of spells and of features, the highest first."""
    named: list[tuple[str, int | None]] = [(casting.name, casting.dc) for casting in snapshot.castings]
    named += snapshot.feature_dcs
    named += [(row.label, row.number) for row in snapshot.shown_in(Area.DCS)]
    names: dict[int, dict[str, None]] = {}
    for name, dc in named:
        if dc is not None:
            names.setdefault(dc, {})[name] = None
    return "; ".join(f"{dc} ({', '.join([*names[dc]][:3])})" for dc in sorted(names, reverse=True))


def number_labels(members: Sequence[MemberRow]) -> dict[str, list[str]]:
    """Every number that any member has, by group."""
    found: dict[str, dict[str, None]] = {}
    for each in members:
        for group, numbers in each.numbers.items():
            found.setdefault(group, {}).update(dict.fromkeys(numbers))
    return {group: [*labels] for group, labels in found.items()}


def rules_for_the_gm(party: Sequence[Snapshot]) -> dict[str, dict[str, str]]:
    """The rules that each variant has for the GM's page. By variant, and then by label."""
    found: dict[str, dict[str, str]] = {}
    for snapshot in party:
        rules = found.setdefault(snapshot.variant.name, {})
        rules.update((row.label, row.text) for row in snapshot.shown_in(Area.GM))
    return {variant: rules for variant, rules in found.items() if rules}
