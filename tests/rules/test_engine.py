import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nimblebuilder import editing
from nimblebuilder.advice.fill import fill
from nimblebuilder.advice.questions import choice_questions
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.cli.report import as_json
from nimblebuilder.editing import purse
from nimblebuilder.files import InputError
from nimblebuilder.rules.records import Part
from nimblebuilder.snapshot import Snapshot
from tests.helpers import (
    CLASSES,
    EDITIONS,
    after,
    changed,
    choice,
    classic,
    entry,
    filled,
    hero,
    messages,
    names,
    with_pack,
)


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("klass", CLASSES)
def test_every_class_fills_at_every_level(klass, edition):
    for level in range(1, 21):
        character = filled(klass, level, edition)
        assert (character.level, messages(character)) == (level, [])
        best = character.levels[0].klass.suggest.abilities[0]
        assert character.stats.get(best) >= (2 if level < 8 else 4)
        assert klass in ("Barbarian", "Monk", "Sorcerer", "Wizard") or any(
            i.equipped for i in character.items if "armor" in i.entry.tags
        )
        assert not any("not proficient" in warning for warning in messages(character, "warning"))


@pytest.mark.parametrize("edition", EDITIONS)
@given(
    classes=st.lists(st.tuples(st.sampled_from(CLASSES), st.integers(1, 6)), min_size=1, max_size=3),
    extra=st.sampled_from(CLASSES),
    seed=st.integers(0, 99),
)
@settings(max_examples=15)
def test_adding_then_removing_a_level_restores_the_character(edition, classes, extra, seed):
    character = hero(
        f"--edition {edition} --fill --seed {seed} " + " ".join(f"--class {name}:{level}" for name, level in classes)
    )
    higher = after(character, editing.add_level(character, character.catalog.named(extra, "class")))
    higher = after(higher, fill(higher, random.Random(seed)))
    restored = after(higher, editing.remove_level(higher, higher.level - 1))
    assert restored.build == character.build
    assert as_json(Snapshot(restored), restored.problems) == as_json(Snapshot(character), character.problems)


@given(klass=st.sampled_from(CLASSES), level=st.sampled_from([1, 5, 11]), name=st.text(max_size=30).map(str.strip))
@settings(max_examples=20)
def test_saving_and_loading_changes_nothing(tmp_path, klass, level, name):
    build = changed(changed(filled(klass, level).build, "name", name), "x-other-tool", {"Kept": [1, " as is "]})
    write_build(build, tmp_path / "c.json")
    assert read_builds(tmp_path / "c.json") == [build]


@pytest.mark.parametrize(
    "classes", ["Paladin:2 Monk:3", "Ranger:5 Wizard:3 Bard:2", "Barbarian:3 Druid:2", "Warlock:5 Fighter:2"]
)
def test_fill_meets_multiclass_prerequisites(classes):
    assert messages(hero("--fill --seed 1 " + " ".join(f"--class {name}" for name in classes.split()))) == []


def test_the_same_seed_gives_the_same_character():
    assert hero("--fill --seed 7").build == hero("--fill --seed 7").build != hero("--fill --seed 8").build


def test_numbers_explain_themselves():
    character = classic("--class Fighter --abilities dex=14 --equip 'Chain Mail' --equip Shield")
    assert character.stats.explain("ac") == [Part("Chain Mail", 16), Part("Shield", 2)]
    assert classic("--abilities dex=14 --equip Leather").stats.explain("ac") == [
        Part("Leather Armor", 11),
        Part("DEX", 2),
    ]
    wizard = filled("Wizard", 20, variant="nimble")
    assert all(
        sum(part.value for part in wizard.stats.explain(stat)) == value for stat, value in wizard.numbers.items()
    )


def test_an_override_shows_and_carries_through():
    character = hero("--class Fighter --equip Plate --equip Mace")
    character = after(
        character, changed(character.build, "overrides", {"ac": 20, "use:mace/damage": 5, "uses:second-wind": 3})
    )
    assert character.stats.explain("ac") == [Part("Plate Armor", 18), Part("Your override", 2)]
    assert (character.stats.get("block"), str(character.attacks[0].damage), character.resources[0].uses) == (
        12,
        "1d6+5",
        3,
    )


def test_a_cycle_of_grants_is_reported_by_name():
    library = with_pack(
        entry("ring", "item", {"grant": "hen"}),
        entry("hen", "talent", {"grant": "egg"}),
        entry("egg", "talent", {"grant": "hen"}),
    )
    assert "These entries grant each other in a cycle: Hen → Egg → Hen." in messages(classic("--equip Ring", library))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("ac", "Ring: a formula refers to itself: ac → ac."),
        ("1 / 0", "divides by zero"),
        ("luck", '"luck", which is not a stat'),
    ],
)
def test_a_bad_formula_is_reported(formula, message):
    library = with_pack(entry("ring", "item", {"modify": {"stat": "ac", "add": formula}}))
    assert any(message in found for found in messages(classic("--equip Ring", library)))


def test_grants_that_multiply_stop_at_the_limit():
    layers = [entry(f"t{n}", "talent", {"grant": [f"t{n + 1}"] * 9}, repeatable=True) for n in range(30)]
    library = with_pack(entry("ring", "item", {"grant": "t0"}), *layers, entry("t30", "talent"))
    assert any("more than the limit" in message for message in messages(classic("--equip Ring", library)))


def test_swapping_a_known_spell():
    character = classic("--class Sorcerer:3 --pick Sleep --pick Jump --pick 'Fog Cloud' --pick Web")
    swap = choice(character, "Sorcerer spells: one to swap out (level 3)")
    character = after(character, editing.pick(character, swap, character.catalog.named("Sleep", "spell")))
    spells = next(question for question in choice_questions(character) if question.title == "Sorcerer spells")
    character = after(character, spells.pick(character.catalog.named("Shatter", "spell")))
    assert names(character.spells) == ["Fog Cloud", "Jump", "Shatter", "Web"]
    assert names(after(character, editing.remove_level(character, 2)).spells) == ["Fog Cloud", "Jump", "Sleep"]


def test_a_wizard_prepares_from_the_book_and_casts_its_rituals():
    wizard = classic("--class Wizard --abilities int=10 --pick Sleep --pick Alarm --pick Jump")
    assert [(use.name, use.notes) for use in wizard.spells] == [("Alarm", ("ritual only",)), ("Sleep", ())]
    assert names(wizard.unprepared) == ["Jump"]


def test_invocations_have_prerequisites_and_a_patron_widens_the_list():
    warlock = classic("--class Warlock:5 --pick Fiend --pick 'Pact of the Blade'")
    reasons = [
        {o.entry.name: o.why_not for o in warlock.offers.options(choice(warlock, f"Eldritch invocations (level {n})"))}
        for n in (2, 5)
    ]
    assert (reasons[0]["Thirsting Blade"], reasons[1]["Thirsting Blade"]) == ("It needs warlock level 5.", "")
    assert reasons[1]["Agonizing Blast"] == "It needs the Eldritch Blast cantrip."
    assert "Fireball" in [
        o.entry.name for o in warlock.offers.options(choice(warlock, "Warlock spells (level 5)")) if not o.why_not
    ]


def test_a_choice_that_becomes_illegal_is_flagged_and_kept():
    character = classic("--class Fighter:4 --abilities str=13 --pick Grappler")
    weaker = after(character, editing.place_score(character, "str", 8))
    assert "Grappler" in names(weaker.talents)
    assert any("Grappler cannot be picked. It needs STR 13." in message for message in messages(weaker))


def test_the_ways_to_set_abilities():
    character, ids = classic(""), ["str", "dex", "con", "int", "wis", "cha"]

    def faults(method, values, **more):
        tried = after(
            character,
            changed(
                character.build, "abilities", {"method": method, "values": dict(zip(ids, values, strict=True)), **more}
            ),
        )
        return [str(problem) for problem in tried.problems if problem.step == "abilities"]

    assert (
        faults("array", [8, 10, 12, 13, 14, 15])
        == faults("point-buy", [15, 15, 15, 8, 8, 8])
        == faults("typed", [18] * 6)
        == []
    )
    assert faults("array", [15] * 6) == ["Place 15, 14, 13, 12, 10 and 8, one each."]
    assert faults("point-buy", [15, 15, 15, 9, 8, 8]) == ["You have spent 1 more than your 27 points."]
    assert faults("point-buy", [16, 8, 8, 8, 8, 8]) == ["Point buy allows scores from 8 to 15."]
    assert faults("rolled", [9, 9, 9, 9, 9, 17], rolls=[17, 9, 9, 9, 9, 9]) == []

    class Loaded(random.Random):
        faces = iter([1, 6, 5, 4] * 6)

        def randint(self, low, high):
            return next(self.faces)

    assert editing.set_method(character, "rolled", Loaded()).abilities.rolls == (15,) * 6


def test_the_ways_to_set_hit_points():
    character = classic("--class Fighter:3 --abilities con=14")
    typed = editing.set_roll(editing.set_roll(character.build, 1, 10), 2, 1)
    assert after(character, typed).stats.get("hp") == 12 + 8 + 8
    assert after(character, changed(typed, "hit_points", "typed")).stats.get("hp") == 12 + 12 + 3
    assert "Level 2: a d10 cannot roll 11 hit points." in messages(
        after(character, changed(editing.set_roll(typed, 1, 11), "hit_points", "typed"))
    )


def test_gold_replaces_the_kit_and_buys_things():
    character = classic("--class Rogue --background Acolyte --pick 'Starting gold'")
    gold = character.stats.get("gp")
    assert not character.items
    for name in ("Arrow", "Club"):
        character = after(character, purse.buy(character, character.catalog.named(name, "item")))
    assert [(item.entry.name, item.quantity) for item in character.items] == [("Arrow", 20), ("Club", 1)]
    assert [character.stats.get(stat) for stat in ("gp", "sp", "weight")] == [gold - 2, 9, 3]
    with pytest.raises(InputError, match="more than you have"):
        purse.buy(character, character.catalog.named("Plate", "item"))


@pytest.mark.parametrize("roll", [0, 11])
def test_an_impossible_roll_is_named(roll):
    fighter = hero("--class Fighter:2")
    build = editing.set_roll(changed(fighter.build, "hit_points", "typed"), 1, roll)
    assert f"Level 2: a d10 cannot roll {roll} hit points." in messages(after(fighter, build))
