"""A condition or a count is true of the character who comes out in the end, or it is reported."""

import pytest

from tests.helpers import after, choice, classic, entry, messages, with_pack

TALENTS = [entry(name, "talent") for name in "abcd"]


def wizard(*rules, more=(), options="--class Wizard:5"):
    return classic(
        options,
        with_pack(
            entry("ours", "option", *rules, tags=["always-on"]),
            *more,
            *(t for t in TALENTS if t["id"] not in {m["id"] for m in more}),
        ),
    )


def held(character):
    return sorted(talent.entry.id for talent in character.talents if talent.entry.pack == "ours")


@pytest.mark.parametrize(
    ("options", "when", "wanted"),
    [
        ("--class Wizard:5", "slots_1 > 0", ["a"]),
        ("--class Wizard:5", "not slots_3", []),
        ("--class Fighter:5", "slots_1 > 0", []),
        ("--class Warlock:5", "pact_level == 3", ["a"]),
    ],
)
def test_a_condition_sees_spell_slots(options, when, wanted):
    assert held(wizard({"when": when, "grant": "a"}, options=options)) == wanted


def test_a_count_sees_spell_slots():
    character = wizard({"choose": {"id": "x", "label": "Runes", "from": ["talent"], "count": "slots_1"}})
    assert choice(character, "Runes").count == 4


@pytest.mark.parametrize("order", [1, -1])
def test_a_grant_for_lacking_something_is_withheld_when_it_comes_later(order):
    rules = [
        {"when": "not has('c')", "grant": "a"},
        {"when": "slots_1", "grant": "b"},
        {"when": "has('b')", "grant": "c"},
    ]
    character = wizard(*rules[::order], {"when": "not has('a')", "grant": "d"})
    assert (held(character), messages(character, "warning")) == (["b", "c", "d"], [])


def test_a_count_takes_in_what_is_gained_after_it_is_first_asked():
    gem = entry("gem", "item", {"modify": {"stat": "runes", "add": 2}})
    asks = {"choose": {"id": "x", "label": "Runes", "from": ["talent"], "count": "1 + runes"}}
    gift = {"choose": {"id": "y", "label": "Gift", "from": ["gem"], "count": "slots_3 - 1"}}
    character = wizard(asks, gift, more=[gem])
    character = after(character, character.build.with_answers("ours:ours/y", ["ours:gem"]))
    assert choice(character, "Runes").count == 3


def test_casting_that_depends_on_slots():
    character = wizard({"when": "slots_3", "casting": {"id": "runes", "ability": "wis"}})
    assert list(character.castings) == ["wizard", "runes"]


@pytest.mark.parametrize(
    "rules",
    [
        [{"when": "not has('a')", "grant": "a"}],
        [{"when": "not has('a')", "grant": "b"}, {"when": "has('b')", "grant": "a"}],
    ],
)
def test_a_rule_that_undoes_itself_is_reported(rules):
    character = wizard(*rules, {"when": "not has('c')", "grant": "d"}, {"when": "slots_1", "grant": "c"})
    assert "a" in held(character) and "d" not in held(character)
    [warning] = messages(character, "warning")
    assert warning.startswith("Ours: the rule with \"not has('a')\" cannot be settled")
