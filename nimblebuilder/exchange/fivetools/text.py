"""5etools' `entries` and `{@tags}`, as plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from nimblebuilder.files import Json

_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
# Which of a tag's parts holds the words to show, if that is not the third.
_SHOWN_PART = {"deity": 3, "card": 3, "quickref": 4, "subclass": 4, "classfeature": 5, "subclassfeature": 7}
_SHOWN_PART |= dict.fromkeys(("dice", "damage", "d20", "chance", "dc", "autodice"), 1)
_SHOWN_PART |= dict.fromkeys(("filter", "book", "adventure", "link", "5etools", "footnote", "area"), 0)
_SHOWN_PART |= dict.fromkeys(("color", "highlight", "help", "font"), 0)
_WORDS = {
    "dc": "DC {}",
    "chance": "{} percent",
    "h": "Hit: ",
    "actsavefail": "Failure:",
    "actsavesuccess": "Success:",
    "actsavesuccessorfail": "Failure or Success:",
    "acttrigger": "Trigger:",
    "actresponse": "Response:",
    "actsave": "{} Saving Throw:",
    "dcyourspellsave": "your spell save DC",
    "hityourspellattack": "your spell attack modifier",
}
_ATTACKS = {"m": "Melee", "r": "Ranged", "w": "Weapon", "s": "Spell"}
REFERENCES = {"refclassfeature": "classfeature", "refsubclassfeature": "subclassfeature"}
REFERENCES |= {"refoptionalfeature": "optionalfeature", "reffeat": "feat"}


def plain(text: str) -> str:
    for _ in range(8):  # tags may hold tags
        text, found = _TAG.subn(_shown, text)
        if not found:
            break
    return " ".join(text.split())


def _shown(found: re.Match[str]) -> str:
    tag, parts = found[1].lower(), found[2].split("|")
    place = _SHOWN_PART.get(tag, 2)
    if place and len(parts) > place and parts[place]:
        return parts[place]
    if tag in ("hit", "d20") and parts[0].isdecimal():
        return f"+{parts[0]}"
    if tag in ("atk", "atkr"):
        return " or ".join(" ".join(_ATTACKS.get(c, "") for c in way) for way in parts[0].split(",")) + " Attack:"
    if tag == "recharge":
        return "(Recharge 6)" if parts[0] in ("", "6") else f"(Recharge {parts[0]}–6)"
    if tag == "skillcheck":
        return f"+{parts[0].rpartition(' ')[2]}"
    return _WORDS.get(tag, "{}").format(re.sub(r" \[.*\]$", "", parts[0]))


def listed(value: object) -> list[Any]:
    """5etools often lets one thing stand for a list of one."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def name_in(reference: str) -> str:
    """The name in a reference such as "light|phb#c"."""
    return re.split(r"[|#]", reference)[0]


def type_of(entry: object) -> str:
    return str(entry.get("type", "")).strip().lower() if isinstance(entry, dict) else ""


def text_of(entries: object) -> str:
    return "\n".join(filter(None, _lines(entries)))


def _lines(entry: object) -> Iterator[str]:
    """The plain text of an `entries` value, which may nest lists, tables and references."""
    if isinstance(entry, list):
        for part in entry:
            yield from _lines(part)
    elif not isinstance(entry, dict):
        yield "" if entry is None else plain(str(entry))
    elif (kind := type_of(entry)) == "table":
        yield plain(entry.get("caption", ""))
        for row in (entry.get("collabels", []), *entry.get("rows", ())):
            yield " | ".join(map(cell_text, row.get("row", ()) if isinstance(row, dict) else row))
    elif kind in ("list", "options"):
        yield from (f"• {text}" for item in entry.get("items") or entry.get("entries", ()) if (text := text_of(item)))
    elif kind in REFERENCES:
        yield entry[REFERENCES[kind]].partition("|")[0] if kind in ("refoptionalfeature", "reffeat") else ""
    elif kind in ("abilitydc", "abilityattackmod"):
        start = "save DC = 8 + " if kind == "abilitydc" else "attack modifier = "
        abilities = " or ".join(entry.get("attributes", ())).upper()
        yield f"{entry.get('name', '')} {start}your proficiency bonus + your {abilities} modifier."
    else:
        lines = [line for line in _lines(entry.get("entries") or entry.get("entry") or entry.get("items")) if line]
        name = plain(entry.get("name") or "")
        name += "." if name[-1:].isalnum() or name.endswith(")") else ""
        yield from [f"{name} {lines[0]}".strip(), *lines[1:]] if lines else [name]


def cell_text(cell: object) -> str:
    kind = type_of(cell)
    if not isinstance(cell, dict):
        return plain(str(cell))
    if kind in ("bonus", "bonusspeed"):
        return f"{int(cell['value']):+d}{' ft' if kind == 'bonusspeed' else ''}"
    if kind == "dice":
        return " + ".join(f"{roll['number']}d{roll['faces']}" for roll in cell["toroll"])
    if roll := cell.get("roll"):
        return str(roll["exact"]) if "exact" in roll else f"{roll['min']}–{roll['max']}"
    return text_of(cell).replace("\n", " ")


def references(entry: object, among_options: Json | None = None) -> Iterator[tuple[str, str, Json | None]]:
    """The sort and the name of each feature that the text refers to, with the block of options that it is in."""
    if isinstance(entry, list):
        for part in entry:
            yield from references(part, among_options)
    elif isinstance(entry, dict):
        if sort := REFERENCES.get(type_of(entry)):
            yield sort, entry[sort], among_options
        inside = entry if type_of(entry) == "options" else among_options
        yield from references([entry.get("entries"), entry.get("items")], inside)
