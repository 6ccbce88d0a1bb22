"""Put a pack's entries in a booklet's order, each with its whole rule in a variant's terms."""

from __future__ import annotations

import re

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.lines import FEATURE
from nimblebuilder.authoring.matches import in_words, matches_of
from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose, Grant
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import field_of
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rulebook.booklet import Booklet, Section
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.content.blocks import Cell, Words, cell, strong
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.snapshot.uses import cost_of

_CHAPTERS: dict[str, str] = {
    Kind.VARIANT: "Rules",
    Kind.MODULE: "Rules",
    Kind.RULING: "Rules",
    Kind.ANCESTRY: "Ancestries",
    Kind.BACKGROUND: "Backgrounds",
    Kind.CLASS: "Classes",
    Kind.SUBCLASS: "Subclasses",
    Tag.FEAT: "Feats",
    Kind.TALENT: "Other features",
    Kind.SPELL: "Spells",
    Kind.ITEM: "Items",
    Kind.CREATURE: "Creatures",
    Kind.EFFECT: "Conditions and terms",
    Kind.CONDITION: "Conditions and terms",
    Kind.TERM: "Conditions and terms",
}
_OTHERS = "Other things"
_PARTS = (Kind.TALENT, Kind.OPTION, Kind.RULING)
_ONLY_ITS_ACTION = re.compile(r"Takes [\w ]+")  # where a turn is paid for, the badge says it
_MOST_OPTIONS = 40  # a longer list is no part of what offers it


def booklet_of(checked: CheckedDraft, variant: Variant) -> Booklet:
    return _Writer(checked, variant).booklet()


class _Writer:
    """A feature is printed once, under the first entry that gives it."""

    def __init__(self, checked: CheckedDraft, variant: Variant) -> None:
        self._checked, self._variant, library = checked, variant, checked.library
        edition = next(iter(library.editions_of(checked.pack.id) or library.editions(library.game_of(variant))), "")
        modules = {entry.key: True for entry in checked.pack.entries if Tag.HOUSE_RULES in entry.tags}
        self._reader = resolve(Build(variant.id, edition, modules=modules), library)
        found = (self._reader.catalog.get(entry.key) or entry for entry in checked.pack.entries)
        self._waiting = dict.fromkeys(entry for entry in found if entry.display != "hidden")

    def booklet(self) -> Booklet:
        head, chapters = self._checked.draft.head, dict[str, list[Section]]()
        for entry in sorted(self._waiting, key=self._order):
            if entry in self._waiting and self._is_worth_a_section(entry):
                del self._waiting[entry]
                section = _said_once(Section(self._article(entry), self._parts(entry)))
                chapters.setdefault(_CHAPTERS.get(_sort_of(entry), _OTHERS), []).append(section)
        version = f"Version {version}. " if (version := field_of(head, "version")) else ""
        about = [field_of(head, "summary"), f"{version}Costs are those of {self._variant.name}."]
        packs = (self._checked.library.packs[each] for each in self._checked.library.reach(self._checked.pack.id))
        credit = [field_of(head, "credit"), field_of(head, "license"), *(pack.footer for pack in packs)]
        books = {entry.book for entry in self._checked.pack.entries if entry.book}
        title = books.pop() if len(books) == 1 else self._checked.pack.name or "Unnamed pack"
        accent = self._variant.sheet.accent
        return Booklet(title, [*filter(None, about)], accent, chapters, " ".join(dict.fromkeys(filter(None, credit))))

    def _order(self, entry: Entry) -> tuple[int, str, bool, int, str]:
        """A subrace follows its ancestry, a subclass those of its class, and spells go by level."""
        sorts, parent = [*_CHAPTERS], self._reader.entry(entry.parent, entry.pack)
        place = sorts.index(_sort_of(entry)) if _sort_of(entry) in sorts else len(sorts)
        family = parent.name if parent else entry.name if entry.kind == Kind.ANCESTRY else ""
        return place, family.casefold(), bool(parent), entry.spell.level or 0, entry.name.casefold()

    @staticmethod
    def _is_worth_a_section(entry: Entry) -> bool:
        """Tables of slots and the like only serve other entries."""
        return _sort_of(entry) in _CHAPTERS or (entry.kind != Kind.OPTION and bool(entry.summary or entry.description))

    def _parts(self, owner: Entry) -> list[Article]:
        catalog, found = self._reader.catalog, list[tuple[int, str, Entry | None]]()
        first = self._first_level(owner)
        for rule in catalog.rules(owner):
            is_leveled = rule.level > 1 or owner.kind in (Kind.CLASS, Kind.SUBCLASS)
            level = f"Level {max(first, rule.level)}" if is_leveled else ""
            if isinstance(rule, Grant):
                found += [(rule.level, level, catalog.get(ref, owner.pack)) for ref in rule.entries]
            elif isinstance(rule, Choose) and not (rule.for_any_feat or rule.for_spells):
                options = [option for option in catalog.select(rule.options) if option in self._waiting]
                found += [(rule.level, rule.label, each) for each in options if len(options) <= _MOST_OPTIONS]
        parts = []
        for _, about, entry in sorted(found, key=lambda each: max(1, each[0])):
            is_told = entry and (entry.kind != Kind.OPTION or entry.description)
            if entry and is_told and entry in self._waiting and _sort_of(entry) in _PARTS:
                del self._waiting[entry]
                article = self._article(entry)
                article.about = " · ".join(filter(None, [about, article.about]))
                parts += [article, *self._parts(entry)]
        return parts

    def _first_level(self, owner: Entry) -> int:
        """A subclass gives nothing before its class asks for one."""
        klass = self._reader.entry(owner.parent, owner.pack) if owner.kind == Kind.SUBCLASS else None
        rules = self._reader.catalog.rules_of(klass, Choose) if klass else []
        return max([1, *(rule.level for rule in rules if Kind.SUBCLASS in rule.options.terms)])

    def _article(self, entry: Entry) -> Article:
        reader = self._reader
        article = article_of(reader, entry, for_paper=True)
        if parent := reader.entry(entry.parent, entry.pack):
            article.about = f"{parent.name} {'subrace' if entry.kind == Kind.ANCESTRY else entry.kind}"
        if uses := reader.as_actions(entry):
            article.badge = cost_badge(cost_of(reader, uses[0]))
        needs = " ".join(need.message for need in entry.requires)
        article.paragraphs = [
            *([cell(Words(needs, "note"))] if needs else []),
            *article.paragraphs,
            *self._effects(entry),
        ]
        return article

    def _effects(self, entry: Entry) -> list[Cell]:
        """A book's text tells its own rules. What was made in the forms may have no text for them."""
        if (entry.book and entry.description) or entry.kind in (Kind.CLASS, Kind.RULING, Kind.MODULE):
            return []
        context = Context(self._checked, entry.source)
        matches = (match for match in matches_of(entry.source, context) if match.effect and not match.prerequisite)
        said = [in_words(match, context) for match in matches if match.effect and match.effect.id != FEATURE]
        said = [words for words in said if not (self._reader.budget and _ONLY_ITS_ACTION.fullmatch(words))]
        return [cell(Words("•", "accent"), self._reader.in_phrases(entry, words)) for words in dict.fromkeys(said)]


def _said_once(section: Section) -> Section:
    """An imported entry's own text may hold that of its features too. A line that only names something is a heading."""
    parts, own = section.parts, section.article
    told = " ".join(_text(paragraph) for part in parts for paragraph in (cell(part.name), *part.paragraphs))
    own.paragraphs = [each for each in own.paragraphs if len(_text(each)) < 40 or _text(each)[-40:] not in told]
    names = {part.name for part in parts}
    kept = [each for each in own.paragraphs if _text(each) not in names]
    own.paragraphs = [cell(strong(_text(each))) if _is_a_heading(each) else each for each in kept]
    return section


def _text(paragraph: Cell) -> str:
    return " ".join(span.text for span in paragraph if isinstance(span, Words))


def _is_a_heading(paragraph: Cell) -> bool:
    is_plain = len(paragraph) == 1 and isinstance(paragraph[0], Words) and paragraph[0].style == "body"
    return is_plain and bool(re.fullmatch(r"[A-Z][\w'’ :-]{2,40}\w", _text(paragraph)))


def _sort_of(entry: Entry) -> str:
    return Tag.FEAT if entry.kind == Kind.TALENT and Tag.FEAT in entry.tags else entry.kind
