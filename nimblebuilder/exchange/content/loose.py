"""Keep entries that came with no id, so that a name and a book are all there is to know them by."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from nimblebuilder.exchange.content.harvest import Harvest, id_from
from nimblebuilder.exchange.content.items import ItemText, item_entry
from nimblebuilder.exchange.content.spells import SpellText, spell_entry
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold, numbered
from nimblebuilder.packs.draft import field_of

ON_EVERY_LIST = "no class list is given, so every class is offered it"
MAX_NAMESAKES = 100


def add_spell(
    spell: SpellText, book: Book, harvest: Harvest, stated: Json | None = None, lost: Sequence[str] = ()
) -> None:
    """`stated` are fields that the source gives outright, and that so need not be read from the text."""
    if harvest.skips_built_in and harvest.known.find(spell.name, Kind.SPELL):
        harvest.duplicates.append(spell.name)
        return
    data = spell_entry(replace(spell, lists=spell.lists or [*harvest.known.casting_abilities]), harvest.known)
    lost = lost if spell.lists else [*lost, ON_EVERY_LIST]
    add_by_name(f"{spell.name} spell", {**data, **(stated or {})}, lost, book, harvest)


def add_item(item: ItemText, book: Book, harvest: Harvest, lost: Sequence[str] = ()) -> None:
    if harvest.skips_built_in and harvest.known.find(item.name, Kind.ITEM):
        harvest.duplicates.append(item.name)
        return
    data, unread = item_entry(item, harvest.known)
    add_by_name(f"{item.name} item", data, [*lost, *unread], book, harvest)


def add_feat(data: Json, lost: list[str], book: Book, harvest: Harvest) -> None:
    if harvest.skips_built_in and harvest.known.feat(data["name"]):
        harvest.duplicates.append(data["name"])
    else:
        add_by_name(f"{data['name']} feat", data, lost, book, harvest)


def add_by_name(identity: str, data: Json, lost: Sequence[str], book: Book, harvest: Harvest) -> None:
    """It takes the id that it had at an earlier import, or else one that nothing else of its name has."""
    namesakes = harvest.namesakes.setdefault(id_from(identity), [])
    if (data, book.name) in namesakes:
        return  # the same thing twice
    if len(namesakes) >= MAX_NAMESAKES:
        harvest.faults.append(f"{data['name'][:80]} is left out, as {MAX_NAMESAKES} others have its name")
        return
    namesakes.append((data, book.name))
    earlier: dict[str, object] = {}
    for free_id in _ids_for(identity, book):
        if free_id not in harvest.made:
            if (old := harvest.known.earlier_entry(free_id)) is None:
                break
            earlier[free_id] = old
    of_this_book = [each for each, old in earlier.items() if fold(field_of(old, "book")) == fold(book.name)]
    is_named = fold(book.name) in harvest.named_books
    alike = [each for each, old in earlier.items() if _is_new_version(data, old, exactly=is_named)]
    harvest.add({**data, "id": next(iter(of_this_book + alike), free_id)}, lost, book)


def _ids_for(identity: str, book: Book) -> Iterator[str]:
    yield id_from(identity)
    for number in count(1):
        yield id_from(numbered(f"{identity} {book.name}", number))


def _is_new_version(data: Json, old: object, exactly: bool) -> bool:
    """For an entry that was imported under another book's name. Where that is only a file's name, it often changes."""
    if not isinstance(old, dict) or old.get("level") != data.get("level"):
        return False
    words, old_words = (set(field_of(entry, "description").lower().split()) for entry in (data, old))
    if exactly:
        return bool(words) and words == old_words
    return 2 * len(words & old_words) >= min(len(words), len(old_words))
