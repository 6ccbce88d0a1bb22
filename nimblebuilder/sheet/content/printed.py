"""What has been printed so far, so that each thing is printed once."""

from __future__ import annotations

from nimblebuilder.model.words import is_in_feet
from nimblebuilder.notation.units import distance
from nimblebuilder.sheet.content.blocks import Cell, cell, note, signed
from nimblebuilder.sheet.content.costs import limited_uses
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.numbers import Figure
from nimblebuilder.snapshot.trackers import Tracker
from nimblebuilder.snapshot.uses import UseFacts


def plain_figure(stat: str, value: int) -> str:
    return distance(value) if is_in_feet(stat) else str(value)


class Contents:
    """A sheet while its panels are filled. `uses` and `entries` have their rows, and `trackers` still lack one."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.trackers = {tracker.key: tracker for tracker in snapshot.limited_uses}
        self.items = {item.entry.key: item for item in snapshot.items}
        self.uses: set[UseFacts] = set()
        self.entries: set[str] = set()

    def boxes(self, tracker: Tracker | None) -> Cell:
        """The boxes for some limited uses. Only the first row that asks for them gets them."""
        if tracker is None or tracker.key not in self.trackers:
            return ()
        return limited_uses(self.trackers.pop(tracker.key))

    def take(self, use: UseFacts) -> Cell:
        """Note that the use has its row, and give what ends the row: how an item is carried, and its boxes."""
        key, state = use.belongs_to.key, ""
        self.uses.add(use)
        if use.stands_for_entry and key not in self.entries:
            self.entries.add(key)
            if item := self.items.get(key):
                count = f"{item.quantity}\u00a0carried" if item.quantity > 1 else ""
                state = ", ".join(filter(None, [count, item.state]))
        return cell(note(f"({state})" if state else ""), *self.boxes(use.tracker))

    def number(self, figure: Figure, sign: bool = False) -> str:
        """An asterisk marks a number that the player has set by hand."""
        if self.snapshot.is_blank:
            return ""
        value = signed(figure.value) if sign else plain_figure(figure.stat, figure.value)
        return f"{value}*" if figure.is_set_by_hand else value
