"""Where a character stands in play. It counts what is lost and spent, so it holds when a maximum changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from nimblebuilder.builds.parts import SavedPart, with_key
from nimblebuilder.files import Json

MAX_AMOUNT = 1_000_000


@dataclass(frozen=True)
class Ongoing(SavedPart):
    """An effect or condition that is on, or the spell that is concentrated on.

    `level` is that of the slot, or of a condition that has levels. `seconds` is None if time does not end it.
    """

    entry: str
    level: int = 1
    seconds: int | None = None
    concentrated: bool = False  # it ends with the character's own concentration
    form: str = ""  # the creature that it has turned them into
    pick: str = ""  # the key of what it is put on, or the name of its target
    damage: int | None = None  # to that form, if it has hit points of its own
    from_outside: bool = False  # they lacked its feature or item when it began, so it does not end with that


@dataclass(frozen=True)
class PlayState(SavedPart):
    """What is lost, spent and switched on in play.

    `spent` is by the key of a pool. `waited` is the seconds since, for uses that come back after a time.
    """

    damage: int = 0
    temp_hp: int = 0
    spent: Mapping[str, int] = field(default_factory=dict)
    waited: Mapping[str, int] = field(default_factory=dict)
    active: tuple[Ongoing, ...] = ()
    concentration: Ongoing | None = None
    passes: int = 0
    failures: int = 0
    inspiration: int = 0
    experience: int = 0
    scars: tuple[str, ...] = ()
    companions: Mapping[str, PlayState] = field(default_factory=dict)  # by creature
    summoned: Mapping[str, int] = field(default_factory=dict)  # the level that each spell with creatures was cast at

    @staticmethod
    def from_json(data: Json) -> PlayState:
        concentration = Ongoing.read(data["concentration"]) if "concentration" in data else None
        companions = {key: PlayState.from_json(own) for key, own in data.get("companions", {}).items()}
        active = tuple(map(Ongoing.read, data.get("active", ())))
        return PlayState.read(data, active=active, concentration=concentration, companions=companions)

    @property
    def form(self) -> Ongoing | None:
        return next((ongoing for ongoing in reversed(self.active) if ongoing.form), None)

    @property
    def lost(self) -> int:
        """Of the hit points that damage now comes off."""
        return self.form.damage if self.form and self.form.damage is not None else self.damage

    def with_lost(self, amount: int) -> PlayState:
        if self.form and self.form.damage is not None:
            return self.with_active(replace(self.form, damage=amount))
        return replace(self, damage=amount)

    def with_spent(self, key: str, amount: int) -> PlayState:
        waited = self.waited if amount > 0 else with_key(self.waited, key, None)
        return replace(self, spent=with_key(self.spent, key, min(amount, MAX_AMOUNT) or None), waited=waited)

    def level_of(self, key: str) -> int:
        """0 if it is off."""
        return next((max(1, ongoing.level) for ongoing in self.active if ongoing.entry == key), 0)

    def without(self, key: str) -> PlayState:
        return replace(self, active=tuple(ongoing for ongoing in self.active if ongoing.entry != key))

    def with_active(self, ongoing: Ongoing) -> PlayState:
        """The same effect twice does not add up: the later takes the place of the earlier."""
        return replace(
            self, active=tuple(({old.entry: old for old in self.active} | {ongoing.entry: ongoing}).values())
        )

    def without_concentration(self) -> PlayState:
        kept = tuple(ongoing for ongoing in self.active if not ongoing.concentrated)
        return replace(self, active=kept, concentration=None)
