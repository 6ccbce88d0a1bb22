"""One file of HTML that plays a character on a phone. Its parts are in `resources/phone`."""

from __future__ import annotations

import base64
import hashlib
from dataclasses import dataclass, replace
from functools import cache

import jinja2
import msgspec
from markupsafe import Markup

from nimblebuilder.files import InputError, bundled, digest
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rulebook.phone import PhonePage, phone_page
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import Cell, Words, cell, note
from nimblebuilder.sheet.content.costs import MAX_PIPS
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.storage.names import file_name

MAX_BYTES = 1_000_000
_SCRIPTS = ("tables", "dice", "counting", "doing", "keeping", "words", "showing", "page")
_SHORTER = (4000, 1500, 500, 0)  # characters of each rule, for a page that would be too large


@dataclass(frozen=True)
class PhoneExport:
    """The file, and what it had to do without."""

    data: bytes
    warnings: list[str]


def _part(name: str) -> str:
    return (bundled("resources") / "phone" / name).read_text(encoding="utf-8")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = '"use strict";\n' + "\n".join(_part(f"{name}.js") for name in _SCRIPTS)
    script_digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    parts = {"script": Markup(script), "script_digest": script_digest, "style": Markup(_part("page.css"))}
    return environment.from_string(_part("page.html"), parts | {"most_pips": MAX_PIPS})


def render_phone(character: Character) -> PhoneExport:
    """It starts from where the character's play stands."""
    snapshot = Snapshot(character)
    page, tables = phone_page(character, snapshot), snapshot.phone.tables
    as_json, code_file = msgspec.to_builtins(tables), file_name(f"{page.name} (play)", ".txt")
    stamp = digest(repr((tables.start, tables.base.hp, tables.coins, tables.items, [*tables.switches])).encode())[:16]
    for most in (None, *_SHORTER):
        shown = page if most is None else _shortened(page, most)
        text = _template().render(page=shown, tables=tables, tables_as_json=as_json, stamp=stamp, code_file=code_file)
        if len(data := text.lstrip().encode("utf-8", "replace")) < MAX_BYTES:
            cut = f"To stay under 1 MB, the page has only the first {most:,} characters of each rule." if most else ""
            return PhoneExport(
                data, [] if most is None else [cut or "To stay under 1 MB, the page has no whole rules."]
            )
    raise InputError(f"{page.name} has too much for a page of 1 MB. Hide some entries in the Sheet step.")


def _shortened(page: PhonePage, most: int) -> PhonePage:
    def cut(article: Article) -> Article:
        kept, length = list[Cell](), 0
        for paragraph in article.paragraphs:
            length += sum(len(span.text) for span in paragraph if isinstance(span, Words))
            if length > most:
                return replace(article, paragraphs=[*kept, cell(note("The rest is in the builder."))])
            kept.append(paragraph)
        return article

    groups = [replace(each, rows=[replace(row, article=cut(row.article)) for row in each.rows]) for each in page.groups]
    items = {key: cut(article) for key, article in page.items.items()}
    readings = {title: [*map(cut, found)] for title, found in page.readings.items()}
    return replace(page, groups=groups, items=items, readings=readings)
