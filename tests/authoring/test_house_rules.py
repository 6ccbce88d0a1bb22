"""House rules, each by the numbers that it should give. The fighter has STR +3, CON +2, chain mail and a longsword."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from nimblebuilder.advice.fill import fill
from nimblebuilder.advice.questions import ClassQuestion
from nimblebuilder.authoring.house_rules.effect import differences, sample_for, under
from nimblebuilder.authoring.house_rules.forms import house_rule_forms
from nimblebuilder.authoring.house_rules.table import HouseRules
from nimblebuilder.authoring.house_rules.writing import HouseRule, RulingWriter
from nimblebuilder.files import InputError
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.play.dice.odds import attack_odds
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.steps import play_step, turn_steps
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.content.party import rules_for_the_gm
from nimblebuilder.snapshot import Snapshot
from tests.helpers import LIBRARY, hero, messages, named

FIGHTER = (
    "--class fighter:4 --abilities str=16,dex=10,con=14,int=10,wis=10,cha=10 --equip 'Chain Mail' --equip Longsword"
)
FORMS = {form.id: form for form in house_rule_forms().forms}


def rule_for(character, form, **answers):
    blank = HouseRule.blank(FORMS[form], FORMS[form].way_for(character))
    return replace(blank, answers={**blank.answers, **answers})


def table_with(character, rule):
    empty = HouseRules.new("Ours", character.library.game_of(character.variant), for_everyone=False)
    return empty, empty.with_ruling(rule, RulingWriter(rule, character.catalog).ruling())


def ruled(variant, form, more="", **answers):
    character = hero(f"--variant {variant} {FIGHTER} {more}")
    return under(character, table_with(character, rule_for(character, form, **answers))[1])


def turn(character, *steps):
    return turn_steps(character, steps)[1]


def played(character, *steps):
    session = PlaySession.of(character)
    for step in steps:
        session = play_step(session, step, lambda sides: 1)
    return session


def lines(character, panel="rules"):
    return [(row.label, row.text) for row in character.shown if row.panel == panel]


def test_four_action_points():
    character = ruled("nimble", "turn", count=4)
    assert [bool(step.refused) for step in turn(character, *["move"] * 5)] == [False] * 4 + [True]
    assert ("AP a turn", "House rule: Everyone has 4 AP a turn.") in lines(character)
    assert rules_for_the_gm([Snapshot(character)])["Nimble"]["AP a turn"] == "House rule: Everyone has 4 AP a turn."


def test_a_rule_waits_under_a_variant_that_has_no_such_thing():
    character = ruled("nimble", "turn", count=4)
    classic = resolve(replace(character.build, variant="classic"), character.library)
    assert "AP a turn" not in dict(lines(classic)) and classic.stats.find("ap") is None


@pytest.mark.parametrize("edition", ["2014", "2024"])
def test_free_potions(edition):
    character = ruled("nimble", "cost", f"--edition {edition} --equip 'Potion of Healing'", what="potions", cost=0)
    assert [turn(character, name)[0].cost for name in ("Potion of Healing", "potion", "Hide")] == [0, 0, 1]


def test_a_five_second_action():
    character = ruled("six-seconds", "cost", what="actions", cost=5)
    assert [turn(character, name)[0].cost for name in ("Dodge", "Longsword", "Second Wind")] == [5, 5, 2]
    assert "An action is 5 s" in dict(lines(character, "gm"))["Seconds"]


def test_one_feature_and_one_spell():
    assert turn(ruled("nimble", "cost", what="feature", feature=["second-wind"], cost=2), "Second Wind")[0].cost == 2
    character = ruled("classic", "cost", "--extra Bless", what="spell", spell=["bless"], takes="bonus-action")
    assert named(character.spells, "Bless").takes.type == "bonus-action"


def test_standing_up_ends_prone_at_its_cost():
    session = played(ruled("six-seconds", "cost", what="standing", cost=2), "on:Prone")
    stand = named(session.character.actions, "Stand Up")
    assert (stand.find("cost"), stand.find("feet")) == (2, 0)
    assert not play_step(session, "use:Stand Up", lambda sides: 1).state.active


@pytest.mark.parametrize(("how", "stacks"), [("once", [0, 1, 1]), ("third", [0, 0, 1]), ("never", [0, 0, 0])])
def test_rushing(how, stacks):
    character = ruled("nimble", "rushing", how=how)
    assert [step.disadvantage for step in turn(character, *["Longsword"] * 3)] == stacks
    assert [label for label, _ in lines(character)].count("Rushed") == 1


@pytest.mark.parametrize(("how", "block"), [("minus", 6), ("half", 8), ("trained", 8), ("fixed", 5)])
def test_block(how, block):
    assert ruled("nimble", "block", how=how).stats.get("block") == block


def test_armor_bands_reach_the_odds():
    """If medium armor stops nothing, it takes what light armor does."""
    character = ruled("nimble", "armor", medium=15, heavy=20, medium_takes="all")
    mean = attack_odds(character, named(character.attacks, "Longsword")).mean
    assert mean["medium"] == mean["light"] > mean["heavy"]
    assert [target.from_ac for target in character.targets] == [0, 15, 20]


def test_a_crit_that_deals_the_most_and_a_roll():
    """At +5 against AC 15, 10 faces hit for 4.5 + 3, and one crits for 8 + 4.5 + 3."""
    character = ruled("classic", "crits", how="maximum")
    mean = attack_odds(character, named(character.attacks, "Longsword")).mean["ac-15"]
    assert mean == (10 * Fraction(15, 2) + Fraction(31, 2)) / 20


def test_no_crits_in_nimble():
    character = ruled("nimble", "crits", how="none")
    assert attack_odds(character, named(character.attacks, "Longsword")).crit == 0


@pytest.mark.parametrize("variant", ["classic", "six-seconds"])
def test_two_reactions(variant):
    steps = turn(ruled(variant, "reactions", count=2), *["Opportunity Attack"] * 3)
    assert [bool(step.refused) for step in steps] == [False, False, True]


@pytest.mark.parametrize(("how", "hp"), [("highest", 4 * 12), ("average", 12 + 3 * 8), ("more", 12 + 3 * 8 + 4)])
def test_hit_points(how, hp):
    assert ruled("nimble", "hit-points", how=how).stats.get("hp") == hp


@pytest.mark.parametrize(("how", "damage"), [("slow", 30), ("half", 30 - 18), ("dice", 0)])
def test_what_a_long_rest_heals(how, damage):
    assert played(ruled("nimble", "rests", how=how), "damage:30", "rest:long").state.damage == damage


def test_death_saves():
    character = ruled("classic", "dying", dc=15, passes=2, failures=1)
    assert (character.dying.dc, character.dying.passes, character.dying.failures) == (15, 2, 1)
    assert [text for label, text in lines(character) if label == "At 0 HP"] == [
        "House rule: Each turn, d20: 15+ passes. You steady at 2 passed, and die at 1 failed."
    ]


def test_attunement():
    assert ruled("nimble", "attunement", how="proficiency").stats.get("attunement_limit") == 2


@pytest.mark.parametrize("points", [15, 32])
def test_point_buy_is_spent_when_choosing_for_the_player(points):
    character = ruled("nimble", "point-buy", points=points)
    unset = resolve(character.build.with_scores({}, "point-buy"), character.library)
    done = resolve(fill(unset, random.Random(1)), character.library)
    assert done.ability_method.points_spent(done.build.scores) == points == done.ability_method.budget


def test_what_is_banned_is_marked_and_never_chosen():
    character = ruled("nimble", "banned", banned=["srd-2014:wizard", "longsword", "defense"])
    assert "Longsword: Your table does not allow it." in messages(character)
    assert [o.entry.name for o in ClassQuestion(character).options() if o.why_not] == ["Wizard"]
    for seed in range(8):
        assert not resolve(fill(character, random.Random(seed)), character.library).holds(character.entry("defense"))


def test_a_rule_in_words_stays_text():
    character = ruled("nimble", "text", name="Luck {x}", words="Add <name> {level} to $id.")
    assert ("Luck {x}", "House rule: Add <name> {level} to $id.") in lines(character)


@pytest.mark.parametrize(("form", "answers"), [("text", {}), ("cost", {"what": "spell"}), ("armor", {"heavy": 14})])
def test_a_form_that_is_not_finished_says_so(form, answers):
    with pytest.raises(InputError):
        ruled("nimble", form, **answers)


@pytest.mark.parametrize("variant", ["nimble", "six-seconds", "classic", "rules-light"])
def test_every_option_makes_a_sound_pack_opens_again_and_shows_an_effect(variant):
    sample = sample_for(LIBRARY, LIBRARY.variant(variant), "")
    picks = {"spell": ["bless"], "feature": ["second-wind"], "item": ["longsword"], "name": "A", "words": "B"}
    picks |= {"banned": [next(iter(sample.class_levels)).key], "cost": 3, "medium": 12, "takes": "free"}
    for form in (form for form in FORMS.values() if form.way_for(sample)):
        slots = [slot for slot in rule_for(sample, form.id).slots if slot.options and slot.id != "takes"]
        for options in product(*(slot.options for slot in slots)):
            rule = rule_for(sample, form.id, **picks | {s.id: o.id for s, o in zip(slots, options, strict=True)})
            empty, table = table_with(sample, rule)
            checked, tried = CheckedDraft(table.draft, LIBRARY), RulingWriter(rule, sample.catalog).tried()
            assert len(checked.entries) == 2 and review(checked.pack, checked.library) == [], rule.answers
            assert RulingWriter(HouseRule.behind(table.rulings[0]), sample.catalog).ruling() == table.rulings[0]
            is_bare = form.id == "text" or (variant, rule.answers.get("what")) == ("classic", "standing")
            assert is_bare or differences(under(sample, empty, tried), under(sample, table, tried)), rule.answers
