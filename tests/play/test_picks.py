"""Effects that are put on one thing, rules that hold for a while or in some cases, and immunity to conditions."""

import pytest

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError
from nimblebuilder.play import following, health, using
from nimblebuilder.play.dice.checks import skill_checks
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.turn import Turn
from nimblebuilder.rules import resolve
from tests.helpers import choice, classic, entry, named, with_pack
from tests.play.test_play import left, loaded, on, played

ARMED = "--equip Longsword --equip Dagger"


def damage(table):
    return [str(named(table.character.attacks, name).damage) for name in ("Longsword", "Dagger")]


def with_feature(*rules, options="--class Fighter:5"):
    library = with_pack(entry("gift", "talent", *rules, summary="A gift."), format=2)
    return PlaySession.of(classic(f"{options} --abilities str=16,con=14 {ARMED} --extra gift", library), Turn())


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize(
    ("pick", "wanted"), [("@Dagger", ["1d8+3", "1d4+4"]), ("", ["1d8+4", "1d4+3"]), ("@4@dagger", ["1d8+3", "1d4+5"])]
)
def test_magic_weapon_is_on_one_weapon(edition, pick, wanted):
    table = played(f"--edition {edition} --class Wizard:7 --extra 'Magic Weapon' {ARMED}", f"cast:Magic Weapon{pick}")
    saved = resolve(Build.from_json(table.build.as_json()), table.character.library, played=True)
    assert damage(table) == damage(PlaySession.of(saved)) == wanted


def test_a_pick_that_will_not_do_is_named():
    with pytest.raises(InputError, match="Longsword or Dagger"):
        played(f"--class Fighter {ARMED}", "on:Magic Weapon@Spoon")


def test_guidance_is_for_one_skill():
    character = played("--edition 2024 --class Fighter", "on:Guidance@Stealth").character
    helped = [
        each.name for each in skill_checks(character) if each.roll_context(character).dice_for("roll_bonus").groups
    ]
    assert helped == ["Stealth"]


def test_hunters_mark_is_on_its_quarry():
    table = played(f'--class Ranger:2 --extra "Hunter\'s Mark" {ARMED}', "cast:Hunter's Mark@the ogre")
    sword = named(table.character.attacks, "Longsword")
    assert (damage(table), str(using.plan(table, sword).now.damage)) == (["1d8+3", "1d4+3"], "1d8+1d6+3")


def test_rules_with_during_are_an_effect_of_their_entry():
    table = with_feature({"action": {"takes": "free"}}, {"during": "1 round", "modify": {"stat": "speed", "add": 10}})
    started = played(table, "use:Gift")
    saved = resolve(Build.from_json(started.build.as_json()), table.character.library, played=True)
    later = using.start_turn(using.end_turn(started, loaded()), loaded())
    assert [each.stats.get("speed") for each in (table.character, saved, later.character)] == [30, 40, 30]


def test_a_case_counts_only_when_it_is_said():
    table = with_feature(
        {"for": ["damage"], "only": "from a spell", "modify": {"stat": "damage_taken", "multiply": 0.5}}
    )
    cases = tuple(health.situations(table.character))
    assert [health.reduced(table, health.Wound(9, situations=said), [], loaded())[0] for said in ((), cases)] == [9, 4]


def test_dice_that_are_added_once_a_turn():
    table = with_feature({"for": ["weapon"], "show": {"in": "attacks", "text": "+1d6", "once_a_turn": True}})
    swing = using.UseOptions(strikes=1, overrule=True)
    table = using.use_it(table, named(table.character.attacks, "Longsword"), loaded(15), swing)
    table = following.add_to_hit(table, following.additions(table)[0], loaded())
    assert following.additions(using.use_it(table, named(table.character.attacks, "Dagger"), loaded(15), swing)) == []


def test_an_action_can_spend_a_hit_die_or_a_high_slot():
    table = with_feature({"action": {"takes": "free", "spends": "1 hit die", "heal": "1d{hit_die}+{con}"}})
    assert str(named(table.character.actions, "Gift").heal) == "1d10+2"
    assert left(played(table, "use:Gift"))["Hit dice d10"] == 4
    table = with_feature({"action": {"takes": "free", "spends": "a slot of level 2+"}}, options="--class Wizard:3")
    assert [left(played(table, "use:Gift"))[f"Level {level} slots"] for level in (1, 2)] == [4, 1]


def test_immunity_to_a_condition_holds_for_all_that_it_brings():
    table = with_feature({"grant": "immune-paralyzed"}, options="--edition 2014 --class Cleric --extra Bless")
    table = played(table, "cast:Bless, on:Paralyzed")
    assert (table.character.stats.get("speed"), table.concentration.name) == (30, "Bless")
    assert "Bless" in on(table) and not named(table.character.attacks, "Dagger").refusals(in_a_turn=False)


def test_a_list_of_languages_offers_no_celestial_creature():
    table = with_feature({"choose": {"id": "tongue", "label": "Tongue", "from": ["abyssal|celestial"]}})
    options = table.character.offers.options(choice(table.character, "Tongue"))
    assert sorted(option.entry.name for option in options) == ["Abyssal", "Celestial"]


def test_what_is_added_after_a_roll_gives_its_new_total():
    table = with_feature({"action": {"takes": "free", "rolls": 10, "tags": ["adds-to-roll"]}})
    table = using.use_it(table, named(table.character.attacks, "Longsword"), loaded(5), using.UseOptions(strikes=1))
    table = using.use_it(table, named(table.character.actions, "Gift"), loaded())
    assert "That makes Longsword 21." in table.log[-1].lines


def with_effect(*rules, tags=(), options="--class Wizard:5 --abilities int=16"):
    spell = entry("ward", "spell", {"regain": {"what": "temp-hp", "amount": 5}}, level=0, takes="action")
    effect = entry("warded", "effect", *rules, started_by=["ward"], tags=[*tags])
    focus = entry("focus", "talent", {"for": ["spell"], "modify": {"stat": "dc", "add": 2}})
    character = classic(f"{options} --extra ward --extra focus", with_pack(spell, effect, focus, format=2))
    return played(PlaySession.of(character), "cast:Ward")


def test_an_effect_can_end_with_its_temporary_hit_points():
    table = with_effect(tags=["while-temp-hp"])
    assert [on(played(table, f"damage:{amount}")) for amount in (4, 5)] == [["Warded"], []]


def test_what_a_spell_lets_one_do_again_has_its_dc_and_can_end_it():
    burst = {"takes": "action", "save": "dex", "stats": {"mod": "effect_mod"}, "tags": ["ends-its-effect"]}
    table = with_effect({"action": burst})
    assert named(table.character.actions, "Warded").find("dc") == 8 + 3 + 3 + 2
    assert on(played(table, "use:Warded")) == []


def test_a_formula_can_ask_which_ability_was_chosen():
    save = {"action": {"takes": "action", "save": "con", "stats": {"mod": "chosen('str', 'con')"}}}
    raised = {"modify": {"stat": "con_score", "add": 1}}
    dcs = [named(with_feature(*rules).character.actions, "Gift").find("dc") for rules in ([save], [save, raised])]
    assert dcs == [8 + 3 + 3, 8 + 3 + 2]
