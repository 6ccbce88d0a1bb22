"""An actor's items, which is what Foundry calls classes, features and spells too."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from nimblebuilder.booktext.items import NO_LIMIT, ArmorText, WeaponText
from nimblebuilder.booktext.spells import Rolls
from nimblebuilder.entries.rules import ActionDraft, ModifyDraft, ResourceDraft, RuleDraft, ShowDraft
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.foreign.character import (
    HIGHEST_ROLL,
    Foreign,
    ForeignClass,
    ForeignItem,
    ForeignSpell,
    Left,
    Readiness,
    WeaponRole,
)
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.exchange.foundry.effects import OVERRIDE, Formulas, enchantments, passed_on
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.model.words import Tag, UseStat

GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
_DICE = re.compile(r"([1-9]\d?)d([2-9]|[1-9]\d)\b")
_FLAT = re.compile(r"(?:^|[-+])\d{1,2}(?=$|[-+\[])")  # a number among the terms of a formula
_FEET = {"m": 10 / 3}
_POUNDS = {"kg": 2, "tn": 2000, "mg": 2000}  # as the translated books reckon


def feet(distance: Node, units: Node) -> int:
    return round((distance.amount or 0) * _FEET.get(units.word, 1))


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}s" if count > 1 else f"{count} {unit}"


def _dice(part: Node) -> tuple[str, str]:
    """Dice and their type, from {"number", "denomination", "types"} or the older ["1d8 + @mod", "slashing"]."""
    formula, kind, *_ = *part, Node(), Node()
    if part.fields:
        formula, kind = part["custom.formula"], next(iter(part["types"]), Node())
    dice = _DICE.match(f"{part['number'].number}d{part['denomination'].number}") or _DICE.match(formula.word)
    plus = "+{mod}" if "@mod" in formula.word + part["bonus"].word else ""
    return (dice[0] + plus, kind.word[:30] if kind.word.isalpha() else "") if dice else ("", "")


class Item:
    """One item, which can be read as whichever sort of thing it is."""

    def __init__(self, node: Node, formulas: Formulas) -> None:
        self.node, self.system, self._formulas = node, node["system"] or node["data"], formulas
        self.id, self.type = node["_id"].word, node["type"].word
        self.identifier = self.system["identifier"].word[:200]
        self.beyond = node["flags.ddbimporter.dndbeyond"]  # left by the add-on that fills actors from D&D Beyond

    @property
    def name(self) -> str:
        name = self.node["name"].text[:200]
        for change in enchantments(self.node):
            if change.key == "name" and change.value.text:
                text = change.value.text[:100]
                name = text.replace("{}", name, 1) if change.mode == OVERRIDE else f"{name} {text}"
        return name

    def advancements(self, kind: str) -> list[Node]:
        found = [step for step in self.system["advancement"] if step["type"].word == kind]
        return sorted(found, key=lambda step: step["level"].number)

    def _common(self) -> dict[str, Any]:
        increases = []
        for step in self.advancements("abilityscoreimprovement"):
            points = {name: step[f"value.assignments.{name}"].number for name in vocabulary().abilities}
            increases += [name for rank in range(4) for name in points if points[name] > rank]
        changes = [] if self.type == "spell" else passed_on(self.node)
        return {
            "name": self.name,
            "other_names": [*filter(None, [self.node["flags.ddbimporter.originalname"].text, self.identifier])],
            "edition": self.system["source.rules"].word,
            "increases": increases,
            "left": self._left(),
            "text": plain_text(self.system["description.value"].text),
            "rules": self._formulas.rules(changes),
            "unread": self._formulas.unread(changes),
        }

    def _left(self) -> Left:
        """Newer versions count what is spent, and older ones what remains."""
        system = self.system
        if self.type == "class":
            return Left((system["hd.spent"] or system["hitdiceused"]).number)
        counted = (system["uses"], *(activity["uses"] for activity in system["activities"]))
        uses = next((uses for uses in counted if uses["max"]), Node())
        return Left(remains=uses["value"].whole) if uses["spent"].whole is None else Left(uses["spent"].number)

    def as_origin(self) -> Foreign:
        """An ancestry, background or subclass."""
        origin, system = Foreign(**self._common()), self.system
        ways = zip(("walk", "burrow", "climb", "fly", "swim"), vocabulary().speeds, strict=True)
        numbers = {stat: feet(system[f"movement.{way}"], system["movement.units"]) for way, stat in ways}
        for sense in vocabulary().senses:
            numbers[sense] = feet(system[f"senses.ranges.{sense}"] or system[f"senses.{sense}"], system["senses.units"])
        origin.rules += [ModifyDraft(stat, base=number) for stat, number in numbers.items() if number > 0]
        return origin

    def as_class(self, subclass: Item | None) -> ForeignClass:
        """As a class, with its hit point rolls and its spellcasting."""
        system, levels = self.system, self.system["levels"].number
        found = re.fullmatch(r"d?([2-9]|[1-9]\d)", (system["hd.denomination"] or system["hitdice"]).word)
        die = int(found[1]) if found else 0
        marks = (self.advancements("hitpoints") or [Node()])[0]["value"]
        casts = [item.system["spellcasting"] for item in (subclass, self) if item]
        casting = next((c for c in casts if c["progression"].word in vocabulary().progressions), Node())
        klass = ForeignClass(
            **self._common(),
            levels=levels,
            hit_die=die,
            rolls=[
                HIGHEST_ROLL if marks[str(n)].word == "max" else marks[str(n)].number or None
                for n in range(1, levels + 1)
            ],
            casting_ability=ability_named(casting["ability"].text),
            progression=casting["progression"].word,
            improvements=[step["level"].number for step in self.advancements("abilityscoreimprovement")],
        )
        if subclass:
            klass.subclass = subclass.as_origin()
        elif system["subclass"].text:
            klass.subclass = Foreign(name=system["subclass"].text)
        return klass

    def as_feature(self) -> Foreign:
        feature, known = Foreign(**self._common()), foundry_words().feature_tags
        feature.tags = [*(known.get(self.system["type.subtype"].word) or known.get(self.system["type.value"].word, []))]
        feature.rules += self._uses()
        return feature

    def _takes(self) -> str:
        for activation in (self.system["activation"], *(each["activation"] for each in self.system["activities"])):
            kind, count = activation["type"].word, (activation["value"] or activation["cost"]).number
            if kind in ("minute", "hour"):
                return _counted(count or 1, kind)
            if kind:
                return foundry_words().takes.get(kind, "")
        return ""

    def _limit(self) -> tuple[int | str, str]:
        for uses in (self.system["uses"], *(activity["uses"] for activity in self.system["activities"])):
            period = next((recovery["period"] for recovery in uses["recovery"]), uses["per"]).word
            if (count := self._formulas.read(uses["max"])) and period in foundry_words().periods:
                return count, foundry_words().periods[period]
        return 0, ""

    def _uses(self) -> list[RuleDraft]:
        """Its action and its limited uses."""
        rules: list[RuleDraft] = []
        if takes := self._takes():
            rolls = self._rolls()
            ability, dc = self._dc()
            damage, heal = (dice if ability or "{mod}" not in dice else "" for dice in (rolls.damage, rolls.heal))
            action = ActionDraft(takes=takes, save=rolls.save, damage=damage, damage_type=rolls.damage_type, heal=heal)
            rules.append(replace(action, ability=ability, stats={UseStat.DC: dc} if dc and rolls.save else {}))
        count, per = self._limit()
        if count:
            rules.append(ResourceDraft(count, per))
        return rules

    def _dc(self) -> tuple[str, int | str | None]:
        """The ability that its DC and its rolls go by, and the DC itself if that is a number or a formula."""
        for activity in (*self.system["activities"], self.system):
            save = activity["save"]
            if not (save["ability"].words or save["ability"].word):
                continue
            named = (save["dc.calculation"] or save["scaling"]).word
            if named in ("spell", "spellcasting"):
                return ability_named(self.system["ability"].text) or self._formulas.casting_ability, None
            if ability_named(named):
                return ability_named(named), None
            return "", self._formulas.read(save["dc.formula"] or save["dc"])
        return ability_named(self.system["ability"].text), None

    def _rolls(self) -> Rolls:
        """What the first of its activities to say so attacks with, forces, deals and heals."""
        found = Rolls()
        for activity in reversed([*self.system["activities"], self.system]):
            sort = activity["actiontype"].word
            if save := ability_named(next(iter(activity["save.ability"].words), activity["save.ability"].word)):
                found = replace(found, save=save)
            if activity["type"].word == "attack" or sort in ("msak", "rsak"):
                is_melee = activity["attack.type.value"].word == "melee" or sort == "msak"
                found = replace(found, attack="melee" if is_melee else "ranged")
            dice, kind = _dice(activity["healing"] or next(iter(activity["damage.parts"]), Node()))
            heals = sort == "heal" or activity["healing"] or kind == "healing"
            if dice and not heals:
                found = replace(found, damage=dice, damage_type=kind or found.damage_type)
            elif dice and kind != "temphp":
                found = replace(found, heal=dice)
        return found

    def _range(self) -> str:
        node = self.system["range"]
        if node["units"].word in ("mi", "km"):
            return f"{node['value'].number} {node['units'].word}"
        ends = "/".join(str(feet(node[end], node["units"])) for end in ("value", "long") if node[end].amount)
        if ends:
            return f"{ends} ft"
        return node["units"].word if node["units"].word in ("self", "touch") else ""

    def as_spell(self) -> ForeignSpell:
        """As a spell, with whether it is prepared."""
        system = self.system
        flags = [*system["properties"].words, *system["components"].words]
        span, unit = system["duration.value"].number, system["duration.units"].word[:10]
        method = (system["method"] or system["preparation.mode"]).word
        readiness = Readiness.LISTED
        if method in ("always", "innate", "atwill", "ritual") or system["prepared"].number == 2:
            readiness = Readiness.ALWAYS
        elif system["prepared"] or system["preparation.prepared"] or not system["level"] or method == "pact":
            readiness = Readiness.PREPARED
        uses, per = self._limit()
        return ForeignSpell(
            **self._common(),
            spell_level=system["level"].number,
            readiness=readiness,
            ability=ability_named((system["ability"] or self.beyond["ability"]).text),
            uses=uses,
            per=per,
            school=foundry_words().schools.get(system["school"].word, ""),
            time=self._takes(),
            range=self._range(),
            components=", ".join(word[0] for word in ("vocal", "somatic", "material") if word in flags),
            duration=_counted(span, unit) if span else {"inst": "instant"}.get(unit, ""),
            rolls=self._rolls(),
            concentration="concentration" in flags,
            ritual="ritual" in flags,
        )

    def as_gear(self) -> ForeignItem:
        """As a weapon, a suit of armor or other gear."""
        system = self.system
        sort = (system["type.value"] or system["weapontype"] or system["armor.type"]).word
        given = [change.value for change in enchantments(self.node) if change.key.endswith("magicalbonus")]
        bonuses = (system["magicalbonus"], system["armor.magicalbonus"], *given)
        rarity = system["rarity"].word.replace("veryrare", "very rare")
        item = ForeignItem(
            **self._common(),
            quantity=1 if system["quantity"].amount is None else system["quantity"].number,
            weight=((system["weight.value"] or system["weight"]).amount or 0)
            * _POUNDS.get(system["weight.units"].word, 1),
            equipped=bool(system["equipped"]) if self.type == "equipment" else None,
            attuned=bool(system["attuned"]) or system["attunement"].number == 2,
            needs_attunement=system["attunement"].word in ("required", "1", "2"),
            magic="mgc" in system["properties"].words or (rarity in words().rarities and rarity != "common"),
            rarity=rarity if rarity in words().rarities else "",
            bonus=max(node.number for node in bonuses),
            base=(system["type.baseitem"] or system["baseitem"]).text[:200],
        )
        if self.type == "equipment" and sort in vocabulary().armor and (ac := system["armor.value"].number):
            self._as_armor(item, sort, ac)
        if self.type == "weapon":
            self._as_weapon(item, sort)
        else:
            item.rules += self._uses()
        return item

    def _as_armor(self, item: ForeignItem, sort: str, ac: int) -> None:
        system, armor = self.system, self.system["armor"]
        most_dex = NO_LIMIT if "dex" in armor.fields and armor["dex"].whole is None else armor["dex"].whole
        noisy = bool(system["stealth"]) or "stealthdisadvantage" in system["properties"].words
        item.armor = ArmorText(sort, ac, system["strength"].number, noisy, most_dex)
        item.has_own_numbers, item.says_bulk = True, "strength" in system.fields
        item.rules = [rule for rule in item.rules if rule != ModifyDraft("ac", add=ac)]

    def _as_weapon(self, item: ForeignItem, sort: str) -> None:
        system = self.system
        attack = next((each for each in system["activities"] if each["type"].word == "attack"), Node())
        added = (
            Node() if attack["damage.includebase"].value is False else attack["damage.parts"]
        )  # else they replace it
        parts = [system["damage.base"], *added] if system["damage.base"] else [*system["damage.parts"]]
        dice, kind = _dice(parts[0]) if parts else ("", "")
        if not dice:
            return
        properties = [foundry_words().properties.get(word, "") for word in system["properties"].words]
        ranged = sort.endswith("r")
        reach = self._range().removesuffix(" ft") if ranged or "thrown" in properties else ""
        versatile = system["damage.versatile"]
        both_hands = _dice(versatile if versatile.fields else Node([versatile.value]))[0].removesuffix("+{mod}")
        dice = dice.removesuffix("+{mod}")
        item.weapon = WeaponText(dice, kind, sort.startswith("martial"), ranged, reach, properties, both_hands)
        item.has_own_numbers, item.ability = True, ability_named((attack["attack.ability"] or system["ability"]).text)
        if attack["attack.ability"].word == "spellcasting":
            item.ability = self._formulas.casting_ability
        if system["proficient"] or sort == "natural":
            item.trained = True
        elif system["proficient"].whole == 0:  # null leaves it to the actor, and false was once the default
            item.trained = False
        item.roles = [role for role in WeaponRole if f"{role}weapon" in self.beyond["classfeatures"].words]
        item.roles += [WeaponRole.HEX] if "hexwarrior" in self.beyond["classfeatures"].words else []
        to_hit = Node() if attack["attack.flat"] else attack["attack.bonus"] or system["attackbonus"]  # flat is a total
        self._add_typed_bonuses(item, to_hit, parts)

    def _add_typed_bonuses(self, item: ForeignItem, to_hit: Node, parts: list[Node]) -> None:
        """Before weapons had a magical bonus, it was typed in both to hit and in the damage."""
        formula = parts[0]["bonus"] if parts[0].fields else next(iter(parts[0]), Node())
        flat = sum(map(int, _FLAT.findall(formula.word.replace(" ", ""))))
        shared = min(to_hit.number, flat) if not item.bonus and to_hit.number > 0 else 0
        item.bonus += shared
        for stat, added in ((UseStat.TO_HIT, to_hit.number - shared), (UseStat.DAMAGE, flat - shared)):
            if added:
                item.typed_bonuses.append(ModifyDraft(stat, add=added, applies_to=[Tag.SELF]))
        if to_hit and to_hit.whole is None:
            item.unread.append(f"{to_hit.text[:60]} to hit")
        for dice, kind in filter(all, map(_dice, parts[1:])):
            item.rules.append(
                ShowDraft("attacks", text=f"+{dice.removesuffix('+{mod}')} {kind}", applies_to=[Tag.SELF])
            )
