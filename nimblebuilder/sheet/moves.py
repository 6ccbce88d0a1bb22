"""The panels of attacks, actions and spells, each with its cost."""

from __future__ import annotations

from itertools import groupby

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import Family, Kind, Stat, Tag, UseStat
from nimblebuilder.notation.dice import Dice, DiceError
from nimblebuilder.notation.tags import Filter
from nimblebuilder.notation.timing import ActionType, Period
from nimblebuilder.play.odds import attack_odds, crit_extra, primary_dice, targets
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Resource
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet import blocks as b
from nimblebuilder.sheet.blocks import Badge, Blank, Block, Cell, Column, Pips, Row, Words, cell, quiet, signed, strong

MAX_PIPS = 20
_ACTION_TYPES = {
    ActionType.ATTACK: Badge("Action", "solid"),
    ActionType.ACTION: Badge("Action", "solid"),
    ActionType.BONUS: Badge("Bonus", "outline"),
    ActionType.REACTION: Badge("React", "shaded"),
    ActionType.FREE: Badge("Free", "plain"),
    ActionType.MOVE: Badge("Move", "plain"),
}
_PERIODS: dict[Period | None, str] = {Period.DAWN: "day"}


def cost_badge(character: Character, use: Use) -> Badge | None:
    """In the variant's own unit. A game with no action types has no costs."""
    budget, cost, feet = character.budget, use.find(UseStat.COST), use.find(UseStat.FEET)
    if feet and not cost:
        return Badge(f"{feet} ft", "shaded")
    if budget and cost is not None:
        heavy = cost * 2 >= character.stats.get(budget.stat)
        return Badge(
            f"{cost} {budget.unit}{use.mark(UseStat.COST)}", "solid" if heavy else "outline" if cost else "plain"
        )
    if use.takes.type is None:
        return Badge(str(use.takes.time)[:40], "plain")
    return _ACTION_TYPES[use.takes.type] if any(Tag.REACTION in action.tags for action in character.actions) else None


def boxes_for(name: str, count: int, pool: bool = False) -> Cell:
    return (Blank(name), strong(f"/ {count}")) if pool or count > MAX_PIPS else (Pips(count, name),)


def tracker(resource: Resource) -> Cell:
    return cell(*boxes_for(resource.name, resource.uses, resource.pool), quiet(_when_regained(resource)))


def _when_regained(resource: Resource) -> str:
    if (per := resource.per) is None:
        return ""
    words = str(per).replace("-rest", " rest")
    if resource.pool or per.regains or per.after or per.period == Period.NEVER or not words[0].isalpha():
        return words
    return f"per {_PERIODS.get(per.period, words)}"


def _trigger(use: Use) -> Words:
    return Words(f"({use.takes.trigger})" if use.takes.trigger else "", "note")


def crit_text(use: Use) -> str:
    if not use.rolls_primary_die:
        crit_from = use.find(UseStat.CRIT_RANGE) or 20
        return f"crit {crit_from}–20" if crit_from < 20 else ""
    if not use.find(UseStat.CRITS):
        return "–"
    extra = crit_extra(use)
    return str(primary_dice(use).groups[0][1]) + (f" (+{extra})" if extra != Dice() else "")


class Moves:
    """`trackers` holds the limited uses that no row has shown yet."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self.trackers = {resource.key: resource for resource in character.resources}

    def boxes(self, entry: Entry, *names: str) -> Cell:
        resource = self.character.resource_of(entry, *names)
        return tracker(self.trackers.pop(resource.key)) if resource and resource.key in self.trackers else ()

    def _means(self, use: Use) -> str:
        try:
            return " / ".join(f"{float(mean):.1f}" for mean in attack_odds(self.character, use).mean.values())
        except DiceError:
            return "–"

    def attacks(self, block: Block, _: Panel) -> None:
        character = self.character
        primary = bool(character.stats.get(Stat.PRIMARY_DIE))
        armor = " / ".join(target.name[:1] for target in targets(character))
        heads = (
            ("Damage", "Crit on", f"Mean {armor}")
            if primary
            else ("To hit", "Damage")
            if character.rolls_to_hit
            else ("Damage",)
        )
        block.style = "table"
        block.columns = (Column(share=0.12), Column(), Column("Range", 0.2), *(Column(head, 0.28) for head in heads))
        if primary:
            block.aside = "mean: one swing against " + " / ".join(t.name.lower() for t in targets(character)) + " armor"
        for use in character.attacks:
            name = cell(strong(use.name), f"×{use.strikes}" if use.strikes > 1 else None)
            damage = cell(
                strong(str(use.damage or "–").replace("-", "−") + use.mark(UseStat.DAMAGE, UseStat.DIE)),
                quiet(use.damage_type),
            )
            numbers: tuple[Cell, ...] = (damage,)
            if primary:
                numbers = (damage, cell(crit_text(use)), cell(self._means(use)))
            elif use.to_hit is not None:
                numbers = (cell(strong(signed(use.to_hit) + use.mark(UseStat.TO_HIT))), damage)
            notes = [use.summary] if use.takes.type == ActionType.ATTACK else []
            notes += [f"{use.two_handed.damage} in both hands"] if use.two_handed else []
            notes += [] if primary else [crit_text(use)]
            note = Words("; ".join(note.rstrip(".") for note in notes if note), "note")
            badge = cell(cost_badge(character, use))
            cells = (badge, (*name, *cell(note)), cell(use.range), *numbers)
            block.rows.append(Row(cells, use.name, use.entry.key, folded=Tag.LEVELED in use.tags))

    def actions(self, block: Block, panel: Panel) -> None:
        character, wanted = self.character, panel.only or Filter()
        uses = [use for use in character.actions if wanted.matches(use.tags)]
        order = list(_ACTION_TYPES)

        def price(use: Use) -> tuple[int, int, int]:
            kind = order.index(use.takes.type) if use.takes.type and not character.budget else 0
            return use.find(UseStat.FEET) or 0, use.find(UseStat.COST) or 0, kind

        block.columns = (Column(share=0.12), Column(share=0.26), Column())
        for _, alike in groupby(sorted(uses, key=price), price):
            basic = []
            for use in alike:
                if Tag.BASIC in use.tags and len(uses) > 1:
                    basic.append(use)
                    continue
                badge, boxes = cost_badge(character, use), self.boxes(use.belongs_to, use.name, use.written_name)
                if Tag.ATTACK_ROLL in use.tags and not (use.summary or use.spends or boxes):
                    continue  # the table of attacks says it all
                cells = (
                    cell(badge),
                    cell(strong(use.name)),
                    (*cell(Words(f"({use.spends})" if use.spends else "", "note"), _trigger(use), use.summary), *boxes),
                )
                key = "" if use.entry.kind in (Kind.VARIANT, Kind.MODULE) else use.entry.key
                block.rows.append(Row(cells, use.name, key, (*cell(badge, strong(use.name)), *boxes), rank=b.COMBAT))
            if len(basic) == 1:
                block.rows.append(
                    Row(
                        (cell(cost_badge(character, basic[0])), cell(strong(basic[0].name)), cell(basic[0].summary)),
                        basic[0].name,
                    )
                )
            elif basic:
                names = ", ".join(use.name for use in basic)
                block.rows.append(
                    Row((cell(cost_badge(character, basic[0])), cell(strong("Other")), cell(names)), "Common actions")
                )

    def spells(self, block: Block, _: Panel) -> None:
        character, stats = self.character, self.character.stats
        pools = [p for c in character.castings.values() if c.progression and (p := c.progression.progression.pool)]
        levels = {use.level for use in character.spells} | {n for n in range(1, 10) if stats.get(Family.SLOTS.of(n))}
        levels |= {stats.get(Family.CLASS_LEVEL.of(pool)) for pool in pools}
        if not levels and not character.unprepared:
            return
        block.columns = (Column(share=0.12), Column(share=0.23), Column(share=0.17), Column())
        for casting, use in zip(character.castings.values(), character.casting_uses, strict=True):
            to_hit = "" if use.to_hit is None else f", {signed(use.to_hit)} to hit"
            dc = "" if use.find(UseStat.DC) is None else f", save DC {use.find(UseStat.DC)}"
            words = f"{stats.label(casting.ability)}{dc}{to_hit}"
            block.rows.append(Row((cell(strong(casting.name), words),), f"{casting.name} spellcasting"))
        if any(level is not None for level in levels):
            block.aside = "C concentration · R ritual · ↑ with a higher slot"
        for level in sorted(levels, key=lambda level: level or 0):
            if level is not None:
                title = f"Level {level}" if level else "Cantrips"
                slots = cell(Words(title, "label"))
                if level and (count := stats.get(Family.SLOTS.of(level))):
                    slots += boxes_for(f"{title} slots", count)
                for pool in pools:
                    if stats.get(Family.CLASS_LEVEL.of(pool)) == level:
                        count = stats.get(Family.POOL_SLOTS.of(pool))
                        slots += (
                            *boxes_for(f"{pool} slots", count),
                            quiet(f"{pool} slots, per short rest"),
                        )
                block.rows.append(Row((slots,), title, heading=True))
            block.rows += [self.spell_row(use) for use in character.spells if use.level == level]
        if character.unprepared:
            names = ", ".join(use.name for use in character.unprepared)
            label = strong("Also in the spellbook:")
            short = cell(label, f"{len(character.unprepared)} unprepared spells")
            block.rows.append(Row((cell(label, names),), "Unprepared spells", short=short, rank=b.FLAVOR))

    def spell_row(self, use: Use) -> Row:
        entry, badge, boxes = (
            use.entry,
            cost_badge(self.character, use),
            self.boxes(use.belongs_to, use.name, use.written_name),
        )
        spell = entry.spell
        marks = Words(
            " ".join(mark for mark, on in (("C", spell.needs_concentration), ("R", spell.is_ritual)) if on), "label"
        )
        duration, components = (
            str(spell.duration) if spell.duration and spell.duration.seconds != 0 else "",
            spell.components,
        )
        reach = " · ".join(filter(None, [use.range, duration]))
        test = ""
        if use.effect.save and use.find(UseStat.DC):
            test = f"{self.character.stats.label(use.effect.save)} {use.find(UseStat.DC)}{use.mark(UseStat.DC)}"
        elif Tag.ATTACK_ROLL in use.tags:
            test = "Attack" if use.to_hit is None else f"{signed(use.to_hit)} to hit"
        higher = str(spell.upcast or "")
        every = f" per {spell.upcast.every} levels" if spell.upcast and spell.upcast.every else ""
        notes = [*use.notes, *([f"needs {components.partition(' ')[2]}"] if " " in components else [])]
        reacts = Tag.REACTION in use.tags and self.character.budget
        effect = cell(
            strong("Reaction.") if reacts else None,
            _trigger(use),
            test and strong(test),
            use.summary,
            quiet(f"↑\u00a0{higher}{every}") if higher else None,
            Words("; ".join(notes), "note"),
        )
        cells = (cell(badge), cell(strong(use.name), marks), cell(quiet(reach)), (*effect, *boxes))
        fights = not use.tags.isdisjoint(
            (Tag.DAMAGE, Tag.HEAL, Tag.SAVE, Tag.ATTACK_ROLL, Tag.REACTION, Tag.BONUS_ACTION)
        )
        rank = b.SLOW if use.takes.type is None else b.COMBAT if fights else b.UTILITY
        return Row(cells, use.name, entry.key, (*cell(badge, strong(use.name), marks), *boxes), rank=rank)
