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
from nimblebuilder.play.dice.rolls import Outcome, Purpose, Roll, Roller, as_healing, make_check, roll_dice, roll_use
from nimblebuilder.play.paying import Payment
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.turn import Turn, TurnStep, cost_in_words
from nimblebuilder.rules import Character, weapon_rank
from nimblebuilder.rules.effect_sources import why_not_form
from nimblebuilder.rules.records import Regaining
from nimblebuilder.rules.uses import Use

ROUND = 6
MAX_ROLLS = 20


@dataclass(frozen=True)
class UseOptions:
    """How the player wants it done. What they leave unsaid is done in the usual way.

    `slots` are the levels to regain or, in a trade, the one to buy or (below 0) to sell. `stacks` is advantage.
    """

    way: Payment | None = None
    feet: int | None = None
    stacks: int = 0
    extra: int = 0  # what helps a check
    strikes: int | None = None
    both_hands: bool = False
    untimed: bool = False
    weapon: Use | None = None  # for what makes an attack with another use
    effect: Entry | None = None
    form: Entry | None = None  # the creature that the effect turns them into
    on_another: bool = False
    slots: tuple[int, ...] | None = None
    overrule: bool = False
    rolls_dice: bool = True


@dataclass(frozen=True)
class Plan:
    """What would happen. `now` is the use as it would be: at the slot's level, and at this point of the turn."""

    now: Use
    way: Payment | None
    step: TurnStep


def usable(character: Character) -> tuple[Use, ...]:
    return (*character.uses, *character.other_uses, *character.alternatives)


def same_use(character: Character, use: Use) -> Use:
    """As another resolving of the character has it."""
    like = (other for other in usable(character) if other.key == use.key)
    return next((other for other in like if other.effect.ability == use.effect.ability), use)


def plan(table: PlaySession, use: Use, wish: UseOptions = UseOptions()) -> Plan:
    use = (wish.both_hands and use.two_handed) or use
    way, short = (wish.way, paying.shortfall(table, use, wish.way)) if wish.way else paying.usual_way(table, use)
    short = short or paying.out_of_ammunition(table, use)
    slot = way and way.slot
    now = use.raised_to(way.cast_at) if way and way.cast_at not in (0, use.level) else use
    tags = {Tag.SLOT_SPENT} if slot else set()
    if (turn := table.turn) is None or _is_untimed(wish, way):
        now = now.during((), tags)
        attacks = now.strikes if Tag.ATTACK_ROLL in now.tags else 0
        refused = next(iter(now.refusals(in_a_turn=False)), None)
        step = TurnStep(use.name, disadvantage=now.find(UseStat.DISADVANTAGE) or 0, refused=refused, attacks=attacks)
    else:
        turn = turn.following(table.player.allowance) if turn.is_left_by(use) else turn
        now = now.during(turn.history, tags)
        step = turn.price(table.player.allowance, now, wish.feet)
    return Plan(now, way, replace(step, refused=short, borrowed=0) if short and not step.refused else step)


def _is_untimed(wish: UseOptions, way: Payment | None) -> bool:
    """To choose a ritual shows that this is no fight."""
    return wish.untimed or bool(way and way.ritual and wish.way)


def count_turns(table: PlaySession, on: bool) -> PlaySession:
    return replace(table, turn=Turn() if on else None)


def roll(table: PlaySession, check: Check, roller: Roller, stacks: int = 0, extra: int = 0) -> PlaySession:
    character = table.character
    rolled = make_check(character, check, stacks, roller, extra)
    table = table.noted(check.name, _meaning(rolled), rolls=(replace(rolled, label="Total"),))
    return effects.after_roll(table, check.tags)


def _meaning(rolled: Roll) -> str:
    return rolled.band.text if rolled.band else ""


def end_turn(table: PlaySession, roller: Roller) -> PlaySession:
    table = start_turn(table, roller) if table.turn and table.turn.over else table
    return replace(table, turn=table.turn and table.turn.ended(table.player.allowance))


def start_turn(table: PlaySession, roller: Roller) -> PlaySession:
    """Begin the character's next turn: effects run down by a round, and what comes back each turn does."""
    if table.turn is None:
        return table
    turn = table.turn.following(table.player.allowance)
    table = effects.after_time(replace(table, turn=turn).noted(f"Turn {turn.number}"), ROUND)
    table = regaining.recharge(table, roller)
    for each in table.character.regains(Moment.TURN):
        table = regaining.regain(table, each, roller)
    return table


def while_dying(table: PlaySession, step: Callable[[PlaySession], PlaySession], roller: Roller) -> PlaySession:
    """Where it takes several rolls to live or die, each is one turn."""
    dying = table.character.dying
    if table.turn is None or dying is None or dying.passes < 2:
        return step(table)
    table = step(start_turn(table, roller) if table.turn.over else table)
    return table if table.hp else end_turn(table, roller)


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


def own_stacks(use: Use) -> int:
    return (use.find(UseStat.ROLL_ADVANTAGE) or 0) - (use.find(UseStat.DISADVANTAGE) or 0)


def switch_on_own(table: PlaySession, effect: Entry, roller: Roller) -> PlaySession:
    """One that takes no action is still done on one's own turn, so it starts the next."""
    return effects.switch_on(start_turn(table, roller) if table.turn and table.turn.over else table, effect)


def regains_on_use(character: Character, use: Use) -> list[Regaining]:
    """A rule for a rest acts when its feature is used, if that has limited uses."""
    limited = character.resource_of(use.belongs_to)
    return [each for each in use.regains() if each.rule.on == Moment.USE or (limited and each.rule.on != Moment.TURN)]


def gives_hp(character: Character, use: Use) -> bool:
    """From a thing that could as well be given to someone else."""
    gives = any(each.rule.what in (Regained.HP, Regained.TEMP_HP) for each in regains_on_use(character, use))
    return gives and use.entry.kind == Kind.ITEM


def slot_rule(character: Character, use: Use) -> Regaining | None:
    """The rule for which the player is asked about slots, if it has one."""
    return next((each for each in regains_on_use(character, use) if each.rule.what == Regained.SLOTS), None)


def use_it(table: PlaySession, use: Use, roller: Roller, wish: UseOptions = UseOptions()) -> PlaySession:
    """Raises `RefusedError`, unless the wish is to overrule."""
    if table.turn and table.turn.is_left_by(use) and not _is_untimed(wish, wish.way):
        table = start_turn(table, roller)
    use = same_use(table.character, use)
    planned = plan(table, use, wish)
    now, way, step = planned.now, planned.way or Payment(), planned.step
    started = effects.started_by(table.character, use)
    if wish.form and not step.refused:
        reasons = [why_not_form(table.character, effect, wish.form) for effect in started if effect.switch.form]
        step = replace(step, refused=min(reasons, key=len, default=f"{use.name} turns you into nothing.") or None)
    if step.refused and not wish.overrule:
        raise RefusedError(step.refused)
    character, allowance = table.character, table.player.allowance
    step = replace(step, attacks=min(step.attacks, wish.strikes or step.attacks))
    weapon = same_use(character, wish.weapon) if wish.weapon else next(iter(weapons_for(character, use)), None)
    rolled, rolling = (
        (weapon, replace(wish, strikes=1, stacks=wish.stacks + own_stacks(now))) if weapon else (now, wish)
    )
    rolls = _rolls(table, rolled, way, rolling, roller) if wish.rolls_dice else ()
    counted = table.turn is not None and not _is_untimed(wish, way) and now.takes.type is not None
    if counted and table.turn:
        marks = {Tag.ROLLED_TWICE} if any(each.twice for each in rolls) else set()
        table = replace(table, turn=table.turn.after(allowance, now, step, marks))
    words = ", ".join(cost_in_words(step, allowance.unit if counted else ""))
    title = f"{use.name} at level {now.level}" if now.level and now.level != use.level else use.name
    table = table.noted(
        f"{title}, as a ritual" if way.ritual else title,
        f"Overruled: {step.refused}" if step.refused else "",
        words and f"{words[0].upper()}{words[1:]}.",
        f"With {weapon.name}." if weapon and weapon.entry is not use.entry else "",
        _save_line(character, now),
        _in_all(now, rolls),
        *(_meaning(each) for each in rolls),
        rolls=rolls,
        use=rolled,
    )
    given = regains_on_use(character, now)
    table = effects.after_roll(table, rolled.tags) if rolls else table
    table = _start(paying.pay(table, use, way, step.attacks), now, started, wish)
    table = companions.after_summoning(table, now)
    for each in given:
        table = _regain(table, each, wish, roller)
    return table


def _in_all(use: Use, rolls: tuple[Roll, ...]) -> str:
    if not (rolls and Tag.ONE_ROLL in use.tags and use.strikes > 1):
        return ""
    return f"That is for each of {use.strikes}: {use.strikes * rolls[0].total} in all."


def _save_line(character: Character, use: Use) -> str:
    ability = character.entry(use.effect.save) if use.effect.save else None
    return f"DC {use.find(UseStat.DC)} {ability.short_name} save." if ability and use.find(UseStat.DC) else ""


def _rolls(table: PlaySession, use: Use, way: Payment, wish: UseOptions, roller: Roller) -> tuple[Roll, ...]:
    character = table.character
    if use.entry.kind == Kind.SPELL and use.level is None and (check := casting_check(character)):
        return (make_check(character, check, wish.stacks, roller, wish.extra),)
    if use.action and use.action.makes:
        own = {other.written_name.lower(): other for other in character.uses if other.entry is use.entry}
        made = [own[name] for name, count in use.action.makes.items() if name in own for _ in range(count)][:MAX_ROLLS]
        stacks = (
            wish.stacks
            - (use.find(UseStat.DISADVANTAGE) or 0)
            + (same_use(character, use).find(UseStat.DISADVANTAGE) or 0)
        )
        rolled = ((each, roll) for each in made for roll in roll_use(character, each, stacks, roller, False))
        return tuple(
            roll if roll.purpose == Purpose.TO_HIT else replace(roll, label=each.name) for each, roll in rolled
        )
    if Tag.HEAL in use.tags and not use.heal and way.costs:
        return (as_healing(Roll("", (), way.costs[0].amount or 1)),)  # it heals what it spends
    if effects.started_by(character, use) and not (use.effect.attack or use.effect.save or use.heal):
        return ()  # its dice are what the effect adds later
    times = 1 if Tag.ONE_ROLL in use.tags else min(wish.strikes or use.strikes, MAX_ROLLS)
    on_a_crit = Tag.AFTER_HIT in use.tags and hit_critically(table)
    rolls: list[Roll] = []
    for swing in range(times):
        if swing == 1 and (later := effects.after_roll(table, use.tags)) is not table:
            use = plan(later, same_use(later.character, use), wish).now
        now = use.after({Tag.ROLLED_TWICE}) if any(roll.twice for roll in rolls) else use
        rolls += roll_use(character, now, wish.stacks, roller, on_a_crit)
    return tuple(rolls)


def hit_critically(table: PlaySession) -> bool:
    """Whether the latest attack did, with any of its swings."""
    attacks = (note for note in reversed(table.log) if note.use and Tag.ATTACK_ROLL in note.use.tags)
    return next((any(roll.outcome == Outcome.CRIT for roll in note.rolls) for note in attacks), False)


def _start(table: PlaySession, use: Use, started: list[Entry], wish: UseOptions) -> PlaySession:
    spell = use.entry if use.entry.kind == Kind.SPELL and not use.action else None
    level, concentrates = max(1, use.level or 1), bool(spell and spell.spell.needs_concentration)
    if spell and concentrates:
        table = effects.lose_concentration(table)
        seconds = effects.seconds_of(next((e for e in started if e.switch.lasts_at), spell), spell, level)
        table = table.with_state(replace(table.state, concentration=Ongoing(spell.key, level, seconds)))
    effect = wish.effect or (started[0] if len(started) == 1 else None)
    form = effect and effect.switch.form and (wish.form or forms.only_form(table.character, effect))
    if effect and effect.switch.form and not (form or wish.on_another):
        return table.adding(f"If it is on you, switch on {effect.name} with a form.")
    if effect and not wish.on_another:
        ongoing = Ongoing(effect.key, level, effects.seconds_of(effect, spell, level), concentrates)
        return effects.begin(table.adding(f"{effect.name} is on."), effect, ongoing, form or None)
    if started and not wish.on_another:
        table = table.adding(f"If it is on you, switch on one of: {', '.join(entry.name for entry in started)}.")
    return table.adding("You are concentrating on it." if concentrates else "")


def _regain(table: PlaySession, each: Regaining, wish: UseOptions, roller: Roller) -> PlaySession:
    if wish.on_another:
        return table.adding(rolls=(roll_dice("For them", each.amount, roller),) if each.amount else ())
    if each.rule.prices:
        return regaining.trade(table, each, wish.slots[0], wish.overrule) if wish.slots else table
    if each.rule.what != Regained.SLOTS:
        return regaining.regain(table, each, roller, wish.rolls_dice)
    levels = regaining.highest_slots(table, each) if wish.slots is None else list(wish.slots)
    if not wish.overrule:
        regaining.check_slots(table, each, levels)
    return regaining.with_slots(table, levels)
