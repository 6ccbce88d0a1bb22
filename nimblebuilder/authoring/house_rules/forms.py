"""The forms of `resources/house-rules.json`."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import msgspec
from msgspec import Struct

from nimblebuilder.files import Json, bundled
from nimblebuilder.notation.text import fold
from nimblebuilder.rules import Character

Answer = int | str | list[str]  # a number, a text, the id of an option, or the keys of some entries
Answers = Mapping[str, Answer]


class Option(Struct, frozen=True):
    """One answer to a slot. It may bring rules and fields of its own."""

    id: str
    label: str
    fills: Json = {}
    rules: list[Json] = []
    fields: Json = {}


class Slot(Struct, frozen=True):
    """One picker: among `options`, among the `entries` that match a filter, for a text, or else for a number.

    With `only`, it is asked only after those answers. A number must be more than that of the slot that it is `above`.
    """

    id: str
    label: str
    options: list[Option] = []
    entries: list[str] = []
    many: bool = False
    longest: int = 0
    least: int = 0
    most: int = 0
    usual: int = 0
    above: str = ""
    only: dict[str, str] = {}

    @property
    def first_answer(self) -> Answer:
        if self.options:
            return self.options[0].id
        if self.entries:
            return []
        return "" if self.longest else self.usual

    def option(self, answers: Answers) -> Option | None:
        return next((option for option in self.options if option.id == answers.get(self.id)), None)


class Way(Struct, frozen=True):
    """What a form makes under some rules. Two with one `key` are the same house rule.

    With `instead`, its line takes the place of the variant's own of that name.
    """

    name: str
    text: str
    when: str = ""
    key: str = ""
    instead: bool = False
    characters_only: bool = False
    slots: list[Slot] = []
    rules: list[Json] = []
    fields: Json = {}


class Form(Struct, frozen=True):
    """One sort of house rule. `words` help a search, and `tried` is an entry that a sample needs to show it."""

    id: str
    title: str
    ways: list[Way]
    game: str = ""
    words: str = ""
    slots: list[Slot] = []
    tried: str = ""

    def way_for(self, character: Character) -> Way | None:
        """None, if the character's rules have no such thing to change."""
        if self.game not in ("", character.library.game_of(character.variant)):
            return None
        return next((way for way in self.ways if character.meets(way.when)), None)

    def asked(self, way: Way, answers: Answers) -> list[Slot]:
        every = (*self.slots, *way.slots)
        return [slot for slot in every if all(answers.get(other) == wanted for other, wanted in slot.only.items())]

    def is_found_by(self, typed: str) -> bool:
        slots = [*self.slots, *(slot for way in self.ways for slot in way.slots)]
        texts = [self.title, self.words, *(option.label for slot in slots for option in slot.options)]
        known = fold(" ".join(texts)).split("-")
        return all(any(word.startswith(part.removesuffix("s")) for word in known) for part in fold(typed).split("-"))


class Sample(Struct, frozen=True):
    """Who shows a rule's effect, where no party does: the first of these classes that the game has."""

    classes: list[str]
    level: int


class HouseRuleForms(Struct, frozen=True):
    """The whole file."""

    sample: Sample
    forms: list[Form]


@cache
def house_rule_forms() -> HouseRuleForms:
    return msgspec.json.decode((bundled("resources") / "house-rules.json").read_bytes(), type=HouseRuleForms)
