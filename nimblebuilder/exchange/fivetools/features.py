"""A feature, whose rules are in its sentences."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from nimblebuilder.booktext.columns import ClassColumn, from_columns
from nimblebuilder.booktext.features import paid_for, read_feature
from nimblebuilder.booktext.summary import as_template, short_line
from nimblebuilder.booktext.topics import Topic
from nimblebuilder.booktext.uses import action_in
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.rules import ActionDraft, RuleDraft
from nimblebuilder.exchange.fivetools.text import text_of
from nimblebuilder.exchange.fivetools.words import fivetools_words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.timing import ActionType


def stated_in(data: Json) -> set[Topic]:
    """What the thing has fields for."""
    fields = [name for name, value in data.items() if value is not None]
    topics = {Topic(topic) for part, topic in fivetools_words().states.items() if any(part in name for name in fields)}
    has_other_speeds = isinstance(data.get("speed"), dict) and data["speed"].keys() - {"walk"}
    return topics | {Topic.OTHER_SPEEDS} if has_other_speeds else topics


def feature(
    data: Json, stated: Collection[Topic], batch: ImportBatch, columns: Sequence[ClassColumn] = ()
) -> ParsedEntry:
    """A feature's entry. `columns` are those of its class's table, one of which may count its uses or give its dice."""
    text = re.sub(r"^\d+\w\w-level .{0,70} feature\n", "", text_of(data.get("entries")), flags=re.I)
    counted, facts = from_columns(data["name"], text, columns)
    given: list[RuleDraft] = []
    spent = data.get("consumes") or {}
    if price := " ".join(str(spent[part]) for part in ("amount", "name") if part in spent):
        given.append(paid_for(ActionDraft(takes=action_in(text) or ActionType.FREE), price, batch.known))
    reading = read_feature(text, batch, [*given, *counted], stated)
    summary = short_line(as_template(reading.for_line), facts=facts)
    entry = EntryDraft(
        Kind.TALENT, data["name"], summary=summary, description=text, tags=reading.tags, rules=reading.rules
    )
    return ParsedEntry(entry, reading.unread)
