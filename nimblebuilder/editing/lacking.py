"""A shared character carries only what they use of a pack. Say so where that shortens a list of options."""

from __future__ import annotations

from collections.abc import Sequence

from nimblebuilder.editing.carried import CarriedPack
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.tags import tags_in
from nimblebuilder.notation.text import listed
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Choice


def what_is_lacking(character: Character, choices: Sequence[Choice], carried: Sequence[CarriedPack]) -> str:
    """For choices with a pick to make: the books and the packs that would offer more. Else nothing."""
    partial = {each.copy.id: each.copy for each in carried if each.is_partial}
    if not (partial and any(choice.open for choice in choices)) or _lists_them_all(character, choices[0]):
        return ""
    groups = {choice.group for choice in choices}
    picks = [entry for choice in character.choices if choice.group in groups for entry in choice.picks]
    theirs = [entry for entry in (*(choice.owner.entry for choice in choices), *picks) if entry.pack in partial]
    if not theirs:
        return ""
    packs = listed([*dict.fromkeys(partial[entry.pack].name for entry in theirs)])
    books = listed([*dict.fromkeys(entry.book for entry in theirs if entry.book)])
    source = f"{books} (in the pack {packs})" if books else f"The pack {packs}"
    offered = "so only what this character already has from it is offered"
    return f"{source} is not installed here, {offered}. Install it for the rest, or invent the pick."


def _lists_them_all(character: Character, choice: Choice) -> bool:
    """A choice of skills, or among entries that are all here by name, lacks nothing."""
    terms, pack = choice.rule.options.terms, choice.owner.entry.pack
    is_named = any(all(character.entry(tag, pack) for tag in tags_in(term)) for term in terms)
    return is_named or choice.among is not None or Kind.SKILL in terms or Kind.LANGUAGE in terms
