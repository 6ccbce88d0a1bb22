"""The start page: make a character, or open one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.shelf import is_example, unused_path
from nimblebuilder.gui.documents.shelf_model import ShelfFilter, ShelfModel, shelf_paths, shelf_widgets
from nimblebuilder.gui.widgets import emblems
from nimblebuilder.gui.widgets.controls import button, combo, label, refill
from nimblebuilder.gui.widgets.dialogs import move_to_trash, notify
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row, scrolling
from nimblebuilder.gui.widgets.notices import Notices
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.problems import Problem, Severity

LEFT_WIDTH = 520


class StartPage(QWidget):
    """The first tab. It only signals what the user wants, and the window does it."""

    new_wanted = Signal(str, str)  # variant, edition
    guide_wanted = Signal(str, str)
    party_wanted = Signal(bool)  # whether to make one
    quick_wanted = Signal(str, str, str, int)  # and class and level
    open_wanted = Signal(Path)
    books_wanted = Signal()
    import_wanted = Signal()

    def __init__(self, library: Library, browse: Callable[[], object]) -> None:
        super().__init__()
        self._variants = column()
        self.new_buttons: dict[str, QPushButton] = {}
        self.guide_buttons: dict[str, QPushButton] = {}
        self._emblems: list[tuple[QLabel, str]] = []
        self.edition = combo("Edition", chosen=self._offer_classes)
        self.quick_variant = combo("Variant", chosen=self._offer_classes)
        self.quick_class = combo("Class")
        self.quick_level = combo("Level", [(f"Level {level}", level) for level in range(1, 21)])
        self.quick = button("Make one for me", self._quick)
        quick = row(
            label("In a hurry?", "strong"), self.quick_variant, self.quick_class, self.quick_level, STRETCH, self.quick
        )
        left = column(
            row(label("New character", "title"), STRETCH, self.edition),
            self._variants,
            framed(quick, "card", 12),
            row(
                label("Running the game?", "quiet"),
                STRETCH,
                button("Your parties…", partial(self.party_wanted.emit, False)),
                button("Make a party…", partial(self.party_wanted.emit, True)),
            ),
            row(
                label("In another tool, or on a fillable sheet?", "quiet"),
                STRETCH,
                button("Import characters…", self.import_wanted.emit),
            ),
            row(label("Play with other books?", "quiet"), STRETCH, button("Import content…", self.books_wanted.emit)),
            STRETCH,
        )
        self.model = ShelfModel(self, library)
        self.proxy, self.searching = ShelfFilter(self.model), label(role="quiet")
        self.proxy.progressed.connect(self.searching.setText)
        self.search, self.view = shelf_widgets(self.proxy)
        self.view.activated.connect(self._open)
        self.view.selectionModel().currentChanged.connect(self._enable)
        self.open = button("Open", self._open, "primary")
        self.duplicate = button("Duplicate", self._duplicate)
        self.trash = button("Move to trash", self._trash)
        actions = row(button("Open a file…", browse), STRETCH, self.trash, self.duplicate, self.open)
        right = column(row(label("Your characters", "title"), STRETCH, self.searching), self.search, self.view, actions)
        layout = row()
        layout.addWidget(area := scrolling(left), 4)
        area.setMinimumWidth(LEFT_WIDTH)
        layout.addLayout(right, 3)
        layout.setSpacing(28)
        self.notices, self._findings = Notices(self), list[Problem]()
        layout.setContentsMargins(28, 18, 28, 10)
        self.setLayout(layout)
        self.use_library(library)

    def use_library(self, library: Library) -> None:
        """Make a card for each variant of these packs."""
        self._library = library
        self.model.use_library(library)
        empty(self._variants)
        self.new_buttons, self.guide_buttons, self._emblems = {}, {}, []
        for variant in library.variants.values():
            words = column(label(variant.name, "heading"), label(variant.plain_summary, "quiet", wrap=True))
            words.setSpacing(2)
            blank = self.new_buttons[variant.id] = button(
                "Blank", partial(self._ask, self.new_wanted, variant.id), name=f"Blank {variant.name} character"
            )
            blank.setToolTip("Begin with nothing chosen, and make every pick yourself.")
            guide = self.guide_buttons[variant.id] = button(
                "Start", partial(self._ask, self.guide_wanted, variant.id), "primary", f"New {variant.name} character"
            )
            self._emblems.append((picture := label(), emblems.emblem_of(variant)))
            card = row(picture, words, blank, guide, grow=words)
            card.insertSpacing(1, 6)
            self._variants.addWidget(framed(card, "card", 12))
        self.draw_emblems()
        editions = library.editions(library.game_of(library.variant()))
        refill(
            self.edition,
            [(f"Fifth edition: {edition} rules", edition) for edition in editions],
            settings().value("edition"),
        )
        self.edition.setVisible(len(editions) > 1)
        refill(self.quick_variant, [(variant.name, variant.id) for variant in library.variants.values()])
        self._offer_classes()
        if self.isVisible():
            self.reload()

    def draw_emblems(self) -> None:
        for picture, name in self._emblems:
            picture.setPixmap(emblems.badge(name, 52))

    def show_findings(self, findings: list[Problem], manage: Callable[[], object]) -> bool:
        """Show a banner for the packs' problems. True if there is something new to tell."""
        findings = [finding for finding in findings if finding.severity != Severity.NOTE]
        if findings == self._findings:
            return False
        self._findings = findings
        self.notices.clear()
        if findings:
            message, name = findings[0].message, Path(findings[0].file).name
            text = message if message.startswith(name) else f"{name}: {message}"
            if any(finding.message != message for finding in findings):
                text += " There is more in the pack manager."
            self.notices.announce("packs", text, {"Manage packs": manage, "OK": None})
        return bool(findings)

    def edition_for(self, variant: str) -> str:
        editions = self._library.editions(self._library.game_of(self._library.variant(variant)))
        return self.edition.currentData() if self.edition.currentData() in editions else next(iter(editions), "")

    def _offer_classes(self) -> None:
        settings().setValue("edition", self.edition.currentData())
        variant = self.quick_variant.currentData()
        catalog = self._library.catalog(
            self._library.game_of(self._library.variant(variant)), self.edition_for(variant)
        )
        refill(
            self.quick_class, [("Any class", ""), *((klass.name, klass.key) for klass in catalog.offered(Kind.CLASS))]
        )
        for box in (self.quick_class, self.quick_level):
            box.setEnabled(self.quick_class.count() > 1)

    def _ask(self, wanted: SignalInstance, variant: str) -> None:
        wanted.emit(variant, self.edition_for(variant))

    def _quick(self) -> None:
        variant = self.quick_variant.currentData()
        self.quick_wanted.emit(
            variant, self.edition_for(variant), self.quick_class.currentData(), self.quick_level.currentData()
        )

    def reload(self) -> None:
        self.model.show(shelf_paths())
        self.view.setCurrentIndex(self.proxy.index(0, 0))
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    @property
    def path(self) -> Path | None:
        return self.proxy.path(self.view.currentIndex())

    def _enable(self) -> None:
        for widget in (self.open, self.duplicate):
            widget.setEnabled(self.path is not None)
        self.trash.setEnabled(self.path is not None and not is_example(self.path))

    def _open(self) -> None:
        if self.path:
            self.open_wanted.emit(self.path)

    def _duplicate(self) -> None:
        from nimblebuilder.builds.store import read_builds, write_build

        if not self.path:
            return
        try:
            build = read_builds(self.path)[0]
            build = replace(build, name=f"{build.name[:990] or 'Unnamed'} (copy)")
            write_build(build, unused_path(build.name))
        except InputError as error:
            notify(self, "It could not be duplicated.", str(error))
        self.reload()

    def _trash(self) -> None:
        if self.path:
            move_to_trash(self, self.path)
        self.reload()
