"""An ancestry, background, class or subclass, from its text alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from nimblebuilder.booktext.benefits import other_speeds, training_in
from nimblebuilder.booktext.features import feature_entry
from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.numbers import ABILITY, abilities_in, count_of
from nimblebuilder.booktext.outline import Outline, OutlineSection
from nimblebuilder.booktext.scope import is_conditional
from nimblebuilder.booktext.summary import opening
from nimblebuilder.entries import classes, grants
from nimblebuilder.entries.batch import MAX_TEXT, ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.rules import (
    AS_PROFICIENCY,
    ChooseDraft,
    GrantDraft,
    ModifyDraft,
    RuleDraft,
    ShowDraft,
    all_guarded,
    one_of,
)
from nimblebuilder.entries.words import words
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Local, Stat, Tag
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

_NOT_A_FEATURE = re.compile(
    r"age|alignment|creature type|hit points|proficiencies|quick build|suggested characteristics|subraces?"
    r"|.* (?:traits|features|names|table)|table.*|as a .* character|becoming an? .*|creating an? .*",
    re.I,
)


def _start(kind: Kind, outline: Outline) -> ParsedEntry:
    entry = EntryDraft(kind, outline.name, description=outline.text[:MAX_TEXT])
    if outline.intro and not re.search(r"the following|these special traits", outline.intro[:120]):
        entry.summary = opening(outline.intro)
    return ParsedEntry(entry)


def _add_feature(read: ParsedEntry, section: OutlineSection, level: int, batch: ImportBatch) -> None:
    if section.text and not _NOT_A_FEATURE.fullmatch(section.name):
        feature = feature_entry(section.name, section.text, batch)
        if section.options:
            whole = [section.text, *(f"{option.name}. {option.text}" for option in section.options)]
            feature.entry.description = "\n".join(whole)[:MAX_TEXT]
            feature.unread.append(", ".join(option.name for option in section.options))
        read.features.append((level, feature.entry))
        read.unread += [f"{section.name}: {line}" for line in feature.unread]


def _named_in(text: str, known: BuiltInIndex, kind: Kind) -> list[Entry]:
    return [e for e in known.catalog.of_kind(kind) if re.search(rf"\b{re.escape(e.name)}\b", text, re.I)]


def _number_in(text: str) -> int:
    return count_of(found[1]) if (found := re.search(r"(?i)\b(one|two|three|four|[1-9])\b", text)) else 1


def languages_in(text: str, known: BuiltInIndex, owner: str) -> Iterator[RuleDraft]:
    """Those that the first sentence names, and its choice of more."""
    first = text.partition(". ")[0]
    if spoken := [entry.id for entry in _named_in(first, known, Kind.LANGUAGE)]:
        yield GrantDraft(spoken)
    if re.search(r"(?i)your choice|any|other language", first):
        yield ChooseDraft("language", f"{owner} language", [Kind.LANGUAGE], _number_in(first), step="skills")


def _increases(text: str, known: BuiltInIndex) -> Iterator[RuleDraft]:
    if every := re.search(r"(?i)your ability scores each increase by (\d)", text):
        yield from (grants.increase(ability, int(every[1])) for ability in dict.fromkeys(known.abilities.values()))
    for ability, points in re.findall(rf"({ABILITY}) score increases by (\d)", text):
        yield grants.increase(known.abilities[ability.lower()], int(points))
    yield from free_increases(text)


def free_increases(text: str) -> Iterator[RuleDraft]:
    """The choice in a sentence such as "two other ability scores of your choice increase by 1"."""
    if free := re.search(
        r"(?i)(one|two|three) (?:\w+ )?ability scores? of your choice (?:each )?increases? by 1", text
    ):
        count = count_of(free[1])
        yield ChooseDraft("increase", "Ability to raise", ["ability-increase"], count, step="abilities", distinct=True)


def ancestry_entry(outline: Outline, batch: ImportBatch) -> ParsedEntry:
    """Scores, size, speed and languages become rules. Every other section becomes a feature."""
    read, known = _start(Kind.ANCESTRY, outline), batch.known
    stated, rules = dict(outline.labelled), read.entry.rules
    for section in outline.sections:
        if (word := fold(section.name).partition("-")[0].removesuffix("s")) in ("ability", "size", "speed", "language"):
            stated.setdefault(word, section.text)
        else:
            _add_feature(read, section, 1, batch)
    rules += _increases(stated.get("ability", ""), known)
    if stated.get("ability") and not rules:
        read.unread.append(f"Ability scores: {stated['ability'][:200]}")
    rules += languages_in(stated.get("language", ""), known, outline.name)
    for sentence in sentences(stated.get("speed", "")):
        if not is_conditional(sentence):
            rules += [rule for benefit in other_speeds(sentence) for rule in benefit.rules]
    if sizes := re.findall(r"\b(Tiny|Small|Medium|Large)\b", stated.get("size", "")):
        rules.append(ShowDraft("senses", "Size", sizes[0]))
    if feet := re.search(r"(\d{1,3}) ?f", stated.get("speed", "")):
        rules.append(ModifyDraft(Stat.SPEED, base=int(feet[1])))
    return read


def _skills(text: str, known: BuiltInIndex, owner: str) -> Iterator[RuleDraft]:
    ids = [entry.id for entry in _named_in(text.replace("Animal, ", "Animal "), known, Kind.SKILL)]
    if re.search(r"(?i)choose|your choice", text):
        options = [Kind.SKILL, one_of(ids)] if ids else [Kind.SKILL.value]
        yield ChooseDraft("skills", f"{owner} skills", options, _number_in(text), step="skills")
    elif ids:
        yield GrantDraft(ids)


def add_training(read: ParsedEntry, label: str, text: str, known: BuiltInIndex) -> None:
    """From a list such as "All armor, shields" or "Simple and Martial weapons"."""
    text = re.sub(r"(?i)all armor", "light, medium, heavy", re.sub(r"(?i)(?<!vehicles )\([^()]*\)", "", text))
    ids, unread = [], []
    for name in filter(None, (part.strip(" .") for part in re.split(r"(?:,? and |, )(?!\w+\))", text))):
        groups = [tag for word, tag in words().tool_groups.items() if word in name.lower()]
        if groups and not known.catalog.get(fold(name)):
            options, count = [one_of(groups), f"!{Tag.MAGIC}"], _number_in(name)
            read.entry.rules.append(ChooseDraft(groups[0], "Tools", options, count, AS_PROFICIENCY, step="skills"))
        elif found := known.training(f"{name} {label}") or known.training(name):
            ids.append(found.id)
        elif rules := training_in(name, known):
            read.entry.rules += rules
        elif name.lower() != "none":
            unread.append(name)
    if ids:
        read.entry.rules.append(GrantDraft(ids, AS_PROFICIENCY))
    if unread:
        read.unread.append(f"{label.capitalize()}: {', '.join(unread)}")


def _equipment(outline: Outline) -> list[str]:
    section = next((section for section in outline.sections if fold(section.name) == "equipment"), None)
    lines = re.split(r"(?: [•-] | (?=\(a\)))+", " ".join(line.text for line in section.lines))[1:] if section else []
    return lines or list(filter(None, [outline.labelled.get("equipment")]))


def background_entry(outline: Outline, batch: ImportBatch) -> ParsedEntry:
    """A background's entry: skills, tools, languages, equipment, and its feature or its feat."""
    read, known, stated = _start(Kind.BACKGROUND, outline), batch.known, outline.labelled
    rules = read.entry.rules
    rules += _skills(stated.get("skill", ""), known, outline.name)
    add_training(read, "tools", stated.get("tool", ""), known)
    rules += languages_in(stated.get("language", ""), known, outline.name)
    rules += kit(batch, outline.name, _equipment(outline))
    choices = grants.background_increases(batch, with_feat="feat" not in stated)
    if choices and len(three := abilities_in(stated.get("ability", ""), known)) == 3:
        for place, start in enumerate(("origin", "raise")):
            among = one_of([*(f"{start}-{ability}" for ability in three), "placed-freely"])
            choices[place] = replace(choices[place], options=[*choices[place].options, among])
    rules += choices
    if name := re.sub(r" ?\(see .*", "", stated.get("feat", "")):
        if feat := known.find(name, Kind.TALENT):
            rules.append(GrantDraft([feat.id]))
        else:
            read.unread.append(f"Feat: {name}")
    for section in outline.sections:
        if fold(section.name) != "equipment":
            _add_feature(read, section, 1, batch)
    return read


def _add_features(read: ParsedEntry, outline: Outline, batch: ImportBatch) -> None:
    """One that states no level comes at that of the one before it, unless the book numbers its features."""
    level, are_numbered = 1, any(section.stated_level for section in outline.sections)
    for section in (section for section in outline.sections if section.stated_level or not are_numbered):
        level = max(level, section.level) if read.entry.kind == Kind.CLASS else section.level or level
        if fold(section.name) == "ability-score-improvement":
            first = re.split(r"you can increase", section.text)[0]
            levels = {level, *(int(n) for n in re.findall(r"\b(\d{1,2})(?:th|,|\.| and)", first) if 0 < int(n) <= 20)}
            read.entry.rules.append(classes.improvements(levels))
        elif re.search(
            r"(?i)choice grants you features|you gain an? \w+ subclass|grants you features at", section.text
        ):
            read.entry.rules.append(classes.choose_subclass(section.name, level))
        elif fold(section.name) != "equipment":
            _add_feature(read, section, level, batch)
        if re.search(r"(?i)is your spellcasting ability", section.text):
            read.unread.append(f"{section.name}: its slots, and how many spells are known or prepared")


def class_entry(outline: Outline, batch: ImportBatch) -> ParsedEntry:
    """A class's entry: hit die, training, equipment, and a feature for each section at the level that it names."""
    read, known, stated = _start(Kind.CLASS, outline), batch.known, outline.labelled
    entry = read.entry
    if die := re.search(r"(?i)d(4|6|8|10|12)\b", stated.get("hit", "")):
        entry.hit_die = int(die[1])
    else:
        entry.hit_die = 8
        read.unread.append("The hit die: none was found, so it is a d8")
    saves = abilities_in(stated.get("saving", ""), known)
    if best := abilities_in(stated.get("primary", ""), known) or saves:
        entry.suggest = classes.advice(best)
    if saves:
        entry.rules += GrantDraft(saves).guarded(Local.FIRST_CLASS.value)
    entry.rules += all_guarded(_skills(stated.get("skill", ""), known, outline.name), Local.FIRST_CLASS.value)
    for label in ("armor", "weapons", "tools"):
        add_training(read, label, stated.get(label.removesuffix("s"), ""), known)
    entry.rules += kit(batch, outline.name, _equipment(outline), Local.FIRST_CLASS.value)
    _add_features(read, outline, batch)
    return read


def subclass_entry(outline: Outline, batch: ImportBatch) -> ParsedEntry:
    read = _start(Kind.SUBCLASS, outline)
    _add_features(read, outline, batch)
    return read
