"""Read a player's character as Game Master 5e keeps it: a stat block, with no choices behind its numbers."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from nimblebuilder.exchange.fightclub.things import number_at, text_of
from nimblebuilder.exchange.fightclub.words import TOOL
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, Left, number_in
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.exchange.foreign.written import classes_in, distances_in, speeds_in, typed_attack
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family, Stat
from nimblebuilder.notation.text import fold, listed


def read_file(root: Element, file: str) -> ForeignCharacter:
    """`<name>` reads like "Half-Orc Paladin 3", and `<label>` is the character's name."""
    if root.find("pc") is None:
        raise InputError("holds no player's character", file)
    node, *others = root.findall("pc")
    check_count(len(node), file)
    character = ForeignCharacter(
        tool=TOOL,
        name=text_at(node, "label"),
        scores={name: check_score(number_at(node, name), file, name) for name in vocabulary().abilities},
        scores_count_gear=True,
        classes=classes_in(text_at(node, "name"), text_at(node, "level") or "1"),
        is_typed=True,
    )
    if not character.classes:
        raise InputError('should name a class, as in "Human Fighter 5"', file, "name")
    check_levels({f"name, class {n}": klass.levels for n, klass in enumerate(character.classes, 1)}, file)
    _read_numbers(node, character)
    _read_actions(node, character)
    languages = re.sub(r"(?i)^.*\b(?:write|speak) ", "", text_at(node, "languages")[:500])
    character.jottings.training = [f"Languages: {languages}"]
    character.jottings.gear = re.findall(r"\((.*)\)", text_at(node, "ac")[:200])
    character.jottings.gear += filter(None, [text_at(node, "armor")])
    if names := [text_at(other, "label") for other in others]:
        character.unread.append(f"The file's other characters: {listed(names[:20])}. Export each by itself.")
    return character


def _read_numbers(node: Element, character: ForeignCharacter) -> None:
    for tag, stat in (("ac", Stat.AC.value), ("init", Stat.INITIATIVE.value), ("passive", "passive_perception")):
        if (number := number_in(text_at(node, tag))) is not None:
            character.stated[stat] = number
    if hp := [int(number) for number in re.findall(r"\d{1,4}", text_at(node, "hp").partition("(")[0])]:
        character.stated[Stat.HP], character.now.hp = max(1, *hp), Left(remains=hp[0])
    speeds = speeds_in(text_at(node, "speed"))
    if walking := speeds.pop(Stat.SPEED, 0):
        character.stated[Stat.SPEED] = walking
    character.at_least |= speeds | distances_in(text_at(node, "senses"))
    lines = ", ".join(each.text or "" for each in (*node.findall("save"), *node.findall("skill")))
    for words, number in re.findall(r"([A-Za-z ]{3,20}) ([-+]\d{1,2})", lines[:2000]):
        ability, skill = ability_named(words), fold(words)
        if ability or skill in vocabulary().skills:
            character.stated[Family.SAVE.of(ability) if ability else Family.SKILL.of(skill)] = int(number)
            character.train(ability or skill)


def _read_actions(node: Element, character: ForeignCharacter) -> None:
    for each in (*node.findall("trait"), *node.findall("action"), *node.findall("reaction")):
        name, text = text_at(each, "name"), text_of(each)
        if attack := re.search(r"([-+]\d{1,2}) to hit.*?Hit: (?:\d+ \()?([^.]*)", text[:1000]):
            character.attacks.append(typed_attack(name, attack[1], attack[2].replace(")", "")))
        elif name:
            character.features.append(Foreign(name=name, text=text))
