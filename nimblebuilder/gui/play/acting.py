"""From a click on a use to a step of play: what must be asked first, and the other ways to do it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from nimblebuilder.gui.play.faces import numbers_of, usual_wish
from nimblebuilder.gui.play.form_dialog import ask_form
from nimblebuilder.gui.play.session import Session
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


def take(parent: QWidget, session: Session, use: Use, wish: UseOptions | None = None) -> None:
    """One click does it, unless there is something that only the player can say."""
    table, wish = session.table, wish or usual_wish(use)
    if wish.weapon and wish.weapon in table.character.alternatives_to(use):
        use, wish = wish.weapon, replace(wish, weapon=None)
    character, planned = table.character, using.plan(table, use, wish)
    rule = using.slot_rule(character, use)
    undecided = len(effects.started_by(character, use)) > 1 and not (wish.effect or wish.on_another)
    if undecided or (rule and rule.rule.prices and not wish.slots):
        offer_ways(parent, session, use, QCursor.pos(), wish)
        return
    shaping = next((effect for effect in effects.started_by(character, use) if effect.switch.form), None)
    if shaping and not (wish.form or wish.on_another or planned.step.refused):
        go_on, form = ask_form(parent, character, shaping, for_others=shaping.switch.falls_on == "anyone")
        if not go_on:
            return
        wish = replace(wish, form=form, on_another=form is None)
    if rule and not rule.rule.prices and not planned.step.refused and regaining.spent_slots(table, rule):
        if not (slots := ask_slots(parent, table, rule)):
            return
        wish = replace(wish, slots=slots)
    if planned.way and (cost := planned.way.open_cost) and not planned.step.refused:
        left = table.left(cost.pool)
        amount, given = QInputDialog.getInt(parent, use.name, f"How much will you spend? You have {left}.", 1, 1, left)
        if not given:
            return
        wish = replace(wish, way=planned.way.with_amount(amount))
    wish = replace(wish, stacks=session.stacks, extra=session.extra)
    step = partial(using.use_it, use=use, roller=session.roller)
    session.do(use.name, partial(step, wish=wish), partial(step, wish=replace(wish, overrule=True)))


def take_or_choose(parent: QWidget, session: Session, use: Use) -> None:
    """Asks which slot, if more than one would do."""
    table = session.table
    if sum(not paying.shortfall(table, use, way) for way in paying.ways(table, use)) > 1:
        offer_ways(parent, session, use, QCursor.pos())
    else:
        take(parent, session, use)


def _other_ways(table: PlaySession, use: Use, wish: UseOptions) -> list[tuple[str, UseOptions]]:
    character, found = table.character, []
    started, rule = effects.started_by(character, use), using.slot_rule(character, use)
    if rule and rule.rule.prices:
        found += [
            (f"Buy a level {level} slot for {price}", replace(wish, slots=(level,)))
            for level, price in enumerate(rule.rule.prices, 1)
        ]
        sold = (pool.level for pool in table.pools(PoolKind.SLOTS) if table.left(pool))
        return found + [(f"Turn a level {level} slot into {level}", replace(wish, slots=(-level,))) for level in sold]
    if len(ways := paying.ways(table, use)) > 1 and not wish.way:
        for way in ways:
            left = [
                f"you have {table.left(cost.pool)}" if way.level else f"{table.left(cost.pool)} left"
                for cost in way.costs[:1]
            ]
            found.append((": ".join([way.label or "As usual", *left]), replace(wish, way=way)))
    if len(started) > 1:
        found += [(effect.name, replace(wish, effect=effect)) for effect in started]
    if (
        any(effect.switch.falls_on == "anyone" for effect in started)
        or len(started) > 1
        or using.gives_hp(character, use)
    ):
        found.append(("On someone else", replace(wish, on_another=True)))
    if len(weapons := using.weapons_for(character, use)) > 1:
        found += [(f"With {(weapon.weapon or weapon).name}", replace(wish, weapon=weapon)) for weapon in weapons]
    for other in character.alternatives_to(use):
        found.append((f"With {(other.weapon or other).name}: {other.damage}", replace(wish, weapon=other)))
    if use.two_handed:
        found.append((f"In both hands: {use.two_handed.damage}", replace(wish, both_hands=True)))
    if use.strikes > 1 and Tag.ATTACK_ROLL in use.tags and use.entry.gear.weapon:
        found.append(("Only one attack", replace(wish, strikes=1)))
    if use.takes.type == ActionType.MOVE and use.find(UseStat.FEET):
        most = min(MAX_FEET, table.player.allowance.feet or 0)
        found += [(f"{feet} ft", replace(wish, feet=feet)) for feet in range(FOOT_STEP, most + 1, FOOT_STEP)]
    return found


def offer_ways(parent: QWidget, session: Session, use: Use, place: QPoint, wish: UseOptions | None = None) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setFont(parent.font())
    for text, other in _other_ways(session.table, use, wish or usual_wish(use)):
        menu.addAction(literal(text), partial(take, parent, session, use, other))
    menu.addSeparator()
    menu.addAction("Read it", partial(_read, parent, session.table, use))
    menu.popup(place)


def _read(parent: QWidget, table: PlaySession, use: Use) -> None:
    character, numbers = table.character, numbers_of(table, use)
    if use.entry.kind in CORE_KINDS:
        article = Article((), Subject.ACTION, use.name, paragraphs=[*map(cell, [use.summary, *numbers])])
    else:
        article = article_of(character, use.belongs_to)
        article.paragraphs += [(Words("For you, now", "title"),), *map(cell, numbers)] if numbers else []
    show_rulebook(parent, character, article)
