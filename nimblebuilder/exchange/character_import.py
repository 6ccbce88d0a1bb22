"""Bring in a character from another tool's file, as a new one or as an update to one that is here."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from nimblebuilder.builds.build import Build, Source
from nimblebuilder.builds.import_report import Report
from nimblebuilder.builds.store import build_from
from nimblebuilder.exchange.foreign.character import ForeignCharacter, one_line
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.steps import reconcile
from nimblebuilder.exchange.registry import read_foreign
from nimblebuilder.exchange.updating.facts import as_said, facts_of
from nimblebuilder.exchange.updating.merge import Update
from nimblebuilder.exchange.updating.recognising import id_for
from nimblebuilder.files import InputError
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character, resolve


@dataclass(frozen=True)
class CharacterImport:
    """An imported character, and the report of what became of it."""

    character: Character
    report: Report


def import_file(path: Path, library: Library, variant: str = "", edition: str = "") -> CharacterImport:
    return import_foreign(read_foreign(path), library, variant, edition, path.name)


def import_foreign(
    foreign: ForeignCharacter, library: Library, variant_name: str = "", edition: str = "", file: str = ""
) -> CharacterImport:
    """Make a character of ours from another tool's. It changes `foreign`, which cannot be imported again."""
    variant, game = library.variant(variant_name), vocabulary().game
    if library.game_of(variant) != game:
        raise InputError(
            f"{variant.name} is a different game, so a {foreign.tool} character cannot be imported into it."
        )
    editions = library.editions(game)
    edition = edition or (foreign.edition if foreign.edition in editions else editions[0])
    work = reconcile(foreign, Build(variant.id, edition, one_line(foreign.name, 1000), id=id_for(foreign)), library)
    build = build_from(work.build.as_json(), file)  # as it will be once saved, so that saving seems no edit
    source = Source(foreign.tool, one_line(file, 1000), as_said(facts_of(build)), work.report.as_json())
    return CharacterImport(resolve(replace(build, source=source), library), work.report)


def update_from(foreign: ForeignCharacter, character: Character, file: str) -> Update:
    """What a fresh export would do to the character, who keeps their variant and edition."""
    edition, foreign.is_an_update = character.build.edition, True
    if foreign.edition and edition and foreign.edition != edition:
        foreign.remarks.append(
            f"The file is for the {foreign.edition} rules, and this character keeps those of {edition}. "
            "To have the file's, import it as a new character."
        )
    return Update(character, import_foreign(foreign, character.library, character.variant.id, edition, file).character)
