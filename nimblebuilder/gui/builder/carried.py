"""Put a character's copies of packs to their owner: in a banner when one needs a choice, and in the Rules step."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from nimblebuilder.editing.carried import CarriedPack, Standing, follow_table, keep_copy
from nimblebuilder.gui.documents.character import Document, PackChoice

if TYPE_CHECKING:
    from nimblebuilder.gui.builder.view import BuilderView

_INSTALLED, _COPY = "Use the installed pack", "Keep the character's copy"
_TAKE_OUT, _KEEP_RULES = "Take them out", "Keep using them"
_ANSWERS: dict[Standing, dict[str, PackChoice]] = {
    Standing.DIFFERS: {_INSTALLED: follow_table, _COPY: keep_copy},
    Standing.KEPT_BUT_CHANGED: {_INSTALLED: follow_table, _COPY: keep_copy},
    Standing.KEPT: {_INSTALLED: follow_table},
    Standing.HOUSE_RULES_OFF: {_TAKE_OUT: follow_table, _KEEP_RULES: keep_copy},
    Standing.HOUSE_RULES_ON: {"Take out its house rules": follow_table},
}


def answers_for(document: Document, pack: CarriedPack) -> dict[str, Callable[[], object]]:
    """By the words on its button, each thing that the owner can do about the copy."""
    answers = _ANSWERS.get(pack.standing, {})
    return {text: partial(document.choose_for_pack, text, choice, pack.copy.id) for text, choice in answers.items()}


def show_notices(view: BuilderView) -> None:
    """One banner for what needs no answer, and one for each pack that does."""
    document = view.document
    for topic in [topic for topic in view.notices.banners if topic == "file" or topic.startswith("pack:")]:
        view.notices.withdraw(topic)
    asking = [pack for pack in document.carried if pack.asks]
    if others := [str(notice) for notice in document.notices if notice not in [pack.notice for pack in asking]]:
        view.notices.announce("file", " ".join(others))
    for pack in asking:
        view.notices.announce(f"pack:{pack.copy.id}", pack.sentence, {**answers_for(document, pack)})
