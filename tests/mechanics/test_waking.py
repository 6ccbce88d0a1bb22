"""When the built-in mechanics wake, and when they leave an entry alone."""

from dataclasses import replace
from pathlib import Path

import pytest

from nimblebuilder.builds.build import Build
from nimblebuilder.editing import amending
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_build, open_file
from nimblebuilder.exchange.character_import import import_foreign
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignClass
from nimblebuilder.packs.loading.stamps import IMPORTED, stamped
from nimblebuilder.play import effects
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules.authorship import whose_rules
from nimblebuilder.sheet.output.pdf import render
from tests.helpers import LIBRARY, after, classic, named
from tests.mechanics.books import BLADESINGING, BLADESONG, library_with, option, subclass
from tests.play.test_play import played

WIZARD = "--class Wizard:2 --abilities dex=14,int=18"
ONE_MORE = {"modify": {"stat": "ac", "add": 1}}


def singer(song, owner="Bladesinging", imported=False):
    path, _ = subclass(owner, "wizard", (2, song))
    return classic(f"{WIZARD} --pick '{owner}'", library_with(path, song, imported=imported))


def singing_ac(character):
    """None if there is no song to start."""
    if not any(effect.name == "Bladesong" for effect in character.effects):
        return None
    return played(PlaySession.of(character), "use:Bladesong").character.stats.get("ac")


def test_it_offers_nothing_by_itself():
    character = classic(f"{WIZARD} --fill")
    listed = [*character.catalog.entries, *effects.on_offer(character)]
    assert listed and [entry for entry in listed if entry.pack == "book-mechanics"] == []


@pytest.mark.parametrize("song", [stamped(BLADESONG), BLADESONG, {**BLADESONG, "name": "BLADESONG (TCoE)"}])
def test_it_wakes_for_an_entry_with_the_name_the_owner_and_the_facts(song):
    assert singing_ac(singer(song)) == 16


def test_it_wakes_for_an_entry_with_an_early_stamp():
    song = stamped(BLADESONG)
    assert singing_ac(singer({**song, IMPORTED: song[IMPORTED].partition(".")[0]})) == 16


def test_homebrew_of_the_same_name_is_left_alone():
    assert singing_ac(singer(option("Bladesong", "Your sword hums a shanty."))) is None
    assert singing_ac(singer(BLADESONG, owner="Hedge Magic")) is None


@pytest.mark.parametrize("song", [stamped(BLADESONG), BLADESONG])
def test_the_users_own_rules_win(song):
    character = singer({**song, "rules": [ONE_MORE]})
    assert (character.stats.get("ac"), singing_ac(character)) == (13, None)
    assert "your own rules" in whose_rules(character, character.entry("their-bladesong"))


def test_the_users_own_words_win_and_keep_our_rules():
    character = singer({**stamped(BLADESONG), "gist": "hum"})
    assert (named(character.actions, "Bladesong").gist.text, singing_ac(character)) == ("hum", 16)


def test_they_can_be_switched_off_for_a_pack_and_for_a_character():
    assert singing_ac(singer({**BLADESONG, "mechanics": False})) is None
    character = singer(BLADESONG)
    song = character.entry("their-bladesong")
    off = after(character, Build.from_json(amending.with_mechanics(character, song, False).as_json()))
    assert singing_ac(off) is None
    assert amending.with_mechanics(off, song, True) == character.build


def test_what_is_saved_is_the_entry_as_it_was_brought():
    character = singer(BLADESONG)
    build = with_homebrew(character)
    assert BLADESONG in build.packs[0]["entries"]
    assert singing_ac(open_build(build, LIBRARY, Path("ada.json")).character) == 16


def test_a_pdf_has_the_same_numbers_without_the_books_text():
    character = classic(f"{WIZARD} --pick Bladesinging", library_with(*BLADESINGING))
    Path("ada.pdf").write_bytes(render([character]).data)
    [opened] = open_file(Path("ada.pdf"), LIBRARY)
    assert (opened.character.entry("their-bladesong").description, singing_ac(opened.character)) == ("", 16)


def imported_singer():
    path = Foreign(name="Bladesinging")
    foreign = ForeignCharacter(
        tool="A tool",
        name="Ada",
        scores={"str": 10, "dex": 14, "con": 10, "int": 18, "wis": 10, "cha": 10},
        classes=[ForeignClass(name="Wizard", levels=2, subclass=path)],
        features=[Foreign(name="Bladesong", text=BLADESONG["description"], giver=path)],
    )
    return import_foreign(foreign, LIBRARY, "classic", "2014").character


def test_it_wakes_in_an_imported_character_and_in_one_that_was_stored_with_no_stamps():
    character = imported_singer()
    stored = character.build.as_json()
    stored["invented"] = [{k: v for k, v in entry.items() if k != IMPORTED} for entry in stored["invented"]]
    assert [singing_ac(each) for each in (character, after(character, Build.from_json(stored)))] == [16, 16]


def test_an_effect_ends_when_its_mechanics_are_switched_off():
    session = played(PlaySession.of(singer(BLADESONG)), "use:Bladesong")
    off = replace(session.build, mechanics={"books:their-bladesong": False})
    assert session.with_build(off).character.stats.get("ac") == 12


def test_a_feature_that_a_file_holds_twice_counts_once():
    again = {**BLADESONG, "id": "bladesong-again", "name": "Bladesong (TCoE)"}
    path, *_ = subclass("Bladesinging", "wizard", (2, BLADESONG), (2, again))
    character = classic(f"{WIZARD} --pick Bladesinging", library_with(path, BLADESONG, again))
    assert [entry.woken.mechanic for entry in character.entries if entry.woken] == ["bladesong"] * 2
    assert [resource.uses for resource in character.resources if "Bladesong" in resource.name] == [2]
