"""Join a fresh export to a character: the file's changes come in, and what was done here stays."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from nimblebuilder.builds.build import Build, ItemLine
from nimblebuilder.editing.renaming import Rename, renamed
from nimblebuilder.entries.names import gist, without_book
from nimblebuilder.exchange.foreign.character import number_in
from nimblebuilder.exchange.updating import wording
from nimblebuilder.exchange.updating.facts import (
    Fact,
    Facts,
    Sort,
    Value,
    facts_of,
    from_said,
    short_digest,
    with_detail,
    with_fact,
    with_keys_changed,
)
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import OWN
from nimblebuilder.packs.loading.stamps import IMPORTED, edits_to
from nimblebuilder.packs.loading.syntax import references_in
from nimblebuilder.rules import Character, resolve

_NOT_ASKED = (Sort.PLAY, Sort.ITEM_USE)  # where both have changed these, they stay as they are here
_ONE_LINE = ("player", "alignment")  # the other details are joined line by line
_ENTRY_KEY = re.compile(r"[\w-]+:[\w-]+")


@dataclass(frozen=True)
class Clash:
    """Something that has been changed both here and in the file. `here` and `there` say what each has made of it.

    `both` says what the two changes come to together, where they can be added up.
    """

    about: str
    here: str
    there: str
    facts: tuple[Fact, ...]
    both: str = ""

    def __str__(self) -> str:
        return f"{self.about}: {self.here} here, and {self.there} in the file."


class Update:
    """What a fresh export would do to a character. `fresh` is that export, imported under the character's rules."""

    def __init__(self, character: Character, fresh: Character) -> None:
        self.character, self.fresh = character, fresh
        said = _last_said(character.build)
        rename = _following_matches(character, fresh, said)
        self._ours = _renamed(character.build, rename, said)
        self._said = with_keys_changed(said, rename)
        self._here, self._there = facts_of(self._ours), facts_of(fresh.build)
        self._coming: list[Fact] = []
        self._joined: list[Fact] = []
        self.clashes: list[Clash] = []
        self._sort_out()

    def merged(self, taken: Collection[Clash] = (), added: Collection[Clash] = ()) -> Character:
        """The character after the update. A clash stays as it is here, unless it is `taken` or `added` up."""
        build, theirs = self._ours, self.fresh.build
        facts = [*self._coming, *(fact for clash in taken for fact in clash.facts)]
        for fact in sorted(facts, key=lambda each: list(Sort).index(each.sort)):
            build = with_fact(build, fact, theirs)
        for fact in self._joined:
            build = self._with_both(build, fact)
        for fact in (fact for clash in added for fact in clash.facts):
            build = build.with_coins(fact.key, build.coins.get(fact.key, 0) + self._gain(fact))
        build = _with_what_it_names(build, [*theirs.invented, *self._ours.invented])
        source = theirs.source
        if self._said == self._there and not self._ours.source.report:
            source = replace(source, report=None)  # it was dismissed, and there is nothing new to tell
        build = replace(build, id=theirs.id, source=source, left_blank={**build.left_blank, **theirs.left_blank})
        return resolve(build, self.character.library)

    @property
    def seems_older(self) -> bool:
        """Whether the file has fewer levels than it had last time."""
        said, _, there = self._values(Fact(Sort.LEVELS))
        return len(there) < len(said)

    def _values(self, fact: Fact) -> tuple[Value, Value, Value]:
        """What the file said last time, and what is here and in the file now."""
        return self._said.get(fact, ()), self._here.get(fact, ()), self._there.get(fact, ())

    def _sort_out(self) -> None:
        clashing = []
        for fact in dict.fromkeys([*self._there, *self._here]):
            said, here, there = self._values(fact)
            if there in (said, here):
                continue
            if here == said or (fact.sort == Sort.LEVELS and there[: len(here)] == here):
                self._coming.append(fact)
            elif self._can_be_joined(fact):
                self._joined.append(fact)
            elif fact.sort not in _NOT_ASKED and not (fact.sort == Sort.LEVELS and self._is_ahead_of_the_file()):
                clashing.append(fact)
        ours = resolve(self._ours, self.character.library)
        for fact in clashing:
            facts = [fact, *self._scores_behind(fact)]
            self._ask(*wording.both_sides(fact, ours, self.fresh), facts, self._added_up(fact, ours))
        self._ask_what_is_worn(ours)

    def _is_ahead_of_the_file(self) -> bool:
        """The file has gained levels, and the character has taken those and more."""
        said, here, there = self._values(Fact(Sort.LEVELS))
        return here[: len(there)] == there and len(there) > len(said)

    def _gain(self, fact: Fact) -> int:
        """How many more of a coin the file has than it had."""
        said, _, there = (number_in("".join(value)) or 0 for value in self._values(fact))
        return there - said

    def _added_up(self, fact: Fact, ours: Character) -> str:
        if fact.sort != Sort.COINS or self.character.build.source.said is None:
            return ""
        total = ours.stats.get(fact.key) + self._gain(fact)
        return f"{total:,}, which is mine and the file's {self._gain(fact):+,}" if total >= 0 else ""

    def _ask(self, about: str, here: str, there: str, facts: list[Fact], both: str = "") -> None:
        self._coming = [fact for fact in self._coming if fact not in facts]
        self.clashes.append(Clash(about, here, there, tuple(facts), both))

    def _scores_behind(self, fact: Fact) -> list[Fact]:
        """A file's base scores are what is left of its totals after its own increases, so they go with those."""
        choice = self.fresh.choice(fact.key) if fact.sort == Sort.CHOICE else None
        if choice and (choice.rule.for_any_feat or choice.step == self.fresh.variant.step_of(StepPage.ABILITIES)):
            return [other for other in self._coming if other.sort == Sort.SCORE]
        return []

    def _ask_what_is_worn(self, ours: Character) -> None:
        """New armor here, and other new armor in the file, cannot both be on."""
        newly_worn: defaultdict[str, dict[Character, Entry]] = defaultdict(dict)
        for character, facts in ((ours, self._here), (self.fresh, self._there)):
            for item in (item for item in character.items if item.equipped and item.entry.gear.slot):
                fact = Fact(Sort.ITEM_USE, item.entry.key)
                if facts.get(fact) != self._said.get(fact):
                    newly_worn[item.entry.gear.slot][character] = item.entry
        for slot, worn in newly_worn.items():
            if len({entry.key for entry in worn.values()}) > 1:
                uses = [Fact(Sort.ITEM_USE, entry.key) for entry in worn.values()]
                self._ours = _not_wearing(self._ours, worn[self.fresh])
                self._ask(f"{slot.capitalize()} in use", worn[ours].name, worn[self.fresh].name, uses)

    def _can_be_joined(self, fact: Fact) -> bool:
        if fact.sort == Sort.DETAIL:
            return fact.key not in _ONE_LINE
        choice = self.fresh.choice(fact.key) if fact.sort == Sort.CHOICE else None
        return choice is not None and len(self._both_picks(fact)) <= choice.count

    def _both_picks(self, fact: Fact) -> list[str]:
        said, here, there = map(Counter, self._values(fact))
        lost, gained = (said - here) | (said - there), (here - said) | (there - said)
        return [*(said - lost + gained).elements()]

    def _with_both(self, build: Build, fact: Fact) -> Build:
        """With the changes of both sides to one list of picks, or to one text."""
        if fact.sort == Sort.CHOICE:
            return build.with_answers(fact.key, self._both_picks(fact))
        said, here, there = map(set, self._values(fact))
        ours, theirs = (getattr(each.details, fact.key).splitlines() for each in (build, self.fresh.build))
        kept = [line for line in ours if not line or short_digest(line) not in said - there]
        new = [line for line in theirs if short_digest(line) not in said | here]
        return with_detail(build, fact.key, "\n".join([*kept, *new]))


def _last_said(build: Build) -> Facts:
    """A character that does not remember its file still shows which of its inventions came from one."""
    if build.source.said is not None:
        return from_said(build.source.said)
    untouched = (entry for entry in build.invented if IMPORTED in entry.source and not edits_to(entry.source).anything)
    return {Fact(Sort.INVENTED, entry.key): (short_digest(entry.source),) for entry in untouched}


def _following_matches(character: Character, fresh: Character, said: Facts) -> Rename:
    """What was kept as text may now be in a pack. All that was done to it here is then done to the pack's entry."""
    still_invented = {entry.key for entry in fresh.build.invented}
    held = [*(held.entry for held in fresh.holdings), *(item.entry for item in fresh.items)]
    by_name = {(entry.kind, gist(without_book(entry.name))): entry.key for entry in held if entry.pack != OWN}
    new_keys = {
        entry.key: by_name.get((entry.kind, gist(entry.name)), entry.key)
        for entry in character.build.invented
        if entry.key not in still_invented and said.get(Fact(Sort.INVENTED, entry.key)) == (short_digest(entry.source),)
    }
    return lambda text: _ENTRY_KEY.sub(lambda found: new_keys.get(found[0], found[0]), text)


def _renamed(build: Build, rename: Rename, said: Facts) -> Build:
    """The file's own inventions are left as they were, or they would seem to have been edited."""
    changed = renamed(build, rename)
    pairs = zip(build.invented, changed.invented, strict=True)
    return replace(changed, invented=tuple(old if Fact(Sort.INVENTED, old.key) in said else new for old, new in pairs))


def _not_wearing(build: Build, entry: Entry) -> Build:
    return build.with_item(entry.key, replace(build.items.get(entry.key, ItemLine()), equipped=0))


def _with_what_it_names(build: Build, inventions: list[Entry]) -> Build:
    """One side may have dropped an invention that the other still uses. Of two with one id, the later is used."""
    by_id = {entry.id: entry for entry in inventions}
    while True:
        named = {*build.references, *(ref for entry in build.invented for ref in references_in(entry))}
        had = {entry.id for entry in build.invented}
        lacking = [entry for entry in by_id.values() if entry.id not in had and entry.key in named]
        if not lacking:
            return build
        build = replace(build, invented=(*build.invented, *lacking))
