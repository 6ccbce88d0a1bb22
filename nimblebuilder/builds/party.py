"""A party is a name and its characters' files. It holds nothing of the characters themselves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nimblebuilder import schemas
from nimblebuilder.builds.parts import SavedPart
from nimblebuilder.files import InputError, Json, dump_json, read_json
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.saving import save_file

FORMAT = 1


@dataclass(frozen=True)
class Loot(SavedPart):
    """So many of one item. `entries` are copies of it and of what it needs, unless those are built in."""

    item: str
    name: str = ""
    count: int = 1
    entries: tuple[Json, ...] = ()


@dataclass(frozen=True)
class Party(SavedPart):
    """A saved list of characters. `members` are paths, from the folder that the party's own file is in.

    `house_rules` is the key of the module that holds the party's own. `loot` and `coins` are held in common.
    """

    name: str = ""
    house_rules: str = ""
    members: tuple[str, ...] = ()
    loot: tuple[Loot, ...] = ()
    coins: Mapping[str, int] = field(default_factory=dict)


def read_party(path: Path) -> Party:
    data = read_json(path)
    if not isinstance(data, dict):
        raise InputError("is not a party: it should hold one object in { }", path)
    data = schemas.tidy(data, schemas.load("party"), path)
    schemas.check_format(data, FORMAT, path)
    for fault in schemas.faults(data, "party"):
        raise InputError(fault.message, path, fault.place)
    if any("\0" in member for member in data.get("members", ())):
        raise InputError("holds a character that no file's name can have", path, "members")
    loot = tuple(map(Loot.read, data.get("loot", ())))
    return Party.read({name: value for name, value in data.items() if name != "format"}, loot=loot)


def party_bytes(party: Party) -> bytes:
    return dump_json({"format": FORMAT, **party.as_json(), "members": list(party.members)})


def write_party(party: Party, path: Path) -> str:
    """Save the party. Returns a warning if no earlier version could be kept."""
    return save_file(path, party_bytes(party), FileKind.PARTY)
