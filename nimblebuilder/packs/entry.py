"""Entries, the one shape of all content, and the rules that they carry."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from nimblebuilder.files import Json
from nimblebuilder.notation.formula import fill, in_words, stat_name
from nimblebuilder.notation.tags import Filter, tag_filter

RULE_TYPES = ("grant", "choose", "modify", "action", "resource", "casting", "reword", "show", "problem")
OWN = "own"  # the pack id of entries invented for one character


def fold(name: str) -> str:
    """A name or id with letter case, accents, spacing and punctuation ironed out."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)).casefold()
    return re.sub(r"[\W_]+", "-", re.sub("['’]", "", plain)).strip("-")


@dataclass(frozen=True, eq=False)
class Rule:
    type: str
    body: Json
    level: int = 0
    when: str = ""
    applies_to: Filter | None = None

    @staticmethod
    def read(data: Json, owner_key: str) -> Rule | None:
        """None for a kind of rule that this version does not know."""
        kind = next((kind for kind in RULE_TYPES if kind in data), None)
        if kind is None:
            return None
        body = data[kind]
        if not isinstance(body, dict):
            body = {"entries": [body] if isinstance(body, str) else body}
        terms = [owner_key if term == "self" else term for term in data.get("for", ())]
        return Rule(kind, body, data.get("level", 0), data.get("when", ""), tag_filter(*terms) if terms else None)


@dataclass(frozen=True, eq=False)
class Entry:
    """`key` is "pack:id", by which builds refer to the entry. `pack` is where its data came from."""

    key: str
    pack: str
    data: Json = field(repr=False)
    file: str = field(default="", repr=False)
    base: Entry | None = field(default=None, repr=False)

    @cached_property
    def id(self) -> str:
        return self.key.partition("+")[0].rpartition(":")[2]

    @cached_property
    def kind(self) -> str:
        return self.data["kind"]

    @cached_property
    def name(self) -> str:
        return self.data["name"].replace("$base", self.data.get("made_from", {}).get("label", "Item"))

    @cached_property
    def summary(self) -> str:
        return self.data.get("summary", "")

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset(map(fold, (self.name, self.key if self.base else self.id, *self.get("aliases", ()))))

    def get(self, name: str, default: Any = None) -> Any:
        return self.data.get(name, default)

    @cached_property
    def tags(self) -> frozenset[str]:
        data = self.data
        tags = {self.key, self.id, self.kind, *data.get("tags", ()), *(f"{c}-spell" for c in data.get("lists", ()))}
        tags |= {flag for flag in ("concentration", "ritual", "attunement", "weapon") if data.get(flag)}
        tags |= {data[name] for name in ("school", "slot") if name in data}
        if "weapon" in data:
            tags.add(data["weapon"].get("attack", "melee"))
        if self.kind == "spell":
            tags |= effect_tags(data)
            if "level" in data:
                tags |= {"leveled" if data["level"] else "cantrip", f"level-{data['level']}"}
        if self.base:
            tags |= {*self.base.tags, self.key.partition("+")[0]}
        return frozenset(tags)

    @cached_property
    def written_rules(self) -> list[Json]:
        """The entry's rules, with each column of its level table as one more."""
        columns = [
            {"modify": {"stat": stat_name(stat), "base": f"step(class_level, {_steps(column)})"}}
            for stat, column in self.get("table", {}).items()
        ]
        return columns + self.get("rules", [])

    @cached_property
    def plain_summary(self) -> str:
        return self.in_words(self.summary)

    def in_words(self, template: str) -> str:
        """One of this entry's texts, with no character's numbers in it."""

        def words(source: str) -> str:
            own = self.get(source) if source in ("damage", "heal") else None
            return fill(str(own), in_words) if own else in_words(source)

        return fill(template, words)

    def made_from(self, base: Entry) -> Entry:
        """This item worked into another: +1 on a longsword."""
        name = self.data["name"]
        if "$base" in name:
            name = name.replace("$base", base.name)
        elif self.data["made_from"]["from"] != [base.id]:
            name = f"{name} ({base.name})"
        patterns = [self.data["name"], *self.get("aliases", ())]
        data = {**base.data, **self.data, "name": name, "rules": base.get("rules", []) + self.get("rules", [])}
        data["aliases"] = [
            pattern.replace("$base", word) if "$base" in pattern else f"{pattern} {word}"
            for pattern in patterns
            for word in (base.name, *base.get("aliases", ()))
        ]
        if "weapon" in base.data:
            data["weapon"] = {**base.get("weapon"), **self.get("weapon", {})}
        for name in {"made_from", *({"price", "display"} - self.data.keys())}:
            data.pop(name, None)
        return Entry(f"{self.key}+{base.key}", self.pack, data, self.file, base)


def effect_tags(effect: Json) -> set[str]:
    """The tags that follow from how a spell, weapon or action works."""
    tags: set[str] = {name for name in ("save", "damage", "heal") if name in effect}
    tags.add(fold(effect.get("takes", "action")))
    if "attack" in effect:
        tags |= {"auto-hit"} if effect["attack"] == "auto" else {"attack-roll", effect["attack"]}
    if "damage_type" in effect:
        tags.update(effect["damage_type"].split())
    return tags


def _steps(column: dict[str, int]) -> str:
    return ", ".join(f"{level}, {column[level]}" for level in sorted(column, key=int))
