"""The panels of actions and reactions, cheapest first."""

from __future__ import annotations

from itertools import groupby

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import CORE_KINDS, Kind, Tag
from nimblebuilder.notation.tags import Filter
from nimblebuilder.sheet.content.blocks import Block, Column, More, Row, RowPriority, Subject, cell, note, strong
from nimblebuilder.sheet.content.costs import ACTION_BADGES, cost_badge
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import at_each_length, line
from nimblebuilder.sheet.content.use_words import dice_unsaid, included_in, key_of, roll_of, spends_of, trigger_of
from nimblebuilder.snapshot.holdings import ItemState
from nimblebuilder.snapshot.uses import UseFacts


def actions(contents: Contents, block: Block, panel: Panel) -> None:
    """Fill a panel of actions. Of the actions that anyone has, those of one cost share a row."""
    wanted = panel.only or Filter()
    uses = [use for use in contents.snapshot.actions if wanted.matches(use.tags) and use not in contents.uses]
    block.columns = (Column(share=0.12), Column(share=0.26), Column())
    for _, group in groupby(sorted(uses, key=_price), _price):
        alike = sorted(group, key=lambda use: (use.entry.kind in CORE_KINDS, use.entry.kind == Kind.ITEM))
        basic = [use for use in alike if Tag.BASIC in use.tags]
        block.rows += [_row(contents, use) for use in alike if use not in basic or len(basic) == 1]
        if len(basic) > 1:
            names = tuple(use.name for use in basic)
            cells = (cell(cost_badge(basic[0].cost)), cell(strong("Other")), cell(", ".join(names)))
            block.rows.append(Row(cells, "Common actions", "", Subject.ACTION, RowPriority.COMMON, lists=names))


def _price(use: UseFacts) -> tuple[int, int, int]:
    """What rows are sorted and grouped by. The type of action counts only where turns have no budget."""
    cost = use.cost
    kind = list(ACTION_BADGES).index(cost.takes.type) if cost.takes.type and not cost.unit else 0
    return cost.feet or 0, cost.amount or 0, kind


def _priority(contents: Contents, use: UseFacts) -> RowPriority:
    if use.entry.kind in CORE_KINDS:
        return RowPriority.ACTIVE if Tag.REACTION in use.tags else RowPriority.VARIANT
    if use.entry.kind == Kind.ITEM and not (use.heal or Tag.REACTION in use.tags):
        item = contents.items.get(use.entry.key)
        if item and (item.tracker or item.state == ItemState.ATTUNED):
            return RowPriority.FIGHT if use.damage or use.save else RowPriority.PASSIVE
        return RowPriority.ITEM if Tag.MAGIC in use.entry.tags or use.damage else RowPriority.REMINDER
    return RowPriority.SLOW if use.takes.type is None else RowPriority.FIGHT


def _row(contents: Contents, use: UseFacts) -> Row:
    key = key_of(use)
    badge = cell(cost_badge(use.cost))
    after = contents.take(use)
    roll = roll_of(use)
    if roll and use.save:
        roll += " save."
    spends, included = spends_of(use), cell(note(included_in(use)))
    subject = Subject.ITEM if use.entry.kind == Kind.ITEM else Subject.ACTION

    def make(text: str) -> Row:
        unsaid_roll = cell(strong("" if use.save and f"DC {use.save.dc}" in text else roll))
        words = (*spends, *trigger_of(use), *unsaid_roll, *dice_unsaid(use, text), *line(text, key), *included, *after)
        return Row((badge, cell(strong(use.name)), words), use.name, key, subject, _priority(contents, use))

    return at_each_length(make, use.summary, (*badge, strong(use.name), More(key), *spends, *after))
