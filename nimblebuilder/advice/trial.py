"""A test character that has a given entry, for an author to see it at work."""

from __future__ import annotations

import random
from itertools import chain as chained

from nimblebuilder import editing
from nimblebuilder.advice.fill import fill
from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose, Grant
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import Character, resolve

_GIVEN = (Kind.TALENT, Kind.SPELL, Kind.OPTION, Kind.RULING)


def _sources(entry: Entry, catalog: Catalog) -> list[Entry]:
    """The entry and whatever has to be taken to reach it, the outermost first."""
    chain = [entry]
    for link in chain:
        givers = (
            other
            for kind in ("subclass", "class", "ancestry", "background")
            for other in catalog.of_kind(kind)
            for rule in catalog.rules_of(other, Grant)
            if any(catalog.get(ref, other.pack) is link for ref in rule.entries)
        )
        above = [link.parent, *link.spell.lists]
        source = next(filter(None, (catalog.get(ref, link.pack) for ref in above if ref)), None)
        offerers = (
            other
            for other in catalog.packs[link.pack].entries
            if link.own_tags and not catalog.packs[link.pack].built_in and other.kind != Kind.CLASS
            for rule in catalog.rules_of(other, Choose)
            if Tag.FEAT not in rule.options.terms and rule.options.matches(link.tags)
        )
        source = source or (next(chained(givers, offerers), None) if link.kind == Kind.TALENT else None)
        if source and source not in chain:
            chain.append(source)
    return chain[::-1]


def trial(library: Library, variant: Entry, edition: str, entry: Entry | None, level: int) -> Character:
    """A test character who has the entry.

    It takes the entry as a player would where it can, and is simply given it where it cannot.
    """
    game = library.game_of(variant)
    catalog = library.catalog(game, edition)
    entry = catalog.get(entry.key) if entry else None
    chain = _sources(entry, catalog) if entry else []
    classes = [link for link in chain if link.kind == Kind.CLASS] or catalog.of_kind(Kind.CLASS)[:1]
    build = Build(variant.id, edition, "Test character")
    character = resolve(build.with_levels(*(klass.key for klass in classes[:1] for _ in range(level))), library)
    for link in chain:
        choice = next((c for c in character.choices if c.open and character.offers.offers(c, link)), None)
        if link.kind == Kind.MODULE:
            character = resolve(editing.set_module(character, link, True), library)
        elif link.kind == Kind.ITEM:
            character = resolve(editing.add_item(character, catalog.usable(link), wear=True), library)
        elif choice and not character.holds(link):
            character = resolve(editing.pick(character, choice, link), library)
        elif link is chain[0] and link.kind in _GIVEN and not character.holds(link):
            character = resolve(editing.add_extra(character, link), library)
    return resolve(fill(character, random.Random(1)), library)
