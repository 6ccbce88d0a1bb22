"""An exported PDF keeps its characters when another program saves it."""

import io
import json
from pathlib import Path

import pypdf
import pypdfium2
import pytest

from nimblebuilder.builds.store import read_builds
from nimblebuilder.files import InputError
from nimblebuilder.sheet.output.pdf import render
from tests.helpers import filled

RELEASED = Path(__file__).parents[1] / "formats" / "overrides-1.pdf"


def by_pypdf(data, password=None, algorithm=None):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    line = next(name for name, field in writer.get_fields().items() if field["/FT"] == "/Tx")
    writer.update_page_form_field_values(writer.pages[0], {line: "17"})
    if password is not None:
        writer.encrypt(password, "owner", algorithm=algorithm)
    writer.write(out := io.BytesIO())
    return out.getvalue()


def by_pdfium(data):
    pypdfium2.PdfDocument(data).save(out := io.BytesIO())
    return out.getvalue()


def locked_against_edits(data):
    return by_pypdf(data, "")


def locked_with_aes(data):
    return by_pypdf(data, "", "AES-256")


@pytest.mark.parametrize("save", [bytes, by_pypdf, by_pdfium, locked_against_edits, locked_with_aes])
def test_after_another_program_has_saved_it(save):
    party = [filled(klass, 1) for klass in ("Wizard", "Bard")]
    Path("a.pdf").write_bytes(save(render(party).data))
    Path("released.pdf").write_bytes(save(RELEASED.read_bytes()))
    assert read_builds(Path("a.pdf")) == [character.build for character in party]
    assert read_builds(Path("released.pdf")) == read_builds(RELEASED.with_suffix(".json"))


def test_the_attachment_is_an_ordinary_character_file():
    character = filled("Wizard", 1)
    [[data]] = pypdf.PdfReader(io.BytesIO(render([character]).data)).attachments.values()
    assert json.loads(data) == character.build.as_json()


def test_a_password_is_named_as_the_cause():
    Path("a.pdf").write_bytes(by_pypdf(render([filled("Wizard", 1)]).data, "secret"))
    with pytest.raises(InputError, match="has a password"):
        read_builds(Path("a.pdf"))
