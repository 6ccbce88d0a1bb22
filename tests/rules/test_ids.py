"""Uses, resources and overrides go by id, whatever is printed."""

from dataclasses import replace

import pytest

from nimblebuilder import editing
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.steps import turn_steps
from nimblebuilder.play.using import plan, use_it
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import LIBRARY, after, classic, entry, filled, named, with_pack


def renamed(key, name):
    original = LIBRARY.catalog("fifth-edition", "2014").get(key)
    return {**original.source, "id": f"our-{original.id}", "name": name, "replaces": key}


@pytest.mark.parametrize("stored", ["srd-2014:warhammer/damage", "use:warhammer/damage"])
def test_an_override_outlives_a_new_name(stored):
    build = classic("--class Fighter --equip Warhammer").build
    build = replace(build, overrides={stored: 7, "srd-2014:second-wind/uses": 4})
    library = with_pack(renamed("srd-2014:warhammer", "Skullringer"), renamed("srd-2014:second-wind", "Grit"))
    character = resolve(build, library)
    assert (str(named(character.attacks, "Skullringer").damage), named(character.resources, "Grit").uses) == (
        "1d8+7",
        4,
    )
    assert character.build.overrides == {"srd-2014:warhammer/damage": 7, "srd-2014:second-wind/uses": 4}


def test_an_override_follows_a_former_id():
    blade = entry("blade", "item", weapon={"damage": "1d6"})
    build = classic("--class Fighter --equip Blade", with_pack(blade)).build.with_override("ours:blade/damage", 3)
    character = resolve(build, with_pack({**blade, "id": "sword", "former_ids": ["blade"]}))
    assert str(named(character.attacks, "Blade").damage) == "1d6+3"


def test_a_format_1_override_waits_for_its_weapon():
    character = classic("--class Wizard")
    waiting = after(character, character.build.with_override("use:mace/damage", 5))
    assert waiting.build.overrides == {"use:mace/damage": 5}
    armed = after(waiting, editing.add_item(waiting, waiting.entry("mace")))
    assert str(named(armed.attacks, "Mace").damage) == "1d6+5"


def test_a_talent_and_an_item_of_one_name_keep_their_own_actions_and_uses():
    def echo(id, kind, uses, **fields):
        rules = {"action": {"takes": "free"}}, {"resource": {"uses": uses, "per": "day"}}
        return entry(id, kind, *rules, name="Echo", summary=f"From the {kind}.", **fields)

    library = with_pack(echo("gift", "talent", 1, tags=["always-on"]), echo("shell", "item", 3))
    character = classic("--class Wizard --equip shell", library)
    gift, shell = (use for use in character.actions if use.name == "Echo")
    text = as_text(compose(Snapshot(character)))
    assert "From the talent. · ○ per day" in text and "From the item. ○○○ per day" in text
    table = use_it(PlaySession.of(character), gift, lambda sides: sides)
    assert [plan(table, use).step.refused for use in (gift, shell)] == ["It has no uses left.", None]


def test_channel_divinity_from_two_classes_is_one_resource():
    character = classic("--class Paladin:3 --class Cleric:6")
    assert [r.uses for r in character.resources if r.name == "Channel Divinity"] == [2]


def test_an_action_spends_from_the_resource_that_it_names():
    _, steps = turn_steps(filled("Monk", 2), ["Patient Defense", "end"] * 3)
    assert [step.refused for step in steps[::2]] == [None, None, "You have too little Ki left."]


@pytest.mark.parametrize(("level", "strikes"), [(5, 2), (11, 3)])
def test_the_2024_flurry_says_how_many_strikes(level, strikes):
    assert named(filled("Monk", level, "2024").talents, "Flurry of Blows").summary == f"Make {strikes} unarmed strikes."


def test_a_character_cannot_be_changed():
    character = filled("Wizard", 5)
    for owner, name in ((character, "build"), (character.choices[0], "count"), (character.variant, "name")):
        with pytest.raises(AttributeError):
            setattr(owner, name, None)


def test_an_always_on_entry_is_itself_whatever_else_has_its_id():
    library = with_pack(entry("haste", "talent", {"modify": {"stat": "hp", "add": 10}}, tags=["always-on"]))
    fighter = classic("--class Fighter", library)
    assert (fighter.stats.get("hp"), fighter.spells) == (20, ())
