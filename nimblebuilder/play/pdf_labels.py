"""Give a key to each box of a PDF from before boxes had one. Such a box is known only by its label.

Those PDFs are marked "character|pool key|field", or not at all, and a circle's label ends with its place in the row.
"""

from __future__ import annotations

from nimblebuilder.builds.boxes import NO_KEY, BoxKey, BoxKind, BoxMark, FormBox
from nimblebuilder.model.play import Track
from nimblebuilder.model.words import Stat
from nimblebuilder.notation.text import fold
from nimblebuilder.play.pools import PoolKind, pools
from nimblebuilder.rules import Character

_FIXED_LABELS = {
    "Hit points": BoxKey(BoxKind.TRACK, Track.HP),
    "Coins": BoxKey(BoxKind.COINS),
    "Notes": BoxKey(BoxKind.NOTES),
}


def owner_by_old_mark(box: FormBox) -> int:
    """Whose sheet the box is on, counting from 1, or 0 if it does not say."""
    number = box.marked.partition("|")[0]
    return int(number) if number.isdecimal() and len(number) < 6 else 0


def mark_by_label(character: Character, box: FormBox) -> BoxMark:
    label, place = box.name, 0
    if box.ticked is not None:
        label, _, number = box.name.rpartition(" ")
        place = int(number) if number.isdecimal() and len(number) < 4 else 0
    pool_key = box.marked.partition("|")[2].partition("|")[0]
    key = BoxKey(BoxKind.POOL, pool_key) if pool_key else _key_by_label(character, label)
    return BoxMark(owner_by_old_mark(box), 0, key, place)


def _key_by_label(character: Character, label: str) -> BoxKey:
    for row in (row for row in character.shown if row.label == label):
        if row.stat and row.stat == character.variant.play.casts:
            return BoxKey(BoxKind.POOL, PoolKind.CASTS)
        if row.tracks or row.stat == Stat.HP:
            return BoxKey(BoxKind.TRACK, row.tracks or Track.HP)
    if any(panel.id == Track.SCARS and panel.title == label for panel in character.variant.sheet.panels):
        return BoxKey(BoxKind.TRACK, Track.SCARS)
    if label in _FIXED_LABELS:
        return _FIXED_LABELS[label]
    if pool := next((pool for pool in pools(character) if pool.size and fold(pool.name) == fold(label)), None):
        return BoxKey(BoxKind.POOL, pool.key)
    weapon = next((use for use in character.attacks if label.startswith(f"{use.name}: ")), None)
    return BoxKey(BoxKind.AMMUNITION, weapon.key) if weapon else NO_KEY
