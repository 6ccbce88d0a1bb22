"""A booklet's pages: its title and contents, and then its chapters, in two columns."""

from __future__ import annotations

from collections.abc import Iterable

from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rulebook.booklet import Booklet, Section
from nimblebuilder.sheet.content.blocks import MAIN, Block, Cell, Words, cell, quiet, strong
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, Box, PrintedPage
from nimblebuilder.sheet.layout.tables import BlockSetter
from nimblebuilder.sheet.layout.typeset import Typesetter, TypeStyle

_SIDE = MARGIN + 14
_GUTTER = 20
_FOOT = 24
_KEPT_LINES = 4  # that must fit under a heading
_MOST_TITLE = 120


def booklet_pages(booklet: Booklet, paper: str, lacking: set[str]) -> list[PrintedPage]:
    return _Layouter(booklet, PAPERS[paper], lacking).pages()


class _Layouter:
    """Fills one column after another. The first page's are shorter, by the title's height."""

    def __init__(self, booklet: Booklet, size: tuple[float, float], lacking: set[str]) -> None:
        self._booklet, self._size = booklet, size
        self._body, self._name, self._chapter, self._title, self._small = (
            Typesetter(TypeStyle(points), lacking) for points in (9.5, 12, 13, 15, 7.5)
        )
        self._full = size[0] - 2 * _SIDE
        self._width = (self._full - _GUTTER) / 2
        self._columns = [Box()]
        self._starts = dict.fromkeys(booklet.chapters, 999)  # the page of each
        self._top = self._heading().height + 18

    def _heading(self) -> Box:
        box = self._title.set(cell(Words(self._booklet.title[:_MOST_TITLE], "big")), self._full)
        for line in self._booklet.about:
            box.stack(self._body.set(cell(quiet(line[:600])), self._full), gap=4)
        if len(self._starts) > 1:
            pages = self._starts.items()
            contents = (span for title, page in pages for span in (strong(title), quiet(f"p.\u00a0{page}\u00a0\u00a0")))
            box.stack(self._body.set(cell(*contents), self._full), gap=8)
        return box

    def _make_room(self, height: float) -> None:
        room = self._size[1] - 2 * _SIDE - _FOOT - (self._top if len(self._columns) <= 2 else 0)
        if self._columns[-1].height and self._columns[-1].height + height > room:
            self._columns.append(Box())

    def _put(self, box: Box, gap: float) -> None:
        self._make_room(gap + box.height)
        self._columns[-1].stack(box, gap=gap if self._columns[-1].height else 0)

    def _write(self, typesetter: Typesetter, paragraphs: Iterable[Cell], gap: float) -> None:
        for paragraph in paragraphs:
            for index, line in enumerate(typesetter.lines(paragraph, self._width)):
                self._put(typesetter.draw([line], self._width), 0 if index else gap)

    def _section(self, section: Section) -> None:
        article, leading = section.article, self._body.type.leading
        self._make_room(26 + _KEPT_LINES * leading)
        self._write(self._name, [cell(Words(article.name, "strong"), article.badge)], 11)
        self._write(self._body, [cell(quiet(article.about), *article.facts)], 1)
        self._write(self._body, article.paragraphs, 3)
        for part in section.parts:
            self._make_room(3 * leading)
            self._part(part)

    def _part(self, part: Article) -> None:
        head = cell(Words(f"{part.name}.", "accent"), part.badge, quiet(part.about))
        first, *others = part.paragraphs or [()]
        self._write(self._body, [head + first], 6)
        self._write(self._body, others, 2)

    def pages(self) -> list[PrintedPage]:
        for title, sections in self._booklet.chapters.items():
            self._make_room(130)
            self._put(BlockSetter(Block(title, MAIN), self._width, self._chapter).title(), 20)
            self._starts[title] = (len(self._columns) + 1) // 2
            for section in sections:
                self._section(section)
        if not self._booklet.chapters:
            self._write(self._body, [cell(quiet("This pack is empty."))], 0)
        self._write(self._small, [cell(quiet(self._booklet.credit[:3000]))], 16)
        return [self._page(start) for start in range(0, len(self._columns), 2)]

    def _page(self, start: int) -> PrintedPage:
        page = Box() if start else self._heading()
        for side, column in enumerate(self._columns[start : start + 2]):
            page.put(side * (self._width + _GUTTER), 0 if start else self._top, column)
        foot = cell(quiet(f"{self._booklet.title[:60]} · {start // 2 + 1}"))
        page.put(0, self._size[1] - 2 * _SIDE - 8, self._small.set(foot, self._full, "center"))
        return PrintedPage(page.flat(_SIDE, _SIDE), self._size, self._booklet.accent)
