"""Rolls as formulas for the chat of a virtual tabletop. What a formula cannot do exactly, its words say."""

from __future__ import annotations

import re
from enum import StrEnum

from nimblebuilder.model.words import UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.play.dice.checks import Check, check_dice, net_stacks
from nimblebuilder.play.dice.odds import crit_extra, primary_dice
from nimblebuilder.play.dice.weights import NO_REROLLS, Rerolls
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use


class Tabletop(StrEnum):
    """Each value is its name."""

    ROLL20 = "Roll20"
    FOUNDRY = "Foundry"

    @property
    def explodes(self) -> str:
        return "!" if self == Tabletop.ROLL20 else "x"

    def rerolls(self, up_to: int) -> str:
        """Once, if the die shows that or less."""
        return "" if not up_to else f"ro<{up_to}" if self == Tabletop.ROLL20 else f"r<={up_to}"

    def line(self, formula: str, *words: str) -> str:
        """No name can add a roll, a macro or a command. Roll20 would read bare words as more of the formula."""
        said = " ".join(re.sub(r"[^\w ,.:;+'-]", " ", ". ".join(filter(None, words))).split())
        return f"/r {formula} [{said}]" if self == Tabletop.ROLL20 else f"/r {formula} # {said}"


def _added(dice: Dice) -> str:
    return dice.as_added.replace("+", " + ").replace("-", " - ")


def _after_the_first(dice: Dice) -> str:
    return _added(Dice(dice.groups[1:], dice.flat, dice.less))


def _damage(dice: Dice, rerolls: Rerolls, tabletop: Tabletop) -> str:
    if not dice.groups:
        return str(dice)
    count, sides = dice.groups[0]
    least = f"min{rerolls.at_least}" if rerolls.at_least and tabletop == Tabletop.FOUNDRY else ""
    return f"{count}d{sides}{tabletop.rerolls(rerolls.up_to)}{least}{_after_the_first(dice)}"


def _by_hand(rerolls: Rerolls, tabletop: Tabletop, is_primary: bool = False) -> list[str]:
    raises = rerolls.at_least and (is_primary or tabletop == Tabletop.ROLL20)
    return [
        "A 1 on the Primary Die is rolled again" if is_primary and rerolls.ones else "",
        f"On a hit, roll dice of {rerolls.up_to} or less again" if is_primary and rerolls.up_to else "",
        f"Count dice under {rerolls.at_least} as {rerolls.at_least}" if raises else "",
        "You may roll the damage twice" if rerolls.twice else "",
    ]


def primary_formula(use: Use, stacks: int, tabletop: Tabletop) -> tuple[str, list[str]]:
    """And what the player must know to read it.

    With stacks, which die is primary is known only once they have fallen. Only Foundry can explode it then, and only
    if it is the one die that is kept.
    """
    dice, crits, extra = primary_dice(use), bool(use.find(UseStat.CRITS)), crit_extra(use)
    count, sides = dice.groups[0]
    explodes = tabletop.explodes if crits else ""
    notes = [f"The first die{' that is kept' * bool(stacks)} misses on 1"]
    if not stacks:
        own = f"1d{sides}{explodes}" + (f" + {count - 1}d{sides}" if count > 1 else "")
    else:
        own = f"{count + abs(stacks)}d{sides}{'kh' if stacks > 0 else 'kl'}{count}"
        if count == 1 and tabletop == Tabletop.FOUNDRY:
            own += explodes
        elif crits:
            notes.append(f"On {sides}, add an exploding d{sides}")
    notes += [f"A crit adds {extra}"] if crits and extra != Dice() else []
    return own + _after_the_first(dice), [*notes, *_by_hand(Rerolls.of(use), tabletop, is_primary=True)]


def _d20(dice: Dice, stacks: int, rerolls_ones: bool, tabletop: Tabletop) -> str:
    """The better of two for advantage, where `stacks` is above 0."""
    (count, sides), keep = dice.groups[0], "kh1" if stacks > 0 else "kl1"
    if count > 1 or dice.groups[1:]:
        return f"{{{dice}, {dice}}}{keep}" if stacks else str(dice)
    first = f"{1 + abs(stacks)}d{sides}{tabletop.rerolls(int(rerolls_ones))}"
    return f"{first}{keep if stacks else ''}{_after_the_first(dice)}"


def use_formula(use: Use, tabletop: Tabletop, own_stacks: int = 0) -> str:
    """A line for each roll of one swing. Nothing, if it rolls nothing."""
    stacks, rerolls, lines = net_stacks(use, own_stacks), Rerolls.of(use), []
    if use.rolls_primary_die:
        formula, notes = primary_formula(use, stacks, tabletop)
        return tabletop.line(formula, use.name, *notes)
    if use.to_hit is not None:
        added = _added(Dice(flat=use.to_hit) + use.dice_for(UseStat.TO_HIT))
        lines.append(
            tabletop.line(_d20(Dice(((1, 20),)), stacks, rerolls.ones, tabletop) + added, f"{use.name} to hit")
        )
    if dice := use.damage or use.heal:
        what = f"{use.damage_type} damage" if use.damage else "healing"
        lines.append(
            tabletop.line(_damage(dice, rerolls, tabletop), f"{use.name}: {what}", *_by_hand(rerolls, tabletop))
        )
    lines += [dice_formula(use.name, other, tabletop)] if (other := use.other_dice) else []
    return "\n".join(lines)


def dice_formula(name: str, dice: Dice, tabletop: Tabletop) -> str:
    return tabletop.line(_damage(dice, NO_REROLLS, tabletop), name)


def check_formula(character: Character, check: Check, tabletop: Tabletop, own_stacks: int = 0, extra: int = 0) -> str:
    context, under = check.roll_context(character), character.variant.dice.under
    added = context.added_to(UseStat.ROLL_BONUS) + Dice(flat=character.stats.get(check.stat) + extra)
    stacks, least = net_stacks(context, own_stacks), context.find(UseStat.ROLL_AT_LEAST)
    rolled = _d20(check_dice(character), -stacks if under else stacks, Rerolls.of(context).ones and not under, tabletop)
    notes = [f"It passes at {added.flat} or less" * under, f"The die counts as at least {least}" if least else ""]
    return tabletop.line(
        rolled + _added(Dice(added.groups, 0 if under else added.flat, added.less)), check.name, *notes
    )
