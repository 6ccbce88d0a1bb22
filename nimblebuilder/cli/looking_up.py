"""List entries, and look up rules."""

from __future__ import annotations

from argparse import Namespace

from nimblebuilder.cli.report import body_as_json
from nimblebuilder.cli.shared import blank_character, library_for, print_json
from nimblebuilder.files import Json
from nimblebuilder.gm.bestiary import xp_of
from nimblebuilder.model.effects import Spell
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.dice import Dice, DiceError, parse_dice
from nimblebuilder.notation.formula import fill
from nimblebuilder.notation.units import in_units
from nimblebuilder.packs.loading.catalog import unknown_name
from nimblebuilder.rulebook.articles import as_plain_text, creature_article
from nimblebuilder.rulebook.lookup import Lookup
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import Creature
from nimblebuilder.rules.records import Held
from nimblebuilder.snapshot.creatures import creature_facts

MAX_RULES = 20


def run_list(args: Namespace) -> int:
    library = library_for(args)
    character = blank_character(library, args.variant, args.edition)
    entries: list[Entry] = (
        list(library.variants.values()) if args.kind == Kind.VARIANT else character.catalog.offered(args.kind)
    )
    entries.sort(key=lambda entry: entry.name.casefold())
    rows = [_entry_as_json(entry, character) for entry in entries]
    if args.format == "json":
        print_json(rows)
    else:
        width = min(32, max((len(row["name"]) for row in rows), default=0))
        print("".join(f"{row['name']:{width}}  {row['summary']}\n" for row in rows), end="")
    return 0


def _entry_as_json(entry: Entry, character: Character) -> Json:
    summary = character.plain_summary(entry)
    row: Json = {"id": entry.id, "name": entry.name, "summary": summary, "pack": entry.pack}
    row["gist"] = character.plain_gist(entry)
    row |= {"description": character.description(entry) or summary, "book": entry.book or None}
    if entry.kind == Kind.SPELL:
        spell = entry.spell
        row |= {"level": spell.level, "takes": str(spell.takes or "action"), "range": entry.in_words(spell.range or "")}
        row |= {"save": spell.save, "damage": _first_dice(spell), "concentration": spell.needs_concentration}
    if block := entry.block:
        creature = creature_facts(Creature(character, Held(entry)))
        row |= body_as_json(creature.own)
        row["description"] = as_plain_text(creature_article(character, creature))
        row |= {"cr": block.challenge if block.cr != "" else None, "size": block.size, "type": block.type}
        row["xp"] = xp_of(character, block)
    return row


def _first_dice(spell: Spell) -> str | None:
    """A cantrip's are as at level 1."""
    try:
        dice = parse_dice(fill(str(spell.damage or 0), lambda _: 1))
    except DiceError:
        return None
    return str(Dice(dice.groups[:1])) if dice.groups else None


def run_rule(args: Namespace) -> int:
    typed = " ".join(args.words)
    lookup = Lookup(blank_character(library_for(args), args.variant, args.edition))
    if not (found := lookup.search(typed)):
        raise unknown_name("rule", typed, [topic.name for topic in lookup.topics])
    if args.format == "json":
        shown = found[:MAX_RULES]
        print_json([{"name": t.name, "kind": t.sort.lower(), "text": as_plain_text(lookup.article(t))} for t in shown])
    else:
        print(f"{found[0].name} ({found[0].sort.lower()})\n{in_units(as_plain_text(lookup.article(found[0])))}")
        if others := [f"{topic.name} ({topic.sort.lower()})" for topic in found[1:MAX_RULES]]:
            print(f"\nAlso: {', '.join(others)}{', …' if found[MAX_RULES:] else ''}")
    return 0


RUN = {"list": run_list, "rule": run_rule}
