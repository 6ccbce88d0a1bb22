"""Typed equipment, and the weapons that only the table of attacks names."""

from __future__ import annotations

import re
from dataclasses import replace

from nimblebuilder.entries.names import bare, gist, without_book, words_in
from nimblebuilder.exchange.foreign.character import (
    ForeignAttack,
    ForeignCharacter,
    ForeignItem,
    ForeignSpell,
    Readiness,
    number_in,
)
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.typed.spelling import Speller, parts_of
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.tags import tag_filter

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT_FIRST = re.compile(rf"(?i)(\d{{1,5}}|{'|'.join(_NUMBERS)}|an?)(?: ?[x×])? (?!f[eo]*t\b)(?:days?(?: of)? )?(.+)")
_COUNT_LAST = re.compile(r"(?i)(.+?) ?(?:\([x×]? ?(\d{1,5})\)|\b[x×] ?(\d{1,5}))")
_COINS = re.compile(r"(?i)(?:(?:a |belt )*pouch (?:with|containing) )?([\d,]{1,9}) ?([csegp]p)")
_LENGTH = re.compile(r"(?i)\(?\b\d+ ?(?:ft|feet|foot|')\.?\)?(?: of)?")
_BONUS = re.compile(r"\+ ?([1-3])(?!\d)")


def spell_out(foreign: ForeignCharacter, speller: Speller) -> None:
    """A sheet with no list of attuned items has them all attuned."""
    has_coin_boxes, items = bool(foreign.coins), []
    for line in foreign.jottings.gear:
        is_one = speller.exactly(bare(_counted(line)[0]), Kind.ITEM)
        for part in (
            [line] if is_one else parts_of(re.sub(r" (?:and|&|\+) (?=\d+ (?!dam|dmg|to )[a-z]{3}|an? )", ", ", line))
        ):
            if not (coins := _COINS.fullmatch(part)):
                items.append(_item(part, speller))
            elif not has_coin_boxes:
                foreign.coins[coins[2].lower()] = number_in(coins[1]) or 0
    attuned = {gist(item.name): item for item in (_item(line, speller) for line in foreign.jottings.attuned)}
    items += [item for name, item in attuned.items() if not any(name == gist(other.name) for other in items)]
    for item in items:
        item.attuned = not attuned or gist(item.name) in attuned
    foreign.items += items
    foreign.attacks = [_row_with_its_weapon(foreign, row, speller) for row in foreign.attacks]
    foreign.masteries += [row.name for row in foreign.attacks if row.weapon and row.weapon.mastery]


def _counted(text: str) -> tuple[str, int]:
    if first := _COUNT_FIRST.fullmatch(text):
        word = first[1].lower()
        return first[2], _NUMBERS.index(word) + 1 if word in _NUMBERS else number_in(word) or 1
    last = _COUNT_LAST.fullmatch(text)
    return (last[1], int(last[2] or last[3])) if last else (text, 1)


def _item(text: str, speller: Speller) -> ForeignItem:
    name, count = _counted(text.strip(" .*")[:300])
    name = re.sub(r"(?i)^(?:set|suit|pair) of ", "", re.sub(r"(?i)x-?bow", " crossbow", name)).strip()
    item = ForeignItem(name=name[:1].upper() + name[1:], quantity=count)
    if speller.exactly(name, Kind.ITEM):
        return item
    bonus, plain = _BONUS.search(name), _LENGTH.sub("", _BONUS.sub("", bare(name))).strip(" ,")
    unsorted = re.sub(r"(?i)\b(?:light|medium|heavy) armor\b", "", plain).strip(" ,-") or plain
    spellings = (plain, f"{unsorted} armor", unsorted, plain.removesuffix("es"))
    found = next(filter(None, (speller.exactly(each, Kind.ITEM) for each in spellings)), None)
    if (found := found or speller.among(plain, Kind.ITEM)) and not found.gear.made_from:
        item.name = without_book(found.name) + (f" +{bonus[1]}" if bonus else "")
    item.bonus = int(bonus[1]) if bonus else 0
    return item


def _weapons(speller: Speller) -> list[Entry]:
    found = speller.catalog.select(tag_filter(Tag.WEAPON, f"!{Tag.MAGIC}"))
    return sorted(found, key=lambda entry: (bool(entry.book), len(entry.name)))


def _row_with_its_weapon(foreign: ForeignCharacter, row: ForeignAttack, speller: Speller) -> ForeignAttack:
    """The row under the name of its item. A weapon or a cantrip that is listed nowhere else is added."""
    if any(gist(item.name) == gist(row.name) for item in foreign.items):
        return _described(foreign, row, row.name)
    name = bare(row.name).strip(" *")
    if gist(name) in map(gist, (*vocabulary().stock_actions, "Unarmed")) or speller.exactly(name, Kind.TALENT):
        return replace(row, name=name)
    if not speller.exactly(name, Kind.ITEM) and (spell := speller.nearly(name, Kind.SPELL)):
        if not any(gist(spell.name) == gist(bare(other.name)) for other in foreign.spells):
            foreign.spells.append(ForeignSpell(name=without_book(spell.name), readiness=Readiness.PREPARED))
        return replace(row, name=spell.name, bonus=None)
    made, weapons = _item(row.name, speller), _weapons(speller)
    carried = [entry for entry in weapons if any(gist(item.name) == gist(entry.name) for item in foreign.items)]
    known = speller.exactly(_BONUS.sub("", made.name), Kind.ITEM)
    if known := known or speller.shortened(made.name, carried + weapons):
        made.name = without_book(known.name) + (f" +{made.bonus}" if made.bonus else "")
    same = (item for item in foreign.items if words_in(bare(item.name)) == words_in(made.name))
    better = (item for item in foreign.items if item.bonus and gist(_BONUS.sub("", item.name)) == gist(made.name))
    if listed := next(same, None) or next(better, None):
        return _described(foreign, row, listed.name)
    if row.weapon or known:
        made.attuned = True
        foreign.items.append(made)
    return _described(foreign, row, made.name)


def _described(foreign: ForeignCharacter, row: ForeignAttack, name: str) -> ForeignAttack:
    """In case no pack has the weapon, the row gives its dice."""
    for item in (item for item in foreign.items if gist(item.name) == gist(name) and not item.weapon):
        item.weapon, item.tags = row.weapon, [Tag.PROFICIENT.value]
    return replace(row, name=name)
