"""Features, feats and options: given by what the character has, answering a choice, or kept beside all choices."""

from __future__ import annotations

import re
from difflib import get_close_matches
from itertools import chain

from nimblebuilder.entries.names import bare, gist, in_our_words, keys_of, without_book, words_in
from nimblebuilder.entries.rules import ActionDraft, GrantDraft, RewordDraft
from nimblebuilder.exchange.foreign.character import Foreign, ForeignClass
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.headings import is_ability
from nimblebuilder.exchange.reconcile.names import text_likeness
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.exchange.reconcile.scores import raises_only
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Grant
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import OWN, Kind, Mode, Tag
from nimblebuilder.notation.text import squashed
from nimblebuilder.rules.records import Choice

_ALMOST = 0.9
_KINDS = (Kind.TALENT, Kind.OPTION, Kind.ANCESTRY, Kind.SUBCLASS)


def _parts(feature: Foreign) -> tuple[str, str]:
    """ "Metamagic: Quickened Spell" is a heading and a name."""
    head, *rest = re.split(r": | - ", feature.name, maxsplit=1)
    return (head, rest[0]) if rest else ("", head)


def _spellings(feature: Foreign) -> list[str]:
    own = feature.name if is_ability(_parts(feature)[1]) else _parts(feature)[1]
    return list(dict.fromkeys([feature.name, bare(feature.name), own, bare(own), in_our_words(own)]))


def is_any_feat(choice: Choice) -> bool:
    return choice.rule.for_any_feat


class FeatureMatcher:
    """Finds a place in the build for each of the file's features."""

    def __init__(self, work: Reconstruction) -> None:
        self._work = work
        self._waiting = [*work.foreign.features]
        self._candidates = {feature: self._find(feature) for feature in self._waiting}
        self._answered_under: dict[Foreign, Entry] = {}

    def _find(self, feature: Foreign) -> list[Entry]:
        """A feat called Lucky is not the halfling's trait of that name, nor the other way round."""
        names, is_feat = self._work.names, Tag.FEAT in feature.tags
        is_trait = feature.giver is not None and feature.giver is self._work.foreign.ancestry and not is_feat
        if feature.is_the_players or (is_ability(feature.name) and not feature.pack_id):
            return []
        spellings = [*_spellings(feature), *([] if _parts(feature)[0] else feature.other_names)]
        found = [*names.by_id(feature, *_KINDS), *names.find(spellings, *_KINDS)]
        if is_feat:
            feats = [entry for entry in found if Tag.FEAT in entry.tags and not names.is_other_printing(feature, entry)]
            if len(feats) > 1 and feature.text and not feature.pack_id:
                feats.sort(key=lambda entry: (bool(entry.book), -text_likeness(feature, entry)))
            return sorted(feats, key=lambda entry: names.editions_differ(feature, entry))
        return [entry for entry in found if not (is_trait and Tag.FEAT in entry.tags)]

    def _settle(self, feature: Foreign, entry: Entry) -> None:
        self._waiting.remove(feature)
        self._work.settle(feature, entry)

    def _held(self, feature: Foreign) -> Entry | None:
        """What the character has already that is this feature. A feat that may be repeated is claimed once."""
        work, names = self._work, {*map(gist, _spellings(feature))}
        held = [each.entry for each in work.character.holdings if each.entry.kind in _KINDS]
        if Tag.FEAT in feature.tags:
            named = [entry for entry in held if gist(feature.name) in keys_of(entry) and bare(entry.name) != entry.name]
            givers = {source.key for source in work.sources_of(feature)[:1]}
            given = (h.entry for h in work.character.holdings if h.parent and h.parent.entry.key in givers)
            named += [entry for entry in given if gist(bare(entry.name)) == gist(feature.name)]  # in one of its forms
            found = named + [entry for entry in self._candidates[feature] if entry in held]
        elif feature.is_the_players or is_ability(feature.name) or self._adds_its_own_actions(feature):
            return None
        else:
            found = [e for e in held if e.pack != OWN and (e in self._candidates[feature] or names & keys_of(e))]
        claimed = [*work.entries.values()]
        return next((e for e in found if not e.repeatable or claimed.count(e) < held.count(e)), None)

    def _adds_its_own_actions(self, feature: Foreign) -> bool:
        """An invented subclass's feature may share the name of the class's, and offer more ways to use it."""
        is_subclass = feature.giver is not None and any(feature.giver is k.subclass for k in self._work.foreign.classes)
        has_named_actions = any(isinstance(rule, ActionDraft) and rule.name for rule in feature.rules)
        return is_subclass and has_named_actions and all(e.pack == OWN for e in self._work.sources_of(feature)[:1])

    def hide_what_was_given_up(self) -> None:
        """A pack's class still gives a feature that the player swapped for an optional one."""
        work, names = self._work, {*map(gist, self._work.foreign.given_up)}
        listed = {gist(feature.name) for feature in work.foreign.features}
        for talent in [t for t in work.character.talents if gist(t.entry.name) in names - listed]:
            work.add_rule(None, RewordDraft(hide=True, applies_to=[talent.entry.key]))
            work.report.notes.append(f"{talent.name} was swapped for an optional feature, so it is hidden.")

    def _asking_for(self, feature: Foreign, choices: list[Choice]) -> list[Choice]:
        """Those that the file names: by the heading over it, or by the level that gave it."""
        titles = [words_in(name) for name in (_parts(feature)[0], feature.giver.name if feature.giver else "") if name]
        sources = {entry.key for entry in self._work.sources_of(feature)}
        is_title = feature.giver is None or feature.giver in self._work.foreign.features
        by_title = [
            choice
            for choice in choices
            for title in (titles if is_title else titles[:-1])
            if not choice.rule.for_spells
            and (title <= words_in(choice.label) or title == words_in(choice.owner.entry.name))
        ]
        theirs = [choice for choice in choices if choice.owner.entry.key in sources]
        by_level = [c for c in theirs if Tag.FEAT in feature.tags and max(1, c.level) == max(1, feature.level)]
        return by_title or by_level

    def place(self) -> None:
        """Settle each feature that the character now has, or that an open choice offers by name."""
        work = self._work
        for feature in [*self._waiting]:
            if entry := self._held(feature):
                self._settle(feature, entry)
        choices, offers = [c for c in work.open_choices() if not c.rule.for_spells], work.character.offers
        offered = {
            feature: found[0]
            for feature in self._waiting
            if (
                found := [
                    e
                    for e in self._candidates[feature]
                    if any(offers.offers(c, e) and not offers.why_not(c, e) for c in choices)
                ]
            )
        }
        for feature, entry in offered.items():
            named = self._asking_for(feature, choices) if Tag.FEAT in entry.tags else []
            if not work.place([entry], among=named):
                self._settle(feature, entry)
                return
        # A slot for any feat goes last, as most else would fit it.
        left = work.place([*dict.fromkeys(offered.values())], among=sorted(choices, key=is_any_feat))
        for entry in dict.fromkeys(offered.values()):
            if entry not in left:
                self._settle(next(feature for feature in offered if offered[feature] is entry), entry)

    def answer_by_words(self) -> None:
        """A name such as "Wood Elf - Wisdom" answers its giver's choices, and "Telepathic (Wisdom)" its own."""
        work, foreign = self._work, self._work.foreign
        for thing in filter(None, (*foreign.features, foreign.ancestry)):
            if thing in self._answered_under:
                sources = [self._answered_under[thing]]
            elif thing in work.entries:
                sources = [work.entries[thing]] if len(words_in(thing.name)) > 1 else []
            else:
                sources = work.sources_of(thing)[: 1 if is_ability(thing.name) else 3]
            for source in sources:
                for choice in work.asked_under(source):
                    if entry := self._named_in(thing, choice, source):
                        work.pick(choice, entry)
                        self._answered_under[thing] = source
                        if thing in self._waiting:
                            self._settle(thing, entry)
                        return

    def _named_in(self, thing: Foreign, choice: Choice, source: Entry) -> Entry | None:
        is_mention = choice.mode == Mode.MENTION and choice.rule.for_spells and choice.owner.entry.key == source.key
        if (choice.rule.for_spells and not is_mention) or is_any_feat(choice) or choice.count > 1:
            return None
        work, theirs = self._work, words_in(thing.name)
        around = words_in(without_book(choice.owner.entry.name)) | {*vocabulary().filler}
        named: dict[Entry, int] = {}
        for entry in (option.entry for option in work.character.offers.options(choice) if not option.why_not):
            if entry.kind in (*_KINDS, Kind.SPELL) and (source.kind == Kind.TALENT or not raises_only(work, entry)):
                own = [
                    words
                    for key in keys_of(entry)
                    if (words := {*key.split()} - around - {"1", "2"}) and words <= theirs
                ]
                named |= {entry: max(map(len, own))} if own else {}
        return max(named, key=named.__getitem__, default=None)

    def _is_wanted(self, feature: Foreign) -> bool:
        """An open choice offers it, once some prerequisite is met."""
        offers = self._work.character.offers
        return any(offers.offers(c, e) for c in self._work.open_choices() for e in self._candidates[feature])

    def is_awaited(self, choice: Choice) -> bool:
        """Whether a feature that is not yet settled may answer the choice."""
        offers = self._work.character.offers
        return any(
            (not feature.is_answer and self._asking_for(feature, [choice]))
            or any(offers.offers(choice, entry) for entry in self._candidates[feature])
            for feature in self._waiting
        )

    def _stands_alone(self, feature: Foreign) -> Entry | None:
        """A pack's entry that needs no class or ancestry behind it."""
        work, is_feat = self._work, Tag.FEAT in feature.tags
        if not is_feat and any(gist(choice.label) == gist(feature.name) for choice in work.character.choices):
            return None  # it is only the heading of that choice, whatever another book has of the same name
        theirs = (k for k in work.foreign.classes if work.entries[k].pack != OWN and feature.giver in (None, k))
        classes = {word for klass in theirs for word in words_in(klass.name)}
        for entry in (entry for entry in self._candidates[feature] if entry.kind == Kind.TALENT):
            is_optional = entry.book and classes & {*entry.id.split("-")}
            is_option = _parts(feature)[0] or feature.giver in work.foreign.features
            is_shared = is_option and not feature.is_answer and entry.tags & {*vocabulary().shared_options}
            is_same = entry.id in vocabulary().same_everywhere or entry.id == feature.pack_id
            if (
                is_optional
                or is_shared
                or is_same
                or entry.tags & {*feature.tags}
                or (Tag.FEAT in entry.tags and (is_feat or not feature.giver))
            ):
                return entry
        return None

    def adopt(self) -> None:
        """Keep the packs' feats and the like that no choice asks for. What they give then needs no inventing."""
        for feature in [*self._waiting]:
            classes = (giver for giver in feature.givers if isinstance(giver, ForeignClass))
            is_of_an_invented_class = any(self._work.entries[klass].pack == OWN for klass in classes)
            has_waiting_giver = not is_of_an_invented_class and any(g in self._waiting for g in feature.givers)
            if not has_waiting_giver and (entry := self._stands_alone(feature)) and not self._is_wanted(feature):
                self._keep(feature, entry)
                return

    def invent(self) -> None:
        self._invent([feature for feature in self._waiting if not self._is_wanted(feature)])

    def keep_the_rest(self) -> None:
        """What is left broke a prerequisite, or was swapped in at a later level."""
        work = self._work
        for feature in [*self._waiting]:
            for entry in self._candidates[feature]:
                if work.swap_in(entry, lambda other: not work.holds(other)) or not work.place([entry], legal=False):
                    self._settle(feature, entry)
                    return
        self._invent([*self._waiting])

    def _invent(self, features: list[Foreign]) -> None:
        work, character = self._work, self._work.character
        names = [
            *(c.label for c in character.choices),
            *(u.name for u in character.uses),
            *(r.name for r in character.resources),
        ]
        covered = {gist(name) for name in names}
        answers = [feature for feature in features if feature.is_answer]
        for feature in sorted(features, key=lambda each: len([*each.givers])):
            if feature in answers:
                self._waiting.remove(feature)
            elif source := self._part_of(feature, covered):
                self._waiting.remove(feature)
                work.parts[feature] = source
                if source.pack != OWN:
                    work.report.matched.append(feature.name)
            else:
                own = [each.name for each in answers if each.giver is feature and not is_ability(each.name)]
                draft = work.inventor.feature(feature, own)
                if feature.giver and feature.giver in work.foreign.features:
                    if len(feature.name.split()) == 1 or (feature.rules and not feature.text):
                        draft.name = f"{feature.giver.name}: {draft.name}"[:300]  # "Panther" alone would say little
                    if feature.repeats(feature.giver):
                        draft.display = "folded"
                self._keep(feature, work.invent(draft, note=not feature.is_quiet))

    def _part_of(self, feature: Foreign, covered: set[str]) -> Entry | None:
        """The pack's entry that says all that this feature says, under another name or among its actions."""
        work, own = self._work, words_in(bare(_parts(feature)[1]))
        source = next(iter(work.sources_of(feature)), None)
        if Tag.FEAT in feature.tags or feature.is_the_players or (source and source.pack == OWN):
            return None
        if covered & {*map(gist, _spellings(feature))}:
            return source or work.character.variant
        if alike := self._spelt_almost_alike(feature) or self._named_after(feature):
            return alike
        if source is None:
            return None
        is_asked_for = self._asking_for(feature, work.open_choices())
        is_list = feature.name.endswith(" Spells") and source.kind in (Kind.SUBCLASS, Kind.CLASS)
        later = {ref for rule in work.catalog.rules_of(source, Grant) for ref in rule.entries}
        if (
            (Tag.FEAT in source.tags and not is_asked_for)
            or is_list
            or later & {e.id for e in self._candidates[feature]}
        ):
            return source
        held = [each.entry for each in work.character.holdings if each.entry.pack != OWN]
        longer = (entry for entry in held if entry.kind == Kind.TALENT and own <= words_in(entry.name))
        lineage = (e for e in held if e.kind == Kind.ANCESTRY and words_in(e.name) == own - {*vocabulary().filler})
        return next(chain(longer, lineage), None)

    def _named_after(self, feature: Foreign) -> Entry | None:
        """The pack's feature that this one is a button for, such as "Activate Rage", or whose text it repeats."""
        work = self._work
        named = re.fullmatch(vocabulary().part_names, feature.name, re.I)
        whole = next(filter(None, named.groups())) if named else _parts(feature)[0]
        for other, entry in work.entries.items():
            if entry.kind == Kind.TALENT and entry.pack != OWN:
                is_named = bool(whole) and gist(bare(other.name)) == gist(whole)
                if (is_named and named) or ((is_named or other is feature.giver) and feature.repeats(other)):
                    return entry
        return None

    def _spelt_almost_alike(self, feature: Foreign) -> Entry | None:
        """The file, or a book, has a slip in the name of a feature that the character has."""
        held = {squashed(t.entry.name): t.entry for t in self._work.character.talents if t.entry.pack != OWN}
        close = get_close_matches(squashed(bare(feature.name)), held, 1, _ALMOST)
        return held[close[0]] if close and held[close[0]] not in self._work.entries.values() else None

    def _keep(self, feature: Foreign, entry: Entry) -> None:
        """In the choice that the file names, under its giver if that is invented, or else among the other features."""
        work, choices = self._work, self._work.open_choices()
        self._settle(feature, entry)
        source = next(iter(work.sources_of(feature)), None)
        if entry.pack == OWN and not feature.is_quiet:
            asking = [c for c in self._asking_for(feature, choices) if self._takes_features(c)]
            if asking:
                return work.pick(asking[0], entry)
            is_given = source is not None and source.kind != Kind.CLASS and source.pack == OWN
            if not is_given and not work.place([entry], among=sorted(choices, key=is_any_feat)):
                return None
        if entry in work.sources_of(feature):
            return None  # the file has it under itself
        if source and source.pack == OWN:
            work.add_rule(source, GrantDraft([entry.key], level=min(20, feature.level)))
        elif feature.is_quiet or work.character.unmet(entry):
            work.add_rule(None, GrantDraft([entry.key]))
        else:
            work.keep_extra([entry], "Other features", work.character.variant.step_of(StepPage.CLASS))
        return None

    def _takes_features(self, choice: Choice) -> bool:
        options = self._work.catalog.candidates(choice.rule.options)
        return next((entry.kind == Kind.TALENT for entry in options), False) and choice.mode is None
