"""Uses that come back on a die, and spells that a feature lets you cast in its own way."""

import pytest

from nimblebuilder.play import using
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import play_step
from nimblebuilder.play.turn import Turn
from tests.helpers import classic, entry, named, with_pack


def gifted(*rules, klass="Fighter"):
    return classic(f"--class {klass}", with_pack(entry("gift", "talent", *rules, tags=["always-on"])))


def left(session, name):
    return session.left(named(session.pools(), name))


def having_breathed():
    rules = {"resource": {"uses": 1, "per": "recharge 5-6"}}, {"action": {"takes": "action", "damage": "2d6"}}
    session = PlaySession.of(gifted(*rules), Turn())
    return using.end_turn(using.use_it(session, named(session.character.actions, "Gift"), lambda _: 1), lambda _: 1)


@pytest.mark.parametrize(("face", "uses"), [(1, 0), (4, 0), (5, 1), (6, 1)])
def test_recharge_is_rolled_as_a_turn_starts(face, uses):
    assert left(using.start_turn(having_breathed(), lambda _: face), "Gift") == uses


def test_a_rest_recharges_too():
    assert left(play_step(having_breathed(), "rest:short", min), "Gift") == 1


@pytest.mark.parametrize("terms", [{"cast_as": "at-will", "note": "on a Tuesday"}, {"note": "at will"}])
def test_a_spell_cast_at_will_takes_no_slot(terms):
    session = PlaySession.of(gifted({"grant": {"entries": ["mage-armor"], **terms}}, klass="Cleric"))
    session = play_step(session, "cast:Mage Armor", min)
    assert [session.left(pool) for pool in session.pools(PoolKind.SLOTS)] == [2]


def test_cast_as_wins_over_the_words_of_a_note():
    terms = {"cast_as": "with-slot", "note": "not at will", "uses": 1, "per": "long-rest"}
    session = PlaySession.of(gifted({"grant": {"entries": ["mage-armor"], **terms}}, klass="Cleric"))
    session = play_step(session, "cast:Mage Armor", min)
    assert [session.left(pool) for pool in session.pools(PoolKind.SLOTS)] == [1]
    with pytest.raises(RefusedError):
        play_step(session, "cast:Mage Armor", min)


@pytest.mark.parametrize("line", [{"text": "a jolt, once a turn", "adds": "2d6"}, {"text": "+2d6 lightning"}])
def test_what_a_line_adds_to_a_hit(line):
    fighter = gifted({"for": ["weapon"], "show": {"in": "attacks", "label": "Jolt", **line}})
    assert [str(shown.dice) for _, shown in fighter.attacks[0].additions] == ["2d6"]
