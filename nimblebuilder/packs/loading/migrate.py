"""Bring entries of an earlier format up to date."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from nimblebuilder.files import Json
from nimblebuilder.packs.loading.parse import RULE_TYPES

_NEW_IN_2 = ("header", "dice", "rolls", "book")
_NEW_IN_2_RULES = {"action": ("id", "of", "paid_from"), "resource": ("id", "shares"), "modify": ("best_of",)}
_LATER = (
    "holds_spell",
    "started_by",
    "lasts",
    "lasts_at",
    "levels",
    "falls_on",
    "play",
    "under",
    "block",
    "form",
    "characters_only",
    "gist",
)
_LATER_ADVICE = ("first", "avoid", "names", "alignments")
_LATER_RULES = {
    "grant": ("charges", "most_charges", "at_level", "takes", "dc", "to_hit"),
    "choose": ("charges", "dc", "to_hit", "distinct", "carried", "requires"),
    "modify": ("less_dice", "up_to", "past_limit"),
    "action": ("gist",),
    "reword": ("takes", "damage_type", "gist"),
    "show": ("tracks", "while"),
}


def from_format_1(entry: Any) -> Any:
    """Format 1 kept unknown fields, so an entry may use a name that format 2 has taken. Those become "x-" fields.

    This is only for an entry that does not pass as it stands.
    """
    return _without(without_later_fields(entry), _NEW_IN_2, _NEW_IN_2_RULES)


def without_later_fields(entry: Any) -> Any:
    """The same, for the names that have been taken since format 2 was first released."""
    if isinstance(entry, dict) and isinstance(entry.get("suggest"), dict):
        entry = {**entry, "suggest": set_aside(entry["suggest"], _LATER_ADVICE)}
    return _without(entry, _LATER, _LATER_RULES)


def _without(entry: Any, fields: Collection[str], in_rules: Mapping[str, Collection[str]]) -> Any:
    if not isinstance(entry, dict) or not isinstance(entry.get("rules", []), list):
        return entry
    moved = set_aside(entry, fields)
    if "rules" in entry:
        moved["rules"] = [_rule(rule, in_rules) if isinstance(rule, dict) else rule for rule in entry["rules"]]
    return moved


def head_from_format_1(head: Json) -> Json:
    return set_aside(head, ("books",))


def _rule(rule: Json, names: Mapping[str, Collection[str]]) -> Json:
    rule = set_aside(rule, ["regain"]) if len(rule.keys() & RULE_TYPES.keys()) > 1 else rule
    return {
        kind: set_aside(body, names.get(kind, ())) if isinstance(body, dict) else body for kind, body in rule.items()
    }


def set_aside(fields: Json, names: Collection[str]) -> Json:
    """Fields of the user's own, whose names a later format has taken, get "x-" before them."""
    return {_free_name(name, fields) if name in names else name: value for name, value in fields.items()}


def _free_name(name: str, fields: Json) -> str:
    while name in fields:
        name = f"x-{name}"
    return name
