"""The command line. Only the form with no command opens a window or imports Qt."""

from __future__ import annotations

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from nimblebuilder.cli.parser import COMMANDS, parser
from nimblebuilder.files import InputError
from nimblebuilder.notation.dice import DiceError
from nimblebuilder.notation.units import Units, choose_units


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done; 1 an error was found or a step refused; 2 bad usage or an unreadable file."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = list(sys.argv[1:] if argv is None else argv)
    # Options may stand before the command, as in: --pack ours.json list item
    at = next((n for n, word in enumerate(words) if not word.startswith("-") and words[n - 1 : n] != ["--pack"]), None)
    command = words.pop(at).lower() if at is not None and words[at].lower() in COMMANDS else ""
    try:
        status = _run(command, words)
        if sys.stdout:
            sys.stdout.flush()
        return status
    except (InputError, DiceError) as error:
        return _fail(str(error))
    except OSError as error:
        if error.filename:
            return _fail(f"{error.filename}: cannot be used ({error.strerror})")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        return 0 if isinstance(error, BrokenPipeError) else _fail(f"the output cannot be written ({error.strerror})")
    except KeyboardInterrupt:
        return 130


def _fail(message: str) -> int:
    with suppress(OSError):
        print(f"nimblebuilder: {message}", file=sys.stderr)
    return 2


def _run(command: str, words: list[str]) -> int:
    try:
        args = parser(command).parse_intermixed_args(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    choose_units(Units(getattr(args, "units", None) or Units.IMPERIAL))
    return _commands_with(command)[command](args) if command else _open_window(args)


def _commands_with(command: str) -> Mapping[str, Callable[[Namespace], int]]:
    """Only the module that is needed is imported."""
    match command:
        case "export" | "party" | "cards" | "booklet":
            from nimblebuilder.cli.printing import RUN
        case "encounter":
            from nimblebuilder.cli.encounters import RUN
        case "list" | "rule":
            from nimblebuilder.cli.looking_up import RUN
        case "odds" | "turn" | "play":
            from nimblebuilder.cli.playing import RUN
        case "import" | "import-pack":
            from nimblebuilder.cli.importing import RUN
        case _:
            from nimblebuilder.cli.characters import RUN
    return RUN


def _open_window(args: Namespace) -> int:
    from nimblebuilder.gui.shell.launch import launch
    from nimblebuilder.packs.loading.catalog import nearest

    for path in args.files:
        if not os.path.exists(path):
            hint = nearest(str(path), COMMANDS) if not path.suffix else ""
            raise InputError(f"there is no such file or command.{hint}", path)
    return launch(args.files, args.pack)
