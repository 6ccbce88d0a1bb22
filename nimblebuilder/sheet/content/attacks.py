"""The table of attacks. Whatever is in it is in no other panel."""

from __future__ import annotations

import re

from msgspec.structs import replace

from nimblebuilder.builds.boxes import BoxKey, BoxKind
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.notation.dice import Dice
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
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import chief_sentences, line
from nimblebuilder.sheet.content.use_words import included_in, key_of, spends_of, trigger_of
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.attacks import AttackFacts, PrimaryDieFacts
from nimblebuilder.snapshot.uses import UseFacts


def attacks(contents: Contents, block: Block, _: Panel) -> None:
    """The best weapon first. A spell that needs a slot stays with the spells."""
    snapshot = contents.snapshot
    heads = ["To hit", "Damage"] if snapshot.rolls_to_hit else ["Damage"]
    if snapshot.rolls_primary_die:
        heads += ["Crit on", f"Mean {' / '.join(name[:1] for name in snapshot.target_armors)}"]
        block.aside = f"mean: one swing against {' / '.join(snapshot.target_armors).lower()} armor"
    block.style = "table"
    block.columns = (Column(share=0.12), Column(), Column("Range", 0.2), *(Column(head, 0.28) for head in heads))
    weapons = sorted((each for each in snapshot.attacks if each.is_weapon), key=lambda each: each.rank)
    others = [each for each in snapshot.attacks if not each.is_weapon and Tag.LEVELED not in each.use.tags]
    block.rows = [_row(contents, attack) for attack in (*weapons, *others)]


def weapons_of(attack: AttackFacts, text: str) -> str:
    """Which weapon the row's numbers are for, unless its text says, and what the others would deal."""
    use = attack.use
    if not use.weapon or (not attack.other_weapons and use.weapon.is_action):
        return ""
    parts = [] if use.weapon.name in text else [f"with {use.weapon.name}"]
    for other in attack.other_weapons:
        to_hit = "" if other.to_hit in (None, use.to_hit) else f"{signed(other.to_hit or 0)}, "
        parts.append(f"or {other.weapon and other.weapon.name} {to_hit}{other.damage}")
    words = ", ".join(parts)
    return words[:1].upper() + words[1:] if text.endswith(".") else words


def _riders(attack: AttackFacts) -> Cell:
    spans: Cell = ()
    for rider in attack.riders:
        spans += cell(quiet("·") if spans else None, Words(f"{rider.label}\u00a0{rider.text}".strip(), "accent"))
    return spans


def _has_action(snapshot: Snapshot, use: UseFacts) -> bool:
    """A weapon's action has a row of its own, with the weapon's text and boxes."""
    return not use.is_action and any(
        other.belongs_to is use.entry and other.name == use.name for other in snapshot.actions
    )


def _text(contents: Contents, attack: AttackFacts) -> str:
    """Its own words, and those of the weapon or the spell that it is, less the damage that the columns give."""
    use, parts = attack.use, [attack.use.summary]
    if not _has_action(contents.snapshot, use):
        parts.append(attack.weapon_summary)
    for spell in (each.use for each in contents.snapshot.spells):
        is_this_attack = use.is_action and spell.entry is use.entry and spell.takes.type == use.takes.type
        if is_this_attack and spell not in contents.uses:
            contents.uses.add(spell)
            parts.append(spell.summary)
    text = " ".join(part if part[-1] in ".†" else f"{part}." for part in dict.fromkeys(parts) if part)
    damage = re.escape(f"{use.damage} {use.damage_type}".strip())
    rest = re.sub(rf"^{damage}(?: damage| a \w+)?(?:\.|, and) ?", "", text)
    return rest[:1].upper() + rest[1:]


def _row(contents: Contents, attack: AttackFacts) -> Row:
    use, key = attack.use, key_of(attack.use)
    riders = () if use.weapon else _riders(attack)  # or its weapon's row has them
    count = f"{use.strikes}\u00a0attacks" if use.strikes > 1 else ""
    marks = "C" if use.entry.spell.needs_concentration else ""
    name = cell(strong(use.name), Words(marks, "label"), count, *spends_of(use))
    cells = (cell(cost_badge(use.cost)), name, cell(use.range), *_numbers(contents.snapshot, attack))
    text = _text(contents, attack)
    after = _after_the_text(contents, attack, text)

    def with_text(words: Cell) -> Row:
        return Row(cells, use.name, key, Subject.ATTACK, RowPriority.FIGHT, (*riders, *trigger_of(use), *words, *after))

    fewer = chief_sentences(text)
    return replace(
        with_text(line(text, key, "note")),
        trimmed=with_text(line(fewer, key, "note")) if fewer else None,
        short=with_text((More(key),)) if text else None,
    )


def _after_the_text(contents: Contents, attack: AttackFacts, text: str) -> Cell:
    """Short facts, boxes and lines to write on. They stay however short the row gets."""
    use = attack.use
    facts = [
        f"{attack.in_both_hands} in both hands" if attack.in_both_hands else "",
        weapons_of(attack, text),
        included_in(use),
        f"crit {attack.crits_from}–20" if attack.crits_from < 20 and not attack.primary_die else "",
        *use.notes,
    ]
    spans = cell(note("; ".join(filter(None, facts))))
    if not _has_action(contents.snapshot, use):
        spans += contents.take(use)
    for label in attack.write_ins:
        spans += (quiet(label), Blank(f"{use.name}: {label}", 3.5, BoxKey(BoxKind.AMMUNITION, use.key)))
    return spans


def _numbers(snapshot: Snapshot, attack: AttackFacts) -> tuple[Cell, ...]:
    """The cells after the range, which differ with how the variant rolls an attack."""
    use = attack.use
    dice = str(use.damage or "–").replace("-", "−") + use.mark(UseStat.DAMAGE, UseStat.DIE)
    damage = cell(strong(dice), quiet(use.damage_type))
    if snapshot.rolls_primary_die:
        die = attack.primary_die or PrimaryDieFacts(None, Dice(), ())
        means = " / ".join(f"{float(mean):.1f}" for mean in die.means)
        return damage, cell(_crits_on(die)), cell(means or "–")
    if snapshot.rolls_to_hit:
        return cell(strong("–" if use.to_hit is None else signed(use.to_hit) + use.mark(UseStat.TO_HIT))), damage
    return (damage,)


def _crits_on(die: PrimaryDieFacts) -> str:
    if die.crits_on is None:
        return "–"
    return str(die.crits_on) if die.crit_extra == Dice() else f"{die.crits_on} (+{die.crit_extra})"
