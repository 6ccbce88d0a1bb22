"""Skills, saves, languages, tools, armor and weapons that the character is trained in."""

from __future__ import annotations

import re

from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.names import bare, gist, in_our_words, keys_of
from nimblebuilder.entries.rules import AS_PROFICIENCY, ModifyDraft, RewordDraft, Terms
from nimblebuilder.exchange.foreign.character import Rank, one_line
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.headings import is_heading
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import OWN, Family, Kind, Mode, Stat, Tag
from nimblebuilder.notation.tags import tags_in
from nimblebuilder.rules.records import Choice

MOST = 150


def _fits(choice: Choice, entry: Entry) -> bool:
    return choice.mode == Mode.PROFICIENCY if choice.mode else entry.kind != Kind.ITEM


class TrainingMatcher:
    """Finds a place in the build for each thing that the character is trained in."""

    def __init__(self, work: Reconstruction) -> None:
        self._work, foreign = work, work.foreign
        self._ranks = {
            self._trained_in(name): rank for name, rank in [*foreign.training.items()][:MOST] if not is_heading(name)
        }
        self._spoken = [*dict.fromkeys(filter(None, map(one_line, foreign.languages)))][:MOST]
        self._mastered = [entry for name in foreign.masteries for entry in work.names.find([name], Kind.ITEM)[:1]]

    def _trained_in(self, name: str) -> Entry:
        work, kinds = self._work, (Kind.SKILL, Kind.ABILITY, Kind.PROFICIENCY, Kind.ITEM)
        endings = ("armor", "tools", "supplies", "utensils", "kit")  # that tools leave off
        for spelling in (name, name.rpartition("(")[2], *(f"{name} {ending}" for ending in endings)):
            for entry in work.names.find([spelling], *kinds):
                if Tag.MAGIC not in entry.tags:
                    return entry
        return work.invent(EntryDraft(Kind.PROFICIENCY, name[0].upper() + name[1:]))

    def _languages(self) -> list[Entry]:
        """A class's own tongue is a feature here."""
        work, found = self._work, []
        features = {
            key for held in work.character.holdings if held.entry.kind == Kind.TALENT for key in keys_of(held.entry)
        }
        for name in (name for name in self._spoken if gist(in_our_words(name)) not in features):
            if known := work.names.find([name, bare(name)], Kind.LANGUAGE):
                found.append(next(filter(work.holds, known), known[0]))
            else:
                found.append(work.invent(EntryDraft(Kind.LANGUAGE, name[0].upper() + name[1:])))
        return found

    def _lacking(self) -> list[Entry]:
        work, languages = self._work, self._languages()
        trained = [entry for entry in self._ranks if not work.character.proficient_with(entry)]
        return trained + [entry for entry in dict.fromkeys(languages) if not work.holds(entry)]

    def _experts(self) -> list[Entry]:
        work = self._work
        return [e for e, rank in self._ranks.items() if rank == Rank.EXPERT and not work.holds(e, Mode.EXPERTISE)]

    def place(self) -> None:
        work = self._work
        work.place(self._lacking(), _fits)
        self._free_a_pick()
        work.place(self._experts(), lambda choice, _: choice.mode == Mode.EXPERTISE)
        unmastered = [entry for entry in self._mastered if not work.holds(entry, Mode.MENTION)]
        work.place(unmastered, lambda choice, _: choice.mode == Mode.MENTION)

    def _free_a_pick(self) -> None:
        """A skill from two sources counts once and gives a free pick, which is how one from no list can be had."""
        work, swapped = self._work, self._work.character.variant.swap_duplicates
        if swapped:
            for sort in tags_in(swapped.terms[0]):
                if any(sort in entry.tags for entry in self._lacking()):
                    granted = [
                        e
                        for e in self._ranks
                        if sort in e.tags
                        and [h.choice for h in work.character.sources(e) if h.mode == Mode.PROFICIENCY] == [None]
                    ]
                    narrow = [choice for choice in work.open_choices() if choice.owner.parent and not choice.optional]
                    for entry in granted:
                        if not work.place([entry], _fits, narrow, legal=False):
                            return

    def keep_the_rest(self) -> None:
        """Add the training that no choice took as extras."""
        work = self._work
        # An instrument or a game that no pack has is still what a choice of one was answered with.
        for entry in (e for e in self._lacking() if e.pack == OWN and e.kind == Kind.PROFICIENCY):
            if not re.search(r"(?i)weapon|arm|bow|kni[fv]e", entry.name):
                for choice in work.open_choices():
                    if choice.mode == Mode.PROFICIENCY and all(
                        Tag.TOOL in e.tags for e in work.legal_options(choice)[:1]
                    ):
                        work.pick(choice, entry)
                        break
        left = self._lacking()
        step = work.character.variant.step_of(StepPage.SKILLS)
        work.keep_extra([e for e in left if e.kind == Kind.SKILL], "Other skills", step)
        work.keep_extra([e for e in left if e.kind == Kind.LANGUAGE], "Other languages", step)
        work.keep_extra(
            [e for e in left if e.kind not in (Kind.SKILL, Kind.LANGUAGE)],
            "Other training",
            step,
            terms=AS_PROFICIENCY,
        )
        self.place()  # expertise may have waited for one of these
        work.keep_extra(self._experts(), "Other expertise", step, terms=Terms(mode=Mode.EXPERTISE))
        named = (
            entry for entry in (*self._ranks, *self._languages()) if entry.pack != OWN and entry.kind != Kind.ABILITY
        )
        work.report.matched += [entry.name for entry in named]

    def take_exceptions(self) -> None:
        """Skills and saves that the file has switched off or halved, and skills that use another ability."""
        work, foreign = self._work, self._work.foreign
        for name, rank in foreign.lowered.items():
            for entry in work.names.find([name], Kind.SKILL, Kind.ABILITY)[:1]:
                self._lower(entry, rank)
        for name, ability in foreign.skill_abilities.items():
            usual = vocabulary().skills[name]
            if ability != usual:
                label = f"{ability.upper()} in place of {usual.upper()}"
                work.add_rule(None, ModifyDraft(Family.SKILL.of(name), add=f"{ability} - {usual}", label=label))

    def _lower(self, entry: Entry, rank: Rank) -> None:
        """A feature such as Jack of All Trades may give the half already."""
        work = self._work
        is_skill = entry.kind == Kind.SKILL
        if work.character.proficient_with(entry):
            work.add_rule(None, RewordDraft(remove=True, applies_to=[entry.key]))
            what = entry.name if is_skill else f"{entry.name} saves"
            work.report.notes.append(f"The rules give proficiency in {what}, and the file has it switched off.")
        stat = (Family.SKILL if is_skill else Family.SAVE).of(entry.id)
        stats, ability = work.character.stats, vocabulary().skills.get(entry.id, entry.id)
        if rank == Rank.HALF and stats.get(stat) - stats.get(ability) < stats.get(Stat.PROFICIENCY) // 2:
            work.add_rule(None, ModifyDraft(stat, add=f"{Stat.PROFICIENCY} // 2", label="Half proficiency"))
