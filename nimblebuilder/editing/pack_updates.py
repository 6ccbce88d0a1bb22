"""What a newer version of a pack changes, in the pack and for a character who uses it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from nimblebuilder.editing.carried import follow_table
from nimblebuilder.editing.homebrew import changed_entries, with_new_homebrew
from nimblebuilder.editing.opening import open_build
from nimblebuilder.model.entry import Entry
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.rules import Character


@dataclass(frozen=True)
class PackChanges:
    """The names of the entries that a reader would notice."""

    new: list[str]
    changed: list[str]
    gone: list[str]

    @staticmethod
    def between(old: Pack, new: Pack) -> PackChanges:
        former = {name for entry in new.entries for name in entry.former_ids}
        differing = changed_entries(old, new)
        return PackChanges(
            _names([entry for entry in new.entries if entry.id not in old.places]),
            _names([entry for entry in differing if entry.id in new.places]),
            _names([entry for entry in differing if entry.id not in new.places and entry.id not in former]),
        )


def _names(entries: list[Entry]) -> list[str]:
    return [*dict.fromkeys(entry.name for entry in entries if entry.display != "hidden")]


def updated(character: Character, pack_id: str, installed: Library) -> Character:
    """The character once they follow the installed pack."""
    build = follow_table(with_new_homebrew(character), pack_id, installed)
    return open_build(build, installed, Path(character.name)).character
