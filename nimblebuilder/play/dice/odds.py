"""Exact odds for a character's attacks, under whichever rules are on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial

from nimblebuilder.model.entry import Target
from nimblebuilder.model.words import Stat, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.dice.checks import kept_roll_odds, net_stacks
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.primary import Odds, check_size, primary_odds, totals
from nimblebuilder.play.dice.weights import NO_REROLLS, DamageDie, Rerolls, higher_of, with_groups
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use


def armor_of(creature: Character) -> Target | None:
    """What its Armor Class counts as, under rules that sort creatures by their armor."""
    return armor_at(creature, creature.stats.get(Stat.AC))


def armor_at(rules: Character, ac: int) -> Target | None:
    reached = [target for target in rules.targets if target.from_ac is not None and target.from_ac <= max(0, ac)]
    return max(reached, key=lambda target: target.from_ac or 0, default=None)


def armors(character: Character) -> dict[str, Callable[[int, int], int]]:
    """Each attack asks about much the same totals."""
    return character.remembering(_armors)


def _armors(character: Character) -> dict[str, Callable[[int, int], int]]:
    def damage(formula: str, dice: int, bonus: int) -> int:
        return character.work_out(formula, dice=dice, bonus=bonus)

    return {target.id: cache(partial(damage, target.damage)) for target in character.targets}


def primary_dice(use: Use) -> Dice:
    """An attack that deals no damage still rolls a die, to see whether it misses."""
    return use.damage if use.damage and use.damage.groups else Dice(((1, max(2, use.find(UseStat.FLAT_DIE) or 4)),))


def crit_extra(use: Use) -> Dice:
    dice, count = use.damage, use.find(UseStat.CRIT_DICE) or 0
    return Dice(
        ((min(count, 20), dice.groups[0][1]),) if dice and dice.groups and count > 0 else (),
        use.find(UseStat.CRIT_DAMAGE) or 0,
    )


def crit_dice(use: Use) -> Dice:
    """What a critical hit with a d20 rolls. All of the attack's own dice stand in the first group."""
    dice, extra = use.damage or Dice(), crit_extra(use)
    if not dice.groups:
        return dice + extra
    (count, sides), *added = dice.groups
    own = 2 * count + sum(more for more, _ in extra.groups)
    if use.find(UseStat.CRIT_MAXIMUM):
        return Dice(((own - count, sides), *added), Dice(dice.groups).highest + dice.flat + extra.flat, dice.less)
    return Dice(((own, sides), *added, *added), dice.flat + extra.flat, dice.less)


def attack_odds(character: Character, use: Use, stacks: int = 0, targets: Sequence[Target] = ()) -> Odds:
    """The exact chances of an attack, and its mean damage.

    For one swing, beam or ray. Where a d20 is rolled, `miss` is against the middle target: of `targets`, or of
    the usual ones.
    """
    stacks, rerolls = net_stacks(use, stacks), Rerolls.of(use)
    if use.rolls_primary_die:
        own, crits = primary_dice(use), bool(use.find(UseStat.CRITS))
        shift = own.all_added().flat - own.flat  # dice that are taken away count with the dice, not with the bonus
        against = {name: partial(_shifted, armor, shift) for name, armor in armors(character).items()}
        odds = primary_odds(own.all_added(), stacks, against, crits, crit_extra(use), rerolls)
        return odds if use.damage else Odds(odds.miss, Fraction(0), dict.fromkeys(odds.mean, Fraction(0)))
    dice = (use.damage or Dice()).all_added()
    if use.to_hit is None:  # it always hits
        hits = {name: _mean_against(dice, armor) for name, armor in armors(character).items()}
        return Odds(Fraction(0), Fraction(0), hits or {"": _mean(dice)})
    on_a_hit = _mean_with(dice, rerolls)
    on_a_crit = _mean_with(crit_dice(use).all_added(), rerolls)
    faces = kept_roll_odds(totals(Dice(((1, 20),))), stacks, rerolls.ones)
    added = totals(use.dice_for(UseStat.TO_HIT).all_added())
    misses, crit, mean = [], Fraction(0), {}
    for target in targets or character.targets:
        chances = dict.fromkeys((Outcome.MISS, Outcome.HIT, Outcome.CRIT), Fraction(0))
        for face, chance in faces.items():
            for more, share in added.items():
                chances[d20_outcome(character, use, face, target.ac - more)] += chance * share
        misses.append(chances[Outcome.MISS])
        crit = chances[Outcome.CRIT]
        mean[target.id] = chances[Outcome.HIT] * on_a_hit + crit * on_a_crit
    return Odds(misses[len(misses) // 2] if misses else Fraction(0), crit, mean)


def _shifted(armor: Callable[[int, int], int], shift: int, dice: int, bonus: int) -> int:
    return armor(dice + shift, bonus - shift)


def d20_outcome(character: Character, use: Use, face: int, ac: int) -> Outcome:
    """Whether this face hits this Armor Class. In a game with critical hits, a 1 also always misses."""
    face = max(face, use.find(UseStat.ROLL_AT_LEAST) or 0)
    if crit_from := use.find(UseStat.CRIT_RANGE):
        if face >= crit_from:
            return Outcome.CRIT
        if face == 1:
            return Outcome.MISS
    return Outcome.HIT if face + (use.to_hit or 0) >= ac + character.stats.get(Stat.HIT_MARGIN) else Outcome.MISS


@cache
def _mean(dice: Dice) -> Fraction:
    """Damage is never below 0."""
    if dice.flat >= -sum(count for count, _ in dice.groups):
        return sum((Fraction(count * (sides + 1), 2) for count, sides in dice.groups), Fraction(dice.flat))
    if not dice.groups:
        return Fraction(0)
    (count, sides), *rest = dice.groups
    others = ((count - 1, sides), *rest) if count > 1 else tuple(rest)
    return sum((_mean(Dice(others, dice.flat + face)) for face in range(1, sides + 1)), Fraction(0)) / sides


def _mean_with(dice: Dice, rerolls: Rerolls) -> Fraction:
    """The mean, when features improve the first group of dice."""
    if rerolls == NO_REROLLS or not dice.groups:
        return _mean(dice)
    check_size(dice)
    (count, sides), *added = dice.groups
    own = DamageDie(sides, rerolls).rolled(count, [1])
    weights = with_groups(higher_of(own, own) if rerolls.twice else own, added)
    return Fraction(sum(max(0, total + dice.flat) * ways for total, ways in enumerate(weights)), sum(weights))


def _mean_against(dice: Dice, armor: Callable[[int, int], int]) -> Fraction:
    chances = totals(Dice(dice.groups)).items()
    return sum((chance * max(0, armor(total, dice.flat)) for total, chance in chances), Fraction(0))
