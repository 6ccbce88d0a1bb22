"""Where the numbers that a file states are not ours. Both are taken under the rules that other tools play by."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from nimblebuilder.builds.build import Build
from nimblebuilder.entries.names import gist
from nimblebuilder.exchange.foreign.character import ForeignAttack, ForeignClass
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.words import USE_TAG, Family, Kind, Stat, UseStat
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.uses import Use


@dataclass(frozen=True)
class Difference:
    """One number. `key` tells it from all others, and `stat` is the character's or else that of the `use`.

    `applies_to` is the filter for the attacks or spells that it is true of.
    """

    key: str
    label: str
    stat: str
    stated: int
    ours: int
    use: Use | None = None
    applies_to: tuple[str, ...] = ()
    row: ForeignAttack | None = None

    @property
    def gap(self) -> int:
        return self.stated - self.ours


def plainly(build: Build, work: Reconstruction) -> Character:
    """Under the rules that other tools play by, and with any effect that has been found to be on."""
    plain = replace(build, variant=vocabulary().plain_variant)
    return resolve(plain, work.library, played=bool(build.play.active))


def differences(work: Reconstruction, character: Character) -> list[Difference]:
    """Those that much else follows from come first. Those that have been explained are left out."""
    found = [*_of_stats(work, character)]
    found += [each for klass in work.foreign.classes for each in _of_spells(work, character, klass)]
    rows: defaultdict[str, list[ForeignAttack]] = defaultdict(list)
    for row in work.foreign.attacks:
        rows[gist(row.name)].append(row)
    found += [each for same in rows.values() for each in _of_attack(work, character, same)]
    return [each for each in found if each.gap and each.key not in work.explained]


def _of_stats(work: Reconstruction, character: Character) -> Iterator[Difference]:
    foreign = work.foreign
    stated = {Family.SCORE.of(name): score for name, score in foreign.scores.items() if foreign.scores_count_gear}
    stated |= foreign.stated
    if Stat.HP in foreign.at_least and Stat.HP not in stated:
        stated[Stat.HP] = max(foreign.at_least[Stat.HP], character.stats.get(Stat.HP))
    if any(casting.pool for casting in character.castings.values()):
        # Tools differ in whether they count pact slots among the others.
        stated = {stat: number for stat, number in stated.items() if not Family.SLOTS.member(stat)}
    for stat in sorted(stated, key=lambda name: (name != Stat.PROFICIENCY, bool(Family.PASSIVE.member(name)))):
        yield Difference(stat, character.stats.label(stat), stat, stated[stat], character.stats.get(stat))


def _of_spells(work: Reconstruction, character: Character, klass: ForeignClass) -> Iterator[Difference]:
    entry = work.entries[klass]
    for casting, use in zip(character.castings.values(), character.casting_uses, strict=True):
        if entry.id in (casting.id, casting.held.klass and casting.held.klass.id):
            theirs = (Kind.SPELL.value, *([f"from-{entry.id}"] if use.held.klass else []))
            for name, words, stat, stated in (
                ("spell_dc", "spell save DC", UseStat.DC, klass.dc),
                ("spell_attack", "spell attack", UseStat.TO_HIT, klass.to_hit),
            ):
                if stated is not None:
                    ours = use.find(stat) or 0
                    yield Difference(f"{entry.id}/{name}", f"{klass.name} {words}", stat, stated, ours, use, theirs)
            return


def _of_attack(work: Reconstruction, character: Character, rows: list[ForeignAttack]) -> list[Difference]:
    """A sheet may list one weapon twice, for each hand; it is enough that one row agrees."""
    name = gist(rows[0].name)
    keys = {work.entries[item].key for item in work.foreign.items if item in work.entries and gist(item.name) == name}
    use = next((use for use in character.attacks if use.key in keys), None)
    use = use or next((use for use in character.attacks if gist(use.name) == name), None)
    if use is None:
        return []
    found = [_of_row(use, row) for row in sorted(rows, key=lambda row: not row.ability)]
    return next((numbers for numbers in found if not any(each.gap for each in numbers)), found[0])


def _of_row(use: Use, row: ForeignAttack) -> list[Difference]:
    """Tools differ in which bonuses to damage their rows show, so only a higher one counts."""
    tag = use.key if use.entry.gear.weapon else USE_TAG + ((use.action and use.action.id) or use.entry.id)
    numbers = []
    if row.to_hit is not None and use.to_hit is not None:
        numbers.append((UseStat.TO_HIT, "to hit", row.to_hit, use.to_hit))
    if row.bonus is not None and use.damage:
        numbers.append((UseStat.DAMAGE, "damage", max(row.bonus, use.damage.flat), use.damage.flat))
    return [
        Difference(use.override_key(stat), f"{use.name} {words}", stat, stated, ours, use, (tag,), row)
        for stat, words, stated, ours in numbers
    ]
