"""Pay for a turn step by step. The costs and limits are all rules in packs; this is only the purse."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from nimblebuilder.files import InputError
from nimblebuilder.packs.catalog import unknown_name
from nimblebuilder.packs.entry import fold
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

END = "end"
FOOT_STEP = 5
_IN_A_TURN = ("attack-action", "action", "bonus-action", "reaction", "free", "move")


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
        self.character, self._stats = character, character.stats
        self._budget = character.budget or {}
        self.unit: str = self._budget.get("unit", "")
        self.full = self._stats.get(self._budget["stat"]) if self._budget else 0
        self._history: list[frozenset[str]] = []
        self._used: Counter[str] = Counter()
        uses = character.uses
        self.counts_feet = "feet" in self._budget or any(use.find("feet") for use in uses)
        self.full_feet = self._stats.get(self._budget.get("feet", "speed")) if self.counts_feet else 0
        self.left, self.feet, self.debt, self.between_turns = self.full, self.full_feet, 0, False

    def named(self, name: str) -> Use:
        """The word "attack" stands for the first of the weapons that cost the least."""
        folded, uses = fold(name), self.character.uses
        found = [use for use in uses if folded in use.spellings]
        found = found or [use for use in uses if use.entry.base and folded in use.entry.base.spellings]
        if not found and folded == "attack":
            found = sorted((use for use in uses if use.takes == "attack-action"), key=lambda use: use.find("cost") or 0)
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
        reacting = "reaction" in use.tags
        starting = self.between_turns and not reacting
        history = [tags for tags in self._history if "reaction" in tags] if starting else self._history
        left, feet_left = (self.full - self.debt, self.full_feet) if starting else (self.left, self.feet)
        subject = use.during(history)

        def number(stat: str) -> int:
            return self._stats.find(stat, subject) or 0

        cost = max(0, number("cost"))
        paid_feet = (feet or number("feet")) if number("feet") else 0
        borrowed = max(0, cost - left) if reacting else 0
        own_turn = any("reaction" not in tags for tags in history) or self.between_turns
        rules = [bound for bound in self.character.state.rules["problem"] if bound[0].applies_to]
        refusals = [self._stats.text(rule.body["message"], scope) for rule, scope in self._stats.active(rules, subject)]
        if use.takes not in _IN_A_TURN:
            refusals.append(f"It takes {use.takes}, which is longer than a turn.")
        if (uses := self._uses_of(use)) is not None and self._used[use.name] >= uses:
            refusals.append("It has no uses left.")
        if cost > left and not (reacting and own_turn and borrowed <= self.full - self.debt):
            refusals.append(f"It costs {cost} {self.unit}, and you have {left} {self.unit} left.")
        if paid_feet > feet_left:
            refusals.append(f"It costs {paid_feet} ft, and you have {feet_left} ft left.")
        attacks = max(1, number("strikes")) if "attack-roll" in use.tags else 0
        refused = next(iter(refusals), None)
        stacks = number("disadvantage"), number("target_advantage")
        return TurnStep(use.name, cost, paid_feet, *stacks, refused, attacks, 0 if refused else borrowed)

    def _uses_of(self, use: Use) -> int | None:
        own = (r for r in self.character.resources if r.name == use.name and not r.pool and "spell" not in use.tags)
        return next((resource.uses for resource in own), None)

    def take(self, use: Use, feet: int | None = None) -> TurnStep:
        step = self.preview(use, feet)
        if step.refused:
            return step
        if self.between_turns and "reaction" not in use.tags:
            self._start_turn()
        subject = use.during(self._history)
        self.left += (self._stats.find("gains", subject) or 0) - step.cost + step.borrowed
        self.feet += ((self._stats.find("gains_feet", subject) or 0) if self.counts_feet else 0) - step.feet
        self.debt += step.borrowed
        self._used[use.name] += 1
        self._history.append(use.tags)
        return step

    def end(self) -> TurnStep:
        if self.between_turns:
            self._start_turn()
        self._history = [tags for tags in self._history if "reaction" not in tags]
        self.left = self.left if self._budget.get("keeps_unspent") else 0
        self.between_turns = True
        return END_OF_TURN

    def _start_turn(self) -> None:
        self._history = [tags for tags in self._history if "reaction" in tags]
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
        left = [f"{self.left} {self.unit}"] * bool(self.unit) + [f"{self.feet} ft"] * self.counts_feet
        following = f"Your next turn has {self.full - self.debt} {self.unit}." if self.unit else ""
        if self.between_turns:
            return f"Between turns. {following}".strip()
        return " ".join([f"{' and '.join(left)} left."] * bool(left) + [following] * bool(self.debt))
