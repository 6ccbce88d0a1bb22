"""How a class or a subclass casts, learns and prepares its spells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from nimblebuilder.booktext.columns import as_formula
from nimblebuilder.booktext.spells import list_tag
from nimblebuilder.entries import classes
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.rules import CastingDraft, ChooseDraft, RuleDraft, Terms
from nimblebuilder.exchange.fivetools.index import Thing
from nimblebuilder.exchange.fivetools.magic import SpellListConverter
from nimblebuilder.exchange.fivetools.tables import gained, slot_rows
from nimblebuilder.exchange.fivetools.words import fivetools_words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Mode, Tag


def casting_rules(thing: Thing, magic: SpellListConverter, batch: ImportBatch) -> list[RuleDraft]:
    """The rules that make a class or a subclass cast: its slots, and the spells that it learns or prepares."""
    data = thing.data
    if not data.get("spellcastingability") or not ("casterprogression" in data or "cantripprogression" in data):
        return []
    ability = batch.known.abilities[data["spellcastingability"].lower()]
    like = fivetools_words().progressions.get(str(data.get("casterprogression")).lower(), "")
    rows = slot_rows(thing)
    progression = classes.progression(rows, thing.name, batch, like) if rows else like
    class_name = data.get("classname", thing.name)
    short_name = class_name.partition("(")[0].rstrip()
    own = magic.named(data.get("classspells") or data.get("subclassspells") or [])
    spell_list = "|".join(dict.fromkeys([*own, list_tag(short_name), *magic.list_term(class_name).split("|")]))
    rules: list[RuleDraft] = [CastingDraft(ability, progression)]
    for choice in _learned(data, thing.name, spell_list):
        if choice.count and (Tag.CANTRIP in choice.options or progression):
            rules.append(choice)
    ours = batch.known.catalog.get(like) if like else None
    slots = rows or (ours.source["slots"] if ours else [])
    return rules + _prepared(thing.data, short_name, spell_list, slots)


def _learned(data: Json, name: str, spell_list: str) -> Iterator[ChooseDraft]:
    """A choice for each way in which a class may learn spells. Those that this one lacks have an empty count."""

    def choice(what: str, level: str, counts: dict[int, int]) -> ChooseDraft:
        options = [Kind.SPELL, level, spell_list]
        return ChooseDraft(what.replace(" ", "-"), f"{name} {what}", options, classes.by_level(counts), step="spells")

    yield choice("cantrips", Tag.CANTRIP, gained(data.get("cantripprogression", [])))
    known = gained(data.get("spellsknownprogression", []))
    yield replace(choice("spells", Tag.LEVELED, known), max_level="spell_cap", swap=True)
    book = {level: count for level, count in enumerate(data.get("spellsknownprogressionfixed", ()), 1) if count}
    yield replace(choice("spellbook", Tag.LEVELED, book), max_level="spell_cap", terms=Terms(mode=Mode.BOOK))
    for level, spells in data.get("spellsknownprogressionfixedbylevel", {}).items():
        for height, count in spells.items():
            yield choice(f"level {int(height)} spell", f"level-{int(height)}", {int(level): count})


def _prepared(data: Json, name: str, spell_list: str, slots: list[list[int]]) -> list[RuleDraft]:
    if not slots:
        return []
    if formula := data.get("preparedspells"):
        count = re.sub(r"<\$(\w+?)(?:_mod)?\$>", r"\1", formula.replace("<$level$>", "class_level"))
        start = next((level for level, row in enumerate(slots, 1) if any(row)), 1)
    elif table := data.get("preparedspellsprogression"):
        count, start = as_formula(table), min(gained(table))
    else:
        return []
    has_book = any(data.get("spellsknownprogressionfixed", ()))
    return [replace(classes.prepare(name, [] if has_book else [spell_list], count), level=start)]
