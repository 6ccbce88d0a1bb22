"""The files that go to a player who has no builder: a page for a phone, or an actor for Foundry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import count
from pathlib import Path

from nimblebuilder.exchange.foundry.export.actor import actor_file
from nimblebuilder.rules import Character
from nimblebuilder.sheet.output.html import render_phone
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.names import file_name
from nimblebuilder.storage.saving import save_file


class Destination(Enum):
    """Each value is its file's suffix."""

    PHONE = ".html"
    FOUNDRY = ".json"

    def write(self, character: Character, path: Path) -> list[str]:
        """Gives any warnings."""
        if self == Destination.FOUNDRY:
            return [*filter(None, [save_file(path, actor_file(character), FileKind.ACTOR)])]
        made = render_phone(character)
        return [*filter(None, [save_file(path, made.data, FileKind.PHONE), *made.warnings])]

    def name_for(self, character: Character, number: int = 1) -> str:
        """An actor's differs from that of the character's own file."""
        words = [
            character.name.strip()[:80] or "Character",
            "(Foundry)" * (self == Destination.FOUNDRY),
            str(number) * (number > 1),
        ]
        return file_name(" ".join(filter(None, words)), self.value)

    def paths_in(self, folder: Path, characters: Sequence[Character]) -> Iterator[Path]:
        """The same again each time, so that a fresh export replaces the last."""
        taken = set()
        for character in characters:
            name = next(each for number in count(1) if (each := self.name_for(character, number)).lower() not in taken)
            taken.add(name.lower())
            yield folder / name
