"""Equipment and coins."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, product

from nimblebuilder.booktext.items import armor_of
from nimblebuilder.builds.build import Build, ItemLine
from nimblebuilder.entries.names import bare, gist, keys_of, without_book, without_namesake, words_in
from nimblebuilder.entries.rules import ModifyDraft, rules_of_entry
from nimblebuilder.exchange.foreign.character import ForeignItem
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.differences import plainly
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.exchange.reconcile.restoring import taught_by
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.words import Kind, Stat, Tag
from nimblebuilder.notation.tags import tag_filter

MOST = 100_000
MOST_OUTFITS = 30
BUNDLE = 4  # one that weighs this many times as much as the other is a bundle of them


def _is_plain_gear(entry: Entry) -> bool:
    return Tag.MAGIC not in entry.tags and not entry.gear.made_from and bool(entry.gear.weapon or entry.gear.slot)


def _has_other_numbers(item: ForeignItem, entry: Entry) -> bool:
    """Whether the player has given it other dice or another AC than the pack's item has.

    A file may leave a magic item's bonus out of its AC, or count it in.
    """
    plain = entry.base or entry
    if not (item.has_own_numbers and _is_plain_gear(plain)):
        return False
    if item.weapon and plain.gear.weapon:
        return entry is plain and item.weapon.damage != str(plain.gear.weapon.damage or item.weapon.damage)
    usual = armor_of(plain)
    if not (item.armor and usual):
        return False
    added = (rule.add for rule in rules_of_entry(entry) if isinstance(rule, ModifyDraft) and rule.stat == Stat.AC)
    whole = sum(amount for amount in added if isinstance(amount, int)) + (0 if Tag.SHIELD in plain.tags else usual.ac)
    if item.armor.ac not in (usual.ac, whole - item.bonus) or item.armor.dex_limit != usual.dex_limit:
        return True
    is_as_bulky = (item.armor.strength, item.armor.noisy) == (usual.strength, usual.noisy)
    return item.says_bulk and not is_as_bulky and "silent" not in entry.tags


def _count(item: ForeignItem, entry: Entry) -> int:
    """Tools count ball bearings one by one where we count bags, and arrows by the score where we count each."""
    ours, bundle = entry.gear.weight, vocabulary().bundles.get(entry.id, 0)
    if bundle and item.quantity >= bundle:
        return math.ceil(item.quantity / bundle)
    if ours and item.weight > 0 and item.quantity > 1 and ours >= BUNDLE * item.weight and not entry.gear.weapon:
        return math.ceil(round(item.quantity * item.weight / ours, 3))
    in_name = re.search(r"\((\d{1,3})\)$", item.name)
    is_many = in_name and not bundle and (item.quantity == 1 or item.weight >= BUNDLE * ours > 0)
    return item.quantity * int(in_name[1]) if in_name and is_many else item.quantity


class GearMatcher:
    """Gives the build the file's items and coins, and puts on what is worn."""

    def __init__(self, work: Reconstruction) -> None:
        self._work = work
        self._lines: dict[str, ItemLine] = {}  # with whole quantities
        self._wearable: dict[str, list[str]] = defaultdict(list)  # by slot
        for item in work.foreign.items:
            if item.quantity > 0:
                item.rules += taught_by(work, item)
                self._add(item, self._entry_for(item))

    @cached_property
    def _plain(self) -> list[Entry]:
        """The longest names first, so that a light crossbow is not taken for a shorter word."""
        found = filter(_is_plain_gear, self._work.catalog.select(tag_filter(f"{Tag.WEAPON}|{Tag.ARMOR}|{Tag.SHIELD}")))
        return sorted(found, key=lambda entry: (bool(entry.book), -len(entry.name)))

    def _magic(self, own: set[str]) -> list[Entry]:
        """What can be made from a plain item, and has just these words beside those that stand for it."""
        found = (entry for entry in self._work.names.with_words(own) if entry.gear.made_from)
        return [entry for entry in found if words_in(without_book(entry.name)) - {*vocabulary().any_gear} == own]

    def _base(self, item: ForeignItem) -> Entry | None:
        named = self._work.names.find([item.base, f"{item.base} armor"], Kind.ITEM) if item.base else []
        if plain := [entry for entry in named if _is_plain_gear(entry)]:
            return plain[0]
        theirs = {word for name in (item.name, *item.other_names[:1]) for word in words_in(name)}
        may_be_gear = item.weapon or item.armor or not item.text
        fitting = (e for e in self._plain if may_be_gear and words_in(e.name) - {Tag.ARMOR.value} <= theirs)
        return next(
            (e for e in fitting if (item.weapon if e.gear.weapon else item.armor) or self._is_named_as(item, e)), None
        )

    @staticmethod
    def _is_named_as(item: ForeignItem, base: Entry) -> bool:
        """As in "Longbow of Warning" and "Mithral Half Plate", but not "Ring of Spell Shield" or "Leather Pouch"."""
        name = re.split(r" of |, \+| \+", bare(item.name))[0].lower().removesuffix(" armor")
        return name.endswith(base.name.lower().removesuffix(" armor")) and (
            item.weight == 0 or item.weight * 2 >= base.gear.weight
        )

    def _made(self, magic: Entry, base: Entry | None) -> Entry | None:
        catalog = self._work.catalog
        if not magic.gear.made_from:
            return magic
        if base is None:
            return catalog.usable(magic) if catalog.bases(magic) else None
        return catalog.make(magic, base) if magic.gear.made_from.bases.matches(base.tags) else None

    def _match(self, item: ForeignItem, name: str, base: Entry | None) -> Entry | None:
        """A plain item that has been given a bonus is the magic item of that bonus."""
        plus = f" +{item.bonus}" if item.bonus and f"+{item.bonus}" not in name else ""
        spellings = [name + plus, name, bare(name), f"{name} armor", without_namesake(name)]
        found = self._work.names.find(spellings, Kind.ITEM)
        is_magic = item.bonus or item.needs_attunement or re.search(r"\+\d", name)
        found = [entry for entry in found if Tag.MAGIC in entry.tags or not is_magic]
        if base:
            own = (
                words_in(name + plus)
                - {word for key in keys_of(base) for word in key.split()}
                - {*vocabulary().any_gear}
            )
            found += self._magic(own)
        return next(filter(None, (self._made(entry, base) for entry in found)), None)

    def _entry_for(self, item: ForeignItem) -> Entry:
        work, base = self._work, self._base(item)
        by_id = next((self._made(entry, base) for entry in work.names.by_id(item, Kind.ITEM)), None)
        entry = self._match(item, item.name, base) if item.other_names or not by_id else by_id
        has_own_words = (
            entry and re.search(r"\((?!Legacy)[A-Z]\D*\)$", item.name) and gist(item.name) not in keys_of(entry)
        )
        is_renamed = entry is None or bool(has_own_words and not entry.base)
        entry = entry or by_id or next(filter(None, (self._match(item, name, base) for name in item.other_names)), None)
        if entry and is_renamed and Tag.MAGIC not in entry.tags and (item.magic or item.rules):
            base = base or (entry if _is_plain_gear(entry) else None)  # it only began as that
            entry = None
        if entry and _has_other_numbers(item, entry):
            work.report.notes.append(f"{item.name} keeps the file's numbers, which are not those of {entry.name}.")
            base, entry = base or entry.base or (entry if _is_plain_gear(entry) else None), None
        if entry is None:
            if base and not item.bonus and not item.rules and (plus := re.search(r"\+([1-3])\b", item.name)):
                item.bonus = int(plus[1])
            return work.entries.setdefault(item, work.invent(work.inventor.item(item, base)))
        if Tag.PACK in entry.tags and item.unpacked:
            entry, is_renamed = work.catalog.get(vocabulary().unpacked) or entry, False
        work.note_match(item.name, entry)
        if is_renamed or item.own_rules:
            entry = work.invent(work.inventor.copy(item, entry), note=False)
        return work.entries.setdefault(item, entry)

    def _add(self, item: ForeignItem, entry: Entry) -> None:
        line, count = self._lines.get(entry.key, ItemLine()), _count(item, entry)
        line = replace(line, quantity=min(MOST, line.quantity + count))
        # Plain gear is kept ready. Only a weapon, and what changes a number, has to be in hand or worn.
        matters = entry.gear.slot or entry.gear.weapon or self._work.catalog.rules_of(entry, Modify)
        if matters and item.equipped is not None:
            if not item.equipped:
                more = 0
            elif entry.gear.slot:
                more = 1
            else:
                more = count
            line = replace(line, equipped=min(1 if entry.gear.slot else MOST, (line.equipped or 0) + more))
        if entry.gear.slot and entry.key not in self._wearable[entry.gear.slot]:
            self._wearable[entry.gear.slot].append(entry.key)
        self._lines[entry.key] = replace(line, attuned=line.attuned or (item.attuned and entry.gear.attunement))

    def take(self) -> None:
        """What the rules give is taken off, so that the character has just what the file lists."""
        work = self._work
        work.build = replace(work.build, items={}, coins={})
        lines = dict(self._lines)
        for item in work.character.items:
            line = lines.get(item.entry.key, ItemLine())
            lines[item.entry.key] = replace(line, quantity=line.quantity - item.granted)
        work.build = replace(work.build, items=lines)
        stats = work.character.stats
        for coin in work.character.variant.coins:
            work.build = work.build.with_coins(
                coin, max(0, min(10**6, work.foreign.coins.get(coin, 0))) - stats.get(coin)
            )

    def wear_for_stated_armor_class(self) -> None:
        """Put on whatever gives the file's AC. A sheet that doesn't say what is worn shows it in its AC.

        Where the file does say, its word holds, unless other gear gives just that AC.
        """
        work, stated = self._work, self._work.foreign.stated.get("ac")
        if stated is None or not self._wearable:
            return

        def distance(build: Build) -> tuple[int, int]:
            """Rather too low than too high: a bonus that we lack is likelier than a penalty."""
            gap = stated - plainly(build, work).stats.get("ac")
            return gap < 0, abs(gap)

        is_said = all(self._lines[key].equipped is not None for keys in self._wearable.values() for key in keys)
        if is_said and distance(work.build) == (False, 0):
            return
        best = min(islice(self._outfits(), MOST_OUTFITS), key=distance)
        if is_said and distance(best) == (False, 0):
            work.report.notes.append("The file's AC is that of other armor than it has on, so that is worn.")
        if not is_said or distance(best) == (False, 0):
            work.build = best

    def _outfits(self) -> Iterator[Build]:
        for outfit in product(*([*keys, ""] for keys in self._wearable.values())):
            build = self._work.build
            for key in (key for keys in self._wearable.values() for key in keys):
                build = build.with_item(key, replace(build.items.get(key, ItemLine()), equipped=int(key in outfit)))
            yield build
