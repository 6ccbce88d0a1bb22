"""Every character that the user has: in a tab, on the start page, or only in a party."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.editing.carried import follow_table
from nimblebuilder.editing.homebrew import packs_used, with_homebrew
from nimblebuilder.editing.opening import open_build, open_file
from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.party import PartyFile, party_files
from nimblebuilder.gui.documents.shelf import character_files
from nimblebuilder.packs.drafts.draft import field_of
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character
from nimblebuilder.storage.locking import locked

OpenDocuments = Callable[[], Sequence[Document]]


@dataclass(frozen=True)
class KnownCharacter:
    """`place` is the document of one who is open, and else their file."""

    place: Document | Path
    build: Build

    @property
    def name(self) -> str:
        return self.build.name.strip()[:60] or "Unnamed"

    def character(self, library: Library) -> Character:
        return self.place.character if isinstance(self.place, Document) else open_file(self.place, library)[0].character

    @cached_property
    def _as_saved(self) -> Build:
        return with_homebrew(self.place.character) if isinstance(self.place, Document) else self.build

    def uses(self, pack_id: str) -> bool:
        return pack_id in packs_used(self._as_saved)

    def has_any(self, keys: Set[str]) -> bool:
        """Whether their copies of packs hold any of these entries."""
        copies = (copy for copy in self._as_saved.packs if isinstance(copy.get("entries"), list))
        return any(f"{copy.get('id')}:{field_of(data, 'id')}" in keys for copy in copies for data in copy["entries"])

    def follow(self, pack_id: str, installed: Library) -> None:
        """Take the installed pack in place of their copy, and save that."""
        if isinstance(self.place, Document):
            if any(each.copy.id == pack_id and each.asks for each in self.place.carried):
                self.place.choose_for_pack("Use the installed pack", follow_table, pack_id)
            return
        with locked(self.place):
            before = read_builds(self.place)[0]
            if (after := follow_table(before, pack_id, installed)) != before:
                write_build(with_homebrew(open_build(after, installed, self.place).character), self.place)


def everyone(documents: Sequence[Document]) -> Iterator[KnownCharacter]:
    """The open ones first, and then the latest. A file that cannot be read is passed over."""
    yield from (KnownCharacter(document, document.build) for document in documents)
    paths = character_files()
    for party in party_files():
        with suppress(InputError):
            paths += PartyFile(party, lambda _: None).paths
    open_paths = {document.path for document in documents}
    for path in (path for path in dict.fromkeys(paths) if path not in open_paths):
        with suppress(InputError, OSError):
            yield KnownCharacter(path, read_builds(path)[0])
