"""What a use costs, and the boxes that count its uses."""

from __future__ import annotations

from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.notation.timing import ActionType, Period
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Resource
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import Badge, Blank, Cell, Pips, cell, quiet, strong

MAX_PIPS = 20
ACTION_BADGES = {
    ActionType.ATTACK: Badge("Action", "solid"),
    ActionType.ACTION: Badge("Action", "solid"),
    ActionType.BONUS: Badge("Bonus", "outline"),
    ActionType.REACTION: Badge("React", "shaded"),
    ActionType.FREE: Badge("Free", "plain"),
    ActionType.MOVE: Badge("Move", "plain"),
}
_PERIODS: dict[Period | None, str] = {Period.DAWN: "day"}


def cost_badge(character: Character, use: Use) -> Badge | None:
    """In the variant's own unit. A game with no action types has no costs."""
    budget, cost, feet = character.budget, use.find(UseStat.COST), use.find(UseStat.FEET)
    if feet and not cost:
        return Badge(f"{feet} ft", "shaded")
    if budget and cost is not None:
        heavy = cost * 2 >= character.stats.get(budget.stat)
        return Badge(
            f"{cost} {budget.unit}{use.mark(UseStat.COST)}", "solid" if heavy else "outline" if cost else "plain"
        )
    if use.takes.type is None:
        return Badge(str(use.takes.time)[:40], "plain")
    return ACTION_BADGES[use.takes.type] if any(Tag.REACTION in action.tags for action in character.actions) else None


def spent_of(character: Character, key: str) -> int:
    """Nothing, unless the sheet is as played."""
    return max(0, character.build.play.spent.get(key, 0)) if character.played else 0


def boxes_for(character: Character, key: str, name: str, count: int, pool: bool = False) -> Cell:
    spent = min(count, spent_of(character, key))
    if pool or count > MAX_PIPS:
        return cell(strong(str(count - spent) if spent else ""), Blank(name, key=key), strong(f"/ {count}"))
    return (Pips(count, name, spent, key),)


def tracker(character: Character, resource: Resource) -> Cell:
    boxes = boxes_for(character, resource.key, resource.name, resource.uses, resource.pool)
    return cell(*boxes, quiet(_when_regained(resource)))


def _when_regained(resource: Resource) -> str:
    if (per := resource.per) is None:
        return ""
    words = str(per).replace("-rest", " rest")
    if resource.pool or per.regains or per.on_roll or per.after or per.period == Period.NEVER or not words[0].isalpha():
        return words
    return f"per {_PERIODS.get(per.period, words)}"
