"""Last touches that make imported entries read like written ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import fold

_LISTED_TOGETHER = (Kind.CLASS, Kind.SUBCLASS, Kind.ANCESTRY, Kind.BACKGROUND, Kind.SPELL, Kind.ITEM)


def tidy_rules(rules: Iterable[Json]) -> list[Json]:
    """Grants that are alike become one, and each choice gets an id of its own."""
    tidied: list[Json] = []
    grants: dict[str, Json] = {}
    ids: set[str] = set()
    for rule in rules:
        if "grant" in rule:
            grant = rule["grant"] if isinstance(rule["grant"], dict) else {"entries": rule["grant"]}
            entries = [grant["entries"]] if isinstance(grant["entries"], str) else grant["entries"]
            alike = {**rule, "grant": {**grant, "entries": []}}
            kept = grants.setdefault(repr(alike), alike)
            kept["grant"]["entries"] += [entry for entry in entries if entry not in kept["grant"]["entries"]]
            tidied += [alike] if kept is alike else []
        elif "choose" in rule:
            first = rule["choose"]["id"]
            free = next(name for n in range(1, len(ids) + 2) if (name := f"{first}-{n}" if n > 1 else first) not in ids)
            ids.add(free)
            tidied.append({**rule, "choose": {**rule["choose"], "id": free}})
        else:
            tidied.append(rule)
    for rule in grants.values():
        if len(rule["grant"]) == 1:
            rule["grant"] = rule["grant"]["entries"]
    return tidied


def drop_dangling(harvest: Harvest, ids: Iterable[str]) -> None:
    """An entry may grant one that had to be left out."""
    for made in map(harvest.made.__getitem__, ids):
        for rule in list(made.data.get("rules", ())):
            given = rule["grant"]["entries"] if isinstance(rule.get("grant"), dict) else rule.get("grant", [])
            for ref in [ref for ref in given if not harvest.can_name(ref)]:
                made.lost.append(f'what it grants as "{ref}", which was left out')
                given.remove(ref)
                if not given:
                    made.data["rules"].remove(rule)


def name_apart(harvest: Harvest, short_books: Mapping[str, str]) -> None:
    """Of entries with one name in one list, ours or the latest keeps it, and the others add their book's."""
    lists: defaultdict[tuple[str, ...], list[Json]] = defaultdict(list)
    for entry_id in short_books:
        data = harvest.made[entry_id].data
        if data["kind"] in _LISTED_TOGETHER or Tag.FEAT in data.get("tags", ()):
            lists[data["kind"], data.get("parent", ""), fold(data["name"])].append(data)

    def lateness(data: Json) -> tuple[bool, str]:
        book = harvest.books.get(fold(data.get("book", "")))
        return (not book.playtest, book.published) if book else (True, "")

    for (kind, parent, _), alike in lists.items():
        alike.sort(key=lateness, reverse=True)
        name = alike[0]["name"]
        ours = harvest.known.feat(name) if kind == Kind.TALENT else harvest.known.find(name, Kind(kind))
        is_taken = ours and fold(ours.name) == fold(name) and (ours.parent or "") == parent
        for data in alike if is_taken else alike[1:]:
            data["name"] = f"{data['name']} ({short_books[data['id']]})"[:300]
