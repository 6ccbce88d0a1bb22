"""Every skill in one table. A tick goes to whichever open choice offers that skill."""

from __future__ import annotations

from functools import partial

from nimblebuilder import editing
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.documents.page import Page, explained
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.gui.models.table import TableCell, TableModel, TableRow, table_view
from nimblebuilder.gui.widgets.controls import label
from nimblebuilder.gui.widgets.layout import column
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Mode
from nimblebuilder.rules.records import Choice
from nimblebuilder.sheet.content.blocks import signed

_MODES = (Mode.PROFICIENCY, Mode.EXPERTISE)


class SkillsPage(Page):
    """The step for skills and expertise."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.status = label(role="strong", wrap=True)
        self.model = TableModel(self, ["Skill", "Expert", "Bonus", "From", "Good for"])
        self.view = table_view("Skills", self.model, [21, 6, 6, 13, 0])
        self.setLayout(column(self.status, self.view))
        self.setFocusProxy(self.view)

    def refresh(self, section: Section) -> None:
        character, skills = self.character, self.character.skills
        offers = {
            choice: [o.entry for o in character.offers.options(choice) if o.entry in skills and not o.why_not]
            for choice in character.choices
            if choice.open and not choice.rule.for_spells
        }
        self._offers = dict(
            sorted(((choice, some) for choice, some in offers.items() if some), key=lambda pair: len(pair[1]))
        )
        waiting = [f"{choice.title}: {choice.open} to pick" for choice in self._offers if not choice.optional]
        self.status.setText(
            ". ".join(waiting) + "." if waiting else "No skills are left to pick. Untick one to change it."
        )
        lines = []
        for skill in skills:
            stat, holdings = Family.SKILL.of(skill.id), character.sources(skill)
            name = f"{skill.name} ({character.stats.label(skill.ability)})"
            bonus = TableCell(signed(character.stats.get(stat)), explained(character.stats.explain(stat)), bold=True)
            origin = TableCell(", ".join(dict.fromkeys(held.origin.name for held in holdings)))
            lines.append(
                TableRow(
                    skill,
                    [
                        self._tick(skill, _MODES[0], name),
                        self._tick(skill, _MODES[1]),
                        bonus,
                        origin,
                        TableCell(skill.plain_summary, color="quiet"),
                    ],
                )
            )
        self.model.show(lines)

    def _tick(self, skill: Entry, mode: Mode, text: str = "") -> TableCell:
        held = [held for held in self.character.sources(skill) if held.mode == mode]
        if held:
            choice = next((source.choice for source in reversed(held) if source.choice), None)
            return TableCell(
                text,
                "" if choice else f"Given by {held[0].origin.name}.",
                bold=True,
                checked=True,
                change=partial(self._set, choice, skill) if choice else None,
            )
        choice = next(
            (c for c, some in self._offers.items() if skill in some and (c.mode or Mode.PROFICIENCY) == mode), None
        )
        if choice:
            return TableCell(text, checked=False, change=partial(self._set, choice, skill))
        return TableCell("      " + text if text else "", "No open choice offers this." if text else "", "quiet")

    def _set(self, choice: Choice, skill: Entry, on: bool) -> None:
        build = editing.pick(self.character, choice, skill) if on else editing.unpick(self.character, choice, skill.key)
        self.document.edit(f"{'Choose' if on else 'Remove'} {skill.name}", build)
