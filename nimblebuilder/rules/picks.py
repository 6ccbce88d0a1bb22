"""What an effect or a feature is put on: one of the character's items, a skill, an option, or a target."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from nimblebuilder.model.entry import Asks, Entry
from nimblebuilder.model.rules import Reword, Rule
from nimblebuilder.model.words import PICK, Kind, Tag
from nimblebuilder.notation.dice import DiceError, parse_dice
from nimblebuilder.notation.tags import Filter, tag_filter
from nimblebuilder.rules.queries import tags_of
from nimblebuilder.rules.records import Carried, Held
from nimblebuilder.rules.state import State


def fitting_items(state: State, wanted: Filter | None) -> list[Entry]:
    """The carried items that match, the best first: in hand, magic, and then by their dice."""
    found = [item for item in state.items.values() if wanted and wanted.matches(tags_of(state, item.entry))]
    return [item.entry for item in sorted(found, key=_worth, reverse=True)]


def likeliest_items(state: State, wanted: Filter | None, owner: Held) -> list[Entry]:
    """First those of a kind that the feature's other picks name, such as a weapon that it trains its holder in."""
    named = {held.entry.id for held in state.held if held.choice and held.choice.owner.entry is owner.entry}
    return sorted(fitting_items(state, wanted), key=lambda entry: named.isdisjoint(entry.tags))


def _worth(item: Carried) -> tuple[bool, bool, int]:
    weapon = item.entry.gear.weapon
    try:
        dice = parse_dice(str(weapon.damage)) if weapon else None
    except DiceError:  # it has a formula in it, or no damage
        dice = None
    return item.equipped > 0, Tag.MAGIC in item.entry.tags, dice.lowest + dice.highest if dice else 0


def on_offer(state: State, asks: Asks) -> list[Entry]:
    return state.catalog.select(asks.options) if asks.options else fitting_items(state, asks.carried)


def put_on(state: State, effect: Held, pick: str) -> Entry | None:
    """Tag what the effect is on, or return the option that it gives. With no pick, it is on all that it could be."""
    asks = effect.entry.switch.asks
    if asks is None or asks.for_a_target:
        return None
    picked = state.get(pick) if pick else None
    if picked and picked.kind == Kind.OPTION:
        return picked
    if pick and picked is None:
        return None
    entries = [picked] if picked else on_offer(state, asks)
    for entry in entries if asks.tag else ():
        own = entry.key if entry.kind == Kind.ITEM else entry.id
        state.add_rule(Reword(tags=(asks.tag,), applies_to=tag_filter(own)), effect)
        state.item_tags[entry.key].add(asks.tag)
    return None


def aimed(rules: Sequence[Rule], target: str) -> list[Rule]:
    """An effect's rules, with its target's name in them. With no target, they act on every roll."""
    return [
        structs.replace(rule, only=rule.only.replace(PICK, target) if target else "") if PICK in rule.only else rule
        for rule in rules
    ]
