"""Feats, features, spells and proficiencies that a character has outside any choice."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.choices import without_stale_answers
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import EXTRA_KINDS, Kind, Tag
from nimblebuilder.rules import Character


def can_be_extra(entry: Entry) -> bool:
    """An item stands for training in it, so it has to be a plain weapon or a tool."""
    if entry.kind == Kind.ITEM:
        return Tag.MAGIC not in entry.tags and bool(entry.gear.weapon or Tag.TOOL in entry.tags)
    return entry.kind in EXTRA_KINDS and entry.kind not in (Kind.OPTION, Kind.RULING)


def extras_on_offer(character: Character) -> list[Entry]:
    offered = [entry for kind in EXTRA_KINDS for entry in character.catalog.offered(kind)]
    return [entry for entry in (*offered, *character.invented) if can_be_extra(entry)]


def add_extra(character: Character, entry: Entry) -> Build:
    return replace(character.build, extras=(*character.build.extras, entry.key))


def remove_extra(character: Character, entry: Entry) -> Build:
    """The last one, if it was added more than once."""
    refs = list(character.build.extras)
    del refs[max(index for index, ref in enumerate(refs) if character.entry(ref) is entry)]
    return without_stale_answers(character, replace(character.build, extras=tuple(refs)))
