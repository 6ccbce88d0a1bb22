"""What became of an imported character, with a link for each thing that the player can do about it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QUrl

from nimblebuilder import editing
from nimblebuilder.builds.import_report import Adjustment
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section, Step, steps_of
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import button, label, reader
from nimblebuilder.gui.widgets.layout import column, row
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.words import Tag
from nimblebuilder.problems import Severity

REPORT_STEP = Step("+report", "Import report", [Section("report", "Import report", "report")], building=False)


class ReportPage(Page):
    """The page that an imported character opens on."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = reader("Import report")
        self.text.anchorClicked.connect(self._follow)
        stays = label("This report stays with the character until you dismiss it.", "quiet", wrap=True)
        self.setLayout(column(self.text, row(stays, button("Dismiss the report", self._dismiss), grow=stays)))
        self.setFocusProxy(self.text)
        self._actions: list[Callable[[], object]] = []

    def _dismiss(self) -> None:
        self.document.edit("Dismiss the import report", self.document.build.without_report())

    def _follow(self, link: QUrl) -> None:
        self._actions[int(link.path())]()

    def _link(self, words: str, action: Callable[[], object]) -> str:
        self._actions.append(action)
        return f'<a href="do:{len(self._actions) - 1}" style="color: {theme.colors["accent"]}">{escape(words)}</a>'

    def _offer(self, text: str, link: str, action: Callable[[], object]) -> str:
        return _line(f"{escape(text)} {self._link(link, action)}")

    def refresh(self, section: Section) -> None:
        build, self._actions = self.document.build, []
        report = build.import_report
        assert report
        rules = f"The sheet is for the {self.character.variant.name} rules, which you can change under Rules."
        saved = "" if self.document.path else " It is not saved yet."
        parts = [paragraph(f"From {report.tool}: {build.source.file}.{saved} {rules}", "quiet")]
        parts.append(paragraph(report.caution, "warn"))
        all_well = "" if report.caution else "Every choice is answered, and nothing breaks a rule."
        parts += self._to_decide() or [paragraph(all_well, "good")]
        if report.adjusted:
            parts += [heading("Numbers that differ"), *map(self._adjustment, report.adjusted)]
        if notes := [note for note in report.notes if note != report.caution]:
            parts += [heading("Worth a look"), *map(paragraph, notes)]
        if report.unread:
            parts += [heading("Not read"), paragraph("The file sets these, and they were not brought in.", "quiet")]
            parts += map(paragraph, report.unread)
        if report.kept_as_text:
            books = self._link("import your books", self.document.books_wanted.emit)
            again = self._link("import this character again", self.document.import_wanted.emit)
            parts += [
                heading(f"Kept as text ({len(report.kept_as_text)})"),
                _line(
                    f"No pack for the {escape(self.character.build.edition)} rules has these, so they hold only what "
                    f"the file says, and gain nothing at later levels. For more, {books} for that edition, and {again}."
                ),
                *_by_kind(report.kept_as_text),
            ]
        parts += [heading(f"Matched ({len(report.matched)})"), paragraph(" · ".join(report.matched), "quiet")]
        position = self.text.verticalScrollBar().value()
        self.text.setHtml("".join(parts))
        self.text.verticalScrollBar().setValue(position)

    def _to_decide(self) -> list[str]:
        """As things stand now, so that what has been done drops off the list."""
        faults: list[str] = []
        blanks: dict[str, tuple[int, Callable[[], object]]] = {}
        for section in (section for step in steps_of(self.character) for section in step.sections):
            go = partial(self.document.section_wanted.emit, section.key)
            faults += [self._offer(str(p), "Go there", go) for p in section.problems if p.severity == Severity.ERROR]
            if section.question and section.has_blanks and not section.errors:
                count, first = blanks.get(section.question.label, (0, go))
                blanks[section.question.label] = count + sum(c.open for c in section.question.choices), first
        parts = [heading("To put right"), *faults] if faults else []
        if blanks:
            parts += [
                heading("Not chosen in the file"),
                paragraph("You can play without these, or choose them now.", "quiet"),
            ]
            parts += [self._offer(f"{name}: {count} to go.", "Choose", go) for name, (count, go) in blanks.items()]
        return parts

    def _adjustment(self, adjustment: Adjustment) -> str:
        character, edit = self.character, self.document.edit
        entry = character.entry(adjustment.entry)
        choice = next((c for c in character.choices if Tag.ADJUSTMENT in c.rule.options.terms), None)
        if not (entry and choice):
            return paragraph(str(adjustment))
        if entry in choice.picks:
            change, used, other = partial(editing.unpick, character, choice, entry.key), "file's", adjustment.computed
        else:
            change, used, other = partial(editing.pick, character, choice, entry), "rules'", adjustment.stated
        action = partial(edit, f"Use {other} for {adjustment.label}", change)
        return self._offer(f"{adjustment} The {used} number is used.", f"Use {other}", action)


def _line(markup: str) -> str:
    return f'<p style="margin: 5px 0">{markup}</p>'


def _by_kind(lines: list[str]) -> list[str]:
    """From lines such as "Tinkerer (class)"."""
    names: dict[str, list[str]] = {}
    for name, _, kind in (line.removesuffix(")").rpartition(" (") for line in lines):
        names.setdefault(kind, []).append(name)
    return [paragraph(" · ".join(found), lead=f"{kind.capitalize()}:") for kind, found in names.items()]
