"""A typed box of proficiencies and languages."""

from __future__ import annotations

import re

from nimblebuilder.entries.names import bare, gist, without_book
from nimblebuilder.exchange.foreign.character import ForeignCharacter
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.typed.spelling import Speller, parts_of
from nimblebuilder.model.words import Kind, Tag

_LABEL = re.compile(r"([A-Za-z &/]{3,30}):")
_LONGEST_NAME = 3  # words


def spell_out(foreign: ForeignCharacter, speller: Speller) -> None:
    """What is no name, such as "one instrument of your choice", is kept in the notes."""
    label, notes = "", []
    for line in foreign.jottings.training:
        if found := _LABEL.match(line):
            label, line = found[1].lower(), line[found.end() :]
        line = re.sub(r"(?i)\b(crossbow), (light|heavy|hand)\b(?! \w)", r"\2 \1", line)
        for part in parts_of(re.sub(r"(?i) (?:and|&) |\. |/", ", ", line)):
            for name in vocabulary().training_groups.get(gist(part), [part]):
                if not _take(foreign, speller, name, is_language="lang" in label):
                    notes.append(name)
    if notes:
        foreign.notes["Proficiencies"] = ", ".join(notes)


def _take(foreign: ForeignCharacter, speller: Speller, name: str, is_language: bool) -> bool:
    name = re.sub(r"(?i) (?:sav(?:ing throw|e)s?|proficiency)$", "", name)
    name = re.sub(r"(?i)^all (?=\w+ \w+$)", "", name)
    if language := speller.nearly(bare(name), Kind.LANGUAGE):
        foreign.languages.append(without_book(language.name))
        return True
    found = speller.nearly(name, Kind.SKILL, Kind.ABILITY, Kind.PROFICIENCY) or speller.exactly(name, Kind.ITEM)
    if found := found or speller.among(name, f"{Tag.WEAPON}|{Tag.TOOL}", f"!{Tag.MAGIC}"):
        foreign.train(without_book(found.name))
    elif feature := speller.exactly(name, Kind.TALENT):  # a class's own tongue
        foreign.languages.append(feature.name)
    elif len(name.split()) > _LONGEST_NAME or not name[:1].isupper():
        return False
    elif is_language:
        foreign.languages.append(name)
    else:
        foreign.train(name)
    return True
