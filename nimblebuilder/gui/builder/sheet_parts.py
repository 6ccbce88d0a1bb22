"""Which part of the sheet each place in the builder changes, for the preview to zoom to."""

from __future__ import annotations

from nimblebuilder.advice.questions import ClassQuestion, ShopQuestion
from nimblebuilder.gui.models.steps import Section
from nimblebuilder.model.keys import Key
from nimblebuilder.model.variant import PanelType
from nimblebuilder.model.words import Kind, Mode
from nimblebuilder.notation.tags import tags_in
from nimblebuilder.rules import Character

Parts = tuple[PanelType | None, ...]  # the first of them that the page has; None is its heading

_SCORES: Parts = (PanelType.ABILITIES, PanelType.CHECKS)
_FEATURES: Parts = (PanelType.TALENTS, PanelType.ACTIONS)
_GEAR: Parts = (PanelType.GEAR, PanelType.ATTACKS)
_BY_PAGE: dict[str, Parts] = {
    "abilities": _SCORES,
    "skills": (PanelType.SKILLS,),
    "inventory": _GEAR,
    "levels": (None,),
    "details": (None,),
    "numbers": (None,),
    "odds": (PanelType.ATTACKS,),
}
_BY_STEP: dict[str, Parts] = {"abilities": _SCORES, "skills": (PanelType.SKILLS,), "equipment": _GEAR}
_BY_KIND: dict[Kind, Parts] = {
    Kind.SPELL: (PanelType.SPELLS,),
    Kind.ITEM: _GEAR,
    Kind.SKILL: (PanelType.SKILLS,),
    Kind.ABILITY: _SCORES,
    Kind.LANGUAGE: (PanelType.PROFICIENCIES,),
    Kind.PROFICIENCY: (PanelType.PROFICIENCIES,),
    Kind.CREATURE: (PanelType.CREATURES,),
    Kind.BACKGROUND: (PanelType.SKILLS, PanelType.STORY),
    Kind.CLASS: (None,),
}


def parts_changed_by(section: Section) -> Parts:
    """No parts, if it is about the whole page."""
    question = section.question
    if question is None:
        return _BY_PAGE.get(section.page, ())
    if isinstance(question, ShopQuestion):
        return _GEAR
    if not question.choices:
        return _BY_KIND[Kind.CLASS] if isinstance(question, ClassQuestion) else _FEATURES
    choice = question.choices[0]
    asked = {
        *(pick.kind for pick in choice.picks),
        *(tag for term in choice.rule.options.terms for tag in tags_in(term)),
    }
    if choice.rule.how.mode == Mode.PROFICIENCY and asked.isdisjoint((Kind.SKILL, Kind.ABILITY)) and choice.picks:
        return (PanelType.PROFICIENCIES,)
    by_kind = (parts for kind, parts in _BY_KIND.items() if kind in asked)
    return next(by_kind, _BY_STEP.get(choice.step, _FEATURES))


def parts_with(character: Character, key: str) -> Parts:
    """Where the entry, the action or the detail with this key is printed."""
    entry = character.entry(Key.of(key).entry) if Key.of(key).pack else None
    if any(use.gist_key == key for use in character.attacks):
        return (PanelType.ATTACKS,)
    if any(use.gist_key == key and use.entry.kind != Kind.ITEM for use in character.actions):
        return (PanelType.ACTIONS,)
    if entry is None or entry.kind in (Kind.ANCESTRY, Kind.BACKGROUND):
        return (PanelType.STORY,)
    return _BY_KIND.get(entry.kind, _FEATURES)
