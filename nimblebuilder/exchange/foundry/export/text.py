"""Ids, and descriptions in which users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape

from nimblebuilder.files import digest
from nimblebuilder.notation.text import fold
from nimblebuilder.rulebook.articles import Article, as_plain_text
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.snapshot.uses import UseFacts

_JOINER = "\u2060"  # unseen, and enough to keep Foundry from reading a link or a roll


def id_for(*keys: str) -> str:
    return digest(" ".join(keys).encode("utf-8", "replace"))[:16]


def identifier(name: str) -> str:
    return re.sub(r"[^a-z0-9-]", "", fold(name)) or id_for(name)


def inert(text: str) -> str:
    return re.sub(r"(?<=[\w\[])\[", f"{_JOINER}[", text)


def as_html(lines: Iterable[str]) -> str:
    return "".join(f"<p>{escape(inert(line))}</p>" for line in lines if line.strip())


def description(article: Article | None, uses: Iterable[UseFacts], variant: str) -> dict[str, str]:
    """What it costs under the variant comes first."""
    costs = dict.fromkeys((use.name, badge.text) for use in uses if (badge := cost_badge(use.cost)))
    said = "; ".join(f"{name} {cost}" if len(costs) > 1 else cost for name, cost in costs)
    head = f"<p><strong>{escape(inert(f'{variant}: {said}'))}</strong></p>" if costs else ""
    return {"value": head + as_html(as_plain_text(article).splitlines() if article else ())}
