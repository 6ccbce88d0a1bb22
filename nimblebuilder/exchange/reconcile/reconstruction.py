"""A character that is being put together from what another tool says it has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.import_report import Report
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.renaming import with_stats_renamed
from nimblebuilder.entries.repair import is_sound, repaired
from nimblebuilder.entries.rules import PLAIN_TERMS, ChooseDraft, RuleDraft, Terms, one_of
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter
from nimblebuilder.exchange.reconcile.invent import Inventor
from nimblebuilder.exchange.reconcile.names import ForeignNames
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, Kind, Mode, Tag
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.drafts.draft import new_id
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.packs.loading.stamps import stamped, unstamped
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Choice, Held

Fits = Callable[[Choice, Entry], bool]
EXTRAS = "other-things"
MAX_PICKS = 200


def comes_from(held: Held | None, entry: Entry) -> bool:
    """A subrace stands for its whole ancestry."""
    if held and entry.kind == held.origin.kind == Kind.ANCESTRY:
        return True
    while held and held.entry.key != entry.key:
        held = held.parent
    return held is not None


class Reconstruction:
    """The build while it is being put together from a file.

    `entries` holds what each of the file's things has turned out to be.
    """

    def __init__(self, foreign: ForeignCharacter, build: Build, library: Library) -> None:
        self.foreign, self.library, self._build = foreign, library, build
        self._character: Character | None = None
        self.report = Report(foreign.tool, notes=[*foreign.remarks], unread=[*foreign.unread])
        self.catalog = self.character.catalog
        self.names = ForeignNames(self.catalog)
        self.entries: dict[Foreign, Entry] = {}
        self.explained: set[str] = set()  # the keys of stated numbers that are rightly not ours
        self.parts: dict[Foreign, Entry] = {}  # features that are only a part of that entry
        self.inventor = Inventor(foreign, build.edition, self.entries, self.names)

    @property
    def character(self) -> Character:
        self._character = self._character or resolve(self._build, self.library)
        return self._character

    @property
    def build(self) -> Build:
        return self._build

    @build.setter
    def build(self, build: Build) -> None:
        self._build, self._character = build, None

    def settle(self, thing: Foreign, entry: Entry) -> Entry:
        self.entries[thing] = entry
        if entry.pack != OWN and not (thing.is_quiet or thing.is_answer):
            self.note_match(entry.name if thing.pack_id else thing.name, entry)
        return entry

    def note_match(self, name: str, entry: Entry) -> None:
        ours = entry.title or entry.name
        self.report.matched.append(ours if fold(name) == fold(ours) else f"{name}, as {ours}")

    def sources_of(self, thing: Foreign) -> list[Entry]:
        """What its givers have turned out to be, the nearest first."""
        found = ((giver, self.entries[giver]) for giver in thing.givers if giver in self.entries)
        return [entry for giver, entry in found if not (giver.is_answer and entry.kind == Kind.OPTION)]

    # Inventing

    def invent(self, draft: EntryDraft, note: bool = True) -> Entry:
        """Make it one of the character's own entries, unless there is one just like it. With `note`, report that."""
        earlier = self.build.invented
        draft = replace(
            draft, name=draft.name[:300], id=new_id(draft.name, {other.id for other in earlier}, draft.kind)
        )
        sound = repaired(draft)
        if sound.data is None:
            raise InputError(f"{draft.name[:80]} cannot be brought in: {sound.faults[-1]}")
        data = with_stats_renamed(sound.data, self.inventor.class_levels())
        entry = next((other for other in earlier if unstamped(other.source) == {**data, "id": other.id}), None)
        if entry is None:
            entry = entry_from(stamped(data), OWN)
            self.build = self.build.with_invention(entry)
        if note:
            self.report.kept_as_text.append(f"{entry.name} ({entry.kind})")
        return entry

    def add_rule(self, entry: Entry | None, rule: RuleDraft) -> None:
        """To an invented entry or, with None, to one that holds whatever has no other place."""
        target = entry.id if entry else EXTRAS
        if old := next((other for other in self.build.invented if other.id == target), None):
            draft = EntryDraft.from_json(old.source)
        else:
            draft = EntryDraft(Kind.OPTION, f"Brought from {self.foreign.tool}", id=EXTRAS, tags=[Tag.ALWAYS_ON])
        if rule not in draft.rules and is_sound(rule):
            draft.rules.append(rule)
            self.build = self.build.with_invention(entry_from(stamped(draft.as_json()), OWN))

    def keep_extra(
        self, entries: Sequence[Entry], label: str, step: str, among: str = "", terms: Terms = PLAIN_TERMS
    ) -> None:
        """What no rule of ours accounts for becomes a choice of its own, so that the player can still change it."""
        if not entries:
            return
        key = f"{OWN}:{EXTRAS}/{fold(label)}"
        kinds = one_of(dict.fromkeys(entry.kind for entry in entries))
        if key not in self.build.choices:
            self.add_rule(
                None, ChooseDraft(fold(label), label, [among or kinds], MAX_PICKS, terms, step, optional=True)
            )
        keys = dict.fromkeys([*self.build.choices.get(key, ()), *(entry.key for entry in entries)])
        self.build = self.build.with_answers(key, [*keys][:MAX_PICKS])

    # Answering choices

    def holds(self, entry: Entry, *modes: Mode) -> bool:
        return self.character.holds(entry, *modes)

    def open_choices(self) -> list[Choice]:
        asked = (choice for choice in self.character.choices if choice.open and choice.among is None)
        return [choice for choice in asked if choice.owner.entry.id != EXTRAS]

    def asked_under(self, entry: Entry) -> list[Choice]:
        return [choice for choice in self.open_choices() if comes_from(choice.owner, entry)]

    def legal_options(self, choice: Choice) -> list[Entry]:
        options = (option.entry for option in self.character.offers.options(choice) if not option.why_not)
        return [entry for entry in options if entry.repeatable or entry not in choice.picks]

    def pick(self, choice: Choice, entry: Entry) -> None:
        self.build = self.build.with_answers(choice.key, [*self.build.choices.get(choice.key, ()), entry.key])

    def place(
        self,
        entries: Sequence[Entry],
        fits: Fits = lambda *_: True,
        among: list[Choice] | None = None,
        legal: bool = True,
    ) -> list[Entry]:
        """Answer as many open choices as these entries can, each entry once, and return those that are left.

        An entry gives up its seat to one that fits nowhere else, so a free pick is never wasted on a narrow one.
        """
        if not entries:
            return []
        offers = self.character.offers
        choices = self.open_choices() if among is None else among
        seated: dict[Choice, list[int]] = {choice: [] for choice in choices}
        wishes = [
            [c for c in choices if fits(c, e) and offers.offers(c, e) and not (legal and offers.why_not(c, e))]
            for e in entries
        ]

        def seat(index: int, tried: set[Choice], optional: bool) -> bool:
            usable = [c for c in wishes[index] if c not in tried and c.optional == optional]
            tried.update(usable)
            for choice in sorted(usable, key=lambda c: len(seated[c]) >= c.open):
                full = len(seated[choice]) >= choice.open
                if full and (mover := next((n for n in seated[choice] if seat(n, tried, optional)), None)) is not None:
                    seated[choice].remove(mover)
                if len(seated[choice]) < choice.open:
                    seated[choice].append(index)
                    return True
            return False

        left = list(range(len(entries)))
        for optional in (False, True):
            left = [index for index in left if not seat(index, set(), optional)]
        for choice, indexes in seated.items():
            for index in indexes:
                self.pick(choice, entries[index])
        return [entries[index] for index in left]

    def swap_in(self, entry: Entry, unwanted: Callable[[Entry], bool]) -> bool:
        """A pick that the level that is still open does not allow was swapped in at a later level. Record that."""
        offers, before = self.character.offers, self.build.choices
        for choice in self.open_choices():
            wider = choice.rule.widens and choice.rule.widens.options.matches(entry.tags)
            if not (choice.rule.swap and (wider or offers.offers(choice, entry))):
                continue
            used = {e for other in self.character.choices if other.group == choice.group for e in other.picks}
            free = (o.entry for o in offers.options(choice) if not o.why_not and o.entry not in used)
            stand_in = next(filter(unwanted, free), None)
            if stand_in:
                for level in range(self.character.class_level(choice.owner), choice.level, -1):
                    swap, later = f"{choice.group}-swap@{level}", f"{choice.group}@{level}"
                    if stand_in is None or swap in before:
                        continue
                    added = {choice.key: stand_in, swap: stand_in, later: entry}
                    answers = {key: (*before.get(key, ()), e.key) for key, e in added.items()}
                    self.build = replace(self.build, choices={**before, **answers})
                    made = self.character.choice(later)
                    if made and not self.character.offers.why_not(made, self.character.entry(entry.key) or entry):
                        self.report.notes.append(
                            f"{entry.name} must have been swapped in later, so {stand_in.name} stands for whatever it "
                            f"replaced at level {level}. That one is not on the sheet."
                        )
                        return True
                    self.build = replace(self.build, choices=before)
                    break
        return False
