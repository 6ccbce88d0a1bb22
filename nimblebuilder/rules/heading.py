"""The words under a character's name: ancestry, classes, and the parts of the sheet's heading."""

from __future__ import annotations

from nimblebuilder.model.variant import HeaderField
from nimblebuilder.model.words import Kind
from nimblebuilder.rules.state import State

_USUAL_FIELDS = {
    Kind.ANCESTRY: HeaderField(label="Ancestry", shows="ancestry"),
    Kind.BACKGROUND: HeaderField(label="Background", shows="background"),
    Kind.CLASS: HeaderField(label="Class", shows="classes"),
}


def ancestry_name(state: State) -> str:
    """A subrace, or an option with a title, names the whole ancestry."""
    lineage = [held.entry for held in state.held if held.origin.kind == Kind.ANCESTRY]
    names = [entry.title or entry.printed_name for entry in lineage if entry.kind == Kind.ANCESTRY or entry.title]
    return names[-1] if names else ""


def class_names(state: State, with_subclasses: bool) -> str:
    """As in "Fighter 3 (Champion) / Rogue 2"."""
    names = []
    for klass, level in state.class_levels.items():
        paths = [
            held.entry.printed_name for held in state.held if held.entry.kind == Kind.SUBCLASS and held.klass is klass
        ]
        names.append(f"{klass.printed_name} {level}" + (f" ({paths[0]})" if paths and with_subclasses else ""))
    return " / ".join(names)


def header_fields(state: State) -> tuple[HeaderField, ...]:
    """The parts of the line under the name. A variant that declares none gets the parts that its game has."""
    if state.variant.header is not None:
        return state.variant.header
    held = {each.entry.kind for each in state.held}
    return tuple(usual for kind, usual in _USUAL_FIELDS.items() if kind in held or state.catalog.of_kind(kind))
