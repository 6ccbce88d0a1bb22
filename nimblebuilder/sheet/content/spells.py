"""The panel of spells, under the slots that cast them."""

from __future__ import annotations

from msgspec.structs import replace

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import SHORTENED, Family, Tag, UseStat
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Casting
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import (
    Block,
    Cell,
    Column,
    More,
    Row,
    RowPriority,
    Span,
    Subject,
    Words,
    cell,
    note,
    quiet,
    signed,
    strong,
)
from nimblebuilder.sheet.content.costs import boxes_for, cost_badge
from nimblebuilder.sheet.content.printed import Contents, dice_unsaid, included_in, roll_of, trigger_of
from nimblebuilder.sheet.content.rows import chief_sentences, line

UNPREPARED = "unprepared"  # the key of the row that lists them
_FOR_A_FIGHT = (Tag.DAMAGE, Tag.HEAL, Tag.SAVE, Tag.ATTACK_ROLL, Tag.REACTION, Tag.BONUS_ACTION, Tag.CONCENTRATION)


def spells(contents: Contents, block: Block, _: Panel) -> None:
    character, stats = contents.character, contents.character.stats
    pools = {pool: stats.get(Family.CLASS_LEVEL.of(pool)) for pool in map(_pool, character.castings.values()) if pool}
    slots = {level: count for level in range(1, 10) if (count := stats.get(Family.SLOTS.of(level)))}
    if not (character.spells or character.unprepared or slots or pools):
        return
    block.columns = (Column(share=0.12), Column(share=0.23), Column(share=0.17), Column())
    if sources := _sources(character):
        block.rows.append(Row((sources,), "Spellcasting"))
    if slots or any(use.level is not None for use in character.spells):
        block.aside = "C concentration · R ritual · ↑ with a higher slot"
    uses = [use for use in character.spells if use not in contents.uses]
    for level in (None, *range(10)):
        own = [use for use in uses if use.level == level and not pool_of(character, use)]
        if level is not None and (own or level in slots):
            title = f"Level {level}" if level else "Cantrips"
            boxes = (
                boxes_for(character, PoolKind.SLOTS.key(level), f"{title} slots", slots[level])
                if level in slots
                else ()
            )
            elsewhere = any(use.level == level and use in contents.uses for use in character.spells)
            aside = cell(quiet("more under attacks" if elsewhere else ""))
            block.rows.append(_heading(title, *boxes, *aside))
        block.rows += [_row(contents, use) for use in own]
        for pool in (pool for pool in pools if level and pools[pool] == level):
            title, boxes = (
                f"{pool} slots, level {level}",
                boxes_for(
                    character, PoolKind.POOL_SLOTS.key(pool), f"{pool} slots", stats.get(Family.POOL_SLOTS.of(pool))
                ),
            )
            block.rows.append(_heading(title, *boxes, quiet("per short rest")))
            block.rows += [_row(contents, use) for use in uses if pool_of(character, use) == pool]
    if names := tuple(use.name for use in character.unprepared):
        label = strong("Also in the spellbook:")
        short = Row((cell(label, f"{len(names)} unprepared", More(UNPREPARED)),))
        cells = (cell(label, ", ".join(names)),)
        block.rows.append(Row(cells, "Unprepared spells", UNPREPARED, Subject.STORY, RowPriority.REMINDER, short=short))


def _heading(title: str, *after: Span) -> Row:
    label = Words(title, "label")
    return Row(((label, *after),), title, short=Row(((label,),), heading=True), heading=True)


def _sources(character: Character) -> Cell:
    """Classes that cast alike share their numbers."""
    names: dict[str, list[str]] = {}
    for casting, use in zip(character.castings.values(), character.casting_uses, strict=True):
        to_hit = "" if use.to_hit is None else f", {signed(use.to_hit)} to hit"
        dc = "" if use.find(UseStat.DC) is None else f", save DC {use.find(UseStat.DC)}"
        names.setdefault(f"{character.stats.label(casting.ability)}{dc}{to_hit}", []).append(casting.name)
    return tuple(span for numbers in names for span in cell(strong(" and ".join(names[numbers])), numbers))


def _pool(casting: Casting | None) -> str:
    return casting.progression.progression.pool if casting and casting.progression else ""


def pool_of(character: Character, use: Use) -> str:
    """The slots of one level that cast it, if there are such. A spell with a way of its own keeps its level."""
    pool, has_own_way = _pool(use.casting), any(held.how.note or held.how.uses for held in character.sources(use.entry))
    if pool and not has_own_way and 0 < (use.level or 0) <= character.stats.get(Family.CLASS_LEVEL.of(pool)):
        return pool
    return ""


def as_cast(character: Character, use: Use) -> tuple[Use, str, str]:
    """The spell at the level of its slot, its summary, and what a higher slot adds that the summary does not show."""
    upcast, pool = use.entry.spell.upcast, pool_of(character, use)
    higher = f"↑\u00a0{upcast}" + (f" per {upcast.every} levels" if upcast.every else "") if upcast else ""
    if not pool:
        can_rise = use.held.how.charges is None or use.held.how.most_charges
        return use, use.summary, higher if can_rise else ""
    level = character.stats.get(Family.CLASS_LEVEL.of(pool))
    raised, up = use.raised_to(level), level - (use.level or 0)
    summary, steps = raised.summary, upcast.steps(up) if upcast else 0
    shows_it = (use.damage, use.heal) != (raised.damage, raised.heal)
    if summary == use.summary and use.damage != raised.damage:  # its dice are written out
        summary = summary.replace(str(use.damage), str(raised.damage), 1)
    words = ""
    if steps and not shows_it and upcast:
        is_per_level = "+" in str(upcast) and " at " not in str(upcast)
        each = "" if steps == 1 or not is_per_level else f" per {upcast.every}" if upcast.every else " each"
        words = f"{up} {'level' if up == 1 else 'levels'} up: {upcast}{each}."
    if character.stats.get(Family.SLOTS.of(1)) and level != use.level:  # other slots can cast it too
        words = f"{words} From level {use.level} {higher}".strip()
    return raised, summary, words


def reach_of(use: Use) -> str:
    duration = use.entry.spell.duration
    return " · ".join(filter(None, [use.range, str(duration) if duration and duration.seconds != 0 else ""]))


def _worth(use: Use) -> RowPriority:
    is_for_a_fight = use.takes.type is not None and not use.tags.isdisjoint(_FOR_A_FIGHT)
    if Tag.FROM_ITEM in use.tags and not is_for_a_fight:
        return RowPriority.ITEM
    return RowPriority.FIGHT if is_for_a_fight else RowPriority.SLOW if use.takes.type is None else RowPriority.ACTIVE


def _row(contents: Contents, known: Use) -> Row:
    character, spell, key = contents.character, known.entry.spell, known.entry.key
    use, summary, higher = as_cast(character, known)
    badge, boxes = cell(cost_badge(character, use)), contents.take(known)
    marks = " ".join(mark for mark, on in (("C", spell.needs_concentration), ("R", spell.is_ritual)) if on)
    name, roll = cell(strong(use.name), Words(marks, "label")), cell(strong(roll_of(character, use)))
    reacts = cell(strong("Reaction.") if Tag.REACTION in use.tags and character.budget else None)
    needs = [f"needs {spell.components.partition(' ')[2]}"] if " " in spell.components else []
    worth = _worth(use)

    def make(text: str, *notes: str) -> Row:
        words = (*reacts, *trigger_of(use), *roll, *dice_unsaid(use, text), *line(text, key))
        after = cell(quiet(higher), note("; ".join(filter(None, [*notes, included_in(use)]))), *boxes)
        return Row((badge, name, cell(quiet(reach_of(use))), words + after), use.name, key, Subject.SPELL, worth)

    fewer = chief_sentences(summary)
    if not fewer and len("".join(needs)) > 40:
        fewer = summary if SHORTENED in summary else summary + SHORTENED
    source = cell(note(use.held.giver.name if Tag.FROM_ITEM in use.tags else ""))
    short = Row(((*badge, *name, More(key), *roll, *dice_unsaid(use, ""), *source, *boxes),))
    return replace(make(summary, *use.notes, *needs), trimmed=make(fewer, *use.notes) if fewer else None, short=short)
