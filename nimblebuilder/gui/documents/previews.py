"""What the list of characters says of each file, kept between runs: resolving a character takes far longer."""

from __future__ import annotations

from pathlib import Path

import msgspec

from nimblebuilder.files import InputError, home, read_json
from nimblebuilder.gui.documents.pictures import thumbnail
from nimblebuilder.gui.documents.shelf import changed_at, is_example
from nimblebuilder.gui.widgets.emblems import emblem_of
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.storage.cache import DiskCache, name_for


class CharacterPreview(msgspec.Struct, frozen=True):
    """One row of the list of characters.

    `stamp` is when the file had last changed. If it cannot be opened, there is no `variant` and `about` says why.
    """

    stamp: int
    name: str
    about: str
    variant: str = ""
    emblem: str = "sheet"
    portrait: bytes = b""


def preview_of(path: Path, library: Library) -> CharacterPreview:
    """Open and resolve one file, for its row in the list."""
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
        return CharacterPreview(stamp, path.name, error.detail)
    return CharacterPreview(
        stamp,
        "Unnamed" if is_blank(character.name) else character.name,
        character.in_brief or "Just begun",
        character.variant.name,
        next(map(emblem_of, character.class_levels), "ancestry"),
        thumbnail(character.build.portrait),
    )


def _cache() -> DiskCache:
    return DiskCache(home() / "previews")


def _name(library: Library) -> str:
    """A change to any pack may change a character's description."""
    return name_for(
        *(ascii((pack.id, pack.version, changed_at(pack.path))).encode() for pack in library.packs.values())
    )


def kept_previews(library: Library) -> dict[Path, CharacterPreview]:
    kept = _cache().get(_name(library), dict[str, CharacterPreview]) or {}
    return {Path(name): preview for name, preview in kept.items()}


def keep_previews(previews: dict[Path, CharacterPreview], library: Library) -> None:
    """Store the list for the next run. A file that could not be opened is tried again next time."""
    cache = _cache()
    cache.put(_name(library), lambda: {str(path): preview for path, preview in previews.items() if preview.variant})
    cache.forget_others()
