"""Whose subclass or subrace each element is."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from nimblebuilder.exchange.content.aurora.elements import RACE_PARTS, Element, Select, Type
from nimblebuilder.exchange.content.aurora.links import Links
from nimblebuilder.exchange.content.aurora.shelf import Shelf, entry_id
from nimblebuilder.exchange.content.harvest import id_from, short_hash
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.words import words
from nimblebuilder.model.words import Kind


@dataclass(frozen=True)
class Member:
    """One entry for an element. Where it cannot join its `parent`, it is `merged` with that race into a whole one."""

    id: str
    parent: str
    merged: Element | None = None


@dataclass(frozen=True)
class Question:
    """A select for a subclass or subrace, with the level at which it is reached."""

    select: Select
    level: int


class Families:
    def __init__(self, shelf: Shelf, links: Links, known: Known) -> None:
        self._shelf, self._links, self._known = shelf, links, known
        self.members: defaultdict[Element, list[Member]] = defaultdict(list)
        self.questions: defaultdict[Element, list[Question]] = defaultdict(list)
        for parent in (*shelf.of_type[Type.CLASS], *shelf.of_type[Type.RACE]):
            for part in shelf.parts(parent):
                for select in part.selects:
                    if select.type in (Type.SUBCLASS, *RACE_PARTS):
                        self.questions[parent].append(Question(select, max(select.level, shelf.first_level(part))))
                        for child in shelf.options(select):
                            self._adopt(parent, child)
        for child in (child for kind in (Type.SUBCLASS, *RACE_PARTS) for child in shelf.of_type[kind]):
            if child not in self.members and child not in links.entries and (found := self._parent_by_words(child)):
                self.members[child].append(Member(entry_id(child.id), found))

    def _adopt(self, parent: Element, child: Element) -> None:
        ours = self._links.entries.get(parent)
        parent_id, members = ours.id if ours else entry_id(parent.id), self.members[child]
        if child in self._links.entries or any(member.parent == parent_id for member in members):
            return
        own_id = id_from(f"{entry_id(child.id)}-{short_hash(parent_id)}") if members else entry_id(child.id)
        joins = not ours or child.type == Type.SUBCLASS
        joins = joins or bool(ours and self._known.asks_for_subrace(ours) and not self._alters(parent, child))
        members.append(Member(own_id, parent_id, None if joins else parent))

    def _alters(self, race: Element, child: Element) -> bool:
        """True if having the child takes something from the race."""
        rules = (rule for part in self._shelf.parts(race) for rule in part.rules)
        named = set(re.findall(r"id_\w+", " ".join(rule.requirements for rule in rules).lower()))
        return bool(named & {child.id, *(grant.id for grant in child.grants if grant.type == Type.FLAG)})

    def _parent_by_words(self, child: Element) -> str:
        """For a file that comes without its class or race."""
        kind = Kind.CLASS if child.type == Type.SUBCLASS else Kind.ANCESTRY
        for support in child.supports:
            for name in (words().aurora.subclasses.get(support, support), support.rpartition(" ")[0]):
                ours = self._known.find(name, kind)
                if ours and (kind == Kind.CLASS or self._known.asks_for_subrace(ours)):
                    return ours.id
                if earlier := self._known.find_earlier(name, kind):
                    return earlier
        return ""
