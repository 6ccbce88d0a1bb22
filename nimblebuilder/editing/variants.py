"""The variant, its modules and the edition."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Tag
from nimblebuilder.rules import Character, resolve


def set_module(character: Character, module: Entry, on: bool) -> Build:
    """The build with a module on or off.

    Only a difference from the variant's own setting is stored. A copy and its original take each other's place.
    """
    if on:
        for other in character.modules:
            if other.id in module.counts_as or module.id in other.counts_as:
                character = resolve(set_module(character, other, False), character.library)
    usual = any(character.entry(ref, character.variant.pack) is module for ref in character.variant.modules)
    kept = {ref: value for ref, value in character.build.modules.items() if character.entry(ref) is not module}
    is_unique = character.entry(module.id) is module and Tag.HOUSE_RULES not in module.tags
    name = module.id if is_unique else module.key
    return replace(character.build, modules=kept if on == usual else {**kept, name: on})


def set_variant(character: Character, variant: Entry) -> Build:
    """Every choice stays. Module switches that would clash with the new variant's own modules do not."""
    library = character.library
    if library.game_of(variant) != library.game_of(character.variant):
        raise InputError(f"{variant.name} is a different game from {character.variant.name}; they share no content.")
    plain = replace(character.build, variant=variant.id)
    if variant.id == character.variant.id:
        return plain
    own = resolve(replace(plain, modules={}), library)
    barred = {own.entry(ref, entry.pack) for entry in own.modules for ref in entry.module.excludes}
    return replace(
        plain, modules={ref: on for ref, on in plain.modules.items() if not (on and own.entry(ref) in barred)}
    )


def set_edition(character: Character, edition: str) -> Build:
    """Editions never mix, so this is only for a character who has taken nothing from one yet."""
    build = character.build
    if edition != build.edition and (build.levels or build.choices or build.items or build.extras):
        raise InputError("The editions share no classes or ancestries. Start a new character to use the other one.")
    return replace(build, edition=edition)
