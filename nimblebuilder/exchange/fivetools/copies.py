"""`_copy`, `_mod` and `_versions`: things that are written as changes to others."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from nimblebuilder.exchange.fivetools.text import listed
from nimblebuilder.files import Json

MAX_SIZE = 500_000  # characters, for a thing with all its changes
MAX_VERSIONS = 100
_NOT_COPIED = ("srd", "srd52", "basicrules", "page", "reprintedas", "isreprinted", "_versions", "_copy")


def changed(base: Json, thing: Json, changes: Json) -> Json:
    """The base, with the thing's own fields in place of its, and then the `_mod`."""
    result = {name: value for name, value in base.items() if name not in _NOT_COPIED} | thing
    result = {name: value for name, value in result.items() if value is not None and name not in ("_copy", "_mod")}
    for field, mods in changes.items():
        for mod in listed(mods):
            for name in [name for name in result if name.startswith("entries")] if field == "*" else [field]:
                if str(mod).lower() == "remove":
                    result.pop(name, None)
                elif mod["mode"].lower() == "setprop":
                    result[mod.get("prop", name).lower()] = mod["value"]
                else:
                    result[name] = _modified(result.get(name, []), mod)
            if len(json.dumps(result)) > MAX_SIZE:
                raise ValueError(f"its changes make it longer than the limit of {MAX_SIZE:,} characters")
    return result


def _modified(value: object, mod: Json) -> object:
    mode, items, old = mod["mode"].lower(), listed(mod.get("items")), listed(value)
    if mode == "replacetxt":
        return _replaced(value, mod)
    if mode == "appendstr":
        return f"{value}{mod.get('joiner', '')}{mod['str']}" if value else mod["str"]
    if mode in ("appendarr", "appendifnotexistsarr"):
        return [*old, *(item for item in items if mode == "appendarr" or item not in old)]
    if mode in ("prependarr", "insertarr"):
        place = mod.get("index", 0) if mod.get("index") != -1 else len(old)
        return [*old[:place], *items, *old[place:]]
    if mode == "removearr":
        return [item for item in old if item not in items and _name(item) not in listed(mod.get("names"))]
    if mode in ("replacearr", "replaceorappendarr"):
        wanted = mod["replace"]
        places = [wanted["index"]] if isinstance(wanted, dict) else [n for n, o in enumerate(old) if _name(o) == wanted]
        place = places[0] if places else len(old)
        return [*old[:place], *items, *old[place + 1 :]]
    raise ValueError(f'it is a copy with a change of the sort "{mod["mode"][:40]}", which is not read')


def _name(item: object) -> object:
    return item.get("name") if isinstance(item, dict) else item


def _replaced(value: object, mod: Json) -> object:
    """Only words are looked for: a pattern from a file could take for ever."""
    wanted = re.sub(r"\\([^\w])", r"\1", mod["replace"].replace("\\b", ""))
    if re.search(r"(?<!\\)[*+?\[(|]", mod["replace"]) or not wanted or len(mod["with"]) > 500:
        raise ValueError("it is a copy that changes its text by a pattern, which is not read")
    if isinstance(value, str):
        return re.sub(re.escape(wanted), lambda _: mod["with"], value, flags=re.I * ("i" in mod.get("flags", "")))[
            :MAX_SIZE
        ]
    if isinstance(value, list):
        return [_replaced(part, mod) for part in value]
    if isinstance(value, dict):
        return {name: part if name == "type" else _replaced(part, mod) for name, part in value.items()}
    return value


def versions(thing: Json) -> Iterator[Json]:
    """Each of a thing's `_versions`. An `_abstract` one is a template, filled in once for each implementation."""
    for version in listed(thing.get("_versions"))[:MAX_VERSIONS]:
        if "_abstract" not in version:
            yield changed(thing, version, version.get("_mod", {}))
            continue
        for own in version["_implementations"][:MAX_VERSIONS]:
            variables = {str(name).lower(): str(value)[:200] for name, value in own.get("_variables", {}).items()}
            filled = _filled(version["_abstract"], variables)
            filled |= {name: value for name, value in own.items() if name != "_variables"}
            yield changed(thing, filled, filled.get("_mod", {}))


def _filled(template: Any, variables: dict[str, str]) -> Any:
    """With each {{name}} in its text replaced."""
    if isinstance(template, str):
        return re.sub(r"\{\{(\w+)\}\}", lambda found: variables.get(found[1].lower(), found[0]), template)[:MAX_SIZE]
    if isinstance(template, list):
        return [_filled(part, variables) for part in template]
    if isinstance(template, dict):
        return {_filled(name, variables): _filled(part, variables) for name, part in template.items()}
    return template
