"""About how many rounds each side needs to drop the other, from the exact odds of what each can do every turn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.gm.blows import dice_of, halves, is_magical, written
from nimblebuilder.model.entry import Target
from nimblebuilder.model.words import Kind, Stat, Tag, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play import health, paying, using
from nimblebuilder.play.dice.checks import saving_throw
from nimblebuilder.play.dice.odds import armor_of, attack_odds
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.turn import Turn
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.uses import Use

ASSUMPTIONS = (
    "Everyone starts unhurt, is in reach, and spends each turn on the best attacks that cost no slot and no limited "
    "use, with Multiattack, legendary actions and Sneak Attack. Armor and resistances count. Nobody Blocks, heals, has "
    "advantage or drops before the end, so spells shorten a real fight, and a side that loses members slows."
)
_MOST_STEPS = 8


@dataclass(frozen=True)
class Rounds:
    """None for a side that can do the other no harm."""

    to_win: float | None
    to_lose: float | None

    @property
    def is_dire(self) -> bool:
        return self.to_lose is not None and (self.to_win is None or self.to_lose < self.to_win)

    def __str__(self) -> str:
        win = f"needs {_about(self.to_win)} to drop the foes" if self.to_win else "cannot hurt some foe without spells"
        lose = f"need {_about(self.to_lose)} to drop the party" if self.to_lose else "cannot hurt everyone"
        return f"On plain attacks, the party {win}. The foes {lose}."


def _about(rounds: float) -> str:
    if rounds < 1:
        return "less than a round"
    return f"about {rounds:.1f} rounds" if rounds < 10 else f"about {rounds:,.0f} rounds"


class Estimator:
    """Remembers what each can do to each, so that one more goblin costs nothing."""

    def __init__(self) -> None:
        self._known: dict[tuple[Character, Character], float] = {}

    @staticmethod
    def rested(hero: Character) -> Character:
        return hero.remembering(_rested)

    def rounds(self, party: Sequence[Character], foes: Sequence[Character]) -> Rounds:
        return Rounds(self._to_drop(party, foes), self._to_drop(foes, party))

    def _to_drop(self, attackers: Sequence[Character], defenders: Sequence[Character]) -> float | None:
        """All attack one at a time."""
        total = 0.0
        for defender, count in Counter(defenders).items():
            if not (damage := sum(self._a_round(attacker, defender) for attacker in attackers)):
                return None
            total += count * defender.stats.get(Stat.HP) / damage
        return total

    def _a_round(self, attacker: Character, defender: Character) -> float:
        if (attacker, defender) not in self._known:
            work_out = _of_a_foe if attacker.build.creature else _of_a_hero
            self._known[attacker, defender] = work_out(PlaySession.of(attacker), defender)
        return self._known[attacker, defender]


def _rested(hero: Character) -> Character:
    return resolve(replace(hero.build, play=PlayState()), hero.library)


def _at_will(session: PlaySession) -> list[Use]:
    def is_free(use: Use) -> bool:
        ways = paying.payments(session, use)
        return any(not (way.costs or way.used_up or way.ritual) for way in ways) and not use.spends

    uses = (use for use in session.character.uses if use.tags.isdisjoint({Tag.REACTION, Tag.AFTER_HIT}))
    harmful = (
        use for use in uses if (use.damage and (use.effect.attack or use.effect.save)) or Tag.MANY_ATTACKS in use.tags
    )
    return [use for use in harmful if is_free(use) and not (use.action and use.entry.kind == Kind.SPELL)]


def _of_a_hero(session: PlaySession, foe: Character) -> float:
    """The best step that the turn still allows, again and again. Each way to start is tried."""
    uses, allowance, best = _at_will(session), session.cache.allowance, 0.0
    for first in uses:
        turn, total, added = Turn(), 0.0, False
        for step in range(_MOST_STEPS):
            now = PlaySession(session.build, session.cache, turn)
            plans = (using.plan(now, use) for use in (uses if step else [first]))
            means = [(_mean(session.character, each.now, foe), each) for each in plans if not each.step.refused]
            if not means:
                break
            mean, plan = max(means, key=lambda each: each[0])
            extra = 0.0 if added else _once_a_turn(session.character, plan.now, foe)
            turn, total, added = turn.after(allowance, plan.now, plan.step), total + mean + extra, added or extra > 0
        best = max(best, total)
    return best


def _once_a_turn(hero: Character, use: Use, foe: Character) -> float:
    """Dice such as Sneak Attack's, on the first swing that hits."""
    limited = {each.entry for each in hero.resources} | {each.belongs_to for each in hero.actions}
    shown = (each for entry, each in use.additions if entry.kind == Kind.TALENT and entry not in limited)
    dice = [each.dice for each in shown if each.dice and each.ready and each.once_a_turn]
    if not dice or Tag.ATTACK_ROLL not in use.tags:
        return 0
    misses = float(attack_odds(hero, use, targets=[_as_target(foe)]).miss) ** use.strikes
    return (1 - misses) * sum(map(_average, dice)) * _share(hero, use, foe)


def _of_a_foe(session: PlaySession, hero: Character) -> float:
    foe = session.character
    own = (use for use in foe.uses if use.entry.kind == Kind.CREATURE)

    def mean(use: Use) -> float:
        return sum(_mean(foe, each, hero) for each in (use, *using.attacks_made(foe, use)))

    legendary = (mean(use) / use.action.draws for use in own if Tag.LEGENDARY in use.tags and use.action)
    count = foe.shape.block.legendary_actions if foe.shape and foe.shape.block else 0
    return max(map(mean, _at_will(session)), default=0) + count * max(legendary, default=0)


def _as_target(defender: Character) -> Target:
    return Target(id="them", name="", ac=defender.stats.get(Stat.AC))


def _mean(attacker: Character, use: Use, defender: Character) -> float:
    """Of all its swings or beams."""
    if not use.damage:
        return 0
    if use.effect.save and Tag.ATTACK_ROLL not in use.tags:
        fails = _chance_to_fail(defender, use.effect.save, use.find(UseStat.DC) or 0)
        fails **= 1 + (use.find(UseStat.TARGET_ADVANTAGE) or 0)
        return (
            _average(use.damage) * (fails + (1 - fails) / 2 * halves(attacker, use)) * _share(attacker, use, defender)
        )
    odds = attack_odds(attacker, use, targets=[_as_target(defender)])
    armor = armor_of(defender) if defender.build.creature else None
    mean = float(odds.mean.get(armor.id if armor else "them", max(odds.mean.values(), default=0)))
    action = written(use)
    for rider in (each for each in action.also if each.save and each.damage) if action else ():
        fails = _chance_to_fail(defender, rider.save, rider.dc)
        mean += float(1 - odds.miss) * _average(dice_of(rider)) * (fails + (1 - fails) / 2 * rider.half)
    return mean * use.strikes * _share(attacker, use, defender)


def _average(dice: Dice) -> float:
    return max(0, (dice.lowest + dice.highest) / 2)


def _share(attacker: Character, use: Use, defender: Character) -> float:
    """What resistances leave of it."""
    cases = () if is_magical(attacker, use) else health.usual_situations(defender)
    return health.percent_taken(defender, use.damage_type, cases) / 100


def _chance_to_fail(defender: Character, ability_id: str, dc: int) -> float:
    ability = defender.entry(ability_id)
    save = saving_throw(defender, ability) if ability else None
    return min(1, max(0, (dc - 1 - (defender.stats.get(save.stat) if save else 0)) / 20))
