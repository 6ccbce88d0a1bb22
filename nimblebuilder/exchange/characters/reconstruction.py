"""A character that is being put together from what another tool says it has, and the report on that."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from nimblebuilder.builds.build import Build
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, Mode, Tag
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.draft import new_id
from nimblebuilder.packs.library import Library
from nimblebuilder.packs.pack import checked_entry
from nimblebuilder.packs.parse import entry_from
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Choice

Fits = Callable[[Choice, Entry], bool]
EXTRAS = "other-things"


@dataclass
class Report:
    matched: list[str] = field(default_factory=list)
    kept_as_text: list[str] = field(default_factory=list)
    left_open: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def sections(self) -> dict[str, list[str]]:
        return {
            "Left open": self.left_open,
            "Worth a look": self.notes,
            "Kept as text": self.kept_as_text,
            "Matched": self.matched,
        }

    def __str__(self) -> str:
        return "\n".join("\n  ".join([f"{title} ({len(lines)})", *lines]) for title, lines in self.sections.items())


class Reconstruction:
    def __init__(self, build: Build, library: Library) -> None:
        self._library, self._build = library, build
        self._character: Character | None = None
        self.report = Report()
        self.catalog = self.character.catalog

    @property
    def character(self) -> Character:
        self._character = self._character or resolve(self._build, self._library)
        return self._character

    @property
    def build(self) -> Build:
        return self._build

    @build.setter
    def build(self, build: Build) -> None:
        self._build, self._character = build, None

    @cached_property
    def _by_spelling(self) -> dict[str, list[Entry]]:
        entries = self.catalog.entries
        index = defaultdict(list)
        for entry in (*entries, *(self.catalog.make(e, base) for e in entries for base in self.catalog.bases(e))):
            for spelling in {*entry.spellings, fold(entry.name).replace("-", "")}:
                index[spelling].append(entry)
        return index

    def find(self, spellings: Iterable[str], *kinds: str) -> list[Entry]:
        """The likeliest first."""
        found = (entry for word in spellings for entry in self._by_spelling.get(word, ()))
        return list(dict.fromkeys(entry for entry in found if entry.kind in kinds))

    def note_match(self, name: str, entry: Entry) -> None:
        ours = entry.title or entry.name
        self.report.matched.append(ours if fold(name) == fold(ours) else f"{name}, as {ours}")

    # Inventing

    def invent(self, data: Json, note: bool = True) -> Entry:
        """If the numbers that came with it are unusable, its name and text are still kept."""
        earlier = self.build.invented
        entry = next((other for other in earlier if {**data, "id": other.id} == other.source), None)
        if entry is None:
            data = {"id": new_id(data["name"], {other.id for other in earlier}), **data}
            sound, faults = checked_entry(data)
            if faults:
                sound = {name: data[name] for name in ("id", "kind", "name", "summary", "description") if name in data}
            entry = entry_from(sound, OWN)
            self.build = self.build.with_invention(entry)
        if note:
            self.report.kept_as_text.append(f"{entry.name} ({entry.kind})")
        return entry

    def add_rule(self, entry: Entry | None, rule: Json) -> None:
        """To an invented entry or, with None, to one that holds whatever has no other place."""
        extras = {"id": EXTRAS, "kind": "option", "name": "Brought from Foundry", "tags": [Tag.ALWAYS_ON.value]}
        target = entry.id if entry else EXTRAS
        data: Json = next((other.source for other in self.build.invented if other.id == target), extras)
        self.build = self.build.with_invention(entry_from({**data, "rules": [*data.get("rules", ()), rule]}, OWN))

    def keep_extra(self, entries: Sequence[Entry], label: str, step: str, **how: str) -> None:
        """What no rule of ours accounts for becomes a choice of its own, so that the player can still change it."""
        if keys := list(dict.fromkeys(entry.key for entry in entries))[:200]:
            kinds = "|".join(dict.fromkeys(entry.kind for entry in entries))
            spec = {"id": fold(label), "label": label, "from": [kinds], "count": len(keys), "optional": True}
            self.add_rule(None, {"choose": {**spec, "step": step, **how}})
            self.build = self.build.with_answers(f"{OWN}:{EXTRAS}/{fold(label)}", keys)

    # Answering choices

    def holds(self, entry: Entry, *modes: Mode) -> bool:
        return self.character.holds(entry, *modes)

    def open_choices(self) -> list[Choice]:
        return [choice for choice in self.character.choices if choice.open and choice.among is None]

    def asked_by(self, entry: Entry | None, level: int) -> list[Choice]:
        return [c for c in self.open_choices() if entry and (c.owner.entry.key, c.level) == (entry.key, level)]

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
        offers, choices = self.character.offers, self.open_choices() if among is None else among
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
            for level in range(self.character.class_level(choice.owner), choice.level, -1) if stand_in else ():
                swap, later = f"{choice.group}-swap@{level}", f"{choice.group}@{level}"
                if stand_in is None or swap in before:
                    continue
                added = {choice.key: stand_in, swap: stand_in, later: entry}
                answers = {key: (*before.get(key, ()), e.key) for key, e in added.items()}
                self.build = replace(self.build, choices={**before, **answers})
                made = self.character.choice(later)
                if made and not self.character.offers.why_not(made, self.character.entry(entry.key) or entry):
                    return True
                self.build = replace(self.build, choices=before)
                break
        return False
