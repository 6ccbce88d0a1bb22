"""The ancestries, backgrounds, classes and subclasses of a book of Markdown, as entries."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.booktext.classes import class_entry, subclass_entry
from nimblebuilder.booktext.collecting import give_feature
from nimblebuilder.booktext.contents import Part
from nimblebuilder.booktext.level_table import level_table
from nimblebuilder.booktext.origins import ancestry_entry, background_entry
from nimblebuilder.booktext.outline import Outline
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import ParsedEntry
from nimblebuilder.entries.names import bare, gist
from nimblebuilder.entries.namesakes import add_by_name
from nimblebuilder.entries.rules import ChooseDraft
from nimblebuilder.entries.tidy import tidy_rules
from nimblebuilder.model.entry import Book, Entry
from nimblebuilder.model.rules import Choose, Grant
from nimblebuilder.model.words import Kind

SUBRACE = "subrace"


def read_part(part: Part, batch: ImportBatch) -> ParsedEntry:
    outline = part.outline
    if part.kind == Kind.CLASS:
        table = level_table(outline.lines)
        subclasses = [subclass_entry(each, batch, outline.name, table) for each in part.parts]
        return replace(class_entry(outline, batch, subclasses), parts=subclasses)
    if part.kind == Kind.SUBCLASS:
        klass = class_of(part, batch.known)
        read = subclass_entry(outline, batch, klass.name if klass else "")
        read.entry.parent = klass.id if klass else ""
        return read
    if part.kind == Kind.BACKGROUND:
        return background_entry(outline, batch)
    read, subraces = ancestry_entry(outline, batch), [_subrace(each, outline.name, batch) for each in part.parts]
    if subraces:
        read.entry.rules.append(ChooseDraft(SUBRACE, "Subrace", [Kind.ANCESTRY, SUBRACE]))
    return replace(read, parts=subraces)


def _subrace(outline: Outline, ancestry: str, batch: ImportBatch) -> ParsedEntry:
    read = ancestry_entry(outline, batch)
    read.entry.tags.append(SUBRACE)
    if ancestry.lower() not in outline.name.lower():
        read.entry.name, read.entry.aliases = f"{ancestry} ({outline.name})"[:300], [outline.name]
    return read


def class_of(part: Part, known: BuiltInIndex) -> Entry | None:
    """The class that a subclass's text names most, by its name or by what it calls its subclasses."""
    name, text = part.outline.name.lower(), f"{f'{part.setting} ' * 3}{part.outline.text}".lower()

    def mentions(klass: Entry) -> int:
        rules = known.catalog.rules_of(klass, Choose)
        words = [klass.name, *(rule.label for rule in rules if Kind.SUBCLASS in rule.options.terms)]
        ours = [each.name.lower().split() for each in known.catalog.of_kind(Kind.SUBCLASS) if each.parent == klass.id]
        is_named_alike = any(
            name.split()[:2] == each[:2] if "of" in each else name.split()[-1:] == each[-1:] for each in ours
        )
        return 5 * is_named_alike + sum(len(re.findall(rf"\b{re.escape(word.lower())}", text)) for word in words)

    best = max(known.catalog.of_kind(Kind.CLASS), key=mentions)
    return best if mentions(best) else None


def add_parts(parts: Sequence[Part], file: str, book: Book, batch: ImportBatch) -> None:
    for part in parts:
        read = read_part(part, batch)
        if part.kind == Kind.SUBCLASS and not read.entry.parent:
            place = f"{file}: line {part.outline.lines[0].number}"
            batch.faults.append(f"{place}: {read.entry.name} is left out, as it does not say whose subclass it is")
            continue
        parent = _add(read, book, batch)
        for other in read.parts if parent else ():
            other.entry.parent = parent
            _add(other, book, batch)


def _add(read: ParsedEntry, book: Book, batch: ImportBatch) -> str:
    """Its id, or that of ours if it is the same. One that only shares a name with ours is marked as homebrew."""
    entry, known = read.entry, batch.known
    if (ours := known.find(entry.name, entry.kind)) and gist(ours.name) == gist(entry.name):
        is_ours = entry.parent in ("", ours.parent) and _has_the_same_features(read, ours, known)
        if is_ours and batch.skips_built_in:
            batch.duplicates.append(entry.name)
            return ours.id
        entry.name = f"{entry.name} (homebrew)"[:300]
    owner = f"{entry.parent} {entry.name}".strip()
    for level, feature in read.features:
        prefix = f"{feature.name}: "
        unread = [line.removeprefix(prefix) for line in read.unread if line.startswith(prefix)]
        read.unread = [line for line in read.unread if not line.startswith(prefix)]
        entry.rules += give_feature(owner, ParsedEntry(feature, unread), level, book, batch)
    entry.rules = tidy_rules(entry.rules)
    return add_by_name(f"{owner} {entry.kind}", entry, read.unread, book, batch)


def _has_the_same_features(read: ParsedEntry, ours: Entry, known: BuiltInIndex) -> bool:
    """Ours leave a few of a book's features to other rules, and name a few that a book leaves unnamed."""
    refs = (ref for rule in known.catalog.rules_of(ours, Grant) for ref in rule.entries)
    given = filter(None, (known.catalog.get(ref, ours.pack) for ref in refs))
    names = {gist(bare(part.name)) for part in given if part.kind == Kind.TALENT}
    theirs = {gist(bare(feature.name)) for _, feature in read.features}
    return bool(names) and 5 * len(names & theirs) >= 4 * len(names | theirs)
