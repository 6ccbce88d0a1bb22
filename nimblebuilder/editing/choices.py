"""Picking, and taking a pick back."""

from __future__ import annotations

from nimblebuilder.builds.build import Build
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.character import Character, resolve
from nimblebuilder.rules.model import Choice


def without_stale_answers(before: Character, build: Build) -> Build:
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
    return (
        build
        if plain_spells and choice.among is None and not choice.missing
        else without_stale_answers(character, build)
    )
