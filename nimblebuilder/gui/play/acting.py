"""From a click on a use to a step of play: what must be asked first, and the other ways to do it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from nimblebuilder.gui.play import copying
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.faces import numbers_of, situation_in_words, usual_options
from nimblebuilder.gui.play.form_dialog import ask_form
from nimblebuilder.gui.play.picking import ask_pick
from nimblebuilder.gui.play.slots_dialog import ask_slots
from nimblebuilder.gui.rulebook.window import show_rulebook
from nimblebuilder.gui.widgets.controls import literal
from nimblebuilder.model.words import CORE_KINDS, Tag, UseStat
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.play import effects, paying, regaining, using
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.turn import FOOT_STEP
from nimblebuilder.play.using import UseOptions
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import Subject, Words, cell

MAX_FEET = 120


def take(parent: QWidget, controller: PlayController, use: Use, options: UseOptions | None = None) -> None:
    """One click does it, unless there is something that only the player can say."""
    session, options = controller.session, options or usual_options(use)
    if options.weapon and options.weapon in session.character.alternatives_to(use):
        use, options = options.weapon, replace(options, weapon=None)
    character, planned = session.character, using.plan(session, use, options)
    rule = using.slot_rule(character, use)
    undecided = len(effects.started_by(character, use)) > 1 and not (options.effect or options.on_another)
    if undecided or (rule and rule.rule.prices and not options.slots):
        offer_ways(parent, controller, use, QCursor.pos(), options)
        return
    shaping = next((effect for effect in effects.started_by(character, use) if effect.switch.form), None)
    if shaping and not (options.form or options.on_another or planned.step.refused):
        go_on, form = ask_form(parent, character, shaping, for_others=shaping.switch.falls_on == "anyone")
        if not go_on:
            return
        options = replace(options, form=form, on_another=form is None)
    effect = options.effect or next(iter(effects.started_by(character, use)), None)
    if effect and not (options.on_another or planned.step.refused):
        if (pick := ask_pick(parent, character, effect)) is None:
            return
        options = replace(options, pick=pick)
    if rule and not rule.rule.prices and not planned.step.refused and regaining.spent_slots(session, rule):
        if not (slots := ask_slots(parent, session, rule)):
            return
        options = replace(options, slots=slots)
    if planned.payment and (cost := planned.payment.open_cost) and not planned.step.refused:
        left = session.left(cost.pool)
        amount, given = QInputDialog.getInt(parent, use.name, f"How much will you spend? You have {left}.", 1, 1, left)
        if not given:
            return
        options = replace(options, payment=planned.payment.with_amount(amount))
    options = replace(options, stacks=controller.stacks, extra=controller.extra)
    step = partial(using.use_it, use=use, roller=controller.roller)
    controller.do(use.name, partial(step, options=options), partial(step, options=replace(options, overrule=True)))


def take_or_choose(parent: QWidget, controller: PlayController, use: Use) -> None:
    """Asks which slot, if more than one would do."""
    session = controller.session
    if sum(not paying.shortfall(session, use, payment) for payment in paying.payments(session, use)) > 1:
        offer_ways(parent, controller, use, QCursor.pos())
    else:
        take(parent, controller, use)


def _other_ways(session: PlaySession, use: Use, options: UseOptions) -> list[tuple[str, UseOptions]]:
    """The menu of a tile: other slots or payments, a ritual, both hands and the like, each with its words."""
    character, found = session.character, []
    started, rule = effects.started_by(character, use), using.slot_rule(character, use)
    if rule and rule.rule.prices:
        found += [
            (f"Buy a level {level} slot for {price}", replace(options, slots=(level,)))
            for level, price in enumerate(rule.rule.prices, 1)
        ]
        sold = (pool.level for pool in session.pools(PoolKind.SLOTS) if session.left(pool))
        return found + [
            (f"Turn a level {level} slot into {level}", replace(options, slots=(-level,))) for level in sold
        ]
    if len(payments := paying.payments(session, use)) > 1 and not options.payment:
        for payment in payments:
            left = [
                f"you have {session.left(cost.pool)}" if payment.level else f"{session.left(cost.pool)} left"
                for cost in payment.costs[:1]
            ]
            found.append((": ".join([payment.label or "As usual", *left]), replace(options, payment=payment)))
    if len(started) > 1:
        found += [(effect.name, replace(options, effect=effect)) for effect in started]
    if (
        any(effect.switch.falls_on == "anyone" for effect in started)
        or len(started) > 1
        or using.gives_hp(character, use)
    ):
        found.append(("On someone else", replace(options, on_another=True)))
    if len(weapons := using.weapons_for(character, use)) > 1:
        found += [(f"With {(weapon.weapon or weapon).name}", replace(options, weapon=weapon)) for weapon in weapons]
    for other in character.alternatives_to(use):
        found.append(
            (
                f"With {(other.weapon or other).name}: {using.in_situations(other, options).damage}",
                replace(options, weapon=other),
            )
        )
    found += _situations(next(iter(weapons), use), options)
    if use.two_handed:
        found += _in_both_hands(use.two_handed, replace(options, both_hands=True))
    if use.strikes > 1 and Tag.ATTACK_ROLL in use.tags and use.entry.gear.weapon:
        found.append(("Only one attack", replace(options, strikes=1)))
    if use.takes.type == ActionType.MOVE and use.find(UseStat.FEET):
        most = min(MAX_FEET, session.cache.allowance.feet or 0)
        found += [(f"{feet} ft", replace(options, feet=feet)) for feet in range(FOOT_STEP, most + 1, FOOT_STEP)]
    return found


def _in_both_hands(use: Use, options: UseOptions) -> list[tuple[str, UseOptions]]:
    ways = [("In both hands", options)]
    if any(each.is_a_target for each in use.situations):
        ways.append(("In both hands, against someone else", replace(options, situations=())))
    return [(f"{words}: {using.in_situations(use, way).damage}", way) for words, way in ways]


def _situations(use: Use, options: UseOptions) -> list[tuple[str, UseOptions]]:
    """A click is aimed at the targets of the character's effects."""
    targets = tuple(each for each in use.situations if each.is_a_target)
    found = [("Against someone else", replace(options, situations=()))] if targets else []
    for each in use.situations:
        if not each.is_a_target or len(targets) > 1:
            cases = (each,) if each.is_a_target else (*targets, each)
            found.append((situation_in_words(each), replace(options, situations=cases)))
    return found


def _menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setFont(parent.font())
    return menu


def offer_steps(parent: QWidget, steps: Sequence[tuple[str, Callable[[], object]]], place: QPoint) -> None:
    menu = _menu(parent)
    for text, step in steps:
        menu.addAction(literal(text), step)
    menu.popup(place)


def offer_ways(
    parent: QWidget, controller: PlayController, use: Use, place: QPoint, options: UseOptions | None = None
) -> None:
    menu = _menu(parent)
    for text, other in _other_ways(controller.session, use, options or usual_options(use)):
        menu.addAction(literal(text), partial(take, parent, controller, use, other))
    menu.addSeparator()
    for text, copy in copying.of_a_use(controller, use):
        menu.addAction(literal(text), copy)
    menu.addAction("Read it", partial(_read, parent, controller.session, use))
    menu.popup(place)


def _read(parent: QWidget, session: PlaySession, use: Use) -> None:
    character, numbers = session.character, numbers_of(session, use)
    if use.entry.kind in CORE_KINDS:
        article = Article((), Subject.ACTION, use.name, paragraphs=[*map(cell, [use.summary, *numbers])])
    else:
        article = article_of(character, use.belongs_to)
        article.paragraphs += [(Words("For you, now", "title"),), *map(cell, numbers)] if numbers else []
    show_rulebook(parent, character, article)
