"""Prerequisites. What cannot be checked is left to the player, and said to be."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nimblebuilder.entries import grants
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.conditions import Condition, all_of, any_of, has
from nimblebuilder.entries.draft import Prerequisite
from nimblebuilder.exchange.fivetools.index import FiveToolsIndex, Thing, keeping_as_text
from nimblebuilder.exchange.fivetools.text import listed, name_in, text_of
from nimblebuilder.files import Json
from nimblebuilder.model.words import Family, Kind

Need = tuple[Condition, str]  # False if it cannot be checked; and the same in words


def scores(ways: Sequence[Json], known: BuiltInIndex) -> Need:
    """All the scores of any one way."""
    pairs = [[(known.abilities[name], int(way[name])) for name in way if name in known.abilities] for way in ways]
    pairs = [way for way in pairs if way]
    when = any_of(all_of(f"{Family.SCORE.of(ability)} >= {score}" for ability, score in way) for way in pairs)
    return when, " or ".join(" and ".join(f"{ability.upper()} {score}" for ability, score in way) for way in pairs)


def needs(thing: Thing, index: FiveToolsIndex, known: BuiltInIndex, lost: list[str]) -> list[Prerequisite]:
    ways: list[Condition] = []
    said = []
    with keeping_as_text("prerequisite", lost):
        for way in listed(thing.data.get("prerequisite")):
            parts = [_need(name, value, index, known) for name, value in way.items() if name != "campaign"]
            lost += [f'the prerequisite "{text[:80]}"' for when, text in parts if not when]
            ways.append(all_of(when or True for when, _ in parts))
            said.append(", ".join(text for _, text in parts))
    when = any_of(ways)
    return [] if isinstance(when, bool) else [Prerequisite(when, f"It needs: {'; or '.join(said)}.")]


def _need(name: str, value: Any, index: FiveToolsIndex, known: BuiltInIndex) -> Need:
    """One prerequisite, as a condition and as words."""
    if name == "level":
        level = value if isinstance(value, dict) else {"level": value}
        when = f"{'class_level' if 'class' in level else 'level'} >= {int(level['level'])}"
        return when, f"{level.get('class', {}).get('name', '')} level {level['level']}".strip()
    if name == "ability":
        return scores(listed(value), known)
    if name.startswith("spellcasting"):
        return "count('spell')", "spellcasting"
    if name == "proficiency":
        names = [
            f"{what} {sort}" if sort == "armor" else str(what) for way in listed(value) for sort, what in way.items()
        ]
        when_trained = any_of(f"proficient('{ours.id}')" for ours in map(known.training, names) if ours)
        return when_trained, f"training with {' or '.join(names)}"
    if name in ("pact", "patron"):
        title = f"Pact of the {value}" if name == "pact" else name_in(value)
        ours = known.find(title, Kind.SUBCLASS, Kind.TALENT)
        theirs = index.of_sort("optionalfeature" if name == "pact" else "subclass")
        ids = [other.id for other in theirs if other.name.lower() == title.lower()]
        return has(*([ours.id] if ours else []), *ids[:4]), title
    if name in ("race", "background", "feat", "spell", "optionalfeature"):
        references = [one.get("name", one) if isinstance(one, dict) else one for one in listed(value)]
        if all(isinstance(one, str) for one in references):
            ids = [found for one in references if (found := index.id_of(name, one))]
            variants = [f"count('{grants.counts_as(found)}')" for found in ids if name == "race"]
            return any_of([has(*ids), *variants]), " or ".join(name_in(one).title() for one in references)
    texts = (text_of(one) for one in listed(value) if one is not True)
    return False, " or ".join(filter(None, texts)) or name
