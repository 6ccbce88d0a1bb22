"""Classes, subclasses, the ancestry and the background."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nimblebuilder.entries.names import bare, gist, keys_of
from nimblebuilder.entries.rules import GrantDraft
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.foreign.character import Foreign, ForeignClass
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.headings import is_heading
from nimblebuilder.exchange.reconcile.names import spellings_of_origin, text_likeness
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Choose, Grant, Modify
from nimblebuilder.model.words import OWN, Kind, Stat, Tag

LIKE_ENOUGH = 0.75  # the share of an entry's features that the file must list, if it is of another edition


def take_origins(work: Reconstruction) -> None:
    foreign = work.foreign
    for klass in foreign.classes:
        found = _likeliest(work, klass, _named(work, klass, Kind.CLASS), klass.levels)
        work.settle(klass, found or work.invent(work.inventor.klass(klass)))
        work.build = work.build.with_levels(*[work.entries[klass].key] * klass.levels)
    if foreign.ancestry:
        _take_ancestry(work, foreign.ancestry)
    if foreign.background:
        _take_background(work, foreign.background)
    for klass in foreign.classes:
        if klass.subclass:
            _take_subclass(work, klass, klass.subclass)
    # Their gear and coins come from the file, so no starting kit is wanted.
    work.place([entry for ref in vocabulary().instead_of_kit if (entry := work.catalog.get(ref))])


def _named(work: Reconstruction, thing: Foreign, *kinds: Kind) -> list[Entry]:
    name = thing.name
    found = work.names.find(spellings_of_origin(thing), *kinds)
    # A variant is not the plain thing, though a book's entry may hold both.
    found += [entry for entry in work.names.find([name.removeprefix("Variant ")], *kinds) if entry.book]
    return work.names.by_id(thing, *kinds) or found


def _granted(work: Reconstruction, entry: Entry, level: int) -> Iterator[Entry]:
    for rule in work.catalog.rules_of(entry, Grant):
        if rule.level <= level and not rule.when:
            yield from filter(None, (work.catalog.get(ref, entry.pack) for ref in rule.entries))


def _likeness(work: Reconstruction, entry: Entry, level: int) -> float:
    """The share of its features that the file lists."""
    listed = {gist(name) for f in work.foreign.features for name in (f.name, bare(f.name), f.name.rpartition(": ")[2])}
    features = [e for e in _granted(work, entry, level) if e.kind == Kind.TALENT and not is_heading(e.name)]
    return sum(not keys_of(e).isdisjoint(listed) for e in features) / len(features) if features else 1


def _likeliest(work: Reconstruction, thing: Foreign, found: list[Entry], level: int) -> Entry | None:
    """Of the printings that go by one name, the one whose features the file lists."""
    names, is_class = work.names, isinstance(thing, ForeignClass)
    if ours := next((entry for entry in found if is_class and not entry.book), None):
        return ours
    found = [entry for entry in found if thing.pack_id or not names.is_other_printing(thing, entry)]
    found = [e for e in found if not names.editions_differ(thing, e) or _likeness(work, e, level) >= LIKE_ENOUGH]
    alike = [entry for entry in found if not keys_of(entry).isdisjoint(keys_of(found[0]))]
    if len(alike) < 2:
        return next(iter(alike), None)
    return max(alike, key=lambda e: _likeness(work, e, level) + _same_words(work, e, level) + _same_speed(work, e))


def _same_words(work: Reconstruction, entry: Entry, level: int) -> float:
    """Two printings may have features of the same names. This is how alike their texts are to the file's, up to 1."""
    by_name = {gist(bare(feature.name)): feature for feature in work.foreign.features if feature.text}
    pairs = [(by_name[key], e) for e in _granted(work, entry, level) for key in keys_of(e) if key in by_name]
    return sum(text_likeness(feature, ours) for feature, ours in pairs) / len(pairs) if pairs else 0


def _same_speed(work: Reconstruction, entry: Entry) -> float:
    parts = (entry, work.catalog.get(entry.parent, entry.pack) if entry.kind == Kind.ANCESTRY else None)
    speeds = [r.base for part in parts if part for r in work.catalog.rules_of(part, Modify) if r.stat == Stat.SPEED]
    return 0.5 if work.foreign.stated.get(Stat.SPEED, -1) in speeds else 0


def _take_ancestry(work: Reconstruction, ancestry: Foreign) -> None:
    found = [e for e in _named(work, ancestry, Kind.ANCESTRY, Kind.OPTION) if e.kind == Kind.ANCESTRY or e.title]
    entry = _likeliest(work, ancestry, found, work.foreign.level)
    if entry is None:
        draft = work.inventor.origin(ancestry, Kind.ANCESTRY)
        if parent := _parent_in_name(work, ancestry):
            draft.parent, draft.tags = parent.key, [vocabulary().subrace]
        entry = work.invent(draft)
    elif work.foreign.scores_are_base and entry.book and entry.id != ancestry.pack_id:
        note = f"No pack has the file's printing of {ancestry.name}, so that of {entry.book} is used. Check the scores."
        work.report.notes.append(note)
    work.settle(ancestry, entry)
    if parent := work.catalog.get(entry.parent, entry.pack):
        work.place([parent], legal=False)
    if work.place([entry], legal=False) and not work.holds(entry):
        work.add_rule(None, GrantDraft([entry.key]))


def _parent_in_name(work: Reconstruction, ancestry: Foreign) -> Entry | None:
    """A Lotusden Halfling is a halfling, if halflings come in kinds."""
    for entry in work.names.find(bare(ancestry.name).split()[1:][-1:], Kind.ANCESTRY)[:1]:
        asks = any(Kind.ANCESTRY in rule.options.terms for rule in work.catalog.rules_of(entry, Choose))
        has_text = any(feature.giver is ancestry and feature.text for feature in work.foreign.features)
        if (
            asks
            and not work.names.editions_differ(ancestry, entry)
            and not (has_text and _likeness(work, entry, 1) < 0.5)
        ):
            return entry
    return None


def _take_background(work: Reconstruction, background: Foreign) -> None:
    """A background whose skills or feat the player has changed is their own."""
    foreign = work.foreign
    trained = {*map(gist, foreign.training)}
    features = {gist(bare(feature.name)) for feature in foreign.features}

    def is_missing(entry: Entry) -> bool:
        if entry.kind == Kind.SKILL:
            return bool(trained) and gist(entry.name) not in trained
        is_feat = Tag.FEAT in entry.tags or bare(entry.name) != entry.name
        return is_feat and entry.kind == Kind.TALENT and bool(features) and gist(bare(entry.name)) not in features

    found = [e for e in _named(work, background, Kind.BACKGROUND) if e.id != words().own_background]
    found = [entry for entry in found if not any(map(is_missing, _granted(work, entry, 1)))]
    entry = _likeliest(work, background, found, 1) or work.invent(work.inventor.origin(background, Kind.BACKGROUND))
    work.place([work.settle(background, entry)], legal=False)


def _take_subclass(work: Reconstruction, klass: ForeignClass, subclass: Foreign) -> None:
    parent = work.entries[klass]
    found = [e for e in _named(work, subclass, Kind.SUBCLASS) if work.catalog.get(e.parent, e.pack) is parent]
    subclass.edition = ""  # a class takes a subclass of either
    if not (entry := _likeliest(work, subclass, found, klass.levels)):
        draft = replace(work.inventor.origin(subclass, Kind.SUBCLASS), parent=parent.key)
        texts = [subclass.text, *(feature.text for feature in work.foreign.features if feature.giver is subclass)]
        rules, lacking = work.inventor.spells_in_table("\n".join(texts), klass.levels)
        draft.rules += rules
        if lacking:
            work.report.notes.append(f"{subclass.name} gives spells that no pack has: {', '.join(lacking)}.")
        if not work.catalog.rules_of(parent, CastingRule):
            draft.rules += work.inventor.spellcasting(klass)
        entry = work.invent(draft)
    work.settle(subclass, entry)
    if work.place([entry], legal=False):  # its class asks for none at this level
        work.add_rule(parent if parent.pack == OWN else None, GrantDraft([entry.key]))
