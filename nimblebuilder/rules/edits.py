"""Edits: each takes a character and gives the next build."""

from __future__ import annotations

import json
import random
import re
from typing import Any

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError, Json
from nimblebuilder.packs.draft import new_id
from nimblebuilder.packs.entry import OWN, Entry
from nimblebuilder.packs.pack import checked_entry
from nimblebuilder.rules.character import Character, resolve
from nimblebuilder.rules.facts import hit_die, rolls_hit_points
from nimblebuilder.rules.inventory import usually_equipped
from nimblebuilder.rules.legality import ability_method, ability_pool
from nimblebuilder.rules.model import Choice


def _tidied(before: Character, build: Build) -> Build:
    """Drop the answers that this edit has left without a question. Those of a missing pack were never asked."""
    after = resolve(build, before.library).state.choices
    for key, old in before.state.choices.items():
        if key not in after:
            build = build.put("choices", key, None).put("notes", key, None)
        elif after[key].count < old.count:
            build = build.put("choices", key, build.choices.get(key, [])[: after[key].count])
    return build


def answers(character: Character, choice: Choice) -> list[str]:
    """What counts for the choice now, as keys."""
    refs = character.build.choices.get(choice.key, [])[: choice.count]
    return [entry.key if (entry := character.state.get(ref, choice.owner.entry.pack)) else ref for ref in refs]


def pick(character: Character, choice: Choice, entry: Entry) -> Build:
    """When the choice is full, the latest pick makes room. A spell new to a book is prepared if it can be."""
    kept = answers(character, choice)[: choice.count - 1]
    build = answer(character, choice, [*kept, entry.key])
    for other in character.choices:
        if other.open and other.spec.get("as") == "prepared" and other.spec.get("held", "") == choice.spec.get("as"):
            fits = entry.get("level", 0) <= character.offers.highest_spell(other) and entry not in other.picks
            if fits and other.owner.klass is choice.owner.klass:
                return build.put("choices", other.key, [*build.choices.get(other.key, []), entry.key])
    return build


def unpick(character: Character, choice: Choice, key: str) -> Build:
    kept = answers(character, choice)
    del kept[len(kept) - 1 - kept[::-1].index(key)]
    return answer(character, choice, kept)


def answer(character: Character, choice: Choice, keys: list[str]) -> Build:
    build = character.build.put("choices", choice.key, keys)
    if not (dropped := set(answers(character, choice)) - set(keys)):
        return build
    for other in character.choices:
        if "held" in other.spec and other.spec["held"] == choice.spec.get("as"):
            build = build.put("choices", other.key, [key for key in answers(character, other) if key not in dropped])
    plain_spells = all(e.kind == "spell" and not e.written_rules for e in choice.picks if e.key in dropped)
    return build if plain_spells and choice.among is None and not choice.missing else _tidied(character, build)


def invent(character: Character, data: Json) -> tuple[Build, Entry]:
    """Store an entry in the build. One with an id rewrites the earlier invention of that id."""
    earlier = character.build.invented
    if "id" not in data:
        data = {"id": new_id(str(data.get("name", "")), {entry["id"] for entry in earlier}), **data}
    data, faults = checked_entry(data)
    if faults:
        raise InputError(str(faults[0]))
    kept = [data if entry["id"] == data["id"] else entry for entry in earlier]
    return character.build.put("invented", kept if data in kept else [*kept, data]), Entry(
        f"{OWN}:{data['id']}", OWN, data
    )


def hand_over(build: Build, invention: str, key: str) -> Build:
    """An invented entry has moved into a pack: every choice that named it now names the pack's entry."""
    own = re.compile(rf"(?<![\w-]){OWN}:{re.escape(invention)}(?![\w-])")
    build = build.put("invented", [entry for entry in build.invented if entry["id"] != invention])
    for name in ("levels", "choices", "items", "sheet", "invented"):
        build = build.put(name, json.loads(own.sub(key, json.dumps(build.get(name)))))
    return build.put("notes", {own.sub(key, choice): text for choice, text in build.get("notes", default={}).items()})


# Levels


def max_level(character: Character) -> int:
    return min(entry.get("max_level", 99) for entry in (character.variant, *character.state.modules))


def add_level(character: Character, klass: Entry) -> Build:
    if len(character.build.levels) >= max_level(character):
        raise InputError(f"These rules stop at level {max_level(character)}.")
    return character.build.put("levels", [*character.build.levels, {"class": klass.key}])


def remove_level(character: Character, index: int) -> Build:
    levels = character.build.levels
    return _tidied(character, character.build.put("levels", levels[:index] + levels[index + 1 :]))


def set_level(character: Character, level: int) -> Build:
    """Go on in the latest class, or take off the latest levels."""
    levels = character.build.levels
    more = [{"class": levels[-1]["class"]} for _ in range(level - len(levels))]
    return _tidied(character, character.build.put("levels", [*levels[:level], *more]))


def set_class(character: Character, klass: Entry, indexes: list[int]) -> Build:
    """Give these levels to another class."""
    levels = [{**row, "class": klass.key} if n in indexes else row for n, row in enumerate(character.build.levels)]
    return _tidied(character, character.build.put("levels", levels or [{"class": klass.key}]))


def set_roll(build: Build, index: int, roll: int | None) -> Build:
    row = {key: value for key, value in {**build.levels[index], "hp": roll}.items() if value is not None}
    return build.put("levels", [row if n == index else other for n, other in enumerate(build.levels)])


def roll_hit_points(character: Character, rng: random.Random) -> Build:
    """Roll for every level that still waits for it."""
    build, state = character.build, character.state
    for level in state.levels[1:] if rolls_hit_points(state) else ():
        if level.klass and level.roll is None:
            build = set_roll(build, level.number - 1, rng.randint(1, max(1, hit_die(state, character.stats, level))))
    return build


# Abilities


def place_score(character: Character, ability: str, value: int | None) -> Build:
    """Where there is a fixed set to place, taking a number that is in use swaps the two."""
    method, scores = ability_method(character.state), dict(character.build.scores)
    pool = ability_pool(character.state)
    old = scores.pop(ability, None)
    holders = [name for name, score in scores.items() if score == value]
    if pool and value is not None and holders and len(holders) >= pool.count(value):
        scores.pop(holders[0])
        if old is not None:
            scores[holders[0]] = old
    if value is not None:
        scores[ability] = value
    return character.build.put("abilities", "method", method["id"]).put("abilities", "values", scores)


def set_method(character: Character, method_id: str, rng: random.Random) -> Build:
    """Change how scores are set, keeping the order of the abilities from best to worst. Rolling rolls afresh."""
    method = next(m for m in character.variant.get("abilities")["methods"] if m["id"] == method_id)
    build = character.build.put("abilities", "method", method_id)
    scores, ids = dict(build.scores), [ability.id for ability in character.state.abilities]
    pool = method.get("values")
    if roll := method.get("roll"):
        throws = [sorted(rng.randint(1, roll["sides"]) for _ in range(roll["dice"])) for _ in ids]
        pool = sorted((sum(throw[-roll["keep"] :]) for throw in throws), reverse=True)
        build = build.put("abilities", "rolls", pool)
    if pool:
        scores = dict(zip(sorted(scores, key=lambda name: -scores[name]), sorted(pool, reverse=True), strict=False))
    elif "costs" in method:
        allowed = sorted(map(int, method["costs"]))
        scores = {name: max(allowed[0], min(allowed[-1], scores.get(name, allowed[0]))) for name in ids}
    else:
        scores = {name: scores.get(name, character.variant.get("abilities").get("unset", 0)) for name in ids}
    return build.put("abilities", "values", scores)


# Equipment


def change_item(character: Character, entry: Entry, **changes: Any) -> Build:
    """`quantity` is the total to carry; the build stores how that differs from what the rules grant."""
    build, item = character.build, character.state.items.get(entry.key)
    ref = next((ref for ref in build.items if character.state.get(ref) is entry), entry.key)
    line = {**build.items.get(ref, {}), **changes}
    if "quantity" in changes:
        grants = character.state.by_key.get(entry.key, ())
        granted = item.granted if item else sum(held.how.get("quantity", 1) for held in grants if held.mode == "have")
        line = {**(line if changes["quantity"] > 0 else {}), "quantity": changes["quantity"] - granted}
    kept = {name: value for name, value in line.items() if value or name == "equipped"}
    return _tidied(character, build.put("items", ref, kept))


def add_item(character: Character, entry: Entry, wear: bool = False) -> Build:
    """With `wear`, it is worn and attuned even where that breaks a limit; otherwise only if there is room."""
    item = character.state.items.get(entry.key)
    changes: Json = {"quantity": item.quantity + 1 if item else 1}
    if wear:
        chosen = character.build.items.get(entry.key, {}).get("equipped", 0)
        changes["equipped"] = chosen + 1 if entry.get("slot") else changes["quantity"]
        changes["attuned"] = bool(entry.get("attunement"))
    elif entry.get("slot") and not item:
        changes["equipped"] = usually_equipped(character.state, entry, 1)
    return change_item(character, entry, **changes)


def set_coins(character: Character, coin: str, total: int) -> Build:
    change = character.build.get("coins", coin, default=0) + total - character.stats.get(coin)
    return character.build.put("coins", coin, change or None)


# Rules


def set_module(character: Character, module: Entry, on: bool) -> Build:
    """Only a difference from the variant's own setting is stored."""
    usual = any(
        character.state.get(ref, character.variant.pack) is module for ref in character.variant.get("modules", ())
    )
    switches = character.build.get("modules", default={})
    kept = {ref: value for ref, value in switches.items() if character.state.get(ref) is not module}
    name = module.id if character.state.get(module.id) is module else module.key
    return character.build.put("modules", kept if on == usual else {**kept, name: on})


def set_variant(character: Character, variant: Entry) -> Build:
    """Every choice stays. Module switches that would clash with the new variant's own modules do not."""
    library = character.library
    if library.game_of(variant) != library.game_of(character.variant):
        raise InputError(f"{variant.name} is a different game from {character.variant.name}; they share no content.")
    plain = character.build.put("variant", variant.id)
    if variant.id == character.variant.id:
        return plain
    own = resolve(plain.put("modules", None), library).state
    barred = {own.get(ref, module.pack) for module in own.modules for ref in module.get("excludes", ())}
    switches = character.build.get("modules", default={})
    return plain.put("modules", {ref: on for ref, on in switches.items() if not (on and own.get(ref) in barred)})


def set_edition(character: Character, edition: str) -> Build:
    """Editions never mix, so this is only for a character who has taken nothing from one yet."""
    build = character.build
    if edition != build.edition and (build.levels or build.choices or build.items):
        raise InputError("The editions share no classes or ancestries. Start a new character to use the other one.")
    return build.put("edition", edition)
