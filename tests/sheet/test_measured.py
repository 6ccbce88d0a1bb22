"""A preview reuses what it measured before, and must come out as a fresh layout does."""

from nimblebuilder.sheet.layout.measured import Measured
from nimblebuilder.sheet.layout.pages import Options, lay_out
from tests.helpers import after, changed, filled
from tests.sheet.crowded import veteran


def test_each_edit_gives_the_page_that_a_fresh_layout_would():
    edits = [
        ("name", "Ash"),
        ("details", "notes", "Owes a debt."),
        ("details", "notes", "אב"),
        ("overrides", "ac", 25),
        ("details", "notes", None),
        ("sheet", "paper", "a4"),
        ("sheet", "reference", True),
        ("sheet", "layout", "two-pages"),
    ]
    measured = Measured()
    for character in (filled("Cleric", 5), veteran("Wizard", 20, 20)):
        for edit in edits:
            character = after(character, changed(character.build, *edit))
            again, fresh = lay_out(character, Options(), measured), lay_out(character, Options())
            assert [page.marks for page in again.pages] == [page.marks for page in fresh.pages]
            assert (again.losses, again.printed) == (fresh.losses, fresh.printed)
