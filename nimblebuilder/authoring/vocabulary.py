"""The gallery and the forms, as `resources/gallery.json` and `resources/forms.json` describe them."""

from __future__ import annotations

from enum import StrEnum
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct, field

from nimblebuilder.files import Json, bundled


class Offered(Struct, frozen=True, kw_only=True, eq=False, forbid_unknown_fields=True):
    """A part of the gallery or of a form.

    It is offered `only` where that pack is in use, and on these `forms` if any are named.
    """

    only: str = ""
    forms: tuple[str, ...] = ()


class SlotOption(Offered, frozen=True, kw_only=True, eq=False):
    """One value that a slot can be given, and the words that show it."""

    label: str
    value: Any
    field: str = ""  # a number to put in a text: what the entry, or its action, must have


class OptionSource(StrEnum):
    """Options that are worked out from the packs."""

    SCORES = "scores"
    AMOUNTS = "amounts"
    SPELL_LISTS = "spell-lists"
    POOLS = "pools"
    DICE_POOLS = "dice-pools"


class OptionList(Offered, frozen=True, kw_only=True, eq=False):
    """Fixed options, and one for each of the `entries`, whose `label` and `value` are templates."""

    options: tuple[SlotOption, ...] = ()
    entries: tuple[str, ...] = field(default=(), name="from")
    source: OptionSource | None = None
    label: str = "<name>"
    value: Any = "<ref>"


class SlotType(StrEnum):
    """What sort of value a slot takes, which decides its picker."""

    CHOICE = "choice"
    MANY = "many"
    NUMBER = "number"
    WEIGHT = "weight"
    AMOUNT = "amount"
    COUNT = "count"
    DICE = "dice"
    FLAG = "flag"
    TEXT = "text"
    PROSE = "prose"
    LONG_TEXT = "long-text"
    NUMBERS = "numbers"  # one for each option that is picked
    ITEMS = "items"  # a list of things that each have its `parts`
    LIST = "list"  # the tag that an entry's own options carry, which is never shown


class Slot(Offered, frozen=True, kw_only=True, eq=False):
    """One thing to pick. Its value is the JSON that goes in the entry, or None."""

    id: str
    type: SlotType
    label: str
    optional: bool = False
    default: Any = None
    hint: str = ""
    none: str = ""  # what having no value is called
    list: str = ""  # one of the gallery's lists, unless it has its `own`
    own: OptionList | None = None
    open: bool = False  # other words may be typed
    small: bool = False  # inside a sentence, its option starts with a small letter
    stored: str = ""  # several picks are a list, unless this is "levels" or the text that joins them
    empty: Any = None  # what is written when nothing is picked
    on: Any = True  # what a ticked flag writes
    low: int = -999
    high: int = 999
    step: int = 1
    unit: str = ""
    signed: bool = False
    sides: bool = False  # the amount is the size of a die
    parts: tuple[Slot, ...] = ()
    plain: bool = False  # dice or prose that no character's numbers go into


class GalleryEffect(Offered, frozen=True, kw_only=True, eq=False):
    """One thing that the gallery can add to an entry.

    `rules` and `says` are templates. A prerequisite's one rule goes in an entry's `requires`.
    """

    id: str
    group: str
    name: str
    about: str
    says: str
    slots: tuple[Slot, ...]
    rules: tuple[Json, ...]
    when: str = ""  # the condition that it usually has
    prerequisite: bool = False
    listed: bool = True  # if not, it only opens rules that were written elsewhere
    option_effect: str = ""  # what each of its options starts with


class Gallery(Struct, frozen=True):
    """All of the gallery's effects, and the lists of options that they share."""

    lists: dict[str, OptionList]
    effects: tuple[GalleryEffect, ...]

    def effect(self, effect_id: str) -> GalleryEffect:
        return next(effect for effect in self.effects if effect.id == effect_id)


class FormPart(StrEnum):
    """A line of a form that is more than one field."""

    HEADING = "heading"
    TAGS = "tags"
    SCORES = "scores"
    FEATURES = "features"
    EFFECTS = "effects"
    PREREQUISITES = "prerequisites"


class Line(Offered, frozen=True, kw_only=True, eq=False):
    """A line of a form: a `field` with its `slot`, an `effect` of the gallery, or a `part` of its own."""

    label: str = ""
    part: FormPart | None = None
    field: str = ""
    slot: Slot | None = None
    effect: str = ""
    when: str = ""
    order: tuple[str, ...] = ()  # the effect's slots that are shown, if not all
    by_level: bool = False
    add: str = ""  # what one of its features is called
    tag: str = ""  # the entry has it while the field is set
    echo: str = ""  # a text field that repeats the tags, until it is rewritten


class OfferedPart(Offered, frozen=True, kw_only=True, eq=False):
    """A part that a form leaves out until the user asks to add it."""

    adds: Json


class EntryForm(Offered, frozen=True, kw_only=True, eq=False):
    """A new entry `starts` so, with any `more` that its game has. An entry gets the first form that fits it."""

    id: str
    name: str
    starts: Json
    lines: tuple[Line, ...]
    more: tuple[OfferedPart, ...] = ()
    has_tag: str = ""
    has_field: str = ""
    has_slot: str = ""

    def fits(self, data: Json) -> bool:
        tags = data.get("tags")
        return (
            self.starts.get("kind") in (None, data.get("kind"))
            and (not self.has_tag or (isinstance(tags, list) and self.has_tag in tags))
            and (not self.has_field or self.has_field in data)
            and self.has_slot in ("", data.get("slot"))
        )


class _Forms(Struct):
    """The whole of `forms.json`."""

    forms: tuple[EntryForm, ...]


@cache
def gallery() -> Gallery:
    return msgspec.json.decode((bundled("resources") / "gallery.json").read_bytes(), type=Gallery)


@cache
def forms() -> dict[str, EntryForm]:
    found = msgspec.json.decode((bundled("resources") / "forms.json").read_bytes(), type=_Forms)
    return {form.id: form for form in found.forms}


def form_of(data: Json) -> EntryForm:
    return next(form for form in forms().values() if form.fits(data))
