"""A creature's stat block, with its numbers in the variant's terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct

from nimblebuilder.model.creature import (
    LEGENDARY_ACTIONS,
    LEGENDARY_RESISTANCE,
    CreatureAction,
    Spellcasting,
    StatBlock,
)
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
    traits = [(trait.name, body.in_phrases(entry, trait.text)) for trait in block.traits] if entry else []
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
        traits=(*traits, *(_its_own(body, block) if body.build.creature else ())),
    )


def _its_own(body: Character, block: StatBlock) -> Iterator[tuple[str, str]]:
    """What whoever takes its form does without."""
    for casting in block.casting:
        yield casting.name, _spells_in_words(body, casting)
    if block.legendary_actions:
        yield LEGENDARY_ACTIONS, f"{block.legendary_actions} a round, each after another's turn."
    if block.legendary_resistance:
        yield LEGENDARY_RESISTANCE, f"{block.legendary_resistance} a day, each turning a failed save into a success."


def _spells_in_words(body: Character, casting: Spellcasting) -> str:
    shared = f"Recharge {casting.recharge}" if casting.recharge else f"{casting.uses} a day in all"
    unlimited = shared if casting.uses or casting.recharge else "At will"
    groups: dict[str, list[str]] = {}
    for known in casting.spells:
        spell = body.entry(known.id)
        level = (spell and spell.spell.level) or 0
        if known.slots:
            count = "".join(f" ×{count}" for count in casting.slots[level - 1 : level])
            group = f"Level {level}{count}" if level else "With slots"
        else:
            group = f"{known.uses} a day each" if known.uses else unlimited
        aside = ", ".join(filter(None, [f"level {known.level}" if known.level else "", known.text]))
        name = spell.name if spell else known.id.replace("-", " ").title()
        groups.setdefault(group, []).append(f"{name} ({aside})" if aside else name)
    numbers = [
        f"DC {casting.dc}" if casting.dc else "",
        f"{casting.to_hit:+d} to hit" if casting.to_hit is not None and body.rolls_to_hit else "",
        f"as a {str(casting.takes).replace('-', ' ')}" if casting.takes else "",
    ]
    said = [", ".join(filter(None, numbers)), *(f"{group}: {', '.join(names)}" for group, names in groups.items())]
    return " ".join([*(f"{part[0].upper()}{part[1:]}." for part in said if part), casting.text]).strip()


def _figures(body: Character, stats: Iterable[str]) -> tuple[Figure, ...]:
    return tuple(figure(body, stat) for stat in stats)
