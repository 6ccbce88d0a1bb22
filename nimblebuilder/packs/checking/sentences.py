"""Say a rule as a sentence. The rule may be half written."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from nimblebuilder.files import Json
from nimblebuilder.packs.loading.parse import rule_body, rule_type

_GAP = "…"
_HELD = {
    "proficiency": "proficiency in ",
    "expertise": "expertise in ",
    "book": "in the spellbook: ",
    "prepared": "as prepared: ",
    "always": "as always prepared: ",
}
_CHANGES = {
    "base": "start {stat} from {}",
    "default": "start {stat} from {} if nothing else does",
    "add": "add {} to {stat}",
    "dice": "add {} to {stat}",
    "less_dice": "take {} from {stat}",
    "multiply": "multiply {stat} by {}",
    "at_most": "keep {stat} at most {}",
    "at_least": "keep {stat} at least {}",
    "set": "set {stat} to {}",
}


def _each(value: Any) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]


def _tags(terms: Any) -> str:
    return ", ".join(term.replace("|", " or ").replace("!", "not ") for term in _each(terms)) or _GAP


def _plain(word: Any) -> str:
    return str(word).replace("-", " ")


def _what_it_does(kind: str, body: Json, name_of: Callable[[str], str], label_of: Callable[[str], str]) -> str:
    """The body of one rule in words, without its conditions."""
    called = f" “{body['name']}”" if "name" in body else ""
    match kind:
        case "grant":
            names = ", ".join(map(name_of, _each(body.get("entries")))) or _GAP
            times = f" ×{body['quantity']}" if "quantity" in body else ""
            return f"gain {_HELD.get(str(body.get('as')), '')}{names}{times}"
        case "choose":
            count = body.get("count", 1)
            if isinstance(count, dict):
                count = ", ".join(f"{number} at level {level}" for level, number in count.items())
            wider = body.get("widens")
            later = ""
            if isinstance(wider, dict):
                later = f"; from level {wider.get('level', _GAP)}, from {_tags(wider.get('from'))}"
            verb = "may choose" if body.get("optional") else "choose"
            return f"{verb} {count} from {_tags(body.get('from'))}{later}"
        case "modify":
            stat = label_of(str(body["stat"])) if "stat" in body else _GAP
            changes = [words.format(body[name], stat=stat) for name, words in _CHANGES.items() if name in body]
            return " and ".join(changes) or f"change {stat}"
        case "action":
            return f"offer{called or ' this'} as: {_plain(body.get('takes', 'action'))}"
        case "resource":
            per = f" each {_plain(body['per'])}" if "per" in body else ""
            return (
                f"track {body.get('uses', _GAP)} "
                f"{'use' if body.get('uses') == 1 else 'uses'}{called and ' of'}{called}{per}"
            )
        case "regain":
            what = name_of(str(body["of"])) if "of" in body else _plain(body.get("what", _GAP))
            return f"regain {body.get('amount', 'all')} {what} on: {_plain(body.get('on', 'use'))}"
        case "casting":
            slots = f", with the slots of: {name_of(str(body['progression']))}" if "progression" in body else ""
            return f"cast spells with {name_of(str(body.get('ability', _GAP)))}{slots}"
        case "reword":
            if body.get("hide") or body.get("remove"):
                return "take it off the sheet"
            if "takes" in body:
                return f"make it take: {_plain(body['takes'])}"
            tags = f"add the tags {_tags(body['tags'])}" if "tags" in body else ""
            return tags or f"reword it: “{body.get('summary') or body.get('append') or body.get('name') or _GAP}”"
        case "show":
            return f"print “{body.get('label') or label_of(str(body.get('stat', _GAP)))}” in {body.get('in', _GAP)}"
    return f"report “{body.get('message', _GAP)}”"


def sentence(rule: Any, name_of: Callable[[str], str], label_of: Callable[[str], str]) -> str:
    """A rule in words. `name_of` names an entry by its id, and `label_of` a stat."""
    if not (kind := rule_type(rule)):
        return "A rule that this version does not know. It is kept as it is."
    parts = [
        f"at level {rule['level']}" if "level" in rule else "",
        f"for each {_tags(rule['each'])}" if "each" in rule else "",
        f"for {_tags(rule['for'])}" if "for" in rule else "",
        _what_it_does(kind, rule_body(rule), name_of, label_of) + (f" while {rule['when']}" if "when" in rule else ""),
    ]
    text = ", ".join(filter(None, parts))
    return text[0].upper() + text[1:]
