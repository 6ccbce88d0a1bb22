"""Some numbers differ because the file has not kept up with its own character. The rules' number is then kept."""

from __future__ import annotations

from collections.abc import Sequence

from nimblebuilder.exchange.foreign.character import ForeignAttack
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.differences import Difference
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.words import Family, Kind, Stat, Tag, UseStat
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Part
from nimblebuilder.rules.uses import Use

_FIRST_BONUS = 2
_PASSIVE_BASE = 10


def why_ours_stands(work: Reconstruction, character: Character, difference: Difference) -> str:
    """A note for the player, if the file's number is exactly what one such slip would give. Else nothing."""
    use, row = difference.use, difference.row
    if use and row:
        why = _of_a_row(work, character, difference, use, row)
    elif use:
        why = _of_casting(work, character, difference, use)
    else:
        why = _of_a_roll(work, character, difference)
    said = f"{difference.label} is {difference.ours} here. The file has {difference.stated}"
    return f"{said}, which {why}." if why else ""


def _earlier_bonus(character: Character, gap: int) -> str:
    earlier = character.stats.get(Stat.PROFICIENCY) + gap
    return f"has the proficiency bonus of an earlier level, {earlier:+d}" if gap < 0 and earlier >= _FIRST_BONUS else ""


def _of_casting(work: Reconstruction, character: Character, difference: Difference, use: Use) -> str:
    if difference.gap == -(use.find(UseStat.MOD) or 0) < 0:
        return "leaves out your ability"
    if not work.foreign.is_typed:
        return ""
    if difference.stat == UseStat.DC and any(klass.to_hit == use.to_hit for klass in work.foreign.classes):
        return f"does not go with its own spell attack bonus, {use.to_hit:+d}"
    return _earlier_bonus(character, difference.gap)


def _left_out(work: Reconstruction, parts: Sequence[Part], gap: int) -> str:
    listed = {work.entries[feature].name for feature in work.foreign.features if feature in work.entries}
    part = next((part for part in parts if part.label in listed and part.value == -gap), None)
    return f"leaves out {part.label}, which it lists" if part else ""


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
    if left_out := _left_out(work, use.explain(difference.stat), gap):
        return left_out
    has_our_damage = use.damage is not None and row.bonus == use.damage.flat
    may_be_old = work.foreign.is_typed or (work.foreign.keeps_old_rows and has_our_damage)
    return _earlier_bonus(character, gap) if may_be_old and Tag.PROFICIENT in use.tags else ""


def _has_the_numbers(use: Use, row: ForeignAttack) -> bool:
    has_the_damage = row.bonus is None or (use.damage is not None and row.bonus == use.damage.flat)
    return row.to_hit in (None, use.to_hit) and has_the_damage


def _of_a_roll(work: Reconstruction, character: Character, difference: Difference) -> str:
    stat, gap = difference.stat, difference.gap
    name = Family.SKILL.member(stat) or Family.SAVE.member(stat) or Family.PASSIVE.member(stat)
    skill = Family.SKILL.member(stat)
    if gap > 0 and skill and work.foreign.is_typed:
        only_passive = character.stats.get(Family.PASSIVE.of(skill)) - _PASSIVE_BASE - difference.ours
        return "counts a bonus that is only for the passive score" if gap == only_passive else ""
    if gap > 0 or not (name or stat in (Stat.INITIATIVE, Stat.PROFICIENCY)):
        return ""
    if left_out := _left_out(work, character.stats.explain(stat), gap):
        return left_out
    half = character.stats.get(Stat.PROFICIENCY) // 2
    if work.foreign.is_typed and gap == -half and character.stats.find(vocabulary().untrained_bonus) == half:
        return "leaves out the half proficiency that you add to other checks"
    entry = work.catalog.get(name.replace("_", "-")) if name else None
    if not (work.foreign.is_typed and (stat == Stat.PROFICIENCY or (entry and character.proficient_with(entry)))):
        return ""
    if gap == -character.stats.get(Stat.PROFICIENCY):
        return "leaves out your proficiency"
    return _earlier_bonus(character, gap)
