import pytest

from nimblebuilder.authoring import parts
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.pasting import pasted
from nimblebuilder.authoring.vocabulary import forms
from nimblebuilder.files import InputError
from tests.authoring.test_gallery import checked_with
from tests.helpers import classic, named, names, with_pack

SCORES = "--abilities str=14,dex=14,con=14,int=10,wis=12,cha=16"
ANCESTRY = """EMBERKIN
Small fires walk in the shape of people, and are very polite about it.
Ability Score Increase. Your Charisma score increases
by 2, and one other ability score of your choice increases by 1.
Age. They burn for about sixty years.
Speed. Your base walking speed is 35 feet.
Coal Eyes. You have darkvision out to 120 feet.
Inner Fire. You know the light cantrip. When you reach 3rd level, you can cast
the burning hands spell once, and regain the ability to do so when you
finish a long rest. Charisma is your spellcasting ability for them.
Languages. You speak Common and one language of your choice."""
CLASS = """# Warden
#### Hit Points
**Hit Dice:** 1d12 per warden level
#### Proficiencies
**Armor:** Light armor, shields
**Weapons:** Simple weapons
**Saving Throws:** Constitution, Wisdom
**Skills:** Choose two from Nature, Survival, and Medicine
#### Equipment
You start with this:
- (a) a spear or (b) two handaxes
- An explorer's pack
### Bark Skin
At 2nd level, as a bonus action, your skin hardens. You have resistance to slashing damage. Once you use this
feature, you can't use it again until you finish a long rest. You can use it twice between rests starting at 9th level.
### Ability Score Improvement
When you reach 4th level, and again at 8th and 12th level, you can increase one ability score by 2."""


def paste(form, text, pack="srd-2014", **fields):
    data = {**parts.blank(forms()[form], "New", checked_with(pack)), **fields}
    return pasted(text, Context(checked_with(pack, data), data))


@pytest.mark.parametrize("text", [ANCESTRY, "\ufeff" + ANCESTRY.replace("\n", "  \r\n")])
def test_an_ancestry(text):
    library = with_pack(*paste("ancestry", text).entries)
    ember = classic(f"--ancestry Emberkin --class Fighter:3 {SCORES} --pick Wisdom", library)
    assert [ember.stats.get(stat) for stat in ("cha_score", "wis_score", "speed", "darkvision")] == [18, 13, 35, 120]
    assert names(ember.spells) == ["Light", "Burning Hands"] and ember.spells[1].find("dc") == 14
    assert [
        resource.uses for resource in ember.resources if "Wind" not in resource.name and "Surge" not in resource.name
    ] == [1]


def test_a_class_and_what_is_left_of_it():
    read = paste("class", CLASS)
    warden = classic(f"--class Warden:4 {SCORES}", with_pack(*read.entries))
    assert (warden.stats.get("hp"), warden.stats.get("save_wis"), named(warden.resources, "Bark Skin").uses) == (
        41,
        3,
        1,
    )
    asked = [choice.label for choice in warden.choices if choice.owner.klass]
    assert asked == ["Ability increase or feat", "Warden skills", "Equipment"]
    assert "Resists" not in [row.label for row in warden.shown]
    assert [words for words in ("resistance to slashing", "9th level") if words not in " ".join(read.unread)] == []


def test_a_subclass_starts_where_its_class_picks_one():
    text = (
        "Ram\nHard Head\nYou gain a +2 bonus to initiative.\nLong Run\nAt 7th level, your speed increases by 10 feet."
    )
    ram, *_ = paste("subclass", text, parent="fighter").entries
    assert ram["parent"] == "fighter"
    assert ram["rules"] == [{"level": 3, "grant": "hard-head"}, {"level": 7, "grant": "long-run"}]


def test_a_background_of_the_2024_rules():
    text = "Beekeeper\nAbility Scores: Dexterity, Constitution, Wisdom\nFeat: Alert\nSkill Proficiencies: Nature"
    library = with_pack(*paste("background", text, "srd-2024").entries, requires=["srd-2024"])
    keeper = classic(f"--edition 2024 --background Beekeeper --class Fighter {SCORES}", library)
    assert (keeper.stats.get("skill_nature"), keeper.stats.get("initiative")) == (2, 4)
    offered = keeper.offers.options(next(choice for choice in keeper.choices if choice.rule.id == "increases"))
    assert {option.entry.name for option in offered} == {"Dexterity +1", "Constitution +1", "Wisdom +1"}


def test_rows_of_a_table_of_gear():
    sword = paste("weapon", "Hook sword 25 gp 1d8 slashing 3 lb. Finesse, versatile (1d10)").entries[0]
    coat = paste("armor", "| Coin coat | 400 gp | 14 + Dex modifier (max 2) | - | Disadvantage | 20 lb. |").entries[0]
    library = with_pack(sword, {**coat, "id": "coat"})
    rogue = classic("--class Fighter --abilities dex=18 --equip 'Hook sword' --equip 'Coin coat'", library)
    assert (str(named(rogue.attacks, "Hook sword").two_handed.damage), rogue.stats.get("ac")) == ("1d10+4", 16)


def test_a_spell_with_the_name_of_a_built_in_one():
    text = "Fireball\n2nd-level evocation\nCasting Time: 1 action\nRange: 30 feet\nDuration: Instantaneous\n"
    [spell] = paste("spell", text + "A creature must make a Dexterity saving throw or take 3d6 fire damage.").entries
    assert (spell["id"], spell["level"], spell["save"], spell["damage"]) == ("new", 2, "dex", "3d6")


@pytest.mark.parametrize("pack", ["srd-2014", "rules-light"])
@pytest.mark.parametrize("text", ["Name", "Odd {one}\nIt has {braces} and <b>marks</b>, 0d0 and 999d999 damage."])
def test_any_text_makes_a_sound_entry_of_every_form(pack, text):
    for form in parts.forms_for(checked_with(pack)):
        checked = checked_with(pack, *paste(form.id, text, pack).entries)
        assert checked.faults(0) == [] and form.fits(checked.draft.entries[0].data), form.id


@pytest.mark.parametrize(("text", "message"), [(" \n", "There is no text"), ("a" * 100_001, "longer than the limit")])
def test_nothing_and_too_much_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        paste("feat", text)
