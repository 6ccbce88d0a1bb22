"""Read an Aurora character, a .dnd5e file. It names its elements by id and holds none of their text."""

from __future__ import annotations

import base64
import re
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element

from nimblebuilder.entries.grants import DEFENSES, increase
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.index import entry_id
from nimblebuilder.exchange.foreign.character import (
    Foreign,
    ForeignCharacter,
    ForeignClass,
    ForeignItem,
    ForeignSpell,
    Rank,
    Readiness,
    attack_from,
    number_in,
    weapon_from,
)
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.vocabulary import ability_named, defense_named, vocabulary
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family, Tag
from nimblebuilder.notation.text import squashed

_FEATURES = (
    "class feature",
    "archetype feature",
    "racial trait",
    "background feature",
    "feat",
    "feat feature",
    "dragonmark",
)
_RACES = ("race", "sub race", "race variant")
_MOVED_INCREASE = re.compile(r"^custom(?:ized)? ability score|option_customized_asi_")
_DEFENSE = re.compile(r"(RESISTANCE|IMMUNITY|VULNERABILITY)_(\w+)$")
_TYPE_IN_ID = re.compile(
    r".*?_(?:SUB_?RACE|RACE_VARIANT|RACE|MULTICLASS|(?:CLASS|ARCHETYPE|BACKGROUND|FEAT)_FEATURE|RACIAL_TRAIT|CLASS"
    r"|ARCHETYPE|BACKGROUND|FEAT|SPELL|LANGUAGE|ALIGNMENT|DEITY|ASI|TOOL_PROFICIENCY|(?:WEAPON|ARMOR)_PROFICIENCY"
    r"|PROFICIENCY_(?:SKILL|SAVINGTHROW)|GAMING_SET|MUSICAL_INSTRUMENT)_"
)
_COINS = {"copper": "cp", "silver": "sp", "electrum": "ep", "gold": "gp", "platinum": "pp"}
_TRAITS = {"traits": "Personality Trait", "ideals": "Ideal", "bonds": "Bond", "flaws": "Flaw"}
_NOTES = {
    "backstory": "Backstory",
    "organization/name": "Organization",
    "organization/allies": "Allies",
    "additional-features": "Features",
    "background-trinket": "Trinket",
    "currency/equipment": "Equipment",
    "currency/treasure": "Treasure",
    "quest": "Quest items",
}


def read_file(root: Element, file: str) -> ForeignCharacter:
    if root.tag != "character" or (build := root.find("build")) is None:
        raise InputError("is XML, but not an Aurora or a Fight Club character. It may be from another tool", file)
    return _Build(root, build, file).character


def _is(node: Element, attribute: str) -> bool:
    return node.get(attribute, "").lower() == "true"


def _name_in(element_id: str) -> str:
    """A picked element has no name in the file, but its id mostly spells it."""
    name = _TYPE_IN_ID.sub("", element_id.upper()[:300], count=1).removeprefix("PROFICIENCY_")
    name = re.sub(r"^(CIRCLE|COLLEGE|OATH|PATH|SCHOOL|WAY)OF(THE)?", r"\1_OF_\2_", name)
    return re.sub(r"(?<= )(Of|The)\b", lambda found: found[0].lower(), " ".join(name.replace("_", " ").split()).title())


def _points_in(element_id: str) -> int:
    return 2 if re.search(r"_2[A-C]?(?:_|$)", element_id) else 1


class _Build:
    """Reads the `<build>` of one file into a `ForeignCharacter`."""

    def __init__(self, root: Element, build: Element, file: str) -> None:
        self._root, self._build = root, build
        scores = {
            short: check_score(number_in(text_at(build, f"abilities/{name}")) or 0, file, f"abilities/{name}")
            for short, name in vocabulary().abilities.items()
        }
        self.character = character = ForeignCharacter(
            tool="Aurora",
            name=text_at(build, "input/name") or text_at(root, "display-properties/name"),
            scores=scores,
            scores_are_base=True,
            every_increase_is_listed=True,
            keeps_old_rows=True,
        )
        self._classes: dict[str, ForeignClass] = {}  # by the id that levels name, which is "" for the first
        self._items_by_identifier: dict[str, ForeignItem] = {}
        self._levels = [node for node in build.findall("elements/element") if node.get("type", "").lower() == "level"]
        for node in build.findall("elements/element"):
            self._read_element(node, None)
        self._read_moved_increases()
        self._count_levels()
        check_levels({f"elements, class {n}": klass.levels for n, klass in enumerate(character.classes, 1)}, file)
        self._read_spells()
        self._read_gear()
        self._read_details()
        character.now.experience = number_in(text_at(build, "input/experience")) or 0
        check_count(len(character.features) + len(character.spells) + len(character.items), file)
        character.edition = next((klass.edition for klass in character.classes), "")

    def _read_moved_increases(self) -> None:
        """With Customized Ability Score Increases, a race asks where its increases go, in place of giving its own."""
        for race in self._build.iterfind("elements//element"):
            asked = (child.get("name", "").lower() + child.get("registered", "").lower() for child in race)
            if race.get("type", "").lower() in _RACES and any(map(_MOVED_INCREASE.search, asked)):
                self.character.moved_increases.append(entry_id((race.get("registered") or race.get("id", "")).lower()))

    def _read_element(self, node: Element, giver: Foreign | None) -> None:
        picked = node.get("registered")
        element_id, kind = picked or node.get("id", ""), node.get("type", "").lower()
        name = _name_in(element_id) if picked else node.get("name", "")
        if kind == "list" and node.text and picked:
            label = node.get("name", "")[:60]
            self.character.personality[label] = f"{self.character.personality.get(label, '')} {node.text.strip()}"
        elif element_id:
            giver = self._take(kind, name, element_id, giver, node) or giver
        # What a whole group of weapons or armor holds is listed under it.
        if kind != "proficiency":
            for child in node:
                self._read_element(child, giver)

    def _take(self, kind: str, name: str, element_id: str, giver: Foreign | None, node: Element) -> Foreign | None:
        """Whatever comes back is the giver of the elements inside."""
        character, parts = self.character, name.split()
        made = Foreign(name=name, pack_id=entry_id(element_id.lower()), giver=giver)
        made.other_names = [" ".join(parts[n:]) for n in range(1, len(parts))] if node.get("registered") else []
        made.edition = words().newer_edition if re.search(r"(?i)PHB24|2024", element_id) else vocabulary().older_edition
        made.level = number_in(node.get("requiredlevel", "")) or 0
        match kind:
            case _ if kind in _RACES:
                made = character.ancestry = self._as_ancestry(made)
            case "background":
                character.background = self._shown_as(made, "background")
            case "class" | "multiclass":
                made = ForeignClass(
                    name=name, pack_id=made.pack_id.replace("multiclass", "class"), edition=made.edition, levels=0
                )
                self._classes["" if kind == "class" else element_id.lower()] = made
                character.classes.append(made)
            case "archetype":
                klass = next((each for each in made.givers if isinstance(each, ForeignClass)), None)
                if klass:
                    made.name = name.removeprefix(f"{klass.name} ")
                    klass.subclass = self._shown_as(made, "archetype") if len(character.classes) == 1 else made
            case _ if kind in _FEATURES:
                made.tags = [Tag.FEAT.value] if kind == "feat" else []
                made.is_quiet = "_INTERNAL_" in element_id.upper()
                character.features.append(made)
            case _:
                self._take_small(kind, name, element_id.upper(), giver)
                return None
        return made

    def _as_ancestry(self, made: Foreign) -> Foreign:
        """A race and its subrace are one ancestry, which goes by the subrace."""
        ancestry = self.character.ancestry or made
        ancestry.other_names, ancestry.pack_id, ancestry.giver = [made.name], made.pack_id, None
        ancestry.name, ancestry.edition = made.name, made.edition
        return self._shown_as(ancestry, "race")

    def _shown_as(self, made: Foreign, field: str) -> Foreign:
        made.name = text_at(self._root, f"display-properties/{field}")[:200] or made.name
        return made

    def _take_small(self, kind: str, name: str, element_id: str, giver: Foreign | None) -> None:
        character = self.character
        match kind:
            case "language":
                character.languages.append(name)
            case "proficiency":
                inside = re.fullmatch(r".*? Proficiency \((.*)\)", name)
                character.train(
                    inside[1] if inside else name, Rank.EXPERT if "EXPERTISE" in element_id else Rank.PROFICIENT
                )
            case "ability score improvement" if giver:
                named = [short for short, long in vocabulary().abilities.items() if long.upper() in element_id]
                if "DECREASE" in element_id:
                    giver.rules += [increase(ability, -_points_in(element_id)) for ability in named]
                else:
                    giver.increases += named * _points_in(element_id)
            case "condition" if defense := _DEFENSE.search(element_id):
                character.defenses += filter(None, [defense_named(DEFENSES[defense[1].lower()], defense[2])])
            case "companion":
                character.unread.append(f"The choice of {name} as a companion. Pick it again under Creatures.")
            case "spell":
                spell = ForeignSpell(
                    name=name, pack_id=entry_id(element_id.lower()), giver=giver, readiness=Readiness.ALWAYS
                )
                character.spells.append(spell)
            case "alignment" | "deity":
                character.personality[kind.capitalize()] = name
            case "vision" if "DARKVISION" in element_id:
                character.at_least["darkvision"] = 120 if "SUPERIOR" in element_id else 60

    def _count_levels(self) -> None:
        average = any("AVERAGE_HP" in node.get("id", "").upper() for node in self._build.findall("elements/element"))
        rolls: dict[ForeignClass, list[int | None]] = {}
        for node in self._levels:
            if klass := self._classes.get(node.get("class", "").lower() if _is(node, "multiclass") else ""):
                klass.levels += 1
                if node.get("rndhp"):
                    rolls[klass] = [*map(number_in, node.get("rndhp", "").split(","))]
        for klass, found in rolls.items():
            klass.hit_die = max(roll or 0 for roll in found)
            klass.rolls = [] if average else found[: klass.levels]

    def _read_spells(self) -> None:
        """The elements say what was picked. Each class's list gives names and levels, and what is prepared."""
        character = self.character
        picked = {spell.pack_id: spell for spell in character.spells}
        for casting in self._build.findall("magic/spellcasting"):
            named = squashed(casting.get("name", ""))
            theirs = (
                k for k in character.classes if named in (squashed(k.name), k.subclass and squashed(k.subclass.name))
            )
            source = entry_id(casting.get("source", "").lower())
            givers = (giver for f in character.features if f.pack_id == source for giver in f.givers)
            klass = next(theirs, None) or next((giver for giver in givers if isinstance(giver, ForeignClass)), None)
            if klass and not klass.casting_ability:
                klass.casting_ability = ability_named(casting.get("ability", ""))
                klass.dc = number_in(casting.get("dc", ""))
                klass.to_hit = number_in(casting.get("attack", ""))
            if len(character.classes) == 1:
                for slots in casting.findall("slots"):
                    counts = {Family.SLOTS.of(level): number_in(slots.get(f"s{level}", "")) for level in range(1, 10)}
                    character.stated |= {stat: count for stat, count in counts.items() if count}
            for node in casting.iter("spell"):
                self._read_spell(node, klass, picked)
        for node in self._build.findall("magic/additional/spell"):
            self._read_spell(node, None, picked)

    def _read_spell(self, node: Element, klass: ForeignClass | None, picked: dict[str, ForeignSpell]) -> None:
        pack_id, is_prepared = entry_id(node.get("id", "").lower()), _is(node, "prepared")
        if pack_id not in picked and (is_prepared or _is(node, "known") or not klass):
            picked[pack_id] = ForeignSpell(name="", pack_id=pack_id, giver=klass, readiness=Readiness.ALWAYS)
            self.character.spells.append(picked[pack_id])
        if spell := picked.get(pack_id):
            spell.name = node.get("name", "")[:200] or spell.name
            spell.spell_level = number_in(node.get("level", "")) or 0
            by_casting = spell.giver is klass or re.search(
                "spellcasting|pact-magic", spell.giver.pack_id if spell.giver else ""
            )
            if klass and by_casting and not _is(node, "always-prepared"):
                spell.giver = klass
                spell.readiness = Readiness.PREPARED if is_prepared or not spell.spell_level else Readiness.LISTED

    def _read_gear(self) -> None:
        character = self.character
        for node in self._build.findall("equipment/item"):
            if _is(node, "hidden"):
                continue  # it only switches on a feature, which is among the elements
            plain, adorner = node.get("name", ""), node.find("items/adorner")
            named = node if adorner is None else adorner
            own_name = text_at(node, "details/name")
            item = ForeignItem(
                name=own_name or named.get("name", ""),
                other_names=[named.get("name", "")[:200]] if own_name else [],
                pack_id=entry_id(named.get("id", "").lower()),
                text=text_at(node, "details/notes"),
                quantity=number_in(node.get("amount", "1")) or 0,
                equipped=text_at(node, "equipped").lower() == "true"
                or (None if "_WEAPON_" in node.get("id", "").upper() else False),
                attuned=text_at(node, "attunement").lower() == "true",
                magic=adorner is not None or "MAGIC_ITEM" in node.get("id", "").upper(),
                base=plain if adorner is not None else "",
            )
            character.items.append(item)
            self._items_by_identifier[node.get("identifier") or "none"] = item
        self._read_attacks()
        character.coins = {
            coin: number_in(text_at(self._build, f"input/currency/{name}")) or 0 for name, coin in _COINS.items()
        }

    def _read_attacks(self) -> None:
        """Training is listed weapon by weapon under each group, which covers firearms and other books' weapons."""
        character = self.character
        named = (node.get("name", "") for node in self._build.iterfind("elements//element"))
        trained = {gist(found[1]) for name in named if (found := re.fullmatch(r"Weapon Proficiency \((.*)\)", name))}
        for item in character.items:
            item.trained = True if gist(item.base or next(iter(item.other_names), item.name)) in trained else None
        for node in self._build.findall("input/attacks/attack"):
            name, ability = node.get("name", ""), ability_named(node.get("ability", ""))
            own = self._items_by_identifier.get(node.get("identifier", ""))
            items = [own] if own else [item for item in character.items if gist(item.name) == gist(name)]
            for item in items:
                notes = f"{text_at(node, 'description')}, ({node.get('range')})"
                item.weapon, item.ability = weapon_from(node.get("damage", ""), notes), ability
            row = attack_from(items[0].name if items else name, node.get("attack", ""), node.get("damage", ""))
            character.attacks.append(replace(row, ability=ability))

    def _read_details(self) -> None:
        character, build = self.character, self._build
        character.player = text_at(build, "input/player-name")
        character.looks = {"Gender": text_at(build, "input/gender")}
        character.looks |= {
            name.capitalize(): text_at(build, f"appearance/{name}")
            for name in ("age", "height", "weight", "eyes", "hair", "skin")
        }
        character.personality |= {
            label: text for name, label in _TRAITS.items() if (text := text_at(build, f"input/background-{name}"))
        }
        character.notes = {label: text_at(build, f"input/{path}") for path, label in _NOTES.items()}
        character.notes["Notes"] = "\n".join((note.text or "").strip() for note in build.findall("input/notes/note"))
        character.notes["Companion"] = next((node.get("name", "") for node in build.findall("companion")), "")
        for node in build.findall("input/background/feature[@name]"):
            name, text = node.get("name", ""), text_at(node, "description")
            known = [each for each in character.features if gist(each.name.removeprefix("Feature:")) == gist(name)]
            for feature in known:
                feature.text = text
            if name and not known:
                character.features.append(Foreign(name=name, giver=character.background, text=text))
        with suppress(ValueError):
            character.portrait = base64.b64decode(text_at(self._root, "display-properties/portrait/base64"))
