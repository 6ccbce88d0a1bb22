"""What an item costs, and what an action spends. Words that name no value stay as written."""

from __future__ import annotations

import re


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


class CastingNote:
    """The note beside a spell that a feature gives: "at will, on yourself", "ritual only", "once, with a pact slot"."""

    def __init__(self, text: str) -> None:
        words = " ".join(text.lower().split())
        self.needs_no_slot = bool(re.search(r"\bat[ -]will\b|\bwithout a (?:spell )?slot\b", words))
        self.ritual_only = words.startswith("ritual only")
        self.needs_slot = bool(re.search(r"\bwith a (?:\w+ )?slot\b", words))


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
        self.slot_pool = (slot[1] or "") if slot else ""  # as in "a pact slot"

    def __str__(self) -> str:
        return self.text
