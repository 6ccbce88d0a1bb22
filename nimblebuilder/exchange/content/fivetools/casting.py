"""How a class or a subclass casts, learns and prepares its spells."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nimblebuilder.exchange.content import classes
from nimblebuilder.exchange.content.conditions import guarded
from nimblebuilder.exchange.content.fivetools.magic import Magic
from nimblebuilder.exchange.content.fivetools.shelf import Thing
from nimblebuilder.exchange.content.fivetools.tables import as_formula, gained, slot_rows
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.spells import list_tag
from nimblebuilder.exchange.content.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Mode, Tag


def casting_rules(thing: Thing, magic: Magic, harvest: Harvest) -> list[Json]:
    data = thing.data
    if not data.get("spellcastingability") or not ("casterprogression" in data or "cantripprogression" in data):
        return []
    casting = {"ability": harvest.known.abilities[data["spellcastingability"].lower()]}
    like = words().fivetools.progressions.get(str(data.get("casterprogression")).lower(), "")
    rows = slot_rows(thing)
    if rows or like:
        casting["progression"] = classes.progression(rows, thing.name, harvest, like) if rows else like
    class_name = data.get("classname", thing.name)
    short_name = class_name.partition("(")[0].rstrip()
    own = magic.named(data.get("classspells") or data.get("subclassspells") or [])
    spell_list = "|".join(dict.fromkeys([*own, list_tag(short_name), *magic.list_term(class_name).split("|")]))
    rules: list[Json] = [{"casting": casting}]
    for label, level, counts, how in _learned(data):
        if counts and (level == Tag.CANTRIP or "progression" in casting):
            choice = {"id": label.replace(" ", "-"), "label": f"{thing.name} {label}", "step": "spells", **how}
            choice |= {"from": [Kind.SPELL.value, level, spell_list], "count": classes.by_level(counts)}
            rules.append({"choose": choice})
    ours = harvest.known.catalog.get(like) if like else None
    slots = rows or (ours.source["slots"] if ours else [])
    return rules + _prepared(thing.data, short_name, spell_list, slots)


def _learned(data: Json) -> Iterator[tuple[str, str, dict[int, int], Json]]:
    """What is asked for, the tag of its level, how many at each class level, and how they are held."""
    yield "cantrips", Tag.CANTRIP.value, gained(data.get("cantripprogression", [])), {}
    known = gained(data.get("spellsknownprogression", []))
    yield "spells", Tag.LEVELED.value, known, {"max_level": "spell_cap", "swap": True}
    book = {level: count for level, count in enumerate(data.get("spellsknownprogressionfixed", ()), 1) if count}
    yield "spellbook", Tag.LEVELED.value, book, {"max_level": "spell_cap", "as": Mode.BOOK.value}
    for level, spells in data.get("spellsknownprogressionfixedbylevel", {}).items():
        for height, count in spells.items():
            yield f"level {int(height)} spell", f"level-{int(height)}", {int(level): count}, {}


def _prepared(data: Json, name: str, spell_list: str, slots: list[list[int]]) -> list[Json]:
    if not slots:
        return []
    if formula := data.get("preparedspells"):
        count = re.sub(r"<\$(\w+?)(?:_mod)?\$>", r"\1", formula.replace("<$level$>", "class_level"))
        start = next((level for level, row in enumerate(slots, 1) if any(row)), 1)
    elif table := data.get("preparedspellsprogression"):
        count, start = as_formula(table), min(gained(table))
    else:
        return []
    has_book = any(data.get("spellsknownprogressionfixed", ()))
    return guarded(classes.prepare(name, [] if has_book else [spell_list], count), level=start)
