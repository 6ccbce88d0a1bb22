"""The panels that describe a character: abilities, skills, talents, gear and story."""

from __future__ import annotations

import re
from itertools import accumulate

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import Panel, PanelType
from nimblebuilder.model.words import OWN, Family, Kind, Mode, Stat
from nimblebuilder.play.checks import ability_number, bands, check_dice, check_extras
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Carried
from nimblebuilder.sheet import blocks as b
from nimblebuilder.sheet.blocks import Blank, Block, Cell, Column, Dot, Row, Words, cell, quiet, signed, strong
from nimblebuilder.sheet.moves import Moves, tracker

_WRITTEN_IN = (
    PanelType.ATTACKS,
    PanelType.SPELLS,
    PanelType.TALENTS,
    PanelType.GEAR,
    PanelType.PROFICIENCIES,
    PanelType.STORY,
)


def entry_row(name: str, text: Cell, key: str, rank: int, boxes: Cell = (), folded: bool = False) -> Row:
    title = cell(strong(name))
    return Row((title, (*text, *boxes)), name, key, (*title, *boxes), rank=rank, folded=folded)


class Panels(Moves):
    def __init__(self, character: Character, blank: bool) -> None:
        super().__init__(character)
        self.blank, self.stats = blank, character.stats
        self.signs = not character.variant.dice.under

    def fill(self, block: Block, panel: Panel) -> None:
        fillers = {
            PanelType.ABILITIES: self.abilities,
            PanelType.SKILLS: self.skills,
            PanelType.LIST: self.shown,
            PanelType.ATTACKS: self.attacks,
            PanelType.ACTIONS: self.actions,
            PanelType.SPELLS: self.spells,
            PanelType.TALENTS: self.talents,
            PanelType.RESOURCES: self.resources,
            PanelType.PROFICIENCIES: self.proficiencies,
            PanelType.GEAR: self.gear,
            PanelType.STORY: self.story,
            PanelType.BANDS: self.bands,
            PanelType.CHECKS: self.checks,
            PanelType.LINES: self.lines,
        }
        fillers[PanelType.LINES if self.blank and panel.type in _WRITTEN_IN else panel.type](block, panel)

    def number(self, stat: str, sign: bool = False) -> str:
        """An asterisk marks a number that the player has overridden."""
        value = self.stats.get(stat)
        mark = "*" if stat in self.character.build.overrides else ""
        return "" if self.blank else f"{signed(value) if sign else value}{mark}"

    def _figure(self, stat: str, style: str, sign: bool = True) -> Cell:
        return cell(
            Blank(self.stats.label(stat), 1.7) if self.blank else Words(self.number(stat, sign and self.signs), style)
        )

    def abilities(self, block: Block, _: Panel) -> None:
        character, block.style = self.character, "tiles"
        for ability in character.abilities:
            stat, score, save = (
                ability_number(character, ability),
                Family.SCORE.of(ability.id),
                Family.SAVE.of(ability.id),
            )
            beside = self._figure(score, "quiet", False) if score in character.numbers and score != stat else ()
            style = "strong" if character.holds(ability, Mode.PROFICIENCY) else "body"
            below = (quiet("save"), *self._figure(save, style)) if save in character.numbers else ()
            cells = ((Words(ability.short_name, "label"), *beside), self._figure(stat, "big", stat != score), below)
            block.rows.append(Row(cells, ability.name))

    def skills(self, block: Block, _: Panel) -> None:
        block.style, block.columns = (
            "roster",
            (Column(share=0.1), Column(), Column(share=0.2), Column(share=0.2, align="right")),
        )
        for skill in self.character.skills:
            level = sum(self.character.holds(skill, mode) for mode in (Mode.PROFICIENCY, Mode.EXPERTISE))
            style = "strong" if level else "body"
            ability = Words(self.stats.label(skill.ability), "label")
            bonus = self._figure(Family.SKILL.of(skill.id), style)
            block.rows.append(Row(((Dot(level),), (Words(skill.name, style),), cell(ability), bonus), skill.name))

    def checks(self, block: Block, _: Panel) -> None:
        character, extras = self.character, check_extras(self.character)
        names = [label.lower() for label, _ in extras]
        helped = [f"{n + 1} help" if n else "It helps" for n in range(len(names))]
        heads = [
            "Plain" if names or self.signs else "Up to",
            *(["One helps", "Both help"] if len(names) == 2 else helped),
        ]
        block.style, block.columns = "table", (Column(), *(Column(head, 0.25, "right") for head in heads))
        for ability in character.abilities:
            numbers = accumulate([self.stats.get(ability_number(character, ability)), *(add for _, add in extras)])
            texts = (signed(number) if self.signs else str(number) for number in numbers)
            rolls = (cell(Blank(ability.name, 2) if self.blank else strong(text)) for text in texts)
            block.rows.append(Row((cell(ability.name), *rolls), ability.name))
        dice = re.sub("^1d", "d", str(check_dice(character)))
        how = f"Roll {dice} and add the number." if self.signs else f"Roll {dice}. At or under the number, you succeed."
        if names:
            helps = "each help where they fit" if len(names) > 1 else "helps where it fits"
            how += f" Your {' and your '.join(names)} {helps}."
        block.rows.append(Row((cell(Words(how, "note")),), "How to roll"))

    def bands(self, block: Block, _: Panel) -> None:
        block.style, block.columns = "table", (Column(share=0.3), Column())
        block.rows = [Row((cell(strong(band.span)), cell(band.label)), band.label) for band in bands(self.character)]

    def shown(self, block: Block, panel: Panel) -> None:
        shown = [row for row in self.character.shown if row.panel == panel.id]
        brief = any(len(row.text) > 24 for row in shown)
        block.style = "paragraphs"
        if not brief:
            block.style, block.columns = "table", (Column(), Column(share=0.6, align="right"))
        for row in shown:
            text = row.text or self.number(row.stat, row.style == "signed")
            if brief:
                block.rows.append(Row((cell(strong(f"{row.label}."), text),), row.label, rank=b.RULES))
            else:
                block.rows.append(Row((cell(row.label), cell(strong(text))), row.label))

    def proficiencies(self, block: Block, _: Panel) -> None:
        groups: dict[str, dict[str, None]] = {}
        for held in self.character.holdings:
            entry = held.entry
            if entry.kind == Kind.LANGUAGE or (
                held.mode == Mode.PROFICIENCY and entry.kind not in (Kind.SKILL, Kind.ABILITY)
            ):
                usual = "Languages" if entry.kind == Kind.LANGUAGE else "Weapons" if entry.gear.weapon else "Other"
                expert = " (expert)" if self.character.holds(entry, Mode.EXPERTISE) else ""
                groups.setdefault(entry.group or usual, {})[entry.name + expert] = None
        block.style = "paragraphs"
        block.rows = [Row((cell(strong(group), ", ".join(names)),), group) for group, names in sorted(groups.items())]

    def _is_action(self, entry: Entry, name: str) -> bool:
        return any(use.belongs_to.key == entry.key and use.name == name for use in self.character.actions)

    def talents(self, block: Block, _: Panel) -> None:
        """A talent that is an action is printed there instead."""
        block.columns, block.movable = (Column(share=0.28), Column()), True
        talents = [talent for talent in self.character.talents if not self._is_action(talent.entry, talent.name)]
        improved = {t: self.character.entry(t.entry.improves, t.entry.pack) for t in talents}
        position = {talent.entry: index for index, talent in enumerate(talents)}
        for talent in sorted(
            talents, key=lambda t: (position.get(improved[t] or t.entry, position[t.entry]), position[t.entry])
        ):
            boxes = () if talent.folded else self.boxes(talent.entry, talent.name, talent.entry.name)
            text = cell(talent.summary, Words(talent.note, "note"))
            name = f"+\u00a0{talent.name}" if improved[talent] else talent.name
            block.rows.append(entry_row(name, text, talent.entry.key, b.PASSIVE, boxes, talent.folded))

    def resources(self, block: Block, _: Panel) -> None:
        """Filled last, with what no other row has shown."""
        block.columns, block.movable = (Column(share=0.28), Column()), True
        block.rows = [Row((cell(strong(r.name)), tracker(r)), r.name, r.entry.key) for r in self.trackers.values()]

    def gear(self, block: Block, _: Panel) -> None:
        hidden = self.character.build.sheet.hidden
        plain = []
        block.columns = (Column(share=0.28), Column())
        for item in (item for item in self.character.items if item.entry.key not in hidden):
            entry, name = item.entry, _item_name(item)
            if entry.display == "hidden":
                continue
            if entry.display or not entry.summary or self._is_action(entry, entry.name):
                plain.append(name)
            else:
                rank = b.PASSIVE if entry.has_rules else b.FLAVOR
                block.rows.append(
                    entry_row(name, cell(self.character.summary(item.held)), entry.key, rank, self.boxes(entry))
                )
        chunks = [plain[start : start + 40] for start in range(0, len(plain), 40)]
        block.rows[:0] = [Row((cell(", ".join(names)),), ", ".join(names)) for names in chunks]
        if coins := self.character.variant.coins:
            purse = ", ".join(f"{self.number(coin)} {coin}" for coin in coins if self.stats.get(coin))
            block.rows.append(Row((cell(strong("Coins"), purse, Blank("Coins", 5)),), "Coins"))
        if weight := self.stats.get(Stat.WEIGHT):
            block.aside = f"{weight} lb"

    def story(self, block: Block, panel: Panel) -> None:
        character = self.character
        block.columns = (Column(share=0.28), Column())
        told = [held for held in self.character.holdings if panel.only and panel.only.matches(held.entry.tags)]
        told += [held for held in self.character.holdings if held.choice and held.choice.rule.show is not None]
        # An invention's own words are all that there is to say what it does.
        told += [
            h
            for h in self.character.holdings
            if h.entry.pack == OWN and h.entry.summary and h.entry.kind not in (Kind.TALENT, Kind.SPELL, Kind.ITEM)
        ]
        for held in sorted(dict.fromkeys(told), key=lambda held: held.order):
            entry, label = held.entry, held.choice.rule.show if held.choice else None
            text = cell(label and strong(f"{entry.name}."), character.summary(held))
            row = entry_row(label or entry.name, text, entry.key, b.FLAVOR)
            block.rows.append(Row(row.cells, row.name, row.key, cell(strong(entry.name)), rank=row.rank))
        details = character.build.details
        for label, words in (("Looks", details.looks), ("Personality", details.personality), ("Notes", details.notes)):
            if words:
                block.rows.append(entry_row(label, cell(words), "", b.FLAVOR))

    def lines(self, block: Block, _: Panel) -> None:
        block.style = "lines"


def _item_name(item: Carried) -> str:
    entry = item.entry
    state = "attuned" if item.attuned else "not attuned" if item.dormant else ""
    state = state or ("" if item.equipped or not (entry.gear.slot or entry.has_rules) else "stowed")
    return entry.name + (f" ×{item.quantity}" if item.quantity > 1 else "") + (f" ({state})" if state else "")
