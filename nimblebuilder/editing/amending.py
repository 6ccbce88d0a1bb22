"""What a player decides about an entry from outside: whose rules it uses, and rules of their own for its sentences."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.parts import with_key
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.packs.drafts.draft import new_id
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.packs.loading.waking import Whose
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.authorship import mechanic_of


def with_mechanics(character: Character, entry: Entry, on: bool) -> Build:
    """The built-in mechanics on or off for the entry. The wish is kept only if it is not what happens anyway."""
    build, key = character.build, Key.of(entry.key).main
    unsaid = resolve(replace(build, mechanics=with_key(build.mechanics, key, None)), character.library)
    match = mechanic_of(unsaid, unsaid.entry(key) or entry)
    is_usual = match is not None and (match.whose == Whose.OURS) == on
    return unsaid.build if is_usual else replace(build, mechanics={**build.mechanics, key: on})


def blank_amendment(character: Character, entry: Entry, sentence: str) -> Json:
    """An entry of the character's own, for the rules that apply one sentence of another."""
    taken = {*character.catalog.ids, *(own.id for own in character.build.invented)}
    return {
        "id": new_id(f"{entry.name} added", taken),
        "kind": Kind.TALENT.value,
        "name": entry.name,
        "description": sentence,
        "amends": Key.of(entry.key).main,
        "display": "folded",
    }


def with_amendment(build: Build, data: Json) -> Build:
    return build.with_invention(entry_from(data, OWN))


def without_amendment(build: Build, amendment: Entry) -> Build:
    return replace(build, invented=tuple(entry for entry in build.invented if entry.id != amendment.id))
