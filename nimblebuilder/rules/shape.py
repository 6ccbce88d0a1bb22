"""Lay a creature's stat block over a settled character: a druid in a beast's form, or a creature on its own.

It is done after the walk, so that choices, prerequisites and hit points are those of the character as they really are.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import structs

from nimblebuilder.model.creature import SENSES, WALK, Form, StatBlock
from nimblebuilder.model.effects import Amount
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import CastingRule, Modify, Reword
from nimblebuilder.model.words import CORE_KINDS, SWITCHED_KINDS, Family, Kept, Kind, Mode, Stat, Tag
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.notation.text import fold
from nimblebuilder.rules import creature_deeds
from nimblebuilder.rules.casting import supply_slots
from nimblebuilder.rules.facts import fixed
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.state import Branch, State
from nimblebuilder.rules.stats import Scope, Stats

_METALS = ("silver", "adamantine")
_TRAINED = (Mode.PROFICIENCY, Mode.EXPERTISE)


def take_shape(stats: Stats) -> None:
    """Lay a creature's block over the settled character, and drop what the form does not keep."""
    state = stats.state
    creature, form = _wanted(state)
    if creature is None or (block := creature.block) is None:
        return
    state.shape = creature
    stats.forget()
    numbers: dict[str, Amount] = {Stat.AC: block.ac, Stat.SPEED: 0, **_speeds(block), **block.senses}
    whole = {Stat.HP.value: _without_effects(stats, Stat.HP) if Kept.HP in form.keeps else block.hp}
    for ability in state.abilities:
        stat, usual = state.variant.ability_stat(ability), state.variant.abilities.unset
        whole[stat] = _without_effects(stats, stat) if ability.id in form.keeps else block.scores.get(ability.id, usual)
    _leave_behind(state, form)
    _drop_own_numbers(state, set(whole))
    state.overrides = {
        key: value for key, value in state.overrides.items() if Key.of(key).part and Kept.FEATURES in form.keeps
    }
    held = Held(creature, state.root, path=creature.key, order=(Branch.SHAPE,))
    for stat, value in {**numbers, **whole}.items():
        fixed(stats, stat, creature.name, stats.number(value, Scope(held)))
    fixed(stats, Stat.IN_FORM, creature.name, 1)
    fixed(stats, Stat.MULTIATTACK, creature.name, block.attacks_in_a_turn)
    is_itself = creature is state.build.creature
    for rule in (*_listed_bonuses(state, block), *creature_deeds.rules_of(state, block, is_itself)):
        state.add_rule(rule, held)
    for entry in _resistances(state, block):
        given = Held(entry, held)
        state.held.append(given)
        if entry.id not in state.ids[Mode.HAVE]:
            for rule in state.catalog.rules(entry):
                state.add_rule(rule, given)
    stats.forget()
    supply_slots(stats)
    if is_itself:
        creature_deeds.give_spells(stats, block, held)


def _wanted(state: State) -> tuple[Entry | None, Form]:
    ongoing = state.build.play.form if state.played else None
    effect = state.get(ongoing.entry) if ongoing else None
    if ongoing and effect and effect.switch.form and (creature := state.get(ongoing.form)):
        return creature, effect.switch.form
    return state.build.creature, Form()


def _speeds(block: StatBlock) -> dict[str, Amount]:
    return {Stat.SPEED if way == WALK else Family.SPEED.of(way): feet for way, feet in block.speeds.items()}


def _from_an_effect(held: Held) -> bool:
    return any(_is_of(held, kind) for kind in SWITCHED_KINDS)


def _without_effects(stats: Stats, stat: str) -> int:
    """They go on acting in the form, so they must not be counted into what it starts from."""
    rules = stats.state.modifiers[stat]
    stats.state.modifiers[stat] = [bound for bound in rules if not _from_an_effect(bound[1])]
    stats.forget()
    value, stats.state.modifiers[stat] = stats.get(stat), rules
    return value


def _is_kept(held: Held, form: Form) -> bool:
    origin = held.origin
    if held.entry.kind == Kind.CREATURE:
        return True
    if _from_an_effect(held) or origin.kind in CORE_KINDS or Tag.ALWAYS_ON in origin.tags:
        return True
    if _is_of(held, Kind.ITEM):
        return False
    if held.entry.kind == Kind.SPELL and Kept.SPELLS in form.keeps:
        return True
    if held.mode in _TRAINED:
        return Kept.TRAINING in form.keeps
    if origin.kind == Kind.ANCESTRY and not _is_of(held, Tag.FEAT):
        return Kept.ANCESTRY in form.keeps
    return Kept.FEATURES in form.keeps


def _is_of(held: Held, tag: str) -> bool:
    return tag in held.entry.tags or bool(held.parent and _is_of(held.parent, tag))


def _leave_behind(state: State, form: Form) -> None:
    """Gear melds into the form. What is not kept is still listed, so the character has a class and a people."""
    gone = {held for held in state.held if not _is_kept(held, form)}
    gone.update(item.held for item in state.items.values())
    casting = list(state.rules(CastingRule)) if Kept.SPELLS in form.keeps else []
    state.drop_rules(gone)
    state.drop_rewords(gone)
    for rule, held in (bound for bound in casting if bound[1] in gone):
        state.add_rule(rule, held)
    state.items = {key: structs.replace(item, equipped=0) for key, item in state.items.items()}
    state.held = [structs.replace(held, mode=Mode.LEFT_BEHIND) if held in gone else held for held in state.held]
    state.ids.clear()
    for held in state.held:
        state.ids[held.mode].update(held.entry.ids)
    state.add_rule(Reword(applies_to=tag_filter(Kind.ITEM), hide=True), state.root)


def _drop_own_numbers(state: State, replaced: set[str]) -> None:
    """The block's scores and hit points stand whole. Its speeds and senses stand, but what adds to them still does."""
    for stat, rules in state.modifiers.items():
        if stat in replaced:
            rules[:] = [bound for bound in rules if _from_an_effect(bound[1])]
        elif stat in (Stat.SPEED, *SENSES) or Family.SPEED.member(stat):
            rules[:] = [(r, held) for r, held in rules if _from_an_effect(held) or _is_no_start(r, held)]
        elif stat == Stat.AC:
            rules[:] = [(r, held) for r, held in rules if r.base is None or held.entry.kind not in CORE_KINDS]


def _is_no_start(rule: Modify, held: Held) -> bool:
    starts = (rule.default,) if held.entry.kind in CORE_KINDS else (rule.default, rule.base, rule.set, rule.at_least)
    return all(amount is None for amount in starts)


def _listed_bonuses(state: State, block: StatBlock) -> Iterator[Modify]:
    """Where the character keeps training of their own, the higher bonus counts."""
    listed = {Family.SAVE: block.saves, Family.SKILL: block.skills}
    for family, bonuses in listed.items():
        for name, bonus in bonuses.items():
            if name in state.ids[Mode.PROFICIENCY]:
                yield Modify(stat=family.of(name), at_least=bonus)
            else:
                yield Modify(stat=family.of(name), base=bonus)
    if block.initiative is not None:
        yield Modify(stat=Stat.INITIATIVE, base=block.initiative)


def _resistances(state: State, block: StatBlock) -> list[Entry]:
    """Those that a pack has an entry for act in play. The rest are only printed."""
    lists = {Family.RESISTS: block.resists, Family.IMMUNE: block.immune, Family.VULNERABLE: block.vulnerable}
    names = ((family, name) for family, written in lists.items() for each in written for name in _defenses_in(each))
    found = (state.get(family.format(name)) for family, name in names)
    return [entry for entry in found if entry and entry.kind == Kind.OPTION]


def _defenses_in(words: str) -> list[str]:
    """A block has one phrase for several, as in "piercing and slashing from nonmagical attacks (unless silvered)"."""
    types, is_limited, rest = words.partition(" from nonmagical")
    if not is_limited:
        return [fold(words)]
    metal = next((f"-{metal}" for metal in _METALS if metal in rest), "")
    return [f"nonmagical-{name}{metal}" for name in fold(types).split("-")]
