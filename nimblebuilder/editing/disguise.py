"""Give hidden entries keys that tell nothing. An id is made from a name, so it gives away as much as the name does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder import schemas
from nimblebuilder.builds.build import Build
from nimblebuilder.editing.renaming import Rename, renamed, swapping
from nimblebuilder.entries.renaming import with_ids_changed
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.words import OWN, UseStat
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.problems import Severity
from nimblebuilder.rules import Character, resolve


def disguised(character: Character, hidden: Sequence[Entry]) -> tuple[Character, set[str]]:
    """The character with an invention of a meaningless id in place of each entry, and the keys that they have now.

    An entry keeps its key if the numbers depend on that, or if an entry of a pack gives it; see `veiling` for those.
    """
    if not hidden:
        return character, set()
    numbers, keys = numbers_of(character), {entry.key for entry in hidden}
    taken = {entry.id for entry in character.build.invented}
    free_ids = [f"hidden{n}" for n in range(1, len(hidden) + len(taken) + 1) if f"hidden{n}" not in taken]
    # Longer ids first, as one may be part of another.
    for old, new_id in zip(sorted(hidden, key=lambda entry: -len(entry.id)), free_ids, strict=False):
        entry = character.entry(old.key)
        if entry is None or not (entry.pack == OWN or _is_only_chosen(character, entry)):
            continue
        build = _with_new_id(character, entry, new_id)
        if schemas.passes(build.as_json(), "build"):
            tried = resolve(build, character.library, played=character.played)
            if numbers_of(tried) == numbers:
                character, keys = tried, keys - {entry.key} | {f"{OWN}:{new_id}"}
    return character, keys


def _is_only_chosen(character: Character, entry: Entry) -> bool:
    """Whether the build itself names it, and no entry of a pack gives it."""
    is_named = any(character.entry(ref) is entry for ref in character.build.references)
    given = (held for held in character.sources(entry) if not held.choice and held.parent and held.parent.parent)
    return is_named and all(held.giver.pack == OWN for held in given)


def _with_new_id(character: Character, entry: Entry, new_id: str) -> Build:
    build, by_key = character.build, swapping(entry.key, f"{OWN}:{new_id}")
    by_word = _swapping_words(character, entry, new_id)
    bare = {ref for ref in build.references if not Key.of(ref).pack and character.entry(ref) is entry}

    def rename(text: str) -> str:
        return f"{OWN}:{new_id}" if text in bare else by_word(by_key(text))

    data = {name: value for name, value in with_ids_changed(entry.source, rename).items() if name != "replaces"}
    others = replace(build, invented=tuple(other for other in build.invented if other is not entry))
    return renamed(others, rename).with_invention(entry_from({**data, "id": new_id}, OWN))


def _swapping_words(character: Character, entry: Entry, new_id: str) -> Rename:
    """An invention's id also stands bare in formulas, and inside the tags and stats that were named after it."""
    catalog = character.catalog
    if entry.pack != OWN or entry.id in catalog.ids:
        return lambda text: text
    is_common = any(entry.id in word for word in (*catalog.ids, *catalog.tags, *catalog.stat_names))
    edge = r"[\w:-]" if is_common else "[a-z0-9]"
    word = re.compile(rf"(?<!{edge}){re.sub('[-_]', '[-_]', entry.id).replace('$', '[$]')}(?!{edge})")
    return lambda text: word.sub(new_id, text)


def numbers_of(character: Character) -> list[object]:
    """All that must stay the same, with no name in it."""
    played = character if character.played else resolve(character.build, character.library, played=True)
    uses = [
        (str(use.damage), str(use.heal), use.to_hit or 0, use.find(UseStat.DC) or 0, use.find(UseStat.COST) or 0)
        for use in played.uses
    ]
    errors = sum(problem.severity == Severity.ERROR for problem in played.problems)
    limits = sorted(resource.uses for resource in played.resources)
    return [sorted(played.numbers.values()), sorted(uses), limits, len(played.holdings), errors]
