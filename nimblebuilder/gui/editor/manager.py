"""The pack manager: what is installed, what is wrong with it, and who uses it."""

from __future__ import annotations

from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import cast

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QWidget

from nimblebuilder.authoring.wording import finding_on_screen
from nimblebuilder.builds.store import read_builds
from nimblebuilder.editing.homebrew import packs_used
from nimblebuilder.files import InputError, bundled
from nimblebuilder.gui.documents.shelf import changed_at, character_files
from nimblebuilder.gui.editor.packs import Packs
from nimblebuilder.gui.editor.sharing import export_booklet, export_pack
from nimblebuilder.gui.forms.dialogs import ask_name
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, reader
from nimblebuilder.gui.widgets.dialogs import choose_files, confirm, dropped, explaining
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, size_window
from nimblebuilder.gui.widgets.progress import counting
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.gui.widgets.worker import worker
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.installed import Installed
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.problems import Problem

MAX_FINDINGS = 50


def foundations(library: Library) -> list[tuple[str, object]]:
    """What a new pack may be for: an edition, or a whole game."""
    editions = [pack for pack in library.packs.values() if pack.edition]
    games = [pack for pack in library.packs.values() if pack.game]
    return [
        (f"{p.name}, any edition" if p.game and library.editions(p.game) else p.name, p.id) for p in editions + games
    ]


@lru_cache(10_000)
def _packs_by_user(path: Path, _changed_at: int) -> dict[str, set[str]]:
    with suppress(InputError):
        return {build.name or path.stem: packs_used(build) for build in read_builds(path)}
    return {}


def users(parent: QWidget, pack: Pack | None) -> list[str]:
    paths = counting(parent, "Looking through your characters…", character_files() if pack else [])
    found = (user for path in paths for user in _packs_by_user(path, changed_at(path)).items())
    return [name for name, used in found if pack and pack.id in used]


class PackManager(QDialog):
    """The dialog of Packs, Manage packs."""

    def __init__(self, parent: QWidget, packs: Packs) -> None:
        super().__init__(parent)
        self.setWindowTitle("Packs")
        self.setAcceptDrops(True)
        size_window(self, 900, 520)
        self._packs = packs
        self._findings: dict[Path, list[Problem]] = {}
        self._is_reviewing = False
        self.model = TableModel(self, ["Pack", "Version", "Source", "Problems"])
        self.view = table_view("Packs", self.model, [0, 8, 18, 9])
        self.view.selectionModel().currentRowChanged.connect(self._describe)
        self.view.activated.connect(self._edit)
        self.details = reader("About this pack")
        self.new = button("New pack…", self.new_pack, "primary")
        self.install = button("Install…", self._install)
        self.examples = button("Examples…", partial(self._install, bundled("resources") / "examples" / "packs"))
        self.edit, self.export = button("Edit", self._edit), button("Export…", self._export)
        self.booklet = button("Booklet…", self._booklet)
        self.trash = button("Move to trash", self._trash)
        halves = row()
        halves.addWidget(self.view, 3)
        halves.addWidget(self.details, 2)
        buttons = (self.new, self.install, self.examples, self.trash, self.booklet, self.export, self.edit)
        layout = column(halves, row(*buttons[:3], STRETCH, *buttons[3:]), grow=halves)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        for made in buttons:
            made.setAutoDefault(False)
        packs.changed.connect(self._changed)

    @property
    def current(self) -> Installed:
        return cast(Installed, self.model.rows[max(0, self.view.currentIndex().row())].subject)

    def _own(self, each: Installed) -> bool:
        return each in self._packs.library.installed

    def _changed(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        """Reviewing a pack is slow, so that is done in the background, one at a time."""
        self._findings.clear()
        self._list()
        self._review_next()

    def _review_next(self) -> None:
        every = (self.current, *(line.subject for line in self.model.rows))
        each = next((each for each in every if each.path not in self._findings), None)
        if each and each.pack and not self._is_reviewing:
            self._is_reviewing, library = True, self._packs.library
            worker().run(partial(review, each.pack, library), self, partial(self._reviewed, each.path, library))

    def _reviewed(self, path: Path, library: Library, job: Future[list[Problem]]) -> None:
        self._is_reviewing = False
        if library is self._packs.library:
            self._findings[path] = job.result()
            self._list(describe=path == self.current.path)
        if self.isVisible():
            self._review_next()

    @property
    def busy(self) -> bool:
        return len(self._findings) < len(self.model.rows)

    def _list(self, describe: bool = True) -> None:
        library, lines = self._packs.library, []
        paths = [each.path for each in library.installed]
        others = [Installed(pack.path, True, pack) for pack in library.packs.values() if pack.path not in paths]
        for each in [*library.installed, *others]:
            pack, own = each.pack, self._own(each)
            if each.fault or not pack or pack.built_in:
                self._findings[each.path] = [each.fault] if each.fault else []
            found = self._findings.get(each.path)
            change = partial(self._packs.enable, each.path) if own else None
            cells = [TableCell(each.name, checked=each.enabled, change=change, color="" if own else "quiet")]
            if each.enabled and pack and all(used.path != pack.path for used in library.packs.values()):
                cells = [TableCell(f"{each.name} (not in use)", checked=True, change=change, color="quiet")]
            cells += [TableCell(pack.version if pack else "")]
            cells += [TableCell("Built in" if pack and pack.built_in else each.path.name, color="quiet")]
            if found is None:
                problems = "checking…"
            elif found:
                problems = f"{len(found):,}"
            else:
                problems = "none"
            lines.append(TableRow(each, [*cells, TableCell(problems, color="bad" if found else "quiet")]))
        self.model.show(lines)
        if not self.view.currentIndex().isValid():
            self.view.selectRow(0)
        if describe:
            self._describe()

    def _describe(self) -> None:
        each, found = self.current, self._findings.get(self.current.path)
        parts = [heading(each.name)]
        if pack := each.pack:
            needs = [self._packs.library.packs[p].name if p in self._packs.library.packs else p for p in pack.requires]
            facts = ("One entry." if len(pack.places) == 1 else f"{len(pack.places):,} entries.") + (
                f" Builds on {listed(needs)}." if needs else ""
            )
            parts += [paragraph(pack.summary), paragraph(facts), paragraph(pack.credit, "quiet")]
            parts += [heading("Used by"), paragraph(listed(users(self, pack)) or "None of your saved characters.")]
        if found:
            parts += [
                heading("Problems"),
                *(paragraph(finding_on_screen(finding.message), "bad") for finding in found[:MAX_FINDINGS]),
            ]
        self.details.setHtml("".join(parts) + paragraph(str(each.path) if self._own(each) else "", "quiet"))
        for widget in (self.edit, self.export, self.trash):
            widget.setEnabled(self._own(each))
        self.booklet.setEnabled(bool(each.pack and not each.pack.dormant))

    def new_pack(self) -> None:
        choices = {"For": foundations(self._packs.library)}
        if answer := ask_name(
            self if self.isVisible() else self._packs.window, "New pack", "Such as Our table", choices
        ):
            self.hide()
            self._packs.new(answer[0], answer[1:])

    def _install(self, start: Path | None = None) -> None:
        for path in choose_files(self, "Install a pack", start or Path.home(), "Packs (*.json)"):
            self._packs.install(path)

    def _edit(self) -> None:
        if self._own(self.current) and self._packs.edit(self.current.path):
            self.hide()

    def _export(self) -> None:
        with explaining(self, "The pack could not be exported."):
            export_pack(self, PackDraft.read(self.current.path))

    def _booklet(self) -> None:
        with explaining(self, "The pack could not be read."):
            export_booklet(self, PackDraft.read(self.current.path), self._packs.library)

    def _trash(self) -> None:
        each, names = self.current, users(self, self.current.pack)
        detail = f"It is used by {listed(names)}, who will go on with their own copy of what they use."
        if not names or confirm(self, f"Move {each.name} to the trash?", detail, "Move to trash"):
            self._packs.trash(each.path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped(event):
            self._packs.install(path)
