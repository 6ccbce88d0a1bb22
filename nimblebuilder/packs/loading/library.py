"""Every installed pack, and which of them go together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from nimblebuilder.files import bundled, home
from nimblebuilder.model.entry import Book, Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.variant import Variant
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.cache import CheckedPacks
from nimblebuilder.packs.loading.catalog import Catalog, matching, unknown_name
from nimblebuilder.packs.loading.clashes import may_replace_twice, one_for_each_id, replaced_twice, same_variant_ids
from nimblebuilder.packs.loading.installed import Installed, books_off, read_installed
from nimblebuilder.packs.loading.pack import Pack, read_pack
from nimblebuilder.packs.loading.parse import variant_from
from nimblebuilder.problems import Problem

Wishes = tuple[tuple[str, bool], ...]  # an entry's key, and whether it is to use the built-in mechanics


@cache
def built_in_packs() -> tuple[Pack, ...]:
    copies = CheckedPacks(home() / "checked-packs" / "built-in", built_in=True)
    packs = tuple(copies.read(folder) for folder in sorted(bundled("content").iterdir()) if folder.is_dir())
    copies.forget_others()
    return packs


class Library:
    """A pack belongs to the game and edition of the packs that it requires; one that requires none fits all."""

    def __init__(
        self,
        packs: Iterable[Pack],
        installed: Sequence[Installed] = (),
        extra: Sequence[Pack] = (),
        clashes: Sequence[Problem] = (),
        books_off: frozenset[str] = frozenset(),
    ) -> None:
        """Of two packs with one id, the later is used. `load` chooses among the user's."""
        self.packs = {pack.id: pack for pack in packs}
        self.installed, self._extra, self.books_off = list(installed), extra, books_off
        self._findings = [*(each.fault for each in installed if each.fault and each.enabled), *clashes]
        self._findings += [finding for pack in self.packs.values() for finding in pack.findings]
        self._reach = {pack_id: self._required_by(pack_id) for pack_id in self.packs}
        self._catalogs: dict[tuple[str, str, tuple[str, ...], Wishes], Catalog] = {}
        self._usable: list[Pack] = []
        for pack in sorted(self.packs.values(), key=lambda p: (not p.built_in, len(self._reach[p.id]))):
            if missing := [needed for needed in self._reach[pack.id] if needed not in self.packs]:
                message = (
                    f'requires: the pack "{missing[0]}" is not installed and switched on, so {pack.name} is not in use.'
                )
                self._findings.append(Problem(message, file=str(pack.path)))
            else:
                self._usable.append(pack)

    @staticmethod
    def load(extra: Iterable[Path] = ()) -> Library:
        """Built-in packs, then the user's, then `extra`. Only a broken `extra` pack raises."""
        return Library._of(read_installed(), [*map(read_pack, extra)])

    @staticmethod
    def _of(installed: Sequence[Installed], extra: Sequence[Pack]) -> Library:
        switched_on = [each.pack for each in installed if each.pack and each.enabled]
        packs, clashes = one_for_each_id(built_in_packs(), switched_on, extra)
        return Library(packs, installed, extra, clashes, books_off())

    def reloaded(self) -> Library:
        """A new library, with the user's folder read again."""
        return Library._of(read_installed(), self._extra)

    def with_extra(self, packs: Sequence[Pack]) -> Library:
        return Library._of(self.installed, [*self._extra, *packs])

    @cached_property
    def findings(self) -> list[Problem]:
        """Faults in reading the packs, and clashes between them."""
        found = [*self._findings, *same_variant_ids(self._usable)]
        for pack in may_replace_twice(self._usable):
            for game in self.games_of(pack.id) or sorted({self.game_of(variant) for variant in self.variants.values()}):
                for edition in self.editions_of(pack.id) or self.editions(game) or [""]:
                    found += replaced_twice(self.catalog(game, edition))
        return list(dict.fromkeys(found))

    def with_packs(self, packs: Iterable[Pack]) -> Library:
        return Library([*self.packs.values(), *packs], books_off=self.books_off)

    def _required_by(self, pack_id: str) -> list[str]:
        found = [pack_id]
        for known in found:
            if known in self.packs:
                found += [needed for needed in self.packs[known].requires if needed not in found]
        return found

    def reach(self, pack_id: str) -> list[str]:
        """The pack, and then all that it requires."""
        return self._reach[pack_id]

    def game_of(self, variant: Entry) -> str:
        return next(iter(self.games_of(variant.pack)), "")

    def _in_game(self, game: str) -> list[Pack]:
        return [pack for pack in self._usable if game in (self.games_of(pack.id) or [game])]

    def editions(self, game: str) -> list[str]:
        """The game's editions, the default first."""
        return sorted({pack.edition for pack in self._in_game(game) if pack.edition})

    def books(self, only_on: bool = False) -> list[Book]:
        found = {fold(book.name): book for pack in self.packs.values() for book in pack.books.values()}
        return [book for name, book in found.items() if not (only_on and name in self.books_off)]

    def off_for(self, books_off: tuple[str, ...], asked: tuple[str, ...]) -> tuple[str, ...]:
        """A book that has come since a table chose its own is off for that table."""
        known = {*map(fold, (*books_off, *asked))}
        return (
            (*books_off, *(book.name for book in self.books() if fold(book.name) not in known)) if asked else books_off
        )

    def catalog(self, game: str, edition: str = "", books_off: tuple[str, ...] = (), wishes: Wishes = ()) -> Catalog:
        """The merged entries of one game and edition.

        `books_off` are a character's own, beside those that are off for all. So are its `wishes` about mechanics.
        """
        if (key := (game, edition, books_off, wishes)) not in self._catalogs:
            chosen = edition or next(iter(self.editions(game)), "")
            packs = [p for p in self._in_game(game) if chosen in (self.editions_of(p.id) or [chosen])]
            self._catalogs[key] = Catalog(packs, self._reach, self.books_off.union(map(fold, books_off)), dict(wishes))
        return self._catalogs[key]

    @cached_property
    def variants(self) -> dict[str, Variant]:
        """By id, each with what it takes from the variant that it is based on."""
        found: dict[str, Variant] = {}
        for pack in self._usable:
            for variant in pack.variants:
                parent = found.get(Key.of(variant.based_on).id)
                found[variant.id] = variant_from(variant, parent) if parent else variant
        return dict(sorted(found.items(), key=lambda item: not item[1].default))

    def sisters(self, variant: Variant) -> list[Variant]:
        """The variants of the same game, this one among them."""
        return [other for other in self.variants.values() if self.game_of(other) == self.game_of(variant)]

    def variant(self, name: str = "") -> Variant:
        """Find a variant. By name or id; the default variant if there is no name."""
        if not name:
            return next(iter(self.variants.values()))
        if name in self.variants:
            return self.variants[name]
        if found := matching(name, self.variants.values()):
            return found[0]
        raise unknown_name("rule variant", name, self.variants)

    def _reached(self, pack_id: str) -> list[Pack]:
        return [self.packs[needed] for needed in self._reach[pack_id] if needed in self.packs]

    def games_of(self, pack_id: str) -> list[str]:
        return list(dict.fromkeys(pack.game for pack in self._reached(pack_id) if pack.game))

    def editions_of(self, pack_id: str) -> list[str]:
        return list(dict.fromkeys(pack.edition for pack in self._reached(pack_id) if pack.edition))
