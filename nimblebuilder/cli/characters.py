"""Make, show and check."""

from __future__ import annotations

from argparse import Namespace

from nimblebuilder.builds.store import write_build
from nimblebuilder.cli.make import make, namesakes
from nimblebuilder.cli.report import as_json
from nimblebuilder.cli.shared import as_played, library_for, print_json, read_characters, tell, warn
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.files import InputError
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import is_pack, read_pack
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot


def run_new(args: Namespace) -> int:
    character = make(args, library_for(args))
    tell(args.output, namesakes(args, character))
    warn(args.output, write_build(with_homebrew(character), args.output))
    tell(args.output, character.problems)
    return 0


def run_show(args: Namespace) -> int:
    found = read_characters(args.file, library_for(args), args.variant)
    if args.format == "json":
        reports = [as_json(Snapshot(as_played(character)), problems) for character, problems in found]
        print_json(reports[0] if len(reports) == 1 else reports)
    else:
        shown = (as_played(character) if args.as_played else character for character, _ in found)
        print(
            "\n".join(as_text(compose(Snapshot(character)), args.format == "markdown") for character in shown), end=""
        )
    for _, problems in found:
        tell(args.file, problems)
    return 0


def run_check(args: Namespace) -> int:
    library, findings, unreadable = Library.load(args.pack), list[Problem](), False
    packs, characters = [], []
    for path in args.paths:
        try:
            if is_pack(path):
                packs.append(read_pack(path))
            else:
                characters.append(path)
        except InputError as error:
            findings.append(Problem.of(error))
            unreadable = True
    library = library.with_extra(packs)
    findings += [finding for pack in packs for finding in review(pack, library)]
    for path in characters:
        try:
            findings += [
                Problem(str(p), p.severity, file=str(path))
                for _, problems in read_characters(path, library)
                for p in problems
            ]
        except InputError as error:
            findings.append(Problem.of(error))
            unreadable = True
    if args.format == "json":
        print_json([{"file": f.file, "severity": f.severity, "message": f.message} for f in findings])
    else:
        print("\n".join(f"{f.file}: {f.severity}: {f.message}" for f in findings) or "No problems found.")
    return 2 if unreadable else int(any(finding.severity == Severity.ERROR for finding in findings))


RUN = {"new": run_new, "show": run_show, "check": run_check}
