"""One search for any rule, in a window that can stay open beside the work."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from nimblebuilder.builds.build import Build
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.rulebook import text
from nimblebuilder.gui.widgets.controls import Elided, button, combo, down_leads_to, reader, refill, search_box
from nimblebuilder.gui.widgets.dialogs import arrange, explaining
from nimblebuilder.gui.widgets.exporting import choose_pdf, save_pdf
from nimblebuilder.gui.widgets.layout import column, framed, row, size_window
from nimblebuilder.gui.widgets.progress import busy
from nimblebuilder.gui.widgets.richtext import paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rulebook.lookup import Lookup, SearchTopic
from nimblebuilder.rules import Character, resolve

MAX_LISTED = 400
_NOTHING = "Nothing matches in these rules. The box beside the search has the other edition and variants."


class Rulebook(QDialog):
    """The window of Help, Look up a rule.

    `_trail` is the articles that links have led through, and last the one on show.
    """

    _lookup: Lookup

    def __init__(self, parent: QWidget, character: Character) -> None:
        super().__init__(parent)
        self._trail: list[Article] = []
        self._cards: dict[tuple[str, ...], Article] = {}  # by name and keys
        self._pasted: list[SearchTopic] = []
        self.search = search_box("Search every rule")
        self.model = TableModel(self, ["Name", "Sort"])
        self.search.setPlaceholderText("Search every rule: prone, cover, Fireball, wolf…")
        self.rules = combo("Whose rules", chosen=self._use_other_rules)
        self.view, self.page = table_view("Rules found", self.model, [0, 11]), reader("The rule")
        self.view.horizontalHeader().hide()
        self.back = button("← Back", self._go_back)
        self.paste = button("Paste a stat block…", self.paste_blocks)
        self.add_card = button("Add a card", self._add_card)
        self.save_cards = button("", self._save_cards, "primary")
        self.said, self.open_pdf = Elided("quiet"), button("Open it", self._open_pdf)
        self._saved: Path | None = None
        left = framed(column(self.view))
        left.setFixedWidth(340)
        foot = row(self.paste, self.back, self.said, self.open_pdf, self.add_card, self.save_cards, grow=self.said)
        arrange(self, "Look up a rule", row(self.search, self.rules, grow=self.search), row(left, self.page), foot)
        size_window(self, 960, 640)
        self.search.textChanged.connect(self._list)
        down_leads_to(self.search, self.view)
        self.view.selectionModel().currentChanged.connect(self._show_current)
        self.page.anchorClicked.connect(lambda link: self.lead_to(self.character.entry(link.path())))
        self.use(character)

    @property
    def character(self) -> Character:
        return self._lookup.character

    def use(self, character: Character) -> None:
        if not hasattr(self, "_lookup") or character is not self.character:
            library, self._lookup = character.library, Lookup(character)
            games = [(v, e) for v in library.variants.values() for e in library.editions(library.game_of(v)) or [""]]
            listed = [(f"{variant.name} {edition}".strip(), f"{variant.id} {edition}") for variant, edition in games]
            edition = character.build.edition or next(iter(library.editions(library.game_of(character.variant))), "")
            refill(self.rules, listed, f"{character.variant.id} {edition}")
            self._cards = {name: self._afresh(article) for name, article in self._cards.items()}
            self.paste.setVisible(bool(character.catalog.has_tag(Kind.CREATURE)))
            self._list()

    def _afresh(self, article: Article) -> Article:
        """Under the rules that are now chosen, if they have it."""
        topics = (topic for topic in (*self._pasted, *self._lookup.topics) if topic.name == article.name)
        same = next((topic for topic in topics if topic.entry and topic.entry.key in article.keys), None)
        return self._lookup.article(same) if same else article

    def _use_other_rules(self) -> None:
        busy(self, "Reading those rules…")
        variant, _, edition = self.rules.currentData().partition(" ")
        own = self.character.build
        self.use(resolve(Build(variant, edition, invented=own.invented, sheet=own.sheet), self.character.library))

    def _list(self) -> None:
        if len(self.search.text()) == 1:  # the first letter may have every rule's text to read
            busy(self, "Searching…")
        wanted = fold(self.search.text())
        found = [topic for topic in self._pasted if wanted in topic.names[0]]
        found += self._lookup.search(self.search.text())[:MAX_LISTED]
        self.model.show([TableRow(t, [TableCell(t.name), TableCell(t.sort, color="quiet")]) for t in found])
        self.view.selectRow(0)
        self._show_current()

    def _show_current(self) -> None:
        index = self.view.currentIndex()
        topic: SearchTopic | None = (
            self.model.rows[index.row()].subject if index.isValid() and self.model.rows else None
        )
        self._show([self._lookup.article(topic)] if topic else [])

    def read(self, article: Article) -> None:
        self.search.setText(article.name)
        self._show([article])

    def lead_to(self, entry: Entry | None) -> None:
        if entry:
            self._show([*self._trail, article_of(self.character, entry)])

    def _go_back(self) -> None:
        self._show(self._trail[:-1])

    def _show(self, trail: list[Article]) -> None:
        self._trail = trail
        self.page.setHtml(text.whole(self.character, trail[-1]) if trail else paragraph(_NOTHING, "quiet"))
        self.back.setVisible(len(trail) > 1)
        self._show_cards()

    # Cards

    def _show_cards(self, said: str = "") -> None:
        is_added = bool(self._trail) and _name_of(self._trail[-1]) in self._cards
        self.add_card.setText("Remove this card" if is_added else "Add a card")
        self.add_card.setEnabled(bool(self._trail))
        self.save_cards.setEnabled(bool(self._cards or self._trail))
        self.save_cards.setText("Export the cards…" if len(self._cards) > 1 else "Export the card…")
        self.said.setText(said or ", ".join(article.name for article in self._cards.values()))
        self.open_pdf.setVisible(bool(said))

    def _add_card(self) -> None:
        if not self._cards.pop(name := _name_of(self._trail[-1]), None):
            self._cards[name] = self._trail[-1]
        self._show_cards()

    def _save_cards(self) -> None:
        from nimblebuilder.sheet.output.pdf import render_cards

        wanted = [*self._cards.values()] or self._trail[-1:]
        name = wanted[0].name if len(wanted) == 1 else "Cards"
        if path := choose_pdf(self, "Export cards", name):
            with explaining(self, "The PDF could not be written. Any earlier file is whole."):
                made = render_cards(self.character, wanted, self.character.build.sheet.paper or "letter")
                warning = save_pdf(path, made.data)
                self._saved = path
                self._show_cards(" ".join([f"Exported to {path}.", warning, *made.warnings]))

    def _open_pdf(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._saved)))

    def paste_blocks(self) -> None:
        from nimblebuilder.gui.rulebook.pasting import ask_creatures

        if pasted := [SearchTopic(entry.name, "Pasted", 0, entry) for entry in ask_creatures(self, self.character)]:
            self._pasted[:0] = pasted
            self._cards |= {_name_of(article): article for article in map(self._lookup.article, pasted)}
            self.search.clear()
            self._list()


def _name_of(article: Article) -> tuple[str, ...]:
    return article.name, *article.keys


def show_rulebook(parent: QWidget, character: Character, article: Article | None = None) -> Rulebook:
    """Each window has one, so that it can be used over a dialog too."""
    busy(window := parent.window(), "Opening the rules…")
    book = window.findChild(Rulebook, options=Qt.FindChildOption.FindDirectChildrenOnly) or Rulebook(window, character)
    book.use(character)
    if article:
        book.read(article)
    book.show()
    book.raise_()
    book.activateWindow()
    book.search.setFocus()
    book.search.selectAll()
    return book


def follow_links(page: QTextBrowser, character: Callable[[], Character]) -> None:
    def follow(link: QUrl) -> None:
        if link.scheme() == text.SCHEME and (entry := character().entry(link.path())):
            show_rulebook(page, character(), article_of(character(), entry))

    page.anchorClicked.connect(follow)
