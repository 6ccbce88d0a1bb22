"""The page and Play take the same steps with the same dice, and must come to the same."""

import random

import pytest

from nimblebuilder.model.words import Kind
from nimblebuilder.play import effects, following, health, paying, resting, using
from nimblebuilder.play.dice import checks
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.turn import Turn
from nimblebuilder.play.using import UseOptions
from nimblebuilder.snapshot.phone.moves import check_id, deed_id, switch_id
from tests.helpers import CLASSES, EDITIONS, FIFTH, filled

STEPS = 90
TAKE = """steps => {
  let now = freshState();
  return steps.map(([name, given, chances]) => {
    window.chances = chances;
    const next = structuredClone(now);
    const before = name === "addRider" ? next.note.rolls.length : (note(next, ""), 0);
    try {
      window[name](next, ...given);
    } catch (error) {
      if (error instanceof Refusal) return "refused";
      throw error;
    }
    now = next;
    const view = viewOf(now);
    const told = (roll) => [roll.total, roll.dice.length, roll.against.map((each) => each[1])];
    const [rolls, on] = [now.note.rolls.slice(before).map(told), now.on.map((each) => each.entry).sort()];
    const turn = [timeLeft(view, now.turn), feetLeft(view, now.turn), now.turn.debt];
    return { rolls, turn, hp: [hitPoints(now), now.temp], spent: now.spent, on };
  });
}"""


def as_the_page_has_it(session, rolls):
    allowance, state = session.cache.allowance, session.state
    return {
        "rolls": [[roll.total, len(roll.dice), [each for _, each in roll.against]] for roll in rolls],
        "turn": [session.turn.left(allowance), session.turn.feet_left(allowance), session.turn.debt],
        "hp": [session.hp, state.temp_hp],
        "spent": {key: count for key, count in state.spent.items() if not key.startswith(paying.FIRED)},
        "on": sorted(each.entry for each in state.active),
    }


def a_use(session, rng):
    """Its own features and attacks more often than what anyone can do, and in any way to pay."""
    character = session.character
    uses = [*character.uses, *character.other_uses, *character.attacks * 3]
    started = {use: effects.started_by(character, use) for use in uses}
    plain = [use for use in uses if len(started[use]) < 2 and not any(each.switch.form for each in started[use])]
    use = rng.choice([use for use in plain if not using.slot_rule(character, use)])
    payments = paying.payments(session, use)
    way = rng.randrange(len(payments)) if payments[1:] and rng.random() < 0.4 else None
    stacks = rng.choice([0, 0, 0, 1, -1])
    options = UseOptions(None if way is None else payments[way], stacks=stacks, untimed=use.takes.type is None)
    given = [deed_id(use), {"way": way, "stacks": stacks}]
    return "doDeed", given, lambda roller: using.use_it(session, use, roller, options)


def a_step(session, rng):
    """Its name and what it is given in the page's script, and the same step in Play."""
    character, chance = session.character, rng.random()
    if additions := following.additions(session):
        return "addRider", [additions[0].source], lambda roller: following.add_to_hit(session, additions[0], roller)
    if chance < 0.68:
        return a_use(session, rng)
    if chance < 0.86:
        return "endTurn", [], lambda roller: using.end_turn(session.noted(""), roller)
    if chance < 0.91:
        check = rng.choice(checks.all_checks(character))
        return "doCheck", [check_id(check)], lambda roller: using.roll(session, check, roller)
    if chance < 0.95 and session.hp > 9:
        kind = rng.choice(["fire", "slashing"])
        wound = health.Wound(9, kind, situations=health.usual_situations(character))
        given = {"amount": 9, "type": kind, "reactions": []}
        return "takeDamage", [given], lambda roller: health.take_damage(session, wound, roller)
    if chance < 0.97:
        condition = character.catalog.named(rng.choice(["Poisoned", "Prone"]), Kind.CONDITION)
        return "switchOn", [switch_id(character, condition)], lambda roller: effects.switch_on(session, condition)
    rest = rng.choice(character.rests)
    return "takeRest", [rest.id], lambda roller: resting.take_rest(session, rest, roller)


def walk(character, seed, count=STEPS):
    rng, session = random.Random(seed), PlaySession.of(character, Turn())
    for _ in range(count):
        name, given, step = a_step(session, rng)
        chances = [rng.random() for _ in range(120)]
        left, before = iter(chances), len(session.log[-1].rolls) if name == "addRider" else 0
        try:
            session = step(lambda sides, left=left: 1 + int(next(left) * sides))
        except RefusedError:
            yield [name, given, chances], "refused"
        else:
            yield [name, given, chances], as_the_page_has_it(session, session.log[-1].rolls[before:])


def disagreement(page, character, seed, count=STEPS):
    steps, expected = zip(*walk(character, seed, count), strict=True)
    for place, (ours, theirs) in enumerate(zip(expected, page.evaluate(TAKE, list(steps)), strict=True)):
        if ours != theirs:
            return [step[:2] for step in steps[max(0, place - 4) : place + 1]], ours, theirs
    return None


@pytest.mark.parametrize("variant", FIFTH)
@pytest.mark.parametrize("klass", CLASSES)
def test_the_page_agrees_with_play(phone_of, klass, variant):
    place = CLASSES.index(klass) + FIFTH.index(variant)
    character = filled(klass, [5, 11, 20][place % 3], EDITIONS[place % 2], variant)
    phone = phone_of(character)
    assert disagreement(phone.page, character, place) is None
    assert phone.path.stat().st_size < 1_000_000
