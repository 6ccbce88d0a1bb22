"""Spells, magic items and feats as a book prints them: plain text, Markdown, or lines copied from a PDF."""

from __future__ import annotations

import html
import re
import string
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from nimblebuilder.exchange.content.feats import feat_entry
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.items import ItemText, bases_in_words, weapon_bonus
from nimblebuilder.exchange.content.known import gist
from nimblebuilder.exchange.content.loose import add_feat, add_item, add_spell
from nimblebuilder.exchange.content.spells import SpellText
from nimblebuilder.exchange.content.words import words
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

MAX_LINE = 20_000

_SPELL = re.compile(
    r"(?:(?P<nth>\d)(?:st|nd|rd|th)[- ]level (?P<a>[a-z]+)|level (?P<level>\d),? (?P<b>[a-z]+)|(?P<c>[a-z]+) cantrip"
    r"|cantrip,? (?P<d>[a-z]+))(?P<rest> ?\(.*| spell)?$",
    re.I,
)
_RARITY = "|".join(words().rarities)
_ITEM = re.compile(
    rf"(?P<sort>wondrous item|weapon|armor|ring|rod|staff|wand|potion|scroll|ammunition)(?: \((?P<which>[^()]*)\))?"
    rf", (?:rarity )?(?P<rarity>{_RARITY})\b(?P<rest>.*)",
    re.I,
)
_FEAT = re.compile(
    r"(?P<sort>general|origin|fighting style|epic boon|dragonmark) feat(?: \(prerequisites?: (?P<a>.*)\))?$"
    r"|prerequisites?: (?P<b>.*)",
    re.I,
)
_FIELD = re.compile(r"\b(casting time|range|components?|duration|classes|spell lists?)(?:/area)? ?: ?", re.I)
_DURATION = re.compile(
    r"instantaneous|until dispelled(?: or triggered)?"
    r"|(?:concentration,? )?(?:up to )?(?:\d+|one) (?:round|minute|hour|day)s?",
    re.I,
)
_OPENS_PARAGRAPH = re.compile(r"[•▪-] ?|at higher levels|using a higher|cantrip upgrade", re.I)


@dataclass(frozen=True)
class TextLine:
    text: str
    number: int
    heading: int = 0  # its depth, in Markdown
    after_gap: bool = False


@dataclass
class _Block:
    kind: Kind
    title: TextLine
    header: re.Match[str] | None
    body: list[TextLine] = field(default_factory=list)


def read_book_text(text: str, file: str, book: Book, harvest: Harvest, any_feat: bool = True) -> int:
    """How many entries it held. With `any_feat`, a title and a rule under it are a feat, if nothing else is there."""
    lines = plain_lines(text)
    blocks = list(_blocks(lines, titles_are_feats=False))
    if any_feat and all(block.kind == Kind.TALENT for block in blocks):
        blocks = list(_blocks(lines, titles_are_feats=not any(b.header and b.header["sort"] for b in blocks)))
    lists = _class_lists(lines, harvest)
    for block in blocks:
        name = as_name(block.title.text)
        if block.kind == Kind.SPELL:
            if spell := _spell(name, block):
                add_spell(replace(spell, lists=spell.lists or lists.get(gist(name), [])), book, harvest)
            else:
                lacking = "it lacks one of Casting Time, Range and Duration"
                harvest.faults.append(f"{file}: line {block.title.number}: {name} is left out, as {lacking}")
        elif block.kind == Kind.ITEM:
            for item in _items(name, block, harvest):
                add_item(item, book, harvest)
        else:
            parts = block.header.groupdict("") if block.header else {}
            needs = (parts.get("a") or parts.get("b", "")).strip(" .")
            add_feat(*feat_entry(name, parts.get("sort", ""), needs, paragraphs(block.body), harvest), book, harvest)
    return len(blocks)


def as_name(title: str) -> str:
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
    text = re.sub(r"</t[dh]>\s*<t[dh][^<>]{0,80}>", " | ", re.sub(r"<br ?/?>", "\n", text))
    found: list[TextLine] = []
    gap = True
    for number, raw in enumerate(text.splitlines(), 1):
        raw = re.sub(r"</?[a-zA-Z][^<>]{0,200}>", "", raw[:MAX_LINE]).strip().lstrip("> ")
        depth = len(raw) - len(raw.lstrip("#"))
        plain = re.sub(r"^[-*+] (?=\*\*(?:Casting|Range|Comp|Dura|Class))", "", raw.strip("# "))
        plain = re.sub(r"\[([^\[\]]{0,200})\]\([^()]{0,400}\)", r"\1", re.sub(r"^[*+] ", "• ", plain))
        plain = " ".join(html.unescape(re.sub(r"[*_`\\]", "", plain)).split())
        if not re.search(r"[^\s|:=-]" if keep_numbers else r"[^\d\s|:=-]", plain):
            gap = gap or not plain.isdecimal()
            continue
        last = found[-1].text if found else ""
        unclosed = last.count("(") > last.count(")") and len(last) < 200 and not _FIELD.search(last + plain)
        if (unclosed and not gap) or (
            re.search(r"(?i)^[\w ]+(\(.*\))?,( very)?$", last[:200]) and _ITEM.match(f"{last} {plain}")
        ):
            found[-1] = replace(found[-1], text=f"{last} {plain}")
        else:
            found.append(TextLine(plain, number, depth, gap))
        gap = False
    return found


def is_title(line: TextLine, before: TextLine | None) -> bool:
    if line.heading:
        return True
    name_like = re.fullmatch(r"(?:[A-Z][\w'’-]* ?|(?:of|the|and|at|in) ){1,5}", line.text[:80])
    return bool(name_like and (before is None or line.after_gap or before.text[-1] in ".)" or before.text.istitle()))


def _header(lines: list[TextLine], at: int) -> tuple[Kind, re.Match[str]] | None:
    text = lines[at].text if at < len(lines) else ""
    if len(text) > 300 or len(lines[at - 1].text) > 100:
        return None
    if (found := _SPELL.match(text)) and any(_FIELD.match(line.text) for line in lines[at + 1 : at + 3]):
        return Kind.SPELL, found
    if found := _ITEM.match(text):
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


def paragraphs(lines: list[TextLine]) -> str:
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


def _spell(name: str, block: _Block) -> SpellText | None:
    assert block.header
    last = max((n for n, line in enumerate(block.body[:14]) if _FIELD.search(line.text)), default=0)
    while last and not _FIELD.match(block.body[last].text):  # a label inside the prose is no field
        last -= 1
    _, *parts = _FIELD.split(" ".join(paragraphs(block.body[: last + 1]).split()))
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


def _class_lists(lines: list[TextLine], harvest: Harvest) -> dict[str, list[str]]:
    """From a chapter's lists, such as "Wizard Spells" with names under it."""
    lists: dict[str, list[str]] = {}
    klass = ""
    for line in lines:
        title = re.fullmatch(r"(\w+) spell(?:s| list)", line.text[:60], re.I)
        if title and (found := harvest.known.find(title[1], Kind.CLASS)):
            klass = found.id
        elif title or len(line.text) > 60 or _FIELD.match(line.text) or "description" in line.text.lower():
            klass = ""
        elif klass:
            lists.setdefault(gist(re.sub(r"\(.*", "", line.text)), []).append(klass)
    return lists


def _items(name: str, block: _Block, harvest: Harvest) -> Iterator[ItemText]:
    """Three, for a name such as "Shield, +1, +2, or +3"."""
    assert block.header
    header, body = block.header.groupdict(""), block.body
    rest = header["rest"]
    if body and re.match(r"\(?requires att", body[0].text, re.I):
        rest, body = f"{rest} {body[0].text}", body[1:]
    by_whom = re.search(r"requires attunement by [^)]+", rest, re.I)
    text = paragraphs(body) + (f"\n({by_whom[0].capitalize()})" if by_whom else "")
    is_gear = header["sort"].lower() in ("weapon", "armor")
    bases = bases_in_words(header["sort"], header["which"] or "any", harvest.known) if is_gear else []
    item = ItemText(
        name, text, rarity=header["rarity"], magic=True, attunement="attunement" in rest.lower(), bases=bases
    )
    grades = re.findall(rf"({_RARITY}) \(\+(\d)\)", header["rarity"] + rest, re.I)
    if not grades:
        yield item
    for rarity, bonus in grades:
        stem = re.sub(r",? \+1,.*", "", name)
        stated = re.sub(r"\ba bonus to", f"a +{bonus} bonus to", text, count=1)
        stated = " ".join(part for part in sentences(stated) if "rarity" not in part) or stated
        rules = weapon_bonus(int(bonus)) if bases and bases[0].gear.weapon else []
        yield replace(item, name=f"{stem} +{bonus}", rarity=rarity, text=stated, rules=rules)
