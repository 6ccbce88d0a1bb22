"""Put a character's sheet together from the panels that its variant lists."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from nimblebuilder.model.variant import Panel, PanelType
from nimblebuilder.model.words import Area
from nimblebuilder.sheet.content import as_played, panels, unapplied
from nimblebuilder.sheet.content.actions import actions
from nimblebuilder.sheet.content.attacks import attacks
from nimblebuilder.sheet.content.blocks import MAIN, SIDE, Block, Row, RowPriority, Sheet, cell, strong
from nimblebuilder.sheet.content.creatures import creatures
from nimblebuilder.sheet.content.gear import gear
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.spells import spells
from nimblebuilder.sheet.content.story import heading_details, in_the_heading, story
from nimblebuilder.sheet.content.talents import resources, talents
from nimblebuilder.sheet.content.vitals import status, vital
from nimblebuilder.snapshot import Snapshot

MAX_VITALS = 10
MAX_STATUS = 16
MAX_CREDITS = 6

# In the order of filling: what one panel prints, the later ones leave out.
_FILLERS: dict[PanelType, Callable[[Contents, Block, Panel], None]] = {
    PanelType.ABILITIES: panels.abilities,
    PanelType.SKILLS: panels.skills,
    PanelType.LIST: panels.shown,
    PanelType.PROFICIENCIES: panels.proficiencies,
    PanelType.BANDS: panels.bands,
    PanelType.CHECKS: panels.checks,
    PanelType.LINES: panels.lines,
    PanelType.DRAWING: panels.drawing,
    PanelType.ATTACKS: attacks,
    PanelType.ACTIONS: actions,
    PanelType.SPELLS: spells,
    PanelType.TALENTS: talents,
    PanelType.CREATURES: creatures,
    PanelType.GEAR: gear,
    PanelType.STORY: story,
    PanelType.RESOURCES: resources,
}
_USUALLY_AT_THE_SIDE = (PanelType.ABILITIES, PanelType.SKILLS, PanelType.PROFICIENCIES, PanelType.GEAR, PanelType.STORY)
_WRITTEN_IN = (
    PanelType.ATTACKS,
    PanelType.SPELLS,
    PanelType.TALENTS,
    PanelType.GEAR,
    PanelType.PROFICIENCIES,
    PanelType.STORY,
)


def compose(snapshot: Snapshot, hide_rules: bool = False) -> Sheet:
    """Everything that the sheet could say. The layout decides how much of it fits."""
    contents, layout = Contents(snapshot), snapshot.variant.sheet
    blocks = _blocks(contents, _panels(snapshot, hide_rules or snapshot.settings.hide_rules))
    unapplied.mark(blocks, snapshot)
    blocks[1:1] = as_played.blocks(snapshot)
    vitals = [vital(contents, row) for row in snapshot.shown_in(Area.VITALS)]
    if extra := vitals[MAX_VITALS:]:
        blocks.append(Block("More numbers", SIDE, [Row((cell(v.label, strong(v.value)),), v.label) for v in extra]))
    subtitle = [] if snapshot.is_blank else [text for _, text in snapshot.header]
    details = heading_details(snapshot)
    subtitle += map(in_the_heading, details)
    if snapshot.details.player:
        subtitle.append(f"played by {snapshot.details.player}")
    return Sheet(
        snapshot.name,
        " · ".join(filter(None, subtitle)),
        [label for label, _ in snapshot.header],
        snapshot.variant.name,
        vitals[:MAX_VITALS],
        [status(contents, row) for row in snapshot.shown_in(Area.STATUS)[:MAX_STATUS]],
        [each for each in blocks if (each.rows or each.is_to_fill_in) and not (snapshot.is_blank and each.spare)],
        _footer(snapshot),
        layout.size,
        layout.accent,
        layout.airy,
        snapshot.portrait,
        tuple(detail.key for detail in details),
    )


def _panels(snapshot: Snapshot, hide_rules: bool) -> list[Panel]:
    """A character with creatures gets a panel for them, after the talents, even if the variant lists none."""
    wanted = [panel for panel in snapshot.variant.sheet.panels if not (hide_rules and panel.id == Area.RULES)]
    if snapshot.creatures and all(panel.type != PanelType.CREATURES for panel in wanted):
        after = max((n for n, panel in enumerate(wanted) if panel.type == PanelType.TALENTS), default=len(wanted))
        wanted.insert(after + 1, Panel(type=PanelType.CREATURES, title="Creatures", place="either"))
    return wanted


def _blocks(contents: Contents, wanted: list[Panel]) -> list[Block]:
    """A filled block for each panel, without the rows that the player hid."""
    settings = contents.snapshot.settings
    blocks = [
        Block(panel.title, _column(panel), panel=panel.type, may_move=panel.place == "either", spare=panel.spare)
        for panel in wanted
    ]
    for block, panel in sorted(zip(blocks, wanted, strict=True), key=lambda pair: [*_FILLERS].index(pair[1].type)):
        is_written_in = contents.snapshot.is_blank and panel.type in _WRITTEN_IN
        _FILLERS[PanelType.LINES if is_written_in else panel.type](contents, block, panel)
        kept = (row for row in block.rows if row.key not in settings.hidden)
        block.rows = [_pinned(row) if row.key in settings.pinned else row for row in kept]
    return blocks


def _pinned(row: Row) -> Row:
    """It has its whole line from the start."""
    return replace(row.fullest, name=row.name, priority=RowPriority.PINNED, short=row.short, folded=False)


def _column(panel: Panel) -> int:
    return SIDE if panel.place == "side" or (panel.place == "either" and panel.type in _USUALLY_AT_THE_SIDE) else MAIN


def _footer(snapshot: Snapshot) -> str:
    notes = []
    if not snapshot.is_blank and (count := snapshot.things_to_settle):
        notes.append(f"Unfinished: {count} {'thing' if count == 1 else 'things'} still to settle.")
    if snapshot.has_numbers_set_by_hand:
        notes.append("* Set by hand.")
    if snapshot.play:
        notes.append("As played: a filled circle is spent.")
    notes += [credit[:200] for credit in snapshot.credits[:MAX_CREDITS]]
    if snapshot.credits and snapshot.has_outside_entries:
        notes.append("Other entries are their authors'.")
    return " ".join([*notes, "Made with Nimble Builder."])
