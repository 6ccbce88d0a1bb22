"""Turn a feature's text into rules. Every importer, and pasting into a form, comes here for that."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from textwrap import shorten

from nimblebuilder.booktext import benefits, roll_benefits
from nimblebuilder.booktext.amounts import RAISES_DICE
from nimblebuilder.booktext.benefits import INCREASE
from nimblebuilder.booktext.columns import ClassColumn, from_columns
from nimblebuilder.booktext.doing import gives_hit_points, read_doing
from nimblebuilder.booktext.hits import extra_damage_in
from nimblebuilder.booktext.lasting import duration_in, without_duration
from nimblebuilder.booktext.numbers import DICE
from nimblebuilder.booktext.passages import BenefitReader, Passage
from nimblebuilder.booktext.scope import Sentence, scoped_sentences
from nimblebuilder.booktext.summary import as_template, short_line
from nimblebuilder.booktext.topics import ABOUT_USING, Topic, mentioned_in, stated_by, tells_of_growth
from nimblebuilder.booktext.uses import action_in, casting_abilities_in, price_in, sets_a_limit, uses_in
from nimblebuilder.entries.batch import MAX_TEXT, ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.rules import (
    ActionDraft,
    GrantDraft,
    RegainDraft,
    ResourceDraft,
    RuleDraft,
    ShowDraft,
    Terms,
    all_guarded,
    has_rule,
)
from nimblebuilder.entries.tidy import with_distinct_ids
from nimblebuilder.model.words import WEARS_NO, Kind, Tag
from nimblebuilder.notation.sentences import is_heading, sentences
from nimblebuilder.notation.timing import ActionType

_SHUNS_ARMOR = re.compile(
    r"(?:^|\. )You (?:can['’]t wear (?:light, medium, or heavy )?armor|gain no benefit from wearing armor)[,.]", re.M
)
_SLOTS_TOO = re.compile(
    r"(?i)\bcast (?:it|them|th\w+ spells?|any of \w+ \w+)(?: again)? "
    r"(?:using|with|by expending) (?:any |a )?spell slots?"
)
_TAGS = {WEARS_NO + Tag.ARMOR: _SHUNS_ARMOR, Tag.SLOTS_CAST_TOO.value: _SLOTS_TOO}
_FOR_EACH_SPELL = re.compile(r"\bcast that spell with\b")  # so it is no limit on the whole feature
_SPELL_NAME = re.compile(r"(?i)\b(?:know|learn|cast) the ([\w'’/ ]{3,40}?) (?:cantrip|spell)")
_PAID_CAST = re.compile(r"(?i)\b(?:spend|expend)\b[^.]{1,40} to cast (?:the )?([\w'’/ ]{3,40}?)(?: spell\b|[.,])")
_ONCE_ONLY = re.compile(r"(?i)\bnext (?:attack|time|saving|ability|\w+ attack)")
_READERS = (*benefits.READERS, *roll_benefits.READERS)
_NEVER_BRIEF = (Topic.SCORES, Topic.TRAINING, Topic.HIT_POINTS)  # their rules ask questions, or reach back
_ONE_A_SENTENCE = (Topic.ARMOR_CLASS, Topic.INITIATIVE)  # two readers know these
_IS_YOURS = re.compile(r"(?i)\byou can\b|^as an? ")
_EACH_TURN = re.compile(r"(?i)\b(?:start|end) of each of your turns")
_ONE_POWER = 1300  # characters: a longer text tells of several, and which dice are whose is not plain
_FIRST_FEW = 6  # sentences: a hit that is named later is no main point of the feature


@dataclass(frozen=True)
class Reading:
    """What a text means.

    `unread` quotes each sentence that names dice, a bonus, a resistance, a sense, a speed, uses or the like, where no
    rule says that. `tags` are for the entry. `for_line` is the text without what the sheet shows elsewhere.
    """

    rules: list[RuleDraft]
    unread: list[str]
    tags: list[str] = field(default_factory=list)
    for_line: str = ""


def read_feature(
    text: str, batch: ImportBatch, given: Sequence[RuleDraft] = (), stated: Collection[Topic] = ()
) -> Reading:
    """Read the text of a feature, a feat or a trait.

    A format's own fields win. `given` are the rules that they make for this entry, and come first in the reading.
    `stated` is what they say elsewhere, such as on the ancestry that has this trait. Nothing is read on either.
    """
    reader = _FeatureReader(text, batch.known, given, stated)
    reader.read_benefits(batch)
    reader.read_spells()
    reader.read_use()
    return reader.reading()


def read_item_use(text: str, known: BuiltInIndex, given: Sequence[RuleDraft], done: Collection[str]) -> Reading:
    """Read how an item is used. What it gives its holder is for `items` to read, and `done` are those sentences."""
    has_own_use = has_rule(given, ActionDraft, ResourceDraft)
    reader = _FeatureReader(text, known, given, stated=())
    if not has_own_use:
        reader.read_use()
    reader.count_as_read(done)
    return reader.reading()


def spell_effect(text: str, lasts: str, known: BuiltInIndex) -> list[RuleDraft]:
    """What a spell that lasts so long does to its caster's own numbers."""
    reader = _FeatureReader(text, known, given=(), stated=())
    reader.read_benefits(ImportBatch(known), lasts)
    return reader.rules


def feature_entry(name: str, text: str, batch: ImportBatch, columns: Sequence[ClassColumn] = ()) -> ParsedEntry:
    """A feature that is known by its text alone, and by the `columns` of its class's table."""
    counted, facts = from_columns(name, text, columns)
    reading = read_feature(text, batch, counted)
    entry = EntryDraft(Kind.TALENT, name, description=text[:MAX_TEXT], tags=reading.tags)
    entry.rules = with_distinct_ids(reading.rules)
    entry.summary = short_line(as_template(reading.for_line), facts=facts)
    unread = reading.unread
    if name.endswith(("Spells", "Spell List")) and not has_rule(reading.rules, GrantDraft):
        unread = [*unread, "its spells"]
    return ParsedEntry(entry, unread)


def paid_for(action: ActionDraft, price: str, known: BuiltInIndex) -> ActionDraft:
    """The action, costing something.

    With a price such as "2 ki points", which is taken from that pool if the built-in packs have it.
    """
    pool = known.pool(price)
    return replace(action, spends=price, paid_from=pool[1] if pool and known.catalog.get(pool[1]) else "")


def quoted(sentence: str) -> str:
    """As a report gives it."""
    return f'"{shorten(sentence.lstrip("•-– "), 240, placeholder="…")}"'


def _text_of(sentences: Iterable[Sentence]) -> str:
    return "\n".join(sentence.text for sentence in sentences)


def _is_about_casting(sentence: Sentence) -> bool:
    return " cast" in sentence.paragraph


class _FeatureReader:
    """Gathers rules, and strikes out of each sentence the words that they came from. What is left may be unread."""

    def __init__(self, text: str, known: BuiltInIndex, given: Sequence[RuleDraft], stated: Collection[Topic]) -> None:
        self._text, self._known = text, known
        self._sentences = scoped_sentences(text)
        self._left = [sentence.text for sentence in self._sentences]
        self._read: defaultdict[int, set[Topic]] = defaultdict(set)  # by the place of the sentence
        self._rules = list(given)
        self._stated = {*stated, *stated_by(given, known.catalog)}
        self._now = text  # without what changes at later levels
        if any(sentence.is_later for sentence in self._sentences):
            self._now = _text_of(sentence for sentence in self._sentences if not sentence.is_later)

    def _add(self, rules: Iterable[RuleDraft]) -> None:
        self._rules += [rule for rule in rules if rule not in self._rules]

    @property
    def rules(self) -> list[RuleDraft]:
        return self._rules

    def count_as_read(self, done: Collection[str]) -> None:
        self._left = ["" if words in done else words for words in self._left]

    def read_benefits(self, batch: ImportBatch, lasts: str = "") -> None:
        """What always holds, and what holds for a while after its action. A spell says itself how long it `lasts`."""
        during = lasts or (duration_in(self._now) if self._is_used() else "")
        has_begun = False
        for place, sentence in enumerate(self._sentences):
            text = sentence.text.lstrip("•-– ")
            has_begun = has_begun or bool(lasts or duration_in(text))
            if sentence.always_holds and not lasts:
                self._read_benefit(place, Passage(text, self._text, batch), _READERS)
                continue
            if not lasts:
                self._read_benefit(place, Passage(text, self._text, batch), [r for r in _READERS if not r.always])
            if during and has_begun and not sentence.is_picked and (lasts or not _ONCE_ONLY.search(text)):
                timeless = Passage(without_duration(text), self._text, batch)
                self._read_benefit(place, timeless, [reader for reader in _READERS if reader.always], during)

    def _is_used(self) -> bool:
        return Topic.ACTION in self._stated or bool(action_in(self._now) or price_in(self._now, self._known))

    def _read_benefit(self, place: int, passage: Passage, readers: Sequence[BenefitReader], during: str = "") -> None:
        sentence, lower = self._sentences[place], passage.sentence.lower()
        for read in dict.fromkeys(reader.read for reader in readers if reader.clue in lower):
            for benefit in read(passage):
                if during and benefit.topic in _NEVER_BRIEF:
                    continue
                if benefit.topic not in self._stated and benefit.topic not in self._read[place]:
                    rules = (replace(rule, during=during) for rule in benefit.rules)
                    self._add(all_guarded(rules, level=sentence.level if sentence.is_later else 0))
                if benefit.topic in _ONE_A_SENTENCE:
                    self._read[place].add(benefit.topic)
                self._left[place] = self._left[place].replace(benefit.words, "…")

    def read_spells(self) -> None:
        """Cantrips that it knows, and spells that it casts so many times between rests."""
        if Topic.SPELLS in self._stated or not _SPELL_NAME.search(self._now):
            return
        abilities = casting_abilities_in(self._now, self._known)
        limit = uses_in(_text_of(filter(_is_about_casting, self._sentences)), self._known)
        terms = Terms(ability=abilities[0] if len(abilities) == 1 else "")
        for place, sentence in enumerate(self._sentences):
            spells = [self._known.find(name, Kind.SPELL) for name in _SPELL_NAME.findall(sentence.text)]
            usable = [spell for spell in spells if spell and (limit or not spell.spell.level)]
            if sentence.is_later or sentence.is_an_option or not usable or "as a ritual" in sentence.text:
                continue
            for spell in usable:
                how = terms
                if limit and spell.spell.level:
                    how = replace(terms, uses=limit.uses, per=limit.per, note="without a slot")
                    self._stated.add(Topic.FREE_CASTS)
                self._add([GrantDraft([spell.id], how, level=sentence.level)])
            if len(usable) == len(spells) and not re.search(r"your choice|\bspell and\b", sentence.text):
                self._read[place].add(Topic.SPELLS)

    def read_use(self) -> None:
        """Read its action and price, its uses, and what it adds to a hit."""
        self._read_action()
        self._read_uses()
        self._read_extra_damage()
        self._read_doing()

    def _without_recharge(self, words: str) -> str:
        """The dice in "it regains 1d3 charges" are read if some uses come back by dice."""
        is_read = any(isinstance(rule, ResourceDraft) and rule.per[:1].isdecimal() for rule in self._rules)
        return re.sub(rf"regains? {DICE}", "regains", words) if is_read else words

    def _first_later(self, has_it: Callable[[str], object]) -> int:
        """The level of the first later sentence that has something."""
        return next((each.level for each in self._sentences if each.is_later and has_it(each.text)), 0)

    def _read_action(self) -> None:
        price = "" if Topic.PRICE in self._stated else price_in(self._now, self._known)
        if Topic.ACTION not in self._stated:
            if takes := action_in(self._now):
                self._add([ActionDraft(takes=takes)])
            elif self._now != self._text and (takes := action_in(self._text)):
                self._add([ActionDraft(takes=takes, level=self._first_later(action_in))])
            elif price:
                self._add([ActionDraft(takes=self._casting_time() or ActionType.FREE)])
        for index, rule in enumerate(self._rules):
            if price and isinstance(rule, ActionDraft) and not rule.id:
                self._rules[index] = paid_for(rule, price, self._known)
                self._stated.add(Topic.PRICE)

    def _casting_time(self) -> str:
        """Paying to cast a spell takes as long as the spell does."""
        found = _PAID_CAST.search(self._now)
        if not found:
            return ""
        spell = self._known.find(found[1], Kind.SPELL)
        return str(spell.spell.takes) if spell and spell.spell.takes else ActionType.ACTION

    def _read_uses(self) -> None:
        """Only the first limit is read. The sentences that set others stay unread."""
        if Topic.USES in self._stated:
            return
        limited = [(place, each) for place, each in enumerate(self._sentences) if not _FOR_EACH_SPELL.search(each.text)]
        if Topic.FREE_CASTS in self._stated:  # a limit beside the spells is theirs
            limited = [(place, each) for place, each in limited if not _is_about_casting(each)]
            for place in {*range(len(self._sentences))} - {place for place, _ in limited}:
                self._read[place].add(Topic.USES)
        if limit := uses_in(_text_of(each for _, each in limited if not each.is_later), self._known):
            self._add([limit])
        elif self._now != self._text and (limit := uses_in(_text_of(each for _, each in limited), self._known)):
            self._add(limit.guarded(level=self._first_later(lambda text: Topic.USES in mentioned_in(text))))
        else:
            return
        others = [place for place, each in limited if sets_a_limit(each.text, self._known)][1:]
        for place, _ in limited:
            if place not in others:
                self._read[place].add(Topic.USES)

    def _strike_out(self, words: str) -> None:
        self._left = [left.replace(words, "…") for left in self._left]

    def _own_action(self) -> int | None:
        """Where its one action is among the rules, if it has one."""
        places = [place for place, rule in enumerate(self._rules) if isinstance(rule, ActionDraft)]
        return places[0] if len(places) == 1 else None

    def _read_extra_damage(self) -> None:
        """Damage that goes on a hit. If the feature is paid for, or has uses, that is its action."""
        if Topic.DICE in self._stated or has_rule(self._rules, ShowDraft):
            return
        own = (
            each
            for each in self._sentences[:_FIRST_FEW]
            if not each.is_picked and re.search("extra|additional|also", each.text)
        )
        found = next(filter(None, (extra_damage_in(each.text, self._text) for each in own)), None)
        if found is None:
            return
        place = self._own_action()
        action = self._rules[place] if place is not None else None
        is_timed = bool(duration_in(self._now))
        if isinstance(action, ActionDraft) and place is not None and action.takes == ActionType.FREE and not is_timed:
            tags = [Tag.AFTER_HIT.value]
            self._rules[place] = replace(action, damage=found.dice, damage_type=found.damage_type, tags=tags)
        is_free = not (is_timed or has_rule(self._rules, ActionDraft, ResourceDraft))
        self._add([replace(found, on_every_hit=found.on_every_hit and is_free).as_rule()])
        self._strike_out(found.words)
        self._mark_growth_read(found.dice)

    def _mark_growth_read(self, dice: str) -> None:
        for place, sentence in enumerate(self._sentences):
            if "step(" in dice and RAISES_DICE.search(sentence.text):
                self._read[place] |= {Topic.DICE, Topic.GROWTH, Topic.ATTACKS, Topic.OTHER_BONUS}

    def _read_doing(self) -> None:
        """What its action rolls and gives. Hit points that come of some event get an action, for the player to take."""
        present = [each for each in self._sentences if not each.is_later]
        acting = [place for place, each in enumerate(present) if action_in(each.text) and _IS_YOURS.search(each.text)]
        if len(self._now) > _ONE_POWER or len(acting) > 1:
            return
        near = present[acting[0] : acting[0] + _FIRST_FEW] if acting else present
        now = _text_of(each for each in near if not (each.is_an_option or _EACH_TURN.search(each.text)))
        if Topic.HEALING not in self._stated and not has_rule(self._rules, ActionDraft) and gives_hit_points(now):
            self._add([ActionDraft(takes=ActionType.FREE)])
        place = self._own_action()
        action = self._rules[place] if place is not None else None
        if place is None or not isinstance(action, ActionDraft) or has_rule(self._rules, RegainDraft):
            return
        doing = read_doing(action, now, self._text, self._known)
        self._rules[place] = doing.action
        self._add(doing.more)
        for words in doing.words:
            self._strike_out(words)
        self._mark_growth_read(doing.action.damage + doing.action.heal)

    def _is_unread(self, place: int) -> bool:
        sentence, left = self._sentences[place], self._without_recharge(self._left[place])
        if is_heading(sentence.text):
            return False
        topics = mentioned_in(left) | ({Topic.GROWTH} if sentence.is_later and tells_of_growth(left) else set())
        # A field for a speed, say, is about the lasting one, and not about one that an action gives.
        stated = self._stated & ABOUT_USING if sentence.is_brief else self._stated
        return bool(topics - stated - self._read[place])

    def _action_first(self) -> list[Sentence]:
        """Of several benefits under their own headings, the one with the action leads, as the row shows its cost."""
        acting = next((each.paragraph for each in self._sentences if action_in(each.text)), "")
        if not acting or not is_heading(sentences(acting)[0]):
            return self._sentences
        return sorted(self._sentences, key=lambda each: each.paragraph != acting)

    def reading(self) -> Reading:
        unread = [each.text for place, each in enumerate(self._sentences) if self._is_unread(place)]
        raises_a_score = [
            each.text for each in self._sentences if INCREASE.search(each.text) and each.text not in unread
        ]
        return Reading(
            self._rules,
            [*map(quoted, unread)],
            tags=[tag for tag, pattern in _TAGS.items() if pattern.search(self._text)],
            for_line=_text_of(each for each in self._action_first() if each.text not in raises_a_score) or self._text,
        )
