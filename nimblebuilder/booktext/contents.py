"""Where each ancestry, background, class and subclass stands in a whole book of Markdown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from nimblebuilder.booktext.level_table import LevelTable, level_table
from nimblebuilder.booktext.lines import TextLine
from nimblebuilder.booktext.outline import Outline, OutlineSection, label_of, outline
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold

_TRAITS = re.compile(r"(?i)(?:(?:racial|species) |(.*?) (?:racial |species )?)?traits")
_SPEED = re.compile(r"(?i)(?:- )?(?:speed[.:] |.{0,12}walking speed is ).{0,50}?\d+ ?f")
_NAMED_BY = re.compile(r"(?i)d\d+ per ([\w' -]{2,40}?) level")
_GENERAL = re.compile(r"(?i).*\b(?:features|traits|hit points)|creating an? .*")
_LEVEL_HEADING = re.compile(r"(?i)level (\d{1,2}): ")
_OF_AN_OPTION = re.compile(r"(?i)prerequisite|\d\w\w-level \w+$")  # or of a spell
_LEAST_LEVELS, _LATEST_START = 3, 7


@dataclass
class Part:
    """One entry's text. `parts` are its subraces or its subclasses, and `setting` the headings that it stands under."""

    kind: Kind
    outline: Outline
    parts: list[Outline] = field(default_factory=list)
    setting: str = ""


@dataclass(eq=False)
class _Heading:
    """The lines from `start` to `end` are under it. Those up to `own_end` are under no lower heading."""

    title: TextLine
    start: int
    own_end: int = 0
    end: int = 0
    above: _Heading | None = None
    below: list[_Heading] = field(default_factory=list)

    @property
    def depth(self) -> int:
        return self.title.heading


def parts_in(lines: list[TextLine]) -> tuple[list[Part], list[TextLine]]:
    """And the lines that belong to none of them."""
    contents = _Contents(lines)
    found = [*contents.classes(), *contents.ancestries(), *contents.backgrounds(), *contents.lone_subclasses()]
    return found, [line for at, line in enumerate(lines) if at not in contents.taken]


def _headings(lines: list[TextLine]) -> list[_Heading]:
    """Those of sidebars are left out. A first line that is no heading stands above them all."""
    found = [_Heading(line, at) for at, line in enumerate(lines) if not at or (line.heading and not line.is_aside)]
    open_ones: list[_Heading] = []
    for heading, own_end in zip(found, [*(each.start for each in found[1:]), len(lines)], strict=False):
        while open_ones and open_ones[-1].depth >= heading.depth:
            open_ones.pop().end = heading.start
        heading.own_end, heading.end = own_end, len(lines)
        if open_ones:
            heading.above = open_ones[-1]
            open_ones[-1].below.append(heading)
        open_ones.append(heading)
    return found


def _leads(lines: list[TextLine]) -> set[str]:
    """The first word of each paragraph's name."""
    names = (line.lead or (line.text if line.heading else line.text[:30].partition(". ")[0]) for line in lines)
    return {re.split(r"\W", name.lower().lstrip("- "))[0].removesuffix("s") for name in names}


class _Contents:
    """`taken` are the places of the lines that some part has."""

    def __init__(self, lines: list[TextLine]) -> None:
        self._lines, self._headings = lines, _headings(lines)
        self.taken: set[int] = set()

    def _own(self, heading: _Heading) -> list[TextLine]:
        return self._lines[heading.start + 1 : heading.own_end]

    def _take(self, start: int, end: int) -> list[TextLine]:
        self.taken.update(range(start, end))
        return self._lines[start:end]

    def _free(self) -> Iterator[_Heading]:
        return (heading for heading in self._headings if heading.start not in self.taken)

    def _label(self, heading: _Heading, word: str) -> str | None:
        labels = filter(None, (label_of(line) for line in self._own(heading) if not line.is_aside))
        return next((value for label, value in labels if label == word), None)

    def _level(self, heading: _Heading, table: LevelTable) -> int:
        numbered = _LEVEL_HEADING.match(heading.title.text)
        told = OutlineSection("", lines=self._own(heading)).level
        return int(numbered[1]) if numbered else table.level_of(heading.title.text) or told

    # Classes

    def classes(self) -> Iterator[Part]:
        """Each is known by its hit die, and runs from its title to the next class's."""
        marks = [each for each in self._headings if re.match(r"(?i)1?d\d", self._label(each, "hit") or "")]
        befores = [-1, *(mark.start for mark in marks)]
        titles = [self._class_title(mark, before) for mark, before in zip(marks, befores, strict=False)]
        ends = [*(title.start for title in titles[1:]), len(self._lines)]
        for mark, title, end in zip(marks, titles, ends, strict=False):
            yield self._class(title, mark, end)

    def _class_title(self, mark: _Heading, after: int) -> _Heading:
        earlier = [each for each in self._headings if after < each.start <= mark.start]
        if found := _NAMED_BY.search(self._label(mark, "hit") or ""):
            named = [each for each in earlier if fold(found[1]) in fold(each.title.text) and each.depth]
            if named := [each for each in named if not _GENERAL.fullmatch(each.title.text)]:
                return min(reversed(named), key=lambda each: each.depth)
        plain = [each for each in earlier if not _GENERAL.fullmatch(each.title.text)]
        return min(reversed(plain), key=lambda each: each.depth or 9, default=mark)

    def _class(self, title: _Heading, mark: _Heading, end: int) -> Part:
        table = level_table(self._lines[title.start : end])
        after = [each for each in self._headings if mark.start < each.start < end]
        leveled = [each for each in after if self._level(each, table)]
        listed = [each for each in leveled if table.level_of(_LEVEL_HEADING.sub("", each.title.text))] or leveled
        depth = min((each.depth for each in listed[:3]), default=0)
        first = next((each.start for each in listed if each.depth == depth), end)
        stop = next((each.start for each in after if each.start > first and each.depth < depth), end)
        lines = self._take(title.start, stop)
        parts = []
        for each in after:
            if each.start not in self.taken and self._is_subclass(each, table):
                parts.append(self._subclass(each, min(each.end, end), table))
        name = re.sub(r"(?i)^the ", "", title.title.text)
        own = outline([replace(title.title, text=name), *lines[1:]], run_in=False, depth=depth)
        own.appendix = self._lines[stop:end]
        return Part(Kind.CLASS, own, parts)

    def _features_of(self, heading: _Heading, table: LevelTable) -> list[_Heading]:
        """Those at the depth that most of its features have."""
        inside = [*heading.below, *(lower for each in heading.below for lower in each.below)]
        table = self._table_of(heading, table)
        depths = Counter(each.depth for each in inside if self._level(each, table))
        return [each for each in inside if depths and each.depth == depths.most_common(1)[0][0]]

    def _is_subclass(self, heading: _Heading, table: LevelTable) -> bool:
        """Its features come at several levels from an early one on, and none of them has such features in turn."""
        features, table = self._features_of(heading, table), self._table_of(heading, table)
        levels = {self._level(each, table) for each in features} - {0}
        if len(levels) < _LEAST_LEVELS or min(levels) > _LATEST_START:
            return False
        firsts = (line for each in features for line in self._own(each)[:1])
        is_list = any(_OF_AN_OPTION.match(line.text) for line in firsts)
        is_direct = all(each.above is heading for each in features)
        return is_direct and not is_list and not any(self._is_subclass(each, table) for each in heading.below)

    def _table_of(self, heading: _Heading, otherwise: LevelTable) -> LevelTable:
        own = level_table(self._lines[heading.start : heading.end]) if heading.below else otherwise
        return own if own.rows else otherwise

    def _subclass(self, heading: _Heading, end: int, table: LevelTable) -> Outline:
        depth = next((each.depth for each in self._features_of(heading, table)), 0)
        return outline(self._take(heading.start, end), run_in=False, depth=depth)

    def lone_subclasses(self) -> Iterator[Part]:
        """Of a class that is not in the book."""
        for heading in self._free():
            if self._is_subclass(heading, LevelTable()):
                before = [each.title.text for each in self._headings if each.start < heading.start]
                yield Part(Kind.SUBCLASS, self._subclass(heading, heading.end, LevelTable()), [], " ".join(before[-4:]))

    # Ancestries and backgrounds

    def ancestries(self) -> Iterator[Part]:
        """Each is known by its size and its speed."""
        for heading in self._free():
            is_titled = _TRAITS.fullmatch(heading.title.text)
            lines = self._lines[heading.start + 1 : heading.end] if is_titled else self._own(heading)
            lines = [line for line in lines if not line.is_aside]
            if _leads(lines) >= {"size", "speed"} and any(_SPEED.match(line.text) for line in lines):
                yield self._ancestry(heading)

    def _ancestry(self, heading: _Heading) -> Part:
        titled = _TRAITS.fullmatch(heading.title.text)
        chapter = heading.above if titled and heading.above else heading
        name = (titled and titled[1]) or chapter.title.text
        own, parts = [replace(heading.title, text=name), *self._own(heading)], []
        self._take(heading.start, heading.own_end)
        following = [each for each in self._headings if heading.start < each.start < chapter.end]
        for each in following:
            lines = self._own(each)
            leads, is_under = _leads(lines), each.start < heading.end
            is_trait = is_under and not any(line.lead for line in own)
            has_parts = "subrace" in _leads(own)
            if _TRAITS.fullmatch(each.title.text) and "size" in leads:
                break
            if "subrace" in leads or (is_trait and "ability" not in leads) or fold(each.title.text) == "features":
                own += self._take(each.start, each.own_end)
            elif "ability" in leads or (has_parts and is_under and any(line.lead for line in lines)):
                parts += _subraces(self._take(each.start, each.own_end), name)
        found = outline(own, run_in=True)
        if titled and fold(name) == fold(chapter.title.text):
            found.intro = outline([chapter.title, *self._own(chapter)], run_in=False).intro or found.intro
            self._take(chapter.start, heading.start)
        return Part(Kind.ANCESTRY, found, parts)

    def backgrounds(self) -> Iterator[Part]:
        """Each is known by its skills, with its equipment or its feat."""
        for heading in self._free():
            if self._label(heading, "skill") and (self._label(heading, "equipment") or self._label(heading, "feat")):
                lines = self._take(heading.start, heading.end)
                yield Part(Kind.BACKGROUND, outline(lines, run_in=False))


def _subraces(lines: list[TextLine], ancestry: str) -> list[Outline]:
    """One heading may hold several, each under a line in bold that has the ancestry's name in it."""
    starts = [n for n, line in enumerate(lines) if n and line.lead == line.text and ancestry in line.lead] or [0]
    return [outline(lines[start:end], run_in=True) for start, end in zip(starts, [*starts[1:], None], strict=True)]
