"""What there is to pick from, for one entry among its packs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from nimblebuilder.authoring.templates import fill
from nimblebuilder.authoring.vocabulary import Offered, OptionList, OptionSource, Slot, SlotOption, form_of, gallery
from nimblebuilder.entries.renaming import ids_in
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import CastingRule, Modify, ResourceRule
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import Kind, Local, Tag
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import field_of
from nimblebuilder.packs.loading.parse import rule_body, rule_type

_SPELL_LIST = "-spell"
_POOL_DIE = "die_of_"  # and then the id of the feature that has the pool
# A list of entries is the same for every form of one draft, and with a library it is slow to make.
_LISTED: WeakKeyDictionary[CheckedDraft, dict[OptionList, list[SlotOption]]] = WeakKeyDictionary()


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Context:
    """The entry that a form is editing, and the options that its packs give each picker."""

    def __init__(self, checked: CheckedDraft, data: Json) -> None:
        self.checked = checked
        self.catalog = checked.catalog
        self.data = data
        self.form = form_of(data)
        self._options: dict[OptionList, list[SlotOption]] = {}

    def offers(self, thing: Offered) -> bool:
        return (not thing.only or thing.only in self.catalog.packs) and (not thing.forms or self.form.id in thing.forms)

    def entry(self, ref: Any) -> Entry | None:
        return self.catalog.get(ref, self.checked.pack.id) if isinstance(ref, str) else None

    def tagged(self, tag: str) -> list[Entry]:
        return self.catalog.select(tag_filter(tag))

    def ref(self, entry: Entry) -> str:
        """How a rule should name the entry. Its bare id, if that can mean nothing else."""
        return entry.id if self.entry(entry.id) is entry is self.catalog.get(entry.id) else entry.key

    @cached_property
    def _variant(self) -> Variant:
        return (self.checked.variants or [self.checked.library.variant()])[0]

    @property
    def level_stat(self) -> str:
        """What "by level" goes by. A feat comes through a class, but does not grow with it."""
        return Local.LEVEL.value if self.form.has_tag == Tag.FEAT else Local.CLASS_LEVEL.value

    @property
    def given(self) -> dict[str, Any]:
        """The slots that the entry itself fills."""
        own_class = field_of(self.data, "id") if self.data.get("kind") == Kind.CLASS else None
        parent = self.entry(self.data.get("parent"))
        klass = parent.id if parent and parent.kind == Kind.CLASS else own_class
        return {"self": field_of(self.data, "id"), "owner": field_of(self.data, "name")[:200] or "Its", "class": klass}

    def list_of(self, slot: Slot) -> OptionList:
        return slot.own or gallery().lists[slot.list]

    def named_list(self, name: str) -> list[SlotOption]:
        return self.options(wanted) if self.offers(wanted := gallery().lists[name]) else []

    def numbers_for_text(self) -> list[SlotOption]:
        """What can be put in the entry's text as it now stands."""
        rules = self.data["rules"] if isinstance(self.data.get("rules"), list) else []
        actions = [rule_body(rule) for rule in rules if rule_type(rule) == "action"]
        own = {name for fields in (self.data, *actions[:1]) for name in fields}
        dice = sorted(word for word in ids_in({"rules": rules}) if word.startswith(_POOL_DIE))[:1]
        return [
            *(option for option in self.named_list("own-inserts") if option.field in own),
            *(SlotOption(label="The pool's die", value=f"d{{{stat}}}") for stat in dice),
            *self.named_list("inserts"),
            *self.named_list("save-dcs"),
        ]

    def options(self, wanted: OptionList) -> list[SlotOption]:
        if wanted not in self._options:
            self._options[wanted] = [
                *filter(self.offers, wanted.options),
                *self._listed(wanted),
                *self._worked_out(wanted),
            ]
        return self._options[wanted]

    def _listed(self, wanted: OptionList) -> list[SlotOption]:
        known = _LISTED.setdefault(self.checked, {})
        if wanted not in known:
            found = self.catalog.select(tag_filter(*wanted.entries)) if wanted.entries else []
            known[wanted] = self._for_entries(filter(self.catalog.is_on, found), wanted)
        return known[wanted]

    def option(self, wanted: OptionList, value: Any) -> SlotOption | None:
        """The option that has this value. An entry is found without listing them all, and under any of its names."""
        if wanted.entries and wanted.value == "<ref>" and (entry := self.entry(value)):
            is_among = tag_filter(*wanted.entries).matches(entry.tags)
            if is_among and not any(fixed.value == value for fixed in wanted.options):
                return SlotOption(label=capital(entry.name), value=value)
        return next((option for option in (*wanted.options, *self.options(wanted)) if option.value == value), None)

    def _for_entries(self, entries: Iterable[Entry], wanted: OptionList) -> list[SlotOption]:
        found = list(entries)
        if any(entry.kind not in (Kind.ABILITY, Kind.PROGRESSION) for entry in found):
            found.sort(key=lambda entry: (entry.kind != Kind.PROFICIENCY, entry.name.casefold()))
        times, options = Counter(entry.name for entry in found), []
        for entry in found:
            aside = entry.book or entry.plain_summary[:40] or entry.kind if times[entry.name] > 1 else ""
            words = {"id": entry.id, "ref": self.ref(entry), "name": capital(entry.name)}
            label = f"{fill(wanted.label, words)} ({aside})" if aside else fill(wanted.label, words)
            options.append(SlotOption(label=str(label), value=fill(wanted.value, words)))
        return options

    def _worked_out(self, wanted: OptionList) -> list[SlotOption]:
        """The options of a list that comes from the packs, and is not written out in the gallery."""
        catalog, abilities = self.catalog, self.catalog.of_kind(Kind.ABILITY)
        match wanted.source:
            case OptionSource.SCORES:
                return [
                    SlotOption(label=ability.name, value=self._variant.ability_stat(ability)) for ability in abilities
                ]
            case OptionSource.AMOUNTS:
                return [
                    *(SlotOption(label=f"{a.name} modifier", value=stat_name(a.id)) for a in abilities),
                    *self._columns(),
                ]
            case OptionSource.SPELL_LISTS:
                lists = self._spell_lists().items()
                return [
                    SlotOption(label=name, value=fill(wanted.value, {"id": key, "ref": key})) for key, name in lists
                ]
            case OptionSource.POOLS:
                talents = catalog.of_kind(Kind.TALENT)
                return self._for_entries((e for e in talents if catalog.rules_of(e, ResourceRule)), wanted)
            case OptionSource.DICE_POOLS:
                pools = (self._pool(stat) for stat in catalog.stat_names if stat.startswith(_POOL_DIE))
                return [SlotOption(label=pool.name, value=pool.id) for pool in pools if pool]
        return []

    def _pool(self, stat: str) -> Entry | None:
        pool = self.entry(stat.removeprefix(_POOL_DIE).replace("_", "-"))
        return pool if pool and any(rule.stat == stat for rule in self.catalog.rules_of(pool, Modify)) else None

    def _columns(self) -> list[SlotOption]:
        """Those of the level tables of the pack's own classes."""
        return [
            SlotOption(label=f"{capital(column.replace('_', ' '))} ({entry.name} table)", value=stat_name(column))
            for entry in self.checked.entries.values()
            if entry.kind == Kind.CLASS and not entry.book
            for column in entry.source.get("table", ())
        ]

    def _spell_lists(self) -> dict[str, str]:
        """Names, by id: of each list that has spells, and of each class that casts or is being written."""
        catalog = self.catalog
        names = {tag.removesuffix(_SPELL_LIST): "" for tag in catalog.tags if tag.endswith(_SPELL_LIST)}
        names = {key: capital(key.replace("-", " ")) for key in names}
        casters = {
            klass.id: klass.name for klass in catalog.of_kind(Kind.CLASS) if catalog.rules_of(klass, CastingRule)
        }
        own = self.entry(self.given["class"])
        names |= casters | ({own.id: own.name} if own and casters else {})
        return dict(sorted(names.items(), key=lambda item: item[1]))
