"""Whose subclass or subrace each element is."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.ids import id_from, short_hash
from nimblebuilder.exchange.aurora.elements import RACE_PARTS, Element, ElementType, XmlSelect
from nimblebuilder.exchange.aurora.index import AuroraIndex, entry_id
from nimblebuilder.exchange.aurora.links import Links
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.words import Kind


@dataclass(frozen=True)
class FamilyMember:
    """One entry for an element. Where it cannot join its `parent`, it is `merged` with that race into a whole one."""

    id: str
    parent: str
    merged: Element | None = None


@dataclass(frozen=True)
class ChildSelect:
    """A select for a subclass or subrace, with the level at which it is reached."""

    select: XmlSelect
    level: int


class Families:
    """Finds the class of each subclass, and the race of each subrace."""

    def __init__(self, index: AuroraIndex, links: Links, known: BuiltInIndex) -> None:
        self._index, self._links, self._known = index, links, known
        self.members: defaultdict[Element, list[FamilyMember]] = defaultdict(list)
        self.questions: defaultdict[Element, list[ChildSelect]] = defaultdict(list)
        for parent in (*index.of_type[ElementType.CLASS], *index.of_type[ElementType.RACE]):
            for part in index.parts(parent):
                for select in part.selects:
                    if select.type in (ElementType.SUBCLASS, *RACE_PARTS):
                        self.questions[parent].append(ChildSelect(select, max(select.level, index.first_level(part))))
                        for child in index.options(select):
                            self._adopt(parent, child)
        for child in (child for kind in (ElementType.SUBCLASS, *RACE_PARTS) for child in index.of_type[kind]):
            if child not in self.members and child not in links.entries and (found := self._parent_by_words(child)):
                self.members[child].append(FamilyMember(entry_id(child.id), found))

    def _adopt(self, parent: Element, child: Element) -> None:
        ours = self._links.entries.get(parent)
        parent_id = ours.id if ours else entry_id(parent.id)
        members = self.members[child]
        if child in self._links.entries or any(member.parent == parent_id for member in members):
            return
        own_id = id_from(f"{entry_id(child.id)}-{short_hash(parent_id)}") if members else entry_id(child.id)
        joins = not ours or child.type == ElementType.SUBCLASS
        joins = joins or bool(ours and self._known.asks_for_subrace(ours) and not self._alters(parent, child))
        members.append(FamilyMember(own_id, parent_id, None if joins else parent))

    def _alters(self, race: Element, child: Element) -> bool:
        """True if having the child takes something from the race."""
        rules = (rule for part in self._index.parts(race) for rule in part.rules)
        named = set(re.findall(r"id_\w+", " ".join(rule.requirements for rule in rules).lower()))
        return bool(named & {child.id, *(grant.id for grant in child.grants if grant.type == ElementType.FLAG)})

    def _parent_by_words(self, child: Element) -> str:
        """For a file that comes without its class or race."""
        kind = Kind.CLASS if child.type == ElementType.SUBCLASS else Kind.ANCESTRY
        for support in child.supports:
            for name in (aurora_words().subclasses.get(support, support), support.rpartition(" ")[0]):
                ours = self._known.find(name, kind)
                if ours and (kind == Kind.CLASS or self._known.asks_for_subrace(ours)):
                    return ours.id
                if earlier := self._known.find_earlier(name, kind):
                    return earlier
        return ""
