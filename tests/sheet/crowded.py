"""Characters with years of homebrew, loot and notes, in long sentences."""

import random
from functools import cache

from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import resolve
from tests.helpers import changed, entry, filled, with_pack

OPENINGS = [
    "While the tide bell that you carry is still ringing",
    "If you have stood on bare earth since your last turn began",
    "Whenever a lantern within 30 ft of you gutters or goes out",
    "For as long as you keep one hand on the rope",
]
OUTCOMES = [
    "one foe that hears it makes a WIS save or backs 10 ft away from you and drops what it holds",
    "you and one friend beside you may each add 1d4 to the next check that either of you makes",
    "the moths that follow you settle on a door, and show whether anyone has passed it today",
    "frost runs along the floor, and whoever stands in it takes 2d6 cold",
]


def prose(count, seed=0):
    dice = random.Random(seed)
    return " ".join(f"{dice.choice(OPENINGS)}, {dice.choice(OUTCOMES)}." for _ in range(count))


@cache
def library(count, edition) -> Library:
    """`count` each of passive features, active features, spells and magic items, and twice as much common gear."""
    made = []
    for n in range(count):
        texts = {"summary": prose(1 + n % 3, n), "description": prose(3 + n % 3 * 9, n)}
        uses = [{"action": {"takes": ("action", "reaction")[n % 2]}}, {"resource": {"uses": 2, "per": "long-rest"}}]
        made += [
            entry(f"knack-{n}", "talent", **texts),
            entry(f"feat-of-arms-{n}", "talent", *uses, **texts),
            entry(f"charm-{n}", "spell", level=1 + n % 2, range="60 ft", save="wis", **texts),
            entry(f"scroll-{n}", "item", tags=["magic"], summary=prose(4, n)),
            *(entry(f"{thing}-{n}", "item") for thing in ("pebble", "old-key")),
        ]
    years = entry("long-years", "talent", {"grant": [thing["id"] for thing in made]}, display="hidden")
    return with_pack(*made, years, entry("diary", "item", {"grant": "long-years"}), requires=[f"srd-{edition}"])


def veteran(klass, level, count, variant="nimble", edition="2014"):
    build = changed(filled(klass, level, edition, variant).build, "items", "ours:diary", {"quantity": 1, "equipped": 1})
    build = changed(build, "details", {"looks": prose(3), "notes": "\n".join(prose(6, n) for n in range(8))})
    return resolve(build, library(count, edition))
