"""Make an entry usable, by dropping whatever a pack cannot hold."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.rules import RuleDraft
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.loading.pack import checked_entry
from nimblebuilder.problems import Problem

_ESSENTIAL = ("", "id", "kind", "name")


@dataclass(frozen=True)
class Repaired:
    """An entry as a pack can hold it, with a fault for each rule or field that was dropped.

    If its id, kind or name is at fault, nothing can be kept: `data` is then None, and that fault is the last.
    """

    data: Json | None
    faults: list[Problem]


def repaired(entry: EntryDraft) -> Repaired:
    """The entry as JSON that passes the schema, having dropped each rule or field that does not. It is given up if that
    would take its id, kind or name.
    """
    data, dropped = entry.as_json(), list[Problem]()
    while True:
        data, faults = checked_entry(data)
        if not faults:
            return Repaired(data, dropped)
        dropped.append(faults[0])
        place = re.match(r"([\w-]*)(?:\[(\d+)\])?", faults[0].place)
        assert place
        name, index = place.groups()
        if name in _ESSENTIAL or name not in data:
            return Repaired(None, dropped)
        if index:
            del data[name][int(index)]
        else:
            del data[name]


def is_sound(rule: RuleDraft) -> bool:
    """Whether a pack can hold the rule."""
    holder = EntryDraft(Kind.OPTION, "Holder", id="holder", rules=[rule])
    return not checked_entry(holder.as_json(), explain=False)[1]
