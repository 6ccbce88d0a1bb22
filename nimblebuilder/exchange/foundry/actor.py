"""Read a Foundry VTT dnd5e actor export. Its shape has changed often, so each field is looked for in turn."""

from __future__ import annotations

import base64
import re
from collections import Counter
from contextlib import suppress

from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import ModifyDraft
from nimblebuilder.exchange.foreign.character import LINKED_PORTRAIT, Foreign, ForeignCharacter, ForeignPlay, Left
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.exchange.foundry.effects import EffectChange, Formulas, changes_of, passed_on
from nimblebuilder.exchange.foundry.items import GEAR, Item
from nimblebuilder.exchange.foundry.numbers import SheetNumbers
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family
from nimblebuilder.notation.text import fold

TOOL = "Foundry VTT"


def read_actor(node: Node, file: str) -> ForeignCharacter:
    node = node if node["type"] else node["actor"] or node  # as some macros export it
    game, kind = (node["_stats.systemid"] or node["flags.exportsource.system"]).word, node["type"].word
    if not (node["system"] or node["data"]).fields:
        raise InputError("is not a Foundry VTT actor. In Foundry, right-click the actor and choose Export Data", file)
    if game not in ("", "dnd5e"):
        raise InputError(f'is from the game system "{game[:40]}". Only dnd5e characters can be imported', file)
    if kind != "character":
        what = "a monster or other NPC" if kind == "npc" else f'a Foundry document of the type "{kind[:40]}"'
        raise InputError(f"is {what}. Only player characters can be imported", file, "type")
    return _Actor(node, file).character


def _actor_id(node: Node, file: str) -> str:
    """An export has no id of its own, but newer ones say where they came from, or have it in the file's name."""
    in_name = re.search(r"fvtt-Actor-.*-([A-Za-z0-9]{16})(?: ?\(\d+\))?\.json$", file)
    said = (node["_stats.exportsource.uuid"] or node["_id"]).text.rpartition(".")[2]
    return said or (in_name[1] if in_name else "")


class _Actor:
    """Reads one actor into a `ForeignCharacter`."""

    def __init__(self, node: Node, file: str) -> None:
        self._node, self._system, self._formulas = node, node["system"] or node["data"], Formulas()
        scores = {
            name: check_score(self._system[f"abilities.{name}.value"].number, file, f"system.abilities.{name}.value")
            for name in vocabulary().abilities
        }
        if not isinstance(node["items"].value, list):
            raise InputError("should be a list in [ ]. The file is damaged", file, "items")
        check_count(len(node["items"].value), file, "items")
        self._items = [Item(item, self._formulas) for item in node["items"] if item.fields]
        classes = enumerate(self._items)
        check_levels(
            {f"items[{n}].system.levels": i.system["levels"].number for n, i in classes if i.type == "class"}, file
        )
        self._made: dict[Item, Foreign] = {}
        self.character = ForeignCharacter(tool=TOOL, name=node["name"].text, scores=scores)
        self.character.source_id = _actor_id(node, file)
        self.character.coins = {coin: amount.number for coin, amount in self._system["currency"].fields.items()}
        self._read_origins()
        self._read_things()
        self._link_givers()
        self._read_effects()
        self._read_details()
        SheetNumbers(node, self.character, self._formulas, self._changes_in_force()).read()
        self._read_present()

    def _of(self, *types: str) -> list[Item]:
        return [item for item in self._items if item.type in types]

    def _read_origins(self) -> None:
        """The classes with their subclasses, the first class first, and then the ancestry and the background."""
        character, details = self.character, self._system["details"]

        def is_first(item: Item) -> tuple[bool, bool]:
            has_whole_die = any(step["value.1"].word == "max" for step in item.advancements("hitpoints"))
            return item.id == details["originalclass"].word, has_whole_die

        classes = sorted(self._of("class"), key=is_first, reverse=True)
        subclasses: dict[Item, Item] = {}
        if classes:
            for item in self._of("subclass"):
                named = fold(item.system["classidentifier"].text)
                subclasses[next((k for k in classes if named in (k.identifier, fold(k.name))), classes[0])] = item
        casts = [self._system["attributes.spellcasting"], *(item.system["spellcasting.ability"] for item in classes)]
        self._formulas.casting_ability = next(filter(None, (ability_named(node.text) for node in casts)), "")
        for item in classes:
            self._formulas.add_class(item.identifier or fold(item.name), item.name)
            for owner in filter(None, (item, subclasses.get(item))):
                for scale in owner.advancements("scalevalue"):
                    self._formulas.add_scale(owner.identifier or fold(owner.name), item.name, scale)
        for item in classes:
            character.classes.append(klass := item.as_class(subclasses.get(item)))
            self._made[item] = klass
            if klass.subclass and item in subclasses:
                self._made[subclasses[item]] = klass.subclass
        character.ancestry, character.background = self._origin("race"), self._origin("background")
        for voters in (classes, self._items):
            if votes := Counter(filter(None, (item.system["source.rules"].word for item in voters))):
                character.edition = character.edition or votes.most_common(1)[0][0]

    def _origin(self, kind: str) -> Foreign | None:
        for item in self._of(kind):
            return self._made.setdefault(item, item.as_origin())
        named = self._system[f"details.{kind}"].text  # older exports hold only the name
        return Foreign(name=named) if named and not re.fullmatch(r"[A-Za-z0-9]{16}", named) else None

    def _read_things(self) -> None:
        character, stock = self.character, {*map(fold, vocabulary().stock_actions)}
        holders = {item.system["container"].word for item in self._items}
        containers = {item.id for item in self._of("container")}
        for item in self._items:
            if item.type == "spell":
                # Foundry lists the spells of scrolls and wands too; here they stay with the item.
                if not item.node["flags.dnd5e.cachedfor"] and item.beyond["lookup"].word != "item":
                    character.spells.append(spell := item.as_spell())
                    self._made[item] = spell
            elif item.node["flags.nimblebuilder.ofthegame"] or (
                fold(item.name) in stock and not (item.type == "feat" and item.system["type.value"])
            ):
                continue
            elif item.type in GEAR:
                gear = item.as_gear()
                gear.unpacked = bool(item.id) and item.id in holders
                is_compartment = item.type == "container" and item.system["container"].word in containers
                if gear.weight or gear.magic or not (is_compartment and gear.unpacked):
                    character.items.append(gear)
            elif item.type not in ("class", "subclass", "race", "background"):
                character.features.append(self._made.setdefault(item, item.as_feature()))

    def _link_givers(self) -> None:
        """By the id that Foundry records or, failing that, by the names that add-ons and old versions leave."""
        character, by_id = self.character, {item.id: item for item in self._made if item.id}
        owners = [*character.features, character.background, character.ancestry, *character.classes]
        owners += [klass.subclass for klass in character.classes]
        by_name = {gist(name): owner for owner in owners if owner for name in (*owner.other_names, owner.name)}
        by_type = {"race": character.ancestry, "background": character.background}
        for item, made in self._made.items():
            if item.type not in ("feat", "spell"):
                continue
            system = item.system
            if giver := by_id.get(item.node["flags.dnd5e.advancementorigin"].word.partition(".")[0]):
                made.giver, made.level = self._made[giver], _level_given(giver, item)
                if giver.type == "class":  # one add-on credits a subclass's features to its class
                    made.giver = by_name.get(gist(item.node["flags.ddbimporter.subclass"].text), made.giver)
                continue
            hints = [
                item.beyond["lookupname"],
                item.beyond["choice.parentname"],
                item.node["flags.ddbimporter.subclass"],
            ]
            hints += [
                item.beyond["class"],
                system["sourceclass"],
                system["sourceitem"],
                system["requirements"],
                system["source"],
            ]
            named = (by_name.get(gist(re.sub(r".*:|\d+$", "", hint.text[:200]))) for hint in hints if hint.text)
            usual = by_type.get((system["type.value"] or item.beyond["lookup"]).word)
            made.giver = next((owner for owner in named if owner and owner is not made), usual)
            made.level = item.beyond["requiredlevel"].number

    def _read_effects(self) -> None:
        """The actor's own. Those that name an item as their origin are copies of that item's, or another's aura."""
        character = self.character
        for effect in self._node["effects"]:
            changes, name = changes_of(effect), (effect["name"] or effect["label"]).text
            if not changes or "item" in effect["origin"].word:
                continue
            rules = self._formulas.rules(changes)
            same = next((f for f in character.features if gist(f.name) == gist(name)), None)
            if same:
                same.rules += [rule for rule in rules if rule not in same.rules]
            elif rules:
                character.features.append(Foreign(name=name, text=plain_text(effect["description"].text), rules=rules))
            if unread := self._formulas.unread(changes):
                character.unread.append(f'The effect "{name[:100]}": {"; ".join(unread)[:300]}.')
        for owner in (*self._made.values(), *(f for f in character.features if f not in self._made.values())):
            for rule in owner.rules:
                if (
                    isinstance(rule, ModifyDraft)
                    and isinstance(rule.add, int)
                    and (ability := Family.SCORE.member(rule.stat))
                ):
                    character.scores[ability] += rule.add

    def _changes_in_force(self) -> list[EffectChange]:
        worn = [item for item in self._items if item.type not in (*GEAR, "spell") or item.system["equipped"]]
        own = [effect for effect in self._node["effects"] if "item" not in effect["origin"].word]
        return [*(c for item in worn for c in passed_on(item.node)), *(c for e in own for c in changes_of(e))]

    def _read_present(self) -> None:
        attributes, slots = self._system["attributes"], self._system["spells"]
        statuses = [
            name for effect in self._node["effects"] if not effect["disabled"] for name in effect["statuses"].words
        ]
        self.character.now = ForeignPlay(
            hp=Left(remains=attributes["hp.value"].whole),
            temp_hp=attributes["hp.temp"].number,
            slots={level: Left(remains=slots[f"spell{level}.value"].whole) for level in range(1, 10)},
            pact_slots=Left(remains=slots["pact.value"].whole),
            passes=attributes["death.success"].number,
            failures=attributes["death.failure"].number,
            inspiration=bool(attributes["inspiration"]),
            experience=self._system["details.xp.value"].number,
            conditions=dict.fromkeys(statuses, 1) | {"exhaustion": attributes["exhaustion"].number},
        )

    def _read_details(self) -> None:
        character, details = self.character, self._system["details"]

        def labelled(*names: str) -> dict[str, str]:
            return {name.capitalize(): plain_text(details[name].text) for name in names}

        character.looks = labelled("gender", "age", "height", "weight", "eyes", "hair", "skin")
        character.looks[""] = plain_text(details["appearance"].text)
        character.personality = labelled("alignment", "faith", "trait", "ideal", "bond", "flaw")
        character.notes = {"": plain_text(details["biography.value"].text)}
        if (picture := self._node["img"].text).startswith("data:"):
            with suppress(ValueError):
                character.portrait = base64.b64decode(picture.partition(",")[2])
        elif picture and "mystery-man" not in picture:
            character.remarks.append(LINKED_PORTRAIT)


def _level_given(giver: Item, item: Item) -> int:
    for step in giver.system["advancement"]:
        added = step["value.added"]
        if item.id in added.fields or item.id in step["value.feat"].fields:
            return step["level"].number
        for level, picks in added.fields.items():
            if item.id in picks.fields:
                return Node(level).number
    return 0
