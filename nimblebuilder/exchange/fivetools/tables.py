"""The tables of classes and subclasses."""

from __future__ import annotations

from itertools import pairwise

from nimblebuilder.booktext.columns import ClassColumn, read_columns
from nimblebuilder.exchange.fivetools.index import Thing
from nimblebuilder.exchange.fivetools.text import cell_text, listed, plain
from nimblebuilder.files import Json


def gained(progression: Json | list[int]) -> dict[int, int]:
    """From running totals, to how many more each level gives."""
    totals = progression.items() if isinstance(progression, dict) else enumerate(progression, 1)
    steps = sorted((1 if level == "*" else int(level), int(total)) for level, total in totals)
    return {level: total - before for (_, before), (level, total) in pairwise([(0, 0), *steps]) if total > before}


def _groups(thing: Thing) -> list[Json]:
    return listed(thing.data.get(f"{thing.sort}tablegroups"))


def slot_rows(thing: Thing) -> list[list[int]]:
    return next((group["rowsspellprogression"] for group in _groups(thing) if "rowsspellprogression" in group), [])


def read_table(thing: Thing) -> tuple[list[ClassColumn], dict[str, dict[str, int]]]:
    cells = (
        (plain(label), [cell_text(cell) for cell in column])
        for group in _groups(thing)
        for label, *column in zip(group.get("collabels", ()), *group.get("rows", ()), strict=False)
    )
    return read_columns(cells, thing.name if thing.sort == "class" else "")
