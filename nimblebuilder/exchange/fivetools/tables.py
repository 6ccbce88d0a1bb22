"""The tables of classes and subclasses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from nimblebuilder.entries import classes
from nimblebuilder.entries.ids import id_from, short_hash
from nimblebuilder.exchange.fivetools.index import Thing
from nimblebuilder.exchange.fivetools.text import cell_text, listed, plain
from nimblebuilder.files import Json
from nimblebuilder.notation.formula import stat_name


@dataclass(frozen=True)
class ClassColumn:
    """One column of a class's table.

    `shown` is a template for its value, and `count` a formula, if it is a plain number.
    """

    label: str
    shown: str
    count: str = ""


def _changes(values: Sequence[int]) -> dict[int, int]:
    """The value from each level at which it changes."""
    return {next(levels)[0]: value for value, levels in groupby(enumerate(values, 1), lambda pair: pair[1])}


def as_formula(values: Sequence[int]) -> str:
    return f"step(class_level, {', '.join(f'{level}, {value}' for level, value in _changes(values).items())})"


def gained(progression: Json | list[int]) -> dict[int, int]:
    """From running totals, to how many more each level gives."""
    totals = progression.items() if isinstance(progression, dict) else enumerate(progression, 1)
    steps = sorted((1 if level == "*" else int(level), int(total)) for level, total in totals)
    return {level: total - before for (_, before), (level, total) in pairwise([(0, 0), *steps]) if total > before}


def _groups(thing: Thing) -> list[Json]:
    return listed(thing.data.get(f"{thing.sort}tablegroups"))


def slot_rows(thing: Thing) -> list[list[int]]:
    return next((group["rowsspellprogression"] for group in _groups(thing) if "rowsspellprogression" in group), [])


def _is_word(cell: str) -> bool:
    """Such as "Unlimited", but not a dash."""
    return len(cell) > 2 and not re.search(r"\d", cell)


def _numbered_columns(thing: Thing) -> Iterator[tuple[str, str, list[list[int]]]]:
    """The label, the shape that all cells have (such as "#d#"), and the numbers in each cell."""
    for group in _groups(thing):
        for label, *cells in zip(group.get("collabels", ()), *group.get("rows", ()), strict=False):
            label, texts = plain(label), [cell_text(cell) for cell in cells]
            shapes = {re.sub(r"\d+", "#", text) for text in texts if re.search(r"\d", text)}
            if len(shapes) != 1 or re.search("cantrip|spell|slot", label, re.I) or any(map(_is_word, texts[:-1])):
                continue
            shape = re.sub(r"[{}]", "", shapes.pop())
            numbers = [[int(n[:6]) for n in re.findall(r"\d+", text)] or [0] * shape.count("#") for text in texts]
            if _is_word(texts[-1]):
                numbers[-1] = numbers[-2]
            yield label, shape, numbers


def read_table(thing: Thing) -> tuple[list[ClassColumn], dict[str, dict[str, int]]]:
    """The columns, and for a class the `table` that they read."""
    columns, table = [], {}
    for label, shape, numbers in _numbered_columns(thing):
        formulas = []
        for place, values in enumerate(zip(*numbers, strict=True)):
            if thing.sort == "class":
                stat = stat_name(id_from(f"{label} {short_hash(f'{thing.id} {place}')}"))
                table[stat] = classes.by_level(_changes(values))
                formulas.append(stat)
            else:
                formulas.append(as_formula(values))
        columns.append(
            ClassColumn(label, shape.replace("#", "{{{}}}").format(*formulas), formulas[0] if shape == "#" else "")
        )
    return columns, table
