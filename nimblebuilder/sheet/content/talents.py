"""The panels of talents, and of the limited uses that no other row has shown."""

from __future__ import annotations

from msgspec.structs import replace

from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import OWN
from nimblebuilder.sheet.content.blocks import Block, Row, RowPriority, Subject, cell, note, strong
from nimblebuilder.sheet.content.costs import limited_uses
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.rows import entry_row
from nimblebuilder.snapshot.holdings import TalentFacts


def talents(contents: Contents, block: Block, _: Panel) -> None:
    """Fill the panel of talents. One that improves another follows it."""
    left = [talent for talent in contents.snapshot.talents if talent.entry.key not in contents.entries]
    left = _each_once(left)
    position = {talent.entry: index for index, talent in enumerate(left)}

    def place(talent: TalentFacts) -> tuple[int, int]:
        own = position[talent.entry]
        return position.get(talent.improves or talent.entry, own), own

    block.rows = [_row(contents, talent) for talent in sorted(left, key=place)]


def _each_once(talents: list[TalentFacts]) -> list[TalentFacts]:
    """Two entries that have woken one mechanic would print the same words."""
    found: dict[object, TalentFacts] = {}
    for talent in talents:
        woken = talent.entry.woken
        is_plain = woken and not (talent.folded or talent.tracker or talent.note)
        found.setdefault((woken.mechanic, talent.gist.text) if woken and is_plain else talent.entry, talent)
    return list(found.values())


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
    is_counted = any(talent.name in use.includes for use in contents.uses)
    notes, kept = cell(note("(counted in)" if is_counted else "")), cell(note(talent.note), *boxes)
    row = entry_row(name, talent.gist, talent.summary, entry.key, Subject.TALENT, priority, notes, kept)
    only_lists_actions = bool(actions) and all(action in talent.summary for action in actions) and entry.pack == OWN
    says_nothing = only_lists_actions or (talent.gist.says_nothing_new and entry.has_rules)
    return replace(row, name=talent.name, folded=not (boxes or talent.note) and (talent.folded or says_nothing))


def resources(contents: Contents, block: Block, _: Panel) -> None:
    """Filled last, with the limited uses that are still without boxes."""
    for tracker in contents.trackers.values():
        key = tracker.entry.key if tracker.entry else ""
        block.rows.append(Row((cell(strong(tracker.name)), limited_uses(tracker)), tracker.name, key, Subject.TALENT))
