"""What the forms offer and report as an author types: names to pick from, and live values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from nimblebuilder.advice.trial import trial
from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import USE_STATS, Kind, Local
from nimblebuilder.notation.formula import MATHS, QUERIES, FormulaError, parse, stat_name
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.rules import Character, resolve


def typed_id(text: str) -> str:
    return "-".join(text.lower().split())


class NameSuggestions:
    """Labels for people, and the ids that they stand for. What matches no label is taken as an id."""

    def __init__(self, pairs: Iterable[tuple[str, str]], otherwise: Callable[[str], str] = typed_id) -> None:
        pairs = [(label.replace(",", ""), value) for label, value in dict.fromkeys(pairs)]
        times = Counter(label.casefold() for label, _ in pairs)
        self._labels = {value: f"{label} ({value})" if times[label.casefold()] > 1 else label for label, value in pairs}
        self._values = {label.casefold(): value for value, label in self._labels.items()}
        self._otherwise = otherwise

    @cached_property
    def labels(self) -> list[str]:
        return sorted(self._labels.values(), key=str.casefold)

    def label(self, value: str) -> str:
        return self._labels.get(value, value)

    def value(self, text: str) -> str:
        return self._values.get(text.strip().casefold()) or self._otherwise(text.strip())


class FieldHints:
    """For one state of the pack."""

    def __init__(self, checked_draft: CheckedDraft) -> None:
        self.checked_draft = checked_draft
        self._names: dict[str, NameSuggestions] = {}
        self.entry: Entry | None = None
        self.character = self._blank

    @cached_property
    def _edition(self) -> str:
        return next(iter(self.checked_draft.library.editions_of(self.checked_draft.pack.id)), "")

    @cached_property
    def _blank(self) -> Character:
        library = self.checked_draft.library
        return resolve(Build((self.checked_draft.variants or [library.variant()])[0].id, self._edition), library)

    def try_out(self, index: int, variant: Entry, level: int) -> None:
        self.entry = self.checked_draft.in_play(index)
        self.character = trial(self.checked_draft.library, variant, self._edition, self.entry, level)

    def names(self, pick: str) -> NameSuggestions:
        """What to suggest for a field.

        `pick` is a kind of entry, or entry, stat, word (of a formula), tag, step or pack.
        """
        if pick not in self._names:
            self._names[pick] = self._list(pick)
        return self._names[pick]

    def _list(self, pick: str) -> NameSuggestions:
        """What to suggest for a field whose schema has this `x-pick`."""
        checked_draft, catalog = self.checked_draft, self.checked_draft.catalog
        match pick:
            case "stat":
                labels = ((self._blank.stats.label(name), name) for name in catalog.stat_names)
                return NameSuggestions(labels, lambda text: text if "$" in text else stat_name(fold(text)))
            case "word":
                return NameSuggestions(
                    (word, word) for word in (*catalog.stat_names, *(f"{f}(" for f in (*MATHS, *QUERIES)))
                )
            case "tag":
                return NameSuggestions((tag, tag) for tag in ("self", *catalog.tags))
            case "step":
                return NameSuggestions((step.name, step.id) for step in self._blank.variant.steps)
            case "pack":
                return NameSuggestions(
                    (pack.name, pack.id)
                    for pack in checked_draft.library.packs.values()
                    if pack is not checked_draft.pack
                )
        entries = catalog.entries if pick == "entry" else catalog.of_kind(pick)
        taken = {entry.name for entry in entries if entry.kind != Kind.OPTION}

        def label(entry: Entry) -> str:
            """The option "Wisdom" makes way for the ability."""
            return f"{entry.name} ({entry.id})" if entry.kind == Kind.OPTION and entry.name in taken else entry.name

        return NameSuggestions(
            (label(e), e.id if catalog.get(e.id, checked_draft.pack.id) is e else e.key) for e in entries
        )

    def live(self, format: str, value: Any) -> str:
        """What a sound value comes to on the test character."""
        try:
            if format == "filter" and isinstance(value, list) and value:
                found = self.checked_draft.catalog.select(tag_filter(*map(str, value)))
                more = f" and {len(found) - 3:,} more" if len(found) > 3 else ""
                return f"Matches {', '.join(entry.name for entry in found[:3])}{more}." if found else ""
            if not isinstance(value, str) or "$" in value:
                return ""
            if format == "formula" and parse(value).names.isdisjoint(
                USE_STATS | {Local.SPELL_CAP, Local.BONUS, Local.DICE, Local.HIT_DIE, Local.ROLL}
            ):
                return f"= {self.character.work_out(value, self.entry)} on the test character"
            if format in ("template", "dice") and "{" in value and self.entry:
                use = next((use for use in self.character.uses if use.entry is self.entry), None)
                return f"Prints as: {use.text(value) if use else self.character.text(value, self.entry)}"
        except FormulaError:
            pass  # the fault is shown in its place
        return ""
