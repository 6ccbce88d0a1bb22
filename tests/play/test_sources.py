"""An effect ends with the feature, item or level that it came from, and leaves the right hit points."""

import pytest

from nimblebuilder import editing
from nimblebuilder.play import following, using
from nimblebuilder.play.session import PlaySession
from tests.helpers import after, classic, named
from tests.play.test_play import loaded, on, played, refusal


def rebuilt(table, edit):
    character = after(table.character, table.build)
    return PlaySession.of(after(character, edit(character)))


@pytest.mark.parametrize("change", [{"quantity": 0}, {"equipped": 0}, {"attuned": False}])
def test_an_items_effect_ends_with_the_item(change):
    table = played("--class Fighter --equip 'Boots of Speed'", "use:Boots of Speed")
    assert table.character.stats.get("speed") == 60
    table = rebuilt(table, lambda own: editing.change_item(own, own.entry("boots-of-speed"), **change))
    assert (table.character.stats.get("speed"), on(table)) == (30, [])


def test_an_effect_from_someone_else_or_from_a_potion_needs_no_source():
    table = played("--class Fighter --equip 'Potion of Heroism'", "on:Boots of Speed, use:Potion of Heroism")
    table = rebuilt(table, lambda own: editing.set_level(own, 2))
    assert table.character.stats.get("speed") == 60 and len(on(table)) == 2


@pytest.mark.parametrize(("level", "form"), [(9, "Brown Bear"), (7, None), (1, None)])
def test_a_form_ends_with_the_level_that_allowed_it(level, form):
    table = rebuilt(played("--class Druid:8", "use:Wild Shape@Brown Bear"), lambda own: editing.set_level(own, level))
    assert (table.character.shape and table.character.shape.name) == form


def test_rage_ends_with_the_class():
    table = played("--class Barbarian", "use:Rage")
    assert on(rebuilt(table, lambda own: editing.set_class(own, own.entry("wizard"), [0]))) == []


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize(("damage", "left"), [(64, 10), (5, 52)])
def test_aid_ending_in_another_form_leaves_ones_own_hit_points(edition, damage, left):
    # 10 + 5 × 6 + 6 × 2 = 52 HP, and 72 with Aid.
    steps = f"on:Aid@5, damage:{damage - 2}, on:Polymorph@Wolf, off:Aid, off:Polymorph"
    assert played(f"--edition {edition} --class Fighter:6", steps).hp == left


def test_frenzy_needs_rage():
    berserker = "--class Barbarian:3 --pick Berserker --equip Greataxe"
    assert refusal(played(berserker), "use:Frenzy") == "You can frenzy only in a rage."
    assert played(berserker, "use:Rage, use:Frenzy").log[-1].title == "Frenzy"


@pytest.mark.parametrize(("steps", "offered"), [("", []), ("use:Rage, on:Reckless Attack", ["2d6"])])
def test_the_newer_frenzy_is_offered_only_in_a_rage(steps, offered):
    table = played("--edition 2024 --class Barbarian:3 --pick Berserker --equip Greataxe", steps)
    table = using.use_it(table, named(table.character.attacks, "Greataxe"), loaded(15, 15))
    assert [str(each.dice) for each in following.additions(table)] == offered


TOME = "--edition 2024 --equip 'Manual of Gainful Exercise'"
INCREASE = "--pick 'Ability Score Improvement' --pick str --pick str"


def with_an_increase(character):
    character = after(character, editing.set_level(character, 4))
    for ref in ("ability-score-improvement", "raise-str"):
        picked = character.entry(ref)
        choice = next(
            each
            for each in character.choices
            if each.open and each.step == "class" and character.offers.offers(each, picked)
        )
        character = after(character, editing.answer(character, choice, [picked.key] * choice.count))
    return character


@pytest.mark.parametrize(("start", "score"), [(16, 20), (18, 20), (19, 21), (20, 22)])
def test_an_increase_after_a_tome_stops_at_twenty(start, score):
    character = with_an_increase(classic(f"{TOME} --class Fighter:3 --abilities str={start}"))
    assert character.stats.get("str_score") == score
    assert sum(part.value for part in character.stats.explain("str_score")) == score


@pytest.mark.parametrize(("start", "score"), [(18, 22), (20, 22), (15, 19)])
def test_a_tome_after_an_increase_passes_twenty(start, score):
    assert classic(f"{TOME} --class Fighter:4 --abilities str={start} {INCREASE}").stats.get("str_score") == score


@pytest.mark.parametrize(("edition", "left"), [("2014", ["Rage", "Stunned"]), ("2024", ["Stunned"])])
def test_only_the_newer_rage_ends_when_one_is_incapacitated(edition, left):
    assert on(played(f"--edition {edition} --class Barbarian", "use:Rage, on:Stunned")) == left
