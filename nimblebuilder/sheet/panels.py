"""The panels that describe a character: abilities, skills, talents, gear and story."""

from __future__ import annotations

from itertools import accumulate

from nimblebuilder.files import Json
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.entry import OWN
from nimblebuilder.play.odds import bands, check_extras
from nimblebuilder.rules import Character
from nimblebuilder.rules.model import Carried
from nimblebuilder.sheet import blocks as b
from nimblebuilder.sheet.blocks import Blank, Block, Cell, Column, Dot, Row, Words, cell, quiet, signed, strong
from nimblebuilder.sheet.moves import Moves, tracker

DETAILS = {"looks": "Looks", "personality": "Personality", "notes": "Notes"}


def entry_row(name: str, text: Cell, key: str, rank: int, boxes: Cell = (), folded: bool = False) -> Row:
    title = cell(strong(name))
    return Row((title, (*text, *boxes)), name, key, (*title, *boxes), rank=rank, folded=folded)


class Panels(Moves):
    """Each public method fills the block of the panel type that it is named for."""

    def __init__(self, character: Character, blank: bool) -> None:
        super().__init__(character)
        self.blank, self.state, self.stats = blank, character.state, character.stats

    def number(self, stat: str, sign: bool = False) -> str:
        """An asterisk marks a number that the player has overridden."""
        value = self.stats.get(stat)
        mark = "*" if stat in self.character.build.get("overrides", default={}) else ""
        return "" if self.blank else f"{signed(value) if sign else value}{mark}"

    def _figure(self, stat: str, style: str, sign: bool = True) -> Cell:
        return cell(Blank(self.stats.label(stat), 1.7) if self.blank else Words(self.number(stat, sign), style))

    def abilities(self, block: Block, _: Json) -> None:
        block.style = "tiles"
        for ability in self.state.abilities:
            stat = stat_name(ability.id)
            score = self._figure(f"{stat}_score", "quiet", False) if f"{stat}_score" in self.character.numbers else ()
            trained = ability.id in self.state.ids["proficiency"]
            save = (quiet("save"), *self._figure(f"save_{stat}", "strong" if trained else "body"))
            label = (Words(ability.get("short", ability.name), "label"), *score)
            cells = (label, self._figure(stat, "big"), save if f"save_{stat}" in self.character.numbers else ())
            block.rows.append(Row(cells, ability.name))

    def skills(self, block: Block, _: Json) -> None:
        block.style, block.columns = (
            "roster",
            (Column(share=0.1), Column(), Column(share=0.2), Column(share=0.2, align="right")),
        )
        for skill in self.character.skills:
            level = sum(skill.id in self.state.ids[mode] for mode in ("proficiency", "expertise"))
            style = "strong" if level else "body"
            ability = Words(self.stats.label(skill.get("ability", "")), "label")
            bonus = self._figure(f"skill_{stat_name(skill.id)}", style)
            block.rows.append(Row(((Dot(level),), (Words(skill.name, style),), cell(ability), bonus), skill.name))

    def checks(self, block: Block, _: Json) -> None:
        extras = check_extras(self.character)
        names = [label.lower() for label, _ in extras]
        heads = [
            "Plain",
            *(
                ["One helps", "Both help"]
                if len(names) == 2
                else [f"{n + 1} help" if n else "It helps" for n in range(len(names))]
            ),
        ]
        block.style, block.columns = "table", (Column(), *(Column(head, 0.25, "right") for head in heads))
        for ability in self.state.abilities:
            bonuses = accumulate([self.stats.get(stat_name(ability.id)), *(add for _, add in extras)])
            rolls = (cell(Blank(ability.name, 2) if self.blank else strong(signed(bonus))) for bonus in bonuses)
            block.rows.append(Row((cell(ability.name), *rolls), ability.name))
        helps = (
            f" Your {' and your '.join(names)} {'each help' if len(names) > 1 else 'helps'} where it fits."
            if names
            else ""
        )
        block.rows.append(
            Row(
                (
                    cell(
                        Words(
                            f"Roll d20 and add the number.{helps.replace('help where it fits', 'help where they fit')}",
                            "note",
                        )
                    ),
                ),
                "How to roll",
            )
        )

    def bands(self, block: Block, _: Json) -> None:
        block.style, block.columns = "table", (Column(share=0.3), Column())
        block.rows = [Row((cell(strong(band.span)), cell(band.label)), band.label) for band in bands(self.character)]

    def list(self, block: Block, panel: Json) -> None:
        shown = [row for row in self.character.shown if row.panel == panel.get("id")]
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

    def proficiencies(self, block: Block, _: Json) -> None:
        groups: dict[str, dict[str, None]] = {}
        for held in self.state.held:
            entry = held.entry
            if entry.kind == "language" or (held.mode == "proficiency" and entry.kind not in ("skill", "ability")):
                usual = "Languages" if entry.kind == "language" else "Weapons" if entry.get("weapon") else "Other"
                expert = " (expert)" if entry.id in self.state.ids["expertise"] else ""
                groups.setdefault(entry.get("group", usual), {})[entry.name + expert] = None
        block.style = "paragraphs"
        block.rows = [Row((cell(strong(group), ", ".join(names)),), group) for group, names in sorted(groups.items())]

    def talents(self, block: Block, _: Json) -> None:
        """A talent that is an action is printed there instead."""
        actions = self.character.actions
        acted = {use.name for use in actions}
        block.columns, block.movable = (Column(share=0.28), Column()), True
        talents = [talent for talent in self.character.talents if talent.name not in acted]
        improved = {t: self.state.get(t.entry.get("improves", ""), t.entry.pack) for t in talents}
        position = {talent.entry: index for index, talent in enumerate(talents)}
        for talent in sorted(
            talents, key=lambda t: (position.get(improved[t] or t.entry, position[t.entry]), position[t.entry])
        ):
            boxes = () if talent.folded else self.boxes(talent.name)
            text = cell(talent.summary, Words(talent.note, "note"))
            name = f"+\u00a0{talent.name}" if improved[talent] else talent.name
            block.rows.append(entry_row(name, text, talent.entry.key, b.PASSIVE, boxes, talent.folded))

    def resources(self, block: Block, _: Json) -> None:
        """Filled last, with what no other row has shown."""
        block.columns, block.movable = (Column(share=0.28), Column()), True
        block.rows = [Row((cell(strong(r.name)), tracker(r)), r.name, r.key) for r in self.trackers.values()]

    def gear(self, block: Block, _: Json) -> None:
        hidden = self.character.build.get("sheet", "hidden", default=[])
        acted = {use.name for use in self.character.actions}
        plain = []
        block.columns = (Column(share=0.28), Column())
        for item in (item for item in self.character.items if item.entry.key not in hidden):
            entry, name = item.entry, _item_name(item)
            if entry.get("display") == "hidden":
                continue
            if entry.get("display") or not entry.summary or entry.name in acted:
                plain.append(name)
            else:
                rank = b.PASSIVE if entry.written_rules else b.FLAVOR
                block.rows.append(
                    entry_row(name, cell(self.character.summary(item.held)), entry.key, rank, self.boxes(entry.name))
                )
        chunks = [plain[start : start + 40] for start in range(0, len(plain), 40)]
        block.rows[:0] = [Row((cell(", ".join(names)),), ", ".join(names)) for names in chunks]
        if coins := self.character.variant.get("coins"):
            purse = ", ".join(f"{self.number(coin)} {coin}" for coin in coins if self.stats.get(coin))
            block.rows.append(Row((cell(strong("Coins"), purse, Blank("Coins", 5)),), "Coins"))
        if weight := self.stats.get("weight"):
            block.aside = f"{weight} lb"

    def story(self, block: Block, panel: Json) -> None:
        character = self.character
        block.columns = (Column(share=0.28), Column())
        told = [
            held for held in self.state.held if "for" in panel and tag_filter(*panel["for"]).matches(held.entry.tags)
        ]
        told += [held for held in self.state.held if "show" in held.how]
        # An invention's own words are all that there is to say what it does.
        told += [
            h
            for h in self.state.held
            if h.entry.pack == OWN and h.entry.summary and h.entry.kind not in ("talent", "spell", "item")
        ]
        for held in sorted(dict.fromkeys(told), key=lambda held: held.order):
            entry, label = held.entry, held.how.get("show")
            text = cell(label and strong(f"{entry.name}."), character.summary(held))
            row = entry_row(label or entry.name, text, entry.key, b.FLAVOR)
            block.rows.append(Row(row.cells, row.name, row.key, cell(strong(entry.name)), rank=row.rank))
        for name, label in DETAILS.items():
            if text := character.build.get("details", name):
                block.rows.append(entry_row(label, cell(text), "", b.FLAVOR))

    def lines(self, block: Block, _: Json) -> None:
        block.style = "lines"


def _item_name(item: Carried) -> str:
    entry = item.entry
    state = "attuned" if item.attuned else "not attuned" if item.dormant else ""
    state = state or ("" if item.equipped or not (entry.get("slot") or entry.written_rules) else "stowed")
    return entry.name + (f" ×{item.quantity}" if item.quantity > 1 else "") + (f" ({state})" if state else "")
