"""A use is anything that a character can do on a turn: a weapon attack, a spell or an action."""

from __future__ import annotations

import copy
from collections.abc import Sequence, Set
from functools import cached_property

from nimblebuilder.model.effects import AN_ACTION, Amount, Effect, Spell
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Action, ProblemRule, Show
from nimblebuilder.model.words import USE_TAG, Area, Stat, Tag, UseStat
from nimblebuilder.notation.costs import Spend
from nimblebuilder.notation.dice import Dice
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.text import fold
from nimblebuilder.rules.records import Casting, Held, Part, Shown
from nimblebuilder.rules.stats import Scope, Stats, Subject, own_tag
from nimblebuilder.rules.wording import reworded


def rolls_to_hit(stats: Stats) -> bool:
    """Where the variant does not say, it is so if any rule gives a bonus to hit."""
    declared = stats.state.variant.dice.to_hit
    usually = UseStat.TO_HIT in stats.state.modifiers if declared is None else declared
    return usually and not stats.get(Stat.PRIMARY_DIE)


class Use:
    def __init__(
        self,
        stats: Stats,
        key: str,
        held: Held,
        effect: Effect,
        tags: Set[str],
        name: str,
        summary: str,
        *,
        action: Action | None = None,
        notes: Sequence[str] = (),
        two_handed: Use | None = None,
        casting: Casting | None = None,
    ) -> None:
        """`key` is made of ids, and is what overrides are stored under. `two_handed` is this weapon in both hands."""
        self._stats, self.key, self.held, self.effect = stats, key, held, effect
        self.action, self.notes, self.two_handed, self.written_name = action, tuple(notes), two_handed, name
        self.casting = casting
        self.takes = effect.takes or AN_ACTION
        self.level = effect.level if isinstance(effect, Spell) else None
        self.damage_type = effect.damage_type or ""
        own = {*tags, *(effect.tags or ()), *effect.implied_tags(), own_tag(key), USE_TAG + fold(name)}
        own.add(USE_TAG + ((action and action.id) or held.entry.id))
        if held.klass:
            own.add(f"from-{held.klass.id}")
        self.own_tags = frozenset(own)  # before any module adds to them
        wording = reworded(stats, own, name, summary)
        self.tags, self.name, self.hidden, self._template = wording.tags, wording.name, wording.hidden, wording.summary
        self._facts: dict[str, Amount] = dict(effect.stats or {})
        if effect.ability:
            self._facts.setdefault(UseStat.MOD, stat_name(effect.ability))
        if self.level is not None:
            self._facts[UseStat.SPELL_LEVEL] = self.level
        self._subject = Subject(key, held, self.tags, self._facts)
        self._dice = stats.dice(effect.damage, Scope(held, self._subject))
        if self._dice:
            self._facts[UseStat.DIE] = self._dice.groups[0][1] if self._dice.groups else 0

    @cached_property
    def belongs_to(self) -> Entry:
        """The entry whose uses and whose line on the sheet go with it."""
        named = self._stats.state.get(self.action.of, self.entry.pack) if self.action and self.action.of else None
        return named or self.entry

    @property
    def entry(self) -> Entry:
        return self.held.entry

    @property
    def spellings(self) -> set[str]:
        own = self.entry.spellings if self.name == self.entry.name else ()
        return {fold(self.name), *map(fold, self.action.aliases if self.action else ()), *own}

    def during(self, history: Sequence[Set[str]]) -> Use:
        """This use, after the steps of a turn that had these tags."""
        later = copy.copy(self)
        later._subject = Subject(self.key, self.held, self.tags, self._facts, history)  # noqa: SLF001
        return later

    def raised_to(self, level: int) -> Use:
        """This spell, cast with a higher slot. Dice that are unlike its own are left for the player to add."""
        raised, upcast = copy.copy(self), self.entry.spell.upcast
        for worked_out in ("damage", "heal", "summary"):
            vars(raised).pop(worked_out, None)
        raised.level, facts = level, {**self._facts, UseStat.SPELL_LEVEL: level}
        raised._subject = Subject(self.key, self.held, self.tags, facts)  # noqa: SLF001
        if upcast and (more := self._stats.dice(upcast.dice, Scope(self.held, self._subject))):
            more = more.times(upcast.steps(level - (self.level or 0)))
            raised._dice = self._dice and self._dice.with_more(more)  # noqa: SLF001
            raised._heal_dice = self._heal_dice and self._heal_dice.with_more(more)  # noqa: SLF001
        return raised

    @cached_property
    def additions(self) -> list[tuple[Entry, Shown]]:
        """What may be added to this attack at the table, and the entry that says so."""
        stats = self._stats
        rules = [
            (rule, held) for rule, held in stats.state.rules(Show) if rule.applies_to and rule.panel == Area.ATTACKS
        ]
        found = []
        for rule, scope in sorted(stats.active(rules, self._subject), key=lambda bound: bound[0].order):
            if reworded(stats, scope.held.entry.tags).hidden or scope.held.entry.key in stats.state.build.sheet.hidden:
                continue
            label, text = stats.text(rule.label, scope) or scope.held.entry.name, stats.text(rule.text, scope)
            found.append((scope.held.entry, Shown(rule.panel, label, text, style=rule.style)))
        return list(dict.fromkeys(found))

    def refusals(self) -> list[str]:
        """Why the rules do not allow it now."""
        rules = [(rule, held) for rule, held in self._stats.state.rules(ProblemRule) if rule.applies_to]
        return [self._stats.text(rule.message, scope) for rule, scope in self._stats.active(rules, self._subject)]

    def find(self, stat: str) -> int | None:
        return self._stats.find(stat, self._subject)

    def override_key(self, stat: str) -> str:
        return f"{self.key}/{stat}"

    def mark(self, *stats: str) -> str:
        """An asterisk, if the player has overridden any of these."""
        overrides = self._stats.state.build.overrides
        return "*" if any(self.override_key(stat) in overrides for stat in stats) else ""

    def explain(self, stat: str) -> list[Part]:
        return self._stats.explain(stat, self._subject)

    @property
    def rolls_primary_die(self) -> bool:
        return Tag.ATTACK_ROLL in self.tags and bool(self._stats.get(Stat.PRIMARY_DIE))

    @property
    def to_hit(self) -> int | None:
        """None unless a die is rolled against a defense."""
        if Tag.ATTACK_ROLL not in self.tags or not rolls_to_hit(self._stats):
            return None
        return self.find(UseStat.TO_HIT) or 0

    @property
    def strikes(self) -> int:
        return self.find(UseStat.STRIKES) or 1

    @cached_property
    def damage(self) -> Dice | None:
        """A flat 1 becomes a die when a rule gives it one, as Martial Arts does."""
        if self._dice is None:
            return None
        dice, die = self._dice, self.find(UseStat.DIE) or self.find(UseStat.FLAT_DIE)
        if dice.groups and die:
            dice = Dice(((dice.groups[0][0], max(2, die)), *dice.groups[1:]), dice.flat)
        elif die and dice.flat == 1:
            dice = Dice(((1, max(2, die)),))
        return dice + self._additions(UseStat.DAMAGE)

    @cached_property
    def _heal_dice(self) -> Dice | None:
        return self._stats.dice(self.effect.heal, Scope(self.held, self._subject))

    @cached_property
    def heal(self) -> Dice | None:
        return self._heal_dice and self._heal_dice + self._additions(UseStat.HEAL)

    def _additions(self, stat: str) -> Dice:
        total = Dice(flat=self.find(stat) or 0)
        adding = [bound for bound in self._stats.state.modifiers.get(stat, ()) if bound[0].dice is not None]
        for rule, scope in self._stats.active(adding, self._subject):
            total += self._stats.dice(rule.dice, scope) or Dice()
        return total

    def text(self, template: str) -> str:
        """In a use's own text, {damage} and {heal} are whole dice expressions."""

        def dice(source: str) -> str | None:
            found = self.damage if source == UseStat.DAMAGE else self.heal if source == UseStat.HEAL else None
            return str(found) if found else None

        return self._stats.text(template, Scope(self.held, self._subject), dice)

    @cached_property
    def summary(self) -> str:
        return self.text(self._template)

    @property
    def range(self) -> str:
        return self.text(self.effect.range or "")

    @property
    def spends(self) -> Spend | None:
        return Spend(self.text(self.action.spends)) if self.action and self.action.spends else None
