"""What an item costs, and what an action spends. Words that name no value stay as written."""

from __future__ import annotations

import re
from enum import StrEnum


class Price:
    """So many of a coin buy `quantity`: "15 gp", "1,500 GP", "1 gp for 20". For other words, `coin` is empty."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = re.fullmatch(r"(\d[\d,]{0,12})\s*([a-z]\w*)\.?(?:\s+for\s+(\d{1,4}))?", text.strip().lower(), re.ASCII)
        self.amount = int(found[1].replace(",", "")) if found else 0
        self.coin = found[2] if found else ""
        self.quantity = max(1, int(found[3] or 1)) if found else 1

    def __str__(self) -> str:
        return self.text


class CastAs(StrEnum):
    """How a spell that a feature gives is paid for, if not with a slot or with its free casts."""

    AT_WILL = "at-will"
    RITUAL = "ritual"  # and in no other way
    WITH_SLOT = "with-slot"  # each of its limited uses takes a slot too


def cast_as_in_note(note: str) -> CastAs | None:
    """Packs that have no `cast_as` say it in the note beside the spell: "at will", "once, with a pact slot"."""
    words = " ".join(note.lower().split())
    if words.startswith(("ritual only", "only as a ritual")):
        return CastAs.RITUAL
    if re.search(r"\bwith a (?:\w+ )?slot\b", words):
        return CastAs.WITH_SLOT
    return CastAs.AT_WILL if re.search(r"\bat[ -]will\b|\bwithout a (?:spell )?slot\b", words) else None


class Spend:
    """So many of something: "3 ki", "a slot", "Channel Divinity". `amount` is None if it varies or is a choice."""

    def __init__(self, text: str) -> None:
        self.text = text
        count, _, rest = " ".join(text.split()).partition(" ")
        self.amount: int | None = 1
        self.what = text.strip()
        if re.search(r"=| or |\d ?[-–] ?\d", text):
            self.amount = None
        elif rest and count.isdecimal() and len(count) < 7:
            self.amount, self.what = int(count), rest
        elif rest and count.lower() in ("a", "an", "one"):
            self.what = rest
        slot = re.match(r"(?:an?|one|1) (?:(?:spell|(\w+)) )?slot\b", text.strip().lower())
        self.is_slot = bool(slot)
        least = re.search(r"level (\d)(?:\+| or higher)|(\d)\w\w[- ]level (?:\w+ )*or higher", text.lower())
        self.lowest_slot = int(least[1] or least[2]) if least else 1
        self.is_hit_dice = bool(re.fullmatch(r"hit (?:point )?di(?:e|ce)", self.what.lower()))
        self.slot_pool = (slot[1] or "") if slot else ""  # as in "a pact slot"

    def __str__(self) -> str:
        return self.text
