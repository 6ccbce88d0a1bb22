"""What the list of characters says of each file, kept between runs: resolving a character takes far longer."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import msgspec

from nimblebuilder import __version__
from nimblebuilder.files import InputError, home, read_bytes, read_json, write_atomic
from nimblebuilder.gui.documents.pictures import thumbnail
from nimblebuilder.gui.documents.shelf import changed_at, is_example
from nimblebuilder.gui.widgets.emblems import emblem_of
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.library import Library


class Glance(msgspec.Struct, frozen=True):
    """`stamp` is when the file had last changed. If it cannot be opened, there is no `variant` and `about` says why."""

    stamp: int
    name: str
    about: str
    variant: str = ""
    emblem: str = "sheet"
    portrait: bytes = b""


class _Kept(msgspec.Struct):
    made_with: list[str]
    glances: dict[str, Glance]


def glance_at(path: Path, library: Library) -> Glance:
    from nimblebuilder.builds.build import Build
    from nimblebuilder.builds.store import read_builds
    from nimblebuilder.editing.opening import open_build
    from nimblebuilder.rules import resolve

    stamp = changed_at(path)
    try:
        if is_example(path):  # the tests have checked these, which spares the launch from loading a validator
            character = resolve(Build.from_json(read_json(path)), library)
        else:
            character = open_build(read_builds(path)[0], library, path).character
    except InputError as error:
        return Glance(stamp, path.name, error.detail)
    return Glance(
        stamp,
        "Unnamed" if is_blank(character.name) else character.name,
        character.in_brief or "Just begun",
        character.variant.name,
        next(map(emblem_of, character.class_levels), "ancestry"),
        thumbnail(character.build.portrait),
    )


def _file() -> Path:
    return home() / "character-list.cache"


def _made_with(library: Library) -> list[str]:
    """A change to any of these may change a character's description."""
    return [__version__, *(f"{pack.id} {pack.version} {changed_at(pack.path)}" for pack in library.packs.values())]


def kept_glances(library: Library) -> dict[Path, Glance]:
    with suppress(InputError, ValueError):
        kept = msgspec.msgpack.decode(read_bytes(_file()), type=_Kept)
        if kept.made_with == _made_with(library):
            return {Path(name): glance for name, glance in kept.glances.items()}
    return {}


def keep_glances(glances: dict[Path, Glance], library: Library) -> None:
    """A file that could not be opened is tried again next time."""
    sound = {str(path): glance for path, glance in glances.items() if glance.variant}
    with suppress(InputError, UnicodeError):
        write_atomic(_file(), msgspec.msgpack.encode(_Kept(_made_with(library), sound)))
