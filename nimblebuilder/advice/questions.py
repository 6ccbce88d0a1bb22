"""A question is a list to pick from: one choice, a run of per-level choices seen as one, the class, the shop."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod

from nimblebuilder import editing
from nimblebuilder.advice.fill import fill
from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import TRAINED_KINDS, Kind, Mode, Tag
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Choice, Option

_EXTRA_SORTS = {
    Kind.SKILL: "Skill",
    Kind.LANGUAGE: "Language",
    Kind.ABILITY: "Saving throw",
    Kind.PROFICIENCY: "Training",
    Kind.ITEM: "Training",
    Kind.TALENT: "Feature",
    Kind.SPELL: "Spell",
    Kind.CREATURE: "Creature",
}


class Question(ABC):
    """A list that the player picks from. `count` is how many may be picked, or 0 where there is no limit."""

    key: str
    label: str
    level = 0
    count = 1
    optional = False
    verb = "Choose"
    if_not_found = ""

    def __init__(self, character: Character) -> None:
        self.character = character

    @property
    def title(self) -> str:
        return f"{self.label} (level {self.level})" if self.level > 1 else self.label

    @property
    @abstractmethod
    def picks(self) -> list[Entry]: ...

    @property
    def progress(self) -> str:
        """Such as "1 of 3". It is empty where one pick is wanted, or any number."""
        if self.optional:
            return "optional" if self.count else ""
        return f"{len(self.picks)} of {self.count}" if self.count > 1 else ""

    @property
    def wants_one(self) -> bool:
        return self.count == 1 and not (self.picks or self.optional)

    @abstractmethod
    def options(self) -> list[Option]: ...

    @abstractmethod
    def pick(self, entry: Entry) -> Build: ...

    def on(self, character: Character) -> Question:
        """The same question, put to a later state of the character."""
        others: list[Question] = [ClassQuestion(character), ClassQuestion(character, adding=True)]
        others += [ShopQuestion(character), ExtrasQuestion(character), OptionalFeaturesQuestion(character)]
        return next(question for question in (*choice_questions(character), *others) if question.key == self.key)

    def unpick(self, entry: Entry) -> Build | None:
        """The build without this pick. None if a pick can only be replaced."""
        return None

    def repeats(self, entry: Entry) -> bool:
        return False

    def choose_for_me(self, rng: random.Random) -> Build | None:
        return None

    def rank(self, entry: Entry) -> int:
        """Options of a lower rank are listed first."""
        return 0

    def sort_of(self, entry: Entry) -> str:
        """What taking the entry here amounts to, in a list that holds all sorts."""
        return ""

    def blueprint(self, kind: str) -> Json:
        """What an invented entry needs in order to be offered here."""
        return {}

    @property
    def choices(self) -> list[Choice]:
        return []


class ChoiceQuestion(Question):
    """One "choose" rule, or all the levels of one that asks again as the character grows."""

    def __init__(self, character: Character, choices: list[Choice]) -> None:
        super().__init__(character)
        self._choices, first = choices, choices[0]
        self.key = first.group if _pooled(first) else first.key
        self.label = first.label
        self.level = 0 if _pooled(first) else first.level
        if first.owner.choice and first.owner.entry.repeatable and first.owner.choice.level > 1:
            self.level = first.owner.choice.level
        self.count, self.optional = sum(choice.count for choice in choices), first.optional

    @property
    def choices(self) -> list[Choice]:
        return self._choices

    @property
    def picks(self) -> list[Entry]:
        return [entry for choice in self._choices for entry in choice.picks]

    def options(self) -> list[Option]:
        offers = self.character.offers
        waiting = [choice for choice in self._choices if choice.open] or self._choices
        found = {option.entry: option for option in offers.options(waiting[-1])}
        for choice in self._choices:
            found |= {entry: Option(entry, offers.why_not(choice, entry)) for entry in choice.picks}
        return list(found.values())

    def pick(self, entry: Entry) -> Build:
        """The build with this pick. It goes to the earliest level that allows it."""
        waiting = [choice for choice in self._choices if choice.open]
        if not waiting and self.count > 1:
            raise InputError(f"You have picked all {self.count}. Remove one first.")
        waiting = waiting or self._choices
        fitting = (choice for choice in waiting if not self.character.offers.why_not(choice, entry))
        return editing.pick(self.character, next(fitting, waiting[-1]), entry)

    def unpick(self, entry: Entry) -> Build:
        return editing.unpick(self.character, next(c for c in reversed(self._choices) if entry in c.picks), entry.key)

    def rank(self, entry: Entry) -> int:
        """Most creatures of a list are beyond the character, so those that they can take come first."""
        choice = self._choices[0]
        return int(choice.rule.for_creatures and bool(self.character.offers.why_not(choice, entry)))

    def repeats(self, entry: Entry) -> bool:
        rule = self._choices[0].rule
        return (entry.repeatable or rule.repeat) and not rule.distinct and len(self.picks) < self.count

    def choose_for_me(self, rng: random.Random) -> Build:
        """The build with advised picks. If it is already answered, choose afresh."""
        character = self.character
        if not any(choice.open for choice in self._choices):
            for choice in self._choices:
                character = resolve(editing.answer(character, choice, []), character.library)
        for choice in self._choices:
            character = resolve(fill(character, rng, choice=choice.key), character.library)
        return character.build

    def blueprint(self, kind: str) -> Json:
        choice = self._choices[0]
        derived = {kind, Tag.CANTRIP, Tag.LEVELED}
        wanted = choice.rule.options.wanted
        tags = [min(term) for term in wanted if term.isdisjoint(derived)]
        return {"tags": tags} if tags else {}


class ClassQuestion(Question):
    """The first class or, with `adding`, the class of one more level."""

    def __init__(self, character: Character, adding: bool = False) -> None:
        super().__init__(character)
        self._adding = self.optional = adding
        self.key, self.label = ("multiclass", "Multiclass") if adding else ("class", "Class")
        if adding:
            self.verb, self.count = "Add a level", 0

    @property
    def picks(self) -> list[Entry]:
        classes = list(self.character.class_levels)
        return classes if self._adding else classes[:1]

    def options(self) -> list[Option]:
        character = self.character
        classes = [
            *dict.fromkeys([*character.catalog.offered(Kind.CLASS), *character.class_levels]),
            *(e for e in character.build.invented if e.kind == Kind.CLASS and e not in character.class_levels),
        ]

        def why_not(klass: Entry) -> str:
            if not self._adding:
                return ""
            every = list(dict.fromkeys([*self.picks, klass]))
            reasons = ((k, character.unmet(k, classes=len(every))) for k in reversed(every))
            return next((reason if k is klass else f"{k.name}: {reason}" for k, reason in reasons if reason), "")

        return [Option(klass, character.offers.bans.why_not(klass) or why_not(klass)) for klass in classes]

    def pick(self, entry: Entry) -> Build:
        levels = self.character.build.levels
        if not self._adding:
            return editing.set_class(
                self.character, entry, [n for n, row in enumerate(levels) if row.klass == levels[0].klass]
            )
        return editing.add_level(self.character, entry)

    def repeats(self, entry: Entry) -> bool:
        return self._adding

    def choose_for_me(self, rng: random.Random) -> Build | None:
        legal = [option.entry for option in self.options() if not option.why_not]
        return self.pick(rng.choice(legal)) if legal else None


class ShopQuestion(Question):
    """Every item that could be added to the character's gear."""

    key = "shop"
    label = "Add items"
    verb = "Add"
    count = 0
    optional = True

    @property
    def picks(self) -> list[Entry]:
        return [item.entry for item in self.character.items for _ in range(min(item.quantity, 999))]

    def options(self) -> list[Option]:
        own = [entry for entry in self.character.invented if entry.kind == Kind.ITEM]
        items, bans = (*self.character.catalog.offered(Kind.ITEM), *own), self.character.offers.bans
        return [Option(entry, bans.why_not(entry)) for entry in items if Tag.OPTIONAL_FEATURE not in entry.own_tags]

    def pick(self, entry: Entry) -> Build:
        return editing.add_item(self.character, self.character.catalog.usable(entry))

    def repeats(self, entry: Entry) -> bool:
        return True

    def unpick(self, entry: Entry) -> Build:
        item = self.character.carried(entry)
        return editing.change_item(self.character, entry, quantity=item.quantity - 1 if item else 0)


class OptionalFeaturesQuestion(Question):
    """The optional features of the character's classes. Each is switched on by an item that is never listed."""

    key = "optional-features"
    label = "Optional features"
    verb = "Take"
    count = 0
    optional = True

    @property
    def picks(self) -> list[Entry]:
        return [item.entry for item in self.character.items if Tag.OPTIONAL_FEATURE in item.entry.tags]

    def options(self) -> list[Option]:
        character = self.character
        every = filter(character.catalog.is_on, character.catalog.select(tag_filter(Tag.OPTIONAL_FEATURE)))
        offered = dict.fromkeys([*(entry for entry in every if character.meets(entry.offered_if)), *self.picks])
        return [Option(entry, character.offers.bans.why_not(entry)) for entry in offered]

    def pick(self, entry: Entry) -> Build:
        return editing.add_item(self.character, entry)

    def unpick(self, entry: Entry) -> Build:
        return editing.change_item(self.character, entry, quantity=0)


class ExtrasQuestion(Question):
    """Any feat, feature, spell or proficiency, to be added outside the rules' choices."""

    key = "+extras"
    label = "Add anything"
    verb = "Add"
    count = 0
    optional = True
    if_not_found = "Scrolls and other things to carry are under Add items."

    @property
    def picks(self) -> list[Entry]:
        return list(filter(None, map(self.character.entry, self.character.build.extras)))

    def options(self) -> list[Option]:
        picks, bans = self.picks, self.character.offers.bans
        entries = dict.fromkeys([*editing.extras_on_offer(self.character), *picks])
        reasons = {entry: "" if entry in picks else self._why_not(entry) for entry in entries}
        return [Option(entry, bans.why_not(entry) or reason) for entry, reason in reasons.items()]

    def rank(self, entry: Entry) -> int:
        if Tag.FEAT in entry.tags:
            return -1
        return list(_EXTRA_SORTS).index(entry.kind) if entry.kind in _EXTRA_SORTS else 99

    def sort_of(self, entry: Entry) -> str:
        return "Feat" if Tag.FEAT in entry.tags else _EXTRA_SORTS.get(entry.kind, "Other")

    def _why_not(self, entry: Entry) -> str:
        modes = (Mode.PROFICIENCY,) if entry.kind in (*TRAINED_KINDS, Kind.ITEM) else (Mode.HAVE, Mode.ALWAYS)
        own = (held for held in self.character.sources(entry) if held.mode in modes and held.how.charges is None)
        source = next(own, None)
        return f"You already have it, from {source.source_name}." if source and not entry.repeatable else ""

    def pick(self, entry: Entry) -> Build:
        return editing.add_extra(self.character, entry)

    def repeats(self, entry: Entry) -> bool:
        return entry.repeatable

    def unpick(self, entry: Entry) -> Build:
        return editing.remove_extra(self.character, entry)


def _pooled(choice: Choice) -> bool:
    """Spells learned level by level are easier to pick from one list."""
    return choice.rule.for_spells and choice.among is None and choice.rule.ask is None


def choice_questions(character: Character) -> list[ChoiceQuestion]:
    groups: dict[str, list[Choice]] = {}
    for choice in character.choices:
        groups.setdefault(choice.group if _pooled(choice) else choice.key, []).append(choice)
    questions = [ChoiceQuestion(character, choices) for choices in groups.values()]
    _tell_apart(questions)
    return questions


def _tell_apart(questions: list[ChoiceQuestion]) -> None:
    """A "Language" beside a "Languages" each say what asks for them."""
    alike: dict[tuple[str, str, int], list[ChoiceQuestion]] = {}
    for question in questions:
        key = question.choices[0].step, question.label.casefold().removesuffix("s"), max(1, question.level)
        alike.setdefault(key, []).append(question)
    for group in alike.values():
        askers = [question.choices[0].owner.entry.name for question in group]
        if len(set(askers)) > 1:
            for question, asker in zip(group, askers, strict=True):
                question.label = f"{question.label} from {asker}"
