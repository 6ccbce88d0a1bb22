"""Turn Aurora's elements into entries: those that a player can pick, and all that they lead to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from nimblebuilder.booktext.features import read_feature
from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.summary import as_template, opening, short_line
from nimblebuilder.entries import classes, grants
from nimblebuilder.entries.batch import ImportBatch, optional_gear_of
from nimblebuilder.entries.conditions import Condition, any_of
from nimblebuilder.entries.draft import EntryDraft, Prerequisite
from nimblebuilder.entries.ids import short_hash
from nimblebuilder.entries.rules import (
    ActionDraft,
    ChooseDraft,
    GrantDraft,
    ModifyDraft,
    ResourceDraft,
    RuleDraft,
    all_guarded,
    has_rule,
)
from nimblebuilder.entries.tidy import drop_dangling, name_apart, tidy_rules
from nimblebuilder.exchange.aurora import companions, things
from nimblebuilder.exchange.aurora.choices import Joining
from nimblebuilder.exchange.aurora.elements import ITEMS, RACE_PARTS, Element, ElementFile, ElementType
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError
from nimblebuilder.exchange.aurora.families import FamilyMember
from nimblebuilder.exchange.aurora.index import STANDS_ALONE, AuroraIndex, entry_id, is_newer
from nimblebuilder.exchange.aurora.lines import SheetTextConverter, without_heading
from nimblebuilder.exchange.aurora.rules import RuleConverter
from nimblebuilder.exchange.aurora.stated import stated_for
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.words import SHORTENED, Family, Kind, Tag

_KINDS: dict[str, Kind] = {
    ElementType.CLASS: Kind.CLASS,
    ElementType.SUBCLASS: Kind.SUBCLASS,
    ElementType.BACKGROUND: Kind.BACKGROUND,
    ElementType.LANGUAGE: Kind.LANGUAGE,
    **dict.fromkeys((ElementType.RACE, *RACE_PARTS), Kind.ANCESTRY),
    **dict.fromkeys((ElementType.INCREASE, ElementType.FLAG, ElementType.PROFICIENCY), Kind.OPTION),
}
_CHILDREN = (ElementType.SUBCLASS, *RACE_PARTS)


def convert(files: Iterable[ElementFile], batch: ImportBatch, progress: Callable[[float], object]) -> None:
    _ElementConverter(AuroraIndex(files, batch), batch).run(progress)


def _short_names(subclass: str) -> list[str]:
    """As players say it: "Devotion" for "Oath of Devotion"."""
    short = re.sub(r"^(?:\w+ of )?(?:the )?| (?:Domain|Patron)$", "", subclass, flags=re.I)
    return [short] if short not in ("", subclass) else []


class _ElementConverter:
    """Makes an entry of each element that is wanted, until none leads to another."""

    def __init__(self, index: AuroraIndex, batch: ImportBatch) -> None:
        self._index, self._batch, self._known = index, batch, batch.known
        self._wanted: list[Element] = []
        self._seen: set[Element] = set()
        self._rules = RuleConverter(index, batch, self._want)
        self._links, self._numbers = self._rules.links, self._rules.numbers
        self._lines = SheetTextConverter(self._numbers, batch)
        self._items = things.Items(batch.known)
        self._joins: dict[Element, Joining] = {}
        self._short_books: dict[str, str] = {}

    def _want(self, element: Element) -> str:
        if element not in self._seen:
            self._seen.add(element)
            self._wanted.append(element)
        return entry_id(element.id)

    def run(self, progress: Callable[[float], object]) -> None:
        for element in self._index.elements:
            self._sort_out(element)
        for done, element in enumerate(self._wanted):
            progress(done / max(len(self._wanted), len(self._index.elements) * 0.6))
            members = self._rules.families.members.get(element) or [FamilyMember(entry_id(element.id), "")]
            try:
                for member in members:
                    self._add(element, member)
            except NotUnderstoodError as error:
                self._batch.faults.append(f"{element.name[:80]} is left out: {error}")
        for option, rules in self._rules.sets_ability.items():
            if made := self._batch.made.get(entry_id(option.id)):
                made.entry.rules += rules
        drop_dangling(self._batch, self._short_books)
        name_apart(self._batch, self._short_books)

    def _sort_out(self, element: Element) -> None:
        index = self._index
        if element in self._links.entries:
            if element.type in (*STANDS_ALONE, *_CHILDREN):
                self._batch.duplicates.append(element.name)
        elif companions.is_owned(element, index):
            companions.add_companion(element, index, self._batch)
        elif element.type in STANDS_ALONE or self._rules.families.members.get(element):
            self._want(element)
        elif element.type in _CHILDREN:
            if self._known.is_newer and not is_newer(element):
                self._batch.other_edition.append(element.name)
            elif element not in index.askers:
                parent = "class" if element.type == ElementType.SUBCLASS else "race"
                self._batch.faults.append(f"{element.name[:80]} is left out: its {parent} is not in these files.")
        elif not element.type.endswith(("feature", "trait")) or element.type.startswith(ElementType.COMPANION):
            if element.type in aurora_words().left_out:
                self._batch.left_out.append(aurora_words().left_out[element.type])
        elif joins := self._rules.choices.joining(element):
            self._joins[element] = joins
            self._want(element)
        elif element.supports and element not in index.askers and element.id not in index.givers:
            self._want(element)  # for a choice that another import brings

    def _add(self, element: Element, member: FamilyMember) -> None:
        self._numbers.read.clear()
        lost: list[str] = []
        if element.type == ElementType.SPELL:
            entry = things.spell(element, self._known)
        elif element.type in ITEMS:
            entry = self._item(element, lost)
        else:
            entry = self._feature(element, member, lost)
        entry.id, entry.rules = member.id, tidy_rules([*entry.rules, *self._declarations(element)])
        self._short_books[member.id] = self._index.abbreviation(element)
        book = self._index.book(element)
        self._batch.add(entry, lost, optional_gear_of(book) if things.is_optional_gear(element) else book)
        if element.type in (ElementType.INCREASE, ElementType.FLAG, ElementType.PROFICIENCY) and not lost:
            self._batch.made[member.id].helper = True

    def _item(self, element: Element, lost: list[str]) -> EntryDraft:
        line, rules = self._lines.read(element, lost) if element.sheet else ("", [])
        rules += self._rules.of(element, self._rules.own_facts(element, True), lost)
        item = self._items.entry(element, rules)
        if any(part.text for part in element.sheet):
            item.entry.summary = line
        lost += item.unread
        self._name_if_a_feature(element, item.entry)
        return item.entry

    def _name_if_a_feature(self, element: Element, entry: EntryDraft) -> None:
        """Aurora switches an optional class feature on with an item, named as "Ranger, LV01: Deft Explorer"."""
        if element.setter("category").lower() != aurora_words().optional_features:
            return
        entry.tags, entry.display = [*entry.tags, Tag.OPTIONAL_FEATURE], "hidden"
        given = (self._index.by_id.get(grant.id) for grant in element.grants)
        if text := next((each.text for each in given if each and each.text), ""):
            line = opening(text)
            entry.summary, entry.description = (short_line(as_template(text)) if SHORTENED in line else line), text
        named = re.fullmatch(r"(\w+), LV(\d{1,2}): (.+)", element.name, re.I)
        if named and (klass := self._known.find(named[1], Kind.CLASS)):
            entry.name, entry.aliases = f"{named[3]} ({klass.name})", [element.name]
            entry.offered_if = "0" if self._known.is_newer else f"{Family.CLASS_LEVEL.of(klass.id)} >= {int(named[2])}"

    def _declarations(self, element: Element) -> list[RuleDraft]:
        """A stat that it reads must exist even for a character who has nothing that adds to it."""
        rules: list[RuleDraft] = []
        for name in list(self._numbers.read):
            writers = self._index.writers[name]
            if not any(writer is element and not stat.requirements for writer, stat in writers):
                rules.append(ModifyDraft(self._numbers.own_stat(name), add=0))
            if any(writer in self._links.inside for writer, _ in writers):
                rules.append(GrantDraft([self._built_in_number(name)]))
        return rules

    def _built_in_number(self, name: str) -> str:
        """What the features that are ours add to a stat, since our entries do not have it."""
        helper_id, rules = f"number-{short_hash(name)}", list[RuleDraft]()
        if helper_id in self._batch.made:
            return helper_id
        names = [name]
        for needed in names:
            for writer, stat in self._index.writers[needed]:
                if writer in self._links.inside and not stat.requirements:
                    self._numbers.read.clear()
                    for rule in self._numbers.rules(stat):
                        rules += rule.guarded(self._rules.requirements.held(writer.id), stat.level)
                    names += [more for more in self._numbers.read if more not in names]
        zeros = [ModifyDraft(self._numbers.own_stat(needed), add=0) for needed in names]
        return self._batch.add_option(helper_id, name.capitalize(), [*zeros, *rules], display="hidden")

    def _feature(self, element: Element, member: FamilyMember, lost: list[str]) -> EntryDraft:
        """Anything but a spell or an item."""
        facts = self._rules.own_facts(element, True)
        if element.multiclass:
            facts[element.multiclass.id] = "not first_class"
        line, rules = self._lines.read(element, lost)
        rules += self._rules.of(element, facts, lost)
        kind = _KINDS.get(element.type, Kind.TALENT)
        tables = [f"{select.name}\n• " + "\n• ".join(select.items) for select in element.selects if select.items]
        entry = EntryDraft(
            kind,
            element.plain_name,
            summary=line,
            description="\n".join(filter(None, [element.text, *tables])),
            parent=member.parent,
            tags=self._rules.choices.tags(element) if element.type not in _CHILDREN else [],
            repeatable=element.says("allow duplicate"),
            requires=self._needs(element, lost) if self._is_picked(element) else [],
            rules=rules,
        )
        if kind == Kind.TALENT:
            self._read_description(element, entry, lost)
        if self._rules.changes_a_feature(element):
            entry.rules = [rule for rule in entry.rules if not isinstance(rule, ActionDraft | ResourceDraft)]
        if kind in (Kind.TALENT, Kind.OPTION):
            self._as_talent(element, entry)
        elif own := element.setter("short"):
            entry.summary = short_line(as_template(element.text), as_template(own))
        else:
            entry.summary = opening(element.text)
        if kind == Kind.SUBCLASS:
            entry.aliases = _short_names(element.plain_name)
        elif element.type == ElementType.CLASS:
            self._as_class(element, entry, facts, lost)
        elif element.type == ElementType.BACKGROUND:
            self._as_background(element, entry)
        elif kind == Kind.ANCESTRY:
            self._as_ancestry(element, member, entry, facts, lost)
        elif kind == Kind.LANGUAGE and not {"standard", "exotic"} & {*element.supports}:
            entry.tags.append(Tag.UNUSUAL)
        return entry

    def _read_description(self, element: Element, entry: EntryDraft, lost: list[str]) -> None:
        """Add the rules that its prose has, and Aurora's own do not."""
        reading = read_feature(
            without_heading(element.text), self._batch, entry.rules, stated_for(element, self._index)
        )
        entry.rules = [
            replace(rule, paid_from=self._lines.make_pool(rule.spends))
            if isinstance(rule, ActionDraft) and rule.spends
            else rule
            for rule in reading.rules
        ]
        entry.tags += reading.tags
        lost += reading.unread

    def _is_picked(self, element: Element) -> bool:
        return element.type in STANDS_ALONE or element in self._index.askers or element.id not in self._index.givers

    def _needs(self, element: Element, lost: list[str]) -> list[Prerequisite]:
        try:
            when = self._rules.requirements.formula(element.requirements, self._rules.own_facts(element, False))
        except NotUnderstoodError as error:
            lost.append(str(error))
            return []
        if when is True:
            return []
        needs = f"It needs: {element.prerequisite.rstrip('.')}." if element.prerequisite else aurora_words().unmet
        return [Prerequisite(when or "0", needs)]

    def _as_talent(self, element: Element, entry: EntryDraft) -> None:
        entry.parent = ""
        if joins := self._joins.get(element):
            entry.tags += joins.tags
            entry.parent, entry.offered_if = joins.parent, joins.offered_if
        if element.type == ElementType.FEAT:
            entry.tags.append(Tag.FEAT)
        if element.sheet_name and not self._is_picked(element):
            entry.name = element.sheet_name.removeprefix("Feature: ")
        elif element.name.lower() in self._known.abilities and (askers := self._index.askers.get(element)):
            feature = (element.sheet_name or askers[0][0].plain_name).removesuffix(f" ({element.name})")
            entry.name, entry.aliases = f"{feature} ({element.name})", [element.name]  # not just "Wisdom" on the sheet
        if not element.shown and element.type != ElementType.FEAT and self._is_picked(element):
            self._name_if_an_increase(element, entry)
        prints = has_rule(entry.rules, ActionDraft, ResourceDraft)
        if not entry.summary or (not element.shown and not prints):
            entry.display = "folded" if entry.summary or prints else "hidden"

    def _name_if_an_increase(self, element: Element, entry: EntryDraft) -> None:
        """An option that only raises a score is called "Strength +1"."""
        changes = [rule for rule in entry.rules if isinstance(rule, ModifyDraft)]
        if len(element.rules) != 1 or len(changes) != 1 or not isinstance(changes[0].add, int):
            return
        ability = self._known.catalog.get(Family.SCORE.member(changes[0].stat))
        if ability and ability.kind == Kind.ABILITY:
            entry.kind, entry.name = Kind.OPTION, f"{ability.name} {changes[0].add:+d}"
            entry.summary, entry.aliases = f"{entry.name}.", [ability.name, ability.id]

    def _as_class(self, element: Element, entry: EntryDraft, facts: dict[str, Condition], lost: list[str]) -> None:
        die = re.fullmatch(r"1?d?([0-9]{1,2})", element.setter("hd").lower())
        if not die:
            raise NotUnderstoodError('it has no hit die, which its "hd" setter should give')
        entry.hit_die, entry.requires = int(die[1]), []
        named = [casting.ability for part in self._index.parts(element) for casting in part.castings]
        if more := element.multiclass:
            named += re.findall(r"\[(\w+):", more.requirements.lower())
            entry.rules += all_guarded(self._rules.of(more, facts, lost), "not first_class")
            scores = dict.fromkeys(re.findall(r"id_\w+", more.requirements.lower()), False)
            when = any_of(["classes < 2", self._rules.requirements.formula(more.requirements, scores)])
            if isinstance(when, str):
                entry.requires = [
                    Prerequisite(when, f"Multiclassing needs {more.prerequisite or 'higher ability scores'}.")
                ]
        entry.suggest = classes.advice([self._known.abilities[n] for n in named if n in self._known.abilities])
        for question in self._rules.families.questions[element][:1]:
            if self._index.options(question.select):
                entry.rules.append(classes.choose_subclass(question.select.name, question.level))
        listed = re.search(r"(?im)^equipment\n(?:[^•\n].*\n)?((?:• .*\n?)+)", element.text)
        entry.rules += kit(self._batch, element.id, listed[1].splitlines() if listed else (), "first_class")

    def _as_background(self, element: Element, entry: EntryDraft) -> None:
        listed = re.search(r"(?im)^(?:• )?equipment ?[:.] ?(.+)", element.text)
        entry.rules += kit(self._batch, element.id, [listed[1]] if listed else ())
        if not is_newer(element):
            has_feat = any(rule.type == ElementType.FEAT for part in self._index.parts(element) for rule in part.rules)
            entry.rules += grants.background_increases(self._batch, with_feat=not has_feat)

    def _as_ancestry(
        self, element: Element, member: FamilyMember, entry: EntryDraft, facts: dict[str, Condition], lost: list[str]
    ) -> None:
        """Finish a race, a subrace or a variant. One that is merged with its race takes the race's rules too."""
        if race := member.merged:
            others = (o for q in self._rules.families.questions[race] for o in self._index.options(q.select))
            facts = {
                **dict.fromkeys((other.id for other in others), False),
                **self._rules.own_facts(race, True),
                **facts,
            }
            entry.rules = [*self._rules.of(race, facts, lost), *entry.rules]
            entry.tags.append(grants.counts_as(member.parent))
            entry.parent, entry.requires = "", []
            if race.name.lower() not in element.name.lower():
                entry.name = f"{race.name} ({element.name})"
            elif element.name.lower() == f"{race.name} variant".lower():
                entry.name, entry.aliases = f"Variant {race.name}", [element.name]
        elif element.type in RACE_PARTS:
            entry.tags.append("subrace" if element.type == ElementType.SUBRACE else "race-variant")
        asked = defaultdict(list)
        for question in self._rules.families.questions.get(element, ()):
            if self._index.options(question.select):
                asked["subrace" if question.select.type == ElementType.SUBRACE else "race-variant"].append(
                    question.select
                )
        for tag, selects in asked.items():
            label = tag.replace("-", " ").capitalize()
            entry.rules.append(ChooseDraft(tag, label, [Kind.ANCESTRY, tag], optional=selects[0].optional))
