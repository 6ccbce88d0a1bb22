"""Delete an entry whole: with the parts that only it has, and from every entry that names it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.inventions import without_entries
from nimblebuilder.entries.renaming import ids_in
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, Kind, Tag
from nimblebuilder.notation.text import cut_to, listed
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft, checked
from nimblebuilder.packs.drafts.draft import EditedEntry, PackDraft, put, value_at
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.packs.loading.syntax import fields

_PARTS = (Kind.TALENT, Kind.OPTION, Kind.PROGRESSION, Kind.RULING)
_OF_A_USE = {*Tag, "quick-action", "once-a-turn"} - {Tag.FEAT}  # tags that put an entry in no list
_GUARDS = {"level", "when", "for", "only", "during", "each"}  # a rule that has nothing else does nothing


@dataclass(frozen=True)
class Deletion:
    """The pack afterwards. `gone` starts with the entry itself, and `mended` are those that named any of them."""

    draft: PackDraft
    gone: list[Entry]
    mended: list[Entry]


def deletion(pack: CheckedDraft, index: int, in_use: Collection[str] = ()) -> Deletion:
    """A part whose key is `in_use` stays. An entry that is faulty, or stands in for another, just goes."""
    target = pack.entries.get(index)
    if target is None or target.replaces:
        return Deletion(pack.draft.with_entry(index, None), [target] if target else [], [])
    names = {entry: ids_in({**entry.source, "id": "", "tags": []}) for entry in pack.entries.values()}
    gone = _with_its_parts(target, names, in_use)
    refs = {ref for entry in gone for ref in (entry.id, entry.key)}
    entries, mended = [], []
    for place, edited in enumerate(pack.draft.entries):
        entry = pack.entries.get(place)
        if entry is None or (entry not in gone and names[entry].isdisjoint(refs)):
            entries.append(edited)
        elif entry not in gone:
            data = _without(entry.source, refs)
            entries.append(edited if data == entry.source else EditedEntry(data, edited.file))
            mended += [] if data == entry.source else [entry]
    return Deletion(replace(pack.draft, entries=tuple(entries)), gone, mended)


def without_orphan(pack: CheckedDraft, part: Entry, in_use: Collection[str] = ()) -> PackDraft:
    """The pack without a feature that has just been taken from its owner, unless anything else leads to it."""
    index = next((place for place, entry in pack.entries.items() if entry.key == part.key), None)
    if index is None or part.key in in_use or not _is_only_a_part(pack.entries[index], ()):
        return pack.draft
    plan = deletion(pack, index, in_use)
    return pack.draft if plan.mended else plan.draft


def _is_only_a_part(entry: Entry, lists: Collection[str]) -> bool:
    """A feat, or an option in a list other than these, is had without any owner."""
    is_listed = any(tag not in lists and tag not in _OF_A_USE for tag in entry.own_tags)
    return entry.kind in _PARTS and not is_listed and Tag.ALWAYS_ON not in entry.tags and not entry.replaces


def _with_its_parts(target: Entry, names: dict[Entry, set[str]], in_use: Collection[str]) -> list[Entry]:
    """Also its subclasses or subraces, and the effects that nothing else starts."""
    gone = [target]
    while True:
        refs = {ref for entry in gone for ref in (entry.id, entry.key)}
        theirs = set[str]().union(*(names[entry] for entry in gone))
        left = [entry for entry in names if entry not in gone]
        only_theirs = theirs.difference(*(names[entry] for entry in left))
        lists = {tag for tag in only_theirs if tag.startswith(tuple(f"{entry.id}-" for entry in gone))}
        more = [
            entry
            for entry in left
            if entry.parent in refs
            or (entry.switch.started_by and refs.issuperset(entry.switch.started_by))
            or (_is_named_by(entry, only_theirs, lists) and _is_only_a_part(entry, lists) and entry.key not in in_use)
        ]
        if not more:
            return gone
        gone += more


def _is_named_by(entry: Entry, words: set[str], lists: set[str]) -> bool:
    return entry.id in words or entry.key in words or not lists.isdisjoint(entry.own_tags)


def _without(data: Json, refs: set[str]) -> Json:
    for path, kind, ref in reversed([*fields(data)]):
        if kind == "reference" and ref in refs:
            data = put(data, path, None)
    rules = [mended for rule in data.get("rules", ()) if (mended := _mended_rule(rule, refs))]
    return dict(put(data, ("rules",), rules or None))


def _mended_rule(rule: Json, refs: set[str]) -> Json | None:
    """None, if it is left with nothing to give, to offer or to apply to."""
    if rule.keys() <= _GUARDS or (isinstance(rule.get("grant"), dict) and not rule["grant"].get("entries")):
        return None
    for path in (("for",), ("choose", "from")):
        if terms := value_at(rule, path):
            kept = ["|".join(tag for tag in term.split("|") if tag.lstrip("!") not in refs) for term in terms]
            if any(not now and not before.startswith("!") for before, now in zip(terms, kept, strict=True)):
                return None
            rule = put(rule, path, [*filter(None, kept)] or None)
    return rule


def without_invention(build: Build, plan: Deletion) -> Build:
    """The character once one of their own entries is deleted."""
    keys = {entry.key for entry in plan.gone}
    if klass := next((entry for entry in plan.gone if any(level.klass == entry.key for level in build.levels)), None):
        raise InputError(f"You have levels in {klass.name}. Choose another class for them first.")
    invented = tuple(entry_from(checked(entry)[0], OWN) for entry in plan.draft.entries)
    return without_entries(replace(build, invented=invented), keys)


def deletion_in_words(plan: Deletion) -> str:
    """What else a deletion does, for the user to agree to."""
    parts = [entry.name for entry in plan.gone[1:] if entry.display != "hidden"]
    with_it = f"These go with it: {cut_to(listed(parts), 600)}." if parts else ""
    mended = f"It is taken out of {cut_to(listed([e.name for e in plan.mended]), 600)}." if plan.mended else ""
    return " ".join(filter(None, [mended, with_it]))
