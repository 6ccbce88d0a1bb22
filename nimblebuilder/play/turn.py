"""Pay for a turn step by step. The costs and limits are all rules in packs; this is only the purse."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Budget
from nimblebuilder.model.words import Kind, Stat, Tag, UseStat
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.packs.catalog import unknown_name
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Resource
from nimblebuilder.rules.uses import Use

END = "end"
FOOT_STEP = 5


@dataclass(frozen=True)
class TurnStep:
    """`borrowed` is the part of a reaction's cost that falls on the next turn."""

    name: str
    cost: int = 0
    feet: int = 0
    disadvantage: int = 0
    target_advantage: int = 0
    refused: str | None = None
    attacks: int = 0
    borrowed: int = 0


END_OF_TURN = TurnStep("End of turn")


class Turn:
    """A run of turns. A reaction pays from what is left, and borrows the rest from the next turn."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self._budget = budget = character.budget or Budget(stat="", unit="")
        self.unit = budget.unit
        self.full = character.stats.get(budget.stat) if budget.stat else 0
        self._history: list[frozenset[str]] = []
        self._used: Counter[str] = Counter()
        uses = character.uses
        self.counts_feet = bool(budget.feet) or any(use.find(UseStat.FEET) for use in uses)
        self.full_feet = character.stats.get(budget.feet or Stat.SPEED) if self.counts_feet else 0
        self.left, self.feet, self.debt, self.between_turns = self.full, self.full_feet, 0, False

    def named(self, name: str) -> Use:
        """The word "attack" stands for the first of the weapons that cost the least."""
        folded, uses = fold(name), self.character.uses
        found = [use for use in uses if folded in use.spellings]
        found = found or [use for use in uses if use.entry.base and folded in use.entry.base.spellings]
        if not found and folded == "attack":
            found = sorted(
                (use for use in uses if use.takes.type == ActionType.ATTACK),
                key=lambda use: use.find(UseStat.COST) or 0,
            )
        if found:
            return found[0]
        if any(folded in use.spellings for use in self.character.unprepared):
            raise InputError(f'"{name}" is in the spellbook, but is not prepared.')
        raise unknown_name("weapon, spell or action of this character", name, [use.name for use in uses])

    def take_named(self, name: str) -> TurnStep:
        """A step as it is typed: a name, `move:15`, or `end`."""
        word, _, feet = name.partition(":")
        if fold(word) == END:
            return self.end()
        if fold(word) == "move" and feet:
            if not (feet.strip().isdecimal() and len(feet) < 6 and int(feet) > 0 and int(feet) % FOOT_STEP == 0):
                raise InputError(f'"{name}": movement goes in steps of {FOOT_STEP} ft, as in move:15.')
            return self.take(self.named(word), int(feet))
        return self.take(self.named(name))

    def preview(self, use: Use, feet: int | None = None) -> TurnStep:
        """What the step would cost now, or why it cannot be taken."""
        reacting = Tag.REACTION in use.tags
        starting = self.between_turns and not reacting
        history = [tags for tags in self._history if Tag.REACTION in tags] if starting else self._history
        left, feet_left = (self.full - self.debt, self.full_feet) if starting else (self.left, self.feet)
        now = use.during(history)

        def number(stat: str) -> int:
            return now.find(stat) or 0

        cost = max(0, number(UseStat.COST))
        paid_feet = (feet or number(UseStat.FEET)) if number(UseStat.FEET) else 0
        borrowed = max(0, cost - left) if reacting else 0
        own_turn = any(Tag.REACTION not in tags for tags in history) or self.between_turns
        refusals = now.refusals()
        if use.takes.type is None:
            refusals.append(f"It takes {use.takes}, which is longer than a turn.")
        for resource, amount in self._spent_by(use):
            if self._used[resource.key] + amount > resource.uses:
                own = resource.entry is use.belongs_to
                refusals.append("It has no uses left." if own else f"You have too little {resource.name} left.")
        if cost > left and not (reacting and own_turn and borrowed <= self.full - self.debt):
            refusals.append(f"It costs {cost} {self.unit}, and you have {left} {self.unit} left.")
        if paid_feet > feet_left:
            refusals.append(f"It costs {paid_feet} ft, and you have {feet_left} ft left.")
        attacks = max(1, number(UseStat.STRIKES)) if Tag.ATTACK_ROLL in use.tags else 0
        refused = next(iter(refusals), None)
        stacks = number(UseStat.DISADVANTAGE), number(UseStat.TARGET_ADVANTAGE)
        return TurnStep(use.name, cost, paid_feet, *stacks, refused, attacks, 0 if refused else borrowed)

    def _spent_by(self, use: Use) -> list[tuple[Resource, int]]:
        """A spell's free casts are left out, as a slot could pay instead."""
        spent = []
        own = self.character.resource_of(use.belongs_to, use.name, use.written_name)
        if own and not own.pool and Kind.SPELL not in use.tags:
            spent.append((own, 1))
        if (shared := self.character.pays_for(use)) and shared is not own and use.spends and use.spends.amount:
            spent.append((shared, use.spends.amount))
        return spent

    def take(self, use: Use, feet: int | None = None) -> TurnStep:
        step = self.preview(use, feet)
        if step.refused:
            return step
        if self.between_turns and Tag.REACTION not in use.tags:
            self._start_turn()
        now = use.during(self._history)
        self.left += (now.find(UseStat.GAINS) or 0) - step.cost + step.borrowed
        self.feet += ((now.find(UseStat.GAINS_FEET) or 0) if self.counts_feet else 0) - step.feet
        self.debt += step.borrowed
        for resource, amount in self._spent_by(use):
            self._used[resource.key] += amount
        self._history.append(use.tags)
        return step

    def end(self) -> TurnStep:
        if self.between_turns:
            self._start_turn()
        self._history = [tags for tags in self._history if Tag.REACTION not in tags]
        self.left = self.left if self._budget.keeps_unspent else 0
        self.between_turns = True
        return END_OF_TURN

    def _start_turn(self) -> None:
        self._history = [tags for tags in self._history if Tag.REACTION in tags]
        self.left, self.feet, self.debt, self.between_turns = self.full - self.debt, self.full_feet, 0, False

    def describe(self, step: TurnStep) -> str:
        if step.refused:
            return f"refused. {step.refused}"
        if step is END_OF_TURN:
            return "reactions come next"
        parts = [
            f"{step.cost} {self.unit}" if self.unit and (step.cost or not step.feet) else "",
            f"{step.feet} ft" if step.feet else "",
            f"{step.attacks} attacks" if step.attacks > 1 else "",
            f"{step.disadvantage} disadvantage" if step.disadvantage else "",
            f"targets save with {step.target_advantage + 1} d20s" if step.target_advantage else "",
            f"{step.borrowed} {self.unit} from your next turn" if step.borrowed else "",
        ]
        return ", ".join(filter(None, parts)) or "done"

    @property
    def status(self) -> str:
        amounts = (f"{self.left} {self.unit}" if self.unit else "", f"{self.feet} ft" if self.counts_feet else "")
        left = " and ".join(filter(None, amounts))
        following = f"Your next turn has {self.full - self.debt} {self.unit}." if self.unit else ""
        if self.between_turns:
            return f"Between turns. {following}".strip()
        return " ".join(filter(None, [f"{left} left." if left else "", following if self.debt else ""]))
