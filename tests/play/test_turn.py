import pytest

from nimblebuilder.play.steps import turn_steps
from tests.helpers import hero


def play(options, steps):
    return turn_steps(hero(options), steps.split(", "))[1]


def costs(steps):
    return ["refused" if step.refused else step.cost for step in steps]


WIZARD = "--class Wizard --abilities int=18 --pick 'Burning Hands' --pick 'Fire Bolt' --pick Shield"
CLERIC = "--class Cleric --abilities wis=16 --pick 'Sacred Flame' --pick 'Cure Wounds' --pick 'Healing Word'"


@pytest.mark.parametrize(
    ("options", "steps", "paid", "stacks"),
    [
        ("--class Rogue --equip Dagger", "dagger, dagger, dagger", [1, 1, 1], [0, 1, 2]),
        ("--class Rogue --equip Dagger", "move, move, move, dagger", [1, 1, 1, "refused"], [0, 0, 0, 0]),
        (WIZARD, "Burning Hands, Fire Bolt", [2, 1], [0, 1]),
        (
            "--class Monk:2",
            "attack, Martial Arts strike, Step of the Wind, attack, attack",
            [1, 0, 0, 1, 1],
            [0, 0, 0, 1, 2],
        ),
        ("--class Monk:2", "attack, Step of the Wind, Flurry of Blows, Flurry of Blows", [1, 0, 0, "refused"], [0] * 4),
        ("--class Fighter:2", "attack, attack, Action Surge, attack, attack", [1, 1, 0, 1, 1], [0, 1, 0, 0, 1]),
        (CLERIC, "Healing Word, Cure Wounds, Sacred Flame", [1, "refused", 1], [0, 0, 0]),
        ("--class Fighter", "Block, Interpose, Help, attack", [1, 1, 1, "refused"], [0, 0, 0, 0]),
        ("--class Fighter", "Block, Block, Opportunity Attack", [1, "refused", 1], [0, 0, 1]),
        ("--class Fighter", "attack, end, Block, move, move, move", [1, 0, 1, 1, 1, "refused"], [0] * 6),
        ("--class Monk:2", "Patient Defense, end, Block, move, move, move", [0, 0, 0, 1, 1, 1], [0] * 6),
        ("--class Fighter", "Second Wind, end, Second Wind", [1, 0, "refused"], [0, 0, 0]),
    ],
)
def test_nimble_turns(options, steps, paid, stacks):
    taken = play(options, steps)
    assert (costs(taken), [step.disadvantage for step in taken]) == (paid, stacks)


def test_the_first_attack_is_the_whole_attack_action():
    taken = play("--class Fighter:5", "move, attack, move")
    assert (costs(taken), taken[1].attacks, taken[1].disadvantage) == ([1, 1, 1], 2, 0)
    assert [step.attacks for step in play("--class Fighter:5", "attack, attack, Action Surge, attack")] == [2, 1, 0, 2]


def test_rushed_save_spells_give_the_target_advantage():
    taken = play(CLERIC, "Sacred Flame, Sacred Flame, Sacred Flame")
    assert [(step.target_advantage, step.disadvantage) for step in taken] == [(0, 0), (1, 0), (2, 0)]


@pytest.mark.parametrize(
    ("options", "steps", "paid", "feet"),
    [
        ("--class Fighter", "attack, Second Wind, attack", [4, 2, "refused"], 0),
        ("--class Barbarian:5", "Exerted Rage, attack, attack, Exerted Rage", [0, 3, 3, "refused"], 10),
        ("--class Monk:5", "attack, attack, Flurry of Blows", [2, 2, 2], 0),
        (CLERIC, "Cure Wounds, Healing Word", [4, "refused"], 0),
        (CLERIC, "Sacred Flame, Healing Word", [4, 2], 0),
        (WIZARD, "Burning Hands, Shield, Opportunity Attack", [4, 1, "refused"], 0),
        (
            "--class Fighter",
            "Brace, draw a weapon, Guard Ally, move, attack",
            [0, "refused", "refused", "refused", 4],
            5,
        ),
        ("--class Fighter", "Shove, Reposition Ally, Block Way, move:10, draw", [0, 0, "refused", 0, "refused"], 30),
        ("--class Fighter", "move:30, Dash, Block Way", [0, 4, 0], 45),
        (
            "--class Paladin:5 --abilities cha=16 --pick 'Branding Smite' --pick Bless",
            "Branding Smite, attack, attack, Bless",
            [0, 3, 3, "refused"],
            0,
        ),
        ("--class Monk:5 --equip Longsword", "longsword, unarmed strike", [4, 2], 0),
        ("--class Monk:5 --class Fighter:5 --equip Longsword", "longsword, unarmed strike", [3, 2], 0),
    ],
)
def test_six_second_turns(options, steps, paid, feet):
    taken = play(f"--variant six-seconds {options}", steps)
    assert (costs(taken), sum(step.feet for step in taken if not step.refused)) == (paid, feet)


@pytest.mark.parametrize(
    ("options", "seconds", "most", "surging"),
    [
        ("--class Fighter:4", 4, 1, 2),
        ("--class Fighter:5", 3, 2, 3),
        ("--class Fighter:11", 2, 3, 5),
        ("--class Fighter:20", 1, 4, 8),
        ("--class Barbarian:5", 3, 2, None),
        ("--class Paladin:5", 3, 2, None),
        ("--class Ranger:5", 3, 2, None),
        ("--class Monk:5", 2, 3, None),
        ("--class Warlock:5 --pick 'Pact of the Blade' --pick 'Thirsting Blade'", 3, 2, None),
    ],
)
def test_faster_attack(options, seconds, most, surging):
    attacks = ", ".join(["attack"] * 12)
    assert costs(play(f"--variant six-seconds {options}", attacks)) == [seconds] * most + ["refused"] * (12 - most)
    if surging:
        assert costs(play(f"--variant six-seconds {options}", f"Action Surge, {attacks}")).count(seconds) == surging


def test_a_reaction_uses_spare_seconds_before_the_next_turn():
    spare = play("--variant six-seconds --class Fighter", "attack, end, Opportunity Attack, attack, Second Wind")
    assert costs(spare) == [4, 0, 1, 4, 2]
    none = play("--variant six-seconds --class Fighter:5", "attack, attack, end, Opportunity Attack, attack, attack")
    assert (costs(none), none[3].borrowed) == ([3, 3, 0, 1, 3, "refused"], 1)


def test_classic_turns_count_actions():
    taken = play("--variant classic --class Fighter:2", "attack, Dash, Action Surge, attack, Second Wind")
    assert [step.refused for step in taken] == [None, "You have already taken your action.", None, None, None]
