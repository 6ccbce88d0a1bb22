"""Change several files of a folder, all or none.

The new files are written to a hidden folder inside it, which is then renamed to `.saving`. From that moment the save
counts as made: the files are moved into place, and if the process dies first, the next reader moves the rest.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from nimblebuilder.files import (
    InputError,
    check_writable,
    dump_json,
    fingerprint,
    read_json,
    real_path,
    swap_in,
    write_through,
    writing,
)
from nimblebuilder.storage import earlier
from nimblebuilder.storage.litter import clear_drafts, remove

_PENDING = ".saving"


def save_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of these files, or none. `files` are by their paths inside the folder."""
    finish_save(folder)
    draft = folder / f".{os.urandom(16).hex()}.tmp"
    with writing(folder):
        try:
            draft.mkdir()
            for index, (name, data) in enumerate(files.items()):
                if not _is_inside(folder / name, folder):
                    raise InputError("is a link to a file outside the pack", folder / name)
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                check_writable(folder / name)
                write_through(draft / str(index), data, like=folder / name)
            plan = [(name, fingerprint(folder / name)) for name in files]
            write_through(draft / "plan", dump_json(plan), like=draft / "plan")
            draft.rename(folder / _PENDING)
        finally:
            remove(draft)
    finish_save(folder)
    clear_drafts(folder)


def _is_inside(file: Path, folder: Path) -> bool:
    return real_path(file).is_relative_to(real_path(folder))


def finish_save(folder: Path) -> None:
    """Complete a save that was cut short.

    A file that has been changed since the save began is kept as an earlier version first.
    """
    pending = folder / _PENDING
    if not os.path.isfile(pending / "plan") or pending.is_symlink():
        remove(pending)
        return
    try:
        plan = msgspec.convert(read_json(pending / "plan"), list[tuple[str, str]])
    except msgspec.ValidationError as error:
        raise InputError("is an unfinished save that is damaged. Delete this folder to go on", pending) from error
    moves = []
    for index, (name, before) in enumerate(plan):
        staged, target = pending / str(index), folder / name
        if "\0" not in name and name.lower().endswith(".json") and _is_inside(target, folder) and staged.exists():
            if fingerprint(target) not in (before, ""):
                earlier.keep(target)
            moves.append((staged, real_path(target)))
    with writing(folder):
        for staged, target in moves:
            with suppress(FileNotFoundError):  # another reader has just moved it
                swap_in(staged, target)
    remove(pending)
