"""The command that weighs a party against foes."""

from __future__ import annotations

import re
from argparse import Namespace

from nimblebuilder.cli.shared import library_for, print_json, read_all, warn
from nimblebuilder.files import InputError
from nimblebuilder.gm.bestiary import Bestiary
from nimblebuilder.gm.budget import in_words
from nimblebuilder.gm.encounter import MAX_FOES, with_foes, with_heroes
from nimblebuilder.gm.estimate import ASSUMPTIONS, Estimator
from nimblebuilder.gm.fight import Fight
from nimblebuilder.gm.outlook import Outlook, outlook_of
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.play.session import PlaySession
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.saving import save_file


def _no_dice(sides: int) -> int:
    """Nobody rolls initiative here."""
    return sides


def _foes(typed: str, bestiary: Bestiary) -> list[Entry]:
    found = re.fullmatch(r"(.*?)(?:: ?([-+]?\d{1,9}))?", " ".join(typed.split()))
    name, count = (found[1], int(found[2] or 1)) if found else (typed, 1)
    if not 1 <= count <= MAX_FOES:
        raise InputError(f"--foe {typed}: a count runs from 1 to {MAX_FOES}.")
    entry = bestiary.rules.catalog.named(name, Kind.CREATURE)
    if not (entry.block and entry.block.is_fixed):
        raise InputError(f"--foe {typed}: its numbers are its summoner's, so it cannot be a foe.")
    return [entry] * count


def _as_json(outlook: Outlook) -> dict[str, object]:
    rounds = outlook.rounds
    sides = {"party": rounds and rounds.to_win, "foes": rounds and rounds.to_lose}
    return {
        "xp": outlook.xp,
        "budget": outlook.budget or None,
        "difficulty": outlook.difficulty,
        "rounds": {side: round(count, 2) if count else None for side, count in sides.items()},
        "assumptions": ASSUMPTIONS,
    }


def run_encounter(args: Namespace) -> int:
    party = [character for _, character in read_all(args, library_for(args))]
    if len({(each.variant.id, each.build.edition) for each in party}) > 1:
        if len({each.library.game_of(each.variant) for each in party}) > 1:
            raise InputError("These characters play different games, and cannot meet the same foes.")
        warn(args.files[0], "the party's rules differ, so the foes follow this character's")
    bestiary = Bestiary(party[0])
    foes = [entry for typed in args.foes for entry in _foes(typed, bestiary)]
    heroes = {str(place): PlaySession.of(each) for place, each in enumerate(party)}
    fight = with_heroes(with_foes(Fight(), foes, bestiary, _no_dice), heroes, _no_dice)
    outlook, named = outlook_of(fight, bestiary, Estimator()), in_words([*map(bestiary.monster, foes)])
    if args.output:
        from nimblebuilder.rulebook.encounter import encounter_sheet
        from nimblebuilder.sheet.output.pdf import render_encounter

        sheet = encounter_sheet(args.name.strip() or named, fight, bestiary, outlook)
        made = render_encounter(sheet, args.paper or party[0].build.sheet.paper or "letter")
        warn(args.output, save_file(args.output, made.data, FileKind.PDF), *made.warnings)
    if args.format == "json":
        print_json(_as_json(outlook))
    else:
        lines = (named, outlook.difficulty_in_words, outlook.budget_in_words, str(outlook.rounds), ASSUMPTIONS)
        print("\n".join(filter(None, lines)))
    return 0


RUN = {"encounter": run_encounter}
