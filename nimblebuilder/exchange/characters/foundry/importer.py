"""Recover a character's decisions from a Foundry VTT dnd5e actor."""

from __future__ import annotations

from dataclasses import astuple, dataclass, replace
from pathlib import Path

from nimblebuilder.builds.build import Build, Details
from nimblebuilder.exchange.characters.foundry import features, gear, numbers, spells, training
from nimblebuilder.exchange.characters.foundry.actor import Actor, read_actor, vocabulary
from nimblebuilder.exchange.characters.foundry.markup import plain_text
from nimblebuilder.exchange.characters.reconstruction import Reconstruction, Report
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Severity
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character


@dataclass(frozen=True)
class Imported:
    character: Character
    report: Report


def import_file(path: Path, library: Library, variant: str = "", edition: str = "") -> Imported:
    return import_actor(read_actor(path), library, variant, edition)


def import_actor(actor: Actor, library: Library, variant_name: str = "", edition: str = "") -> Imported:
    variant, game = library.variant(variant_name), vocabulary()["game"]
    if library.game_of(variant) != game:
        raise InputError(f"{variant.name} is a different game, so a Foundry character cannot be imported into it.")
    editions = library.editions(game)
    edition = edition or (actor.edition if actor.edition in editions else editions[0])
    work = Reconstruction(Build(variant.id, edition, " ".join(actor.node["name"].text.split())[:1000]), library)
    # Requirements are judged on the final scores. Once all that raises them is known, it is taken off again.
    work.build = work.build.with_scores(actor.scores, "typed")
    found = features.Features(actor, work)
    found.take_origins()
    found.place_features()
    numbers.answer_increases(actor, work, found.entries)
    numbers.settle_scores(actor, work)  # how many spells can be prepared depends on the scores and the gear
    gear.take_gear(actor, work)
    training.take_training(actor, work)
    spells.take_spells(actor, work, found)
    found.keep_the_rest()
    numbers.answer_increases(actor, work, found.entries, guess=True)
    numbers.settle_scores(actor, work)
    numbers.settle_hit_points(actor, work)
    _take_details(actor, work)
    work.report.left_open = [str(problem) for problem in work.character.problems if problem.severity == Severity.ERROR]
    work.report = Report(*(list(dict.fromkeys(lines)) for lines in astuple(work.report)))
    return Imported(work.character, work.report)


def _take_details(actor: Actor, work: Reconstruction) -> None:
    details = actor.system["details"]

    def labelled(*names: str) -> list[str]:
        return [f"{name.capitalize()}: {text[:5000]}" for name in names if (text := plain_text(details[name].text))]

    looks = labelled("gender", "age", "height", "weight", "eyes", "hair", "skin")
    kept = Details(
        looks="\n".join([*looks, plain_text(details["appearance"].text)]).strip(),
        personality="\n".join(labelled("alignment", "faith", "trait", "ideal", "bond", "flaw")),
        notes=plain_text(details["biography.value"].text),
    )
    work.build = replace(work.build, details=kept)
