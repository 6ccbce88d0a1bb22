"""Make our numbers agree with those that the file states. What nothing explains is an entry that can be unpicked."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.import_report import Adjustment
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.grants import weapon_bonus
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import ModifyDraft, RuleDraft
from nimblebuilder.exchange.foreign.character import ForeignAttack
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import OWN, USE_TAG, Family, Kind, Stat, Tag, UseStat
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.uses import Use

_FIRST = ("proficiency",)  # most else follows from it, and a passive score from its skill
_LARGEST = 100_000


def plainly(build: Build, work: Reconstruction) -> Character:
    """Under the rules that other tools play by."""
    return resolve(replace(build, variant=vocabulary().plain_variant), work.character.library)


def agree(work: Reconstruction) -> None:
    _Agreement(work).run()


def gaps(work: Reconstruction, build: Build) -> list[int]:
    """How far each stated number but the hit points, which may be rolled, is from the build's."""
    character = plainly(build, work)
    found = [abs(n - character.stats.get(stat)) for stat, n in work.foreign.stated.items() if stat != Stat.HP]
    return found + [abs(gap) for rows in _rows_by_name(work) for gap in _attack_gaps(work, character, rows)[1:]]


def _rows_by_name(work: Reconstruction) -> list[list[ForeignAttack]]:
    rows: defaultdict[str, list[ForeignAttack]] = defaultdict(list)
    for row in work.foreign.attacks:
        rows[gist(row.name)].append(row)
    return [*rows.values()]


def _attack_gaps(work: Reconstruction, character: Character, rows: list[ForeignAttack]) -> tuple[Use | None, int, int]:
    """To hit and in damage. A sheet may list one weapon twice, for each hand; it is enough that one row agrees."""
    name = gist(rows[0].name)
    keys = {work.entries[item].key for item in work.foreign.items if item in work.entries and gist(item.name) == name}
    use = next((use for use in character.attacks if use.key in keys or gist(use.name) == name), None)
    if use is None:
        return None, 0, 0
    found = []
    for row in rows:
        hit = 0 if row.to_hit is None else row.to_hit - (use.to_hit or 0)
        # Tools differ in which bonuses to damage their rows show, so only a higher one counts.
        found.append((hit, max(0, row.bonus - use.damage.flat) if row.bonus is not None and use.damage else 0))
    return (use, 0, 0) if (0, 0) in found else (use, *found[0])


class _Agreement:
    """Compares each stated number with ours, and adds an adjustment where they differ."""

    def __init__(self, work: Reconstruction) -> None:
        self._work, self._foreign = work, work.foreign
        self._character = plainly(work.build, work)

    def _changed(self) -> None:
        self._character = plainly(self._work.build, self._work)

    def run(self) -> None:
        foreign = self._foreign
        self._supply_casting()
        self._take_movement_and_senses()
        self._leave_out_idle_bonuses()
        stated = foreign.at_least | foreign.stated
        if foreign.scores_count_gear:
            stated = {Family.SCORE.of(name): score for name, score in foreign.scores.items()} | stated
        if any(c.pool for c in self._character.castings.values()):
            # Tools differ in whether they count pact slots among the others.
            stated = {stat: number for stat, number in stated.items() if not Family.SLOTS.member(stat)}
        for stat in sorted(stated, key=lambda name: (name not in _FIRST, bool(Family.PASSIVE.member(name)))):
            ours = self._character.stats.get(stat)
            if ours < stated[stat] or stat not in foreign.at_least or stat in foreign.stated:
                self._adjust(stat, self._character.stats.label(stat), stated[stat], ours)
        self._agree_on_spells()
        for rows in _rows_by_name(self._work):
            self._agree_on_attack(rows)

    def _adjust(self, stat: str, label: str, stated: int, ours: int, own: str = "", *applies_to: str) -> None:
        """`own` is the stat of a use, for those that `applies_to` matches."""
        work, gap, levels = self._work, stated - ours, self._character.level
        if not gap or abs(gap) > _LARGEST:
            return
        each_level = stat == Stat.HP and levels > 1 and gap in (levels, 2 * levels)
        rule = ModifyDraft(
            own or stat,
            add=f"{gap // levels} * level" if each_level else gap,
            label="Import adjustment",
            applies_to=[*applies_to],
        )
        name = f"{label} {gap:+d}, to agree with {self._foreign.tool}"
        entry = self._add(name, rule)
        work.report.adjusted.append(Adjustment(stat, label, stated, ours, entry.key))

    def _add(self, name: str, rule: RuleDraft) -> Entry:
        draft = EntryDraft(Kind.OPTION, name[-300:], tags=[Tag.ADJUSTMENT], rules=[rule])
        entry = self._work.invent(draft, note=False)
        self._work.keep_extra(
            [entry], "Adjustments", self._character.variant.step_of(StepPage.RULES), Tag.ADJUSTMENT.value
        )
        self._changed()
        return entry

    def _supply_casting(self) -> None:
        """A class that casts in the file and not here has a subclass that the file does not name."""
        work = self._work
        casters = {casting.held.klass.key for casting in self._character.castings.values() if casting.held.klass}
        for klass in self._foreign.classes:
            if klass.dc and work.entries[klass].key not in casters and (casting := work.inventor.casting(klass)):
                work.add_rule(None, replace(casting, id=work.entries[klass].id))
                self._changed()

    def _take_movement_and_senses(self) -> None:
        """These are plain facts about the character, and an invented ancestry has no speed but the file's."""
        work, foreign, known = self._work, self._foreign, vocabulary()
        ancestry = work.entries.get(foreign.ancestry) if foreign.ancestry else None
        ancestry = self._character.entry(ancestry.key) if ancestry and ancestry.pack == OWN else None
        for stat in (*known.speeds, *known.senses):
            theirs = (foreign.at_least | foreign.stated).get(stat, 0)
            ours = self._character.stats.get(stat)
            if stat != Stat.SPEED and theirs > ours:
                work.add_rule(ancestry, ModifyDraft(stat, at_least=theirs))
            elif (
                stat == Stat.SPEED
                and theirs
                and ancestry
                and not any(r.stat == stat for r in work.catalog.rules_of(ancestry, Modify))
            ):
                added = sum(part.value for part in self._character.stats.explain(stat)[1:])
                if theirs > ours or (stat in foreign.stated and theirs < ours):
                    work.add_rule(ancestry, ModifyDraft(stat, base=theirs - added))
        self._changed()

    def _agree_on_spells(self) -> None:
        """Adjust each class's spell save DC and attack bonus to what the file states."""
        for klass in self._foreign.classes:
            entry = self._work.entries[klass]
            for name, words, stat, stated in (
                ("spell_dc", "spell save DC", UseStat.DC, klass.dc),
                ("spell_attack", "spell attack", UseStat.TO_HIT, klass.to_hit),
            ):
                uses = zip(self._character.castings.values(), self._character.casting_uses, strict=True)
                use = next(
                    (
                        use
                        for casting, use in uses
                        if entry.id in (casting.id, casting.held.klass and casting.held.klass.id)
                    ),
                    None,
                )
                if use and stated is not None:
                    theirs = [f"from-{entry.id}"] if use.held.klass else []
                    self._adjust(
                        name,
                        f"{klass.name} {words}",
                        stated,
                        use.find(stat) or 0,
                        stat.value,
                        Kind.SPELL.value,
                        *theirs,
                    )

    def _leave_out_idle_bonuses(self) -> None:
        """Our weapons are all at hand at once, where the tool knows which are held together."""
        work = self._work
        for feature in self._foreign.features:
            if feature in work.entries:
                for stat in feature.idle_stats:
                    name, label = work.entries[feature].name, self._character.stats.label(stat)
                    if bonus := sum(part.value for part in self._character.stats.explain(stat) if part.label == name):
                        self._add(f"{name} is not in use", ModifyDraft(stat, add=-bonus, label=f"{name} is not in use"))
                        work.report.notes.append(
                            f"{name} is not in use in the file, so its {bonus:+d} {label} is left off."
                        )

    def _agree_on_attack(self, rows: list[ForeignAttack]) -> None:
        work = self._work
        use, hit, damage = _attack_gaps(work, self._character, rows)
        if use and use.entry.pack == OWN and use.entry.gear.weapon and min(hit, damage) > 0:
            for rule in weapon_bonus(min(hit, damage)):  # of a weapon that no pack has, this is all that the file says
                work.add_rule(use.entry, rule)
            self._changed()
            use, hit, damage = _attack_gaps(work, self._character, rows)
        if use:
            tag = use.key if use.entry.gear.weapon else USE_TAG + ((use.action and use.action.id) or use.entry.id)
            for stat, words, ours, gap in (
                (UseStat.TO_HIT, "to hit", use.to_hit or 0, hit),
                (UseStat.DAMAGE, "damage", use.damage.flat if use.damage else 0, damage),
            ):
                self._adjust(use.override_key(stat), f"{use.name} {words}", ours + gap, ours, stat.value, tag)
