"""What the window remembers from one run to the next."""

from __future__ import annotations

from PySide6.QtCore import QSettings

from nimblebuilder.files import home


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)
