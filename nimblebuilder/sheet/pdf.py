"""Paint pages into a PDF that also carries its characters."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from nimblebuilder.builds.pdf import attachments
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.rules import Character
from nimblebuilder.sheet import fonts
from nimblebuilder.sheet.compose import compose, reference
from nimblebuilder.sheet.fit import PrintedPage, fit, flow
from nimblebuilder.sheet.forms import PdfForm
from nimblebuilder.sheet.marks import Field, Picture, Shape, Text
from nimblebuilder.sheet.portrait import SIZE

rl_config.useA85 = False  # binary streams are smaller, and quicker to write
_ONE_AT_A_TIME = threading.RLock()  # reportlab's fonts keep a read position, so two threads cannot share them


@dataclass(frozen=True)
class Options:
    """What is None is taken from each character's own settings."""

    paper: str | None = None
    style: str | None = None
    reference: bool | None = None
    blank: bool = False


@dataclass(frozen=True)
class Export:
    data: bytes
    warnings: list[str]


def render(
    characters: Sequence[Character], options: Options | None = None, progress: Callable[[int], None] | None = None
) -> Export:
    """`progress` hears how many characters are done, and may raise to cancel."""
    with _ONE_AT_A_TIME:
        return _render(characters, options or Options(), progress)


def _render(characters: Sequence[Character], options: Options, progress: Callable[[int], None] | None) -> Export:
    fonts.load()
    out, warnings = io.BytesIO(), []
    canvas = Canvas(out, invariant=True, initialFontName=fonts.FACES[0], lang="en")  # type: ignore[arg-type]
    canvas.setTitle(
        ", ".join(character.name for character in characters)[:200].encode(errors="replace").decode()
        or "Character sheet"
    )
    canvas.setAuthor("")
    canvas.setSubject("Character sheet")
    canvas.setCreator("Nimble Builder")
    form = PdfForm(canvas)
    for done, character in enumerate(characters, 1):
        own = character.build.sheet
        paper = options.paper or own.paper or "letter"
        sheet = compose(character, options.blank)
        pages = [fit(sheet, paper)]
        if not options.blank and (own.reference if options.reference is None else options.reference):
            pages += flow(sheet, reference(character), paper)
        for page in pages:
            _paint(canvas, form, page, (options.style or own.style) == "ink-saving")
        who = f"{character.name[:40] or 'Unnamed'}: " if len(characters) > 1 else ""
        warnings += [who + warning for warning in _warnings(pages)]
        if progress:
            progress(done)
    form.finish()
    if not options.blank:
        form.embed(attachments([with_homebrew(character) for character in characters]))
    canvas.save()
    return Export(out.getvalue(), warnings)


def _warnings(pages: list[PrintedPage]) -> list[str]:
    first, found = pages[0], []
    if first.left_off:
        found.append(f"The page has no room for: {', '.join(first.left_off)}.")
    if first.shortened:
        found.append(f"To fit the page, these are shown by name only: {', '.join(first.shortened)}.")
    if lacking := sorted({character for page in pages for character in page.lacking}):
        found.append(f"The sheet's font has no {' '.join(lacking[:30])}, so a question mark is printed instead.")
    return found


def _palette(accent: str, ink_saving: bool) -> dict[str, Color | None]:
    black, grey = HexColor("#1b1b1b"), HexColor("#585858")
    colors: dict[str, Color | None] = {
        "": None,
        "ink": black,
        "quiet": grey,
        "rule": HexColor("#b4b4b4"),
        "faint": HexColor("#d9d9d9"),
        "shade": HexColor("#dcdcdc"),
    }
    if ink_saving:
        return {**colors, "accent": grey, "solid": black, "on-solid": black, "tint": None, "shade": HexColor("#ececec")}
    main = HexColor(accent)
    tint = Color(*(0.91 + 0.09 * part for part in main.rgb()))
    return {**colors, "accent": main, "solid": main, "on-solid": HexColor("#ffffff"), "tint": tint}


def _paint(canvas: Canvas, form: PdfForm, page: PrintedPage, ink_saving: bool) -> None:
    colors, height = _palette(page.accent, ink_saving), page.size[1]
    canvas.setPageSize(page.size)
    words = canvas.beginText()
    font, ink = ("", 0.0), ""
    for mark in page.marks:
        match mark:
            case Text(x, y, text, face, size, color):
                if font != (face, size):
                    words.setFont(*(font := (face, size)))
                if ink != color:
                    words.setFillColor(colors[ink := color] or "black")
                words.setTextOrigin(x, height - y)
                words.textLine(text)
            case Shape():
                if ink_saving and mark.fill == "solid":  # a heavy outline stands in for a solid badge
                    mark = mark._replace(fill="", weight=1)
                _shape(canvas, mark, colors[mark.stroke], colors[mark.fill], height)
            case Field():
                form.add(mark, height)
            case Picture(x, y, width, tall, jpeg):
                canvas.saveState()
                frame = canvas.beginPath()
                frame.rect(x, height - y - tall, width, tall)
                canvas.clipPath(frame, stroke=0)
                whole = width * SIZE[1] / SIZE[0]
                canvas.drawImage(
                    ImageReader(io.BytesIO(jpeg)), x, height - y - whole + (whole - tall) * 0.3, width, whole
                )
                canvas.restoreState()
    canvas.drawText(words)
    canvas.showPage()


def _shape(canvas: Canvas, shape: Shape, stroke: Color | None, fill: Color | None, page_height: float) -> None:
    x, y = shape.x, page_height - shape.y - shape.height
    if stroke is not None:
        canvas.setStrokeColor(stroke)
        canvas.setLineWidth(shape.weight)
    if fill is not None:
        canvas.setFillColor(fill)
    paint = {"stroke": int(stroke is not None), "fill": int(fill is not None)}
    if not shape.height:
        canvas.line(x, y, x + shape.width, y)
    elif not any(paint.values()):
        return
    elif shape.radius * 2 >= shape.width:
        canvas.ellipse(x, y, x + shape.width, y + shape.height, **paint)
    elif shape.radius:
        canvas.roundRect(x, y, shape.width, shape.height, shape.radius, **paint)
    else:
        canvas.rect(x, y, shape.width, shape.height, **paint)
