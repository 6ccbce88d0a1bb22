"""Make one change to a build that has changed in other ways since.

The builder and Play each have an undo history of the same character, and Play saves its steps into a file that lacks
the builder's unsaved edits. Both need a change that can be lifted out of one build and made to another.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Any

from nimblebuilder.builds.build import Build, ItemLine
from nimblebuilder.builds.parts import SavedPart
from nimblebuilder.builds.play_state import PlayState

Merge = Callable[[Any, Any, Any], Any]  # from the value as it is now, and the old and new values of the change


def apply_change(build: Build, before: Build, after: Build, insist: bool = False) -> Build:
    """`build`, changed as `before` was changed into `after`.

    Counts, such as coins, move by the same amount, and lists gain and lose the same things. A single value that has
    been set to something else meanwhile stays so, unless we `insist`.
    """
    return after if build is before else _Merger(insist).build(build, before, after)


class _Merger:
    """Each method takes a part as it is now, and as it was before and after the change. None is a missing part."""

    def __init__(self, insist: bool) -> None:
        self._insist = insist

    def build(self, own: Build, old: Build, new: Build) -> Build:
        merges: dict[str, Merge] = {
            "coins": partial(self._mapping, _counted, 0),
            "items": partial(self._mapping, partial(self._part, {"quantity": _counted}), ItemLine()),
            "choices": partial(self._mapping, _listed, ()),
            "extras": _listed,
            "invented": partial(self._keyed, lambda entry: entry.id),
            "packs": partial(self._keyed, lambda copy: str(copy.get("id"))),
            "play": self._play,
            "source": self._single,
        }
        merged: Build = self._part(merges, own, old, new)
        return merged

    def _play(self, own: PlayState, old: PlayState, new: PlayState) -> Any:
        merges: dict[str, Merge] = {
            "damage": _never_negative,
            "experience": _never_negative,
            "spent": partial(self._mapping, _counted, 0),
            "active": partial(self._keyed, lambda ongoing: ongoing.entry),
            "concentration": self._single,
            "scars": _listed,
            "companions": partial(self._mapping, self._play, PlayState()),
        }
        return self._part(merges, own, old, new)

    def _part(self, merges: Mapping[str, Merge], own: Any, old: Any, new: Any) -> Any:
        """Field by field. `merges` are for the fields that need more than `_any`."""
        changes = {}
        for name in (part.name for part in fields(own)):
            now, before, after = getattr(own, name), getattr(old, name), getattr(new, name)
            if before != after:
                changes[name] = after if now == before else merges.get(name, self._any)(now, before, after)
        return replace(own, **changes)

    def _any(self, own: Any, old: Any, new: Any) -> Any:
        if isinstance(own, SavedPart):
            return self._part({}, own, old, new)
        if isinstance(own, Mapping):
            return self._mapping(self._single, None, own, old, new)
        return self._single(own, old, new)

    def _single(self, own: Any, old: Any, new: Any) -> Any:
        return new if self._insist or own == old else own

    def _mapping(
        self, merge: Merge, empty: Any, own: Mapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]
    ) -> dict[str, Any]:
        """`empty` is what a missing key stands for."""
        merged = dict(own)
        for key in {**old, **new}:
            before, after = old.get(key, empty), new.get(key, empty)
            if before != after:
                merged[key] = merge(own.get(key, empty), before, after)
                if merged[key] == empty:
                    del merged[key]
        return merged

    def _keyed(self, key_of: Callable[[Any], str], own: Any, old: Any, new: Any) -> tuple[Any, ...]:
        """For a list of things that each have a key."""
        by_key = ({key_of(thing): thing for thing in things} for things in (own, old, new))
        return tuple(self._mapping(self._single, None, *by_key).values())


def _counted(own: int, old: int, new: int) -> int:
    return own + new - old


def _never_negative(own: int, old: int, new: int) -> int:
    return max(0, own + new - old)


def _listed(own: tuple[str, ...], old: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
    if own == old:
        return new
    kept = list(own)
    for gone in (Counter(old) - Counter(new)).elements():
        if gone in kept:
            kept.remove(gone)
    return (*kept, *(Counter(new) - Counter(old)).elements())
