"""What the page of an encounter says."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nimblebuilder.gm.bestiary import Bestiary
from nimblebuilder.gm.fight import Fight, Fighter
from nimblebuilder.gm.outlook import Outlook
from nimblebuilder.model.entry import Entry
from nimblebuilder.sheet.content import creatures
from nimblebuilder.sheet.content.blocks import Cell, cell, note
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.creatures import creature_facts


@dataclass(frozen=True)
class Tally:
    """One foe's hit points."""

    label: str
    hp: int
    lost: int


@dataclass(frozen=True)
class FoeBlock:
    """All foes of one kind. `short` is its paragraphs for a crowded page."""

    name: str
    about: str
    vitals: Cell
    whole: list[Cell]
    short: list[Cell]
    tallies: list[Tally]


@dataclass(frozen=True)
class EncounterSheet:
    """`about` stands under the title, and `credit` at the foot."""

    title: str
    about: list[str]
    accent: str
    blocks: list[FoeBlock]
    credit: str


def encounter_sheet(title: str, fight: Fight, bestiary: Bestiary, outlook: Outlook) -> EncounterSheet:
    kinds: dict[Entry, list[Fighter]] = {}
    for foe in fight.foes:
        if foe.creature:
            kinds.setdefault(foe.creature, []).append(foe)
    blocks = [_block(entry, foes, bestiary) for entry, foes in kinds.items()]
    rules = bestiary.rules
    packs = (rules.library.packs.get(entry.pack) for entry in kinds)
    credit = [*(pack.footer for pack in packs if pack), *Snapshot(rules).credits_for_the_rules]
    about = [" · ".join(filter(None, [rules.variant.name, outlook.difficulty_in_words])), str(outlook.rounds or "")]
    return EncounterSheet(
        title, [*filter(None, about)], rules.variant.sheet.accent, blocks, " ".join(dict.fromkeys(credit))
    )


def _block(entry: Entry, foes: Sequence[Fighter], bestiary: Bestiary) -> FoeBlock:
    facts = creature_facts(bestiary.creature(entry))
    body, xp = facts.own, bestiary.monster(entry).xp
    scores, *others = creatures.numbers(body)
    numbers = [scores, tuple(span for line in others for span in line)]
    details = creatures.details(body)
    advice = [] if entry.book else [cell(note(line)) for line in entry.description.splitlines()]
    named = cell(note(", ".join(trait.name for trait in body.block.traits)))
    own = details[len(body.actions) + len(body.block.traits) :]
    short = [*numbers, *details[: len(body.actions)], *own, named]
    tallies = [Tally(foe.key, foe.session.max_hp, foe.session.max_hp - foe.session.hp) for foe in foes]
    name = f"{entry.name} ×{len(foes)}" if foes[1:] else entry.name
    about = " · ".join(filter(None, [body.block.sort, f"{xp:,} XP" if xp else ""]))
    whole = [*numbers, *details, *advice]
    return FoeBlock(name, about, creatures.vitals(facts), [*filter(None, whole)], [*filter(None, short)], tallies)
