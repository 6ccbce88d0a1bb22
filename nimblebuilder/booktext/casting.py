"""How a class casts, from its table of slots and its text, and the spells that a subclass's table adds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from nimblebuilder.booktext.collecting import spell_id
from nimblebuilder.booktext.spells import list_tag
from nimblebuilder.entries import classes
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.names import bare
from nimblebuilder.entries.rules import CastingDraft, ChooseDraft, GrantDraft, RewordDraft, RuleDraft, Terms, one_of
from nimblebuilder.entries.words import words
from nimblebuilder.model.words import Kind, Mode, Tag

_ANY_NUMBER = 200
_PREPARES = re.compile(
    r"(?i)number of [^.]{0,60}spells[^.]{0,40} equal to your \w+ modifier (?:\+|plus) (half )?(?:of )?your"
)
_SPELL_TABLE = re.compile(r"(?im)^(\w+) level ?\|[^\n]*spells?$((?:\n\d[^\n]*)+)")


@dataclass(frozen=True)
class CastingText:
    """What a book says of a class's magic. `slots`, `cantrips` and `known` have a row for each level, or none.

    `also` are the ids of spells that are on its list without having the list's tag.
    """

    name: str
    ability: str
    text: str
    slots: Sequence[Sequence[int]] = ()
    cantrips: Sequence[int] = ()
    known: Sequence[int] = ()
    also: Sequence[str] = ()
    has_list: bool = True


def casting_rules(casting: CastingText, batch: ImportBatch, unread: list[str]) -> list[RuleDraft]:
    """Its slots, and its choices of spells. Where no count is given, the choice has no limit."""
    name = casting.name
    borrowed = re.search(r"(?i)\b(?:from|on) the (\w+) spell list", casting.text)
    lists = [name, bare(name), *([borrowed[1]] if borrowed else [])]
    spell_list = one_of(dict.fromkeys([*map(list_tag, lists), *casting.also]))
    if not (casting.has_list or any(batch.known.find(each, Kind.CLASS) for each in lists)):
        unread.append("its spell list, which the file does not give, so every spell is offered")
        spell_list = Kind.SPELL.value
    has_slots = any(map(any, casting.slots))
    table = classes.progression(casting.slots, name, batch, _counts_like(casting.slots)) if has_slots else ""
    rules: list[RuleDraft] = [CastingDraft(casting.ability, table)]
    cantrips = ChooseDraft("cantrips", f"{name} cantrips", [Kind.SPELL, Tag.CANTRIP, spell_list], step="spells")
    if any(casting.cantrips):
        rules.append(replace(cantrips, count=_gained(casting.cantrips)))
    elif has_slots and re.search(r"(?i)you (?:learn|know) \w+ cantrips", casting.text):
        rules.append(replace(cantrips, count=_ANY_NUMBER, optional=True))
    spells = ChooseDraft("spells", f"{name} spells", [Kind.SPELL, Tag.LEVELED, spell_list], step="spells")
    if not has_slots:
        unread.append("its spell slots and how many spells it knows, which the file does not give")
        rules.append(replace(spells, options=[Kind.SPELL, spell_list], count=_ANY_NUMBER, optional=True))
    elif any(casting.known):
        rules.append(replace(spells, count=_gained(casting.known), max_level="spell_cap", swap=True))
    elif prepares := _PREPARES.search(casting.text):
        count = f"{casting.ability} + {'floor(class_level / 2)' if prepares[1] else 'class_level'}"
        start = next(level for level, row in enumerate(casting.slots, 1) if any(row))
        if re.search(r"(?i)spells from your spellbook", casting.text):
            pages = classes.by_level({level: 6 if level == start else 2 for level in classes.LEVELS if level >= start})
            book = replace(spells, id="spellbook", label="Spellbook", count=pages, max_level="spell_cap")
            rules += [
                replace(book, terms=Terms(mode=Mode.BOOK)),
                replace(classes.prepare(name, [], count), level=start),
            ]
        else:
            rules.append(replace(classes.prepare(name, [spell_list], count), level=start))
    else:
        unread.append("how many spells it knows, which the file does not give")
        rules.append(replace(spells, count=_ANY_NUMBER, max_level="spell_cap", optional=True))
    return rules


def _gained(totals: Sequence[int]) -> dict[str, int]:
    steps = enumerate(pairwise([0, *totals]), 1)
    return classes.by_level({level: now - before for level, (before, now) in steps if now > before})


def _counts_like(slots: Sequence[Sequence[int]]) -> str:
    """The built-in table that it is closest to, which says how it combines with other classes."""
    progressions = words().progressions_by_height
    heights = [height for height, count in enumerate(slots[-1], 1) if count]
    if len(heights) == 1 and heights[0] > 1:
        return words().pact_progression
    return next((table for table, least in progressions.items() if heights and heights[-1] >= least), "")


def spell_table_rules(text: str, class_name: str, batch: ImportBatch, unread: list[str]) -> list[RuleDraft]:
    """For rows such as "3rd | aid, silence".

    By the class's level, these are always prepared. By the spell's level, they only join the class's list.
    """
    tables = _SPELL_TABLE.findall(text)
    if len(tables) != 1 or re.search(r"\|.*\|", tables[0][1]):  # several lists are a choice, as between lands
        unread += ["its spells"] if tables else []
        return []
    (heading, rows), rules = tables[0], list[RuleDraft]()
    for level, names in re.findall(r"(?m)^(\d{1,2})\w{0,8} ?\| ?(.*)", rows):
        found = {name: spell_id(name, batch) for part in names.split(",") if (name := part.strip(" *"))}
        unread += [f'the spell "{name}", which is in no pack' for name, made in found.items() if not made]
        if not (ids := [*filter(None, found.values())]) or int(level) not in classes.LEVELS:
            continue
        if heading.lower() == "spell":
            rules.append(RewordDraft(tags=[list_tag(class_name)], applies_to=[one_of(ids)]))
        else:
            rules.append(GrantDraft(ids, Terms(mode=Mode.ALWAYS), level=int(level)))
    return rules
