"""A character's own entries as a draft, so that the forms of the pack editor can write them."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from nimblebuilder.advice.questions import ExtrasQuestion, Question, ShopQuestion
from nimblebuilder.authoring import parts
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.lines import FEATURE, tags_of
from nimblebuilder.authoring.matches import in_words, matches_of
from nimblebuilder.authoring.vocabulary import EntryForm, form_of, forms
from nimblebuilder.authoring.wording import on_screen
from nimblebuilder.builds.build import Build
from nimblebuilder.editing.inventions import without_entries
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.notation.text import is_blank
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft, checked
from nimblebuilder.packs.drafts.draft import PackDraft, field_of, new_id
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import FORMAT, checked_entry
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.rules import Character, resolve

UNNAMED = "new-7f3a9c-entry"  # its id until it has a name, and so odd that it can be replaced wherever it stands
_SPELL_LIST = "-spell"


@lru_cache(maxsize=1)
def _among(library: Library, packs: tuple[str, ...], invented: tuple[Entry, ...]) -> CheckedDraft:
    head = {"format": FORMAT, "id": OWN, "name": "Your own", "requires": list(packs)}
    return CheckedDraft(PackDraft(head).adding(*(entry.source for entry in invented)), library)


def own_entries(character: Character) -> CheckedDraft:
    return _among(character.library, tuple(character.catalog.packs), character.build.invented)


def effects_in_words(character: Character, entry: Entry) -> list[str]:
    """Those that the gallery can say, but for its features."""
    matches = matches_of(entry.source, context := Context(own_entries(character), entry.source))
    said = (match for match in matches if match.effect and not match.prerequisite and match.effect.id != FEATURE)
    return [in_words(match, context) for match in said]


def sorts_for(question: Question, checked_draft: CheckedDraft) -> list[Json]:
    """A blank entry of each sort that may be invented here, the likeliest first."""
    offered = parts.forms_for(checked_draft)
    entries = [option.entry for option in question.options()]
    if isinstance(question, ShopQuestion | ExtrasQuestion):
        kinds = {Kind.ITEM} if isinstance(question, ShopQuestion) else {entry.kind for entry in entries} - {Kind.ITEM}
        return [_blank(form, "", question, checked_draft) for form in offered if form.starts["kind"] in kinds]
    found: Counter[tuple[EntryForm, str]] = Counter((form_of(entry.source), entry.kind) for entry in entries)
    named = [term for choice in question.choices for term in choice.rule.options.terms if term in tuple(Kind)]
    usual = form_of({"kind": (kind := next(iter(named), Kind.TALENT.value))}), kind
    return [_blank(*sort, question, checked_draft) for sort in [sort for sort, _ in found.most_common()] or [usual]]


def _blank(form: EntryForm, kind: str, question: Question, checked_draft: CheckedDraft) -> Json:
    data = {**parts.blank(form, "", checked_draft), "id": UNNAMED}
    data["kind"] = data["kind"] or str(kind)
    place = placement(question, data["kind"])
    tags = list(dict.fromkeys([*tags_of(data), *place.get("tags", ())]))
    if data["kind"] == Kind.SPELL and "level" in data:
        data["level"] = min((option.entry.spell.level or 0 for option in question.options()), default=0)
    return {**data, **place, **({"tags": tags} if tags else {})}


def placement(question: Question, kind: str) -> Json:
    """What an entry needs in order to be offered here."""
    place = question.blueprint(kind)
    owner = next((choice.owner for choice in question.choices), None)
    if kind in (Kind.SUBCLASS, Kind.ANCESTRY) and owner and owner.parent:
        place["parent"] = owner.entry.key
    if kind == Kind.SPELL and (tags := place.pop("tags", None)):
        lists = [tag.removesuffix(_SPELL_LIST) for tag in tags if tag.endswith(_SPELL_LIST)]
        others = [tag for tag in tags if not tag.endswith(_SPELL_LIST) and not tag.startswith("level-")]
        place |= {name: words for name, words in (("lists", lists), ("tags", others)) if words}
    return place


def sort_name(data: Json) -> str:
    form = form_of(data)
    return form.name if form is not forms()["other"] else str(data["kind"]).capitalize()


def with_inventions(question: Question, checked_draft: CheckedDraft, index: int) -> tuple[Build, Entry]:
    """The character with the draft's entries as its own, and the one at the index. A new one answers the question."""
    character, written = question.character, [entry.data for entry in checked_draft.draft.entries]
    is_new = written[index]["id"] == UNNAMED
    if is_blank(field_of(written[index], "name")):
        raise InputError("Give it a name.")
    for entry in checked_draft.draft.entries:
        for fault in checked(entry)[1]:
            raise InputError(f"{field_of(entry.data, 'name') or 'An entry'}: {on_screen(fault)}")
    if is_new:
        taken = checked_draft.draft.ids | checked_draft.catalog.ids
        written = parts.with_placeholder_replaced(written, UNNAMED, new_id(written[index]["name"], taken))
    entries = tuple(entry_from(checked_entry(data)[0], OWN) for data in written)
    gone = {entry.key for entry in character.build.invented} - {entry.key for entry in entries}
    build = without_entries(replace(character.build, invented=entries), gone)
    if is_new:
        build = question.on(resolve(build, character.library)).pick(entries[index])
    return build, entries[index]
