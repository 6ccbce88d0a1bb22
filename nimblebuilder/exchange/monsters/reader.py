"""Find the monsters in a file of JSON: one, a list, a page of an API's results, or a backup."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from nimblebuilder.booktext.stat_blocks import BlockText, add_block
from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.monsters import foundry, improved, open5e
from nimblebuilder.files import InputError, parse_json

_SIGNS = ('"armor_class"', '"npc"', '"hp"', "creatures.")  # one of which each format has, so others need no parsing


class MonsterReader(ContentReader):
    """Reads the JSON of Foundry, Open5e and Improved Initiative."""

    def recognizes(self, file: ContentFile) -> bool:
        text = file.text.lower()
        if text.lstrip().startswith(("{", "[")) and any(sign in text for sign in _SIGNS):
            with suppress(InputError):
                return any(_blocks(file))
        return False

    def read(self, file: ContentFile) -> None:
        for block in _blocks(file):
            add_block(block, file.source.name, file.book, self.batch)


def _blocks(file: ContentFile) -> Iterator[BlockText]:
    whole = Node(parse_json(file.raw, file.source.name))
    listed = whole if isinstance(whole.value, list) else whole["results"]
    for node in (whole, *listed, *improved.in_a_backup(whole)):
        for tool in (foundry, open5e, improved):
            if tool.is_monster(node):
                yield tool.read_monster(node)
