"""The variant's steps, each with the pages and questions that belong to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QModelIndex, QObject

from nimblebuilder.advice.questions import (
    ClassQuestion,
    ExtrasQuestion,
    OptionalFeaturesQuestion,
    Question,
    ShopQuestion,
    choice_questions,
)
from nimblebuilder.gui.models.cards import CARD, Card
from nimblebuilder.gui.models.groups import GroupedModel
from nimblebuilder.gui.models.table import ROOT, Index, Role
from nimblebuilder.gui.widgets.controls import tip
from nimblebuilder.gui.widgets.emblems import emblem_named
from nimblebuilder.model.variant import BuildStep, StepPage
from nimblebuilder.model.words import EXTRAS_NAME, EXTRAS_STEP, Kind
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules import Character
from nimblebuilder.rules.marks import may_have_marks

BOOK_RULES = "Book rules"


@dataclass
class Section:
    """One place to be in the builder: a page, or a question on the chooser page."""

    key: str
    title: str
    page: str
    question: Question | None = None
    problems: list[Problem] = field(default_factory=list)

    @property
    def errors(self) -> int:
        return sum(problem.severity == Severity.ERROR for problem in self.problems)

    @property
    def can_be_slow(self) -> bool:
        """It resolves other builds, or lists a great deal."""
        return self.page == "compare" or bool(self.question and self.question.optional)

    @property
    def has_blanks(self) -> bool:
        """Picks that an imported file left open, which are only warned of."""
        return any(choice.open and not choice.optional for choice in self.question.choices) if self.question else False


@dataclass
class Step:
    """One step of the builder, and the sections that are listed under it."""

    id: str
    name: str
    sections: list[Section]
    building: bool = True


def _asking(question: Question) -> Section:
    return Section(question.key, question.title, "chooser", question)


def steps_of(character: Character) -> list[Step]:
    """The builder's list of steps for this character, each with its pages and its questions."""
    library, questions, steps = character.library, choice_questions(character), []
    specs = character.variant.steps
    known = {EXTRAS_STEP, *(spec.id for spec in specs)}
    other = BuildStep(id="", name="Other choices")
    if (character.abilities or character.first_rolls) and not character.variant.step_of(StepPage.ABILITIES):
        other = BuildStep(id="", name="Abilities", page=StepPage.ABILITIES)
    for spec in [*specs, other]:
        asked = [_asking(q) for q in questions if (q.choices[0].step if q.choices[0].step in known else "") == spec.id]
        match spec.page:
            case StepPage.RULES:
                sections = [Section("rules", "Variant and modules", "rules"), *asked]
                if len(library.sisters(character.variant)) > 1:
                    sections.append(Section("compare", "Compare variants", "compare"))
            case StepPage.CLASS if character.catalog.of_kind(Kind.CLASS) or character.build.levels:
                levels = (
                    [Section("levels", "Levels", "levels")]
                    if character.build.levels and (character.max_level > 1 or character.build.levels[1:])
                    else []
                )
                more = (
                    [_asking(ClassQuestion(character, adding=True))] if levels and character.variant.multiclass else []
                )
                features = OptionalFeaturesQuestion(character)
                asked += [_asking(features)] if features.options() else []
                sections = [_asking(ClassQuestion(character)), *levels, *asked, *more]
            case StepPage.ABILITIES:
                sections = [Section("abilities", spec.name, "abilities"), *asked]
            case StepPage.SKILLS:
                sections = [Section("skills", "All skills", "skills"), *asked]
            case StepPage.EQUIPMENT:
                optional = [section for section in asked if section.question and section.question.optional]
                sections = [section for section in asked if section not in optional]
                sections += [Section("inventory", "Carried", "inventory"), _asking(ShopQuestion(character)), *optional]
            case StepPage.DETAILS:
                sections = [Section("details", spec.name, "details"), *asked]
            case _:
                sections = asked
        if sections:
            steps.append(Step(spec.id, spec.name, sections))
    following = [_asking(question) for question in questions if question.choices[0].step == EXTRAS_STEP]
    steps.append(Step(EXTRAS_STEP, EXTRAS_NAME, [_asking(ExtrasQuestion(character)), *following]))
    play = [Section("odds", "Attacks and odds", "odds"), Section("checks", "Checks", "checks")]
    if may_have_marks(character):
        steps.append(Step("+rules", BOOK_RULES, [Section("book-rules", BOOK_RULES, "book-rules")], False))
    steps += [
        Step("+sheet", "Sheet", [Section("sheet", "Sheet", "sheet")], False),
        Step("+numbers", "Numbers", [Section("numbers", "Numbers", "numbers")], False),
    ]
    steps.append(Step("+play", "Odds", play, False))
    by_choice = {
        choice.key: section
        for step in steps
        for section in step.sections
        if section.question
        for choice in section.question.choices
    }
    for problem in character.problems:
        sections = next((step.sections for step in steps if step.id == problem.step), steps[0].sections)
        (
            by_choice.get(problem.choice)
            or next((section for section in sections if not section.question), sections[0])
        ).problems.append(problem)
    return steps


class StepModel(GroupedModel):
    """A step with one section has no children."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.steps: list[Step] = []

    def show(self, steps: list[Step]) -> None:
        def shape(some: list[Step]) -> list[list[str]]:
            return [[section.key for section in step.sections] for step in some]

        if shape(steps) != shape(self.steps):
            self.beginResetModel()
            self.steps = steps
            self.endResetModel()
        else:
            self.layoutAboutToBeChanged.emit()  # a row grows when it gains an answer
            self.steps = steps
            self.layoutChanged.emit()

    @property
    def sections(self) -> list[Section]:
        return [section for step in self.steps for section in step.sections]

    def step_at(self, index: Index) -> Step:
        return self.steps[index.internalId() - 1 if index.internalId() else index.row()]

    def section_at(self, index: Index) -> Section:
        """The section at a row. For a step: the first of its sections that needs attention."""
        sections = self.step_at(index).sections
        return (
            sections[index.row()]
            if index.internalId()
            else next((section for section in sections if section.errors or section.has_blanks), sections[0])
        )

    def index_of(self, key: str) -> QModelIndex:
        for row, step in enumerate(self.steps):
            for child, section in enumerate(step.sections):
                if section.key == key:
                    return (
                        self.createIndex(child, 0, row + 1) if len(step.sections) > 1 else self.createIndex(row, 0, 0)
                    )
        return QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        if not parent.isValid():
            return len(self.steps)
        count = 0 if parent.internalId() else len(self.steps[parent.row()].sections)
        return count if count > 1 else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole, CARD):
            return None
        step = self.step_at(index)
        if index.internalId():
            section = step.sections[index.row()]
            question, errors = section.question, section.errors
            picks = question.picks if question and question.count else []
            aside = (
                f"{len(picks)}/{question.count}" if question and question.count > 1 and not question.optional else ""
            )
            aside = f"level {question.level}" if question and question.level > 1 else aside
            done = "done" if picks else ""
            card = Card(
                question.label if question else section.title,
                ", ".join(entry.name for entry in picks),
                aside,
                "dot" if errors or section.has_blanks else done,
                minor=True,
            )
        else:
            errors = sum(section.errors for section in step.sections)
            answered = any(
                section.question.picks if section.question else section.page in ("rules", "abilities")
                for section in step.sections
            )
            has_blanks = any(section.has_blanks for section in step.sections)
            if errors:
                mark = str(errors)
            elif has_blanks:
                mark = "dot"
            elif answered:
                mark = "done"
            else:
                mark = ""
            card = Card(step.name, mark=mark, emblem=emblem_named(step.id.lstrip("+"), step.sections[0].page, "extras"))
        if role == Role.ToolTipRole:
            return tip(f"{card.title}\n{card.text}".strip()) if card.minor else None
        if role == Role.AccessibleTextRole:
            return f"{card.title}. {f'{errors} to do.' if errors else ''} {card.text}"
        return card if role == CARD else card.title
