"""The creatures that can be foes, and each one under a table's rules."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from nimblebuilder.builds.build import Build
from nimblebuilder.model.creature import StatBlock
from nimblebuilder.model.entry import Entry, Target
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold
from nimblebuilder.play.dice.odds import armor_at
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.creatures import Creature
from nimblebuilder.rules.records import Held


@dataclass(frozen=True)
class Monster:
    """One row of the bestiary. `armor` is what its AC counts as, under rules that sort creatures so."""

    entry: Entry
    block: StatBlock
    xp: int
    armor: Target | None

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def armor_in_words(self) -> str:
        return self.armor.name if self.armor else f"AC {self.block.ac}"


@dataclass(frozen=True)
class Wanted:
    """What the bestiary is narrowed to. Whatever is empty is no limit."""

    words: str = ""
    challenges: tuple[float, float] | None = None
    type: str = ""
    size: str = ""
    armor: tuple[int, int] | None = None

    def fits(self, monster: Monster) -> bool:
        block = monster.block
        return (
            all(word in fold(f"{monster.name} {block.type}") for word in fold(self.words).split("-"))
            and (self.challenges is None or self.challenges[0] <= block.challenge <= self.challenges[1])
            and self.type in ("", block.type)
            and self.size in ("", block.size)
            and (self.armor is None or (isinstance(block.ac, int) and self.armor[0] <= block.ac <= self.armor[1]))
        )


def xp_of(rules: Character, block: StatBlock) -> int:
    return rules.variant.play.challenges.get(str(block.cr), 0) if block.xp is None else block.xp


class Bestiary:
    """`rules` is a character with nothing but the table's variant, modules and books."""

    def __init__(self, like: Character) -> None:
        own = like.build
        self.rules = resolve(
            Build(own.variant, own.edition, "", own.modules, books_off=own.books_off, books_asked=own.books_asked),
            like.library,
        )
        self._bodies: dict[Entry, Character] = {}

    def is_for(self, like: Character) -> bool:
        own, theirs = self.rules.build, like.build
        parts = ("variant", "edition", "modules", "books_off", "books_asked")
        return like.library is self.rules.library and all(getattr(own, p) == getattr(theirs, p) for p in parts)

    @cached_property
    def monsters(self) -> list[Monster]:
        """Not those whose numbers follow a summoner's."""
        found = (entry for entry in self.rules.catalog.offered(Kind.CREATURE) if entry.block and entry.block.is_fixed)
        return sorted(map(self.monster, found), key=lambda monster: monster.name.casefold())

    def monster(self, entry: Entry) -> Monster:
        block = entry.block or StatBlock()
        armor = armor_at(self.rules, block.ac if isinstance(block.ac, int) else 0)
        return Monster(entry, block, xp_of(self.rules, block), armor)

    def creature(self, entry: Entry) -> Creature:
        return Creature(self.rules, Held(entry))

    def body(self, entry: Entry) -> Character:
        """Unhurt, and ready for play. All of one kind start from the same."""
        if entry not in self._bodies:
            self._bodies[entry] = resolve(self.creature(entry).body.build, self.rules.library, played=True)
        return self._bodies[entry]
