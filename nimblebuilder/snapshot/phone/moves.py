"""One use's numbers, as `play.using` would pay and roll them."""

from __future__ import annotations

from collections.abc import Callable, Set
from typing import Literal

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play import effects, following, paying, using
from nimblebuilder.play.dice.checks import Check, casting_check
from nimblebuilder.play.dice.odds import crit_dice, crit_extra, primary_dice
from nimblebuilder.play.dice.rolls import added_to_a_crit, for_added_dice
from nimblebuilder.play.dice.weights import Rerolls
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.turn import Turn
from nimblebuilder.rules import Character
from nimblebuilder.rules.effect_sources import known_forms
from nimblebuilder.rules.uses import Use
from nimblebuilder.snapshot.phone.gains import gains_of
from nimblebuilder.snapshot.phone.records import Concentration, Move, Rider, Stacks, Swing, Throw

MAX_FORMS = 8


def deed_id(use: Use) -> str:
    return f"{use.key} {use.effect.ability or ''}".strip()


def check_id(check: Check) -> str:
    return f"{check.stat} {check.name}"


def switch_id(character: Character, effect: Entry, level: int = 0, form: Entry | None = None) -> str:
    """An effect that is the same at every level has one switch."""
    levels = effects.level_range(character, effect)
    return f"{effect.key}@{form.key if form else max(levels[0], min(levels[-1], level))}"


def forms_of(character: Character, effect: Entry) -> list[Entry]:
    return [form for form in known_forms(character, effect) if form.key not in character.build.sheet.hidden][:MAX_FORMS]


def stacks_of(use: Use) -> Stacks:
    extra = max(0, use.find(UseStat.ADVANTAGE_DICE) or 0) if Tag.ATTACK_ROLL in use.tags else 0
    return Stacks(use.find(UseStat.ROLL_ADVANTAGE) or 0, use.find(UseStat.DISADVANTAGE) or 0, extra)


def spent_by(character: Character, tags: Set[str]) -> dict[str, bool]:
    return {effect.key: True for effect in effects.spent_by_a_roll(character, tags)}


class Mover:
    """Makes the moves of one use. What the turn cannot change is worked out once."""

    def __init__(self, session: PlaySession, use: Use, step: Callable[[Set[str]], str]) -> None:
        self._session, self._use, self._step = session, use, step
        character = self._character = session.character
        self._started = [
            each for each in effects.started_by(character, use) if each.key not in session.build.sheet.hidden
        ]
        self._rolls_later = using.rolls_later(character, use)
        self.weapons = using.weapons_for(character, use)
        self._riders = self._riders_of(next(iter(self.weapons), use))
        self._starts_turn = Turn(over=True).is_left_by(use)
        self._fires = item.key if (item := paying.ammunition(session, use)[1]) else ""

    def move(self, now: Use, weapon: Use | None = None) -> Move:
        """`now` is the use at some level and at some point of the turn."""
        character, use = self._character, self._use
        always = next(iter(now.refusals(in_a_turn=False)), "")
        weapon = weapon or next(iter(self.weapons), None)
        check = casting_check(character) if use.entry.kind == Kind.SPELL and use.level is None else None
        save, blocks = character.entry(use.effect.save or ""), now.added_to(UseStat.DAMAGE_BLOCKED)
        ends = [effect.key for effect in using.effects_ended_by(character, use)]
        return Move(
            cost=max(0, now.find(UseStat.COST) or 0),
            feet=now.find(UseStat.FEET) or 0,
            gains_time=now.find(UseStat.GAINS) or 0,
            gains_feet=now.find(UseStat.GAINS_FEET) or 0,
            takes=now.takes.type or "",
            is_timed=now.takes.type is not None,
            is_reaction=Tag.REACTION in now.tags,
            starts_turn=self._starts_turn,
            step=self._step(now.tags),
            refused=always,
            refused_in_a_turn="" if always else next(iter(now.refusals()), ""),
            level=now.level or 0,
            dc=(now.find(UseStat.DC) or 0) if save else 0,
            save=save.short_name if save else "",
            target_advantage=now.find(UseStat.TARGET_ADVANTAGE) or 0,
            strikes=1 if weapon else min(now.strikes, using.MAX_ROLLS),
            rolls_once=Tag.ONE_ROLL in now.tags,
            swing=self._swing(weapon, using.own_stacks(now))
            if weapon
            else None
            if self._rolls_later
            else self._swing(now),
            makes=[*map(deed_id, using.attacks_made(character, use))],
            check=check_id(check) if check else "",
            other_dice=Throw.of(dice) if (dice := now.other_dice) else None,
            heals_what_it_spends=Tag.HEAL in now.tags and not now.heal,
            blocks=Throw.of(blocks) if blocks.highest > 0 else None,
            halves=bool(now.find(UseStat.DAMAGE_HALVED)),
            starts=self._starts(now.level or 0),
            for_others=self._is_for_others(),
            ends=dict.fromkeys(ends, True),
            concentration=self._concentration(now),
            gains=gains_of(self._session, using.regains_on_use(character, now)),
            fires=self._fires if Tag.ATTACK_ROLL in now.tags else "",
        )

    def _swing(self, use: Use, lent: int = 0) -> Swing | None:
        character, dice = self._character, use.damage or use.heal
        kind: Literal["primary", "own", "added", "healing"]
        if use.rolls_primary_die:
            kind, dice, crit = "primary", primary_dice(use), crit_extra(use)
        elif dice is None and use.to_hit is None:
            return None
        elif not use.damage:
            kind, crit = "healing", Dice()
        elif use.to_hit is None and use.tags & {Tag.AFTER_HIT, Tag.AUTO_HIT}:
            kind, crit = "added", added_to_a_crit(character, use.damage)
        else:
            kind, crit = "own", crit_dice(use) if use.to_hit is not None else Dice()
        to_hit = None if use.to_hit is None else Throw.added(Dice(flat=use.to_hit) + use.dice_for(UseStat.TO_HIT))
        return Swing(
            kind=kind,
            dice=Throw.of(dice) if dice else None,
            on_a_crit=Throw.of(crit),
            deals_damage=bool(use.damage),
            damage_type=use.damage_type,
            to_hit=to_hit,
            crits_from=use.find(UseStat.CRITS if kind == "primary" else UseStat.CRIT_RANGE) or 0,
            at_least=use.find(UseStat.ROLL_AT_LEAST) or 0,
            stacks=stacks_of(use),
            lent=lent,
            rerolls=Rerolls.of(use),
            added_rerolls=for_added_dice(use),
            is_attack=Tag.ATTACK_ROLL in use.tags,
            follows_a_hit=Tag.AFTER_HIT in use.tags,
            riders=self._riders,
            spends=spent_by(character, use.tags),
        )

    def _riders_of(self, attack: Use) -> dict[str, Rider]:
        found = following.free_additions(self._session, attack) if Tag.ATTACK_ROLL in attack.tags else []
        return {
            each.source: Rider(
                each.name, Throw.of(each.dice), Throw.of(added_to_a_crit(self._character, each.dice)), each.once_a_turn
            )
            for each in found
        }

    def _starts(self, level: int) -> dict[str, str]:
        character, found = self._character, dict[str, str]()
        for effect in self._started:
            if effect.switch.form:
                found |= {form.name: switch_id(character, effect, form=form) for form in forms_of(character, effect)}
            else:
                found[effect.name] = switch_id(character, effect, 0 if effect.switch.levels else level)
        return found

    def _is_for_others(self) -> bool:
        falls_on_anyone = any(effect.switch.falls_on == "anyone" for effect in self._started)
        return falls_on_anyone or using.gives_hp(self._character, self._use)

    def _concentration(self, now: Use) -> Concentration | None:
        if not using.concentrates_on(now):
            return None
        seconds = using.seconds_of_concentration(now, self._started)
        return Concentration(now.entry.key, now.entry.name, max(1, now.level or 1), str(seconds or ""))
