"""Work out a character from a build: the steps of `resolve`, in their order."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace
from functools import partial

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import effect_sources, phases, renamed, repertoire
from nimblebuilder.rules.character import Character


def resolve(build: Build, library: Library, blanks: Set[str] = frozenset(), played: bool = False) -> Character:
    """A pure function of the build and the library. Raises only if the variant or edition is unknown.

    `blanks` are stats that text leaves for a pencil, on an empty sheet. Effects and conditions count only if `played`,
    and the character's build is then without those whose source has gone.
    """
    try:
        variant = library.variant(build.variant)
    except InputError as error:
        raise InputError(error.message, place="variant") from error
    game = library.game_of(variant)
    if build.edition and build.edition not in (editions := library.editions(game)) and editions:
        message = f'The "{build.edition}" edition is not installed. {variant.name} has: {", ".join(editions)}.'
        raise InputError(message, place="edition")
    catalog = library.catalog(
        game, build.edition, library.off_for(build.books_off, build.books_asked), tuple(build.mechanics.items())
    )
    build = renamed.with_current_ids(build, catalog)
    stats = phases.settle(build, catalog, variant, blanks, played)
    if played and build.play.active:
        as_themselves = Character(
            build, library, catalog, variant, stats.state, stats, partial(resolve, build, library)
        )
        if gone := effect_sources.lapsed(as_themselves):
            active = tuple(ongoing for ongoing in build.play.active if ongoing not in gone)
            return resolve(replace(build, play=replace(build.play, active=active)), library, blanks, played)
    if build.creature or (played and build.play.form):
        from nimblebuilder.rules.shape import take_shape  # most characters never need it

        take_shape(stats)
    character = Character(build, library, catalog, variant, stats.state, stats, partial(resolve, build, library))
    if renamed.has_named_overrides(build):
        uses = [*character.uses, *character.unprepared, *character.casting_uses]
        overrides = renamed.overrides_by_id(build.overrides, uses, repertoire.resources(stats))
        if overrides != build.overrides:
            return resolve(replace(build, overrides=overrides), library, blanks, played)
    return character
