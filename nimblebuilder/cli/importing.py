"""Bring in characters and books."""

from __future__ import annotations

import sys
from argparse import Namespace

from nimblebuilder.builds.store import write_build
from nimblebuilder.cli.shared import library_for, print_json, warn
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.files import InputError, make_folder
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.library import Library, built_in_packs
from nimblebuilder.storage.kinds import FileKind, kind_of_file
from nimblebuilder.storage.locking import locked
from nimblebuilder.storage.names import free_path


def run_import(args: Namespace) -> int:
    from nimblebuilder.exchange.character_import import import_file

    library = library_for(args)
    if len(args.files) > 1:
        return _import_party(args, library)
    imported = import_file(args.files[0], library, args.variant, args.edition)
    warn(args.output, write_build(with_homebrew(imported.character), args.output))
    if args.format == "json":
        print_json(imported.report.as_json())
    else:
        print(imported.report)
    return 0


def _import_party(args: Namespace, library: Library) -> int:
    """Into a folder, each under a name that no file there has. One bad file does not stop the rest."""
    from nimblebuilder.exchange.character_import import import_file

    if args.output.is_file() or args.output.suffix.lower() == ".json":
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
        done.append({"file": str(path), "output": str(output), **imported.report.as_json()})
        if args.format != "json":
            print(f"{path}: saved as {output}\n{imported.report}\n")
    if args.format == "json":
        print_json(done)
    return 0 if len(done) == len(args.files) else 2


def run_import_pack(args: Namespace) -> int:
    from nimblebuilder.exchange.content_import import import_content, save_imported
    from nimblebuilder.exchange.sources import sources_in

    path = args.output
    with locked(path):
        if path.exists() and kind_of_file(path) == FileKind.PACK:
            into = PackDraft.read(path)
        else:
            into = PackDraft.new(path.stem, [], [pack.id for pack in built_in_packs()])
        imported = import_content(sources_in(args.paths), args.edition, into, book=args.book)
        warn(path, save_imported(imported.draft, path))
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
