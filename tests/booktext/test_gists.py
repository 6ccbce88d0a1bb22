"""Gists for texts that have none. The texts are our own, in the manner of a book."""

import pytest

from nimblebuilder.booktext.gists import read_gist, says_nothing_new
from nimblebuilder.model.effects import Effect
from nimblebuilder.notation.timing import Takes

BLAST = Effect(takes=Takes("action"), save="dex", damage="4d6")
CURSE = Effect(takes=Takes("action"), save="wis")
ACTION = Effect(takes=Takes("action"))


@pytest.mark.parametrize(
    ("text", "effect", "gist"),
    [
        (
            "Hot sand sprays from your sleeve. Each creature in a 30-foot cone must make a Dexterity saving throw, "
            "taking 4d6 fire damage on a failed save, or half as much damage on a successful one.",
            BLAST,
            "30 ft cone, half on a save",
        ),
        (
            "You name a creature's oldest shame. It must succeed on a Wisdom saving throw or become frightened of "
            "you. At the end of each of its turns, it can repeat the saving throw.",
            CURSE,
            "frightened, saves each turn",
        ),
        ("A pebble whines. The target must succeed on a Dexterity saving throw or take 4d6 force damage.", BLAST, ""),
        (
            "As an action, you toll your bell. Each creature of your choice within 20 feet must make a DC 14 Wisdom "
            "saving throw. On a failed save, the creature is deafened for 1 minute.",
            ACTION,
            "those you choose within 20 ft, WIS 14 or deafened",
        ),
        (
            "Your blade remembers winter. The next time you hit with it, it deals an extra 2d4 cold damage.",
            Effect(damage="2d4"),
            "added to a hit",
        ),
        (
            "3rd-level Ferryman feature\nYou have spent your life on wet decks. You have advantage on Dexterity "
            "(Acrobatics) checks you make to keep your feet.",
            None,
            "advantage on Acrobatics checks to keep your feet",
        ),
        (
            "When a creature makes an attack roll against you, you can use your reaction to gain a +2 bonus to AC.",
            ACTION,
            "when a creature attacks you: gain +2 to AC",
        ),
        ("You call a marsh light. It sheds 10 feet of light. It lasts as long as you hum.", None, ""),
        ("You can touch a creature and roll 2d4. It regains that many hit points.", ACTION, ""),
        ("Tide | Gift\n1 | A shell\n2 | 1d4 crabs", None, ""),
        (
            "If you have stood in running water since your last turn began, and no creature has damaged you in that "
            "time, your first weapon attack of the turn deals 3 more damage. You have advantage on checks to swim.",
            None,
            "",
        ),
    ],
)
def test_a_gist_is_facts_or_a_sentence_that_stands_alone(text, effect, gist):
    assert read_gist("", text, effect) == gist


@pytest.mark.parametrize(
    ("text", "is_old_news"),
    [
        ("You gain a Fighting Style feat of your choice.", True),
        ("You know the Light cantrip. Wisdom is your spellcasting ability for it.", True),
        ("You gain proficiency with nets. Your nets reach 10 feet further.", False),
    ],
)
def test_a_text_that_only_tells_of_what_is_printed_anyway(text, is_old_news):
    assert says_nothing_new(text) == is_old_news
