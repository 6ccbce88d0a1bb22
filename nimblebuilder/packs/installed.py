"""The packs in the user's folder: what is there, what is switched off, and putting one in."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nimblebuilder.files import InputError, home, read_bytes, write_atomic
from nimblebuilder.notation.text import numbered
from nimblebuilder.packs.checked import CheckedFiles
from nimblebuilder.packs.pack import Finding, Pack
from nimblebuilder.storage.names import file_name


@dataclass(frozen=True)
class Installed:
    """`fault` says why there is no `pack`."""

    path: Path
    enabled: bool
    pack: Pack | None = None
    fault: Finding | None = None

    @property
    def name(self) -> str:
        return self.pack.name if self.pack else self.path.name


def packs_folder() -> Path:
    return home() / "packs"


def _switched_off() -> list[str]:
    """File names, so that a pack too broken to have an id can be switched off too."""
    with suppress(InputError):
        return read_bytes(home() / "disabled-packs.txt").decode("utf-8-sig", "replace").splitlines()
    return []


def set_enabled(path: Path, enabled: bool) -> None:
    names = [name for name in _switched_off() if name != path.name]
    if not enabled:
        names.append(path.name)
    write_atomic(home() / "disabled-packs.txt", "".join(f"{name}\n" for name in names).encode(errors="replace"))


def read_installed() -> list[Installed]:
    found, off, checked = [], _switched_off(), CheckedFiles(home() / "checked-packs.txt")
    for path in sorted(packs_folder().glob("[!.]*")):
        if os.path.isdir(path) or (path.suffix.lower() == ".json" and os.path.isfile(path)):
            try:
                found.append(Installed(path, path.name not in off, checked.read(path)))
            except InputError as error:
                found.append(Installed(path, path.name not in off, fault=Finding(error.file, "error", error.detail)))
            except OSError as error:
                fault = Finding(str(path), "error", f"cannot be read ({error.strerror})")
                found.append(Installed(path, path.name not in off, fault=fault))
    checked.save()
    return found


def free_path(pack_id: str) -> Path:
    paths = (packs_folder() / file_name(numbered(pack_id, n, "-"), ".json", "pack") for n in range(1, 100_000))
    return next(path for path in paths if not path.exists())
