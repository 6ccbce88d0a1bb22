"""A blow lands: the roll to hit, the save, armor, a hero's reactions, resistances, and what it inflicts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto

from msgspec import structs

from nimblebuilder.gm.blows import Blow
from nimblebuilder.gm.fight import Fight, Fighter, Hit
from nimblebuilder.model.creature import LEGENDARY_RESISTANCE
from nimblebuilder.model.words import Kind, Stat, Tag, UseStat
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.loading.index import stats_given_by
from nimblebuilder.play import effects, health, reacting, using
from nimblebuilder.play.dice.checks import saving_throw
from nimblebuilder.play.dice.odds import armor_of, armors
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import Roller, make_check
from nimblebuilder.play.health import Wound
from nimblebuilder.play.pools import Pool, PoolKind
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules.uses import Use


class Question(Enum):
    """What a hit waits for."""

    SAVE = auto()  # that a player rolls
    RESIST = auto()  # whether a failed save is to succeed after all
    REACT = auto()


def aim(fight: Fight, targets: Iterable[str], roller: Roller) -> Fight:
    """The first blow that is waiting goes to each of them."""
    return strike(replace(fight, blows=fight.blows[1:]), fight.blows[0], targets, roller)


def strike(fight: Fight, blow: Blow, targets: Iterable[str], roller: Roller) -> Fight:
    return _settled(replace(fight, hits=(*fight.hits, *(Hit(key, blow) for key in targets))), roller)


def question(fight: Fight) -> Question | None:
    """For the first hit."""
    if not fight.hits:
        return None
    hit = fight.hits[0]
    target = fight[hit.target]
    if hit.blow.save and hit.saved is None:
        return Question.SAVE if target.is_hero and fight.players_roll else None
    if hit.saved is False and (pool := _resistance(target)) and target.session.left(pool):
        return Question.RESIST
    return Question.REACT if not _misses(target, hit.blow) and reactions_to(target, hit) else None


def _settled(fight: Fight, roller: Roller) -> Fight:
    """As far as it goes without an answer."""
    while fight.hits and question(fight) is None:
        hit = fight.hits[0]
        fight = _with_save(fight, roller) if hit.blow.save and hit.saved is None else _landed(fight, (), roller)
    return fight


# Saves


def _with_save(fight: Fight, roller: Roller) -> Fight:
    hit = fight.hits[0]
    target, blow = fight[hit.target], hit.blow
    character = target.session.character
    ability = character.entry(blow.save)
    if (check := saving_throw(character, ability) if ability else None) is None:
        return _saved(fight, False)
    stacks = int(blow.is_spell and _has(target, Tag.MAGIC_RESISTANCE))
    rolls = [make_check(character, check, 0 if again else stacks, roller) for again in range(blow.save_dice)]
    best = max(rolls, key=lambda roll: roll.total)
    passed = best.total >= blow.dc and best.outcome != Outcome.CANNOT_PASS
    rolled = "cannot pass" if best.outcome == Outcome.CANNOT_PASS else f"rolls {best.total}"
    told = f"{target.name} {rolled} against DC {blow.dc}: {'saves' if passed else 'fails'}."
    return _saved(fight, passed).noted(told)


def _saved(fight: Fight, passed: bool) -> Fight:
    return replace(fight, hits=(structs.replace(fight.hits[0], saved=passed), *fight.hits[1:]))


def answer_save(fight: Fight, passed: bool | None, roller: Roller) -> Fight:
    """With None, it is rolled."""
    return _settled(_with_save(fight, roller) if passed is None else _saved(fight, passed), roller)


def _resistance(fighter: Fighter) -> Pool | None:
    pools = fighter.session.pools(PoolKind.USES) if fighter.block.legendary_resistance else []
    return next((pool for pool in pools if pool.name == LEGENDARY_RESISTANCE), None)


def resistances_left(fighter: Fighter) -> int:
    return fighter.session.left(pool) if (pool := _resistance(fighter)) else 0


def answer_resistance(fight: Fight, resists: bool, roller: Roller) -> Fight:
    target = fight[fight.hits[0].target]
    if resists and (pool := _resistance(target)):
        session = target.session.with_state(pool.with_left(target.session.state, resistances_left(target) - 1))
        fight = _saved(fight.with_session(target.key, session), True).noted(f"{target.name} succeeds after all.")
    return _settled(_landed(fight, (), roller), roller)


def _has(fighter: Fighter, tag: Tag) -> bool:
    character = fighter.session.character
    return any(tag in entry.tags for entry in (character.shape, *character.held(Kind.TALENT)) if entry)


# Damage


def _misses(target: Fighter, blow: Blow) -> bool:
    return blow.to_hit is not None and blow.to_hit < _to_be_hit(target) and not blow.is_crit


def _to_be_hit(target: Fighter) -> int:
    stats = target.session.character.stats
    return stats.get(Stat.AC) + stats.get(Stat.HIT_MARGIN)


def wound_of(target: Fighter, hit: Hit) -> tuple[Wound, str]:
    """What is dealt once the save and any armor have had their say, and why that is less than was rolled."""
    blow, character = hit.blow, target.session.character
    (amount, damage_type), *others = [(part.total, part.type) for part in blow.parts] or [(0, "")]
    cases = () if blow.is_magical else health.usual_situations(character)
    wound = Wound(amount, damage_type, blow.is_crit, cases, tuple(others))
    if blow.save:
        evades = blow.half and blow.save == "dex" and _has(target, Tag.EVASION)
        halves = (blow.half if hit.saved else 2) - evades
        (amount, damage_type), *others = [(amount * halves // 2, damage_type) for amount, damage_type in wound.parts]
        why = "" if halves == 2 else f"{'Evasion' if evades else 'the save'} leaves {'half' if halves else 'none'}"
        return replace(wound, amount=amount, also=tuple(others)), why
    armor = None if target.is_hero or blow.is_crit else armor_of(character)
    if armor is None or any(health.percent_taken(character, part.type) > 100 for part in blow.parts):
        return wound, ""
    dice, bonus = sum(part.dice for part in blow.parts), sum(part.bonus for part in blow.parts)
    left = min(wound.total, max(0, armors(character)[armor.id](dice, bonus)))
    return wound.cut_to(left), f"{armor.name.lower()} armor leaves {left}" if left < wound.total else ""


def foretold(fight: Fight, blow: Blow, targets: Sequence[str]) -> str:
    """What a blow that has hit would do, before anyone saves or reacts."""
    names = listed([fight[key].name for key in targets])
    if blow.healing:
        return f"Enter heals {names} by {blow.healing}."
    if blow.save or targets[1:]:
        return f"Enter: {blow}, at {names}."
    target = fight[targets[0]]
    wound, why = wound_of(target, Hit(target.key, blow))
    amount, reasons = health.reduced(target.session, wound, (), lambda sides: sides)
    because = f" ({said})" if (said := ", ".join(filter(None, [why, *reasons]))) else ""
    return f"Enter deals {amount} {wound.damage_type or 'damage'} to {names}{because}."


def reactions_to(target: Fighter, hit: Hit) -> list[tuple[Use, ...]]:
    """Each way in which a hero can afford to change this hit. Where Armor Class only adds to Block, both are taken."""
    session, character, blow = target.session, target.session.character, hit.blow
    if not (target.is_hero and session.hp and blow.parts):
        return []
    offered = reacting.on_offer(character) if blow.is_attack else []
    if wound_of(target, hit)[0].total >= session.hp + session.state.temp_hp:
        offered += reacting.last_stands(character)
    offered = [use for use in offered if health.softens(use) or use.find(UseStat.HP_KEPT) or guards(target, use)]
    offered = [use for use in offered if not using.plan(session, use).step.refused]
    found: list[tuple[Use, ...]] = [(use,) for use in offered if not guards(target, use)]
    for guard in (use for use in offered if guards(target, use)):
        guarded = reacting.react(session, [guard], _half)
        if character.rolls_to_hit:
            found += [(guard,)] if _misses(replace(target, session=guarded), _as_aimed(blow, target)) else []
            continue
        for use in offered:
            now = using.same_use(guarded.character, use)
            is_better = now.added_to(UseStat.DAMAGE_BLOCKED) != use.added_to(UseStat.DAMAGE_BLOCKED)
            found += [(guard, use)] if is_better and not using.plan(guarded, now).step.refused else []
    return found


def guards(target: Fighter, use: Use) -> bool:
    """Whether the reaction raises Armor Class."""
    return any(Stat.AC in stats_given_by(effect) for effect in effects.started_by(target.session.character, use))


def _half(sides: int) -> int:
    return sides // 2


def _as_aimed(blow: Blow, target: Fighter) -> Blow:
    """A hit that was rolled at the table is taken to have only just hit, if the player guards against it."""
    is_typed = blow.is_attack and blow.to_hit is None and target.session.character.rolls_to_hit
    return structs.replace(blow, to_hit=_to_be_hit(target)) if is_typed else blow


def answer_reactions(fight: Fight, reactions: Sequence[Use], roller: Roller) -> Fight:
    return _settled(_landed(fight, reactions, roller), roller)


def _landed(fight: Fight, reactions: Sequence[Use], roller: Roller) -> Fight:
    hit, fight = fight.hits[0], replace(fight, hits=fight.hits[1:])
    target, blow = fight[hit.target], hit.blow
    if blow.healing:
        session = health.heal(target.session, blow.healing)
        return fight.with_session(target.key, session).noted(f"{target.name} is healed. {_standing(target, session)}")
    guarded = replace(target, session=reacting.react(target.session, reactions, _half))
    with_what = f", with {' and '.join(use.name for use in reactions)}" if reactions else ""
    if _misses(guarded, _as_aimed(blow, target)):
        rolled = "" if blow.to_hit is None else f"{blow.to_hit} against "
        ac = guarded.session.character.stats.get(Stat.AC)
        told = f"{blow.name} misses {target.name}: {rolled}AC {ac}{with_what}."
        return fight.with_fighter(guarded).noted(told)
    session = target.session
    if blow.parts:
        wound, why = wound_of(target, hit)
        session = reacting.take_hit(session, wound, reactions, roller) if wound.total or reactions else session
        reacted = f"{target.name} reacts{with_what.removeprefix(',')}." if reactions else ""
        fight = fight.noted(reacted, _told(target, blow, why, session))
    for condition in filter(None, map(session.character.entry, () if hit.saved else blow.inflicts)):
        if effects.is_immune(session.character, condition):
            fight = fight.noted(f"{target.name} cannot be {condition.name.lower()}.")
        else:
            session = effects.switch_on(session, condition)
            fight = fight.noted(f"{target.name} is {condition.name.lower()}.")
    following = () if hit.saved or not session.hp else tuple(Hit(target.key, each) for each in blow.then)
    return replace(fight.with_session(target.key, session), hits=(*following, *fight.hits))


def _told(target: Fighter, blow: Blow, why: str, session: PlaySession) -> str:
    if session is target.session:
        return f"{target.name} takes no damage from {blow.name}{f': {why}' if why else ''}."
    note = session.log[-1]
    reasons = [why, *note.reasons]
    because = f" ({blow.total} rolled: {said})" if (said := ", ".join(filter(None, reasons))) else ""
    source = f"{blow.name}, a crit" if blow.is_crit else blow.name
    return f"{target.name} {note.title.lower()} from {source}{because}. {_standing(target, session)}"


def _standing(target: Fighter, session: PlaySession) -> str:
    if session.hp:
        return f"{session.hp} of {session.max_hp} HP."
    if target.is_hero:
        return "Dead." if health.is_dead(session) else "Down, at 0 HP."
    return "Down."
