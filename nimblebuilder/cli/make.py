"""Make a build from the options of `new`."""

from __future__ import annotations

import random
import re
from argparse import Namespace

from nimblebuilder import editing
from nimblebuilder.advice.fill import fill
from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError
from nimblebuilder.packs.catalog import matching, nearest, unknown_name
from nimblebuilder.packs.entry import Entry
from nimblebuilder.packs.library import Library
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.model import Choice


def blank_character(library: Library, variant_name: str, edition: str = "") -> Character:
    variant = library.variant(variant_name)
    editions = library.editions(library.game_of(variant))
    return resolve(Build.new(variant.id, edition or editions[0] if editions else ""), library)


def make(args: Namespace, library: Library) -> Character:
    character = blank_character(library, args.variant, args.edition)
    catalog, rng = character.catalog, random.Random(args.seed)

    def after(build: Build) -> Character:
        return resolve(build, library)

    character = after(character.build.put("name", args.name.strip()))
    for switch in args.module:
        name, _, state = (part.strip().lower() for part in switch.partition("="))
        if state not in ("on", "off"):
            raise InputError(f'--module "{switch}": write ID=on or ID=off.')
        character = after(editing.set_module(character, catalog.named(name, "module"), state == "on"))
    for text in args.classes:
        character = after(_with_class(character, text))
    if args.abilities is not None:
        character = after(_with_abilities(character, args.abilities))
    for kind in ("ancestry", "background"):
        if name := getattr(args, kind):
            titled = matching(name, (entry for entry in catalog.entries if entry.get("title")))
            character = _with_origin(character, titled[0] if titled else catalog.named(name, kind))
    for name in args.equip:
        character = after(editing.add_item(character, catalog.named(name, "item"), wear=True))
    character = _with_picks(character, args.pick, rng if args.fill else None)
    if args.portrait:
        from nimblebuilder.sheet.portrait import read_portrait

        character = after(character.build.put("portrait", read_portrait(args.portrait)))
    return after(fill(character, rng)) if args.fill else character


def _with_class(character: Character, text: str) -> Build:
    parts = re.fullmatch(r"(.*?)(?::\s*(-?\d{1,9})\s*)?", text, re.DOTALL)
    assert parts
    klass, count = character.catalog.named(parts[1], "class"), int(parts[2] or 1)
    levels, most = character.build.levels, character.max_level
    if count < 1 or len(levels) + count > most:
        raise InputError(f'--class "{text}": a character has from 1 to {most} levels in all.')
    return character.build.put("levels", [*levels, *({"class": klass.key} for _ in range(count))])


def _with_abilities(character: Character, text: str) -> Build:
    abilities, scores = character.state.abilities, {}
    for part in filter(str.strip, text.replace("−", "-").split(",")):
        name, _, value = part.partition("=")
        if not re.fullmatch(r"[-+]?\d{1,3}", value.strip(), re.ASCII):
            raise InputError(
                f'--abilities "{part.strip()}": write each as {abilities[0].id}=NUMBER, with commas between.'
            )
        if not (found := matching(name, abilities)):
            raise unknown_name("ability", name.strip(), (ability.id for ability in abilities))
        if found[0].id in scores:
            raise InputError(f"--abilities gives {found[0].name} twice.")
        scores[found[0].id] = int(value)
    methods = character.variant.get("abilities")["methods"]
    method = next((method for method in methods if not method.keys() & {"values", "costs", "roll"}), methods[0])
    for name, score in scores.items():
        if not method.get("min", score) <= score <= method.get("max", score):
            raise InputError(f"--abilities {name}={score}: a score runs from {method['min']} to {method['max']}.")
    return character.build.put("abilities", {"method": method["id"], "values": scores})


def _with_origin(character: Character, entry: Entry) -> Character:
    if (parent := character.state.get(entry.get("parent", ""), entry.pack)) and not parent.get("parent"):
        character = _with_origin(character, parent)
    for choice in character.choices:
        if choice.open and character.offers.offers(choice, entry):
            return resolve(editing.pick(character, choice, entry), character.library)
    raise InputError(f"These rules have no place for the {entry.kind} {entry.name}.")


def _offering(character: Character, name: str, choices: list[Choice]) -> tuple[Choice, Entry, bool] | None:
    """The first open choice that offers it, and whether legally. Optional choices come last."""
    offers = [
        (bool(option.why_not), choice.optional, index, choice, option.entry)
        for index, choice in enumerate(choices)
        if choice.open and choice.among is None
        for option in character.offers.options(choice)
        if matching(name, [option.entry])
        and (option.entry not in choice.picks or option.entry.get("repeatable") or choice.spec.get("repeat"))
    ]
    best = min(offers, key=lambda offer: offer[:3], default=None)
    return (best[3], best[4], not best[0]) if best else None


def _one_level_in(character: Character, name: str) -> Character | None:
    """Naming "Strength" implies the ability increase that offers it."""
    for choice in character.choices:
        for option in character.offers.options(choice) if choice.open and choice.among is None else ():
            asks = any(rule.type == "choose" for rule in character.catalog.rules(option.entry))
            if asks and not option.why_not and option.entry.kind not in ("ancestry", "background"):
                tried = resolve(editing.pick(character, choice, option.entry), character.library)
                if _offering(tried, name, [new for new in tried.choices if new.key not in character.state.choices]):
                    return tried
    return None


def _with_picks(character: Character, names: list[str], rng: random.Random | None) -> Character:
    """Picks go in order, but one that is not yet legal waits for the others. In the end it is taken, and flagged."""
    waiting = list(names)
    while waiting:
        offers = ((name, _offering(character, name, character.choices)) for name in waiting)
        name, offer = next(((name, offer) for name, offer in offers if offer and offer[2]), (waiting[0], None))
        offer = offer or _offering(character, name, character.choices)
        held = matching(
            name, (held.entry for held in character.state.held if held.mode in ("have", "prepared", "always"))
        )
        if held and not (offer and offer[2]):
            waiting.remove(name)  # such as a domain spell, which needs no pick
        elif offer:
            character = resolve(editing.pick(character, offer[0], offer[1]), character.library)
            waiting.remove(name)
        elif opened := _one_level_in(character, name):
            character = opened
        elif rng and not character.state.levels:
            character = resolve(fill(character, rng, character.state.step_of("class")), character.library)
        else:
            offered = (
                o.entry.name for choice in character.choices if choice.open for o in character.offers.options(choice)
            )
            known = matching(name, character.catalog.entries)
            raise InputError(f'--pick "{name}": no open choice offers it.{"" if known else nearest(name, offered)}')
    return character
