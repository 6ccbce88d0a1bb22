"""Last touches that make imported entries read like written ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.rules import ChooseDraft, GrantDraft, RuleDraft
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import OLDER_PRINTINGS, OLDER_THAN, Kind, Tag
from nimblebuilder.notation.text import fold, numbered

_LISTED_TOGETHER = (Kind.CLASS, Kind.SUBCLASS, Kind.ANCESTRY, Kind.BACKGROUND, Kind.SPELL, Kind.ITEM)


def tidy_rules(rules: Iterable[RuleDraft]) -> list[RuleDraft]:
    """Grants that are alike become one, and each choice gets an id of its own."""
    tidied: list[RuleDraft] = []
    grants: dict[str, GrantDraft] = {}
    for rule in rules:
        if isinstance(rule, GrantDraft):
            empty = replace(rule, entries=[])
            kept = grants.setdefault(repr(empty.as_json()), empty)
            kept.entries.extend(entry for entry in rule.entries if entry not in kept.entries)
            if kept is empty:
                tidied.append(kept)
        else:
            tidied.append(rule)
    return with_distinct_ids(tidied)


def with_distinct_ids(rules: Iterable[RuleDraft]) -> list[RuleDraft]:
    """A choice whose id an earlier one has gets a number after it."""
    distinct: list[RuleDraft] = []
    ids: set[str] = set()
    for rule in rules:
        if isinstance(rule, ChooseDraft):
            rule = replace(rule, id=next(name for n in count(1) if (name := numbered(rule.id, n, "-")) not in ids))
            ids.add(rule.id)
        distinct.append(rule)
    return distinct


def drop_dangling(batch: ImportBatch, ids: Iterable[str]) -> None:
    """Take out of these entries' grants whatever had to be left out, and say so."""
    for made in map(batch.made.__getitem__, ids):
        kept: list[RuleDraft] = []
        for rule in made.entry.rules:
            if not isinstance(rule, GrantDraft):
                kept.append(rule)
                continue
            missing = [ref for ref in rule.entries if not batch.can_name(ref)]
            made.unread += [f'what it grants as "{ref}", which was left out' for ref in missing]
            if given := [ref for ref in rule.entries if ref not in missing]:
                kept.append(replace(rule, entries=given))
        made.entry.rules = kept


def name_apart(batch: ImportBatch, short_books: Mapping[str, str]) -> None:
    """Give entries names that tell them apart.

    Of entries with one name in one list, ours or the latest keeps it, and the others add their book's.
    """
    lists: defaultdict[tuple[Kind, str, str], list[EntryDraft]] = defaultdict(list)
    for entry_id in short_books:
        entry = batch.made[entry_id].entry
        if entry.kind in _LISTED_TOGETHER or Tag.FEAT in entry.tags:
            lists[entry.kind, entry.parent, fold(entry.name)].append(entry)

    def lateness(entry: EntryDraft) -> tuple[bool, str]:
        book = batch.books.get(fold(entry.book))
        return (not book.playtest, book.published) if book else (True, "")

    for (kind, parent, _), alike in lists.items():
        alike.sort(key=lateness, reverse=True)
        name = alike[0].name
        ours = batch.known.feat(name) if kind == Kind.TALENT else batch.known.find(name, kind)
        is_taken = ours and fold(ours.name) == fold(name) and (ours.parent or "") == parent
        for entry in alike if is_taken else alike[1:]:
            entry.name = f"{entry.name} ({short_books[entry.id]})"[:300]
            entry.tags = [*entry.tags, Tag.NAMESAKE]
            is_official, published = lateness(entry)
            if is_official and "" < published < lateness(alike[0])[1] and not is_taken:
                entry.tags.append((OLDER_THAN + alike[0].id)[:80])
                batch.books.setdefault(fold(OLDER_PRINTINGS), Book(name=OLDER_PRINTINGS, optional=True))
