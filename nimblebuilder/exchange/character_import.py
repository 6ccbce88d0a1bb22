"""Bring in a character from another tool's file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from nimblebuilder.builds.build import Build
from nimblebuilder.exchange.foreign.character import ForeignCharacter, one_line
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.report import Report
from nimblebuilder.exchange.reconcile.steps import reconcile
from nimblebuilder.exchange.registry import read_foreign
from nimblebuilder.files import InputError
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character


@dataclass(frozen=True)
class CharacterImport:
    """An imported character, and the report of what became of it."""

    character: Character
    report: Report


def import_file(path: Path, library: Library, variant: str = "", edition: str = "") -> CharacterImport:
    return import_foreign(read_foreign(path), library, variant, edition)


def import_foreign(
    foreign: ForeignCharacter, library: Library, variant_name: str = "", edition: str = ""
) -> CharacterImport:
    """Make a character of ours from another tool's. It changes `foreign`, which cannot be imported again."""
    variant, game = library.variant(variant_name), vocabulary().game
    if library.game_of(variant) != game:
        raise InputError(
            f"{variant.name} is a different game, so a {foreign.tool} character cannot be imported into it."
        )
    editions = library.editions(game)
    edition = edition or (foreign.edition if foreign.edition in editions else editions[0])
    work = reconcile(foreign, Build(variant.id, edition, one_line(foreign.name, 1000)), library)
    return CharacterImport(work.character, work.report)
