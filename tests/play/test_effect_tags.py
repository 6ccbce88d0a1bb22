"""Tags that set an effect's level, or end it."""

import pytest

from nimblebuilder.play import health, reacting, using
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.steps import turn_steps
from tests.helpers import classic, entry, named, with_pack
from tests.play.test_play import left, loaded, on, played

WARD = {"modify": {"stat": "ac", "add": "effect_level"}}


def table(*effects, rules=({"action": {"takes": "free", "rolls": "1d8"}},)):
    library = with_pack(entry("knack", "talent", *rules), *effects)
    return PlaySession.of(classic("--class Cleric:3 --abilities dex=10,wis=10 --extra Knack --extra Bless", library))


def effect(name, *tags, **fields):
    return entry(name, "effect", WARD, started_by=["knack"], tags=list(tags), **fields)


def used(session, name, *faces):
    return using.use_it(session, named(session.character.uses, name), loaded(*faces))


def test_a_roll_sets_the_level():
    start = table(effect("ward", "level-is-roll", levels=8))
    assert used(start, "Knack", 6).character.stats.get("ac") == start.character.stats.get("ac") + 6


def test_one_at_a_time_ends_its_alternatives_alone():
    start = table(effect("sun", "one-at-a-time"), effect("moon", "one-at-a-time"))
    assert on(played(start, "on:Poisoned, on:Sun, on:Moon")) == ["Poisoned", "Moon"]


@pytest.mark.parametrize(
    ("tag", "rest", "stays"),
    [
        ("until-short-rest", "short", False),
        ("until-short-rest", "long", False),
        ("until-long-rest", "short", True),
        ("until-long-rest", "long", False),
    ],
)
def test_an_effect_may_last_until_a_rest(tag, rest, stays):
    assert on(played(table(effect("ward", tag)), f"on:Ward, rest:{rest}")) == ["Ward"] * stays


def test_dice_of_healing_are_rolled_again():
    gentle = {"for": ["spell", "heal"], "modify": {"stat": "reroll_up_to", "base": 1}}
    start = table(rules=[gentle, {"grant": {"entries": ["cure-wounds"], "as": "always"}}])
    healed = used(start, "Cure Wounds", 1, 7)
    assert healed.log[-1].rolls[-1].total == 7


@pytest.mark.parametrize(("tags", "rolls"), [([], 1), (["dice-come-later"], 0)])
def test_a_spell_may_leave_its_dice_to_its_effect(tags, rolls):
    later = entry("embers", "effect", started_by=["sacred-flame"], tags=tags)
    start = table(later, rules=[{"grant": "sacred-flame"}])
    assert len(used(start, "Sacred Flame", 4).log[-1].rolls) == rolls


def test_a_ward_takes_damage_first():
    pool = [{"resource": {"uses": 9, "per": "long-rest", "pool": True}}]
    hurt = played(table(effect("aegis", "absorbs-damage"), rules=pool), "damage:2, on:Aegis, damage:4, damage:7")
    assert (left(hurt)["Knack"], hurt.state.lost) == (0, 4)


def test_an_effect_that_is_only_named_ward_takes_no_damage():
    pool = [{"resource": {"uses": 9, "per": "long-rest", "pool": True}}]
    hurt = played(table(effect("ward"), rules=pool), "on:Ward, damage:4")
    assert (left(hurt)["Knack"], hurt.state.lost) == (9, 4)


def test_temporary_hit_points_may_end_with_their_effect():
    iced = played(table(effect("ice", "ends-temp-hp")), "on:Ice, temp:20, damage:3")
    assert (iced.state.temp_hp, played(iced, "off:Ice").state.temp_hp) == (17, 0)


def test_an_action_may_end_concentration():
    start = table(rules=[{"action": {"takes": "free", "tags": ["ends-concentration"]}}])
    blessed = played(start, "cast:Bless")
    assert blessed.concentration and played(blessed, "use:Knack").concentration is None


def test_any_spell_of_a_kind_may_start_an_effect():
    firm = {"for": ["spell", "concentration"], "regain": {"what": "effect", "of": "firm"}}
    start = table(effect("firm", "while-concentrating"), rules=[firm])
    assert "Firm" in on(played(start, "cast:Bless")) and on(played(start, "cast:Bless, off:Bless")) == []


def test_temporary_hit_points_may_replace_more():
    field = [{"action": {"takes": "free"}}, {"regain": {"what": "temp-hp", "amount": 3}}]
    library = with_pack(entry("knack", "talent", *field, tags=["replaces-temp-hp"]))
    assert (
        played(PlaySession.of(classic("--class Fighter --extra Knack", library)), "temp:9, use:Knack").state.temp_hp
        == 3
    )


@pytest.mark.parametrize(("more", "kind", "lost"), [([], "fire", 4), ([], "cold", 8), (["resist-fire"], "fire", 4)])
def test_a_reaction_may_give_resistance_to_some_damage(more, kind, lost):
    resists = {"for": ["damage", "use:knack", "fire"], "modify": {"stat": "damage_taken", "multiply": 0.5}}
    grants = [{"grant": name} for name in more]
    start = table(rules=[{"action": {"takes": "reaction", "tags": ["softens"]}}, resists, *grants])
    first, *_ = reacting.on_offer(start.character)
    assert reacting.take_hit(start, health.Wound(8, kind), [first], loaded()).state.lost == lost


@pytest.mark.parametrize(("tags", "number"), [([], 2), (["any-time"], 1)])
def test_a_free_action_may_come_between_turns(tags, number):
    character = table(rules=[{"action": {"takes": "free", "tags": tags}}]).character
    assert turn_steps(character, ["end", "Knack"])[0].turn.number == number


def test_what_a_casting_gives_its_caster_is_theirs_whoever_it_is_on():
    firm = {"for": ["spell", "concentration"], "regain": {"what": "effect", "of": "firm"}}
    start = table(effect("firm"), rules=[firm])
    bless = named(start.character.spells, "Bless")
    assert on(using.use_it(start, bless, loaded(), using.UseOptions(on_another=True))) == ["Firm"]


def test_a_reaction_blocks_by_the_slot_that_pays_for_it():
    song = {"takes": "reaction", "spends": "a slot", "stats": {"spell_level": 1, "damage_blocked": "5 * spell_level"}}
    start = played(table(rules=[{"action": song}]), ", ".join(["cast:Bless"] * 4))
    hit = reacting.take_hit(start, health.Wound(12), [named(start.character.actions, "Knack")], loaded())
    assert hit.state.lost == 2
