"""What every class needs, whatever format it came in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import AdviceDraft, EntryDraft
from nimblebuilder.entries.ids import short_hash
from nimblebuilder.entries.rules import ChooseDraft, Terms
from nimblebuilder.entries.words import words
from nimblebuilder.model.words import Kind, Mode, Tag

LEVELS = range(1, 21)


def by_level(counts: Mapping[int, int]) -> dict[str, int]:
    return {str(level): count for level, count in sorted(counts.items())}


def improvements(levels: Iterable[int]) -> ChooseDraft:
    """The choice of an ability increase or a feat, at each of these levels."""
    choice = words().improvement
    return ChooseDraft(choice.id, choice.label, [*choice.options], count=by_level(dict.fromkeys(levels, 1)))


def choose_subclass(label: str, level: int) -> ChooseDraft:
    return ChooseDraft("subclass", label, [Kind.SUBCLASS], level=level)


def advice(first: Sequence[str]) -> AdviceDraft:
    """For "choose for me": the abilities that the class names, and then those that keep anyone alive."""
    ranked = [*first[:1], *words().useful_abilities[:1], *first[1:], *words().useful_abilities]
    return AdviceDraft(list(dict.fromkeys(ranked)), words().useful_picks)


def progression(slots: Sequence[Sequence[int]], name: str, batch: ImportBatch, multiclass: str = "") -> str:
    """The id of the table that has these slots at levels 1 to 20. `multiclass` is one whose levels count alike."""
    rows = [list(row[: max((n for n, count in enumerate(row, 1) if count), default=0)]) for row in slots]
    tables = {entry.id: entry for entry in batch.known.catalog.of_kind(Kind.PROGRESSION)}
    for table in tables.values():
        if table.source["slots"] == rows:
            return table.id
    table_id = f"slots-{short_hash(repr((rows, multiclass)))}"
    made = EntryDraft(Kind.PROGRESSION, f"{name} spell slots", id=table_id, slots=rows)
    if multiclass in tables:
        like = EntryDraft.from_json(tables[multiclass].source)
        made.multiclass_level, made.combined, made.pool = like.multiclass_level, like.combined, like.pool
    return batch.add_helper(made)


def prepare(name: str, spell_list: Sequence[str], count: str) -> ChooseDraft:
    """The choice of a class's prepared spells. With no list, they are prepared from the spellbook."""
    return ChooseDraft(
        "prepared",
        f"Prepared {name.lower()} spells",
        [Kind.SPELL, Tag.LEVELED, *spell_list],
        count=f"max(1, {count})",
        terms=Terms(mode=Mode.PREPARED),
        step="spells",
        max_level="spell_cap",
        held="" if spell_list else Mode.BOOK,
    )
