"""Turn Aurora's elements into entries: those that a player can pick, and all that they lead to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from nimblebuilder.exchange.content import classes, grants, prose
from nimblebuilder.exchange.content.aurora import things
from nimblebuilder.exchange.content.aurora.elements import ITEMS, RACE_PARTS, Element, File, Type
from nimblebuilder.exchange.content.aurora.expressions import NotUnderstoodError
from nimblebuilder.exchange.content.aurora.families import Member
from nimblebuilder.exchange.content.aurora.lines import Lines
from nimblebuilder.exchange.content.aurora.rules import Rules
from nimblebuilder.exchange.content.aurora.shelf import STANDS_ALONE, Shelf, entry_id, is_newer
from nimblebuilder.exchange.content.conditions import Condition, any_of, guarded
from nimblebuilder.exchange.content.harvest import Harvest, short_hash
from nimblebuilder.exchange.content.tidy import drop_dangling, name_apart, tidy_rules
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, opening, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Tag

_KINDS: dict[str, Kind] = {
    Type.CLASS: Kind.CLASS,
    Type.SUBCLASS: Kind.SUBCLASS,
    Type.BACKGROUND: Kind.BACKGROUND,
    Type.LANGUAGE: Kind.LANGUAGE,
    **dict.fromkeys((Type.RACE, *RACE_PARTS), Kind.ANCESTRY),
    **dict.fromkeys((Type.INCREASE, Type.FLAG, Type.PROFICIENCY), Kind.OPTION),
}
_CHILDREN = (Type.SUBCLASS, *RACE_PARTS)


def convert(files: Iterable[File], harvest: Harvest, progress: Callable[[float], object]) -> None:
    _Converter(Shelf(files, harvest), harvest).run(progress)


def _short_names(subclass: str) -> list[str]:
    """As players say it: "Devotion" for "Oath of Devotion"."""
    short = re.sub(r"^(?:\w+ of )?(?:the )?| (?:Domain|Patron)$", "", subclass, flags=re.I)
    return [short] if short not in ("", subclass) else []


class _Converter:
    def __init__(self, shelf: Shelf, harvest: Harvest) -> None:
        self._shelf, self._harvest, self._known = shelf, harvest, harvest.known
        self._wanted: list[Element] = []
        self._seen: set[Element] = set()
        self._rules = Rules(shelf, harvest, self._want)
        self._links, self._numbers = self._rules.links, self._rules.numbers
        self._lines, self._items = Lines(self._numbers, harvest), things.Items(harvest.known)
        self._joins: dict[Element, Json] = {}
        self._short_books: dict[str, str] = {}

    def _want(self, element: Element) -> str:
        if element not in self._seen:
            self._seen.add(element)
            self._wanted.append(element)
        return entry_id(element.id)

    def run(self, progress: Callable[[float], object]) -> None:
        for element in self._shelf.elements:
            self._sort_out(element)
        for done, element in enumerate(self._wanted):
            progress(done / max(len(self._wanted), len(self._shelf.elements) * 0.6))
            members = self._rules.families.members.get(element) or [Member(entry_id(element.id), "")]
            try:
                for member in members:
                    self._add(element, member)
            except NotUnderstoodError as error:
                self._harvest.faults.append(f"{element.name[:80]} is left out: {error}")
        for option, rules in self._rules.sets_ability.items():
            if made := self._harvest.made.get(entry_id(option.id)):
                made.data["rules"] = [*made.data.get("rules", ()), *rules]
        drop_dangling(self._harvest, self._short_books)
        name_apart(self._harvest, self._short_books)

    def _sort_out(self, element: Element) -> None:
        shelf = self._shelf
        if element in self._links.entries:
            if element.type in (*STANDS_ALONE, *_CHILDREN):
                self._harvest.duplicates.append(element.name)
        elif element.type in STANDS_ALONE or self._rules.families.members.get(element):
            self._want(element)
        elif element.type in _CHILDREN:
            if self._known.is_newer and not is_newer(element):
                self._harvest.other_edition.append(element.name)
            elif element not in shelf.askers:
                parent = "class" if element.type == Type.SUBCLASS else "race"
                self._harvest.faults.append(f"{element.name[:80]} is left out: its {parent} is not in these files.")
        elif not element.type.endswith(("feature", "trait")) or element.type.startswith(Type.COMPANION):
            if element.type in words().aurora.left_out:
                self._harvest.unread.append(words().aurora.left_out[element.type])
        elif joins := self._rules.choices.joining(element):
            self._joins[element] = joins
            self._want(element)
        elif element.supports and element not in shelf.askers and element.id not in shelf.givers:
            self._want(element)  # for a choice that another import brings

    def _add(self, element: Element, member: Member) -> None:
        self._numbers.read.clear()
        lost: list[str] = []
        if element.type == Type.SPELL:
            data = things.spell(element, self._known)
        elif element.type in ITEMS:
            line, rules = self._lines.read(element, lost) if element.sheet else ("", [])
            rules += self._rules.of(element, self._rules.own_facts(element, True), lost)
            data, more = self._items.entry(element, rules)
            data["summary"] = line if any(part.text for part in element.sheet) else data["summary"]
            lost += more
        else:
            data = self._feature(element, member, lost)
        data["rules"] = tidy_rules([*data.get("rules", ()), *self._declarations(element)])
        self._short_books[member.id] = self._shelf.abbreviation(element)
        self._harvest.add({"id": member.id, **data}, lost, self._shelf.book(element))
        if element.type in (Type.INCREASE, Type.FLAG, Type.PROFICIENCY) and not lost:
            self._harvest.made[member.id].helper = True

    def _declarations(self, element: Element) -> list[Json]:
        """A stat that it reads must exist even for a character who has nothing that adds to it."""
        rules: list[Json] = []
        for name in list(self._numbers.read):
            writers = self._shelf.writers[name]
            if not any(writer is element and not stat.requirements for writer, stat in writers):
                rules.append({"modify": {"stat": self._numbers.own_stat(name), "add": 0}})
            if any(writer in self._links.inside for writer, _ in writers):
                rules.append({"grant": self._built_in_number(name)})
        return rules

    def _built_in_number(self, name: str) -> str:
        """What the features that are ours add to a stat, since our entries do not have it."""
        helper_id, rules = f"number-{short_hash(name)}", list[Json]()
        if helper_id in self._harvest.made:
            return helper_id
        names = [name]
        for needed in names:
            for writer, stat in self._shelf.writers[needed]:
                if writer in self._links.inside and not stat.requirements:
                    self._numbers.read.clear()
                    for rule in self._numbers.rules(stat):
                        rules += guarded(rule, self._rules.requirements.held(writer.id), stat.level)
                    names += [more for more in self._numbers.read if more not in names]
        zeros = [{"modify": {"stat": self._numbers.own_stat(needed), "add": 0}} for needed in names]
        return self._harvest.helper(helper_id, name.capitalize(), *zeros, *rules, display="hidden")

    def _feature(self, element: Element, member: Member, lost: list[str]) -> Json:
        facts = self._rules.own_facts(element, True)
        if element.multiclass:
            facts[element.multiclass.id] = "not first_class"
        line, rules = self._lines.read(element, lost)
        rules += self._rules.of(element, facts, lost) + prose.weapon_ability(element.text, self._known)
        kind = _KINDS.get(element.type, Kind.TALENT)
        tables = [f"{select.name}\n• " + "\n• ".join(select.items) for select in element.selects if select.items]
        data: Json = {
            "kind": kind.value,
            "name": element.plain_name,
            "summary": line,
            "description": "\n".join(filter(None, [element.text, *tables])),
            "parent": member.parent,
            "tags": self._rules.choices.tags(element) if element.type not in _CHILDREN else [],
            "repeatable": element.says("allow duplicate"),
            "requires": self._needs(element, lost) if self._is_picked(element) else [],
            "rules": rules,
        }
        if kind in (Kind.TALENT, Kind.OPTION):
            self._as_talent(element, data)
        else:
            own = element.setter("short") or ""
            data["summary"] = short_line(as_template(element.text), as_template(own)) if own else opening(element.text)
        if kind == Kind.SUBCLASS:
            data["aliases"] = _short_names(element.plain_name)
        elif element.type == Type.CLASS:
            self._as_class(element, data, facts, lost)
        elif element.type == Type.BACKGROUND:
            self._as_background(element, data)
        elif kind == Kind.ANCESTRY:
            self._as_ancestry(element, member, data, facts, lost)
        elif kind == Kind.LANGUAGE and not {"standard", "exotic"} & {*element.supports}:
            data["tags"].append(Tag.UNUSUAL.value)
        return data

    def _is_picked(self, element: Element) -> bool:
        return element.type in STANDS_ALONE or element in self._shelf.askers or element.id not in self._shelf.givers

    def _needs(self, element: Element, lost: list[str]) -> list[Json]:
        try:
            when = self._rules.requirements.formula(element.requirements, self._rules.own_facts(element, False))
        except NotUnderstoodError as error:
            lost.append(str(error))
            return []
        if when is True:
            return []
        needs = f"It needs: {element.prerequisite.rstrip('.')}." if element.prerequisite else words().aurora.unmet
        return [{"when": when or "0", "message": needs}]

    def _as_talent(self, element: Element, data: Json) -> None:
        joins = self._joins.get(element, {})
        data["tags"] += [*joins.get("tags", ()), *([Tag.FEAT.value] if element.type == Type.FEAT else [])]
        data |= {"parent": joins.get("parent", ""), "offered_if": joins.get("offered_if", "")}
        if element.type.endswith("trait"):
            data["tags"] += prose.shunned(element.text)
            data["rules"] += prose.natural_weapon(element.text)
        if element.sheet_name and not self._is_picked(element):
            data["name"] = element.sheet_name.removeprefix("Feature: ")
        elif element.name.lower() in self._known.abilities and (askers := self._shelf.askers.get(element)):
            feature = (element.sheet_name or askers[0][0].plain_name).removesuffix(f" ({element.name})")
            data |= {"name": f"{feature} ({element.name})", "aliases": [element.name]}  # not just "Wisdom" on the sheet
        changes = [rule["modify"] for rule in data["rules"] if "modify" in rule]
        if len(element.rules) == len(changes) == 1 and not element.shown and element.type != Type.FEAT:
            ability = self._known.catalog.get(changes[0]["stat"].removesuffix("_score"))
            if (
                ability
                and ability.kind == Kind.ABILITY
                and isinstance(changes[0].get("add"), int)
                and self._is_picked(element)
            ):
                name = f"{ability.name} {changes[0]['add']:+d}"
                data |= {
                    "kind": Kind.OPTION.value,
                    "name": name,
                    "summary": f"{name}.",
                    "aliases": [ability.name, ability.id],
                }
        prints = any("action" in rule or "resource" in rule for rule in data["rules"])
        if not data["summary"] or (not element.shown and not prints):
            data["display"] = "folded" if data["summary"] or prints else "hidden"

    def _as_class(self, element: Element, data: Json, facts: dict[str, Condition], lost: list[str]) -> None:
        die = re.fullmatch(r"1?d?([0-9]{1,2})", element.setter("hd").lower())
        if not die:
            raise NotUnderstoodError('it has no hit die, which its "hd" setter should give')
        data["hit_die"] = int(die[1])
        data["requires"] = []
        named = [casting.ability for part in self._shelf.parts(element) for casting in part.castings]
        if more := element.multiclass:
            named += re.findall(r"\[(\w+):", more.requirements.lower())
            for rule in self._rules.of(more, facts, lost):
                data["rules"] += guarded(rule, "not first_class")
            scores = dict.fromkeys(re.findall(r"id_\w+", more.requirements.lower()), False)
            when = any_of(["classes < 2", self._rules.requirements.formula(more.requirements, scores)])
            message = f"Multiclassing needs {more.prerequisite or 'higher ability scores'}."
            data["requires"] = [] if when is True else [{"when": when, "message": message}]
        data["suggest"] = classes.advice([self._known.abilities[n] for n in named if n in self._known.abilities])
        for question in self._rules.families.questions[element][:1]:
            if self._shelf.options(question.select):
                data["rules"].append(classes.choose_subclass(question.select.name, question.level))
        kit = re.search(r"(?im)^equipment\n(?:[^•\n].*\n)?((?:• .*\n?)+)", element.text)
        data["rules"] += grants.kit(self._harvest, element.id, kit[1].splitlines() if kit else (), "first_class")

    def _as_background(self, element: Element, data: Json) -> None:
        kit = re.search(r"(?im)^(?:• )?equipment ?[:.] ?(.+)", element.text)
        data["rules"] += grants.kit(self._harvest, element.id, [kit[1]] if kit else ())
        if not is_newer(element):
            has_feat = any(rule.type == Type.FEAT for part in self._shelf.parts(element) for rule in part.rules)
            data["rules"] += grants.background_increases(self._harvest, with_feat=not has_feat)

    def _as_ancestry(
        self, element: Element, member: Member, data: Json, facts: dict[str, Condition], lost: list[str]
    ) -> None:
        if race := member.merged:
            others = (o for q in self._rules.families.questions[race] for o in self._shelf.options(q.select))
            facts = {
                **dict.fromkeys((other.id for other in others), False),
                **self._rules.own_facts(race, True),
                **facts,
            }
            data["rules"] = [*self._rules.of(race, facts, lost), *data["rules"]]
            data["tags"].append(grants.counts_as(member.parent))
            data["parent"], data["requires"] = "", []
            if race.name.lower() not in element.name.lower():
                data["name"] = f"{race.name} ({element.name})"
            elif element.name.lower() == f"{race.name} variant".lower():
                data |= {"name": f"Variant {race.name}", "aliases": [element.name]}
        elif element.type in RACE_PARTS:
            data["tags"].append("subrace" if element.type == Type.SUBRACE else "race-variant")
        asked = defaultdict(list)
        for question in self._rules.families.questions.get(element, ()):
            if self._shelf.options(question.select):
                asked["subrace" if question.select.type == Type.SUBRACE else "race-variant"].append(question.select)
        for tag, selects in asked.items():
            choice = {"id": tag, "label": tag.replace("-", " ").capitalize(), "from": [Kind.ANCESTRY.value, tag]}
            data["rules"].append({"choose": choice | ({"optional": True} if selects[0].optional else {})})
