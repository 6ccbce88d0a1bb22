"""Options as a user might bring them. The words are our own, and hold just the facts that tell each option."""

from pathlib import Path

from nimblebuilder.packs.loading.pack import pack_from
from nimblebuilder.packs.loading.stamps import stamped
from tests.helpers import LIBRARY, pack_data


def option(name, text, *rules, kind="talent", **fields):
    own_id = "their-" + "".join(letter if letter.isalnum() else "-" for letter in name.lower())
    return {"id": own_id, "kind": kind, "name": name, "summary": text, "description": text, "rules": [*rules], **fields}


def subclass(name, parent, *features):
    rules = [{"level": level, "grant": feature["id"]} for level, feature in features]
    return [option(name, "A path.", *rules, kind="subclass", parent=parent), *(feature for _, feature in features)]


def feat(name, text, *rules):
    return option(name, text, *rules, tags=["feat"])


def as_a_pack(entries, edition="2014"):
    return pack_data(*entries, requires=[f"srd-{edition}"], id="books", format=2)


def library_with(*entries, edition="2014", imported=True):
    pack = pack_from(as_a_pack(map(stamped, entries) if imported else entries, edition), Path("books.json"))
    assert not pack.findings
    return LIBRARY.with_packs([pack])


BLADESONG = option(
    "Bladesong",
    "Sing for a minute. You gain a bonus to your AC equal to your Intelligence modifier, and tumble at Acrobatics. "
    "It comes back with a long rest.",
)
BLADESINGING = subclass(
    "Bladesinging", "wizard", (2, BLADESONG), (14, option("Song of Victory", "In Bladesong, more damage."))
)
HEXBLADE = subclass(
    "The Hexblade",
    "warlock",
    (1, option("Hexblade's Curse", "Curse a foe, for more damage and crits on 19.")),
    (1, option("Hex Warrior", "Fight by Charisma with a weapon that is not two-handed.")),
)
MOON = subclass(
    "Circle of the Moon",
    "druid",
    (2, option("Circle Forms", "Wild Shape goes up to your level divided by 3.")),
    (2, option("Combat Wild Shape", "Wild Shape is a bonus action, and a slot heals 1d8.")),
)
BATTLE_MASTER = subclass(
    "Battle Master",
    "fighter",
    (3, option("Combat Superiority", "Superiority dice, each a d8, pay for a maneuver.")),
    (3, option("Maneuver: Trip Attack", "A superiority die may leave them prone.")),
)
ARTIFICER = [
    option(
        "Artificer",
        "A maker.",
        {"casting": {"ability": "int"}},
        {"grant": {"entries": ["medium-armor-training", "shield-training"], "as": "proficiency"}},
        {"level": 2, "grant": "their-enhanced-defense"},
        {"level": 3, "grant": "their-steel-defender"},
        kind="class",
        hit_die=8,
    ),
    option("Enhanced Defense", "+1 on armor or a shield, and more at level 10."),
    option("Steel Defender", "Your defender obeys a bonus action."),
]
BOOKS_2014 = [
    *BLADESINGING,
    *HEXBLADE,
    *MOON,
    *BATTLE_MASTER,
    *ARTIFICER,
    feat("Polearm Master", "A d4 as a bonus action, and an opportunity attack as they come."),
    feat("Sharpshooter", "Trade -5 for +10, and shoot past cover."),
    feat("Crossbow Expert", "No loading, and a hand crossbow as a bonus action."),
    feat(
        "Fey Touched",
        "Misty Step, and a spell of divination.",
        {"grant": {"entries": ["misty-step"], "ability": "int", "uses": 1, "per": "long-rest"}},
    ),
    option(
        "Booming Blade",
        "Strike; if it moves, 1d8 thunder.",
        kind="spell",
        level=0,
        lists=["wizard"],
        takes="action",
        damage="1d8",
    ),
]
BOOKS_2024 = [
    *subclass(
        "Circle of the Moon",
        "druid",
        (3, option("Circle Forms", "Level divided by 3, AC from 13, and three times your level in points.")),
        (
            3,
            option(
                "Circle of the Moon Spells",
                "Moonbeam, even in Wild Shape.",
                {"grant": {"entries": ["moonbeam"], "as": "always"}},
            ),
        ),
    ),
    *subclass(
        "Psi Warrior",
        "fighter",
        (
            3,
            option("Psionic Power", "Psionic Energy dice pay for Protective Field. Regain one of your dice at a rest."),
        ),
    ),
    feat("Great Weapon Master", "A heavy weapon adds your proficiency bonus, and hews as a bonus action."),
    option("Dueling", "+2 with a weapon in one hand.", tags=["feat", "fighting-style"]),
]
