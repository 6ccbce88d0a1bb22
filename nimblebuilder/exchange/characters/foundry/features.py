"""Classes, ancestry, background, subclasses and features."""

from __future__ import annotations

from nimblebuilder.exchange.characters.foundry.actor import GEAR, Actor, FoundryItem, vocabulary
from nimblebuilder.exchange.characters.foundry.translate import translate
from nimblebuilder.exchange.characters.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Grant
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import OWN, Kind, Tag
from nimblebuilder.notation.text import fold

_READ = ("class", "subclass", "race", "background", "feat", "spell", *GEAR)
_FEATURE_KINDS = ("talent", "option", "ancestry", "subclass")


class Features:
    """`entries` holds what each item has turned out to be."""

    def __init__(self, actor: Actor, work: Reconstruction) -> None:
        self._actor, self._work = actor, work
        self.entries: dict[FoundryItem, Entry] = {}
        self._waiting = actor.of("feat")

    def giver(self, item: FoundryItem) -> Entry | None:
        given_by = self._actor.by_id.get(item.giver_id)
        return self.entries.get(given_by) if given_by else None

    def _settle(self, item: FoundryItem, entry: Entry) -> Entry:
        self.entries[item] = entry
        if entry.pack != OWN:
            self._work.note_match(item.name, entry)
        return entry

    def _invent(self, item: FoundryItem, **more: str) -> Entry:
        return self._settle(item, self._work.invent({**translate(item, self._work.build.edition), **more}))

    def take_origins(self) -> None:
        work, actor = self._work, self._actor
        for item in actor.classes:
            found = work.find(item.spellings, "class")
            klass = self._settle(item, found[0]) if found else self._invent(item)
            work.build = work.build.with_levels(*[klass.key] * item.levels)
        for kind, items in (("ancestry", actor.of("race")), ("background", actor.of("background"))):
            for item in items[:1]:
                self._take_origin(item, kind)
        for item in actor.of("subclass"):
            self._take_subclass(item)
        # Their gear and coins come from the file, so no starting kit is wanted.
        work.place([entry for ref in vocabulary()["instead_of_kit"] if (entry := work.catalog.get(ref))])

    def _take_origin(self, item: FoundryItem, kind: str) -> None:
        work = self._work
        found = [e for e in work.find(item.spellings, kind, "option") if e.kind == kind or e.title]
        entry = self._settle(item, found[0]) if found else self._invent(item)
        if parent := work.catalog.get(entry.parent, entry.pack):
            work.place([parent])
        work.place([entry], legal=False)

    def _take_subclass(self, item: FoundryItem) -> None:
        work, classes = self._work, self._actor.classes
        owner = next((k for k in classes if fold(item.system["classidentifier"].text) in k.spellings), None)
        klass = self.entries.get(owner or next(iter(classes), item))
        ours = [e for e in work.find(item.spellings, "subclass") if work.catalog.get(e.parent, e.pack) is klass]
        entry = self._settle(item, ours[0]) if ours else self._invent(item, **({"parent": klass.key} if klass else {}))
        if work.place([entry], legal=False):
            work.add_rule(klass if klass and klass.pack == OWN else None, {"grant": entry.key})

    def _candidates(self, item: FoundryItem) -> list[Entry]:
        """A feat called Lucky is not the halfling's trait of that name."""
        found = self._work.find(item.spellings, *_FEATURE_KINDS)
        return [entry for entry in found if "feat" not in item.tags or Tag.FEAT in entry.tags]

    def _given(self, item: FoundryItem) -> Entry | None:
        """What the character has already that is this feature, perhaps with its class or list in the name too."""
        holdings, words = self._work.character.holdings, set(fold(item.name).split("-"))
        held = [h.entry for h in holdings if h.entry.kind in _FEATURE_KINDS and h.entry.pack != OWN]
        found = [entry for entry in self._candidates(item) if entry in held and not entry.repeatable]
        giver = self.giver(item)
        theirs = [h.entry for h in holdings if giver and giver in (h.giver, h.origin) and h.entry in held]
        found += [entry for entry in theirs if entry.kind == Kind.TALENT and words <= set(fold(entry.name).split("-"))]
        return next((entry for entry in found if not (entry.repeatable and entry in self.entries.values())), None)

    def _place(self, item: FoundryItem, entries: list[Entry], legal: bool = True) -> Entry | None:
        """At the level that the file names, if that is open."""
        work = self._work
        for entry in entries:
            at_level = work.asked_by(self.giver(item), self._actor.level_of(item))
            if not work.place(work.place([entry], among=at_level, legal=legal), legal=legal):
                return entry
        return None

    def _implied(self, item: FoundryItem) -> list[Entry]:
        """The options that would give this feature, such as the lineage that it belongs to."""
        work, wanted = self._work, {entry.id for entry in self._candidates(item)}
        return [
            option.entry
            for choice in (work.open_choices() if wanted else ())
            if not choice.rule.for_spells and choice.owner.parent
            for option in work.character.offers.options(choice)
            if any(wanted & {*rule.entries} for rule in work.catalog.rules_of(option.entry, Grant))
        ]

    def place_features(self) -> None:
        """One pick can open or allow another, so go round until nothing more fits. Late ones are the hardest to fit."""
        while True:
            before = len(self._waiting)
            for item in sorted(self._waiting, key=lambda t: -t.system["prerequisites.level"].number):
                given = self._given(item)
                options = [
                    e for e in self._candidates(item) if not (given and e.spellings & {*item.spellings[:1], given.id})
                ]
                if entry := self._place(item, options) or given or self._place(item, self._implied(item)):
                    self._settle(item, entry)
                    self._waiting.remove(item)
            if len(self._waiting) == before:
                return

    def _covered(self, item: FoundryItem) -> bool:
        """A heading such as "Divine Domain", or an SRD feature that our pack words as part of another."""
        character, giver = self._work.character, self.giver(item)
        labels = [fold(choice.label) for choice in character.choices] + [fold(use.name) for use in character.uses]
        in_srd = "cc-by" in item.system["source.license"].word and giver is not None and giver.pack != OWN
        return not item.tags and (in_srd or any(word in labels for word in item.spellings))

    def keep_the_rest(self) -> None:
        work, extras = self._work, []
        self.place_features()
        for item in self._waiting:
            ours = [e for e in self._candidates(item) if e.kind == Kind.TALENT]
            ours = [e for e in ours if e.tags & {"feat", *item.tags} or e.id in vocabulary()["same_everywhere"]]
            if not ours and self._covered(item):
                work.report.matched.append(item.name)
                continue
            entry, giver = self._settle(item, ours[0]) if ours else self._invent(item), self.giver(item)
            if work.swap_in(entry, lambda other: not work.holds(other)) or self._place(item, [entry], legal=False):
                continue
            if giver and giver.pack == OWN:
                level = self._actor.level_of(item)
                work.add_rule(giver, {**({"level": level} if level > 1 else {}), "grant": entry.key})
            else:
                extras.append(entry)
        for item in self._actor.items:
            if item.type not in _READ:  # such as a bastion's facility
                extras.append(self._invent(item, kind="talent"))
        work.keep_extra(extras, "Other features", work.character.variant.step_of(StepPage.CLASS))
