"""An entry laid out as a book prints it. It never changes the draft: it tells its owner what the next one is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLayout, QLineEdit, QPushButton, QScrollArea, QWidget

from nimblebuilder.authoring import lines, parts
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.deleting import without_orphan
from nimblebuilder.authoring.matches import GalleryMatch, in_words, matches_of, with_match
from nimblebuilder.authoring.vocabulary import FormPart, Line, SlotOption, SlotType, gallery
from nimblebuilder.authoring.wording import on_the_form
from nimblebuilder.files import Json
from nimblebuilder.gui.forms import starting
from nimblebuilder.gui.forms.dialogs import ask_name
from nimblebuilder.gui.forms.effect_lines import EffectLine, ScoresLine
from nimblebuilder.gui.forms.gallery import ask_effect, labelled_rows
from nimblebuilder.gui.forms.inputs import Finder, NumberBox
from nimblebuilder.gui.forms.lists import REMOVE, ListRow
from nimblebuilder.gui.forms.picker import Picker
from nimblebuilder.gui.forms.pickers import picker_for
from nimblebuilder.gui.widgets.controls import button, label, named
from nimblebuilder.gui.widgets.flow import Flow
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft, field_of, put, tidied
from nimblebuilder.problems import Problem, Severity

MOST_ROWS = 100


def role_for(faults: Sequence[Problem]) -> str:
    """The style of a label that lists these faults."""
    return "warning" if all(fault.severity == Severity.WARNING for fault in faults) else "error"


class EntryPage(QScrollArea):
    """The plain form for one entry, as `forms.json` lays it out.

    `inputs` holds each line's input by its label, `buttons` each button by its text, and `rows` what is listed.
    """

    edited = Signal(object, str)  # the entry, and what was typed in; the page already shows it
    drafted = Signal(str, object, int)  # what was done, the new draft, and the entry to show
    opened = Signal(int)
    rules_wanted = Signal()

    def __init__(self, checked: Callable[[], CheckedDraft]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._checked, self._holder = checked, column()
        self.setWidget(framed(self._holder))
        self.index = -1
        self.kept: dict[int, Json] = {}  # by entry: fields that outlast starting it afresh
        self.in_use: set[str] = set()  # the keys of entries that are never deleted with their owner
        self._trail: list[int] = []  # the entries through which this one was opened, and then itself
        self.inputs: dict[str, QWidget] = {}
        self.buttons: dict[str, QPushButton] = {}
        self.rows: list[ListRow] = []

    def load(self, index: int) -> None:
        checked = self._checked()
        scrolled = self.verticalScrollBar().value() if index == self.index else 0
        self._trail = self._trail[: self._trail.index(index) + 1] if index in self._trail else [index]
        self.index, self.data = index, tidied(checked.draft.entries[index].data)
        self._context = Context(checked, self.data)
        self._lines = lines.lines_of(self._context)
        self._matches = matches_of(self.data, self._context)
        self.inputs, self.buttons, self.rows = {}, {}, []
        form = labelled_rows()
        for line in self._lines:
            self._add_line(form, line)
        made = framed(column(self._top(), form, STRETCH), "page", 16)
        for each in made.findChildren(QPushButton):
            each.setAutoDefault(False)
        empty(self._holder)
        self._holder.addWidget(made)
        made.show()
        self._holder.activate()
        self.verticalScrollBar().setValue(scrolled)

    def focus_first(self) -> None:
        next(iter(self.inputs.values())).setFocus()

    def describe(self, fault: Problem) -> str:
        return on_the_form(fault, self._now())

    def _button(self, text: str, action: Callable[[], object], role: str = "") -> QPushButton:
        self.buttons[text] = button(text, action, role)
        return self.buttons[text]

    def _top(self) -> QLayout:
        self.name = named(QLineEdit(field_of(self.data, "name"), placeholderText="Name", maxLength=300), "Name")
        self.name.setProperty("role", "title")
        self.name.textEdited.connect(lambda text: self._type(put(self.data, ("name",), text.strip() or None), "name"))
        form, entries = self._context.form, self._checked().draft.entries
        what = form.name if form.starts else str(self.data.get("kind", "")).capitalize()
        starts = [
            self._button("Paste its text…", self._paste, "small"),
            self._button("Copy from…", self._copy, "small"),
        ]
        top = column(self.name, row(label(what, "quiet"), STRETCH, *(starts if form.starts else starts[1:])))
        if (entry := self._checked().in_play(self.index)) and entry.woken:
            top.addWidget(self._woken_notice(entry))
        if len(self._trail) > 1 and self._trail[-2] < len(entries):
            owner = field_of(entries[self._trail[-2]].data, "name") or "where you were"
            self.buttons["Back"] = button(f"← Back to {owner}", partial(self.opened.emit, self._trail[-2]))
            top.insertLayout(0, row(self.buttons["Back"], STRETCH))
        return top

    def _woken_notice(self, entry: Entry) -> QWidget:
        words = label(
            "It uses the builder's rules for this option. If you change its rules, only yours are used.", wrap=True
        )
        draft = self._checked().draft.with_entry(self.index, entry.source)
        copy = self._button(
            "Start from the builder's", lambda: self.drafted.emit("Copy the rules", draft, self.index), "small"
        )
        return framed(row(words, copy, grow=words), "banner", 8)

    # The lines

    def _add_line(self, form: QFormLayout, line: Line) -> None:
        context = self._context
        title = line.slot.label if line.slot else line.label
        widget: QWidget
        if line.slot:
            widget = picker_for(line.slot, lines.value_of(line, self.data, context), context)
            widget.changed.connect(partial(self._set_value, line, widget))
        elif line.part == FormPart.SCORES:
            widget = ScoresLine(line, self._matches, context, partial(self._set_score, line))
        elif line.effect:
            widget = EffectLine(line, self._matches, context)
            widget.changed.connect(partial(self._set_effect, line, widget))
        else:
            self._add_part(form, line)
            return
        self.inputs[title] = widget
        if line.slot and line.slot.type in (SlotType.LONG_TEXT, SlotType.ITEMS):
            form.addRow(label(title, "section"))
            form.addRow(widget)
            return
        form.addRow(label("" if line.slot and line.slot.type == SlotType.FLAG else title, "term"), widget)

    def _add_part(self, form: QFormLayout, line: Line) -> None:
        if line.part == FormPart.PREREQUISITES:
            add = self._button("Add a prerequisite…", partial(self._change, None, True), "small")
            rows = [self._effect_row(match) for match in self._matches if match.prerequisite]
            form.addRow(label(line.label, "term"), column(*rows, row(add, STRETCH)))
            return
        form.addRow(label(line.label, "section"))
        if line.part == FormPart.FEATURES:
            rows = [self._feature_row(line, match) for match in lines.feature_matches(self._matches)[:MOST_ROWS]]
            wanted = self._context.list_of(gallery().effect(lines.FEATURE).slots[0])
            finder = self.inputs[line.label] = Finder("Or add an existing one…", lambda: self._context.options(wanted))
            finder.found.connect(partial(self._add_existing, line))
            add = self._button(f"New {line.add}…", partial(self._new_feature, line))
            form.addRow(column(*rows, Flow(add, finder)))
        elif line.part == FormPart.EFFECTS:
            left = lines.matches_left(self._lines, self._matches)[:MOST_ROWS]
            add = self._button("Add an effect…", partial(self._change, None, False), "primary")
            hint = [] if left else [label("Only for what changes a number or adds to the sheet.", "quiet")]
            form.addRow(column(*map(self._effect_row, left), Flow(add, *hint)))
            for match in (match for match in left if parts.options_tag(match)):
                self._add_options(form, match)

    def _listed(self, made: ListRow) -> ListRow:
        self.rows.append(made)
        return made

    def _effect_row(self, match: GalleryMatch) -> ListRow:
        actions: dict[str, Callable[[], object]] = {"Edit as a rule": self.rules_wanted.emit}
        if match.effect:
            actions = {"Edit": partial(self._change, match, match.prerequisite)}
        elif match.prerequisite:
            actions = {}
        actions["Remove"] = partial(self._replace, "Remove an effect", match, None)
        return self._listed(ListRow("", in_words(match, self._context), actions))

    def _own_index(self, entry: Entry) -> int | None:
        return (
            parts.index_of(self._checked().draft, entry.written_id) if entry.pack == self._checked().pack.id else None
        )

    def _feature_row(self, line: Line, match: GalleryMatch) -> ListRow:
        entry = self._context.entry(match.values["entries"][0])
        assert entry
        level = None
        if line.by_level or match.level > 1:
            level = NumberBox(f"Level of {entry.name}", 1, 20, lambda: level and self._set_level(entry, level))
            level.setPrefix("Level ")
            level.show_value(max(1, match.level))
            level.setProperty("was", level.value())
        actions = {
            "Edit": partial(self._edit_feature, entry, level),
            REMOVE: partial(self._remove_feature, entry, level),
        }
        return self._listed(ListRow(entry.name, entry.plain_summary, actions, level))

    def _add_options(self, form: QFormLayout, match: GalleryMatch) -> None:
        rows = []
        for entry in self._context.tagged(parts.options_tag(match))[:MOST_ROWS]:
            actions: dict[str, Callable[[], object]] = {}
            if (index := self._own_index(entry)) is not None:
                actions = {"Edit": partial(self._open, index), REMOVE: partial(self._remove_option, index, match)}
            rows.append(self._listed(ListRow(entry.name, entry.plain_summary, actions)))
        form.addRow(label(str(match.values["label"]), "section"))
        form.addRow(column(*rows, row(self._button("New option…", partial(self._new_option, match)), STRETCH)))

    # Typing and picking

    def _type(self, data: Json, place: str) -> None:
        self.data = self._context.data = data
        self.edited.emit(data, place)

    def _set_value(self, line: Line, picker: Picker) -> None:
        self._type(lines.with_value(line, self.data, picker.value, self._context), picker.slot.label)

    def _set_score(self, line: Line, stat: str, amount: int) -> None:
        self._type(lines.with_score(line, self.data, stat, amount, self._context), stat)

    def _set_effect(self, line: Line, widget: EffectLine) -> None:
        level = widget.level.value() if widget.level else 0
        self._type(lines.with_effect(line, self.data, widget.values, level, self._context), line.label)
        if widget.values is None and lines.match_on(line, matches_of(self.data, self._context)):
            self.load(self.index)  # another effect of its sort has moved up into the line

    def _given(self, entry: Entry, level: NumberBox | None) -> GalleryMatch:
        """The rule that gives the feature, as it is now."""
        was = level.property("was") if level else 1
        given = lines.feature_matches(matches_of(self.data, self._context))
        return next(p for p in given if self._context.entry(p.values["entries"][0]) is entry and max(1, p.level) == was)

    def _set_level(self, entry: Entry, level: NumberBox) -> None:
        old = self._given(entry, level)
        level.setProperty("was", level.value())
        new = parts.given_feature(old.values["entries"][0], level.value(), self._context)
        self._type(self._with(old, new), f"level of {entry.id}")

    # Adding and removing

    def _with(self, old: GalleryMatch | None, new: GalleryMatch | None) -> Json:
        """The rules may have been written anew since `old` was read."""
        matches = matches_of(self.data, self._context)
        return with_match(self.data, matches, next((p for p in matches if old and p.rules == old.rules), None), new)

    def _now(self) -> Context:
        return Context(self._checked(), self.data)

    def _replace(self, what: str, old: GalleryMatch | None, new: GalleryMatch | None) -> None:
        self.drafted.emit(what, self._checked().draft.with_entry(self.index, self._with(old, new)), self.index)

    def _change(self, old: GalleryMatch | None, prerequisite: bool) -> None:
        if new := ask_effect(self, self._now(), old, prerequisite):
            self._replace("Change an effect" if old else "Add an effect", old, new)

    def _first_level(self, line: Line) -> int:
        """Where the last feature is, or else where the class picks its subclass."""
        levels = [match.level for match in lines.feature_matches(matches_of(self.data, self._context))]
        return max(1, *levels, parts.subclass_level(self._now())) if line.by_level else 1

    def _add_existing(self, line: Line, option: SlotOption) -> None:
        self._replace(
            f"Add {option.label}", None, parts.given_feature(option.value, self._first_level(line), self._context)
        )

    def _show_new(self, what: str, draft: PackDraft) -> None:
        self._trail.append(len(draft.entries) - 1)
        self.drafted.emit(what, draft, self._trail[-1])
        self.focus_first()

    def _open(self, index: int) -> None:
        self._trail.append(index)
        self.opened.emit(index)

    def _new_feature(self, line: Line) -> None:
        first = self._first_level(line)
        levels: dict[str, list[tuple[str, Any]]] = (
            {"Level": [(str(n), n) for n in range(1, 21)]} if line.by_level else {}
        )
        if answer := ask_name(self, f"New {line.add}", "What it is called", levels, {"Level": first}):
            name = answer[0]
            level = int(answer[1]) if line.by_level else 1
            feature = {"id": parts.free_id(name, self._checked()), "kind": Kind.TALENT.value, "name": name}
            self._show_new(f"Add {name}", parts.with_feature(self._now(), self.index, feature, level))

    def _edit_feature(self, entry: Entry, level: NumberBox | None) -> None:
        """One from another pack is copied first."""
        if (index := self._own_index(entry)) is not None:
            self._open(index)
            return
        old, copy = self._given(entry, level), parts.own_copy(entry, self._checked())
        self._show_new(f"Copy {entry.name}", parts.with_feature(self._now(), self.index, copy, old.level, old))

    def _remove_feature(self, entry: Entry, level: NumberBox | None) -> None:
        self._remove_part(
            entry, self._checked().draft.with_entry(self.index, self._with(self._given(entry, level), None))
        )

    def _remove_part(self, part: Entry, draft: PackDraft) -> None:
        """`draft` no longer gives or offers the part. If nothing else does, it is deleted too."""
        draft = without_orphan(CheckedDraft(draft, self._checked().library), part, self.in_use)
        index = parts.index_of(draft, field_of(self.data, "id"))
        self.drafted.emit(f"Remove {part.name}", draft, self.index if index is None else index)

    def _new_option(self, match: GalleryMatch) -> None:
        if answer := ask_name(self, "New option", "What it is called"):
            option = parts.new_option(answer[0], match, self._now())
            self._show_new(f"Add {answer[0]}", self._checked().draft.adding(option))

    def _remove_option(self, index: int, match: GalleryMatch) -> None:
        draft = self._checked().draft
        option = tidied(draft.entries[index].data)
        tags = [tag for tag in lines.tags_of(option) if tag != parts.options_tag(match)]
        self._remove_part(self._checked().entries[index], draft.with_entry(index, put(option, ("tags",), tags or None)))

    # Starting afresh

    def _paste(self) -> None:
        if draft := starting.from_text(self, self._now(), self.index, self.kept.get(self.index, {})):
            self.drafted.emit("Paste the text", draft, self.index)

    def _copy(self) -> None:
        if draft := starting.from_entry(self, self._now(), self.index, self.kept.get(self.index, {})):
            self.drafted.emit("Copy an entry", draft, self.index)
