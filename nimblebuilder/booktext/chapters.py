"""Spells, magic items and feats as a book prints them: plain text, Markdown, or lines copied from a PDF."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from nimblebuilder.booktext.collecting import add_feat, add_item, add_spell
from nimblebuilder.booktext.feats import feat_entry
from nimblebuilder.booktext.items import ItemText, bases_in_words
from nimblebuilder.booktext.lines import (
    ITEM_HEADER,
    RARITY,
    SPELL_FIELD,
    TextLine,
    as_name,
    is_title,
    paragraphs,
)
from nimblebuilder.booktext.spells import SpellText
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.grants import weapon_bonus
from nimblebuilder.entries.names import gist
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

_SPELL = re.compile(
    r"(?:(?P<nth>\d)(?:st|nd|rd|th)[- ]level (?P<a>[a-z]+)|level (?P<level>\d),? (?P<b>[a-z]+)|(?P<c>[a-z]+) cantrip"
    r"|cantrip,? (?P<d>[a-z]+))(?P<rest> ?\(.*| spell)?$",
    re.I,
)
_FEAT = re.compile(
    r"(?P<sort>general|origin|fighting style|epic boon|dragonmark) feat(?: \(prerequisites?: (?P<a>.*)\))?$"
    r"|prerequisites?: (?P<b>.*)",
    re.I,
)
_DURATION = re.compile(
    r"instantaneous|until dispelled(?: or triggered)?"
    r"|(?:concentration,? )?(?:up to )?(?:\d+|one) (?:round|minute|hour|day)s?",
    re.I,
)


@dataclass
class _Block:
    """The lines of one spell, item or feat. `header` is the line under its name, such as its level and school."""

    kind: Kind
    title: TextLine
    header: re.Match[str] | None
    body: list[TextLine] = field(default_factory=list)


def read_book_text(lines: list[TextLine], file: str, book: Book, batch: ImportBatch, any_feat: bool = True) -> int:
    """How many entries it held. With `any_feat`, a title and a rule under it are a feat, if nothing else is there."""
    blocks = list(_blocks(lines, titles_are_feats=False))
    if any_feat and all(block.kind == Kind.TALENT for block in blocks):
        blocks = list(_blocks(lines, titles_are_feats=not any(b.header and b.header["sort"] for b in blocks)))
    lists = _class_lists(lines, batch)
    for block in blocks:
        name = as_name(block.title.text)
        if block.kind == Kind.SPELL:
            if spell := _spell(name, block):
                add_spell(replace(spell, lists=spell.lists or lists.get(gist(name), [])), book, batch)
            else:
                lacking = "it lacks one of Casting Time, Range and Duration"
                batch.faults.append(f"{file}: line {block.title.number}: {name} is left out, as {lacking}")
        elif block.kind == Kind.ITEM:
            for item in _items(name, block, batch):
                add_item(item, book, batch)
        else:
            parts = block.header.groupdict("") if block.header else {}
            needs = (parts.get("a") or parts.get("b", "")).strip(" .")
            add_feat(feat_entry(name, parts.get("sort", ""), needs, paragraphs(block.body), batch), book, batch)
    return len(blocks)


def _header(lines: list[TextLine], at: int) -> tuple[Kind, re.Match[str]] | None:
    text = lines[at].text if at < len(lines) else ""
    if len(text) > 300 or len(lines[at - 1].text) > 100:
        return None
    if (found := _SPELL.match(text)) and any(SPELL_FIELD.match(line.text) for line in lines[at + 1 : at + 3]):
        return Kind.SPELL, found
    if found := ITEM_HEADER.match(text):
        return Kind.ITEM, found
    return (Kind.TALENT, found) if (found := _FEAT.match(text)) and not _FEAT.match(lines[at - 1].text) else None


def _blocks(lines: list[TextLine], titles_are_feats: bool) -> Iterator[_Block]:
    """Each begins at a name, and runs to the next name or to a heading as high as its own."""
    blocks: list[_Block] = []
    current: _Block | None = None
    at = 0
    while at < len(lines):
        line = lines[at]
        if header := _header(lines, at + 1):
            blocks.append(current := _Block(header[0], line, header[1]))
            at += 1
        elif titles_are_feats and is_title(line, lines[at - 1] if at else None):
            blocks.append(current := _Block(Kind.TALENT, line, None))
        elif current and 0 < line.heading <= current.title.heading:
            current = None
        elif current:
            current.body.append(line)
        at += 1
    for block in blocks:
        text = paragraphs(block.body)
        is_rule = re.search(r"(?i)\byou(?:r\b| (?:gain|have|can|learn)\b)", text) and not re.search(
            r"(?i)\bfeats$", block.title.text
        )
        if block.header or is_rule:
            yield block


def _spell(name: str, block: _Block) -> SpellText | None:
    """Split a spell's block into its labelled fields and its text. None if a field that all spells have is missing."""
    assert block.header
    last = max((n for n, line in enumerate(block.body[:14]) if SPELL_FIELD.search(line.text)), default=0)
    while last and not SPELL_FIELD.match(block.body[last].text):  # a label inside the prose is no field
        last -= 1
    _, *parts = SPELL_FIELD.split(" ".join(paragraphs(block.body[: last + 1]).split()))
    fields = {label.lower()[:4]: value.strip() for label, value in zip(parts[::2], parts[1::2], strict=True)}
    text = paragraphs(block.body[last + 1 :])
    if not fields.keys() >= {"cast", "rang", "dura"}:
        return None
    whole = _DURATION.match(both := f"{fields['dura']} {text}") if parts[-2].lower() == "duration" else None
    if whole and not whole.end() <= len(fields["dura"]) <= whole.end() + 40:  # it shares a line with the text
        fields["dura"], text = whole[0], both[whole.end() :].lstrip(". \n")
    header = block.header.groupdict("")
    named = re.findall(
        r"[^,()]+", f"{header['rest'].removeprefix(' spell')},{fields.get('clas', '')},{fields.get('spel', '')}"
    )
    labels = [fold(label) for label in named if label.strip()]
    return SpellText(
        name,
        int(header["nth"] or header["level"] or 0),
        header["a"] or header["b"] or header["c"] or header["d"],
        fields["cast"],
        fields["rang"],
        fields.get("comp", ""),
        fields["dura"],
        text,
        [label for label in labels if label != "ritual" and label.isascii() and len(label) < 40],
        ritual="ritual" in labels,
    )


def _class_lists(lines: list[TextLine], batch: ImportBatch) -> dict[str, list[str]]:
    """From a chapter's lists, such as "Wizard Spells" with names under it."""
    lists: dict[str, list[str]] = {}
    klass = ""
    for line in lines:
        title = re.fullmatch(r"(\w+) spell(?:s| list)", line.text[:60], re.I)
        if title and (found := batch.known.find(title[1], Kind.CLASS)):
            klass = found.id
        elif title or len(line.text) > 60 or SPELL_FIELD.match(line.text) or "description" in line.text.lower():
            klass = ""
        elif klass:
            lists.setdefault(gist(re.sub(r"\(.*", "", line.text)), []).append(klass)
    return lists


def _items(name: str, block: _Block, batch: ImportBatch) -> Iterator[ItemText]:
    """Three, for a name such as "Shield, +1, +2, or +3"."""
    assert block.header
    header, body = block.header.groupdict(""), block.body
    rest = header["rest"]
    if body and re.match(r"\(?requires att", body[0].text, re.I):
        rest, body = f"{rest} {body[0].text}", body[1:]
    by_whom = re.search(r"requires attunement by [^)]+", rest, re.I)
    text = paragraphs(body) + (f"\n({by_whom[0].capitalize()})" if by_whom else "")
    is_gear = header["sort"].lower() in ("weapon", "armor")
    bases = bases_in_words(header["sort"], header["which"] or "any", batch.known) if is_gear else []
    item = ItemText(
        name, text, rarity=header["rarity"], magic=True, attunement="attunement" in rest.lower(), bases=bases
    )
    grades = re.findall(rf"({RARITY}) \(\+(\d)\)", header["rarity"] + rest, re.I)
    if not grades:
        yield item
    for rarity, bonus in grades:
        stem = re.sub(r",? \+1,.*", "", name)
        stated = re.sub(r"\ba bonus to", f"a +{bonus} bonus to", text, count=1)
        stated = " ".join(part for part in sentences(stated) if "rarity" not in part) or stated
        rules = weapon_bonus(int(bonus)) if bases and bases[0].gear.weapon else []
        yield replace(item, name=f"{stem} +{bonus}", rarity=rarity, text=stated, rules=rules)
