"""Picking, and taking a pick back."""

from __future__ import annotations

from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Mode
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Choice


def without_stale_answers(before: Character, build: Build) -> Build:
    """Drop the answers that this edit has left without a question. Those of a missing pack were never asked."""
    after = resolve(build, before.library)
    for old in before.choices:
        if (now := after.choice(old.key)) is None:
            build = build.with_answers(old.key, ()).with_note(old.key, "")
        elif now.count < old.count:
            build = build.with_answers(old.key, build.choices.get(old.key, ())[: now.count])
    return build


def answers(character: Character, choice: Choice) -> list[str]:
    """What counts for the choice now, as keys."""
    refs = character.build.choices.get(choice.key, ())[: choice.count]
    return [entry.key if (entry := character.entry(ref, choice.owner.entry.pack)) else ref for ref in refs]


def pick(character: Character, choice: Choice, entry: Entry) -> Build:
    """When the choice is full, the latest pick makes room. A spell new to a book is prepared if it can be."""
    kept = answers(character, choice)[: choice.count - 1]
    build = answer(character, choice, [*kept, entry.key])
    for other in character.choices:
        if other.open and other.mode == Mode.PREPARED and _draws_on(other, choice):
            fits = (entry.spell.level or 0) <= character.offers.highest_spell(other) and entry not in other.picks
            if fits and other.owner.klass is choice.owner.klass:
                return build.with_answers(other.key, [*build.choices.get(other.key, ()), entry.key])
    return build


def _draws_on(choice: Choice, source: Choice) -> bool:
    """As preparing spells draws on the spellbook."""
    return choice.rule.held is not None and choice.rule.held == source.mode


def unpick(character: Character, choice: Choice, key: str) -> Build:
    kept = answers(character, choice)
    del kept[len(kept) - 1 - kept[::-1].index(key)]
    return answer(character, choice, kept)


def answer(character: Character, choice: Choice, keys: list[str]) -> Build:
    build = character.build.with_answers(choice.key, keys)
    if not (dropped := set(answers(character, choice)) - set(keys)):
        return build
    for other in character.choices:
        if _draws_on(other, choice):
            build = build.with_answers(other.key, [key for key in answers(character, other) if key not in dropped])
    plain_spells = all(e.kind == Kind.SPELL and not e.has_rules for e in choice.picks if e.key in dropped)
    if plain_spells and choice.among is None and not choice.missing:
        return build
    return without_stale_answers(character, build)
