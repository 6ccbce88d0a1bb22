"""Tell whether a file from another tool is of a character that is here already."""

from __future__ import annotations

from enum import IntEnum

from nimblebuilder.builds.build import Build
from nimblebuilder.exchange.foreign.character import ForeignCharacter
from nimblebuilder.exchange.updating.facts import Fact, Sort, from_said
from nimblebuilder.files import digest
from nimblebuilder.model.keys import Key
from nimblebuilder.notation.text import fold


class Likeness(IntEnum):
    """How sure it is that two are one character."""

    NONE = 0
    CLASS = 1  # as after a change of name, in a tool that gives no ids
    NAME = 2
    NAME_AND_CLASS = 3
    ID = 4


def id_for(foreign: ForeignCharacter) -> str:
    """From the tool's own id for them or, where it gives none, their name and first class."""
    first_class = foreign.classes[0].name if foreign.classes else ""
    known_by = foreign.source_id or f"{fold(foreign.name)} {fold(first_class)}"
    return digest(f"{foreign.tool}: {known_by}".encode(errors="replace"))[:16]


def likeness(foreign: ForeignCharacter, build: Build) -> Likeness:
    if build.id == id_for(foreign):
        return Likeness.ID
    names = [build.name, *from_said(build.source.said or {}).get(Fact(Sort.NAME), ())]
    first_class = Key.of(build.levels[0].klass).id if build.levels else ""
    has_class = any(fold(klass.name) in first_class for klass in foreign.classes[:1])
    if fold(foreign.name) in map(fold, names):
        return Likeness.NAME_AND_CLASS if has_class else Likeness.NAME
    has_another_id = bool(foreign.source_id) and build.source.tool == foreign.tool
    return Likeness.CLASS if has_class and not has_another_id else Likeness.NONE
