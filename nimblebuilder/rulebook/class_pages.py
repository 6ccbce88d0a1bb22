"""What a class starts with, and what comes at each level, read from its rules."""

from __future__ import annotations

from collections import defaultdict

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Choose, Grant, Rule
from nimblebuilder.model.words import Kind, Local, Mode, Tag
from nimblebuilder.notation.formula import outline
from nimblebuilder.notation.text import listed
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import Cell, Words, cell, strong

MAX_NAMED = 14


def proficiencies(character: Character, klass: Entry) -> list[Cell]:
    """Those of a character who starts in the class."""
    catalog, lines = character.catalog, defaultdict[str, list[str]](list)
    lines.update({"Hit die": [f"d{klass.hit_die}"]} if klass.hit_die else {})
    if "Armor" in map(_sort_of, catalog.of_kind(Kind.PROFICIENCY)):  # where there is training, to have none matters
        lines.update({"Saving throws": [], "Armor": [], "Weapons": []})
    for rule in filter(_at_the_start, catalog.rules(klass)):
        if isinstance(rule, Grant):
            for entry in filter(None, (character.entry(ref, klass.pack) for ref in rule.entries)):
                if rule.how.mode_for(entry.kind) == Mode.PROFICIENCY:
                    lines[_sort_of(entry)].append(entry.name)
        elif isinstance(rule, Choose) and not rule.for_spells:
            options = catalog.select(rule.options)
            if options and rule.how.mode_for(options[0].kind) == Mode.PROFICIENCY:
                names = [option.name for option in options]
                among = f"of {listed(names)}" if len(names) <= MAX_NAMED else "of your choice"
                lines[_sort_of(options[0])].append(f"{rule.count} {among}")
    return [
        cell(strong(f"{label}:"), *_in_a_row(dict.fromkeys(names or ["none"], ""))) for label, names in lines.items()
    ]


def _at_the_start(rule: Rule) -> bool:
    return rule.level <= 1 and f"not {Local.FIRST_CLASS}" not in rule.when


def _sort_of(entry: Entry) -> str:
    words = {*entry.tags, *(word for term in (entry.covers.terms if entry.covers else ()) for word in term.split("-"))}
    words.update(entry.id.split("-"))
    if entry.kind in (Kind.ABILITY, Kind.SKILL):
        return "Saving throws" if entry.kind == Kind.ABILITY else "Skills"
    if not words.isdisjoint((Tag.ARMOR, Tag.SHIELD)):
        return "Armor"
    return "Weapons" if Tag.WEAPON in words or entry.group.lower() == "weapons" else "Tools"


def by_level(character: Character, klass: Entry) -> list[Cell]:
    """Each feature leads to its rule."""
    catalog, gains = character.catalog, defaultdict[int, dict[str, str]](dict)  # names, and the keys that they lead to
    for rule in catalog.rules(klass):
        level = max(1, rule.level)
        if isinstance(rule, Grant):
            given = filter(None, (character.entry(ref, klass.pack) for ref in rule.entries))
            gains[level] |= {e.name: e.key for e in given if e.kind == Kind.TALENT and e.display != "hidden"}
        elif isinstance(rule, Choose) and isinstance(rule.count, dict):
            for at, count in ((at, count) for at, count in rule.count.items() if count):
                gains[at][f"{rule.label} +{count}" if rule.for_spells or count > 1 else rule.label] = ""
        elif isinstance(rule, Choose) and (level > 1 or _is_a_feature(character, rule)):
            gains[level][rule.label] = ""
    for level, words in (*_subclass_levels(character, klass), *_columns(character, klass), *_slots(character, klass)):
        gains[level][words] = ""
    levels = range(1, character.max_level + 1) if len(gains) > 1 else [*gains]
    return [cell(strong(f"Level {level}:"), *_in_a_row(gains[level] or {"nothing new": ""})) for level in levels]


def _in_a_row(names: dict[str, str]) -> list[Words]:
    ends = [*[","] * (len(names) - 1), "."]
    return [Words(name + end, "plain", leads_to=key) for (name, key), end in zip(names.items(), ends, strict=True)]


def _subclass_levels(character: Character, klass: Entry) -> list[tuple[int, str]]:
    """As the first of its subclasses has them, after the level at which one is picked."""
    own = (
        entry
        for entry in character.catalog.of_kind(Kind.SUBCLASS)
        if character.entry(entry.parent, entry.pack) is klass
    )
    grants = character.catalog.rules_of(first, Grant) if (first := next(own, None)) else []
    levels = sorted({max(1, rule.level) for rule in grants if rule.how.mode is None})
    return [(level, "a subclass feature") for level in levels[1:]]


def _columns(character: Character, klass: Entry) -> list[tuple[int, str]]:
    found = []
    for stat, column in klass.source.get("table", {}).items():
        name = character.stats.label(stat).lower()
        found += [(int(at), f"{name}: {'d' if name.endswith(' die') else ''}{n}") for at, n in column.items() if n]
    return found


def _is_a_feature(character: Character, rule: Choose) -> bool:
    if rule.for_spells or Local.FIRST_CLASS in outline(rule.when or "0").names:
        return False
    return any(option.kind in (Kind.TALENT, Kind.SUBCLASS) for option in character.catalog.select(rule.options))


def _slots(character: Character, klass: Entry) -> list[tuple[int, str]]:
    """At each level where they change: "4/3/2"."""
    named = (character.entry(rule.progression, klass.pack) for rule in character.catalog.rules_of(klass, CastingRule))
    table = next((entry.progression for entry in named if entry), None)
    found = []
    if table:
        for level in range(1, character.max_level + 1):
            assert table
            if any(row := table.slots_at(level)) and row != table.slots_at(level - 1):
                one_level = f"spell slots: {sum(row)} of level {len(row)}"
                found.append((level, one_level if table.pool else f"spell slots by level: {'/'.join(map(str, row))}"))
    return found
