"""The gallery: find an effect by a player's words, and fill it in with pickers."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.house_rules.forms import house_rule_forms
from nimblebuilder.authoring.matches import GalleryMatch, can_be_switched, has_own_condition, in_words, new_match
from nimblebuilder.authoring.search import matching_effects
from nimblebuilder.authoring.vocabulary import GalleryEffect, SlotType
from nimblebuilder.authoring.wording import first_fault
from nimblebuilder.gui.forms.inputs import ListBox, NumberBox
from nimblebuilder.gui.forms.picker import Picker
from nimblebuilder.gui.forms.pickers import is_shown, picker_for
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.controls import button, label, named, restyle, search_box
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row, scrolling, size_window
from nimblebuilder.notation.text import cut_to, listed

_TYPED = "+typed"
MAX_ABOUT = 500


def labelled_rows() -> QFormLayout:
    form = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft, horizontalSpacing=14, verticalSpacing=8)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setContentsMargins(0, 0, 0, 0)
    return form


class GalleryDialog(QDialog):
    """The gallery: find an effect in plain words, and fill in its slots.

    With an `old` match it edits that one. `about` is the sentence that it is for.
    `match` is the result, once it is accepted.
    """

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        old: GalleryMatch | None = None,
        prerequisite: bool = False,
        about: str = "",
    ) -> None:
        super().__init__(parent)
        self._context, self._old, self._prerequisite = context, old, prerequisite
        self.effect: GalleryEffect | None = None
        self.match: GalleryMatch | None = None
        self.pickers: dict[str, Picker] = {}
        self._listed: list[GalleryEffect | None] = []
        noun = "a prerequisite" if prerequisite else "an effect"
        self.setWindowTitle(f"Change {noun}" if old else f"Add {noun}")
        self.search = search_box("Search the effects")
        self.search.setPlaceholderText("Search…" if prerequisite else "Search: darkvision, claws, charges…")
        self.search.textChanged.connect(self._list)
        self.search.installEventFilter(self)
        self.list = named(QListWidget(), "Effects", wordWrap=True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(lambda at: self._open(self._listed[at] if at >= 0 else None))
        self.title, self.about = label(role="heading", wrap=True), label(role="quiet", wrap=True)
        self._holder = column()
        self.result_line = label(wrap=True)
        self.ok = button("Save" if old else "Add", self.accept, "primary")
        cancel = button("Cancel", self.reject)
        cancel.setAutoDefault(False)
        self.elsewhere = label(role="quiet", wrap=True)
        left = framed(column(self.search, self.elsewhere, self.list, grow=self.list))
        left.setFixedWidth(320)
        area = scrolling(column(self._holder, STRETCH))
        buttons = row(STRETCH, cancel, self.ok)
        sentence = [framed(row(label(cut_to(about, MAX_ABOUT), wrap=True)), "banner", 8)] if about else []
        right = column(
            *sentence, self.title, self.about, area, framed(row(self.result_line), "card", 8), buttons, grow=area
        )
        layout = row(left, right, grow=right)
        layout.setSpacing(16)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.ok.setDefault(True)
        size_window(self, 720 if old else 1040, 660)
        if old:
            left.hide()
            self._open(old.effect)
            next(iter(self.pickers.values()), self.ok).setFocus()
        else:
            self._list()
            self.search.setFocus()

    def _list(self) -> None:
        """In groups; or, for a search, the best match first."""
        typed, group = self.search.text().strip(), ""
        titles = [f"“{form.title}”" for form in house_rule_forms().forms if len(typed) > 1 and form.is_found_by(typed)]
        self.elsewhere.setText(f"For a whole table, see {listed(titles[:3])} under Packs, House rules.")
        self.elsewhere.setVisible(bool(titles) and not self._prerequisite)
        self.list.clear()
        self._listed = []
        for effect in matching_effects(typed, self._context, self._prerequisite):
            if effect.group != group and not (typed or self._prerequisite):
                group = effect.group
                self._add_heading(group)
            self._listed.append(effect)
            self.list.addItem(effect.name)
        self.list.setCurrentRow(next((at for at, effect in enumerate(self._listed) if effect), -1))
        if not self._listed:
            self._open(None)

    def _add_heading(self, text: str) -> None:
        item = QListWidgetItem(text)
        font = item.font()
        font.setWeight(QFont.Weight.DemiBold)
        item.setFont(font)
        item.setForeground(theme.color("accent"))
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self._listed.append(None)
        self.list.addItem(item)

    def _open(self, effect: GalleryEffect | None) -> None:
        self.effect = effect
        self.pickers = {}
        context = self._context
        old = self._old
        empty(self._holder)
        no_name = "" if self._listed else "Nothing matches"
        self.title.setText(effect.name if effect else no_name)
        otherwise = "" if self._listed else "What changes no number needs no effect: write it in the entry's text."
        self.about.setText(effect.about if effect else otherwise)
        if effect:
            form = labelled_rows()
            self._values = {s.id: old.values[s.id] if old else slots.usual_value(s, context) for s in effect.slots}
            for slot in (slot for slot in effect.slots if is_shown(slot, context)):
                picker = self.pickers[slot.id] = picker_for(slot, self._values[slot.id], context)
                picker.changed.connect(self._describe)
                form.addRow(label("" if slot.type == SlotType.FLAG else slot.label, "term"), picker)
            self._add_conditions(form, effect)
            self._holder.addWidget(framed(form))
        self._describe()

    def _add_conditions(self, form: QFormLayout, effect: GalleryEffect) -> None:
        old = self._old
        when = self._old.when if self._old else effect.when
        self.level = NumberBox("From level", 1, 20, self._describe)
        self.level.show_value(max(1, old.level) if old else 1)
        known = [(option.label, option.value) for option in self._context.named_list("conditions")]
        self.when = ListBox("Applies", [("Always", ""), *known, ("While a formula holds…", _TYPED)], self._describe)
        self.when.show_value(when if when in self.when.values else _TYPED)
        self.typed_when = named(QLineEdit(when, placeholderText="Such as: Strength score >= 15"), "Condition")
        self.typed_when.textEdited.connect(self._describe)
        times = [(option.label, option.value) for option in self._context.named_list("switched-on")]
        times += [(old.during, old.during)] if old and old.during and old.during not in dict(times).values() else []
        self.during = ListBox("Lasts", [("For good", ""), *times], self._describe)
        self.during.show_value(old.during if old else "")
        if not has_own_condition(effect):
            form.addRow(label("Limits", "section"))
            form.addRow(label("From level", "term"), row(self.level, STRETCH))
            form.addRow(label("Applies", "term"), column(row(self.when, STRETCH), self.typed_when))
            if can_be_switched(effect, self._context):
                form.addRow(label("Lasts", "term"), row(self.during, STRETCH))

    def _describe(self) -> None:
        self.match, text = self._made()
        self.result_line.setText(text)
        restyle(self.result_line, "role", "strong" if self.match else "quiet")
        self.ok.setEnabled(self.match is not None)

    def _made(self) -> tuple[GalleryMatch | None, str]:
        """The match and how it reads; or what it still needs."""
        effect, context = self.effect, self._context
        if effect is None:
            return None, "Pick an effect from the list."
        self.typed_when.setVisible(self.when.value == _TYPED and not has_own_condition(effect))
        values: dict[str, Any] = self._values | {name: picker.value for name, picker in self.pickers.items()}
        if missing := [slot.label for slot in effect.slots if values[slot.id] is None and not slot.optional]:
            return None, f"Still to fill in: {', '.join(missing)}."
        when = self.typed_when.text().strip() if self.when.value == _TYPED else self.when.value
        level = self.level.value() if self.level.value() > 1 else 0
        match = new_match(
            effect, values, context, level, "" if has_own_condition(effect) else when, self._old, self.during.value
        )
        fault = first_fault(match, context)
        return (None, fault) if fault else (match, in_words(match, context))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """From the search box, Down enters the list and Enter goes on to the pickers."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() == Qt.Key.Key_Down:
            self.list.setFocus()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            next(iter(self.pickers.values()), self.ok).setFocus()
        return event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)


def ask_effect(
    parent: QWidget, context: Context, old: GalleryMatch | None = None, prerequisite: bool = False, about: str = ""
) -> GalleryMatch | None:
    dialog = GalleryDialog(parent, context, old, prerequisite, about)
    match = dialog.match if dialog.exec() else None
    dialog.deleteLater()
    return match
