"""What became of an imported character, with a link for each thing that the player can do about it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl

from nimblebuilder import editing
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page
from nimblebuilder.gui.models.steps import Section, Step, steps_of
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import reader
from nimblebuilder.gui.widgets.layout import column
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.words import Severity

if TYPE_CHECKING:
    from nimblebuilder.exchange.characters.report import Adjustment

REPORT_STEP = Step("+report", "Import report", [Section("report", "Import report", "report")], building=False)


class ReportPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = reader("Import report")
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(column(self.text))
        self.setFocusProxy(self.text)
        self._actions: list[Callable[[], object]] = []

    def _follow(self, link: QUrl) -> None:
        self._actions[int(link.path())]()

    def _line(self, text: str, link: str, action: Callable[[], object]) -> str:
        self._actions.append(action)
        anchor = f'<a href="do:{len(self._actions) - 1}" style="color: {theme.colors["accent"]}">{escape(link)}</a>'
        return f'<p style="margin: 5px 0">{escape(text)} {anchor}</p>'

    def refresh(self, section: Section) -> None:
        assert self.document.imported
        (path, report), self._actions = self.document.imported, []
        saved = "" if self.document.path else " Save it to keep it; that file stays as it is."
        parts = [paragraph(f"From {report.tool}: {path.name}.{saved}", "quiet"), *self._to_decide()]
        if report.adjusted:
            parts += [
                heading("Numbers that differ"),
                paragraph("The file's number is used, unless you say otherwise.", "quiet"),
            ]
            parts += map(self._adjustment, report.adjusted)
        if report.notes:
            parts += [heading("Worth a look"), *map(paragraph, report.notes)]
        if report.kept_as_text:
            parts += [
                heading(f"Kept as text ({len(report.kept_as_text)})"),
                paragraph(
                    "No pack of yours has these. They work as the file has them, but gain nothing at later levels.",
                    "quiet",
                ),
                *_by_kind(report.kept_as_text),
                self._line("If you have their books as files,", "import the books", self.document.books_wanted.emit),
                self._line("and then", "import this character again", partial(self.document.file_wanted.emit, path)),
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
            faults += [self._line(str(p), "Go there", go) for p in section.problems if p.severity == Severity.ERROR]
            if section.question and section.has_blanks and not section.errors:
                count, first = blanks.get(section.question.label, (0, go))
                blanks[section.question.label] = count + sum(c.open for c in section.question.choices), first
        parts = [heading("To put right"), *faults] if faults else []
        if blanks:
            parts += [
                heading("Not chosen in the file"),
                paragraph("You can play without these, or choose them now.", "quiet"),
            ]
            parts += [self._line(f"{label}: {count} to go.", "Choose", go) for label, (count, go) in blanks.items()]
        return parts or [paragraph("Every choice is answered, and nothing breaks a rule.", "good")]

    def _adjustment(self, adjustment: Adjustment) -> str:
        character = self.character
        entry = character.entry(adjustment.entry)
        choice = next((choice for choice in character.choices if entry in choice.picks), None)
        if choice is None:
            return paragraph(f"{adjustment.label}: the rules' number is used.")
        unpicked = partial(editing.unpick, character, choice, adjustment.entry)
        use_ours = partial(self.document.edit, f"Use the rules' {adjustment.label}", unpicked)
        return self._line(str(adjustment), f"Use {adjustment.computed}", use_ours)


def _by_kind(lines: list[str]) -> list[str]:
    """From lines such as "Tinkerer (class)"."""
    names: dict[str, list[str]] = {}
    for name, _, kind in (line.removesuffix(")").rpartition(" (") for line in lines):
        names.setdefault(kind, []).append(name)
    return [paragraph(" · ".join(found), lead=f"{kind.capitalize()}:") for kind, found in names.items()]
