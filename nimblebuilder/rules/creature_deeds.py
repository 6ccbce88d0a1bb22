"""What a stat block lets a creature do, as the rules that a character would have for it."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import structs

from nimblebuilder.model.creature import (
    LEGENDARY_ACTIONS,
    LEGENDARY_RESISTANCE,
    CreatureAction,
    KnownSpell,
    Rider,
    Spellcasting,
    StatBlock,
)
from nimblebuilder.model.effects import Effect
from nimblebuilder.model.rules import Action, Holding, Modify, ResourceRule, Rule
from nimblebuilder.model.words import Family, Kind, Local, Mode, Tag, UseStat
from nimblebuilder.notation.costs import CastAs
from nimblebuilder.notation.text import fold, listed
from nimblebuilder.notation.timing import ActionType, Period, Recharge, Takes
from nimblebuilder.rules.facts import fixed
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.state import State
from nimblebuilder.rules.stats import Stats


def rules_of(state: State, block: StatBlock, is_itself: bool) -> Iterator[Rule]:
    """Whoever only takes its form has nothing legendary."""
    for action in block.actions:
        if is_itself or not action.is_legendary:
            yield _action(state, block, action)
            if (action.uses or action.recharge) and not action.shares:
                yield _uses(action.name, action.uses, action.recharge, action.per)
    if is_itself and block.legendary_actions:
        yield _uses(LEGENDARY_ACTIONS, block.legendary_actions, per=Recharge(Period.TURN))
    if is_itself and block.legendary_resistance:
        yield _uses(LEGENDARY_RESISTANCE, block.legendary_resistance, per=Recharge(Period.DAY))


def _uses(name: str, count: int, recharge: str = "", per: Recharge | None = None) -> ResourceRule:
    usual = Recharge(f"recharge {recharge}" if recharge else Period.SHORT_REST)
    return ResourceRule(id=fold(name), name=name, uses=count or 1, per=per or usual)


def _action(state: State, block: StatBlock, action: CreatureAction) -> Action:
    numbers = {UseStat.TO_HIT: action.to_hit, UseStat.DC: action.dc}
    is_attack = action.attack in ("melee", "ranged")
    tags = [Tag.NATURAL, *(action.tags or ()), *([Tag.LEGENDARY] if action.is_legendary else [])]
    if is_attack:
        tags += [Tag.WEAPON, Tag.PROFICIENT]
    elif action.makes and not action.is_legendary:
        tags.append(Tag.MANY_ATTACKS)
    usual = Takes(ActionType.ATTACK if is_attack else ActionType.ACTION)
    own = Effect(
        takes=Takes(ActionType.FREE) if action.is_legendary else action.takes or usual,
        damage=action.whole_damage,
        stats={**(action.stats or {}), **{stat.value: n for stat, n in numbers.items() if n is not None}},
        tags=tuple(tags),
    )
    shared = next((other.name for other in block.actions if other.name.lower() == action.shares), "")
    return Action(
        id=fold(action.name),
        name=action.name,
        summary=_in_words(state, block, action),
        effect=own.over(action),
        makes=action.made,
        draws_on=LEGENDARY_ACTIONS if action.is_legendary else shared,
        draws=action.cost if action.is_legendary else 1,
    )


def _in_words(state: State, block: StatBlock, action: CreatureAction) -> str:
    """What its fields say beyond its dice, unless its text says that too. And then its text."""
    names = {other.name.lower(): other.name for other in block.actions}
    made = [f"{names.get(name, name)}{f' ×{count}' * (count > 1)}" for name, count in action.made.items()]
    is_told = bool(action.text) and all(name in action.text.lower() for name in action.makes)
    spell = state.get(action.casts) if action.casts else None
    text = action.text.lower()
    inflicted = "" if all(name in text for name in action.inflicts) else listed(action.inflicts).capitalize()
    said = [
        "" if is_told else listed(made),
        f"Casts {spell.name}" if spell else "",
        *(f"{rider.damage} of it is {rider.damage_type}" for rider in action.other_damage if rider.damage_type),
        f"{inflicted} on a failure" if inflicted and action.save else inflicted,
        "Half damage on a success" if action.half and "half" not in text.replace("half its", "") else "",
        *(_save_in_words(rider) for rider in action.also if rider.save and f"dc {rider.dc} {rider.save}" not in text),
    ]
    plain = " ".join(f"{words}." for words in said if words).replace("{", "{{").replace("}", "}}")
    return f"{plain} {action.text}".strip()


def _save_in_words(rider: Rider) -> str:
    harm = listed([*([f"{rider.damage} {rider.damage_type}".strip()] if rider.damage else []), *rider.inflicts])
    return f"DC {rider.dc} {rider.save.upper()} save{f' or {harm}' * bool(harm)}{' (half on a success)' * rider.half}"


def give_spells(stats: Stats, block: StatBlock, giver: Held) -> None:
    """A spell that no pack has is only printed."""
    state = stats.state
    for casting in block.casting:
        for level, count in enumerate(casting.slots, 1):
            fixed(stats, Family.SLOTS.of(level), casting.name, count)
        if casting.level:
            fixed(stats, Local.LEVEL, casting.name, casting.level)
        if casting.uses or casting.recharge:
            per = None if casting.recharge else Recharge(Period.DAY)
            state.add_rule(_uses(casting.name, casting.uses, casting.recharge, per), giver)
        for known in casting.spells:
            if (spell := state.get(known.id, giver.entry.pack)) and spell.kind == Kind.SPELL:
                held = Held(spell, giver, Mode.HAVE, _terms(casting, known), path=spell.key, order=giver.order)
                state.held.append(held)
                state.by_key[spell.key].append(held)
                state.note_ids(spell, Mode.HAVE)
                for rule in state.catalog.rules(spell):
                    if isinstance(rule, Action | Modify):
                        state.add_rule(rule, held)
    stats.forget()


def _terms(casting: Spellcasting, known: KnownSpell) -> Holding:
    terms = Holding(
        ability=casting.ability or None,
        dc=casting.dc,
        to_hit=casting.dc - 8 if casting.to_hit is None and casting.dc else casting.to_hit,
        takes=casting.takes,
        at_level=known.level,
    )
    if known.uses:
        return structs.replace(terms, uses=known.uses, per=Recharge(Period.DAY))
    if casting.uses or casting.recharge:
        return structs.replace(terms, draws_on=casting.name)
    return terms if known.slots else structs.replace(terms, cast_as=CastAs.AT_WILL)
