"""A class or a subclass, from its text and its table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from nimblebuilder.booktext.casting import CastingText, casting_rules, spell_table_rules
from nimblebuilder.booktext.collecting import spell_id
from nimblebuilder.booktext.columns import ClassColumn, read_columns
from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.level_table import LevelTable, level_table
from nimblebuilder.booktext.lines import TextLine, paragraphs
from nimblebuilder.booktext.numbers import abilities_in
from nimblebuilder.booktext.origins import (
    add_feature,
    add_training,
    equipment_in,
    skills_in,
    started,
    without_its_level,
)
from nimblebuilder.booktext.outline import Outline, OutlineSection, label_of
from nimblebuilder.booktext.summary import opening
from nimblebuilder.booktext.uses import casting_abilities_in
from nimblebuilder.entries import classes
from nimblebuilder.entries.batch import MAX_TEXT, ImportBatch
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.rules import ChooseDraft, GrantDraft, all_guarded
from nimblebuilder.model.words import Kind, Local
from nimblebuilder.notation.text import fold

_FIRST = Local.FIRST_CLASS.value
_FEATURES_BEGIN = re.compile(r"(?i)class features|hit points|core .* traits")
_IMPROVEMENT = re.compile(r"(?i)ability score (?:improvement|increase)s?|asi")
_CASTING = re.compile(r"(?i)spellcasting|pact magic")
_OF_CASTING = re.compile(r"(?i)cantrips|spell slots|spells known.*|preparing .*|spellcasting \w+|ritual casting")
_ASKS_FOR_SUBCLASS = re.compile(r"(?i)choice grants you features|you gain an? \w+ subclass|grants you features at")
_OF_SUBCLASS = re.compile(r"(?i)\S.* features?")


def class_entry(outline: Outline, batch: ImportBatch, subclasses: Sequence[ParsedEntry] = ()) -> ParsedEntry:
    """Hit die, training, equipment, slots, and a feature for each section, at its level."""
    read, known, stated = started(Kind.CLASS, outline), batch.known, outline.labelled
    entry = read.entry
    if die := re.search(r"(?i)d(4|6|8|10|12)\b", stated.get("hit", "")):
        entry.hit_die = int(die[1])
    else:
        entry.hit_die = 8
        read.unread.append("The hit die: none was found, so it is a d8")
    told = next((each.text for each in outline.sections if fold(each.name) == "saving-throws"), "")
    saves = abilities_in(stated.get("saving", told), known)
    if best := abilities_in(stated.get("primary", ""), known) or saves:
        entry.suggest = classes.advice(best)
    if saves:
        entry.rules += GrantDraft(saves).guarded(_FIRST)
    entry.rules += all_guarded(skills_in(stated.get("skill", ""), known, outline.name), _FIRST)
    for label in ("armor", "weapons", "tools"):
        add_training(read, label, stated.get(label.removesuffix("s"), ""), known)
    entry.rules += kit(batch, outline.name, equipment_in(outline), _FIRST)
    read.unread += [f"Its {what}: no line gives them" for what in ("armor", "skill") if what not in stated]
    _Features(read, outline, table := level_table(outline.lines), batch, subclasses).add_all()
    if table.rows and read.features:  # the builder lists the levels itself, and each feature has its own text
        entry.description = _story(outline)
    return read


def _story(outline: Outline) -> str:
    """All that comes before its hit points, but for its table."""
    told = takewhile(lambda line: not (label_of(line) or _FEATURES_BEGIN.fullmatch(line.text)), outline.lines[1:])
    return paragraphs([line for line in told if "|" not in line.text])[:MAX_TEXT]


def subclass_entry(
    outline: Outline, batch: ImportBatch, class_name: str = "", class_table: LevelTable | None = None
) -> ParsedEntry:
    """With no table of its own, its class's may say when a feature comes."""
    read, own = started(Kind.SUBCLASS, outline), level_table(outline.lines)
    listed = own if own.rows or not class_table else replace(class_table, labels=_only_features(class_table))
    _Features(read, outline, listed, batch).add_all()
    if spells := spell_table_rules(_tables_in(outline.lines), class_name, batch, read.unread):
        read.entry.rules += spells
        read.unread = [line for line in read.unread if not line.endswith(": its spells")]
        for _, feature in read.features:
            feature.display = "folded" if feature.name.lower().endswith((" spells", "spell list")) else feature.display
    return read


def _only_features(table: LevelTable) -> list[str]:
    return [label if "feature" in label.lower() else "" for label in table.labels]


def _tables_in(lines: Sequence[TextLine]) -> str:
    return "\n".join(" | ".join(filter(None, line.cells)) if "|" in line.text else "" for line in lines)


class _Features:
    """Adds the features of one class or subclass."""

    def __init__(
        self,
        read: ParsedEntry,
        outline: Outline,
        table: LevelTable,
        batch: ImportBatch,
        subclasses: Sequence[ParsedEntry] = (),
    ) -> None:
        self._read, self._outline, self._table, self._batch = read, outline, table, batch
        self._subclasses = subclasses
        self._is_class = read.entry.kind == Kind.CLASS
        self._columns: list[ClassColumn]
        self._columns, read.entry.table = read_columns(table.other_columns, outline.name if self._is_class else "")
        self._improvements = {level for level, name in table.features if _IMPROVEMENT.fullmatch(name)}
        self._subclass: ChooseDraft | None = None

    def add_all(self) -> None:
        """One whose level nothing gives comes at that of the one before it."""
        level, seen = 1, set()
        for section in self._sections():
            if listed := self._table.level_of(section.name):
                level = section.stated_level or listed
            else:
                level = max(level, section.level) if self._is_class else section.level or level
            if _IMPROVEMENT.fullmatch(section.name):
                self._add_improvements(section, level)
            elif (name := fold(section.name)) not in seen:
                seen.add(name)
                self._add(section, level)
        if self._is_class:
            self._add_choices()

    def _sections(self) -> list[OutlineSection]:
        """A book that numbers its features has no others. Nor is a table one, or what comes before the equipment."""
        sections = self._outline.sections
        if any(section.stated_level for section in sections):
            return [section for section in sections if section.stated_level]
        names = [fold(section.name) for section in sections]
        start = max((n + 1 for n, name in enumerate(names) if name in ("equipment", "starting-equipment")), default=0)
        own = (section for section in sections[start:] if not _OF_SUBCLASS.fullmatch(section.name))
        kept: list[OutlineSection] = []
        for section in own:
            if kept and _CASTING.fullmatch(kept[-1].name) and _OF_CASTING.fullmatch(section.name):
                kept[-1].options.append(section)
            elif not (len(section.lines) > len(classes.LEVELS) // 2 and all("|" in x.text for x in section.lines)):
                kept.append(section)
        return kept

    def _add_improvements(self, section: OutlineSection, level: int) -> None:
        first = re.split(r"you can increase", section.text)[0]
        told = (int(n) for n in re.findall(r"\b(\d{1,2})(?:th|,|\.| and)", first))
        self._improvements |= {level, *(n for n in told if n in classes.LEVELS)}

    def _add(self, section: OutlineSection, level: int) -> None:
        whole = "\n".join([section.text, *(f"{option.name}. {option.text}" for option in section.options)])
        if self._is_class and not self._subclass and self._asks_for_subclass(section):
            self._subclass = classes.choose_subclass(section.name, level)
        elif _CASTING.fullmatch(section.name):
            self._add_casting(section, whole, level)
        else:
            add_feature(self._read, section, level, self._batch, self._columns)

    def _asks_for_subclass(self, section: OutlineSection) -> bool:
        """By its words, by naming most subclasses, or as "Order" does where the table lists an "Order feature"."""
        named = [each for each in self._subclasses if each.entry.name in section.text]
        later = {name.lower().split()[-2] for _, name in self._table.features if _OF_SUBCLASS.fullmatch(name)}
        is_listed = (
            bool(self._subclasses) and section.name.lower().rpartition(" ")[2] in later and ":" not in section.name
        )
        return bool(_ASKS_FOR_SUBCLASS.search(section.text)) or 2 * len(named) > len(self._subclasses) or is_listed

    def _add_choices(self) -> None:
        rules = self._read.entry.rules
        levels = [level for each in self._subclasses for level, _ in each.features if level > 1]
        if self._subclass or self._subclasses:
            rules.append(self._subclass or classes.choose_subclass("Subclass", min(levels, default=1)))
        if self._improvements:
            rules.append(classes.improvements(self._improvements))

    def _add_casting(self, section: OutlineSection, whole: str, level: int) -> None:
        whole = without_its_level(whole)
        read, table, name = self._read, self._table, self._outline.name
        feature = EntryDraft(Kind.TALENT, section.name, description=whole[:MAX_TEXT], summary=opening(whole))
        read.features.append((level, replace(feature, display="folded")))
        told = casting_abilities_in(whole, self._batch.known) or casting_abilities_in(
            self._outline.text, self._batch.known
        )
        if not told:
            read.unread.append(f"{section.name}: the ability that it casts with, its slots and its spells")
            return
        listed = self._spell_list()
        casting = CastingText(
            name,
            told[0],
            f"{whole}\n{self._outline.text}" if not section.options else whole,
            table.slots,
            table.numbers("cantrips"),
            table.numbers("spells known|known spells|prepared"),
            listed,
            has_list=bool(listed),
        )
        unread: list[str] = []
        read.entry.rules += casting_rules(casting, self._batch, unread)
        read.unread += unread
        if self._is_class and "primary" not in self._outline.labelled:
            read.entry.suggest = classes.advice(told[:1])
        if read.entry.suggest and not listed:
            read.entry.suggest = replace(read.entry.suggest, picks=self._usual_picks(told[0]))

    def _usual_picks(self, ability: str) -> list[str]:
        """With no list, "choose for me" takes the spells of the full caster of ours that uses that ability."""
        known = self._batch.known
        alike = filter(None, (known.catalog.get(k) for k, own in known.casting_abilities.items() if own == ability))
        advice = [klass.source.get("suggest", {}) for klass in alike]
        return max(([*each.get("first", ()), *each.get("picks", ())] for each in advice), key=len, default=[])

    def _spell_list(self) -> list[str]:
        """The spells that are named, each on a line or between commas, under a title such as "Witch Spell List"."""
        title = re.compile(rf"(?i)(?:{re.escape(self._outline.name)} spell(?:s| list)|spell list)")
        lines = [*self._outline.lines, *self._outline.appendix]
        start = next((n for n, line in enumerate(lines) if title.fullmatch(line.text)), len(lines))
        found = []
        for line in lines[start + 1 :]:
            if 0 < line.heading <= lines[start].heading and not re.search(r"(?i)level|cantrip", line.text):
                break
            names = re.split(r"[,|]", re.sub(r"^[•\-| ]+|^.{0,20}: |\(.*?\)", "", line.text[:600]))
            found += [spell_id(name.strip(), self._batch) for name in names if 2 < len(name) < 50]
        return [*dict.fromkeys(filter(None, found))]
