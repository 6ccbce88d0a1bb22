import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nimblebuilder.authoring import parts, slots
from nimblebuilder.authoring.amounts import PickedAmount, PickedDice, read_amount, read_count, read_roll, written_count
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.matches import in_words, is_picked, matches_of, new_match, with_match
from nimblebuilder.authoring.search import matching_effects
from nimblebuilder.authoring.vocabulary import SlotType, forms, gallery
from nimblebuilder.authoring.wording import finding_on_screen
from nimblebuilder.model.rules import Grant
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.rules import resolve
from tests.helpers import LIBRARY, entry, filled, messages, with_pack

PACKS = ["srd-2014", "srd-2024", "rules-light"]
POOL = entry("tricks", "talent", {"modify": {"stat": "die_of_tricks", "base": 6}}, {"resource": {"uses": 2}})
POOL["rules"].append({"modify": {"stat": "ability_of_tricks", "base": "dex"}})


def checked_with(pack, *entries):
    return CheckedDraft(PackDraft.new("Ours", [pack], []).adding(*entries), LIBRARY)


def opens_wholly(checked, data):
    context = Context(checked, data)
    return all(is_picked(piece, context) for piece in matches_of(data, context))


def built_in_shares():
    """(how many open wholly, how many there are), of the traits, the feats and the magic items."""
    found = {"traits": [], "feats": [], "magic items": []}
    for pack in PACKS:
        checked = checked_with(pack)
        catalog = checked.catalog
        grants = [(each, rule) for each in catalog.of_kind("ancestry") for rule in catalog.rules_of(each, Grant)]
        traits = {catalog.get(ref, each.pack) for each, rule in grants for ref in rule.entries}
        for name, entries in (
            ("traits", [trait for trait in traits if trait.kind == "talent"]),
            ("feats", [each for each in catalog.entries if "feat" in each.tags]),
            ("magic items", [each for each in catalog.entries if "magic" in each.tags]),
        ):
            found[name] += [opens_wholly(checked, each.source) for each in entries]
    return {name: (sum(opened), len(opened)) for name, opened in found.items()}


def test_nine_in_ten_built_in_traits_feats_and_magic_items_open_wholly():
    assert all(opened >= 0.9 * total > 0 for opened, total in built_in_shares().values())


def a_value(slot, context):
    """Something other than the usual value, for every slot."""
    if slot.type in (SlotType.CHOICE, SlotType.MANY):
        options = context.options(context.list_of(slot))
        return (
            options[-1].value
            if slot.type == SlotType.CHOICE
            else slots.value_of_picks(slot, [o.value for o in options[-2:]])
        )
    return {
        SlotType.NUMBER: slot.high,
        SlotType.AMOUNT: PickedAmount("class_level", steps=((1, 4), (5, 6))).written(),
        SlotType.COUNT: {"1": 1, "5": 2},
        SlotType.DICE: "2d6+1",
        SlotType.FLAG: True,
        SlotType.LIST: "made-option",
    }.get(slot.type, "Some words")


@pytest.mark.parametrize("pack", PACKS)
def test_every_effect_is_sound_and_reopens_as_it_was_made(pack):
    tried = 0
    for effect in gallery().effects:
        form = forms()[next(iter(effect.forms), "feature")]
        data = {**parts.blank(form, "Made", checked_with(pack)), "rules": []}
        option = entry("an-option", "talent", tags=["made-option"])
        context = Context(checked_with(pack, data, POOL, option), data)
        if not (context.offers(effect) and effect.listed) or effect.id == "feature":  # each feature gets its own row
            continue
        values = {slot.id: a_value(slot, context) if context.offers(slot) else None for slot in effect.slots}
        made = with_match(data, [], None, piece := new_match(effect, values, context))
        checked = checked_with(pack, made, POOL, option)
        faults = [fault for fault in checked.faults(0) if "subrace" not in fault.message]
        assert faults == [], effect.id
        [reopened] = matches_of(made, context := Context(checked, made))
        assert (reopened.effect, is_picked(reopened, context)) == (effect, True), effect.id
        assert in_words(reopened, context) == in_words(piece, context) != effect.name or not effect.slots
        tried += 1
    assert tried > 20


@pytest.mark.parametrize("edition", ["2014", "2024"])
def test_an_edit_in_the_form_leaves_the_other_rules_doing_what_they_did(edition):
    checked, before = checked_with(f"srd-{edition}"), filled("Cleric", 9, edition)
    rewritten = []
    for held in {held.entry for held in before.holdings if held.entry.has_rules}:
        pieces = matches_of(held.source, context := Context(checked, held.source))
        again = [new_match(p.effect, p.values, context, p.level, p.when, p) if p.effect else p for p in pieces]
        data = with_match(held.source, again, None, None)
        rewritten.append({**data, "id": f"our-{held.id}", "replaces": held.key})
    library = with_pack(*rewritten, requires=[f"srd-{edition}"])
    after = resolve(before.build, library)
    assert (after.numbers, messages(after)) == (before.numbers, [])
    assert sorted(use.name for use in after.uses) == sorted(use.name for use in before.uses)


def test_a_changed_choice_keeps_its_id_and_a_second_one_gets_its_own():
    asks = {"choose": {"id": "lore", "label": "Old lore", "from": ["skill"], "step": "skills"}}
    data = entry("sage", "background", asks)
    [old] = matches_of(data, context := Context(checked_with("srd-2014"), data))
    data = with_match(data, [old], old, new_match(old.effect, {**old.values, "count": 2}, context, old=old))
    assert data["rules"] == [{"choose": {**asks["choose"], "count": 2}}]
    for _ in range(2):
        data = with_match(data, matches_of(data, context), None, new_match(old.effect, old.values, context))
    assert [rule["choose"]["id"] for rule in data["rules"]] == ["lore", "skills", "skills-2"]


JSON = st.recursive(
    st.sampled_from([None, True, 0, 3, -1, 2.5, "", "ac", "str", "skill", "1d6", "a|b", "common", "<x>", "[", "level"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["stat", "add", "base", "entries", "as", "from", "count", "uses", "per", "id", "1"]), inner
        )
    ),
    max_leaves=8,
)
RULES = st.dictionaries(
    st.sampled_from(["grant", "choose", "modify", "action", "resource", "for", "when", "level"]), JSON
)


@settings(max_examples=300)
@given(st.lists(RULES | JSON, max_size=3), JSON)
def test_half_written_rules_are_listed_and_kept(rules, requires):
    data = {**entry("odd", "talent", *rules), "requires": requires}
    context = Context(EMPTY, data)
    pieces = matches_of(data, context)
    assert all(isinstance(in_words(piece, context), str) for piece in pieces)
    assert len(with_match(data, pieces, None, None).get("rules", [])) >= len(rules)


EMPTY = checked_with("srd-2014")


def test_amounts_and_dice():
    assert read_amount("max(1, wis + 1)", ["wis"], at_least=1) == PickedAmount("wis", 1)
    assert read_amount("13 + dex", ["dex"]) == PickedAmount("dex", 13) and read_amount("wis * 3", ["wis"]) is None
    totals = read_count({"3": 3, "7": 2})
    assert (totals.steps, written_count(totals)) == (((3, 3), (7, 5)), {"3": 3, "7": 2})
    assert read_roll("2d8 + WIS", [], ["wis"]) == PickedDice(PickedAmount(plus=2), 8, PickedAmount("wis"))
    assert PickedDice(PickedAmount("cantrip_dice"), 6, PickedAmount(plus=-1)).written() == "{cantrip_dice}d6-1"


@pytest.mark.parametrize(
    ("typed", "effect"),
    [
        ("Darkvision", "sense"),
        ("climbing speed", "other-speed"),
        ("fly", "other-speed"),
        ("resistant to fire", "resistance"),
        ("horns", "natural-weapon"),
        ("natural armor", "natural-armor"),
        ("expanded spell list", "extra-spells"),
        ("superiority dice", "dice-pool"),
        ("breath weapon", "save-action"),
        ("extra feat", "feat"),
        ("perception", "skills"),
        ("Athletics", "skills"),
        ("twice a day", "uses"),
        ("-5", "power-attack"),
    ],
)
def test_players_words_find_the_effect(typed, effect):
    found = matching_effects(typed, Context(EMPTY, entry("gift", "talent")))
    assert effect in [each.id for each in found[:2]]


def test_a_finding_is_put_in_the_words_of_the_screen():
    finding = 'entries[3] (Gift): rules[1].modify.add: "1 +" is not a formula.'
    assert finding_on_screen(finding) == 'Gift: Rule 2, Add: "1 +" is not a formula.'


@pytest.mark.parametrize("pack", PACKS[:2])
def test_only_the_13_types_of_damage_can_be_resisted(pack):
    context = Context(checked_with(pack, POOL), POOL)
    effect = next(effect for effect in gallery().effects if effect.id == "resistance")
    offered = [option.label for option in context.options(context.list_of(effect.slots[0]))]
    assert len(offered) == 13 and "Fire" in offered and "Resistance" not in offered
