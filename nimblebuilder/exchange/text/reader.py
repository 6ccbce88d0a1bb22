"""Find the origins, classes, spells, items, feats and stat blocks in a file of text."""

from __future__ import annotations

import re

from nimblebuilder.booktext.chapters import read_book_text
from nimblebuilder.booktext.contents import parts_in
from nimblebuilder.booktext.lines import plain_lines
from nimblebuilder.booktext.stat_blocks import read_stat_blocks
from nimblebuilder.booktext.whole_book import add_parts
from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.files import InputError

NOTHING_FOUND = (
    "holds no entry that can be read. Each needs its name on a line, and under it what a book prints, such as "
    '"3rd-level evocation", "Wondrous item, rare", "Medium beast, unaligned", "Hit Dice: 1d8" or a size and a speed'
)
_LEVEL_COLUMN = re.compile(r"(?i)\|? ?\w+ level ?\|")


class TextReader(ContentReader):
    """Reads Markdown and plain book text. It takes whatever no other reader has."""

    def recognizes(self, file: ContentFile) -> bool:
        return True

    def read(self, file: ContentFile) -> None:
        source = file.source
        creatures = read_stat_blocks(file.text, source.name, file.book, self.batch)
        lines = plain_lines(file.text)
        parts, others = parts_in(lines)
        is_of_a_class = any(_LEVEL_COLUMN.match(line.text) for line in others)
        any_feat = source.named and not (creatures or parts or is_of_a_class)
        count = read_book_text(others, source.name, file.book, self.batch, any_feat)
        add_parts(parts, source.name, file.book, self.batch)
        if source.named and not (creatures or count or parts):
            raise InputError(NOTHING_FOUND, source.name)
