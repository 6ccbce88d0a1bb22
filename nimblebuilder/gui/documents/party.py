"""One party: its file, and its characters, whether they are open in the window or only on disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.parts import with_key
from nimblebuilder.builds.party import Party, read_party, write_party
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.editing.homebrew import with_homebrew, with_new_homebrew
from nimblebuilder.editing.opening import open_file
from nimblebuilder.files import InputError, home, make_folder, real_path
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.shelf import changed_at, is_example, unused_path
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character, resolve
from nimblebuilder.storage.locking import locked

MAX_MEMBERS = 100
OpenDocument = Callable[[Path], Document | None]


def parties_folder() -> Path:
    return make_folder(home() / "parties")


def party_files() -> list[Path]:
    """The latest first."""
    return sorted(parties_folder().glob("[!.]*.json"), key=changed_at, reverse=True)


@dataclass(frozen=True)
class PartyMember:
    """One character of an open party. `fault` says why there is no `character`."""

    path: Path
    character: Character | None = None
    fault: str = ""
    changed: int = 0  # when its file was


class PartyFile:
    """Each change is saved at once. It is made to the party as its file then has it, which may be newer than ours."""

    def __init__(self, path: Path, opened: OpenDocument) -> None:
        self.path, self._opened, self.party = path, opened, read_party(path)

    @staticmethod
    def new(name: str, opened: OpenDocument) -> PartyFile:
        paths = (parties_folder() / f"party-{number}.json" for number in range(1, 100_000))
        with locked(parties_folder()):
            write_party(Party(name), path := next(path for path in paths if not path.exists()))
        return PartyFile(path, opened)

    def has_changed(self) -> bool:
        try:
            return read_party(self.path) != self.party
        except InputError:
            return True

    def read_again(self) -> None:
        self.party = read_party(self.path)

    def _save(self, party: Party) -> None:
        write_party(party, self.path)
        self.party = party

    @property
    def paths(self) -> list[Path]:
        return [real_path(self.path.parent / member) for member in self.party.members]

    def rename(self, name: str) -> None:
        with locked(self.path):
            self.read_again()
            self._save(replace(self.party, name=name))

    def set_house_rules(self, module: str) -> None:
        with locked(self.path):
            self.read_again()
            if self.party.house_rules != module:
                self._save(replace(self.party, house_rules=module))

    def bring_in_line(self, library: Library, leaving: Collection[Path] = ()) -> None:
        """Switch its house rules on for every member, and off for those who have left."""
        key = self.party.house_rules
        for path in [*self.paths, *leaving] if key else ():
            if self.member(path, library).character:
                change = partial(_with_module, key, path not in leaving)
                self.edit(path, library, "Play by the party's house rules", change)

    def change_members(self, joining: Iterable[Path], leaving: Collection[Path] = ()) -> None:
        """An example joins as a copy. Those in the user's folder are found again if that is moved."""
        with locked(self.path):
            self.read_again()
            wanted = [*dict.fromkeys([*(path for path in self.paths if path not in leaving), *joining])]
            if len(wanted) > MAX_MEMBERS:
                raise InputError(f"A party holds up to {MAX_MEMBERS} characters.")
            own, folder = real_path(home()), real_path(self.path.parent)
            kept = (real_path(_copied(path) if is_example(path) else path) for path in wanted)
            members = (Path(os.path.relpath(path, folder)) if path.is_relative_to(own) else path for path in kept)
            self._save(replace(self.party, members=tuple(member.as_posix() for member in members)))

    def add_new(self, characters: Iterable[Character]) -> None:
        paths = []
        for character in characters:
            write_build(with_homebrew(character), path := unused_path(character.name))
            paths.append(path)
        self.change_members(paths)

    def member(self, path: Path, library: Library) -> PartyMember:
        if not (self._opened(path) or os.path.exists(path)):
            return PartyMember(path, fault=f"Missing: {path} has been moved, renamed or deleted.")
        try:
            return PartyMember(path, self._character(path, library), changed=changed_at(path))
        except InputError as error:
            return PartyMember(path, fault=error.detail, changed=changed_at(path))

    def _character(self, path: Path, library: Library) -> Character:
        document = self._opened(path)
        return document.character if document else open_file(path, library)[0].character

    def edit(self, path: Path, library: Library, text: str, change: Callable[[Character], Build]) -> None:
        """Change one member.

        In its file, and in its tab if it is open. One with unsaved changes is left for the user to save.
        """
        if document := self._opened(path):
            was_saved = not (document.modified or document.differs_on_disk())
            if document.edit(text, change(document.character)) and was_saved:
                document.save(path)
            return
        with locked(path):
            character = self._character(path, library)
            if (build := change(character)) != character.build:
                write_build(with_new_homebrew(resolve(build, character.library)), path)


def _copied(example: Path) -> Path:
    build = read_builds(example)[0]
    write_build(build, path := unused_path(build.name))
    return path


def _with_module(key: str, is_on: bool, character: Character) -> Build:
    """By its key, as every table's module has the same id. One of another game is left alone."""
    if character.entry(key) is None:
        return character.build
    return replace(character.build, modules=with_key(character.build.modules, key, is_on or None))
