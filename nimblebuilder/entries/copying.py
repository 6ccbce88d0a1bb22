"""Copy an entry under a new name, for a homebrewer to start from."""

from __future__ import annotations

from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.renaming import with_ids_changed, with_stats_renamed
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import COUNTS_AS, Family, Kind
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft, new_id


def with_copy(checked: CheckedDraft, original: Entry, name: str) -> PackDraft:
    """The pack with a copy of the entry added."""
    own_id = new_id(name, checked.draft.ids | checked.catalog.ids)
    return checked.requiring(original).adding(*copies(checked, original, name, own_id))


def copies(checked: CheckedDraft, original: Entry, name: str, own_id: str) -> list[Json]:
    """The copy, after any other entries that it needs. A variant's copy builds on it, and a module's counts as it."""
    if original.kind == Kind.VARIANT:
        modules = list(checked.library.variant(original.id).modules)
        data = EntryDraft(Kind.VARIANT, name, id=own_id, summary=original.summary).as_json()
        return [{**data, "based_on": original.id, "modules": modules}]
    dropped = ("aliases", "former_ids", "replaces", "default")
    data = {field: value for field, value in original.source.items() if field not in dropped}
    data |= {"id": own_id, "name": name}
    if original.kind == Kind.MODULE:
        data["tags"] = [*original.own_tags, COUNTS_AS + original.id]
        data["excludes"] = [*original.module.excludes, original.key]
    return _with_own_features(checked, original, data) if original.kind == Kind.CLASS else [data]


def _with_own_features(checked: CheckedDraft, klass: Entry, data: Json) -> list[Json]:
    """A class's copy gets its own copy of each feature that counts its levels."""
    levels = {Family.CLASS_LEVEL.of(klass.id): Family.CLASS_LEVEL.of(data["id"])}
    features = {
        entry.id: entry.source
        for entry in checked.named_by(klass)
        if with_stats_renamed(entry.source, levels) != entry.source
    }
    ids = {old: new_id(f"{data['id']}-{old}", checked.draft.ids) for old in features}
    return [
        with_ids_changed(with_stats_renamed(source, levels), lambda text: ids.get(text, text))
        for source in (*features.values(), data)
    ]
