"""File names that every system allows, made from names that people chose."""

from __future__ import annotations


def file_name(name: str, suffix: str, otherwise: str = "Character") -> str:
    from pathvalidate import sanitize_filename

    words = " ".join(sanitize_filename(name[:100], " ", platform="universal", max_len=100).split()).strip(" .")
    stem = otherwise if not any(letter.isprintable() for letter in words) else words
    return str(sanitize_filename(stem + suffix, platform="universal"))
