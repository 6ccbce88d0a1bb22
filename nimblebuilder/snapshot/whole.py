"""The `Snapshot` itself, which gathers the records of the other modules."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Area, Family, Stat
from nimblebuilder.notation.tags import Filter
from nimblebuilder.play.pools import hit_dice_of, uses_of
from nimblebuilder.problems import Severity
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.creatures import creatures_of
from nimblebuilder.rules.marks import Unapplied, unapplied
from nimblebuilder.rules.uses import Use
from nimblebuilder.snapshot import holdings, numbers, spells, trackers
from nimblebuilder.snapshot.attacks import AttackFacts, attack_facts
from nimblebuilder.snapshot.creatures import CreatureFacts, creature_facts
from nimblebuilder.snapshot.holdings import ItemFacts, StoryFacts, TalentFacts, TrainingFacts
from nimblebuilder.snapshot.makeup import Makeup, makeup
from nimblebuilder.snapshot.numbers import AbilityFacts, CheckFacts, Figure, ShownFacts, SkillFacts
from nimblebuilder.snapshot.spells import CastingFacts, SlotFacts, SpellFacts, UnpreparedSpell
from nimblebuilder.snapshot.trackers import Tracker
from nimblebuilder.snapshot.uses import UseFacts, use_facts

if TYPE_CHECKING:
    from nimblebuilder.snapshot.phone.tables import PhoneFacts
    from nimblebuilder.snapshot.play import PlayFacts


class Snapshot:
    """All that an export may say of a character. Each part is worked out when it is first asked for.

    It shows play only if the character was resolved as played. A blank one is for a sheet to fill in by hand.
    """

    def __init__(self, character: Character, is_blank: bool = False) -> None:
        self._character, self.is_blank = character, is_blank
        build = character.build
        self.name = build.name
        self.variant = character.variant
        self.edition = build.edition
        self.level = character.level
        self.details = build.details
        self.portrait = build.portrait
        self.settings = build.sheet
        self.scars = build.play.scars
        self.has_numbers_set_by_hand = bool(build.overrides)

    @staticmethod
    def blank(character: Character) -> Snapshot:
        """It keeps the character's variant and modules, and nothing else."""
        old, library = character.build, character.library
        build = Build(old.variant, old.edition, modules=old.modules, sheet=old.sheet)
        bare = resolve(build, library)
        to_write_in = {row.stat for row in bare.shown if row.style not in ("pips", "track")}
        to_write_in.update(filter(Family.PASSIVE.member, bare.numbers))
        return Snapshot(resolve(build, library, to_write_in), is_blank=True)

    # Who they are

    @property
    def ancestry(self) -> str:
        return self._character.ancestry

    @property
    def background(self) -> str:
        return self._character.background

    @property
    def class_levels(self) -> Mapping[Entry, int]:
        return self._character.class_levels

    @property
    def header(self) -> tuple[tuple[str, str], ...]:
        """The label and the text of each part of the line under the name."""
        return self._character.header

    @property
    def in_brief(self) -> str:
        return self._character.in_brief

    @cached_property
    def makeup(self) -> Makeup:
        return makeup(self._character)

    def story(self, wanted: Filter | None = None) -> tuple[StoryFacts, ...]:
        """The picks that tell who the character is, and the entries whose tags are `wanted`."""
        return holdings.story(self._character, wanted)

    # Their rules

    @property
    def modules(self) -> tuple[Entry, ...]:
        return self._character.modules

    @property
    def rolls_to_hit(self) -> bool:
        return self._character.rolls_to_hit

    @property
    def rolls_primary_die(self) -> bool:
        return bool(self._character.stats.get(Stat.PRIMARY_DIE))

    @property
    def target_armors(self) -> list[str]:
        """The names of the armors that an attack's mean damage is against."""
        return [target.name for target in self._character.targets]

    @cached_property
    def checks(self) -> CheckFacts:
        return numbers.check_facts(self._character)

    @cached_property
    def credits(self) -> list[str]:
        """The footer of each pack that the character draws on."""
        character = self._character
        used = {character.variant.pack, *(held.entry.pack for held in character.holdings)}
        packs = character.catalog.packs.values()
        return [pack.footer for pack in packs if pack.footer and (pack.id in used or pack.game)]

    @property
    def has_outside_entries(self) -> bool:
        """Whether anything that they have is imported or homebrew."""
        character = self._character
        built_in = {pack.id for pack in character.catalog.packs.values() if pack.built_in}
        entries = [*(held.entry for held in character.holdings), *(item.entry for item in character.items)]
        return any(entry.pack not in built_in for entry in entries)

    @property
    def credits_for_the_rules(self) -> list[str]:
        """The footers of only the game and the variant, for a page that lists none of the character's entries."""
        packs = self._character.catalog.packs.values()
        return [pack.footer for pack in packs if pack.footer and (pack.game or pack.id == self.variant.pack)]

    @property
    def things_to_settle(self) -> int:
        return sum(problem.severity == Severity.ERROR for problem in self._character.problems)

    # Their numbers

    @property
    def stats(self) -> Mapping[str, int]:
        """Every stat that they have, by its name in formulas."""
        return self._character.numbers

    def figure(self, stat: str) -> Figure:
        """Any stat. One that they lack is 0."""
        return numbers.figure(self._character, stat)

    @cached_property
    def headline(self) -> tuple[Figure, ...]:
        """Hit points, and the other stats that the variant makes most of."""
        return tuple(map(self.figure, numbers.headline_stats(self._character)))

    @cached_property
    def abilities(self) -> tuple[AbilityFacts, ...]:
        return tuple(numbers.ability_facts(self._character, ability) for ability in self._character.abilities)

    @cached_property
    def skills(self) -> tuple[SkillFacts, ...]:
        return tuple(numbers.skill_facts(self._character, skill) for skill in self._character.skills)

    def shown_in(self, area: str) -> list[ShownFacts]:
        """What the rules put in one area of the sheet, or in the panel with that id."""
        rows = [row for row in self._character.shown if row.panel == area]
        if area == Area.VITALS and not rows:
            rows = numbers.usual_vitals(self._character)
        return [numbers.shown_facts(self._character, row) for row in rows]

    @cached_property
    def resists(self) -> tuple[str, ...]:
        """The types of damage that they take half of."""
        held = (each.entry for each in self._character.holdings)
        return tuple(sorted({entry.name for entry in held if Family.RESISTS.member(entry.id)}))

    @cached_property
    def resists_at_times(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """The name of each effect that a feature of theirs starts, with the types of damage that it adds to those."""
        return holdings.resisted_by_effects(self._character, self.resists)

    @cached_property
    def feature_dcs(self) -> tuple[tuple[str, int], ...]:
        return numbers.feature_dcs(self._character)

    @cached_property
    def hit_dice(self) -> Mapping[int, Tracker]:
        """By their sides, the largest first."""
        return {dice.level: trackers.pool_tracker(self._character, dice) for dice in hit_dice_of(self._character)}

    # What they can do. A use that is in two lists, as a spell attack is, has one record.

    @cached_property
    def _uses(self) -> dict[Use, UseFacts]:
        return {use: use_facts(self._character, use) for use in self._character.uses}

    @cached_property
    def attacks(self) -> tuple[AttackFacts, ...]:
        return tuple(attack_facts(self._character, use, self._uses[use]) for use in self._character.attacks)

    @cached_property
    def actions(self) -> tuple[UseFacts, ...]:
        return tuple(self._uses[use] for use in self._character.actions)

    @cached_property
    def spells(self) -> tuple[SpellFacts, ...]:
        return tuple(spells.spell_facts(self._character, use, self._uses[use]) for use in self._character.spells)

    @cached_property
    def unprepared(self) -> tuple[UnpreparedSpell, ...]:
        return tuple(UnpreparedSpell(use.name, use.level) for use in self._character.unprepared)

    @cached_property
    def castings(self) -> tuple[CastingFacts, ...]:
        return spells.castings(self._character)

    @cached_property
    def slots(self) -> tuple[SlotFacts, ...]:
        return spells.slots(self._character)

    # What they have

    @cached_property
    def talents(self) -> tuple[TalentFacts, ...]:
        return holdings.talents(self._character)

    @cached_property
    def unapplied(self) -> tuple[Unapplied, ...]:
        return unapplied(self._character)

    @cached_property
    def limited_uses(self) -> tuple[Tracker, ...]:
        return tuple(trackers.pool_tracker(self._character, uses_of(each)) for each in self._character.resources)

    @cached_property
    def training(self) -> tuple[TrainingFacts, ...]:
        return holdings.training(self._character)

    @cached_property
    def items(self) -> tuple[ItemFacts, ...]:
        return tuple(holdings.item_facts(self._character, item) for item in self._character.items)

    @cached_property
    def creatures(self) -> tuple[CreatureFacts, ...]:
        return tuple(map(creature_facts, creatures_of(self._character)))

    # What play has changed

    @cached_property
    def play(self) -> PlayFacts | None:
        """None unless the character is as played."""
        if not self._character.played:
            return None
        from nimblebuilder.play.session import PlaySession  # a fresh sheet never needs the rules of play
        from nimblebuilder.snapshot.play import play_facts

        return play_facts(PlaySession.of(self._character))

    @cached_property
    def phone(self) -> PhoneFacts:
        """All that play could come to, from where it stands now."""
        from nimblebuilder.snapshot.phone.tables import phone_facts

        return phone_facts(self._character)
