"""Cards, nine to a page, with cut marks. A text that is too long for one goes on to the next, between sentences."""

from __future__ import annotations

from collections.abc import Sequence

from nimblebuilder.model.words import Kind
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rulebook.links import linked, named_in
from nimblebuilder.rules import Character
from nimblebuilder.rules.terms import Glossary
from nimblebuilder.sheet.content.blocks import Cell, Subject, Words, cell, quiet, strong
from nimblebuilder.sheet.layout.marks import PAPERS, Box, Mark, PrintedPage, Shape
from nimblebuilder.sheet.layout.typeset import MIN_BODY, Typesetter, TypeStyle

ACROSS = 3
WIDTH, HEIGHT = 178, 236  # fits a sleeve for playing cards, and leaves the cut marks within a printer's reach
PAD = 10
INNER = WIDTH - 2 * PAD
FOOT = 11
CUT_MARK = 9
SIZES = (9.5, 8.5, 7.5, MIN_BODY)
_SORTS = {Subject.TALENT: "Feature", Subject.STORY: "About", Subject.TERM: "Rule"}


def with_conditions(character: Character, articles: Sequence[Article]) -> tuple[list[Article], Glossary]:
    """One more article, with a line for each condition that these name; and those conditions."""
    conditions = Glossary(term for term in character.glossary if term.kind == Kind.CONDITION)
    named = named_in((text for article in articles for text in article.paragraphs), conditions)
    named = {each for each in named if not any(each.key in article.keys for article in articles)}
    ordered = sorted(named, key=lambda condition: condition.name)
    lines = [cell(strong(f"{each.name}."), character.plain_summary(each)) for each in ordered]
    last = Article(tuple(each.key for each in ordered), Subject.TERM, "Conditions", paragraphs=lines)
    return [*articles, *([last] if named else [])], conditions


def cards(
    character: Character, articles: Sequence[Article], terms: Glossary, paper: str, first_number: int, lacking: set[str]
) -> list[PrintedPage]:
    """Pages of cards for these articles. `terms` are those that some page explains."""
    maker, size = _CardMaker(character, terms, lacking, follows_a_sheet=first_number > 1), PAPERS[paper]
    made = [(card, () if index else a.keys) for a in articles for index, card in enumerate(maker.cards(a))]
    left, top = (size[0] - ACROSS * WIDTH) / 2, (size[1] - ACROSS * HEIGHT) / 2
    pages: list[PrintedPage] = []
    for start in range(0, len(made), ACROSS**2):
        page, keys = Box(marks=_cut_marks()), set[str]()
        for index, (card, own) in enumerate(made[start : start + ACROSS**2]):
            page.put(index % ACROSS * WIDTH, index // ACROSS * HEIGHT, card)
            keys.update(own)
        number = maker.small.set(cell(quiet(f"page {first_number + len(pages)}")), ACROSS * WIDTH, "center")
        page.put(0, ACROSS * HEIGHT + 3, number)
        pages.append(PrintedPage(page.flat(left, top), size, character.variant.sheet.accent, keys))
    return pages


def with_credit(character: Character, page: PrintedPage, lacking: set[str]) -> PrintedPage:
    """The page with the packs' credits under it. For cards that follow no sheet, and so no footer."""
    packs = [
        pack
        for pack in character.catalog.packs.values()
        if pack.game or pack.edition or pack.id == character.variant.pack
    ]
    words = cell(quiet(" ".join(pack.footer[:200] for pack in packs if pack.footer)))
    credit = Typesetter(TypeStyle(MIN_BODY, tight=True), lacking).set(words, ACROSS * WIDTH, "center")
    page.marks += credit.flat((page.size[0] - ACROSS * WIDTH) / 2, (page.size[1] + ACROSS * HEIGHT) / 2 + 13)
    return page


def _cut_marks() -> list[Mark]:
    marks: list[Mark] = []
    for line in range(ACROSS + 1):
        marks += [Shape(line * WIDTH, y, 0, CUT_MARK, "ink") for y in (-CUT_MARK - 2, ACROSS * HEIGHT + 2)]
        marks += [Shape(x, line * HEIGHT, CUT_MARK, 0, "ink") for x in (-CUT_MARK - 2, ACROSS * WIDTH + 2)]
    return marks


class _CardMaker:
    """Sets articles on cards."""

    def __init__(self, character: Character, terms: Glossary, lacking: set[str], follows_a_sheet: bool) -> None:
        self._character, self._terms, self._follows_a_sheet = character, terms, follows_a_sheet
        self._owner = character.name if len(character.name) <= 24 else ""
        self._bodies = [Typesetter(TypeStyle(size, tight=size < 8), lacking) for size in SIZES]
        self._large, self.small = Typesetter(TypeStyle(11, tight=True), lacking), self._bodies[-1]

    def cards(self, article: Article) -> list[Box]:
        """The cards for one article. In the largest type that needs no more cards than the smallest does."""
        head = self._head(article)
        room = HEIGHT - 2 * PAD - FOOT - head.height
        bodies = self._text(article, self.small, room)
        larger = (self._text(article, typesetter, room) for typesetter in self._bodies[:-1])
        bodies = next((tried for tried in larger if len(tried) == len(bodies)), bodies)
        owner = self._owner if self._is_theirs(article) else ""
        made = []
        for number, body in enumerate(bodies, 1):
            card = Box(HEIGHT, [Shape(4, 4, WIDTH - 8, HEIGHT - 8, "accent", radius=6, weight=0.8)])
            card.put(PAD, PAD, head)
            card.put(PAD, PAD + head.height, body)
            sort = _SORTS.get(article.subject, article.subject) + (f", {number} of {len(bodies)}" if bodies[1:] else "")
            for text, align in ((Words(sort, "label"), "left"), (quiet(owner), "right")):
                card.put(PAD, HEIGHT - PAD - 6, self.small.set(cell(text), INNER, align))
            made.append(card)
        return made

    def _is_theirs(self, article: Article) -> bool:
        """False for a monster or a rule that was only looked up while the character was open."""
        character = self._character
        if self._follows_a_sheet or article.subject == Subject.CREATURE:
            return self._follows_a_sheet
        entries = filter(None, map(character.entry, article.keys))
        return any(character.holds(entry) or character.carried(entry) for entry in entries)

    def _head(self, article: Article) -> Box:
        head, badge = Box(), cell(article.badge)
        beside = self._large.width(badge) + 4 if badge else 0
        head.put(0, 0, self._large.set(badge, INNER, "right"))
        typesetter = self._large if len(article.name) <= 60 else self.small
        head.stack(typesetter.set(cell(strong(article.name[:200])), INNER - beside))
        head.marks.append(Shape(0, head.height + 2, INNER, 0, "accent", weight=0.9))
        head.height += 3
        return head

    def _text(self, article: Article, typesetter: Typesetter, room: float) -> list[Box]:
        bodies, gap, leading = [Box()], typesetter.type.size * 0.35, typesetter.type.leading
        waiting = [cell(quiet(article.about)), article.facts, *article.paragraphs]
        seen = set(filter(None, map(self._character.entry, article.keys)))
        for paragraph in filter(None, waiting):
            while paragraph:
                most = int((room - bodies[-1].height - gap) // leading)
                start, paragraph = _whole_sentences(paragraph, most, typesetter, is_first=not bodies[-1].children)
                for index, line in enumerate(typesetter.lines(linked(start, self._terms, seen), INNER)):
                    if index and bodies[-1].height + leading > room:  # one sentence is longer than a card
                        bodies.append(Box(2))
                    bodies[-1].stack(typesetter.draw([line], INNER), gap=0 if index else gap)
                bodies += [Box()] if paragraph else []
        return bodies


def _whole_sentences(paragraph: Cell, most: int, typesetter: Typesetter, is_first: bool) -> tuple[Cell, Cell]:
    """As much of it as fits in so many lines, and the rest. What is first on a card gives it at least a sentence."""

    def fits(spans: Cell) -> bool:
        return len(typesetter.lines(spans, INNER)) <= most

    if fits(paragraph):
        return paragraph, ()
    match paragraph:
        case (*lead, Words(text, style)):
            parts, count = sentences(text), int(is_first)
            while count < len(parts) and fits(cell(*lead, Words(" ".join(parts[: count + 1]), style))):
                count += 1
            if count:
                return cell(*lead, Words(" ".join(parts[:count]), style)), cell(Words(" ".join(parts[count:]), style))
    return (paragraph, ()) if is_first else ((), paragraph)
