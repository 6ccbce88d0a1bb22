"""Break spans into lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from nimblebuilder.notation.units import in_units
from nimblebuilder.sheet.content.blocks import Badge, Blank, Cell, Dot, More, Pips, Span, Words
from nimblebuilder.sheet.layout import fonts
from nimblebuilder.sheet.layout.marks import Box, Field, Link, Mark, Pointer, Shape, Text

MIN_BODY = 7
EASY_BODY = 8  # the least that is easy to read at a table
MIN_LABEL = 6
BETWEEN_SPANS = 0.36  # ems
NEW_LINE = 10_000  # a space that no line has room for
# Chinese and Japanese have no spaces, and a line may end after any of their characters and the stops that follow it.
_PIECES = r"[\u3040-\u9fff][\u3001-\u303f\uff01-\uff1f]*|[^\u3040-\u9fff]+"  # slow to compile
_FIRST_UNSPACED = "\u3040"


class TypeStyle(Struct, frozen=True, dict=True):
    """The measures of one density of page. One that is `packed` is tight, and then saves what more it can."""

    size: float
    tight: bool = False
    airy: bool = False
    packed: bool = False

    @cached_property
    def leading(self) -> float:
        if self.packed:
            return self.size * 1.1
        return self.size * (1.14 if self.tight else 1.2)

    @cached_property
    def pad(self) -> float:
        return self._in_points(tight=0.055, usual=0.15, airy=0.36)

    @cached_property
    def gap(self) -> float:
        return self._in_points(tight=0.6, usual=0.95, airy=1.3)

    def _in_points(self, tight: float, usual: float, airy: float) -> float:
        """Of three lengths in ems, the one for this density."""
        if self.tight:
            return self.size * tight
        return self.size * (airy if self.airy else usual)

    @cached_property
    def styles(self) -> dict[str, tuple[str, float, str]]:
        """(face, size, color) for each style of words."""
        small = max(MIN_BODY, min(self.size, EASY_BODY), self.size * 0.9)
        return {
            "body": ("Regular", self.size, "ink"),
            "strong": ("SemiBold", self.size, "ink"),
            "plain": ("Regular", self.size, "ink"),
            "lead": ("Italic", self.size, "ink"),
            "term": ("Italic", self.size, "accent"),
            "quiet": ("Regular", small, "quiet"),
            "note": ("Italic", small, "quiet"),
            "accent": ("SemiBold", small, "accent"),
            "label": ("SemiBold", max(MIN_LABEL, self.size * 0.78), "quiet"),
            "mark": ("SemiBold", max(MIN_LABEL, self.size * 0.8), "accent"),
            "level": ("SemiBold", max(MIN_BODY, self.size * 0.88), "ink"),
            "title": ("SemiBold", max(EASY_BODY, self.size * 0.95), "accent"),
            "big": ("SemiBold", self.size * 1.75, "ink"),
        }


# A piece that is never split: (width, the space before it, its span, and its text or number).
Atom = tuple[float, float, Span, str | int]


@lru_cache(maxsize=10_000)  # a full page is set in several sizes
def _pieces(text: str, face: str) -> tuple[tuple[float, float, str], ...]:
    """Each word's width and the space before it, in ems, and the word."""
    space, found = fonts.ems(" ", face), []
    for word in filter(None, text.split(" ")):
        pieces = [word] if max(word) < _FIRST_UNSPACED else re.findall(_PIECES, word)
        found += [(fonts.ems(piece, face), 0 if index else space, piece) for index, piece in enumerate(pieces)]
    return tuple(found)


def _clings(before: Atom, after: Atom) -> bool:
    """A cost stays with its name, a dagger or a blank with its word, and circles in their fives."""
    return (
        isinstance(before[2], Badge)
        or isinstance(after[2], More | Blank)
        or after[3] == ","
        or (isinstance(after[2], Pips) and int(after[3]) % 5 > 0)
    )


def _carried_over(full: list[Atom], atom: Atom, width: float) -> list[Atom]:
    """A new line, which takes from the end of the full one whatever belongs with its first atom."""
    line = [atom]
    while (
        len(full) > 1 and _clings(full[-1], line[0]) and sum(part[0] + part[1] for part in (full[-1], *line)) <= width
    ):
        line.insert(0, full.pop())
    return line


class Typesetter:
    """Sets cells in one Type, and remembers the characters that the fonts lack."""

    def __init__(self, type_: TypeStyle, lacking: set[str], numbers_pages: bool = False) -> None:
        """If it `numbers_pages`, each dagger has room for the number of a page."""
        self.type, self.lacking, self.numbers_pages = type_, lacking, numbers_pages
        self._atoms: dict[int, tuple[Cell, list[Atom]]] = {}  # by identity, which is quicker than hashing a cell
        self._split_spans: dict[int, list[Atom]] = {}  # the cells above keep these spans alive
        self._lines: dict[tuple[int, float], list[list[Atom]]] = {}

    def clean(self, text: str) -> str:
        text, lacking = fonts.printable(text)
        self.lacking.update(lacking)
        return text

    def atoms(self, cell: Cell) -> list[Atom]:
        if (found := self._atoms.get(id(cell))) is None:
            found = self._atoms[id(cell)] = cell, []
            for span in cell:
                if id(span) not in self._split_spans:
                    self._split_spans[id(span)] = (
                        self._split_words(span) if isinstance(span, Words) else [*self._split(span)]
                    )
                found[1].extend(self._split_spans[id(span)])
        return found[1]

    def _split_words(self, span: Words) -> list[Atom]:
        """The pieces between which a line may break."""
        face, points, _ = self.type.styles[span.style]
        text = in_units(span.text)
        text = self.clean(text.upper() if span.style in ("label", "mark", "level", "title") else text)
        atoms: list[Atom] = [(ems * points, space * points, span, piece) for ems, space, piece in _pieces(text, face)]
        if atoms:
            between = NEW_LINE if span.starts_line else 0 if text == "," else self.type.size * BETWEEN_SPANS
            atoms[0] = (atoms[0][0], between, span, atoms[0][3])
        return atoms

    def _split(self, span: Span) -> Iterator[Atom]:
        """The pieces of a span that is no text."""
        size = self.type.size
        between = size * BETWEEN_SPANS
        match span:
            case More(_, needs_a_page):
                if self.numbers_pages or not needs_a_page:
                    ems, before = (1.2, 1.5) if self.numbers_pages else (0.5, 0.3)
                    yield self.type.styles["label"][1] * ems, before, span, 0
            case Pips(count):
                for index in range(count):
                    yield (
                        size * 0.86,
                        between if index == 0 or (index % 5 == 0 and count > 6) else size * 0.15,
                        span,
                        index,
                    )
            case Badge(text, weight):
                text, points = self.clean(in_units(text))[:12], self.type.styles["label"][1]
                yield (
                    max(points * 2.9, (fonts.ems(text, "SemiBold") + 0.7 * (weight != "plain")) * points),
                    between * 1.6,
                    span,
                    text,
                )
            case Blank(_, width):
                yield size * width, between, span, 0
            case Dot():
                yield size * 0.62, between, span, 0

    def width(self, cell: Cell) -> float:
        atoms = self.atoms(cell)
        return sum(width + space for width, space, _, _ in atoms) - atoms[0][1] + 0.01 if atoms else 0

    @staticmethod
    def line_width(line: list[Atom]) -> float:
        return sum(atom[0] + atom[1] for atom in line) - line[0][1]

    def lines(self, cell: Cell, width: float) -> list[list[Atom]]:
        if (known := self._lines.get((id(cell), width))) is not None:
            return known
        lines = self._lines[id(cell), width] = []
        room = -1.0
        for whole in self.atoms(cell):
            for atom in (whole,) if whole[0] <= width else self._broken(whole, width):
                if atom[0] + atom[1] <= room:
                    lines[-1].append(atom)
                    room -= atom[0] + atom[1]
                else:
                    lines.append(_carried_over(lines[-1] if lines else [], atom, width))
                    room = width - sum(part[0] + part[1] for part in lines[-1]) + lines[-1][0][1]
        return lines

    def _broken(self, atom: Atom, width: float) -> Iterator[Atom]:
        """A word that is wider than its column breaks between letters."""
        _, space, span, word = atom
        if not isinstance(span, Words):
            yield atom
            return
        face, points, _ = self.type.styles[span.style]
        piece, used = "", 0.0
        for letter in str(word):
            advance = fonts.ems(letter, face) * points
            if piece and used + advance > width:
                yield used, width, span, piece
                piece, used = "", 0.0
            piece, used = piece + letter, used + advance
        yield used, width if piece != word else space, span, piece

    def set(self, cell: Cell, width: float, align: str = "left") -> Box:
        return self.draw(self.lines(cell, width), width, align)

    def draw(self, lines: list[list[Atom]], width: float, align: str = "left") -> Box:
        """The marks for lines that are broken already."""
        box = Box()
        for line in lines:
            scale = 1.6 if any(isinstance(atom[2], Words) and atom[2].style == "big" for atom in line) else 1
            used = self.line_width(line)
            x = {"left": 0, "center": (width - used) / 2, "right": width - used}[align] - line[0][1]
            baseline = box.height + (self.type.leading / 2 + self.type.size * 0.33) * scale
            last, links = None, []
            for advance, space, span, value in line:
                x += space
                if span is last and isinstance(span, Words) and isinstance(run := box.marks[-1], Text):
                    text = f"{run.text} {value}" if space else f"{run.text}{value}"
                    box.marks[-1] = Text(run.x, run.y, text, run.font, run.size, run.color)
                else:
                    box.marks += self._marks(span, value, x, baseline, advance)
                if isinstance(span, Words) and span.leads_to:
                    links.append(Link(x, box.height, advance, self.type.leading, span.leads_to))
                x, last = x + advance, span
            box.marks += links
            box.height += self.type.leading * scale
        return box

    def _marks(self, span: Span, value: str | int, x: float, baseline: float, width: float) -> list[Mark]:
        """The marks for one piece of a span."""
        size = self.type.size
        middle = baseline - size * 0.33
        match span:
            case Words(_, style):
                return [Text(x, baseline, str(value), *self.type.styles[style])]
            case More(key):
                return [Pointer(x, baseline, key, self.type.styles["label"][1])]
            case Pips(_, name, filled, key):
                area = (x, middle - width / 2, width, width)
                if int(value) < filled:
                    return [Shape(*area, "ink", "ink", width / 2)]
                place = int(value) + 1
                return [Shape(*area, "ink", radius=width / 2), Field(*area, f"{name} {place}", "tick", key, place)]
            case Blank(name, _, key):
                return [
                    Shape(x, baseline + 1, width, 0, "quiet"),
                    Field(x, baseline - size * 0.85, width, size, name, "line", key),
                ]
            case Badge(_, weight):
                face, points, _ = self.type.styles["label"]
                height = size * 1.02
                stroke, fill = {"solid": ("solid", "solid"), "outline": ("ink", ""), "shaded": ("", "shade")}.get(
                    weight, ("", "")
                )
                left = x + (width - fonts.ems(str(value), face) * points) / 2
                shape = Shape(
                    x, middle - height / 2, width, height, stroke, fill, 0.5 if weight == "shaded" else height * 0.3
                )
                return [
                    shape,
                    Text(
                        left,
                        middle + points * 0.34,
                        str(value),
                        face,
                        points,
                        "on-solid" if weight == "solid" else "ink",
                    ),
                ]
            case Dot(level):
                ring = Shape(
                    x,
                    middle - width / 2,
                    width,
                    width,
                    "accent" if level else "rule",
                    "accent" if level == 1 else "",
                    width / 2,
                )
                core = Shape(
                    x + width * 0.22, middle - width * 0.28, width * 0.56, width * 0.56, "", "accent", width * 0.28
                )
                return [ring, core] if level > 1 else [ring]
