"""One search over every rule: entries, conditions and terms, and what the variant itself says."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import CORE_KINDS, Area, Kind, Tag
from nimblebuilder.notation.text import fold
from nimblebuilder.rulebook.articles import Article, as_plain_text
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import Subject, cell
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.snapshot.uses import cost_of

_ORDER = (
    *(Kind.CONDITION, Kind.VARIANT, Kind.TERM, Kind.SPELL, Kind.CLASS, Kind.TALENT, Kind.CREATURE, Kind.ITEM),
    *(Kind.SUBCLASS, Kind.ANCESTRY, Kind.BACKGROUND, Kind.MODULE, Kind.RULING, Kind.SKILL, Kind.EFFECT, Kind.OPTION),
)
_SORTS = {Kind.TALENT: "Feature", Kind.TERM: "Rule", Kind.RULING: "House ruling"}


@dataclass(frozen=True, eq=False)
class SearchTopic:
    """It is an `entry`, or else one of the variant's own actions or rules, with its `article` ready."""

    name: str
    sort: str
    rank: int
    entry: Entry | None = None
    article: Article | None = None

    @cached_property
    def names(self) -> list[str]:
        return [fold(name) for name in (self.name, *(self.entry.aliases if self.entry else ()))]

    @cached_property
    def text(self) -> str:
        entry = self.entry
        if entry:
            parts = [entry.summary, entry.description]
        elif self.article:
            parts = [as_plain_text(self.article)]
        else:
            parts = []
        if entry and entry.block:
            parts += [f"{trait.name} {trait.text}" for trait in entry.block.traits]
            parts += [f"{action.name} {action.text}" for action in entry.block.actions]
        return " ".join([self.name, *parts]).casefold().replace("’", "'")


class Lookup:
    """Every rule that applies to one character's game, ready to search."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self.topics = sorted([*self._of_the_variant(), *self._entries()], key=lambda t: (t.rank, t.name.casefold()))

    def _of_the_variant(self) -> list[SearchTopic]:
        character, rank, found = self.character, _ORDER.index(Kind.VARIANT), []
        terms = {term.name.lower() for term in character.glossary}
        for use in character.actions:
            if use.entry.kind in CORE_KINDS and not (Tag.BASIC in use.tags and use.name.lower() in terms):
                badge = cost_badge(cost_of(character, use))
                article = Article(
                    (), Subject.ACTION, use.name, badge.text if badge else "", paragraphs=[cell(use.summary)]
                )
                found.append(SearchTopic(use.name, "Action", rank, article=article))
        rulings = {ruling.name for ruling in character.held(Kind.RULING) if "answers" in ruling.source}
        for row in (row for row in character.shown if row.panel == Area.RULES and row.label not in rulings):
            article = Article((), Subject.TERM, row.label, character.variant.name, paragraphs=[cell(row.text)])
            found.append(SearchTopic(row.label, "Rule in brief", _ORDER.index(Kind.MODULE), article=article))
        return found

    def _entries(self) -> list[SearchTopic]:
        character = self.character
        in_force = {*character.glossary, *character.modules, *character.held(Kind.RULING)}
        entries = [*filter(character.catalog.is_on, character.catalog.entries), *character.invented]
        starters = {entry.name for entry in entries if entry.kind != Kind.EFFECT}

        def is_a_rule(entry: Entry) -> bool:
            if entry.kind in (Kind.CONDITION, Kind.TERM, *CORE_KINDS):
                return entry in in_force or entry in character.invented
            if entry.kind in (Kind.EFFECT, Kind.OPTION):
                return bool(entry.description) or (entry.kind == Kind.EFFECT and entry.name not in starters)
            return entry.kind in _ORDER and bool(entry.summary or entry.description)

        return [SearchTopic(e.name, _sort_of(e), _ORDER.index(e.kind), e) for e in entries if is_a_rule(e)]

    def search(self, typed: str) -> list[SearchTopic]:
        """The rules that match, the best first.

        By name first: whole, its start, any word's start, or among the words. Then what has them all in its text.
        """
        name, words = fold(typed), typed.casefold().replace("’", "'").split()
        if not words:
            return self.topics

        def closeness(topic: SearchTopic) -> int | None:
            if name and name in topic.names:
                return 0
            if name and any(f"-{name}" in f"-{own}" for own in topic.names):
                return 1 if topic.names[0].startswith(name) else 2
            if any(len(own) > 3 and f"-{own}-" in f"-{name}-" for own in topic.names[:1]):
                return 3
            if all(word in topic.text for word in words):
                return 4 if " ".join(words) in topic.text else 5
            return None

        found = [(near, topic) for topic in self.topics if (near := closeness(topic)) is not None]
        found.sort(key=lambda pair: (pair[0], -len(pair[1].name) if pair[0] == 3 else 0))
        return [topic for _, topic in found]

    def article(self, topic: SearchTopic) -> Article:
        if topic.entry:
            return article_of(self.character, topic.entry)
        assert topic.article
        return topic.article


def _sort_of(entry: Entry) -> str:
    if entry.kind == Kind.TALENT and Tag.FEAT in entry.tags:
        return "Feat"
    return _SORTS.get(entry.kind, entry.kind.capitalize())
