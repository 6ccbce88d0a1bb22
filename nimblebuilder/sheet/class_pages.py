"""What a class starts with, and what comes at each level, read from its rules."""

from __future__ import annotations

from collections import defaultdict

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Choose, Grant, Rule
from nimblebuilder.model.words import Kind, Local, Mode, Tag
from nimblebuilder.notation.formula import outline
from nimblebuilder.notation.text import listed
from nimblebuilder.rules import Character
from nimblebuilder.sheet.blocks import Cell, cell, strong

MAX_NAMED = 14


def proficiencies(character: Character, klass: Entry) -> list[Cell]:
    """Those of a character who starts in the class."""
    catalog, lines = character.catalog, defaultdict[str, list[str]](list)
    lines.update({"Hit die": [f"d{klass.hit_die}"]} if klass.hit_die else {})
    if catalog.has_tag(Kind.PROFICIENCY):  # in a game that has training, to have none is worth saying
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
        cell(strong(f"{label}:"), f"{', '.join(dict.fromkeys(names)) or 'none'}.") for label, names in lines.items()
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
    catalog, gains = character.catalog, defaultdict[int, list[str]](list)
    for rule in catalog.rules(klass):
        level = max(1, rule.level)
        if isinstance(rule, Grant):
            given = filter(None, (character.entry(ref, klass.pack) for ref in rule.entries))
            gains[level] += [entry.name for entry in given if entry.kind == Kind.TALENT and entry.display != "hidden"]
        elif isinstance(rule, Choose) and isinstance(rule.count, dict):
            for at, count in rule.count.items():
                gains[at] += [f"{rule.label} +{count}" if rule.for_spells or count > 1 else rule.label] if count else []
        elif isinstance(rule, Choose) and (level > 1 or _is_a_feature(character, rule)):
            gains[level].append(rule.label)
    for stat, column in klass.source.get("table", {}).items():
        for at, value in column.items():
            name = character.stats.label(stat).lower()
            gains[int(at)] += [f"{name} {'d' if name.endswith(' die') else ''}{value}"] if value else []
    for level, words in _slots(character, klass):
        gains[level].append(words)
    levels = range(1, character.max_level + 1) if len(gains) > 1 else gains
    return [
        cell(strong(f"Level {n}:"), f"{', '.join(dict.fromkeys(gains[n])) or 'what your subclass gives, if anything'}.")
        for n in levels
    ]


def _is_a_feature(character: Character, rule: Choose) -> bool:
    if rule.for_spells or Local.FIRST_CLASS in outline(rule.when or "0").names:
        return False
    return any(option.kind in (Kind.TALENT, Kind.SUBCLASS) for option in character.catalog.select(rule.options))


def _slots(character: Character, klass: Entry) -> list[tuple[int, str]]:
    """At each level where they change: "slots 4/3/2"."""
    named = (character.entry(rule.progression, klass.pack) for rule in character.catalog.rules_of(klass, CastingRule))
    table = next((entry.progression for entry in named if entry), None)
    found = []
    for level in range(1, character.max_level + 1) if table else ():
        assert table
        if any(row := table.slots_at(level)) and row != table.slots_at(level - 1):
            one_level = f"slots: {sum(row)} of level {len(row)}"
            found.append((level, one_level if table.pool else f"slots {'/'.join(map(str, row))}"))
    return found
