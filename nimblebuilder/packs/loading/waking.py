"""Lay a built-in mechanic over the user's own entry. What is stored stays as it is."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import Enum, auto

from msgspec import Struct, structs

from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry, Woken
from nimblebuilder.model.rules import Choose, Grant, Modify, Rule
from nimblebuilder.model.words import COUNTS_AS, Kind, Tag, UseStat
from nimblebuilder.packs.loading.mechanics import KINDS, Mechanic, built_in_mechanics
from nimblebuilder.packs.loading.parse import entry_from, rule_body, rule_type
from nimblebuilder.packs.loading.stamps import IMPORTED, edits_to

FIELD = "mechanics"  # of an entry: false for none, or the pin of the one to use
_ALWAYS_OURS = ("action", "resource", "regain", "show")
_READ_FROM_PROSE = (UseStat.ROLL_ADVANTAGE, UseStat.CRIT_RANGE)  # by an importer that is later than the mechanic
_NEEDS_A_USE = ("{damage}", "{heal}", "{dc}")


class Whose(Enum):
    """Whose rules an entry uses, where a mechanic matches it."""

    OURS = auto()
    EDITED = auto()  # its own, as its owner has changed them
    SWITCHED_OFF = auto()


class Match(Struct, frozen=True):
    """The mechanic for an entry, and whether it is in use."""

    mechanic: Mechanic
    whose: Whose


def match_for(entry: Entry, edition: str, owners: Collection[str], wish: bool | None = None) -> Match | None:
    """`wish` is what the character's owner has asked for, if anything."""
    if entry.kind not in KINDS:
        return None
    said, known = entry.source.get(FIELD), built_in_mechanics()
    mechanic = known.pinned(said) if isinstance(said, str) else known.match(entry, edition, owners)
    if mechanic is None or mechanic.id in entry.counts_as:  # a copy of a woken entry has our rules in it already
        return None
    if wish is not None:
        return Match(mechanic, Whose.OURS if wish else Whose.SWITCHED_OFF)
    if said is not None:
        return Match(mechanic, Whose.OURS if said else Whose.SWITCHED_OFF)
    return Match(mechanic, Whose.EDITED if _has_the_users_rules(entry.source, mechanic) else Whose.OURS)


def _has_the_users_rules(data: Json, mechanic: Mechanic) -> bool:
    """With no stamp to go by, any number that we would replace is taken for theirs."""
    if IMPORTED in data:
        return edits_to(data).rules
    replaced = [rule for rule in data.get("rules", ()) if _is_replaced(rule, mechanic)]
    return any(rule_type(rule) not in ("action", "resource") or "damage" in rule_body(rule) for rule in replaced)


def woken(entry: Entry, match: Match | None) -> Entry:
    if match is None or match.whose != Whose.OURS:
        return entry
    mechanic = match.mechanic
    how = Woken(mechanic.id, entry, mechanic.rules is not None, mechanic.left, mechanic.relies_on)
    return structs.replace(entry_from(with_mechanic(entry.source, mechanic), entry.pack, entry.file), woken=how)


def without_a_second_mechanic(entry: Entry, rules: Sequence[Rule]) -> Sequence[Rule]:
    """The rules of a feature or a spell that a character's file holds twice, under two names. Ours count only once."""
    if entry.kind == Kind.ITEM or not (entry.woken and entry.woken.has_rules):
        return rules
    ours = built_in_mechanics().by_id[entry.woken.mechanic].replaces
    return [
        rule
        for rule in rules
        if isinstance(rule, Choose | Grant) or (isinstance(rule, Modify) and rule.stat not in ours)
    ]


def with_mechanic(data: Json, mechanic: Mechanic) -> Json:
    """The entry's JSON with our rules and words. A gist or a line that the user wrote stays."""
    merged = {name: value for name, value in {**data, **mechanic.facts}.items() if value is not None and name != FIELD}
    merged["tags"] = [*data.get("tags", ()), mechanic.id, COUNTS_AS + mechanic.id, *mechanic.tags]
    if mechanic.folded is not None and data.get("display") != "hidden":
        merged.pop("display", None)
        merged |= {"display": "folded"} if mechanic.folded else {}
    merged["rules"] = _rules(data, mechanic)
    if IMPORTED in data and edits_to(data).line:
        return merged
    gist = merged.setdefault("gist", mechanic.gist)
    has_other_dice = mechanic.facts or (mechanic.rules is not None and data["kind"] != Kind.SPELL)
    is_outdated = has_other_dice and any(name in data.get("summary", "") for name in _NEEDS_A_USE)
    if mechanic.summary or is_outdated:
        merged["summary"] = mechanic.summary or _as_a_line(gist)
        merged["rules"] = [
            rule for rule in merged["rules"] if rule in (mechanic.rules or ()) or not _rewords_line(rule)
        ]
    merged["rules"] = [_with_gist(rule, gist) if _rewords_line(rule) else rule for rule in merged["rules"]]
    for module, words in mechanic.wording.items():
        reword = {"summary": _as_a_line(words), "gist": data.get("gist", words)}
        merged["rules"].append({"when": f"has('{module}')", "for": [Tag.SELF.value], "reword": reword})
    return merged


def _as_a_line(gist: str) -> str:
    return f"{gist[:1].upper()}{gist[1:]}." if gist else ""


def _rewords_line(rule: Json) -> bool:
    return rule.get("for") == [Tag.SELF] and "summary" in rule.get("reword", ())


def _with_gist(rule: Json, gist: str) -> Json:
    return {**rule, "reword": {"gist": gist, **rule["reword"]}}


def _rules(data: Json, mechanic: Mechanic) -> list[Json]:
    """Its choices and grants stay, as saved answers hang on them. So do its uses, if they may be the user's."""
    theirs, ours = data.get("rules", []), mechanic.rules or []
    kept = [_without_dropped(rule, mechanic) for rule in theirs if not _is_replaced(rule, mechanic)]
    limits = [rule for rule in theirs if "resource" in rule]
    our_limits = [rule for rule in ours if "resource" in rule]
    if IMPORTED not in data and FIELD not in data and len(limits) == len(our_limits) == 1:
        ours = [
            {**rule, "resource": {**rule["resource"], "uses": limits[0]["resource"]["uses"]}}
            if "resource" in rule
            else rule
            for rule in ours
        ]
    return [*(rule for rule in kept if "grant" not in rule or rule_body(rule)["entries"]), *ours]


def _is_replaced(rule: Json, mechanic: Mechanic) -> bool:
    kind, body = rule_type(rule), rule_body(rule)
    if "during" in rule:
        return mechanic.rules is not None
    if kind == "modify":
        is_of_a_roll = "for" in rule and mechanic.rules is not None and body["stat"] in _READ_FROM_PROSE
        return is_of_a_roll or body["stat"] in mechanic.replaces
    if kind == "choose":
        return Kind.CREATURE in mechanic.replaces and body.get("from", [])[:1] == [Kind.CREATURE]
    return mechanic.rules is not None and kind in _ALWAYS_OURS


def _without_dropped(rule: Json, mechanic: Mechanic) -> Json:
    if "grant" not in rule:
        return rule
    body = rule_body(rule)
    entries = [ref for ref in body["entries"] if ref.rpartition(":")[2] not in mechanic.replaces]
    return rule if entries == body["entries"] else {**rule, "grant": {**body, "entries": entries}}
