"""A match must never make a character worse. Whatever the file has working, and a pack's entry has not, is put back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.rules import (
    AS_PROFICIENCY,
    ActionDraft,
    GrantDraft,
    ModifyDraft,
    ResourceDraft,
    RewordDraft,
    RuleDraft,
    has_rule,
)
from nimblebuilder.exchange.foreign.character import Foreign, ForeignItem
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.exchange.reconcile.weapons import attack_with
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import Grant, Modify
from nimblebuilder.model.words import CORE_KINDS, OWN, Family, Kind, Tag
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.uses import Use


def restore(work: Reconstruction) -> None:
    foreign = work.foreign
    origins = (foreign.ancestry, foreign.background, *(klass.subclass for klass in foreign.classes))
    for thing in filter(None, (*origins, *foreign.features, *foreign.items)):
        if found := work.entries.get(thing) or work.parts.get(thing):
            _restore(work, thing, work.character.entry(found.key) or found)
    for thing in (*foreign.features, *foreign.spells):
        if entry := work.entries.get(thing):
            for rule in thing.own_rules:
                work.add_rule(None, replace(rule, applies_to=[entry.key]))
    for ref in foreign.defenses:
        if (defense := work.catalog.get(ref)) and not work.holds(defense):
            work.add_rule(None, GrantDraft([ref]))
    _take_typed_bonuses(work)


def _restore(work: Reconstruction, thing: Foreign, entry: Entry) -> None:
    """Our own rules are trusted: those of a built-in entry, and those of a mechanic."""
    pack = work.catalog.packs.get(entry.pack)
    is_built_in = bool(pack and pack.built_in)
    is_plain_item = entry.kind == Kind.ITEM and not (entry.has_rules or entry.base)
    if (entry.woken and entry.woken.has_rules) or (is_built_in and not is_plain_item):
        return
    has_only_the_files = len(work.catalog.rules(entry)) <= len(thing.rules)
    if thing.unread and has_only_the_files and not is_built_in:
        work.report.unread.append(f"{entry.name}: {'; '.join(dict.fromkeys(thing.unread))}.")
    if entry.pack == OWN:
        return
    is_inert = entry.kind == Kind.TALENT and not (entry.has_rules or entry.woken)
    if is_inert and thing in work.entries and has_rule(thing.rules, ActionDraft, ResourceDraft):
        draft = work.inventor.feature(thing)
        draft.rules.append(RewordDraft(hide=True, applies_to=[entry.key]))
        _amend(work, entry, replace(draft, name=entry.name))
    elif lacking := [rule for rule in thing.rules if _is_lacking(work, rule, entry)]:
        if entry.kind == Kind.ITEM:
            lacking = [replace(r, applies_to=[entry.key]) if r.applies_to == [Tag.SELF] else r for r in lacking]
        _amend(work, entry, EntryDraft(Kind.TALENT, entry.name, display="folded", rules=lacking))


def _amend(work: Reconstruction, entry: Entry, draft: EntryDraft) -> None:
    draft.others["amends"] = Key.of(entry.key).main
    work.invent(draft, note=False)
    work.report.notes.append(f"{entry.name} has the file's rules, as the pack's entry lacks them.")


def _is_lacking(work: Reconstruction, rule: RuleDraft, entry: Entry) -> bool:
    """The scores that features raise are in the file's totals already."""
    kin = [*_kin(work, entry)]
    if any(other.woken and other.woken.has_rules for other in kin if other.kind == Kind.TALENT and other is not entry):
        kin += [held.entry for held in work.character.holdings if held.entry.kind not in CORE_KINDS]
    if isinstance(rule, GrantDraft):
        given = {ref for other in kin for grant in work.catalog.rules_of(other, Grant) for ref in grant.entries}
        held = {each.entry.id for each in work.character.holdings}
        return not set(rule.entries) <= given | held
    if not isinstance(rule, ModifyDraft) or (Family.SCORE.member(rule.stat) and entry.kind != Kind.ITEM):
        return False
    if rule.base is not None and not rule.applies_to and isinstance(rule.base, int):
        return work.character.stats.get(rule.stat) < rule.base and not _changes(work, kin, rule.stat)
    return not _changes(work, kin, rule.stat)


def _changes(work: Reconstruction, entries: list[Entry], stat: str) -> bool:
    """A bonus to every save or check may be written once, or once for each."""
    alike = {stat, *{"saves": [Family.SAVE.of("con")], "checks": [Family.SKILL.of("arcana")]}.get(stat, [])}
    return any(rule.stat in alike for entry in entries for rule in work.catalog.rules_of(entry, Modify))


def _kin(work: Reconstruction, entry: Entry) -> Iterator[Entry]:
    """The entries that a pack may keep its numbers on: those above it, those under it, and the effects that it starts.

    An ancestry's or a background's may be on any of its traits.
    """
    yield entry
    yield from filter(entry.starts, work.character.effects)
    ours = work.character.sources(entry)
    yield from (above.entry for held in ours for above in held.lineage if above.entry.kind not in CORE_KINDS)
    tops = {held.origin for held in ours if held.origin.kind in (Kind.ANCESTRY, Kind.BACKGROUND)}
    yield from (held.entry for held in work.character.holdings if held.origin in tops or _is_under(held, entry))


def _is_under(held: Held, entry: Entry) -> bool:
    return any(above.entry.key == entry.key for above in held.lineage)


def _take_typed_bonuses(work: Reconstruction) -> None:
    for rule in work.foreign.typed_bonuses:
        wanted = tag_filter(*rule.applies_to)
        sample = next((use for use in work.character.uses if rule.applies_to and wanted.matches(use.tags)), None)
        _add_what_is_lacking(work, rule, sample)
    for item in work.foreign.items:
        if item.typed_bonuses and item in work.entries:
            entry = work.entries[item]
            for rule in item.typed_bonuses:
                _add_what_is_lacking(work, replace(rule, applies_to=[entry.key]), attack_with(work, entry), item.bonus)


def _add_what_is_lacking(work: Reconstruction, rule: ModifyDraft, use: Use | None, counted: int = 0) -> None:
    """Features that change the same number are taken to be what the player typed it for. `counted` is not of those."""
    character = work.character
    entries = [*(held.entry for held in character.holdings), *(item.entry for item in character.items)]
    labels = {
        modify.label or entry.name
        for entry in entries
        for modify in work.catalog.rules_of(entry, Modify)
        if entry.kind not in CORE_KINDS and modify.stat == rule.stat
    }
    parts = use.explain(rule.stat) if use else character.stats.explain(rule.stat)
    given = sum(part.value for part in parts if part.label in labels) - counted
    if isinstance(rule.add, int) and (given == 0 or 0 < given < rule.add):
        rule = replace(rule, add=rule.add - given)
    elif given or (labels and use is None):
        return
    work.add_rule(None, replace(rule, label=f"Typed in {work.foreign.tool}"))


def taught_by(work: Reconstruction, item: ForeignItem) -> list[RuleDraft]:
    """Rules for the training and the languages that an item gives."""
    kinds = (Kind.SKILL, Kind.ABILITY, Kind.PROFICIENCY, Kind.LANGUAGE, Kind.ITEM)
    found = [entry for name in item.teaches for entry in work.names.find([name], *kinds)[:1]]
    return [
        GrantDraft([entry.id]) if entry.kind == Kind.LANGUAGE else GrantDraft([entry.id], AS_PROFICIENCY)
        for entry in found
    ]
