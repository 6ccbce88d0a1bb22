"""Ask what an effect is put on."""

from __future__ import annotations

from PySide6.QtWidgets import QInputDialog, QWidget

from nimblebuilder.model.entry import Entry
from nimblebuilder.play.steps import MAX_TARGET
from nimblebuilder.rules import Character

A_TARGET = "your target"


def ask_pick(parent: QWidget, character: Character, effect: Entry) -> str | None:
    """The key of the pick, or the target's name. Empty if there is nothing to ask, and None if the player backs out."""
    asks = effect.switch.asks
    if asks is None:
        return ""
    if asks.for_a_target:
        name, given = QInputDialog.getText(parent, effect.name, f"{asks.label} (you may leave it empty)")
        return (" ".join(name.split())[:MAX_TARGET] or A_TARGET) if given else None
    keys = {entry.name[:1].upper() + entry.name[1:]: entry.key for entry in reversed(character.picks_for(asks))}
    if len(keys) < 2:
        return next(iter(keys.values()), "")
    name, given = QInputDialog.getItem(parent, effect.name, asks.label, [*reversed(keys)], editable=False)
    return keys[name] if given else None
