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

    def __str__(self) -> str:
        return self.text
