"""The packs in the user's folder: what is there, what is switched off, and putting one in."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from nimblebuilder.files import InputError, decoded, home, read_bytes, write_atomic
from nimblebuilder.notation.text import fold, numbered
from nimblebuilder.packs.loading.cache import CheckedPacks
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.problems import Problem
from nimblebuilder.storage.names import file_name

_PACKS_OFF, _BOOKS_OFF = "disabled-packs.txt", "disabled-books.txt"


class Installed(Struct, frozen=True):
    """One file or folder among the user's packs. `fault` says why there is no `pack`."""

    path: Path
    enabled: bool
    pack: Pack | None = None
    fault: Problem | None = None

    @property
    def name(self) -> str:
        return self.pack.name if self.pack else self.path.name


def packs_folder() -> Path:
    return home() / "packs"


def _switched_off(list_name: str) -> list[str]:
    with suppress(InputError):
        return decoded(read_bytes(home() / list_name), list_name).splitlines()
    return []


def _write_off(list_name: str, names: Iterable[str]) -> None:
    write_atomic(home() / list_name, "".join(f"{name}\n" for name in names).encode(errors="replace"))


def set_enabled(path: Path, enabled: bool) -> None:
    """Switch an installed pack on or off.

    By file name, so that a pack too broken to have an id can be switched off too.
    """
    others = [name for name in _switched_off(_PACKS_OFF) if name != path.name]
    _write_off(_PACKS_OFF, others if enabled else [*others, path.name])


def books_off() -> frozenset[str]:
    return frozenset(map(fold, _switched_off(_BOOKS_OFF)))


def set_books_off(names: Iterable[str]) -> None:
    _write_off(_BOOKS_OFF, map(fold, names))


def read_installed() -> list[Installed]:
    found, off, checked = [], _switched_off(_PACKS_OFF), CheckedPacks(home() / "checked-packs")
    for path in sorted(packs_folder().glob("[!.]*")):
        if os.path.isdir(path) or (path.suffix.lower() == ".json" and os.path.isfile(path)):
            try:
                found.append(Installed(path, path.name not in off, checked.read(path)))
            except InputError as error:
                found.append(Installed(path, path.name not in off, fault=Problem.of(error)))
            except OSError as error:
                fault = Problem(f"cannot be read ({error.strerror})", file=str(path))
                found.append(Installed(path, path.name not in off, fault=fault))
    checked.forget_others()
    return found


def free_path(pack_id: str) -> Path:
    paths = (packs_folder() / file_name(numbered(pack_id, n, "-"), ".json", "pack") for n in range(1, 100_000))
    return next(path for path in paths if not path.exists())
