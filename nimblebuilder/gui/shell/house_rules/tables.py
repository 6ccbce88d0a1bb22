"""Whom a set of house rules is for, and keeping it: in its pack, in its party, and in the characters."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nimblebuilder.authoring.house_rules.table import HouseRules, modules_in
from nimblebuilder.files import InputError
from nimblebuilder.gui.documents.party import PartyFile, party_files
from nimblebuilder.gui.editor.pack_update import take_up
from nimblebuilder.gui.shell.tabs import CharacterTabs
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Tag
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.installed import free_path
from nimblebuilder.packs.loading.library import Library

EVERYONE = "Everyone"


@dataclass(frozen=True)
class Table:
    """Everyone, one `party`, or whoever switches on a `module` that came from someone else."""

    name: str
    party: Path | None = None
    module: str = ""

    def module_in(self, library: Library, game: str) -> Entry | None:
        """None until its first rule is made."""
        key = PartyFile(self.party, lambda _: None).party.house_rules if self.party else self.module
        if self.party or self.module:
            return next((module for module in modules_in(library) if module.key == key), None)
        return next((module for module in _for_everyone(library) if library.game_of(module) == game), None)

    def rules_in(self, library: Library, game: str) -> HouseRules:
        if module := self.module_in(library, game):
            return HouseRules(PackDraft.read(library.packs[module.pack].path))
        name = f"House rules of {self.name}"[:100] if self.party else "House rules"
        return HouseRules.new(name, game, for_everyone=self.party is None)


def _for_everyone(library: Library) -> list[Entry]:
    """The first of each game."""
    always_on = (module for module in modules_in(library) if Tag.ALWAYS_ON in module.tags)
    return [*{library.game_of(module): module for module in reversed([*always_on])}.values()]


def tables(library: Library) -> list[Table]:
    found, claimed = [Table(EVERYONE)], {module.key for module in _for_everyone(library)}
    for path in party_files():
        with suppress(InputError):
            party = PartyFile(path, lambda _: None).party
            found.append(Table(party.name or "Unnamed party", party=path))
            claimed.add(party.house_rules)
    return found + [
        Table(module.name, module=module.key) for module in modules_in(library) if module.key not in claimed
    ]


def keep(window: CharacterTabs, table: Table, rules: HouseRules) -> None:
    """Save the pack, and bring up to date all who play by it."""
    packs, pack_id = window.packs, rules.draft.id
    installed = packs.library.packs.get(pack_id)
    if installed:
        version = PackDraft.read(installed.path).head.get("version", "")
        rules = HouseRules(replace(rules.draft, head={**rules.draft.head, "version": version})).as_next_version()
    path, users = installed.path if installed else free_path(pack_id), packs.users(pack_id)
    rules.draft.save(path, [*rules.draft.files(path)])
    packs.reload()
    take_up(window, pack_id, packs.library, users)
    if table.party:
        party = PartyFile(table.party, window.document_at)
        party.set_house_rules(rules.key)
        party.bring_in_line(packs.library)
