"""Spells: known, in a book, prepared, or given by a feature."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from nimblebuilder.entries.names import bare, without_namesake
from nimblebuilder.entries.rules import PLAIN_TERMS, GrantDraft, RewordDraft, Terms
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.foreign.character import Foreign, ForeignClass, ForeignSpell, Readiness
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction, comes_from
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import ACTIVE_MODES, OWN, Kind, Mode
from nimblebuilder.rules.records import Choice, Held

_READY = (Readiness.ALWAYS, Readiness.PREPARED)


def _lists_of(choice: Choice) -> list[str]:
    return [tag for term in choice.rule.options.terms for tag in term.split("|") if tag.endswith("-spell")][:1]


class SpellMatcher:
    """Finds a place in the build for each of the file's spells."""

    def __init__(self, work: Reconstruction) -> None:
        self._work = work
        # Of two copies, the one that can be cast, or that says how often, is kept.
        spells = sorted(work.foreign.spells, key=lambda spell: (spell.readiness not in _READY, not spell.uses))
        invented: dict[str, Entry] = {}
        for spell in spells:
            name = bare(spell.name)
            spellings = [spell.name, name, *spell.other_names, without_namesake(name)]
            found = work.names.by_id(spell, Kind.SPELL) or work.names.find(spellings, Kind.SPELL)
            if not found and name not in invented:
                invented[name] = work.invent(work.inventor.spell(spell, self._class_lists(spell)))
            work.entries[spell] = found[0] if found else invented[name]
        by_source: dict[tuple[Entry, Foreign | None], ForeignSpell] = {}
        for spell in spells:
            by_source.setdefault((work.entries[spell], spell.giver), spell)
        # The highest go first, as they fit the fewest picks and swaps.
        self._spells = sorted(by_source.values(), key=lambda spell: -(work.entries[spell].spell.level or 0))

    def _class_lists(self, spell: ForeignSpell) -> list[str]:
        klass = self._class_of(spell)
        asked = [
            c
            for c in self._work.character.choices
            if c.owner.klass and (klass is None or c.owner.klass.key == klass.key)
        ]
        return [*dict.fromkeys(tag.removesuffix("-spell") for choice in asked for tag in _lists_of(choice))]

    def _class_of(self, spell: ForeignSpell) -> Entry | None:
        foreign = self._work.foreign
        theirs = (klass for klass in foreign.classes if {klass, klass.subclass} & {*spell.givers})
        return next((self._work.entries[klass] for klass in theirs), None)

    def _is_given(self, spell: ForeignSpell) -> bool:
        """By a feature, and not as one of a class's own picks."""
        return spell.readiness == Readiness.ALWAYS or not (spell.giver is None or isinstance(spell.giver, ForeignClass))

    def _holdings(self, spell: ForeignSpell, *modes: Mode) -> list[Held]:
        """A wand that casts it does not stand in for a spell that was learned."""
        is_learned = isinstance(spell.giver, ForeignClass) or not self._is_given(spell)
        return [
            held
            for held in self._work.character.sources(self._work.entries[spell])
            if (not modes or held.mode in modes) and not (is_learned and held.how.charges is not None)
        ]

    def _is_had(self, spell: ForeignSpell) -> bool:
        """From the source that the file names. One spell can come from two."""
        work, entry = self._work, self._work.entries[spell]
        sources = [held for held in self._holdings(spell) if held.mode != Mode.MENTION]
        giver, klass = next(iter(work.sources_of(spell)), None), self._class_of(spell)
        if giver is None or not entry.spell.level:
            return bool(sources)
        if self._is_given(spell):
            return any(held.choice is None or comes_from(held, giver) for held in sources)
        return any(held.klass and klass and held.klass.key == klass.key and not held.how.ability for held in sources)

    def _waiting(self) -> list[ForeignSpell]:
        return [spell for spell in self._spells if not self._is_had(spell)]

    def _place(self, spells: list[ForeignSpell], fits: Callable[[Choice, ForeignSpell], bool]) -> None:
        by_entry = {self._work.entries[spell]: spell for spell in reversed(spells)}
        self._work.place([*reversed(by_entry)], lambda choice, entry: fits(choice, by_entry[entry]))

    @staticmethod
    def _teaches(choice: Choice, spell: ForeignSpell) -> bool:
        mode = choice.mode or Mode.HAVE
        return choice.rule.held is None and (
            mode in (Mode.HAVE, Mode.BOOK) or (mode == Mode.ALWAYS and spell.readiness in _READY)
        )

    def _is_classes_own(self, choice: Choice, spell: ForeignSpell) -> bool:
        klass, asker = self._class_of(spell), choice.owner.klass
        return bool(asker and choice.rule.how.ability is None and (klass is None or klass.key == asker.key))

    def _is_givers_own(self, choice: Choice, spell: ForeignSpell) -> bool:
        giver = next(iter(self._work.sources_of(spell)), None)
        if giver is None:
            return choice.rule.how.ability is not None
        return giver.kind != Kind.CLASS and comes_from(choice.owner, giver)

    def place(self) -> None:
        work, before = self._work, self._work.build
        given = [spell for spell in self._waiting() if self._is_given(spell)]
        self._place(given, lambda choice, spell: self._teaches(choice, spell) and self._is_givers_own(choice, spell))
        for spell in given:
            giver = next(iter(work.sources_of(spell)), None)
            if giver and giver.pack == OWN and giver.kind != Kind.CLASS:
                work.add_rule(giver, self._grant(spell))
        if work.build is before:
            own = [spell for spell in self._waiting() if not self._is_given(spell)]
            self._place(own, lambda choice, spell: self._teaches(choice, spell) and self._is_classes_own(choice, spell))

    def _grant(self, spell: ForeignSpell) -> GrantDraft:
        """Through its class's casting if that is how it is cast, or else with an ability of its own."""
        entry, klass = self._work.entries[spell], self._class_of(spell)
        terms = Terms(uses=spell.uses, per=spell.per, note="without a slot") if spell.uses else PLAIN_TERMS
        castings = self._work.character.castings.values()
        casting = next((c for c in castings if c.held.klass and klass and c.held.klass.key == klass.key), None)
        if casting and spell.ability in ("", casting.ability):
            return GrantDraft(
                [entry.key], replace(terms, casting=casting.id, mode=Mode.ALWAYS if entry.spell.level else "")
            )
        return GrantDraft([entry.key], replace(terms, ability=self._ability(spell)))

    def prepare(self) -> None:
        """Where the file does not say what is prepared, all are if they can be."""
        work = self._work
        for choice in (choice for choice in work.open_choices() if choice.mode in (Mode.PREPARED, Mode.ALWAYS)):
            theirs = [
                spell
                for spell in self._spells
                if self._is_classes_own(choice, spell) and work.entries[spell].spell.level
            ]
            if choice.mode == Mode.ALWAYS:
                wanted = [spell for spell in theirs if spell.readiness == Readiness.ALWAYS and choice.rule.held]
            else:
                unready = [
                    spell for spell in theirs if not any(_is_ready(held, choice) for held in self._holdings(spell))
                ]
                unsaid = [spell for spell in unready if spell.readiness == Readiness.UNSAID]
                wanted = [spell for spell in unready if spell.readiness == Readiness.PREPARED]
                wanted += unsaid if len(unsaid) <= choice.open else []
            work.place([*dict.fromkeys(work.entries[spell] for spell in wanted)], among=[choice])

    def place_anywhere(self) -> None:
        """What is left may be on its list by a feature that no pack has, wrongly credited, or swapped in."""
        work, before = self._work, self._work.build
        for spell in self._waiting():
            self._put_on_list(spell)
        if work.build is before:
            theirs = [spell for spell in self._waiting() if isinstance(spell.giver, ForeignClass)]
            self._place(
                theirs, lambda choice, spell: self._teaches(choice, spell) and self._is_classes_own(choice, spell)
            )
        unheld = [spell for spell in self._waiting() if not self._holdings(spell)]
        if work.build is before:
            self._place(unheld, self._teaches)
        listed = {work.entries[spell] for spell in self._spells}
        if work.build is before:
            for spell in unheld:
                if not self._is_given(spell):
                    work.swap_in(work.entries[spell], lambda other: other not in listed)

    def _put_on_list(self, spell: ForeignSpell) -> None:
        """If a pick of its giver's is open and wants nothing else of it. A spell that we lack may have no school."""
        work, entry = self._work, self._work.entries[spell]
        is_theirs = self._is_givers_own if self._is_given(spell) else self._is_classes_own
        for choice in work.open_choices():
            may_take = self._teaches(choice, spell) or (spell.readiness == Readiness.PREPARED and not choice.rule.held)
            if choice.optional or not (choice.rule.for_spells and may_take and is_theirs(choice, spell)):
                continue
            tags = _lists_of(choice)
            if entry.pack == OWN and not entry.spell.school:
                tags += [
                    school
                    for term in choice.rule.options.terms
                    for school in term.split("|")[:1]
                    if school in words().schools
                ]
            if not work.character.offers.offers(choice, entry) and choice.rule.options.matches({*entry.tags, *tags}):
                work.add_rule(None, RewordDraft(tags=tags, applies_to=[entry.key]))
                return

    def keep_the_rest(self) -> None:
        """Add each spell that no choice took as an extra, unless it only waits to be prepared."""
        work = self._work
        preparing = [choice for choice in work.character.choices if choice.mode == Mode.PREPARED]
        by_ability: dict[str, list[Entry]] = defaultdict(list)
        unprepared = set()
        for spell in self._spells:
            entry = work.entries[spell]
            if self._holdings(spell, *ACTIVE_MODES):
                pass
            elif spell.readiness not in _READY and (
                work.holds(entry, Mode.BOOK)
                or any(not c.rule.held and self._is_classes_own(c, spell) for c in preparing)
            ):
                unprepared.add(entry)
            elif spell.uses or (self._is_given(spell) and self._class_of(spell)):
                work.add_rule(None, self._grant(spell))
            else:
                by_ability[self._ability(spell)].append(entry)
        for ability, entries in by_ability.items():
            work.keep_extra(entries, f"Other {ability.upper()} spells", "spells", terms=Terms(ability=ability))
        for spell in self._spells:
            if (entry := work.entries[spell]).pack != OWN and work.holds(entry):
                work.note_match(entry.name if spell.pack_id else spell.name, entry)
        if skipped := sum(not work.holds(entry) for entry in unprepared):
            work.report.notes.append(
                f"Spells that the file lists but has not prepared ({skipped}) can be prepared under Spells."
            )
        if any(s.readiness == Readiness.UNSAID for s in self._spells) and any(choice.open for choice in preparing):
            work.report.notes.append("The file doesn't say which spells are prepared. Pick today's under Spells.")

    def _ability(self, spell: ForeignSpell) -> str:
        work, klass = self._work, self._class_of(spell)
        castings = work.character.castings.values()
        own = [c.ability for c in castings if klass and c.held.klass and c.held.klass.key == klass.key]
        siblings = [other.ability for other in self._spells if spell.giver and other.giver is spell.giver]
        found = (
            spell.ability,
            *siblings,
            *own,
            *(k.casting_ability for k in work.foreign.classes),
            *(c.ability for c in castings),
        )
        return next(filter(None, found), max(words().mental_abilities, key=work.foreign.scores.__getitem__))


def _is_ready(held: Held, choice: Choice) -> bool:
    return held.mode in ACTIVE_MODES and held.klass is choice.owner.klass and not held.how.ability and not held.how.note
