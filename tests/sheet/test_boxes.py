"""What is filled in on an exported sheet comes back."""

import io
from pathlib import Path

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, TextStringObject

from nimblebuilder.play.opening import open_with_boxes
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.steps import play_step
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.output.pdf import render
from tests.helpers import LIBRARY, classic, hero

PALADIN = "--class Paladin:5 --abilities con=14 --extra Bless --equip Longbow --equip Arrow"  # 44 HP


def filled_in(characters, values, page=0, labelled=True):
    """As a PDF viewer saves it. True ticks a box."""
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(render(characters).data)))
    fields = {str(box["/TU"]): box for box in (ref.get_object() for ref in writer.pages[page]["/Annots"])}
    given = {fields[name]["/T"]: "/Yes" if value is True else value for name, value in values.items()}
    writer.update_page_form_field_values(writer.pages[page], given)
    if not labelled:
        for box in fields.values():
            box[NameObject("/TU")] = TextStringObject("Box")
    writer.write("sheet.pdf")
    return [PlaySession.of(opened.character) for opened in open_with_boxes(Path("sheet.pdf"), LIBRARY)]


def left(table):
    return {pool.name: table.left(pool) for pool in table.pools()}


@pytest.mark.parametrize(("labelled", "noted_under"), [(True, "Conditions"), (False, "Box")])
def test_boxes_come_back_whatever_their_labels_say(labelled, noted_under):
    ticks = ["Level 1 slots 1", "Level 1 slots 3", "Hit dice d10 1", "Divine Sense 1", "Exhaustion 1", "Inspiration 1"]
    values = dict.fromkeys(ticks, True) | {"Hit points": " 23 / 44", "Temp HP": "5", "Lay on Hands": "12"}
    values |= {"Experience": "6,500", "Conditions": "prone, very sticky", "Concentrating on": "bless"}
    values |= {"Coins": "12 GP, +3 sp", "Longbow: Ammunition": "9"}
    [table] = filled_in([classic(PALADIN)], values, labelled=labelled)
    now, state, character = left(table), table.state, table.character
    assert [now[name] for name in ("Level 1 slots", "Hit dice d10", "Divine Sense", "Lay on Hands")] == [2, 4, 0, 12]
    assert (table.hp, state.temp_hp, state.experience, state.inspiration) == (23, 5, 6500, 1)
    assert ([effect.name for effect in character.switched_on], table.concentration.name) == (
        ["Exhaustion", "Prone"],
        "Bless",
    )
    assert (character.stats.get("gp"), character.stats.get("sp")) == (12, 3)
    assert character.carried(character.entry("arrow")).quantity == 9
    assert character.build.details.notes == f"{noted_under}: very sticky"


def test_ticks_on_a_sheet_as_played_add_to_what_is_printed():
    table = play_step(play_step(PlaySession.of(classic(PALADIN)), "cast:Bless", min), "damage:4", min)
    [again] = filled_in([resolve(table.build, LIBRARY, played=True)], {"Level 1 slots 2": True})
    assert (left(again)["Level 1 slots"], again.hp) == (2, 40)


def test_each_of_a_party_gets_their_own_boxes():
    party = filled_in([classic(PALADIN), classic(PALADIN)], {"Hit points": "7"}, page=1)
    assert [table.hp for table in party] == [44, 7]


def test_casts_scars_and_words_that_are_no_number():
    druid = hero("--variant rules-light --class Druid --fill --seed 1")
    [table] = filled_in([druid], {"Casts per rest 1": True, "Scars": "A limp", "Hit points": "nearly dead"})
    assert (left(table)["Casts"], table.state.scars) == (len(druid.spells) - 1, ("A limp",))
    assert table.build.details.notes == "Hit points: nearly dead"
