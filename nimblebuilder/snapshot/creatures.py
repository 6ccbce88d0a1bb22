"""A creature's stat block, with its numbers in the variant's terms."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from nimblebuilder.model.creature import CreatureAction, StatBlock
from nimblebuilder.model.entry import Entry, Target
from nimblebuilder.model.words import Family, Kept, Kind, Local, Stat
from nimblebuilder.play.dice.odds import armor_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import Creature
from nimblebuilder.snapshot.numbers import Figure, figure
from nimblebuilder.snapshot.uses import UseFacts, use_facts


class BlockAction(Struct, frozen=True):
    """An action as the block has it `written`, and as the rules make it."""

    written: CreatureAction
    use: UseFacts


class BodyFacts(Struct, frozen=True, kw_only=True):
    """The numbers of one body. `armor` is what its AC counts as, under rules that sort creatures so."""

    block: StatBlock
    ac: int
    armor: Target | None
    hp: int
    hp_left: int
    speed: int
    headline: tuple[Figure, ...]  # the other numbers that the variant makes much of, such as Block
    modifiers: tuple[tuple[str, int], ...]
    saves_and_skills: tuple[Figure, ...]
    actions: tuple[BlockAction, ...]
    traits: tuple[tuple[str, str], ...]  # each one's name and text


class CreatureFacts(Struct, frozen=True, eq=False, kw_only=True):
    """A form, companion or monster.

    `own` is the creature by itself. For a form, `as_played` has the numbers that its owner has in it.
    """

    entry: Entry
    giver: Entry
    origin: str  # such as Wild Shape; empty for one that nothing special gives
    note: str
    is_owned: bool  # a player runs it, so it is no monster that was only looked up
    is_form: bool
    summoned_at: int | None  # the level of the spell
    temp_hp: int | None  # None unless its owner keeps their own hit points in it
    own: BodyFacts
    as_played: BodyFacts


def creature_facts(creature: Creature) -> CreatureFacts:
    own = _body(creature.body)
    form = creature.forms[0].switch.form if creature.forms else None
    temp_hp = None
    if form and Kept.HP in form.keeps:
        temp_hp = creature.owner.work_out(form.temp_hp, **{Local.FORM_HP.value: own.hp})
    return CreatureFacts(
        entry=creature.held.entry,
        giver=creature.held.giver,
        origin=creature.origin,
        note=creature.note,
        is_owned=creature.held.parent is not None,
        is_form=bool(creature.forms),
        summoned_at=creature.summons.level if creature.summons else None,
        temp_hp=temp_hp,
        own=own,
        as_played=_body(creature.as_printed) if creature.forms else own,
    )


def _body(body: Character) -> BodyFacts:
    stats, entry = body.stats, body.shape
    block = (entry and entry.block) or StatBlock()
    said = (Stat.HP, Stat.AC, Stat.SPEED, body.budget and body.budget.stat)
    others = [stat for stat in body.variant.headline if stat not in said and stats.find(stat) is not None]
    uses = {use.written_name: use for use in body.uses if use.entry.kind == Kind.CREATURE}
    return BodyFacts(
        block=block,
        ac=stats.get(Stat.AC),
        armor=armor_of(body),
        hp=stats.get(Stat.HP),
        hp_left=max(0, stats.get(Stat.HP) - body.build.play.lost),
        speed=stats.get(Stat.SPEED),
        headline=_figures(body, others),
        modifiers=tuple((ability.short_name, stats.get(ability.id)) for ability in body.abilities if block.scores),
        saves_and_skills=_figures(body, [*map(Family.SAVE.of, block.saves), *map(Family.SKILL.of, block.skills)]),
        actions=tuple(
            BlockAction(action, use_facts(body, uses[action.name])) for action in block.actions if action.name in uses
        ),
        traits=tuple((trait.name, body.in_phrases(entry, trait.text)) for trait in block.traits) if entry else (),
    )


def _figures(body: Character, stats: Iterable[str]) -> tuple[Figure, ...]:
    return tuple(figure(body, stat) for stat in stats)
