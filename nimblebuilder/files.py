"""Where files live, and how they are read and written."""

from __future__ import annotations

import hashlib
import json
import locale
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

MAX_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 40
MAX_VALUES = 750_000  # counted by commas and opening brackets, before any memory is spent on them
WINDOWS = os.name == "nt"

Json = dict[str, Any]


class InputError(Exception):
    """Something that the user gave us cannot be used. The text is ready to show them."""

    def __init__(self, message: str, file: Path | str = "", place: str = "") -> None:
        self.message, self.file, self.place = message, str(file), place
        super().__init__(": ".join(part for part in (self.file, place, message) if part))

    @property
    def detail(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class ForeignFileError(InputError):
    """The file is none of ours, but might be imported."""


def bundled(name: str) -> Path:
    """The path of a folder that ships with the program.

    `content`, `resources` or `docs`: inside the package in a wheel, beside it in a clone.
    """
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def home() -> Path:
    """The user's folder: installed packs, settings, autosaves and the log."""
    if moved := os.environ.get("NIMBLEBUILDER_HOME"):
        return Path(moved).expanduser()
    import platformdirs

    return platformdirs.user_data_path("NimbleBuilder", appauthor=False)


def make_folder(path: Path) -> Path:
    """Make a folder, and return its path. If it cannot be made, writing there says why."""
    with suppress(OSError):
        path.mkdir(parents=True, exist_ok=True)
    return path


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from error
    return within_size(data, path)


def within_size(data: bytes, path: Path) -> bytes:
    if len(data) > MAX_BYTES:
        raise InputError(f"is larger than the limit of {MAX_BYTES // 2**20} MB", path)
    return data


def decoded(data: bytes, path: Path | str) -> str:
    """The text of a file that someone typed, in any encoding that Notepad or Excel saves.

    Only what is not UTF-8 is of unknown encoding: charset-normalizer takes some sound UTF-8 for Windows-1252.
    """
    with suppress(UnicodeError):
        return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    likely = ["utf_16", "utf_32", locale.getencoding(), "cp1252", "mac_roman"]
    # A threshold that no language reaches: a few names are too little to tell one by.
    if found := from_bytes(data, cp_isolation=likely, language_threshold=2, preemptive_behaviour=False).best():
        return str(found)
    raise InputError("is not text in an encoding that can be read. Save it as UTF-8", path)


def read_json(path: Path) -> Any:
    return parse_json(read_bytes(path), path)


def count_values(data: bytes) -> int:
    return sum(map(data.count, (b",", b"[", b"{")))


@lru_cache(maxsize=1)  # a file is often looked at and then read; nothing changes what was parsed
def parse_json(data: bytes, path: Path | str) -> Any:
    """Every user's JSON is read here, within the limits. Raises `InputError` with the line and the likely cause."""
    too_deep = InputError(f"is nested deeper than the limit of {MAX_DEPTH} levels", path)
    if count_values(data) > MAX_VALUES:
        raise InputError(f"holds more than the limit of {MAX_VALUES:,} values", path)
    text = decoded(data, path)
    try:
        value = json.loads(text, object_pairs_hook=_object, parse_constant=_number, parse_float=_number)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair could never be saved again
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON ({_cause(error)})", path, f"line {error.lineno}, column {error.colno}"
        ) from error
    except UnicodeError as error:
        raise InputError("holds a \\u escape that is only half of a character", path) from error
    except RecursionError as error:
        raise too_deep from error
    except ValueError as error:
        raise InputError("holds a number that is too long" if "digits" in str(error) else str(error), path) from error
    layer: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        boxes = (box.values() if type(box) is dict else box for box in layer)
        if not (layer := [child for box in boxes for child in box if type(child) in (dict, list)]):
            return value
    raise too_deep


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].strip()
    if not rest or error.msg.startswith("Unterminated"):
        return "the file ends too early; it may have been cut short"
    if rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return "a comma stands before the closing bracket"
    return "comments and ``` marks are not allowed" if rest[0] in "/#`" else error.msg.lower()


def _object(pairs: list[tuple[str, Any]]) -> Json:
    value = dict(pairs)
    if len(value) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f'"{key}" is given twice in one object, so one of the two would be lost')
            seen.add(key)
    return value


def _number(text: str) -> float:
    value = float(text)
    if not abs(value) < 1e15:
        raise ValueError(f"{text} is not a usable number")
    return int(value) if value.is_integer() else value


def dump_json(value: Any) -> bytes:
    """Indented by msgspec, which is many times quicker at that than the standard library."""
    import msgspec  # here, as this module is imported before any library is installed

    return msgspec.json.format(json.dumps(value, ensure_ascii=False).encode(errors="replace"), indent=2) + b"\n"


def write_atomic(path: Path, data: bytes) -> None:
    """Replace the file whole, or leave it as it was."""
    target = real_path(path)
    draft = target.parent / f".{os.urandom(16).hex()}.tmp"
    with writing(path):
        check_writable(path)
        try:
            write_through(draft, data, like=target)
            swap_in(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def real_path(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except OSError:  # Windows refuses some names outright. Using the path will say why.
        return path.absolute()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", path) from error


def check_writable(path: Path) -> None:
    if WINDOWS:
        from pathvalidate import is_valid_filename

        if not is_valid_filename(path.name, platform="windows"):
            reserved = "keeps names such as CON, AUX and NUL for devices, whatever follows the dot"
            raise InputError(f'cannot be written: Windows {reserved}, and allows none of < > : " | ? * in a name', path)
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise InputError("cannot be written (it is read-only, or not a plain file)", path)


def write_through(path: Path, data: bytes, like: Path) -> None:
    """A new file that is on the disk when this returns, with the permissions of the one that it is to replace."""
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if like.exists():
        shutil.copymode(like, path)


def swap_in(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        advice = "If it is open in another program, such as a PDF viewer, close it there and try again"
        raise InputError(f"cannot be replaced ({error.strerror}). {advice}", target) from error


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(path: Path) -> str:
    """Tells whether a file has changed. It is empty for one that is missing or cannot be read."""
    try:
        return digest(read_bytes(path)) if os.path.isfile(path) else ""
    except InputError:
        return ""
