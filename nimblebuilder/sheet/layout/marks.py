"""Marks on a page. Distances are in points from the top left; colors are names that the painter looks up."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct, field

from nimblebuilder.builds.boxes import NO_KEY, BoxKey
from nimblebuilder.model.variant import PanelType

PAPERS = {"letter": (612.0, 792.0), "a4": (595.28, 841.89)}
MARGIN = 28


class Text(NamedTuple):
    """Words in one face, size and color."""

    x: float
    y: float  # the baseline
    text: str
    font: str
    size: float
    color: str


class Shape(NamedTuple):
    """A rectangle; with a radius of half its side, a circle; with no height or no width, a line."""

    x: float
    y: float
    width: float
    height: float
    stroke: str = ""
    fill: str = ""
    radius: float = 0
    weight: float = 0.5


class Field(NamedTuple):
    """A form field, laid over a drawn box or line. `kind` is tick, line or lines."""

    x: float
    y: float
    width: float
    height: float
    name: str
    kind: str
    key: BoxKey = NO_KEY
    place: int = 0  # in a row of circles, from 1


class Picture(NamedTuple):
    """The portrait, cropped to this area."""

    x: float
    y: float
    width: float
    height: float
    jpeg: bytes

    def uncropped(self, shape: float) -> tuple[float, float]:
        """The top and the height of the whole picture, whose height is `shape` times its width."""
        whole = self.width * shape
        return self.y - (whole - self.height) * 0.3, whole


class Pointer(NamedTuple):
    """A dagger that points to the rest of an entry.

    It becomes text once it is known which page holds the rest of the entry.
    """

    x: float
    y: float
    key: str
    size: float


class Link(NamedTuple):
    """A place to click, which leads to the page that has this entry."""

    x: float
    y: float
    width: float
    height: float
    key: str


Mark = Text | Shape | Field | Picture | Pointer | Link


class Box(Struct):
    """Marks that move together."""

    height: float = 0
    marks: list[Mark] = field(default_factory=list)
    children: list[tuple[float, float, Box]] = field(default_factory=list)

    def put(self, x: float, y: float, child: Box) -> None:
        self.children.append((x, y, child))

    def stack(self, child: Box, x: float = 0, gap: float = 0) -> None:
        self.put(x, self.height + gap, child)
        self.height += gap + child.height

    def flat(self, x: float = 0, y: float = 0) -> list[Mark]:
        marks: list[Mark] = [mark._replace(x=mark.x + x, y=mark.y + y) for mark in self.marks]
        for dx, dy, child in self.children:
            marks += child.flat(x + dx, y + dy)
        return marks


class PageArea(NamedTuple):
    """Where a panel stands on its page, and the `names` of what is in it."""

    x: float
    y: float
    width: float
    height: float
    names: tuple[str, ...] = ()


class PrintedPage(Struct):
    """A page, ready to paint. `keys` are those of the entries whose full text starts on it.

    `areas` has the first panel of each type, and under None the heading.
    """

    marks: list[Mark]
    size: tuple[float, float]
    accent: str
    keys: set[str] = field(default_factory=set)
    areas: dict[PanelType | None, PageArea] = field(default_factory=dict)
