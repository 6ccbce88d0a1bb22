"""`export` to a phone or to Foundry."""

from __future__ import annotations

from argparse import Namespace

from nimblebuilder.cli.shared import library_for, print_json, read_all, warn
from nimblebuilder.exchange.sending import Destination
from nimblebuilder.files import InputError, make_folder

_FOR_PAPER = ("paper", "style", "layout", "reference", "cards", "no_rules", "attach_all", "blank")


def run_sending(args: Namespace) -> int:
    destination, library = Destination[args.to.upper()], library_for(args)
    if option := next((name for name in _FOR_PAPER if getattr(args, name)), ""):
        raise InputError(f"--{option.replace('_', '-')} is only for a PDF.")
    if not args.files:
        raise InputError("Name at least one character to export.")
    found = [*read_all(args, library)]
    characters, outputs = [character for _, character in found], [args.output]
    if characters[1:] and args.output.suffix.lower() in (destination.value, ".htm") and not args.output.is_dir():
        raise InputError(
            f"is one file, and each character needs their own. Name a folder, with --to {args.to}", args.output
        )
    if characters[1:] or args.output.is_dir():
        outputs = [*destination.paths_in(make_folder(args.output), characters)]
    for character, output in zip(characters, outputs, strict=True):
        warn(output, *destination.write(character, output))
    if args.format == "json":
        each = zip(found, outputs, strict=True)
        print_json([{"file": str(path), "name": one.name, "output": str(output)} for (path, one), output in each])
    return 0
