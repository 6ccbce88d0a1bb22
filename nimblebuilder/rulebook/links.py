"""Mark the conditions and terms that a text names, so that each leads to its rule."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nimblebuilder.model.entry import Entry
from nimblebuilder.rules.terms import Glossary
from nimblebuilder.sheet.content.blocks import Cell, Span, Words


def linked(paragraph: Cell, terms: Glossary, seen: set[Entry]) -> Cell:
    """The paragraph, with its terms made links.

    Only the first mention of each, and none of those `seen`, to which it adds.
    """
    return tuple(part for span in paragraph for part in _parts(span, terms, seen))


def _parts(span: Span, terms: Glossary, seen: set[Entry]) -> Iterator[Span]:
    """A typesetter puts a space between spans, so a term takes with it whatever touches it, such as a comma."""
    if not isinstance(span, Words) or span.style != "body":
        yield span
        return
    text, at, done = span.text, 0, 0
    for piece, entry in terms.split(text, seen):
        start, at = at, at + len(piece)
        if entry and start >= done:
            start = max(done, text.rfind(" ", 0, start) + 1)
            end = at + len(re.split(" ", text[at:], maxsplit=1)[0])
            if text[done:start].strip():
                yield Words(text[done:start].strip(), starts_line=span.starts_line and not done)
            yield Words(text[start:end], "term", leads_to=entry.key)
            done = end
    if text[done:].strip():
        yield Words(text[done:].strip(), starts_line=span.starts_line and not done)


def named_in(paragraphs: Iterable[Cell], terms: Glossary) -> set[Entry]:
    seen: set[Entry] = set()
    for paragraph in paragraphs:
        linked(paragraph, terms, seen)
    return seen
