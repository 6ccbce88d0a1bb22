"""Bring back what was ticked and typed in the boxes of an exported PDF."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.builds.pdf import FormBox
from nimblebuilder.builds.play_state import MAX_AMOUNT, Ongoing
from nimblebuilder.editing.equipment import set_coins
from nimblebuilder.editing.opening import Opened
from nimblebuilder.model.play import Track
from nimblebuilder.model.words import Stat
from nimblebuilder.notation.text import fold, listed
from nimblebuilder.packs.loading.catalog import matching
from nimblebuilder.play import counting, effects, paying
from nimblebuilder.play.pools import COINS, Pool, PoolKind
from nimblebuilder.play.session import PlaySession
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules import resolve

MAX_NOTES = 100_000


def take_boxes(found: Sequence[Opened], boxes: Sequence[FormBox]) -> None:
    """Each character of a PDF takes its own sheet's boxes as its play."""
    for number, opened in enumerate(found, 1):
        own = [box for box in boxes if box.character == number or (not box.character and len(found) == 1)]
        if any(box.text or box.ticked for box in own):
            table, read = _filled(PlaySession.of(opened.character), own)
            opened.character = resolve(table.build, opened.character.library)
            if read:
                opened.notices.append(Problem(f"Taken from the sheet's boxes: {listed(read)}.", Severity.NOTE))


def _filled(table: PlaySession, boxes: Sequence[FormBox]) -> tuple[PlaySession, list[str]]:
    """Ticks come first, as one of them may change the most hit points. Words that name no value go to the notes."""
    rows: defaultdict[tuple[str, str], list[tuple[int, bool]]] = defaultdict(list)
    read: list[str] = []
    for box in boxes:
        name, _, number = box.name.rpartition(" ")
        if box.ticked is not None and number.isdecimal() and len(number) < 4:
            rows[name, box.key].append((int(number), box.ticked))
    for (name, key), row in rows.items():
        printed = min(number for number, _ in row) - 1  # what was spent already is ink, and no box
        ticked = {number for number, is_ticked in row if is_ticked}
        if ticked and (changed := _ticked(table, name, key, printed + len(ticked))):
            table, read = changed, [*read, name]
    for box in sorted((box for box in boxes if box.text), key=lambda box: _track(table, box.name) != Track.EFFECTS):
        table = _typed(table, box) or _noted(table, box.name, box.text)
        read.append(box.name)
    return table, list(dict.fromkeys(read))


def _track(table: PlaySession, name: str) -> str:
    shown = table.character.shown
    usual = Track.HP if name == "Hit points" else ""
    return next((row.tracks or (Track.HP if row.stat == Stat.HP else "") for row in shown if row.label == name), usual)


def _pool(table: PlaySession, name: str, key: str) -> Pool | None:
    casts = table.character.variant.play.casts
    if casts and any(row.label == name and row.stat == casts for row in table.character.shown):
        key = PoolKind.CASTS
    return next((pool for pool in table.pools() if (pool.key == key if key else fold(pool.name) == fold(name))), None)


def _ticked(table: PlaySession, name: str, key: str, count: int) -> PlaySession | None:
    state, track = table.state, _track(table, name)
    if pool := _pool(table, name, key):
        return table.with_state(pool.with_left(state, pool.size - count))
    match track:
        case Track.PASSES:
            return table.with_state(replace(state, passes=count))
        case Track.FAILURES:
            return table.with_state(replace(state, failures=count))
        case Track.INSPIRATION:
            return table.with_state(replace(state, inspiration=1))
    effect = table.character.entry(track) if track else None
    return (
        effects.switch_on(table, effect, min(count, effect.switch.levels)) if effect and effect.switch.levels else None
    )


def _number(text: str) -> int | None:
    """As in "23", "23/45" or "1,200 xp"."""
    found = re.fullmatch(r"([0-9]{1,7})(?:/[0-9]+|[a-z]{2})?", re.sub(r"[\s,]", "", text.lower()))
    return int(found[1]) if found else None


def _typed(table: PlaySession, box: FormBox) -> PlaySession | None:
    state, number, track = table.state, _number(box.text), _track(table, box.name)
    if track == Track.EFFECTS:
        return _with_effects(table, box)
    if track == Track.CONCENTRATION:
        spell = next(iter(matching(box.text, (use.entry for use in table.character.spells))), None)
        held = spell and Ongoing(spell.key, max(1, spell.spell.level or 1))
        return table.with_state(replace(state.without_concentration(), concentration=held)) if held else None
    if box.name == COINS:
        return _with_coins(table, box.text)
    if any(panel.id == Track.SCARS and panel.title == box.name for panel in table.character.variant.sheet.panels):
        for line in filter(str.strip, box.text.splitlines()):
            table = counting.take_scar(table, line)
        return table
    if number is None:
        return None
    match track:
        case Track.HP:
            return table.with_state(state.with_lost(max(0, table.max_hp - number)))
        case Track.TEMP_HP:
            return table.with_state(replace(state, temp_hp=min(number, MAX_AMOUNT)))
        case Track.EXPERIENCE:
            return table.with_state(replace(state, experience=number))
    if pool := _pool(table, box.name, box.key):
        return table.with_state(pool.with_left(state, min(number, pool.size)))
    weapon = next((use for use in table.character.attacks if box.name.startswith(f"{use.name}: ")), None)
    fired = paying.ammunition(table, weapon)[1] if weapon else None
    return counting.set_quantity(table, fired, number) if fired else None


def _with_effects(table: PlaySession, box: FormBox) -> PlaySession:
    for name in filter(None, map(str.strip, re.split(r"[,;\n]| and ", box.text)[:50])):
        found = matching(name, table.character.effects)
        table = effects.switch_on(table, found[0]) if found else _noted(table, box.name, name)
    return table


def _with_coins(table: PlaySession, text: str) -> PlaySession | None:
    """ "12 gp" is all the gold that there now is, and "+12 gp" is so much more."""
    amounts = [re.fullmatch(r"([-+]?)([0-9]{1,7})([a-z]+)", part) for part in _coin_words(text)]
    if not all(found and found[3] in table.character.variant.coins for found in amounts):
        return None
    for sign, amount, coin in (found.groups() for found in amounts if found):
        had = table.character.stats.get(coin) if sign else 0
        table = table.edited(set_coins(table.character, coin, had + int(sign + amount)))
    return table


def _coin_words(text: str) -> list[str]:
    plain = re.sub(r"[\s,;]", "", text.lower().replace("−", "-"))
    return re.split(r"(?<=[a-z])(?=[-+0-9])", plain[:200])


def _noted(table: PlaySession, name: str, text: str) -> PlaySession:
    details = table.build.details
    notes = "\n\n".join(filter(None, [details.notes, text if name == "Notes" else f"{name}: {text}"]))
    return table.with_build(replace(table.build, details=replace(details, notes=notes[:MAX_NOTES])))
