"""5etools' monsters, put in a book's words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from nimblebuilder.booktext.stat_blocks import BlockText
from nimblebuilder.exchange.fivetools.text import listed, plain, text_of
from nimblebuilder.files import Json

_SIZES = {"t": "Tiny", "s": "Small", "l": "Large", "h": "Huge", "g": "Gargantuan"}
_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_SECTIONS = {
    "trait": "traits",
    "action": "actions",
    "bonus": "bonus actions",
    "reaction": "reactions",
    "legendary": "legendary actions",
    "mythic": "mythic actions",
}
_DEFENSES = {
    "resist": "Damage Resistances",
    "immune": "Damage Immunities",
    "conditionimmune": "Condition Immunities",
    "vulnerable": "Damage Vulnerabilities",
}


def _inside(value: Any, *names: str) -> str:
    """Most fields are a value, or an object that has it, or a list of those."""
    value = next(iter(listed(value)), "")
    if isinstance(value, dict):
        return next((_inside(value[name], *names) for name in names if name in value), "")
    return plain(str(value))


def block_of(data: Json) -> BlockText:
    """Raises what JSON of the wrong shape raises."""
    hp, speed = data.get("hp", {}), data.get("speed", {})
    ways = speed.items() if isinstance(speed, dict) else [("walk", speed)]
    fields = {
        "Armor Class": _inside(data.get("ac"), "ac", "special"),
        "Hit Points": _inside(hp, "average", "special") + f" ({_inside(hp, 'formula')})" * ("formula" in hp),
        "Speed": ", ".join("hover" if way == "canhover" else f"{way} {_inside(n, 'number')} ft." for way, n in ways),
        "Saving Throws": ", ".join(f"{name} {bonus}" for name, bonus in data.get("save", {}).items()),
        "Skills": ", ".join(f"{name} {bonus}" for name, bonus in data.get("skill", {}).items() if name != "other"),
        **{label: _defenses(data.get(name), name) for name, label in _DEFENSES.items()},
        "Senses": ", ".join(map(plain, listed(data.get("senses")))),
        "Languages": ", ".join(map(plain, listed(data.get("languages")))),
        "Challenge": _inside(data.get("cr"), "cr"),
    }
    kind = data.get("type")
    swarm = "swarm of Tiny " if isinstance(kind, dict) and "swarmsize" in kind else ""
    sort = f"{_SIZES.get(_inside(data.get('size')).lower(), 'Medium')} {swarm}{_inside(kind, 'type', 'choose')}"
    scores = [score if isinstance(score := data.get(ability), int) else 10 for ability in _ABILITIES]
    return BlockText(data["name"], sort, scores, fields, [*_features(data)])


def _defenses(values: Any, name: str) -> str:
    """Those with a note, such as "from nonmagical attacks", are each a phrase."""
    plain_ones = [value for value in listed(values) if isinstance(value, str)]
    noted = (
        f"{_defenses(value.get(name), name)} {value.get('note', '')} {value.get('special', '')}"
        for value in listed(values)
        if isinstance(value, dict)
    )
    return "; ".join(filter(None, [", ".join(plain_ones), *noted]))


def _features(data: Json) -> Iterator[tuple[str, str, str]]:
    if count := data.get("legendaryactions"):
        yield "legendary actions", "", f"It can take {count} legendary actions."
    for casting in listed(data.get("spellcasting")):
        section = _SECTIONS.get(casting.get("displayas", ""), "traits")
        yield section, plain(casting.get("name", "Spellcasting")), "\n".join(_spell_lines(casting))
    for name, section in _SECTIONS.items():
        for feature in listed(data.get(name)):
            yield section, plain(feature.get("name", "")), text_of(feature.get("entries"))


def _spell_lines(casting: Json) -> Iterator[str]:
    def names(spells: Any) -> str:
        return ", ".join(_inside(spell, "entry") for spell in listed(spells))

    yield text_of(casting.get("headerentries"))
    if "will" in casting:
        yield f"At will: {names(casting['will'])}"
    for count, spells in {**casting.get("rest", {}), **casting.get("daily", {})}.items():
        yield f"{count[0]}/day each: {names(spells)}"
    for level, group in casting.get("spells", {}).items():
        head = "Cantrips" if level == "0" else f"{level}th level ({group.get('slots', 1)} slots)"
        yield f"{head}: {names(group.get('spells'))}"
