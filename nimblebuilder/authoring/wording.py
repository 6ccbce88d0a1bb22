"""Faults in the words of the screen, and not of the file."""

from __future__ import annotations

import re
from textwrap import shorten

from msgspec.structs import replace

from nimblebuilder import schemas
from nimblebuilder.authoring.context import Context, capital
from nimblebuilder.authoring.lines import lines_of, match_at, match_on
from nimblebuilder.authoring.matches import GalleryMatch, in_words, matches_of
from nimblebuilder.authoring.parts import options_tag
from nimblebuilder.files import Json
from nimblebuilder.packs.loading.parse import RULE_TYPES
from nimblebuilder.packs.loading.syntax import fields, formulas, syntax_faults
from nimblebuilder.problems import Problem

_PLACE = re.compile(r"(?:^|(?<=: ))([a-z_]+(?:\[\d+\]|\.[\w-]+)*): ")
_ONE_OF = {"rules": "Rule", "requires": "Prerequisite"}


def title_of(name: str, schema: Json) -> str:
    return schema.get("title") or name.replace("_", " ").capitalize()


def place_on_screen(place: str) -> str:
    """A place in an entry, in the form's words. `rules[1].modify.add` is "Rule 2, Add"."""
    schema, words = schemas.load("entry"), list[str]()
    for name, number in re.findall(r"([\w-]+)(?:\[(\d+)\])?", place):
        schema = schema.get("properties", {}).get(name, {})
        if number and name in _ONE_OF:
            words.append(f"{_ONE_OF[name]} {int(number) + 1}")
        elif name not in RULE_TYPES:
            words.append(title_of(name, schema))
        schema = schema.get("items", {}) if number else schema
    return ", ".join(words)


def on_screen(fault: Problem, place: str | None = None) -> str:
    """A fault, as the form reports it. `place` is what the screen calls it, if the caller knows better."""
    where = place_on_screen(fault.place) if place is None else place
    if fault.missing:
        names = [place_on_screen(f"{fault.place}.{name}").rpartition(", ")[2] for name in fault.missing]
        text = f"fill in {' and '.join(names)}."
    else:
        text = fault.sentence
    return f"{where}: {text}" if where else capital(text)


def on_the_form(fault: Problem, context: Context) -> str:
    """The fault, at the line or the effect that has it."""
    shown, matches = lines_of(context), matches_of(context.data, context)
    if field := next((line.slot for line in shown if line.field and fault.place.startswith(line.field)), None):
        return on_screen(fault, field.label)
    if (match := match_at(fault.place, matches, context)) is None:
        return on_screen(fault)
    if options_tag(match) and fault.place.endswith(".from"):
        return f"{match.values['label']}: there are none yet. Press New option."
    line = next((line for line in shown if line.effect and match_on(line, matches) is match), None)
    if match.effect and fault.place.endswith(".from"):
        fault = replace(fault, message="there is nothing to choose from yet")
    words = shorten(in_words(match, context), 80, placeholder="…")
    return on_screen(fault, line.label if line else f"“{words}”")


def finding_on_screen(message: str) -> str:
    """A finding about a pack's file, with its place in the form's words."""
    message = re.sub(r"^entries\[\d+\] \((.*?)\): ", r"\1: ", message)
    message = re.sub(r"^entries\[(\d+)\]", lambda found: f"Entry {int(found[1]) + 1}", message)
    return _PLACE.sub(lambda found: f"{place_on_screen(found[1])}: ", message, count=1)


def first_fault(match: GalleryMatch, context: Context) -> str:
    """What would keep it from working, or nothing. Only what is typed can."""
    data = {
        "id": "tried",
        "kind": "option",
        "name": "Tried",
        "requires" if match.prerequisite else "rules": [*match.rules],
    }
    for fault in schemas.faults(data, "entry") or syntax_faults(data):
        return on_screen(fault, "")
    catalog, own = context.catalog, {rule["modify"]["stat"] for rule in match.rules if "modify" in rule}
    names = {name for _, kind, text in fields(data) for formula in formulas(kind, text) for name in formula.names}
    for name in sorted(names - own - catalog.stat_names - catalog.stat_aliases.keys()):
        return f'There is no number called "{name}".{catalog.hint(name, "stat")}'
    return ""
