"""What a sheet shows of play. It is nothing unless the character is as played, but for scars, which stay."""

from __future__ import annotations

from nimblebuilder.model.play import Track
from nimblebuilder.model.words import Area
from nimblebuilder.sheet.content.blocks import SIDE, Block, Row, RowPriority, cell, quiet, strong
from nimblebuilder.snapshot import Snapshot

MAX_LINE = 120


def written(snapshot: Snapshot, track: str) -> str:
    """What stands on a line to write on. An effect that has circles of its own is not named again."""
    if (play := snapshot.play) is None:
        return ""
    tracked = {row.tracks for row in snapshot.shown_in(Area.STATUS)}
    texts: dict[str, str] = {
        Track.HP: str(play.hp),
        Track.TEMP_HP: str(play.temp_hp or ""),
        Track.EXPERIENCE: f"{play.experience:,}" if play.experience else "",
        Track.EFFECTS: ", ".join(effect.name for effect in play.switched_on if effect.id not in tracked),
        Track.CONCENTRATION: play.concentration.name if play.concentration else "",
    }
    return texts.get(track, "")[:MAX_LINE]


def ticked(snapshot: Snapshot, track: str) -> int:
    """How many of a row of circles are filled."""
    if (play := snapshot.play) is None:
        return 0
    counts = {effect.id: level for effect, level in play.switched_on.items()}
    counts[Track.PASSES] = play.death_saves_passed
    counts[Track.FAILURES] = play.death_saves_failed
    counts[Track.INSPIRATION] = play.inspiration
    return counts.get(track, 0)


def blocks(snapshot: Snapshot) -> list[Block]:
    """The effects that are on, and the scars."""
    running = snapshot.play.running if snapshot.play else ()
    on = [
        Row(
            (cell(strong(each.name), quiet(each.time_left), each.summary),),
            each.name,
            priority=RowPriority.FIGHT,
            short=Row((cell(strong(each.name)),)),
        )
        for each in running
        if each.summary
    ]
    scars = [Row((cell(scar),), "Scar", scar, priority=RowPriority.PASSIVE) for scar in snapshot.scars]
    return [Block(title, SIDE, rows) for title, rows in (("On now", on), ("Scars taken", scars)) if rows]
