"""The columns of a class's table that hold numbers, such as Sneak Attack's dice, as formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from nimblebuilder.booktext.summary import as_template
from nimblebuilder.booktext.uses import rest_in
from nimblebuilder.entries import classes
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.rules import RuleDraft, limited_uses
from nimblebuilder.notation.formula import stat_name

Cells = Iterable[tuple[str, Sequence[str]]]  # each column's label, and its text at each level


@dataclass(frozen=True)
class ClassColumn:
    """`shown` is a template for its value, and `count` a formula, if it is a plain number."""

    label: str
    shown: str
    count: str = ""


def _changes(values: Sequence[int]) -> dict[int, int]:
    """The value from each level at which it changes."""
    return {next(levels)[0]: value for value, levels in groupby(enumerate(values, 1), lambda pair: pair[1])}


def as_formula(values: Sequence[int]) -> str:
    return f"step(class_level, {', '.join(f'{level}, {value}' for level, value in _changes(values).items())})"


def _is_word(cell: str) -> bool:
    """Such as "Unlimited", but not a dash."""
    return len(cell) > 2 and not re.search(r"\d", cell)


def _numbered(cells: Cells) -> Iterator[tuple[str, str, list[list[int]]]]:
    """The label, the shape that all cells have (such as "#d#"), and the numbers in each cell."""
    for label, texts in cells:
        shapes = {re.sub(r"\d+", "#", text) for text in texts if re.search(r"\d", text)}
        if len(shapes) != 1 or re.search("cantrip|spell|slot", label, re.I) or any(map(_is_word, texts[:-1])):
            continue
        shape = re.sub(r"[{}]", "", shapes.pop())
        numbers = [[int(n[:6]) for n in re.findall(r"\d+", text)] or [0] * shape.count("#") for text in texts]
        if _is_word(texts[-1]):
            numbers[-1] = numbers[-2]
        yield label, shape, numbers


def read_columns(cells: Cells, class_name: str = "") -> tuple[list[ClassColumn], dict[str, dict[str, int]]]:
    """The columns, and the `table` that they read. Only a class has one: with no `class_name` they are formulas."""
    columns, table = [], {}
    for label, shape, numbers in _numbered(cells):
        formulas = []
        for place, values in enumerate(zip(*numbers, strict=True)):
            if class_name:
                stat = stat_name(id_from(f"{class_name} {label} {place + 1 if place else ''}"))
                table[stat] = classes.by_level(_changes(values))
                formulas.append(stat)
            else:
                formulas.append(as_formula(values))
        columns.append(
            ClassColumn(label, shape.replace("#", "{{{}}}").format(*formulas), formulas[0] if shape == "#" else "")
        )
    return columns, table


def from_columns(name: str, text: str, columns: Sequence[ClassColumn]) -> tuple[list[RuleDraft], str]:
    """For a feature that names columns: its uses, if one counts them, and their values for its line."""
    own = [c for c in columns if re.search(rf"\b{re.escape(c.label)} column", text, re.I) or c.label == name]
    rules: list[RuleDraft] = []
    if own and own[0].count and (per := rest_in(text)) and not re.search("damage|die", own[0].label, re.I):
        rules.append(limited_uses(own[0].count, per))
    return rules, " ".join(f"{as_template(column.label)}: {column.shown}." for column in own)
