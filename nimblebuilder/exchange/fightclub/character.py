"""Read a Fight Club 5e character. It holds base scores with what raises them, and no total but hit points and slots."""

from __future__ import annotations

import base64
import re
from contextlib import suppress
from xml.etree.ElementTree import Element

from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import ModifyDraft, limited_uses
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.fightclub import subclasses
from nimblebuilder.exchange.fightclub.belongings import Modifiers, coin_in, item_from, quantity_of, spell_from
from nimblebuilder.exchange.fightclub.things import is_on, number_at, text_of
from nimblebuilder.exchange.fightclub.words import (
    TOOL,
    fight_club_words,
    has_rule_words,
    is_flavor,
    option_in,
    without_marks,
)
from nimblebuilder.exchange.foreign.character import (
    Foreign,
    ForeignCharacter,
    ForeignClass,
    ForeignPlay,
    Left,
    Readiness,
    number_in,
    one_line,
)
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family, Stat, Tag

_RESTS = {1: "short-rest", 2: "long-rest"}
_USUAL_SPEED = 30
_SHORTEST_STORY = 200
_TRAITS = {"align": "Alignment", "personality": "Trait", "ideals": "Ideal", "bonds": "Bond", "flaws": "Flaw"}


def read_file(root: Element, file: str) -> ForeignCharacter:
    if (node := root.find("character")) is None:
        raise InputError("holds no character. In Fight Club, open the character and choose Export", file)
    character = _Character(node, file).character
    uid = text_at(node, "imagedata/uid")
    for image in (image for image in root.findall("imagedata") if text_at(image, "uid") == uid):
        with suppress(ValueError):
            character.portrait = base64.b64decode(text_at(image, "encoded"))
    return character


def _numbers(text: str) -> list[int]:
    return [number_in(part) or 0 for part in text.strip(", ").split(",")[:20]]


def _is_story(name: str, text: str, node: Element) -> bool:
    """An origin's sections of lore are listed as its features are. A background's one feature may have no rule."""
    has_numbers = node.find("mod") is not None or node.find("proficiency") is not None
    return not (has_numbers or "feature" in name.lower() or len(text) < _SHORTEST_STORY or has_rule_words(text))


class _Character:
    """Reads the `<character>` of one file into a `ForeignCharacter`. A tag is left out where it has its usual value."""

    def __init__(self, node: Element, file: str) -> None:
        self._node = node
        given = [*_numbers(text_at(node, "abilities") or "10,10,10,10,10,10"), *[0] * 6]
        scores = {name: check_score(given[n], file, "abilities") for n, name in enumerate(vocabulary().abilities)}
        character = ForeignCharacter(tool=TOOL, name=text_at(node, "name"), scores=scores, is_typed=True)
        self.character, self._modifiers = character, Modifiers(character)
        check_count(sum(len(node.findall(path)) for path in ("*/feat", "feat", "*/spell", "spell", ".//item")), file)
        levels = {f"class {n}/level": number_at(each, "level") or 1 for n, each in enumerate(node.findall("class"), 1)}
        check_levels(levels, file)
        character.ancestry, character.background = self._origin("race"), self._origin("background")
        for klass in node.findall("class"):
            self._read_class(klass)
        for feat in node.findall("feat"):
            self._add_feature(feat, None, is_feat=True)
        self._read_spells(node, None)
        self._read_gear()
        self._read_numbers()
        self._read_trackers()
        self._read_details()
        is_newer = any(f"[{words().newer_edition}]" in text_at(klass, "name") for klass in node.findall("class"))
        character.edition = words().newer_edition if is_newer else vocabulary().older_edition

    def _origin(self, tag: str) -> Foreign | None:
        node = self._node.find(tag)
        if node is None or not text_at(node, "name"):
            return None
        origin = Foreign(name=without_marks(text_at(node, "name")))
        if tag == "race":
            origin.rules.append(ModifyDraft(Stat.SPEED.value, base=number_at(node, "speed") or _USUAL_SPEED))
        self._read_parts(node, origin)
        return origin

    def _read_class(self, node: Element) -> None:
        character, dice = self.character, fight_club_words().hit_dice
        ability = number_in(text_at(node, "spellability"))
        improving = (level for level in node.findall("autolevel") if is_on(text_at(level, "scoreimprovement")))
        klass = ForeignClass(
            name=without_marks(text_at(node, "name")),
            levels=number_at(node, "level") or 1,
            hit_die=dice[(number_at(node, "hd") or 1) % len(dice)],
            casting_ability="" if ability is None else [*vocabulary().abilities][ability % 6],
            progression="pact" if is_on(text_at(node, "slotsreset")) else "",
            improvements=[number_at(level, "level") for level in improving],
            left=Left(remains=number_in(text_at(node, "hdcurrent") or "1")),
        )
        first = len(character.features)
        self._read_parts(node, klass)
        subclasses.sort_out(klass, character, first)
        if not character.classes:  # a later class gives less than its lists say
            character.jottings.training += [f"Training: {text_at(node, tag)}" for tag in ("armor", "weapons")]
        if not re.search(r"(?i)\b(?:any|one|choice)\b", tools := text_at(node, "tools")):
            character.jottings.training.append(f"Tools: {tools}")
        character.classes.append(klass)

    def _read_parts(self, node: Element, owner: Foreign) -> None:
        self._modifiers.read(node, owner)
        for feat in node.findall("feat"):
            self._add_feature(feat, owner)
        self._read_spells(node, owner)

    def _add_feature(self, node: Element, giver: Foreign | None, is_feat: bool = False) -> None:
        """What only describes its giver passes its numbers to that."""
        name, text = re.sub(r"^\(\d+\) ", "", without_marks(text_at(node, "name"))), text_of(node)
        if name.lower().startswith("language"):
            self._read_languages(text)
        if giver and is_flavor(name):
            giver.text = giver.text or (text if name.lower() == "description" else "")
            self._modifiers.read(node, giver)
        elif giver and not isinstance(giver, ForeignClass) and _is_story(name, text, node):
            giver.text = f"{giver.text}\n{name}. {text}".strip()
        elif name:
            tags = [Tag.FEAT.value] if is_feat and not option_in(name)[0] else []
            feature = Foreign(name=name, text=text, giver=giver, tags=tags)
            self._modifiers.read(node, feature)
            self.character.features.append(feature)

    def _read_languages(self, text: str) -> None:
        """From a list, or from the sentence that a book has."""
        sentence = re.search(r"(?:write|speak) ([A-Z][^.]*)", text)
        for part in re.split(r",|\band\b|\n", sentence[1] if sentence else text)[:30]:
            if re.fullmatch(r"[A-Z][\w'’-]+(?: [A-Z]\w+)?", name := part.strip(" •-\t.")):
                self.character.jottings.training.append(f"Languages: {name}")

    def _read_spells(self, node: Element, giver: Foreign | None) -> None:
        """Invocations and the like are often kept as spells. A class that knows its spells marks none as prepared."""
        spells = []
        for each in node.findall("spell"):
            if option_in(text_at(each, "name"))[0]:
                self._add_feature(each, None)
            elif text_at(each, "name"):
                spells.append(spell_from(each, giver))
        leveled = [spell for spell in spells if spell.spell_level]
        if all(spell.readiness == Readiness.LISTED for spell in leveled):
            for spell in leveled:
                spell.readiness = Readiness.UNSAID
        self.character.spells += spells

    def _read_gear(self) -> None:
        character = self.character
        if gold := number_at(self._node, "money"):
            character.coins["gp"] = gold
        for node in self._node.iter("item"):
            if coin := coin_in(node):
                character.coins[coin] = character.coins.get(coin, 0) + quantity_of(node)
            elif gist(text_at(node, "name")) not in map(gist, ("", *vocabulary().stock_actions)):
                character.items.append(item_from(node, self._modifiers))
        for node in self._node.findall("container"):
            if text_at(node, "name") and not is_on(text_at(node, "ignore")):
                character.items.append(item_from(node, self._modifiers))

    def _read_numbers(self) -> None:
        character, node = self.character, self._node
        for ability, points in self._modifiers.raised.items():
            base = character.scores[ability]
            character.scores[ability] = max(1, min(base + points, max(base, self._modifiers.limit)))
        if (most := number_at(node, "hpmax")) > 0:
            character.stated[Stat.HP] = most + self._modifiers.hit_points
        total, left = _numbers(text_at(node, "slots")), _numbers(text_at(node, "slotscurrent"))
        slots = {level: count for level, count in enumerate(total[:10]) if level and count}
        character.stated |= {Family.SLOTS.of(level): count for level, count in slots.items()}
        remains = {level: Left(remains=left[level]) for level in slots if level < len(left)}
        character.now = ForeignPlay(
            hp=Left(max(0, most - number_at(node, "hpcurrent"))),
            temp_hp=number_at(node, "hptemp"),
            slots=remains,
            pact_slots=remains[max(remains)] if remains and len(character.classes) == 1 else Left(),
            inspiration=is_on(text_at(node, "inspiration")),
            experience=number_at(node, "xp"),
            conditions={"exhaustion": number_at(node, "exhaustion")},
        )

    def _read_trackers(self) -> None:
        """A class comes with those of all its subclasses, so one counts only if it is named for a feature."""
        character, own = self.character, self._node.findall("tracker")
        by_name = {gist(feature.name): feature for feature in character.features}
        for node in (*self._node.findall("*/tracker"), *own):
            name, most = one_line(text_at(node, "label")), number_at(node, "formula")
            feature = by_name.get(gist(name))
            if feature is None and name and node in own:
                character.features.append(feature := Foreign(name=name, is_the_players=True))
            if feature and most > 0:
                feature.rules.append(limited_uses(most, _RESTS.get(number_at(node, "resettype"), "")))
                feature.left = Left(max(0, most - number_at(node, "value")))

    def _read_details(self) -> None:
        character, node = self.character, self._node
        looks = ("age", "height", "weight", "eyes", "hair", "skin")
        character.looks = {name.capitalize(): text_at(node, f"race/{name}") for name in looks}
        character.personality = {label: text_at(node, f"background/{tag}") for tag, label in _TRAITS.items()}
        for note in node.findall("note"):
            title = one_line(text_at(note, "name"), 1000)
            character.notes[title] = f"{character.notes.get(title, '')}\n{text_at(note, 'text') or '-'}"
            if title.lower() == "languages":
                self._read_languages(text_at(note, "text"))
        spells = {gist(spell.name) for spell in character.spells}
        attacks = [name for attack in node.findall("attack") if gist(name := text_at(attack, "name")) not in spells]
        creatures = [text_at(each, "label") or text_at(each, "name") for each in node.findall("monster")]
        for what, names in (("Other attacks", attacks), ("Creatures", creatures)):
            if names:
                character.notes[what] = ", ".join(dict.fromkeys(names))
                character.unread.append(f"{what}, whose names are in the notes: {character.notes[what][:300]}.")
        for switch in node.findall("mod"):
            bonus = dict(enumerate(fight_club_words().bonuses, 1)).get(number_at(switch, "type"), "a number")
            name = text_at(switch, "name")[:80] or "A bonus to switch on"
            character.unread.append(f"{name}: {number_at(switch, 'value'):+d} to {bonus}.")
