"""A feature, whose rules are in its sentences."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nimblebuilder.exchange.content import feats, prose
from nimblebuilder.exchange.content.fivetools.tables import Column
from nimblebuilder.exchange.content.fivetools.text import text_of
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind


def stated_in(data: Json) -> str:
    """A pattern for the sentences whose rules the thing's own fields state."""
    return "|".join(pattern for field, pattern in words().fivetools.states.items() if any(field in key for key in data))


def feature(data: Json, stated: str, harvest: Harvest, columns: Sequence[Column] = ()) -> tuple[Json, list[str]]:
    known = harvest.known
    text = re.sub(r"^\d+\w\w-level .{0,70} feature\n", "", text_of(data.get("entries")), flags=re.I)
    rules, lost, kept = feats.rules_in_text(text, harvest, stated)
    own = [c for c in columns if re.search(rf"\b{re.escape(c.label)} column", text, re.I) or c.label == data["name"]]
    uses = prose.uses(text, known)
    if own and own[0].count and (per := prose.regained(text)) and not re.search("damage|die", own[0].label, re.I):
        uses = prose.Uses(own[0].count, per)
    action: Json = {"takes": takes} if (takes := prose.takes(text)) else {}
    spent = data.get("consumes") or {}
    if price := " ".join(str(spent[part]) for part in ("amount", "name") if part in spent) or prose.spent(text, known):
        action = {"takes": "free", **action, "spends": price}
        if (pool := known.pool(price)) and (known.catalog.get(pool[1])):
            action["paid_from"] = pool[1]
    rules += [*([{"action": action}] if action else []), *([uses.as_rule()] if uses else [])]
    facts = " ".join(f"{as_template(column.label)}: {column.shown}." for column in own)
    entry = {
        "kind": Kind.TALENT.value,
        "name": data["name"],
        "summary": short_line(as_template(kept or text), facts=facts),
        "description": text,
        "rules": rules,
    }
    return entry, lost
