import json

import pytest

from nimblebuilder import editing
from nimblebuilder.cli import main
from nimblebuilder.exchange.beyond.snippets import line_from
from nimblebuilder.files import InputError
from nimblebuilder.notation.formula import fill
from nimblebuilder.sheet.output.pdf import render
from tests.exchange.actors import imported
from tests.exchange.beyond import (
    NUMBERS,
    character,
    definition,
    feature,
    item,
    klass,
    modifier,
    pdf,
    spell,
    tamsin,
    tamsin_boxes,
)
from tests.exchange.other_tools import from_file
from tests.helpers import FIFTH, after, choice, entry, hero, messages, named, names, with_pack, write
from tests.sheet.reading import page_texts

SOURCES = {
    "bare": lambda: json.dumps(tamsin()),
    "wrapped": lambda: "\ufeff" + json.dumps({"id": 1, "success": True, "message": "", "data": tamsin()}),
    "pdf": lambda: pdf(tamsin_boxes()),
}


def numbers(character, *stats):
    return [character.stats.get(stat) for stat in stats]


@pytest.mark.parametrize("source", SOURCES)
def test_json_and_pdf_give_the_same_character(source):
    result = from_file(SOURCES[source]())
    tamsin = result.character
    assert {stat: tamsin.stats.get(stat) for stat in NUMBERS} == NUMBERS
    assert (result.report.adjusted, result.report.left_open, messages(tamsin)) == ([], [], [])
    assert (tamsin.ancestry, tamsin.classes(True)) == ("Hill Dwarf", "Fighter 5 (Storm Knight)")
    oar = named(tamsin.attacks, "Thunder Oar")
    assert (oar.to_hit, str(oar.damage), tamsin.casting_uses[0].find("dc")) == (7, "1d8+4", 12)
    assert (names(tamsin.spells), named(tamsin.resources, "Storm Surge").uses) == (["Static Snap", "Shield"], 3)
    surge = named(tamsin.actions, "Storm Surge")
    assert (surge.takes.type, surge.entry.description or surge.summary) == (
        "bonus-action",
        "Thunder rolls from you at a prone foe.",
    )
    assert tamsin.build.details.ideals == "Everyone gets across."


@pytest.mark.parametrize("variant", FIFTH)
@pytest.mark.parametrize("source", ["bare", "pdf"])
def test_it_prints(source, variant):
    [page] = page_texts(render([from_file(SOURCES[source](), variant=variant).character]).data)
    assert "Storm Surge" in page and "Eye of the Storm" not in page


def test_an_invented_feature_grows_with_the_character():
    tamsin_5 = imported(tamsin()).character
    assert named(tamsin_5.actions, "Storm Surge").summary == "A foe saves against DC 12, or takes 3 thunder damage."
    tamsin_9 = after(tamsin_5, editing.set_level(tamsin_5, 9))
    assert named(tamsin_9.actions, "Storm Surge").summary == "A foe saves against DC 13, or takes 5 thunder damage."
    assert named(tamsin_9.resources, "Storm Surge").uses == 4


@pytest.mark.parametrize("source", ["bare", "pdf"])
def test_a_subclass_in_the_users_own_library_levels_up_from_there(source):
    rules = [{"grant": "storm-surge"}, {"level": 7, "grant": "eye-of-the-storm"}]
    spells = {"id": "spells", "label": "Storm spells", "from": ["spell"], "count": 2}
    rules += [{"casting": {"ability": "int", "progression": "third-caster"}}, {"choose": spells}]
    library = with_pack(
        entry("storm-knight", "subclass", *rules, parent="fighter"),
        entry("storm-surge", "talent"),
        entry("eye-of-the-storm", "talent", {"modify": {"stat": "ac", "add": 1}}),
        requires=["srd-2014"],
    )
    result = from_file(SOURCES[source](), library=library)
    assert {"Storm Knight", "Storm Surge"} <= set(result.report.matched)
    assert after(result.character, editing.set_level(result.character, 7)).stats.get("ac") == 20


@pytest.mark.parametrize(
    ("template", "line"),
    [
        ("{{modifier:con}}", "+3"),
        ("{{modifier:cha@min:1#unsigned}}", "1"),
        ("1d4{{modifier:cha#signed}}", "1d4-1"),
        ("1d8{{2+modifier:con}}", "1d8+5"),
        ("{{proficiency+modifier:con}} to hit", "+6 to hit"),
        ("AC {{10+modifier:con}}", "AC 13"),
        ("{{savedc:str,dex}}", "14"),
        ("{{spellattack:int}}", "+4"),
        ("{{4+((classlevel-2)@min:0,max:16/2)@rounddown}}", "5"),
        ("{{scalevalue}} <b>{x}</b>", "2d6 {x}"),
        ("{{nonsense}}", ""),
    ],
)
def test_templates(template, line):
    made = line_from(template, {"classlevel": "fighter_level", "scalevalue": "2d6"})
    assert (imported(tamsin()).character.text(made) if line else fill(made, str)) == line


@pytest.mark.parametrize(
    ("change", "hp", "adjusted"),
    [
        ({"bonusHitPoints": 4}, 58, []),
        ({"preferences": {"hitPointType": 2}, "baseHitPoints": 40}, 60, []),
        ({"overrideHitPoints": 99}, 99, [("hp", 99, 54)]),
    ],
)
def test_hit_points(change, hp, adjusted):
    result = imported(tamsin() | change)
    assert (result.character.stats.get("hp"), messages(result.character)) == (hp, [])
    assert [(a.stat, a.stated, a.computed) for a in result.report.adjusted] == adjusted


def test_what_the_player_customized():
    values = [(3, None, 1), (26, 6, 4), (38, 2, 9), (8, 53, "Old Faithful"), (12, 53, 2)]
    changes = {"characterValues": [{"typeId": t, "valueId": i, "value": v} for t, i, v in values]}
    changes |= {"customSpeeds": [{"movementId": 5, "distance": 20}], "overrideStats": [{"id": 6, "value": 14}]}
    result = imported(tamsin() | changes).character
    assert numbers(result, "ac", "skill_arcana", "save_dex", "swim_speed", "cha_score") == [20, 7, 9, 20, 14]
    assert named(result.attacks, "Old Faithful").to_hit == 9


def test_a_later_class_gives_only_what_multiclassing_gives():
    classes = klass(1, "Wizard", 1, [], first=False), klass(2, "Fighter", 1, [])
    classes[0]["classFeatures"] = [feature(5, "Proficiencies")]
    saves = [modifier(5, "proficiency", "wisdom-saving-throws", availableToMulticlass=False)]
    result = imported(character(*classes, modifiers={"class": saves})).character
    assert (result.classes(), numbers(result, "hp", "save_wis")) == ("Fighter 1 / Wizard 1", [10 + 4 + 2 * 2, 0])


def newer(**more):
    """A 2024 paladin 2 and soldier, whose background raises STR and CON."""
    first = {
        "componentId": 7,
        "definition": definition(8, "Soldier Ability Score Improvements", categories=[{"tagName": "__INITIAL_ASI"}]),
    }
    empty = {"definition": definition(9, "Grim Pact", categories=[{"tagName": "__DISGUISE_FEAT"}])}
    raised = {"feat": [modifier(8, "bonus", "strength-score", 2), modifier(8, "bonus", "constitution-score", 1)]}
    return character(
        klass(1, "Paladin", 2, [], book=145),
        background={"definition": definition(6, "Soldier", book=145, grantedFeats=[{"id": 7}])},
        feats=[first, empty, {"componentId": 7, "definition": definition(10, "Savage Attacker", book=145)}],
        modifiers=raised | {"race": [modifier(3, "bonus", "charisma-score", 2)]},
        **more,
    )


def test_a_2024_character_with_an_older_species():
    traits = [feature(3, "Ability Score Increase"), feature(4, "Ember Blood", text="Fire warms you.")]
    result = imported(newer(race={**definition(0, ""), "fullName": "Tiefling", "racialTraits": traits}))
    assert (result.character.build.edition, result.character.build.abilities.values["str"]) == ("2024", 15)
    assert numbers(result.character, "str_score", "con_score", "cha_score") == [17, 15, 8]
    assert result.report.kept_as_text == ["Tiefling (ancestry)", "Ember Blood (talent)"]


def test_a_class_that_prepares_as_it_learns_marks_no_spell_as_prepared():
    spells = [{"characterClassId": 1, "spells": [spell("Bless", 1), spell("Command", 1)]}]
    prepared = choice(imported(newer(classSpells=spells)).character, "Prepared paladin spells")
    assert sorted(names(prepared.picks)) == ["Bless", "Command"]


def test_armor_that_is_not_attuned_is_still_armor():
    plate = {"armorTypeId": 3, "armorClass": 18, "baseArmorName": "Plate", "magic": True, "canAttune": True}
    plate["grantedModifiers"] = [modifier(1, "bonus", "armor-class", 1)]
    for attuned, ac in ((False, 18), (True, 19)):
        data = character(klass(1, "Fighter", 1, []), inventory=[item(1, "Moonplate", attuned=attuned, **plate)])
        assert imported(data).character.stats.get("ac") == ac


def test_a_sheet_may_swap_scores_and_modifiers():
    boxes = tamsin_boxes() | {"STR": "+3", "STRmod ": "17", "CHA": "-1", "CHAmod ": "8"}
    assert numbers(from_file(pdf(boxes)).character, "str_score", "cha_score") == [17, 8]


def test_a_sheets_numbers_show_its_armor_and_its_fighting_style():
    boxes = tamsin_boxes() | {
        "AC": "17",
        "FeaturesTraits1": COLUMN_WITHOUT_A_STYLE,
        "Eq Name0": "Torch",
        "Eq Name2": "Bell",
    }
    result = from_file(pdf(boxes))
    assert (result.report.adjusted, names(choice(result.character, "Fighting style").picks)) == ([], ["Defense"])
    result = from_file(pdf(tamsin_boxes() | {"AC": "13"}))
    assert [i.entry.name for i in result.character.items if i.entry.gear.slot and i.equipped] == ["Leather Armor"]


COLUMN_WITHOUT_A_STYLE = "=== FIGHTER FEATURES ===\r* Martial Archetype • PHB 72\r   | Storm Knight"


def test_what_nothing_explains_is_adjusted_and_can_be_taken_back(capsys):
    boxes = tamsin_boxes() | {"Init": "+4", "spellSaveDC0": "13"}
    result = from_file(pdf(boxes), "sheet.pdf", variant="six-seconds").character
    assert [(part.label, part.value) for part in result.stats.explain("initiative")][-1] == (
        "Import adjustment",
        3,
    )
    assert result.casting_uses[0].find("dc") == 13
    assert after(result, editing.answer(result, choice(result, "Adjustments"), [])).stats.get("initiative") == 1
    assert main(["import", "sheet.pdf", "-o", "out.json", "--format", "json"]) == 0
    adjusted = json.loads(capsys.readouterr().out)["adjusted"]
    assert [(each["stat"], each["stated"], each["computed"]) for each in adjusted] == [
        ("initiative", 4, 1),
        ("spell_dc", 13, 12),
    ]
    assert "Base +8, Proficiency +3, Ability +1" in adjusted[1]["because"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (lambda: pdf({}), "is a scan"),
        (lambda: pdf(tamsin_boxes(), password="secret"), "locked with a password"),
        (lambda: pdf({"Sanity": "55", "Occupation": "Librarian"}), "not a character sheet that can be read"),
        (lambda: pdf(tamsin_boxes() | {"CLASS  LEVEL": "Fighter"}), "CLASS LEVEL: should read like"),
        (lambda: pdf(tamsin_boxes())[:300], "cannot be read"),
        (lambda: render([hero("--class Fighter")]).data, "needs no importing"),
        (lambda: json.dumps({"success": False, "message": "No.", "data": {}}), "privacy to Public"),
        (lambda: json.dumps({"success": True, "build": {"ancestry": "Leshy"}}), "another tool or game"),
        (lambda: json.dumps(tamsin() | {"stats": []}), r"stats\[0\].value"),
        (lambda: json.dumps(tamsin() | {"inventory": [item(1, "Nail")] * 1001}), "limit of 1,000"),
    ],
)
def test_refusals(data, reason):
    with pytest.raises(InputError, match=f"hero.file.*{reason}"):
        from_file(data())


def test_other_commands_say_to_import_it(capsys):
    assert main(["show", write("tamsin.json", tamsin())]) == 2
    assert "a D&D Beyond character. Convert it first" in capsys.readouterr().err


def test_an_invented_subclass_keeps_its_own_channel_divinity_and_names_the_spells_that_it_lacks():
    table = (
        "<table><tr><th>Paladin Level</th><th>Spells</th></tr><tr><td>3rd</td><td>bless, salt wind</td></tr></table>"
    )
    theirs = [feature(2, "Channel Divinity", 3, "Two powers."), feature(3, "Harbor Spells", 3, table)]
    call = {"name": "Call the Tide", "componentId": 2, "snippet": "Water rises.", "activation": {"activationType": 1}}
    paladin = klass(1, "Paladin", 3, [feature(5, "Divine Sense")], (definition(4, "Oath of the Harbor"), theirs))
    result = imported(character(paladin, actions={"class": [call, {**call, "name": "Still the Tide"}]}))
    assert {"Call the Tide", "Still the Tide"} <= {*names(result.character.actions)}
    assert "Oath of the Harbor gives spells that no pack has: salt wind." in result.report.notes


def test_a_feature_swapped_for_an_optional_one_is_hidden():
    cleric = klass(1, "Cleric", 8, [], (definition(4, "Life Domain"), [feature(2, "Divine Strike", 8)]))
    data = character(cleric, inventory=[item(1, "Mace", filterType="Weapon", type="Mace")])
    swapped = imported({**data, "optionalClassFeatures": [{"classFeatureId": 9, "affectedClassFeatureId": 2}]})
    for result, has_it in ((imported(data), True), (swapped, False)):
        assert ("Divine Strike" in names(result.character.talents)) is has_it
        assert bool(named(result.character.attacks, "Mace").additions) is has_it


def test_a_feature_that_no_pack_has_gives_its_resistance():
    data = tamsin()
    data["modifiers"]["class"] += [
        modifier(21, "resistance", "thunder"),
        modifier(21, "resistance", "fire", restriction="While it rains"),
        modifier(22, "immunity", "lightning"),  # from level 7
    ]
    held = {each.entry.id for each in imported(data).character.holdings}
    assert "resist-thunder" in held and not held & {"resist-fire", "immune-lightning"}


@pytest.mark.parametrize(("save", "damage"), [(None, "1d8+5"), (2, "1d8+2")])
def test_an_actions_ability_adds_to_its_damage_unless_it_sets_a_dc(save, damage):
    data = tamsin()  # STR +3
    rolls = {"dice": {"diceString": "1d8 + 2"}, "damageTypeId": 9, "abilityModifierStatId": 1, "saveStatId": save}
    data["actions"]["class"][0] |= rolls
    assert str(named(imported(data).character.uses, "Storm Surge").damage) == damage


def test_a_placeholder_is_not_an_options_text():
    data = tamsin()
    plan = definition(41, "Brass Kettle", "<p>This is a generated Class Feature Option: Storm Surge</p>")
    data["options"]["class"].append({"componentId": 21, "definition": plan})
    text = page_texts(render([imported(data).character]).data)[0]
    assert "Brass Kettle" in text and "generated" not in text
