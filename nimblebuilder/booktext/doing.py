"""Read what a feature's action rolls and gives: a weapon's attack, a save and damage, healing, or a die of a pool."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from nimblebuilder.booktext.amounts import amount_after, growing
from nimblebuilder.booktext.dice import damage_in, save_in
from nimblebuilder.booktext.numbers import ABILITY
from nimblebuilder.booktext.roll_benefits import weapons_of
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.rules import ActionDraft, Quantity, RegainDraft, RuleDraft
from nimblebuilder.model.play import Regained
from nimblebuilder.model.words import Local, Tag, UseStat
from nimblebuilder.notation.timing import ActionType

_AN_ATTACK = (
    r"make (?:one|an?|a single) (?:additional )?(?P<sort>melee weapon|ranged weapon|weapon|unarmed strike)(?: attack)?"
)
_BONUS_ATTACK = re.compile(rf"(?i)(?:bonus action(?: on [\w ]+ turn)?(?:, you can| to) {_AN_ATTACK})")
_ATTACK_AS_BONUS = re.compile(rf"(?i)you can {_AN_ATTACK}(?: against [\w ]+)? as a bonus action")
_OWN_DC = re.compile(rf"(?i)\b8 (?:\+|plus) (?:your proficiency bonus (?:\+|plus) )?your ({ABILITY}) modifier")
_POINTS = r"(?:a number of )?(?:temporary hit points|temporary HP)"


@dataclass
class Doing:
    """The action with its numbers, the rules that go with it, and the words that those were read from."""

    action: ActionDraft
    more: list[RuleDraft] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


def gives_hit_points(text: str) -> bool:
    """To the character, and plainly enough to be read."""
    return bool(_gains(text, text))


def read_doing(action: ActionDraft, now: str, text: str, known: BuiltInIndex) -> Doing:
    """`now` is the feature's `text` without its later levels and its lists of options."""
    doing = Doing(action)
    if action.attack or action.damage or action.heal:
        return doing
    for what, dice, words in [] if save_in(now, known) else _gains(now, text):
        doing.more.append(RegainDraft(what.value, amount=dice))
        doing.words.append(words)
    if not (_read_attack(doing, now) or _read_pool_die(doing, now, known) or _read_save(doing, now, text, known)):
        _read_healing(doing, now, text)
    return doing


def _dice_after(lead: str, now: str, text: str) -> tuple[str, str] | None:
    """The dice as a template, and their words."""
    found = amount_after(lead, now)
    grown = found and (growing(found[0].dice, text) if found[0].dice else "")
    if found is None or grown is None or re.match(r"[^.]*\bfor (?:each|every)\b", now[found[1].end() :]):
        return None
    return found[0].template.replace(found[0].dice, grown, 1), found[1][0] + found[0].words


def _gains(now: str, text: str) -> list[tuple[Regained, str, str]]:
    leads = [
        (Regained.TEMP_HP, rf"\b(?:you (?:can |also )?gain|to gain|yourself) {_POINTS} equal to "),
        (Regained.TEMP_HP, rf"\b(?:you (?:can |also )?gain|to gain) (?=[^.]{{1,60}}? {_POINTS})"),
        (Regained.HP, r"\b(?:you (?:can |also )?|action to )regain (?:a number of )?hit points equal to "),
        (Regained.HP, r"\b(?:you (?:can |also )?|action to )regain (?=\d[\dd +]* hit points)"),
    ]
    found = {
        what: dice for what, lead in leads if "hit points" in now.lower() and (dice := _dice_after(lead, now, text))
    }
    return [(what, *dice) for what, dice in found.items()]


def _read_attack(doing: Doing, now: str) -> bool:
    found = _BONUS_ATTACK.search(now) or _ATTACK_AS_BONUS.search(now)
    if found and doing.action.takes == ActionType.BONUS and not re.search(r"\bd\d|\dd\d", now):
        doing.action = replace(doing.action, made_with=weapons_of(found["sort"]), tags=["quick-action"])
        doing.words.append(found[0])
        return True
    return False


def _read_pool_die(doing: Doing, now: str, known: BuiltInIndex) -> bool:
    pool = known.pool(doing.action.spends) if doing.action.spends else None
    if re.search(r"\bd\d|\dd\d", now):
        return False
    if not (pool and pool[0].die and re.search(r"(?i)\b(?:roll|add)\w*\b[^.]{0,40}\b(?:die|number rolled|it)\b", now)):
        return False
    die = f"1d{{{pool[0].die}}}"
    if re.search(r"(?i)\badd[^.]{0,40} to the (?:attack['’]s |weapon['’]s )?damage", now):
        doing.action = replace(doing.action, damage=die, tags=[Tag.AFTER_HIT.value])
    else:
        doing.action = replace(doing.action, rolls=die)
    return True


def _own_numbers(now: str) -> dict[str, Quantity]:
    """What its DC is made of, if the text says."""
    if own := _OWN_DC.search(now):
        return {UseStat.MOD.value: own[1][:3].lower()}
    if fixed := re.search(rf"\bDC (\d\d) (?:{ABILITY})", now):
        return {UseStat.DC.value: int(fixed[1])}
    return {UseStat.MOD.value: Local.EFFECT_MOD.value} if "spell save dc" in now.lower() else {}


def _read_save(doing: Doing, now: str, text: str, known: BuiltInIndex) -> bool:
    save, numbers = save_in(now, known), _own_numbers(now)
    if (
        doing.action.save
        or not (save and numbers)
        or re.search(r"(?i)\byou (?:must )?(?:make|succeed on|fail) an? ", now)
    ):
        return False
    doing.action = replace(doing.action, save=save, stats={**doing.action.stats, **numbers})
    damage = damage_in(now)
    lead = damage and re.escape(now[: now.index(damage.written)][-25:])
    if damage and lead and (dice := _dice_after(lead, now, text)) and not re.search(r"(?i)\bextra\b|\bfor each\b", now):
        doing.action = replace(doing.action, damage=dice[0], damage_type=damage.damage_type)
        doing.words.append(damage.written)
    return True


def _read_healing(doing: Doing, now: str, text: str) -> None:
    dice = _dice_after(r"\b(?:regains|restor\w+) (?:a number of )?hit points (?:to \w+ )?equal to ", now, text)
    if dice and not doing.more:
        doing.action = replace(doing.action, heal=dice[0])
        doing.words.append(dice[1])
