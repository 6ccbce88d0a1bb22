"""Write an entry for what no pack has: from what the file gives outright, and then from what its text plainly says."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from nimblebuilder.booktext.features import read_feature
from nimblebuilder.booktext.items import ItemText, armor_of, item_entry
from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.booktext.spells import SpellText, spell_entry
from nimblebuilder.booktext.summary import as_template, opening, short_line
from nimblebuilder.booktext.topics import Topic, stated_by
from nimblebuilder.booktext.uses import action_in
from nimblebuilder.entries import classes, grants
from nimblebuilder.entries.batch import MAX_TEXT, ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.grants import weapon_bonus
from nimblebuilder.entries.rules import (
    ActionDraft,
    CastingDraft,
    ChooseDraft,
    GrantDraft,
    ModifyDraft,
    RuleDraft,
    Terms,
    has_rule,
)
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignClass, ForeignItem, ForeignSpell
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.in_play import in_play
from nimblebuilder.exchange.reconcile.names import ForeignNames
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Kind, Local, Mode
from nimblebuilder.notation.text import fold

_LISTED_ELSEWHERE = {Topic.SCORES, Topic.TRAINING, Topic.SPELLS}  # a character's file has all of these as they stand
_SPELL_LINE = 400  # longer than in a pack, as it is this character's own; the sheet trims it if it must
_OWN_PART = 1500  # a longer text goes on to list options, whose numbers are not the feature's


def _see_page(thing: Foreign) -> str:
    return f"See {as_template(thing.page)}." if thing.page else ""


def _flavor(text: str) -> str:
    """An origin's text may open with lists of what it gives."""
    return opening("\n".join(line for line in text.splitlines() if ":" not in line[:40]))


def _described(entry: EntryDraft, text: str) -> EntryDraft:
    """With the text as its description, unless its line says all of that."""
    entry.description = "" if text == entry.summary else text[:MAX_TEXT]
    return entry


def _increases(thing: Foreign) -> list[RuleDraft]:
    return [grants.increase(ability, points) for ability, points in Counter(thing.increases).items()]


class Inventor:
    """Makes the character's own entry for a feature, origin, class, spell or item."""

    def __init__(
        self, foreign: ForeignCharacter, edition: str, entries: Mapping[Foreign, Entry], names: ForeignNames
    ) -> None:
        self._foreign = foreign
        self._edition = edition
        self._entries = entries
        self._names = names

    @cached_property
    def _known(self) -> BuiltInIndex:
        return BuiltInIndex(self._edition)

    def class_levels(self) -> dict[str, str]:
        """The readers name a class's level by the class's name. This has our stat for each of those."""
        ours = {}
        for klass in self._foreign.classes:
            entry = self._entries.get(klass)
            ours[Family.CLASS_LEVEL.of(fold(klass.name))] = (
                Family.CLASS_LEVEL.of(entry.id) if entry else Local.CLASS_LEVEL.value
            )
        return ours

    def feature(self, thing: Foreign, answers: Sequence[str] = ()) -> EntryDraft:
        """An entry for a feature that no pack has.

        `answers` are what the player picked for it, where the file has only their names.
        """
        text, spells = thing.text[:MAX_TEXT], self._foreign.spells
        stated = _LISTED_ELSEWHERE | self._stated_by_giver(thing)
        if any(spell.uses and thing in spell.givers for spell in spells):
            stated.add(Topic.USES)  # they are the spell's
        reading = read_feature(text[:_OWN_PART], ImportBatch(self._known), [*thing.rules, *_increases(thing)], stated)
        is_spell_list = thing.name.endswith((" Spells", " Spell List")) and not reading.rules
        gives_spells = any(thing is spell.giver for spell in spells)
        prose_left, line_left = in_play(text, gives_spells), in_play(thing.line, gives_spells)
        only_numbers = all(
            isinstance(rule, ModifyDraft) and not (rule.when or rule.applies_to) for rule in reading.rules
        )
        is_settled = text and not (line_left if thing.line else prose_left) and only_numbers
        entry = EntryDraft(
            Kind.TALENT,
            f"{thing.name} ({', '.join(answers)})" if answers else thing.name,
            summary=short_line(as_template(prose_left or text), line_left) or _see_page(thing),
            tags=[*thing.tags, *reading.tags],
            display="folded" if thing.is_quiet or is_spell_list or is_settled else "",
            rules=reading.rules,
        )
        return _described(entry, text)

    def _stated_by_giver(self, thing: Foreign) -> set[Topic]:
        """Tools keep an ancestry's speeds and senses on the ancestry, and only describe them in its traits."""
        ancestry = self._foreign.ancestry
        if ancestry is None or thing.giver is not ancestry:
            return set()
        return stated_by(ancestry.rules, self._known.catalog) & {Topic.OTHER_SPEEDS, Topic.SENSES, Topic.RESISTANCE}

    def origin(self, thing: Foreign, kind: Kind) -> EntryDraft:
        """An ancestry, background or subclass."""
        entry = EntryDraft(kind, thing.name, summary=_flavor(thing.text), rules=[*thing.rules, *_increases(thing)])
        return _described(entry, thing.text)

    def klass(self, thing: ForeignClass) -> EntryDraft:
        rules = [*thing.rules, *self.spellcasting(thing)]
        if thing.subclass:
            first = min((f.level for f in self._foreign.features if f.giver is thing.subclass and f.level), default=1)
            rules.append(classes.choose_subclass(f"{thing.name} subclass", min(first, thing.levels)))
        if levels := [level for level in thing.improvements if level in classes.LEVELS]:
            rules.append(classes.improvements(levels))
        else:
            rules += _increases(thing)
        hit_die = thing.hit_die or vocabulary().usual_hit_die
        entry = EntryDraft(Kind.CLASS, thing.name, summary=_flavor(thing.text), hit_die=hit_die, rules=rules)
        return _described(entry, thing.text)

    def casting(self, klass: ForeignClass) -> CastingDraft | None:
        """The "casting" rule of an invented class. Its ability and its slots, if it casts."""
        if not klass.casting_ability:
            return None
        progressions = vocabulary().progressions | vocabulary().progressions_by_edition.get(self._edition, {})
        return CastingDraft(
            klass.casting_ability, progressions.get(klass.progression) or self._progression_for_slots(klass)
        )

    def spellcasting(self, klass: ForeignClass) -> list[RuleDraft]:
        """The rules by which an invented class casts. Its casting, and a choice of any spells."""
        if not (casting := self.casting(klass)):
            return []
        return [casting, ChooseDraft("spells", f"{klass.name} spells", [Kind.SPELL], 200, step="spells", optional=True)]

    def _progression_for_slots(self, klass: ForeignClass) -> str:
        """Beside another class that casts, the file's slots say nothing of this one's."""
        if any(other is not klass and other.casting_ability for other in self._foreign.classes):
            return ""
        stated = (self._foreign.stated.get(Family.SLOTS.of(level)) for level in range(1, 10))
        slots, tables = tuple(filter(None, stated)), self._known.catalog.of_kind(Kind.PROGRESSION)
        return next((table.id for table in tables if slots and table.progression.slots_at(klass.levels) == slots), "")

    def spells_in_table(self, text: str, class_level: int) -> tuple[list[RuleDraft], list[str]]:
        """Rules for a table of always prepared spells, whose rows read like "3rd | aid, silence".

        With them come the spells that the character has reached, and that neither a pack nor the file has.
        """
        rules: list[RuleDraft] = []
        lacking, in_file = [], {fold(spell.name) for spell in self._foreign.spells}
        table = re.search(r"(?im)^(?!spell)\w+ level \| [\w ]*spells$((?:\n\d.*)+)", text)
        if table:
            for level, names in re.findall(r"(\d{1,2})\w{0,8} \| (.*)", table[1]):
                found = {name.strip(): self._names.find([name], Kind.SPELL)[:1] for name in names.split(",")}
                keys = [entry.key for entries in found.values() for entry in entries]
                if keys:
                    rules.append(GrantDraft(keys, Terms(mode=Mode.ALWAYS), level=int(level)))
                lacking += [n for n in found if not found[n] and int(level) <= class_level and fold(n) not in in_file]
        return rules, lacking

    def spell(self, thing: ForeignSpell, lists: Sequence[str]) -> EntryDraft:
        """A tool's fields for dice lack what is added to them, so they only fill in what the text does not say."""
        level = max(0, min(9, thing.spell_level))
        words_of = (thing.school, thing.time, thing.range, thing.components, thing.duration, thing.text[:MAX_TEXT])
        text = SpellText(thing.name, level, *words_of, lists, thing.ritual, thing.concentration)
        entry, rolls = spell_entry(text, self._known, _SPELL_LINE), thing.rolls
        if not level and (dice := re.fullmatch(r"1?(d\d+.*)", rolls.damage)):
            rolls = replace(rolls, damage="{cantrip_dice}" + dice[1])
        entry.attack, entry.save = entry.attack or rolls.attack, entry.save or rolls.save
        entry.damage, entry.damage_type = entry.damage or rolls.damage, entry.damage_type or rolls.damage_type
        entry.heal = entry.heal or rolls.heal
        if entry.damage and "{damage}" not in entry.summary:
            entry.summary = f"{{damage}} {entry.damage_type}".strip() + f". {entry.summary}".rstrip()
        if entry.heal and "{heal}" not in entry.summary:
            entry.summary = f"Heals {{heal}}. {entry.summary}".strip()
        if not thing.text:
            entry.summary = f"{entry.summary} {_see_page(thing)}".strip()
        return _described(entry, entry.description)

    def item(self, thing: ForeignItem, base: Entry | None) -> EntryDraft:
        """An entry for an item that no pack has. `base` is the plain weapon or armor that it is a kind of."""
        magic = thing.magic or thing.needs_attunement or thing.bonus > 0
        text = ItemText(
            thing.name, thing.text[:MAX_TEXT], thing.rarity, magic, thing.needs_attunement, tags=[*thing.tags]
        )
        text.weight, text.rules = max(0, min(10**6, round(thing.weight, 4))), [*thing.rules]
        usual = armor_of(base) if base else None
        if base and usual and thing.armor and thing.has_own_numbers:
            bulk = thing.armor if thing.says_bulk else usual
            text.armor = replace(thing.armor, strength=bulk.strength, noisy=bulk.noisy)
            text.weight = text.weight or base.gear.weight
            text.tags.append(base.id)
            base = None
        elif base:
            text.bases = [base]
        else:
            text.weapon, text.armor = thing.weapon, thing.armor
        text.rules += _bonus_rules(thing, base)
        entry = item_entry(text, self._known).entry
        if magic and not has_rule(entry.rules, ActionDraft) and (takes := action_in(thing.text)):
            entry.rules.append(ActionDraft(takes=takes))
        if base:
            _make_from(entry, base, valid_dice(thing.weapon.damage) if thing.weapon else "")
        entry.rules += thing.own_rules
        return _described(entry, entry.description)

    def copy(self, thing: ForeignItem, entry: Entry) -> EntryDraft:
        """A pack's item, with the player's name and numbers."""
        dropped = ("id", "aliases", "former_ids", "replaces", "book", "x-imported")
        copy = EntryDraft.from_json({name: value for name, value in entry.source.items() if name not in dropped})
        copy.name, copy.description = thing.name, thing.text[:MAX_TEXT] or entry.description
        copy.tags = [*entry.own_tags, *([*entry.base.own_tags, entry.base.id] if entry.base else [entry.id])]
        copy.rules += thing.own_rules
        return copy


def _bonus_rules(thing: ForeignItem, base: Entry | None) -> list[RuleDraft]:
    """A magic bonus is to a weapon's attacks, to armor's AC, or to the shots that are made with that ammunition."""
    if not thing.bonus:
        return []
    if base.gear.weapon if base else thing.weapon:
        return weapon_bonus(thing.bonus)
    if base or thing.armor:
        return [ModifyDraft("ac", add=thing.bonus)]
    if re.search(vocabulary().ammunition, thing.name.lower()):
        case = f"with {thing.name}"[:60]
        return [replace(rule, applies_to=["ammunition"], only=case) for rule in weapon_bonus(thing.bonus)]
    return []


def _make_from(entry: EntryDraft, base: Entry, dice: str) -> None:
    """Work a plain weapon or armor into the item for good. `dice` take the place of the weapon's own."""
    plain = EntryDraft.from_json(base.source)
    entry.made_from, entry.slot, entry.weight = None, plain.slot, entry.weight or base.gear.weight
    entry.tags += [*base.own_tags, base.id]
    entry.rules = [*plain.rules, *entry.rules]
    if weapon := plain.others.get("weapon"):
        entry.others["weapon"] = {**weapon, "damage": dice} if dice else weapon
