"""A creature's stat block in the variant's terms: as a row of the sheet, and in full for a card."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from nimblebuilder.model.creature import CreatureAction
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.sheet.content.blocks import (
    Block,
    Cell,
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
from nimblebuilder.sheet.content.rows import bare_name
from nimblebuilder.sheet.content.use_words import dice_unsaid
from nimblebuilder.snapshot.creatures import BlockAction, BodyFacts, CreatureFacts


def creatures(contents: Contents, block: Block, _: Panel) -> None:
    """The strongest first."""
    once_each = {each.entry.key: each for each in contents.snapshot.creatures}.values()
    found = sorted(once_each, key=_challenge, reverse=True)
    strongest_form = max((_challenge(each) for each in found if each.is_form), default=0)
    block.rows = [_row(each, _priority(each, strongest_form)) for each in found]


def _challenge(creature: CreatureFacts) -> float:
    return creature.own.block.challenge


def _priority(creature: CreatureFacts, strongest_form: float) -> RowPriority:
    """A weak form, and what an item calls up now and then, give way before the rest."""
    is_called = creature.giver.kind == Kind.ITEM and Tag.TRANSPORT not in creature.giver.tags
    is_weak_form = creature.is_form and _challenge(creature) < strongest_form
    return RowPriority.ITEM if is_called or is_weak_form else RowPriority.PASSIVE


def _row(creature: CreatureFacts, priority: RowPriority) -> Row:
    body, name, key = creature.as_played, creature.entry.name, creature.entry.key
    first = (*cell(Words(name, "accent"), quiet(about_of(creature))), *vitals(creature))

    def make(*lines: Cell) -> Row:
        rest = (span for line in lines for span in _on_a_new_line(line))
        return Row(((*first, *rest),), name, key, Subject.CREATURE, priority)

    whole = make(tuple(span for line in numbers(body) for span in line), *details(body))
    trait_names = cell(note(", ".join(trait for trait, _ in body.traits)), More(key))
    usual = make(*map(_action, body.actions), trait_names)
    short = Row((bare_name(name, key),))
    return replace(usual, longer=(whole,), short=short, line=whole.spans[1:], is_excerpt=True)


def _on_a_new_line(line: Cell) -> Cell:
    first = line[0] if line else None
    return (replace(first, starts_line=True), *line[1:]) if isinstance(first, Words) else line


def about_of(creature: CreatureFacts) -> str:
    """What sort of creature it is, and where it comes from."""
    block, origin = creature.entry.block, creature.origin
    if block and not block.is_fixed:
        level = creature.summoned_at
        origin += " It grows with whoever summons it." if level is None else f" at level {level}"
    return " · ".join(filter(None, [creature.own.block.sort, origin.strip(), creature.note]))


def vitals(creature: CreatureFacts) -> Cell:
    """Hit points, armor and speed.

    One that a player runs also has the other numbers that the variant makes much of, such as Block.
    """
    body = creature.as_played
    parts = [_hit_points(creature), f"{body.armor.name} armor" if body.armor else f"AC {body.ac}"]
    if creature.is_owned:
        parts += [f"{figure.label} {figure.value}" for figure in body.headline]
    spans = cell(*(span for part in parts for span in (strong(part.replace(" ", "\u00a0")), quiet("·"))))
    return cell(*spans, body.block.movement) if body.block.movement else spans[:-1]


def _hit_points(creature: CreatureFacts) -> str:
    if creature.temp_hp is None:
        return f"{creature.as_played.hp} HP"
    return f"Your HP + {creature.temp_hp} temporary" if creature.temp_hp else "Your HP"


def numbers(body: BodyFacts) -> list[Cell]:
    """The lines of a block's numbers. Its abilities, and then whatever else it lists."""
    block = body.block
    initiative = [f"Initiative\u00a0{signed(block.initiative)}"] if block.initiative else []
    bonuses = [f"{figure.label}\u00a0{signed(figure.value)}" for figure in body.saves_and_skills]
    senses = [f"{sense} {feet}\u00a0ft" for sense, feet in block.senses.items()]
    lines = {
        "": [*initiative, *bonuses, *senses],
        "Resists": block.resists,
        "Immune to": block.immune,
        "Vulnerable to": block.vulnerable,
        "Languages": [block.languages] if block.languages else [],
    }
    scores = tuple(span for name, value in body.modifiers for span in (Words(name, "label"), Words(signed(value))))
    return [scores, *(cell(quiet(label), _sentence(parts)) for label, parts in lines.items() if parts)]


def _sentence(parts: Sequence[str]) -> str:
    text = ("; " if any("," in part for part in parts) else ", ").join(parts)
    return text + "."


def details(body: BodyFacts) -> list[Cell]:
    """The paragraphs of a block. Its actions, and then its traits."""
    return [*map(_action, body.actions), *(cell(strong(f"{name}."), text) for name, text in body.traits)]


def _limit(action: CreatureAction) -> str:
    if action.is_legendary:
        return f"(legendary, costs {action.cost})" if action.cost > 1 else "(legendary)"
    if action.shares:
        return f"(or {action.shares.title()})"
    if action.recharge:
        return f"(recharge {action.recharge})"
    per = str(action.per or "rest").replace("-", " ")
    return f"({action.uses} per {per})" if action.uses else ""


def _rolls(action: BlockAction) -> str:
    """Its bonus to hit, range and save, where they are worth saying."""
    use, words = action.use, []
    if use.to_hit is not None:
        bonus = "your spell attack" if action.written.to_hit is None else signed(use.to_hit)
        words.append(f"{bonus}\u00a0to\u00a0hit")
    if use.range not in ("", "5 ft"):
        words.append(use.range)
    if use.save and use.save.dc and action.written.dc is not None and f"DC {use.save.dc}" not in use.summary:
        words.append(f"DC\u00a0{use.save.dc} {use.save.label} save")
    if Tag.REACTION in use.tags and use.cost.unit:
        words.append("reaction")
    return ", ".join(words)


def _action(action: BlockAction) -> Cell:
    use, rolls = action.use, _rolls(action)
    dice = dice_unsaid(use, "" if Tag.ATTACK_ROLL in use.tags else use.summary)
    is_usual = not use.cost.unit and use.takes.type in (ActionType.ACTION, ActionType.ATTACK)
    badge = None if is_usual or action.written.is_legendary else cost_badge(use.cost)
    if rolls:
        rolls += "," if dice else "."
    return cell(
        strong(use.name if rolls or dice or badge else f"{use.name}."),
        badge,
        quiet(_limit(action.written)),
        rolls,
        *(replace(span, style="body") for span in dice if isinstance(span, Words)),
        use.summary,
    )
