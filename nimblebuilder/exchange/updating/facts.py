"""A build as small facts, each of which an update keeps or takes as a whole.

A fact's value is a few words: enough to tell whether it has changed. Long texts are remembered only by a digest.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from enum import StrEnum
from typing import Any, NamedTuple

from nimblebuilder.builds.build import Build, Details, ItemLine
from nimblebuilder.builds.parts import LevelTaken
from nimblebuilder.files import Json, digest

Value = tuple[str, ...]  # it is empty where a build has no such fact


class Sort(StrEnum):
    """The parts of a build that a file can give, in the order in which they are taken. The words are saved."""

    NAME = "name"
    LEVELS = "levels"
    HIT_POINTS = "hit_points"
    SCORE = "scores"
    INVENTED = "invented"
    CHOICE = "choices"
    ITEM_USE = "item_use"
    QUANTITY = "quantities"
    COINS = "coins"
    DETAIL = "details"
    PORTRAIT = "portrait"
    PLAY = "play"
    EXPERIENCE = "experience"


class Fact(NamedTuple):
    """`key` tells apart the facts of a sort that has many: an ability's id, a choice's key, a coin and so on."""

    sort: Sort
    key: str = ""


Facts = dict[Fact, Value]


def short_digest(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())[:12]


def facts_of(build: Build) -> Facts:
    return {fact: value for fact, value in _all_facts(build) if value}


def _all_facts(build: Build) -> Iterator[tuple[Fact, Value]]:
    yield Fact(Sort.NAME), _words(build.name)
    yield Fact(Sort.LEVELS), tuple(row.klass for row in build.levels)
    rolls = ((number, row.hp) for number, row in enumerate(build.levels, 1) if row.hp is not None)
    yield Fact(Sort.HIT_POINTS), tuple(f"{number}: {roll}" for number, roll in rolls)
    for ability, score in build.scores.items():
        yield Fact(Sort.SCORE, ability), _words(score)
    for entry in build.invented:
        yield Fact(Sort.INVENTED, entry.key), (short_digest(entry.source),)
    for key, picks in build.choices.items():
        yield Fact(Sort.CHOICE, key), tuple(sorted(picks))
    for key, line in build.items.items():
        use = replace(line, quantity=0).as_json()
        yield Fact(Sort.ITEM_USE, key), (short_digest(use),) if use else ()
        yield Fact(Sort.QUANTITY, key), _words(line.quantity)
    for coin, amount in build.coins.items():
        yield Fact(Sort.COINS, coin), _words(amount)
    for name in (part.name for part in fields(Details) if part.name != "unknown"):
        yield Fact(Sort.DETAIL, name), tuple(map(short_digest, getattr(build.details, name).splitlines()))
    yield Fact(Sort.PORTRAIT), (short_digest(build.portrait),) if build.portrait else ()
    play = replace(build.play, experience=0).as_json()
    yield Fact(Sort.PLAY), (short_digest(play),) if play else ()
    yield Fact(Sort.EXPERIENCE), _words(build.play.experience)


def _words(value: str | int) -> Value:
    return (str(value),) if value else ()


def as_said(facts: Facts) -> Json:
    """As a character's file holds them."""
    said: Json = {}
    for fact, value in facts.items():
        said.setdefault(fact.sort.value, {})[fact.key] = list(value)
    return said


def from_said(said: Json) -> Facts:
    return {Fact(sort, key): tuple(value) for sort in Sort for key, value in said.get(sort, {}).items()}


def with_keys_changed(facts: Facts, rename: Callable[[str], str]) -> Facts:
    """The same facts, of entries that now have other keys. An invention is still known by its own."""
    changed: Facts = {}
    for fact, value in facts.items():
        if fact.sort == Sort.LEVELS:
            changed[fact] = tuple(map(rename, value))
        elif fact.sort == Sort.CHOICE:
            changed[Fact(fact.sort, rename(fact.key))] = tuple(sorted(map(rename, value)))
        elif fact.sort in (Sort.ITEM_USE, Sort.QUANTITY):
            changed[Fact(fact.sort, rename(fact.key))] = value
        else:
            changed[fact] = value
    return changed


def with_fact(build: Build, fact: Fact, other: Build) -> Build:
    """`build`, with one fact as the `other` has it."""
    key = fact.key
    match fact.sort:
        case Sort.NAME:
            return replace(build, name=other.name)
        case Sort.LEVELS:
            return replace(build, levels=tuple(_levels(build, other)))
        case Sort.HIT_POINTS:
            rolled = [replace(own, hp=theirs.hp) for own, theirs in zip(build.levels, other.levels, strict=False)]
            return replace(build, levels=(*rolled, *build.levels[len(rolled) :]), hit_points=other.hit_points)
        case Sort.SCORE:
            scores = {**build.scores, key: other.scores[key]} if key in other.scores else build.scores
            return build.with_scores(scores, other.abilities.method if scores == other.scores else "typed")
        case Sort.INVENTED:
            if entry := next((entry for entry in other.invented if entry.key == key), None):
                return build.with_invention(entry)
            return replace(build, invented=tuple(entry for entry in build.invented if entry.key != key))
        case Sort.CHOICE:
            return build.with_answers(key, other.choices.get(key, ()))
        case Sort.ITEM_USE:
            quantity = build.items.get(key, ItemLine()).quantity
            return build.with_item(key, replace(other.items.get(key, ItemLine()), quantity=quantity))
        case Sort.QUANTITY:
            if key not in other.items:
                return build.with_item(key, ItemLine())
            return build.with_item(key, replace(build.items.get(key, ItemLine()), quantity=other.items[key].quantity))
        case Sort.COINS:
            return build.with_coins(key, other.coins.get(key, 0))
        case Sort.DETAIL:
            return with_detail(build, key, getattr(other.details, key))
        case Sort.PORTRAIT:
            return replace(build, portrait=other.portrait)
        case Sort.PLAY:
            return replace(build, play=replace(other.play, experience=build.play.experience))
        case Sort.EXPERIENCE:
            return replace(build, play=replace(build.play, experience=other.play.experience))


def with_detail(build: Build, name: str, text: str) -> Build:
    changed: dict[str, Any] = {name: text}
    return replace(build, details=replace(build.details, **changed))


def _levels(build: Build, other: Build) -> Iterator[LevelTaken]:
    """The other's classes. A level that was in that class already keeps its roll."""
    for index, theirs in enumerate(other.levels):
        own = build.levels[index] if index < len(build.levels) else None
        yield own if own and own.klass == theirs.klass else theirs
