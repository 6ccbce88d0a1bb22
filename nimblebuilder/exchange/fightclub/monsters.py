"""A compendium's monsters, put in a book's words."""

from __future__ import annotations

from nimblebuilder.booktext.stat_blocks import BlockText, add_block
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.fightclub import things
from nimblebuilder.exchange.fightclub.listing import Listing
from nimblebuilder.exchange.fightclub.words import fight_club_words
from nimblebuilder.exchange.foreign.xml import text_at

_FIELDS = {
    "ac": "Armor Class",
    "hp": "Hit Points",
    "speed": "Speed",
    "save": "Saving Throws",
    "skill": "Skills",
    "resist": "Damage Resistances",
    "immune": "Damage Immunities",
    "conditionimmune": "Condition Immunities",
    "vulnerable": "Damage Vulnerabilities",
    "senses": "Senses",
    "languages": "Languages",
    "cr": "Challenge",
}
_SECTIONS = {"trait": "traits", "action": "actions", "reaction": "reactions", "legendary": "legendary actions"}
_BONUS = " (Bonus Action)"


def add_monster(monster: Listing, batch: ImportBatch) -> None:
    node, features = monster.node, []
    for tag, section in _SECTIONS.items():
        for part in monster.parts(tag):
            is_heading = part.name.lower().startswith("legendary actions")
            section = "lair actions" if tag == "legendary" and "lair" in part.name.lower() else section
            if part.name != "Source":
                own = "bonus actions" if part.name.endswith(_BONUS) else section
                features.append((own, "" if is_heading else part.name.removesuffix(_BONUS), part.text))
    size = fight_club_words().sizes.get(text_at(node, "size").lower()[:1], "Medium")
    scores = [things.number_at(node, ability) for ability in dict.fromkeys(batch.known.abilities.values())]
    fields = {label: text_at(node, tag) for tag, label in _FIELDS.items()}
    block = BlockText(monster.name, f"{size} {text_at(node, 'type')}", scores, fields, features)
    add_block(block, monster.file, monster.book, batch)
