"""The sentences of an entry that should change the character's own numbers, and do not."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from nimblebuilder.booktext.claims import Claim, claims_in
from nimblebuilder.booktext.topics import ABOUT_USING, Topic, stated_by
from nimblebuilder.entries.rules import ActionDraft, ShowDraft, rules_of_entry
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.mechanics import as_compared, has_words
from nimblebuilder.packs.loading.stamps import IMPORTED

_ROLLED = ("rules", "damage", "heal", "upcast", "weapon")  # the fields in which dice do something
_ON_THE_GIVER = {Topic.SCORES, Topic.SPEED, Topic.OTHER_SPEEDS, Topic.SENSES, Topic.RESISTANCE, Topic.IMMUNITY}
_IN_A_CHARACTERS_FILE = {Topic.SCORES, Topic.TRAINING, Topic.SPELLS}  # as they stand, and apart from the feature


class Kin(Struct, frozen=True):
    """The entries whose rules may see to an entry's text: what it gives, what gives it, and what it starts."""

    parts: tuple[Entry, ...] = ()
    givers: tuple[Entry, ...] = ()
    effects: tuple[Entry, ...] = ()


class _Covered(Struct, frozen=True):
    """What some rules see to, always and for a while. `rolled` is their JSON, to look for dice in."""

    always: set[Topic]
    briefly: set[Topic]
    rolled: str

    def lacks(self, claim: Claim) -> frozenset[Topic]:
        topics = claim.topics - self.briefly - (self.always & ABOUT_USING if claim.is_brief else self.always)
        if Topic.DICE not in claim.topics:
            return topics
        has_them = "d{" in self.rolled or all(re.search(rf"d{sides}\b", self.rolled) for sides in claim.dice)
        return topics - {Topic.DICE} if has_them else topics | {Topic.DICE}


@lru_cache(maxsize=2000)
def unapplied_in(entry: Entry, kin: Kin, catalog: Catalog) -> tuple[str, ...]:
    """For an entry that is not built in. Our mechanics know what they leave; other text is held to its rules."""
    if entry.kind not in (Kind.TALENT, Kind.SPELL, Kind.ITEM):
        return ()
    text, woken = entry.description or entry.summary, entry.woken
    if woken and not (woken.left or woken.relies_on):
        return ()
    covered = _covered(entry, kin, catalog)
    lacking = {claim.text: covered.lacks(claim) for claim in claims_in(text)}
    if woken is None:
        return tuple(sentence for sentence, topics in lacking.items() if topics)
    every = [sentence.lstrip("•-– ") for sentence in sentences(text)]
    left = {next((each for each in every if has_words(as_compared(each), words)), text) for words in woken.left}
    unmet = {each for each, topics in lacking.items() if not (topics - covered.always).isdisjoint(woken.relies_on)}
    return tuple(each for each in dict.fromkeys([*every, text]) if each in left or each in unmet)


def topics_of(entries: Iterable[Entry], catalog: Catalog, is_brief: bool = False) -> set[Topic]:
    """What their rules are about: those that always hold, or else those that hold while switched on."""
    rules = (rule for entry in entries for rule in rules_of_entry(entry) if bool(rule.during) == is_brief)
    return stated_by(rules, catalog)


def _covered(entry: Entry, kin: Kin, catalog: Catalog) -> _Covered:
    own = (entry, *kin.parts)
    rolled = json.dumps([each.source.get(name) for each in (*own, *kin.effects) for name in _ROLLED])
    always = topics_of(own, catalog) | (topics_of(kin.givers, catalog) & (_ON_THE_GIVER | _IN_A_CHARACTERS_FILE))
    if entry.pack == OWN and (IMPORTED in entry.source or entry.description):
        always |= _IN_A_CHARACTERS_FILE
    if any(each.kind == Kind.SPELL for each in kin.parts) or Topic.FREE_CASTS in always:
        always |= {Topic.SPELLS, Topic.USES}
    if re.search(r"step\(|cantrip_dice|_level", rolled) or entry.spell.upcast:
        always.add(Topic.GROWTH)
    if Topic.GROWTH in always and (entry.spell.damage or entry.spell.heal):
        always |= {Topic.ATTACKS, Topic.OTHER_BONUS}  # "the damage increases by"
    if entry.spell.heal:
        always.add(Topic.HEALING)
    briefly = topics_of(own, catalog, is_brief=True) | topics_of(kin.effects, catalog)
    used = (rule for rule in rules_of_entry(entry) if isinstance(rule, ActionDraft | ShowDraft))
    briefly |= stated_by(used, catalog)
    return _Covered(always, briefly | (always if entry.kind == Kind.SPELL else set()), rolled)
