"""Ids for imported entries, which are the same at every import."""

from __future__ import annotations

import hashlib

from nimblebuilder.notation.text import fold

MAX_ID = 60


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def id_from(identity: str) -> str:
    """The same at every import. It starts with a letter, as a class's id becomes the name of a stat."""
    folded = fold(identity)
    plain = folded.encode("ascii", "ignore").decode().strip("-")
    if plain == folded and len(plain) <= MAX_ID and plain[:1].isalpha():
        return plain
    start = "" if plain[:1].isalpha() else "x-"
    stem = f"{start}{plain[: MAX_ID - 9]}".rstrip("-")
    return f"{stem}-{short_hash(folded or identity)}"
