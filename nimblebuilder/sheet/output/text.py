"""The sheet as plain text or Markdown, for chat and notes."""

from __future__ import annotations

import re

from nimblebuilder.model.words import SHORTENED
from nimblebuilder.notation.units import in_units
from nimblebuilder.sheet.content.blocks import Badge, Block, BlockStyle, Cell, Dot, More, Pips, Row, Sheet, Words

_MARKDOWN = re.compile(r"([\\`*_\[\]<>|#~&!]|(?<=^\d)\.|^[-+=])")


def as_text(sheet: Sheet, markdown: bool = False) -> str:
    """Every row in full. In Markdown, users' own words are escaped."""

    def plain(text: str) -> str:
        return as_typed(in_units(text))

    def as_typed(text: str) -> str:
        text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        return _MARKDOWN.sub(r"\\\1", text) if markdown else text

    def spans(cell: Cell) -> str:
        words = []
        for span in cell:
            match span:
                case Words(text, style):
                    words.append(
                        f"**{plain(text)}**" if markdown and style == "strong" and text.strip() else plain(text)
                    )
                case Badge(text):
                    words.append(f"({plain(text)})")
                case Pips(count, _, filled):
                    words.append("●" * min(count, filled) + "○" * (count - filled))
                case More():
                    words[-1:] = ["".join(words[-1:]) + SHORTENED]
                case Dot(level):
                    words.append("●" * level)
                case _:
                    words.append(plain("___"))
        return " ".join(filter(None, words))

    def line(block: Block, row: Row) -> str:
        heads = [column.head for column in block.columns] if len(row.cells) == len(block.columns) else []
        parts = [(heads[n] if heads else "", spans(cell)) for n, cell in enumerate(row.cells)]
        texts = [f"{plain(head.lower())} {text}".strip() for head, text in parts if text]
        if len(texts) > 1 and isinstance(next(span for cell in row.cells for span in cell), Badge | Dot):
            texts[:2] = [" ".join(texts[:2])]
        if any(heads) or block.style == BlockStyle.USES:
            text = " · ".join(texts)
        else:
            text = (": " if block.style == BlockStyle.NAMED else " ").join(texts)
        if markdown:
            return f"\n{text}\n" if row.heading else f"- {text}"
        return f"  {text}" if row.heading or not any(other.heading for other in block.rows) else f"    {text}"

    name = as_typed(sheet.name) or "Unnamed"
    vitals = " · ".join(
        f"{plain(vital.label)} {f'{vital.now}/' if vital.now else ''}{plain(vital.value)}" for vital in sheet.vitals
    )
    head = [
        f"# {name}" if markdown else name,
        plain(" · ".join(filter(None, [sheet.subtitle, sheet.variant]))),
        vitals,
        " · ".join(map(spans, sheet.status)),
    ]
    sections = [("\n\n" if markdown else "\n").join(filter(None, head))]
    for block in (block for block in sheet.blocks if block.rows):
        title = plain(block.title or "Abilities")
        aside = f" ({spans(block.aside)})" if block.aside else ""
        heading = f"## {title}{aside}\n" if markdown else title.upper() + aside
        sections.append("\n".join([heading, *(line(block, row.fullest) for row in block.rows)]))
    legends = [plain(block.legend) for block in sheet.blocks if block.legend]
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join([*sections, *legends, plain(sheet.footer)])) + "\n"
