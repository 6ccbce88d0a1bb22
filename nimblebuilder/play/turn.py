"""A turn's purse. The costs and limits are all rules in packs."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, replace
from itertools import dropwhile

from nimblebuilder.model.entry import Budget
from nimblebuilder.model.words import Stat, Tag, UseStat
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

FOOT_STEP = 5


@dataclass(frozen=True)
class TurnStep:
    """What one use costs at this point of the turn.

    `borrowed` is the part of a reaction's cost that falls on the next turn.
    """

    name: str
    cost: int = 0
    feet: int = 0
    disadvantage: int = 0
    target_advantage: int = 0
    refused: str | None = None
    attacks: int = 0
    borrowed: int = 0


@dataclass(frozen=True)
class Allowance:
    """What a whole turn is worth to a character. `feet` is None where movement is not counted."""

    unit: str
    full: int
    feet: int | None
    keeps_unspent: bool

    @property
    def refills_at_the_end(self) -> bool:
        """Then a round is a turn and the reactions before it. Otherwise it is a turn and those after it."""
        return bool(self.unit) and not self.keeps_unspent

    @staticmethod
    def of(character: Character) -> Allowance:
        budget = character.budget or Budget(stat="", unit="")
        counts_feet = bool(budget.feet) or any(use.find(UseStat.FEET) for use in character.uses)
        feet = character.stats.get(budget.feet or Stat.SPEED) if counts_feet else None
        return Allowance(
            budget.unit, character.stats.get(budget.stat) if budget.stat else 0, feet, budget.keeps_unspent
        )


@dataclass(frozen=True)
class Turn:
    """One of a run of turns. A reaction pays from what is left, and borrows the rest from the next turn.

    It counts what is spent, so that it holds when an effect changes the allowance. `history` has each step's tags.
    """

    number: int = 1
    history: tuple[frozenset[str], ...] = ()
    spent: int = 0
    feet_spent: int = 0
    debt: int = 0
    over: bool = False

    def left(self, allowance: Allowance) -> int:
        return 0 if self.over and not allowance.keeps_unspent else max(0, allowance.full - self.spent)

    def feet_left(self, allowance: Allowance) -> int:
        return 0 if allowance.feet is None else max(0, allowance.feet - self.feet_spent)

    def ended(self, allowance: Allowance) -> Turn:
        """Reactions from before the first turn are forgotten, and so are all where a round starts here."""
        own = tuple(dropwhile(lambda tags: Tag.REACTION in tags and self.number == 1, self.history))
        history = tuple(tags for tags in own if Tag.REACTION not in tags) if allowance.refills_at_the_end else own
        return replace(self, history=history, over=True)

    def following(self, allowance: Allowance) -> Turn:
        reactions = tuple(tags for tags in self.history if Tag.REACTION in tags and allowance.refills_at_the_end)
        return Turn(self.number + 1, reactions, self.debt)

    def is_left_by(self, use: Use) -> bool:
        """Whether the use starts the next turn. A reaction does not, nor what is free and no action of its own."""
        is_untimed = not use.tags.isdisjoint({Tag.AFTER_HIT, Tag.ADDS_TO_ROLL, Tag.ANY_TIME})
        rides = use.takes.type == ActionType.FREE and (is_untimed or not use.action)
        return self.over and Tag.REACTION not in use.tags and not rides

    def price(self, allowance: Allowance, now: Use, feet: int | None = None) -> TurnStep:
        """What a step would cost, and why it cannot be taken. `now` is the use as it is during this turn."""

        def number(stat: str) -> int:
            return now.find(stat) or 0

        reacting = Tag.REACTION in now.tags
        left = self.left(allowance)
        feet_left = self.feet_left(allowance)
        unit = allowance.unit
        cost = max(0, number(UseStat.COST))
        paid_feet = (feet or number(UseStat.FEET)) if number(UseStat.FEET) else 0
        borrowed = max(0, cost - left) if reacting else 0
        own_turn = self.over or any(Tag.REACTION not in tags for tags in self.history)
        refusals = now.refusals()
        if now.takes.type is None:
            refusals.append(f"It takes {now.takes}, which is longer than a turn.")
        if cost > left and not (reacting and own_turn and borrowed <= allowance.full - self.debt):
            refusals.append(f"It costs {cost} {unit}, and you have {left} {unit} left.")
        if paid_feet > feet_left:
            refusals.append(f"It costs {paid_feet} ft, and you have {feet_left} ft left.")
        attacks = max(1, number(UseStat.STRIKES)) if Tag.ATTACK_ROLL in now.tags else 0
        refused = next(iter(refusals), None)
        stacks = number(UseStat.DISADVANTAGE), number(UseStat.TARGET_ADVANTAGE)
        return TurnStep(now.name, cost, paid_feet, *stacks, refused, attacks, 0 if refused else borrowed)

    def after(self, allowance: Allowance, now: Use, step: TurnStep, marks: Set[str] = frozenset()) -> Turn:
        """The turn once a step is paid for.

        A step that was refused, and taken all the same, pays what there is. `marks` are tags from how it went.
        """
        paid = min(step.cost - step.borrowed, self.left(allowance))
        feet = min(step.feet, self.feet_left(allowance))
        return replace(
            self,
            history=(*self.history, now.tags | marks),
            spent=self.spent + paid - (now.find(UseStat.GAINS) or 0),
            feet_spent=self.feet_spent + feet - (now.find(UseStat.GAINS_FEET) or 0),
            debt=self.debt + step.borrowed,
        )

    def marked(self, tag: str) -> Turn:
        """With one more tag on its latest step."""
        return replace(self, history=(*self.history[:-1], *(tags | {tag} for tags in self.history[-1:])))

    def status(self, allowance: Allowance) -> str:
        unit = allowance.unit
        feet = "" if allowance.feet is None else f"{self.feet_left(allowance)} ft"
        left = " and ".join(filter(None, [f"{self.left(allowance)} {unit}" if unit else "", feet]))
        following = f"Your next turn has {allowance.full - self.debt} {unit}." if unit else ""
        if self.over:
            return f"Between turns. {following}".strip()
        return " ".join(filter(None, [f"{left} left." if left else "", following if self.debt else ""]))


def cost_in_words(step: TurnStep, unit: str) -> list[str]:
    parts = [
        f"{step.cost} {unit}" if unit and (step.cost or not step.feet) else "",
        f"{step.feet} ft" if step.feet else "",
        f"{step.attacks} attacks" if step.attacks > 1 else "",
        f"{step.disadvantage} disadvantage" if step.disadvantage else "",
        f"targets save with {step.target_advantage + 1} d20s" if step.target_advantage else "",
        f"{step.borrowed} {unit} from your next turn" if step.borrowed else "",
    ]
    return [part for part in parts if part]
