"""Whole characters from a few wishes: one, or a party."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, zip_longest

from nimblebuilder import editing
from nimblebuilder.advice.fill import fill
from nimblebuilder.advice.hints import a_name
from nimblebuilder.advice.printings import shelf_of
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Choice

MAX_PARTY = 8


@dataclass(frozen=True)
class Wishes:
    """What is None or empty is chosen for the player."""

    klass: Entry | None = None
    ancestry: Entry | None = None
    background: Entry | None = None
    level: int = 1
    name: str = ""


def _origin_choice(blank: Character, kind: Kind) -> Choice | None:
    asked = (choice for choice in blank.choices if choice.owner.parent is None and choice.mode is None)
    return next((choice for choice in asked if choice.rule.options.terms[:1] == (kind,)), None)


def on_offer(blank: Character, kind: Kind) -> list[Entry]:
    """The classes, ancestries or backgrounds that a new character may take."""
    if kind == Kind.CLASS:
        found = blank.catalog.offered(kind) if blank.variant.step_of(StepPage.CLASS) else []
        found = [klass for klass in found if not blank.offers.bans.why_not(klass)]
    else:
        choice = _origin_choice(blank, kind)
        found = [option.entry for option in blank.offers.options(choice) if not option.why_not] if choice else []
    return sorted(found, key=lambda entry: entry.name.casefold())


def make_character(blank: Character, wishes: Wishes, rng: random.Random) -> Character:
    character, classes = blank, _usual(blank, Kind.CLASS)
    if classes:
        klass, level = wishes.klass or rng.choice(classes), min(wishes.level, blank.max_level)
        character = resolve(blank.build.with_levels(*[klass.key] * level), blank.library)
    for kind, entry in ((Kind.ANCESTRY, wishes.ancestry), (Kind.BACKGROUND, wishes.background)):
        if entry and (choice := _origin_choice(character, kind)):
            character = resolve(editing.pick(character, choice, entry), blank.library)
    character = resolve(fill(character, rng), blank.library)
    return resolve(replace(character.build, name=wishes.name or a_name(character, rng)), blank.library)


def _usual(blank: Character, kind: Kind) -> list[Entry]:
    """What is chosen unasked: the core choices, and of several with one name only the first."""
    offered, found = on_offer(blank, kind), dict[str, Entry]()
    for entry in offered:
        if Tag.UNUSUAL not in entry.tags and not shelf_of(entry):
            found.setdefault(entry.printed_name, entry)
    return [*found.values()] or offered


def _in_turn(classes: Sequence[Entry], rng: random.Random) -> list[Entry]:
    """Classes that lean on different abilities come first, so that a small party has some of each."""
    by_ability: dict[str, list[Entry]] = {}
    for klass in rng.sample(classes, len(classes)):
        best = klass.suggest.abilities[:1] if klass.suggest else ()
        by_ability.setdefault("".join(best), []).append(klass)
    return [klass for turn in zip_longest(*by_ability.values()) for klass in turn if klass]


def make_party(blank: Character, count: int, level: int, rng: random.Random) -> Iterator[Character]:
    """No two share a name, nor a class or an ancestry while there are enough to go round."""
    classes = cycle(_in_turn(_usual(blank, Kind.CLASS), rng))
    usual = _usual(blank, Kind.ANCESTRY)
    ancestries, names = cycle(rng.sample(usual, len(usual))), list[str]()
    for number in range(1, count + 1):
        made = make_character(blank, Wishes(next(classes, None), next(ancestries, None), level=level), rng)
        names.append(a_name(made, rng, names) or f"Hero {number}")
        yield resolve(replace(made.build, name=names[-1]), blank.library)
