"""The commands that write a PDF."""

from __future__ import annotations

import os
import random
from argparse import Namespace
from pathlib import Path

from nimblebuilder.builds.build import CARD_SETS
from nimblebuilder.cli.shared import as_played, blank_character, library_for, print_json, read_all, warn
from nimblebuilder.files import InputError, decoded, read_bytes
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.catalog import unknown_name
from nimblebuilder.rules import Character
from nimblebuilder.sheet.layout.pages import Attach, Options
from nimblebuilder.sheet.layout.portrait import stored_portrait
from nimblebuilder.sheet.output.pdf import render, render_booklet, render_cards, render_party
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.saving import save_file


def _check_portrait(character: Character, path: Path) -> None:
    try:
        if portrait := character.build.portrait:
            stored_portrait(portrait)
    except InputError as error:
        raise InputError(error.message, path, error.place) from error


def _attach(args: Namespace) -> Attach:
    return Attach.ALL if args.attach_all else Attach.WHAT_IS_PRINTED


def run_export(args: Namespace) -> int:
    args.to = args.to or ("phone" if args.output.suffix.lower() in (".html", ".htm") else "pdf")
    if args.to != "pdf":
        from nimblebuilder.cli.sending import run_sending

        return run_sending(args)
    library, characters, sources = library_for(args), [], []
    if not args.files and not args.blank:
        raise InputError("Name at least one character to export, or ask for --blank.")
    for path, character in read_all(args, library):
        characters.append(as_played(character) if args.as_played else character)
        sources.append(path)
        _check_portrait(character, path)
    cards = CARD_SETS if args.cards else None
    options = Options(
        args.paper, args.style, args.reference, args.blank, cards, args.no_rules, _attach(args), args.layout
    )
    export = render(characters or [blank_character(library, args.variant)], options)
    warn(args.output, save_file(args.output, export.data, FileKind.PDF), *export.warnings)
    if args.format == "json":
        each = zip(sources, characters, export.losses, strict=False)  # a blank sheet may have no file
        print_json([{"file": str(path), "name": one.name, **losses.as_json()} for path, one, losses in each])
    return 0


def run_party(args: Namespace) -> int:
    from nimblebuilder.advice.making import MAX_PARTY, make_party

    library, characters = library_for(args), []
    for path, character in read_all(args, library):
        characters.append(character)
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
    cards = CARD_SETS if args.cards else None
    options = Options(args.paper, args.style, cards=cards, attach=_attach(args), layout=args.layout)
    with_sheets = args.sheets or args.cards or args.attach_all or bool(args.make)
    export = render_party(characters, args.name.strip(), options, with_sheets)
    warn(args.output, save_file(args.output, export.data, FileKind.PDF), *export.warnings)
    return 0


def run_cards(args: Namespace) -> int:
    from nimblebuilder.booktext.stat_blocks import creatures_in
    from nimblebuilder.rulebook.book import article_of
    from nimblebuilder.rulebook.lookup import Lookup

    character = blank_character(library_for(args), args.variant, args.edition)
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
    warn(args.output, save_file(args.output, made.data, FileKind.PDF), *made.warnings)
    return 0


def run_booklet(args: Namespace) -> int:
    from nimblebuilder.authoring.booklet import booklet_of
    from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
    from nimblebuilder.packs.drafts.draft import PackDraft
    from nimblebuilder.packs.loading.pack import read_pack

    checked = CheckedDraft(PackDraft.read(read_pack(args.file).path), library_for(args))
    variants = checked.variants or [checked.library.variant()]
    variant = checked.library.variant(args.variant) if args.variant else variants[0]
    if variant not in variants:
        raise InputError(f"is for another game than {variant.name}", args.file)
    made = render_booklet(booklet_of(checked, variant), args.paper)
    warn(args.output, save_file(args.output, made.data, FileKind.PDF), *made.warnings)
    return 0


RUN = {"export": run_export, "party": run_party, "cards": run_cards, "booklet": run_booklet}
