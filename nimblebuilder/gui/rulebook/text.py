"""An article as rich text, in which each term leads to its rule. All of an entry's own text is escaped."""

from __future__ import annotations

from functools import lru_cache
from html import escape
from urllib.parse import quote

from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rules import Character
from nimblebuilder.rules.terms import Glossary
from nimblebuilder.sheet.content.blocks import Badge, Cell, Span, Words

SCHEME = "rule"


@lru_cache(maxsize=4)
def _terms(catalog: Catalog, glossary: tuple[Entry, ...]) -> Glossary:
    return Glossary([*glossary, *sorted(catalog.offered(Kind.SPELL), key=catalog.precedence, reverse=True)])


def title(name: str) -> str:
    return f'<p style="font-size: 14pt; font-weight: 600; margin: 0">{escape(name)}</p>'


def whole(character: Character, article: Article) -> str:
    return title(article.name) + paragraph(article.about, "quiet") + body(character, article)


def body(character: Character, article: Article) -> str:
    terms = _terms(character.catalog, tuple(character.glossary))
    seen = set(filter(None, map(character.entry, article.keys)))
    return "".join(_paragraph(spans, terms, seen) for spans in (article.facts, *article.paragraphs) if spans)


def _paragraph(spans: Cell, terms: Glossary, seen: set[Entry]) -> str:
    if isinstance(spans[0], Words) and spans[0].style == "title":
        return heading(spans[0].text)
    text = " ".join(filter(None, (_span(span, terms, seen) for span in spans)))
    return f'<p style="color: {theme.colors["text"]}; margin: 5px 0">{text}</p>'


def _span(span: Span, terms: Glossary, seen: set[Entry]) -> str:
    match span:
        case Badge(text):
            return f'<span style="color: {theme.colors["quiet"]}">({escape(text)})</span>'
        case Words(text, "body"):
            return _with_links(text, terms, seen)
        case Words(text, "plain"):
            name = text.rstrip(",.")
            return _link(name, span.leads_to) + text[len(name) :] if span.leads_to else escape(text)
        case Words(text, "strong" | "accent" | "lead"):
            words = _link(text, span.leads_to) if span.leads_to else _with_links(text, terms, seen)
            return f'<span style="font-weight: 600">{words}</span>'
        case Words(text):
            return f'<span style="color: {theme.colors["quiet"]}">{escape(text)}</span>'
    return ""


def _with_links(text: str, terms: Glossary, seen: set[Entry]) -> str:
    return "".join(_link(piece, entry.key) if entry else escape(piece) for piece, entry in terms.split(text, seen))


def _link(text: str, key: str) -> str:
    return f'<a href="{SCHEME}:{quote(key)}" style="color: {theme.colors["accent"]}">{escape(text)}</a>'
