"""Checks: the game's dice, what the results mean, and their exact odds."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Stat, Tag, UseStat
from nimblebuilder.notation.dice import Dice, parse_dice
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.play.dice.primary import MAX_STACKS, totals
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Situation
from nimblebuilder.rules.uses import Use


class Band(Struct, frozen=True):
    """A range of check totals with one result. `low` or `high` is None at the open ends."""

    label: str
    text: str
    low: int | None
    high: int | None

    def holds(self, total: int) -> bool:
        return (self.low is None or total >= self.low) and (self.high is None or total <= self.high)

    @property
    def span(self) -> str:
        if self.low is None:
            return f"{self.high} or less"
        return f"{self.low}+" if self.high is None else f"{self.low}–{self.high}"


def bands(character: Character) -> list[Band]:
    """The results that a check can have. A game that rolls under has none: its checks pass or fail."""
    rows = [
        row for row in character.variant.checks.bands if character.meets(row.when) and not character.variant.dice.under
    ]
    lows = [None if row.start is None else character.work_out(row.start) for row in rows]
    highs = [None if low is None else low - 1 for low in [*lows[1:], None]]
    return [Band(row.label, row.text, low, high) for row, low, high in zip(rows, lows, highs, strict=False)]


def check_extras(character: Character) -> list[tuple[str, int]]:
    """What may be added to a check when it is relevant, such as a background."""
    return [(extra.label, extra.add) for extra in character.variant.checks.extras if character.meets(extra.when)]


def ways_to_help(character: Character) -> list[tuple[str, int]]:
    """Each choice of what helps a check, in words, and what it adds. The first is that nothing does."""
    extras = check_extras(character)
    ways = [("Nothing helps", 0), *((f"{name} helps", add) for name, add in extras)]
    if len(extras) > 1:
        ways.append((" and ".join(name for name, _ in extras).capitalize() + " help", sum(add for _, add in extras)))
    return ways


def check_dice(character: Character) -> Dice:
    return parse_dice(character.variant.dice.check)


def ability_number(character: Character, ability: Entry) -> str:
    """The stat that a check of the ability goes by: the modifier, unless the game has only the score."""
    modifier = stat_name(ability.id)
    return modifier if character.stats.find(modifier) is not None else character.variant.ability_stat(ability)


class Check(Struct, frozen=True):
    """Any roll of the game's dice that is no attack. `stat` is added, and rules that are `for` its tags act on it."""

    name: str
    stat: str
    tags: frozenset[str]

    def roll_context(self, character: Character) -> Use:
        return character.roll_context(self.name, self.tags)

    def within(self, situation: Situation) -> Check:
        return Check(f"{self.name} {situation.words}", self.stat, self.tags | {situation.tag})


def ability_check(character: Character, ability: Entry) -> Check:
    own = Family.CHECK.of(ability.id)
    stat = own if own in character.numbers else ability_number(character, ability)
    return Check(f"{ability.name} check", stat, frozenset({Tag.ABILITY_CHECK, ability.id}))


def saving_throw(character: Character, ability: Entry) -> Check | None:
    stat = Family.SAVE.of(ability.id)
    tags = frozenset({Tag.SAVING_THROW, ability.id})
    return Check(character.stats.label(stat), stat, tags) if stat in character.numbers else None


def skill_checks(character: Character) -> list[Check]:
    found = []
    for skill in character.skills:
        if (stat := Family.SKILL.of(skill.id)) in character.numbers:
            trained = [Tag.PROFICIENT] if character.proficient_with(skill) else []
            found.append(Check(skill.name, stat, frozenset({Tag.ABILITY_CHECK, skill.id, skill.ability, *trained})))
    return found


def initiative_checks(character: Character) -> list[Check]:
    stats = (stat for stat in character.numbers if stat.startswith(Stat.INITIATIVE))
    return [Check(character.stats.label(stat), stat, frozenset({Tag.INITIATIVE})) for stat in stats]


def all_checks(character: Character) -> list[Check]:
    abilities = character.abilities
    saves = filter(None, (saving_throw(character, ability) for ability in abilities))
    own = (ability_check(character, ability) for ability in abilities)
    return [*own, *saves, *skill_checks(character), *initiative_checks(character)]


def concentration_save(character: Character) -> Check | None:
    named = character.variant.play.concentration_save
    ability = next((ability for ability in character.abilities if ability.id == named), None)
    save = saving_throw(character, ability) if ability else None
    return Check(save.name, save.stat, save.tags | {Tag.CONCENTRATION_SAVE}) if save else None


def casting_check(character: Character) -> Check | None:
    named = character.variant.play.casting_check
    return next((ability_check(character, ability) for ability in character.abilities if ability.id == named), None)


def dying_roll(character: Character) -> Check | None:
    dying = character.dying
    return Check(dying.name, dying.stat, frozenset({Tag.SAVING_THROW, Tag.DEATH_SAVE})) if dying else None


def net_stacks(use: Use, own: int = 0) -> int:
    """The rules' advantage and the player's `own`. They pile up on a Primary Die; elsewhere any of each cancel out."""
    more = (use.find(UseStat.ROLL_ADVANTAGE) or 0) + max(0, own)
    fewer = (use.find(UseStat.DISADVANTAGE) or 0) + max(0, -own)
    net = more - fewer if use.rolls_primary_die else (more > 0) - (fewer > 0)
    if net > 0 and Tag.ATTACK_ROLL in use.tags:
        net += max(0, use.find(UseStat.ADVANTAGE_DICE) or 0)
    return max(-MAX_STACKS, min(MAX_STACKS, net))


def kept_roll_odds(once: Mapping[int, Fraction], stacks: int, rerolls_ones: bool = False) -> dict[int, Fraction]:
    """The chance of each result. With advantage or disadvantage, the higher or the lower of two rolls stands.

    With `rerolls_ones`, one roll that shows 1 is made again first.
    """
    if stacks > 1:
        return _highest_of(once, 1 + stacks, rerolls_ones)
    chances = dict(once)
    if stacks:
        passed_over = Fraction(0)
        for total in sorted(once, reverse=stacks < 0):
            chances[total] = once[total] * (once[total] + 2 * passed_over)
            passed_over += once[total]
    if not (rerolls_ones and 1 in once):
        return chances
    keep = max if stacks > 0 else min
    for other in once if stacks else [1]:
        # The chance that one roll shows 1 and the other roll, if there is one, shows `other`.
        chance = once[1] * once[other] * (1 if other == 1 else 2) if stacks else once[1]
        chances[keep(1, other)] -= chance
        for again, share in once.items():
            chances[keep(again, other) if stacks else again] += chance * share
    return chances


def _highest_of(once: Mapping[int, Fraction], count: int, rerolls_ones: bool) -> dict[int, Fraction]:
    chances, at_most, before = {}, Fraction(0), Fraction(0)
    for total in sorted(once):
        at_most += once[total]
        with_no_one = (at_most - (once.get(1, 0) if rerolls_ones else 0)) ** count
        all_at_most = with_no_one + (at_most**count - with_no_one) * at_most
        chances[total], before = all_at_most - before, all_at_most
    return chances


def _chances(character: Character, stacks: int, rerolls_ones: bool = False) -> dict[int, Fraction]:
    """In a game that rolls under, advantage keeps the lower roll."""
    better = -stacks if character.variant.dice.under else stacks
    return kept_roll_odds(totals(check_dice(character)), better, rerolls_ones)


def band_odds(
    character: Character, bonus: int, stacks: int = 0, added: Dice | None = None, rerolls_ones: bool = False
) -> dict[Band, Fraction]:
    more = totals((added or Dice()).all_added()).items()
    own = _chances(character, stacks, rerolls_ones).items()
    rolls = [(total + extra, p * q) for total, p in own for extra, q in more]
    return {band: sum((p for total, p in rolls if band.holds(total + bonus)), Fraction(0)) for band in bands(character)}


def chance_under(character: Character, number: int, stacks: int = 0) -> Fraction:
    return sum((chance for total, chance in _chances(character, stacks).items() if total <= number), Fraction(0))
