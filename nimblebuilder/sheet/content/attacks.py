"""The table of attacks. Whatever is in it is in no other panel."""

from __future__ import annotations

import re

from msgspec.structs import replace

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Kind, Stat, Tag, UseStat
from nimblebuilder.notation.dice import Dice, DiceError
from nimblebuilder.play.dice.odds import attack_odds, crit_extra, primary_dice, targets
from nimblebuilder.rules import Character, weapon_rank
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import (
    Blank,
    Block,
    Cell,
    Column,
    More,
    Row,
    RowPriority,
    Subject,
    Words,
    cell,
    note,
    quiet,
    signed,
    strong,
)
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.sheet.content.printed import Contents, included_in, key_of, spends_of, trigger_of
from nimblebuilder.sheet.content.rows import chief_sentences, line


def attacks(contents: Contents, block: Block, _: Panel) -> None:
    character = contents.character
    heads = ["To hit", "Damage"] if character.rolls_to_hit else ["Damage"]
    if character.stats.get(Stat.PRIMARY_DIE):
        armors = [target.name for target in targets(character)]
        heads += ["Crit on", f"Mean {' / '.join(name[:1] for name in armors)}"]
        block.aside = f"mean: one swing against {' / '.join(armors).lower()} armor"
    block.style = "table"
    block.columns = (Column(share=0.12), Column(), Column("Range", 0.2), *(Column(head, 0.28) for head in heads))
    weapons = sorted(filter(_is_weapon, character.attacks), key=weapon_rank)
    others = [use for use in character.attacks if not _is_weapon(use) and Tag.LEVELED not in use.tags]
    block.rows = [_row(contents, use) for use in (*weapons, *others)]


def _is_weapon(use: Use) -> bool:
    return use.entry.kind != Kind.SPELL and not use.weapon


def weapons_of(character: Character, use: Use, text: str) -> str:
    """Which weapon the row's numbers are for, unless its text says, and what the others would deal."""
    others = character.alternatives_to(use)
    if not use.weapon or (not others and use.weapon.action):
        return ""
    parts = [] if use.weapon.name in text else [f"with {use.weapon.name}"]
    for other in others:
        to_hit = "" if other.to_hit in (None, use.to_hit) else f"{signed(other.to_hit or 0)}, "
        parts.append(f"or {other.weapon and other.weapon.name} {to_hit}{other.damage}")
    words = ", ".join(parts)
    return words[:1].upper() + words[1:] if text.endswith(".") else words


def _additions(character: Character, use: Use) -> Cell:
    """A spell that names no amount adds its own damage."""
    spans: Cell = ()
    for entry, shown in use.additions:
        if shown.style != "write-in":
            own = (f"+{spell.damage}" for spell in character.spells if spell.entry is entry and spell.damage)
            words = f"{shown.label}\u00a0{shown.text or next(own, '')}".strip()
            spans += cell(quiet("·") if spans else None, Words(words, "accent"))
    return spans


def _has_action(character: Character, use: Use) -> bool:
    """A weapon's action has a row of its own, with the weapon's text and boxes."""
    return not use.action and any(
        other.belongs_to is use.entry and other.name == use.name for other in character.actions
    )


def _text(contents: Contents, use: Use) -> str:
    """Its own words, and those of the weapon or the spell that it is, less the damage that the columns give."""
    character, parts = contents.character, [use.summary]
    if use.action is None and use.entry.gear.weapon and not use.entry.display:
        parts += [] if _has_action(character, use) else [character.summary(use.held)]
    for spell in character.spells:
        if (
            use.action
            and spell.entry is use.entry
            and spell.takes.type == use.takes.type
            and spell not in contents.uses
        ):
            contents.uses.add(spell)
            parts.append(spell.summary)
    text = " ".join(part if part[-1] in ".†" else f"{part}." for part in dict.fromkeys(parts) if part)
    damage = re.escape(f"{use.damage} {use.damage_type}".strip())
    rest = re.sub(rf"^{damage}(?: damage| a \w+)?(?:\.|, and) ?", "", text)
    return rest[:1].upper() + rest[1:]


def _row(contents: Contents, use: Use) -> Row:
    character, key = contents.character, key_of(use)
    adds = () if use.weapon else _additions(character, use)  # or its weapon's row has them
    count = f"{use.strikes}\u00a0attacks" if use.strikes > 1 else ""
    marks = "C" if use.entry.spell.needs_concentration else ""
    name = cell(strong(use.name), Words(marks, "label"), count, *spends_of(use))
    cells = (cell(cost_badge(character, use)), name, cell(use.range), *_numbers(character, use))
    text = _text(contents, use)
    facts = [f"{use.two_handed.damage} in both hands"] if use.two_handed else []
    facts += [weapons_of(character, use, text), included_in(use)]
    facts += [] if use.rolls_primary_die else [crit_text(use)]
    blanks = (shown.label for _, shown in use.additions if shown.style == "write-in")
    after = (
        *cell(note("; ".join(filter(None, [*facts, *use.notes])))),
        *(() if _has_action(character, use) else contents.take(use)),
        *(span for label in blanks for span in (quiet(label), Blank(f"{use.name}: {label}", 3.5))),
    )

    def with_text(words: Cell) -> Row:
        return Row(cells, use.name, key, Subject.ATTACK, RowPriority.FIGHT, (*adds, *trigger_of(use), *words, *after))

    fewer = chief_sentences(text)
    return replace(
        with_text(line(text, key, "note")),
        trimmed=with_text(line(fewer, key, "note")) if fewer else None,
        short=with_text((More(key),)) if text else None,
    )


def _numbers(character: Character, use: Use) -> tuple[Cell, ...]:
    dice = str(use.damage or "–").replace("-", "−") + use.mark(UseStat.DAMAGE, UseStat.DIE)
    damage = cell(strong(dice), quiet(use.damage_type))
    if character.stats.get(Stat.PRIMARY_DIE):
        return damage, cell(crit_text(use)), cell(_means(character, use))
    if character.rolls_to_hit:
        return cell(strong("–" if use.to_hit is None else signed(use.to_hit) + use.mark(UseStat.TO_HIT))), damage
    return (damage,)


def _means(character: Character, use: Use) -> str:
    try:
        return " / ".join(f"{float(mean):.1f}" for mean in attack_odds(character, use).mean.values())
    except DiceError:
        return "–"


def crit_text(use: Use) -> str:
    if not use.rolls_primary_die:
        crit_from = use.find(UseStat.CRIT_RANGE) or 20
        return f"crit {crit_from}–20" if crit_from < 20 else ""
    if not use.find(UseStat.CRITS):
        return "–"
    extra = crit_extra(use)
    return str(primary_dice(use).groups[0][1]) + (f" (+{extra})" if extra != Dice() else "")
