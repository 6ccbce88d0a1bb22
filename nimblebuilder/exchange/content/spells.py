"""A spell, from the fields and the text that every format gives it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nimblebuilder.exchange.content import prose
from nimblebuilder.exchange.content.harvest import id_from
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.summary import LENGTH, abbreviated, as_template, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import Duration, Takes

MAX_SCALING = 800  # characters in which a cantrip says how it grows
_SCALING = re.compile(
    r"(?i)(?:at higher levels|using a higher[- ]level spell slot|cantrip upgrade)[.:]"
    r"|(?:this|the) spell['’]s damage increases (?=by \w+ (?:\w+ )?when you reach)"
    r"|(?:this|the) spell creates more than one beam"
)


@dataclass(frozen=True)
class SpellText:
    """Each as a book prints it."""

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


def list_tag(name: str) -> str:
    return f"{id_from(name)}-spell"


def spell_entry(spell: SpellText, known: Known, length: int = LENGTH) -> Json:
    """`length` is about the most that its line may have."""
    scales = _SCALING.search(spell.text)
    body, scaling = (spell.text[: scales.start()], spell.text[scales.start() :]) if scales else (spell.text, "")
    takes, duration = Takes(spell.time or "action"), Duration(spell.duration.strip(" ."))
    takes = takes if takes.type or " or " not in takes.text else Takes(re.split(r" or | \(", takes.text)[0])
    reach, _, shape = spell.range.partition("(")
    data: Json = {
        "kind": Kind.SPELL.value,
        "name": spell.name,
        "summary": "",
        "description": f"Casting time: {spell.time}.\n{spell.text}" if takes.trigger else spell.text,
        "level": spell.level,
        "school": fold(spell.school).encode("ascii", "ignore").decode()[:60].strip("-"),
        "lists": [*dict.fromkeys(spell.lists)],
        "takes": takes.text[:300] if takes.type else takes.text.lower()[:300],
        "range": as_template(abbreviated(reach.strip()).lower()),
        "components": _components(spell.components),
        "duration": duration.text.lower().removeprefix("up to "),
        "concentration": spell.concentration or duration.concentration,
        "ritual": spell.ritual or takes.ritual,
        "attack": prose.attack(body),
        "save": prose.save(body, known),
    }
    line = as_template(body)
    for field, roll in (("damage", prose.damage(body)), ("heal", prose.healing(body))):
        if roll:
            data[field] = roll.dice
            data["damage_type"] = data.get("damage_type") or roll.damage_type
            line = re.sub(rf"\b{re.escape(roll.written)}\b", f"{{{field}}}", line, count=1)
    data |= _scaled(data, scaling) if spell.level else _cantrip(data, scaling)
    data |= _strikes(body, data)
    trigger = re.sub(r"^which you take ", "", takes.trigger)
    facts = f"{abbreviated(as_template(trigger)).rstrip('.')}." if 0 < len(trigger) < 130 else ""
    data["summary"] = short_line(line, facts=facts, length=length)
    if (area := prose.area(shape) or prose.area(body)) and area.partition(" ft")[0] + " ft" not in data["summary"]:
        data["summary"] = f"{area}. {data['summary']}"
    return data


def _components(text: str) -> str:
    letters, _, material = text.partition("(")
    worth = re.search(r"(\d[\d,]{0,12})\+? ?gp", material, re.I)
    return "".join(re.findall(r"\b[VSM]{1,3}\b", letters.upper())) + (f" {worth[1]} gp" if worth else "")


def _strikes(body: str, data: Json) -> Json:
    many = re.search(r"\b(two|three|four|five|six|seven) (?:\w+ ){0,2}(?:rays|darts|beams)\b", body, re.I)
    return {"stats": {"strikes": prose.count_of(many[1])}} if many and "damage" in data and "stats" not in data else {}


def _cantrip(data: Json, scaling: str) -> Json:
    """Only the usual growth, of one die at levels 5, 11 and 17, is a formula."""
    first = re.fullmatch(r"1(d\d+)(.*)", data.get("damage", ""))
    if not first or not re.search(r"\b5(?:th)?\b.*\b11(?:th)?\b.*\b17(?:th)?\b", scaling[:MAX_SCALING], re.S):
        return {}
    if "beams" in scaling:
        return {"stats": {"strikes": "cantrip_dice"}, "tags": ["beams"]}
    grows = (
        re.search(rf"increases by (?:1{first[1]}|one die)\b", scaling) or f"2{first[1]}" in scaling.partition("11")[0]
    )
    return {"damage": f"{{cantrip_dice}}{first[1]}{first[2]}"} if grows else {}


def _scaled(data: Json, scaling: str) -> Json:
    if not scaling:
        return {}
    every = {"every": 2} if re.search(r"every (?:two|2) (?:spell )?slot levels", scaling) else {}
    dice = re.search(r"increases? by (\d+d\d+) for (?:each|every)", scaling)
    if dice and prose.valid_dice(dice[1]) and ("damage" in data or "heal" in data):
        return {"upcast": {"dice": dice[1], **every}}
    if more := re.search(r"\b(?:one|an) (?:additional|more) (\w+)[^.]{0,40} for (?:each|every)", scaling):
        return {"upcast": {"text": f"+1 {more[1].lower()}", **every}}
    return {"upcast": {"text": "see the text"}}
