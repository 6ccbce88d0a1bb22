"""The panels of a character's numbers and training."""

from __future__ import annotations

import re
from itertools import accumulate

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Area, Family, Kind, Mode
from nimblebuilder.play.dice.checks import ability_number, check_dice, check_extras
from nimblebuilder.play.dice.checks import bands as result_bands
from nimblebuilder.sheet.content.blocks import (
    Blank,
    Block,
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


def _has_signs(contents: Contents) -> bool:
    return not contents.character.variant.dice.under


def _figure(contents: Contents, stat: str, style: str, sign: bool = True) -> Cell:
    return cell(
        Blank(contents.character.stats.label(stat), 1.7)
        if contents.blank
        else Words(contents.number(stat, sign and _has_signs(contents)), style)
    )


def abilities(contents: Contents, block: Block, _: Panel) -> None:
    character, block.style = contents.character, "tiles"
    for ability in character.abilities:
        stat, score, save = (
            ability_number(character, ability),
            Family.SCORE.of(ability.id),
            Family.SAVE.of(ability.id),
        )
        beside = _figure(contents, score, "quiet", False) if score in character.numbers and score != stat else ()
        style = "strong" if character.holds(ability, Mode.PROFICIENCY) else "body"
        below = (quiet("save"), *_figure(contents, save, style)) if save in character.numbers else ()
        cells = ((Words(ability.short_name, "label"), *beside), _figure(contents, stat, "big", stat != score), below)
        block.rows.append(Row(cells, ability.name))


def skills(contents: Contents, block: Block, _: Panel) -> None:
    block.style, block.columns = (
        "roster",
        (Column(share=0.1), Column(), Column(share=0.2), Column(share=0.2, align="right")),
    )
    for skill in contents.character.skills:
        level = sum(contents.character.holds(skill, mode) for mode in (Mode.PROFICIENCY, Mode.EXPERTISE))
        style = "strong" if level else "body"
        ability = Words(contents.character.stats.label(skill.ability), "label")
        bonus = _figure(contents, Family.SKILL.of(skill.id), style)
        block.rows.append(Row(((Dot(level),), (Words(skill.name, style),), cell(ability), bonus), skill.name))


def checks(contents: Contents, block: Block, _: Panel) -> None:
    character, extras = contents.character, check_extras(contents.character)
    names = [label.lower() for label, _ in extras]
    helped = [f"{n + 1} help" if n else "It helps" for n in range(len(names))]
    heads = [
        "Plain" if names or _has_signs(contents) else "Up to",
        *(["One helps", "Both help"] if len(names) == 2 else helped),
    ]
    block.style, block.columns = "table", (Column(), *(Column(head, 0.25, "right") for head in heads))
    for ability in character.abilities:
        numbers = accumulate(
            [contents.character.stats.get(ability_number(character, ability)), *(add for _, add in extras)]
        )
        texts = (signed(number) if _has_signs(contents) else str(number) for number in numbers)
        rolls = (cell(Blank(ability.name, 2) if contents.blank else strong(text)) for text in texts)
        block.rows.append(Row((cell(ability.name), *rolls), ability.name))
    dice = re.sub("^1d", "d", str(check_dice(character)))
    how = (
        f"Roll {dice} and add the number."
        if _has_signs(contents)
        else f"Roll {dice}. At or under the number, you succeed."
    )
    if names:
        helps = "each help where they fit" if len(names) > 1 else "helps where it fits"
        how += f" Your {' and your '.join(names)} {helps}."
    block.rows.append(Row((cell(Words(how, "note")),), "How to roll"))


def bands(contents: Contents, block: Block, _: Panel) -> None:
    block.style, block.columns = "table", (Column(share=0.3), Column())
    block.rows = [
        Row((cell(strong(band.span)), cell(band.label)), band.label) for band in result_bands(contents.character)
    ]


def shown(contents: Contents, block: Block, panel: Panel) -> None:
    shown = [row for row in contents.character.shown if row.panel == panel.id]
    brief = any(len(row.text) > 24 for row in shown)
    block.style, worth = "paragraphs", RowPriority.RULES if panel.id == Area.RULES else RowPriority.FIXED
    if not brief:
        block.style, block.columns = "table", (Column(), Column(share=0.6, align="right"))
    for row in shown:
        text = row.text or contents.number(row.stat, row.style == "signed")
        if brief:
            block.rows.append(Row((cell(strong(f"{row.label}."), text),), row.label, worth=worth))
        else:
            block.rows.append(Row((cell(row.label), cell(strong(text))), row.label, worth=worth))


def proficiencies(contents: Contents, block: Block, _: Panel) -> None:
    groups: dict[str, dict[str, None]] = {}
    for held in contents.character.holdings:
        entry = held.entry
        if entry.kind == Kind.LANGUAGE or (
            held.mode == Mode.PROFICIENCY and entry.kind not in (Kind.SKILL, Kind.ABILITY)
        ):
            usual = "Languages" if entry.kind == Kind.LANGUAGE else "Weapons" if entry.gear.weapon else "Other"
            expert = " (expert)" if contents.character.holds(entry, Mode.EXPERTISE) else ""
            groups.setdefault(entry.group or usual, {})[entry.name + expert] = None
    block.style = "paragraphs"
    block.rows = [Row((cell(strong(group), ", ".join(names)),), group) for group, names in sorted(groups.items())]


def lines(_contents: Contents, block: Block, _: Panel) -> None:
    block.style = "lines"
