"""Work inside one warm process, with no window."""

from nimblebuilder.__main__ import collect_rarely
from nimblebuilder.notation.dice import parse_dice
from nimblebuilder.play.dice.odds import armors
from nimblebuilder.play.dice.primary import primary_odds
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.output.pdf import render
from tests.bench.measure import medians, report, wizard
from tests.helpers import LIBRARY, hero, messages


def run():
    collect_rarely()
    caster = hero("--class Wizard:8 --class Cleric:6 --class Sorcerer:6 --fill --seed 1").build
    works = (lambda: resolve(caster, LIBRARY).numbers, lambda: messages(resolve(caster, LIBRARY)))
    plain, whole = medians(*works, runs=50)
    report("resolve a level 20 three-class caster", plain, " ms", 10, detail=f"{whole:.0f} ms with all text and checks")
    character = wizard()
    dice, targets = parse_dice("20d6"), armors(character)
    report("odds for 20d6 with three stacks", *medians(lambda: primary_odds(dice, 3, targets)), " ms", 100)

    def sheets(count):
        return lambda: render([resolve(character.build, LIBRARY) for _ in range(count)])

    report("lay out and write the level 20 wizard", *medians(sheets(1)), " ms", 120)
    ten, hundred = medians(sheets(10), sheets(100), runs=3)
    report(
        "time each for 100 in one PDF, against 10",
        hundred / ten / 10,
        "×",
        1.25,
        detail=f"{hundred / 1000:.1f} s",
    )
