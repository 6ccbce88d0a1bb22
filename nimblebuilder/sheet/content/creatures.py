"""A creature's stat block in the variant's terms: as a row of the sheet, and in full for a card."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from nimblebuilder.model.creature import CreatureAction, Form, StatBlock
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Family, Kept, Kind, Local, Stat, Tag, UseStat
from nimblebuilder.play.dice.odds import armor_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import Creature, creatures_of
from nimblebuilder.rules.uses import Use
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
from nimblebuilder.sheet.content.printed import Contents, dice_unsaid


def creatures(contents: Contents, block: Block, _: Panel) -> None:
    """The strongest first."""
    found = sorted({each.key: each for each in creatures_of(contents.character)}.values(), key=_challenge, reverse=True)
    strongest_form = max((_challenge(each) for each in found if each.forms), default=0)
    block.rows = [_row(each, _worth(each, strongest_form)) for each in found]


def _challenge(creature: Creature) -> float:
    return creature.held.entry.block.challenge if creature.held.entry.block else 0


def _worth(creature: Creature, strongest_form: float) -> RowPriority:
    """A weak form, and what an item calls up now and then, give way before the rest."""
    giver = creature.held.giver
    is_called = giver.kind == Kind.ITEM and Tag.TRANSPORT not in giver.tags
    return (
        RowPriority.ITEM
        if is_called or (creature.forms and _challenge(creature) < strongest_form)
        else RowPriority.PASSIVE
    )


def _row(creature: Creature, worth: RowPriority) -> Row:
    body, key = creature.as_printed, creature.key
    name, about = cell(Words(creature.name, "accent")), cell(quiet(about_of(creature)))
    uses = own_uses(body)
    brief = [_action(body, use) for use in uses]
    traits = cell(note(", ".join(trait.name for trait in _block(body).traits)), More(key))

    def make(*lines: Cell) -> Row:
        first = (*name, *about, *vitals(creature))
        return Row(
            (
                (
                    *first,
                    *(span for line in lines for span in _on_a_new_line(line)),
                ),
            ),
            *facts,
        )

    facts = creature.name, key, Subject.CREATURE, worth
    scores, *rest = numbers(body)
    whole = make((*scores, *(span for line in rest for span in line)), *details(body))
    trimmed = make(*brief, traits)
    return replace(whole, trimmed=trimmed, short=Row(((strong(creature.name), More(key)),)))


def _on_a_new_line(line: Cell) -> Cell:
    first = line[0] if line else None
    return (replace(first, starts_line=True), *line[1:]) if isinstance(first, Words) else line


def _block(body: Character) -> StatBlock:
    return (body.shape and body.shape.block) or StatBlock()


def about_of(creature: Creature) -> str:
    block, use = creature.held.entry.block or StatBlock(), creature.summons
    level = "" if block.is_fixed else f" at level {use.level}" if use else " It grows with whoever summons it."
    return " · ".join(filter(None, [block.sort, (creature.origin + level).strip(), creature.note]))


def own_uses(body: Character) -> list[Use]:
    """In the order of its block."""
    uses = {use.written_name: use for use in body.uses if use.entry.kind == Kind.CREATURE}
    return [uses[action.name] for action in _block(body).actions if action.name in uses]


def vitals(creature: Creature) -> Cell:
    """One that a player runs also has the other numbers that the variant makes much of, such as Block."""
    body = creature.as_printed
    stats, armor, form = body.stats, armor_of(body), creature.forms[0].switch.form if creature.forms else None
    said = (Stat.HP, Stat.AC, Stat.SPEED, body.budget and body.budget.stat)
    others = [stat for stat in body.variant.headline if stat not in said and stats.find(stat) is not None]
    parts = [
        _kept_hit_points(creature, form) if form and Kept.HP in form.keeps else f"{stats.get(Stat.HP)} HP",
        f"{armor.name} armor" if armor else f"AC {stats.get(Stat.AC)}",
        *(f"{stats.label(stat)} {stats.get(stat)}" for stat in others if creature.held.parent),
    ]
    spans = (span for part in parts for span in (strong(part.replace(" ", "\u00a0")), quiet("·")))
    return cell(*spans, movement) if (movement := _block(body).movement) else cell(*spans)[:-1]


def _kept_hit_points(creature: Creature, form: Form) -> str:
    more = creature.owner.work_out(form.temp_hp, **{Local.FORM_HP.value: creature.body.stats.get(Stat.HP)})
    return f"Your HP + {more} temporary" if more else "Your HP"


def numbers(body: Character) -> list[Cell]:
    """Its abilities, and then whatever else it lists."""
    block, stats = _block(body), body.stats

    def listed(family: Family, names: dict[str, int]) -> list[str]:
        return [f"{stats.label(family.of(name))}\u00a0{signed(stats.get(family.of(name)))}" for name in names]

    modifiers = [(ability.short_name, signed(stats.get(ability.id))) for ability in body.abilities if block.scores]
    senses = [f"{sense} {feet}\u00a0ft" for sense, feet in block.senses.items()]
    initiative = [f"Initiative\u00a0{signed(block.initiative)}"] if block.initiative else []
    lines = {
        "": [*initiative, *listed(Family.SAVE, block.saves), *listed(Family.SKILL, block.skills), *senses],
        "Resists": block.resists,
        "Immune to": block.immune,
        "Vulnerable to": block.vulnerable,
        "Languages": [block.languages] if block.languages else [],
    }
    scores = tuple(span for name, value in modifiers for span in (Words(name, "label"), Words(value)))
    return [scores, *(cell(quiet(label), _sentence(parts)) for label, parts in lines.items() if parts)]


def _sentence(parts: Sequence[str]) -> str:
    text = ("; " if any("," in part for part in parts) else ", ").join(parts)
    return text + "."


def details(body: Character) -> list[Cell]:
    """Its actions, and then its traits."""
    entry = body.shape
    traits = [cell(strong(f"{t.name}."), body.in_phrases(entry, t.text)) for t in _block(body).traits] if entry else []
    return [*(_action(body, use) for use in own_uses(body)), *traits]


def _limit(action: CreatureAction) -> str:
    per = str(action.per or "rest").replace("-", " ")
    return f"(recharge {action.recharge})" if action.recharge else f"({action.uses} per {per})" if action.uses else ""


def _action(body: Character, use: Use) -> Cell:
    action = next(action for action in _block(body).actions if action.name == use.written_name)
    text = use.summary
    dc = use.find(UseStat.DC) if use.effect.save and action.dc is not None else None
    words = [
        ""
        if use.to_hit is None
        else f"{'your spell attack' if action.to_hit is None else signed(use.to_hit)}\u00a0to\u00a0hit",
        "" if use.range == "5 ft" else use.range,
        f"DC\u00a0{dc} {body.stats.label(use.effect.save or '')} save" if dc and f"DC {dc}" not in text else "",
        "reaction" if Tag.REACTION in use.tags and body.budget else "",
    ]
    facts = ", ".join(filter(None, words))
    dice = dice_unsaid(use, "" if Tag.ATTACK_ROLL in use.tags else text)
    usual = not body.budget and use.takes.tag in ("action", "attack-action")
    badge = None if usual else cost_badge(body, use)
    return cell(
        strong(use.name if facts or dice or badge else f"{use.name}."),
        badge,
        quiet(_limit(action)),
        facts + ("," if dice else ".") if facts else "",
        *(replace(span, style="body") for span in dice if isinstance(span, Words)),
        text,
    )
