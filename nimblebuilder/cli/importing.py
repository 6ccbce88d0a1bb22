"""Bring in characters and books."""

from __future__ import annotations

import sys
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from nimblebuilder.builds.store import write_build
from nimblebuilder.cli.shared import library_for, print_json, tell, warn
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_file
from nimblebuilder.files import InputError, make_folder
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.library import Library, built_in_packs
from nimblebuilder.problems import Severity
from nimblebuilder.storage.kinds import FileKind, kind_of_file
from nimblebuilder.storage.locking import locked
from nimblebuilder.storage.names import free_path


def run_import(args: Namespace) -> int:
    from nimblebuilder.exchange.character_import import import_file

    if not (args.output or args.into):
        raise InputError("import needs -o PATH for a new character, or --into HERO.json to update one.")
    library = library_for(args)
    if args.into:
        return _import_into(args, library)
    if len(args.files) > 1:
        return _import_party(args, library)
    imported = import_file(args.files[0], library, args.variant, args.edition)
    warn(args.output, write_build(with_homebrew(imported.character), args.output))
    if args.format == "json":
        print_json(imported.report.as_printed_json())
    else:
        print(imported.report)
    return 0


def _import_into(args: Namespace, library: Library) -> int:
    """With -o, the character's own file is left as it is."""
    from nimblebuilder.exchange.character_import import update_from
    from nimblebuilder.exchange.registry import read_foreign
    from nimblebuilder.exchange.updating.recognising import likeness
    from nimblebuilder.exchange.updating.wording import what_changed

    if len(args.files) > 1:
        raise InputError("--into takes one file to import.")
    if args.variant or args.edition:
        raise InputError("--into keeps the character's variant and edition, so it takes neither option.")
    foreign, output = read_foreign(args.files[0]), args.output or args.into
    with locked(args.into):
        opened = open_file(args.into, library)[0]
        if kind_of_file(args.into) != FileKind.CHARACTER:
            raise InputError("is a sheet, which cannot be updated. Open it in the window, and save it", args.into)
        tell(args.into, [notice for notice in opened.notices if notice.severity != Severity.NOTE])
        before = opened.character
        if not likeness(foreign, before.build):
            names = f'"{before.name[:80]}", and {args.files[0]} is of "{foreign.name[:80]}"'
            raise InputError(f"is {names}, who is someone else. Import that with -o, as a new character", args.into)
        update = update_from(foreign, before, args.files[0].name)
        after = update.merged()
        if after.build != before.build or args.output:
            warn(output, write_build(with_homebrew(after), output))
    changed, clashes = what_changed(before, after), [*map(str, update.clashes)]
    report = update.fresh.build.import_report
    assert report
    if args.format == "json":
        print_json({"changed": changed, "clashes": clashes, **report.as_printed_json()})
        return 0
    print(f"Changed ({len(changed)})", *changed, sep="\n  ")
    if clashes:
        print(f"Changed on both sides, and kept as it is here ({len(clashes)})", *clashes, sep="\n  ")
    print(report)
    return 0


def _import_party(args: Namespace, library: Library) -> int:
    """Into a folder, each under a name that no file there has. One bad file does not stop the rest."""
    from nimblebuilder.exchange.character_import import import_file

    if args.output.is_file() or args.output.suffix.lower() in (".json", ".nimble"):
        raise InputError("should be a folder, as there are several characters to import", args.output)
    done = []
    for path in args.files:
        try:
            imported = import_file(path, library, args.variant, args.edition)
            output = free_path(make_folder(args.output), imported.character.name, ".json")
            warn(output, write_build(with_homebrew(imported.character), output))
        except InputError as error:
            print(f"nimblebuilder: {error if error.file else f'{path}: {error}'}", file=sys.stderr)
            continue
        done.append({"file": str(path), "output": str(output), **imported.report.as_printed_json()})
        if args.format != "json":
            print(f"{path}: saved as {output}\n{imported.report}\n")
    if args.format == "json":
        print_json(done)
    return 0 if len(done) == len(args.files) else 2


def _draft_at(path: Path) -> PackDraft:
    if path.exists() and kind_of_file(path) == FileKind.PACK:
        return PackDraft.read(path)
    return PackDraft.new(path.stem, [], [pack.id for pack in built_in_packs()])


def run_import_pack(args: Namespace) -> int:
    """For both editions there are two packs, and the report is of the first."""
    from nimblebuilder.exchange.content_import import OtherEditionError, import_content, save_imported
    from nimblebuilder.exchange.other_edition import OtherEdition, Request
    from nimblebuilder.exchange.sources import sources_in

    packs = {args.edition: args.output}
    if args.edition == "both":
        if args.output.is_dir():
            raise InputError("is a folder. For both editions, name a file, such as books.json", args.output)
        editions = sorted(pack.edition for pack in built_in_packs() if pack.edition)
        packs = {each: args.output.with_name(f"{args.output.stem}-{each}{args.output.suffix}") for each in editions}
    (edition, path), *more = packs.items()
    with ExitStack() as stack:
        for each in packs.values():
            stack.enter_context(locked(each))
        others = {at: OtherEdition(Request(args.paths, "", each, _draft_at(at), args.book)) for each, at in more}
        try:
            imported = import_content(sources_in(args.paths), edition, _draft_at(path), book=args.book)
        except OtherEditionError:
            if not more:
                raise
            (edition, path), others = more[0], {}
            imported = import_content(sources_in(args.paths), edition, _draft_at(path), book=args.book)
        warn(path, save_imported(imported.draft, path))
        for at, other in others.items():
            result = other.result()
            warn(at, save_imported(result.draft, at) if result.draft else "")
            print(f"{at}: {result.headline}", file=sys.stderr)
    for fault in imported.batch.faults:
        print(fault, file=sys.stderr)
    if args.format == "json":
        print_json(imported.as_json())
    else:
        for title, lines in imported.sections.items():
            if lines and lines is not imported.batch.faults:
                print(f"{title}:", *lines, sep="\n  ")
        print(f"{path}: {imported.headline}")
    return 0


RUN = {"import": run_import, "import-pack": run_import_pack}
