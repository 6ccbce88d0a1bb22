"""The panels of actions and reactions, cheapest first."""

from __future__ import annotations

from itertools import groupby

from msgspec.structs import replace

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import CORE_KINDS, Kind, Tag
from nimblebuilder.notation.tags import Filter
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.sheet.content.blocks import (
    Block,
    BlockStyle,
    More,
    Row,
    RowPriority,
    Span,
    Subject,
    UseCells,
    cell,
    quiet,
    strong,
)
from nimblebuilder.sheet.content.costs import ACTION_BADGES, cost_badge
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import at_each_length
from nimblebuilder.sheet.content.use_words import dice_cell, effect_cell, key_of, roll_cell, spends_of
from nimblebuilder.snapshot.holdings import ItemState
from nimblebuilder.snapshot.uses import UseFacts


def actions(contents: Contents, block: Block, panel: Panel) -> None:
    """Fill a panel of actions. Those that anyone has share its last row."""
    wanted = panel.only or Filter()
    uses = [use for use in contents.snapshot.actions if wanted.matches(use.tags) and use not in contents.uses]
    uses = [use for use in uses if Tag.PLAY_ONLY not in use.tags and not is_only_gear(contents, use)]
    uses.sort(key=lambda use: (_price(use), use.entry.kind in CORE_KINDS, use.entry.kind == Kind.ITEM))
    stock = [use for use in uses if Tag.BASIC in use.tags]
    shared = stock if len(stock) > 1 else []
    block.style = BlockStyle.USES
    block.rows = [_row(contents, use) for use in uses if use not in shared]
    if shared:
        block.rows.append(_stock_row(shared))
    if wanted.matches({Tag.REACTION}) and not wanted.matches({ActionType.ACTION}):
        block.rows += _reaction_spells(contents)


def _reaction_spells(contents: Contents) -> list[Row]:
    """Their rows are among the spells, but this is where a player looks when they are hit."""
    snapshot = contents.snapshot
    shown = (each.use for each in snapshot.spells if each.use.entry.key not in snapshot.settings.hidden)
    names = dict.fromkeys(use.name for use in shown if Tag.REACTION in use.tags)
    spans = cell(quiet("Under spells:"), strong(", ".join(names)))
    return [Row((spans,), "Reaction spells", priority=RowPriority.ACTIVE)] if names else []


def is_only_gear(contents: Contents, use: UseFacts) -> bool:
    """An item has a row among the actions if it is for a fight, or if the player has pinned it."""
    item = contents.items.get(use.entry.key)
    if item is None or use.entry.key in contents.snapshot.settings.pinned or use.entry.gear.weapon:
        return False
    if use.heal or item.heals or use.takes.type == ActionType.REACTION:
        return False
    is_kept_ready = item.state == ItemState.ATTUNED or (item.tracker and item.state != ItemState.NOT_ATTUNED)
    return not (is_kept_ready and (use.damage or use.save or use.takes.type == ActionType.BONUS))


def _price(use: UseFacts) -> tuple[int, int, int]:
    """What rows are sorted and grouped by. The type of action counts only where turns have no budget."""
    cost = use.cost
    kind = list(ACTION_BADGES).index(cost.takes.type) if cost.takes.type and not cost.unit else 0
    takes_long = cost.takes.type is None and cost.amount is None
    return cost.feet or 0, 999 if takes_long else cost.amount or 0, kind


def _stock_row(uses: list[UseFacts]) -> Row:
    """The longest list first. In the row's longer form, an action that is alone at its cost says what it is."""
    groups = sorted(([*group] for _, group in groupby(uses, _price)), key=len, reverse=True)
    brief, explained = list[Span](), list[Span]()
    for group in groups:
        badge, names = cost_badge(group[0].cost), ", ".join(use.name.replace(" ", "\u00a0") for use in group)
        is_only_its_badge = badge is not None and badge.text == names
        spans = cell(badge, "" if is_only_its_badge else names)
        brief += () if is_only_its_badge else spans
        explained += cell(*spans, quiet(group[0].summary if len(group) == 1 else ""))
    row = Row((tuple(brief),), "Common actions", "", Subject.ACTION, RowPriority.COMMON)
    row = replace(row, lists=tuple(use.name for use in uses))
    return replace(row, longer=(replace(row, cells=(tuple(explained),)),))


def _priority(use: UseFacts) -> RowPriority:
    if use.entry.kind in CORE_KINDS:
        return RowPriority.ACTIVE if Tag.REACTION in use.tags else RowPriority.VARIANT
    return RowPriority.SLOW if use.takes.type is None else RowPriority.FIGHT


def _row(contents: Contents, use: UseFacts) -> Row:
    key, end = key_of(use), contents.take(use)
    badge, name, roll = cell(cost_badge(use.cost)), cell(strong(use.name)), roll_cell(use)
    subject = Subject.ITEM if use.entry.kind == Kind.ITEM else Subject.ACTION

    def make(text: str) -> Row:
        cells = UseCells(badge, name, cell(use.range), roll, effect_cell(use, text, key), end=end)
        return Row(cells, use.name, key, subject, _priority(use))

    by_name = (*badge, *name, More(key, needs_a_page=True), *spends_of(use), *roll, *dice_cell(use, ""), *end)
    return at_each_length(make, use.gist, use.summary, by_name)
