"""The panels of talents, and of the limited uses that no other row has shown."""

from __future__ import annotations

from msgspec.structs import replace

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import OWN
from nimblebuilder.sheet.content.blocks import Block, Row, RowPriority, Subject, cell, note, strong
from nimblebuilder.sheet.content.costs import limited_uses
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import NAME_AND_TEXT, entry_row
from nimblebuilder.snapshot.holdings import TalentFacts


def talents(contents: Contents, block: Block, _: Panel) -> None:
    """Fill the panel of talents. One that improves another follows it."""
    left = [talent for talent in contents.snapshot.talents if talent.entry.key not in contents.entries]
    position = {talent.entry: index for index, talent in enumerate(left)}

    def place(talent: TalentFacts) -> tuple[int, int]:
        own = position[talent.entry]
        return position.get(talent.improves or talent.entry, own), own

    block.columns = NAME_AND_TEXT
    block.rows = [_row(contents, talent) for talent in sorted(left, key=place)]


def _row(contents: Contents, talent: TalentFacts) -> Row:
    entry = talent.entry
    boxes = () if talent.folded else contents.boxes(talent.tracker)
    actions = [use.name.rpartition(": ")[2] for use in contents.uses if use.is_action and use.entry is entry]
    attacks = contents.snapshot.attacks
    if boxes or any(rider.entry is entry for attack in attacks for rider in attack.riders):
        priority = RowPriority.ACTIVE
    elif len(actions) > 1 or talent.only_gives_spells:
        priority = RowPriority.REMINDER
    else:
        priority = RowPriority.PASSIVE
    name = f"+\u00a0{talent.name}" if talent.improves else talent.name
    row = entry_row(name, talent.summary, entry.key, Subject.TALENT, priority, cell(note(talent.note), *boxes))
    only_lists_actions = bool(actions) and not boxes and all(action in talent.summary for action in actions)
    return replace(row, name=talent.name, folded=talent.folded or (only_lists_actions and entry.pack == OWN))


def resources(contents: Contents, block: Block, _: Panel) -> None:
    """Filled last, with the limited uses that are still without boxes."""
    block.columns = NAME_AND_TEXT
    for tracker in contents.trackers.values():
        key = tracker.entry.key if tracker.entry else ""
        block.rows.append(Row((cell(strong(tracker.name)), limited_uses(tracker)), tracker.name, key, Subject.TALENT))
