"""An entry's row at each of its lengths: whole, trimmed to its chief sentences, and by name."""

from __future__ import annotations

import re
from collections.abc import Callable

from msgspec.structs import replace

from nimblebuilder.model.words import SHORTENED
from nimblebuilder.notation.sentences import fitting, sentences
from nimblebuilder.sheet.content.blocks import Cell, Column, More, Row, RowPriority, Subject, Words, cell, strong

NAME_AND_TEXT = (Column(share=0.28), Column())  # the columns of a panel of such rows
TRIMMED_LENGTH = 120
WRITTEN_FOR_THE_SHEET = 180  # a line this short opens with its point, where a book's text may open with flavor
WORTH_TRIMMING = 25  # characters saved; fewer seldom save a line

_HAS_A_RULE = re.compile(r"(?i)\d|\b(?:saves?|attacks?|(?:dis)?advantage|resist\w*|reaction|damage|cast|HP|checks?)\b")
_BROKEN_OFF = re.compile(r"(?<=[.!?]) [^.!?]*…(?=$| )")


def line(text: str, key: str, style: str = "body") -> Cell:
    """A summary, whose dagger points to the rest."""
    before, dagger, after = _BROKEN_OFF.sub(SHORTENED, text).partition(SHORTENED)
    return cell(Words(before, style), More(key) if dagger else None, Words(after.strip(), style))


def chief_sentences(text: str) -> str:
    """A summary cut to its chief sentences.

    Nothing, unless it is a good deal shorter. What a variant or a feature has added after a dagger stays.
    """
    own, _, added = text.partition(SHORTENED)
    parts = sentences(own[:3000])
    openers = parts[:4] if len(own) > WRITTEN_FOR_THE_SHEET else []
    start = next((index for index, part in enumerate(openers) if _HAS_A_RULE.search(part)), 0)
    kept = " ".join(fitting(parts[start:], TRIMMED_LENGTH))
    return f"{kept}{SHORTENED}{added}" if kept and len(own) - len(kept) >= WORTH_TRIMMING else ""


def at_each_length(make: Callable[[str], Row], text: str, *name: Cell) -> Row:
    """A row, with its trimmed and its shortest form.

    `make` gives the row with some text in it, and `name` is the cells that stand when it has none.
    """
    row, fewer = make(text), chief_sentences(text)
    return replace(row, trimmed=make(fewer) if fewer else None, short=Row(name) if text else None)


def entry_row(name: str, text: str, key: str, subject: Subject, priority: RowPriority, after: Cell = ()) -> Row:
    """A row of a name and a text. `after` stays, however short the row gets."""

    def make(words: str) -> Row:
        return Row((cell(strong(name)), (*line(words, key), *after)), name, key, subject, priority)

    return at_each_length(make, text, (strong(name), More(key), *after))
