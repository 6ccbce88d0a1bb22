"""The files to read: those named, those in folders, and those in zips. Nothing is unpacked onto the disk."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from nimblebuilder.files import MAX_BYTES, InputError, read_bytes, real_path, within_size
from nimblebuilder.storage.kinds import FileKind, is_workbook, kind_of_file

SUFFIXES = (".xml", ".json", ".csv", ".tsv", ".xlsx", ".xlsm", ".txt", ".md", ".markdown")
MAX_FILES = 10_000
MAX_TOTAL = 200 * 2**20


@dataclass(frozen=True)
class Source:
    """One file, or pasted text, that is to be imported.

    `named` is False for a file that only lay in a folder or a zip, and so need not be content at all.
    """

    name: str
    read: Callable[[], bytes]
    size: int = 0
    named: bool = True

    @property
    def title(self) -> str:
        return PurePosixPath(self.name.replace("\\", "/")).stem


def is_content(path: Path) -> bool:
    """True for what is to be imported, and False for a character, a pack, or what is neither."""
    with suppress(InputError, OSError):
        if os.path.isdir(path):
            return not any(name.lower() == "pack.json" for name in os.listdir(path))
        if path.suffix.lower() == ".zip":
            return True
        if kind_of_file(path) == FileKind.OTHER:
            return b'"source"' in read_bytes(path) if path.suffix.lower() == ".json" else _is_wanted(path.name)
    return False


def pasted(text: str) -> Source:
    data = text.encode(errors="replace")
    return Source("Pasted text", partial(within_size, data, Path("Pasted text")))


def sources_in(paths: Iterable[Path]) -> list[Source]:
    """Each file among these files, folders and zips. Raises `InputError` past the limits of count and size."""
    found: list[Source] = []
    total = 0
    for path in paths:
        if os.path.isdir(path):
            inside: Iterable[Source] = _in_folder(path)
        elif (zipfile.is_zipfile(path) and not is_workbook(path)) or path.suffix.lower() == ".zip":
            inside = _in_zip(path)
        else:
            inside = [Source(str(path), partial(read_bytes, path))]
        for source in inside:
            found.append(source)
            total += source.size
            if len(found) > MAX_FILES or total > MAX_TOTAL:
                limits = f"{MAX_FILES:,} files or {MAX_TOTAL // 2**20} MB"
                raise InputError(f"holds more than the limit of {limits} of content", path)
    return found


def _is_wanted(name: str) -> bool:
    parts = name.replace("\\", "/").split("/")
    return name.lower().endswith(SUFFIXES) and not any(part.startswith((".", "__MACOSX", "~$")) for part in parts)


def _in_folder(path: Path) -> Iterator[Source]:
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if _is_wanted(name)):
            if os.path.isfile(file):
                yield Source(str(file), partial(_read_within, file, path), min(file.stat().st_size, MAX_BYTES), False)


def _read_within(file: Path, folder: Path) -> bytes:
    if not real_path(file).is_relative_to(real_path(folder)):
        raise InputError("is a link to a file outside the folder", file)
    return read_bytes(file)


def _in_zip(path: Path) -> Iterator[Source]:
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from error
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError("is not a whole zip file; it may have been cut short", path) from error
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        place = PureWindowsPath(member.filename)  # which knows both kinds of slash, and drives
        if place.anchor or ".." in place.parts:
            raise InputError(f'holds "{member.filename[:200]}", a path that leads out of the zip', path)
        if _is_wanted(member.filename.removeprefix("./")):
            if member.file_size > MAX_BYTES:
                limit = f"{MAX_BYTES // 2**20} MB"
                raise InputError(
                    f'holds "{member.filename[:200]}", which unpacks to more than the limit of {limit}', path
                )
            name = f"{path}/{member.filename}"
            yield Source(name, partial(_unpacked, archive, member, name), member.file_size, False)


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError, ValueError) as error:
        raise InputError("cannot be unpacked: it is damaged, or needs a password", name) from error
