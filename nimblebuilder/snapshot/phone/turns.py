"""How a move depends on the turn so far.

The rules see a turn only through their questions about it. So a move is worked out for each answer that those could
have, and the script has only to count the answers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from typing import Any

import msgspec

from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.play.turn import Allowance
from nimblebuilder.rules.queries import SupposedTurn, TurnQuestion
from nimblebuilder.rules.uses import Use
from nimblebuilder.snapshot.phone.patches import Patch, difference
from nimblebuilder.snapshot.phone.records import Branch, Step

MoveAt = Callable[[SupposedTurn], dict[str, Any]]
_UNPRICED = 2  # how often a step that costs nothing is taken to count in a turn
_MOST_ANSWER = 10
_MOST_CASES = 600  # for one move. Past that, the later questions are left at 0.


class TurnTables:
    """The `trees` of all moves, and the questions and steps that they name by number."""

    def __init__(self) -> None:
        self.trees: list[Branch | Patch] = []
        self._places: dict[bytes, int] = {}
        self._questions: dict[TurnQuestion, int] = {}
        self._steps: dict[frozenset[str], str] = {}
        self.rolled_twice = self.step({Tag.ROLLED_TWICE})

    def step(self, tags: Set[str]) -> str:
        return self._steps.setdefault(frozenset(tags), str(len(self._steps)))

    def steps(self) -> dict[str, Step]:
        """Once every tree is made."""
        asked = self._questions.items()
        return {
            name: Step(
                tuple(number for question, number in asked if question.starts_afresh(tags)),
                tuple(number for question, number in asked if question.answer([tags])),
            )
            for tags, name in self._steps.items()
        }

    def tree(self, move_at: MoveAt, highest: Callable[[TurnQuestion], int]) -> int:
        """Its place among the `trees`. Each leaf is a patch on the move as it is at the start of a turn."""
        fresh, cases = move_at(SupposedTurn({})), 0

        def grown(answers: dict[TurnQuestion, int]) -> Branch | Patch:
            nonlocal cases
            move, cases = move_at(turn := SupposedTurn(answers)), cases + 1
            question = next((each for each in turn.asked if each not in answers), None)
            if question is None or cases > _MOST_CASES:
                return difference(fresh, move)
            then = [grown({**answers, question: answer}) for answer in range(highest(question) + 1)]
            while then[1:] and then[-1] == then[-2]:
                then.pop()
            return Branch(self._questions.setdefault(question, len(self._questions)), then) if then[1:] else then[0]

        tree = grown({})
        place = self._places.setdefault(msgspec.json.encode(tree), len(self.trees))
        self.trees += [tree] * (place == len(self.trees))
        return place


def highest_answer(question: TurnQuestion, uses: Iterable[Use], allowance: Allowance) -> int:
    """As many of the cheapest step that it counts as a turn could pay for."""
    uses = list(uses)
    if question.starts_afresh(set()):
        return 1
    time = allowance.full + max((use.find(UseStat.GAINS) or 0 for use in uses), default=0)
    costs = {use.find(UseStat.COST) or 0 for use in uses if question.answer([use.tags])}
    return min(_MOST_ANSWER, max((time // cost if cost > 0 else _UNPRICED for cost in costs), default=1) or 1)
