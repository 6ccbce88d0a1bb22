"""Take out what only lays a page out, as Homebrewery, GM Binder and web pages write it. Lines keep their numbers."""

from __future__ import annotations

import re

_HIDDEN = (("<!--", "-->"), ("<style", "</style>"), ("```metadata", "```"), ("```css", "```"))
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n\w+ ?[:=].{0,8000}?\n\1\n", re.S)
_LAYOUT = re.compile(
    r"^\s*\\(?:page|column)\w*[^\n]{0,200}$"
    r"|<div[^<>]{0,200}(?:footnote|pageNumber|position: ?absolute)[^<>]{0,200}>[^<>\n]{0,200}</div>"
    r"|\{\{(?:footnote|pageNumber|artist|watermark)[^{}\n]{0,200}\}\}"
    r"|!\[[^\[\]\n]{0,200}\]\([^()\n]{0,800}\)(?: ?\{[^{}\n]{0,400}\})?"
    r"|\{\{[^\s{}]{0,200}|\}\}|\{%[^{}\n]{0,200}%\}",
    re.M,
)
_HTML_ROW = re.compile(r"<tr\b[^<>]{0,200}>((?:(?!<tr\b).){0,8000}?)</tr>", re.S | re.I)
_CELL = re.compile(r"<t[dh]\b[^<>]{0,200}>", re.I)
_BREAK = re.compile(r"<br ?/?>", re.I)


def without_layout(text: str) -> str:
    """A table's row is one line, with bars between its cells."""
    text = _FRONT_MATTER.sub(_only_line_ends, re.sub(r"\r\n?", "\n", text))
    for opening, closing in _HIDDEN:
        text = _without_between(text, opening, closing)
    text = _HTML_ROW.sub(_as_a_row, _LAYOUT.sub(_only_line_ends, text))
    return re.sub(r"(?im)^ *<h([1-6])\b[^<>]{0,200}>", lambda found: "#" * int(found[1]) + " ", text)


def broken_up(line: str) -> list[str]:
    """One line of the file as the lines that it shows. A break in a table or a heading is only a space."""
    if line.count("\t") > 2 and "\t\t\t" not in line:
        line = line.strip().replace("\t", " | ")
    line = line.replace(" :: ", " ").replace("**::", "** ")
    return [_BREAK.sub(" ", line)] if "|" in line or line.lstrip("> ").startswith("#") else _BREAK.split(line)


def _only_line_ends(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _without_between(text: str, opening: str, closing: str) -> str:
    kept, at = [], 0
    while (start := text.find(opening, at)) >= 0 and (end := text.find(closing, start + len(opening))) >= 0:
        kept += [text[at:start], "\n" * text.count("\n", start, end)]
        at = end + len(closing)
    return "".join([*kept, text[at:]])


def _as_a_row(found: re.Match[str]) -> str:
    cells = _CELL.split(found[1])[1:]
    return " | ".join(" ".join(cell.split()) for cell in cells) + _only_line_ends(found)
