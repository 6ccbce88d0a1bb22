"""What the commands share: reading characters, and telling of problems."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from nimblebuilder import editing
from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.play.opening import open_with_boxes
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules import Character, resolve


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def library_for(args: Namespace) -> Library:
    library = Library.load(args.pack)
    for finding in library.findings:
        print(f"{finding.file}: {finding.severity}: {finding.message}", file=sys.stderr)
    return library


def read_characters(path: Path, library: Library, variant: str = "") -> list[tuple[Character, list[Problem]]]:
    found = []
    for opened in open_with_boxes(path, library):
        character = opened.character
        if variant:
            try:
                character = resolve(
                    editing.set_variant(character, character.library.variant(variant)), character.library
                )
            except InputError as error:
                raise InputError(error.message, path) from error
        found.append((character, [*opened.notices, *character.problems]))
    return found


def read_all(args: Namespace, library: Library) -> Iterator[tuple[Path, Character]]:
    """The characters of every file that was named. Their problems are told as they are read."""
    for path in args.files:
        for character, problems in read_characters(path, library, args.variant):
            tell(path, problems)
            yield path, character


def as_played(character: Character) -> Character:
    return resolve(character.build, character.library, played=True)


def tell(path: Path, problems: Iterable[Problem]) -> None:
    for problem in problems:
        print(f"{path}: {problem.severity}: {problem}", file=sys.stderr)


def warn(path: Path, *warnings: str) -> None:
    tell(path, [Problem(warning, Severity.WARNING) for warning in warnings if warning])


def blank_character(library: Library, variant_name: str, edition: str = "") -> Character:
    variant = library.variant(variant_name)
    editions = library.editions(library.game_of(variant))
    return resolve(Build(variant.id, edition or editions[0] if editions else ""), library)
