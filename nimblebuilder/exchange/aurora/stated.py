"""What Aurora's own rules say about a feature, so that its description is read only for the rest."""

from __future__ import annotations

import re
from functools import lru_cache

from nimblebuilder.booktext.topics import Topic
from nimblebuilder.exchange.aurora.elements import Element, ElementType, XmlGrant, XmlRule, XmlStat
from nimblebuilder.exchange.aurora.index import AuroraIndex
from nimblebuilder.exchange.aurora.words import aurora_words

_ABOUT_USING = {Topic.ACTION, Topic.PRICE, Topic.USES}


def stated_for(element: Element, index: AuroraIndex) -> set[Topic]:
    """A feature's numbers are often on what grants it, or on what it grants or offers."""
    owners = [owner for owner, _ in (*index.givers.get(element.id, ()), *index.askers.get(element, ()))]
    options = [option for select in element.selects for option in index.options(select)]
    brought = [*index.parts(element)[1:], *options]
    if any(
        part.text and part.type.endswith(("feature", "trait")) and f"{part.plain_name}." in element.text
        for part in brought
    ):
        return set(Topic)  # it tells of its parts, which have entries of their own
    topics = {topic for owner in owners for topic in _stated_by_owner(owner)}
    for part in (*index.parts(element), *options):
        topics.update(topic for rule in part.rules for topic in _topics_of(rule))
        if part.castings:
            topics.add(Topic.SPELLS)
        if len(part.sheet) > 1 or any(rule.level > 1 for rule in part.rules):
            topics.add(Topic.GROWTH)
    if not element.shown or any(part.usage for part in element.sheet) or any(part.sheet for part in brought):
        topics |= _ABOUT_USING
    if any(part.text not in ("", element.text) for part in element.sheet):
        topics.add(Topic.ACTION)  # a sheet with words of its own would name one
    return topics


def _stated_by_owner(owner: Element) -> set[Topic]:
    """A class's own rules are how it starts, and say little of any one feature."""
    topics = {topic for rule in owner.rules for topic in _topics_of(rule)}
    return topics - {Topic.TRAINING} if owner.type == ElementType.CLASS else topics


def _topics_of(rule: XmlRule) -> list[Topic]:
    if isinstance(rule, XmlStat):
        return _topics_named(rule.name)
    return _topics_named(f"{rule.type} {rule.id if isinstance(rule, XmlGrant) else ''}")


@lru_cache(maxsize=20_000)
def _topics_named(name: str) -> list[Topic]:
    """For the name of a stat, or the type and the id of a grant."""
    return [Topic(topic) for topic, pattern in aurora_words().topics.items() if re.search(pattern, name)]
