"""How hard an encounter looks, for the window, the page and the command line alike."""

from __future__ import annotations

from dataclasses import dataclass

from nimblebuilder.gm.bestiary import Bestiary, xp_of
from nimblebuilder.gm.budget import Budget, Difficulty, budget_for, difficulty_of
from nimblebuilder.gm.estimate import Estimator, Rounds
from nimblebuilder.gm.fight import Fight


@dataclass(frozen=True)
class Outlook:
    """`budget` is empty in a game that has none, and there are no `rounds` until both sides have someone."""

    xp: int
    budget: Budget
    rounds: Rounds | None

    @property
    def difficulty(self) -> Difficulty | None:
        return difficulty_of(self.xp, self.budget) if self.budget else None

    @property
    def difficulty_in_words(self) -> str:
        if self.difficulty is None:
            return f"{self.xp:,} XP" if self.xp else ""
        return (
            f"{self.xp:,} XP: {'beyond high' if self.difficulty == Difficulty.BEYOND else self.difficulty} difficulty"
        )

    @property
    def budget_in_words(self) -> str:
        budgets = ", ".join(f"{difficulty} up to {most:,}" for difficulty, most in self.budget.items())
        return f"For this party: {budgets}." if budgets else ""


def xp_in(fight: Fight, bestiary: Bestiary) -> int:
    return sum(xp_of(bestiary.rules, foe.block) for foe in fight.foes)


def outlook_of(fight: Fight, bestiary: Bestiary, estimator: Estimator) -> Outlook:
    party = [estimator.rested(hero.session.character) for hero in fight.heroes]
    foes = [bestiary.body(foe.creature) for foe in fight.foes if foe.creature]
    rounds = estimator.rounds(party, foes) if party and foes else None
    return Outlook(xp_in(fight, bestiary), budget_for(party), rounds)
