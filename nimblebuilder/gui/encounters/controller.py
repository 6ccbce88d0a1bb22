"""One encounter as it stands, with its undo history. It is saved a moment after each step."""

from __future__ import annotations

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from nimblebuilder.builds.build import Build
from nimblebuilder.files import InputError, fingerprint, home, make_folder
from nimblebuilder.gm import encounter
from nimblebuilder.gm.bestiary import Bestiary
from nimblebuilder.gm.budget import in_words
from nimblebuilder.gm.encounter import Encounter
from nimblebuilder.gm.estimate import Estimator
from nimblebuilder.gm.fight import Fight, Fighter
from nimblebuilder.gm.outlook import Outlook, outlook_of
from nimblebuilder.gui.documents.character import PLAY_SAVED_MS
from nimblebuilder.gui.documents.history import UNDO_LIMIT, Change
from nimblebuilder.gui.documents.party import OpenDocument, PartyFile
from nimblebuilder.gui.documents.shelf import changed_at
from nimblebuilder.gui.encounters.seats import Seats
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.play.session import RefusedError
from nimblebuilder.rules import resolve
from nimblebuilder.storage.locking import locked

FightStep = Callable[[Fight], Fight]


def encounters_folder() -> Path:
    return make_folder(home() / "encounters")


def encounters_of(party: str) -> dict[Path, str]:
    """Their names, the latest first. One that cannot be read is listed for every party."""
    found = {}
    for path in sorted(encounters_folder().glob("[!.]*.json"), key=changed_at, reverse=True):
        try:
            if (saved := encounter.read_encounter(path)).party in (party, ""):
                foes = dict.fromkeys(str(each.get("name")) for each in saved.creatures.values())
                name = saved.name or ", ".join(foes) or "No foes yet"
                found[path] = f"{name[:44]} (round {saved.round})" if saved.round else name
        except InputError:
            found[path] = f"{path.name} (damaged)"
    return found


@dataclass(frozen=True)
class Refusal:
    """A step that the rules did not allow, and the way to take it `anyway`."""

    reason: str
    anyway: FightStep | None


class EncounterController(QObject):
    """`path` is None until there is something to save."""

    changed = Signal()
    saved = Signal()
    said = Signal(str)

    bestiary: Bestiary

    def __init__(self, parent: QObject, opened: OpenDocument, library: Callable[[], Library]) -> None:
        super().__init__(parent)
        self._library, self.seats = library, Seats(self, opened, library)
        self.undo, self.rng = QUndoStack(self, undoLimit=UNDO_LIMIT), random.Random()
        self.party: PartyFile | None = None
        self.path: Path | None = None
        self.refusal: Refusal | None = None
        self.saved_as, self.fight, self._estimator = Encounter(), Fight(), Estimator()
        self._seen: str | None = None  # the file's fingerprint, as we last had it
        self._is_applying = self._has_saved = False
        self._saving = QTimer(self, singleShot=True, interval=PLAY_SAVED_MS)
        self._saving.timeout.connect(self.save)
        self.seats.changed.connect(self.catch_up)
        self.seats.said.connect(self.said)

    def roller(self, sides: int) -> int:
        return self.rng.randint(1, sides)

    @property
    def name(self) -> str:
        foes = [self.bestiary.monster(foe.creature) for foe in self.fight.foes if foe.creature]
        foes.sort(key=lambda foe: (-foe.xp, foe.name))
        return self.saved_as.name or in_words(foes) or "Encounter"

    @property
    def outlook(self) -> Outlook:
        return outlook_of(self.fight, self.bestiary, self._estimator)

    def open(self, party: PartyFile | None, path: Path | None) -> None:
        """With no `path`, a new one. Raises `InputError` for a file that cannot be read, and is then a new one too."""
        self.flush()
        self._is_applying = True
        try:
            self.party, self.path, self.refusal, self._estimator = party, None, None, Estimator()
            self.saved_as, self.fight, self._has_saved = Encounter(), Fight(), False
            self.undo.clear()
            self.seats.seat(party)
            heroes, library = self.seats.sessions(), self._library()
            first = next((each.character for each in heroes.values()), None)
            self.bestiary = Bestiary(first or resolve(Build(library.variant().id), library))
            if path:
                self._seen, saved = fingerprint(path), encounter.read_encounter(path)
                self.fight = encounter.fight_of(saved, heroes, self.bestiary, path)
                self.saved_as, self.path = saved, path
                for hero in self.fight.heroes:
                    self.seats.follow(hero.member, heroes[hero.member], hero.session)
        finally:
            self.fight, self._is_applying = self._with_heroes(self.fight), False
            self.changed.emit()

    def _with_heroes(self, fight: Fight) -> Fight:
        return encounter.with_heroes(fight, self.seats.sessions(), self.roller)

    def catch_up(self) -> None:
        """With what the heroes have done in their own tabs. If their rules have changed, so do the foes'."""
        if self._is_applying:
            return
        self._is_applying = True
        try:
            before, self.fight = self.fight, self._with_heroes(self.fight)
        finally:
            self._is_applying = False
        if self.fight.heroes and not self.bestiary.is_for(self._leader().session.character):
            with suppress(InputError):
                self.open(self.party, self.path)
        elif self.fight != before:
            self._save_soon()
            self.changed.emit()

    def _leader(self) -> Fighter:
        """The party's first member, whose rules the foes follow."""
        members = self.party.party.members if self.party else ()
        return min(self.fight.heroes, key=lambda hero: members.index(hero.member) if hero.member in members else 0)

    def do(self, name: str, step: FightStep, anyway: FightStep | None = None) -> bool:
        self.catch_up()
        try:
            after = step(self.fight)
        except (RefusedError, InputError) as error:
            self.refusal = Refusal(f"{name}: not now. {error}", anyway)
            self.changed.emit()
            return False
        self.undo.push(Change(self._apply, name, self.fight, after))
        return True

    def dismiss(self) -> None:
        self.refusal = None
        self.changed.emit()

    def _apply(self, old: Fight, new: Fight) -> None:
        before, self._is_applying = {hero.member: hero.session for hero in old.heroes}, True
        try:
            for hero in new.heroes:
                if before.get(hero.member, hero.session) is not hero.session:
                    self.seats.follow(hero.member, before[hero.member], hero.session)
            self.fight, self.refusal = self._with_heroes(new), None
        finally:
            self._is_applying = False
        self._save_soon()
        self.changed.emit()

    def rename(self, name: str) -> None:
        self.saved_as = structs.replace(self.saved_as, name=name[:200])
        self.save()

    def _save_soon(self) -> None:
        if self.path or self.fight.foes:
            self._saving.start()

    @property
    def is_about_to_save(self) -> bool:
        return self._saving.isActive()

    def flush(self) -> None:
        if self.is_about_to_save:
            self.save()

    def save(self) -> None:
        """A file that another program has changed is left alone, and this goes on in a new one."""
        self._saving.stop()
        named = structs.replace(self.saved_as, party=self.party.path.name if self.party else "")
        try:
            with locked(folder := encounters_folder()):
                if self.path is None or fingerprint(self.path) != self._seen:
                    paths = (folder / f"encounter-{number}.json" for number in range(1, 100_000))
                    self.path = next(path for path in paths if not path.exists())
                encounter.write_encounter(encounter.with_fight(named, self.fight), self.path, not self._has_saved)
                self._seen, self._has_saved = fingerprint(self.path), True
        except (InputError, OSError) as error:
            self.said.emit(f"The encounter is not saved. {error}")
        self.saved.emit()

    def close(self) -> None:
        self.flush()
        self.seats.leave()
