"""A use is anything that a character can do on a turn: a weapon attack, a spell or an action."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property

from nimblebuilder.model.effects import AN_ACTION, Amount, Effect, Spell
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import Action, Modify, ProblemRule, Regain, Reword, Show
from nimblebuilder.model.words import CORE_KINDS, USE_STATS, USE_TAG, Area, Kind, Stat, Tag, UseStat
from nimblebuilder.notation.costs import Spend
from nimblebuilder.notation.dice import Dice
from nimblebuilder.notation.formula import asks_about_the_turn, stat_name
from nimblebuilder.notation.text import fold
from nimblebuilder.rules.gists import Gist, gist_from
from nimblebuilder.rules.records import Casting, Held, Part, Regaining, Shown, Situation
from nimblebuilder.rules.stats import Scope, Stats, StatSubject, own_tag
from nimblebuilder.rules.wording import gist_wording, reworded

_AS_FOR_A_SPELL = (UseStat.TO_HIT, UseStat.DC, UseStat.DIE_AT_LEAST, UseStat.REROLL_UP_TO)


def rolls_to_hit(stats: Stats) -> bool:
    """Where the variant does not say, it is so if any rule gives a bonus to hit."""
    declared = stats.state.variant.dice.to_hit
    usually = UseStat.TO_HIT in stats.state.modifiers if declared is None else declared
    return usually and not stats.get(Stat.PRIMARY_DIE)


def regainings(
    stats: Stats, rules: Sequence[tuple[Regain, Held]], subject: StatSubject | None = None
) -> list[Regaining]:
    found = []
    for rule, scope in stats.active(rules, subject):
        entry = scope.held.entry
        of = stats.state.own_one(rule.of, scope.held) if rule.of else None
        found.append(Regaining(rule, entry, of or entry, stats.dice(rule.amount, scope)))
    return found


class Use:
    """One attack, spell or action, which works out its own numbers when they are asked for."""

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
        weapon: Use | None = None,
    ) -> None:
        """`key` is made of ids, and is what overrides are stored under. `two_handed` is this weapon in both hands.

        `weapon` is the attack that an action is made with.
        """
        self._stats = stats
        self.key = key
        self.held = held
        self.effect = effect
        self.action = action
        self.notes = tuple(notes)
        self.two_handed = two_handed
        self.written_name = name
        self.casting, self.weapon = casting, weapon
        self.sources: tuple[Held, ...] = (held,)  # each way in which the character has it
        self.takes = effect.takes or AN_ACTION
        self.level = effect.level if isinstance(effect, Spell) else None
        own = {*tags, *(effect.tags or ()), *effect.implied_tags(), own_tag(key), USE_TAG + fold(name)}
        own.update(USE_TAG + each for each in ([action.id] if action and action.id else held.entry.ids))
        if held.klass:
            own.update(f"from-{name}" for name in (held.klass.id, fold(held.klass.name.partition(" (")[0])))
        for rule, _ in stats.active(stats.state.lasting_takes, StatSubject(key, held, frozenset(own), {})):
            own = {*(own - {self.takes.tag}), (rule.takes or self.takes).tag, *rule.tags}
            self.takes = rule.takes or self.takes
        self.own_tags = frozenset(own)  # before any module adds to them
        wording = reworded(stats, own, name, summary, held.entry)
        self.tags = wording.tags
        self.name = wording.name
        self.hidden = wording.hidden
        self._template, self._written_summary = wording.summary, summary
        self.damage_type = wording.damage_type or effect.damage_type or ""
        self._range = wording.range or effect.range or ""
        self.is_alternative = bool(Key.of(key).weapon)  # it is made with another weapon than the usual one
        self.name += f" ({weapon.name})" if weapon and self.is_alternative else ""
        self._facts: dict[str, Amount] = dict(effect.stats or {})
        if effect.ability:
            self._facts.setdefault(UseStat.MOD, stat_name(effect.ability))
        if weapon:
            self._facts[UseStat.WEAPON_DIE] = weapon.find(UseStat.DIE) or weapon.find(UseStat.FLAT_DIE) or 1
        if self.level is not None:
            self._facts[UseStat.SPELL_LEVEL] = self.level
        self._subject = StatSubject(key, held, self.tags, self._facts)
        self._dice = stats.dice(effect.damage, Scope(held, self._subject))
        if self._dice:
            self._facts[UseStat.DIE] = self._dice.groups[0][1] if self._dice.groups else 0

    @cached_property
    def belongs_to(self) -> Entry:
        """The entry whose uses and whose line on the sheet go with it."""
        named = self._stats.state.own_one(self.action.of, self.held) if self.action and self.action.of else None
        return named or self.entry

    @property
    def entry(self) -> Entry:
        return self.held.entry

    @property
    def spellings(self) -> set[str]:
        own = self.entry.spellings if self.name == self.entry.name else ()
        return {fold(self.name), *map(fold, self.action.aliases if self.action else ()), *own}

    def starts(self, effect: Entry) -> bool:
        """Attacking with a weapon starts nothing, nor does an action that a spell gives cast it again."""
        action = self.action
        if action and self.entry.kind == Kind.SPELL:
            return action.id in effect.switch.started_by
        if self.entry.gear.weapon and Tag.ATTACK_ROLL in self.tags:
            return False
        return any(USE_TAG + starter in self.own_tags for starter in effect.switch.started_by)

    def _copy(self, tags: frozenset[str], facts: dict[str, Amount], history: Sequence[Set[str]]) -> Use:
        other = copy.copy(self)
        for worked_out in ("damage", "heal", "included", "summary", "gist"):
            vars(other).pop(worked_out, None)
        other.tags, other._facts = tags, facts  # noqa: SLF001
        other._subject = StatSubject(self.key, self.held, tags, facts, history)  # noqa: SLF001
        return other

    def during(self, history: Sequence[Set[str]], tags: Set[str] = frozenset()) -> Use:
        """This use, after the steps of a turn that had the `history`, and paid for in a way that adds `tags`."""
        later = self._copy(self.tags | tags, self._facts, history)
        changes = self._stats.active(self._stats.state.turn_rewords, later._subject)  # noqa: SLF001
        return next((later._taking(rule, tags) for rule, _ in changes), later)  # noqa: SLF001

    def after(self, tags: Set[str]) -> Use:
        """This use, when the turn has had one more step with these tags."""
        return self._copy(self.tags, self._facts, (*self._subject.history, tags))

    def _taking(self, rule: Reword, tags: Set[str]) -> Use:
        """Modules see it afresh, as if it had always taken that."""
        takes = rule.takes or self.takes
        own = {*(self.own_tags - {self.takes.tag}), takes.tag, *rule.tags, *tags}
        changed = self._copy(reworded(self._stats, own).tags, self._facts, self._subject.history)
        changed.takes = takes
        return changed

    def raised_to(self, level: int) -> Use:
        """This use, paid with a slot of that level. Dice that are unlike its own are left for the player to add."""
        raised = self._copy(self.tags, {**self._facts, UseStat.SPELL_LEVEL: level}, self._subject.history)
        scope, upcast = Scope(self.held, raised._subject), self.entry.spell.upcast  # noqa: SLF001
        dice = self._stats.dice(self.effect.damage, scope)
        heal = self._stats.dice(self.effect.heal, scope)
        if upcast and (more := self._stats.dice(upcast.dice, scope)):
            more = more.times(upcast.steps(level - (self.entry.spell.level or 0)))
            dice, heal = dice and dice.with_more(more), heal and heal.with_more(more)
        raised.level, raised._dice, raised._heal_dice = level, dice, heal  # noqa: SLF001
        return raised

    @cached_property
    def additions(self) -> list[tuple[Entry, Shown]]:
        """What may be added to this attack at the table, and the entry that says so."""
        stats = self._stats
        rules = [
            (rule, held) for rule, held in stats.state.rules(Show) if rule.applies_to and rule.panel == Area.ATTACKS
        ]
        found, counted = [], {starter for effect in stats.state.switched_on for starter in effect.switch.started_by}
        for rule, scope in sorted(stats.active(rules, self._subject), key=lambda bound: bound[0].order):
            if not counted.isdisjoint(scope.held.entry.ids):
                continue
            if reworded(stats, scope.held.entry.tags).hidden or scope.held.entry.key in stats.state.build.sheet.hidden:
                continue
            label = stats.text(rule.label, scope) or scope.held.entry.name
            text = stats.text(rule.text, scope)
            ready = stats.holds(rule.only_while, scope)
            dice = stats.dice(rule.adds, scope)
            shown = Shown(
                rule.panel, label, text, style=rule.style, ready=ready, dice=dice, once_a_turn=rule.once_a_turn
            )
            found.append((scope.held.entry, shown))
        return list(dict.fromkeys(found))

    @cached_property
    def situations(self) -> list[Situation]:
        """The cases in which more rules would act on its rolls."""
        return self.situations_for(*(USE_STATS - {UseStat.DAMAGE_TAKEN}))

    def situations_for(self, *changed: str) -> list[Situation]:
        stats, found = self._stats, dict[str, Situation]()
        for rule, held in (bound for bound in stats.state.situations if bound[0].stat in changed):
            fits = rule.applies_to is None or rule.applies_to.matches(self.tags)
            if fits and rule.only not in found and stats.holds(rule.when, Scope(held, self._subject)):
                found[rule.only] = Situation(rule.only, held.entry, held.entry in stats.state.targets)
        return list(found.values())

    def within(self, situations: Iterable[Situation]) -> Use:
        """This use, in those cases."""
        tags = {situation.tag for situation in situations}
        return self._copy(self.tags | tags, self._facts, self._subject.history) if tags else self

    @property
    def other_dice(self) -> Dice | None:
        """What it rolls that is neither damage nor healing."""
        return self._stats.dice(self.action.rolls, Scope(self.held, self._subject)) if self.action else None

    def refusals(self, in_a_turn: bool = True) -> list[str]:
        """Why the rules do not allow it now. Where no turns are counted, rules that ask about the turn are silent."""
        rules = [(rule, held) for rule, held in self._stats.state.rules(ProblemRule) if rule.applies_to]
        if not in_a_turn:
            rules = [bound for bound in rules if not asks_about_the_turn(bound[0].when)]
        return [self._stats.text(rule.message, scope) for rule, scope in self._stats.active(rules, self._subject)]

    def regains(self) -> list[Regaining]:
        """The "regain" rules of its own entry, and those that are `for` it."""
        rules = self._stats.state.rules(Regain)
        own = [(rule, held) for rule, held in rules if rule.applies_to or held.entry.key == self.belongs_to.key]
        return regainings(self._stats, own, self._subject)

    def as_summons(self, level: int) -> Use:
        """Cast at this level, with the bonus to hit that its creature's attacks are given."""
        raised = self.raised_to(level)
        return raised._copy(raised.tags | {Tag.ATTACK_ROLL}, raised._facts, ())  # noqa: SLF001

    def work_out(self, amount: Amount) -> int:
        return self._stats.number(amount, Scope(self.held, self._subject))

    def find(self, stat: str) -> int | None:
        return self._stats.find(stat, self._subject_for(stat))

    def _subject_for(self, stat: str) -> StatSubject:
        """What a spell lets its caster do again is no new casting, but its rolls and its DC are a spell's."""
        own = self._subject
        if stat not in _AS_FOR_A_SPELL or not self.action or self.weapon or Kind.SPELL in own.tags:
            return own
        source = self.held.giver if self.entry.kind == Kind.EFFECT else self.entry
        if source.kind != Kind.SPELL or Tag.WEAPON in own.tags:
            return own
        return StatSubject(own.key, own.source, {*own.tags, Kind.SPELL}, own.facts, own.history)

    def override_key(self, stat: str) -> str:
        return f"{self.key}/{stat}"

    def is_overridden(self, stat: str) -> bool:
        return self.override_key(stat) in self._stats.state.build.overrides

    def explain(self, stat: str) -> list[Part]:
        return self._stats.explain(stat, self._subject_for(stat))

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
        return dice + self.added_to(UseStat.DAMAGE)

    @cached_property
    def _heal_dice(self) -> Dice | None:
        return self._stats.dice(self.effect.heal, Scope(self.held, self._subject))

    @cached_property
    def heal(self) -> Dice | None:
        dice = self._heal_dice and self._heal_dice + self.added_to(UseStat.HEAL)
        return Dice(flat=dice.highest) if dice and self.find(UseStat.HEALS_MOST) else dice

    @cached_property
    def included(self) -> list[str]:
        """The features, effects and other items whose bonuses its damage or healing has in it already."""
        stats: list[str] = [UseStat.DAMAGE] if self.damage else []
        stats += [UseStat.HEAL, UseStat.HEALS_MOST] if self.heal else []
        stats += [rule.convert for stat in stats for rule, _ in self._modifiers(stat, dice=False) if rule.convert]
        own = (self.entry, self.weapon and self.weapon.entry)
        rules = (bound for stat in stats for bound in self._stats.state.modifiers.get(stat, ()))
        rules = (bound for bound in rules if bound[1].entry.key not in self._stats.state.build.sheet.hidden)
        others = [(rule, held) for rule, held in rules if held.entry.kind not in CORE_KINDS and held.entry not in own]
        names = (
            rule.label or scope.held.entry.name
            for rule, scope in self._stats.active(others, self._subject)
            if rule.dice or self._stats.number(rule.add or rule.base or 0, scope) > 0
        )
        return list(dict.fromkeys(names))

    def added_to(self, stat: str) -> Dice:
        """The number, and all the dice that rules add to it."""
        return Dice(flat=self.find(stat) or 0) + self.dice_for(stat)

    def dice_for(self, stat: str) -> Dice:
        return sum((dice for _, dice in self.dice_sources(stat)), Dice())

    def dice_sources(self, stat: str) -> list[tuple[str, Dice]]:
        """Who adds which dice. Where a rule converts another stat into this one, that one's dice come over whole."""
        converted = [rule.convert for rule, _ in self._modifiers(stat, dice=False) if rule.convert]
        found = []
        for rule, scope in (bound for name in (stat, *converted) for bound in self._modifiers(name, dice=True)):
            more, less = (self._stats.dice(text, scope) or Dice() for text in (rule.dice, rule.less_dice))
            found.append((rule.label or scope.held.entry.name, more + Dice(less=less.groups)))
        return found

    def _modifiers(self, stat: str, dice: bool) -> Iterator[tuple[Modify, Scope]]:
        """Those with dice, or else those that convert."""
        rules = self._stats.state.modifiers.get(stat, ())
        wanted = [(r, held) for r, held in rules if ((r.dice, r.less_dice) != (None, None) if dice else r.convert)]
        return self._stats.active(wanted, self._subject)

    def text(self, template: str) -> str:
        """Fill in a template. In a use's own text, {damage} and {heal} are whole dice expressions."""

        def dice(source: str) -> str | None:
            if source == UseStat.DAMAGE:
                found = self.damage
            elif source == UseStat.HEAL:
                found = self.heal
            else:
                found = None
            return str(found) if found else None

        return self._stats.text(template, Scope(self.held, self._subject), dice)

    @cached_property
    def summary(self) -> str:
        return self.text(self._template)

    @property
    def gist_key(self) -> str:
        """What the player's own gist for it is kept under: its entry's key, unless it has a line of its own."""
        has_own_line = self.action and self.action.summary is not None
        return Key.of(self.key).with_usual_weapon if has_own_line else self.entry.key

    @cached_property
    def gist(self) -> Gist:
        action, entry, line = self.action, self.entry, self._written_summary
        if action and (action.summary is not None or action.gist is not None):
            written = action.gist
        elif action or not entry.gear.weapon:
            written = entry.gist
        else:  # the weapon's own attack, whose words are only its note
            return gist_from(gist_wording(self._stats, self.own_tags, entry, line, line, ""), self.text)
        if written and self.weapon:
            written = written.replace("$weapon", self.weapon.name)
        wording = gist_wording(self._stats, self.own_tags, entry, line, written, self.gist_key)
        return gist_from(wording, self.text, self.effect)

    @property
    def range(self) -> str:
        return self.text(self._range)

    @property
    def spends(self) -> Spend | None:
        return Spend(self.text(self.action.spends)) if self.action and self.action.spends else None
