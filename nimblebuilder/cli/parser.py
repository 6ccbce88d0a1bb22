"""The arguments of each command."""

from __future__ import annotations

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from nimblebuilder import __version__

COMMANDS = {
    "new": "make a character",
    "show": "print a character as text, Markdown or JSON",
    "check": "check characters or packs",
    "export": "write a PDF with one page for each character",
    "party": "write the GM's page for some characters, or make a whole party",
    "encounter": "weigh a party against foes, and write the fight's page",
    "list": "list the entries of one kind",
    "rule": "look up any rule, in full",
    "cards": "write a PDF of cards for any creatures, spells, features or items",
    "booklet": "write a pack as a PDF that a table can read",
    "odds": "exact Nimble odds for some dice",
    "turn": "cost a turn, such as: dagger dagger move",
    "play": "take steps of play and save them, such as: damage:7 cast:Bless rest:long",
    "import": "convert or update characters from other tools and from fillable sheets",
    "import-pack": "make a pack from Aurora or Fight Club XML, 5etools JSON, book text or a spreadsheet",
}
_ATTACH_ALL = "make a backup: the PDF carries the whole character, with notes, hidden entries and book text"
KINDS = (
    "ancestry",
    "background",
    "class",
    "subclass",
    "talent",
    "spell",
    "item",
    "option",
    "module",
    "ruling",
    "variant",
    "condition",
    "effect",
    "creature",
    "term",
)


def _word(text: str) -> str:
    return text.strip().lower()


def parser(command: str) -> ArgumentParser:
    """The options of one command, or of opening the window if there is none."""
    listing = "\n".join(f"  {name:13}{summary}" for name, summary in COMMANDS.items())
    made = ArgumentParser(
        prog=f"nimblebuilder {command}".strip(),
        description=COMMANDS.get(command, "With no command, open the builder."),
        epilog=None if command else f"commands (each has its own --help):\n{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    add = made.add_argument

    def formats(*names: str) -> None:
        add("--format", type=_word, choices=names, default=names[0])

    add("--pack", type=Path, action="append", default=[], metavar="PATH", help="load an extra pack; repeatable")
    if command in ("new", "list", "rule", "cards", "booklet", "show", "export", "party", "encounter", "turn", "import"):
        add("--variant", default="", help="rules-light, nimble, six-seconds, classic, or one from a pack")
    if command in ("new", "list", "rule", "cards", "party", "import-pack"):
        add(
            "--edition",
            type=_word,
            default="",
            help="2014 (the default) or 2024" + ", or both" * (command == "import-pack"),
        )
    if command in ("rule", "cards", "booklet", "show", "export", "party", "encounter"):
        add(
            "--units", type=_word, choices=("imperial", "metric"), help="for sheets, cards and text; JSON stays in feet"
        )
    match command:
        case "":
            add("files", type=Path, nargs="*", metavar="FILE", help="characters to open")
            add("--version", action="version", version=f"Nimble Builder {__version__}")
        case "new":
            add("-o", "--output", type=Path, required=True, metavar="FILE")
            add("--name", default="")
            add("--ancestry", help="a subrace's name selects its parent too")
            add("--background")
            add(
                "--class",
                dest="classes",
                action="append",
                default=[],
                metavar="NAME[:LEVEL]",
                help="repeat it to multiclass",
            )
            add("--abilities", metavar="str=15,dex=14,...", help="scores before bonuses; in rules-light, the modifiers")
            add(
                "--pick",
                action="append",
                default=[],
                metavar="NAME",
                help="answer the first open choice that offers it",
            )
            add(
                "--equip", action="append", default=[], metavar="NAME", help="add an item, and wear, wield or attune it"
            )
            add(
                "--extra",
                action="append",
                default=[],
                metavar="NAME",
                help="add a feat, feature, spell, proficiency or creature outside any choice",
            )
            add("--module", action="append", default=[], metavar="ID=on|off")
            add("--portrait", type=Path, metavar="PICTURE")
            add("--fill", action="store_true", help="answer every remaining choice")
            add("--seed", type=int, help="the same seed gives the same character")
        case "show":
            add("file", type=Path, metavar="FILE")
            add("--as-played", action="store_true", help="with the effects that are on, as JSON always is")
            formats("text", "markdown", "json")
        case "check":
            add("paths", type=Path, nargs="+", metavar="PATH")
            formats("text", "json")
        case "export":
            add("files", type=Path, nargs="*", metavar="FILE")
            add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .pdf, or a .html for a phone")
            add("--to", type=_word, choices=("pdf", "phone", "foundry"), help="for several files, OUT is a folder")
            add("--paper", type=_word, choices=("letter", "a4"))
            add("--style", type=_word, choices=("color", "ink-saving"))
            add("--layout", type=_word, choices=("one-page", "two-pages", "large-print"))
            add("--reference", action="store_true", default=None, help="add pages with everything in full")
            add("--cards", action="store_true", help="add a card for each spell, feature, magic item and creature")
            add("--no-rules", action="store_true", help="leave off the variant's rules in brief")
            add("--as-played", action="store_true", help="with present hit points, spent uses and effects")
            add("--attach-all", action="store_true", help=_ATTACH_ALL)
            add("--blank", action="store_true", help="a sheet to fill in by hand; needs no FILE")
            formats("text", "json")
        case "encounter":
            add("files", type=Path, nargs="+", metavar="FILE")
            add("--foe", dest="foes", action="append", required=True, metavar="NAME[:COUNT]", help="repeatable")
            add("-o", "--output", type=Path, metavar="OUT.pdf")
            add("--name", default="", help="the page's title")
            add("--paper", type=_word, choices=("letter", "a4"))
            formats("text", "json")
        case "party":
            add("files", type=Path, nargs="*", metavar="FILE")
            add("-o", "--output", type=Path, required=True, metavar="OUT.pdf")
            add("--name", default="The party", help="the page's title")
            add("--paper", type=_word, choices=("letter", "a4"))
            add("--style", type=_word, choices=("color", "ink-saving"))
            add("--layout", type=_word, choices=("one-page", "two-pages", "large-print"))
            add("--sheets", action="store_true", help="add each character's sheet")
            add("--cards", action="store_true", help="add each character's sheet and cards")
            add("--attach-all", action="store_true", help=f"{_ATTACH_ALL}; adds the sheets")
            add("--make", type=int, metavar="N", help="make up to 8 new characters, and add their sheets")
            add("--level", type=int, default=1, help="of those that are made")
            add("--seed", type=int, help="the same seed makes the same party")
        case "list":
            add("kind", type=_word, choices=KINDS, metavar="KIND", help=", ".join(KINDS))
            formats("text", "json")
        case "rule":
            add("words", nargs="+", metavar="WORD", help="a name, or any words of the rule")
            formats("text", "json")
        case "booklet":
            add("file", type=Path, metavar="PACK")
            add("-o", "--output", type=Path, required=True, metavar="OUT.pdf")
            add("--paper", type=_word, choices=("letter", "a4"), default="letter")
        case "cards":
            add("names", nargs="+", metavar="NAME", help="an entry's name, or a text file with stat blocks in it")
            add("-o", "--output", type=Path, required=True, metavar="OUT.pdf")
            add("--paper", type=_word, choices=("letter", "a4"), default="letter")
        case "odds":
            add("dice", metavar="DICE", help="the first dice hold the Primary Die, as in 1d4+2d6+3")
            add("--advantage", type=int, default=0, metavar="N")
            add("--disadvantage", type=int, default=0, metavar="N")
            formats("text", "json")
        case "turn":
            add("file", type=Path, metavar="FILE")
            add("steps", nargs="+", metavar="STEP", help="a weapon, spell or action; or attack, move, move:FEET, end")
            formats("text", "json")
        case "play":
            add("file", type=Path, metavar="FILE")
            add(
                "steps",
                nargs="+",
                metavar="STEP",
                help="damage:7, heal:3, temp:5, use:NAME, cast:NAME@4, on:NAME, off:NAME, exhaustion:2, hit-die:6, "
                "rest:short, rest:long, use:NAME@CREATURE for a form, or as:CREATURE for a companion",
            )
            add("--seed", type=int, help="the same seed gives the same rolls, as for a wand's charges")
            formats("text", "json")
        case "import":
            add("files", type=Path, nargs="+", metavar="FILE", help="JSON, PDF, XML or .dnd5e, as the tool wrote it")
            add("-o", "--output", type=Path, metavar="PATH", help="a file; for several, a folder")
            add("--into", type=Path, metavar="HERO.json", help="update this character, and print what changed")
            add("--edition", type=_word, default="", help="2014 or 2024, if not the one that the file names")
            formats("text", "json")
        case "import-pack":
            add("paths", type=Path, nargs="+", metavar="PATH", help="a file, a folder or a zip")
            add("-o", "--output", type=Path, required=True, metavar="PACK", help="if it is there, it is updated")
            add("--book", default="", metavar="NAME", help="for text and spreadsheets; else the file's name")
            formats("text", "json")
    return made
