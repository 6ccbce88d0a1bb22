"""Read a Foundry VTT dnd5e actor export. Its shape has changed often, so each field is looked for in turn."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

from nimblebuilder.exchange.characters.foundry.markup import plain_text
from nimblebuilder.files import InputError, Json, bundled, read_json
from nimblebuilder.notation.text import fold

MAX_ITEMS = 1000
GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
ADD, UPGRADE, OVERRIDE = 2, 4, 5  # the modes of an effect's change
_MODES = {"add": ADD, "upgrade": UPGRADE, "override": OVERRIDE}


@cache
def vocabulary() -> Json:
    return cast(Json, json.loads((bundled("resources") / "foundry.json").read_bytes()))


class Node:
    """A part of the file. Whatever is missing, or of the wrong type, reads as empty."""

    def __init__(self, value: Any = None) -> None:
        self.value = value

    @cached_property
    def fields(self) -> dict[str, Node]:
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return {key.strip().lower(): Node(child) for key, child in pairs}

    def __getitem__(self, path: str) -> Node:
        step, _, rest = path.partition(".")
        child = self.fields.get(step, Node())
        return child[rest] if rest else child

    def __iter__(self) -> Iterator[Node]:
        """A list and an object keyed by id are the same thing here."""
        return map(Node, self.value) if isinstance(self.value, list) else iter(self.fields.values())

    def __bool__(self) -> bool:
        return bool(self.value) and self.word not in ("false", "0")

    @property
    def text(self) -> str:
        return str(self.value).strip() if type(self.value) in (str, int, float) else ""

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def amount(self) -> float | None:
        return float(self.text) if re.fullmatch(r"[-+]?\d{1,9}(\.\d+)?", self.text, re.ASCII) else None

    @property
    def number(self) -> int:
        return int(self.amount or 0)

    @property
    def words(self) -> list[str]:
        """A set, which Foundry writes as a list or as an object of switches."""
        return [key for key, on in self.fields.items() if on] or [child.word for child in self if child.word]


@dataclass(frozen=True)
class Change:
    key: str
    mode: int
    value: Node


def changes(owner: Node, enchantments: bool = False) -> list[Change]:
    """What the effects that are always on do: to the character or, for enchantments, to the item itself."""
    return [
        Change(
            c["key"].word.partition(".")[2] or c["key"].word, _MODES.get(c["type"].word, c["mode"].number), c["value"]
        )
        for effect in owner["effects"]
        if not effect["disabled"] and (effect["type"].word == "enchantment") == enchantments
        if not any(effect[f"duration.{unit}"] for unit in ("seconds", "rounds", "turns", "value"))
        if bool(effect["origin"] or effect["transfer"]) or not enchantments
        if enchantments or effect["transfer"].value is not False
        for c in effect["changes"] or effect["system.changes"]
    ]


class FoundryItem:
    """One of the actor's items, which is what Foundry calls classes, features and spells too."""

    def __init__(self, node: Node) -> None:
        self.node, self.system = node, node["system"] or node["data"]
        self.id, self.type = node["_id"].word, node["type"].word
        self.giver_id = node["flags.dnd5e.advancementorigin"].word.partition(".")[0]
        self.own_name = " ".join(node["name"].text.split())[:200] or "Unnamed"
        self.identifier = fold(self.system["identifier"].text[:200])

    @cached_property
    def name(self) -> str:
        name = self.own_name
        for change in changes(self.node, enchantments=True):
            if change.key == "name" and change.value.text:
                text = change.value.text[:100]
                name = (text.replace("{}", name, 1) if change.mode == OVERRIDE else f"{name} {text}")[:200]
        return name

    @cached_property
    def spellings(self) -> list[str]:
        """The ways in which our packs might name it, the likeliest first."""
        bare = re.sub(r" ?\([^()]*\)$", "", self.name)
        found = [self.name, " ".join(reversed(bare.split(", "))), bare]
        if self.type not in GEAR:
            found.append(self.identifier)
        if self.type == "spell":
            found.append(re.sub(r"^\w+['’]s ", "", bare))
        if self.type in ("feat", "race"):
            found += reversed(re.split(r": | - |, | ?[()]", self.name))
        known = vocabulary()["names"]
        return [word for word in dict.fromkeys(fold(known.get(fold(text), text)) for text in found) if word]

    @cached_property
    def text(self) -> str:
        return plain_text(self.system["description.value"].text)

    def advancements(self, kind: str) -> list[Node]:
        found = [step for step in self.system["advancement"] if step["type"].word == kind]
        return sorted(found, key=lambda step: step["level"].number)

    @property
    def levels(self) -> int:
        return self.system["levels"].number

    @property
    def increases(self) -> list[str]:
        """An ability for each point that it raised, in the order in which our choices ask for them."""
        found = []
        for step in self.advancements("abilityscoreimprovement"):
            points = {name: step[f"value.assignments.{name}"].number for name in vocabulary()["abilities"]}
            found += [name for rank in range(4) for name in points if points[name] > rank]
        return found

    @cached_property
    def tags(self) -> list[str]:
        """The lists in our packs that a feature of its sort is on."""
        known: dict[str, list[str]] = vocabulary()["feature_tags"]
        return known.get(self.system["type.subtype"].word) or known.get(self.system["type.value"].word, [])

    @property
    def bonus(self) -> int:
        """The +1 of a magic weapon, armor or shield."""
        given = [c.value for c in changes(self.node, enchantments=True) if c.key.endswith("magicalbonus")]
        return max(node.number for node in (self.system["magicalbonus"], self.system["armor.magicalbonus"], *given))

    @property
    def casting_mode(self) -> str:
        """ "always", "prepared" or "listed"."""
        method = (self.system["method"] or self.system["preparation.mode"]).word
        if method in ("always", "innate", "atwill", "ritual") or self.system["prepared"].number == 2:
            return "always"
        ready = self.system["prepared"] or self.system["preparation.prepared"] or not self.system["level"]
        return "prepared" if ready or method == "pact" else "listed"


class Actor:
    def __init__(self, data: Any, file: Path | str) -> None:
        self.node = Node(data)
        self.system = self.node["system"] or self.node["data"]
        self._refuse_others(file)
        self.items = [FoundryItem(item) for item in self.node["items"] if item.fields]
        self.by_id = {item.id: item for item in self.items if item.id}
        self.scores = {name: self.system[f"abilities.{name}.value"].number for name in vocabulary()["abilities"]}
        self._refuse_damage(file)
        for kind in ("race", "background"):  # older exports hold only the name
            named = self.system[f"details.{kind}"]
            if not self.of(kind) and named.text and not re.fullmatch(r"[A-Za-z0-9]{16}", named.text):
                self.items.append(FoundryItem(Node({"name": named.text, "type": kind})))

    def _refuse_others(self, file: Path | str) -> None:
        node, kind = self.node, self.node["type"].word
        game = (node["_stats.systemid"] or node["flags.exportsource.system"]).word
        if not (kind and self.system.fields):
            raise InputError(
                "is not a Foundry VTT actor. In Foundry, right-click the actor and choose Export Data", file
            )
        if game not in ("", "dnd5e"):
            raise InputError(f'is from the game system "{game[:40]}". Only dnd5e characters can be imported', file)
        if kind != "character":
            what = "a monster or other NPC" if kind == "npc" else f'a Foundry document of the type "{kind[:40]}"'
            raise InputError(f"is {what}. Only player characters can be imported", file, "type")

    def _refuse_damage(self, file: Path | str) -> None:
        for name, score in self.scores.items():
            if not 1 <= score <= 99:
                message = "should be a score from 1 to 99. The file is damaged, or is from another game than dnd5e"
                raise InputError(message, file, f"system.abilities.{name}.value")
        if not isinstance(self.node["items"].value, list):
            raise InputError("should be a list in [ ]. The file is damaged", file, "items")
        if len(self.items) > MAX_ITEMS:
            raise InputError(f"has more than the limit of {MAX_ITEMS:,} items, features and spells", file, "items")
        total = 0
        for index, item in enumerate(self.items):
            total += item.levels if item.type == "class" else 0
            if item.type == "class" and (item.levels < 1 or total > 99):
                message = f"{item.name} should have at least one level, and all classes together at most 99"
                raise InputError(message, file, f"items[{index}].system.levels")

    def of(self, *types: str) -> list[FoundryItem]:
        return [item for item in self.items if item.type in types]

    @property
    def classes(self) -> list[FoundryItem]:
        """The first class first."""
        return sorted(self.of("class"), key=lambda item: item.id != self.system["details.originalclass"].word)

    @property
    def edition(self) -> str:
        """That of the classes or, if they don't say, of most other items."""
        for items in (self.classes, self.items):
            if votes := Counter(filter(None, (item.system["source.rules"].word for item in items))):
                return votes.most_common(1)[0][0]
        return ""

    def level_of(self, item: FoundryItem) -> int:
        """The level at which its giver gave it, or 0 if the file doesn't say."""
        for step in self.by_id[item.giver_id].system["advancement"] if item.giver_id in self.by_id else ():
            added = step["value.added"]
            if item.id in added.fields or item.id in step["value.feat"].fields:
                return max(0, min(20, step["level"].number))
            for level, picks in added.fields.items():
                if item.id in picks.fields:
                    return max(0, min(20, Node(level).number))
        return 0


def read_actor(path: Path) -> Actor:
    return Actor(read_json(path), path)
