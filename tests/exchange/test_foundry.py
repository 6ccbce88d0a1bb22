import json

import pytest

from nimblebuilder import editing
from nimblebuilder.cli import main
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.sheet.output.pdf import render
from tests.exchange.actors import ABILITIES, actor, as_actor, effect, imported, klass, thing, tinkerer, wren
from tests.helpers import CLASSES, EDITIONS, FIFTH, after, changed, choice, filled, named, names, slots, write
from tests.sheet.reading import page_texts


def scores(character):
    return [character.stats.get(f"{ability}_score") for ability in ABILITIES]


def test_decisions_are_recovered_and_no_bonus_counts_twice():
    character = imported(wren()).character
    assert (character.ancestry, character.background) == ("Hill Dwarf", "Bée-keeper")
    assert character.classes(subclasses=True) == "Cleric 4 (Life Domain)"
    assert scores(character) == [13, 12, 16, 8, 18, 10]
    assert character.build.abilities.as_json() == {
        "method": "array",
        "values": {"str": 13, "dex": 12, "con": 14, "int": 8, "wis": 15, "cha": 10},
    }
    assert [character.stats.get(stat) for stat in ("hp", "ac", "gp", "sp", "skill_nature")] == [39, 18, 31, 4, 1]
    assert slots(character) == [4, 3]
    assert names(choice(character, "Prepared cleric spells").picks) == ["Guiding Bolt"]
    assert {item.entry.name: item.quantity for item in character.items} == {
        "Scale Mail": 1,
        "Shield +1": 1,
        "Warhammer": 1,
        "Torch": 7,
    }
    assert set(names(character.held("language"))) == {"Common", "Dwarvish", "Deep Speech", "Bee Dance"}
    assert named(character.talents, "Swarm Friend").summary == "Bees never sting you."
    assert character.plain_summary(character.held("background")[0]) == "You kept bees & {hives}."
    assert character.build.details.as_json() == {
        "alignment": "Neutral Good",
        "notes": "Left home.\nCame back.",
    }


def test_the_report_says_what_became_of_everything():
    report = imported(wren()).report
    assert report.kept_as_text == ["Bée-keeper (background)", "Bee Dance (language)", "Swarm Friend (talent)"]
    assert report.left_open[0] == "Cleric cantrips: choose 2 more."
    assert {"Hill Dwarf", "Channel Divinity: Preserve Life, as Preserve Life", "Bless"} <= set(report.matched)


@pytest.mark.parametrize("variant", FIFTH)
def test_it_levels_up_and_prints(variant):
    character = imported(wren(), variant).character
    character = after(character, editing.set_level(character, 5))
    assert (character.stats.get("hp"), slots(character)) == (48, [4, 3, 2])
    [page] = page_texts(render([character]).data)
    assert "Swarm Friend" in page and "Revivify" in page


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("name", [*CLASSES, "Paladin:6 --class Warlock:5 --class Bard"])
def test_every_class_comes_back_as_it_went(name, edition):
    for level in (1, 5, 20) if name in CLASSES else (4,):
        original = filled(name, level, edition)
        result = imported(as_actor(original))
        character = result.character
        assert (result.report.kept_as_text, character.classes(True)) == ([], original.classes(True))
        wanted = ["hp", "ac", "speed", "initiative", "gp", "pact_slots"]
        wanted += [stat for stat in original.numbers if stat.startswith(("skill_", "save_", "slots_"))]
        assert {s: character.stats.get(s) for s in wanted} == {s: original.stats.get(s) for s in wanted}
        assert scores(character) == scores(original)
        assert set(names(character.talents)) >= set(names(original.talents))
        assert set(names(original.spells)) <= set(names(character.spells))


def test_an_increase_with_no_record_is_not_left_to_be_taken_again():
    result = imported(actor(klass("Fighter", 4), scores=(18, 14, 13, 12, 10, 8)))
    assert scores(result.character) == [18, 14, 13, 12, 10, 8]
    assert not choice(result.character, "Ability increase or feat (level 4)").open
    assert "level 4" in result.report.notes[0]


@pytest.mark.parametrize(
    ("extra", "hp", "expected"),
    [
        ([], {}, 10 + 3 + 10 + 3),
        ([thing("feat", "Tough", type={"value": "feat"}, effects=[effect("attributes.hp.bonuses.level", 2)])], {}, 32),
        ([thing("race", "Hill Dwarf")], {"bonuses": {"level": "1"}}, 29),
        ([], {"bonuses": {"overall": "5"}}, 31),
        ([], {"max": 20}, 20),
    ],
)
def test_hit_points(extra, hp, expected):
    rolls = {"type": "HitPoints", "value": {"1": "max", "2": 3, "3": "max"}}
    character = imported(actor(klass("Fighter", 3, rolls), *extra, attributes={"hp": hp})).character
    assert character.stats.get("hp") == expected
    assert [level.hp for level in character.build.levels] == [None, 3, 10]


def test_the_original_class_comes_first():
    data = actor(klass("Fighter", 1), klass("Wizard", 1), scores=(13, 10, 14, 13, 10, 10))
    data["system"]["details"] = {"originalClass": "Wizard"}
    assert imported(data).character.stats.get("hp") == 16


def test_a_class_that_we_lack_still_casts_and_levels():
    character = imported(tinkerer(), "nimble").character
    assert (character.classes(True), character.stats.get("hp"), slots(character)) == (
        "Tinkerer 5 (Gunsmith)",
        38,
        [4, 2],
    )
    assert (character.stats.get("int_score"), character.build.scores["int"]) == (18, 16)
    assert named(character.resources, "Quick Fix").uses == 3
    assert (str(named(character.spells, "Rivet").damage)[:3], names(character.spells)) == (
        "2d8",
        ["Rivet", "Acid Arrow"],
    )
    plain = after(character, changed(character.build, "variant", "classic"))
    assert (plain.stats.get("attacks"), named(plain.spells, "Rivet").to_hit) == (2, 7)
    assert after(plain, editing.set_level(plain, 4)).stats.get("attacks") == 1


def test_a_subclass_that_we_lack_brings_its_spell_slots():
    casting = {"progression": "third", "ability": "int"}
    data = actor(
        klass("Fighter", 7),
        thing("subclass", "Spellblade", classIdentifier="fighter", spellcasting=casting),
        thing("spell", "Shield", level=1, prepared=1),
    )
    character = imported(data).character
    assert (slots(character), names(character.spells)) == ([4, 2], ["Shield"])


@pytest.mark.parametrize(
    ("level", "known"),
    [
        (5, ["Shield", "Sleep", "Web", "Blur", "Fireball", "Haste"]),
        (4, ["Web", "Blur", "Shatter", "Darkness", "Sleep"]),
        (6, ["Web", "Blur", "Shatter", "Darkness", "Fireball", "Haste", "Fly"]),
    ],
)
def test_spells_swapped_in_at_later_levels_are_legal(level, known):
    result = imported(actor(klass("Sorcerer", level), *(thing("spell", name, level=1) for name in known)))
    assert sorted(names(result.character.spells)) == sorted(known)
    assert not [line for line in result.report.left_open if "Sorcerer spells" in line]
    assert not result.character.build.invented


@pytest.mark.parametrize("said", [{}, {"sourceClass": "sorcerer", "prepared": 2}])
def test_a_wand_does_not_stand_in_for_a_spell_that_was_learned(said):
    wand = thing("consumable", "Wand of Magic Missiles", equipped=True)
    spell = thing("spell", "Magic Missile", level=1, **said)
    character = imported(actor(klass("Sorcerer", 1), wand, spell)).character
    assert names(character.spells) == ["Magic Missile", "Magic Missile"]
    assert {use.held.how.charges for use in character.spells} == {None, 1}


def test_a_feat_is_not_taken_for_a_trait_of_the_same_name():
    lucky = thing("feat", "Lucky", text="Three rerolls a day.", type={"value": "feat"})
    character = imported(actor(klass("Rogue", 4), thing("race", "Lightfoot Halfling"), lucky)).character
    assert [entry.key for entry in choice(character, "Ability increase or feat (level 4)").picks] == ["own:lucky"]


def test_gear():
    plus_one = effect("magicalBonus", 1, 4, type="enchantment")
    character = imported(
        actor(
            klass("Fighter", 1),
            thing("weapon", "Longsword", effects=[plus_one]),
            thing("weapon", "Sunfang", type={"baseItem": "greataxe"}, magicalBonus=2),
            thing("weapon", "Flame Tongue", type={"baseItem": "rapier"}),
            thing("equipment", "Shell Coat", equipped=True, type={"value": "medium"}, armor={"value": 15, "dex": 1}),
            thing(
                "equipment",
                "Cloak of Protection",
                equipped=True,
                attuned=True,
                effects=[effect("attributes.ac.bonus", 1)],
            ),
            thing("equipment", "Ring of Protection", equipped=False),
            thing("container", "Explorer's Pack"),
            thing("consumable", "Rations", quantity=3, container="Explorer's Pack"),
            {**thing("spell", "Wish", level=9), "flags": {"dnd5e": {"cachedFor": ".Item.x"}}},
        )
    ).character
    attacks = {use.name: (use.to_hit, str(use.damage)) for use in character.attacks}
    assert (attacks["Longsword +1"], attacks["Sunfang"]) == ((5, "1d8+3"), (6, "1d12+4"))
    assert "Flame Tongue (Rapier)" in attacks
    assert (character.stats.get("ac"), character.spells) == (17, ())
    assert names(item.entry for item in character.items)[-2:] == ["Backpack", "Rations"]


def test_an_old_export():
    data = actor(thing("class", "Monk", levels=2, hitDice="d8"), details={"race": "Half-Orc", "background": "Acolyte"})
    character = imported(json.loads(json.dumps(data).replace('"system"', '"data"'))).character
    assert (character.ancestry, character.stats.get("hp"), scores(character)[0]) == ("Half-Orc", 15, 15)


def test_markup_becomes_plain_text():
    html = (
        "<h3>Hex</h3><p>Cast @UUID[Compendium.x.y]{Fire Bolt}: "
        "[[/damage 2d6 type=fire]], &amp;Reference[prone apply=false].</p>"
        '<section class="secret"><p>A note on the effect.</p></section><script>x()</script><![odd'
    )
    assert plain_text(html).splitlines()[:2] == ["Hex", "Cast Fire Bolt: 2d6 fire, prone."]
    assert "note" not in plain_text(html) and "x()" not in plain_text(html)


def test_the_command(capsys):
    assert main(["import", write("actor.json", wren()), "-o", "wren.json", "--variant", "six-seconds"]) == 0
    assert "Kept as text (3)\n  Bée-keeper (background)" in capsys.readouterr().out
    assert main(["show", "wren.json", "--format", "json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert (shown["variant"], shown["stats"]["hp"]) == ("six-seconds", 39)
    assert main(["show", "actor.json"]) == main(["import", "actor.json", "-o", "actor.json"]) == 2
    assert "nimblebuilder import" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"type": "npc"}, "type: is a monster"),
        ({"_stats": {"systemId": "pf2e"}}, 'game system "pf2e"'),
        ({"system": {"abilities": {"str": {"mod": 2}}}}, "system.abilities.str.value"),
        ({"system": None}, "not a Foundry VTT actor"),
        ({"items": "none"}, "items: should be a list"),
        ({"items": [klass("Monk", -1)]}, "items[0].system.levels"),
        ({"items": [thing("loot", "Nail")] * 1001}, "limit of 1,000"),
    ],
)
def test_refusals(change, reason, capsys, tmp_path):
    assert main(["import", write("actor.json", wren() | change), "-o", "out.json"]) == 2
    error = capsys.readouterr().err
    assert reason in error and "actor.json" in error and not (tmp_path / "out.json").exists()


def test_a_2024_bard_may_have_swapped_into_magical_secrets():
    """Level 11 has two new picks from the wider lists, so the other two were swapped in."""
    known = ["Shield", "Fireball", "Bless", "Entangle"]
    things = [klass("Bard", 11), *(thing("spell", name, level=1, prepared=1) for name in known)]
    for each in things:
        each["system"]["source"] = {"rules": "2024"}
    character = imported(actor(*things)).character
    picks = [entry for asked in character.choices if asked.label == "Bard spells" for entry in asked.picks]
    assert {(entry.pack, entry.name) for entry in picks} >= {("srd-2024", name) for name in known}
    assert sorted(names(character.spells)) == sorted(known)
