"""One line of a form: it shows a value as text, reads the text back, and completes names."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCompleter, QLineEdit

from nimblebuilder.files import Json, bundled
from nimblebuilder.gui.forms.hints import FieldHints, NameSuggestions

_NUMBER = r"[-+]?\d{1,12}(\.\d{1,6})?"


@cache
def _arrow() -> QIcon:
    return QIcon(str(bundled("resources") / "icons" / "down.svg"))


def types_of(schema: Json) -> list[str]:
    given = schema.get("type", [])
    return [given] if isinstance(given, str) else given


class ValueEdit(QLineEdit):
    """A list is typed with commas between its items. Text that does not fit is kept, for the schema to explain."""

    def __init__(
        self, schema: Json, value: Any, hints: Callable[[], FieldHints], edited: Callable[[Any], None]
    ) -> None:
        super().__init__(maxLength=200_000)
        self._many = types_of(schema) == ["array"]
        self._schema = schema["items"] if self._many else schema
        self._hints, self._edited = hints, edited
        format = self._schema.get("format")
        self._pick: str = self._schema.get("x-pick", "entry" if format == "reference" else "")
        self._words = format in ("formula", "template", "dice")
        self._examples = NameSuggestions((word, word) for word in self._schema.get("examples", ()))
        if self._words:
            self._token = r"\w*$"
        elif self._many:
            self._token = r"(?!\s)[^,|!]*$"
        else:
            self._token = ".*"
        self._replacing = False
        self._names: NameSuggestions | None = None
        if self._pick or "examples" in self._schema or format == "formula":
            self.list_action = self.addAction(_arrow(), QLineEdit.ActionPosition.TrailingPosition)
            self.list_action.setText("Show the choices")
            self.list_action.setShortcut("Alt+Down")
            self.list_action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.list_action.triggered.connect(lambda: self._offer(""))
        if isinstance(value, dict) and self._schema.get("x-whole"):
            self.setText("Written out in the JSON tab")
            self.setEnabled(False)
            return
        if isinstance(value, list):
            items = value
        elif value is None:
            items = []
        else:
            items = [value]
        self.setText(", ".join(map(self._show, items)))
        self.setCursorPosition(0)
        self.textEdited.connect(self._typed)

    @cached_property
    def _completer(self) -> QCompleter:
        made = QCompleter(self, filterMode=Qt.MatchFlag.MatchContains, maxVisibleItems=12)
        made.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        made.setWidget(self)
        made.activated.connect(self._complete)
        return made

    def _show(self, value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{count} at level {level}" for level, count in value.items())
        return self._hints().names(self._pick).label(value) if self._pick and isinstance(value, str) else str(value)

    def _read(self, text: str) -> Any:
        text, types = text.strip(), types_of(self._schema)
        if self._pick == "tag":
            text = re.sub(r"(?i)^not? ", "!", re.sub(r"(?i) or ", "|", text))
        if self._pick:
            return re.sub(r"-?([|!])-?", r"\1", self._hints().names(self._pick).value(text))
        if {"integer", "number"} & {*types} and re.fullmatch(_NUMBER, plain := text.replace("−", "-"), re.ASCII):
            return float(plain) if "." in plain else int(plain)
        if "object" in types and (pairs := re.findall(r"(\d{1,3}) at (?:level )?(\d{1,2})\b", text, re.ASCII)):
            return {level: int(count) for count, level in pairs}
        return text

    def _typed(self) -> None:
        self._report()
        before = self.text()[: self.cursorPosition()]
        in_text = self._schema.get("format") in ("template", "dice") and before.count("{") <= before.count("}")
        if (token := self._last(before)) and not in_text and not token[0].isdigit():
            self._offer(token)
        else:
            self._close_list()

    def _report(self) -> None:
        values = [
            self._read(part) for part in (self.text().split(",") if self._many else [self.text()]) if part.strip()
        ]
        if not values:
            self._edited(None)
        else:
            self._edited(values if self._many else values[0])

    def _last(self, text: str) -> str:
        found = re.search(self._token, text[-200:])
        return found[0] if found else ""

    def _offer(self, token: str) -> None:
        pick = self._pick or ("word" if self._words else "")
        if pick or "examples" in self._schema:
            names = self._hints().names(pick) if pick else self._examples
            if names is not self._names:
                self._names = names
                self._completer.setModel(QStringListModel(names.labels, self._completer))
            self._completer.setCompletionPrefix(token)
            self._replacing = bool(token) or self._token == ".*"
            self._completer.complete()

    def _close_list(self) -> None:
        if popup := self._completer.popup():
            popup.hide()

    def _complete(self, label: str) -> None:
        """Picked from the whole list, it is added; picked while typing, it finishes the word."""
        text = self.text()
        at = self.cursorPosition() if self._replacing and self._token != ".*" else len(text)
        before = text[:at]
        if self._replacing:
            before = before.removesuffix(self._last(before))
        elif before.strip(", "):
            before = before.rstrip(", ") + (", " if self._many else " ")
        self.setText(before + label + text[at:])
        self.setCursorPosition(len(before + label))
        self._report()
