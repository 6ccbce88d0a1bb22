"""The resolved character: everything that the window, the sheet and the command line show."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError, Json
from nimblebuilder.notation.formula import USE_STATS
from nimblebuilder.packs.entry import Entry, fold
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import legality, repertoire
from nimblebuilder.rules.casting import find_castings, supply_slots
from nimblebuilder.rules.facts import hit_die
from nimblebuilder.rules.model import SEVERITIES, Carried, Choice, Held, Problem, Resource, Shown, Talent
from nimblebuilder.rules.options import Offers
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Scope, Stats
from nimblebuilder.rules.uses import Use
from nimblebuilder.rules.walk import Walk
from nimblebuilder.rules.wording import reworded


def resolve(build: Build, library: Library) -> Character:
    """A pure function of the build and the library. Raises only if the variant or edition is unknown."""
    try:
        variant = library.variant(build.variant)
    except InputError as error:
        raise InputError(error.message, place="variant") from error
    game = library.game_of(variant)
    if build.edition and build.edition not in (editions := library.editions(game)) and editions:
        message = f'The "{build.edition}" edition is not installed. {variant.name} has: {", ".join(editions)}.'
        raise InputError(message, place="edition")
    catalog = library.catalog(game, build.edition)
    for field in ("choices", "notes"):
        answers = build.get(field, default={})
        if len(current := {catalog.current_key(key): value for key, value in answers.items()}) == len(answers):
            build = build.put(field, current)
    return Character(State(build, catalog, variant), library)


class Character:
    """Lists are worked out when first asked for, so that a glance at one number costs little."""

    def __init__(self, state: State, library: Library) -> None:
        self.state, self.library = state, library
        self.build, self.variant, self.catalog = state.build, state.variant, state.catalog
        self.stats = Stats(state)
        Walk(state, self.stats).run()
        self.castings = find_castings(state, self.stats)
        supply_slots(state, self.stats, self.castings)
        self.offers = Offers(self.stats, self.castings)

    @property
    def name(self) -> str:
        return self.build.name

    @property
    def level(self) -> int:
        return self.state.level

    @property
    def max_level(self) -> int:
        return min(entry.get("max_level", 99) for entry in (self.variant, *self.state.modules))

    def held(self, kind: str) -> list[Entry]:
        return list(dict.fromkeys(held.entry for held in self.state.held if held.entry.kind == kind))

    @cached_property
    def skills(self) -> list[Entry]:
        return list(dict.fromkeys([*self.catalog.of_kind("skill"), *self.held("skill")]))

    @cached_property
    def ancestry(self) -> str:
        """A subrace, or an option with a title, names the whole ancestry."""
        lineage = [held.entry for held in self.state.held if held.origin.kind == "ancestry"]
        names = [entry.get("title", entry.name) for entry in lineage if entry.kind == "ancestry" or entry.get("title")]
        return names[-1] if names else ""

    @cached_property
    def background(self) -> str:
        return ", ".join(entry.name for entry in self.held("background"))

    def classes(self, subclasses: bool = False) -> str:
        names = []
        for klass, level in self.state.class_levels.items():
            paths = [h.entry.name for h in self.state.held if h.entry.kind == "subclass" and h.klass is klass]
            names.append(f"{klass.name} {level}" + (f" ({paths[0]})" if paths and subclasses else ""))
        return " / ".join(names)

    @cached_property
    def budget(self) -> Json | None:
        """What a turn is paid in, if a module counts it."""
        return next((m.get("budget") for m in reversed(self.state.modules) if m.get("budget")), None)

    @cached_property
    def numbers(self) -> dict[str, int]:
        names = [*self.stats.facts, *self.state.modifiers, *self.build.get("overrides", default={})]
        found = {name: self.stats.find(name) for name in names if name not in USE_STATS and ":" not in name}
        return {name: value for name, value in found.items() if value is not None}

    @cached_property
    def hit_dice(self) -> Counter[int]:
        return Counter(hit_die(self.state, self.stats, level) for level in self.state.levels if level.klass)

    @cached_property
    def choices(self) -> list[Choice]:
        return sorted(self.state.choices.values(), key=lambda choice: (self._step_rank(choice.step), choice.order))

    def _step_rank(self, step: str) -> int:
        return next((n for n, known in enumerate(self.variant.get("steps", ())) if known["id"] == step), 99)

    @property
    def items(self) -> list[Carried]:
        return list(self.state.items.values())

    @cached_property
    def _weapons(self) -> list[Use]:
        return [use for use in repertoire.weapon_uses(self.stats) if not use.hidden]

    @cached_property
    def _offered(self) -> list[Use]:
        return repertoire.action_uses(self.stats, self._weapons, self.castings)

    @cached_property
    def _spells(self) -> tuple[list[Use], list[Use]]:
        return repertoire.spell_uses(self.stats, self.castings)

    @property
    def spells(self) -> list[Use]:
        return self._spells[0]

    @property
    def unprepared(self) -> list[Use]:
        return self._spells[1]

    @cached_property
    def actions(self) -> list[Use]:
        return [use for use in self._offered if use.takes != "attack-action" or "attack-roll" not in use.tags]

    @cached_property
    def attacks(self) -> list[Use]:
        """Weapons, then other attacks, then the spells that are attacks."""
        others = sorted(
            (use for use in self._offered if "attack-roll" in use.tags), key=lambda use: "with" in use.effect
        )
        return [*self._weapons, *others, *(use for use in self.spells if "attack-roll" in use.tags and use.damage)]

    @cached_property
    def uses(self) -> list[Use]:
        return list(dict.fromkeys([*self.attacks, *self.actions, *self.spells]))

    @cached_property
    def casting_uses(self) -> list[Use]:
        return [repertoire.casting_use(self.stats, casting) for casting in self.castings.values()]

    def summary(self, held: Held) -> str:
        """An entry's summary in the variant's words, with this character's numbers."""
        entry = held.entry
        own = next((use for use in self._offered if use.held is held and "summary" not in use.effect), None)
        if own and own.effect.get("name", entry.name) == entry.name:
            return own.summary
        template = reworded(self.state, self.stats, entry.tags, entry.name, entry.summary).summary
        return own.text(template) if own else self.stats.text(template, Scope(held))

    def plain_summary(self, entry: Entry) -> str:
        """In the variant's words, for an entry that the character need not have."""
        return entry.in_words(reworded(self.state, self.stats, entry.tags, entry.name, entry.summary).summary)

    @cached_property
    def talents(self) -> list[Talent]:
        found: dict[str, Talent] = {}
        for held in sorted((h for h in self.state.held if h.entry.kind == "talent"), key=lambda h: h.order):
            entry = held.entry
            wording = reworded(self.state, self.stats, entry.tags, entry.name)
            if held.mode == "have" and not wording.hidden and entry.get("display") != "hidden":
                note = self.build.get("notes", held.choice.key, default="") if held.choice else ""
                talent = Talent(
                    entry, wording.name, self.summary(held), held.origin.name, note, "display" in entry.data
                )
                found.setdefault(entry.key, talent)
        return list(found.values())

    @cached_property
    def resources(self) -> list[Resource]:
        """Two sources of one name, such as Channel Divinity, give the larger count and not the sum."""
        sources = [(rule.body, scope) for rule, scope in self.stats.active(self.state.rules["resource"])]
        sources += [(held.how, Scope(held)) for held in self.state.held if "uses" in held.how]
        found: dict[str, Resource] = {}
        for body, scope in sources:
            entry = scope.held.entry
            name, uses = body.get("name", entry.name), self.stats.number(body["uses"], scope)
            uses = self.build.get("overrides", f"uses:{fold(name)}", default=uses)
            if uses > (found[name].uses if name in found else 0):
                found[name] = Resource(name, uses, body.get("per", ""), entry.key, body.get("pool", False))
        return list(found.values())

    @cached_property
    def shown(self) -> list[Shown]:
        rows = []
        for rule, scope in self.stats.active(self.state.rules["show"]):
            body = rule.body
            label = self.stats.text(body.get("label", ""), scope) or self.stats.label(body.get("stat", ""))
            text = self.stats.text(body.get("text", ""), scope)
            rows.append(
                Shown(body["in"], label, text, body.get("stat", ""), body.get("style", "number"), body.get("order", 0))
            )
        return sorted(dict.fromkeys(rows), key=lambda row: row.order)

    def work_out_all(self) -> None:
        """A faulty formula is found only when it is worked out."""
        _ = self.numbers, self.talents, self.resources, self.shown, [(use.summary, use.damage) for use in self.uses]

    @cached_property
    def problems(self) -> list[Problem]:
        entries = (self.variant, *(held.entry for held in self.state.held), *(item.entry for item in self.items))
        sources = {part.pack for entry in entries for part in (entry, entry.base) if part}
        if not all(pack in self.library.packs and self.library.packs[pack].built_in for pack in sources):
            self.work_out_all()  # the tests do this for the built-in packs
        legality.check(self.stats, self.offers)
        position = {choice.key: index for index, choice in enumerate(self.choices)}
        return sorted(
            self.state.problems,
            key=lambda p: (SEVERITIES.index(p.severity), self._step_rank(p.step), position.get(p.choice, -1)),
        )
