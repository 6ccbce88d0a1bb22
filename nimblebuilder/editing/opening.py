"""Open a saved build, with the installed packs or with the copies that it carries."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from msgspec import Struct, field

from nimblebuilder import schemas
from nimblebuilder.builds.build import Build, Withheld
from nimblebuilder.builds.store import read_builds
from nimblebuilder.editing.carried import CarriedPack, Standing, weigh
from nimblebuilder.editing.veiling import unveiled
from nimblebuilder.files import InputError
from nimblebuilder.model.variant import Variant
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import pack_from
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules import Character, resolve
from nimblebuilder.storage.kinds import FileKind, kind_of_file

_WITHHELD = {
    Withheld.STORY: "the notes and story that it does not print",
    Withheld.HIDDEN: "the names and words of hidden entries",
    Withheld.TEXT: "the full text of entries from books and homebrew",
    Withheld.FIELDS: "fields that other programs added",
}


class Opened(Struct):
    """A character as it came out of its file.

    `carried` says how each copy of a pack stands. `installed` is the library without those copies.
    """

    character: Character
    notices: list[Problem] = field(default_factory=list)
    carried: list[CarriedPack] = field(default_factory=list)
    installed: Library | None = None


def open_file(path: Path, library: Library) -> list[Opened]:
    builds = read_builds(path)
    opener = _open_from_pdf if kind_of_file(path) == FileKind.PDF else open_build
    return [opener(build, library, path) for build in builds]


def _open_from_pdf(build: Build, library: Library, path: Path) -> Opened:
    """It has the numbers that are printed, so the house rules that it carries are in use."""
    opened = open_build(build, library, path)
    if waiting := [each.copy.id for each in opened.carried if each.standing == Standing.HOUSE_RULES_OFF]:
        opened = open_build(
            replace(build, own_copies={**build.own_copies, **dict.fromkeys(waiting, "")}), library, path
        )
    if build.stayed_home:
        parts = "; ".join(_WITHHELD[Withheld(part)] for part in build.stayed_home)
        message = f"This PDF has the character's numbers. These stayed home, in the original file: {parts}."
        opened.notices.insert(0, Problem(message, Severity.NOTE))
    return opened


def open_build(build: Build, library: Library, path: Path) -> Opened:
    """Resolve a build that came from a file.

    An installed pack is used in place of the carried copy, unless the owner has chosen the copy.
    """
    notices = [
        Problem(f'{fault} It is kept, with "x-" before its name.', Severity.WARNING) for fault in build.set_aside
    ]
    build, carried = unveiled(build, library), []
    for index, data in enumerate(build.packs):
        try:
            carried.append(weigh(pack_from(data, path), build, library))
        except InputError as error:
            message = f"A carried pack cannot be used: {error.detail}."
            notices.append(Problem(message, Severity.WARNING, place=f"packs[{index}]"))
    packs = [each.in_use for each in carried if each.in_use]
    try:
        character = resolve(build, library.with_packs(packs) if packs else library)
    except InputError as error:
        raise InputError(error.message, path, error.place) from error
    notices += [each.notice for each in carried if each.notice]
    for each in carried:
        if names := [entry.name for entry in each.left_behind if character.holds(entry) or character.carried(entry)]:
            message = f"The pack {each.copy.name} no longer has {listed(names)}, so the character's own copy is used."
            notices.append(Problem(message, Severity.NOTE))
    return Opened(character, _shape_problems(build, character.variant) + notices, carried, library)


def _shape_problems(build: Build, variant: Variant) -> list[Problem]:
    """Check the file against the one of our JSON Schemas that its variant names."""
    if not isinstance(variant.schema, str) or variant.schema not in schemas.build_names():
        return []
    return [Problem(f.sentence, place=f.place) for f in schemas.faults(build.as_json(), variant.schema)]
