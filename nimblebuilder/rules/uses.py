"""A use is anything that a character can do on a turn: a weapon attack, a spell or an action."""

from __future__ import annotations

from collections.abc import Sequence, Set
from functools import cached_property

from nimblebuilder.files import Json
from nimblebuilder.notation.dice import Dice, DiceError, parse_dice
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.packs.entry import Entry, effect_tags, fold
from nimblebuilder.rules.model import Held, Part
from nimblebuilder.rules.stats import USE_TAG, Amount, Scope, Stats, Subject
from nimblebuilder.rules.wording import reworded


class Use:
    def __init__(self, stats: Stats, held: Held, effect: Json, tags: Set[str], name: str, summary: str) -> None:
        self._stats, self.held, self.effect = stats, held, effect
        own = {*tags, *effect.get("tags", ()), *effect_tags(effect), USE_TAG + fold(name)}
        if held.klass:
            own.add(f"from-{held.klass.id}")
        self.own_tags = frozenset(own)  # before any module adds to them
        wording = reworded(stats.state, stats, own, name, summary)
        self.tags, self.name, self.hidden, self._template = wording.tags, wording.name, wording.hidden, wording.summary
        self.notes: list[str] = []
        self.two_handed: Use | None = None  # the same weapon, held in both hands
        self._facts: dict[str, Amount] = dict(effect.get("stats", {}))
        if "ability" in effect:
            self._facts.setdefault("mod", stat_name(effect["ability"]))
        if "level" in effect:
            self._facts["spell_level"] = effect["level"]
        self.subject = Subject(held, self.tags, self._facts)
        self._dice = self._read_dice(effect.get("damage"), Scope(held, self.subject))
        if self._dice:
            self._facts["die"] = self._dice.groups[0][1] if self._dice.groups else 0

    @property
    def entry(self) -> Entry:
        return self.held.entry

    @property
    def takes(self) -> str:
        return self.effect.get("takes", "action")

    @property
    def level(self) -> int | None:
        return self.effect.get("level")

    @property
    def spellings(self) -> set[str]:
        own = self.entry.spellings if self.name == self.entry.name else ()
        return {fold(self.name), *map(fold, self.effect.get("aliases", ())), *own}

    def during(self, history: Sequence[Set[str]]) -> Subject:
        """This use, after the given steps of a turn."""
        return Subject(self.held, self.tags, self._facts, history)

    def find(self, stat: str) -> int | None:
        return self._stats.find(stat, self.subject)

    def override_key(self, stat: str) -> str:
        return f"{self.subject.identity}/{stat}"

    def mark(self, *stats: str) -> str:
        """An asterisk, if the player has overridden any of these."""
        overrides = self._stats.state.build.get("overrides", default={})
        return "*" if any(self.override_key(stat) in overrides for stat in stats) else ""

    def explain(self, stat: str) -> list[Part]:
        return self._stats.explain(stat, self.subject)

    @property
    def rolls_primary_die(self) -> bool:
        return "attack-roll" in self.tags and bool(self._stats.get("primary_die"))

    @property
    def to_hit(self) -> int | None:
        return (self.find("to_hit") or 0) if "attack-roll" in self.tags and not self.rolls_primary_die else None

    @property
    def strikes(self) -> int:
        return self.find("strikes") or 1

    @cached_property
    def damage(self) -> Dice | None:
        """A flat 1 becomes a die when a rule gives it one, as Martial Arts does."""
        if self._dice is None:
            return None
        dice, die = self._dice, self.find("die") or self.find("flat_die")
        if dice.groups and die:
            dice = Dice(((dice.groups[0][0], max(2, die)), *dice.groups[1:]), dice.flat)
        elif die and dice.flat == 1:
            dice = Dice(((1, max(2, die)),))
        return dice + self._additions("damage")

    @cached_property
    def heal(self) -> Dice | None:
        dice = self._read_dice(self.effect.get("heal"), Scope(self.held, self.subject))
        return dice and dice + self._additions("heal")

    def _additions(self, stat: str) -> Dice:
        total = Dice(flat=self.find(stat) or 0)
        adding = [bound for bound in self._stats.state.modifiers.get(stat, ()) if "dice" in bound[0].body]
        for rule, scope in self._stats.active(adding, self.subject):
            total += self._read_dice(rule.body["dice"], scope) or Dice()
        return total

    def _read_dice(self, template: str | int | None, scope: Scope) -> Dice | None:
        try:
            return None if template is None else parse_dice(self._stats.text(str(template), scope))
        except DiceError as error:
            self._stats.state.report(f"{scope.held.entry.name}: {error}.", scope.held.step)
            return None

    def text(self, template: str) -> str:
        """In a use's own text, {damage} and {heal} are whole dice expressions."""

        def dice(source: str) -> str | None:
            found = self.damage if source == "damage" else self.heal if source == "heal" else None
            return str(found) if found else None

        return self._stats.text(template, Scope(self.held, self.subject), dice)

    @cached_property
    def summary(self) -> str:
        return self.text(self._template)

    @property
    def range(self) -> str:
        return self.text(self.effect.get("range", ""))

    @property
    def spends(self) -> str:
        return self.text(self.effect.get("spends", ""))

    @cached_property
    def damage_type(self) -> str:
        return self.effect.get("damage_type", "")
