"""The start page: make a character, or open one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QFile, QModelIndex, QObject, QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import QPixmap, QShowEvent
from PySide6.QtWidgets import QListView, QPushButton, QWidget

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.editing.opening import open_build
from nimblebuilder.files import InputError, bundled, read_json
from nimblebuilder.gui.documents.pictures import portrait_pixmap
from nimblebuilder.gui.documents.shelf import changed_at, character_files, is_example, unused_path
from nimblebuilder.gui.models.cards import CARD, Card, CardDelegate
from nimblebuilder.gui.models.table import ROOT, Index, Role
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import button, combo, label, named, refill, search_box, tip
from nimblebuilder.gui.widgets.dialogs import Banner, ask
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row, scrolling
from nimblebuilder.gui.widgets.settings import settings
from nimblebuilder.model.words import Kind, Severity
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.library import Library
from nimblebuilder.packs.pack import Finding
from nimblebuilder.rules import resolve


@dataclass(frozen=True)
class _Known:
    stamp: float
    card: Card


class ShelfModel(QAbstractListModel):
    """Character files. Each is read when it is first shown."""

    def __init__(self, parent: QObject, library: Library) -> None:
        super().__init__(parent)
        self.library = library
        self.paths: list[Path] = []
        self._cards: dict[Path, _Known] = {}

    def show(self, paths: list[Path]) -> None:
        self.beginResetModel()
        self.paths = paths
        self._cards = {
            path: known for path in paths if (known := self._cards.get(path)) and known.stamp == changed_at(path)
        }
        self.endResetModel()

    def _card(self, path: Path) -> Card:
        if path not in self._cards:
            blank = QPixmap(80, 100)
            blank.fill(theme.color("line"))
            try:
                if is_example(path):  # the tests have checked these, which spares the launch from loading a validator
                    character = resolve(Build.from_json(read_json(path)), self.library)
                else:
                    character = open_build(read_builds(path)[0], self.library, path).character
            except InputError as error:
                card = Card(path.name, error.detail, tone="bad", picture=blank)
            else:
                stored = character.build.portrait
                picture = (
                    portrait_pixmap(stored).scaledToHeight(100, Qt.TransformationMode.SmoothTransformation)
                    if stored
                    else theme.monogram(character.name)
                )
                text = character.in_brief or "Just begun"
                card = Card(
                    "Unnamed" if is_blank(character.name) else character.name,
                    text,
                    f"{character.variant.name} example" if is_example(path) else character.variant.name,
                    picture=picture,
                )
            self._cards[path] = _Known(changed_at(path), card)
        return self._cards[path].card

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.paths)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (CARD, Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        card = self._card(path := self.paths[index.row()])
        return (
            card
            if role == CARD
            else tip(str(path))
            if role == Role.ToolTipRole
            else f"{card.title}. {card.text}. {card.aside}"
        )


class StartPage(QWidget):
    new_wanted = Signal(str, str)  # variant, edition
    quick_wanted = Signal(str, str, str, int)  # and class and level
    open_wanted = Signal(Path)
    books_wanted = Signal()
    import_wanted = Signal()

    def __init__(self, library: Library, browse: Callable[[], object]) -> None:
        super().__init__()
        self._variants = column()
        self.new_buttons: dict[str, QPushButton] = {}
        self.edition = combo("Edition", chosen=self._offer_classes)
        self.quick_variant, self.quick_class = combo("Variant", chosen=self._offer_classes), combo("Class")
        self.quick_level = combo("Level", [(f"Level {level}", level) for level in range(1, 21)])
        self.quick = button("Make one for me", self._quick)
        quick = column(
            label("In a hurry?", "strong"),
            row(self.quick_variant, self.quick_class, self.quick_level, STRETCH, self.quick),
        )
        left = column(
            row(label("New character", "title"), STRETCH, self.edition),
            self._variants,
            framed(quick, "card", 12),
            row(
                label("On D&D Beyond, Foundry, Roll20 or Aurora?", "quiet"),
                STRETCH,
                button("Import characters…", self.import_wanted.emit),
            ),
            row(label("Play with other books?", "quiet"), STRETCH, button("Import content…", self.books_wanted.emit)),
            STRETCH,
        )
        self.model, self.proxy = (
            ShelfModel(self, library),
            QSortFilterProxyModel(self, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive),
        )
        self.proxy.setSourceModel(self.model)
        self.search = search_box("Search your characters")
        self.search.textChanged.connect(lambda text: self.proxy.setFilterFixedString(text.strip()))
        self.view = named(QListView(uniformItemSizes=True, spacing=2), "Your characters")
        self.view.setModel(self.proxy)
        self.view.setItemDelegate(CardDelegate(self.view))
        self.view.activated.connect(self._open)
        self.view.selectionModel().currentChanged.connect(self._enable)
        self.open, self.duplicate, self.trash = (
            button("Open", self._open, "primary"),
            button("Duplicate", self._duplicate),
            button("Move to trash", self._trash),
        )
        actions = row(button("Open a file…", browse), STRETCH, self.trash, self.duplicate, self.open)
        right = column(label("Your characters", "title"), self.search, self.view, actions)
        layout = row()
        layout.addWidget(scrolling(left), 1)
        layout.addLayout(right, 1)
        layout.setSpacing(28)
        self.notices, self._findings = column(), list[Finding]()
        page = column(self.notices, layout, grow=layout)
        page.setContentsMargins(28, 18, 28, 10)
        self.setLayout(page)
        self.use_library(library)

    def use_library(self, library: Library) -> None:
        self._library = self.model.library = library
        self.model.show([])
        empty(self._variants)
        self.new_buttons = {}
        for variant in library.variants.values():
            words = column(label(variant.name, "heading"), label(variant.plain_summary, "quiet", wrap=True))
            words.setSpacing(2)
            self.new_buttons[variant.id] = button(
                "Start", partial(self._new, variant.id), "primary", f"New {variant.name} character"
            )
            self._variants.addWidget(framed(row(words, self.new_buttons[variant.id], grow=words), "card", 12))
        editions = library.editions(library.game_of(library.variant()))
        refill(
            self.edition,
            [(f"Fifth edition: {edition} rules", edition) for edition in editions],
            settings().value("edition"),
        )
        self.edition.setVisible(len(editions) > 1)
        refill(self.quick_variant, [(variant.name, variant.id) for variant in library.variants.values()])
        self._offer_classes()
        self.reload()

    def show_findings(self, findings: list[Finding], manage: Callable[[], object]) -> bool:
        """True if there is something new to tell."""
        findings = [finding for finding in findings if finding.severity != Severity.NOTE]
        if findings == self._findings:
            return False
        self._findings = findings
        empty(self.notices)
        if findings:
            message, name = findings[0].message, Path(findings[0].file).name
            text = message if message.startswith(name) else f"{name}: {message}"
            if any(finding.message != message for finding in findings):
                text += " There is more in the pack manager."
            banner = Banner(text, {"Manage packs": manage, "OK": None})
            banner.dismissed.connect(lambda: empty(self.notices))
            self.notices.addWidget(banner)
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

    def _new(self, variant: str) -> None:
        self.new_wanted.emit(variant, self.edition_for(variant))

    def _quick(self) -> None:
        variant = self.quick_variant.currentData()
        self.quick_wanted.emit(
            variant, self.edition_for(variant), self.quick_class.currentData(), self.quick_level.currentData()
        )

    def reload(self) -> None:
        self.model.show([*character_files(), *sorted((bundled("resources") / "examples").glob("*.json"))])
        self.view.setCurrentIndex(self.proxy.index(0, 0))
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    @property
    def path(self) -> Path | None:
        index: QModelIndex = self.proxy.mapToSource(self.view.currentIndex())
        return self.model.paths[index.row()] if index.isValid() else None

    def _enable(self) -> None:
        for widget in (self.open, self.duplicate):
            widget.setEnabled(self.path is not None)
        self.trash.setEnabled(self.path is not None and not is_example(self.path))

    def _open(self) -> None:
        if self.path:
            self.open_wanted.emit(self.path)

    def _duplicate(self) -> None:
        if not self.path:
            return
        try:
            build: Build = read_builds(self.path)[0]
            build = replace(build, name=f"{build.name[:990] or 'Unnamed'} (copy)")
            write_build(build, unused_path(build.name))
        except InputError as error:
            ask(self, "It could not be duplicated.", str(error))
        self.reload()

    def _trash(self) -> None:
        if self.path and not QFile(str(self.path)).moveToTrash():
            ask(self, "It could not be moved to the trash, so it is still where it was.", str(self.path))
        self.reload()
