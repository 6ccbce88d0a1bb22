"""What stays as text in each imported entry, once the built-in mechanics have had their say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from nimblebuilder.booktext.features import quoted
from nimblebuilder.entries.batch import ImportedEntry
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose, Grant
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.library import Library, built_in_packs
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.packs.loading.stamps import stamped
from nimblebuilder.rules.unapplied import Kin, unapplied_in

_PACK_ID = "just-imported"
_FEW_OPTIONS = 30  # a longer list is no part of the feature that offers it


def settle_unread(made: Sequence[ImportedEntry], entries: Sequence[Json], known: BuiltInIndex) -> None:
    """Each gets the sentences that a character who has it would see marked. Our mechanics answer for all the rest."""
    head = {"id": _PACK_ID, "name": _PACK_ID, "requires": [known.pack_id]}
    pack = Pack(head, Path(_PACK_ID), [(stamped(data), "") for data in entries])
    catalog = Library([*built_in_packs(), pack]).catalog(words().game, known.edition)
    found = {each.entry.id: entry for each in made if (entry := catalog.get(f"{_PACK_ID}:{each.entry.id}"))}
    parts = {entry: _parts_of(entry, catalog) for entry in found.values()}
    givers: defaultdict[Entry, list[Entry]] = defaultdict(list)
    for entry, own in parts.items():
        for part in own:
            givers[part].append(entry)
    for each in made:
        if entry := found.get(each.entry.id):
            further = [part for near in parts[entry] for part in parts.get(near, ())]
            kin = Kin((*parts[entry], *further), tuple(givers[entry][:1]), tuple(catalog.effects_of(entry)))
            marked = [quoted(sentence) for sentence in unapplied_in(entry, kin, catalog)]
            each.unread = marked if entry.woken else [*dict.fromkeys([*each.unread, *marked])]


def _parts_of(entry: Entry, catalog: Catalog) -> list[Entry]:
    granted = [catalog.get(ref, entry.pack) for rule in catalog.rules_of(entry, Grant) for ref in rule.entries]
    for rule in catalog.rules_of(entry, Choose) if entry.kind == Kind.TALENT else ():
        options = [] if rule.for_spells or rule.for_any_feat else catalog.select(rule.options)
        granted += options if len(options) <= _FEW_OPTIONS else []
    return [part for part in granted if part and part.kind in (Kind.TALENT, Kind.OPTION)]
