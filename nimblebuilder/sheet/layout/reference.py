"""Reference pages: every entry in full, in two columns, on as many pages as it takes."""

from __future__ import annotations

from collections.abc import Sequence

from nimblebuilder.model.words import Kind
from nimblebuilder.rulebook.articles import Article, term_article
from nimblebuilder.rulebook.links import linked, named_in
from nimblebuilder.rules import Character
from nimblebuilder.rules.terms import Glossary
from nimblebuilder.sheet.content.blocks import MAIN, Block, Sheet, Subject, cell, quiet, strong
from nimblebuilder.sheet.layout.marks import MARGIN, PAPERS, Box, PrintedPage
from nimblebuilder.sheet.layout.tables import BlockSetter
from nimblebuilder.sheet.layout.typeset import Typesetter, TypeStyle

_TITLES = {
    Subject.TALENT: "Talents",
    Subject.ACTION: "Actions",
    Subject.SPELL: "Spells",
    Subject.ITEM: "Items",
    Subject.CREATURE: "Creatures",
    Subject.STORY: "About",
}


def reference(
    character: Character, sheet: Sheet, articles: Sequence[Article], paper: str, first_number: int, lacking: set[str]
) -> list[PrintedPage]:
    """The pages for these articles, with the house rulings and the terms that they name."""
    groups = {title: [a for a in articles if a.subject == subject] for subject, title in _TITLES.items()}
    groups["House rulings"] = [
        Article((), Subject.STORY, entry.name, paragraphs=[cell(entry.plain_summary)])
        for entry in character.held(Kind.RULING)
    ]
    named = named_in((text for article in articles for text in article.paragraphs), character.terms)
    weapons = [use.tags for use in character.attacks if use.entry.gear.weapon]
    named.update(term for term in character.glossary if term.covers and any(map(term.covers.matches, weapons)))
    groups["Conditions and terms"] = [term_article(character, term) for term in sorted(named, key=lambda t: t.name)]
    explained = Glossary(named)
    size, typesetter = PAPERS[paper], Typesetter(TypeStyle(9), lacking)
    full, room = size[0] - 2 * MARGIN, size[1] - 2 * MARGIN - 26
    width, leading = (full - 16) / 2, typesetter.type.leading
    columns = [Box()]
    keys: dict[int, set[str]] = {}  # by page
    for title, group in ((title, group) for title, group in groups.items() if group):
        if columns[-1].height + 90 > room:
            columns.append(Box())
        heading = BlockSetter(Block(title, MAIN), width, typesetter).title()
        columns[-1].stack(heading, gap=typesetter.type.gap if columns[-1].height else 0)
        for article in group:
            head = cell(article.badge, strong(f"{article.name}."), quiet(article.about), *article.facts)
            seen = set(filter(None, map(character.entry, article.keys)))
            paragraphs = [linked(paragraph, explained, seen) for paragraph in article.paragraphs]
            first = paragraphs[0] if paragraphs else ()
            if columns[-1].height + 4 * leading > room:
                columns.append(Box())
            keys.setdefault((len(columns) - 1) // 2, set()).update(article.keys)
            for number, paragraph in enumerate([head + first, *paragraphs[1:]]):
                for index, line in enumerate(typesetter.lines(paragraph, width)):
                    above = 1.5 if number else 5
                    gap = 0 if index else above
                    if columns[-1].height + gap + leading > room:
                        columns.append(Box())
                    columns[-1].stack(typesetter.draw([line], width), gap=gap)
    pages = []
    for index, start in enumerate(range(0, len(columns), 2)):
        page = typesetter.set(cell(strong(f"{sheet.name[:40] or 'Reference'} · page {first_number + index}")), full)
        for side, column in enumerate(columns[start : start + 2]):
            page.put(side * (width + 16), 22, column)
        pages.append(PrintedPage(page.flat(MARGIN, MARGIN), size, sheet.accent, keys.get(index, set())))
    return pages
