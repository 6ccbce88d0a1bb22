"""File, Earlier versions: look through what the app has replaced, and put one back."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from nimblebuilder.advice.compare import changes
from nimblebuilder.builds.party import read_party
from nimblebuilder.editing.opening import open_file
from nimblebuilder.files import InputError
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import button, label, search_box
from nimblebuilder.gui.widgets.dialogs import choose_files, explaining, notify
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, size_window
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.drafts.restore import restore
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import read_pack
from nimblebuilder.rules import Character
from nimblebuilder.storage import earlier
from nimblebuilder.storage.earlier import KEPT_DAYS, KEPT_MB, Version
from nimblebuilder.storage.kinds import FileKind, kind_of_file
from nimblebuilder.storage.names import file_name

MAX_LISTED = 1000


def _about(version: Version, library: Library) -> str:
    """Enough to tell one version from the next."""
    try:
        if kind_of_file(version.copy) == FileKind.PARTY:
            party = read_party(version.copy)
            members = listed([Path(member).stem for member in party.members]) or "nobody"
            return f"The party {party.name}, with {members}."
        if kind_of_file(version.copy) == FileKind.PACK:
            pack = read_pack(version.copy)
            number = f", version {pack.version}" if pack.version else ""
            return f"The pack {pack.name}{number}. Entries: {len(pack.written):,}."
        characters = [opened.character for opened in open_file(version.copy, library)]
    except InputError as error:
        return error.detail
    return "; ".join(f"{each.name or 'Unnamed'}: {each.in_brief or 'just begun'}" for each in characters[:8]) + _since(
        version, characters[0], library
    )


def _since(version: Version, then: Character, library: Library) -> str:
    try:
        now = open_file(version.original, library)[0].character
    except InputError:
        return ""
    coins = [
        f"{then.stats.label(coin)} {now.stats.get(coin)} → {then.stats.get(coin)}"
        for coin in then.variant.coins
        if now.stats.get(coin) != then.stats.get(coin)
    ]
    named = [f"Name {now.name or 'Unnamed'} → {then.name or 'Unnamed'}"] if now.name != then.name else []
    written = ["Other looks, personality or notes"] if now.build.details != then.build.details else []
    sentences = [*named, *coins, *changes(now, then).sentences(), *written]
    return f"\nRestoring it would change: {'. '.join(sentences)}." if sentences else ""


class VersionsDialog(QDialog):
    """A list of the kept versions, the newest first."""

    restored = Signal(Path)

    def __init__(self, parent: QWidget, library: Library, current: Path | None) -> None:
        """The versions of the `current` file come first."""
        super().__init__(parent)
        self.setWindowTitle("Earlier versions")
        size_window(self, 780, 480)
        self._library = library
        self._versions = sorted(earlier.versions(), key=lambda version: version.original != current)
        self.search = search_box("Search the earlier versions")
        self.search.textChanged.connect(self._list)
        self.model = TableModel(self, ["File", "Replaced", "In the folder"])
        self.view = table_view("Earlier versions", self.model, [28, 20, 0])
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.selectionModel().currentRowChanged.connect(self._describe)
        self.about = label(wrap=True)
        self.about.setMinimumHeight(self.fontMetrics().height() * 3)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.restore = button("Restore", self._restore, "primary")
        self.copy = button("Save a copy…", self._copy)
        kept = (
            f"Whatever Nimble Builder saves over is kept for {KEPT_DAYS} days, up to {KEPT_MB} MB in all. "
            "Restoring keeps the present version too."
        )
        buttons = row(STRETCH, button("Close", self.reject), self.copy, self.restore)
        layout = column(label(kept, "quiet", wrap=True), self.search, self.view, self.about, buttons, grow=self.view)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        for made in self.findChildren(QPushButton):
            made.setAutoDefault(False)
        self._list()

    @property
    def _version(self) -> Version | None:
        index = self.view.currentIndex()
        return self.model.rows[index.row()].subject if index.isValid() else None

    def _list(self) -> None:
        wanted, rows = self.search.text().strip().casefold(), []
        for version in [each for each in self._versions if wanted in str(each.original).casefold()][:MAX_LISTED]:
            when = f"{version.replaced_at.day} {version.replaced_at:%b %Y, %H:%M:%S}"
            cells = [
                TableCell(version.original.name, bold=True),
                TableCell(when),
                TableCell(str(version.original.parent), color="quiet"),
            ]
            rows.append(TableRow(version, cells))
        self.model.show(rows)
        self.view.selectRow(0)
        self._describe()

    def _describe(self) -> None:
        version = self._version
        nothing = "Nothing matches." if self._versions else "Nothing has been saved over yet."
        self.about.setText(_about(version, self._library)[:400] if version else nothing)
        for made in (self.restore, self.copy):
            made.setEnabled(version is not None)

    def _restore(self) -> None:
        if self._version:
            self._put_back(self._version, self._version.original)

    def _copy(self) -> None:
        if version := self._version:
            suffix = "pdf" if kind_of_file(version.copy) == FileKind.PDF else "json"
            name = file_name(f"{version.original.stem} {version.replaced_at:%Y-%m-%d %H%M}", f".{suffix}")
            for path in choose_files(self, "Save a copy", version.original.parent / name, f"*.{suffix}", suffix):
                self._put_back(version, path)

    def _put_back(self, version: Version, path: Path) -> None:
        with explaining(self, "It could not be restored. Nothing has been changed."):
            if warning := restore(version, path):
                notify(self, warning)
            self.accept()
            self.restored.emit(path)
