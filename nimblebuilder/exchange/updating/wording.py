"""An update in a player's words: what it changes, and what each side has made of a clash."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace

from nimblebuilder.advice.compare import changes
from nimblebuilder.builds.build import Details
from nimblebuilder.entries.names import without_book
from nimblebuilder.exchange.updating.facts import Fact, Sort
from nimblebuilder.model.words import OWN, Area, Family, Kind, Mode, Stat, Tag
from nimblebuilder.notation.text import cut_to, listed
from nimblebuilder.rules import Character

NOTHING = "none"


def both_sides(fact: Fact, ours: Character, theirs: Character) -> tuple[str, str, str]:
    """What the fact is about, and how it stands with each of the two."""
    about = _about(fact, ours) or _about(fact, theirs) or "A choice"
    if fact.sort in (Sort.INVENTED, Sort.PORTRAIT):
        is_gone = fact.sort == Sort.INVENTED and theirs.entry(fact.key) is None
        return about, "your version", NOTHING if is_gone else "another"
    return about, _standing(fact, ours) or NOTHING, _standing(fact, theirs) or NOTHING


def _about(fact: Fact, character: Character) -> str:
    match fact.sort:
        case Sort.CHOICE:
            choice = character.choice(fact.key)
            return choice.title if choice else ""
        case Sort.SCORE | Sort.INVENTED | Sort.QUANTITY:
            entry = character.entry(fact.key)
            return entry.name if entry else ""
        case Sort.COINS:
            return character.stats.label(fact.key)
        case Sort.DETAIL:
            return fact.key.capitalize()
    return fact.sort.replace("_", " ").capitalize()


def _standing(fact: Fact, character: Character) -> str:
    build = character.build
    match fact.sort:
        case Sort.LEVELS:
            return character.classes()
        case Sort.HIT_POINTS:
            return f"{character.stats.get(Stat.HP)} at level {character.level}"
        case Sort.SCORE:
            return str(character.stats.get(Family.SCORE.of(fact.key)))
        case Sort.CHOICE:
            picks = filter(None, map(character.entry, build.choices.get(fact.key, ())))
            return ", ".join(entry.name for entry in picks)
        case Sort.QUANTITY:
            return next((str(item.quantity) for item in character.items if item.entry.key == fact.key), "")
        case Sort.COINS:
            return f"{character.stats.get(fact.key):,}"
        case Sort.DETAIL:
            return str(getattr(build.details, fact.key))
        case Sort.EXPERIENCE:
            return f"{build.play.experience:,}"
    return build.name


def what_changed(before: Character, after: Character) -> list[str]:
    """A line for each change that the player would notice."""
    lines = [
        *_moved("Name", before.name, after.name),
        *_moved("Class", before.classes(subclasses=True), after.classes(subclasses=True)),
        *_moved("Ancestry", before.ancestry, after.ancestry),
        *_moved("Background", before.background, after.background),
        *changes(before, after).numbers,
    ]
    had, has = _holdings(before), _holdings(after)
    lines += _named("New", (name for name in has if name not in had))
    lines += _named("Gone", (name for name in had if name not in has))
    lines += _named("Now prepared", _newly_ready(before, after))
    lines += _named("No longer prepared", _newly_ready(after, before))
    lines += _gear_changes(before, after)
    lines += _rule_changes(before, after)
    lines += _story_changes(before, after)
    return lines


def _moved(label: str, old: str | int, new: str | int) -> list[str]:
    return [f"{label}: {old or NOTHING} → {new or NOTHING}"] if old != new else []


def _named(label: str, names: Iterable[str]) -> list[str]:
    found = [*dict.fromkeys(names)]
    return [f"{label}: {listed(found)}"] if found else []


def _holdings(character: Character) -> list[str]:
    """The names of its features, spells, training, defenses and items."""
    names = [talent.name for talent in character.talents]
    names += [use.name for use in (*character.spells, *character.unprepared)]
    for held in character.holdings:
        if held.mode == Mode.EXPERTISE:
            names.append(f"{held.entry.name} expertise")
        elif held.mode == Mode.PROFICIENCY and held.entry.kind in (Kind.ABILITY, Kind.ITEM):
            names.append(f"{held.entry.name} {'saves' if held.entry.kind == Kind.ABILITY else 'training'}")
        elif held.mode == Mode.PROFICIENCY or Tag.ADJUSTMENT in held.entry.tags:
            names.append(held.entry.name)
    names += [f"{row.label} {row.text}" for row in character.shown if row.panel == Area.SENSES]
    names += [item.entry.name for item in character.items]
    return [*map(without_book, names)]


def _newly_ready(before: Character, after: Character) -> list[str]:
    unready = {use.name for use in before.unprepared}
    return [use.name for use in after.spells if use.name in unready]


def _gear_changes(before: Character, after: Character) -> Iterator[str]:
    had = {item.entry.name: item for item in before.items}
    for item in after.items:
        name = item.entry.name
        if old := had.get(name):
            yield from _moved(name, old.quantity, item.quantity)
            if bool(old.equipped) != bool(item.equipped):
                yield f"{name} is {'now in use' if item.equipped else 'put away'}"
            if old.attuned != item.attuned:
                yield f"{name} is {'now' if item.attuned else 'no longer'} attuned"
    for coin in after.variant.coins:
        yield from _moved(after.stats.label(coin), f"{before.stats.get(coin):,}", f"{after.stats.get(coin):,}")


def _rule_changes(before: Character, after: Character) -> list[str]:
    """Of what no pack had: those that the file now words otherwise, and those that a pack now has."""
    was = {entry.name: entry for entry in before.build.invented if entry.kind != Kind.OPTION}
    now = [*(held.entry for held in after.holdings), *(item.entry for item in after.items)]
    reworded = (e.name for e in after.build.invented if e.name in was and e.source != was[e.name].source)
    still_own = {entry.name for entry in after.build.invented}
    matched = (e.name for e in now if e.pack != OWN and without_book(e.name) in was.keys() - still_own)
    return [*_named("New rules or text for", reworded), *_named("Now from your books", matched)]


def _story_changes(before: Character, after: Character) -> Iterator[str]:
    old, new = before.build, after.build
    for name in (part.name for part in fields(Details) if part.name != "unknown"):
        had, has = (getattr(each.details, name).splitlines() for each in (old, new))
        for verb, lines in (("Added to", _only_in(has, had)), ("Gone from", _only_in(had, has))):
            if lines:
                yield f"{verb} {name}: {cut_to(' '.join(lines), 200)}"
    if old.portrait != new.portrait:
        yield "A new portrait"
    yield from _moved("Experience", f"{old.play.experience:,}", f"{new.play.experience:,}")
    if replace(old.play, experience=0) != replace(new.play, experience=0):
        yield "Wounds, spent uses and conditions are as the file has them"


def _only_in(lines: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [line for line in lines if line.strip() and line not in known]
