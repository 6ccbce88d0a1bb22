"""What a whole party does between fights. Each gives the party and its characters as they are to be saved."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from nimblebuilder import editing
from nimblebuilder.advice.hints import level_due
from nimblebuilder.builds.build import Build
from nimblebuilder.builds.parts import with_key
from nimblebuilder.builds.party import Loot, Party
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.loading.pack import checked_entry
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.packs.loading.syntax import references_in
from nimblebuilder.play import counting, health, resting
from nimblebuilder.play.dice.rolls import Roller
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character, resolve

MAX_COUNT, MAX_COINS, MAX_LOOT = 9999, 999_999_999, 1000


@dataclass(frozen=True)
class Company:
    """A party, with its characters by their files."""

    party: Party
    heroes: Mapping[Path, Character]

    def with_each(self, change: Callable[[Character], Build]) -> Company:
        return replace(self, heroes={path: resolve(change(hero), hero.library) for path, hero in self.heroes.items()})

    def with_one(self, path: Path, build: Build) -> Company:
        return replace(self, heroes={**self.heroes, path: resolve(build, self.heroes[path].library)})


def give_experience(company: Company, each: int) -> Company:
    return company.with_each(lambda hero: counting.gain_experience(PlaySession.of(hero), each).build)


def levels_due(company: Company) -> str:
    """A sentence on who has the experience for another level, or nothing."""
    due = [hero.name or "Unnamed" for hero in company.heroes.values() if level_due(hero, hero.build.play.experience)]
    return f"A level is due to {listed(due)}." if due else ""


def give_a_level(company: Company) -> Company:
    """In the class that each took last. What it asks is left on their list of things to do."""

    def one_more(hero: Character) -> Build:
        if not hero.levels or (klass := hero.levels[-1].klass) is None or hero.level >= hero.max_level:
            raise InputError(f"{hero.name or 'Someone'} has no class, or can gain no more levels.")
        return editing.add_level(hero, klass)

    return company.with_each(one_more)


def rest(company: Company, rest_id: str, roller: Roller) -> Company:
    """The dead do not rest. Hit dice are each player's to spend."""

    def rested(hero: Character) -> Build:
        session, wanted = PlaySession.of(hero), resting.rest_named(hero, rest_id)
        return (
            resting.take_rest(session, wanted, roller).build if wanted and not health.is_dead(session) else hero.build
        )

    return company.with_each(rested)


def with_coins(company: Company, coin: str, change: int) -> Company:
    """In the common purse."""
    total = company.party.coins.get(coin, 0) + change
    if not 0 <= total <= MAX_COINS:
        raise InputError(f"The party's purse has {total - change:,} {coin}, and holds up to {MAX_COINS:,}.")
    return replace(company, party=replace(company.party, coins=with_key(company.party.coins, coin, total or None)))


def split_coins(company: Company) -> Company:
    """Evenly. What does not divide stays in the common purse."""
    count = len(company.heroes)
    for coin, total in company.party.coins.items():
        for path, hero in company.heroes.items():
            if coin not in hero.variant.coins:
                raise InputError(f"{hero.name or 'Someone'} plays a game that has no {coin}.")
            company = company.with_one(path, editing.set_coins(hero, coin, hero.stats.get(coin) + total // count))
        company = with_coins(company, coin, -(total - total % count))
    return company


def as_loot(owner: Character, entry: Entry, count: int) -> Loot:
    """With all of the user's own that it names, for whoever lacks their pack."""
    found = [entry]
    for each in found:
        named = filter(None, (owner.entry(ref, each.pack) for ref in references_in(each)))
        found += [other for other in dict.fromkeys(named) if other not in found and not _is_built_in(owner, other)]
    copies = () if _is_built_in(owner, entry) else tuple(each.source for each in found[:100])
    return Loot(entry.key, entry.name, count, copies)


def _is_built_in(owner: Character, entry: Entry) -> bool:
    packs = (owner.library.packs.get(each.pack) for each in (entry, entry.base) if each)
    return all(pack and pack.built_in for pack in packs)


def add_loot(company: Company, loot: Loot) -> Company:
    """A count below 0 takes some away."""
    old = company.party.loot
    same = next((each for each in old if (each.item, each.entries) == (loot.item, loot.entries)), None)
    count = loot.count + (same.count if same else 0)
    if not 0 <= count <= MAX_COUNT or (same is None and len(old) >= MAX_LOOT):
        raise InputError(f"The party cannot have {count:,} of {loot.name}.")
    lines = [replace(each, count=count) if each is same else each for each in old] if same else [*old, loot]
    return replace(company, party=replace(company.party, loot=tuple(each for each in lines if each.count)))


def pass_item(company: Company, loot: Loot, giver: Path | None, taker: Path | None) -> Company:
    """None is the party's common loot."""
    if giver is None:
        company = add_loot(company, replace(loot, count=-loot.count))
    else:
        hero = company.heroes[giver]
        item = hero.carried(entry) if (entry := hero.entry(loot.item)) else None
        if item is None or item.quantity < loot.count:
            raise InputError(f"{hero.name or 'The giver'} does not have so many of {loot.name}.")
        company = company.with_one(giver, editing.change_item(hero, item.entry, quantity=item.quantity - loot.count))
    if taker is None:
        return add_loot(company, loot)
    hero, entry = _knowing(company.heroes[taker], loot)
    return company.with_one(taker, editing.add_item(hero, entry, count=loot.count))


def _knowing(hero: Character, loot: Loot) -> tuple[Character, Entry]:
    """An item that none of their packs has becomes an invention of theirs."""
    entry = hero.entry(loot.item)
    if entry and entry.pack != OWN and entry.kind == Kind.ITEM:
        return hero, entry
    own, copies = {each.id: each for each in hero.build.invented}, []
    for copy in loot.entries:
        data, faults = checked_entry(copy)
        if faults or (data["id"] in own and own[data["id"]].source != data):
            raise InputError(f"{hero.name or 'They'} cannot take {loot.name}, or have an invention of the same name.")
        copies.append(own.setdefault(data["id"], entry_from(data, OWN)))
    hero = resolve(replace(hero.build, invented=tuple(own.values())), hero.library)
    if not copies or (entry := hero.entry(copies[0].key)) is None or entry.kind != Kind.ITEM:
        raise InputError(f"The rules that {hero.name or 'they'} play by have no {loot.name}.")
    return hero, entry
