"""Make a build from the options of `new`."""

from __future__ import annotations

import random
import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nimblebuilder import editing
from nimblebuilder.advice.fill import fill
from nimblebuilder.builds.build import Abilities, Build
from nimblebuilder.cli.shared import blank_character
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import ACTIVE_MODES, Kind, Tag
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.loading.catalog import matching, nearest, unknown_name
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Choice


def make(args: Namespace, library: Library) -> Character:
    """The character that the options of `new` describe."""
    character = blank_character(library, args.variant, args.edition)
    catalog, rng = character.catalog, random.Random(args.seed)

    def after(build: Build) -> Character:
        return resolve(build, library)

    character = after(replace(character.build, name=args.name.strip()))
    for switch in args.module:
        name, _, state = (part.strip().lower() for part in switch.partition("="))
        if state not in ("on", "off"):
            raise InputError(f'--module "{switch}": write ID=on or ID=off.')
        character = after(editing.set_module(character, catalog.named(name, "module"), state == "on"))
    for text in args.classes:
        character = after(_with_class(character, text))
    if args.abilities is not None:
        character = after(_with_abilities(character, args.abilities))
    for kind, name in ((Kind.ANCESTRY, args.ancestry), (Kind.BACKGROUND, args.background)):
        if name:
            titled = matching(name, (entry for entry in catalog.entries if entry.title))
            character = _with_origin(character, titled[0] if titled else catalog.named(name, kind))
    for name in args.equip:
        character = after(editing.add_item(character, catalog.named(name, "item"), wear=True))
    for name in args.extra:
        character = after(editing.add_extra(character, _extra_named(character, name)))
    character = _with_picks(character, args.pick, rng if args.fill else None)
    if args.portrait:
        from nimblebuilder.sheet.layout.portrait import read_portrait

        character = after(replace(character.build, portrait=read_portrait(args.portrait)))
    return after(fill(character, rng)) if args.fill else character


def namesakes(args: Namespace, character: Character) -> Iterator[Problem]:
    """Says which was taken, for each name that several books use."""
    names = [
        args.ancestry,
        args.background,
        *(text.partition(":")[0] for text in args.classes),
        *args.pick,
        *args.equip,
        *args.extra,
    ]
    taken = [*(held.entry for held in character.holdings), *(item.entry for item in character.items)]
    for name in filter(None, dict.fromkeys(names)):
        for entry in matching(name, dict.fromkeys(taken))[:1]:
            others = [
                e for e in matching(name, character.catalog.offered(entry.kind)) if e.book not in ("", entry.book)
            ]
            if others:
                rest = listed([f"{other.id} ({other.book})" for other in others[:8]])
                origin = entry.book or character.library.packs[entry.pack].name
                yield Problem(f"{entry.name} is taken from {origin}. By id, there is also {rest}.", Severity.NOTE)


def _extra_named(character: Character, name: str) -> Entry:
    """Of several of one name: a feat comes before anything else."""
    offered = editing.extras_on_offer(character)
    if not (found := matching(name, offered)):
        raise unknown_name("feat, feature, spell or proficiency", name, [entry.name for entry in offered])
    return max(found, key=lambda entry: (Tag.FEAT in entry.tags, character.catalog.precedence(entry)))


def _with_class(character: Character, text: str) -> Build:
    parts = re.fullmatch(r"(.*?)(?::\s*(-?\d{1,9})\s*)?", text, re.DOTALL)
    assert parts
    klass, count = character.catalog.named(parts[1], "class"), int(parts[2] or 1)
    levels, most = character.build.levels, character.max_level
    if count < 1 or len(levels) + count > most:
        raise InputError(f'--class "{text}": a character has from 1 to {most} levels in all.')
    return character.build.with_levels(*[klass.key] * count)


def _with_abilities(character: Character, text: str) -> Build:
    abilities, scores = character.abilities, {}
    example = abilities[0].id if abilities else "ABILITY"
    for part in filter(str.strip, text.replace("−", "-").split(",")):
        name, _, value = part.partition("=")
        if not re.fullmatch(r"[-+]?\d{1,3}", value.strip(), re.ASCII):
            raise InputError(f'--abilities "{part.strip()}": write each as {example}=NUMBER, with commas between.')
        if not (found := matching(name, abilities)):
            raise unknown_name("ability", name.strip(), (ability.id for ability in abilities))
        if found[0].id in scores:
            raise InputError(f"--abilities gives {found[0].name} twice.")
        scores[found[0].id] = int(value)
    methods = character.variant.abilities.methods
    method = next((method for method in methods if method.typed), methods[0])
    lowest, highest = method.limits
    for name, score in scores.items():
        if not method.costs and not lowest <= score <= highest:
            raise InputError(f"--abilities {name}={score}: a score runs from {lowest} to {highest}.")
    rolled_by_hand = tuple(scores.values()) if method.roll and not method.roll.in_order else ()
    return replace(character.build, abilities=Abilities(method.id, scores, rolled_by_hand))


def _with_origin(character: Character, entry: Entry) -> Character:
    if (parent := character.entry(entry.parent, entry.pack)) and not parent.parent:
        character = _with_origin(character, parent)
    for choice in character.choices:
        if choice.open and character.offers.offers(choice, entry):
            return resolve(editing.pick(character, choice, entry), character.library)
    raise InputError(f"These rules have no place for the {entry.kind} {entry.name}.")


def _offering(character: Character, name: str, choices: Sequence[Choice]) -> tuple[Choice, Entry, bool] | None:
    """The first open choice that offers it, and whether legally. Optional choices come last."""
    offers = [
        (bool(option.why_not), choice.optional, index, choice, option.entry)
        for index, choice in enumerate(choices)
        if choice.open and choice.among is None
        for option in character.offers.options(choice)
        if matching(name, [option.entry])
        and (option.entry not in choice.picks or option.entry.repeatable or choice.rule.repeat)
    ]
    offers.sort(key=lambda offer: character.catalog.precedence(offer[4]), reverse=True)
    best = min(offers, key=lambda offer: offer[:3], default=None)
    return (best[3], best[4], not best[0]) if best else None


def _one_level_in(character: Character, name: str) -> Character | None:
    """Naming "Strength" implies the ability increase that offers it."""
    for choice in character.choices:
        if choice.open and choice.among is None:
            for option in character.offers.options(choice):
                asks = character.catalog.rules_of(option.entry, Choose)
                if asks and not option.why_not and option.entry.kind not in (Kind.ANCESTRY, Kind.BACKGROUND):
                    tried = resolve(editing.pick(character, choice, option.entry), character.library)
                    if _offering(tried, name, [new for new in tried.choices if not character.choice(new.key)]):
                        return tried
    return None


def _with_picks(character: Character, names: list[str], rng: random.Random | None) -> Character:
    """Picks go in order, but one that is not yet legal waits for the others. In the end it is taken, and flagged."""
    waiting = list(names)
    while waiting:
        offers = ((name, _offering(character, name, character.choices)) for name in waiting)
        name, offer = next(((name, offer) for name, offer in offers if offer and offer[2]), (waiting[0], None))
        offer = offer or _offering(character, name, character.choices)
        held = matching(name, (held.entry for held in character.holdings if held.mode in ACTIVE_MODES))
        if held and not (offer and offer[2]):
            waiting.remove(name)  # such as a domain spell, which needs no pick
        elif offer:
            character = resolve(editing.pick(character, offer[0], offer[1]), character.library)
            waiting.remove(name)
        elif opened := _one_level_in(character, name):
            character = opened
        elif (
            rng
            and not character.levels
            and character.variant.step_of(StepPage.CLASS)
            and character.catalog.of_kind(Kind.CLASS)
        ):
            character = resolve(fill(character, rng, character.variant.step_of(StepPage.CLASS)), character.library)
        else:
            offered = (
                o.entry.name for choice in character.choices if choice.open for o in character.offers.options(choice)
            )
            known = matching(name, character.catalog.entries)
            raise InputError(f'--pick "{name}": no open choice offers it.{"" if known else nearest(name, offered)}')
    return character
