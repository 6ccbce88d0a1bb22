"""Every way to make a new build from an old one. An edit takes a character and gives the next build."""

from nimblebuilder.editing.abilities import place_score, roll_first, set_method
from nimblebuilder.editing.choices import answer, answers, pick, unpick
from nimblebuilder.editing.equipment import add_item, change_item, set_coins
from nimblebuilder.editing.extras import add_extra, extras_on_offer, remove_extra
from nimblebuilder.editing.inventions import hand_over
from nimblebuilder.editing.levels import add_level, remove_level, roll_hit_points, set_class, set_level, set_roll
from nimblebuilder.editing.variants import set_edition, set_module, set_variant

__all__ = [
    "add_extra",
    "add_item",
    "add_level",
    "answer",
    "answers",
    "change_item",
    "extras_on_offer",
    "hand_over",
    "pick",
    "place_score",
    "remove_extra",
    "remove_level",
    "roll_first",
    "roll_hit_points",
    "set_class",
    "set_coins",
    "set_edition",
    "set_level",
    "set_method",
    "set_module",
    "set_roll",
    "set_variant",
    "unpick",
]
