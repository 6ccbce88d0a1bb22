"""One character's pages, ready to paint, and what page 1 had to do without."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from nimblebuilder.builds.build import SHORTENED_CARDS
from nimblebuilder.editing.handout import Printed
from nimblebuilder.files import Json
from nimblebuilder.model.words import SHORTENED
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import RowPriority, Sheet, Subject, Words, cell
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.layout.cuts import Cut
from nimblebuilder.sheet.layout.fit import FirstPage, fit, is_in_the_header, names_of
from nimblebuilder.sheet.layout.marks import Pointer, PrintedPage, Text
from nimblebuilder.snapshot import Snapshot


class Attach(Enum):
    """How much of each character a PDF carries."""

    NOTHING = auto()
    WHAT_IS_PRINTED = auto()
    ALL = auto()


class Options(Struct, frozen=True):
    """What is None is taken from each character's own settings."""

    paper: str | None = None
    style: str | None = None
    reference: bool | None = None
    blank: bool = False
    cards: tuple[str, ...] | None = None
    hide_rules: bool = False
    attach: Attach = Attach.WHAT_IS_PRINTED


class Named(NamedTuple):
    """A row that lost something, as the export reports it."""

    name: str
    kind: Subject


class Losses(Struct, frozen=True):
    """What page 1 does without. `unshown` is whether some entry's full text is on no page."""

    trimmed: list[Named]
    shortened: list[Named]
    left_off: list[Named]
    rules_left_off: bool
    unshown: bool
    lacking: set[str]

    def as_json(self) -> Json:
        lists = {"shortened": self.shortened, "left_off": self.left_off, "trimmed": self.trimmed}
        named = {key: [{"name": name, "kind": kind.value} for name, kind in lists[key]] for key in lists}
        return {**named, "rules_left_off": self.rules_left_off}

    @property
    def warnings(self) -> list[str]:
        found = []
        if names := [named.name for named in self.left_off]:
            found.append(f"The page has no room for: {', '.join(names)}.")
        if names := [named.name for named in self.shortened]:
            found.append(f"To fit the page, these are shown by name only: {', '.join(names)}.")
        return found + self.font_warnings

    @property
    def in_brief(self) -> str:
        """In a line or two."""
        counts = {"trimmed": self.trimmed, "by name only": self.shortened, "left off": self.left_off}
        parts = [f"{len(named)} {words}" for words, named in counts.items() if named]
        words = [f"Page 1 is full. Entries: {', '.join(parts)}."] if parts else []
        words += ["The Sheet step can add cards with the rest."] if parts and self.unshown else []
        return " ".join(words + self.font_warnings)

    @property
    def font_warnings(self) -> list[str]:
        return font_warnings(self.lacking)


def font_warnings(lacking: set[str]) -> list[str]:
    letters = " ".join(sorted(lacking)[:30])
    return [f"The sheet's fonts have no {letters}, so a question mark is printed instead."] if lacking else []


class Pages(Struct, frozen=True):
    """One character's finished pages. `printed` decides what the PDF may carry."""

    pages: list[PrintedPage]
    losses: Losses
    ink_saving: bool
    printed: Printed


def lay_out(character: Character, options: Options) -> Pages:
    """Page 1, and then any cards and reference pages. Each dagger on page 1 gets its page's number."""
    own, lacking = character.build.sheet, set[str]()
    paper = options.paper or own.paper or "letter"
    wanted_cards = own.cards if options.cards is None else options.cards
    card_sets = () if options.blank else wanted_cards
    with_reference = not options.blank and (own.reference if options.reference is None else options.reference)
    sheet = compose(Snapshot.blank(character) if options.blank else Snapshot(character), options.hide_rules)
    first = fit(sheet, paper, lacking, bool(card_sets or with_reference))
    lost = [row for row, cut in first.cuts.items() if cut == Cut.LEFT_OFF and not is_in_the_header(row)]
    cut = {mark.key for mark in first.page.marks if isinstance(mark, Pointer)} | {row.key for row in lost if row.key}
    unlisted = [name for row in lost if row.subject == Subject.ITEM for name in row.lists]
    pages = [first.page]
    if card_sets or with_reference:
        from nimblebuilder.rulebook.articles import Article, articles
        from nimblebuilder.sheet.layout.cards import cards, with_conditions
        from nimblebuilder.sheet.layout.reference import reference

        full = articles(character)
        if card_sets:
            needed, listed = (cut, unlisted) if SHORTENED_CARDS in card_sets else (set(), [])
            wanted = [a for a in full if (a.subject in card_sets and not a.plain) or needed.intersection(a.keys)]
            wanted += [Article((), Subject.ITEM, "More gear", paragraphs=[cell(", ".join(listed))])] if listed else []
            wanted, terms = (wanted, character.terms) if with_reference else with_conditions(character, wanted)
            pages += cards(character, wanted, terms, paper, 2, lacking)
        if with_reference:
            pages += reference(character, sheet, full, paper, len(pages) + 1, lacking)
    numbers = {key: number for number, page in reversed([*enumerate(pages, 1)]) for key in page.keys}
    first.page.marks = [
        Text(mark.x, mark.y, f"{SHORTENED}{numbers.get(mark.key, '')}", "SemiBold", mark.size, "accent")
        if isinstance(mark, Pointer)
        else mark
        for mark in first.page.marks
    ]
    unshown = bool(cut - {*numbers} or unlisted) and not (with_reference or SHORTENED_CARDS in card_sets)
    ink_saving = (options.style or own.style) == "ink-saving"
    return Pages(pages, _losses(sheet, first, unshown, lacking), ink_saving, _printed(sheet, first, {*numbers}))


def _printed(sheet: Sheet, first: FirstPage, in_full: set[str]) -> Printed:
    words, whole = dict[str, str](), set[str]()
    for row in (row for block in sheet.blocks for row in block.rows if row.key):
        cut = first.cuts.get(row)
        if cut is None:
            whole.add(row.key)
        shown = {None: row, Cut.TRIMMED: row.trimmed, Cut.BY_NAME: row.short}.get(cut)
        if shown:
            spans = shown.whole[1:] if shown is row.short else shown.after_first  # all but its name
            words[row.key] = "\n".join(span.text for span in spans if isinstance(span, Words))
    return Printed(words, whole, in_full)


def _losses(sheet: Sheet, first: FirstPage, unshown: bool, lacking: set[str]) -> Losses:
    rows = [row for block in sheet.blocks for row in block.rows if row in first.cuts]
    named: dict[Cut, list[Named]] = {cut: [] for cut in Cut}
    for row in sorted((row for row in rows if row.priority != RowPriority.RULES), key=lambda row: -row.priority):
        cut = Cut.BY_NAME if first.cuts[row] == Cut.LEFT_OFF and is_in_the_header(row) else first.cuts[row]
        named[cut] += [Named(name, row.subject or Subject.STORY) for name in names_of(row)]
    rules_left_off = any(row.priority == RowPriority.RULES for row in rows)
    return Losses(named[Cut.TRIMMED], named[Cut.BY_NAME], named[Cut.LEFT_OFF], rules_left_off, unshown, lacking)
