"""Bring back what was ticked and typed in the boxes of an exported PDF."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.builds.boxes import BoxKey, BoxKind, BoxMark, FormBox
from nimblebuilder.builds.play_state import MAX_AMOUNT, Ongoing
from nimblebuilder.editing.equipment import set_coins
from nimblebuilder.editing.opening import Opened
from nimblebuilder.model.play import Track
from nimblebuilder.notation.text import listed
from nimblebuilder.packs.loading.catalog import matching
from nimblebuilder.play import counting, effects, paying
from nimblebuilder.play.pdf_labels import mark_by_label, owner_by_old_mark
from nimblebuilder.play.pools import Pool
from nimblebuilder.play.session import PlaySession
from nimblebuilder.problems import Problem, Severity
from nimblebuilder.rules import resolve

MAX_NOTES = 100_000
_EFFECTS = BoxKey(BoxKind.TRACK, Track.EFFECTS)


def take_boxes(found: Sequence[Opened], boxes: Sequence[FormBox]) -> None:
    """Each character of a PDF takes its own sheet's boxes as its play."""
    by_owner: defaultdict[int, list[FormBox]] = defaultdict(list)
    for box in boxes:
        owner = mark.character if (mark := box.mark) else owner_by_old_mark(box)
        by_owner[1 if not owner and len(found) == 1 else owner].append(box)
    for number, opened in enumerate(found, 1):
        if any(box.text or box.ticked for box in by_owner[number]):
            marked = [(box.mark or mark_by_label(opened.character, box), box) for box in by_owner[number]]
            session, read = _filled(PlaySession.of(opened.character), marked)
            opened.character = resolve(session.build, opened.character.library)
            if read:
                opened.notices.append(Problem(f"Taken from the sheet's boxes: {listed(read)}.", Severity.NOTE))


def _filled(session: PlaySession, boxes: Sequence[tuple[BoxMark, FormBox]]) -> tuple[PlaySession, list[str]]:
    """The session with the boxes in it, and the names of those that were read.

    Ticks and effects come first, as they may change the most hit points. Words that name no value go to the notes.
    """
    rows: defaultdict[BoxKey, dict[int, FormBox]] = defaultdict(dict)
    read: list[str] = []
    for mark, box in boxes:
        if mark.place:
            rows[mark.key][mark.place] = box
    for key, row in rows.items():
        first = min(row)  # the circles before it were spent already, and are ink
        ticked = sum(bool(box.ticked) for box in row.values())
        if ticked and (changed := _ticked(session, key, first - 1 + ticked)):
            session = changed
            read.append(row[first].name.removesuffix(f" {first}"))
    for mark, box in sorted(boxes, key=lambda pair: pair[0].key != _EFFECTS):
        if box.text:
            session = _typed(session, mark.key, box) or _noted(session, f"{box.name}: {box.text}")
            read.append(box.name)
    return session, list(dict.fromkeys(read))


def _pool(session: PlaySession, key: BoxKey) -> Pool | None:
    return next((pool for pool in session.pools() if key == BoxKey(BoxKind.POOL, pool.key)), None)


def _ticked(session: PlaySession, key: BoxKey, count: int) -> PlaySession | None:
    """None if the circles count nothing that play keeps."""
    state = session.state
    if pool := _pool(session, key):
        return session.with_state(pool.with_left(state, pool.size - count))
    if key.kind != BoxKind.TRACK:
        return None
    match key.of:
        case Track.PASSES:
            return session.with_state(replace(state, passes=count))
        case Track.FAILURES:
            return session.with_state(replace(state, failures=count))
        case Track.INSPIRATION:
            return session.with_state(replace(state, inspiration=1))
    effect = session.character.entry(key.of)
    if effect is None or not effect.switch.levels:
        return None
    return effects.switch_on(session, effect, min(count, effect.switch.levels))


def _typed(session: PlaySession, key: BoxKey, box: FormBox) -> PlaySession | None:
    """None if the words are not what the box is for."""
    match key:
        case BoxKey(BoxKind.NOTES):
            return _noted(session, box.text)
        case BoxKey(BoxKind.COINS):
            return _with_coins(session, box.text)
        case BoxKey(BoxKind.TRACK, Track.EFFECTS):
            return _with_effects(session, box)
        case BoxKey(BoxKind.TRACK, Track.CONCENTRATION):
            return _concentrating(session, box.text)
        case BoxKey(BoxKind.TRACK, Track.SCARS):
            for line in filter(str.strip, box.text.splitlines()):
                session = counting.take_scar(session, line)
            return session
    number = _number(box.text)
    return None if number is None else _with_number(session, key, number)


def _number(text: str) -> int | None:
    """As in "23", "23/45" or "1,200 xp"."""
    found = re.fullmatch(r"([0-9]{1,7})(?:/[0-9]+|[a-z]{2})?", re.sub(r"[\s,]", "", text.lower()))
    return int(found[1]) if found else None


def _with_number(session: PlaySession, key: BoxKey, number: int) -> PlaySession | None:
    state = session.state
    match key:
        case BoxKey(BoxKind.TRACK, Track.HP):
            return session.with_state(state.with_lost(max(0, session.max_hp - number)))
        case BoxKey(BoxKind.TRACK, Track.TEMP_HP):
            return session.with_state(replace(state, temp_hp=min(number, MAX_AMOUNT)))
        case BoxKey(BoxKind.TRACK, Track.EXPERIENCE):
            return session.with_state(replace(state, experience=number))
        case BoxKey(BoxKind.AMMUNITION, attack):
            weapon = next((use for use in session.character.attacks if use.key == attack), None)
            fired = paying.ammunition(session, weapon)[1] if weapon else None
            return counting.set_quantity(session, fired, number) if fired else None
    pool = _pool(session, key)
    return session.with_state(pool.with_left(state, min(number, pool.size))) if pool else None


def _concentrating(session: PlaySession, name: str) -> PlaySession | None:
    found = matching(name, (use.entry for use in session.character.spells))
    if not found:
        return None
    held = Ongoing(found[0].key, max(1, found[0].spell.level or 1))
    return session.with_state(replace(session.state.without_concentration(), concentration=held))


def _with_effects(session: PlaySession, box: FormBox) -> PlaySession:
    for name in filter(None, map(str.strip, re.split(r"[,;\n]| and ", box.text)[:50])):
        found = matching(name, session.character.effects)
        session = effects.switch_on(session, found[0]) if found else _noted(session, f"{box.name}: {name}")
    return session


def _with_coins(session: PlaySession, text: str) -> PlaySession | None:
    """Typing "12 gp" gives all the gold that there now is, and "+12 gp" so much more."""
    amounts = [re.fullmatch(r"([-+]?)([0-9]{1,7})([a-z]+)", part) for part in _coin_words(text)]
    if not all(found and found[3] in session.character.variant.coins for found in amounts):
        return None
    for sign, amount, coin in (found.groups() for found in amounts if found):
        had = session.character.stats.get(coin) if sign else 0
        session = session.edited(set_coins(session.character, coin, had + int(sign + amount)))
    return session


def _coin_words(text: str) -> list[str]:
    plain = re.sub(r"[\s,;]", "", text.lower().replace("−", "-"))
    return re.split(r"(?<=[a-z])(?=[-+0-9])", plain[:200])


def _noted(session: PlaySession, text: str) -> PlaySession:
    details = session.build.details
    notes = "\n\n".join(filter(None, [details.notes, text]))
    return session.with_build(replace(session.build, details=replace(details, notes=notes[:MAX_NOTES])))
