"""A library of many books: which are on, and how their options are listed."""

import json
from pathlib import Path

import pytest

from nimblebuilder.cli import main
from nimblebuilder.exchange import other_edition
from nimblebuilder.packs.loading.installed import packs_folder
from nimblebuilder.packs.loading.library import Library
from tests.exchange.aurora import book, element, grant, rules, sheet, stat
from tests.exchange.books import ITEM, NEW_SPELL
from tests.gui.driver import cells, click, click_cell, drop, press, row_of, select, type_in
from tests.gui.test_content import bring_in, keep, toggle_book
from tests.gui.test_party import made_party
from tests.helpers import names

GUIDE = "Dungeon Master’s Guide"


def source(name, initials, date, more=""):
    facts = f'<set name="abbreviation">{initials}</set><set name="release">{date}</set>{more}'
    return element(name, "Source", f"ID_SOURCE_{initials}", f"<setters>{facts}</setters>", name)


def crabfolk(initials, name, strength):
    return element("Crabfolk", "Race", f"ID_{initials}_CRABFOLK", rules(stat("strength", strength)), name)


LIBRARY = book(
    source("Old Tides", "OT", "20160101"),
    source("New Tides", "NT", "20220101"),
    source("Trial Tides", "TT", "20230101", '<set name="playtest">true</set>'),
    crabfolk("OT", "Old Tides", 1),
    crabfolk("NT", "New Tides", 2),
    crabfolk("TT", "Trial Tides", 3),
    element("Abalonefolk", "Race", "ID_ABALONE", rules(stat("wisdom", 1)), "New Tides"),
    element("Spark Rod", "Item", "ID_DMG_ITEM_FIREARM_SPARK_ROD", source=GUIDE),
    element("Sea Legs", "Class Feature", "ID_SEA_LEGS", sheet("You keep your footing.") + rules(stat("initiative", 2))),
    element(
        "Ranger, LV02: Sea Legs",
        "Item",
        "ID_ITEM_SEA_LEGS",
        '<setters><set name="category">Optional Class Features</set><set name="slot">misc</set></setters>'
        + rules(grant("Class Feature", "ID_SEA_LEGS")),
    ),
)


@pytest.fixture
def asked(player):
    """Imports the library, and gives the books that the question had ticked."""
    ticked = {}

    def answer(dialog):
        ticked.update({row.subject.name: row.cells[0].checked for row in dialog.model.rows})
        press(dialog, "Done")

    Path("tides.xml").write_text(LIBRARY, encoding="utf-8")
    player.dialogs.then(keep)
    player.dialogs.then(answer)
    drop(player.window, "tides.xml")
    return ticked


def switch(player, name):
    player.dialogs.then(toggle_book(name))
    player.window.menus.actions["Books"].trigger()


def test_one_import_serves_both_editions_and_asks_about_the_books(asked):
    assert {name for name, is_on in asked.items() if not is_on} == {
        "Trial Tides",
        "Older printings",
        f"{GUIDE}: optional gear",
    }
    for edition in ("2014", "2024"):
        catalog = Library.load().catalog("fifth-edition", edition)
        assert [each.book for each in catalog.offered("ancestry") if "Crab" in each.name] == ["New Tides"]
        assert "Spark Rod" in {*names(catalog.of_kind("item"))} - {*names(catalog.offered("item"))}


def test_a_large_import_reads_the_other_edition_in_another_process(player, monkeypatch):
    monkeypatch.setattr(other_edition, "WORTH_A_PROCESS", 0)
    bring_in(player, ITEM, "Armory.txt")
    assert Library.load().catalog("fifth-edition", "2024").named("Harbor Knife", "item")


def test_an_older_printing_is_offered_when_the_later_book_is_off(asked, player):
    switch(player, "New Tides")
    offered = player.window.library.catalog("fifth-edition", "2014").offered("ancestry")
    assert [each.book for each in offered if "Crab" in each.name] == ["Old Tides"]


def test_printings_share_a_row_after_the_core_choices(asked, player):
    switch(player, "Older printings")
    player.start("classic")
    page = player.go("Ancestry")
    assert [row[0] for row in cells(page.view)][-3:] == ["Tiefling", "Abalonefolk", "Crabfolk"]
    assert [page.shelves.heading(row_of(page.view, name)) for name in ("Tiefling", "Abalone", "Crab")] == [
        "",
        "New Tides",
        "",
    ]
    select(page.filters["Any source"], "Old Tides")
    type_in(page.search, "old tides")
    assert cells(page.view) == [["Crabfolk"]]
    click_cell(page.view, row_of(page.view, "Crabfolk"))
    page._describe()
    select(page.printing, next(page.printing.itemText(n) for n in range(2) if "Old" in page.printing.itemText(n)))
    click(page.choose)
    assert [each.book for each in player.character.held("ancestry")] == ["Old Tides"]


def test_the_guide_starts_on_the_core_and_can_be_searched(asked, player):
    def answer(dialog):
        tiles = dialog.tiles["ancestry"]
        assert [each.book for each in dialog.character.held("ancestry")][:1] == [""]
        assert [tiles.item(n).text() for n in range(tiles.count())][-3:] == ["New Tides", "Abalonefolk", "Crabfolk"]
        click(dialog.next)
        type_in(dialog.search, "crab")
        assert [tiles.item(n).text() for n in range(tiles.count()) if not tiles.isRowHidden(n)] == [
            "New Tides",
            "Crabfolk",
        ]
        click_cell(tiles, tiles.currentIndex())
        click(dialog.finish)

    player.dialogs.then(answer)
    click(player.window.start.guide_buttons["classic"])
    assert names(player.character.held("ancestry")) == ["Crabfolk"]


def test_an_optional_feature_is_offered_with_its_class(asked, player):
    player.start("classic")
    player.choose("Class", "Ranger")
    assert "Optional features" not in [section.title for section in player.view.model.sections]
    click(player.view.level_button)
    before = player.character.stats.get("initiative")
    player.choose("Optional features", "Sea Legs")
    assert player.character.stats.get("initiative") == before + 2
    assert not any(
        "Sea Legs" in row[0] for row in cells(player.go("Add items").view) + cells(player.go("Carried").view)
    )


def test_a_later_book_stays_off_for_a_party_that_has_chosen(asked, player):
    party = made_party(player, "2")
    player.dialogs.answer("Done")
    press(party, "Books for all…")
    bring_in(player, ITEM, "Armory.txt")
    party.refresh()
    player.start("nimble")
    offers = ["Harbor Knife" in names(each.catalog.offered("item")) for each in (*party.characters, player.character)]
    assert offers == [False, False, True]


BRINE_DART = {
    "name": "Brine Dart",
    "source": "XPHB",
    "edition": "one",
    "level": 1,
    "school": "V",
    "time": [{"number": 1, "unit": "action"}],
    "range": {"type": "point", "distance": {"type": "feet", "amount": 30}},
    "duration": [{"type": "instant"}],
    "entries": ["It stings."],
}


def test_a_book_of_2024_alone_comes_in_for_that(player):
    bring_in(player, json.dumps({"spell": [BRINE_DART]}), "new.json")
    assert [path.name for path in packs_folder().iterdir()] == ["my-books-2024.json"]
    assert main(["import-pack", "new.json", "-o", "books.json", "--edition", "both"]) == 0
    assert [path.name for path in Path().glob("books*")] == ["books-2024.json"]


def test_a_new_pack_is_new_in_both_editions(player):
    bring_in(player, ITEM, "Armory.txt")
    before = {path: path.read_bytes() for path in packs_folder().iterdir()}
    Path("Sea.md").write_text(NEW_SPELL, encoding="utf-8")
    player.dialogs.then(lambda dialog: (select(dialog.into, "A new pack"), keep(dialog)))
    drop(player.window, "Sea.md")
    assert {path: path.read_bytes() for path in before} == before and len([*packs_folder().iterdir()]) == 4


def test_both_editions_on_the_command_line(capsys):
    Path("Sea.md").write_text(NEW_SPELL, encoding="utf-8")
    assert main(["import-pack", "Sea.md", "-o", "books.json", "--edition", "both"]) == 0
    needs = [json.loads(Path(f"books-{edition}.json").read_bytes())["requires"] for edition in ("2014", "2024")]
    assert needs == [["srd-2014"], ["srd-2024"]]
    assert main(["import-pack", "Sea.md", "-o", ".", "--edition", "both"]) == 2
    assert "is a folder" in capsys.readouterr().err
