"""Damage, healing, temporary hit points, and the rolls that wounds call for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.model.words import USE_TAG, Tag, UseStat
from nimblebuilder.play import effects, forms
from nimblebuilder.play.dice.checks import concentration_save, dying_roll
from nimblebuilder.play.dice.outcomes import Outcome
from nimblebuilder.play.dice.rolls import DieRole, Roll, Roller, make_check, roll_dice
from nimblebuilder.play.pools import Pool, PoolKind
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Situation
from nimblebuilder.rules.uses import Use


@dataclass(frozen=True)
class Wound:
    """Damage as it is dealt, before any resistance. What is `also` dealt has other types."""

    amount: int
    damage_type: str = ""
    critical: bool = False
    situations: tuple[Situation, ...] = ()
    also: tuple[tuple[int, str], ...] = ()

    @property
    def parts(self) -> list[tuple[int, str]]:
        return [(self.amount, self.damage_type), *self.also]

    @property
    def total(self) -> int:
        return sum(amount for amount, _ in self.parts)

    def cut_to(self, total: int) -> Wound:
        """What is taken off comes off the first type first."""
        parts, excess = [], self.total - total
        for amount, damage_type in self.parts:
            parts.append((max(0, amount - excess), damage_type))
            excess = max(0, excess - amount)
        return replace(self, amount=parts[0][0], also=tuple(parts[1:]))


def is_dead(session: PlaySession) -> bool:
    dying = session.character.dying
    return bool(dying and session.state.failures >= dying.failures)


def is_dying(session: PlaySession) -> bool:
    dying = session.character.dying
    return bool(
        dying and session.max_hp and not session.hp and session.state.passes < dying.passes and not is_dead(session)
    )


def softens(use: Use) -> bool:
    return bool(
        Tag.SOFTENS in use.tags or use.added_to(UseStat.DAMAGE_BLOCKED).highest or use.find(UseStat.DAMAGE_HALVED)
    )


def reduced(session: PlaySession, wound: Wound, reactions: Sequence[Use], roller: Roller) -> tuple[int, list[str]]:
    """What gets through, and why. First what is blocked, then what is halved, and last resistances."""
    amount, reasons = wound.total, []
    for use in reactions:
        if (dice := use.added_to(UseStat.DAMAGE_BLOCKED)).highest > 0:
            blocked = max(0, roll_dice(use.name, dice, roller).total)
            amount = max(0, amount - blocked)
            reasons.append(f"{use.name} −{blocked}")
    for use in reactions:
        if use.find(UseStat.DAMAGE_HALVED):
            reasons.append(f"{use.name} −{amount - amount // 2}")
            amount //= 2
    tags = {Tag.DAMAGE, *(tag for use in reactions for tag in use.tags if tag.startswith(USE_TAG))}
    total = 0
    for part, damage_type in wound.cut_to(amount).parts:
        if part > 0:
            taken = session.character.roll_context("Damage", {*tags, damage_type}, damage_taken=part)
            taken = taken.within(wound.situations)
            changes = taken.explain(UseStat.DAMAGE_TAKEN)[1:]
            reasons += [f"{change.label} {change.value:+d}".replace(" -", " −") for change in changes]
            total += max(0, taken.find(UseStat.DAMAGE_TAKEN) or 0)
    return total, reasons


def situations(character: Character) -> list[Situation]:
    """The cases in which they take less of some damage, or more."""
    tags = {Tag.DAMAGE, *character.variant.play.damage_types}
    return character.roll_context("Damage", tags).situations_for(UseStat.DAMAGE_TAKEN)


def usual_situations(character: Character) -> tuple[Situation, ...]:
    """Those that damage is taken to be in, unless the player says otherwise."""
    return tuple(each for each in situations(character) if Tag.USUALLY_SO in each.source.tags)


def percent_taken(character: Character, damage_type: str, cases: Sequence[Situation] = ()) -> int:
    taken = character.roll_context("Damage", {Tag.DAMAGE, damage_type}, damage_taken=100).within(cases)
    return taken.find(UseStat.DAMAGE_TAKEN) or 0


def softer_types(character: Character) -> list[str]:
    """The types of damage of which the character takes less than of any other."""
    usual = percent_taken(character, "")
    return [name for name in character.variant.play.damage_types if percent_taken(character, name) < usual]


def take_damage(session: PlaySession, wound: Wound, roller: Roller, reactions: Sequence[Use] = ()) -> PlaySession:
    """The reactions have been paid for already."""
    amount, reasons = reduced(session, wound, reactions, roller)
    state, had = session.state, session.hp
    ward = _ward(session)
    warded = min(session.left(ward), amount) if ward else 0
    if ward:
        state, amount = ward.with_left(state, session.left(ward) - warded), amount - warded
        reasons += [f"{ward.name} −{warded}"] if warded else []
    absorbed = min(state.temp_hp, amount)
    lost = amount - absorbed
    if had and (kept := max((use.find(UseStat.HP_KEPT) or 0 for use in reactions), default=0)) and lost >= had:
        dying = session.character.dying
        lost = lost if dying and dying.massive_damage and lost - had >= session.max_hp else max(0, had - kept)
    state = replace(state, temp_hp=state.temp_hp - absorbed).with_lost(session.max_hp - max(0, had - lost))
    title = " ".join(filter(None, ["Took", str(amount), "" if wound.also else wound.damage_type, "damage"]))
    session = session.with_state(state).noted(
        title,
        f"{', '.join([str(wound.total), *reasons])}." if reasons else "",
        f"Temporary hit points took {absorbed}." if absorbed else "",
        f"{max(0, had - lost)} of {session.max_hp} HP left.",
        reasons=reasons,
    )
    if state.form and forms.is_spent(session):
        session = effects.ending(session, effects.without(state, state.form.entry))
        if state.form.damage is not None:  # the rest of the damage is the character's own
            lost, had = lost - had, session.hp
            session = session.with_state(session.state.with_lost(session.max_hp - max(0, had - lost)))
            session = session.adding(f"You have {session.hp} of your own {session.max_hp} HP.")
        state = session.state
    if lost and not session.hp:
        return _at_zero(session, was_down=not had, beyond=lost - had, critical=wound.critical)
    if amount and state.concentration and concentration_save(session.character):
        asked = session.character.roll_context("Concentration", {Tag.CONCENTRATION_SAVE}, damage_taken=amount)
        dc = asked.find(UseStat.CONCENTRATION_DC) or 0
        return replace(session, save_due=dc).adding(f"Concentration save: DC {dc}.") if dc else session
    return session


def _ward(session: PlaySession) -> Pool | None:
    """The uses that take damage in the character's place."""
    wards = [effect for effect in session.character.switched_on if Tag.ABSORBS_DAMAGE in effect.tags]
    pools = session.pools(PoolKind.USES) if wards else []
    return next((pool for pool in pools if pool.resource and any(map(pool.resource.entry.starts, wards))), None)


def _at_zero(session: PlaySession, was_down: bool, beyond: int, critical: bool) -> PlaySession:
    character, state = session.character, effects.unconscious(session, session.state)
    dying = character.dying
    if dying is None:
        return effects.ending(session, state).adding(
            "It is down: dead, or gone if it was summoned." if session.owner else ""
        )
    failures = state.failures + (1 + critical if was_down and dying.damage_fails else 0)
    if dying.massive_damage and beyond >= session.max_hp:
        failures = dying.failures
    passes = 0 if state.passes >= dying.passes else state.passes
    state = replace(state, passes=passes, failures=min(dying.failures, failures))
    if falls := dying.falls and character.entry(dying.falls):
        state = state.with_active(Ongoing(falls.key))
    session = effects.ending(session, state)
    return session.adding(standing(session))


def standing(session: PlaySession) -> str:
    """How things are at 0 hit points."""
    dying, state = session.character.dying, session.state
    if dying is None or session.hp:
        return ""
    if is_dead(session):
        return "You have died."
    if not is_dying(session):
        return "You live, and take a scar." if dying.scars else "You are stable."
    if state.passes or state.failures:
        return f"{dying.name}s: {state.passes} passed, {state.failures} failed."
    return "You are down."


def revived(session: PlaySession, state: PlayState) -> PlayState:
    dying = session.character.dying
    falls = dying and dying.falls and not session.hp and session.character.entry(dying.falls)
    return replace(state.without(falls.key) if falls else state, passes=0, failures=0)


def healed(session: PlaySession, amount: int) -> PlaySession:
    """Adds to the latest note."""
    hp = min(session.max_hp, session.hp + amount)
    state = session.state.with_lost(session.max_hp - hp)
    return session.with_state(revived(session, state) if hp else state).adding(f"{hp} of {session.max_hp} HP.")


def heal(session: PlaySession, amount: int) -> PlaySession:
    return healed(session.noted(f"Healed {min(amount, session.max_hp - session.hp)}"), amount)


def with_temp_hp(session: PlaySession, amount: int) -> PlaySession:
    """Give temporary hit points. They never add up: the higher stands."""
    had = session.state.temp_hp
    if had >= amount:
        return session.adding(f"You keep your {had} temporary hit points, as they do not add up." if had else "")
    replaced = f", in place of {had}" if had else ""
    return session.with_state(replace(session.state, temp_hp=amount)).adding(
        f"{amount} temporary hit points{replaced}."
    )


def gain_temp_hp(session: PlaySession, amount: int) -> PlaySession:
    return with_temp_hp(session.noted("Temporary hit points"), amount)


def roll_to_live(session: PlaySession, stacks: int, roller: Roller) -> PlaySession:
    dying, check = session.character.dying, dying_roll(session.character)
    if dying is None or check is None or not is_dying(session):
        raise RefusedError("You are not dying.")
    roll = _against(make_check(session.character, check, stacks, roller), dying.dc)
    die = next((die for die in roll.dice if die.role == DieRole.PRIMARY), None)
    session, state = session.noted(dying.name, rolls=(roll,)), session.state
    if dying.naturals and die and die.face == die.sides:
        return healed(session.adding("You are back on your feet."), 1)
    raised = check.roll_context(session.character).find(UseStat.ROLL_AT_LEAST)
    fumbled = bool(dying.naturals and die and die.face == 1 and not raised)
    if roll.total >= dying.dc and not fumbled:
        return with_tally(session, state.passes + 1, state.failures)
    return with_tally(session, state.passes, min(dying.failures, state.failures + 1 + fumbled))


def settle_dying(session: PlaySession, passed: bool) -> PlaySession:
    """Record a death save that the player rolled with their own dice."""
    state, dying = session.state, session.character.dying
    return with_tally(
        session.noted(dying.name if dying else "Roll"), state.passes + passed, state.failures + (not passed)
    )


def with_tally(session: PlaySession, passes: int, failures: int) -> PlaySession:
    """Whoever is steadied starts afresh if they are hurt again."""
    dying = session.character.dying
    steady = dying and passes >= dying.passes
    session = session.with_state(replace(session.state, passes=passes, failures=0 if steady else failures))
    return replace(session, scar_due=bool(steady and dying and dying.scars)).adding(standing(session))


def _against(roll: Roll, dc: int) -> Roll:
    return replace(
        roll,
        outcome=Outcome.PASSED if roll.total >= dc and roll.outcome != Outcome.CANNOT_PASS else Outcome.FAILED,
        band=None,
    )


def roll_to_concentrate(session: PlaySession, stacks: int, roller: Roller) -> PlaySession:
    check = concentration_save(session.character)
    if check is None or not session.save_due:
        raise RefusedError("No concentration save is due.")
    roll = _against(make_check(session.character, check, stacks, roller), session.save_due)
    return settle_concentration(session, roll.outcome == Outcome.PASSED).adding(rolls=(roll,))


def settle_concentration(session: PlaySession, passed: bool) -> PlaySession:
    session = replace(session.noted(f"Concentration save, DC {session.save_due}"), save_due=0)
    return session.adding("You keep concentrating.") if passed else effects.lose_concentration(session)
