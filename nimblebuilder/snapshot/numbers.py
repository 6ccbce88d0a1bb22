"""Abilities, skills, checks, and whatever "show" rules put on the sheet."""

from __future__ import annotations

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.play import Track
from nimblebuilder.model.rules import ShowStyle
from nimblebuilder.model.words import Area, Family, Kind, Mode, Stat, Tag, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.dice.checks import Band, ability_number, bands, check_dice, check_extras
from nimblebuilder.play.pools import casts_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Shown
from nimblebuilder.snapshot.trackers import Tracker, pool_tracker

_MAX_DIGITS = 6


class Figure(Struct, frozen=True):
    """One stat, by its name in formulas, and what the variant calls it."""

    stat: str
    label: str
    value: int
    is_set_by_hand: bool


class AbilityFacts(Struct, frozen=True):
    """One ability. `rolled` is what a check goes by: the modifier, or in a game without any, the score."""

    name: str
    short_name: str
    rolled: Figure
    rolls_the_score: bool
    score: Figure | None  # if there is one beside what is rolled
    save: Figure | None
    has_trained_save: bool


class SkillFacts(Struct, frozen=True):
    """One skill. `rank` is 0 untrained, 1 proficient, 2 expert."""

    name: str
    ability_label: str
    bonus: Figure
    rank: int


class CheckFacts(Struct, frozen=True):
    """How the game rolls a check. `helps` is what may be added where it fits, such as a background, and how much."""

    dice: Dice
    helps: tuple[tuple[str, int], ...]
    bands: tuple[Band, ...]


class ShownFacts(Struct, frozen=True):
    """What a "show" rule puts in one `area` of the sheet: its `text`, or else its `figure`."""

    area: str
    label: str
    text: str
    style: ShowStyle
    figure: Figure  # of no stat, if the rule names none
    tracks: str  # a `Track`, or the id of an effect that has levels
    tracker: Tracker | None

    @property
    def number(self) -> int | None:
        """Its value, if that is only a number."""
        if not self.text:
            return self.figure.value
        return int(self.text[:_MAX_DIGITS]) if self.text.isdecimal() else None


def figure(character: Character, stat: str) -> Figure:
    stats = character.stats
    return Figure(stat, stats.label(stat), stats.get(stat), stat in character.build.overrides)


def ability_facts(character: Character, ability: Entry) -> AbilityFacts:
    rolled = ability_number(character, ability)
    score = Family.SCORE.of(ability.id)
    save = Family.SAVE.of(ability.id)
    return AbilityFacts(
        ability.name,
        ability.short_name,
        figure(character, rolled),
        rolled == score,
        figure(character, score) if character.stats.find(score) is not None and score != rolled else None,
        figure(character, save) if character.stats.find(save) is not None else None,
        character.holds(ability, Mode.PROFICIENCY),
    )


def skill_facts(character: Character, skill: Entry) -> SkillFacts:
    rank = sum(character.holds(skill, mode) for mode in (Mode.PROFICIENCY, Mode.EXPERTISE))
    bonus = figure(character, Family.SKILL.of(skill.id))
    return SkillFacts(skill.name, character.stats.label(skill.ability), bonus, rank)


def check_facts(character: Character) -> CheckFacts:
    return CheckFacts(check_dice(character), tuple(check_extras(character)), tuple(bands(character)))


def shown_facts(character: Character, row: Shown) -> ShownFacts:
    own, tracker = figure(character, row.stat), None
    if row.stat == character.variant.play.casts and (casts := casts_of(character)):
        tracker = pool_tracker(character, casts, row.label)
    tracks = row.tracks or (Track.HP if row.stat == Stat.HP else "")
    return ShownFacts(row.panel, row.label, row.text, row.style, own, tracks, tracker)


def usual_vitals(character: Character) -> list[Shown]:
    """For a variant with no rule that shows any: hit points, and the stats that it calls its headline."""
    rows = []
    for stat in headline_stats(character):
        if stat == Stat.HP:
            rows.append(Shown(Area.VITALS, "Hit points", "", stat, "write-in"))
        else:
            rows.append(Shown(Area.VITALS, character.stats.label(stat), "", stat))
    return rows


def headline_stats(character: Character) -> list[str]:
    return [stat for stat in dict.fromkeys([Stat.HP, *character.variant.headline]) if stat in character.numbers]


def feature_dcs(character: Character) -> tuple[tuple[str, int], ...]:
    """The name and DC of each feature that calls for a save. Spells, items and what anyone can do are left out."""
    found = []
    for use in character.uses:
        is_a_feature = use.entry.kind not in (Kind.SPELL, Kind.ITEM) and Tag.BASIC not in use.tags
        if use.effect.save and is_a_feature and (dc := use.find(UseStat.DC)) is not None:
            found.append((use.name, dc))
    return tuple(found)
