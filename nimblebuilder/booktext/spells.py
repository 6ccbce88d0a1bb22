"""A spell, from the fields and the text that every format gives it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nimblebuilder.booktext.dice import area_in, attack_in, damage_in, healing_in, save_in
from nimblebuilder.booktext.features import spell_effect
from nimblebuilder.booktext.numbers import count_of, valid_dice
from nimblebuilder.booktext.summary import LENGTH, abbreviated, as_template, short_line
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, UpcastDraft
from nimblebuilder.entries.ids import id_from
from nimblebuilder.model.words import Kind, UseStat
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import Duration, Takes

MAX_SCALING = 800  # characters in which a cantrip says how it grows
_SCALING = re.compile(
    r"(?i)(?:at higher levels|using a higher[- ]level spell slot|cantrip upgrade)[.:]"
    r"|(?:this|the) spell['’]s damage increases (?=by \w+ (?:\w+ )?when you reach)"
    r"|(?:this|the) spell creates more than one beam"
)


@dataclass(frozen=True)
class Rolls:
    """What a spell or an action rolls or forces, where a format has fields for that."""

    attack: str = ""
    save: str = ""
    damage: str = ""
    damage_type: str = ""
    heal: str = ""


@dataclass(frozen=True)
class SpellText:
    """A spell's lines, each as a book prints it. What `stated` says wins over what the text seems to say."""

    name: str
    level: int
    school: str
    time: str
    range: str
    components: str
    duration: str
    text: str
    lists: Sequence[str] = ()
    ritual: bool = False
    concentration: bool = False
    stated: Rolls = Rolls()


def list_tag(name: str) -> str:
    """The tag of the spells on a class's list."""
    return f"{id_from(name)}-spell"


def spell_entry(spell: SpellText, known: BuiltInIndex, length: int = LENGTH) -> EntryDraft:
    """A spell's entry, with the dice and the save that its text names.

    `length` is about the most that its line may have.
    """
    scales = _SCALING.search(spell.text)
    body, scaling = (spell.text[: scales.start()], spell.text[scales.start() :]) if scales else (spell.text, "")
    takes, duration = Takes(spell.time or "action"), Duration(spell.duration.strip(" ."))
    if not takes.type and " or " in takes.text:
        takes = Takes(re.split(r" or | \(", takes.text)[0])
    reach, _, shape = spell.range.partition("(")
    entry = EntryDraft(
        Kind.SPELL,
        spell.name,
        description=_description(spell, takes),
        level=spell.level,
        school=fold(spell.school).encode("ascii", "ignore").decode()[:60].strip("-"),
        lists=[*dict.fromkeys(spell.lists)],
        takes=takes.text[:300] if takes.type else takes.text.lower()[:300],
        range=as_template(abbreviated(reach.strip()).lower()),
        components=_components(spell.components),
        duration=duration.text.lower().removeprefix("up to "),
        concentration=spell.concentration or duration.concentration,
        ritual=spell.ritual or takes.ritual,
        attack=attack_in(body),
        save=save_in(body, known),
    )
    line = as_template(body)
    if damage := damage_in(body):
        entry.damage, entry.damage_type = damage.dice, damage.damage_type
        line = re.sub(rf"\b{re.escape(damage.written)}\b", "{damage}", line, count=1)
    if healing := healing_in(body):
        entry.heal = healing.dice
        line = re.sub(rf"\b{re.escape(healing.written)}\b", "{heal}", line, count=1)
    if spell.level:
        entry.upcast = _upcast(scaling, has_dice=bool(damage or healing))
    else:
        _grow_with_level(entry, scaling)
    many = re.search(r"\b(two|three|four|five|six|seven) (?:\w+ ){0,2}(?:rays|darts|beams)\b", body, re.I)
    if many and damage and not entry.stats:
        entry.stats = {UseStat.STRIKES: count_of(many[1])}
    entry.damage = spell.stated.damage or entry.damage
    entry.damage_type = spell.stated.damage_type or entry.damage_type
    entry.save = spell.stated.save or entry.save
    if duration.seconds and re.search(r"(?i)\byou (?:also )?(?:have|gain)\b|\byour (?:\w+ )?speed", body):
        entry.rules = spell_effect(body, entry.duration, known)
    trigger = re.sub(r"^which you take ", "", takes.trigger)
    facts = f"{abbreviated(as_template(trigger)).rstrip('.')}." if 0 < len(trigger) < 130 else ""
    entry.summary = short_line(line, facts=facts, length=length)
    if (area := area_in(shape) or area_in(body)) and area.partition(" ft")[0] + " ft" not in entry.summary:
        entry.summary = f"{area}. {entry.summary}"
    return entry


def _description(spell: SpellText, takes: Takes) -> str:
    """Its text, with what its fields have no room for: a reaction's trigger, and the material."""
    material = spell.components.partition("(")[2].strip(" .)")
    lines = [f"Casting time: {spell.time}." if takes.trigger else "", spell.text, material and f"Material: {material}."]
    return "\n".join(filter(None, lines))


def _components(text: str) -> str:
    """The letters, and the material's price if it has one."""
    letters, _, material = text.partition("(")
    worth = re.search(r"(\d[\d,]{0,12})\+? ?gp", material, re.I)
    return "".join(re.findall(r"\b[VSM]{1,3}\b", letters.upper())) + (f" {worth[1]} gp" if worth else "")


def _grow_with_level(cantrip: EntryDraft, scaling: str) -> None:
    """Only the usual growth, of one die at levels 5, 11 and 17, is a formula."""
    first = re.fullmatch(r"1(d\d+)(.*)", cantrip.damage)
    if not first or not re.search(r"\b5(?:th)?\b.*\b11(?:th)?\b.*\b17(?:th)?\b", scaling[:MAX_SCALING], re.S):
        return
    die, added = first.groups()
    if "beams" in scaling:
        cantrip.stats, cantrip.tags = {UseStat.STRIKES: "cantrip_dice"}, ["beams"]
    elif re.search(rf"increases by (?:1{die}|one die)\b", scaling) or f"2{die}" in scaling.partition("11")[0]:
        cantrip.damage = f"{{cantrip_dice}}{die}{added}"


def _upcast(scaling: str, has_dice: bool) -> UpcastDraft | None:
    if not scaling:
        return None
    every = 2 if re.search(r"every (?:two|2) (?:spell )?slot levels", scaling) else 1
    dice = re.search(r"increases? by (\d+d\d+) for (?:each|every)", scaling)
    if dice and valid_dice(dice[1]) and has_dice:
        return UpcastDraft(dice=dice[1], every=every)
    if more := re.search(r"\b(?:one|an) (?:additional|more) (\w+)[^.]{0,40} for (?:each|every)", scaling):
        return UpcastDraft(text=f"+1 {more[1].lower()}", every=every)
    return UpcastDraft(text="see the text")
