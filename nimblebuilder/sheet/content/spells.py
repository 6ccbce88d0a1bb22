"""The panel of spells, under the slots that cast them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nimblebuilder.model.effects import Upcast
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Tag
from nimblebuilder.sheet.content.blocks import (
    Block,
    BlockStyle,
    Cell,
    More,
    Row,
    RowPriority,
    Span,
    Subject,
    UseCells,
    Words,
    cell,
    note,
    quiet,
    signed,
    strong,
)
from nimblebuilder.sheet.content.costs import boxes_for, cost_badge
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import at_each_length
from nimblebuilder.sheet.content.use_words import (
    dice_cell,
    duration_of,
    effect_cell,
    roll_cell,
)
from nimblebuilder.snapshot.spells import CastingFacts, SlotFacts, SpellFacts

UNPREPARED = "unprepared"  # the key of the row that lists them
BRIEF = 20  # characters in a duration or a gain from a higher slot; a longer gain is only its arrow beside a gist
_SO_MANY_MORE = re.compile(r"\+(\d+) ([a-z]{3,}?)s?")  # such as "+1 target"
_FREE = re.compile(r"^(?:once )?without a slot$")  # its boxes say how often
_PRICE = re.compile(r"\d[\d,]* [a-z]p\b")
_FOR_A_FIGHT = (Tag.DAMAGE, Tag.HEAL, Tag.SAVE, Tag.ATTACK_ROLL, Tag.REACTION, Tag.BONUS_ACTION, Tag.CONCENTRATION)


def spells(contents: Contents, block: Block, _: Panel) -> None:
    """Each caster's numbers, and then the spells by level."""
    snapshot = contents.snapshot
    if not (snapshot.spells or snapshot.unprepared or snapshot.slots):
        return
    block.style = BlockStyle.USES
    sources = _sources(snapshot.castings)
    if len(sources) > 2:
        block.rows.append(Row((sources,), "Spellcasting"))
    else:
        block.aside = sources
    has_shared_slots = any(not slots.pool for slots in snapshot.slots)
    if has_shared_slots or any(spell.use.level is not None for spell in snapshot.spells):
        block.legend = "C concentration · R ritual · ↑ grows with the slot"
    left = [spell for spell in snapshot.spells if spell.use not in contents.uses]
    block.rows += [_row(contents, spell) for spell in left if spell.use.level is None]
    slotless = _without_slots(snapshot.slots, left)
    for level in range(10):
        block.rows += _of_level(contents, level, [spell for spell in left if spell not in slotless])
    if slotless:
        block.rows += [_heading("Other spells"), *(_row(contents, spell) for spell in slotless)]
    if names := [spell.name for spell in snapshot.unprepared]:
        label = strong("Also in the spellbook:")
        short = Row((cell(label, f"{len(names)} unprepared", More(UNPREPARED, needs_a_page=True)),))
        cells = (cell(label, ", ".join(names)),)
        block.rows.append(Row(cells, "Unprepared spells", UNPREPARED, Subject.STORY, RowPriority.REMINDER, short=short))
    if block.aside and not block.rows:
        block.rows.append(Row((block.aside,), "Spellcasting"))
        block.aside = ()


def _without_slots(slots: Sequence[SlotFacts], left: Sequence[SpellFacts]) -> list[SpellFacts]:
    """Those of levels that have no slots share one heading, if they would need several."""
    levels = {each.level for each in slots if not each.pool}
    found = [spell for spell in left if spell.use.level and spell.use.level not in levels and not spell.pool]
    return found if len({spell.use.level for spell in found}) > 1 else []


def _of_level(contents: Contents, level: int, left: Sequence[SpellFacts]) -> list[Row]:
    """The shared slots of a level with its spells, and then each class's own slots with all that those cast."""
    snapshot, rows = contents.snapshot, []
    shared = next((slots for slots in snapshot.slots if slots.level == level and not slots.pool), None)
    own = [spell for spell in left if spell.use.level == level and not spell.pool]
    if own or shared:
        boxes = boxes_for(shared.tracker) if shared else ()
        elsewhere = any(spell.use.level == level and spell.use in contents.uses for spell in snapshot.spells)
        aside = cell(note("more under attacks" if elsewhere else ""))
        rows.append(_heading(f"Level {level}" if level else "Cantrips", *boxes, *aside))
    rows += [_row(contents, spell) for spell in own]
    for slots in snapshot.slots:
        if slots.pool and level and slots.level == level:
            title = f"{slots.tracker.name}, level {level}"
            rows.append(_heading(title, *boxes_for(slots.tracker), quiet("per short rest")))
            rows += [_row(contents, spell) for spell in left if spell.pool == slots.pool]
    return rows


def _heading(title: str, *after: Span) -> Row:
    label = Words(title, "level")
    return Row(((label, *after),), title, heading=True)


def _sources(castings: Sequence[CastingFacts]) -> Cell:
    """Classes that cast alike share their numbers."""
    names: dict[str, list[str]] = {}
    for casting in castings:
        to_hit = "" if casting.to_hit is None else f", {signed(casting.to_hit)} to hit"
        dc = "" if casting.dc is None else f", save DC {casting.dc}"
        names.setdefault(f"{casting.ability_label}{dc}{to_hit}", []).append(casting.name)
    return tuple(span for numbers in names for span in cell(strong(" and ".join(names[numbers])), numbers))


def higher_slots_of(spell: SpellFacts) -> str:
    """What a higher slot adds that the spell's row does not show already."""
    upcast = spell.use.entry.spell.upcast
    gain = ""
    if upcast and spell.can_be_raised:
        gain = f"↑\u00a0{upcast}" + (f" per {upcast.every} levels" if upcast.every else "")
    if not spell.pool:
        return gain
    words = _already_raised(spell, upcast) if upcast else ""
    if spell.can_be_raised and spell.levels_up:
        words += f" From level {spell.use.level} {gain}"
    return words.strip()


def _already_raised(spell: SpellFacts, upcast: Upcast) -> str:
    """What a spell gains by its pool's level, unless its dice show that."""
    up, steps = spell.levels_up, upcast.steps(spell.levels_up)
    usual, raised = ((use.damage, use.heal, use.strikes) for use in (spell.use, spell.as_cast))
    if not steps or usual != raised or not any(map(str.isdigit, str(upcast))):
        return ""
    if counted := _SO_MANY_MORE.fullmatch(str(upcast)):
        total = int(counted[1]) * steps
        return f"+{total} {counted[2]}{'' if total == 1 else 's'} at this level."
    each = ""
    if steps > 1 and upcast.is_per_step:
        each = f" per {upcast.every}" if upcast.every else " each"
    return f"{up} {'level' if up == 1 else 'levels'} up: {upcast}{each}."


def _priority(spell: SpellFacts) -> RowPriority:
    use = spell.use
    if spell.is_only_in_a_book or Tag.CONSUMABLE in use.giver.tags:
        return RowPriority.ITEM
    if use.takes.type is not None and not use.tags.isdisjoint(_FOR_A_FIGHT):
        return RowPriority.FIGHT
    if Tag.FROM_ITEM in use.tags:
        return RowPriority.ITEM
    return RowPriority.SLOW if use.takes.type is None else RowPriority.ACTIVE


def _row(contents: Contents, known: SpellFacts) -> Row:
    use, spell, key = known.as_cast, known.use.entry.spell, known.use.entry.key
    badge, roll, boxes = cell(cost_badge(use.cost)), roll_cell(use), contents.take(known.use)
    is_a_reaction = Tag.REACTION in use.tags and bool(use.cost.unit)
    marks = (("C", spell.needs_concentration), ("R", spell.is_ritual), ("reaction", is_a_reaction))
    name = cell(strong(use.name), Words(" ".join(mark for mark, on in marks if on), "mark"))
    duration = duration_of(use)
    lasts = cell(quiet(duration if len(duration) <= BRIEF else ""))
    higher = higher_slots_of(known)
    is_brief = higher.startswith("↑") and len(higher) <= BRIEF and any(map(str.isdigit, higher))

    def make(text: str) -> Row:
        is_whole = text == use.summary and text.rstrip(".") != use.gist.text
        notes = [
            *(_FREE.sub("no slot", each) if boxes else each for each in use.notes),
            _needs(spell.material, text, is_whole),
        ]
        gain = cell(quiet("↑"), quiet(higher[2:] if is_brief else ""))
        if not (is_brief or (higher.startswith("↑") and not is_whole)):
            notes, gain = [higher.rstrip("."), *notes], ()
        effect = (*effect_cell(use, text, key), *cell(note("; ".join(filter(None, notes)))))
        cells = UseCells(badge, name, cell(use.range), roll, effect, lasts, gain, boxes)
        return Row(cells, use.name, key, Subject.SPELL, _priority(known))

    source = cell(note(use.giver.name if Tag.FROM_ITEM in use.tags else ""))
    by_name = (*badge, *name, More(key, needs_a_page=True), *roll, *dice_cell(use, ""), *source, *boxes)
    return at_each_length(make, use.gist, use.summary, by_name)


def _needs(material: str, text: str, is_whole: bool) -> str:
    """Beside a gist, only its price."""
    if is_whole:
        return material and f"needs {material}"
    price = _PRICE.search(material)
    return f"needs {price[0]}" if price and not _PRICE.search(text) else ""
