"""The panels of actions and reactions, cheapest first."""

from __future__ import annotations

from itertools import groupby

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import CORE_KINDS, Kind, Tag, UseStat
from nimblebuilder.notation.tags import Filter
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import Block, Column, More, Row, RowPriority, Subject, cell, note, strong
from nimblebuilder.sheet.content.costs import ACTION_BADGES, cost_badge
from nimblebuilder.sheet.content.printed import (
    Contents,
    dice_unsaid,
    included_in,
    key_of,
    roll_of,
    spends_of,
    trigger_of,
)
from nimblebuilder.sheet.content.rows import at_each_length, line


def actions(contents: Contents, block: Block, panel: Panel) -> None:
    character, wanted, order = contents.character, panel.only or Filter(), list(ACTION_BADGES)
    uses = [use for use in character.actions if wanted.matches(use.tags) and use not in contents.uses]

    def price(use: Use) -> tuple[int, int, int]:
        kind = order.index(use.takes.type) if use.takes.type and not character.budget else 0
        return use.find(UseStat.FEET) or 0, use.find(UseStat.COST) or 0, kind

    block.columns = (Column(share=0.12), Column(share=0.26), Column())
    for _, group in groupby(sorted(uses, key=price), price):
        alike = sorted(group, key=lambda use: (use.entry.kind in CORE_KINDS, use.entry.kind == Kind.ITEM))
        basic = [use for use in alike if Tag.BASIC in use.tags]
        block.rows += [_row(contents, use) for use in alike if use not in basic or len(basic) == 1]
        if len(basic) > 1:
            names = tuple(use.name for use in basic)
            cells = (cell(cost_badge(character, basic[0])), cell(strong("Other")), cell(", ".join(names)))
            block.rows.append(Row(cells, "Common actions", "", Subject.ACTION, RowPriority.COMMON, lists=names))


def _worth(character: Character, use: Use) -> RowPriority:
    if use.entry.kind in CORE_KINDS:
        return RowPriority.ACTIVE if Tag.REACTION in use.tags else RowPriority.VARIANT
    if use.entry.kind == Kind.ITEM and not (use.heal or Tag.REACTION in use.tags):
        item, fights = character.carried(use.entry), use.damage or use.effect.save
        if character.resource_of(use.entry) or (item and item.attuned):
            return RowPriority.FIGHT if fights else RowPriority.PASSIVE
        return RowPriority.ITEM if Tag.MAGIC in use.entry.tags or use.damage else RowPriority.REMINDER
    return RowPriority.SLOW if use.takes.type is None else RowPriority.FIGHT


def _row(contents: Contents, use: Use) -> Row:
    character, key = contents.character, key_of(use)
    badge, after, roll = cell(cost_badge(character, use)), contents.take(use), roll_of(character, use)
    roll = f"{roll} save." if roll and use.effect.save else roll
    spends, included = spends_of(use), cell(note(included_in(use)))
    subject = Subject.ITEM if use.entry.kind == Kind.ITEM else Subject.ACTION

    def make(text: str) -> Row:
        unsaid_roll = cell(strong("" if f"DC {use.find(UseStat.DC)}" in text else roll))
        words = (*spends, *trigger_of(use), *unsaid_roll, *dice_unsaid(use, text), *line(text, key), *included, *after)
        return Row((badge, cell(strong(use.name)), words), use.name, key, subject, _worth(character, use))

    return at_each_length(make, use.summary, (*badge, strong(use.name), More(key), *spends, *after))
