"""Plain lines and paragraphs, out of Markdown, HTML or text that was copied from a PDF."""

from __future__ import annotations

import html
import re
import string
import unicodedata
from dataclasses import dataclass, replace
from itertools import pairwise

from nimblebuilder.booktext.markup import broken_up, without_layout
from nimblebuilder.entries.words import words

MAX_LINE = 20_000

RARITY = "|".join(words().rarities)

ITEM_HEADER = re.compile(
    rf"(?P<sort>wondrous item|weapon|armor|ring|rod|staff|wand|potion|scroll|ammunition)(?: \((?P<which>[^()]*)\))?"
    rf", (?:rarity )?(?P<rarity>{RARITY})\b(?P<rest>.*)",
    re.I,
)

SPELL_FIELD = re.compile(r"\b(casting time|range|components?|duration|classes|spell lists?)(?:/area)? ?: ?", re.I)

_OPENS_PARAGRAPH = re.compile(r"[•▪-] ?|at higher levels|using a higher|cantrip upgrade", re.I)

_BOLD_LEAD = re.compile(r"(?:&nbsp;|&emsp;|\s)*(?:[-*+] )?_?(?:\*\*|__)[*_]?([^*_]{2,60})[*_]{2,3}([.:]?)(.?)")


@dataclass(frozen=True)
class TextLine:
    """A line without its markup, and its `number` in the file."""

    text: str
    number: int
    heading: int = 0  # its depth, in Markdown
    after_gap: bool = False
    lead: str = ""  # the words in bold that it opens with
    is_aside: bool = False  # it is in a sidebar

    @property
    def cells(self) -> list[str]:
        """Of a table's row."""
        inner = self.text[1:].removesuffix("|") if self.text.startswith("|") else self.text
        return [cell.strip() for cell in inner.split("|")]


def as_name(title: str) -> str:
    """A title in capitals as a name is written."""
    name = string.capwords(title) if title.isupper() else title
    return re.sub(r"(?<= )(Of|The|And|From|To|With)(?= )", lambda word: word[0].lower(), name)


def plain_lines(text: str, keep_numbers: bool = False) -> list[TextLine]:
    """Without markup or page numbers. A heading that a PDF broke inside its brackets is made whole."""
    text = (
        unicodedata.normalize("NFKC", text)
        .replace("\u00ad", "")
        .replace("\0", "")
        .replace("\u2010", "-")
        .replace("\u2044", "/")
    )
    numbered = enumerate(without_layout(text).splitlines(), 1)
    found: list[TextLine] = []
    gap = True
    for number, written in ((number, part) for number, line in numbered for part in broken_up(line[:MAX_LINE])):
        raw = re.sub(r"</?[a-zA-Z][^<>]{0,400}>", "", written).strip().lstrip("> ")
        depth = len(raw) - len(raw.lstrip("#"))
        plain = re.sub(r"^[-*+] (?=\*\*(?:Casting|Range|Comp|Dura|Class))", "", raw.strip("# "))
        plain = re.sub(r"\[([^\[\]]{0,200})\]\([^()]{0,400}\)", r"\1", re.sub(r"^[*+] ", "• ", plain))
        plain = _unescaped(re.sub(r"[*_`\\]", "", plain))
        if plain.startswith("|"):
            plain = " | ".join(TextLine(plain, number).cells)
        if not re.search(r"[^\s|:=-]" if keep_numbers else r"[^\d\s|:=-]", plain):
            gap = gap or not plain.isdecimal()
            continue
        last = found[-1].text if found else ""
        unclosed = last.count("(") > last.count(")") and len(last) < 200 and not SPELL_FIELD.search(last + plain)
        if (unclosed and not gap) or (
            re.search(r"(?i)^[\w ]+(\(.*\))?,( very)?$", last[:200]) and ITEM_HEADER.match(f"{last} {plain}")
        ):
            found[-1] = replace(found[-1], text=f"{last} {plain}")
        else:
            found.append(TextLine(plain, number, depth, gap, _lead(raw), written.lstrip().startswith(">")))
        gap = False
    return found


def _unescaped(text: str) -> str:
    return " ".join(html.unescape(text).replace("\u00ad", "").split())


def _lead(line: str) -> str:
    """Bold words name their paragraph if they end with a full stop or a colon, or are the whole line."""
    found = _BOLD_LEAD.match(line)
    if found and (found[1].strip().endswith((".", ":")) or found[2] or not found[3]):
        return _unescaped(found[1]).rstrip(".:")
    return ""


def is_title(line: TextLine, before: TextLine | None) -> bool:
    """Whether the line is a heading, by its markup or by how it looks."""
    if line.heading:
        return True
    name_like = re.fullmatch(r"(?:[A-Z][\w'’-]* ?|(?:of|the|and|at|in) ){1,5}", line.text[:80])
    return bool(name_like and (before is None or line.after_gap or before.text[-1] in ".)" or before.text.istitle()))


def paragraphs(lines: list[TextLine]) -> str:
    """The lines joined into paragraphs, one to a line, with words that a line's end broke made whole."""
    parts = [lines[0].text] if lines else []
    for before, line in pairwise(lines):
        ended = before.text[-1] in '.:!?)”"'
        table = " | " in line.text or " | " in before.text
        if (
            table
            or line.heading
            or before.heading
            or (ended and (line.after_gap or _OPENS_PARAGRAPH.match(line.text)))
            or (line.after_gap and line.text[0].isupper() and len(before.text) < 40)
        ):
            parts.append("\n")
        elif re.search(r"[a-z]{2}-$", before.text) and not re.search(
            r"(?:foot|mile|level|[ -]two|[ -]one)-$", before.text
        ):
            parts[-1] = parts[-1][:-1]  # a word that the line's end broke
        elif not re.search(r"\w-$", before.text[-2:]):
            parts.append(" ")
        parts.append(line.text)
    return "".join(parts)
