"""A form made from a JSON Schema. It writes only the field that was edited, so all else stays as it was."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLayout, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from nimblebuilder import schemas
from nimblebuilder.authoring.wording import title_of
from nimblebuilder.files import Json
from nimblebuilder.gui.forms.hints import FieldHints, typed_id
from nimblebuilder.gui.forms.value_edit import ValueEdit, types_of
from nimblebuilder.gui.widgets.controls import button, combo, label, named, refill, restyle, tip
from nimblebuilder.gui.widgets.layout import STRETCH, column, empty, framed, row
from nimblebuilder.packs.drafts.draft import put, value_at
from nimblebuilder.packs.loading.syntax import Place
from nimblebuilder.problems import Problem

MAX_ROWS = 100


class FieldsForm(QScrollArea):
    """A form that is made from a JSON Schema.

    `fields` holds each input by its place, such as `weapon.damage`, and each Add button by its place and a plus.
    """

    edited = Signal(object, str)

    def __init__(self, hints: Callable[[], FieldHints]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._hints, self._holder = hints, column()
        self.setWidget(framed(self._holder))
        self.data: Any = {}
        self.fields: dict[str, QWidget] = {}
        self.notes: dict[str, QLabel] = {}
        self._formats: dict[str, tuple[Place, str]] = {}
        self._schema: Json = {}
        self._kind, self._more, self._tucked = "", False, False

    def load(self, schema: Json, data: Any, kind: str = "") -> None:
        """Show a field for each part of the schema.

        A field that the schema gives to other kinds of entry is shown only if it has a value.
        """
        self._schema, self.data, self._kind = schema, data, kind
        self._build()

    def _build(self) -> None:
        self.fields = {}
        self.notes = {}
        self._formats = {}
        self._tucked = False
        body, scrolled = self._object(self._schema, ()), self.verticalScrollBar().value()
        self.more = QCheckBox("Show every field")
        self.more.setChecked(self._more)
        self.more.clicked.connect(self._show_more)
        made = framed(column(body, self.more, STRETCH), margin=8)
        self.more.setVisible(self._tucked)
        empty(self._holder)
        self._holder.addWidget(made)
        made.show()
        self.verticalScrollBar().setValue(scrolled)

    def _show_more(self) -> None:
        self._more = self.more.isChecked()
        self._build()
        self.more.setFocus()

    def _put(self, path: Place, value: Any, rebuild: bool = False) -> None:
        self.data = put(self.data, path, value)
        if rebuild:
            self._build()
        self.edited.emit(self.data, "" if rebuild else schemas.place(path))

    def _object(self, schema: Json, path: Place) -> QFormLayout:
        form = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft, horizontalSpacing=12, verticalSpacing=6)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._add_rows(form, schema, path)
        return form

    def _add_rows(self, form: QFormLayout, schema: Json, path: Place) -> None:
        for name, part in schema["properties"].items():
            here = (*path, name)
            given = value_at(self.data, here) is not None
            if not given and self._kind not in part.get("x-kinds", [self._kind]):
                continue
            if part.get("x-advanced") and (not given or name == "id"):
                self._tucked = True
                if not self._more:
                    continue
            if part.get("x-inline"):
                self._add_rows(form, part, here)
                continue
            heading = label(title_of(name, part), "strong" if name in schema.get("required", ()) else "")
            heading.setToolTip(tip(part.get("description", "")))
            form.addRow(heading, self._field(part, here, heading.text()))

    def _field(self, schema: Json, path: Place, title: str) -> QLayout:
        place, types = schemas.place(path), types_of(schema)
        inner: QWidget | QLayout
        if "properties" in schema:
            inner = framed(self._object(schema, path), "card", 8)
        elif types == ["object"]:
            inner = self._pairs(schema, path, title)
        elif types == ["array"] and {"object", "array"} & {*types_of(schema["items"])}:
            inner = self._rows(schema["items"], path, title)
        else:
            inner = self.fields[place] = named(self._input(schema, path), title)
            inner.setToolTip(tip(schema.get("description", "")))
            self._formats[place] = path, schema.get("format", "")
        note = self.notes[place] = label(role="quiet", wrap=True)
        note.hide()
        both = column(inner, note)
        both.setSpacing(2)
        return both

    def _input(self, schema: Json, path: Place) -> QWidget:
        """The widget that edits one value, as its schema suggests."""
        value, write = value_at(self.data, path), partial(self._put, path)
        if "enum" in schema:
            box = combo("", chosen=lambda: write(box.currentData(), path == ("kind",)))
            known = dict.fromkeys([*schema["enum"], *([value] if isinstance(value, str) else [])])
            refill(box, [("–", None), *((word.replace("-", " ").capitalize(), word) for word in known)], value)
            return box
        if schema.get("type") == "boolean":
            tick = QCheckBox()
            tick.setChecked(value is True)
            tick.clicked.connect(lambda: write(tick.isChecked() or None))
            return tick
        if path in (("summary",), ("description",)) and schema.get("format") != "template":
            text = QPlainTextEdit(str(value or ""), tabChangesFocus=True)
            text.setFixedHeight(64)
            text.setPlaceholderText(schema.get("description", ""))
            text.textChanged.connect(lambda: write(text.toPlainText().strip() or None))
            return text
        line = ValueEdit(schema, value, self._hints, write)
        line.setReadOnly(bool(schema.get("readOnly")))
        hint = schema.get("description", "")
        line.setPlaceholderText("" if hint.startswith(("An id", "A stat", "Name an", "Every")) else hint)
        return line

    def _adder(self, path: Place, title: str, add: Callable[[], None]) -> QLayout:
        made = self.fields[f"{schemas.place(path)}+"] = button("Add", add, name=f"Add to {title}")
        return row(made, STRETCH)

    def _removable(self, path: Place, *parts: QWidget | QLayout) -> QLayout:
        remove = button("✕", partial(self._put, path, None, True), name="Remove this row")
        return row(*parts, column(remove, STRETCH), grow=parts[-1])

    def _rows(self, schema: Json, path: Place, title: str) -> QLayout:
        items = found if isinstance(found := value_at(self.data, path), list) else []
        rows = column()
        for index in range(min(len(items), MAX_ROWS)):
            number = [] if "properties" in schema else [label(f"{index + 1:2}", "quiet")]
            field = self._field(schema, (*path, index), f"{title} {index + 1}")
            rows.addLayout(self._removable((*path, index), *number, field))
        like_the_last = items[-1] if items else []
        blank: Any = {} if "properties" in schema else like_the_last
        rows.addLayout(self._adder(path, title, partial(self._put, (*path, len(items)), blank, True)))
        return rows

    def _pairs(self, schema: Json, path: Place, title: str) -> QLayout:
        pairs = found if isinstance(found := value_at(self.data, path), dict) else {}
        rows = column()
        key = named(QLineEdit(placeholderText="Name of a new row"), f"New row of {title}")
        for name in list(pairs)[:MAX_ROWS]:
            field = self._field(schema["additionalProperties"], (*path, name), f"{title}: {name}")
            rows.addLayout(self._removable((*path, name), label(name), field))

        def add() -> None:
            name = key.text().strip() if path[-1] == "phrases" else typed_id(key.text()).replace("-", "_")
            if name and name not in pairs:
                self._put((*path, name), "" if types_of(schema["additionalProperties"]) == ["string"] else 0, True)

        self.fields[f"{schemas.place(path)}?"] = key
        rows.addLayout(row(key, self._adder(path, title, add), grow=key))
        return rows

    def annotate(self, faults: list[Problem]) -> None:
        """Put each fault under the nearest field, and a live value under the sound ones."""
        texts: dict[str, list[Problem]] = {}
        for fault in faults:
            if fault.missing:
                for name in fault.missing:
                    texts[f"{fault.place}.{name}".lstrip(".")] = [Problem("This is needed")]
                continue
            around = (p for p in self.notes if fault.place == p or fault.place.startswith((f"{p}.", f"{p}[")))
            texts.setdefault(max(around, key=len, default=""), []).append(fault)
        for place, note in self.notes.items():
            text = " ".join(fault.sentence[0].upper() + fault.sentence[1:] for fault in texts.get(place, ()))
            restyle(note, "role", "error" if text else "quiet")
            if not text and place in self._formats:
                path, format = self._formats[place]
                text = self._hints().live(format, value_at(self.data, path))
            note.setText(text[:400])
            note.setVisible(bool(text))
