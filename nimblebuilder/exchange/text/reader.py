"""Find the spells, items, feats and stat blocks in a file of text."""

from __future__ import annotations

from nimblebuilder.booktext.chapters import read_book_text
from nimblebuilder.booktext.stat_blocks import read_stat_blocks
from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.files import InputError

NOTHING_FOUND = (
    "holds no spell, item, feat or creature that can be read. Each needs its name on a line, and under it the line "
    'that a book prints, such as "3rd-level evocation", "Wondrous item, rare" or "Medium beast, unaligned"'
)


class TextReader(ContentReader):
    """Reads Markdown and plain book text. It takes whatever no other reader has."""

    def recognizes(self, file: ContentFile) -> bool:
        return True

    def read(self, file: ContentFile) -> None:
        source = file.source
        creatures = read_stat_blocks(file.text, source.name, file.book, self.batch)
        others = read_book_text(file.text, source.name, file.book, self.batch, any_feat=source.named and not creatures)
        if source.named and not (creatures or others):
            raise InputError(NOTHING_FOUND, source.name)
