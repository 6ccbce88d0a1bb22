"""Paint pages into a PDF that also carries its characters."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from nimblebuilder.builds.pdf import attachments
from nimblebuilder.editing.handout import as_handout
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.model.variant import PanelType
from nimblebuilder.rules import Character
from nimblebuilder.sheet.layout import fonts
from nimblebuilder.sheet.layout.colors import as_painted, palette
from nimblebuilder.sheet.layout.faces import FACES
from nimblebuilder.sheet.layout.marks import Field, Link, PageArea, Picture, PrintedPage, Shape, Text
from nimblebuilder.sheet.layout.pages import Attach, Losses, Options, font_warnings, lay_out
from nimblebuilder.sheet.layout.portrait import SIZE
from nimblebuilder.sheet.output.pdf_forms import PdfForm
from nimblebuilder.snapshot import Snapshot

if TYPE_CHECKING:
    from nimblebuilder.rulebook.articles import Article
    from nimblebuilder.rulebook.booklet import Booklet
    from nimblebuilder.rulebook.encounter import EncounterSheet

rl_config.useA85 = False  # binary streams are smaller, and quicker to write


@dataclass(frozen=True)
class Export:
    """There are `losses` for each character. `areas` says where the panels stand on the first one's page 1."""

    data: bytes
    warnings: list[str]
    losses: list[Losses]
    areas: Mapping[PanelType | None, PageArea] = field(default_factory=dict)


def render(
    characters: Sequence[Character], options: Options | None = None, progress: Callable[[int], None] | None = None
) -> Export:
    """A PDF with each character's pages. `progress` hears how many characters are done, and may raise to cancel."""
    with fonts.IN_USE:
        canvas = _canvas(out := io.BytesIO(), [character.name for character in characters], "Character sheet")
        return _with_sheets(out, canvas, PdfForm(canvas), characters, options or Options(), progress)


def _with_sheets(
    out: io.BytesIO,
    canvas: Canvas,
    form: PdfForm,
    characters: Sequence[Character],
    options: Options,
    progress: Callable[[int], None] | None,
) -> Export:
    """Finish the PDF with a sheet for each."""
    warnings, losses, builds = [], [], []
    areas: Mapping[PanelType | None, PageArea] = {}
    for done, character in enumerate(characters, 1):
        laid, form.character = lay_out(character, options), done
        _paint_all(canvas, form, laid.pages, laid.ink_saving)
        who = f"{character.name[:40] or 'Unnamed'}: " if len(characters) > 1 else ""
        warnings += [who + warning for warning in laid.losses.warnings]
        losses.append(laid.losses)
        areas = areas or laid.pages[0].areas
        if options.attach == Attach.ALL:
            builds.append(with_homebrew(character))
        elif options.attach == Attach.WHAT_IS_PRINTED and not options.blank:
            builds.append(as_handout(character, laid.printed))
        if progress:
            progress(done)
    form.finish()
    if builds and not options.blank:
        form.embed(attachments(builds))
    canvas.save()
    return Export(out.getvalue(), warnings, losses, areas)


def render_party(
    characters: Sequence[Character],
    title: str,
    options: Options,
    with_sheets: bool,
    progress: Callable[[int], None] | None = None,
) -> Export:
    """The GM's page, and perhaps each character's after it."""
    from nimblebuilder.sheet.layout.gm_page import gm_pages

    with fonts.IN_USE:
        out, lacking, own = io.BytesIO(), set[str](), characters[0].build.sheet
        form = PdfForm(canvas := _canvas(out, [title], "Party"))
        pages = gm_pages([*map(Snapshot, characters)], title, options.paper or own.paper or "letter", lacking)
        _paint_all(canvas, form, pages, (options.style or own.style) == "ink-saving")
        made = _with_sheets(out, canvas, form, characters if with_sheets else [], options, progress)
    return replace(made, warnings=[*dict.fromkeys([*font_warnings(lacking), *made.warnings])])


def render_cards(character: Character, articles: Sequence[Article], paper: str) -> Export:
    """Cards alone, under the character's rules."""
    from nimblebuilder.sheet.layout.cards import cards, with_conditions, with_credit

    with fonts.IN_USE:
        out, lacking = io.BytesIO(), set[str]()
        canvas = _canvas(out, [article.name for article in articles], "Cards")
        pages = cards(character, *with_conditions(character, articles), paper, 1, lacking)
        pages = [with_credit(character, page, lacking) for page in pages]
        _paint_all(canvas, form := PdfForm(canvas), pages, ink_saving=False)
        form.finish()
        canvas.save()
    return Export(out.getvalue(), font_warnings(lacking), [])


def render_booklet(booklet: Booklet, paper: str) -> Export:
    from nimblebuilder.sheet.layout.booklet import booklet_pages

    return _of_pages(booklet.title, "Booklet", partial(booklet_pages, booklet, paper))


def render_encounter(sheet: EncounterSheet, paper: str) -> Export:
    from nimblebuilder.sheet.layout.encounter_page import encounter_pages

    return _of_pages(sheet.title, "Encounter", partial(encounter_pages, sheet, paper))


def _of_pages(title: str, subject: str, lay_out_pages: Callable[[set[str]], list[PrintedPage]]) -> Export:
    """For pages that carry no character. Laying them out notes the letters that no font has."""
    with fonts.IN_USE:
        out, lacking = io.BytesIO(), set[str]()
        canvas = _canvas(out, [title], subject)
        _paint_all(canvas, form := PdfForm(canvas), lay_out_pages(lacking), ink_saving=False)
        form.finish()
        canvas.save()
    return Export(out.getvalue(), font_warnings(lacking), [])


def _canvas(out: io.BytesIO, names: Sequence[str], subject: str) -> Canvas:
    fonts.load()
    canvas = Canvas(out, invariant=True, initialFontName=FACES[0], lang="en")  # type: ignore[arg-type]
    canvas.setTitle(", ".join(names)[:200].encode(errors="replace").decode() or subject)
    canvas.setAuthor("")
    canvas.setSubject(subject)
    canvas.setCreator("Nimble Builder")
    return canvas


def _paint_all(canvas: Canvas, form: PdfForm, pages: Sequence[PrintedPage], ink_saving: bool) -> None:
    faces, first = {}, canvas.getPageNumber()
    if fallback := fonts.fallback_for(pages):
        faces[fonts.FALLBACK], data = fallback
        pdfmetrics.registerFont(TTFont(faces[fonts.FALLBACK], io.BytesIO(data)))
    places = {key: f"page {number}" for number, page in enumerate(pages, first) for key in page.keys}
    for number, page in enumerate(pages, first):
        canvas.setPageSize(page.size)
        if page.keys:
            canvas.bookmarkPage(f"page {number}")
        for link in (mark for mark in page.marks if isinstance(mark, Link) and mark.key in places):
            top = page.size[1] - link.y
            canvas.linkAbsolute(
                "", places[link.key], (link.x, top - link.height, link.x + link.width, top), thickness=0
            )
        _paint(canvas, form, page, ink_saving, faces)


def _paint(canvas: Canvas, form: PdfForm, page: PrintedPage, ink_saving: bool, faces: dict[str, str]) -> None:
    """`faces` has the names under which reportlab knows a font, where they differ from ours."""
    colors = {name: HexColor(code) for name, code in palette(page.accent, ink_saving).items()}
    height = page.size[1]
    words = canvas.beginText()
    font, ink = ("", 0.0), ""
    for mark in page.marks:
        match mark:
            case Text():
                for x, y, text, face, size, color in fonts.runs(mark):
                    if font != (face, size):
                        font = face, size
                        words.setFont(faces.get(face, face), size)
                    if ink != color:
                        words.setFillColor(colors[ink := color])
                    words.setTextOrigin(x, height - y)
                    words.textLine(text)
            case Shape():
                shape = as_painted(mark, ink_saving)
                _shape(canvas, shape, colors.get(shape.stroke), colors.get(shape.fill), height)
            case Field():
                form.add(mark, height)
            case Picture(x, y, width, tall, jpeg):
                canvas.saveState()
                frame = canvas.beginPath()
                frame.rect(x, height - y - tall, width, tall)
                canvas.clipPath(frame, stroke=0)
                top, whole = mark.uncropped(SIZE[1] / SIZE[0])
                canvas.drawImage(ImageReader(io.BytesIO(jpeg)), x, height - top - whole, width, whole)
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
    if not (shape.height and shape.width):
        canvas.line(x, y, x + shape.width, y + shape.height)
    elif not any(paint.values()):
        return
    elif shape.radius * 2 >= shape.width:
        canvas.ellipse(x, y, x + shape.width, y + shape.height, **paint)
    elif shape.radius:
        canvas.roundRect(x, y, shape.width, shape.height, shape.radius, **paint)
    else:
        canvas.rect(x, y, shape.width, shape.height, **paint)
