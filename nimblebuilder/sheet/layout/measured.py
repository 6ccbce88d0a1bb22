"""What has been measured of one sheet, for laying out the next. An edit leaves most blocks as they were."""

from __future__ import annotations

import msgspec

from nimblebuilder.notation.units import chosen_units
from nimblebuilder.sheet.content.blocks import Block, Sheet
from nimblebuilder.sheet.layout.tables import BlockSetter
from nimblebuilder.sheet.layout.typeset import Typesetter


class Measured:
    """It holds only the blocks of the latest sheet. `lacking` gains the characters that no font has."""

    def __init__(self) -> None:
        self.lacking: set[str] = set()
        self._blocks: dict[bytes, Block] = {}
        self._setters: dict[tuple[Block, float, object], BlockSetter] = {}

    def with_known_blocks(self, sheet: Sheet) -> Sheet:
        """The same sheet, with each block that has not changed replaced by the one that was measured."""
        if self.lacking:  # what is not measured again would not say so again
            self.lacking, self._blocks = set(), {}
        contents = [msgspec.msgpack.encode(block, enc_hook=repr) for block in sheet.blocks]
        blocks = [self._blocks.pop(content, block) for content, block in zip(contents, sheet.blocks, strict=True)]
        self._blocks = dict(zip(contents, blocks, strict=True))
        self._setters = {key: setter for key, setter in self._setters.items() if key[0] in blocks}
        return msgspec.structs.replace(sheet, blocks=blocks)

    def setter(self, block: Block, width: float, typesetter: Typesetter) -> BlockSetter:
        key = block, width, (typesetter.type, typesetter.numbers_pages, chosen_units())
        if key not in self._setters:
            self._setters[key] = BlockSetter(block, width, typesetter)
        return self._setters[key]
