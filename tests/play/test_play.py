"""The steps of play. Each expected value is worked out from the rules."""

from dataclasses import replace

import pytest

from nimblebuilder import editing
from nimblebuilder.builds.changes import apply_change
from nimblebuilder.builds.store import build_from
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.files import InputError
from nimblebuilder.packs.checking.review import review
from nimblebuilder.play import health, reacting, using
from nimblebuilder.play.dice.odds import attack_odds
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import play_step, turn_steps, use_named
from nimblebuilder.play.turn import Turn
from tests.helpers import LIBRARY, after, classic, entry, hero, named, with_pack

SCORES = "--abilities str=16,dex=14,con=14,int=16,wis=10,cha=16"


def loaded(*faces):
    left = list(faces)
    return lambda _: left.pop(0) if left else 2


def played(start, steps="", *faces):
    table = PlaySession.of(classic(f"{SCORES} {start}")) if isinstance(start, str) else start
    roller = loaded(*faces)
    for step in filter(None, steps.split(", ")):
        table = play_step(table, step, roller)
    return table


def left(table):
    return {pool.name: table.left(pool) for pool in table.pools()}


def on(table):
    return [effect.name for effect in table.character.switched_on]


def refusal(table, step):
    with pytest.raises(RefusedError) as caught:
        played(table, step)
    return str(caught.value)


WIZARD = "--class Wizard:5 --extra Fireball --extra 'Mage Armor' --extra Haste --extra Bless --extra Aid"  # 32 HP


@pytest.mark.parametrize(
    ("steps", "hp", "temporary"),
    [
        ("damage:7", 25, 0),
        ("damage:7, heal:3", 28, 0),
        ("damage:7, heal:99", 32, 0),
        ("temp:5, temp:3", 32, 5),
        ("temp:3, temp:5, damage:7", 30, 0),
        ("damage:40, heal:4", 4, 0),
        ("damage:7, cast:Aid", 30, 0),
        ("damage:7, cast:Aid@3, heal:99", 42, 0),
        ("cast:Aid, damage:3, off:Aid", 32, 0),
        ("cast:Aid, damage:10, off:Aid", 27, 0),
        ("cast:Aid, damage:10, temp:4, rest:short", 27, 4),
        ("cast:Aid, damage:10, temp:4, rest:long", 32, 0),
        ("exhaustion:4", 16, 0),
        ("exhaustion:4, exhaustion:3", 16, 0),
        ("exhaustion:4, damage:5, rest:long", 32, 0),
        ("damage:20, hit-die:6, hit-die:1", 23, 0),
        (" DAMAGE : 7 : Fire ", 25, 0),
    ],
)
def test_hit_points(steps, hp, temporary):
    table = played(WIZARD, steps)
    assert (table.hp, table.state.temp_hp) == (hp, temporary)


def test_a_maximum_set_by_hand_is_respected():
    wizard = classic(f"{SCORES} {WIZARD}")
    assert played(PlaySession.of(after(wizard, wizard.build.with_override("hp", 50))), "damage:30, rest:long").hp == 50


def test_resistance_counts_once_and_after_block():
    table = played(PlaySession.of(hero(f"{SCORES} --class Barbarian --ancestry Tiefling")), "use:Rage")
    assert [table.hp - played(table, f"damage:9:{kind}").hp for kind in ("slashing", "fire", "cold")] == [4, 4, 9]
    block = use_named(table, "Block")  # AC 14, so Block 6
    assert table.hp - reacting.take_hit(table, health.Wound(11, "slashing"), [block], loaded()).hp == 2


def test_shield_raises_the_block_that_goes_with_it():
    table = PlaySession.of(hero(f"{SCORES} {WIZARD} --extra Shield"), Turn(over=True))
    reactions = [use_named(table, name) for name in ("Block", "Shield")]
    hurt = reacting.take_hit(table, health.Wound(12), reactions, loaded())
    assert (hurt.hp, hurt.turn.debt, left(hurt)["Level 1 slots"]) == (32 - (12 - 4 - 5), 2, 3)
    assert (on(hurt), on(using.start_turn(hurt, loaded()))) == (["Shield"], [])


@pytest.mark.parametrize(
    ("faces", "standing"),
    [
        ((10, 9, 10, 10), "You are stable."),
        ((9, 1), "You have died."),
        ((9, 12), "Death saves: 1 passed, 1 failed."),
        ((9, 20), ""),
    ],
)
def test_death_saves(faces, standing):
    table = played(WIZARD, "cast:Bless, damage:32")
    assert (on(table), table.concentration) == (["Unconscious"], None)
    for face in faces:
        table = health.roll_to_live(table, 0, loaded(face))
    assert (health.standing(table), table.hp, on(table)) == (standing, *((0, ["Unconscious"]) if standing else (1, [])))


def test_damage_at_0_is_a_failure_and_massive_damage_kills():
    assert played(WIZARD, "damage:32, damage:1").state.failures == 1
    assert [health.is_dead(played(WIZARD, f"damage:{amount}")) for amount in (63, 64)] == [False, True]


@pytest.mark.parametrize(
    ("edition", "damage", "dc"), [("2014", 7, 10), ("2014", 31, 15), ("2014", 70, 35), ("2024", 70, 30)]
)
def test_the_concentration_save(edition, damage, dc):
    table = played(f"{WIZARD} --edition {edition}", f"cast:Haste, temp:99, damage:{damage}")
    assert table.save_due == dc
    assert on(health.roll_to_concentrate(table, 0, loaded(7))) == []  # 7 + CON 2
    assert on(health.settle_concentration(table, passed=True)) == ["Haste"]


def test_one_concentration_at_a_time_and_an_allys_spell_is_not_yours():
    table = played(WIZARD, "cast:Bless, on:Shield of Faith, cast:Haste")
    assert (on(table), table.concentration.name) == (["Shield of Faith", "Haste"], "Haste")
    assert played(table, "off:Haste").concentration is None


@pytest.mark.parametrize("edition", ["2014", "2024"])
def test_mage_armor_and_bracers(edition):
    table = played(f"{WIZARD} --edition {edition} --equip 'Bracers of Defense'", "cast:Mage Armor")
    parts = {part.label: part.value for part in table.character.stats.explain("ac")}
    assert parts == {"Mage Armor": 13, "DEX": 2, "Bracers of Defense": 2}
    assert [played(table, f"rest:{rest}").character.stats.get("ac") for rest in ("short", "long")] == [17, 14]


def test_bless_is_in_the_odds_and_the_roll():
    table = played("--class Fighter --equip Longsword", "on:Bless")
    sword = named(table.character.attacks, "Longsword")
    assert float(attack_odds(table.character, sword).miss) == pytest.approx((9 - 2.5) / 20)  # +5 against AC 15
    assert using.use_it(table, sword, loaded(10, 3, 8)).log[-1].rolls[0].total == 10 + 3 + 5


def test_in_nimble_a_die_to_hit_goes_to_damage():
    fighter = PlaySession.of(hero(f"{SCORES} --class Fighter --equip Longsword"))
    for step, total in (("on:Bless", 5 + 3), ("on:Bane", 5 - 3)):
        table = played(fighter, step)
        [roll] = using.use_it(table, named(table.character.attacks, "Longsword"), loaded(5, 3)).log[-1].rolls
        assert roll.against == (("Light", total + 3), ("Medium", total), ("Heavy", (total + 4) // 2))


def test_advantage_and_disadvantage_cancel_on_a_d20():
    table = played("--class Barbarian:2 --equip Greataxe", "on:Reckless Attack, on:Poisoned, on:Prone")
    to_hit = using.use_it(table, named(table.character.attacks, "Greataxe"), loaded(7)).log[-1].rolls[0]
    assert len(to_hit.dice) == 1


def test_an_effect_for_one_roll_ends_with_it():
    table = played("--class Fighter:5 --equip Longsword", "on:Vicious Mockery")
    table = using.use_it(table, named(table.character.attacks, "Longsword"), loaded())
    assert ([len(roll.dice) for roll in table.log[-1].rolls if roll.label == "To hit"], on(table)) == ([2, 1], [])


def test_a_spell_takes_the_lowest_slot_that_serves():
    table = played("--class Sorcerer:7 --extra Fireball", ", ".join(["cast:Fireball"] * 4))
    assert [left(table)[f"Level {level} slots"] for level in (1, 2, 3, 4)] == [4, 3, 0, 0]
    assert refusal(table, "cast:Fireball") == "You have no slot of level 3 or higher left."
    assert "level 3 or higher" in refusal(table, "cast:Fireball@2")


BOTH = "--class Warlock:3 --class Wizard:5 --extra Fireball --extra Sleep"


@pytest.mark.parametrize(("edition", "dice"), [("2014", 2 + 4), ("2024", 8)])
def test_rests(edition, dice):
    steps = "cast:Fireball, cast:Sleep@2, damage:40, " + ", ".join(["hit-die:1"] * 6)
    table = played(f"{BOTH} --edition {edition}", steps)
    now = left(table)
    assert (now["Pact slots"], now["Level 3 slots"], now["Hit dice d8"], now["Hit dice d6"]) == (1, 1, 0, 2)
    assert left(played(table, "rest:short")) == now | {"Pact slots": 2}
    rested = left(played(table, "rest:long"))
    assert (rested["Level 3 slots"], rested["Hit dice d8"] + rested["Hit dice d6"]) == (2, dice)


@pytest.mark.parametrize(("edition", "rages"), [("2014", 0), ("2024", 1)])
def test_rage_after_a_short_rest(edition, rages):
    table = played(f"--class Barbarian --edition {edition}", "use:Rage, use:Rage")
    assert refusal(table, "use:Rage") == "It has no uses left."
    assert (left(played(table, "rest:short"))["Rage"], on(played(table, "rest:short"))) == (rages, [])


def test_a_wand_rolls_its_charges_at_dawn():
    table = played("--class Fighter --equip 'Wand of Magic Missiles'", ", ".join(["use:Wand of Magic Missiles"] * 6))
    charges = [left(played(table, f"rest:{rest}", 3))["Wand of Magic Missiles"] for rest in ("short", "dawn", "long")]
    assert charges == [1, 1 + 3 + 1, 1 + 3 + 1]


def test_uses_that_come_back_after_days():
    horn = entry("horn", "item", {"resource": {"uses": 1, "per": "3 days"}})
    table = played(PlaySession.of(classic("--class Fighter --equip Horn", with_pack(horn))), "use:Horn")
    assert [left(table := played(table, "rest:long"))["Horn"] for _ in range(3)] == [0, 0, 1]


def test_arcane_recovery():
    table = played(WIZARD, "cast:Fireball, cast:Aid, cast:Bless")
    slots = [
        [left(played(table, step))[f"Level {n} slots"] for n in (1, 2, 3)]
        for step in ("use:Arcane Recovery", "use:Arcane Recovery@2+1")
    ]
    assert slots == [[3, 2, 2], [4, 3, 1]]
    assert "3 levels in all" in refusal(table, "use:Arcane Recovery@3+1")
    assert "no slot" in refusal(played(WIZARD), "use:Arcane Recovery")


def test_sorcery_points_buy_a_slot_until_the_next_long_rest():
    table = played("--class Sorcerer:5", "use:Font of Magic@3")
    assert (left(table)["Sorcery points"], left(table)["Level 3 slots"]) == (0, 3)
    assert left(played(table, "use:Font of Magic@-2"))["Sorcery points"] == 2
    assert left(played(table, "rest:long"))["Level 3 slots"] == 2


def test_pools_potions_and_arrows():
    table = played(
        "--class Paladin:2 --equip 'Potion of Healing' --equip Longbow --equip Arrow",
        "use:Lay on Hands@7, use:Potion of Healing, use:Longbow",
    )
    assert left(table)["Lay on Hands"] == 3
    assert not {"Potion of Healing", "Arrow"} & {item.entry.name for item in table.character.items}
    assert refusal(table, "use:Longbow") == "You have nothing left to fire from it."


def test_rules_light_counts_casts():
    druid = hero("--variant rules-light --class Druid --fill --seed 1")
    cast = f"cast:{druid.spells[0].name}"
    table = played(PlaySession.of(druid), ", ".join([cast] * len(druid.spells)))
    assert refusal(table, cast) == "You have no casts left."
    assert left(played(table, "rest:long"))["Casts"] == len(druid.spells)


def test_play_survives_saving_levelling_and_another_variant():
    table = played(WIZARD, "damage:9, cast:Fireball, cast:Mage Armor, hit-die:1")
    character = after(table.character, build_from(table.build.as_json(), "a.json"))
    character = after(character, editing.set_level(character, 6))
    table = PlaySession.of(after(character, editing.set_variant(character, LIBRARY.variant("nimble"))))
    assert (table.hp, left(table)["Level 3 slots"], left(table)["Hit dice d6"]) == (38 - 6, 2, 5)
    assert (table.character.stats.get("block"), character.stats.get("ac")) == (15 - 8, 12)


def test_two_histories_share_a_build():
    start = classic("--class Fighter").build
    named_ = replace(start, name="Ada")
    hurt = replace(named_, play=replace(start.play, damage=3))
    assert apply_change(hurt, named_, start) == replace(hurt, name="")


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("damage:-3", "whole number"),
        ("damage:7:fier", "Did you mean fire"),
        ("damge:7", "Did you mean damage"),
        ("on:Blss", "Did you mean Bless"),
        ("cast:Firebal", "Did you mean Fireball"),
        ("rest:nap", "short, long and dawn"),
        ("heal", "is not a step"),
    ],
)
def test_steps_that_cannot_be_read(step, words):
    with pytest.raises(InputError, match=words):
        played(WIZARD, step)


SORCERER = "--class Sorcerer:7 --pick 'Quickened Spell' --extra Fireball --extra 'Fire Bolt'"
PALADIN = "--class Paladin:5 --equip Longsword --equip Longbow"
NO = "refused"


@pytest.mark.parametrize(
    ("options", "steps", "paid"),
    [
        (SORCERER, "Quickened Spell, Fireball, Fire Bolt", [0, 1, 1]),
        (SORCERER, "Quickened Spell, Fireball, Fireball", [0, 1, NO]),
        (f"{SORCERER} --edition 2024", "Quickened Spell, Fireball, Fireball", [0, 1, NO]),
        (f"{SORCERER} --variant six-seconds", "Quickened Spell, Fireball, Fire Bolt", [0, 2, 4]),
        (f"{SORCERER} --variant classic", "Quickened Spell, Fireball, Fire Bolt, Fire Bolt", [0, 0, 0, NO]),
        (SORCERER, ", end, ".join(["Fireball"] * 5), [2, 0] * 4 + [NO]),
        ("--class Monk:11 --edition 2024 --fill --variant six-seconds", "Patient Defense, Step of the Wind", [2, 0]),
        ("--class Monk:11 --edition 2024 --fill --variant classic", "Flurry, Step of the Wind, Flurry", [0, 0, NO]),
        ("--class Monk:5 --edition 2024 --variant classic", "Flurry, Step of the Wind", [0, NO]),
        ("--class Ranger:2 --edition 2024 --extra 'Cure Wounds'", "Hunter's Mark, Cure Wounds", [1, 2]),
        (
            "--class Cleric --edition 2024 --extra 'Cure Wounds' --extra 'Healing Word'",
            "Healing Word, Cure Wounds",
            [1, NO],
        ),
        ("--class Wizard --pick Shield --variant classic", "end, Shield, attack, Shield, end, Shield", [0] * 5 + [NO]),
        ("--class Monk:2", "Flurry, attack, Flurry", [NO, 1, 0]),
        (PALADIN, "Divine Smite, Longbow, Divine Smite, Longsword, Divine Smite", [NO, 1, NO, 1, 0]),
        (PALADIN, "end, Opportunity Attack, Divine Smite, move, move, move", [0, 1, 0, 1, 1, NO]),
        (f"{PALADIN} --edition 2024", "Divine Smite, Longsword, Divine Smite", [NO, 1, 1]),
        (
            "--class Rogue --equip Dagger --equip Shortsword --equip Rapier",
            "Off-hand, Rapier, Off-hand, Dagger, Off-hand",
            [NO, 1, NO, 1, 0],
        ),
        ("--class Barbarian:5 --variant six-seconds", "Exerted Rage, Rage, attack, attack", [0, 0, 3, 3]),
    ],
)
def test_steps_that_change_other_steps(options, steps, paid):
    _, taken = turn_steps(hero(f"{SCORES} {options}"), steps.split(", "))
    assert [NO if step.refused else step.cost for step in taken] == paid


def test_true_strike_is_rushed_and_a_quickened_spell_is_not():
    wizard = hero("--class Wizard --edition 2024 --extra 'True Strike' --equip Dagger")
    assert [step.disadvantage for step in turn_steps(wizard, ["True Strike", "Dagger", "True Strike"])[1]] == [0, 1, 2]
    _, steps = turn_steps(hero(SORCERER), ["Fire Bolt", "Quickened Spell", "Fire Bolt", "Fire Bolt"])
    assert [step.disadvantage for step in steps] == [0, 0, 0, 1]


def test_homebrew_effects_are_started_and_carried():
    stance = entry("stance", "talent", {"action": {"takes": "free"}})
    rooted = entry("rooted", "effect", {"modify": {"stat": "ac", "add": 3}}, started_by=["stance"], lasts="1 minute")
    character = classic(f"{SCORES} --class Wizard --extra Stance", with_pack(stance, rooted))
    assert played(PlaySession.of(character), "use:Stance").character.stats.get("ac") == 15
    assert [each["id"] for each in with_homebrew(character).packs[0]["entries"]] == ["stance", "rooted"]


@pytest.mark.parametrize(("slot", "still_on"), [(1, []), (3, ["Hunter's Mark"])])
def test_a_higher_slot_outlasts_a_short_rest(slot, still_on):
    table = played("--class Ranger:9 --extra hunters-mark", f"cast:Hunter's Mark@{slot}, rest:short")
    assert (on(table), bool(table.concentration)) == (still_on, bool(still_on))


def test_an_effect_that_nothing_starts_is_reported():
    library = with_pack(entry("glow", "effect", started_by=["bless", "dodge", "blss"]))
    [finding] = review(library.packs["ours"], library)
    assert 'started_by[2]: there is no entry or action "blss"' in finding.message


def test_a_spell_that_is_had_twice_is_cast_in_whichever_way_is_left():
    rebuke = "cast:Hellish Rebuke"
    table = played("--ancestry Tiefling --class Wizard:3 --extra 'Hellish Rebuke'", ", ".join([rebuke] * (1 + 4 + 2)))
    assert refusal(table, rebuke)


def test_points_that_only_pay_for_other_things_are_no_use_of_their_own():
    paladin = classic("--class Paladin:3 --pick 'Oath of Devotion'")
    assert "Channel Divinity" not in [use.name for use in using.usable(paladin)]


def test_darts_that_share_a_roll_are_added_up():
    table = played("--class Wizard:3 --extra 'Magic Missile'")
    table = using.use_it(table, use_named(table, "Magic Missile"), loaded(4))
    assert "That is for each of 3: 15 in all." in table.log[-1].lines
