"""Rules that are well formed and do nothing."""

import pytest

from nimblebuilder.cli import main
from nimblebuilder.packs.checking.review import review
from tests.helpers import classic, entry, named, pack_data, with_pack, write


def findings(*rules, **head):
    library = with_pack(entry("gift", "talent", *rules), **head)
    return [(finding.severity, finding.message) for finding in review(library.packs["ours"], library)]


@pytest.mark.parametrize(
    ("rule", "severity", "words"),
    [
        ({"for": ["weapon", "not two-handed"], "modify": {"stat": "damage", "add": 1}}, "error", '"!two-handed"'),
        ({"for": ["not-two-handed"], "modify": {"stat": "damage", "add": 1}}, "error", '"!two-handed"'),
        ({"for": ["finese"], "modify": {"stat": "damage", "add": 1}}, "error", 'Did you mean "finesse"'),
        ({"choose": {"id": "a", "label": "A", "from": ["zodiac"]}}, "warning", 'nothing has the tag "zodiac"'),
        ({"modify": {"stat": "climbing_speed", "base": 30}}, "error", 'Did you mean "climb_speed"'),
        ({"modify": {"stat": "charisma", "add": 1}}, "error", 'Did you mean "cha'),
        ({"modify": {"stat": "mojo", "base": 30}}, "warning", "nothing shows or uses"),
        ({"for": ["weapon"], "modify": {"stat": "ac", "add": 1}}, "error", "a number of the character"),
        ({"grant": "darkvision"}, "error", 'give "darkvision-60"'),
        ({"for": ["heavy"], "modify": {"stat": "to_hit", "add": -5}}, "warning", "no roll to hit in Nimble"),
    ],
)
def test_it_is_reported(rule, severity, words, capsys):
    [(found, message)] = findings(rule)
    assert found == severity and words in message
    assert main(["check", write("ours.json", pack_data(entry("gift", "talent", rule)))]) == (severity == "error")
    assert words in capsys.readouterr().out


def test_a_dc_in_the_text_of_what_has_none():
    library = with_pack(entry("gift", "talent", summary="Save DC {DC}."))
    assert ["prints as 0" in finding.message for finding in review(library.packs["ours"], library)] == [True]


def test_rules_that_do_something_pass():
    assert not findings(
        {"modify": {"stat": "mojo", "base": 3}},
        {"resource": {"uses": "mojo"}},
        {"modify": {"stat": "grit", "base": 3}},
        {"show": {"in": "senses", "stat": "grit"}},
        {"for": ["longsword"], "reword": {"tags": ["favored"]}},
        {"for": ["favored|nonesuch", "!bonus-action", "fire"], "modify": {"stat": "damage", "add": 1}},
        {"when": "not primary_die", "for": ["heavy"], "modify": {"stat": "to_hit", "add": -5}},
        {"grant": {"entries": ["darkvision"], "ability": "wis"}},
    )
    assert not findings({"for": ["weapon"], "modify": {"stat": "to_hit", "add": -1}}, requires=["rules-light"])


def test_a_books_words_work_as_values():
    rules = [
        {"modify": {"stat": "ac", "add": "Charisma"}},
        {"resource": {"uses": "your Wisdom modifier + proficiency bonus + Fighter level"}},
        {"action": {"damage": "2d8 + WIS", "heal": "1d4 - Strength modifier"}},
    ]
    assert not findings(*rules)
    options = "--class Fighter --abilities str=8,dex=10,wis=14,cha=16 --extra Gift"
    gifted = classic(options, with_pack(entry("gift", "talent", *rules)))
    gift = named(gifted.actions, "Gift")
    assert (gifted.stats.get("ac"), named(gifted.resources, "Gift").uses) == (13, 5)
    assert (str(gift.damage), str(gift.heal)) == ("2d8+2", "1d4+1")
