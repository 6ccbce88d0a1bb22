"""Pick a sort of rule, answer its form, see what it does, and keep it."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from nimblebuilder.authoring.house_rules.effect import differences, sample_for, under
from nimblebuilder.authoring.house_rules.forms import Form, house_rule_forms
from nimblebuilder.authoring.house_rules.table import HouseRules
from nimblebuilder.authoring.house_rules.writing import HouseRule, RulingWriter
from nimblebuilder.files import InputError, Json
from nimblebuilder.gui.documents.history import Change, undo_actions
from nimblebuilder.gui.documents.party import PartyFile
from nimblebuilder.gui.editor.sharing import export_pack
from nimblebuilder.gui.forms.lists import REMOVE, ListRow
from nimblebuilder.gui.shell.house_rules.rule_form import RuleForm
from nimblebuilder.gui.shell.house_rules.tables import Table, keep, tables
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.gui.widgets.controls import button, combo, down_leads_to, label, named, refill, restyle, search_box
from nimblebuilder.gui.widgets.dialogs import arrange, explaining
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row, scrolling_down, size_window
from nimblebuilder.packs.drafts.draft import field_of
from nimblebuilder.rules import Character

SETTLE_MS = 120
_NONE_YET = "None yet. Pick one on the left."
_SAVED = "Each change is saved at once. It counts in Play and in the odds, and prints on the sheets and the GM's page."


class HouseRulesWindow(QDialog):
    """`rows` lists the rules of the table that is chosen."""

    rules: HouseRules
    sample: Character

    def __init__(self, window: CharacterTabs, parent: QWidget) -> None:
        super().__init__(parent)
        self._window = window
        self._forms: list[Form] = []
        self._members: list[Character] = []
        self._changing = ""  # the id of the ruling that is on the form
        self._begun: dict[str, HouseRule] = {}  # by form: what was last answered there
        self.rows: list[ListRow] = []
        self.undo = QUndoStack(self)
        self.addActions(undo_actions(self.undo, self))
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self.show_effect)
        self.table = combo("Whom the rules are for", chosen=self._open_table)
        self.variant = combo("The rules that you play", chosen=self._open_rules)
        self.share = button("Share…", lambda: export_pack(self, self.rules.draft))
        self.take_back = button("Undo", self.undo.undo)
        self.undo.canUndoChanged.connect(self.take_back.setEnabled)
        self.take_back.setEnabled(False)
        top = row(label("For", "strong"), self.table, label("playing", "strong"), self.variant, STRETCH, self.share)
        middle = row()
        for pane, share in ((self._make_list(), 2), (self._make_form(), 4), (self._make_rules(), 3)):
            middle.addWidget(pane, share)
        middle.setSpacing(16)
        saved = label(_SAVED, "quiet", wrap=True)
        arrange(self, "House rules", top, middle, row(saved, self.take_back, button("Close", self.accept), grow=saved))
        size_window(self, 1080, 600)

    def _make_list(self) -> QWidget:
        self.search = search_box("Search the house rules")
        self.search.setPlaceholderText("Search: AP, potion, rest…")
        self.search.textChanged.connect(self._list_forms)
        self.list = named(QListWidget(), "What to change", wordWrap=True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._start_form)
        down_leads_to(self.search, self.list)
        return framed(column(self.search, self.list))

    def _make_form(self) -> QWidget:
        self.title, self.form = label(role="heading", wrap=True), RuleForm()
        self.form.changed.connect(self._answered)
        self.form.entered.connect(self._add)
        self.line, self.who, self.effect = (
            label(role="strong", wrap=True),
            label(role="quiet", wrap=True),
            label(wrap=True),
        )
        self.add = button("Use this rule", self._add, "primary")
        card = framed(column(self.line, self.who, self.effect), "card", 10)
        return framed(column(self.title, self.form, card, row(STRETCH, self.add), STRETCH))

    def _make_rules(self) -> QWidget:
        self._rows = column()
        listing = scrolling_down(framed(column(self._rows, STRETCH)))
        return framed(column(label("Your house rules", "heading"), listing, grow=listing))

    def show_for(self, party: Path | None) -> None:
        found = tables(self._window.library)
        refill(self.table, [(table.name, table) for table in found], next((t for t in found if t.party == party), None))
        self._open_table()
        self.search.setFocus()

    @property
    def _table(self) -> Table:
        table: Table = self.table.currentData()
        return table

    def _open_table(self) -> None:
        """A party's rules are for the game that it plays."""
        library, self._members = self._window.library, []
        if path := self._table.party:
            with explaining(self, "The party cannot be opened."):
                party = PartyFile(path, self._window.document_at)
                self._members = [*filter(None, (party.member(each, library).character for each in party.paths))]
        playing = [each.variant for each in self._members] or [
            view.document.character.variant for view in self._window.views
        ]
        variants = library.sisters(playing[0]) if self._members else [*library.variants.values()]
        if module := self._table.module and self._table.module_in(library, ""):
            variants = [variant for variant in variants if library.game_of(variant) == library.game_of(module)]
        refill(self.variant, [(variant.name, variant.id) for variant in variants], playing[0].id if playing else None)
        self._open_rules()

    def _open_rules(self) -> None:
        library = self._window.library
        variant = library.variant(self.variant.currentData())
        members = (each for each in self._members if each.variant.id == variant.id)
        edition = self._members[0].build.edition if self._members else self._window.start.edition_for(variant.id)
        self.sample = next(members, None) or sample_for(library, variant, edition)
        self.rules = HouseRules.new("House rules", library.game_of(variant), for_everyone=self._table.party is None)
        with explaining(self, "These house rules cannot be opened. They have not been changed."):
            self.rules = self._table.rules_in(library, library.game_of(variant))
        self.undo.clear()
        self._list_rules()
        self._list_forms()

    def _list_forms(self) -> None:
        typed = self.search.text()
        offered = [form for form in house_rule_forms().forms if form.way_for(self.sample)]
        self._forms = [form for form in offered if form.is_found_by(typed)] or offered[-1:]
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([form.title for form in self._forms])
            self.list.setCurrentRow(0)
        self._start_form(0)

    def _start_form(self, place: int) -> None:
        if place >= 0 and (way := self._forms[place].way_for(self.sample)):
            begun = self._begun.get(self._forms[place].id)
            rule = begun if begun and begun.way is way else HouseRule.blank(self._forms[place], way)
            self._load(rule.as_searched_for(self.search.text()))

    def _answered(self) -> None:
        self._begun[self.form.rule.form.id] = self.form.rule
        self._settling.start()

    def _load(self, rule: HouseRule, changing: str = "") -> None:
        self._changing = changing
        self.title.setText(rule.form.title)
        self.add.setText("Change this rule" if changing else "Use this rule")
        self.form.load(rule, self.sample.catalog)
        self.show_effect()

    def _list_rules(self) -> None:
        empty(self._rows)
        self.rows = [self._row(ruling) for ruling in self.rules.rulings]
        for widget in self.rows:
            self._rows.addWidget(widget)
        if not self.rows:
            self._rows.addWidget(label(_NONE_YET, "quiet", wrap=True))
        self.share.setEnabled(bool(self.rows))

    def _row(self, ruling: Json) -> ListRow:
        rule, name, text = HouseRule.behind(ruling), field_of(ruling, "name"), field_of(ruling, "summary")
        is_idle = rule is not None and rule.form.way_for(self.sample) is not rule.way
        actions = {"Change": partial(self._load, rule, ruling["id"])} if rule and not is_idle else {}
        remove = partial(self._edit, f"Remove {name}", self.rules.without(ruling["id"]))
        note = f" It does nothing under {self.sample.variant.name}." if is_idle else ""
        return ListRow(name, text.replace("{{", "{").replace("}}", "}") + note, {**actions, REMOVE: remove})

    def _with_the_form(self) -> tuple[HouseRules, RulingWriter]:
        writer = RulingWriter(self.form.rule, self.sample.catalog)
        return self.rules.without(self._changing).with_ruling(self.form.rule, writer.ruling()), writer

    def show_effect(self) -> None:
        """What the rule on the form does, beside the table's other rules."""
        self._settling.stop()
        try:
            rules, writer = self._with_the_form()
        except InputError as error:
            self._tell(error.message, [])
            return
        ruling, tried = writer.ruling(), writer.tried()
        without = rules.without(ruling["id"])
        for sample in [each for each in self._members if each.variant is self.sample.variant] or [self.sample]:
            before, after = under(sample, without, tried), under(sample, rules, tried)
            if effects := differences(before, after):
                break
        self.who.setText(f"For {sample.name.strip()[:40] or 'a sample'}, {sample.classes()}:")
        line = f"{ruling['name']}. {after.text(ruling['summary'], None)}"
        self._tell(line, effects or ["No number changes. The rule is printed."])

    def _tell(self, line: str, effects: list[str]) -> None:
        self.line.setText(line)
        restyle(self.line, "role", "strong" if effects else "quiet")
        self.effect.setText("\n".join(effects))
        for widget in (self.who, self.effect):
            widget.setVisible(bool(effects))
        self.add.setEnabled(bool(effects))

    def _add(self) -> None:
        self.show_effect()
        if self.add.isEnabled():
            self._edit("Use a house rule", self._with_the_form()[0])
            self._load(self.form.rule)

    def _edit(self, text: str, rules: HouseRules) -> None:
        self.undo.push(Change(self._keep, text, self.rules, rules))

    def _keep(self, _: HouseRules, rules: HouseRules) -> None:
        with explaining(self, "The house rules could not be saved for everyone."):
            keep(self._window, self._table, rules)
        self.rules = rules
        self._list_rules()

    def done(self, result: int) -> None:
        self._settling.stop()
        self.undo.blockSignals(True)
        super().done(result)


def show_house_rules(window: CharacterTabs, parent: QWidget, party: Path | None = None) -> None:
    dialog = HouseRulesWindow(window, parent)
    dialog.show_for(party)
    dialog.exec()
    dialog.deleteLater()
