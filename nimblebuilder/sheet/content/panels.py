"""The panels of a character's numbers and training, and lines to write on."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from nimblebuilder.builds.boxes import BoxKey, BoxKind
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.play import Track
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Area, Kind
from nimblebuilder.notation.text import listed
from nimblebuilder.sheet.content.blocks import (
    Blank,
    Block,
    BlockStyle,
    Cell,
    Column,
    Dot,
    Row,
    RowPriority,
    Words,
    cell,
    quiet,
    signed,
    strong,
)
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.snapshot.numbers import Figure

SHORT_TEXT = 24  # characters that fit beside a label in a table


def _has_signs(contents: Contents) -> bool:
    return not contents.snapshot.variant.dice.under


def _figure(contents: Contents, figure: Figure, style: str, sign: bool = True) -> Cell:
    if contents.snapshot.is_blank:
        return cell(Blank(figure.label, 1.3))
    return cell(Words(contents.number(figure, sign and _has_signs(contents)), style))


def abilities(contents: Contents, block: Block, _: Panel) -> None:
    block.style = BlockStyle.TILES
    for ability in contents.snapshot.abilities:
        top, below = cell(Words(ability.short_name, "label")), cell()
        if ability.score:
            top += _figure(contents, ability.score, "quiet", sign=False)
        if ability.save:
            below = (quiet("save"), *_figure(contents, ability.save, "strong" if ability.has_trained_save else "body"))
        middle = _figure(contents, ability.rolled, "big", sign=not ability.rolls_the_score)
        block.rows.append(Row((top, middle, below), ability.name))


def skills(contents: Contents, block: Block, _: Panel) -> None:
    block.style = BlockStyle.ROSTER
    if any(skill.rank > 1 for skill in contents.snapshot.skills):
        block.aside = (Dot(2), quiet("expert"))
    block.columns = (Column(share=0.1), Column(), Column(share=0.2), Column(share=0.2, align="right"))
    for skill in contents.snapshot.skills:
        style = "strong" if skill.rank else "body"
        ability = cell(Words(skill.ability_label, "label"))
        bonus = _figure(contents, skill.bonus, style)
        block.rows.append(Row(((Dot(skill.rank),), (Words(skill.name, style),), ability, bonus), skill.name))


def checks(contents: Contents, block: Block, _: Panel) -> None:
    """For a game without skills: each ability's number by itself, and with each thing that may help."""
    snapshot = contents.snapshot
    helps = snapshot.checks.helps
    first = "Plain" if helps or _has_signs(contents) else "Up to"
    block.style = BlockStyle.TABLE
    block.columns = (Column(), *(Column(head, 0.25, "right") for head in (first, *_helped_heads(len(helps)))))
    for ability in snapshot.abilities:
        numbers = accumulate([ability.rolled.value, *(add for _, add in helps)])
        texts = (signed(number) if _has_signs(contents) else str(number) for number in numbers)
        rolls = (cell(Blank(ability.name, 2) if snapshot.is_blank else strong(text)) for text in texts)
        block.rows.append(Row((cell(ability.name), *rolls), ability.name))
    block.rows.append(Row((cell(Words(_how_to_roll(contents), "note")),), "How to roll"))


def _helped_heads(count: int) -> list[str]:
    if count == 2:
        return ["One helps", "Both help"]
    return [f"{n + 1} help" if n else "It helps" for n in range(count)]


def _how_to_roll(contents: Contents) -> str:
    rules = contents.snapshot.checks
    dice = str(rules.dice)
    if rules.dice.groups and rules.dice.groups[0][0] == 1:
        dice = dice.removeprefix("1")
    if _has_signs(contents):
        how = f"Roll {dice} and add the number."
    else:
        how = f"Roll {dice}. At or under the number, you succeed."
    if names := [label.lower() for label, _ in rules.helps]:
        helps = "each help where they fit" if len(names) > 1 else "helps where it fits"
        how += f" Your {' and your '.join(names)} {helps}."
    return how


def bands(contents: Contents, block: Block, _: Panel) -> None:
    """What each range of a check's total means."""
    block.style, block.columns = BlockStyle.TABLE, (Column(share=0.3), Column())
    for band in contents.snapshot.checks.bands:
        block.rows.append(Row((cell(strong(band.span)), cell(band.label)), band.label))


def shown(contents: Contents, block: Block, panel: Panel) -> None:
    """What "show" rules put in this panel: a table, in which a long text runs on from its label, or paragraphs."""
    rows = contents.snapshot.shown_in(panel.id)
    are_rules = panel.id == Area.RULES
    if are_rules or all(len(row.text) > SHORT_TEXT for row in rows):
        block.style = BlockStyle.PARAGRAPHS
    else:
        block.style, block.columns = BlockStyle.TABLE, (Column(), Column(share=0.6, align="right"))
    for row in rows:
        text = row.text or contents.number(row.figure, row.style == "signed")
        cells: tuple[Cell, ...] = (cell(row.label), cell(strong(text)))
        if block.style == BlockStyle.PARAGRAPHS:
            cells = (cell(strong(f"{row.label}."), text),)
        elif len(text) > SHORT_TEXT:
            cells = (cell(row.label, strong(text)),)
        block.rows.append(Row(cells, row.label, priority=RowPriority.RULES if are_rules else RowPriority.FIXED))
    if panel.id == Area.SENSES:
        for name, types in contents.snapshot.resists_at_times:
            block.rows.append(Row((cell(f"With {name}, resists", strong(listed(types))),), name))


def proficiencies(contents: Contents, block: Block, _: Panel) -> None:
    groups: dict[str, dict[str, None]] = {}
    for each in contents.snapshot.training:
        name = f"{each.entry.name} (expert)" if each.is_expert else each.entry.name
        groups.setdefault(_group_of(each.entry), {})[name] = None
    block.style = BlockStyle.PARAGRAPHS
    block.rows = [Row((cell(strong(group), _under(group, names)),), group) for group, names in sorted(groups.items())]


def _under(group: str, names: Iterable[str]) -> str:
    """Under Armor, "Light armor" is "Light"."""
    return ", ".join(name.removesuffix(f" {group.lower()}") for name in names)


def _group_of(entry: Entry) -> str:
    if entry.group:
        return entry.group
    if entry.kind == Kind.LANGUAGE:
        return "Languages"
    return "Weapons" if entry.gear.weapon else "Other"


def lines(_contents: Contents, block: Block, panel: Panel) -> None:
    """Lines to write on. Those that only fill spare room are for notes."""
    block.style = BlockStyle.LINES
    if panel.id == Track.SCARS:
        block.box_key = BoxKey(BoxKind.TRACK, Track.SCARS)
    elif panel.spare:
        block.box_key = BoxKey(BoxKind.NOTES)


def drawing(_contents: Contents, block: Block, _: Panel) -> None:
    block.style = BlockStyle.DRAWING
