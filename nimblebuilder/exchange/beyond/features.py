"""The classes, origins, feats and options in D&D Beyond's JSON, each with the modifiers and actions that name it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import ModifyDraft
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.beyond.customized import Customized, Setting, use_rules
from nimblebuilder.exchange.beyond.mechanics import (
    ability_of,
    action_rules,
    limit_of,
    raised_ability,
    rules_of,
    unread_words,
)
from nimblebuilder.exchange.beyond.snippets import line_from
from nimblebuilder.exchange.beyond.things import FIREARM, spell_from
from nimblebuilder.exchange.beyond.words import beyond_words
from nimblebuilder.exchange.foreign.character import (
    Foreign,
    ForeignCharacter,
    ForeignClass,
    ForeignSpell,
    Left,
    Rank,
    Readiness,
    WeaponRole,
)
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.words import Family, Stat, Tag
from nimblebuilder.notation.text import fold

_GROUPS = ("race", "class", "background", "feat")
_ROLES = {"kensei": WeaponRole.KENSEI, "monk-weapon": WeaponRole.MONK}
_PLACEHOLDER = re.compile(r"This is a generated [\w ]{1,40}:[^<\n]*")  # stands where there is no text
_FIRST_INCREASES, _NOT_A_FEAT = "__initial_asi", "__disguise_feat"


def edition_of(definition: Node) -> str:
    """Books are numbered as they came out."""
    books = [source["sourceid"].number for source in definition["sources"]]
    if not books:
        return ""
    is_newer = min(books) >= beyond_words().first_newer_source and not definition["islegacy"]
    return words().newer_edition if is_newer else vocabulary().older_edition


def _categories(definition: Node) -> list[str]:
    return [category["tagname"].word for category in definition["categories"]]


@dataclass
class _Component:
    """What modifiers, actions, options and spells name by its id. `values` fill in its short texts."""

    made: Foreign
    snippet: str = ""
    values: dict[str, str] = field(default_factory=dict)


class FeatureReader:
    """Fills in the character. `raised` and `limits` then hold what was added to each score, and to its highest."""

    def __init__(self, data: Node, character: ForeignCharacter, customized: Customized) -> None:
        self._data, self._character, self._customized = data, character, customized
        self._weapon_roles: list[tuple[str, WeaponRole]] = []  # by the name of a kind of weapon
        self._components: dict[tuple[str, str], _Component] = {}
        self._ignored: set[tuple[str, str]] = set()
        self.raised: Counter[str] = Counter()
        self.limits: Counter[str] = Counter()
        self._read_ancestry()
        self._read_background()
        for node in sorted(data["classes"], key=lambda node: not node["isstartingclass"]):
            self._read_class(node)
        self._read_feats()
        for group in _GROUPS:
            self._read_options(group)
            self._read_actions(group)
            self._read_modifiers(group)
            self._read_spells(group)
        for component in self._components.values():
            component.made.line = line_from(component.snippet, component.values) or component.made.line

    def mark_weapons(self) -> None:
        """Call once the gear is read: a feature may name kinds of weapon that it works with."""
        for item in (item for item in self._character.items if item.weapon):
            item.roles += [role for name, role in self._weapon_roles if gist(name) == gist(item.base)]
            if FIREARM in item.tags and any(gist(name) == FIREARM for name in self._character.training):
                item.trained = True

    def _add(self, group: str, definition: Node, giver: Foreign | None, **values: str) -> Foreign:
        text, snippet = (_PLACEHOLDER.sub("", definition[part].text) for part in ("description", "snippet"))
        made = Foreign(name=definition["name"].text, giver=giver, text=plain_text(text))
        made.level = definition["requiredlevel"].number
        self._components[group, definition["id"].text] = _Component(made, snippet, values)
        self._character.features.append(made)
        return made

    def _read_ancestry(self) -> None:
        race = self._data["race"]
        if not race["fullname"].text:
            return
        ancestry = Foreign(
            name=race["fullname"].text, edition=edition_of(race), text=plain_text(race["description"].text)
        )
        ancestry.other_names = [race["subraceshortname"].text] if race["issubrace"] else []
        for way, stat in zip(("walk", "burrow", "climb", "fly", "swim"), vocabulary().speeds, strict=True):
            if speed := race[f"weightspeeds.normal.{way}"].number:
                ancestry.rules.append(ModifyDraft(stat, base=speed))
        self._character.ancestry = ancestry
        replaced = {origin["affectedracialtraitid"].text for origin in self._data["optionalorigins"]}
        for trait in (node["definition"] for node in race["racialtraits"]):
            if trait["id"].text in replaced or trait["requiredlevel"].number > self._level:
                self._ignored.add(("race", trait["id"].text))
            else:
                self._add("race", trait, ancestry)
        for origin in self._data["optionalorigins"]:
            self._components.setdefault(("race", origin["racialtraitid"].text), _Component(ancestry))

    @cached_property
    def _background_raises(self) -> bool:
        """A background of the newer edition raises the scores, and then the species does not."""
        feats = (feat["definition"] for feat in self._data["feats"])
        ids = {feat["id"].text for feat in feats if _FIRST_INCREASES in _categories(feat)}
        return any(raised_ability(node) and node["componentid"].text in ids for node in self._data["modifiers.feat"])

    @property
    def _level(self) -> int:
        return sum(node["level"].number for node in self._data["classes"])

    def _read_background(self) -> None:
        node = self._data["background"]
        own = node["custombackground"] if node["hascustombackground"] else Node()
        definition = own or node["definition"]
        if not (definition["name"].text or own):
            return
        background = self._character.background = Foreign(
            name=definition["name"].text or "Custom Background",
            edition=edition_of(definition),
            text=plain_text((definition["shortdescription"] or definition["description"]).text),
        )
        feature = own["featuresbackground"] or definition
        if feature["featurename"].text and not feature["featureisfeat"]:
            text = plain_text(feature["featuredescription"].text)
            self._character.features.append(Foreign(name=feature["featurename"].text, giver=background, text=text))
        for granted in definition["grantedfeats"]:
            self._components["granted", granted["id"].text] = _Component(background)

    def _read_class(self, node: Node) -> None:
        """One class, with its subclass and the features of the levels that are reached."""
        definition, sub = node["definition"], node["subclassdefinition"]
        klass = ForeignClass(
            name=definition["name"].text,
            edition=edition_of(definition),
            text=plain_text(definition["description"].text),
            levels=node["level"].number,
            hit_die=definition["hitdice"].number,
            left=Left(node["hitdiceused"].number),
        )
        self._character.classes.append(klass)
        self._components["classes", node["id"].text] = _Component(klass)
        if sub["name"].text:
            klass.subclass = Foreign(name=sub["name"].text, text=plain_text(sub["description"].text))
        if casts := next((each for each in (definition, sub) if each["cancastspells"]), None):
            klass.casting_ability = ability_of(casts["spellcastingabilityid"])
            klass.progression = _progression(node)
        own = {feature["id"].text for feature in definition["classfeatures"]}
        replaced = {feature["affectedclassfeatureid"].text for feature in self._data["optionalclassfeatures"]}
        level = Family.CLASS_LEVEL.of(fold(klass.name))
        for feature in sorted(node["classfeatures"], key=lambda each: each["definition.requiredlevel"].number):
            each = feature["definition"]
            if each["name"].word.endswith(("ability score improvement", "epic boon")):
                klass.improvements.append(each["requiredlevel"].number)
            if each["requiredlevel"].number > klass.levels or each["id"].text in replaced:
                self._ignored.add(("class", each["id"].text))
                self._character.given_up += [each["name"].text] if each["id"].text in replaced else []
                continue
            giver = klass if each["id"].text in own or not own else klass.subclass or klass
            self._add("class", each, giver, classlevel=level, **_scale(feature, level))

    def _read_feats(self) -> None:
        used = {
            node["componentid"].text
            for part in ("options", "modifiers", "actions", "spells")
            for node in self._data[f"{part}.feat"]
        }
        for node in self._data["feats"]:
            definition, categories = node["definition"], _categories(node["definition"])
            if _NOT_A_FEAT in categories and definition["id"].text not in used:
                continue  # an empty slot for a book's optional rule
            source = self._find(node, "granted", "class", "race", "feat")
            feat = self._add("feat", definition, source.made if source else None)
            feat.edition = edition_of(definition)
            feat.level = source.made.level if source else 0
            if _NOT_A_FEAT not in categories and _FIRST_INCREASES not in categories:
                feat.tags = [Tag.FEAT.value, *(t for c in categories for t in beyond_words().feat_tags.get(c, ()))]

    def _find(self, node: Node, *groups: str) -> _Component | None:
        found = (self._components.get((group, node["componentid"].text)) for group in groups)
        return next(filter(None, found), None)

    def _read_options(self, group: str) -> None:
        for node in self._data[f"options.{group}"]:
            definition, source = node["definition"], self._find(node, group)
            if (group, node["componentid"].text) in self._ignored:
                self._ignored.add((group, definition["id"].text))
            elif source and source.made.name.endswith("Weapon Mastery"):
                self._character.masteries.append(definition["name"].text.partition("(")[0])
            else:
                self._add(group, definition, source.made if source else None, **(source.values if source else {}))

    def _read_actions(self, group: str) -> None:
        optional = {feature["classfeatureid"].text for feature in self._data["optionalclassfeatures"]}
        by_component: defaultdict[str, list[Node]] = defaultdict(list)
        for node in self._data[f"actions.{group}"]:
            by_component[node["componentid"].text].append(node)
        for component_id, actions in by_component.items():
            if component_id in optional and (group, component_id) not in self._components:
                # The file holds nothing else of an optional feature.
                stand_in = Node({**actions[0].value, "id": component_id})
                self._add(group, stand_in, None)
            if source := self._components.get((group, component_id)):
                count = next((count for node in actions if (count := limit_of(node["limiteduse"])[0])), 0)
                source.values = {**source.values, "limiteduse": str(count)} if isinstance(count, int) else source.values
                lines = [(node, line_from(node["snippet"].text, source.values)) for node in actions]
                source.made.rules += action_rules(lines, source.made.name)
                source.made.line = lines[0][1]
                source.made.own_rules += [rule for node in actions[:1] for rule in use_rules(self._customized.of(node))]
                source.made.left = Left(max(node["limiteduse.numberused"].number for node in actions))

    def _read_modifiers(self, group: str) -> None:
        """Give each modifier of a group, such as "race", to the feature that it comes from."""
        character = self._character
        whole = {"race": character.ancestry, "background": character.background}.get(group)
        for node in self._data[f"modifiers.{group}"]:
            source = self._find(node, group)
            owner = source.made if source else whole
            if (group, node["componentid"].text) in self._ignored:
                continue
            later_class = owner and any(giver in character.classes[1:] for giver in owner.givers)
            if later_class and node["availabletomulticlass"].value is False:
                continue
            self._read_training(node)
            ability, points = raised_ability(node), min(20, node["value"].number)
            if ability and group == "race" and self._background_raises:
                continue
            if ability and node["type"].word == "bonus":
                self.raised[ability] += points
                if owner:
                    owner.increases += [ability] * points
            elif node["subtype"].word == "dual-wield-armor-class" and owner:
                if any(
                    value["typeid"].number == Setting.IS_DUAL_WIELDED and value["value"]
                    for value in self._data["charactervalues"]
                ):
                    owner.rules.append(ModifyDraft("ac", add=points))
                else:
                    owner.idle_stats.append("ac")
            elif node["subtype"].word == "ability-score-maximum":
                self.limits[ability_of(node["statid"])] += points
            elif node["type"].word in _ROLES:
                name = node["friendlysubtypename"].text or node["subtype"].text
                self._weapon_roles.append((name, _ROLES[node["type"].word]))
            elif owner:
                self._give_rules(node, owner, source.values.get("classlevel", "level") if source else "level")

    def _give_rules(self, modifier: Node, owner: Foreign, level: str) -> None:
        rules = rules_of(modifier, level)
        owner.rules += rules
        if any(isinstance(rule, ModifyDraft) and rule.stat == Stat.HP for rule in rules):
            self._character.hp_bonus += modifier["value"].number * self._levels_counted(modifier, owner)
        if not rules and (words_for_it := unread_words(modifier)):
            owner.unread.append(words_for_it)

    def _levels_counted(self, modifier: Node, owner: Foreign) -> int:
        if not modifier["subtype"].word.endswith("per-level"):
            return 1
        theirs = (k.levels for k in self._character.classes if {k, k.subclass} & {*owner.givers})
        return next(theirs, self._level)

    def _read_training(self, modifier: Node) -> None:
        what, name = modifier["subtype"].word, modifier["friendlysubtypename"].text
        is_limited = modifier["restriction"].text and "optional rule" not in modifier["restriction"].word
        if re.search(r"^choose|^self$|death-saving|initiative", what) or is_limited:
            return
        name = what.removesuffix("-saving-throws") if what.endswith("-saving-throws") else name or what
        match modifier["type"].word:
            case "language":
                self._character.languages.append(name)
            case "proficiency" if what == "saving-throws":
                for ability in vocabulary().abilities:
                    self._character.train(ability)
            case "proficiency":
                self._character.train(name)
            case "expertise":
                self._character.train(name, Rank.EXPERT)

    def _spell(self, node: Node, source: _Component | None, is_granted: bool) -> ForeignSpell:
        return spell_from(node, source.made if source else None, is_granted, self._customized.of(node))

    def _read_spells(self, group: str) -> None:
        for node in self._data[f"spells.{group}"]:
            source = self._find(node, group)
            if node["definition.name"].text and (group, node["componentid"].text) not in self._ignored:
                self._character.spells.append(self._spell(node, source, is_granted=True))
        if group == "class":
            for each in self._data["classspells"]:
                source = self._components.get(("classes", each["characterclassid"].text))
                nodes = (
                    node for node in (*each["spells"], *each["alwayspreparedspells"]) if node["definition.name"].text
                )
                spells = [self._spell(node, source, is_granted=False) for node in nodes]
                leveled = [spell for spell in spells if spell.spell_level and spell.readiness != Readiness.ALWAYS]
                if all(spell.readiness == Readiness.LISTED for spell in leveled):  # a class that prepares as it learns
                    for spell in leveled:
                        spell.readiness = Readiness.UNSAID
                self._character.spells += spells


def _progression(node: Node) -> str:
    rules = node["subclassdefinition.spellrules"] or node["definition.spellrules"]
    if any(feature["definition.name"].word == "pact magic" for feature in node["classfeatures"]):
        return "pact"
    if not node["definition.cancastspells"]:
        return "third"
    rounds_up = rules["multiclassspellslotrounding"].number == 2
    return {2: "artificer" if rounds_up else "half", 3: "third"}.get(rules["multiclassspellslotdivisor"].number, "full")


def _scale(feature: Node, level: str) -> dict[str, str]:
    """A number goes on growing; dice stay as they are now."""
    now, rows = feature["levelscale"], sorted(feature["definition.levelscales"], key=lambda row: row["level"].number)
    if dice := (now["dice.dicestring"] or now["die.dicestring"]).text:
        return {"scalevalue": dice}
    steps = ", ".join(f"{row['level'].number}, {row['fixedvalue'].number}" for row in rows if row["fixedvalue"])
    return {"scalevalue": f"step({level}, {steps})" if steps else now["description"].text} if now else {}
