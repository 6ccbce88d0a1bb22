"""What the window remembers from one run to the next."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from nimblebuilder.files import home
from nimblebuilder.notation.text import listed
from nimblebuilder.notation.units import Units
from nimblebuilder.storage.litter import remove, set_aside


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


_CHECKS: dict[str, Callable[[object], bool]] = {
    "geometry": lambda value: isinstance(value, QByteArray),
    "builder/splitter": lambda value: isinstance(value, QByteArray),
    "theme": lambda value: value in ("system", "light", "dark"),
    "units": lambda value: value in tuple(Units),
    "edition": _is_text,
    "export_folder": _is_text,
    "recent": lambda value: all(map(_is_text, value if isinstance(value, list) else [value])),
}


def stored_bytes(key: str) -> QByteArray:
    value = settings().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def mend_settings() -> str:
    """Drop what is damaged and keep the rest. Gives what to tell the user, or nothing."""
    stored = settings()

    def is_sound(key: str) -> bool:
        try:
            return (value := stored.value(key)) is None or _CHECKS[key](value)
        except Exception:  # Qt can be made to unpack almost anything from the file
            return False

    damaged = [key for key in _CHECKS if not is_sound(key)]
    if not damaged and stored.status() != QSettings.Status.FormatError:
        return ""
    where = set_aside(Path(stored.fileName()), keep_original=True)
    sound = {key: stored.value(key) for key in _CHECKS if key not in damaged and stored.contains(key)}
    remove(Path(stored.fileName()))
    fresh = settings()
    fresh.clear()
    for key, value in sound.items():
        fresh.setValue(key, value)
    fresh.sync()
    lost = f" These are back to how they began: {listed(damaged)}." if damaged else ""
    return f"The settings file was damaged.{lost} Your other settings, and all your work, are safe. {where}"
