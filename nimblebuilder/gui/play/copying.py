"""Copy a roll for the chat of a virtual tabletop."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication

from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.faces import usual_options
from nimblebuilder.play import following, using
from nimblebuilder.play.dice import chat
from nimblebuilder.play.dice.chat import Tabletop
from nimblebuilder.play.dice.checks import Check
from nimblebuilder.rules.uses import Use

MenuSteps = list[tuple[str, Callable[[], object]]]


def _for_each_tabletop(what: str, formula: Callable[[Tabletop], str]) -> MenuSteps:
    texts = {tabletop: formula(tabletop) for tabletop in Tabletop}
    copy = QApplication.clipboard().setText
    return [(f"Copy {what} for {tabletop}", partial(copy, text)) for tabletop, text in texts.items() if text]


def of_a_use(controller: PlayController, use: Use) -> MenuSteps:
    """As a click would roll it now, and then what could be added to its hit."""
    session, stacks = controller.session, controller.stacks
    now = using.plan(session, use, usual_options(use)).now
    if weapon := next(iter(using.weapons_for(session.character, use)), None):
        now, stacks = weapon, stacks + using.own_stacks(now)
    steps = _for_each_tabletop("the roll", partial(chat.use_formula, now, own_stacks=stacks))
    for each in following.free_additions(session, now):
        steps += _for_each_tabletop(each.name, partial(chat.dice_formula, each.name, each.dice))
    return steps


def of_a_check(controller: PlayController, check: Check) -> MenuSteps:
    character = controller.session.character
    formula = partial(chat.check_formula, character, check, own_stacks=controller.stacks, extra=controller.extra)
    return _for_each_tabletop("the roll", formula)
