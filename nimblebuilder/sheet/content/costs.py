"""What a use costs, as a badge, and the boxes that count its uses."""

from __future__ import annotations

from nimblebuilder.builds.boxes import BoxKey, BoxKind
from nimblebuilder.notation.timing import ActionType, Period, Recharge
from nimblebuilder.sheet.content.blocks import Badge, Blank, Cell, Pips, cell, quiet, strong
from nimblebuilder.snapshot.trackers import Tracker
from nimblebuilder.snapshot.uses import UseCost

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


def cost_badge(cost: UseCost) -> Badge | None:
    """The badge that shows a cost. In the variant's own unit. A game with no action types has no costs."""
    if cost.feet and not cost.amount:
        return Badge(f"{cost.feet} ft", "shaded")
    if cost.unit and cost.amount is not None:
        text = f"{cost.amount} {cost.unit}{'*' if cost.is_set_by_hand else ''}"
        if cost.is_heavy:
            return Badge(text, "solid")
        return Badge(text, "outline" if cost.amount else "plain")
    if cost.takes.type is None:
        return Badge(str(cost.takes.time)[:40], "plain")
    return ACTION_BADGES[cost.takes.type] if cost.game_has_action_types else None


def box_key(tracker: Tracker) -> BoxKey:
    return BoxKey(BoxKind.POOL, tracker.key)


def boxes_for(tracker: Tracker) -> Cell:
    """Circles to tick or, for an amount or for too many, a line to write on."""
    if tracker.is_pool or tracker.size > MAX_PIPS:
        left = str(tracker.left) if tracker.spent else ""
        return cell(strong(left), Blank(tracker.name, key=box_key(tracker)), strong(f"/ {tracker.size}"))
    return (Pips(tracker.size, tracker.name, tracker.spent, box_key(tracker)),)


def limited_uses(tracker: Tracker) -> Cell:
    """The boxes, and when they come back."""
    return cell(*boxes_for(tracker), quiet(when_regained(tracker.per, tracker.is_pool) if tracker.per else ""))


def when_regained(per: Recharge, is_pool: bool) -> str:
    words = str(per).replace("-rest", " rest")
    if per.on_short_rest:
        return f"per {words.partition(';')[0]}, +{per.on_short_rest} per short rest"
    if is_pool or per.regains or per.on_roll or per.after or per.period == Period.NEVER or not words[0].isalpha():
        return words
    return f"per {_PERIODS.get(per.period, words)}"
