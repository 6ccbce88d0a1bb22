"""Turn what another tool says a character has into our decisions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.exchange.foreign.character import ForeignCharacter
from nimblebuilder.exchange.reconcile import (
    details,
    explaining,
    headings,
    hit_points,
    origins,
    present,
    restoring,
    stated,
    typed,
    weapons,
)
from nimblebuilder.exchange.reconcile.features import FeatureMatcher
from nimblebuilder.exchange.reconcile.gear import GearMatcher
from nimblebuilder.exchange.reconcile.implied import ImpliedChoices
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.exchange.reconcile.scores import ScoreMatcher
from nimblebuilder.exchange.reconcile.spells import SpellMatcher
from nimblebuilder.exchange.reconcile.training import TrainingMatcher
from nimblebuilder.model.words import OWN
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.problems import Severity

MAX_ROUNDS = 300


def reconcile(foreign: ForeignCharacter, build: Build, library: Library) -> Reconstruction:
    """Find the build that gives the foreign character. The surer steps run first, and the guesses last."""
    # Requirements are judged on the final scores. Once all that raises them is known, it is taken off again.
    work = Reconstruction(foreign, build.with_scores(foreign.scores, "typed"), library)
    if foreign.is_typed:
        typed.spell_out(work)
    headings.tidy(foreign)
    origins.take_origins(work)
    features = FeatureMatcher(work)
    scores = ScoreMatcher(work)
    training = TrainingMatcher(work)
    spells = SpellMatcher(work)
    gear = GearMatcher(work)
    implied = ImpliedChoices(work, features)
    named = [features.place, features.answer_by_words, features.adopt, implied.answer, scores.answer]
    learned = [features.invent, spells.place, training.place]
    _until_settled(work, *named, *learned)
    gear.take()
    scores.settle()  # how many spells can be prepared depends on the scores and the gear
    learned += [
        spells.prepare,
        features.keep_the_rest,
        scores.take_improvements,
        implied.guess,
        scores.guess,
        spells.place_anywhere,
    ]
    _until_settled(work, *named, *learned)
    scores.tell_of_guesses()
    scores.add_what_is_left()
    training.keep_the_rest()
    spells.keep_the_rest()
    implied.guess_mentions()
    features.hide_what_was_given_up()
    gear.take()
    scores.settle()
    training.take_exceptions()
    weapons.take_weapons(work)
    restoring.restore(work)
    gear.wear_for_stated_armor_class()
    stated.take_plain_facts(work)
    explaining.explain(work)
    hit_points.settle(work)
    stated.agree(work)
    details.take_details(work)
    present.take_present(work)
    report = work.report
    report.left_open = [str(problem) for problem in work.character.problems if problem.severity == Severity.ERROR]
    # Such a character is played as it is, so what the file leaves blank is the player's to take or leave.
    blanks = {choice.key: choice.open for choice in work.open_choices() if not choice.optional}
    work.build = replace(work.build, left_blank=blanks)
    ancestry = foreign.ancestry
    if foreign.scores_are_base and ancestry and work.entries[ancestry].pack == OWN and not ancestry.increases:
        report.caution = (
            f"The ability scores are probably too low. {foreign.tool}'s files hold no rules, and no pack has "
            f"{ancestry.name}. Import your books and then this file again, or raise the scores by hand."
        )
        report.notes.insert(0, report.caution)
    report.tidy()
    report.kept_as_text.sort(key=lambda line: line.rpartition("(")[2])  # by kind
    return work


def _until_settled(work: Reconstruction, *steps: Callable[[], None]) -> None:
    """One answer can open or allow another. A step runs only when those before it, which are surer, change nothing."""
    for _ in range(MAX_ROUNDS):
        before = work.build
        for step in steps:
            step()
            if work.build is not before:
                break
        else:
            return
