"""Read an official fillable sheet. A person typed it, so any box may be empty, or hold words where a number belongs."""

from __future__ import annotations

import re

from nimblebuilder.exchange.foreign.character import (
    Foreign,
    ForeignCharacter,
    ForeignClass,
    ForeignPlay,
    ForeignSpell,
    Left,
    Rank,
    Readiness,
    number_in,
    one_line,
)
from nimblebuilder.exchange.foreign.form import SheetFields
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.exchange.foreign.written import classes_in, distances_in, lines_in, speeds_in, typed_attack
from nimblebuilder.exchange.official.words import Layout, layouts
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family, Stat
from nimblebuilder.notation.text import fold

TOOL = "the official sheet"
_TOTALS = (Stat.AC.value, Stat.INITIATIVE.value, Stat.PROFICIENCY.value, Family.PASSIVE.of("perception"))
_LOWEST_SCORE = 6  # a lone number below this is a modifier


def layout_of(form: SheetFields) -> Layout | None:
    """Some programs leave out the boxes that are empty, so most of the telltale ones are enough."""
    likely = (each for each in layouts() if len(form.names & {*each.telltale}) > len(each.telltale) / 2)
    return next((each for each in likely if any(form.names & {*boxes} for boxes in each.scores.values())), None)


def read_sheet(form: SheetFields, layout: Layout, file: str) -> ForeignCharacter:
    return _Sheet(form, layout, file).character


class _Sheet:
    """Reads one sheet's boxes into a `ForeignCharacter`."""

    def __init__(self, form: SheetFields, layout: Layout, file: str) -> None:
        self._form, self._layout, self._file = form, layout, file
        if not (self._text("class") or any(form[box] for boxes in layout.scores.values() for box in boxes)):
            raise InputError("is a sheet with nothing filled in. Save it after typing, and don't print it to PDF", file)
        self.character = character = ForeignCharacter(
            tool=TOOL,
            name=self._first("name"),
            scores={},
            edition=layout.edition,
            scores_count_gear=True,
            is_typed=True,
        )
        character.scores = {ability: self._score(ability) for ability in vocabulary().abilities}
        self._read_origins()
        self._read_totals()
        self._read_ranks()
        self._read_lists()
        self._read_spells()
        self._read_present()
        self._read_casting()
        self._read_details()
        jotted = character.jottings
        check_count(sum(map(len, (jotted.features, jotted.feats, jotted.gear, jotted.training))), file)

    def _texts(self, what: str) -> list[str]:
        return [text for box in self._layout.boxes.get(what, ()) if (text := self._form[box].strip())]

    def _text(self, what: str) -> str:
        return "\n".join(self._texts(what))

    def _first(self, what: str) -> str:
        return one_line(next(iter(self._texts(what)), ""))

    def _ticks(self, what: str) -> int:
        return sum(map(self._form.is_ticked, self._layout.boxes.get(what, ())))

    def _number(self, text: str, label: str) -> int | None:
        """Words where a number belongs are named in the report."""
        number = number_in(re.sub(r"(?<=[-+])\s+", "", text.strip("( \xa0")).split(" ")[0])
        if number is None and text.strip(" -–—"):
            self.character.unread.append(f'{label}: "{one_line(text, 60)}" is no number.')
        return number

    def _score(self, ability: str) -> int:
        """It is in either box, and has no sign. With only a modifier, it is the lowest score that gives that."""
        texts = [self._form[box].strip("( ") for box in self._layout.scores[ability]]
        numbers = [(text, number) for text in texts if (number := number_in(text.split(" (")[0])) is not None]
        unsigned = [number for text, number in numbers if text[:1].isdigit()]
        if unsigned and (len(numbers) == 2 or max(unsigned) >= _LOWEST_SCORE):
            return check_score(max(unsigned), self._file, ability.upper())
        if not numbers:
            raise InputError("has no score. Fill in all six, and save the sheet", self._file, ability.upper())
        score = check_score(10 + 2 * numbers[0][1], self._file, ability.upper())
        self.character.remarks.append(f"The sheet has only a modifier for {ability.upper()}, so its score is {score}.")
        return score

    def _read_origins(self) -> None:
        character = self.character
        character.classes = classes_in(self._text("class"), self._text("level"))
        if not character.classes:
            raise InputError('should name a class, as in "Fighter 5"', self._file, "Class")
        dice = re.findall(r"(\d{0,2}) ?d ?(\d{1,2})", self._text("hit_dice").lower())
        for klass, (count, die) in zip(character.classes, dice, strict=False):
            klass.hit_die = int(die)
            klass.levels = klass.levels or number_in(count or self._first("hit_dice")) or 0
        for klass in (klass for klass in character.classes if not klass.levels):
            klass.levels = 1
            character.remarks.append(f"The sheet gives no level for {klass.name}, so it is 1.")
        check_levels({f"Class {n}": klass.levels for n, klass in enumerate(character.classes, 1)}, self._file)
        subclasses = [name for name in re.split(r"[/,]", self._first("subclass")) if name.strip(" -–")]
        for klass, name in zip(character.classes, subclasses, strict=False):
            klass.subclass = Foreign(name=name)
        character.ancestry = Foreign(name=name) if (name := self._first("ancestry")) else None
        character.background = Foreign(name=name) if (name := self._first("background")) else None

    def _read_totals(self) -> None:
        character = self.character
        for stat in _TOTALS:
            if (number := self._number(self._text(stat), stat.replace("_", " ").capitalize())) is not None:
                character.stated[stat] = number
        if (both := re.fullmatch(r"(\d\d)\D{1,4}(\d\d)\D*", self._first("ac"))) and self._has_shield():
            character.stated[Stat.AC] = max(map(int, both.groups()))  # without the shield, and with it
        if most := re.findall(r"\d{1,4}", self._text("hp").partition("(")[0]):
            character.stated[Stat.HP] = max(1, *map(int, most))
        speeds = speeds_in(self._text("speed"))
        if walking := speeds.pop(Stat.SPEED, 0):
            character.stated[Stat.SPEED] = walking
        character.at_least |= speeds | distances_in(self._text("features"))

    def _has_shield(self) -> bool:
        return bool(self._ticks("shield")) or "shield" in self._text("gear").lower()

    def _read_ranks(self) -> None:
        for names, family in ((vocabulary().abilities, Family.SAVE), (vocabulary().skills, Family.SKILL)):
            is_any_ticked = any(self._form.is_ticked(self._layout.ranks[name][1]) for name in names)
            for name in names:
                self._read_rank(name, family, is_any_ticked)
        for name, box in self._layout.armor.items():
            if self._form.is_ticked(box):
                self.character.train(name)

    def _read_rank(self, name: str, family: Family, is_any_ticked: bool) -> None:
        """The number shows expertise, which has no box. Where no box is ticked, it shows proficiency too."""
        character, (box, tick) = self.character, self._layout.ranks[name]
        number = self._number(self._form[box], name.replace("-", " ").title())
        if self._form.is_ticked(tick):
            character.train(name)
        if number is None or (family == Family.SAVE and self._saves_are_scores()):
            return
        character.stated[family.of(name)] = number
        modifier = (character.scores[vocabulary().skills.get(name, name)] - 10) // 2
        bonus = 2 + (character.level - 1) // 4
        if number == modifier + 2 * bonus and family == Family.SKILL:
            character.train(name, Rank.EXPERT)
        elif number == modifier + bonus and not is_any_ticked:
            character.train(name)

    def _saves_are_scores(self) -> bool:
        """Some people copy their scores into the boxes for saves. Most of them alike is enough to tell."""
        scores = self.character.scores
        return sum(number_in(self._form[self._layout.ranks[name][0]]) == scores[name] for name in scores) > 3

    def _read_lists(self) -> None:
        character, form, jotted = self.character, self._form, self.character.jottings
        jotted.features, jotted.feats = lines_in(self._text("features")), lines_in(self._text("feats"))
        jotted.gear, jotted.attuned = lines_in(self._text("gear")), lines_in(self._text("attuned"))
        jotted.training = lines_in(self._text("training"))
        jotted.training += [f"Languages: {line}" for line in lines_in(self._text("languages"))]
        if self._ticks("shield") and "shield" not in self._text("gear").lower():
            jotted.gear.append("Shield")
        rows = ([form[box] for box in row] for row in self._layout.attacks)
        character.attacks = [typed_attack(*row) for row in rows if row[0].strip()]
        coins = {coin: self._number(form[box], coin.upper()) for coin, box in self._layout.coins.items()}
        character.coins = {coin: count for coin, count in coins.items() if count}

    def _read_spells(self) -> None:
        form, layout, spells = self._form, self._layout, self.character.spells
        written = [(level, form[box], form.is_ticked(tick)) for level, box, tick in layout.spells if form[box]]
        unticked = Readiness.LISTED if any(is_ticked for *_, is_ticked in written) else Readiness.UNSAID
        for level, name, is_ticked in written:
            readiness = Readiness.PREPARED if is_ticked or not level else unticked
            spells.append(ForeignSpell(name=name, spell_level=level, readiness=readiness))
        for row in form.numbered(f"{layout.spell_rows['name']}.") if layout.spell_rows else ():
            cells = {what: one_line(form[f"{column}.{row}"]) for what, column in layout.spell_rows.items()}
            spell = ForeignSpell(name=cells["name"], time=cells["time"], range=cells["range"])
            spell.spell_level, spell.readiness = number_in(cells["level"]) or 0, Readiness.PREPARED
            spells.append(spell)

    def _read_casting(self) -> None:
        character, form, caster = self.character, self._form, self._caster()
        caster.casting_ability = ability_named(self._first("casting_ability")[:3])
        caster.dc = self._number(re.sub(r"(?i)^dc", "", self._first("spell_dc")), "Spell save DC")
        caster.to_hit = self._number(self._first("spell_attack"), "Spell attack bonus")
        for level, (total, *expended) in enumerate(self._layout.slots, 1):
            if count := number_in(form[total]):
                character.stated[Family.SLOTS.of(level)] = count
            typed = number_in(form[expended[0]])
            ticks = sum(form[box].startswith("/") and form.is_ticked(box) for box in expended)
            character.now.slots[level] = Left(ticks if typed is None else typed)

    def _caster(self) -> ForeignClass:
        named, classes = fold(self._first("caster"))[:3], self.character.classes
        return next((klass for klass in classes if named and named in fold(klass.name)), classes[0])

    def _read_present(self) -> None:
        self.character.now = ForeignPlay(
            hp=Left(remains=number_in(self._text("present_hp"))),
            temp_hp=number_in(self._text("temp_hp")) or 0,
            passes=self._ticks("passes"),
            failures=self._ticks("failures"),
            inspiration=bool(self._ticks("inspiration")),
            experience=number_in(self._text("experience")) or 0,
        )
        self.character.classes[0].left = Left(number_in(self._text("spent_hit_dice")) or 0)

    def _read_details(self) -> None:
        character, layout, form = self.character, self._layout, self._form
        character.player, character.portrait = self._first("player"), form.portrait
        character.looks, character.personality, character.notes = (
            {label: re.sub(r"[^\S\n]+", " ", form[box]) for label, box in boxes.items()}
            for boxes in (layout.looks, layout.personality, layout.notes)
        )
