"""One character's pages, ready to paint, and what page 1 had to do without."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from nimblebuilder.builds.build import SHORTENED_CARDS, PageLayout
from nimblebuilder.editing.handout import Printed
from nimblebuilder.files import Json
from nimblebuilder.model.words import SHORTENED
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import RowPriority, Sheet, Subject, UseCells, Words, cell
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.layout.back_page import back_page, split
from nimblebuilder.sheet.layout.cuts import Forms, is_cut
from nimblebuilder.sheet.layout.fit import fit
from nimblebuilder.sheet.layout.footer import is_in_the_header, names_of
from nimblebuilder.sheet.layout.large_print import large_print
from nimblebuilder.sheet.layout.marks import Pointer, PrintedPage, Text
from nimblebuilder.sheet.layout.measured import Measured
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
    layout: str | None = None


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
        counts = {"in part": self.trimmed, "by name only": self.shortened, "left off": self.left_off}
        parts = [f"{len(named)} {words}" for words, named in counts.items() if named]
        words = [f"Entries on the page: {', '.join(parts)}."] if parts else []
        words += (
            ["The Sheet step can give them your own words, a second page or cards."] if parts and self.unshown else []
        )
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


class _SheetPages(Struct, frozen=True):
    """The pages before any cards. `on_the_back` has the keys of the rows whose whole line is on page 2."""

    pages: list[PrintedPage]
    forms: Forms
    on_the_back: set[str]


def lay_out(character: Character, options: Options, measured: Measured | None = None) -> Pages:
    """The sheet, and then any cards and reference pages. Each dagger gets the number of the page that has more."""
    own, lacking = character.build.sheet, set[str]()
    paper = options.paper or own.paper or "letter"
    wanted_cards = own.cards if options.cards is None else options.cards
    card_sets = () if options.blank else wanted_cards
    with_reference = not options.blank and (own.reference if options.reference is None else options.reference)
    sheet = compose(Snapshot.blank(character) if options.blank else Snapshot(character), options.hide_rules)
    layout = PageLayout(options.layout or own.layout or PageLayout.ONE_PAGE)
    sheet = measured.with_known_blocks(sheet) if measured else sheet
    laid = _sheet_pages(
        character, sheet, layout, paper, lacking, measured or Measured(), bool(card_sets or with_reference)
    )
    lost = [row for row, form in laid.forms.items() if form is None and not is_in_the_header(row)]
    cut = {mark.key for page in laid.pages for mark in page.marks if isinstance(mark, Pointer)}
    cut |= {row.key for row, form in laid.forms.items() if row.key and is_cut(row, form) and not is_in_the_header(row)}
    unlisted = [name for row in lost if row.subject == Subject.ITEM for name in row.lists]
    pages = [*laid.pages]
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
            pages += cards(character, wanted, terms, paper, len(pages) + 1, lacking)
        if with_reference:
            pages += reference(character, sheet, full, paper, len(pages) + 1, lacking)
    numbers = {key: number for number, page in reversed([*enumerate(pages, 1)]) for key in page.keys}
    _number_daggers(pages[0], dict.fromkeys(laid.on_the_back, 2) | numbers)
    for page in laid.pages[1:]:
        _number_daggers(page, numbers)
    unshown = bool(cut - {*numbers} - laid.on_the_back or unlisted)
    unshown = unshown and not (with_reference or SHORTENED_CARDS in card_sets)
    ink_saving = (options.style or own.style) == "ink-saving"
    return Pages(pages, _losses(sheet, laid, unshown, lacking), ink_saving, _printed(sheet, laid, {*numbers}))


def _sheet_pages(
    character: Character,
    sheet: Sheet,
    layout: PageLayout,
    paper: str,
    lacking: set[str],
    measured: Measured,
    has_more_pages: bool,
) -> _SheetPages:
    if layout == PageLayout.LARGE_PRINT:
        return _SheetPages(*large_print(sheet, paper, lacking, has_more_pages), set())
    if layout == PageLayout.TWO_PAGES:
        front, moved = split(sheet)
        first = fit(front, paper, lacking, measured, has_more_pages=True, has_a_back=True)
        back = back_page(front, first.forms, moved, partial(_full_text, character), paper, lacking)
        return _SheetPages([first.page, back.page], {**first.forms, **back.forms}, back.lines)
    first = fit(sheet, paper, lacking, measured, has_more_pages)
    return _SheetPages([first.page], first.forms, set())


def _full_text(character: Character, key: str) -> str:
    entry = character.entry(key) if key else None
    return character.description(entry) if entry else ""


def _number_daggers(page: PrintedPage, numbers: Mapping[str, int]) -> None:
    page.marks = [
        Text(mark.x, mark.y, f"{SHORTENED}{numbers.get(mark.key, '')}", "SemiBold", mark.size, "accent")
        if isinstance(mark, Pointer)
        else mark
        for mark in page.marks
    ]


def _printed(sheet: Sheet, laid: _SheetPages, in_full: set[str]) -> Printed:
    words, whole = dict[str, str](), {*sheet.in_the_heading, *laid.on_the_back}
    for row in (row for block in sheet.blocks for row in block.rows if row.key):
        form = laid.forms.get(row, row)
        if form is row.fullest or (form is row and row.says_it_all):
            whole.add(row.key)
        if form:
            after_its_name = (span for span in form.spans[1:] if isinstance(span, Words))
            words[row.key] = "\n".join(span.text for span in after_its_name if span.style != "quiet")
    return Printed(words, whole, in_full)


def _losses(sheet: Sheet, laid: _SheetPages, unshown: bool, lacking: set[str]) -> Losses:
    """A written gist is no loss, nor is anything whose line is on the back."""
    rows = [row for block in sheet.blocks for row in block.rows if not (row.folded or row.key in laid.on_the_back)]
    trimmed, shortened, left_off = list[Named](), list[Named](), list[Named]()
    rules_left_off = False
    for row in sorted(rows, key=lambda row: -row.priority):
        form = laid.forms.get(row, row)
        named = [Named(name, row.subject or Subject.STORY) for name in names_of(row)]
        if row.priority == RowPriority.RULES:
            rules_left_off |= form is None
        elif form is None and not is_in_the_header(row):
            left_off += named
        elif is_cut(row, form) or (form is row and row.lacks_a_gist and not isinstance(row.cells, UseCells)):
            shortened += named
        elif row.is_excerpt and form is not row.fullest:
            trimmed += named
    return Losses(trimmed, shortened, left_off, rules_left_off, unshown, lacking)
