"""The steps of the `play` and `turn` commands, as they are typed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nimblebuilder.builds.play_state import MAX_AMOUNT
from nimblebuilder.files import InputError, decoded, read_bytes
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag, UseStat
from nimblebuilder.notation.text import fold, listed
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.packs.loading.catalog import matching, nearest, unknown_name
from nimblebuilder.play import carrying, companions, counting, effects, health, paying, pointing, resting, using
from nimblebuilder.play.companions import as_themselves
from nimblebuilder.play.dice.rolls import Roller
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.turn import FOOT_STEP, Turn, TurnStep
from nimblebuilder.play.using import UseOptions
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import Creature, creatures_of
from nimblebuilder.rules.uses import Use

END, ME = "end", "me"
MAX_TARGET = 60  # characters of its name
END_OF_TURN = TurnStep("End of turn")
WORDS = ("damage", "heal", "temp", "use", "cast", "on", "off", "as", "hit-die", "rest", "phone")


def use_named(session: PlaySession, name: str, among: Sequence[Use] | None = None) -> Use:
    """The word "attack" stands for the first of the weapons that cost the least, a melee one if it can be.

    Of a spell that the character has in several ways, it is one that they can pay for, and an item's last.
    """
    character = session.character
    folded = fold(name)
    uses = using.usable(character) if among is None else among
    found = [use for use in uses if folded in use.spellings]
    found = [use for use in found if use.entry.kind == Kind.RULING] or found  # a house rule's own comes first
    found = found or [use for use in uses if use.entry.base and folded in use.entry.base.spellings]
    found = found or [use for use in uses if folded in use.entry.spellings and use.entry.kind != Kind.VARIANT]
    found = found or [use for use in uses if use.held.how.charges is not None and folded in use.held.giver.spellings]
    if not found and folded == "attack":
        attacks = (use for use in uses if use.takes.type == ActionType.ATTACK)
        found = sorted(attacks, key=lambda use: (use.find(UseStat.COST) or 0, use.effect.attack != "melee"))[:1]
    if found:
        return min(found, key=lambda use: (bool(paying.usual_way(session, use)[1]), use.held.how.charges is not None))
    if any(folded in use.spellings for use in character.unprepared):
        raise InputError(f'"{name}" is in the spellbook, but is not prepared.')
    what = "weapon, spell or action" if among is None else "spell"
    raise unknown_name(f"{what} of this character", name, [use.name for use in uses])


def turn_steps(character: Character, texts: Sequence[str]) -> tuple[PlaySession, list[TurnStep]]:
    """Cost the steps of the `turn` command.

    From the character's present state. Nothing is rolled, and dice that cannot be left out show their middle.
    """
    session, steps = PlaySession.of(character, Turn()), []
    for text in texts:
        session, step = _turn_step(session, text, lambda sides: (sides + 1) // 2)
        steps.append(step)
    return session, steps


def _turn_step(session: PlaySession, text: str, roller: Roller) -> tuple[PlaySession, TurnStep]:
    """A name, `move:15`, or `end`. A step that is refused leaves the session as it was."""
    word, _, feet = text.partition(":")
    if fold(word) == END:
        return using.end_turn(session, roller), END_OF_TURN
    options = UseOptions(rolls_dice=False)
    if fold(word) == "move" and feet:
        if not (feet.strip().isdecimal() and len(feet) < 6 and int(feet) > 0 and int(feet) % FOOT_STEP == 0):
            raise InputError(f'"{text}": movement goes in steps of {FOOT_STEP} ft, as in move:15.')
        text, options = word, replace(options, feet=int(feet))
    use = use_named(session, text)
    ready = using.start_turn(session, roller) if session.turn and session.turn.is_left_by(use) else session
    step = using.plan(ready, using.same_use(ready.character, use), options).step
    return (session if step.refused else using.use_it(ready, use, roller, replace(options, overrule=True))), step


def play_step(session: PlaySession, text: str, roller: Roller) -> PlaySession:
    """Take one step of the `play` command, such as "damage:7".

    Raises `InputError` for what cannot be read, and `RefusedError` for what the rules do not allow.
    """
    head, _, rest = text.partition(":")
    word, rest = fold(head), rest.strip()
    if not rest:
        raise InputError(f'"{text}" is not a step. Write one such as damage:7, cast:Bless or rest:long.')
    match word:
        case "damage":
            amount, _, damage_type = rest.partition(":")
            kind, cases = _damage_type(session.character, damage_type), health.usual_situations(session.character)
            wound = health.Wound(_number(text, amount), kind, situations=cases)
            return health.take_damage(session, wound, roller)
        case "heal":
            return health.heal(session, _number(text, rest))
        case "temp":
            return health.gain_temp_hp(session, _number(text, rest))
        case "use" | "on" | "off" if pointed := _point_out(session, rest, takes_back=word == "off"):
            return pointed
        case "use" | "cast":
            return _use(session, text, rest, roller, casting=word == "cast")
        case "on":
            return _switch_on(session, text, rest)
        case "as":
            return _play_as(session, rest)
        case "off":
            return _switch_off(session, rest)
        case "phone":
            code = decoded(read_bytes(Path(rest)), rest) if os.path.isfile(rest) else rest
            return carrying.carry_in(as_themselves(session), carrying.read_code(code))
        case "hit-die":
            return resting.spend_hit_die(session, roller, face=_number(text, rest))
        case "rest":
            rests = session.character.rests
            if found := next((each for each in rests if fold(rest) in (each.id, fold(each.name))), None):
                return resting.take_rest(session, found, roller)
            raise InputError(f'"{text}": the rests of this game are {listed([each.id for each in rests])}.')
    levelled = [effect for effect in session.character.effects if effect.switch.levels]
    if effect := next(iter(matching(head, levelled)), None):
        return effects.switch_on(session, effect, _number(text, rest))
    raise InputError(f'"{text}" is not a step.{nearest(head, [*WORDS, *(effect.id for effect in levelled)])}')


def _number(step: str, text: str) -> int:
    text = text.strip()
    if not (text.isascii() and text.isdecimal() and len(text) < 9 and int(text) <= MAX_AMOUNT):
        raise InputError(f'"{step}": "{text}" should be a whole number from 0 to {MAX_AMOUNT:,}.')
    return int(text)


def _damage_type(character: Character, text: str) -> str:
    known = character.variant.play.damage_types
    if text.strip() and known and fold(text) not in known:
        raise unknown_name("damage type", text.strip(), known)
    return fold(text)


def _effect(character: Character, name: str) -> Entry:
    """By its own name, or by that of what starts it."""
    every = effects.every_effect(character)
    found = matching(name, every)
    if not found:
        for effect in every:
            starters = filter(None, (character.entry(ref, effect.pack) for ref in effect.switch.started_by))
            found += [effect] if matching(name, starters) else []
    if len({effect.name for effect in found}) > 1 and not any(fold(effect.name) == fold(name) for effect in found):
        raise InputError(f'"{name}" can be any of these, so name one: {listed([effect.name for effect in found])}.')
    if not found:
        raise unknown_name("effect or condition", name, [effect.name for effect in every])
    return max(reversed(found), key=lambda effect: (effect in character.switched_on, fold(effect.name) == fold(name)))


def _creature(character: Character, name: str) -> Entry:
    own = matching(name, (each.held.entry for each in creatures_of(character))) or matching(
        name, character.build.invented
    )
    return own[0] if own else character.catalog.named(name, Kind.CREATURE)


def _picked_form(character: Character, name: str) -> Creature | None:
    return next((each for each in creatures_of(character) if each.forms and matching(name, [each.held.entry])), None)


def _switch_on(session: PlaySession, step: str, text: str) -> PlaySession:
    """After "@" stands a level, or the creature whose form is taken. A form that they have picked can stand alone."""
    character = session.character
    name, _, after = (part.strip() for part in text.partition("@"))
    if picked := _picked_form(character, name):
        return effects.switch_on(session, picked.forms[0], form=picked.held.entry)
    effect = _effect(character, name)
    if effect.switch.form and after:
        return effects.switch_on(session, effect, form=_creature(character, after))
    level, pick = _level_and_pick(character, [effect], after)
    return effects.switch_on(session, effect, _number(step, level) if level else None, pick=pick)


def _level_and_pick(character: Character, started: Sequence[Entry], after: str) -> tuple[str, str]:
    """Of what stands after "@", as in "4@Longsword": the number, and the key of the pick or the target's name."""
    asks = next((effect.switch.asks for effect in started if effect.switch.asks), None)
    parts = [part.strip() for part in after.split("@")]
    name = next((part for part in parts if part and not part.isdecimal()), "")
    if asks is None or not name:
        return after, ""
    level = next((part for part in parts if part.isdecimal()), "")
    if asks.for_a_target:
        return level, name[:MAX_TARGET]
    return level, _among(name, character.picks_for(asks), asks.label).key


def _among(name: str, entries: Sequence[Entry], label: str) -> Entry:
    """A magic weapon also answers to the name of what it is made from."""
    found = matching(name, entries) or [entry for entry in entries if entry.base and matching(name, [entry.base])]
    if not found:
        choices = listed([entry.name for entry in entries], "or") or "nothing that the character has"
        raise InputError(f'{label}: "{name}" will not do. It can be {choices}.')
    return found[0]


def _point_out(session: PlaySession, text: str, takes_back: bool) -> PlaySession | None:
    """For a feature that is for one carried item, as in "Pact of the Blade@Glaive". None for any other step."""
    character = session.character
    name, _, after = (part.strip() for part in text.partition("@"))
    for choice in pointing.item_choices(character):
        if fold(name) != fold(choice.label) and not matching(name, [choice.owner.entry]):
            continue
        if after and not after.isdecimal():
            return pointing.point_out(
                session, choice, _among(after, pointing.items_for(character, choice), choice.label)
            )
        if takes_back and not any(map(choice.owner.entry.starts, character.switched_on)):
            return pointing.point_out(session, choice, None)
    return None


def _play_as(session: PlaySession, name: str) -> PlaySession:
    own = companions.as_themselves(session).character
    if fold(name) in (ME, fold(own.name)):
        return companions.switch_to(session, None)
    kept = companions.companions(own)
    if found := next((each for each in kept if matching(name, [each.held.entry])), None):
        return companions.switch_to(session, found)
    raise unknown_name("companion of this character", name, [ME, *(each.name for each in kept)])


def _switch_off(session: PlaySession, name: str) -> PlaySession:
    if session.state.form and session.character.shape and matching(name, [session.character.shape]):
        return effects.end(session, session.state.form.entry)
    spell = session.concentration
    if fold(name) == "concentration" or (spell and fold(name) in spell.spellings):
        return effects.lose_concentration(session.noted("You stop concentrating"))
    return effects.switch_off(session, _effect(session.character, name))


def _use(session: PlaySession, step: str, text: str, roller: Roller, casting: bool) -> PlaySession:
    """After "@" stands a slot's level, an amount, a creature, or the levels of slots to regain, as in @2+1."""
    character = session.character
    name, _, after = (part.strip() for part in text.partition("@"))
    if not after and (picked := _picked_form(character, name)):
        name, after = picked.held.giver.name, name
    try:
        use = use_named(session, name, character.spells if casting else None)
    except InputError as error:
        if any(fold(name) in use.spellings for use in character.unprepared):
            raise RefusedError(error.message) from error
        if not casting and (own := matching(name, effects.own_effects(character))):
            return effects.switch_on(session, own[0], pick=_level_and_pick(character, own[:1], after)[1])
        if not casting and (paid := matching(name, (each.entry for each in character.resources))):
            return _spend_one(session, paid[0].key)
        if not casting and (
            pool := next((p for p in session.pools(PoolKind.USES) if fold(p.name) == fold(name)), None)
        ):
            return _spend_one(session, pool.key)
        raise
    started = effects.started_by(character, use)
    named = matching(after, started) if len(started) > 1 else []
    after, pick = ("", "") if named else _level_and_pick(character, started, after)
    options = UseOptions(rolls_dice=False, pick=pick, effect=next(iter(named), None))
    payment, short = paying.usual_way(session, use, slots_first=casting)
    if after and not after.isdecimal() and any(effect.switch.form for effect in started):
        options = replace(options, form=_creature(character, after))
    elif after and using.slot_rule(character, use):
        sign = -1 if after.startswith("-") else 1
        options = replace(
            options, slots=tuple(sign * _number(step, level) for level in after.removeprefix("-").split("+"))
        )
    elif after and payment and payment.open_cost:
        payment, short = payment.with_amount(max(1, _number(step, after))), ""
    elif after:
        level = _number(step, after)
        slots = [
            payment
            for payment in paying.payments(session, use)
            if level and (payment.cast_at or use.level) == level and (payment.slot or Tag.FROM_ITEM in use.tags)
        ]
        if not slots:
            too_low = use.level and level < use.level
            raise RefusedError(
                f"{use.name} needs a slot of level {use.level} or higher."
                if too_low
                else f"You have no slot of level {level} for {use.name}."
            )
        payment, short = min(slots, key=lambda each: bool(paying.shortfall(session, use, each))), ""
    if short:
        raise RefusedError(short)
    return using.use_it(session, use, roller, replace(options, payment=payment))


def _spend_one(session: PlaySession, key: str) -> PlaySession:
    """Spend one point of a pool that has no action of its own, such as ki."""
    pool = next(
        pool for pool in session.pools(PoolKind.USES) if key in (pool.key, pool.resource and pool.resource.entry.key)
    )
    if not (left := session.left(pool)):
        raise RefusedError(f"You have no {pool.name} left.")
    return counting.set_left(session, pool, left - 1)
