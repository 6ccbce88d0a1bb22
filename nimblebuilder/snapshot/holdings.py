"""What a character has: talents, items, training, and the picks that are part of their story."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from enum import StrEnum

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.play import Regained
from nimblebuilder.model.rules import Choose, Grant, Regain
from nimblebuilder.model.words import OWN, Family, Kind, Mode
from nimblebuilder.notation.tags import Filter
from nimblebuilder.rules import Character
from nimblebuilder.rules.gists import Gist
from nimblebuilder.rules.records import Carried
from nimblebuilder.snapshot.trackers import Tracker, tracker_of


class TalentFacts(Struct, frozen=True, eq=False, kw_only=True):
    """A feature or a feat. `note` is the player's own, and a `folded` one is in the numbers already."""

    entry: Entry
    name: str
    summary: str
    gist: Gist
    note: str
    folded: bool
    improves: Entry | None
    only_gives_spells: bool
    tracker: Tracker | None


class ItemState(StrEnum):
    """Each value is the word for it."""

    USUAL = ""  # worn, or such that wearing it makes no difference
    ATTUNED = "attuned"
    NOT_ATTUNED = "not attuned"  # and its magic waits for that
    STOWED = "stowed"


class ItemFacts(Struct, frozen=True, eq=False):
    """Something that is carried."""

    entry: Entry
    quantity: int
    is_equipped: bool
    state: ItemState
    summary: str
    gist: Gist
    tracker: Tracker | None
    heals: bool


class TrainingFacts(Struct, frozen=True):
    """A language, or a proficiency that is neither a skill nor a save."""

    entry: Entry
    is_expert: bool


class StoryFacts(Struct, frozen=True):
    """A pick that tells who the character is. `label` is its choice's word for it, such as "Patron"."""

    entry: Entry
    label: str
    summary: str
    gist: Gist
    is_asked_for: bool  # by the variant; otherwise it is here only as the player invented it


def talents(character: Character) -> tuple[TalentFacts, ...]:
    spell_givers = {held.giver for use in character.spells for held in character.sources(use.entry)}
    return tuple(
        TalentFacts(
            entry=talent.entry,
            name=talent.name,
            summary=talent.summary,
            gist=character.gist(talent.held),
            note=talent.note,
            folded=talent.folded,
            improves=character.entry(talent.entry.improves, talent.entry.pack),
            only_gives_spells=talent.entry in spell_givers and _only_gives(character, talent.entry),
            tracker=tracker_of(character, talent.entry, talent.name, talent.entry.name),
        )
        for talent in character.talents
    )


def _only_gives(character: Character, entry: Entry) -> bool:
    return all(isinstance(rule, Grant | Choose) for rule in character.catalog.rules(entry))


def item_facts(character: Character, item: Carried) -> ItemFacts:
    entry = item.entry
    summary = character.summary(item.held) if entry.summary else ""
    gist, tracker = character.gist(item.held), tracker_of(character, entry)
    heals = any(rule.what == Regained.HP for rule in character.catalog.rules_of(entry, Regain))
    return ItemFacts(entry, item.quantity, bool(item.equipped), state_of(item), summary, gist, tracker, heals)


def state_of(item: Carried) -> ItemState:
    if item.attuned:
        return ItemState.ATTUNED
    if item.dormant:
        return ItemState.NOT_ATTUNED
    matters_if_worn = item.entry.gear.slot or item.entry.has_rules
    return ItemState.STOWED if matters_if_worn and not item.equipped else ItemState.USUAL


def training(character: Character) -> tuple[TrainingFacts, ...]:
    found = []
    for held in character.holdings:
        entry = held.entry
        is_proficiency = held.mode == Mode.PROFICIENCY and entry.kind not in (Kind.SKILL, Kind.ABILITY)
        if is_proficiency or entry.kind == Kind.LANGUAGE:
            found.append(TrainingFacts(entry, character.holds(entry, Mode.EXPERTISE)))
    return tuple(found)


def story(character: Character, wanted: Filter | None) -> tuple[StoryFacts, ...]:
    """An invention is told too, as its own words are all that there is to say what it does."""
    found = []
    for held in sorted(character.holdings, key=lambda held: held.order):
        entry = held.entry
        label = held.choice.rule.show if held.choice else None
        is_asked_for = label is not None or bool(wanted and wanted.matches(entry.tags))
        has_no_other_panel = entry.kind not in (Kind.TALENT, Kind.SPELL, Kind.ITEM)
        if is_asked_for or (entry.pack == OWN and entry.summary and has_no_other_panel):
            found.append(StoryFacts(entry, label or "", character.summary(held), character.gist(held), is_asked_for))
    return tuple(found)


def resisted_by_effects(character: Character, already: Collection[str]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A rule with a condition counts if that holds now. A feature that offers a choice of effects says so itself."""
    shown = (talent.entry for talent in character.talents if talent.entry.key not in character.build.sheet.hidden)
    own = {entry_id for entry in shown for entry_id in entry.ids}
    started = [each for each in character.effects if not own.isdisjoint(each.switch.started_by)]
    started = [each for each in started if character.meets(each.offered_if)]
    starters = Counter(each.switch.started_by for each in started)
    found = []
    for effect in (each for each in started if starters[each.switch.started_by] == 1):
        grants = [rule for rule in character.catalog.rules_of(effect, Grant) if character.meets(rule.when)]
        given = filter(None, (character.entry(ref, effect.pack) for rule in grants for ref in rule.entries))
        if types := tuple(each.name for each in given if Family.RESISTS.member(each.id) and each.name not in already):
            found.append((effect.name, types))
    return tuple(found)
