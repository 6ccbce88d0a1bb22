"""Fight Club has no subclasses. It has optional features, whose names tell which go together.

"Sacred Oath: Oath of Salt" opens one. Its features are "Oath of Salt: Undertow" or "Undertow (Oath of Salt)".
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nimblebuilder.entries.names import words_in
from nimblebuilder.exchange.fightclub.listing import Listing
from nimblebuilder.exchange.fightclub.words import fight_club_words, option_in
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignClass
from nimblebuilder.exchange.foreign.vocabulary import subclass_words_in
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Book

MAX_SUBCLASSES = 200
_CHANNEL = "Channel Divinity"


def subclass_opened_by(name: str, class_name: str) -> str:
    """The name of the subclass that a feature of this name opens, or nothing. "War Domain: Smite" opens none."""
    title, _, rest = name.partition(": ")
    is_plain = not subclass_words_in(title) - words_in(class_name) - {*fight_club_words().title_words}
    is_title = is_plain and re.fullmatch(fight_club_words().subclass_titles, title)
    return rest.strip() if is_title and ": " not in rest else ""


def _own_words(subclass: str) -> set[str]:
    return subclass_words_in(subclass) - {"order"} or words_in(subclass)


def feature_of(name: str, subclass: str) -> str:
    """The feature's own name, if it is one of that subclass's. Else nothing."""
    wanted = _own_words(subclass)
    *heads, last = name.split(": ")
    for index, head in enumerate(heads):
        if wanted == _own_words(head.removesuffix(_CHANNEL)):
            return ": ".join([*([_CHANNEL] if head.endswith(_CHANNEL) else []), *heads[index + 1 :], last])
    found = re.fullmatch(r"(.+?) \(((?:[^()]|\([^()]*\))+)\)", name)
    return found[1] if found and wanted == _own_words(found[2]) else ""


def sort_out(klass: ForeignClass, character: ForeignCharacter, first: int) -> None:
    """Give the class its subclass, and that its features. The class's are those from the `first` on."""
    features = character.features[first:]
    opening = next((feature for feature in features if subclass_opened_by(feature.name, klass.name)), None)
    if opening is None:
        return
    name = subclass_opened_by(opening.name, klass.name)
    subclass = klass.subclass = Foreign(name=name, text=opening.text, rules=opening.rules)
    titles = (opening.name, opening.name.partition(": ")[0])
    character.features[first:] = [feature for feature in features if feature.name not in titles]
    for feature in character.features[first:]:
        if own := feature_of(feature.name, subclass.name):
            feature.name, feature.giver = own, subclass


class Leveled(NamedTuple):
    """A feature in a compendium's class, and the level that gives it."""

    level: int
    part: Listing


@dataclass
class Subclass:
    """The features of a compendium's class that go together. Each has its own name, without the subclass's."""

    name: str
    level: int
    book: Book
    opening: Listing | None = None
    features: list[tuple[str, Leveled]] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.opening.name.partition(": ")[0] if self.opening else "Subclass"


def _unopened(features: Sequence[Leveled]) -> Iterator[Subclass]:
    """Optional features of several levels under one heading are a subclass, unless that heading is a feature."""
    names, groups = {part.name for _, part in features}, defaultdict[tuple[str, Book], list[Leveled]](list)
    for feature in features:
        head, _, rest = feature.part.name.partition(": ")
        if rest and feature.part.is_optional and head not in names and not option_in(feature.part.name)[0]:
            groups[head, feature.part.book].append(feature)
    for (head, book), group in groups.items():
        if len({level for level, _ in group}) > 1 and not head.endswith(_CHANNEL):
            opening = next((part for _, part in group if part.name == f"{head}: {head}"), None)
            yield Subclass(head, min(level for level, _ in group), book, opening)


def in_groups(features: Sequence[Leveled], class_name: str) -> tuple[list[Leveled], list[Subclass]]:
    """The class's own features, and its subclasses. Two printings of one subclass are told apart by their books."""
    opened = ((feature, subclass_opened_by(feature.part.name, class_name)) for feature in features)
    subclasses = [Subclass(name, level, part.book, part) for (level, part), name in opened if name and part.is_optional]
    left = _dealt_out(features, subclasses)
    names = {each.name for each in subclasses if each.features}
    left += [Leveled(each.level, each.opening) for each in subclasses if each.opening and each.name not in names]
    others = [*_unopened(left)]
    return _dealt_out(left, others), [each for each in (*subclasses, *others) if each.features]


def _dealt_out(features: Sequence[Leveled], subclasses: Sequence[Subclass]) -> list[Leveled]:
    """Give each subclass its features, and return the rest."""
    if len(subclasses) > MAX_SUBCLASSES:
        raise InputError(f"is left out, as it has more than the limit of {MAX_SUBCLASSES} subclasses")
    openings, left = {subclass.opening for subclass in subclasses}, []
    for feature in (feature for feature in features if feature.part not in openings):
        part = feature.part
        theirs = [each for each in subclasses if part.is_optional and feature_of(part.name, each.name)]
        if theirs:
            subclass = min(theirs, key=lambda each: (each.name not in part.name, each.book != part.book))
            subclass.features.append((feature_of(part.name, subclass.name), feature))
        else:
            left.append(feature)
    return left
