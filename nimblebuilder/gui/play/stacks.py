"""Advantage and disadvantage, in words."""

from __future__ import annotations


def stacks_in_words(stacks: int) -> str:
    times = f" ×{abs(stacks)}" if abs(stacks) > 1 else ""
    return "" if not stacks else f"Advantage{times}" if stacks > 0 else f"Disadvantage{times}"


def stack_choices(most: int) -> list[tuple[str, int]]:
    order = sorted(range(-most, most + 1), key=lambda stacks: (stacks < 0, abs(stacks)))
    return [(stacks_in_words(stacks) or "No advantage", stacks) for stacks in order]
