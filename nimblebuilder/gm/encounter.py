"""An encounter's file: its foes, and where the fight stands. The heroes' own files hold all that is theirs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from nimblebuilder import schemas
from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.files import InputError, Json, dump_json, read_json
from nimblebuilder.gm.bestiary import Bestiary
from nimblebuilder.gm.blows import Blow
from nimblebuilder.gm.fight import Fight, Fighter, Hit, initiative_of
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.pack import checked_entry
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.play.dice.rolls import Roller
from nimblebuilder.play.session import PlayCache, PlaySession
from nimblebuilder.play.turn import Turn
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.saving import save_file

FORMAT = 1
MAX_FOES = 100

_Name = Annotated[str, Meta(max_length=1000)]
_Count = Annotated[int, Meta(ge=0, le=1_000_000)]


class SavedFighter(Struct, frozen=True, omit_defaults=True):
    """A hero is a `member` of the party. A foe is a `creature`, with its own `play`."""

    key: Annotated[str, Meta(pattern="^[A-Z]{1,3}$")]
    name: _Name = ""
    member: _Name = ""
    creature: _Name = ""
    initiative: Annotated[int, Meta(ge=-999, le=999)] = 0
    play: dict[str, Any] = field(default_factory=dict)
    turn: Turn | None = None


class Encounter(Struct, frozen=True, kw_only=True):
    """`party` is the name of its file. `creatures` has a copy of each foe's entry, in case its pack goes."""

    format: int = FORMAT
    name: _Name = ""
    party: _Name = ""
    fighters: Annotated[tuple[SavedFighter, ...], Meta(max_length=2 * MAX_FOES)] = ()
    creatures: dict[str, dict[str, Any]] = field(default_factory=dict)
    round: _Count = 0
    turn_of: _Name = ""
    blows: tuple[Blow, ...] = ()
    hits: tuple[Hit, ...] = ()
    may_regenerate: bool = False
    players_roll: bool = False
    log: tuple[str, ...] = ()


def read_encounter(path: Path) -> Encounter:
    data = read_json(path)
    if not isinstance(data, dict) or "fighters" not in (data := {k.strip().lower(): v for k, v in data.items()}):
        raise InputError('is not an encounter: it should hold one object in { }, with "fighters"', path)
    schemas.check_format(data, FORMAT, path)
    try:
        encounter = msgspec.convert(data, Encounter)
    except msgspec.ValidationError as error:
        message, _, place = str(error).partition(" - at ")
        raise InputError(message.replace("`", ""), path, place.strip("`$.")) from error
    keys = [fighter.key for fighter in encounter.fighters]
    for index, fighter in enumerate(encounter.fighters):
        for fault in schemas.faults(fighter.play, "build#/$defs/companion"):
            raise InputError(fault.message, path, f"fighters[{index}].play.{fault.place}")
        if fighter.key in keys[:index]:
            raise InputError(f"two have the letter {fighter.key}", path, f"fighters[{index}].key")
    return encounter


def write_encounter(encounter: Encounter, path: Path, keep_earlier: bool = True) -> str:
    return save_file(path, dump_json(msgspec.to_builtins(encounter)), FileKind.ENCOUNTER, keep_earlier)


def with_fight(encounter: Encounter, fight: Fight) -> Encounter:
    fighters = tuple(
        SavedFighter(
            each.key,
            each.name,
            each.member,
            each.creature.key if each.creature else "",
            each.initiative,
            {} if each.is_hero else each.session.state.as_json(),
            each.session.turn if fight.round else None,
        )
        for each in fight.fighters
    )
    shared = ("round", "turn_of", "blows", "hits", "may_regenerate", "players_roll", "log")
    creatures = {foe.creature.key: foe.creature.source for foe in fight.foes if foe.creature}
    return msgspec.structs.replace(
        encounter, fighters=fighters, creatures=creatures, **{name: getattr(fight, name) for name in shared}
    )


def fight_of(encounter: Encounter, heroes: Mapping[str, PlaySession], bestiary: Bestiary, path: Path) -> Fight:
    """`heroes` are by member. One who has left the party leaves the fight, and `with_heroes` adds any newcomer."""
    fighters, creatures = [], dict[str, Entry]()
    for saved in encounter.fighters:
        if saved.creature:
            if saved.creature not in creatures:
                creatures[saved.creature] = _creature(saved.creature, encounter.creatures, bestiary, path)
            entry = creatures[saved.creature]
            session = replace(_fresh(entry, bestiary), turn=saved.turn or Turn())
            if saved.play:
                session = session.with_build(replace(session.build, play=PlayState.from_json(saved.play)))
            fighters.append(Fighter(saved.key, saved.name or entry.name, session, saved.initiative, creature=entry))
        elif saved.member in heroes:
            session = replace(heroes[saved.member], turn=saved.turn) if saved.turn else heroes[saved.member]
            fighters.append(Fighter(saved.key, _name_of(session), session, saved.initiative, saved.member))
    keys = [fighter.key for fighter in fighters]
    return Fight(
        tuple(fighters),
        encounter.round if keys else 0,
        encounter.turn_of if encounter.turn_of in keys else "".join(keys[:1]),
        encounter.blows,
        tuple(hit for hit in encounter.hits if hit.target in keys),
        encounter.may_regenerate,
        encounter.players_roll,
        encounter.log,
    )


def _creature(key: str, copies: Mapping[str, Json], bestiary: Bestiary, path: Path) -> Entry:
    """The installed one; else this edition's of that name; else the copy."""
    catalog, copy = bestiary.rules.catalog, copies.get(key, {})
    namesakes = (each.entry for each in bestiary.monsters if fold(each.name) == fold(str(copy.get("name"))))
    is_built_in = (pack := bestiary.rules.library.packs.get(Key.of(key).pack)) and pack.built_in
    found = catalog.get(key) or (next(namesakes, None) if is_built_in else None)
    if found and found.block:
        return found
    data, faults = checked_entry(copy)
    if faults or data["kind"] != Kind.CREATURE or "block" not in data:
        raise InputError(f'the creature "{key[:80]}" is in no pack, and its copy is damaged', path, "creatures")
    return entry_from(data, Key.of(key).pack or OWN)


def _fresh(entry: Entry, bestiary: Bestiary) -> PlaySession:
    body = bestiary.body(entry)
    return PlaySession(body.build, body.remembering(PlayCache), Turn())


def _name_of(session: PlaySession) -> str:
    return session.character.name.strip()[:60] or "Unnamed"


def with_heroes(fight: Fight, heroes: Mapping[str, PlaySession], roller: Roller) -> Fight:
    """With each of the party as they now are."""
    fight = fight.without(hero.key for hero in fight.heroes if hero.member not in heroes)
    keys = {hero.member: hero.key for hero in fight.heroes}
    for member, session in heroes.items():
        if member not in keys:
            fight = _joined(fight, Fighter(next(fight.free_keys()), _name_of(session), session, member=member), roller)
        elif session is not fight[keys[member]].session:
            fight = fight.with_fighter(replace(fight[keys[member]], name=_name_of(session), session=session))
    return fight


def with_foes(fight: Fight, entries: Sequence[Entry], bestiary: Bestiary, roller: Roller) -> Fight:
    """The second of a kind gives the first its number. One that joins a fight goes with its kin, or rolls."""
    if len(fight.foes) + len(entries) > MAX_FOES:
        raise InputError(f"An encounter holds up to {MAX_FOES} foes.")
    for entry in entries:
        kin = [foe for foe in fight.foes if foe.creature is entry]
        if [foe.name for foe in kin] == [entry.name]:
            fight = fight.with_fighter(replace(kin[0], name=f"{entry.name} 1"))
        names = (f"{entry.name} {number}" for number in range(1, MAX_FOES + 1))
        name = next(each for each in names if each not in {foe.name for foe in fight.foes}) if kin else entry.name
        foe = Fighter(next(fight.free_keys()), name, _fresh(entry, bestiary), creature=entry)
        fight = _joined(fight, foe, roller, kin[0].initiative if kin else None)
    return fight


def _joined(fight: Fight, fighter: Fighter, roller: Roller, initiative: int | None = None) -> Fight:
    if fight.round:
        fighter = replace(fighter, initiative=initiative_of(fighter, roller) if initiative is None else initiative)
    return replace(fight, fighters=(*fight.fighters, fighter)).in_order()


def as_planned(fight: Fight, bestiary: Bestiary) -> Fight:
    """Before initiative again, with every foe unhurt. The heroes stay as the fight has left them."""
    fighters = [
        replace(each, initiative=0, session=_fresh(each.creature, bestiary))
        if each.creature
        else replace(each, initiative=0, session=replace(each.session, turn=each.session.turn and Turn()))
        for each in fight.fighters
    ]
    return Fight(tuple(sorted(fighters, key=lambda each: (len(each.key), each.key))), players_roll=fight.players_roll)
