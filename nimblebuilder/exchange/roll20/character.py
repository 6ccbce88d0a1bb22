"""Read a character on Roll20's 2014 sheet, as VTT Enhancement Suite exports it: a flat list of attributes."""

from __future__ import annotations

import re
from collections import defaultdict
from urllib.parse import unquote

from nimblebuilder.booktext.items import ArmorText, WeaponText
from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.booktext.spells import Rolls
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import ActionDraft, ModifyDraft, ResourceDraft
from nimblebuilder.exchange.foreign.character import (
    LINKED_PORTRAIT,
    Foreign,
    ForeignCharacter,
    ForeignClass,
    ForeignItem,
    ForeignPlay,
    ForeignSpell,
    Left,
    Rank,
    Readiness,
    attack_from,
    number_in,
)
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family, Stat, Tag
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import ActionType

_ROW = re.compile(r"repeating_([^_]+)_([^_]+)_(.+)")
_TOTALS = {"ac": "ac", "initiative_bonus": "initiative", "speed": "speed", "passive_wisdom": "passive_perception"}
_TRAITS = {"alignment": "Alignment", "personality_traits": "Trait", "ideals": "Ideal", "bonds": "Bond", "flaws": "Flaw"}
_NOTES = {
    "character_backstory": "Backstory",
    "allies_and_organizations": "Allies",
    "additional_feature_and_traits": "Features",
    "features_and_traits": "Traits",
    "other_proficiencies_and_languages": "Proficiencies",
    "equipment": "Equipment",
    "treasure": "Treasure",
}


def read_export(root: Node, file: str) -> ForeignCharacter:
    return _Sheet(root["character"] or root, file).character


def _ability_in(node: Node) -> str:
    """From a reference such as "@{wisdom_mod}+"."""
    return ability_named(found[1]) if (found := re.search(r"(\w+)_mod", node.word[:100])) else ""


def _is_on(node: Node) -> bool:
    """A box that is ticked until the player unticks it."""
    return node.text != "0"


def _worked_out(text: str) -> int | None:
    """Players leave sums in the box, such as "32-6"."""
    plain = text.replace(" ", "")
    return (
        sum(map(int, re.findall(r"[-+]?[0-9]+", plain)))
        if re.fullmatch(r"(?:[-+]?[0-9]{1,6}\b){1,20}", plain)
        else None
    )


class _Sheet:
    """Reads one character's attributes into a `ForeignCharacter`."""

    def __init__(self, node: Node, file: str) -> None:
        plain, most = dict[str, object](), dict[str, object]()
        rows: defaultdict[str, defaultdict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
        for attribute in node["attribs"]:
            name, value = attribute["name"].word, attribute["current"].value
            if row := _ROW.fullmatch(name):
                rows[row[1]][row[2]][row[3]] = value
            else:
                plain[name], most[name] = value, attribute["max"].value
        self._values, self._most = Node(plain), Node(most)
        self._rows = {section: [*map(Node, found.values())] for section, found in rows.items()}
        self._refuse_others(file)
        check_count(sum(map(len, self._rows.values())), file, "attribs")
        values = self._values
        scores = {
            short: check_score((values[name] or values[f"{name}_base"]).number or 10, file, name)
            for short, name in vocabulary().abilities.items()
        }
        self.character = ForeignCharacter(tool="Roll20", name=node["name"].text, scores=scores, scores_count_gear=True)
        self.character.source_id = node["oldid"].text
        self._read_origins(file)
        self._read_traits()
        self._read_training()
        self._read_totals()
        self._read_spells()
        self._read_gear()
        self._read_details(node)
        self._read_present()

    def _read_present(self) -> None:
        """The sheet calls the slots that remain "expended"."""
        character, values = self.character, self._values
        character.now = ForeignPlay(
            hp=Left(remains=_worked_out(values["hp"].text)),
            temp_hp=values["hp_temp"].number,
            slots={level: Left(remains=values[f"lvl{level}_slots_expended"].whole) for level in range(1, 10)},
            passes=sum(bool(values[f"deathsave_succ{n}"]) for n in (1, 2, 3)),
            failures=sum(bool(values[f"deathsave_fail{n}"]) for n in (1, 2, 3)),
            inspiration=bool(values["inspiration"]),
            experience=number_in(values["experience"].text) or 0,
            conditions={"exhaustion": values["exhaustion_level"].number},
        )
        if len(character.classes) == 1:
            character.classes[0].left = Left(remains=values["hit_dice"].whole)
        for slot in ("class_resource", "other_resource"):
            for feature in (
                each for each in character.features if fold(each.name) == fold(values[f"{slot}_name"].text)
            ):
                feature.left = Left(remains=values[slot].whole)

    def _refuse_others(self, file: str) -> None:
        values = self._values
        if values["npc"]:
            raise InputError("is a monster or other NPC. Only player characters can be imported", file, "npc")
        if values["store"].value is not None and not values["base_level"]:
            raise InputError("is on Roll20's 2024 sheet, which cannot be read. Only its 2014 sheet can", file)
        if not ((values["class"] or values["cust_classname"]) and (values["pb"] or values["base_level"])):
            raise InputError("is not a character on Roll20's fifth-edition sheet. It may be from another game", file)

    def _read_origins(self, file: str) -> None:
        """The first class and up to three more, and then the ancestry and the background."""
        character, values = self.character, self._values
        first = values["cust_classname"] if values["custom_class"] and values["cust_classname"] else values["class"]
        taken = {"base_level": (first, values["subclass"])}
        for slot in ("multiclass1", "multiclass2", "multiclass3"):
            if values[f"{slot}_flag"] and values[slot]:
                taken[f"{slot}_lvl"] = values[slot], values[f"{slot}_subclass"]
        levels = {place: values[place].number if values[place].text else 1 for place in taken}
        check_levels(levels, file)
        for place, (name, subclass) in taken.items():
            path = Foreign(name=subclass.text) if subclass.text else None
            character.classes.append(ForeignClass(name=name.text, levels=levels[place], subclass=path))
        klass = character.classes[0]
        klass.hit_die = (values["cust_hitdietype"] if values["custom_class"] else values["hitdietype"]).number
        if values["custom_class"] or len(taken) == 1:
            klass.casting_ability = _ability_in(values["spellcasting_ability"])
            klass.progression = values["cust_spellslots"].word
        if klass.casting_ability:
            klass.dc = number_in(values["spell_save_dc"].text)
            klass.to_hit = number_in(values["spell_attack_bonus"].text)
        race, subrace = values["race"].text, values["subrace"].text
        if race or subrace:
            character.ancestry = Foreign(
                name=subrace if fold(race) in fold(subrace) else f"{subrace} {race}", other_names=[subrace]
            )
        character.background = Foreign(name=values["background"].text) if values["background"].text else None

    def _named(self, section: str, field: str) -> list[Node]:
        return [row for row in self._rows.get(section, ()) if row[field].text]

    def _read_traits(self) -> None:
        character, values = self.character, self._values
        givers = {"racial": character.ancestry, "background": character.background, "class": character.classes[0]}
        for row in self._named("traits", "name"):
            source = row["source"].word or "racial"  # the sheet stores nothing for the first in its list
            klass = next((k for k in character.classes if fold(k.name) in fold(row["source_type"].text)), None)
            giver = klass if klass and source == "class" else givers.get(source)
            tags = [Tag.FEAT.value] if source == "feat" else []
            character.features.append(
                Foreign(name=row["name"].text, giver=giver, text=row["description"].text, tags=tags)
            )
        for slot in ("class_resource", "other_resource"):
            name, count = values[f"{slot}_name"].text, self._most[slot].number
            feature = next((each for each in character.features if gist(each.name) == gist(name)), None)
            if name and count > 0:
                if feature is None:
                    character.features.append(feature := Foreign(name=name))
                feature.rules.append(ResourceDraft(count))

    def _read_training(self) -> None:
        character, values = self.character, self._values
        for skill in vocabulary().skills:
            if values[f"{stat_name(skill)}_prof"]:
                character.train(
                    skill, Rank.EXPERT if values[f"{stat_name(skill)}_type"].number == 2 else Rank.PROFICIENT
                )
        for short, name in vocabulary().abilities.items():
            if values[f"{name}_save_prof"]:
                character.train(short)
        for row in self._named("proficiencies", "name"):
            if row["prof_type"].word in ("", "language"):
                character.languages.append(row["name"].text)
            else:
                character.train(row["name"].text)
        for row in self._named("tool", "toolname"):
            character.train(
                row["toolname"].text, Rank.EXPERT if "*2" in row["toolbonus_base"].text else Rank.PROFICIENT
            )

    def _read_totals(self) -> None:
        names = _TOTALS | {
            f"{name}_save_bonus": Family.SAVE.of(short) for short, name in vocabulary().abilities.items()
        }
        names |= {f"{stat_name(skill)}_bonus": Family.SKILL.of(skill) for skill in vocabulary().skills}
        found = {stat: number_in(self._values[name].text) for name, stat in names.items()}
        found[Stat.HP.value] = self._most["hp"].number or None
        found |= {Family.SLOTS.of(n): self._values[f"lvl{n}_slots_total"].number or None for n in range(1, 10)}
        self.character.stated = {stat: number for stat, number in found.items() if number is not None}

    def _read_spells(self) -> None:
        classes = {fold(klass.name): klass for klass in self.character.classes}
        for level, section in enumerate(("cantrip", *range(1, 10))):
            for row in self._named(f"spell-{section}", "spellname"):
                readiness = Readiness.PREPARED if row["spellprepared"] or not level else Readiness.LISTED
                rolls = Rolls(
                    damage=valid_dice(row["spelldamage"].text),
                    damage_type=row["spelldamagetype"].word[:30],
                    heal=valid_dice(row["spellhealing"].text),
                    save=ability_named(row["spellsave"].text),
                )
                higher = f"\nAt Higher Levels. {row['spellathigherlevels'].text}" if row["spellathigherlevels"] else ""
                spell = ForeignSpell(
                    name=row["spellname"].text,
                    giver=classes.get(fold(row["spellclass"].text)),
                    text=row["spelldescription"].text + higher,
                    spell_level=level,
                    readiness=Readiness.ALWAYS if row["innate"] else readiness,
                    ability=_ability_in(row["spell_ability"]) if row["innate"] else "",
                    school=row["spellschool"].text,
                    time=row["spellcastingtime"].text,
                    range=row["spellrange"].text,
                    components=", ".join(letter for letter in "vsm" if _is_on(row[f"spellcomp_{letter}"])),
                    duration=row["spellduration"].text,
                    rolls=rolls,
                    ritual=bool(row["spellritual"]),
                    concentration=bool(row["spellconcentration"]),
                )
                self.character.spells.append(spell)

    def _read_gear(self) -> None:
        character = self.character
        character.items = [_item(row) for row in self._named("inventory", "itemname")]
        rows = [row for row in self._named("attack", "atkname") if not row["spellid"]]
        character.attacks = [attack_from(row["atkname"].text, row["atkbonus"].text, "") for row in rows]
        character.coins = {coin: self._values[coin].number for coin in ("cp", "sp", "ep", "gp", "pp")}
        names = [set(gist(item.name).split()) for item in character.items]
        for row in rows:  # an attack that no item accounts for
            own, dice = set(gist(row["atkname"].text).split()), valid_dice(row["dmgbase"].text)
            if dice and "unarmed" not in own and not any(name <= own for name in names):
                strike = ActionDraft(
                    takes=ActionType.ATTACK,
                    attack="melee",
                    damage=dice,
                    ability=_ability_in(row["atkattr_base"]) or "str",
                    tags=[Tag.WEAPON, Tag.PROFICIENT],
                )
                character.features.append(Foreign(name=row["atkname"].text, text=row["atk_desc"].text, rules=[strike]))

    def _read_details(self, node: Node) -> None:
        character, values = self.character, self._values
        character.looks = {
            name.capitalize(): values[name].text for name in ("age", "height", "weight", "eyes", "hair", "skin")
        }
        character.looks[""] = values["character_appearance"].text
        character.personality = {label: values[name].text for name, label in _TRAITS.items()}
        character.notes = {"": plain_text(unquote(node["bio"].text))} | {
            label: values[name].text for name, label in _NOTES.items()
        }
        if node["avatar"].text:
            character.remarks.append(LINKED_PORTRAIT)


def _item(row: Node) -> ForeignItem:
    """Its modifiers read like "Item Type: Light Armor, AC: 11" or "Damage: 1d8, Damage Type: Piercing, AC +1"."""
    modifiers = row["itemmodifiers"].word[:2000]
    properties = [fold(word) for word in row["itemproperties"].text.split(",")]
    given = {name.strip(): value.strip() for name, _, value in (part.partition(":") for part in modifiers.split(","))}
    sort = given.get("item type", "")
    item = ForeignItem(
        name=row["itemname"].text,
        text=row["itemcontent"].text,
        quantity=row["itemcount"].number if row["itemcount"].amount is not None else 1,
        weight=row["itemweight"].amount or 0,
        equipped=None if _is_on(row["equipped"]) else False,
        attuned=_is_on(row["equipped"]),  # the sheet has no box for it
    )
    if (dice := valid_dice(given.get("damage", ""))) and "weapon" in sort:
        item.weapon = WeaponText(
            dice, given.get("damage type", "")[:30], False, "ranged" in sort, given.get("range", ""), properties
        )
        item.tags = [Tag.PROFICIENT.value]
    elif (ac := number_in(given.get("ac", ""))) and (worn := sort.partition(" ")[0]) in vocabulary().armor:
        item.armor = ArmorText(worn, ac)
    for name, stat in (("ac", "ac"), ("saving throws", "saves"), ("ability checks", "checks")):
        if added := re.search(rf"(?:^|, *){name} *([+-]\d{{1,2}})", modifiers):
            item.magic = True
            item.rules.append(ModifyDraft(stat, add=int(added[1])))
    return item
