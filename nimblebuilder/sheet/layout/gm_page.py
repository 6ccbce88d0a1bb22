"""The GM's page: the party's numbers, an initiative strip, the rules for the GM, and lines for monsters."""

from __future__ import annotations

import math
from collections.abc import Sequence

from nimblebuilder.notation.text import cut_to
from nimblebuilder.sheet.content.blocks import MAIN, Block, Cell, Row, Words, cell, quiet, strong
from nimblebuilder.sheet.content.party import MemberRow, member_row, number_labels, rules_for_the_gm
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, Box, PrintedPage, Shape
from nimblebuilder.sheet.layout.tables import BlockSetter
from nimblebuilder.sheet.layout.typeset import Typesetter, TypeStyle
from nimblebuilder.snapshot import Snapshot

SIZES = (10, 9.5, 9, 8.5, 8, 7.5)
MAX_FACT, MAX_NAME, MAX_RULE = 400, 60, 600
NAME_SHARE = 0.24
STRIP_ACROSS, STRIP_FOES = 6, 2  # boxes to a row, and the fewest that are left blank
MONSTER_COLUMNS = {"Monster": 0.3, "Armor": 0.1, "Hit points": 0.3, "Notes": 0.3}
LINE = 19


def gm_pages(party: Sequence[Snapshot], title: str, paper: str, lacking: set[str]) -> list[PrintedPage]:
    """One page, in the largest type that fits. Only a party too large for the smallest type takes more."""
    size, members = PAPERS[paper], [*map(member_row, party)]
    width = size[0] - 2 * MARGIN
    credit = Typesetter(TypeStyle(7), lacking).set(cell(quiet(_credit(party))), width)
    room = size[1] - 2 * MARGIN - credit.height - 6
    for points in SIZES:
        parts = _Parts(Typesetter(TypeStyle(points), lacking), width, members)
        boxes = [parts.heading(title, party), parts.heads(), *map(parts.row, members), *parts.strip()]
        boxes += parts.rules(rules_for_the_gm(party))
        if sum(box.height for box in boxes) <= room:
            break
    pages = [Box()]
    for box in boxes:
        if pages[-1].height + box.height > room:
            pages.append(Box())
            if box in boxes[2 : 2 + len(members)]:
                pages[-1].stack(parts.heads())
        pages[-1].stack(box)
    pages[-1].stack(parts.monsters(room - pages[-1].height))
    for page in pages:
        page.put(0, room + 6, credit)
    return [PrintedPage(page.flat(MARGIN, MARGIN), size, party[0].variant.sheet.accent) for page in pages]


def _credit(party: Sequence[Snapshot]) -> str:
    credits = dict.fromkeys(credit[:200] for each in party for credit in each.credits_for_the_rules)
    return " ".join([*credits, "Made with Nimble Builder."])


class _Parts:
    """Sets each part of the page in one size of type."""

    def __init__(self, typesetter: Typesetter, width: float, members: Sequence[MemberRow]) -> None:
        self._typesetter = typesetter
        self._type = typesetter.type
        self._width = width
        self._members = members
        self._groups = number_labels(members)
        self._columns = [(group, label) for group, labels in self._groups.items() for label in labels]
        self._left = width * NAME_SHARE
        self._pitch = (width - self._left) / max(1, len(self._columns))

    def _line(self, spans: Cell, width: float, align: str = "left") -> Box:
        """The first line only."""
        return self._typesetter.draw(self._typesetter.lines(spans, width)[:1], width, align)

    def _title(self, text: str, aside: str = "") -> Box:
        box = Box(self._type.gap)
        box.stack(BlockSetter(Block(text, MAIN, aside=cell(quiet(aside))), self._width, self._typesetter).title())
        return box

    def heading(self, title: str, party: Sequence[Snapshot]) -> Box:
        large = Typesetter(TypeStyle(12), self._typesetter.lacking)
        box = large.draw(large.lines(cell(Words(cut_to(title, MAX_NAME), "big")), self._width * 0.7)[:1], self._width)
        variants = " · ".join(dict.fromkeys(each.variant.name for each in party))
        box.put(
            self._width * 0.7,
            box.height - 10,
            self._line(cell(Words(f"{variants} · GM's page", "title")), self._width * 0.3, "right"),
        )
        box.height += 10
        return box

    def heads(self) -> Box:
        leading, x = self._type.leading, self._left
        box = Box(2 * leading + 2, [Shape(0, 2 * leading + 1, self._width, 0, "accent", weight=0.9)])
        for group, labels in self._groups.items():
            box.put(x, 0, self._line(cell(Words(group, "title")), self._pitch * len(labels), "center"))
            x += self._pitch * len(labels)
        too_wide = {
            g for g, label in self._columns if self._typesetter.width(cell(Words(label, "label"))) > self._pitch - 2
        }
        for index, (group, label) in enumerate(self._columns):
            head = cell(Words(label[:3] if group in too_wide else label, "label"))
            box.put(self._left + index * self._pitch, leading, self._line(head, self._pitch, "center"))
        return box

    def row(self, each: MemberRow) -> Box:
        pad, leading = self._type.size * 0.35, self._type.leading
        who = self._typesetter.set(cell(strong(cut_to(each.name, MAX_NAME))), self._left - 6)
        rest = Box(leading + 3)
        who.stack(self._typesetter.set(cell(quiet(cut_to(each.about, 2 * MAX_NAME))), self._left - 6))
        x = 0.0
        for labels in self._groups.values():
            rest.marks.append(Shape(x + 1.5, -1, self._pitch * len(labels) - 3, leading + 2, "", "tint", radius=2))
            x += self._pitch * len(labels)
        for index, (group, label) in enumerate(self._columns):
            value = each.numbers.get(group, {}).get(label, "–")
            rest.put(index * self._pitch, 0, self._line(cell(strong(value)), self._pitch, "center"))
        facts = [cell(Words(label, "accent"), f"{cut_to(text, MAX_FACT)}.") for label, text in each.facts.items()]
        rest.stack(self._typesetter.set(sum(facts, ()), self._width - self._left - 4), x=3)
        box = Box(max(who.height, rest.height) + 2 * pad)
        box.put(0, pad, who)
        box.put(self._left, pad, rest)
        box.marks.append(Shape(0, box.height, self._width, 0, "rule", weight=0.4))
        return box

    def strip(self) -> list[Box]:
        """A box for each character, and blank ones for their foes, to write the order in."""
        count = math.ceil((len(self._members) + STRIP_FOES) / STRIP_ACROSS) * STRIP_ACROSS
        slots = [*self._members, *[None] * (count - len(self._members))]
        wide, tall = (self._width - 4 * (STRIP_ACROSS - 1)) / STRIP_ACROSS, 3.2 * self._type.leading
        rows = []
        for start in range(0, count, STRIP_ACROSS):
            rows.append(box := Box(tall + 4))
            for index, each in enumerate(slots[start : start + STRIP_ACROSS]):
                x = index * (wide + 4)
                box.marks.append(Shape(x, 2, wide, tall, "rule", radius=4, weight=0.7))
                box.marks.append(Shape(x + wide / 2, tall - 4, wide / 2 - 6, 0, "rule"))
                if each:
                    box.put(x + 5, 5, self._line(cell(strong(each.name[:MAX_NAME])), wide - 8))
                    box.put(x + 5, tall - 2 - self._type.leading, self._line(cell(each.initiative), wide / 2))
        first = self._title("Initiative", "the blank boxes are for foes")
        first.stack(rows[0])
        return [first, *rows[1:]]

    def rules(self, by_variant: dict[str, dict[str, str]]) -> list[Box]:
        boxes = []
        for variant, rules in by_variant.items():
            rows = [
                Row((cell(strong(label[:MAX_NAME])), cell(cut_to(text, MAX_RULE)))) for label, text in rules.items()
            ]
            block = Block(f"{variant} for the GM", MAIN, rows[:20])
            boxes.append(Box(self._type.gap))
            boxes[-1].stack(BlockSetter(block, self._width, self._typesetter).draw(tuple(block.rows)))
        return boxes

    def monsters(self, room: float) -> Box:
        """Lines to write on, if there is room for a few."""
        box, x = self._title("Monsters"), 0.0
        count = int((room - box.height - self._type.leading) // LINE)
        if count < 2:
            return Box()
        top = box.height + self._type.leading
        for head, share in MONSTER_COLUMNS.items():
            box.put(x, box.height, self._line(cell(Words(head, "label")), share * self._width))
            box.marks += [Shape(x, top + n * LINE, share * self._width - 6, 0, "rule") for n in range(1, count + 1)]
            x += share * self._width
        return box
