"""Other tools' descriptions, which are HTML with links and roll buttons in it, as plain text."""

from __future__ import annotations

import re
from html.parser import HTMLParser

from nimblebuilder.exchange.fivetools.text import plain

MAX_TEXT = 20_000
_CELL = " | "
_BLOCKS = {"p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "section", "blockquote"}
_INSIDE = r"((?:[^\[\]]|\[[^\[\]]{0,60}\]){0,400})"
_LINK = re.compile(rf"(?:[@&](\w{{1,20}})\[{_INSIDE}\]|\[\[{_INSIDE}\]\])(?:\{{([^{{}}]{{0,400}})\}})?")
_TOOLTIP = re.compile(r"\[(\w{1,20})\]([^\[\]]{0,400})\[/\1\]")  # D&D Beyond's, as [spell]id;words[/spell]
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.S)
_NO_TAG = re.compile(r"""<(?!/?[a-zA-Z](?:[^<>=]|=\s*+(?:"[^"<]*"|'[^'<]*'|(?!["'])))*+>)""")
_SETTING = re.compile(r"=(?:true|false)$|^(?:format|activity)=")
_ROLL_DATA = re.compile(r"([-+*/]?)@(\w[\w.-]{0,80})")
_SOURCE = re.compile(r"(?<=\w)\|X?[A-Z][A-Za-z]{1,5}\b")  # what is left of one of 5etools' links


class _MarkupReader(HTMLParser):
    """Gathers the text of some HTML, with a new line for each block."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._in_table = self._in_cell = False
        self._muted = ""  # the tag that began a script, or a note on how to work Foundry

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self._muted and (tag in ("script", "style") or (tag == "section" and ("class", "secret") in attrs)):
            self._muted = tag
        self._in_table |= tag == "table"
        if tag in ("td", "th"):
            self._in_cell = True
            self.parts.append(_CELL)
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._muted:
            self._muted = ""
        self._in_table &= tag != "table"
        if tag in ("td", "th", "tr", "table"):
            self._in_cell = False
        self._break_at(tag)

    def _break_at(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.parts.append(" " if self._in_cell else "\n")

    def handle_data(self, data: str) -> None:
        if not self._muted:
            self.parts.append(data.replace("\n", " ").replace("\r", " ") if self._in_table else data)


def _link_text(found: re.Match[str]) -> str:
    kind, target, roll, label = found.groups()
    if label or (kind or "").lower() in ("embed", "uuid", "compendium"):
        return label or ""
    if "|" in (target or ""):
        return plain(f"{{@{kind} {target}}}")
    words = [
        word
        for word in re.sub(r"[][]", " ", target or roll or "").partition("#")[0].split()
        if word[0] != "/" and word != "lookup"
    ]
    shown = (word for word in words if not _SETTING.search(word))
    text = " ".join(word.replace("dc=", "DC ").rpartition("=")[2] for word in shown)
    text = _ROLL_DATA.sub(_in_words, text)
    if command := re.match(r"/(save|check) ([a-z]{3})\b", roll or ""):
        return f"{command[2].upper()} {command[1]} {text[3:].strip()}".strip()
    return text


def _in_words(found: re.Match[str]) -> str:
    """Such as "@abilities.str.mod" or "@classes.monk.levels"."""
    sign = f" {found[1]} " if found[1] else ""
    first, *rest = found[2].split(".")
    if first == "abilities" and rest:
        return sign + rest[0].upper() + (" DC" if rest[-1] == "dc" else "")
    words = [word for word in (first, *rest) if word not in ("attributes", "classes", "details", "scale", "value")]
    return sign + " ".join({"prof": "proficiency", "levels": "level", "mod": "modifier"}.get(w, w) for w in words)


def plain_text(html: str) -> str:
    if html == "null":  # what Foundry's older editors store for an empty box
        return ""
    reader = _MarkupReader()
    # The parser takes quadratic time over tags that never close, so their "<" is made plain text first.
    reader.feed(_NO_TAG.sub("&lt;", _COMMENT.sub("", html[: MAX_TEXT * 5])))
    reader.close()
    text = _TOOLTIP.sub(lambda found: found[2].rpartition(";")[2], "".join(reader.parts))
    text = _LINK.sub(_link_text, text)
    return "\n".join(filter(None, (_SOURCE.sub("", plain(line)).strip("| ") for line in text.splitlines())))[:MAX_TEXT]
