"""Find the cause of a number that differs, so that the cause is mended and the number follows from it.

An adjustment would hide the fault. So each likely cause is tried, and is kept only if it gives the file's very number
and takes no other number further from the file's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from nimblebuilder.builds.build import ItemLine
from nimblebuilder.builds.play_state import Ongoing
from nimblebuilder.entries.grants import weapon_bonus
from nimblebuilder.entries.names import without_book
from nimblebuilder.entries.rules import AS_PROFICIENCY, ModifyDraft, RewordDraft, Terms
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile import weapons
from nimblebuilder.exchange.reconcile.differences import Difference, differences, plainly
from nimblebuilder.exchange.reconcile.outdated import why_ours_stands
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Grant, Modify
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import ACTIVE_MODES, OWN, Family, Kind, Mode, Stat, Tag, UseStat
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Choice
from nimblebuilder.rules.uses import Use

MOST_TRIES = 120  # each resolves the character
_PICKED = (Kind.TALENT, Kind.OPTION, Kind.ANCESTRY, Kind.SUBCLASS)
_MOST_OPTIONS = 60
_TELLING_GAP = 5


@dataclass(frozen=True)
class Cause:
    """A change to the build that might explain a difference, and what to tell the player if it does."""

    change: Callable[[], object]
    note: str = ""


def explain(work: Reconstruction) -> None:
    _Explainer(work).run()


class _Explainer:
    """Goes through the differences, each with the causes that it could have."""

    def __init__(self, work: Reconstruction) -> None:
        self._work, self._tries = work, 0
        self._character = plainly(work.build, work)
        self._left = self._differences(self._character)

    def _differences(self, character: Character) -> dict[str, Difference]:
        """Hit points may have been rolled."""
        return {each.key: each for each in differences(self._work, character) if each.stat != Stat.HP}

    def run(self) -> None:
        for key in [*self._left]:
            if (difference := self._left.get(key)) and (
                note := why_ours_stands(self._work, self._character, difference)
            ):
                self._work.explained.add(key)
                self._work.report.notes.append(note)
                del self._left[key]
        for key in [*self._left]:
            for cause in self._causes(self._left[key]) if key in self._left else ():
                if self._tries >= MOST_TRIES or self._holds(cause, key):
                    break

    def _holds(self, cause: Cause, key: str) -> bool:
        work, before = self._work, self._work.build
        self._tries += 1
        cause.change()
        character = plainly(work.build, work)
        left = self._differences(character)
        if key in left or any(k not in self._left or abs(d.gap) > abs(self._left[k].gap) for k, d in left.items()):
            work.build = before
            return False
        self._character, self._left = character, left
        work.report.notes += [cause.note] if cause.note else []
        return True

    def _causes(self, difference: Difference) -> Iterator[Cause]:
        if difference.use and difference.row:
            yield from self._of_a_weapon(difference, difference.use)
        yield from self._of_training(difference)
        yield from self._open_options(difference)
        yield from self._idle_items(difference)
        yield from self._spells_that_are_on(difference)
        yield from self._unknown_increases(difference)
        if self._work.foreign.is_typed and difference.gap > 0:
            yield from self._unlisted_armor(difference)
            yield from self._unlisted_feats(difference)
        if difference.use and difference.row:
            yield from self._of_an_unknown_weapon(difference, difference.use)

    # Weapons

    def _of_a_weapon(self, difference: Difference, use: Use) -> Iterator[Cause]:
        work, stats, entry = self._work, self._character.stats, use.entry
        if not entry.gear.weapon:
            return
        for choice in weapons.choices_of_a_weapon(work, entry):
            yield Cause(partial(work.pick, choice, entry), f"{choice.title}: {entry.name} is what the numbers show.")
        is_trained = Tag.PROFICIENT in use.tags
        training = stats.get(Stat.PROFICIENCY) * (-1 if is_trained else 1) if difference.stat == UseStat.TO_HIT else 0
        if difference.gap == training:
            words = "not proficient" if is_trained else "proficient"
            note = f"The file's numbers have you {words} with {entry.name}, which the rules do not."
            yield Cause(partial(weapons.set_training, work, use.key, not is_trained), note)
        if difference.row and not difference.row.ability:
            casts_with = [casting.ability for casting in self._character.castings.values()]
            for ability in dict.fromkeys([*vocabulary().weapon_abilities, *casts_with]):
                gain = stats.get(ability) - (use.find(UseStat.MOD) or 0)
                if gain > 0 and gain == difference.gap and self._damage_agrees(difference, use, gain):
                    note = f"The file's numbers have {entry.name} use {ability.upper()}, which the rules do not."
                    yield Cause(partial(weapons.use_ability, work, use.key, ability), note)

    @staticmethod
    def _damage_agrees(difference: Difference, use: Use, gain: int) -> bool:
        """One number could be chance, so the damage has to bear it out."""
        return bool(difference.row and use.damage and difference.row.bonus == use.damage.flat + gain)

    def _of_an_unknown_weapon(self, difference: Difference, use: Use) -> Iterator[Cause]:
        """Of a weapon that no pack has, its row is all that the file says. And a sheet may not name a magic bonus."""
        work, entry, gap = self._work, use.entry, difference.gap
        if not (entry.gear.weapon and 0 < gap <= 3):
            return

        def enchant() -> None:
            for rule in weapon_bonus(gap):
                if entry.pack == OWN:
                    work.add_rule(entry, rule)
                else:
                    work.add_rule(None, replace(rule, applies_to=[entry.key]))

        is_magic = Tag.MAGIC in entry.tags and entry.pack != OWN
        if self._damage_agrees(difference, use, gap) and (is_magic or entry.pack == OWN or work.foreign.is_typed):
            what = f"has {gap} more to hit and damage than the pack's" if is_magic else f"is a +{gap} weapon"
            yield Cause(enchant, f"{entry.name} {what}, by the file's numbers.")

    # The character

    def _of_training(self, difference: Difference) -> Iterator[Cause]:
        """A box that was not ticked, or expertise, which most sheets have no box for."""
        stat, work = difference.stat, self._work
        name = Family.SKILL.member(stat) or Family.PASSIVE.member(stat) or Family.SAVE.member(stat)
        entry = work.catalog.get(name.replace("_", "-")) if name else None
        if entry is None or not (work.foreign.is_typed or difference.gap > 0):
            return
        bonus, is_trained = self._character.stats.get(Stat.PROFICIENCY), self._character.proficient_with(entry)
        what = entry.name if entry.kind == Kind.SKILL else f"{entry.name} saves"
        if difference.gap == -bonus and is_trained and not work.foreign.is_typed:
            remove = partial(work.add_rule, None, RewordDraft(remove=True, applies_to=[entry.key]))
            yield Cause(remove, f"The rules give proficiency in {what}, and the file does not have it.")
        if difference.gap > 0 and work.foreign.is_typed and not is_trained:
            yield Cause(partial(self._train, entry, Mode.PROFICIENCY))
        if difference.gap > 0 and work.foreign.is_typed and entry.kind == Kind.SKILL:
            modes = [Mode.EXPERTISE] if is_trained else [Mode.PROFICIENCY, Mode.EXPERTISE]
            yield Cause(partial(self._train, entry, *modes), f"You have expertise in {what}, by the file's number.")

    def _train(self, entry: Entry, *modes: Mode) -> None:
        work = self._work
        step = work.character.variant.step_of(StepPage.SKILLS)
        for mode in modes:
            asking = [choice for choice in work.open_choices() if (choice.mode or Mode.PROFICIENCY) == mode]
            if not work.place([entry], among=asking):
                continue
            if mode == Mode.EXPERTISE:
                work.keep_extra([entry], "Other expertise", step, terms=Terms(mode=mode))
            elif entry.kind == Kind.SKILL:
                work.keep_extra([entry], "Other skills", step)
            else:
                work.keep_extra([entry], "Other training", step, terms=AS_PROFICIENCY)

    def _open_options(self, difference: Difference) -> Iterator[Cause]:
        """A sheet with no word of a fighting style may still show it, in its AC or its damage."""
        work = self._work
        for choice in filter(self._offers_features, work.open_choices()):
            options = [entry for entry in work.legal_options(choice)[:_MOST_OPTIONS] if entry.kind in _PICKED]
            for entry in sorted(options, key=work.catalog.precedence, reverse=True):
                if Tag.UNUSUAL not in entry.tags and self._changes(entry, difference.stat):
                    note = f"{choice.title}: {entry.name} is what the file's numbers show."
                    yield Cause(partial(work.pick, choice, entry), note)

    def _offers_features(self, choice: Choice) -> bool:
        rule, kit = choice.rule, self._character.variant.step_of(StepPage.EQUIPMENT)
        is_other = rule.for_spells or rule.for_any_feat or rule.optional or choice.mode or choice.step == kit
        return not is_other and choice.owner.parent is not None and Kind.SUBCLASS not in rule.options.terms

    def _changes(self, entry: Entry, stat: str) -> bool:
        """By a rule of its own, or of what it grants."""
        catalog = self._work.catalog
        granted = (catalog.get(ref, entry.pack) for rule in catalog.rules_of(entry, Grant) for ref in rule.entries)
        stats = {rule.stat for each in (entry, *granted) if each for rule in catalog.rules_of(each, Modify)}
        is_save_or_check = Family.SAVE.member(stat) or Family.SKILL.member(stat)
        return stat in stats or bool(is_save_or_check and stats & {"saves", "checks"})

    def _idle_items(self, difference: Difference) -> Iterator[Cause]:
        """A magic item that the file counts though it is not marked as attuned or in use, or the other way round."""
        work = self._work
        for item in self._character.items:
            entry, line = item.entry, work.build.items.get(item.entry.key, ItemLine())
            is_idle = item.dormant or not item.equipped
            if entry.gear.slot and not item.dormant:
                continue  # what is worn has been settled by the AC
            if is_idle == (difference.gap > 0) and self._changes_from_afar(entry, difference):
                used = (
                    replace(line, equipped=1, attuned=entry.gear.attunement) if is_idle else replace(line, equipped=0)
                )
                build = work.build.with_item(entry.key, used)
                note = f"{entry.name} is {'in use' if is_idle else 'put away'}, as the file's numbers show."
                yield Cause(partial(setattr, work, "build", build), note)

    def _changes_from_afar(self, entry: Entry, difference: Difference) -> bool:
        """A weapon is not put away to explain its own attack."""
        if difference.use and difference.use.entry.key == entry.key and difference.gap < 0:
            return False
        scores = (Family.SCORE.of(ability) for ability in vocabulary().abilities)
        return any(self._changes(entry, stat) for stat in (difference.stat, *scores))

    def _unlisted_armor(self, difference: Difference) -> Iterator[Cause]:
        """People often write down their AC, and not what they wear."""
        work, character = self._work, self._character
        if difference.stat != Stat.AC or any(item.entry.gear.slot == Tag.ARMOR for item in character.items):
            return
        plain = (entry for entry in work.catalog.select(tag_filter(Tag.ARMOR, f"!{Tag.MAGIC}")) if not entry.book)
        for armor in filter(character.proficient_with, plain):
            build = work.build.with_item(armor.key, ItemLine(quantity=1, equipped=1))
            note = f"The sheet lists no armor. Its AC is that of {armor.name}."
            yield Cause(partial(setattr, work, "build", build), note)

    def _unlisted_feats(self, difference: Difference) -> Iterator[Cause]:
        """Only a large gap, where one feat alone could give it, is more than chance."""
        work, stat = self._work, difference.stat
        if difference.use or difference.gap < _TELLING_GAP:
            return
        fitting = [
            feat
            for feat in work.catalog.select(tag_filter(Tag.FEAT, f"!{Tag.UNUSUAL}"))
            for rule in work.catalog.rules_of(feat, Modify)
            if (rule.stat, rule.add) == (stat, difference.gap) and not work.holds(feat)
        ]
        if len({without_book(entry.name) for entry in fitting}) == 1:
            step = work.character.variant.step_of(StepPage.CLASS)
            note = f"The sheet doesn't list {fitting[0].name}, but its {difference.label} is what that feat gives."
            yield Cause(partial(work.keep_extra, fitting[:1], "Other features", step), note)

    def _spells_that_are_on(self, difference: Difference) -> Iterator[Cause]:
        """Sheets often count a spell that lasts all day."""
        work, character = self._work, self._character
        for effect in character.effects if difference.gap > 0 else ():
            spells = (work.catalog.get(ref) for ref in effect.switch.started_by if ref in vocabulary().all_day_spells)
            if any(spell and character.holds(spell, *ACTIVE_MODES, Mode.BOOK) for spell in spells):
                build = replace(work.build, play=work.build.play.with_active(Ongoing(effect.key)))
                note = f"The file's {difference.label} counts {effect.name}, so that is switched on in Play."
                yield Cause(partial(setattr, work, "build", build), note)

    def _unknown_increases(self, difference: Difference) -> Iterator[Cause]:
        """The file has only base scores, and no pack says what its ancestry or feat adds to them."""
        work, stats = self._work, self._character.stats
        unknown = [
            e for e in work.entries.values() if e.pack == OWN and (e.kind == Kind.ANCESTRY or Tag.FEAT in e.tags)
        ]
        if not (work.foreign.scores_are_base and unknown and difference.use and 0 < difference.gap <= 2):
            return
        named = difference.row.ability if difference.row else ""
        for ability in vocabulary().abilities:
            if stats.get(ability) == difference.use.find(UseStat.MOD) and named in ("", ability):
                score = stats.get(Family.SCORE.of(ability))
                points = 2 * difference.gap - score % 2
                rule = ModifyDraft(Family.SCORE.of(ability), add=points, label=unknown[0].name)
                note = (
                    f"The file's {difference.label} needs {ability.upper()} {score + points} or {score + points + 1}, "
                    f"so {unknown[0].name} is taken to add {points}. Check that under Abilities."
                )
                yield Cause(partial(work.add_rule, None, rule), note)
