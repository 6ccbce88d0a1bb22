"""The table of a class or a subclass, as a book prints it: a row for each level."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nimblebuilder.booktext.lines import TextLine
from nimblebuilder.entries.classes import LEVELS
from nimblebuilder.entries.names import bare, gist

_LEVEL = re.compile(r"(\d{1,2})(?:st|nd|rd|th)?")
_SLOT = re.compile(r"([1-9])(?:st|nd|rd|th)?\b")
_PLAIN_ROW = re.compile(r"(\d{1,2})(?:st|nd|rd|th)? \+\d (.*?)((?: (?:\d{1,2}|[-–—]))*)")
_FEATURES = "Features"


@dataclass
class LevelTable:
    """`rows` has the cells of each level, under their `labels`."""

    labels: list[str] = field(default_factory=list)
    rows: dict[int, list[str]] = field(default_factory=dict)

    def _place(self, pattern: str) -> int | None:
        return next((n for n, label in enumerate(self.labels) if n and re.search(pattern, label, re.I)), None)

    def _column(self, place: int) -> list[str]:
        """A level that has no row is as the one before it."""
        cells = [""]
        for level in LEVELS:
            row = self.rows.get(level)
            cells.append(cells[-1] if row is None else "".join(row[place : place + 1]))
        return cells[1:]

    def numbers(self, pattern: str) -> list[int]:
        """The first column whose label fits, with 0 for a dash. Empty if there is none."""
        place = self._place(pattern)
        found = [] if place is None else (re.match(r"\d{1,2}", cell) for cell in self._column(place))
        return [int(number[0]) if number else 0 for number in found]

    @property
    def features(self) -> list[tuple[int, str]]:
        """Each name, with its level."""
        place = self._place("feature")
        cells = {level: "".join(row[place : place + 1]) for level, row in self.rows.items()} if place else {}
        named = ((level, name.strip()) for level, cell in cells.items() for name in re.split(r",(?![^()]*\))", cell))
        return [(level, name) for level, name in named if len(name) > 1]

    def level_of(self, name: str) -> int:
        """0 for a feature that it does not list."""
        wanted = {gist(bare(name)), gist(name.partition(":")[0])}
        return next((level for level, listed in self.features if gist(bare(listed)) in wanted), 0)

    @property
    def slots(self) -> list[list[int]]:
        """A row for each level. Slots that are all of one level have a column for their number and one for that."""
        if (counts := self.numbers("^spell slots$|^slots$")) and (heights := self.numbers("^slot level$")):
            return [[*[0] * (min(height, 9) - 1), count] for count, height in zip(counts, heights, strict=True)]
        columns = [self.numbers(rf"^{height}(?:st|nd|rd|th)?\b") for height in range(1, 10)]
        return [[column[level - 1] if column else 0 for column in columns] for level in LEVELS]

    @property
    def other_columns(self) -> Iterator[tuple[str, list[str]]]:
        for place, label in enumerate(self.labels):
            if place and label and not (_SLOT.match(label) or re.search(r"(?i)feature|^prof|^pb$", label)):
                yield label, self._column(place)


def level_table(lines: Sequence[TextLine]) -> LevelTable:
    """The longest table of features. One that a page's end broke is whole again."""
    tables: list[LevelTable] = []
    heads: list[list[str]] = []
    for line in (line for line in lines if "|" in line.text):
        cells = line.cells
        if not (level := _LEVEL.fullmatch(cells[0])) or int(level[1]) not in LEVELS:
            heads = [*heads[-1:], cells]
            continue
        if heads:
            labels = _labels(heads, len(cells))
            tables += [] if tables and tables[-1].labels == labels else [LevelTable(labels)]
        if tables:
            tables[-1].rows.setdefault(int(level[1]), cells)
        heads = []
    listing = [table for table in tables if table.features and "level" in table.labels[0].lower()]
    return max(listing, key=lambda table: len(table.rows), default=None) or _without_bars(lines)


def _labels(heads: list[list[str]], width: int) -> list[str]:
    """A heading of two rows has the levels of slots in its second."""
    last = heads[-1]
    if len(heads) == 1 or "level" in last[0].lower():
        return last
    lower = [cell for cell in last if cell]
    return [*heads[0][: width - len(lower)], *lower]


def _without_bars(lines: Sequence[TextLine]) -> LevelTable:
    """As copied from a PDF. Only the features and the columns of spells can be told apart."""
    found = [(at, row) for at, line in enumerate(lines) if (row := _PLAIN_ROW.fullmatch(line.text[:300]))]
    if len(found) < len(LEVELS) // 2:
        return LevelTable()
    head = " ".join(line.text for line in lines[max(0, found[0][0] - 8) : found[0][0]])[-300:]
    counted = [label for label in ("Cantrips", "Spells Known", "Prepared") if re.search(label, head)]
    counted += dict.fromkeys(re.findall(r"\b[1-9](?:st|nd|rd|th)\b", head.rpartition(_FEATURES)[2]))
    table = LevelTable(["Level", _FEATURES, *counted])
    for _, row in found:
        numbers = row[3].split()
        features = re.sub(r"^(?:[-–—+\dd]+ )+", "", row[2])
        table.rows.setdefault(int(row[1]), [row[1], features, *numbers[max(0, len(numbers) - len(counted)) :]])
    return table
