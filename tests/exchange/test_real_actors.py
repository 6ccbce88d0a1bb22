"""What actors have in them after years of play, add-ons and upgrades."""

import base64
import json
from pathlib import Path

import pytest

from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.packs.loading.pack import pack_from
from tests.exchange.actors import actor, effect, imported, klass, thing
from tests.exchange.other_tools import picture
from tests.helpers import LIBRARY, choice, entry, messages, named, names, pack_data


def feat(name, giver="", sort="feat", **more):
    return thing("feat", name, giver, type={"value": sort}, **more)


def test_names_that_answer_choices():
    result = imported(
        actor(
            klass("Warlock", 2, rules="2024"),
            thing("race", "Elf"),
            feat("Elven: High Elf Lineage", "Elf", "race"),
            feat("Eldritch Invocations: Agonizing Blast (Chill Touch)", "Warlock", "class"),
            feat("Skilled"),
            feat("Skilled: Nature"),
            feat("Magic Initiate (Druid)"),
            *(thing("spell", name, level=0, sourceClass="warlock") for name in ("Eldritch Blast", "Chill Touch")),
            thing("spell", "Druidcraft", "Magic Initiate (Druid)", level=0, ability="wis"),
            thing("spell", "Prestidigitation", "Elf", level=0, ability="cha"),
            skills={"nat": {"value": 1}},
        )
    )
    wanted = {
        "Elven lineage": ["High Elf"],
        "Ability for lineage spells": ["Charisma"],
        "Cantrip for Agonizing Blast": ["Chill Touch"],
        "Ability for Magic Initiate (Druid)": ["Wisdom"],
        "Initiate druid cantrips": ["Druidcraft"],
    }
    assert {label: names(choice(result.character, label).picks) for label in wanted} == wanted
    assert [asked.label for asked in result.character.choices].count("Skilled") == 1
    assert result.report.kept_as_text == []


def test_an_old_file_names_the_subclass_in_the_class_or_only_by_its_features():
    for things in ([klass("Bard", 3, subclass="College of Lore")], [klass("Bard", 3), thing("feat", "Cutting Words")]):
        assert imported(actor(*things)).character.classes(True) == "Bard 3 (College of Lore)"
    assert imported(actor(klass("Bard", 3))).character.classes(True) == "Bard 3"


def test_an_option_that_we_lack_answers_the_choice_that_it_names():
    style = feat("Fighting Style: Oar Fighting", "Fighter", "class", text="Oars are clubs to you.")
    character = imported(actor(klass("Fighter", 1), style)).character
    assert names(choice(character, "Fighting style").picks) == ["Fighting Style: Oar Fighting"]


def test_a_skill_from_two_sources_frees_a_pick():
    skills = {key: {"value": 1} for key in ("ins", "rel", "ath", "ste")}
    result = imported(actor(klass("Fighter", 1), thing("background", "Acolyte"), skills=skills))
    assert [line for line in result.report.left_open if "skill" in line] == []
    assert result.character.stats.get("skill_stealth") == 4


def test_a_roll_that_the_die_cannot_give_is_an_adjustment_and_no_error():
    rolls = {"type": "HitPoints", "value": {"1": "max", "2": 10}}
    result = imported(actor(klass("Rogue", 2, rolls)))
    assert (result.character.stats.get("hp"), messages(result.character)) == (8 + 10 + 2, [])
    assert [(a.stated, a.computed) for a in result.report.adjusted] == [(20, 18)]


def test_bundles_and_metres():
    things = [
        thing("consumable", "Ball Bearings", quantity=1000, weight={"value": 0.002}),
        thing("consumable", "Hempen Rope", quantity=100, weight=0.2),
        thing("consumable", "Arrows (20)", quantity=2, weight=1),
        thing("loot", "Anvil", weight={"value": 10, "units": "kg"}),
        thing("race", "Strider", movement={"walk": 10.5, "units": "m"}, senses={"darkvision": 18, "units": "m"}),
        thing("spell", "Far Poke", level=0, range={"value": 36, "units": "m"}),
    ]
    character = imported(actor(klass("Wizard", 1), *things)).character
    carried = {item.entry.name: item.quantity for item in character.items}
    assert carried == {"Ball Bearings": 1, "Hempen Rope": 2, "Arrow": 40, "Anvil": 1}
    assert [character.stats.get(stat) for stat in ("weight", "speed", "darkvision")] == [2 + 20 + 2 + 20, 35, 60]
    assert named(character.spells, "Far Poke").range == "120 ft"


def test_stock_actions_and_repeats_are_no_features():
    stock = [thing("feat", name, text="Anyone can.") for name in ("Dash", "Squeeze", "Suffocation", "Squeeze")]
    hum = [thing("feat", "Hum", text="You hum.")] * 2
    assert imported(actor(klass("Fighter", 1), *stock, *hum)).report.kept_as_text == ["Hum (talent)"]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("A @variantrule[Sphere [Area of Effect]|XPHB|Sphere] of mist", "A Sphere of mist"),
        ("@variantrule[Hit Points|XPHB] and Hit Points|XPHB", "Hit Points and Hit Points"),
        ("{@spell light|phb} and [spells]a;Mending[/spells]", "light and Mending"),
        ("<table><tr><td><p>3rd</p></td>\n<td>aid</td></tr></table>", "3rd | aid"),
        (
            "Roll a [[/save con dc=8+@abilities.wis.mod+@prof format=long]].",
            "Roll a CON save DC 8 + WIS + proficiency.",
        ),
        ("Heal [[/r 1d6+@classes.monk.levels]].", "Heal 1d6 + monk level."),
    ],
)
def test_markup_of_other_tools(text, plain):
    assert plain_text(text) == plain


def test_the_actors_own_effects_count_once():
    ring = thing("equipment", "Ward Ring", equipped=True, effects=[effect("attributes.ac.bonus", 1)])
    data = actor(klass("Fighter", 1), ring)
    data["effects"] = [
        effect("abilities.str.value", 2, name="Giant's Gift", transfer=False),
        effect("attributes.ac.bonus", 1, name="Ward Ring", origin="Actor.a.Item.b", transfer=False),
        effect("attributes.ac.bonus", 2, name="Haste", duration={"rounds": 10}),
    ]
    character = imported(data).character
    assert [character.stats.get(stat) for stat in ("str_score", "ac")] == [17, 13]
    assert (character.build.scores["str"], "Giant's Gift" in names(character.talents)) == (15, True)


@pytest.mark.parametrize(
    ("ac", "expected"),
    [
        ({"calc": "flat", "flat": 17}, 17),
        ({"calc": "default", "flat": 17}, 12),
        ({"value": 17}, 17),  # as in files of 2020
        ({"calc": "default", "value": 17}, 12),
        ({"calc": "custom", "formula": "13 + @abilities.dex.mod"}, 15),
    ],
)
def test_only_a_typed_armor_class_is_stated(ac, expected):
    assert imported(actor(klass("Fighter", 1), attributes={"ac": ac})).character.stats.get("ac") == expected


def test_a_typed_bonus_that_our_rules_give_is_not_added_again():
    data = actor(klass("Fighter", 1, rules="2024"), feat("Alert"), attributes={"init": {"bonus": "2"}})
    assert imported(data).character.stats.get("initiative") == 2 + 2
    assert (
        imported(actor(klass("Fighter", 1), attributes={"init": {"bonus": "3"}})).character.stats.get("initiative") == 5
    )


def test_healing_dice_class_levels_and_scales():
    scale = {
        "type": "ScaleValue",
        "configuration": {"identifier": "sparks", "scale": {"1": {"value": 2}, "3": {"value": 4}}},
    }
    mend = {"a": {"type": "heal", "healing": {"number": 2, "denomination": 6, "bonus": "@mod", "types": ["healing"]}}}
    things = [
        klass("Sorcerer", 3, scale),
        klass("Fighter", 2),
        thing("feat", "Embers", uses={"max": "2 * @classes.sorcerer.levels", "per": "lr"}),
        thing("feat", "Sparks", uses={"max": "@scale.sorcerer.sparks", "per": "sr"}),
        thing("spell", "Knit", text="Wounds close.", level=1, activities=mend),
    ]
    character = imported(actor(*things, scores=(13, 10, 10, 10, 10, 16))).character
    assert [named(character.resources, name).uses for name in ("Embers", "Sparks")] == [6, 4]
    assert named(character.spells, "Knit").summary == "Heals 2d6+3. Wounds close."


def test_renamed_gear_keeps_its_name_and_the_rules_of_what_it_is():
    cloak = thing("equipment", "Gran's Shawl", identifier="cloak-of-protection", equipped=True, attuned=True)
    result = imported(actor(klass("Fighter", 1), cloak, thing("weapon", "Splitter", identifier="battleaxe")))
    assert (result.character.stats.get("ac"), named(result.character.attacks, "Splitter").to_hit) == (13, 4)
    assert "Gran's Shawl, as Cloak of Protection" in result.report.matched


def test_only_the_srds_own_wizards_lose_their_names():
    spells = [thing("spell", name, level=1) for name in ("Tasha's Hideous Laughter", "Bob's Magic Missile")]
    assert imported(actor(klass("Bard", 1), *spells)).report.kept_as_text == ["Bob's Magic Missile (spell)"]


def test_a_portrait_inside_the_file():
    data = actor(klass("Bard", 1)) | {"img": "data:image/png;base64," + base64.b64encode(picture()).decode()}
    assert imported(data).character.build.portrait.startswith("/9j/")
    damaged = imported(json.loads(json.dumps(data).replace("base64,i", "base64,A")))
    assert (damaged.character.build.portrait, damaged.report.notes[-1][:29]) == ("", "The portrait is not a picture")


def test_a_pact_that_we_lack_is_not_taken_for_one_that_would_explain_the_cantrips():
    cantrips = [
        thing("spell", name, level=0, preparation={"mode": "always"}) for name in ("Eldritch Blast", "Mage Hand")
    ]
    result = imported(
        actor(klass("Warlock", 3), thing("feat", "Pact Boon: Pact of the Bell", text="It rings."), *cantrips)
    )
    assert names(choice(result.character, "Pact boon (level 3)").picks) == ["Pact Boon: Pact of the Bell"]
    assert len(choice(result.character, "Warlock cantrips").picks) == 2


def test_a_feat_that_the_background_gives_in_one_form_is_not_taken_twice():
    result = imported(
        actor(klass("Fighter", 1, rules="2024"), thing("background", "Sage"), feat("Magic Initiate", "Sage"))
    )
    assert not [line for line in result.report.left_open if line.startswith("Magic Initiate list")]
    assert "Magic Initiate, as Magic Initiate (Wizard)" in result.report.matched


def test_a_line_keeps_only_what_matters_in_play():
    text = "You learn Light, a cantrip. Your spellcasting ability for the lamp is Wisdom. Moths never trouble you."
    gift = [feat("Lamplighter", text=text), thing("spell", "Light", "Lamplighter", level=0)]
    character = imported(actor(klass("Fighter", 1), *gift)).character
    assert "cantrip" not in (line := named(character.talents, "Lamplighter").summary) and "Moths" in line


def test_dice_that_a_feature_adds_to_a_hit_are_shown_with_the_weapon():
    sting = feat("Sting", text="Once a turn, if you hit with a melee weapon, it deals an extra 1d6 damage.")
    character = imported(actor(klass("Fighter", 1), sting, thing("weapon", "Mace"), thing("weapon", "Sling"))).character
    added = {use.name: [(shown.label, shown.text) for _, shown in use.additions] for use in character.attacks}
    assert added["Mace"] == [("Sting", "+1d6")] and ("Sting", "+1d6") not in added["Sling"]


def test_the_heading_of_a_choice_is_not_another_books_feature_of_that_name():
    rider = {"for": ["weapon"], "show": {"in": "attacks", "text": "+1d8"}}
    namesake = entry("tide-cleric-blessed-strikes", "talent", rider, name="Blessed Strikes", book="Tide Book")
    library = LIBRARY.with_packs([pack_from(pack_data(namesake, requires=["srd-2024"]), Path("tide.json"))])
    things = (
        klass("Cleric", 7, rules="2024"),
        feat("Blessed Strikes", "Cleric", "class"),
        feat("Potent Spellcasting", "Cleric", "class"),
    )
    cleric = imported(actor(*things), library=library).character
    assert names(choice(cleric, "Blessed Strikes (level 7)").picks) == ["Potent Spellcasting"]
    assert [use.name for use in cleric.attacks if use.additions] == []
