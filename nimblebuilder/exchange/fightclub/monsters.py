"""A compendium's monsters, put in a book's words."""

from __future__ import annotations

import re

from nimblebuilder.booktext.stat_blocks import BlockText, add_block
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.fightclub import things
from nimblebuilder.exchange.fightclub.listing import Listing
from nimblebuilder.exchange.fightclub.words import fight_club_words
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.model.words import Kind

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
                name = "" if is_heading else part.name.removesuffix(_BONUS)
                features.append((own, name, _text(part, monster, batch)))
    size = fight_club_words().sizes.get(text_at(node, "size").lower()[:1], "Medium")
    scores = [things.number_at(node, ability) for ability in dict.fromkeys(batch.known.abilities.values())]
    fields = {label: ", ".join(each.text or "" for each in node.findall(tag)) for tag, label in _FIELDS.items()}
    block = BlockText(monster.name, f"{size} {text_at(node, 'type')}", scores, fields, features)
    add_block(block, monster.file, monster.book, batch)


def _text(part: Listing, monster: Listing, batch: ImportBatch) -> str:
    """A Spellcasting that ends where its list should begin has that list in fields of its own."""
    if not ("spellcasting" in part.name.lower() and part.text.rstrip().endswith(":")):
        return part.text
    slots = [int(count) for count in re.findall(r"\d{1,2}", text_at(monster.node, "slots"))]
    by_level: dict[int, list[str]] = {}
    for name in filter(None, map(str.strip, text_at(monster.node, "spells").split(","))):
        spell = batch.known.find(name, Kind.SPELL)
        by_level.setdefault(((spell.spell.level or 0) if spell else 1) if any(slots) else 0, []).append(name)
    lines = [f"At will: {', '.join(by_level.get(0, ()))}"]
    for level, count in enumerate(slots[:9], 1):
        lines += [f"{level}th level ({count} slots): {', '.join(by_level.get(level, ()))}"] * bool(count)
    return "\n".join([part.text, *lines])
