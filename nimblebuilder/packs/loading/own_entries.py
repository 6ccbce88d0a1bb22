"""A character's own entries, with the built-in mechanics laid over those that they match."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from nimblebuilder.model.entry import Entry
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.index import owners_among
from nimblebuilder.packs.loading.waking import Match, woken


@lru_cache(maxsize=32)
def in_use(invented: tuple[Entry, ...], catalog: Catalog) -> tuple[Entry, ...]:
    """An entry is the same object each time, as entries are compared by identity."""
    owners = owners_among(invented)
    return tuple(_woken(entry, catalog, tuple(owners.get(entry.id, ()))) for entry in invented)


@lru_cache(maxsize=2000)
def _woken(entry: Entry, catalog: Catalog, owners: tuple[str, ...]) -> Entry:
    return woken(entry, catalog.mechanic_for(entry, owners))


def mechanic_for(entry: Entry, invented: Sequence[Entry], catalog: Catalog) -> Match | None:
    """For any entry, of a pack or of the character's own."""
    return catalog.mechanic_for(entry.as_written, owners_among(invented).get(entry.id, ()))
