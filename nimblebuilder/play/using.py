"""Use an attack, spell, feature or item: pay its time and its price, roll it, and start what it starts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from nimblebuilder.builds.play_state import Ongoing
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.play import Moment, Regained
from nimblebuilder.model.words import Kind, Tag, UseStat
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.play import companions, effects, forms, paying, regaining
from nimblebuilder.play.dice.checks import Check, casting_check
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import Purpose, Roll, Roller, as_healing, make_check, roll_dice, roll_use
from nimblebuilder.play.paying import Payment
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.turn import Turn, TurnStep, cost_in_words
from nimblebuilder.rules import Character, weapon_rank
from nimblebuilder.rules.effect_sources import why_not_form
from nimblebuilder.rules.records import Regaining, Situation
from nimblebuilder.rules.uses import Use

ROUND = 6
MAX_ROLLS = 20


@dataclass(frozen=True)
class UseOptions:
    """How the player wants it done. What they leave unsaid is done in the usual way.

    `slots` are the levels to regain or, in a trade, the one to buy or (below 0) to sell. `stacks` is advantage.
    """

    payment: Payment | None = None
    feet: int | None = None
    stacks: int = 0
    extra: int = 0  # what helps a check
    strikes: int | None = None
    both_hands: bool = False
    untimed: bool = False
    weapon: Use | None = None  # for what makes an attack with another use
    effect: Entry | None = None
    form: Entry | None = None  # the creature that the effect turns them into
    pick: str = ""  # the key of what the effect is put on, or its target's name
    situations: tuple[Situation, ...] | None = None  # unless they say, it is aimed at their effects' targets
    on_another: bool = False
    slots: tuple[int, ...] | None = None
    overrule: bool = False
    rolls_dice: bool = True


@dataclass(frozen=True)
class Plan:
    """What would happen. `now` is the use as it would be: at the slot's level, and at this point of the turn."""

    now: Use
    payment: Payment | None
    step: TurnStep


def usable(character: Character) -> tuple[Use, ...]:
    return (*character.uses, *character.other_uses, *character.alternatives)


def same_use(character: Character, use: Use) -> Use:
    """The same use, found again in a character that has been resolved anew."""
    like = (other for other in usable(character) if other.key == use.key)
    return next((other for other in like if other.effect.ability == use.effect.ability), use)


def plan(session: PlaySession, use: Use, options: UseOptions = UseOptions()) -> Plan:
    """What the use would cost and how it would be paid for, without taking the step."""
    use = in_situations((options.both_hands and use.two_handed) or use, options)
    payment, short = (
        (options.payment, paying.shortfall(session, use, options.payment))
        if options.payment
        else paying.usual_way(session, use)
    )
    short = short or paying.out_of_ammunition(session, use)
    slot = payment and payment.slot
    now = use.raised_to(payment.cast_at) if payment and payment.cast_at not in (0, use.level) else use
    tags = {Tag.SLOT_SPENT} if slot else set()
    if (turn := session.turn) is None or _is_untimed(options, payment):
        now = now.during((), tags)
        attacks = now.strikes if Tag.ATTACK_ROLL in now.tags else 0
        refused = next(iter(now.refusals(in_a_turn=False)), None)
        step = TurnStep(use.name, disadvantage=now.find(UseStat.DISADVANTAGE) or 0, refused=refused, attacks=attacks)
    else:
        turn = turn.following(session.cache.allowance) if turn.is_left_by(use) else turn
        now = now.during(turn.history, tags)
        step = turn.price(session.cache.allowance, now, options.feet)
    return Plan(now, payment, replace(step, refused=short, borrowed=0) if short and not step.refused else step)


def in_situations(use: Use, options: UseOptions) -> Use:
    return use.within(_cases(use, options))


def _cases(use: Use, options: UseOptions) -> tuple[Situation, ...]:
    if options.situations is None:
        return tuple(each for each in use.situations if each.is_a_target)
    return options.situations


def _is_untimed(options: UseOptions, payment: Payment | None) -> bool:
    """To choose a ritual shows that this is no fight."""
    return options.untimed or bool(payment and payment.ritual and options.payment)


def count_turns(session: PlaySession, on: bool) -> PlaySession:
    return replace(session, turn=Turn() if on else None)


def roll(session: PlaySession, check: Check, roller: Roller, stacks: int = 0, extra: int = 0) -> PlaySession:
    character = session.character
    rolled = make_check(character, check, stacks, roller, extra)
    session = session.noted(check.name, _meaning(rolled), rolls=(replace(rolled, label="Total"),))
    return effects.after_roll(session, check.tags)


def _meaning(rolled: Roll) -> str:
    return rolled.band.text if rolled.band else ""


def end_turn(session: PlaySession, roller: Roller) -> PlaySession:
    session = start_turn(session, roller) if session.turn and session.turn.over else session
    return replace(session, turn=session.turn and session.turn.ended(session.cache.allowance))


def start_turn(session: PlaySession, roller: Roller) -> PlaySession:
    """Begin the character's next turn: effects run down by a round, and what comes back each turn does."""
    if session.turn is None:
        return session
    turn = session.turn.following(session.cache.allowance)
    session = effects.after_time(replace(session, turn=turn).noted(f"Turn {turn.number}"), ROUND)
    session = regaining.recharge(session, roller)
    for each in session.character.regains(Moment.TURN):
        session = regaining.regain(session, each, roller)
    return session


def while_dying(session: PlaySession, step: Callable[[PlaySession], PlaySession], roller: Roller) -> PlaySession:
    """Where it takes several rolls to live or die, each is one turn."""
    dying = session.character.dying
    if session.turn is None or dying is None or dying.passes < 2:
        return step(session)
    session = step(start_turn(session, roller) if session.turn.over else session)
    return session if session.hp else end_turn(session, roller)


def weapons_for(character: Character, use: Use) -> list[Use]:
    """The attacks that a use can be made with, if it has none of its own. The hardest hitting is first."""
    if Tag.MAKES_ATTACK in use.tags and not use.action:
        own = (*character.attacks, *character.alternatives)
        return [attack for attack in own if attack.entry is use.entry and attack.action]
    melee = (
        attack
        for attack in character.attacks
        if attack.takes.type == ActionType.ATTACK and attack.effect.attack == "melee"
    )
    found = list(melee) if Tag.MELEE_STRIKE in use.tags else []
    return sorted(found, key=weapon_rank)


def attacks_made(character: Character, use: Use) -> list[Use]:
    """Those of a Multiattack, each as often as it is made."""
    if not (use.action and use.action.makes):
        return []
    own = {other.written_name.lower(): other for other in character.uses if other.entry is use.entry}
    return [own[name] for name, count in use.action.makes.items() if name in own for _ in range(count)][:MAX_ROLLS]


def own_stacks(use: Use) -> int:
    return (use.find(UseStat.ROLL_ADVANTAGE) or 0) - (use.find(UseStat.DISADVANTAGE) or 0)


def switch_on_own(session: PlaySession, effect: Entry, roller: Roller, pick: str = "") -> PlaySession:
    """Start one of the character's own effects.

    One that takes no action is still done on one's own turn, so it starts the next.
    """
    session = start_turn(session, roller) if session.turn and session.turn.over else session
    return effects.switch_on(session, effect, pick=pick)


def regains_on_use(character: Character, use: Use) -> list[Regaining]:
    """A rule for a rest acts when its feature is used, if that has limited uses."""
    limited = character.resource_of(use.belongs_to)
    return [each for each in use.regains() if each.rule.on == Moment.USE or (limited and each.rule.on != Moment.TURN)]


def gives_hp(character: Character, use: Use) -> bool:
    """Whether it heals, and comes from an item that could as well be given to someone else."""
    gives = any(each.rule.what in (Regained.HP, Regained.TEMP_HP) for each in regains_on_use(character, use))
    return gives and use.entry.kind == Kind.ITEM


def slot_rule(character: Character, use: Use) -> Regaining | None:
    """The rule for which the player is asked about slots, if it has one."""
    return next((each for each in regains_on_use(character, use) if each.rule.what == Regained.SLOTS), None)


def use_it(session: PlaySession, use: Use, roller: Roller, options: UseOptions = UseOptions()) -> PlaySession:
    """Pay for a use, roll it, and start its effects. Raises `RefusedError`, unless the options say to overrule."""
    if session.turn and session.turn.is_left_by(use) and not _is_untimed(options, options.payment):
        session = start_turn(session, roller)
    use = same_use(session.character, use)
    planned = plan(session, use, options)
    now, payment, step = planned.now, planned.payment or Payment(), planned.step
    started = effects.started_by(session.character, use)
    if options.form and not step.refused:
        reasons = [why_not_form(session.character, effect, options.form) for effect in started if effect.switch.form]
        step = replace(step, refused=min(reasons, key=len, default=f"{use.name} turns you into nothing.") or None)
    if step.refused and not options.overrule:
        raise RefusedError(step.refused)
    character, allowance = session.character, session.cache.allowance
    step = replace(step, attacks=min(step.attacks, options.strikes or step.attacks))
    weapon = same_use(character, options.weapon) if options.weapon else next(iter(weapons_for(character, use)), None)
    rolled, rolling = (
        (in_situations(weapon, options), replace(options, strikes=1, stacks=options.stacks + own_stacks(now)))
        if weapon
        else (now, options)
    )
    rolls = _rolls(session, rolled, payment, rolling, roller) if options.rolls_dice else ()
    counted = session.turn is not None and not _is_untimed(options, payment) and now.takes.type is not None
    if counted and session.turn:
        marks = {Tag.ROLLED_TWICE} if any(each.twice for each in rolls) else set()
        session = replace(session, turn=session.turn.after(allowance, now, step, marks))
    words = ", ".join(cost_in_words(step, allowance.unit if counted else ""))
    title = f"{use.name} at level {now.level}" if now.level and now.level != use.level else use.name
    session = session.noted(
        f"{title}, as a ritual" if payment.ritual else title,
        f"Overruled: {step.refused}" if step.refused else "",
        words and f"{words[0].upper()}{words[1:]}.",
        f"With {weapon.name}." if weapon and weapon.entry is not use.entry else "",
        *(f"{each.words[:1].upper()}{each.words[1:]}: {each.source.name}." for each in _cases(use, options)),
        "" if _dice_come_later(character, use) else _save_line(character, now),
        _in_all(now, rolls),
        _new_total(session, now, rolls) if options.rolls_dice else _left_to_roll(now),
        *(_meaning(each) for each in rolls),
        rolls=rolls,
        use=rolled,
    )
    given = regains_on_use(character, now)
    session = effects.after_roll(session, rolled.tags) if rolls else session
    session = _start(paying.pay(session, use, payment, step.attacks), now, started, options, rolls)
    session = companions.after_summoning(session, now)
    for effect in effects_ended_by(character, use):
        session = effects.ending(session, session.state.without(effect.key))
    if use.action and Tag.ENDS_CONCENTRATION in (use.effect.tags or ()):
        session = effects.lose_concentration(session)
    for each in given:
        is_for_them = options.on_another and (each.source.key == now.belongs_to.key or not each.rule.applies_to)
        session = _regain(session, each, replace(options, on_another=is_for_them), roller)
    return session


def _in_all(use: Use, rolls: tuple[Roll, ...]) -> str:
    if not (rolls and Tag.ONE_ROLL in use.tags and use.strikes > 1):
        return ""
    return f"That is for each of {use.strikes}: {use.strikes * rolls[0].total} in all."


def _new_total(session: PlaySession, use: Use, rolls: tuple[Roll, ...]) -> str:
    """Of the latest roll to hit, check or save, once this use's dice are added to it."""
    latest = session.log[-1] if session.log and rolls and Tag.ADDS_TO_ROLL in use.tags else None
    if latest is None:
        return ""
    before = [roll for roll in latest.rolls if latest.use is None or roll.purpose == Purpose.TO_HIT]
    return f"That makes {latest.title} {before[-1].total + rolls[-1].total}." if before else ""


def _left_to_roll(use: Use) -> str:
    if Tag.AFTER_HIT in use.tags and use.damage:
        return f"Add {use.damage} to the hit's damage."
    if use.other_dice and Tag.ADDS_TO_ROLL in use.tags:
        return f"Add {use.other_dice} to the roll."
    return f"Roll {use.other_dice}." if use.other_dice else ""


def _save_line(character: Character, use: Use) -> str:
    ability = character.entry(use.effect.save) if use.effect.save else None
    return f"DC {use.find(UseStat.DC)} {ability.short_name} save." if ability and use.find(UseStat.DC) else ""


def _rolls(session: PlaySession, use: Use, payment: Payment, options: UseOptions, roller: Roller) -> tuple[Roll, ...]:
    """All that is rolled for one use. A multiattack rolls each attack that it makes."""
    character = session.character
    if use.entry.kind == Kind.SPELL and use.level is None and (check := casting_check(character)):
        return (make_check(character, check, options.stacks, roller, options.extra),)
    if use.action and use.action.makes:
        made = attacks_made(character, use)
        stacks = (
            options.stacks
            - (use.find(UseStat.DISADVANTAGE) or 0)
            + (same_use(character, use).find(UseStat.DISADVANTAGE) or 0)
        )
        rolled = ((each, roll) for each in made for roll in roll_use(character, each, stacks, roller, False))
        return tuple(
            roll if roll.purpose == Purpose.TO_HIT else replace(roll, label=each.name) for each, roll in rolled
        )
    if other := use.other_dice:
        own_rolls = () if use.damage is None and use.heal is None else roll_use(character, use, options.stacks, roller)
        return (*own_rolls, roll_dice("Rolled", other, roller))
    if Tag.HEAL in use.tags and not use.heal and payment.costs:
        return (as_healing(Roll("", (), payment.costs[0].amount or 1)),)  # it heals what it spends
    if rolls_later(character, use):
        return ()
    times = 1 if Tag.ONE_ROLL in use.tags else min(options.strikes or use.strikes, MAX_ROLLS)
    on_a_crit = Tag.AFTER_HIT in use.tags and hit_critically(session)
    rolls: list[Roll] = []
    for swing in range(times):
        if swing == 1 and (later := effects.after_roll(session, use.tags)) is not session:
            use = plan(later, same_use(later.character, use), options).now
        now = use.after({Tag.ROLLED_TWICE}) if any(roll.twice for roll in rolls) else use
        rolls += roll_use(character, now, options.stacks, roller, on_a_crit)
    return tuple(rolls)


def rolls_later(character: Character, use: Use) -> bool:
    """Its dice are what its effect adds to other rolls."""
    has_no_own = bool(effects.started_by(character, use)) and not _has_a_roll_of_its_own(use)
    return has_no_own or _dice_come_later(character, use)


def concentrates_on(use: Use) -> bool:
    """An action with the tag is concentrated on as a spell is."""
    if use.action:
        return Tag.CONCENTRATION in (use.effect.tags or ())
    return use.entry.kind == Kind.SPELL and use.entry.spell.needs_concentration


def seconds_of_concentration(use: Use, started: list[Entry]) -> int | None:
    lasting = next((effect for effect in started if effect.switch.lasts_at or use.action), use.entry)
    return effects.seconds_of(lasting, use.entry, max(1, use.level or 1))


def effects_ended_by(character: Character, use: Use) -> list[Entry]:
    if Tag.ENDS_ITS_EFFECT not in use.tags:
        return []
    return [use.entry] if use.entry in character.switched_on else [*filter(use.entry.starts, character.switched_on)]


def _dice_come_later(character: Character, use: Use) -> bool:
    return not use.action and any(Tag.DICE_COME_LATER in effect.tags for effect in effects.started_by(character, use))


def _has_a_roll_of_its_own(use: Use) -> bool:
    return bool(use.effect.attack or use.effect.save or use.heal or Tag.AFTER_HIT in use.tags)


def hit_critically(session: PlaySession) -> bool:
    """Whether the latest attack did, with any of its swings."""
    attacks = (note for note in reversed(session.log) if note.use and Tag.ATTACK_ROLL in note.use.tags)
    return next((any(roll.outcome == Outcome.CRIT for roll in note.rolls) for note in attacks), False)


def _start(
    session: PlaySession, use: Use, started: list[Entry], options: UseOptions, rolls: tuple[Roll, ...]
) -> PlaySession:
    level, concentrates = max(1, use.level or 1), concentrates_on(use)
    spell = use.entry if concentrates or (use.entry.kind == Kind.SPELL and not use.action) else None
    if concentrates:
        session = effects.lose_concentration(session)
        held = Ongoing(use.entry.key, level, seconds_of_concentration(use, started))
        session = session.with_state(replace(session.state, concentration=held))
    effect = options.effect or (started[0] if len(started) == 1 else None)
    form = effect and effect.switch.form and (options.form or forms.only_form(session.character, effect))
    if effect and effect.switch.form and not (form or options.on_another):
        return session.adding(f"If it is on you, switch on {effect.name} with a form.")
    if effect and not options.on_another:
        seconds = effects.seconds_of(effect, spell, level)
        if Tag.LEVEL_IS_ROLL in effect.tags and rolls:
            level = max(1, min(rolls[-1].total, effect.switch.levels))
        elif Tag.LEVEL_IS_ROLL in effect.tags:
            session = session.adding(f"Set the level of {effect.name} to your roll.")
        ongoing = Ongoing(effect.key, level, seconds, concentrates, pick=options.pick)
        return effects.begin(session.adding(f"{effect.name} is on."), effect, ongoing, form or None)
    if started and not options.on_another:
        session = session.adding(f"If it is on you, switch on one of: {', '.join(entry.name for entry in started)}.")
    return session.adding("You are concentrating on it." if concentrates else "")


def _regain(session: PlaySession, each: Regaining, options: UseOptions, roller: Roller) -> PlaySession:
    if options.on_another:
        return session.adding(rolls=(roll_dice("For them", each.amount, roller),) if each.amount else ())
    if each.rule.prices:
        return regaining.trade(session, each, options.slots[0], options.overrule) if options.slots else session
    if each.rule.what != Regained.SLOTS:
        return regaining.regain(session, each, roller, options.rolls_dice)
    levels = regaining.highest_slots(session, each) if options.slots is None else list(options.slots)
    if not options.overrule:
        regaining.check_slots(session, each, levels)
    return regaining.with_slots(session, levels)
