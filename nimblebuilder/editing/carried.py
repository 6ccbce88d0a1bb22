"""Weigh a character's copy of a pack against the installed one, and take its owner's choice between them."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from msgspec import Struct

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.parts import with_key
from nimblebuilder.editing.homebrew import changed_entries, is_imposed
from nimblebuilder.editing.inventions import without_entries
from nimblebuilder.files import digest, dump_json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import CORE_KINDS, Kind, Tag
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import Pack, pack_from
from nimblebuilder.problems import Problem, Severity


class Standing(Enum):
    """How a carried copy stands to the installed packs."""

    SAME = auto()
    NOT_INSTALLED = auto()
    HOUSE_RULES_OFF = auto()  # it is not installed, so its house rules wait for the owner's word
    HOUSE_RULES_ON = auto()  # it is not installed, and still changes the rules
    DIFFERS = auto()  # the installed pack is used, and the owner has not chosen
    KEPT = auto()  # the owner has chosen the copy
    KEPT_BUT_CHANGED = auto()  # and the installed pack has changed again since


_SENTENCES = {
    Standing.NOT_INSTALLED: "The pack {pack} is not installed, so the character's own copy is used.",
    Standing.HOUSE_RULES_OFF: "The pack {pack} is not installed, so its house rules are not in use: {names}.",
    Standing.HOUSE_RULES_ON: "The pack {pack} is not installed. The character's own copy is used, with {names}.",
    Standing.DIFFERS: "The installed pack {pack} is used, and differs from the character's copy in {names}.",
    Standing.KEPT: "The character's own copy of {pack} is used. The installed pack differs in {names}.",
    Standing.KEPT_BUT_CHANGED: "The character's own copy of {pack} is used. The installed pack has changed: {names}.",
}


class CarriedPack(Struct, frozen=True):
    """A copy of a pack inside a character's file, beside what is installed.

    `entries` are those that its standing is about. `in_use` is None where the installed pack is used as it is.
    `left_behind` are entries that the installed pack no longer has, and that come from the copy.
    """

    copy: Pack
    standing: Standing
    entries: list[Entry] = []
    in_use: Pack | None = None
    left_behind: list[Entry] = []

    @property
    def asks(self) -> bool:
        """Whether its owner has something to choose."""
        return self.standing in (Standing.HOUSE_RULES_OFF, Standing.DIFFERS, Standing.KEPT_BUT_CHANGED)

    @property
    def is_partial(self) -> bool:
        """Whether the copy stands in for the whole pack, of which it has only what the character used."""
        return self.standing in (Standing.NOT_INSTALLED, Standing.HOUSE_RULES_OFF, Standing.HOUSE_RULES_ON)

    @property
    def sentence(self) -> str:
        names = listed([entry.name for entry in self.entries])
        return _SENTENCES.get(self.standing, "").format(pack=self.copy.name, names=names)

    @property
    def notice(self) -> Problem | None:
        if self.standing in (Standing.SAME, Standing.KEPT):
            return None
        return Problem(self.sentence, Severity.WARNING if self.asks else Severity.NOTE)


def weigh(copy: Pack, build: Build, library: Library) -> CarriedPack:
    """What a character has chosen travels with them. A house rule is the table's, and needs its pack or their word."""
    installed, is_kept = library.packs.get(copy.id), copy.id in build.own_copies
    imposed = _imposed(copy, build)
    if installed is None:
        house_rules = [entry for entry in imposed if Tag.ALWAYS_ON in entry.tags or entry.kind in CORE_KINDS]
        if house_rules and not is_kept:
            return CarriedPack(copy, Standing.HOUSE_RULES_OFF, house_rules, copy.without(house_rules))
        return CarriedPack(copy, Standing.HOUSE_RULES_ON if imposed else Standing.NOT_INSTALLED, imposed, copy)
    changed = changed_entries(copy, installed)
    if not changed:
        return CarriedPack(copy, Standing.SAME)
    if is_kept:
        is_as_passed_over = build.own_copies[copy.id] == _digest(copy, installed)
        in_use = installed.without(changed).with_entries(changed)
        return CarriedPack(copy, Standing.KEPT if is_as_passed_over else Standing.KEPT_BUT_CHANGED, changed, in_use)
    still_there = _ids(installed)
    left_behind = [entry for entry in changed if entry.id not in still_there and entry not in imposed]
    differing = [entry for entry in changed if entry not in _needed_for_levels(left_behind, build)]
    with_those = installed.with_entries(left_behind) if left_behind else None
    return CarriedPack(copy, Standing.DIFFERS if differing else Standing.SAME, differing, with_those, left_behind)


def keep_copy(build: Build, pack_id: str, library: Library) -> Build:
    """The copy is used from now on, house rules and all."""
    copy, installed = _copy_of(build, pack_id), library.packs.get(pack_id)
    passed_over = _digest(copy, installed) if copy and installed else ""
    return replace(build, own_copies=with_key(build.own_copies, pack_id, passed_over))


def follow_table(build: Build, pack_id: str, library: Library) -> Build:
    """The copy takes what is installed. What the pack no longer has goes from the character too, but for a class."""
    copy, installed = _copy_of(build, pack_id), library.packs.get(pack_id)
    if copy is None:
        return build
    own = copy.without(_imposed(copy, build))
    if installed:
        still_there = _ids(installed)
        gone = [entry for entry in own.entries if entry.id not in still_there]
        left_behind = _needed_for_levels(gone, build)
        build = without_entries(build, {entry.key for entry in gone if entry not in left_behind})
        renamed = [installed.entry_at(place) for place in installed.index.moving]
        ids = {*copy.places, *(entry.id for entry in renamed if not copy.places.keys().isdisjoint(entry.former_ids))}
        data = installed.as_json(only=ids)
        data["entries"] += [entry.source for entry in left_behind]
    else:
        data = own.as_json()
    packs = [data if carried.get("id") == pack_id else carried for carried in build.packs]
    if not data["entries"]:
        packs.remove(data)
    return replace(build, packs=tuple(packs), own_copies=with_key(build.own_copies, pack_id, None))


def _needed_for_levels(gone: list[Entry], build: Build) -> list[Entry]:
    """No level and no variant is ever taken away. If the pack has lost one that is in use, all that it lost stays."""
    classes = {level.klass for level in build.levels}
    is_in_use = any(entry.key in classes or (entry.kind, entry.id) == (Kind.VARIANT, build.variant) for entry in gone)
    return gone if is_in_use else []


def _imposed(copy: Pack, build: Build) -> list[Entry]:
    """None are, in the pack of the game or the variant that the character plays."""
    if copy.game or copy.edition or any(variant.id == build.variant for variant in copy.variants):
        return []
    chosen = set(build.references)
    return [entry for entry in copy.entries if is_imposed(entry.source) and entry.key not in chosen]


def _copy_of(build: Build, pack_id: str) -> Pack | None:
    """None if the character has since been saved with no need of it."""
    return next((pack_from(data, Path(pack_id)) for data in build.packs if data.get("id") == pack_id), None)


def _ids(pack: Pack) -> set[str]:
    return {*pack.places, *(name for place in pack.index.moving for name in pack.entry_at(place).former_ids)}


def _digest(copy: Pack, installed: Pack) -> str:
    """Of what the installed pack has in place of the copy's entries."""
    ids = [entry.id for entry in changed_entries(copy, installed)]
    return digest(dump_json(installed.as_json(only=ids)["entries"]))[:12]
