"""What every class needs, whatever format it came in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from nimblebuilder.exchange.content.harvest import Harvest, short_hash
from nimblebuilder.exchange.content.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Mode, Tag

LEVELS = range(1, 21)


def by_level(counts: Mapping[int, int]) -> Json:
    return {str(level): count for level, count in sorted(counts.items())}


def improvements(levels: Iterable[int]) -> Json:
    return {"choose": {**words().improvement, "count": by_level(dict.fromkeys(levels, 1))}}


def choose_subclass(label: str, level: int) -> Json:
    return {"level": max(1, level), "choose": {"id": "subclass", "label": label, "from": [Kind.SUBCLASS.value]}}


def advice(first: Sequence[str]) -> Json:
    """For "choose for me": the abilities that the class names, and then those that keep anyone alive."""
    ranked = [*first[:1], *words().useful_abilities[:1], *first[1:], *words().useful_abilities]
    return {"abilities": list(dict.fromkeys(ranked)), "picks": words().useful_picks}


def progression(slots: Sequence[Sequence[int]], name: str, harvest: Harvest, multiclass: str = "") -> str:
    """The id of the table that has these slots at levels 1 to 20. `multiclass` is one whose levels count alike."""
    rows = [list(row[: max((n for n, count in enumerate(row, 1) if count), default=0)]) for row in slots]
    tables = {entry.id: entry for entry in harvest.known.catalog.of_kind(Kind.PROGRESSION)}
    for table in tables.values():
        if table.source["slots"] == rows:
            return table.id
    like = tables[multiclass].source if multiclass in tables else {}
    fields = {field: like[field] for field in ("multiclass_level", "combined", "pool") if field in like}
    table_id = f"slots-{short_hash(repr((rows, multiclass)))}"
    return harvest.helper(table_id, f"{name} spell slots", kind=Kind.PROGRESSION, slots=rows, **fields)


def prepare(name: str, spell_list: Sequence[str], count: str) -> Json:
    """With no list, spells are prepared from the spellbook."""
    source: Json = {"from": [Kind.SPELL.value, Tag.LEVELED.value, *spell_list]}
    source |= {} if spell_list else {"held": Mode.BOOK.value}
    how = {"count": f"max(1, {count})", "max_level": "spell_cap", "as": Mode.PREPARED.value, "step": "spells"}
    return {"choose": {"id": "prepared", "label": f"Prepared {name.lower()} spells", **source, **how}}
