"""Typed classes, subclasses, ancestries and backgrounds: "Rog 2", "Moon Druid", "Sailor Pirate"."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from string import capwords

from nimblebuilder.entries.names import bare, gist, without_book, words_in
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignClass
from nimblebuilder.exchange.foreign.vocabulary import subclass_words_in
from nimblebuilder.exchange.reconcile.headings import is_heading
from nimblebuilder.exchange.reconcile.names import spellings_of_origin
from nimblebuilder.exchange.reconcile.typed.spelling import Speller
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Grant
from nimblebuilder.model.words import Kind, Tag

_LONGEST_HEADING = 7  # words


def spell_out(foreign: ForeignCharacter, speller: Speller) -> None:
    foreign.classes = [each for klass in foreign.classes for each in _several_in(klass, foreign, speller)]
    for klass in foreign.classes:
        _spell_class(klass, foreign, speller)
    _move_casting(foreign, speller)
    for origin, kind in ((foreign.ancestry, Kind.ANCESTRY), (foreign.background, Kind.BACKGROUND)):
        if origin and origin.name.islower():
            origin.name = capwords(origin.name)
        if origin and not any(speller.exactly(name, kind) for name in spellings_of_origin(origin)):
            found = speller.nearly(bare(origin.name), kind)
            found = found or (speller.at_the_start(origin.name, kind) if kind == Kind.BACKGROUND else None)
            origin.other_names += [found.name] if found else []


def _several_in(klass: ForeignClass, foreign: ForeignCharacter, speller: Speller) -> list[ForeignClass]:
    """A sheet may name two classes and give only their levels together."""
    names = klass.name.split(" / ")
    if len(names) < 2 or len(names) > klass.levels or not all(speller.exactly(name, Kind.CLASS) for name in names):
        return [klass]
    klass.name, klass.levels = names[0], klass.levels - len(names) + 1
    foreign.remarks.append(f"The sheet doesn't say how the levels are shared, so {names[0]} has all that it can.")
    return [klass, *(ForeignClass(name=name, levels=1) for name in names[1:])]


def _spell_class(klass: ForeignClass, foreign: ForeignCharacter, speller: Speller) -> None:
    """The words beside a class's name are its subclass or, if no ancestry is given, that."""
    if speller.exactly(bare(klass.name), Kind.CLASS):
        return
    entry, rest = _class_among(bare(klass.name).replace("/", " ").split()[:10], speller)
    if entry is None:
        return
    klass.name = without_book(entry.name)
    if rest and foreign.ancestry is None and not _subclass_named(" ".join(rest), entry, speller):
        foreign.ancestry = Foreign(name=" ".join(rest))
    elif rest and not klass.subclass:
        klass.subclass = Foreign(name=" ".join(rest))


def _class_among(words: list[str], speller: Speller) -> tuple[Entry | None, list[str]]:
    """The class that some of the words name, and the other words."""
    spans = sorted(combinations(range(len(words) + 1), 2), key=lambda span: span[0] - span[1])
    for find in (speller.exactly, speller.nearly):
        for start, end in spans:
            if entry := find(" ".join(words[start:end]), Kind.CLASS):
                return entry, words[:start] + words[end:]
    if subclass := speller.exactly(" ".join(words), Kind.SUBCLASS):
        return speller.catalog.get(subclass.parent, subclass.pack), words
    classes = sorted(speller.catalog.of_kind(Kind.CLASS), key=speller.catalog.precedence, reverse=True)
    for index, word in enumerate(words):
        starting = [entry for entry in classes if entry.name.lower().startswith(word.lower().strip("."))]
        if entry := speller.shortened(word, starting or (classes if len(words) == 1 and len(word) < 5 else [])):
            return entry, words[:index] + words[index + 1 :]
    return None, words


def _move_casting(foreign: ForeignCharacter, speller: Speller) -> None:
    """A sheet has one spell save DC, and may not say whose it is."""
    entries = {klass: speller.exactly(klass.name, Kind.CLASS) for klass in foreign.classes}
    casters = [klass for klass, entry in entries.items() if entry and speller.catalog.rules_of(entry, CastingRule)]
    for klass in foreign.classes:
        if casters and klass not in casters and entries[klass] and klass.dc and not casters[0].dc:
            casters[0].dc, casters[0].to_hit, casters[0].casting_ability = klass.dc, klass.to_hit, klass.casting_ability
            klass.dc, klass.to_hit, klass.casting_ability = None, None, ""


def find_subclasses(foreign: ForeignCharacter, speller: Speller) -> None:
    """By what the sheet calls it, by a line among the features that names it, or by the features that only it has."""
    for klass in foreign.classes:
        entry = speller.exactly(bare(klass.name), Kind.CLASS)
        if entry is None:
            continue
        if klass.subclass:
            found = _subclass_named(bare(klass.subclass.name), entry, speller)
            klass.subclass.other_names += [found.name] if found else []
        elif found := _in_a_heading(foreign, klass, entry, speller) or _by_its_features(foreign, klass, entry, speller):
            klass.subclass = klass.subclass or Foreign(name=without_book(found.name))


def _subclasses_of(klass: Entry, speller: Speller) -> list[Entry]:
    catalog = speller.catalog
    found = [entry for entry in catalog.of_kind(Kind.SUBCLASS) if catalog.get(entry.parent, entry.pack) is klass]
    return sorted(found, key=catalog.precedence, reverse=True)


def _subclass_named(name: str, klass: Entry, speller: Speller) -> Entry | None:
    """To a cleric, "War" is the War Domain."""

    def own_words(text: str) -> set[str]:
        return subclass_words_in(bare(text)) - words_in(klass.name)

    wanted = own_words(name)
    same = (entry for entry in _subclasses_of(klass, speller) if wanted in map(own_words, (entry.name, *entry.aliases)))
    return next(same, None) if wanted else None


def _in_a_heading(foreign: ForeignCharacter, klass: ForeignClass, entry: Entry, speller: Speller) -> Entry | None:
    """A line such as "Patron: Great Old One" is then no feature. In "Circle of the Land: Coast", the rest is one."""
    for feature in foreign.features:
        head, _, option = feature.name.partition(": ")
        for name in (f"{feature.name} {feature.text}", feature.name, head):
            if len(name.split()) <= _LONGEST_HEADING and (found := _subclass_named(name, entry, speller)):
                klass.subclass = Foreign(name=without_book(found.name))
                if name == head and option:
                    feature.name, feature.giver, feature.text = option, klass.subclass, ""
                else:
                    foreign.features.remove(feature)
                return found
    lines = (line for line in foreign.notes.get("Features", "").splitlines() if len(line.split()) <= _LONGEST_HEADING)
    return next(filter(None, (_subclass_named(line, entry, speller) for line in lines)), None)


def _features_of(entry: Entry, level: int, speller: Speller) -> Iterator[str]:
    for rule in speller.catalog.rules_of(entry, Grant):
        for feature in filter(None, (speller.catalog.get(ref, entry.pack) for ref in rule.entries)):
            if rule.level <= level and feature.kind == Kind.TALENT and not is_heading(feature.name):
                yield gist(bare(feature.name).rpartition(": ")[2])


def _by_its_features(foreign: ForeignCharacter, klass: ForeignClass, entry: Entry, speller: Speller) -> Entry | None:
    listed = {gist(bare(f.name).rpartition(": ")[2]) for f in foreign.features if Tag.FEAT not in f.tags}
    listed -= {*_features_of(entry, klass.levels, speller)}
    subclasses = _subclasses_of(entry, speller) if listed else []
    counts = {each: len(listed & {*_features_of(each, klass.levels, speller)}) for each in subclasses}
    best = max(counts, key=counts.__getitem__, default=None)
    rivals = {gist(without_book(each.name)) for each in counts if best and counts[each] == counts[best]}
    return best if best and counts[best] and len(rivals) == 1 else None
