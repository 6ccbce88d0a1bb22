"""The resolved character: everything that the window, the sheet and the command line show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, TypeVar, cast

from nimblebuilder.builds.build import Build
from nimblebuilder.model.effects import Amount, Effect, Requirement
from nimblebuilder.model.entry import Asks, Budget, Entry, Target
from nimblebuilder.model.keys import Key
from nimblebuilder.model.play import Dying, Rest
from nimblebuilder.model.rules import Regain
from nimblebuilder.model.variant import AbilityMethod, Variant
from nimblebuilder.model.words import SWITCHED_KINDS, USE_STATS, Kind, Mode, Tag
from nimblebuilder.notation.timing import ActionType, Takes
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules import facts, heading, inventory, legality, picks, repertoire, showing, table_rules
from nimblebuilder.rules.gists import Gist, gist_from
from nimblebuilder.rules.options import Offers, unmet, unmet_by
from nimblebuilder.rules.plain import in_plain_words, plain_gist
from nimblebuilder.rules.records import (
    Carried,
    Casting,
    Choice,
    FirstRoll,
    Held,
    Level,
    Numbers,
    Regaining,
    Resource,
    Shown,
    Talent,
)
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats
from nimblebuilder.rules.terms import Glossary
from nimblebuilder.rules.uses import Use, regainings, rolls_to_hit
from nimblebuilder.rules.wording import gist_wording, in_phrases, reworded

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False, repr=False)
class Character:
    """Lists are worked out when first asked for, so that a glance at one number costs little."""

    build: Build
    library: Library
    catalog: Catalog
    variant: Variant
    _state: State
    _stats: Stats
    _out_of_play: Callable[[], Character]  # resolves them afresh, with nothing switched on
    _remembered: dict[object, Any] = field(default_factory=dict)

    def remembering(self, work_out: Callable[[Character], _Result]) -> _Result:
        """What a function gives for this character, worked out only the first time. It is for modules above this."""
        if work_out not in self._remembered:
            self._remembered[work_out] = work_out(self)
        return cast(_Result, self._remembered[work_out])

    # Who they are

    @property
    def name(self) -> str:
        return self.build.name

    @property
    def level(self) -> int:
        return self._state.level

    @property
    def max_level(self) -> int:
        return self._state.max_level

    @cached_property
    def levels(self) -> tuple[Level, ...]:
        return tuple(self._state.levels)

    @property
    def class_levels(self) -> Mapping[Entry, int]:
        return MappingProxyType(self._state.class_levels)

    @cached_property
    def modules(self) -> tuple[Entry, ...]:
        return tuple(self._state.modules)

    @cached_property
    def ancestry(self) -> str:
        return heading.ancestry_name(self._state)

    @cached_property
    def background(self) -> str:
        return ", ".join(entry.name for entry in self.held(Kind.BACKGROUND))

    def classes(self, subclasses: bool = False) -> str:
        return heading.class_names(self._state, subclasses)

    @cached_property
    def header(self) -> tuple[tuple[str, str], ...]:
        """The line under the name, as (label, text)."""
        fields = heading.header_fields(self._state)
        known = {
            "ancestry": self.ancestry,
            "background": self.background,
            "classes": self.classes(subclasses=True),
            "level": f"Level {self.level}",
        }
        return tuple((each.label, known[each.shows] if each.shows else self.text(each.text)) for each in fields)

    @property
    def in_brief(self) -> str:
        """A few words, for a list of characters."""
        words = (self.ancestry, self.classes()) if self.levels else (text for _, text in self.header)
        return " · ".join(filter(None, words))

    # What they hold

    def entry(self, ref: str, pack: str = "") -> Entry | None:
        """Find an entry by its key or id. From the packs, or from the character's own inventions."""
        return self._state.get(ref, pack)

    @cached_property
    def holdings(self) -> tuple[Held, ...]:
        return tuple(self._state.held)

    @property
    def invented(self) -> tuple[Entry, ...]:
        """The character's own entries, as they are in use."""
        return tuple(self._state.invented.values())

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """All that they hold or carry."""
        return tuple(dict.fromkeys([*(held.entry for held in self._state.held), *(item.entry for item in self.items)]))

    def sources(self, entry: Entry) -> tuple[Held, ...]:
        """Each way in which the character has the entry."""
        return tuple(self._state.by_key.get(entry.key, ()))

    def holds(self, entry: Entry, *modes: Mode) -> bool:
        return any(not modes or held.mode in modes for held in self._state.by_key.get(entry.key, ()))

    def held(self, kind: Kind) -> list[Entry]:
        return list(dict.fromkeys(held.entry for held in self._state.held if held.entry.kind == kind))

    def proficient_with(self, entry: Entry) -> bool:
        return self._state.proficient_with(entry)

    def class_level(self, held: Held) -> int:
        return self._state.class_level(held)

    @cached_property
    def abilities(self) -> tuple[Entry, ...]:
        return tuple(self._state.abilities)

    @cached_property
    def skills(self) -> tuple[Entry, ...]:
        return tuple(dict.fromkeys([*self.catalog.of_kind(Kind.SKILL), *self.held(Kind.SKILL)]))

    @cached_property
    def items(self) -> tuple[Carried, ...]:
        return tuple(self._state.items.values())

    def carried(self, entry: Entry) -> Carried | None:
        return self._state.items.get(entry.key)

    def has_room_to_wear(self, entry: Entry) -> bool:
        return bool(inventory.usually_equipped(self._state, entry, 1))

    @property
    def castings(self) -> Mapping[str, Casting]:
        return MappingProxyType(self._state.castings)

    # What they are asked

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(sorted(self._state.choices.values(), key=lambda c: (self._step_rank(c.step), c.order)))

    def choice(self, key: str) -> Choice | None:
        return self._state.choices.get(key)

    def _step_rank(self, step: str) -> int:
        return next((n for n, known in enumerate(self.variant.steps) if known.id == step), len(self.variant.steps))

    @cached_property
    def offers(self) -> Offers:
        return Offers(self._stats)

    def unmet(self, entry: Entry, **local: int) -> str:
        """The first of the entry's requirements that fails."""
        return unmet(self._stats, entry, self._scope(entry, local))

    def unmet_by(self, limits: Sequence[Requirement], option: Entry) -> str:
        return unmet_by(self._stats, limits, option, self._state.root)

    @property
    def ability_method(self) -> AbilityMethod:
        return table_rules.ability_method(self._stats)

    @property
    def ability_pool(self) -> tuple[int, ...] | None:
        """The numbers to place, if the method has any."""
        return legality.ability_pool(self.build, self.ability_method)

    @cached_property
    def first_rolls(self) -> tuple[FirstRoll, ...]:
        return tuple(facts.first_rolls(self._stats))

    @property
    def rolls_hit_points(self) -> bool:
        return facts.rolls_hit_points(self._state)

    # Their numbers

    @property
    def stats(self) -> Numbers:
        return self._stats

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        own = (key for key in self._state.overrides if Key.of(key).is_a_stat)
        names = [name for name in (*self._stats.facts, *self._state.modifiers, *own) if name not in USE_STATS]
        return MappingProxyType({name: value for name in names if (value := self._stats.find(name)) is not None})

    def _scope(self, entry: Entry | None, local: Mapping[str, int]) -> Scope:
        held = next(iter(self.sources(entry)), Held(entry)) if entry else self._state.root
        return Scope(held, local=local)

    def work_out(self, amount: Amount, entry: Entry | None = None, /, **local: int) -> int:
        """A formula, as a rule of the entry would see it."""
        return self._stats.number(amount, self._scope(entry, local))

    def meets(self, condition: str) -> bool:
        return self._stats.holds(condition, self._scope(None, {}))

    def text(self, template: str, entry: Entry | None = None) -> str:
        return self._stats.text(template, self._scope(entry, {}))

    def hit_die(self, level: Level) -> int:
        return facts.hit_die(self._stats, level.klass)

    @cached_property
    def hit_dice(self) -> Mapping[int, int]:
        return MappingProxyType(Counter(self.hit_die(level) for level in self.levels if level.klass))

    @cached_property
    def budget(self) -> Budget | None:
        """What a turn is paid in, if a module counts it."""
        return next((entry.module.budget for entry in reversed(self.modules) if entry.module.budget), None)

    @property
    def dying(self) -> Dying | None:
        """What happens at 0 hit points. A creature is just down."""
        return None if self.build.creature else table_rules.dying(self._stats)

    @cached_property
    def rests(self) -> tuple[Rest, ...]:
        return table_rules.rests(self._state)

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        """What odds are worked out against."""
        return table_rules.targets(self._state)

    @property
    def rolls_to_hit(self) -> bool:
        return rolls_to_hit(self._stats)

    # What they can do

    @cached_property
    def _weapons(self) -> list[Use]:
        return repertoire.weapon_uses(self._stats)

    @cached_property
    def _with_every_weapon(self) -> list[Use]:
        return repertoire.action_uses(self._stats, self._weapons)

    @cached_property
    def _offered(self) -> list[Use]:
        return [use for use in self._with_every_weapon if not use.is_alternative]

    @cached_property
    def alternatives(self) -> tuple[Use, ...]:
        """Each action that is made with a weapon, with the weapons other than its usual one."""
        return tuple(use for use in self._with_every_weapon if use.is_alternative)

    def alternatives_to(self, use: Use) -> list[Use]:
        return [other for other in self.alternatives if other.action is use.action] if use.weapon else []

    @cached_property
    def _spells(self) -> tuple[list[Use], list[Use]]:
        return repertoire.spell_uses(self._stats)

    @cached_property
    def spells(self) -> tuple[Use, ...]:
        return tuple(self._spells[0])

    @cached_property
    def unprepared(self) -> tuple[Use, ...]:
        return tuple(self._spells[1])

    @cached_property
    def actions(self) -> tuple[Use, ...]:
        return tuple(u for u in self._offered if u.takes.type != ActionType.ATTACK or Tag.ATTACK_ROLL not in u.tags)

    @cached_property
    def attacks(self) -> tuple[Use, ...]:
        """Weapons, then other attacks, then the spells that are attacks."""
        others = [use for use in self._offered if Tag.ATTACK_ROLL in use.tags]
        others.sort(key=lambda use: use.weapon is not None)
        return (*self._weapons, *others, *(use for use in self.spells if Tag.ATTACK_ROLL in use.tags and use.damage))

    @cached_property
    def uses(self) -> tuple[Use, ...]:
        return tuple(dict.fromkeys([*self.attacks, *self.actions, *self.spells]))

    @cached_property
    def casting_uses(self) -> tuple[Use, ...]:
        return tuple(repertoire.casting_use(self._stats, casting) for casting in self.castings.values())

    def as_use(self, spell: Entry) -> Use:
        """A spell that the character need not have, for its cost."""
        return Use(self._stats, spell.key, self._state.root, spell.spell, spell.tags, "", "")

    def as_actions(self, entry: Entry) -> list[Use]:
        """Those of an entry that the character need not have, for their costs."""
        return repertoire.actions_of(self._stats, entry)

    def as_summoner(self, held: Held) -> Use:
        return repertoire.summoner_use(self._stats, held)

    @cached_property
    def other_uses(self) -> tuple[Use, ...]:
        """What has no action of its own, and still can be used: limited features, and items that are used up."""
        return tuple(repertoire.other_uses(self._stats, self.uses, self.resources))

    def roll_context(self, name: str, tags: Set[str], **numbers: int) -> Use:
        """A check, a save or a wound, so that rules can be `for` it as they are for an attack."""
        effect = Effect(takes=Takes("no time"), stats=dict(numbers))
        return Use(self._stats, f"occasion/{name}", self._state.root, effect, tags, name, "")

    def regains(self, moment: str) -> list[Regaining]:
        return regainings(self._stats, [bound for bound in self._state.rules(Regain) if bound[0].on == moment])

    @cached_property
    def resources(self) -> tuple[Resource, ...]:
        return tuple(resource for resource in repertoire.resources(self._stats) if resource.uses > 0)

    def resource_of(self, entry: Entry, *names: str) -> Resource | None:
        """Of an entry's resources, the one that goes by its name or by one of these."""
        own = (resource for resource in self.resources if resource.entry.key == entry.key)
        return next((resource for resource in own if resource.name in (names or (entry.name,))), None)

    def pays_for(self, use: Use) -> Resource | None:
        """What the use's `spends` is taken from."""
        return repertoire.paying_for(self._stats, use, self.resources)

    # What is on

    @property
    def played(self) -> bool:
        return self._state.played

    @property
    def switched_on(self) -> Mapping[Entry, int]:
        """Each effect and condition that is on, and its level."""
        return MappingProxyType(self._state.switched_on)

    @cached_property
    def effects(self) -> tuple[Entry, ...]:
        """Every effect and condition that could be switched on."""
        woken = [effect for entry in self.entries for effect in self.catalog.effects_of(entry)]
        invented = (entry for entry in self.invented if entry.kind in SWITCHED_KINDS)
        return tuple(dict.fromkeys([*self.catalog.effects, *invented, *woken, *self._state.switched_on]))

    def picks_for(self, asks: Asks) -> list[Entry]:
        """What an effect could be put on, the likeliest first."""
        return picks.on_offer(self._state, asks)

    # Creatures

    @property
    def shape(self) -> Entry | None:
        """The creature that they are now, if they are one."""
        return self._state.shape

    # In words

    def summary(self, held: Held) -> str:
        """An entry's summary in the variant's words, with this character's numbers."""
        entry, own = held.entry, self._use_with_its_line(held)
        if own and own.written_name == entry.name:
            return own.summary
        template = reworded(self._stats, entry.tags, entry.name, entry.summary, entry).summary
        return own.text(template) if own else self._stats.text(template, Scope(held))

    def gist(self, held: Held) -> Gist:
        """For a row that shows no dice of its own."""
        entry, own = held.entry, self._use_with_its_line(held)
        wording = gist_wording(self._stats, entry.tags, entry, entry.summary, entry.gist, entry.key)
        return gist_from(wording, own.text if own else lambda template: self._stats.text(template, Scope(held)))

    def _use_with_its_line(self, held: Held) -> Use | None:
        return next((u for u in self._offered if u.held is held and u.action and u.action.summary is None), None)

    def plain_summary(self, entry: Entry) -> str:
        """An entry's summary. In the variant's words, for an entry that the character need not have."""
        return in_plain_words(self._stats, entry)

    def plain_gist(self, entry: Entry) -> str:
        return plain_gist(self._stats, entry)

    def description(self, entry: Entry) -> str:
        """Its full text, with the variant's phrases."""
        return self.in_phrases(entry, entry.description)

    @cached_property
    def terms(self) -> Glossary:
        """For text on paper, where only conditions and terms are explained."""
        return Glossary(self.glossary)

    @cached_property
    def glossary(self) -> list[Entry]:
        """The conditions and terms that have a meaning under these rules."""
        found = (entry for kind in (Kind.CONDITION, Kind.TERM) for entry in self.catalog.offered(kind))
        return [entry for entry in found if self.meets(entry.offered_if)]

    def in_phrases(self, entry: Entry, text: str) -> str:
        return in_phrases(self._stats, entry, text)

    @cached_property
    def talents(self) -> tuple[Talent, ...]:
        found: dict[str, Talent] = {}
        for held in sorted((h for h in self._state.held if h.entry.kind == Kind.TALENT), key=lambda h: h.order):
            entry = held.entry
            wording = reworded(self._stats, entry.tags, entry.name)
            if held.mode == Mode.HAVE and not wording.hidden and entry.display != "hidden":
                note = self.build.notes.get(held.choice.key, "") if held.choice else ""
                talent = Talent(
                    entry, wording.name, self.summary(held), held.origin.name, note, bool(entry.display), held
                )
                found.setdefault(entry.key, talent)
        return tuple(found.values())

    @cached_property
    def shown(self) -> tuple[Shown, ...]:
        return showing.shown(self._stats)

    # What is wrong

    def work_out_all(self) -> None:
        """Work out every number and text. A faulty formula is found only when it is worked out."""
        _ = self.numbers, self.header, self.talents, self.resources, self.shown
        for use in self.uses:
            __ = use.summary, use.damage

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        if self.shape:  # another form makes nothing legal or illegal
            return () if self.build.creature else self._out_of_play().problems
        entries = (self.variant, *(held.entry for held in self._state.held), *(item.entry for item in self.items))
        sources = {part.pack for entry in entries for part in (entry, entry.base) if part}
        if not all(pack in self.library.packs and self.library.packs[pack].built_in for pack in sources):
            self.work_out_all()  # the tests do this for the built-in packs
        legality.check(self._stats, self.offers)
        position = {choice.key: index for index, choice in enumerate(self.choices)}

        def rank(problem: Problem) -> tuple[int, int, int]:
            severity = list(Severity).index(problem.severity)
            return severity, self._step_rank(problem.step), position.get(problem.choice, -1)

        return tuple(sorted(self._state.problems, key=rank))
