"""Make our numbers agree with those that the file states. What nothing explains is an entry that can be unpicked."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.import_report import Adjustment
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.rules import ModifyDraft, RuleDraft
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.differences import Difference, differences, plainly
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import OWN, Family, Kind, Stat, Tag, UseStat
from nimblebuilder.rules import Character

_LARGEST = 100_000
_MOST_ADJUSTMENTS = 80


def take_plain_facts(work: Reconstruction) -> None:
    """What no rule of ours could have given, as no pack has what it comes from."""
    _supply_casting(work)
    _supply_slots(work)
    _take_movement_and_senses(work)
    _take_floors(work)
    _leave_out_idle_bonuses(work)


def agree(work: Reconstruction) -> None:
    """Adjust one number at a time, as others may follow from it."""
    adjusted: set[str] = set()
    for _ in range(_MOST_ADJUSTMENTS):
        character = plainly(work.build, work)
        left = (each for each in differences(work, character) if each.key not in adjusted and abs(each.gap) <= _LARGEST)
        if (difference := next(left, None)) is None:
            return
        adjusted.add(difference.key)
        _adjust(work, character, difference)


def _adjust(work: Reconstruction, character: Character, difference: Difference) -> None:
    gap, levels = difference.gap, character.level
    each_level = difference.stat == Stat.HP and levels > 1 and gap in (levels, 2 * levels)
    rule = ModifyDraft(
        str(difference.stat),
        add=f"{gap // levels} * level" if each_level else gap,
        label="Import adjustment",
        applies_to=[*difference.applies_to],
    )
    entry = _add(work, f"{difference.label} {gap:+d}, to agree with {work.foreign.tool}", rule)
    is_of_spells = difference.use is not None and difference.row is None
    stat = difference.key.rpartition("/")[2] if is_of_spells else difference.key
    because = _made_of(character, difference)
    work.report.adjusted.append(
        Adjustment(stat, difference.label, difference.stated, difference.ours, entry.key, because)
    )


def _made_of(character: Character, difference: Difference) -> str:
    """Our number in its parts, so that the player can see which of them the file has otherwise."""
    use = difference.use
    if difference.stat == Stat.HP:
        return ""
    parts = use.explain(difference.stat) if use else character.stats.explain(difference.stat)
    text = f"That is {', '.join(f'{part.label} {part.value:+d}' for part in parts)}." if len(parts) > 1 else ""
    if use and difference.stat == UseStat.DC:
        return f"{text} If the score behind it is wrong, mend that under Abilities, and use the rules' number.".strip()
    return text


def _add(work: Reconstruction, name: str, rule: RuleDraft) -> Entry:
    draft = EntryDraft(Kind.OPTION, name[-300:], tags=[Tag.ADJUSTMENT], rules=[rule])
    entry = work.invent(draft, note=False)
    work.keep_extra([entry], "Adjustments", work.character.variant.step_of(StepPage.RULES), Tag.ADJUSTMENT.value)
    return entry


def _supply_casting(work: Reconstruction) -> None:
    """A class that casts in the file and not here has a subclass that the file does not name."""
    casters = {casting.held.klass.key for casting in work.character.castings.values() if casting.held.klass}
    for klass in work.foreign.classes:
        if klass.dc and work.entries[klass].key not in casters and (casting := work.inventor.casting(klass)):
            work.add_rule(None, replace(casting, id=work.entries[klass].id))


def _supply_slots(work: Reconstruction) -> None:
    """An invented class may have slots that fit none of our tables."""
    if any(c.held.entry.pack == OWN and not c.progression for c in work.character.castings.values()):
        for stat, count in work.foreign.stated.items():
            if Family.SLOTS.member(stat) and count > work.character.stats.get(stat):
                work.add_rule(None, ModifyDraft(stat, at_least=count))


def _take_movement_and_senses(work: Reconstruction) -> None:
    """These are plain facts about the character, and an invented ancestry has no speed but the file's."""
    foreign, known, character = work.foreign, vocabulary(), plainly(work.build, work)
    ancestry = work.entries.get(foreign.ancestry) if foreign.ancestry else None
    ancestry = character.entry(ancestry.key) if ancestry and ancestry.pack == OWN else None
    for stat in (*known.speeds, *known.senses):
        theirs, ours = (foreign.at_least | foreign.stated).get(stat, 0), character.stats.get(stat)
        if stat != Stat.SPEED and theirs > ours:
            work.add_rule(ancestry, ModifyDraft(stat, at_least=theirs))
        elif stat == Stat.SPEED and theirs and ancestry and not _sets_speed(work, ancestry):
            added = sum(part.value for part in character.stats.explain(stat)[1:])
            if theirs > ours or (stat in foreign.stated and theirs < ours):
                work.add_rule(ancestry, ModifyDraft(stat, base=theirs - added))


def _sets_speed(work: Reconstruction, ancestry: Entry) -> bool:
    return any(rule.stat == Stat.SPEED for rule in work.catalog.rules_of(ancestry, Modify))


def _take_floors(work: Reconstruction) -> None:
    """A bonus that was typed into the other tool counts, as far as no feature of ours gives it already."""
    floors = {
        stat: least for stat, least in work.foreign.at_least.items() if stat not in (Stat.HP, *work.foreign.stated)
    }
    stats, tool = plainly(work.build, work).stats, work.foreign.tool
    lacking = {stat: gap for stat, least in floors.items() if 0 < (gap := least - stats.get(stat)) < _LARGEST}
    for stat, gap in lacking.items():
        work.add_rule(None, ModifyDraft(stat, add=gap, label=f"Typed in {tool}"))
    if lacking:
        added = ", ".join(f"{stats.label(stat)} {gap:+d}" for stat, gap in lacking.items())
        work.report.notes.append(f"These were typed in {tool}, and no feature gives them: {added}.")


def _leave_out_idle_bonuses(work: Reconstruction) -> None:
    """Our weapons are all at hand at once, where the tool knows which are held together."""
    for feature in (feature for feature in work.foreign.features if feature in work.entries):
        for stat in feature.idle_stats:
            stats, name = plainly(work.build, work).stats, work.entries[feature].name
            if bonus := sum(part.value for part in stats.explain(stat) if part.label == name):
                _add(work, f"{name} is not in use", ModifyDraft(stat, add=-bonus, label=f"{name} is not in use"))
                work.report.notes.append(
                    f"{name} is not in use in the file, so its {bonus:+d} {stats.label(stat)} is left off."
                )
