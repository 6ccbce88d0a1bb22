"""Looks, personality, notes and the portrait."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from nimblebuilder.builds.build import Details
from nimblebuilder.exchange.foreign.character import one_line
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.files import InputError
from nimblebuilder.sheet.layout.portrait import portrait_from

MAX_TEXT = 100_000
_OWN_FIELDS = {"Alignment": "alignment", "Ideal": "ideals", "Bond": "bonds", "Flaw": "flaws"}  # by the readers' labels


def take_details(work: Reconstruction) -> None:
    foreign = work.foreign
    others = {label: text for label, text in foreign.personality.items() if label not in _OWN_FIELDS}
    texts = {"looks": foreign.looks, "personality": others, "notes": foreign.notes}
    texts |= {name: {"": foreign.personality.get(label, "")} for label, name in _OWN_FIELDS.items()}
    written = {name: _labelled(parts) for name, parts in texts.items()}
    for name in (name for name, text in written.items() if len(text) > MAX_TEXT):
        work.report.notes.append(f"The {name} run past the limit of {MAX_TEXT:,} characters, and are cut there.")
    kept = {name: text[:MAX_TEXT] for name, text in written.items()}
    work.build = replace(work.build, details=Details.read({**kept, "player": one_line(foreign.player, 100)}))
    try:
        if foreign.portrait:
            work.build = replace(work.build, portrait=portrait_from(foreign.portrait))
    except InputError as error:
        work.report.notes.append(f"The portrait {error.message}.")


def _labelled(parts: Mapping[str, str]) -> str:
    texts = {label: "\n".join(map(str.rstrip, text.strip().splitlines())) for label, text in parts.items()}
    return "\n".join(f"{label}: {text}" if label else text for label, text in texts.items() if text)
