"""Building, playing, both undos, saving, outside changes, crashes and reopening, in seeded random orders.

A plain model keeps what the window and the file should each hold. After every step both must agree with it, and all
that was ever saved must be in the file or among its earlier versions. For a long search, set NOTHING_LOST_SEEDS.
"""

import json
import os
import random
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import pytest

from nimblebuilder import editing
from nimblebuilder.builds.store import read_builds, write_build
from nimblebuilder.cli import main
from nimblebuilder.editing import purse
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_file
from nimblebuilder.gui.documents.character import Document
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.play import counting, health
from nimblebuilder.storage import earlier
from tests.helpers import changed, classic, entry, with_pack

FILE = Path("hero.json")
STEPS = 40
OLD_RING, NEW_RING = (entry("ring", "item", {"modify": {"stat": "ac", "add": bonus}}) for bonus in (1, 5))
INSTALLED = with_pack(NEW_RING)  # it differs from the character's copy, and the owner never chooses


@dataclass(frozen=True)
class Facts:
    gold: int = 1000
    daggers: int = 0
    damage: int = 0
    level: int = 10
    notes: str = ""

    @staticmethod
    def of(build):
        daggers = build.items.get("srd-2014:dagger")
        held = daggers.quantity if daggers else 0
        return Facts(build.coins.get("gp", 0), held, build.play.damage, len(build.levels), build.details.notes)

    def changed(self, before, after):
        """Counts move by as much as they did. Only the builder sets the level and the notes."""
        return Facts(
            self.gold + after.gold - before.gold,
            self.daggers + after.daggers - before.daggers,
            max(0, self.damage + after.damage - before.damage),
            self.level if before.level == after.level else after.level,
            self.notes if before.notes == after.notes else after.notes,
        )


class History:
    def __init__(self):
        self.done, self.undone = [], []

    def add(self, before, after):
        self.done.append((before, after))
        self.undone.clear()

    def undo(self):
        self.undone.append(self.done.pop())
        return self.undone[-1][::-1]

    def redo(self):
        self.done.append(self.undone.pop())
        return self.done[-1]


class Run:
    """`window` is what the tab shows, `stored` what play would write, and `disk` what the file holds."""

    def __init__(self, seed):
        self.rng, self.numbers, self.ever_saved = random.Random(seed), count(1), set()
        start = classic("--name Ada --class Wizard:10 --abilities con=20 --equip Ring", with_pack(OLD_RING))
        write_build(changed(changed(with_homebrew(start), "coins", {"gp": 1000}), "x-mine", "kept"), FILE)
        self.disk = Facts()
        self.open()

    def open(self):
        self.begin(Document(open_file(FILE, INSTALLED)[0], FILE))
        self.window = self.stored = self.disk
        self.is_asking = self.play_waits = False

    def begin(self, document):
        self.document, self.controller = document, PlayController(document)
        self.building, self.playing = History(), History()

    # Building

    def built(self, build, **facts):
        self.document.edit("Build", build)
        self.building.add(self.window, after := replace(self.window, **facts))
        self.window = after

    def buy_a_dagger(self):
        character = self.document.character
        if self.window.daggers >= 0 and self.window.gold >= 2:
            bought = purse.buy(character, character.entry("dagger"))
            self.built(bought, gold=self.window.gold - 2, daggers=self.window.daggers + 1)

    def write_notes(self):
        notes = f"Note {next(self.numbers)}"
        self.built(changed(self.document.build, "details", "notes", notes), notes=notes)

    def level_up(self):
        if self.window.level < 20:
            self.built(editing.set_level(self.document.character, self.window.level + 1), level=self.window.level + 1)

    def undo_building(self):
        if self.building.done:
            self.document.undo.undo()
            self.window = self.window.changed(*self.building.undo())

    def redo_building(self):
        if self.building.undone:
            self.document.undo.redo()
            self.window = self.window.changed(*self.building.redo())

    # Playing

    def played(self, before, after):
        self.window, self.stored = self.window.changed(before, after), self.stored.changed(before, after)
        self.play_waits = True
        if self.rng.random() < 0.7:  # else the next step comes before the save
            self.save_play()

    def save_play(self):
        self.document.save_play()
        if self.play_waits and not self.is_asking:
            self.disk, self.play_waits = self.stored, False

    def step(self, do, **facts):
        self.controller.do("Play", do)
        self.playing.add(self.window, after := replace(self.window, **facts))
        self.played(self.window, after)

    def take_damage(self):
        wound = health.Wound(self.rng.randint(1, 2))
        self.step(lambda table: health.take_damage(table, wound, None), damage=self.window.damage + wound.amount)

    def gain_gold(self):
        self.step(lambda table: counting.change_coins(table, "gp", 500), gold=self.window.gold + 500)

    def throw_a_dagger(self):
        dagger, left = self.document.character.entry("dagger"), self.window.daggers - 1
        if left >= 0:
            self.step(lambda table: counting.set_quantity(table, dagger, left), daggers=left)

    def undo_playing(self):
        if self.playing.done:
            self.controller.undo.undo()
            self.played(*self.playing.undo())

    def redo_playing(self):
        if self.playing.undone:
            self.controller.undo.redo()
            self.played(*self.playing.redo())

    # The file

    def save(self):
        self.document.save(FILE)
        self.disk = self.stored = self.window
        self.is_asking = self.play_waits = False
        self.ever_saved.add(self.disk)

    def change_outside(self):
        self.save_play()
        if self.rng.random() < 0.5:
            assert main(["play", str(FILE), "damage:1"]) == 0
            self.disk = replace(self.disk, damage=self.disk.damage + 1)
        else:
            self.disk = replace(self.disk, notes=f"Theirs {next(self.numbers)}")
            write_build(changed(read_builds(FILE)[0], "details", "notes", self.disk.notes), FILE)
        self.is_asking = True
        self.ever_saved.add(self.disk)

    def answer(self):
        if not self.is_asking:
            return
        self.is_asking = False
        if self.rng.random() < 0.5:
            self.document.keep_mine()
            self.save_play()
            return
        self.document.reload()
        if self.window != self.disk:
            self.building.add(self.window, self.disk)
        self.window = self.stored = self.disk
        self.playing, self.play_waits = History(), False

    def reopen(self):
        self.save_play()
        if self.window != self.disk and not (self.is_asking and self.window == self.stored and not self.play_waits):
            assert self.document.modified  # so closing asks
        if self.document.modified and self.rng.random() < 0.5:
            self.save()
        self.document.close()
        self.open()

    def crash(self):
        self.document.autosave.write()
        left = [json.loads(path.read_bytes()) for path in Path("home/autosave").glob("*.json")]
        self.document.close()
        if left:
            self.begin(Document.recovered(left[0], Path("autosave.json"), INSTALLED))
            self.play_waits = False
        else:
            assert self.window == self.disk or self.is_asking
            self.open()

    def check(self):
        [saved] = read_builds(FILE)
        assert (Facts.of(self.document.build), Facts.of(self.controller.session.saved)) == (self.window, self.window)
        assert (Facts.of(saved), saved.unknown, saved.packs[0]["entries"]) == (
            self.disk,
            {"x-mine": "kept"},
            [OLD_RING],
        )
        assert self.document.differs_on_disk() == self.is_asking

    def check_versions(self):
        kept = {Facts.of(read_builds(version.copy)[0]) for version in earlier.versions()}
        assert self.ever_saved <= {self.disk, *kept}


MOVES = [
    *(Run.buy_a_dagger, Run.write_notes, Run.level_up, Run.undo_building, Run.undo_building, Run.redo_building),
    *(Run.take_damage, Run.take_damage, Run.gain_gold, Run.throw_a_dagger, Run.undo_playing, Run.redo_playing),
    *(Run.save, Run.change_outside, Run.answer, Run.answer, Run.reopen, Run.crash),
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("NOTHING_LOST_SEEDS", 25))))
def test_nothing_is_lost(qapp, seed):
    run = Run(seed)
    try:
        for _ in range(STEPS):
            move = run.rng.choice(MOVES)
            print(move.__name__)  # shown if the test fails
            move(run)
            run.check()
        run.check_versions()
    finally:
        run.document.close()


def test_undoing_a_purchase_keeps_what_play_has_gained(qapp):
    run = Run(0)
    for move in (Run.buy_a_dagger, Run.gain_gold, Run.undo_building):
        move(run)
    run.document.close()
    assert run.document.character.stats.get("gp") == 1500
