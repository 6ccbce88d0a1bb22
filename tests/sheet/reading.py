"""Read a PDF back, as a viewer would."""

import math
from dataclasses import dataclass

import pypdfium2
import pypdfium2.raw as raw


@dataclass
class Run:
    text: str
    size: float
    box: tuple


def squeezed(text):
    return "".join(text.split())


def pages(data):
    return list(pypdfium2.PdfDocument(data))


def text_of(page):
    return page.get_textpage().get_text_range().replace("\ufffe", "-").replace("\x02", "-")


def page_texts(data):
    return [" ".join(text_of(page).split()) for page in pages(data)]


def runs(page):
    textpage, found = page.get_textpage(), []
    for thing in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], textpage=textpage):
        matrix = thing.get_matrix()
        if text := thing.extract().strip():
            found.append(Run(text, thing.get_font_size() * math.hypot(matrix.a, matrix.b), thing.get_bounds()))
    return found


def assert_sound(page):
    """Inside the margins, large enough to read, and never on top of other text."""
    width, height = page.get_size()
    found = sorted(runs(page), key=lambda run: -run.box[3])
    assert found
    for index, run in enumerate(found):
        left, bottom, right, top = run.box
        assert left >= 27 and right <= width - 27 and bottom >= 27 and top <= height - 27, run
        label = run.text.upper() == run.text or len(run.text) <= 7
        assert run.size >= (6 if label else 7) - 0.01, run
        for other in found[index + 1 :]:
            if other.box[3] <= bottom + 0.6:
                break
            assert min(right, other.box[2]) - max(left, other.box[0]) < 0.3, (run, other)


def printed_uses(character):
    return [use for use in character.uses if "play-only" not in use.tags]
