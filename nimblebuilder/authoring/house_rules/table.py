"""One table's house rules, as a pack: a module that gives a ruling for each."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from nimblebuilder.authoring.house_rules.writing import HouseRule
from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries.rules import GrantDraft
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.drafts.draft import EditedEntry, PackDraft, field_of, put, tidied
from nimblebuilder.packs.loading.library import Library

MODULE = "house-rules"


def modules_in(library: Library) -> list[Entry]:
    """The module of each installed pack of house rules."""
    packs = (pack for pack in library.packs.values() if MODULE in pack.places)
    return [module for pack in packs if Tag.HOUSE_RULES in (module := pack.entry_at(pack.places[MODULE])).tags]


@dataclass(frozen=True)
class HouseRules:
    """A pack of house rules. Whatever else has been put in it by hand stays."""

    draft: PackDraft

    @staticmethod
    def new(name: str, game: str, for_everyone: bool) -> HouseRules:
        """Its id is unlike any other table's, so that a player can install several."""
        draft = PackDraft.new(name, [game], ())
        head = {**draft.head, "id": f"house-rules-{secrets.token_hex(3)}", "version": "1"}
        tags = [Tag.HOUSE_RULES.value, Tag.ALWAYS_ON.value if for_everyone else Tag.TABLE_OPTION.value]
        module = {"id": MODULE, "kind": Kind.MODULE.value, "name": name, "tags": tags}
        return HouseRules(replace(draft, head=head).adding(module))

    @property
    def key(self) -> str:
        return f"{self.draft.id}:{MODULE}"

    @property
    def rulings(self) -> list[Json]:
        entries = (tidied(entry.data) for entry in self.draft.entries)
        return [data for data in entries if field_of(data, "kind") == Kind.RULING and field_of(data, "id")]

    def with_ruling(self, rule: HouseRule, ruling: Json) -> HouseRules:
        """It takes the place of an earlier one about the same thing."""
        grant = GrantDraft([ruling["id"]], when=rule.condition).as_json()
        return _with_module(self.without(ruling["id"]).draft.adding(ruling), lambda rules: [*rules, grant])

    def without(self, ruling_id: str) -> HouseRules:
        kept = tuple(entry for entry in self.draft.entries if field_of(tidied(entry.data), "id") != ruling_id)
        grants = (ruling_id, [ruling_id])
        return _with_module(
            replace(self.draft, entries=kept), lambda rules: [r for r in rules if r.get("grant") not in grants]
        )

    def as_next_version(self) -> HouseRules:
        """So that a player can tell which copy is newer."""
        version = field_of(self.draft.head, "version")
        head = {**self.draft.head, "version": str(int(version) + 1) if version.isdecimal() else version}
        return HouseRules(replace(self.draft, head=head))


def _with_module(draft: PackDraft, change: Callable[[list[Json]], list[Json]]) -> HouseRules:
    """With the module's rules changed. Its summary names them, for the list in which a player switches it on."""
    entries, names = [], [field_of(ruling, "name") for ruling in HouseRules(draft).rulings]
    for entry in draft.entries:
        if field_of(data := tidied(entry.data), "id") == MODULE:
            data = put(data, ("rules",), change(data.get("rules", [])) or None)
            summary = as_template(f"{listed(names)}."[:600]) if names else None
            entry = EditedEntry(put(data, ("summary",), summary), entry.file)
        entries.append(entry)
    return HouseRules(replace(draft, entries=tuple(entries)))
