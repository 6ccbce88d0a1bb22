"""Odds, turns and play."""

from __future__ import annotations

import random
import sys
from argparse import Namespace
from dataclasses import asdict

from nimblebuilder.builds.store import write_build
from nimblebuilder.cli.report import play_as_json
from nimblebuilder.cli.shared import blank_character, library_for, print_json, read_characters, tell, warn
from nimblebuilder.editing.homebrew import with_new_homebrew
from nimblebuilder.editing.opening import open_file
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Stat
from nimblebuilder.notation.dice import parse_dice
from nimblebuilder.play.companions import as_themselves
from nimblebuilder.play.dice.odds import armors
from nimblebuilder.play.dice.primary import primary_odds
from nimblebuilder.play.dice.rolls import roll_text
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import END_OF_TURN, play_step, turn_steps
from nimblebuilder.play.turn import Turn, cost_in_words
from nimblebuilder.problems import Severity
from nimblebuilder.rules import resolve
from nimblebuilder.snapshot.play import play_facts
from nimblebuilder.storage.kinds import FileKind, kind_of_file
from nimblebuilder.storage.locking import locked


def run_odds(args: Namespace) -> int:
    if args.advantage < 0 or args.disadvantage < 0:
        raise InputError("--advantage and --disadvantage count stacks, from 0 up.")
    dice, library = parse_dice(args.dice), library_for(args)
    tables = (blank_character(library, variant) for variant in library.variants)
    rules = next((session for session in tables if session.stats.get(Stat.PRIMARY_DIE)), None)
    if rules is None:
        raise InputError("No installed variant rolls a Primary Die.")
    odds = primary_odds(dice, args.advantage - args.disadvantage, armors(rules))
    if args.format == "json":
        print_json(
            {
                "miss": float(odds.miss),
                "crit": float(odds.crit),
                "mean": {k: round(float(v), 6) for k, v in odds.mean.items()},
            }
        )
    else:
        print(f"{dice}: misses {float(odds.miss):.1%}, crits {float(odds.crit):.1%}")
        for target in rules.targets:
            print(f"  mean damage against {target.name.lower()} armor: {float(odds.mean[target.id]):.3f}")
    return 0


def run_turn(args: Namespace) -> int:
    session, steps = turn_steps(read_characters(args.file, library_for(args), args.variant)[0][0], args.steps)
    turn, allowance = session.turn or Turn(), session.cache.allowance
    if args.format == "json":
        left = {"left": turn.left(allowance), "feet_left": turn.feet_left(allowance), "next_turn_owes": turn.debt}
        print_json({"steps": [asdict(step) for step in steps], **left})
    else:
        for step in steps:
            words = "reactions come next" if step is END_OF_TURN else ", ".join(cost_in_words(step, allowance.unit))
            print(f"{step.name}: {f'refused. {step.refused}' if step.refused else words or 'done'}")
        print(turn.status(allowance))
    return int(any(step.refused for step in steps))


def run_play(args: Namespace) -> int:
    """All of the steps are saved, or none."""
    library, rng = library_for(args), random.Random(args.seed)
    with locked(args.file):
        opened = open_file(args.file, library)[0]
        if kind_of_file(args.file) != FileKind.CHARACTER:
            raise InputError("is a sheet, which play cannot be saved in. Open it in the window, and save it", args.file)
        tell(args.file, [notice for notice in opened.notices if notice.severity != Severity.NOTE])
        session = PlaySession.of(opened.character)
        for step in args.steps:
            try:
                session = play_step(session, step, lambda sides: rng.randint(1, sides))
            except RefusedError as refusal:
                print(f"nimblebuilder: {step} is refused. {refusal} Nothing was changed.", file=sys.stderr)
                return 1
        session = as_themselves(session)
        warn(args.file, write_build(with_new_homebrew(resolve(session.build, session.character.library)), args.file))
    lines = [" ".join([str(note), *(f"{roll_text(roll)}." for roll in note.rolls)]) for note in session.log]
    if args.format == "json":
        print_json({"log": lines, "play": play_as_json(play_facts(session))})
    else:
        print("\n".join(lines))
    return 0


RUN = {"odds": run_odds, "turn": run_turn, "play": run_play}
