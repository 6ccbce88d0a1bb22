"""The character as a PDF carries it round the table: the same numbers, and no words that the pages keep back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import fields, replace
from typing import Any

from msgspec import Struct

from nimblebuilder import schemas
from nimblebuilder.builds.build import Build, Details, Source, Withheld
from nimblebuilder.editing.disguise import disguised
from nimblebuilder.editing.homebrew import fresh_copies
from nimblebuilder.editing.veiling import veiled
from nimblebuilder.entries.abridging import without_description, without_names, without_prose
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import CORE_KINDS, OWN, Kind, Mode
from nimblebuilder.packs.loading import waking
from nimblebuilder.packs.loading.pack import ABRIDGED
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.packs.loading.stamps import IMPORTED
from nimblebuilder.packs.loading.syntax import references_in
from nimblebuilder.rules import Character
from nimblebuilder.rules.authorship import mechanic_of
from nimblebuilder.rules.records import Held

_WITH_A_LINE = (Kind.TALENT, Kind.SPELL, Kind.ITEM, Kind.CREATURE)
_TRAINING = (Mode.PROFICIENCY, Mode.EXPERTISE)  # what is held so is printed by name among the proficiencies
_SORTS = {Kind.TALENT: "feature"}
_OUR_OWN_MARKS = (IMPORTED, "$schema")  # no loss to anyone


class Printed(Struct, frozen=True):
    """What a character's pages say, by the key of an entry, the name of a detail, or a scar itself.

    `words` are those on page 1, `whole` the rows that are not cut there, and `in_full` what a later page gives in full.
    """

    words: Mapping[str, str]
    whole: Set[str]
    in_full: Set[str]


def as_handout(character: Character, printed: Printed) -> Build:
    """The build that a PDF may carry. Its `stayed_home` says what has been left out."""
    withheld = {Withheld(part) for part in character.build.stayed_home}
    hidden = _Visibility(character, printed).hidden
    character, hidden_keys = disguised(character, hidden)
    abridger = _Abridger(character, printed, hidden_keys)
    build = character.build
    story = _without_unprinted_story(character, printed)
    if story != build:
        withheld.add(Withheld.STORY)
    needed = {entry.key for entry in abridger.visibility.needed}
    invented = [abridger.entry(entry.source, OWN) for entry in build.invented if entry.key in needed]
    packs = [abridger.pack(copy) for copy in fresh_copies(character).values()]
    data = replace(story, id="", source=Source(), invented=(), packs=()).as_json()  # a source names all that is hidden
    known = schemas.known_fields(data, schemas.load("build"))
    if known != {name: value for name, value in data.items() if name not in _OUR_OWN_MARKS}:
        withheld.add(Withheld.FIELDS)
    if len(invented) < len(build.invented):
        withheld.add(Withheld.TEXT)
    withheld |= abridger.withheld
    handout = replace(
        Build.from_json(known),
        invented=tuple(entry_from(each, OWN) for each in invented),
        packs=tuple(packs),
        own_copies={copy["id"]: build.own_copies[copy["id"]] for copy in packs if copy["id"] in build.own_copies},
        stayed_home=tuple(part.value for part in Withheld if part in withheld),
    )
    return veiled(handout, hidden_keys, character)


class _Visibility:
    """Sorts the entries that a character needs by how much of them the pages give away.

    Those that are `shown` are the character's and are not hidden. Those that are only `named` follow from the shown
    ones, as the features of later levels do. The rest of what is `needed` is `hidden`.
    """

    def __init__(self, character: Character, printed: Printed) -> None:
        self._character, self._printed = character, printed
        held = [*character.holdings, *(item.held for item in character.items)]
        self._concealed = {each.entry for each in held if self._is_concealed(each)}
        on = character.switched_on  # empty, unless the sheet is as played
        shown = [character.variant, *character.skills, *on, *(each.entry for each in held)]
        self.shown = set(self._parts(entry for entry in shown if entry not in self._concealed))
        self._concealed = set(self._parts(self._concealed)) - self.shown
        self.named = self._following(self.shown, self._concealed)
        named_by_build = filter(None, map(character.entry, character.build.references))
        self.needed = self._following([*self.shown, *self._concealed, *named_by_build], set())
        unseen = (entry for entry in self.needed - self.named if entry in self._concealed or entry.pack == OWN)
        self.hidden = sorted(unseen, key=lambda entry: entry.key)

    def _is_concealed(self, held: Held) -> bool:
        """The player has hidden it; or it is not built in, and is never printed or comes unprinted of a hidden one."""
        entry, character = held.entry, self._character
        if entry.key in character.build.sheet.hidden:
            return entry.kind not in (Kind.ANCESTRY, Kind.BACKGROUND)  # the heading names these all the same
        if not self._is_carried(entry) or entry.key in self._printed.words or held.mode in _TRAINING:
            return False
        if entry.display == "hidden" and entry.kind in _WITH_A_LINE:  # an option that is hidden is only a number
            return True
        return bool(held.parent and self._is_concealed(held.parent))

    def _parts(self, entries: Iterable[Entry]) -> Iterable[Entry]:
        """An item that is made from two stands for both."""
        for entry in entries:
            yield from filter(None, map(self._character.entry, Key.of(entry.key).made_of)) if entry.base else [entry]

    def _following(self, start: Iterable[Entry], barred: Set[Entry]) -> set[Entry]:
        """With all that they name and the effects that they start, and so on."""
        character, found, waiting = self._character, set(start), list(start)
        while waiting:
            carried = filter(self._is_carried, waiting)
            named = {character.entry(ref, entry.pack) for entry in carried for ref in references_in(entry)}
            ids = {entry_id for entry in waiting for entry_id in entry.ids}
            started = {effect for effect in character.effects if not ids.isdisjoint(effect.switch.started_by)}
            waiting = [entry for entry in named | started if entry and entry not in found and entry not in barred]
            found.update(waiting)
        return found

    def _is_carried(self, entry: Entry) -> bool:
        """Whether the PDF has to carry it, as it is not built in."""
        pack = self._character.library.packs.get(entry.pack)
        return not (pack and pack.built_in)


class _Abridger:
    """Takes from each entry the words that are not printed, and notes what sort they were."""

    def __init__(self, character: Character, printed: Printed, hidden: Set[str]) -> None:
        self._character, self._printed, self._hidden = character, printed, sorted(hidden)
        self.visibility = _Visibility(character, printed)
        self._in_use = {use.entry for use in character.uses}
        self.withheld: set[Withheld] = set()

    def pack(self, copy: Json) -> Json:
        head = {name: value for name, value in copy.items() if name not in ("entries", "summary", ABRIDGED)}
        entries = [self.entry(data, copy["id"]) for data in copy["entries"]]
        books = {data.get("book") for data in entries}
        if "books" in head:
            head["books"] = [book for book in head["books"] if book["name"] in books]
        return {**self._known(head, "pack#/$defs/head"), ABRIDGED: True, "entries": entries}

    def entry(self, data: Json, pack: str) -> Json:
        data, entry = self._known(data, "entry"), self._character.entry(f"{pack}:{data['id']}")
        if entry and (match := mechanic_of(self._character, entry)):  # without its text, it would not be recognised
            data[waking.FIELD] = match.whose == waking.Whose.OURS and match.mechanic.pin
        if entry and entry.key in self._hidden:
            self.withheld.add(Withheld.HIDDEN)
            sort = _SORTS.get(entry.kind, entry.kind)
            return without_names(data, f"Hidden {sort} {self._hidden.index(entry.key) + 1}")
        if entry and self._is_printed(entry, self._printed.in_full):
            return data
        shorter = without_description(data) if entry and self._keeps_its_line(entry) else without_prose(data)
        if shorter != data:
            self.withheld.add(Withheld.TEXT)
        return shorter

    def _is_printed(self, entry: Entry, keys: Set[str]) -> bool:
        """By itself, or as part of an item that is made from two."""
        return entry.key in keys or any(entry.key in Key.of(key).made_of for key in keys)

    def _keeps_its_line(self, entry: Entry) -> bool:
        """What the character can do keeps its line even where a full page cuts it. Story keeps only what is printed."""
        if entry not in self.visibility.shown or entry.key in self._character.build.sheet.hidden:
            return False
        if entry in self._in_use or entry.kind in CORE_KINDS or self._is_printed(entry, self._printed.whole):
            return True
        return entry.kind in _WITH_A_LINE and not (entry.kind == Kind.ITEM and entry.display)

    def _known(self, data: Json, schema: str) -> Json:
        known: Json = schemas.known_fields(data, schemas.load(schema))
        if known != {name: value for name, value in data.items() if name not in _OUR_OWN_MARKS}:
            self.withheld.add(Withheld.FIELDS)
        return known


def _without_unprinted_story(character: Character, printed: Printed) -> Build:
    """Details, written answers, scars and the player's own lines, as far as they are printed."""
    build = character.build
    details: dict[str, Any] = {}
    for name in (part.name for part in fields(Details) if part.name not in ("player", "unknown")):
        text = getattr(build.details, name)
        is_whole = name in printed.whole or name in printed.in_full or not text.strip()
        details[name] = text if is_whole else printed.words.get(name, "")

    def is_answer_printed(choice_key: str, answer: str) -> bool:
        choice = character.choice(choice_key)
        picks = [pick for pick in choice.picks if pick.kind in (Kind.TALENT, Kind.SPELL)] if choice else []
        return any(pick.key in printed.in_full or answer in printed.words.get(pick.key, "") for pick in picks)

    def has_a_row(key: str) -> bool:
        return key in printed.words and key not in build.sheet.hidden

    sheet = replace(
        build.sheet,
        lines={key: line for key, line in build.sheet.lines.items() if has_a_row(key)},
        gists={key: gist for key, gist in build.sheet.gists.items() if has_a_row(Key.of(key).entry)},
    )
    return replace(
        build,
        details=replace(build.details, **details),
        notes={key: answer for key, answer in build.notes.items() if is_answer_printed(key, answer)},
        sheet=sheet,
        play=replace(build.play, scars=tuple(scar for scar in build.play.scars if scar in printed.whole)),
    )
