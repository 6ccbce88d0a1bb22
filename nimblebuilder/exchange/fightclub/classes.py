"""A compendium's classes. A book that only adds subclasses lists the class again, with no hit die."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from nimblebuilder.booktext.casting import CastingText, casting_rules, spell_table_rules
from nimblebuilder.booktext.collecting import give_feature
from nimblebuilder.booktext.features import feature_entry
from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.numbers import ABILITY, count_of
from nimblebuilder.booktext.origins import add_training
from nimblebuilder.booktext.summary import opening
from nimblebuilder.booktext.uses import casting_abilities_in
from nimblebuilder.entries import classes
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry, Prerequisite
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.namesakes import add_by_name
from nimblebuilder.entries.rules import (
    AS_PROFICIENCY,
    ChooseDraft,
    GrantDraft,
    ResourceDraft,
    RuleDraft,
    all_guarded,
    has_rule,
    one_of,
)
from nimblebuilder.entries.tidy import tidy_rules
from nimblebuilder.exchange.fightclub import things
from nimblebuilder.exchange.fightclub.listing import Listing
from nimblebuilder.exchange.fightclub.origins import add_stated
from nimblebuilder.exchange.fightclub.subclasses import Leveled, Subclass, in_groups
from nimblebuilder.exchange.fightclub.words import fight_club_words, is_flavor, option_in, without_marks
from nimblebuilder.exchange.foreign.character import number_in
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Kind, Local, Tag

_CASTS = ("Spellcasting", "Pact Magic")
_FIRST = Local.FIRST_CLASS.value


def _levels(klass: Listing) -> list[tuple[int, Listing]]:
    found = ((number_in(node.get("level", "")) or 0, node) for node in klass.node.findall("autolevel"))
    return [(level, Listing(node, klass.file, klass.book)) for level, node in found if level in classes.LEVELS]


def _slots(klass: Listing, of_subclass: bool = False) -> list[list[int]]:
    """A row for each level: how many cantrips, and then the slots of each spell level."""
    given = {
        level: [min(99, max(0, number_in(count) or 0)) for count in (slots.text or "").split(",")[:10]]
        for level, row in _levels(klass)
        for slots in row.node.findall("slots")
        if of_subclass or not things.is_on(slots.get("optional", ""))
    }
    return [given.get(max((each for each in given if each <= level), default=0), [0]) for level in classes.LEVELS]


def _counted(klass: Listing, name: str) -> ResourceDraft | None:
    """The uses of a feature, from the counters of its name."""
    counters: dict[int, Element] = {
        level: counter
        for level, row in _levels(klass)
        for counter in row.node.findall("counter")
        if gist(text_at(counter, "name")) == gist(name)
    }
    if not counters:
        return None
    steps = ", ".join(f"{level}, {things.number_at(counters[level], 'value')}" for level in sorted(counters))
    per = fight_club_words().resets.get(text_at(counters[min(counters)], "reset").lower(), "")
    return ResourceDraft(f"step(class_level, {steps})", per)


def _options_learned(text: str) -> list[RuleDraft]:
    """For "you learn three maneuvers of your choice". Later features give the later ones."""
    options = fight_club_words().options
    amount = r"(?:learn|pick|gain|choose) (an?|one|two|three|four) (?:additional |artificer )?"
    found = re.search(rf"{amount}({'|'.join(options)})(?:s| options?)\b(?: of your choice| to learn)", text.lower())
    if found is None:
        return []
    return [ChooseDraft(options[found[2]], f"{found[2].capitalize()}s", [options[found[2]]], count_of(found[1]))]


class ClassConverter:
    """Makes the entries of classes, of their subclasses and options, and of all their features."""

    def __init__(self, listings: Sequence[Listing], batch: ImportBatch) -> None:
        self._batch, self._known = batch, batch.known
        self._names = {gist(klass.name) for klass in listings}
        self._made: dict[str, str] = {}  # ids, by the class's name
        self._our_spells: defaultdict[str, list[str]] = defaultdict(list)  # that are on each class's list

    def is_class(self, name: str) -> bool:
        """A spell's list of classes also has subclasses, such as "Cleric (Sea)", and may have its school."""
        return bool(name) and (gist(name) in self._names or not re.search("[(:]", name))

    def put_on_lists(self, spell: Entry, class_names: Sequence[str]) -> None:
        for name in class_names:
            self._our_spells[gist(name)].append(spell.id)

    @staticmethod
    def whole_first(listings: Sequence[Listing]) -> list[Listing]:
        return sorted(listings, key=lambda listing: not text_at(listing.node, "hd"))

    def _id_of(self, name: str) -> str:
        ours = (entry.id for entry in self._known.catalog.of_kind(Kind.CLASS) if gist(entry.name) == gist(name))
        return next(ours, "") or self._made.get(gist(name), "")

    def convert(self, klass: Listing) -> None:
        features = [Leveled(level, part) for level, row in _levels(klass) for part in row.parts("feature")]
        own, subclasses = in_groups(features, klass.name)
        class_id, is_whole = self._id_of(klass.name), bool(text_at(klass.node, "hd"))
        if is_whole and class_id:
            self._batch.duplicates.append(klass.name)
        elif is_whole:
            class_id = self._made[gist(klass.name)] = self._add_class(klass, own, subclasses)
        elif not (class_id := class_id or self._known.find_earlier(klass.name, Kind.CLASS)):
            raise InputError("is left out, as it only adds to a class that is in no pack")
        for subclass in subclasses if class_id else ():
            self._add_subclass(subclass, klass, class_id)
        for feature in own:
            if class_id and feature.part.is_optional and not is_flavor(feature.part.name):
                self._add_optional(feature, klass, class_id)

    def _feature(self, name: str, part: Listing, klass: Listing) -> ParsedEntry:
        text = re.sub(r"(?i)^\d+\w\w-level .{0,70} features?\n", "", part.text)
        feature = feature_entry(without_marks(name) or name, text, self._batch)
        add_stated(feature, part.node, self._batch)
        if not has_rule(feature.entry.rules, ResourceDraft) and (uses := _counted(klass, name)):
            feature.entry.rules.append(uses)
        if spells := spell_table_rules(text, klass.name, self._batch, feature.unread):
            feature.entry.rules += spells
            feature.unread = [line for line in feature.unread if line != "its spells"]
        feature.entry.rules += _options_learned(text)
        if name.endswith((" Spells", "Spellcasting")):
            feature.entry.display = "folded"
        return feature

    def _add_class(self, klass: Listing, features: Sequence[Leveled], subclasses: Sequence[Subclass]) -> str:
        die = things.number_at(klass.node, "hd")
        if die not in fight_club_words().hit_dice:
            raise InputError("is left out, as its hit die is not one of 4, 6, 8, 10 and 12")
        read = ParsedEntry(EntryDraft(Kind.CLASS, klass.name, hit_die=die))
        entry, book = read.entry, features[0].part.book if features else klass.book
        self._train(read, klass, features)
        titles = {subclass.title for subclass in subclasses}
        if subclasses:
            entry.rules.append(classes.choose_subclass(subclasses[0].title, min(each.level for each in subclasses)))
        rows = _levels(klass)
        if levels := {level for level, row in rows if things.is_on(row.node.get("scoreimprovement", ""))}:
            entry.rules.append(classes.improvements(levels))
        for level, part in features:
            is_heading = part.name in titles or is_flavor(part.name) or part.name.startswith("Ability Score Imp")
            if not (part.is_optional or is_heading):
                feature = self._feature(part.name, part, klass)
                entry.rules += give_feature(klass.name, feature, level, book, self._batch)
        entry.rules += self._option_choices(features)
        ability = self._known.abilities.get(text_at(klass.node, "spellability").lower())
        if ability and any(map(any, _slots(klass))):
            entry.rules += self._casting(klass.name, ability, features, _slots(klass), read.unread)
            entry.suggest = classes.advice([ability])
        entry.rules = tidy_rules(entry.rules)
        return add_by_name(f"{klass.name} class", entry, read.unread, book, self._batch)

    def _train(self, read: ParsedEntry, klass: Listing, features: Sequence[Leveled]) -> None:
        """Saves, skills, gear and equipment. The features that start a class, or join it later, list some of these."""
        entry, known = read.entry, self._known
        found = [*filter(None, map(known.training, things.names_at(klass.node, "proficiency")))]
        saves, skills = ([each.id for each in found if each.kind == kind] for kind in (Kind.ABILITY, Kind.SKILL))
        for label in ("armor", "weapons", "tools"):
            add_training(read, label, text_at(klass.node, label), known)
        texts = {part.name.partition(" ")[0]: part.text for _, part in features}
        joining = ParsedEntry(replace(entry, rules=[]))
        for label, names in re.findall(r"(?im)^\W*(armor|weapons|tools): (.*)", texts.get("Multiclass", "")):
            add_training(joining, label.lower(), names, known)
        first: list[RuleDraft] = [*entry.rules, *([GrantDraft(saves, AS_PROFICIENCY)] if saves else [])]
        if skills:
            count = min(len(skills), things.number_at(klass.node, "numskills") or 2)
            first.append(ChooseDraft("skills", f"{klass.name} skills", [one_of(skills)], count, step="skills"))
        equipment = re.findall(r"(?m)^•\s*(.+)", texts.get("Starting", "").partition("following equipment")[2])
        entry.rules = [*all_guarded(first, _FIRST), *all_guarded(joining.entry.rules, f"not {_FIRST}")]
        entry.rules += kit(self._batch, klass.name, equipment, _FIRST)
        if needs := re.findall(rf"({ABILITY}) (\d\d)", texts.get("Multiclass", "")):
            joined = " or " if re.search(r"at least one|\d or ", texts["Multiclass"]) else " and "
            when = joined.join(f"{Family.SCORE.of(known.abilities[name.lower()])} >= {n}" for name, n in needs)
            said = joined.join(map(" ".join, needs))
            entry.requires = [Prerequisite(f"classes < 2 or ({when})", f"Multiclassing needs {said}.")]
        entry.suggest = classes.advice(saves)
        entry.summary = f"Hit die d{entry.hit_die}. Saves: {' and '.join(map(str.upper, saves)) or 'none'}."

    @staticmethod
    def _option_choices(features: Sequence[Leveled]) -> list[RuleDraft]:
        """A class that lists options such as "Fighting Style: Archery" picks one, at the level of the first."""
        levels: dict[tuple[str, str], int] = {}
        for level, part in features:
            if part.is_optional and (tag := option_in(part.name)[0]):
                levels.setdefault((tag, part.name.partition(": ")[0]), level)
        return [ChooseDraft(tag, label, [tag], level=level) for (tag, label), level in levels.items()]

    def _casting(
        self, name: str, ability: str, features: Sequence[Leveled], rows: Sequence[Sequence[int]], unread: list[str]
    ) -> list[RuleDraft]:
        text = "\n".join(part.text for _, part in features if any(name in part.name for name in _CASTS))
        slots, cantrips = [row[1:] for row in rows], [row[0] for row in rows]
        casting = CastingText(name, ability, text, slots, cantrips, also=self._our_spells[gist(name)])
        return casting_rules(casting, self._batch, unread)

    def _add_subclass(self, subclass: Subclass, klass: Listing, class_id: str) -> None:
        name, text = subclass.name, subclass.opening.text if subclass.opening else ""
        ours = self._known.find(name, Kind.SUBCLASS)
        if ours and ours.parent == class_id and without_marks(name) == name:
            return self._batch.duplicates.append(name)
        entry = EntryDraft(Kind.SUBCLASS, name, parent=class_id, description=text, summary=opening(text))
        unread: list[str] = []
        entry.rules += spell_table_rules(text, klass.name, self._batch, unread)
        for own_name, (level, part) in subclass.features:
            if not is_flavor(own_name):
                feature = self._feature(own_name, part, klass)
                entry.rules += give_feature(f"{klass.name} {name}", feature, level, subclass.book, self._batch)
            if own_name in _CASTS and (abilities := casting_abilities_in(part.text, self._known)):
                rows = _slots(klass, of_subclass=True)
                if not any(map(any, rows)) and (usual := self._known.catalog.get(fight_club_words().subclass_slots)):
                    rows = [[0, *row] for row in usual.source["slots"]]
                entry.rules += self._casting(name, abilities[0], [Leveled(level, part)], rows, unread)
        entry.rules = tidy_rules(entry.rules)
        add_by_name(f"{klass.name} {name} subclass", entry, unread, subclass.book, self._batch)
        return None

    def _add_optional(self, feature: Leveled, klass: Listing, class_id: str) -> None:
        """An option joins the others of its sort. Any other feature is offered to whoever has the class's level."""
        level, part = feature
        tag, name = option_in(part.name)
        ours = self._known.catalog.get(class_id)
        built_in = self._known.parts_of(ours) if ours else []
        if self._known.tagged(name, tag) or any(gist(each.name) == gist(name.rpartition(": ")[2]) for each in built_in):
            return self._batch.duplicates.append(name)
        read = self._feature(name, part, klass)
        read.entry.tags += [tag] if tag else []
        made = add_by_name(f"{name} {tag or klass.name}", read.entry, read.unread, part.book, self._batch)
        if made and not tag:
            when = f"{Family.CLASS_LEVEL.of(class_id)} >= {level}"
            offer = ChooseDraft("optional", f"Optional: {name}"[:300], [made], optional=True, step="class", when=when)
            helper = EntryDraft(Kind.OPTION, name, id=id_from(f"offer {made}"), tags=[Tag.ALWAYS_ON], display="hidden")
            self._batch.add_helper(replace(helper, rules=[offer], book=self._batch.made[made].entry.book))
        return None
