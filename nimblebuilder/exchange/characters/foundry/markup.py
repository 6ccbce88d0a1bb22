"""Foundry's descriptions, which are HTML with links and roll buttons in it, as plain text."""

from __future__ import annotations

import re
from html.parser import HTMLParser

MAX_TEXT = 20_000
_BLOCKS = {"p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "section", "blockquote"}
_LINK = re.compile(r"(?:[@&](\w{1,20})\[([^\[\]]{0,400})\]|\[\[([^\[\]]{0,400})\]\])(?:\{([^{}]{0,400})\})?")


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._muted = ""  # the tag that began a script, or a note on how to work Foundry

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self._muted and (tag in ("script", "style") or (tag == "section" and ("class", "secret") in attrs)):
            self._muted = tag
        self.parts.append("\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._muted:
            self._muted = ""
        self.parts.append("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._muted:
            self.parts.append(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """The parser's own method raises on a `<![` that it doesn't know."""
        return i + 3


def _link_text(found: re.Match[str]) -> str:
    kind, target, roll, label = found.groups()
    if label or (kind or "").lower() in ("embed", "uuid", "compendium"):
        return label or ""
    words = [word for word in (target or roll or "").partition("#")[0].split() if word[0] != "/" and word != "lookup"]
    return " ".join(word.rpartition("=")[2] for word in words if not word.endswith(("=true", "=false")))


def plain_text(html: str) -> str:
    reader = _Reader()
    reader.feed(html[: MAX_TEXT * 5])
    reader.close()
    lines = (" ".join(line.split()) for line in _LINK.sub(_link_text, "".join(reader.parts)).splitlines())
    return "\n".join(filter(None, lines))[:MAX_TEXT]
