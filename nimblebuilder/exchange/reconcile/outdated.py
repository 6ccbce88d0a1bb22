"""Some numbers differ because the file has not kept up with its own character. The rules' number is then kept."""

from __future__ import annotations

from nimblebuilder.exchange.foreign.character import ForeignAttack
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.differences import Difference
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.words import Family, Kind, Stat, Tag, UseStat
from nimblebuilder.rules import Character
from nimblebuilder.rules.uses import Use

_FIRST_BONUS = 2


def why_ours_stands(work: Reconstruction, character: Character, difference: Difference) -> str:
    """A note for the player, if the file's number is exactly what one such slip would give. Else nothing."""
    use, row = difference.use, difference.row
    if use and row:
        why = _of_a_row(work, character, difference, use, row)
    elif use:
        why = "leaves out your ability" if difference.gap == -(use.find(UseStat.MOD) or 0) < 0 else ""
        why = why or (_earlier_bonus(character, difference.gap) if work.foreign.is_typed else "")
    else:
        why = _of_a_roll(work, character, difference)
    return f"{difference.label} is {difference.ours} here. The file's {difference.stated} {why}." if why else ""


def _earlier_bonus(character: Character, gap: int) -> str:
    earlier = character.stats.get(Stat.PROFICIENCY) + gap
    return f"has the proficiency bonus of an earlier level, {earlier:+d}" if gap < 0 and earlier >= _FIRST_BONUS else ""


def _of_a_row(work: Reconstruction, character: Character, difference: Difference, use: Use, row: ForeignAttack) -> str:
    gap, ours = difference.gap, use.find(UseStat.MOD) or 0
    if gap > 0:
        by_spells = (each for each in character.attacks if each.action and each.entry.kind == Kind.SPELL)
        same = next((each for each in by_spells if _has_the_numbers(each, row)), None)
        return f"is that of {same.name}, which has a row of its own" if same and work.foreign.is_typed else ""
    if Tag.WEAPON not in use.tags:
        return ""
    ability = row.ability or ("str" if "melee" in use.tags else "")
    if ability in vocabulary().weapon_abilities and gap == character.stats.get(ability) - ours:
        return f"uses {ability.upper()}, where the rules let you use a better ability"
    has_our_damage = use.damage is not None and row.bonus == use.damage.flat
    may_be_old = work.foreign.is_typed or (work.foreign.keeps_old_rows and has_our_damage)
    return _earlier_bonus(character, gap) if may_be_old and Tag.PROFICIENT in use.tags else ""


def _has_the_numbers(use: Use, row: ForeignAttack) -> bool:
    has_the_damage = row.bonus is None or (use.damage is not None and row.bonus == use.damage.flat)
    return row.to_hit in (None, use.to_hit) and has_the_damage


def _of_a_roll(work: Reconstruction, character: Character, difference: Difference) -> str:
    stat, gap = difference.stat, difference.gap
    name = Family.SKILL.member(stat) or Family.SAVE.member(stat) or Family.PASSIVE.member(stat)
    if gap > 0 or not (name or stat in (Stat.INITIATIVE, Stat.PROFICIENCY)):
        return ""
    listed = {work.entries[feature].name for feature in work.foreign.features if feature in work.entries}
    if part := next((p for p in character.stats.explain(stat) if p.label in listed and p.value == -gap), None):
        return f"leaves out {part.label}, which it lists"
    entry = work.catalog.get(name.replace("_", "-")) if name else None
    if not (work.foreign.is_typed and (stat == Stat.PROFICIENCY or (entry and character.proficient_with(entry)))):
        return ""
    if gap == -character.stats.get(Stat.PROFICIENCY):
        return "leaves out your proficiency"
    return _earlier_bonus(character, gap)
