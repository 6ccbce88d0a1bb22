"""One attack, action or spell: what it costs, and what is rolled."""

from __future__ import annotations

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag, UseStat
from nimblebuilder.notation.costs import Spend
from nimblebuilder.notation.dice import Dice
from nimblebuilder.notation.timing import Takes
from nimblebuilder.play.pools import uses_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.gists import Gist
from nimblebuilder.rules.uses import Use
from nimblebuilder.snapshot.trackers import Tracker, pool_tracker, tracker_of

_OVERRIDABLE = (UseStat.TO_HIT, UseStat.DAMAGE, UseStat.DIE, UseStat.DC)


class UseCost(Struct, frozen=True):
    """What a use takes from a turn. `unit`, such as "AP", is empty in a game that has no budget for a turn."""

    takes: Takes
    amount: int | None
    unit: str
    feet: int | None  # of movement
    is_heavy: bool  # half of the turn, or more
    is_set_by_hand: bool
    game_has_action_types: bool


class SaveFacts(Struct, frozen=True):
    """The save that a target makes. `ability` is an id, and `label` its short name."""

    ability: str
    label: str
    dc: int | None


class UseFacts(Struct, frozen=True, eq=False, kw_only=True):
    """The numbers of one use. `name` and `summary` are in the variant's words."""

    key: str
    name: str
    entry: Entry  # the weapon, spell or feature that gives it
    belongs_to: Entry  # whose limited uses go with it: most often the same
    is_action: bool  # an "action" rule gives it, so it is not the weapon or the spell itself
    stands_for_entry: bool  # it has the name of the feature or item that it belongs to
    tags: frozenset[str]
    level: int | None
    cost: UseCost
    range: str
    to_hit: int | None
    ability: str  # an id, if it names one. Otherwise rules give the `modifier`.
    modifier: int
    save: SaveFacts | None
    damage: Dice | None
    damage_type: str
    heal: Dice | None
    other_dice: Dice | None
    strikes: int
    includes: tuple[str, ...]  # the features whose bonuses its dice have in them already
    set_by_hand: frozenset[UseStat]
    summary: str
    gist: Gist
    notes: tuple[str, ...]
    spends: Spend | None
    weapon: UseFacts | None  # the attack that an action is made with
    giver: Entry
    charges: int | None  # of the item that gives it
    tracker: Tracker | None
    draws_on: Tracker | None  # the uses of another entry, which it `spends`

    @property
    def takes(self) -> Takes:
        return self.cost.takes

    def mark(self, *stats: UseStat) -> str:
        """An asterisk, if the player has set any of these by hand."""
        return "*" if self.set_by_hand.intersection(stats) else ""


def cost_of(character: Character, use: Use) -> UseCost:
    budget, amount = character.budget, use.find(UseStat.COST)
    is_heavy = budget is not None and amount is not None and amount * 2 >= character.stats.get(budget.stat)
    return UseCost(
        use.takes,
        amount,
        budget.unit if budget else "",
        use.find(UseStat.FEET),
        is_heavy,
        use.is_overridden(UseStat.COST),
        character.remembering(_has_action_types),
    )


def _has_action_types(character: Character) -> bool:
    """A game that sorts actions into types gives everyone a reaction."""
    return any(Tag.REACTION in action.tags for action in character.actions)


def use_facts(character: Character, use: Use) -> UseFacts:
    owner, charges, ability = use.belongs_to, use.held.how.charges, use.effect.save
    is_cast_from_item = charges is not None and not use.action
    has_its_name = owner.kind != Kind.SPELL and owner.name in (use.name, use.written_name)
    if is_cast_from_item:
        tracker = tracker_of(character, use.held.giver, use.written_name)
    else:
        tracker = tracker_of(character, owner, use.name, use.written_name)
    return UseFacts(
        key=use.key,
        name=use.name,
        entry=use.entry,
        belongs_to=owner,
        is_action=use.action is not None,
        stands_for_entry=has_its_name and not is_cast_from_item,
        tags=use.tags,
        level=use.level,
        cost=cost_of(character, use),
        range=use.range,
        to_hit=use.to_hit,
        ability=use.effect.ability or "",
        modifier=use.find(UseStat.MOD) or 0,
        save=SaveFacts(ability, character.stats.label(ability), use.find(UseStat.DC)) if ability else None,
        damage=use.damage,
        damage_type=use.damage_type,
        heal=use.heal,
        other_dice=use.other_dice,
        strikes=use.strikes,
        includes=tuple(use.included),
        set_by_hand=frozenset(filter(use.is_overridden, _OVERRIDABLE)),
        summary=use.summary,
        gist=use.gist,
        notes=use.notes,
        spends=use.spends,
        weapon=use_facts(character, use.weapon) if use.weapon else None,
        giver=use.held.giver,
        charges=charges,
        tracker=tracker,
        draws_on=pool_tracker(character, uses_of(shared)) if (shared := character.pays_for(use)) else None,
    )


def figures(character: Character, use: Use, once: bool = False) -> str:
    """What is rolled, in a few words."""
    times = f" ×{use.strikes}" if use.strikes > 1 and not once else ""
    save = character.entry(use.effect.save) if use.effect.save else None
    to_hit = f"{use.to_hit or 0:+d}".replace("-", "−")
    parts = [
        "" if use.to_hit is None else f"{to_hit}{use.dice_for(UseStat.TO_HIT).as_added} to hit",
        f"DC {use.find(UseStat.DC)} {save.short_name}" if save and use.find(UseStat.DC) else "",
        f"{use.damage} {use.damage_type or 'damage'}{times}" if use.damage else "",
        f"heals {use.heal}" if use.heal else "",
        f"rolls {use.other_dice}" if use.other_dice else "",
    ]
    return " · ".join(filter(None, parts))
