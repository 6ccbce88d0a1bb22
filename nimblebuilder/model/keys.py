"""Keys as values. In files and as the keys of mappings they are text, and this is the one place that splits it.

pack:id                     an entry; a reference may leave out its pack
pack:id+pack:id             a magic item, and the plain item or the spell that it is made with
pack:id/part                one action, resource or choice of an entry
pack:id/part@pack:id        an action, with another weapon than its usual one
"""

from __future__ import annotations

from functools import lru_cache

from msgspec import Struct

from nimblebuilder.model.words import WITH


class Key(Struct, frozen=True):
    """A key, split into its parts.

    `main` and `base` are the keys of the entry and of what it is made with. Parts that it lacks are empty.
    """

    main: str
    base: str = ""
    part: str = ""
    weapon: str = ""

    @staticmethod
    @lru_cache(maxsize=20_000)
    def of(text: str) -> Key:
        use, _, weapon = text.partition(WITH)
        entry, _, part = use.partition("/")
        main, _, base = entry.partition("+")
        return Key(main, base, part, weapon)

    @property
    def pack(self) -> str:
        return self.main.partition(":")[0] if ":" in self.main else ""

    @property
    def id(self) -> str:
        return self.main.rpartition(":")[2]

    @property
    def entry(self) -> str:
        """The key of the whole entry, with what it is made with."""
        return f"{self.main}+{self.base}" if self.base else self.main

    @property
    def made_of(self) -> tuple[str, ...]:
        """The key of each entry that went into it."""
        return (self.main, *Key.of(self.base).made_of) if self.base else (self.main,)

    @property
    def with_usual_weapon(self) -> str:
        return f"{self.entry}/{self.part}" if self.part else self.entry

    @property
    def is_a_stat(self) -> bool:
        """An override is stored under the name of a stat, or else under the key of a use or a resource."""
        return not (self.pack or self.part)
