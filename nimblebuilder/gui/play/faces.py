"""What a tile says about a use, a check or an effect, and how it explains its numbers."""

from __future__ import annotations

from nimblebuilder.gui.documents.page import explained
from nimblebuilder.gui.play.stacks import stacks_in_words
from nimblebuilder.gui.play.tiles import Face
from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.notation.text import listed
from nimblebuilder.play import effects, paying
from nimblebuilder.play.dice.checks import Check, net_stacks
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.using import Plan, UseOptions, in_situations, own_stacks, plan, weapons_for
from nimblebuilder.rules.marks import unapplied_of
from nimblebuilder.rules.records import Situation
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import signed
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.sheet.content.rows import as_an_opening
from nimblebuilder.snapshot import uses

LONGEST_SUMMARY = 120  # characters: past that, a tile has the gist


def cost_of(session: PlaySession, planned: Plan) -> str:
    badge = cost_badge(uses.cost_of(session.character, planned.now))
    return badge.text if badge else ""


def _count(session: PlaySession, use: Use, planned: Plan) -> str:
    payment, character = planned.payment, session.character
    item = (payment and payment.used_up) or paying.ammunition(session, use)[1]
    if item and (carried := character.carried(item)):
        return f"×{carried.quantity}"
    if payment and payment.slot and payment.slot.level != use.level:
        return f"level {payment.slot.level}"
    limited = next((cost.pool for cost in payment.costs if not cost.pool.is_slots), None) if payment else None
    if limited:
        return f"{session.left(limited)}/{limited.size}"
    return "ritual" if payment and payment.ritual else ""


def situation_in_words(situation: Situation) -> str:
    return f"{as_an_opening(situation.words)} ({situation.source.name})"


def usual_options(use: Use) -> UseOptions:
    """Whoever starts what takes minutes is in no fight."""
    return UseOptions(untimed=use.takes.type is None)


def use_face(session: PlaySession, use: Use) -> Face:
    """What a use's tile says at this point of the turn."""
    planned = plan(session, use, usual_options(use))
    now, step = planned.now, planned.step
    weapon = next(iter(weapons_for(session.character, use)), None)
    stacks = net_stacks(weapon, own_stacks(now)) if weapon else net_stacks(now)
    warning = stacks_in_words(stacks) if weapon or Tag.ATTACK_ROLL in now.tags or step.disadvantage else ""
    if warning and step.disadvantage > (use.find(UseStat.DISADVANTAGE) or 0):
        warning = f"Rushed: {warning.lower()}"
    if step.target_advantage:
        warning = f"Rushed: targets save with {step.target_advantage + 1} d20s"
    on = session.concentration is use.entry and not use.action
    on = on or any(use.starts(effect) for effect in session.character.switched_on)
    wants_gist = use.entry.woken or len(now.summary) > LONGEST_SUMMARY
    text = (as_an_opening(now.gist.text) if wants_gist else "") or now.summary or now.range
    text = (
        f"With {use.weapon.name}. {text}"
        if use.weapon and not use.weapon.action and use.weapon.name not in text
        else text
    )
    if use.entry.gear.weapon and now.range not in text:
        text = f"{now.range}, {text}"
    targets = [each.words for each in (weapon or use).situations if each.is_a_target]
    text = f"{as_an_opening(listed([*dict.fromkeys(targets)]))}. {text}" if targets else text
    return Face(
        cost_of(session, planned),
        uses.figures(session.character, in_situations(weapon, UseOptions()), once=True)
        if weapon
        else uses.figures(session.character, now),
        text,
        _count(session, use, planned),
        "" if step.refused else warning,
        bool(step.refused),
        on,
    )


def _with_dice(use: Use, stat: str) -> str:
    dice = [
        f"{more.as_added[:1].replace('-', '−')} {name} {more.as_added[1:]}" for name, more in use.dice_sources(stat)
    ]
    return " ".join([explained(use.explain(stat)), *dice]).strip().removeprefix("+ ")


def _stack_lines(use: Use) -> list[str]:
    named = (
        ("Advantage", UseStat.ROLL_ADVANTAGE),
        ("Disadvantage", UseStat.DISADVANTAGE),
        ("It fails", UseStat.ROLL_FAILS),
    )
    return [f"{name}: {', '.join(part.label for part in use.explain(stat))}" for name, stat in named if use.find(stat)]


def explain_use(session: PlaySession, use: Use) -> str:
    now, spell = plan(session, use, usual_options(use)).now, use.entry.spell
    facts = [now.range, "concentration" if Tag.CONCENTRATION in now.tags else "", str(spell.duration or ""), *use.notes]
    return "\n".join(filter(None, [use.name, " · ".join(filter(None, facts)), now.summary, *numbers_of(session, use)]))


def numbers_of(session: PlaySession, use: Use) -> list[str]:
    planned = plan(session, use, usual_options(use))
    now = planned.now
    numbers = {
        "To hit": _with_dice(now, UseStat.TO_HIT) if now.to_hit is not None else "",
        "Added to damage": _with_dice(now, UseStat.DAMAGE) if now.damage else "",
        f"DC {now.find(UseStat.DC)}": explained(now.explain(UseStat.DC)) if now.effect.save else "",
        "Spends": planned.payment.label if planned.payment else "",
        "Starts": ", ".join(effect.name for effect in effects.started_by(session.character, use)),
        "Not in the numbers": " ".join(unapplied_of(session.character, use.entry)),
        "Not now": planned.step.refused,
    }
    return [*_stack_lines(now), *(f"{name}: {words}" for name, words in numbers.items() if words)]


def check_face(session: PlaySession, check: Check) -> Face:
    character = session.character
    context = check.roll_context(character)
    added, stacks = context.added_to(UseStat.ROLL_BONUS), net_stacks(context)
    number = character.stats.get(check.stat) + added.flat
    badge = str(number) if character.variant.dice.under else signed(number)
    if context.find(UseStat.ROLL_FAILS):
        warning = "fails"
    elif stacks > 0:
        warning = "adv."
    elif stacks:
        warning = "disadv."
    else:
        warning = ""
    badge += context.dice_for(UseStat.ROLL_BONUS).as_added
    return Face(f"{badge} ▾" if context.situations else badge, warning=warning)


def explain_check(session: PlaySession, check: Check) -> str:
    context = check.roll_context(session.character)
    parts = explained(session.character.stats.explain(check.stat))
    lines = [check.name, parts, _with_dice(context, UseStat.ROLL_BONUS), *_stack_lines(context)]
    return "\n".join(filter(None, [*lines, *map(situation_in_words, context.situations)]))
