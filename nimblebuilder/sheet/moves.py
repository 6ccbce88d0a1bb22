"""The panels of attacks, actions and spells, each with its cost."""

from __future__ import annotations

from itertools import groupby

from nimblebuilder.files import Json
from nimblebuilder.notation.dice import Dice, DiceError
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.play.odds import attack_odds, crit_extra, primary_dice, targets
from nimblebuilder.rules import Character
from nimblebuilder.rules.model import Resource
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet import blocks as b
from nimblebuilder.sheet.blocks import Badge, Blank, Block, Cell, Column, Pips, Row, Words, cell, quiet, signed, strong

MAX_PIPS = 20
_ACTION_TYPES = {
    "attack-action": Badge("Action", "solid"),
    "action": Badge("Action", "solid"),
    "bonus-action": Badge("Bonus", "outline"),
    "reaction": Badge("React", "shaded"),
    "free": Badge("Free", "plain"),
    "move": Badge("Move", "plain"),
}


def cost_badge(character: Character, use: Use) -> Badge | None:
    """In the variant's own unit. A game with no action types has no costs."""
    budget, cost, feet = character.budget, use.find("cost"), use.find("feet")
    if feet and not cost:
        return Badge(f"{feet} ft", "shaded")
    if budget and cost is not None:
        heavy = cost * 2 >= character.stats.get(budget["stat"])
        return Badge(f"{cost} {budget['unit']}{use.mark('cost')}", "solid" if heavy else "outline" if cost else "plain")
    if use.takes not in _ACTION_TYPES:
        return Badge(
            use.takes.replace("minutes", "min").replace("minute", "min").replace("hours", "h").replace("hour", "h"),
            "plain",
        )
    return _ACTION_TYPES[use.takes] if any("reaction" in action.tags for action in character.actions) else None


def tracker(resource: Resource) -> Cell:
    many = resource.pool or resource.uses > MAX_PIPS
    boxes = (Blank(resource.name), strong(f"/ {resource.uses}")) if many else (Pips(resource.uses, resource.name),)
    per = resource.per.replace("-rest", " rest")
    return cell(
        *boxes,
        quiet(
            per
            if resource.pool or per[:1].isdigit() or per.startswith("no ")
            else per and f"per {per}".replace("per dawn", "per day")
        ),
    )


def crit_text(use: Use) -> str:
    if not use.rolls_primary_die:
        crit_from = use.find("crit_range") or 20
        return f"crit {crit_from}–20" if crit_from < 20 else ""
    if not use.find("crits"):
        return "–"
    extra = crit_extra(use)
    return str(primary_dice(use).groups[0][1]) + (f" (+{extra})" if extra != Dice() else "")


class Moves:
    """`trackers` holds the limited uses that no row has shown yet."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self.trackers = {resource.name: resource for resource in character.resources}

    def boxes(self, name: str) -> Cell:
        return tracker(self.trackers.pop(name)) if name in self.trackers else ()

    def _means(self, use: Use) -> str:
        try:
            return " / ".join(f"{float(mean):.1f}" for mean in attack_odds(self.character, use).mean.values())
        except DiceError:
            return "–"

    def attacks(self, block: Block, _: Json) -> None:
        character = self.character
        primary = bool(character.stats.get("primary_die"))
        armor = " / ".join(target["name"][:1] for target in targets(character))
        heads = ("Damage", "Crit on", f"Mean {armor}") if primary else ("To hit", "Damage")
        block.style = "table"
        block.columns = (Column(share=0.12), Column(), Column("Range", 0.2), *(Column(head, 0.28) for head in heads))
        if primary:
            block.aside = (
                "mean: one swing against " + " / ".join(t["name"].lower() for t in targets(character)) + " armor"
            )
        for use in character.attacks:
            name = cell(strong(use.name), f"×{use.strikes}" if use.strikes > 1 else None)
            damage = cell(
                strong(str(use.damage or "–").replace("-", "−") + use.mark("damage", "die")), quiet(use.damage_type)
            )
            numbers = (
                (damage, cell(crit_text(use)), cell(self._means(use)))
                if primary
                else (cell(strong(signed(use.to_hit or 0) + use.mark("to_hit"))), damage)
            )
            notes = [use.summary] if use.takes == "attack-action" else []
            notes += [f"{use.two_handed.damage} in both hands"] if use.two_handed else []
            notes += [] if primary else [crit_text(use)]
            note = Words("; ".join(note.rstrip(".") for note in notes if note), "note")
            badge = cell(cost_badge(character, use))
            cells = (badge, (*name, *cell(note)), cell(use.range), *numbers)
            block.rows.append(Row(cells, use.name, use.entry.key, folded="leveled" in use.tags))

    def actions(self, block: Block, panel: Json) -> None:
        character, wanted = self.character, tag_filter(*panel.get("for", ()))
        uses = [use for use in character.actions if wanted.matches(use.tags)]
        order = list(_ACTION_TYPES)

        def price(use: Use) -> tuple[int, int, int]:
            kind = order.index(use.takes) if use.takes in order and not character.budget else 0
            return use.find("feet") or 0, use.find("cost") or 0, kind

        block.columns = (Column(share=0.12), Column(share=0.26), Column())
        for _, alike in groupby(sorted(uses, key=price), price):
            basic = []
            for use in alike:
                if "basic" in use.tags and len(uses) > 1:
                    basic.append(use)
                    continue
                badge, boxes = cost_badge(character, use), self.boxes(use.name)
                if "attack-roll" in use.tags and not (use.summary or use.spends or boxes):
                    continue  # the table of attacks says it all
                cells = (
                    cell(badge),
                    cell(strong(use.name)),
                    (*cell(use.spends and Words(f"({use.spends})", "note"), use.summary), *boxes),
                )
                key = "" if use.entry.kind in ("variant", "module") else use.entry.key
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

    def spells(self, block: Block, _: Json) -> None:
        character, stats = self.character, self.character.stats
        pools = [p for c in character.castings.values() if c.progression and (p := c.progression.get("pool"))]
        levels = {use.level for use in character.spells} | {n for n in range(1, 10) if stats.get(f"slots_{n}")}
        levels |= {stats.get(f"{pool}_level") for pool in pools}
        if not levels and not character.unprepared:
            return
        block.columns = (Column(share=0.12), Column(share=0.23), Column(share=0.17), Column())
        for casting, use in zip(character.castings.values(), character.casting_uses, strict=True):
            to_hit = "" if use.to_hit is None else f", {signed(use.to_hit)} to hit"
            words = f"{stats.label(casting.ability)}, save DC {use.find('dc')}{to_hit}"
            block.rows.append(Row((cell(strong(casting.name), words),), f"{casting.name} spellcasting"))
        if any(level is not None for level in levels):
            block.aside = "C concentration · R ritual · ↑ with a higher slot"
        for level in sorted(levels, key=lambda level: level or 0):
            if level is not None:
                title = f"Level {level}" if level else "Cantrips"
                slots = cell(Words(title, "label"))
                if level and (count := stats.get(f"slots_{level}")):
                    slots += tracker(Resource(f"{title} slots", count, "", ""))
                for pool in pools:
                    if stats.get(f"{pool}_level") == level:
                        count = stats.get(f"{pool}_slots")
                        slots += (
                            *tracker(Resource(f"{pool} slots", count, "", "")),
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
        entry, badge, boxes = use.entry, cost_badge(self.character, use), self.boxes(use.name)
        marks = Words(
            " ".join(mark for mark, flag in (("C", "concentration"), ("R", "ritual")) if entry.get(flag)), "label"
        )
        duration, components = entry.get("duration", "instant"), entry.get("components", "")
        reach = " · ".join(filter(None, [use.range, "" if duration == "instant" else duration]))
        test = ""
        if "save" in use.effect and use.find("dc"):
            test = f"{self.character.stats.label(use.effect['save'])} {use.find('dc')}{use.mark('dc')}"
        elif "attack-roll" in use.tags:
            test = "Attack" if use.to_hit is None else f"{signed(use.to_hit)} to hit"
        upcast = entry.get("upcast", {})
        higher = upcast.get("text") or ("dice" in upcast and f"+{upcast['dice']}")
        every = f" per {upcast['every']} levels" if "every" in upcast else ""
        notes = [*use.notes, *([f"needs {components.partition(' ')[2]}"] if " " in components else [])]
        reacts = "reaction" in use.tags and self.character.budget
        effect = cell(
            strong("Reaction.") if reacts else None,
            test and strong(test),
            use.summary,
            quiet(f"↑\u00a0{higher}{every}") if higher else None,
            Words("; ".join(notes), "note"),
        )
        cells = (cell(badge), cell(strong(use.name), marks), cell(quiet(reach)), (*effect, *boxes))
        fights = not use.tags.isdisjoint(("damage", "heal", "save", "attack-roll", "reaction", "bonus-action"))
        rank = b.SLOW if use.takes not in _ACTION_TYPES else b.COMBAT if fights else b.UTILITY
        return Row(cells, use.name, entry.key, (*cell(badge, strong(use.name), marks), *boxes), rank=rank)
