"""A party is a name and its characters' files. It holds nothing of the characters themselves."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from nimblebuilder import schemas
from nimblebuilder.builds.parts import SavedPart
from nimblebuilder.files import InputError, dump_json, read_json
from nimblebuilder.storage.kinds import FileKind
from nimblebuilder.storage.saving import save_file

FORMAT = 1


@dataclass(frozen=True)
class Party(SavedPart):
    """A saved list of characters. `members` are paths, from the folder that the party's own file is in.

    `house_rules` is the key of the module that holds the party's own.
    """

    name: str = ""
    house_rules: str = ""
    members: tuple[str, ...] = ()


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
    return Party.read({name: value for name, value in data.items() if name != "format"})


def write_party(party: Party, path: Path) -> str:
    """Save the party. Returns a warning if no earlier version could be kept."""
    return save_file(
        path, dump_json({"format": FORMAT, **party.as_json(), "members": list(party.members)}), FileKind.PARTY
    )
