"""Spells: known, in a book, prepared, or given by a feature."""

from __future__ import annotations

from collections import defaultdict

from nimblebuilder.exchange.characters.foundry.actor import Actor, FoundryItem, vocabulary
from nimblebuilder.exchange.characters.foundry.features import Features
from nimblebuilder.exchange.characters.foundry.numbers import raised_ability
from nimblebuilder.exchange.characters.foundry.translate import translate
from nimblebuilder.exchange.characters.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose, Grant
from nimblebuilder.model.words import ACTIVE_MODES, OWN, Kind, Mode
from nimblebuilder.notation.text import fold
from nimblebuilder.rules.records import Choice


def take_spells(actor: Actor, work: Reconstruction, features: Features) -> None:
    # Foundry lists the spells of scrolls and wands too; here they stay with the item.
    items = [item for item in actor.of("spell") if not item.node["flags.dnd5e.cachedfor"]]
    items.sort(key=lambda item: item.casting_mode == "listed")  # of two copies, the castable one is kept
    Spells(actor, work, features, items).take()


class Spells:
    def __init__(self, actor: Actor, work: Reconstruction, features: Features, items: list[FoundryItem]) -> None:
        self._actor, self._work, self._features = actor, work, features
        self._items: dict[Entry, FoundryItem] = {}
        casters = [casting.held.klass for casting in work.character.castings.values() if casting.held.klass]
        for item in items:
            if found := work.find(item.spellings, "spell"):
                self._items.setdefault(found[0], item)
            elif all(item.name != other.name for other in self._items.values()):
                lists = [klass.id for klass in casters if self._class_of(item) in (None, klass.key)]
                self._items[work.invent({**translate(item, work.build.edition), "lists": lists})] = item
        # The highest go first, as they fit the fewest picks and swaps.
        self._items = dict(sorted(self._items.items(), key=lambda pair: -(pair[0].spell.level or 0)))

    def _class_of(self, item: FoundryItem) -> str | None:
        named = fold((item.system["sourceclass"] or item.system["sourceitem"]).text.rpartition(":")[2])
        return next((self._features.entries[k].key for k in self._actor.classes if named in k.spellings), None)

    def _innate(self, item: FoundryItem) -> bool:
        """From an ancestry or a feat, and not from a class."""
        giver = self._actor.by_id.get(item.giver_id)
        return bool(giver and giver.type not in ("class", "subclass") and giver.system["type.value"].word != "class")

    def _may(self, choice: Choice, entry: Entry) -> bool:
        mode = choice.mode or Mode.HAVE
        listed = self._items[entry].casting_mode == "listed"
        return choice.rule.held is None and (mode in (Mode.HAVE, Mode.BOOK) or (mode in ACTIVE_MODES and not listed))

    def _belongs(self, choice: Choice, entry: Entry) -> bool:
        item, klass = self._items[entry], choice.owner.klass
        if self._innate(item) or choice.rule.how.ability is not None:
            return self._may(choice, entry) and self._innate(item) and choice.rule.how.ability is not None
        return self._may(choice, entry) and self._class_of(item) in (None, klass and klass.key)

    def _answer_sources(self) -> None:
        """A feat's list and casting ability show only in the spells that it gave."""
        work = self._work
        given: dict[str, list[Entry]] = defaultdict(list)
        for entry, item in self._items.items():
            if self._innate(item):
                given[item.giver_id].append(entry)
        for entries in given.values():
            item = self._items[entries[0]]
            giver = self._features.giver(item)
            origins = {held.origin for held in work.character.sources(giver)} if giver else set()
            for choice in work.open_choices():
                options = work.character.offers.options(choice) if choice.owner.entry is giver else []
                work.place([o.entry for o in options if self._asks_for(o.entry, entries)][:1])
            named = [e for e in work.find([item.system["ability"].word], "option") if not raised_ability(work, e)]
            work.place(named, among=[choice for choice in work.open_choices() if choice.owner.origin in origins])

    def _answer_lists(self) -> None:
        """So does a choice such as a druid's land, which gives a list of spells that are always prepared."""
        work = self._work
        always = {entry.id for entry, item in self._items.items() if item.casting_mode == "always"}
        for choice in work.open_choices() if always else ():
            level = work.character.class_level(choice.owner)
            for option in work.character.offers.options(choice) if not choice.rule.for_spells else ():
                rules = [
                    r
                    for r in work.catalog.rules_of(option.entry, Grant)
                    if r.how.mode == Mode.ALWAYS and r.level <= level
                ]
                given = {ref for rule in rules for ref in rule.entries}
                if option.entry.kind == Kind.OPTION and given and given <= always:
                    work.place([option.entry], among=[choice])
                    break

    def _asks_for(self, option: Entry, spells: list[Entry]) -> bool:
        asked = [rule.options for rule in self._work.catalog.rules_of(option, Choose)]
        return all(any(wanted.matches(spell.tags) for wanted in asked) for spell in spells)

    def take(self) -> None:
        work, items = self._work, self._items
        self._answer_sources()
        self._answer_lists()
        left = list(items)
        for fits in (self._belongs, self._may, self._may):
            left = [entry for entry in left if not work.holds(entry, *ACTIVE_MODES, Mode.BOOK)]
            # What is always prepared takes a pick of the class only if nothing else wants it.
            always = [e for e in left if items[e].casting_mode == "always" and not self._innate(items[e])]
            left = work.place([entry for entry in left if entry not in always], fits) + work.place(always, fits)
            self._features.place_features()  # an invocation may need a spell, and may offer more
        left = [e for e in left if not work.holds(e) and not work.swap_in(e, lambda other: other not in items)]
        ready = [e for e in items if items[e].casting_mode != "listed" and not work.holds(e, *ACTIVE_MODES)]
        always = [entry for entry in ready if items[entry].casting_mode == "always"]
        work.place(always, lambda choice, _: choice.rule.held is not None and choice.mode == Mode.ALWAYS)
        work.place(ready, lambda choice, _: choice.rule.held is not None and choice.mode == Mode.PREPARED)
        for choice in work.open_choices():  # an invocation that works on one cantrip shows as an effect on it
            marked = [
                e for e, t in items.items() if any(choice.owner.entry.name in x["name"].text for x in t.node["effects"])
            ]
            work.place(marked, among=[choice] if choice.mode == Mode.MENTION else [])
        self._keep_the_rest([entry for entry in items if not work.holds(entry, *ACTIVE_MODES)])

    def _keep_the_rest(self, left: list[Entry]) -> None:
        work, items = self._work, self._items
        preparing = [choice for choice in work.character.choices if choice.mode == Mode.PREPARED]
        on_a_list = [
            entry
            for entry in left
            if items[entry].casting_mode == "listed"
            and (work.holds(entry, Mode.BOOK) or any(work.character.offers.offers(c, entry) for c in preparing))
        ]
        by_ability: dict[str, list[Entry]] = defaultdict(list)
        for entry in left:
            if entry not in on_a_list:
                by_ability[self._ability(items[entry])].append(entry)
        for ability, entries in by_ability.items():
            work.keep_extra(entries, f"Other {ability.upper()} spells", "spells", ability=ability)
        for entry, item in items.items():
            if entry.pack != OWN and work.holds(entry):
                work.note_match(item.name, entry)
        if skipped := sum(not work.holds(entry) for entry in on_a_list):
            work.report.notes.append(f"Unprepared spells that stay on the class's list, to prepare later: {skipped}.")

    def _ability(self, item: FoundryItem) -> str:
        castings, known = self._work.character.castings.values(), list[str](vocabulary()["abilities"])
        own = [c.ability for c in castings if c.held.klass and c.held.klass.key == self._class_of(item)]
        usual = self._actor.system["attributes.spellcasting"].word
        found = (item.system["ability"].word, *own, usual, *(casting.ability for casting in castings))
        return next(
            (ability for ability in found if ability in known), max(known[3:], key=self._actor.scores.__getitem__)
        )
