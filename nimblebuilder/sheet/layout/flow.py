"""Run blocks down one column after another, for pages that are read straight through."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from nimblebuilder.sheet.content.blocks import Block
from nimblebuilder.sheet.layout.cuts import Forms, remaining
from nimblebuilder.sheet.layout.marks import Box
from nimblebuilder.sheet.layout.tables import BlockSetter, Strip
from nimblebuilder.sheet.layout.typeset import Typesetter


class Flow:
    """Columns of one width and height. A block that goes on in the next gives its title again."""

    def __init__(self, width: float, room: float, typesetter: Typesetter) -> None:
        self.width, self.room, self.typesetter = width, room, typesetter
        self._setters: dict[Block, BlockSetter] = {}

    def columns(self, blocks: Sequence[Block], forms: Forms, first: Sequence[Strip] = ()) -> list[list[Strip]]:
        """The strips of each column. `first` stand before the blocks."""
        columns, used = [[*first]], height_of(first)
        gap = self.typesetter.type.gap
        for block in blocks:
            setter = self._setters.setdefault(block, BlockSetter(block, self.width, self.typesetter))
            strips = self._strips(setter, forms)
            for index, strip in enumerate(strips):
                before = gap if used and not index else 0
                if used and used + before + height_of(_kept_together(strips, index)) > self.room:
                    columns.append([self._title_again(block)] if index else [])
                    used, before = height_of(columns[-1]), 0
                columns[-1] += [Strip(before, partial(Box, before)), strip]
                used += before + strip.height
        return columns

    def _strips(self, setter: BlockSetter, forms: Forms) -> list[Strip]:
        if setter.block.is_to_fill_in:
            return [Strip(setter.height(()), partial(setter.draw_to_fill_in, setter.height(())))]
        rows = remaining(setter.block, forms)
        return [Strip(setter.top, setter.title, leads=True), *setter.strips(rows)] if rows else []

    def _title_again(self, block: Block) -> Strip:
        again = replace(block, title=block.title and f"{block.title}, continued")
        setter = BlockSetter(again, self.width, self.typesetter)
        return Strip(setter.top, setter.title)

    def draw(self, strips: Sequence[Strip], notes: Block | None = None) -> Box:
        """One column. The `notes` fill what is left of it, if that is enough."""
        box, gap = Box(), self.typesetter.type.gap if strips else 0
        for strip in strips:
            box.stack(strip.draw())
        if notes:
            setter = BlockSetter(notes, self.width, self.typesetter)
            if (left := self.room - box.height - gap) >= setter.height(()):
                box.stack(setter.draw_to_fill_in(left), gap=gap)
        return box


def height_of(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)


def _kept_together(strips: list[Strip], start: int) -> list[Strip]:
    end = start
    while strips[end].leads and end + 1 < len(strips) and end < start + 2:
        end += 1
    return strips[start : end + 1]
