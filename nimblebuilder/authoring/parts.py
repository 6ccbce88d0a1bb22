"""New entries, and the features and options that belong to one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from nimblebuilder.authoring import slots
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.lines import FEATURE, tags_of
from nimblebuilder.authoring.matches import GalleryMatch, matches_of, new_match, with_match
from nimblebuilder.authoring.vocabulary import EntryForm, SlotType, forms, gallery
from nimblebuilder.entries.copying import copies
from nimblebuilder.entries.renaming import ids_in
from nimblebuilder.entries.texts import with_texts_changed
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose
from nimblebuilder.model.words import COUNTS_AS, OWN, Kind
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft, field_of, new_id, put
from nimblebuilder.packs.loading.syntax import fields

_NOT_COPIED = ("aliases", "former_ids", "replaces", "title", "book", "offered_if", "x-imported")


def free_id(name: str, checked: CheckedDraft) -> str:
    return new_id(name, checked.draft.ids | checked.catalog.ids)


def blank(form: EntryForm, name: str, checked: CheckedDraft) -> Json:
    data = {"id": free_id(name, checked), "kind": "", "name": name, **form.starts}
    for more in form.more:
        data |= more.adds if more.only in checked.catalog.packs else {}
    return data


def forms_for(checked: CheckedDraft) -> list[EntryForm]:
    """Those that make a new entry, in the pack's game."""
    return [form for form in forms().values() if form.starts and form.only in ("", *checked.catalog.packs)]


def index_of(draft: PackDraft, entry_id: str) -> int | None:
    return next((n for n, entry in enumerate(draft.entries) if field_of(entry.data, "id") == entry_id), None)


def subclass_level(context: Context) -> int:
    """The level at which the entry's class picks a subclass; 1 for any other entry."""
    klass = context.entry(context.data.get("parent"))
    asking = context.catalog.rules_of(klass, Choose) if klass else ()
    return next((rule.level for rule in asking if Kind.SUBCLASS in rule.options.terms), 1)


def given_feature(ref: str, level: int, context: Context) -> GalleryMatch:
    return new_match(gallery().effect(FEATURE), {"entries": [ref]}, context, level if level > 1 else 0)


def with_feature(context: Context, index: int, feature: Json, level: int, old: GalleryMatch | None = None) -> PackDraft:
    """The entry at the index gives the feature, which is added last."""
    data, matches = context.data, matches_of(context.data, context)
    old = next((match for match in matches if old and match.rules == old.rules), None)
    owner = with_match(data, matches, old, given_feature(feature["id"], level, context))
    return context.checked.draft.with_entry(index, owner).adding(feature)


def own_copy(entry: Entry, checked: CheckedDraft) -> Json:
    data = {name: value for name, value in entry.source.items() if name not in _NOT_COPIED}
    return {**data, "id": free_id(entry.name, checked)}


def options_tag(match: GalleryMatch) -> str:
    """The tag of the options that the match offers, if they are the entry's own."""
    own = (slot for slot in match.effect.slots if slot.type == SlotType.LIST) if match.effect else ()
    return next((match.values[slot.id] for slot in own), "")


def new_option(name: str, match: GalleryMatch, context: Context) -> Json:
    assert match.effect
    data: Json = {"id": free_id(name, context.checked), "kind": Kind.TALENT.value, "name": name}
    data["tags"] = [options_tag(match)]
    if not match.effect.option_effect:
        return data
    effect = gallery().effect(match.effect.option_effect)
    values = {slot.id: slots.usual_value(slot, context) for slot in effect.slots} | {"pool": context.data["id"]}
    return {**data, "rules": list(new_match(effect, values, context).rules)}


def with_placeholder_replaced(entries: Sequence[Json], old: str, new: str) -> list[Json]:
    """The entries with an id changed in all their text.

    For an id so odd that it stands nowhere but where it is meant: in references, tags and the names of stats.
    """

    def change(_: str, text: str) -> str:
        return text.replace(old, new).replace(stat_name(old), stat_name(new))

    return [with_texts_changed(data, (), change) for data in entries]


def replaced_by(checked: CheckedDraft, index: int, entries: Sequence[Json], kept: Json) -> PackDraft:
    """The first takes the place of the entry at the index, with what is `kept` of that one. The rest are added."""
    main, *others = entries
    tags = list(dict.fromkeys([*tags_of(main), *kept.get("tags", ())]))
    return checked.draft.with_entry(index, put({**main, **kept}, ("tags",), tags or None)).adding(*others)


def started_from(checked: CheckedDraft, index: int, original: Entry, kept: Json) -> PackDraft:
    """A copy takes the place of the entry at the index, and keeps its id."""
    own = checked.draft.entries[index].data
    *features, main = copies(checked, original, field_of(own, "name") or original.name, own["id"])
    main = {name: value for name, value in main.items() if name not in _NOT_COPIED}
    if original.kind == Kind.ANCESTRY and not original.parent:
        main["tags"] = [*tags_of(main), COUNTS_AS + original.id]
    elif original.kind == Kind.ITEM and (original.gear.weapon or original.gear.slot):
        main["tags"] = [*tags_of(main), original.id]
    return replace(replaced_by(checked, index, [main, *features], kept), head=checked.requiring(original).head)


def with_parts(entry: Entry, others: Sequence[Entry]) -> list[Entry]:
    """The entry, and those of the others that it gives or offers, and theirs."""
    found = [entry]
    for owner in found:
        words = ids_in({"rules": owner.source.get("rules", [])})
        own_list = {tag for tag in words if tag.startswith(f"{owner.id}-")}
        found += [e for e in others if e not in found and (e.id in words or not own_list.isdisjoint(e.own_tags))]
    return found


def with_new_ids(entries: Sequence[Json], ids: Mapping[str, str]) -> list[Json]:
    """Invented entries as a pack holds them. `ids` has the new id of each."""
    moved = []
    for data in entries:
        for path, kind, ref in list(fields(data)):
            if kind == "reference" and (old := ref.removeprefix(f"{OWN}:")) in ids:
                data = put(data, path, ids[old])
        moved.append({**data, "id": ids[data["id"]]})
    return moved
