"""A hit that was rolled with real dice, as the GM types it: a fighter's letter, and a number."""

from __future__ import annotations

import re
from dataclasses import dataclass

from msgspec import structs

from nimblebuilder.files import InputError
from nimblebuilder.gm.blows import Blow, Part, blank_blow
from nimblebuilder.gm.fight import Fight, Fighter
from nimblebuilder.rules.uses import Use

HOW = "Type a letter and the damage, as in C12. Add ! for a crit, or a type, as in C12! fire. C+5 heals."
_TYPED = re.compile(
    r"(?P<who>[a-z]{1,3}(?:[ ,]+[a-z]{1,3})*) ?(?P<heals>\+)? ?(?P<amount>[0-9]{1,4})"
    r" ?(?P<bonus>[-+] ?[0-9]{1,3})? ?(?P<crit>!)? ?(?P<type>[a-z]*) ?(?P<crit_too>!)?"
)


@dataclass(frozen=True)
class TypedHit:
    targets: tuple[str, ...]
    blow: Blow


def typed_hit(text: str, fight: Fight, actor: Fighter | None, use: Use | None) -> TypedHit:
    """It has hit already. The `use` says its type, its save, and how much of the total is the modifier."""
    if (found := _TYPED.fullmatch(" ".join(text.lower().split())[:200])) is None:
        raise InputError(HOW)
    targets = tuple(dict.fromkeys(re.findall("[A-Z]+", found["who"].upper())))
    for key in (key for key in targets if key not in fight):
        raise InputError(f"Nobody has the letter {key}.")
    amount, bonus = int(found["amount"]), int((found["bonus"] or "0").replace(" ", ""))
    if found["heals"]:
        return TypedHit(targets, Blow(name="Healing", healing=max(1, amount + bonus)))
    types = fight[targets[0]].session.character.variant.play.damage_types
    named = [name for name in types if name.startswith(found["type"])] if found["type"] else [""]
    if len(named) != 1:
        raise InputError(f'"{found["type"]}" is no type of damage, or is short for several.')
    blank = blank_blow(actor.session.character, use) if actor and use else Blow(name="the hit", is_attack=True)
    if not found["bonus"] and use and use.damage and use.damage.groups:
        bonus = min(use.damage.flat, amount - 1)
        amount -= bonus
    part = Part(amount, bonus, named[0] or (use.damage_type if use else ""))
    return TypedHit(targets, structs.replace(blank, parts=(part,), is_crit=bool(found["crit"] or found["crit_too"])))
