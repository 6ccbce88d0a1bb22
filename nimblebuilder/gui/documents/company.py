"""Change a party and all its characters at once: every file, or none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from nimblebuilder.builds.party import party_bytes
from nimblebuilder.builds.store import build_bytes
from nimblebuilder.editing.homebrew import with_new_homebrew
from nimblebuilder.editing.opening import open_file
from nimblebuilder.files import InputError
from nimblebuilder.gm.between import Company
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.party import PartyFile
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.locking import locked
from nimblebuilder.storage.together import save_together


def read_company(file: PartyFile, library: Library, documents: Sequence[Document]) -> Company:
    """As the files have it, once the steps of play that are waiting have been saved."""
    for document in _of_members(file, documents):
        document.save_play()
    return _on_disk(file, library)


def _on_disk(file: PartyFile, library: Library) -> Company:
    file.read_again()
    return Company(file.party, {path: open_file(path, library)[0].character for path in file.paths})


def _of_members(file: PartyFile, documents: Sequence[Document]) -> list[Document]:
    return [document for document in documents if document.path in file.paths]


def change_company(
    file: PartyFile, library: Library, documents: Sequence[Document], change: Callable[[Company], Company]
) -> Company:
    """`documents` are all that are open. Raises `InputError`, with nothing changed."""
    documents = _of_members(file, documents)
    for document in documents:
        document.save_play()
    with ExitStack() as locks:
        for path in sorted({file.path, *file.paths}):
            locks.enter_context(locked(path))
        before = _on_disk(file, library)
        after = change(before)
        changed = {path: hero for path, hero in after.heroes.items() if hero.build != before.heroes[path].build}
        if unsaved := [each.title for each in documents if each.path in changed and each.modified]:
            raise InputError(f"Save {listed(unsaved)} first: there are changes in Build that are in no file yet.")
        files: dict[Path, tuple[bytes, FileKind]] = {
            path: (build_bytes(with_new_homebrew(hero), path), FileKind.CHARACTER) for path, hero in changed.items()
        }
        if after.party != before.party:
            files[file.path] = party_bytes(after.party), FileKind.PARTY
        save_together(files)
    file.read_again()
    for document in documents:
        if document.path in changed:
            document.reload()
    return after
