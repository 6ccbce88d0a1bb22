"""Turn JSON that has passed the schema into the typed values of `model`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Struct, structs

from nimblebuilder.files import Json
from nimblebuilder.model.creature import StatBlock
from nimblebuilder.model.effects import Spell
from nimblebuilder.model.entry import Entry, Gear, Module, Progression, Switch
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import (
    Action,
    CastingRule,
    Choose,
    Grant,
    Modify,
    ProblemRule,
    Regain,
    ResourceRule,
    Reword,
    Rule,
    Show,
)
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import EFFECT, Kind, Tag
from nimblebuilder.notation.costs import cast_as_in_note
from nimblebuilder.notation.dice import added_dice
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.tags import Filter, tag_filter, tags_in

_Value = TypeVar("_Value")

RULE_TYPES: dict[str, type[Rule]] = {
    "grant": Grant,
    "choose": Choose,
    "modify": Modify,
    "action": Action,
    "resource": ResourceRule,
    "regain": Regain,
    "casting": CastingRule,
    "reword": Reword,
    "show": Show,
    "problem": ProblemRule,
}
_FACETS: dict[str, type[Struct]] = {
    "spell": Spell,
    "gear": Gear,
    "progression": Progression,
    "module": Module,
    "switch": Switch,
}
_ONLY_IN_GRANTS = ("most_charges", "at_level", "takes")
_FACET_OF = {name: facet for facet, shape in _FACETS.items() for name in shape.__struct_fields__ if name != "tags"}
_EMPTY_FACETS = {facet: shape() for facet, shape in _FACETS.items()}


@lru_cache(maxsize=4096)
def _value_of(shape: type, text: str) -> object:
    return shape(text)


def _read_notation(shape: type, written: Any) -> object:
    if isinstance(written, shape):
        return written
    return tag_filter(*written) if shape is Filter else _value_of(shape, written)


def _convert(data: Json, shape: type[_Value]) -> _Value:
    return msgspec.convert(data, shape, dec_hook=_read_notation, str_keys=True)


def entry_from(data: Json, pack: str, file: str = "", key: str = "", base: Entry | None = None) -> Entry:
    """The typed entry for checked JSON. `key` is given for an entry that stands in for another, or is made from two."""
    fields, kind = data | _EMPTY_FACETS, data["kind"]
    fields.update(key=key or f"{pack}:{data['id']}", pack=pack, file=file, source=data, base=base, woken=None)
    fields["has_rules"] = bool(data.get("rules") or data.get("table"))
    if key:
        fields["id"] = Key.of(key).id or data["id"]
    if "$base" in data["name"]:
        fields["name"] = data["name"].replace("$base", data.get("made_from", {}).get("label", "Item"))
    for facet, shape in _facets_among(tuple(data)):
        fields[facet] = _convert(data, shape)
    if kind == Kind.CREATURE:
        fields["block"] = block = _convert(data.get("block", {}), StatBlock)
        fields["summary"] = data.get("summary") or block.in_brief
    return _convert(fields, Variant if kind == Kind.VARIANT else Entry)


@lru_cache(maxsize=1024)
def _facets_among(names: tuple[str, ...]) -> list[tuple[str, type[Struct]]]:
    return [(facet, _FACETS[facet]) for facet in {_FACET_OF[name] for name in names if name in _FACET_OF}]


def variant_from(own: Variant, parent: Variant) -> Variant:
    """A variant with all that it takes from the one that it is based on."""
    data = {**parent.source, "aliases": [], "default": False, **own.source}
    data["rules"] = parent.source.get("rules", []) + own.source.get("rules", [])
    data["sheet"] = {**parent.source.get("sheet", {}), **own.source.get("sheet", {})}
    return cast(Variant, entry_from(data, own.pack, own.file))


def standing_in(entry: Entry, original: Entry) -> Entry:
    """The stand-in takes the original's key, so that saved choices, overrides and formulas find it."""
    data = {**entry.source, "aliases": [*entry.aliases, entry.id, original.name]}
    return entry_from(data, entry.pack, entry.file, original.key)


def made_from(magic: Entry, base: Entry) -> Entry:
    """One item worked into another: +1 on a longsword."""
    own, plain = magic.source, base.source
    name = own["name"]
    if "$base" in name:
        name = name.replace("$base", base.name)
    elif own["made_from"]["from"] != [base.id]:
        name = f"{name} ({base.name})"
    data = {**plain, **own, "name": name, "rules": plain.get("rules", []) + own.get("rules", [])}
    data["aliases"] = [
        pattern.replace("$base", word) if "$base" in pattern else f"{pattern} {word}"
        for pattern in (own["name"], *magic.aliases)
        for word in (base.name, *base.aliases)
    ]
    if "weapon" in plain:
        data["weapon"] = {**plain["weapon"], **own.get("weapon", {})}
    for dropped in {"made_from", *({"price", "display", "gist"} - own.keys())}:
        data.pop(dropped, None)
    return structs.replace(entry_from(data, magic.pack, magic.file, f"{magic.key}+{base.key}", base), woken=magic.woken)


def with_spell(item: Entry, spell: Entry) -> Entry:
    """A scroll of Fireball, from a scroll and Fireball."""
    data = dict(item.source)
    holder = data.pop("holds_spell")
    numbers = {name: holder[name] for name in ("dc", "to_hit") if name in holder}
    data["rules"] = [*data.get("rules", ()), {"grant": {"entries": [spell.key], "charges": 0, **numbers}}]
    data |= {"name": holder["name"].replace("$base", spell.name), "aliases": []}
    return entry_from(data, item.pack, item.file, f"{item.key}+{spell.key}", spell)


def written_rules(entry: Entry) -> list[Json]:
    """The entry's rules, with each column of its level table as one more."""
    columns = [
        {"modify": {"stat": stat_name(stat), "base": f"step(class_level, {_steps(column)})"}}
        for stat, column in entry.source.get("table", {}).items()
    ]
    return [*columns, *(rule for rule in entry.source.get("rules", ()) if "during" not in rule)]


@lru_cache(maxsize=4096)
def own_effect(entry: Entry) -> Entry | None:
    """The effect that its rules with "during" make up."""
    timed = [rule for rule in entry.source.get("rules", ()) if "during" in rule]
    if not timed:
        return None
    data: Json = {"id": f"{entry.id}-{EFFECT}", "kind": Kind.EFFECT.value, "name": entry.name, "started_by": [entry.id]}
    data["started_by"] += [Key.of(entry.amends).id] if entry.amends else []
    data |= {"lasts": timed[0]["during"], "summary": entry.gist or entry.summary}
    rules = [{name: value for name, value in rule.items() if name != "during"} for rule in timed]
    for rule in (rule for rule in rules if "for" in rule):
        rule["for"] = [_naming(term, entry.key) for term in rule["for"]]
    return structs.replace(entry_from({**data, "rules": rules}, entry.pack, entry.file), key=f"{entry.key}/{EFFECT}")


def _steps(column: dict[str, int]) -> str:
    return ", ".join(f"{level}, {column[level]}" for level in sorted(column, key=int))


def rules_from(written: Iterable[Json], owner: Entry) -> list[Rule]:
    rules = [_rule_from(data, owner.key) for data in written]
    for shape in (Action, ResourceRule):
        _give_ids(rules, shape)
    return rules


def _rule_from(data: Json, owner_key: str) -> Rule:
    kind = next(kind for kind in RULE_TYPES if kind in data)
    body = data[kind]
    if not isinstance(body, dict):
        body = {"entries": [body] if isinstance(body, str) else body}
    terms = [_naming(term, owner_key) for term in data.get("for", ())]
    shared = {"level": data.get("level", 0), "when": data.get("when", ""), "applies_to": terms or None}
    shared["only"] = data.get("only", "") if kind == "modify" else ""
    shared["makes"] = {}  # only a creature's actions have it
    if kind == "show" and "adds" not in body:
        shared["adds"] = added_dice(body.get("text", ""))
    elif "note" in body and "cast_as" not in body:
        body = {**body, "cast_as": cast_as_in_note(body["note"])}
    how = body if kind == "grant" else {name: value for name, value in body.items() if name not in _ONLY_IN_GRANTS}
    return _convert({**body, **shared, "how": how, "effect": body}, RULE_TYPES[kind])


def _naming(term: str, owner_key: str) -> str:
    """A filter's term, with the key of the rule's own entry for "self"."""
    if Tag.SELF not in term:
        return term
    sign = "!" if term.startswith("!") else ""
    return sign + "|".join(owner_key if tag == Tag.SELF else tag for tag in tags_in(term))


def _give_ids(rules: list[Rule], shape: type[Action] | type[ResourceRule]) -> None:
    """Rules of one name in one entry are forms of one thing. With no id, the first has none and the rest count up."""
    found = [(index, rule) for index, rule in enumerate(rules) if isinstance(rule, shape)]
    ids = {rule.name: rule.id for _, rule in found if rule.id}
    unnamed = 0
    for index, rule in found:
        if rule.name not in ids:
            unnamed += 1
            ids[rule.name] = "" if unnamed == 1 else f"#{unnamed}"
        if not rule.id:
            rules[index] = structs.replace(rule, id=ids[rule.name])


def rule_type(rule: Any) -> str:
    """The kind of a rule as it is written, such as "grant"; nothing if it has none yet."""
    return next((kind for kind in RULE_TYPES if isinstance(rule, dict) and kind in rule), "")


def rule_body(rule: Json) -> Json:
    """A rule's own fields, always as an object. A grant may be written as just an id, or a list of them."""
    body = rule[rule_type(rule)]
    return body if isinstance(body, dict) else {"entries": body if isinstance(body, list) else [body]}
