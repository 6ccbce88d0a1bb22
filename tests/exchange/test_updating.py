"""Updating a character from a fresh export. Wren is a cleric 4 with 39 HP, 31 gp and 7 torches."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from nimblebuilder.builds.build import ItemLine
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.cli import main
from nimblebuilder.exchange.character_import import update_from
from nimblebuilder.exchange.registry import from_json
from nimblebuilder.exchange.updating.recognising import Likeness, likeness
from nimblebuilder.exchange.updating.wording import what_changed
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.output.pdf import render
from tests.exchange.actors import imported, thing, wren
from tests.exchange.beyond import tamsin
from tests.helpers import LIBRARY, entry, names, with_pack, write


def later(*things, level=5, gp=31):
    data = wren()
    data["items"][0]["system"]["levels"] = level
    data["items"] += things
    data["system"]["currency"]["gp"] = gp
    return data


def played():
    """At the table she has found a dagger, been hurt, and taken notes."""
    hero = imported(wren(), "six-seconds").character
    build = hero.build.with_item("srd-2014:dagger", ItemLine(quantity=1))
    details = replace(build.details, notes=f"{build.details.notes}\nOwes the ferryman.")
    return resolve(replace(build, details=details, play=replace(build.play, damage=11)), LIBRARY)


def spent(hero, gp):
    return hero.build.with_coins("gp", hero.build.coins["gp"] - gp)


def update(hero, data):
    return update_from(from_json(data, "new.json"), hero, "new.json")


def carried(hero):
    return {item.entry.name: item.quantity for item in hero.items}


def test_the_files_changes_come_in_and_what_was_done_here_stays():
    before = played()
    change = update(before, later(thing("weapon", "Mace"), gp=50))
    after = change.merged()
    assert (after.level, after.stats.get("hp"), after.stats.get("gp"), change.clashes) == (5, 39 + 5 + 4, 50, [])
    assert {"Dagger", "Mace"} <= carried(after).keys() and "Owes the ferryman." in after.build.details.notes
    assert (after.variant.id, after.build.play.damage, after.build.id) == ("six-seconds", 11, before.build.id)
    assert "Mace" in " ".join(what_changed(before, after))


def test_the_same_file_changes_nothing_and_brings_nothing_back():
    hero = played()
    hero = resolve(hero.build.with_item("srd-2014:torch", ItemLine()), LIBRARY)
    after = update(hero, wren()).merged()
    assert what_changed(hero, after) == [] and "Torch" not in carried(after)


def test_what_the_file_has_dropped_goes():
    data = wren()
    data["items"] = [each for each in data["items"] if each["name"] not in ("Torch", "Swarm Friend")]
    after = update(played(), data).merged()
    assert "Torch" not in carried(after) and "Swarm Friend" not in names(after.talents)


def test_a_clash_keeps_ours_unless_the_files_is_taken_and_is_asked_once():
    hero = played()
    hero = resolve(spent(hero, 26), LIBRARY)
    change = update(hero, later(gp=90))
    assert len(change.clashes) == 1 and "90" in change.clashes[0].there
    assert [change.merged(taken).stats.get("gp") for taken in ((), change.clashes)] == [5, 90]
    assert change.merged(added=change.clashes).stats.get("gp") == 5 + (90 - 31)
    assert update(change.merged(), later(gp=90)).clashes == []


def test_a_gist_of_ones_own_stays():
    hero = played()
    key = next(talent.entry.key for talent in hero.talents if talent.name == "Swarm Friend")
    hero = resolve(replace(hero.build, sheet=replace(hero.build.sheet, gists={key: "no stings"})), LIBRARY)
    assert update(hero, later()).merged().build.sheet.gists == {key: "no stings"}


def test_what_was_kept_as_text_gives_way_to_a_book_that_has_come_since():
    library = with_pack(entry("keeper", "background", name="Bée-keeper"))
    after = update(resolve(played().build, library), wren()).merged()
    assert after.holds(after.entry("ours:keeper")) and "Bée-keeper" not in names(after.invented)


def test_a_character_from_before_ids_is_known_by_name_and_class_and_loses_nothing():
    hero = played()
    old = resolve(replace(hero.build, id="", source=type(hero.build.source)()), LIBRARY)
    assert likeness(from_json(later(), ""), old.build) == Likeness.NAME_AND_CLASS
    after = update(old, later()).merged()
    assert (after.level, carried(after)["Dagger"], after.build.id) == (5, 1, hero.build.id)


def test_a_tools_own_id_outlasts_a_new_name():
    build = imported(tamsin() | {"id": 77}).character.build
    assert likeness(from_json(tamsin() | {"id": 77, "name": "Tam"}, ""), build) == Likeness.ID
    assert likeness(from_json(tamsin() | {"id": 78, "name": "Tam"}, ""), build) == Likeness.NONE


def test_a_sheet_does_not_carry_the_source():
    Path("wren.pdf").write_bytes(render([played()]).data)
    [build] = read_builds(Path("wren.pdf"))
    assert build.name == "Wren" and "source" not in build.as_json()


def test_import_into(capsys):
    write_build(spent(played(), 26), Path("wren.json"))
    assert main(["import", str(write("new.json", later(gp=90))), "--into", "wren.json", "--format", "json"]) == 0
    said = json.loads(capsys.readouterr().out)
    after = resolve(read_builds(Path("wren.json"))[0], LIBRARY)
    assert (after.level, after.stats.get("gp"), len(said["clashes"])) == (5, 5, 1) and said["changed"]


@pytest.mark.parametrize(
    ("data", "more", "message"), [(tamsin(), [], "someone else"), (wren(), ["--variant", "nimble"], "keeps")]
)
def test_import_into_refuses(data, more, message, capsys):
    write_build(played().build, Path("wren.json"))
    before = Path("wren.json").read_bytes()
    assert main(["import", str(write("new.json", data)), "--into", "wren.json", *more]) == 2
    assert message in capsys.readouterr().err and Path("wren.json").read_bytes() == before


def test_an_older_export_is_noticed():
    assert update(played(), later(level=3)).seems_older and not update(played(), later()).seems_older
