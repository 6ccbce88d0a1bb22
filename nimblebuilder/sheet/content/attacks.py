"""The table of attacks. Whatever is in it is in no other panel."""

from __future__ import annotations

import re
from typing import NamedTuple

from msgspec.structs import replace

from nimblebuilder.builds.boxes import BoxKey, BoxKind
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import SHORTENED, Tag, UseStat
from nimblebuilder.notation.dice import Dice
from nimblebuilder.sheet.content.blocks import (
    Blank,
    Block,
    BlockStyle,
    Cell,
    Column,
    Row,
    RowPriority,
    Subject,
    UseCells,
    Words,
    cell,
    note,
    quiet,
    signed,
    strong,
)
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import as_an_opening, at_each_length, line
from nimblebuilder.sheet.content.use_words import key_of, spends_of, trigger_of
from nimblebuilder.snapshot import Gist, Snapshot
from nimblebuilder.snapshot.attacks import AttackFacts, PrimaryDieFacts, Rider
from nimblebuilder.snapshot.uses import UseFacts

MANY_WEAPONS = 5


class Additions(NamedTuple):
    """The number of swings, and what may be added to a hit."""

    strikes: int = 1
    riders: tuple[Rider, ...] = ()


def attacks(contents: Contents, block: Block, _: Panel) -> None:
    """The best weapon first. A spell that needs a slot stays with the spells."""
    snapshot, roll, mean = contents.snapshot, "", ""
    if snapshot.rolls_primary_die:
        roll, mean = "Crit on", f"Mean {'/'.join(name[:1] for name in snapshot.target_armors)}"
        block.legend = f"mean: against {'/'.join(snapshot.target_armors).lower()} armor"
    elif snapshot.rolls_to_hit:
        roll = "To hit"
    block.style = BlockStyle.USES
    block.columns = tuple(map(Column, ("", "", "Range", roll, "Damage", "", "", mean)))
    weapons = sorted((each for each in snapshot.attacks if each.is_weapon), key=lambda each: each.rank)
    others = [each for each in snapshot.attacks if not each.is_weapon and Tag.LEVELED not in each.use.tags]
    shared = _shared_by(weapons)
    block.rows = [_row(contents, attack, shared) for attack in weapons]
    if words := _additions(shared):
        block.rows.append(Row((cell(quiet("Each weapon above:"), *words),), "Each weapon"))
    block.rows += [_row(contents, attack, Additions()) for attack in others]


def _shared_by(weapons: list[AttackFacts]) -> Additions:
    """What a long list of weapons would each repeat."""
    if len(weapons) < MANY_WEAPONS:
        return Additions()
    first = weapons[0]
    strikes = first.use.strikes if all(other.use.strikes == first.use.strikes for other in weapons) else 1
    return Additions(strikes, tuple(rider for rider in first.riders if all(rider in each.riders for each in weapons)))


def weapons_of(attack: AttackFacts, text: str) -> str:
    """Which weapon the row's numbers are for, unless its text says, and what the others would deal."""
    use = attack.use
    if not use.weapon or (not attack.other_weapons and use.weapon.is_action):
        return ""
    parts = [] if use.weapon.name.lower() in text.lower() else [f"with {use.weapon.name}"]
    for other in attack.other_weapons:
        to_hit = "" if other.to_hit in (None, use.to_hit) else f"{signed(other.to_hit or 0)}, "
        parts.append(f"or {other.weapon and other.weapon.name} {to_hit}{other.damage}")
    words = ", ".join(parts)
    return words[:1].upper() + words[1:] if text.endswith(".") else words


def _additions(additions: Additions) -> Cell:
    spans = cell(f"{additions.strikes}\u00a0attacks" if additions.strikes > 1 else "")
    for rider in additions.riders:
        spans += cell(quiet("·") if spans else None, Words(f"{rider.label}\u00a0{rider.text}".strip(), "accent"))
    return spans


def _has_action(snapshot: Snapshot, use: UseFacts) -> bool:
    """A weapon's action has a row of its own, with the weapon's text and boxes."""
    return not use.is_action and any(
        other.belongs_to is use.entry and other.name == use.name for other in snapshot.actions
    )


def _words(contents: Contents, attack: AttackFacts) -> tuple[Gist, str]:
    """Its gist and its line: its own words, and those of the weapon or the spell that it is."""
    use = attack.use
    gists, lines = [use.gist], [use.summary]
    if not _has_action(contents.snapshot, use):
        gists.append(attack.weapon_gist)
        lines.append(attack.weapon_summary)
    for spell in (each.use for each in contents.snapshot.spells):
        is_this_attack = use.is_action and spell.entry is use.entry and spell.takes.type == use.takes.type
        if is_this_attack and spell not in contents.uses:
            contents.uses.add(spell)
            gists.append(spell.gist)
            lines.append(spell.summary)
    gist = ". ".join(_once_each(use, [each.text for each in gists]))
    summary = " ".join(part if part[-1] in ".†" else f"{part}." for part in _once_each(use, lines))
    is_the_users = any(each.is_the_users for each in gists)
    return Gist(gist, any(each.is_excerpt for each in gists), is_the_users=is_the_users), summary


def _once_each(use: UseFacts, texts: list[str]) -> list[str]:
    """Without the damage that the columns give, or a text that a later one has in it."""
    damage = rf"^{re.escape(str(use.damage))}(?: {re.escape(use.damage_type)})?(?: damage| a \w+)?(?:[.;]|, and|$) ?"
    parts = [as_an_opening(re.sub(damage, "", text)) for text in texts]
    said_later = [" ".join(parts[index + 1 :]).lower() for index in range(len(parts))]
    return [part for part, later in zip(parts, said_later, strict=True) if part.lower().rstrip(".") not in later]


def _row(contents: Contents, attack: AttackFacts, shared: Additions) -> Row:
    use, key = attack.use, key_of(attack.use)
    name = cell(strong(use.name), Words("C" if use.entry.spell.needs_concentration else "", "mark"))
    own_riders = () if use.weapon else attack.riders  # or its weapon's row has them
    strikes = use.strikes if attack.is_weapon and shared.strikes == 1 else 1
    own = Additions(strikes, tuple(rider for rider in own_riders if rider not in shared.riders))
    lead = (*_damage(attack), *_additions(own), *spends_of(use), *trigger_of(use))
    roll, mean = _roll_and_mean(contents.snapshot, attack)
    gist, summary = _words(contents, attack)
    boxes = _boxes(contents, attack)

    def make(text: str) -> Row:
        facts = _short_facts(attack if text == summary else replace(attack, other_weapons=()), text)
        effect = (*lead, *line(text, key, "quiet"), *facts, *boxes)
        cells = UseCells(cell(cost_badge(use.cost)), name, cell(use.range), roll, effect, end=mean)
        return Row(cells, use.name, key, Subject.ATTACK, RowPriority.FIGHT)

    row = at_each_length(make, gist, summary)
    return replace(row, short=make(SHORTENED)) if gist.text else row


def _short_facts(attack: AttackFacts, text: str) -> Cell:
    """They stay however short the row gets."""
    facts = [
        f"{attack.in_both_hands} in both hands" if attack.in_both_hands not in (None, attack.use.damage) else "",
        weapons_of(attack, text),
        f"crit {attack.crits_from}–20" if attack.crits_from < 20 and not attack.primary_die else "",
        *attack.use.notes,
    ]
    return cell(note("; ".join(filter(None, facts))))


def _boxes(contents: Contents, attack: AttackFacts) -> Cell:
    """Boxes to tick, and lines to write on."""
    use = attack.use
    spans = () if _has_action(contents.snapshot, use) else contents.take(use)
    for label in attack.write_ins:
        spans += (quiet(label), Blank(f"{use.name}: {label}", 2.5, BoxKey(BoxKind.AMMUNITION, use.key)))
    return spans


def _damage(attack: AttackFacts) -> Cell:
    use = attack.use
    times = f"\u00a0×{use.strikes}" if use.strikes > 1 and not attack.is_weapon else ""
    dice = str(use.damage or "–").replace("-", "−") + use.mark(UseStat.DAMAGE, UseStat.DIE)
    return cell(strong(f"{dice} {use.damage_type}".strip() + times))


def _roll_and_mean(snapshot: Snapshot, attack: AttackFacts) -> tuple[Cell, Cell]:
    """They differ with how the variant rolls an attack."""
    use = attack.use
    if snapshot.rolls_primary_die:
        die = attack.primary_die or PrimaryDieFacts(None, Dice(), "", ())
        return cell(_crits_on(die)), cell(quiet("/".join(f"{float(mean):.1f}" for mean in die.means)))
    if snapshot.rolls_to_hit:
        return cell(strong("–" if use.to_hit is None else signed(use.to_hit) + use.mark(UseStat.TO_HIT))), ()
    return (), ()


def _crits_on(die: PrimaryDieFacts) -> str:
    if die.crits_on is None:
        return "–"
    return str(die.crits_on) if die.crit_extra == Dice() else f"{die.crits_on} (+{die.crit_extra})"
