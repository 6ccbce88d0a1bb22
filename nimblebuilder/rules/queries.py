"""The functions through which a formula asks about the character, or about the turn so far."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import ACTIVE_MODES, Mode, Tag
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.notation.text import listed
from nimblebuilder.rules.records import Carried, Held
from nimblebuilder.rules.state import State


def has(state: State, *ids: str) -> bool:
    return any(not state.ids[mode].isdisjoint(ids) for mode in ACTIVE_MODES)


def proficient(state: State, *ids: str) -> bool:
    return not state.ids[Mode.PROFICIENCY].isdisjoint(ids)


def expert(state: State, *ids: str) -> bool:
    return not state.ids[Mode.EXPERTISE].isdisjoint(ids)


def count(state: State, *terms: str) -> int:
    return len(state.having(tag_filter(*terms)))


def names(state: State, *terms: str) -> str:
    return listed([entry.name for entry in state.having(tag_filter(*terms))])


def tags_of(state: State, item: Entry) -> Set[str]:
    """With those that it has from being picked."""
    return item.tags | added if (added := state.item_tags.get(item.key)) else item.tags


def _items(state: State, terms: tuple[str, ...]) -> list[Carried]:
    """Here an item also has the tag "untrained" if the character is not proficient with it."""
    wanted, asks = tag_filter(*terms), Tag.UNTRAINED in terms
    return [
        item
        for item in state.items.values()
        if wanted.matches(
            {*tags_of(state, item.entry), Tag.UNTRAINED}
            if asks and not state.proficient_with(item.entry)
            else tags_of(state, item.entry)
        )
    ]


def worn(state: State, *terms: str) -> int:
    return sum(item.equipped for item in _items(state, terms))


def worn_names(state: State, *terms: str) -> str:
    items = [item for item in _items(state, terms) if item.equipped]
    return listed([item.entry.name + (f" ×{item.equipped}" if item.equipped > 1 else "") for item in items])


def attuned(state: State, *terms: str) -> int:
    return sum(item.attuned for item in _items(state, terms))


def attuned_names(state: State, *terms: str) -> str:
    return listed([item.entry.name for item in _items(state, terms) if item.attuned])


def picked(state: State, held: Held, *choice_ids: str) -> list[Entry]:
    """The picks of these choices, which the entry itself asks."""
    ours = (choice for choice in state.choices.values() if choice.owner is held and choice.rule.id in choice_ids)
    return [entry for choice in ours for entry in choice.picks]


def picks(state: State, held: Held, *choice_ids: str) -> str:
    return listed([entry.name for entry in picked(state, held, *choice_ids)]) or "your choice"


def before(state: State, first: str, *others: str) -> bool:
    """Whether the character took a level of the first class before any of the others."""
    return next((klass.id for klass in state.class_levels if klass.id in (first, *others)), "") == first


def taken(history: Sequence[Set[str]], *terms: str) -> int:
    wanted = tag_filter(*terms)
    return sum(wanted.matches(tags) for tags in history)


def since(history: Sequence[Set[str]], marker: str, *terms: str) -> int:
    """Like `taken`, but only after the last step that had the marker tag."""
    start = max((index + 1 for index, tags in enumerate(history) if marker in tags), default=0)
    return taken(history[start:], *terms)


def last(history: Sequence[Set[str]], *terms: str) -> int:
    return taken(history[-1:], *terms)


OF_THE_CHARACTER: dict[str, Callable[..., int | str]] = {
    query.__name__: query
    for query in (has, proficient, expert, before, count, names, worn, worn_names, attuned, attuned_names)
}
OF_THE_TURN: dict[str, Callable[..., int]] = {"taken": taken, "since": since, "last": last}


class TurnQuestion(NamedTuple):
    """One thing that a formula asks about the turn, such as how many attacks have been made."""

    query: str
    terms: tuple[str, ...]

    def answer(self, history: Sequence[Set[str]]) -> int:
        if isinstance(history, SupposedTurn):
            return history.answer(self)
        return OF_THE_TURN[self.query](history, *self.terms)

    def starts_afresh(self, tags: Set[str]) -> bool:
        """Whether a step with these tags makes all before it count for nothing."""
        return OF_THE_TURN[self.query] is last or (OF_THE_TURN[self.query] is since and self.terms[0] in tags)


class SupposedTurn(list[Set[str]]):
    """Stands in for a turn's steps. It gives these answers, 0 to any other question, and notes what was `asked`."""

    def __init__(self, answers: Mapping[TurnQuestion, int]) -> None:
        super().__init__()
        self._answers = answers
        self.asked: dict[TurnQuestion, int] = {}

    def answer(self, question: TurnQuestion) -> int:
        return self.asked.setdefault(question, self._answers.get(question, 0))
