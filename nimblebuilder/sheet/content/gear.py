"""The panel of gear: coins, a row for each item that has something to say, and lists of the rest."""

from __future__ import annotations

from msgspec.structs import replace

from nimblebuilder.builds.boxes import BoxKey, BoxKind
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Kind, Stat, Tag
from nimblebuilder.sheet.content.blocks import Blank, Block, Row, RowPriority, Subject, cell, note, quiet, strong
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import at_each_length, entry_row
from nimblebuilder.sheet.content.use_words import effect_cell, roll_cell
from nimblebuilder.snapshot.holdings import ItemFacts, ItemState

GEAR_IN_A_ROW = 6
TOO_FEW = 2  # for a row of their own: to say that they are left off takes as much room


def gear(contents: Contents, block: Block, _: Panel) -> None:
    """Items that have a row in another panel are left out."""
    snapshot, common = contents.snapshot, []
    left_out = {*snapshot.settings.hidden, *contents.entries}
    for item in snapshot.items:
        if item.entry.key in left_out or item.entry.display == "hidden":
            continue
        if _is_common(contents, item):
            common.append(item)
        else:
            block.rows.append(_row(contents, item))
    block.rows.sort(key=lambda row: -row.priority)
    block.rows += _lists(common)
    if snapshot.variant.coins:
        block.rows.insert(0, _coins(contents))
    if weight := snapshot.figure(Stat.WEIGHT).value:
        block.aside = cell(quiet(f"{weight} lb"))


def _is_common(contents: Contents, item: ItemFacts) -> bool:
    """Whether its name says enough."""
    entry = item.entry
    if entry.key in contents.snapshot.settings.pinned or item.tracker:
        return not entry.summary
    only_holds_a_spell = entry.base is not None and entry.base.kind == Kind.SPELL
    return bool(entry.display) or not entry.summary or only_holds_a_spell


def _row(contents: Contents, item: ItemFacts) -> Row:
    entry, boxes = item.entry, contents.boxes(item.tracker)
    if boxes or item.state == ItemState.ATTUNED:
        priority = RowPriority.PASSIVE
    elif (entry.has_rules or Tag.MAGIC in entry.tags) and item.state != ItemState.NOT_ATTUNED:
        priority = RowPriority.ITEM
    else:
        priority = RowPriority.REMINDER
    use = next((use for use in contents.snapshot.actions if use.entry is entry and use.stands_for_entry), None)
    state = cell(note(_state(item)))
    row = entry_row(_counted(item), item.gist, item.summary, entry.key, Subject.ITEM, priority, state, boxes)
    if use is None:
        return replace(row, name=entry.name)
    lead = cell(cost_badge(use.cost), *roll_cell(use))

    def make(text: str) -> Row:
        words = (*lead, *effect_cell(use, text, entry.key), *state, *boxes)
        return Row((row.cells[0], words), entry.name, entry.key, Subject.ITEM, priority)

    return replace(at_each_length(make, use.gist, use.summary), short=row.short)


def _lists(items: list[ItemFacts]) -> list[Row]:
    """What is worn comes first, and then magic, as a full page leaves off the later rows."""
    items = sorted(
        items, key=lambda item: (not (item.entry.gear.slot and item.is_equipped), Tag.MAGIC not in item.entry.tags)
    )
    rows = []
    starts = range(0, max(1, len(items) - TOO_FEW) if items else 0, GEAR_IN_A_ROW)
    for start, end in zip(starts, [*starts[1:], len(items)], strict=False):
        some = items[start:end]
        text = ", ".join(" ".join(filter(None, [_counted(item), _state(item)])) for item in some)
        priority = RowPriority.SPARE_GEAR if start else RowPriority.COMMON
        names = tuple(item.entry.name for item in some)
        rows.append(Row((cell(text),), "Common gear", "", Subject.ITEM, priority, lists=names, runs_on=True))
    return rows


def _coins(contents: Contents) -> Row:
    coins = map(contents.snapshot.figure, contents.snapshot.variant.coins)
    purse = ", ".join(f"{contents.number(coin)}\u00a0{coin.stat}" for coin in coins if coin.value)
    return Row((cell(strong("Coins"), purse, Blank("Coins", 5, BoxKey(BoxKind.COINS))),), "Coins")


def _counted(item: ItemFacts) -> str:
    return item.entry.name + (f"\u00a0×{item.quantity}" if item.quantity > 1 else "")


def _state(item: ItemFacts) -> str:
    return f"({item.state})" if item.state else ""
