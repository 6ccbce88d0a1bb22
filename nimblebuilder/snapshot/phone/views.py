"""The `View` of a character who has some switches on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from nimblebuilder.model.words import Area, Tag, UseStat
from nimblebuilder.play import health, paying, regaining, using
from nimblebuilder.play.dice import checks
from nimblebuilder.play.dice.checks import Check
from nimblebuilder.play.dice.weights import Rerolls
from nimblebuilder.play.hiding import is_hidden, shown_pools, shown_uses
from nimblebuilder.play.paying import Payment
from nimblebuilder.play.pools import PoolKind, slots_of
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character
from nimblebuilder.rules.queries import SupposedTurn, TurnQuestion
from nimblebuilder.rules.records import Situation
from nimblebuilder.rules.uses import Use
from nimblebuilder.snapshot import numbers
from nimblebuilder.snapshot.phone import gains
from nimblebuilder.snapshot.phone.moves import Mover, check_id, deed_id, spent_by, stacks_of
from nimblebuilder.snapshot.phone.patches import difference, plain
from nimblebuilder.snapshot.phone.records import Case, CheckRoll, Deed, Defense, Gain, Move, Throw, View, Way
from nimblebuilder.snapshot.phone.turns import TurnTables, highest_answer

_LARGE = 1000  # damage, from which to tell what is taken off from what is halved


def every_check(character: Character) -> list[Check]:
    special = (checks.concentration_save(character), checks.dying_roll(character))
    named = (Check(f"{each.name} to concentrate", each.stat, each.tags) for each in special[:1] if each)
    return [*checks.all_checks(character), *named, *filter(None, special[1:])]


class Viewer:
    """Makes one view after another. A use that is as it was in an earlier one is not worked out again."""

    def __init__(self) -> None:
        self.turns = TurnTables()
        self._deeds: dict[tuple[str, str], Deed] = {}
        self._trees: dict[object, int] = {}

    def view(self, session: PlaySession) -> View:
        character, allowance = session.character, session.cache.allowance
        uses, pools = shown_uses(character), shown_pools(session)
        highest = cache(partial(highest_answer, uses=uses, allowance=allowance))
        vitals = (numbers.shown_facts(character, row) for row in character.shown if row.panel == Area.VITALS)
        rule, hit_dice = character.variant.play.hit_die, session.pools(PoolKind.HIT_DICE)
        return View(
            hp=session.max_hp,
            budget=allowance.full,
            feet=allowance.feet,
            vitals={each.label: each.text or each.figure.value for each in vitals if not (each.tracks or each.tracker)},
            pools={pool.key: pool.size for pool in pools},
            deeds={deed_id(use): self._deed(session, use, highest) for use in uses},
            checks={check_id(check): _check(character, check) for check in every_check(character)},
            defenses={name: _defense(character, name) for name in ("", *character.variant.play.damage_types)},
            hit_dice={
                pool.key: [max(0, character.work_out(rule, roll=face)) for face in range(1, pool.level + 1)]
                for pool in hit_dice
            },
            rests=[gains.rest_facts(session, rest) for rest in character.rests],
            each_turn=gains.each_turn(session),
        )

    def _deed(self, session: PlaySession, use: Use, highest: Callable[[TurnQuestion], int]) -> Deed:
        mover, turn = Mover(session, use, self.turns.step), SupposedTurn({})
        move, payments = mover.move(use.during(turn)), paying.payments(session, use)
        cases = [
            each for each in next(iter(mover.weapons), use).situations if not is_hidden(session.character, each.source)
        ]
        gist = use.gist.text or use.summary
        known = (
            deed_id(use),
            repr((move, turn.asked, gist, [each.label for each in payments], [each.words for each in cases])),
        )
        if known not in self._deeds:
            ways = [self._way(session, use, mover, move, payment, highest) for payment in payments or [Payment()]]
            ways = _trades(session, use, ways[0]) or ways
            self._deeds[known] = Deed(
                move, gist, ways, _grips(session, use, mover, move), _cases(use, mover, move, cases)
            )
        return self._deeds[known]

    def _way(
        self,
        session: PlaySession,
        use: Use,
        mover: Mover,
        move: Move,
        payment: Payment,
        highest: Callable[[TurnQuestion], int],
    ) -> Way:
        tags = {Tag.SLOT_SPENT} if payment.slot else set()
        raised = use.raised_to(payment.cast_at) if payment.cast_at not in (0, use.level) else use
        paid = mover.move(raised.during(turn := SupposedTurn({}), tags))

        def move_at(later: SupposedTurn) -> dict[str, Any]:
            return plain(mover.move(use.during(later, tags)))

        alike = (
            deed_id(use),
            paid.step,
            paid.cost,
            move.strikes,
            bool(paid.refused),
            *turn.asked,
            *map(highest, turn.asked),
        )
        if alike not in self._trees:
            self._trees[alike] = self.turns.tree(move_at, highest)
        shown = shown_pools(session)
        costs = [(cost.pool.key, cost.amount or 0) for cost in payment.costs if cost.pool in shown]
        used_up, patch = payment.used_up.key if payment.used_up else "", difference(plain(move), plain(paid))
        return Way(payment.label, costs, used_up, payment.ritual, patch, self._trees[alike])


def _trades(session: PlaySession, use: Use, usual: Way) -> list[Way]:
    """Buying slots with points, and selling them."""
    rule = using.slot_rule(session.character, use)
    points = regaining.points_of(session, rule) if rule and rule.rule.prices else None
    if not (rule and points):
        return []

    def trade(label: str, cost: tuple[str, int], gain: Gain) -> Way:
        return Way(label, [*usual.costs, cost], "", False, usual.patch, usual.turn, [gain])

    found = []
    for level, price in enumerate(rule.rule.prices, 1):
        slot = Gain("beyond", Throw(flat=1), (slots_of(session.character, level).key,))
        found.append(trade(f"Buy a level {level} slot for {price}", (points.key, price), slot))
    for pool in session.pools(PoolKind.SLOTS):
        sold = Gain("pools", Throw(flat=pool.level), (points.key,))
        found.append(trade(f"Turn a level {pool.level} slot into {pool.level}", (pool.key, 1), sold))
    return found


def _case(label: str, usual: object, other: object) -> Case:
    return Case(label[:1].upper() + label[1:], difference(plain(usual), plain(other)))


def _grips(session: PlaySession, use: Use, mover: Mover, move: Move) -> list[Case]:
    """In both hands, or with another weapon."""
    character, fresh = session.character, use.during(())
    found = [_case("In both hands", move, mover.move(use.two_handed.during(())))] if use.two_handed else []
    for weapon in (each for each in mover.weapons[1:] if not is_hidden(character, each.entry)):
        found.append(_case(f"With {(weapon.weapon or weapon).name}", move, mover.move(fresh, weapon)))
    for other in (
        each for each in character.alternatives_to(use) if not is_hidden(character, (each.weapon or each).entry)
    ):
        found.append(_case(f"With {(other.weapon or other).name}", move, mover.move(other.during(()))))
    return found


def _cases(use: Use, mover: Mover, move: Move, situations: Iterable[Situation]) -> list[Case]:
    weapon = next(iter(mover.weapons), None)
    return [
        _case(each.words, move, mover.move(use.within([each]).during(()), weapon and weapon.within([each])))
        for each in situations
    ]


def _check(character: Character, check: Check, with_cases: bool = True) -> CheckRoll:
    context = check.roll_context(character)
    added = Throw.added(context.added_to(UseStat.ROLL_BONUS))
    added.flat += character.stats.get(check.stat)
    at_least, fails = context.find(UseStat.ROLL_AT_LEAST) or 0, bool(context.find(UseStat.ROLL_FAILS))
    roll = CheckRoll(
        added, stacks_of(context), at_least, Rerolls.of(context).ones, fails, spent_by(character, check.tags)
    )
    cases = (each for each in context.situations if not is_hidden(character, each.source)) if with_cases else ()
    roll.cases = [_case(each.words, roll, _check(character, check.within(each), False)) for each in cases]
    return roll


def _defense(character: Character, damage_type: str) -> Defense:
    """Against damage that is not magical, as Play takes it to be."""
    cases = character.remembering(health.usual_situations)

    def taken(amount: int) -> int:
        wound = character.roll_context("Damage", {Tag.DAMAGE, damage_type}, damage_taken=amount)
        return wound.within(cases).find(UseStat.DAMAGE_TAKEN) or 0

    if (some := taken(_LARGE)) == _LARGE:
        return Defense(0, "100")
    percent = round((taken(2 * _LARGE) - some) * 100 / _LARGE)
    less = next((less for less in range(100) if taken(less + 2) >= 2 * percent // 100), 0) if percent else 0
    return Defense(less, str(percent))
