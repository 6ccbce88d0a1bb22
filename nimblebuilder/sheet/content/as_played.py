"""What a sheet shows of play. It is nothing unless the character was resolved as played, but for scars, which stay."""

from __future__ import annotations

from nimblebuilder.model.play import Track
from nimblebuilder.model.words import Area
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import SIDE, Block, Row, RowPriority, cell, quiet, strong

MAX_LINE = 120


def written(character: Character, track: str) -> str:
    if not character.played:
        return ""
    from nimblebuilder.play.session import PlaySession

    table = PlaySession.of(character)
    tracked = {row.tracks for row in character.shown if row.panel == Area.STATUS}
    texts: dict[str, str] = {
        Track.HP: str(table.hp),
        Track.TEMP_HP: str(table.state.temp_hp or ""),
        Track.EXPERIENCE: f"{table.state.experience:,}" if table.state.experience else "",
        Track.EFFECTS: ", ".join(effect.name for effect in character.switched_on if effect.id not in tracked),
        Track.CONCENTRATION: table.concentration.name if table.concentration else "",
    }
    return texts.get(track, "")[:MAX_LINE]


def ticked(character: Character, track: str) -> int:
    state = character.build.play
    counts: dict[str, int] = {effect.id: level for effect, level in character.switched_on.items()}
    counts |= {Track.PASSES: state.passes, Track.FAILURES: state.failures, Track.INSPIRATION: state.inspiration}
    return counts.get(track, 0) if character.played else 0


def _on_now(character: Character) -> list[Row]:
    from nimblebuilder.play.effects import ongoing_now
    from nimblebuilder.play.session import PlaySession

    return [
        Row(
            (cell(strong(each.name), quiet(each.time_left), each.summary),),
            each.name,
            worth=RowPriority.FIGHT,
            short=Row((cell(strong(each.name)),)),
        )
        for each in ongoing_now(PlaySession.of(character))
        if each.summary
    ]


def blocks(character: Character) -> list[Block]:
    on = _on_now(character) if character.played else []
    scars = [Row((cell(scar),), "Scar", scar, worth=RowPriority.PASSIVE) for scar in character.build.play.scars]
    return [Block(title, SIDE, rows) for title, rows in (("On now", on), ("Scars taken", scars)) if rows]
