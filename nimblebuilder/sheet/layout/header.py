"""The top of the page: name, portrait and the numbers that are asked for most."""

from __future__ import annotations

from nimblebuilder.notation.text import cut_to
from nimblebuilder.notation.units import in_units
from nimblebuilder.sheet.content.blocks import Blank, Cell, Pips, Sheet, Vital, Words, cell, strong
from nimblebuilder.sheet.layout import fonts
from nimblebuilder.sheet.layout.marks import Box, Field, Picture, Shape, Text
from nimblebuilder.sheet.layout.portrait import stored_portrait
from nimblebuilder.sheet.layout.typeset import Typesetter, TypeStyle

GAP = 4
PORTRAIT = 84
LARGEST_FOR_ONE_ROW = 13  # points: in larger type, the boxes of numbers take two rows


def header(sheet: Sheet, width: float, typesetter: Typesetter) -> Box:
    """The whole top of the page, at this width."""
    type_, box = typesetter.type, Box(1.5 if typesetter.type.packed else 0)  # room for a capital's accent
    jpeg = stored_portrait(sheet.portrait) if sheet.portrait else b""
    inner = width - (PORTRAIT + 10 if jpeg else 0)
    tag = cell(Words(sheet.variant[:40], "title"))
    name_size = type_.size * 2.3 if type_.packed else 15 + type_.size * 1.05
    name = _name(sheet.name, inner - typesetter.width(tag) - 14, name_size, typesetter)
    box.put(0, box.height + min(name.height, 30) - type_.leading - 3, typesetter.set(tag, inner, "right"))
    box.stack(name)
    lead = Typesetter(TypeStyle(max(8.5, type_.size * 1.08)), typesetter.lacking)
    blanks = tuple(span for label in sheet.blanks for span in (Words(label[:40], "label"), Blank(label, 9)))
    subtitle = cut_to(sheet.subtitle, 400)
    words, beside = cell(subtitle), name_size * fonts.ems(typesetter.clean(sheet.name), "SemiBold") + 10
    if (
        type_.packed
        and subtitle
        and sheet.name.strip()
        and beside + lead.width(words) < inner - typesetter.width(tag) - 10
    ):
        box.put(beside, box.height - lead.type.leading - 2.5, lead.set(words, inner))
    else:
        box.stack(lead.set(words or blanks, inner), gap=1 if subtitle else 6)
    half = len(sheet.vitals) // 2 if type_.size > LARGEST_FOR_ONE_ROW and len(sheet.vitals) > 4 else 0
    for vitals in filter(None, (sheet.vitals[:half], sheet.vitals[half:])):
        box.stack(_vitals(vitals, inner, typesetter), gap=type_.gap * 0.7)
    if sheet.status:
        box.stack(_status(sheet.status, inner, typesetter), gap=1)
    if jpeg:
        box.height = max(box.height, PORTRAIT)
        area = (width - PORTRAIT, 0, PORTRAIT, min(box.height, PORTRAIT * 1.25))
        box.marks += [Picture(*area, jpeg), Shape(*area, "rule", weight=0.7)]
    return box


def _status(parts: list[Cell], width: float, typesetter: Typesetter) -> Box:
    """Each part stays on one line, and the lines to write on share what room is left."""
    gap, box = typesetter.type.size * 1.4, Box()
    rows: list[list[Cell]] = []
    for part in parts:
        if not rows or sum(typesetter.width(other) + gap for other in rows[-1]) + typesetter.width(part) > width:
            rows.append([])
        rows[-1].append(part)
    for row in rows:
        spare = max(0, width - sum(map(typesetter.width, row)) - gap * (len(row) - 1) - 0.1)
        ems = spare / max(1, sum(isinstance(span, Blank) for part in row for span in part)) / typesetter.type.size
        line, x = Box(), 0.0
        for part in row:
            wider = tuple(
                Blank(span.name, span.width + ems, span.key) if isinstance(span, Blank) else span for span in part
            )
            line.put(x, 0, placed := typesetter.set(wider, width - x + 0.1))
            x, line.height = x + typesetter.width(wider) + gap, max(line.height, placed.height)
        box.stack(line, gap=GAP * 0.7 if typesetter.type.packed else GAP)
    return box


def _name(name: str, width: float, size: float, typesetter: Typesetter) -> Box:
    """As large as fits on one line; a very long name wraps."""
    if not name.strip():
        return Box(
            size * 1.2, [Shape(0, size * 1.1, width, 0, "quiet"), Field(0, 0, width, size * 1.1, "Name", "line")]
        )
    size = min(size, max(11 if len(name) < 300 else 8, width / (fonts.ems(typesetter.clean(name), "SemiBold") + 0.1)))
    return Typesetter(TypeStyle(size, tight=True), typesetter.lacking).set(cell(strong(name)), width)


def _vitals(vitals: list[Vital], width: float, typesetter: Typesetter) -> Box:
    size = typesetter.type.size
    height = size * (4.5 if typesetter.type.airy else 3.9) - size * 0.35 * typesetter.type.tight
    shares = [_share(vital) for vital in vitals]
    unit = (width - GAP * (len(vitals) - 1)) / (sum(shares) or 1)
    box, x = Box(height if vitals else 0), 0.0
    for vital, share in zip(vitals, shares, strict=True):
        box.put(x, 0, _vital(vital, share * unit, height, typesetter))
        x += share * unit + GAP
    return box


def _share(vital: Vital) -> float:
    """Its width, where that of a plain number is 1."""
    if vital.style == "write-in":
        return 2.5
    return max(1.1, 0.36 * vital.count) if vital.count else 1


def _centered(text: str, left: float, width: float, baseline: float, size: float, color: str) -> Text:
    """Smaller if it must be, and in the end cut short."""
    size = max(6, min(size, (width - 4) / (fonts.ems(text, "SemiBold") or 1)))
    while len(text) > 1 and fonts.ems(text, "SemiBold") * size > width - 3:
        text = text[:-2] + "…"
    return Text(left + (width - fonts.ems(text, "SemiBold") * size) / 2, baseline, text, "SemiBold", size, color)


def _vital(vital: Vital, width: float, height: float, typesetter: Typesetter) -> Box:
    size, label_size = typesetter.type.size, typesetter.type.styles["label"][1]
    box = Box(height, [Shape(0, 0, width, height, "accent", radius=4, weight=0.9)])
    box.marks.append(
        _centered(typesetter.clean(vital.label[:60].upper()), 0, width, label_size + size * 0.38, label_size, "accent")
    )
    top = label_size + size * 0.7
    middle, value = (top + height - size * 0.25) / 2, typesetter.clean(in_units(vital.value)[:30])
    baseline = middle + size * 0.68
    if vital.style == "track":
        side = min((width - 10) / vital.count, height - top - 5)
        for index in range(vital.count):
            area = ((width - side * vital.count) / 2 + index * side, middle - side / 2, side, side)
            box.marks += [Shape(*area, "ink"), Field(*area, f"{vital.label} {index + 1}", "tick", vital.key, index + 1)]
            box.marks.append(_centered(str(index + 1), area[0], side, middle + size * 0.33, size, "quiet"))
    elif vital.style == "pips":
        pips = Typesetter(TypeStyle(min(size * 1.45, (width - 8) / vital.count / 1.08)), typesetter.lacking)
        box.put(
            2,
            middle - pips.type.leading / 2,
            pips.set((Pips(vital.count, vital.label, vital.filled, vital.key),), width - 4, "center"),
        )
    elif vital.style == "write-in":
        line = width * 0.58
        start = 7 + (line - 7) * 0.55 if vital.now else 7
        box.marks += [
            Shape(7, baseline + 2, line - 7, 0, "quiet"),
            Field(start, top, line - start, baseline + 2 - top, vital.label, "line", vital.key),
            *([_centered(vital.now, 5, start - 3, baseline, size * 2, "ink")] if vital.now else []),
        ]
        box.marks.append(_centered(f"/ {value or '___'}", line, width - line, baseline, size * 2, "ink"))
    elif value:
        box.marks.append(_centered(value, 0, width, baseline, size * 2, "ink"))
    else:
        box.marks.append(Field(3, top, width - 6, height - top - 3, vital.label, "line", vital.key))
    return box
