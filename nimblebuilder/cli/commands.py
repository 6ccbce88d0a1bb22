"""One function for each command. Each returns the exit status, and imports what only it needs."""

from __future__ import annotations

import json
import os
import random
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from pathlib import Path

from nimblebuilder import editing
from nimblebuilder.builds.build import CARD_SETS
from nimblebuilder.builds.store import write_build
from nimblebuilder.cli.make import blank_character, make, namesakes
from nimblebuilder.cli.report import as_json, entry_as_json, play_as_json
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.files import InputError, make_folder, read_bytes
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Severity, Stat
from nimblebuilder.notation.dice import parse_dice
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.catalog import unknown_name
from nimblebuilder.packs.library import Library, built_in_packs
from nimblebuilder.packs.pack import Finding, is_pack, read_pack
from nimblebuilder.packs.review import review
from nimblebuilder.play.boxes import open_with_boxes
from nimblebuilder.play.table import RefusedError, Table
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Problem
from nimblebuilder.sheet.compose import compose
from nimblebuilder.sheet.text import as_text
from nimblebuilder.storage.kinds import FileKind, kind_of_file
from nimblebuilder.storage.names import free_path
from nimblebuilder.storage.saving import save_file

MAX_RULES = 20


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def _library(args: Namespace) -> Library:
    library = Library.load(args.pack)
    for finding in library.findings:
        print(f"{finding.file}: {finding.severity}: {finding.message}", file=sys.stderr)
    return library


def _read(path: Path, library: Library, variant: str = "") -> list[tuple[Character, list[Problem]]]:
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


def _as_played(character: Character) -> Character:
    return resolve(character.build, character.library, played=True)


def _tell(path: Path, problems: Iterable[Problem]) -> None:
    for problem in problems:
        print(f"{path}: {problem.severity}: {problem}", file=sys.stderr)


def _warn(path: Path, *warnings: str) -> None:
    _tell(path, [Problem(Severity.WARNING, warning) for warning in warnings if warning])


def run_new(args: Namespace) -> int:
    character = make(args, _library(args))
    _tell(args.output, namesakes(args, character))
    _warn(args.output, write_build(with_homebrew(character), args.output))
    _tell(args.output, character.problems)
    return 0


def run_show(args: Namespace) -> int:
    found = _read(args.file, _library(args), args.variant)
    if args.format == "json":
        reports = [as_json(character, problems) for character, problems in found]
        _print_json(reports[0] if len(reports) == 1 else reports)
    else:
        shown = (_as_played(character) if args.as_played else character for character, _ in found)
        print("\n".join(as_text(compose(character), args.format == "markdown") for character in shown), end="")
    for _, problems in found:
        _tell(args.file, problems)
    return 0


def run_check(args: Namespace) -> int:
    library, findings, unreadable = Library.load(args.pack), list[Finding](), False
    packs, characters = [], []
    for path in args.paths:
        try:
            if is_pack(path):
                packs.append(read_pack(path))
            else:
                characters.append(path)
        except InputError as error:
            findings.append(Finding(error.file, "error", error.detail))
            unreadable = True
    library = library.with_extra(packs)
    findings += [finding for pack in packs for finding in review(pack, library)]
    for path in characters:
        try:
            findings += [
                Finding(str(path), p.severity, str(p)) for _, problems in _read(path, library) for p in problems
            ]
        except InputError as error:
            findings.append(Finding(error.file, "error", error.detail))
            unreadable = True
    if args.format == "json":
        _print_json([asdict(finding) for finding in findings])
    else:
        print("\n".join(f"{f.file}: {f.severity}: {f.message}" for f in findings) or "No problems found.")
    return 2 if unreadable else int(any(finding.severity == Severity.ERROR for finding in findings))


def _check_portrait(character: Character, path: Path) -> None:
    from nimblebuilder.sheet.portrait import stored_portrait

    try:
        if portrait := character.build.portrait:
            stored_portrait(portrait)
    except InputError as error:
        raise InputError(error.message, path, error.place) from error


def run_export(args: Namespace) -> int:
    from nimblebuilder.sheet.pages import Options
    from nimblebuilder.sheet.pdf import render

    library, characters, sources = _library(args), [], []
    if not args.files and not args.blank:
        raise InputError("Name at least one character to export, or ask for --blank.")
    for path in args.files:
        for character, problems in _read(path, library, args.variant):
            characters.append(_as_played(character) if args.as_played else character)
            sources.append(path)
            _tell(path, problems)
            _check_portrait(character, path)
    options = Options(
        args.paper, args.style, args.reference, args.blank, CARD_SETS if args.cards else None, args.no_rules
    )
    export = render(characters or [blank_character(library, args.variant)], options)
    _warn(args.output, save_file(args.output, export.data, FileKind.PDF), *export.warnings)
    if args.format == "json":
        each = zip(sources, characters, export.losses, strict=False)  # a blank sheet may have no file
        _print_json([{"file": str(path), "name": one.name, **losses.as_json()} for path, one, losses in each])
    return 0


def run_party(args: Namespace) -> int:
    from nimblebuilder.advice.making import MAX_PARTY, make_party
    from nimblebuilder.sheet.pages import Options
    from nimblebuilder.sheet.pdf import render_party

    library, characters = _library(args), []
    for path in args.files:
        for character, problems in _read(path, library, args.variant):
            characters.append(character)
            _tell(path, problems)
            _check_portrait(character, path)
    if args.make is not None:
        blank = blank_character(library, args.variant, args.edition)
        if not 1 <= args.make <= MAX_PARTY:
            raise InputError(f"--make {args.make}: a party has from 1 to {MAX_PARTY} new characters.")
        if not 1 <= args.level <= blank.max_level:
            raise InputError(f"--level {args.level}: a level runs from 1 to {blank.max_level}.")
        characters += make_party(blank, args.make, args.level, random.Random(args.seed))
    if not characters:
        raise InputError("Name the party's characters, or ask for new ones with --make 4.")
    export = render_party(
        characters, args.name.strip(), Options(args.paper, args.style), args.sheets or bool(args.make)
    )
    _warn(args.output, save_file(args.output, export.data, FileKind.PDF), *export.warnings)
    return 0


def run_list(args: Namespace) -> int:
    library = _library(args)
    character = blank_character(library, args.variant, args.edition)
    entries: list[Entry] = (
        list(library.variants.values()) if args.kind == Kind.VARIANT else character.catalog.offered(args.kind)
    )
    entries.sort(key=lambda entry: entry.name.casefold())
    rows = [entry_as_json(entry, character) for entry in entries]
    if args.format == "json":
        _print_json(rows)
    else:
        width = min(32, max((len(row["name"]) for row in rows), default=0))
        print("".join(f"{row['name']:{width}}  {row['summary']}\n" for row in rows), end="")
    return 0


def run_rule(args: Namespace) -> int:
    from nimblebuilder.sheet.articles import as_plain_text
    from nimblebuilder.sheet.lookup import Lookup

    typed, lookup = " ".join(args.words), Lookup(blank_character(_library(args), args.variant, args.edition))
    if not (found := lookup.search(typed)):
        raise unknown_name("rule", typed, [topic.name for topic in lookup.topics])
    if args.format == "json":
        shown = found[:MAX_RULES]
        _print_json([{"name": t.name, "kind": t.sort.lower(), "text": as_plain_text(lookup.article(t))} for t in shown])
    else:
        print(f"{found[0].name} ({found[0].sort.lower()})\n{as_plain_text(lookup.article(found[0]))}")
        if others := [f"{topic.name} ({topic.sort.lower()})" for topic in found[1:MAX_RULES]]:
            print(f"\nAlso: {', '.join(others)}{', …' if found[MAX_RULES:] else ''}")
    return 0


def run_cards(args: Namespace) -> int:
    from nimblebuilder.exchange.content.sources import as_text as decoded
    from nimblebuilder.exchange.content.stat_blocks import creatures_in
    from nimblebuilder.sheet.lookup import Lookup
    from nimblebuilder.sheet.pdf import render_cards
    from nimblebuilder.sheet.rulebook import article_of

    character = blank_character(_library(args), args.variant, args.edition)
    lookup, articles = Lookup(character), []
    for name in args.names:
        if found := [topic for topic in lookup.search(name) if fold(name) in topic.names]:
            articles.append(lookup.article(found[0]))
        elif os.path.isfile(name):
            pasted = creatures_in(decoded(read_bytes(Path(name)), name), name, character.build.edition)
            articles += [article_of(character, entry) for entry in pasted]
        else:
            raise unknown_name("rule or file", name, [topic.name for topic in lookup.topics])
    made = render_cards(character, articles, args.paper)
    _warn(args.output, save_file(args.output, made.data, FileKind.PDF), *made.warnings)
    return 0


def run_odds(args: Namespace) -> int:
    from nimblebuilder.play.odds import armors, targets
    from nimblebuilder.play.primary import primary_odds

    if args.advantage < 0 or args.disadvantage < 0:
        raise InputError("--advantage and --disadvantage count stacks, from 0 up.")
    dice, library = parse_dice(args.dice), _library(args)
    tables = (blank_character(library, variant) for variant in library.variants)
    rules = next((table for table in tables if table.stats.get(Stat.PRIMARY_DIE)), None)
    if rules is None:
        raise InputError("No installed variant rolls a Primary Die.")
    odds = primary_odds(dice, args.advantage - args.disadvantage, armors(rules))
    if args.format == "json":
        _print_json(
            {
                "miss": float(odds.miss),
                "crit": float(odds.crit),
                "mean": {k: round(float(v), 6) for k, v in odds.mean.items()},
            }
        )
    else:
        print(f"{dice}: misses {float(odds.miss):.1%}, crits {float(odds.crit):.1%}")
        for target in targets(rules):
            print(f"  mean damage against {target.name.lower()} armor: {float(odds.mean[target.id]):.3f}")
    return 0


def run_turn(args: Namespace) -> int:
    from nimblebuilder.play.steps import END_OF_TURN, turn_steps
    from nimblebuilder.play.turn import Turn, cost_in_words

    table, steps = turn_steps(_read(args.file, _library(args), args.variant)[0][0], args.steps)
    turn, allowance = table.turn or Turn(), table.player.allowance
    if args.format == "json":
        left = {"left": turn.left(allowance), "feet_left": turn.feet_left(allowance), "next_turn_owes": turn.debt}
        _print_json({"steps": [asdict(step) for step in steps], **left})
    else:
        for step in steps:
            words = "reactions come next" if step is END_OF_TURN else ", ".join(cost_in_words(step, allowance.unit))
            print(f"{step.name}: {f'refused. {step.refused}' if step.refused else words or 'done'}")
        print(turn.status(allowance))
    return int(any(step.refused for step in steps))


def run_play(args: Namespace) -> int:
    """All of the steps are saved, or none."""
    from nimblebuilder.play.companions import as_themselves
    from nimblebuilder.play.rolls import roll_text
    from nimblebuilder.play.steps import play_step

    found = _read(args.file, _library(args))
    if kind_of_file(args.file) != FileKind.CHARACTER:
        raise InputError("is a sheet, which play cannot be saved in. Open it in the window, and save it", args.file)
    table, rng = Table.of(found[0][0]), random.Random(args.seed)
    for step in args.steps:
        try:
            table = play_step(table, step, lambda sides: rng.randint(1, sides))
        except RefusedError as refusal:
            print(f"nimblebuilder: {step} is refused. {refusal} Nothing was changed.", file=sys.stderr)
            return 1
    table = as_themselves(table)
    _warn(args.file, write_build(replace(with_homebrew(table.character), play=table.state), args.file))
    lines = [" ".join([str(note), *(f"{roll_text(roll)}." for roll in note.rolls)]) for note in table.log]
    if args.format == "json":
        _print_json({"log": lines, "play": play_as_json(table)})
    else:
        print("\n".join(lines))
    return 0


def run_import(args: Namespace) -> int:
    from nimblebuilder.exchange.characters.importer import import_file

    library = _library(args)
    if len(args.files) > 1:
        return _import_party(args, library)
    imported = import_file(args.files[0], library, args.variant, args.edition)
    _warn(args.output, write_build(with_homebrew(imported.character), args.output))
    if args.format == "json":
        _print_json(imported.report.as_json())
    else:
        print(imported.report)
    return 0


def _import_party(args: Namespace, library: Library) -> int:
    """Into a folder, each under a name that no file there has. One bad file does not stop the rest."""
    from nimblebuilder.exchange.characters.importer import import_file

    if args.output.is_file() or args.output.suffix.lower() == ".json":
        raise InputError("should be a folder, as there are several characters to import", args.output)
    done = []
    for path in args.files:
        try:
            imported = import_file(path, library, args.variant, args.edition)
            output = free_path(make_folder(args.output), imported.character.name, ".json")
            _warn(output, write_build(with_homebrew(imported.character), output))
        except InputError as error:
            print(f"nimblebuilder: {error if error.file else f'{path}: {error}'}", file=sys.stderr)
            continue
        done.append({"file": str(path), "output": str(output), **imported.report.as_json()})
        if args.format != "json":
            print(f"{path}: saved as {output}\n{imported.report}\n")
    if args.format == "json":
        _print_json(done)
    return 0 if len(done) == len(args.files) else 2


def run_import_pack(args: Namespace) -> int:
    from nimblebuilder.exchange.content.importer import import_content, save_imported
    from nimblebuilder.exchange.content.sources import sources_in
    from nimblebuilder.packs.draft import Draft

    path = args.output
    if path.exists() and kind_of_file(path) == FileKind.PACK:
        into = Draft.read(path)
    else:
        into = Draft.new(path.stem, [], [pack.id for pack in built_in_packs()])
    imported = import_content(sources_in(args.paths), args.edition, into, book=args.book)
    _warn(path, save_imported(imported.draft, path))
    for fault in imported.harvest.faults:
        print(fault, file=sys.stderr)
    if args.format == "json":
        _print_json(imported.as_json())
    else:
        for title, lines in imported.sections.items():
            if lines and lines is not imported.harvest.faults:
                print(f"{title}:", *lines, sep="\n  ")
        print(f"{path}: {imported.headline}")
    return 0


RUN: dict[str, Callable[[Namespace], int]] = {
    "new": run_new,
    "show": run_show,
    "check": run_check,
    "export": run_export,
    "party": run_party,
    "list": run_list,
    "rule": run_rule,
    "cards": run_cards,
    "odds": run_odds,
    "turn": run_turn,
    "play": run_play,
    "import": run_import,
    "import-pack": run_import_pack,
}
