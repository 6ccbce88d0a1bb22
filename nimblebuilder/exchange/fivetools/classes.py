"""Classes and subclasses, with their tables and features."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from nimblebuilder.booktext.columns import ClassColumn
from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.summary import opening
from nimblebuilder.entries import classes
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.conditions import any_of
from nimblebuilder.entries.draft import EntryDraft, Prerequisite
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import AS_PROFICIENCY, ChooseDraft, GrantDraft, RuleDraft, all_guarded, one_of
from nimblebuilder.exchange.fivetools.casting import casting_rules
from nimblebuilder.exchange.fivetools.features import feature, stated_in
from nimblebuilder.exchange.fivetools.gains import Gains, feature_tag
from nimblebuilder.exchange.fivetools.index import FiveToolsIndex, Thing, keeping_as_text
from nimblebuilder.exchange.fivetools.magic import SpellListConverter
from nimblebuilder.exchange.fivetools.needs import scores
from nimblebuilder.exchange.fivetools.tables import gained, read_table
from nimblebuilder.exchange.fivetools.text import listed, name_in, references, text_of
from nimblebuilder.exchange.fivetools.words import fivetools_words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.tags import Filter
from nimblebuilder.notation.text import fold

Keep = Callable[[Thing, EntryDraft, list[str]], None]


def _is_opening(part: Thing) -> bool:
    """A subclass's first feature holds its description, and refers to the features of that level."""
    return not part.data.get("header") and any(references(part.data.get("entries")))


class Classes:
    """Makes the entries of a class or a subclass, and of its features."""

    def __init__(
        self, index: FiveToolsIndex, gains: Gains, magic: SpellListConverter, batch: ImportBatch, keep: Keep
    ) -> None:
        self._index = index
        self._gains = gains
        self._magic = magic
        self._batch = batch
        self._keep = keep
        self._known = batch.known
        self._made: set[Thing] = set()

    def klass(self, thing: Thing, lost: list[str]) -> EntryDraft:
        """A class's entry. What could not be converted is added to `lost`."""
        data = thing.data
        if "hd" not in data:
            raise ValueError("it has no hit die")
        entry = EntryDraft(Kind.CLASS, thing.name, hit_die=int(data["hd"]["faces"]))
        saves = [self._known.abilities[name.lower()] for name in data.get("proficiency", ())]
        first: list[RuleDraft] = [GrantDraft(saves, AS_PROFICIENCY)] if saves else []
        more = data.get("multiclassing", {})
        first += self._training(data.get("startingproficiencies", {}), lost)
        later = self._training(more.get("proficienciesgained", {}), lost)
        rules = all_guarded(first, "first_class")
        rules += all_guarded(later, "not first_class")
        with keeping_as_text("startingEquipment", lost):
            equipment = data.get("startingequipment", {})
            lines = [text_of(line) for line in equipment.get("default") or equipment.get("entries", ())]
            rules += kit(self._batch, thing.id, lines, "first_class")
        needs = more.get("requirements") or {}
        ways = [{name: score} for way in needs.get("or", ()) for name, score in way.items()] or [needs]
        ways = ways if needs else [dict.fromkeys(way, 13) for way in data.get("primaryability", ())]
        when, said = scores(ways, self._known)
        if when:
            entry.requires = [Prerequisite(str(any_of(["classes < 2", when])), f"Multiclassing needs {said}.")]
        named = [name for way in ways for name in way if name in self._known.abilities]
        named += [*listed(data.get("spellcastingability")), *saves[:1]]
        entry.suggest = classes.advice([self._known.abilities[str(name).lower()] for name in named])
        entry.summary = f"Hit die d{entry.hit_die}. Saves: {' and '.join(map(str.upper, saves)) or 'none'}."
        entry.rules = rules + self._shared(thing, entry, lost)
        return entry

    def subclass(self, thing: Thing, lost: list[str]) -> EntryDraft:
        parent = self._index.id_of("class", f"{thing.data['classname']}|{thing.data.get('classsource', '')}")
        if not self._batch.can_name(parent):
            raise ValueError(f'its class, "{thing.data["classname"][:80]}", is in no pack')
        entry = EntryDraft(
            Kind.SUBCLASS, thing.name, parent=parent, aliases=[thing.data.get("shortname") or thing.name]
        )
        entry.rules = self._shared(thing, entry, lost)
        return entry

    def _training(self, given: Json, lost: list[str]) -> list[RuleDraft]:
        rules: list[RuleDraft] = []
        with keeping_as_text("proficiencies", lost):
            for field in ("armor", "weapons", *([] if "toolproficiencies" in given else ["tools"])):
                names = [name if isinstance(name, str) else name["proficiency"] for name in given.get(field, ())]
                rules += self._gains.training(dict.fromkeys(map(str.lower, names), True), "toolproficiencies", lost)
            for field, sort in (("skills", "skillproficiencies"), ("toolproficiencies", "toolproficiencies")):
                for way in given.get(field, [])[:1]:
                    rules += self._gains.training(way, sort, lost)
        return rules

    def _shared(self, thing: Thing, entry: EntryDraft, lost: list[str]) -> list[RuleDraft]:
        """Adds the table and the opening text to the entry."""
        rules, columns = list[RuleDraft](), list[ClassColumn]()
        with keeping_as_text("table", lost):
            columns, entry.table = read_table(thing)
        with keeping_as_text("spellcasting", lost):
            rules += casting_rules(thing, self._magic, self._batch)
        with keeping_as_text("optionalfeatureProgression", lost):
            rules += self.progressions(thing, lost)
        return [*rules, *self._features(thing, entry, columns, lost), *self._magic.rules(thing, lost)]

    def _features(
        self, thing: Thing, entry: EntryDraft, columns: Sequence[ClassColumn], lost: list[str]
    ) -> list[RuleDraft]:
        """The rules that give each feature at its level, and that ask for the subclass and the improvements."""
        rules: list[RuleDraft] = []
        improvements, asked = [], False
        for reference in thing.data.get(f"{thing.sort}features", ()):
            name = reference if isinstance(reference, str) else reference[f"{thing.sort}feature"]
            part = self._index.find(f"{thing.sort}feature", name)
            level = int(name.split("|")[3 if thing.sort == "class" else 5])
            if isinstance(reference, dict) and reference.get("gainsubclassfeature"):
                if not asked and self._has_subclasses(thing):
                    rules.append(classes.choose_subclass(thing.data.get("subclasstitle") or "Subclass", level))
                asked = True
            elif re.match(r"(?:ability score improvement|feat)\|", name, re.I):
                improvements.append(level)
            elif not part:
                rules += all_guarded(self._built_in(name, lost), level=level)
            elif thing.sort == "subclass" and not entry.description and _is_opening(part):
                entry.description = text_of(part.data.get("entries"))
                entry.summary = opening(entry.description)
                inside = self._parts(part, thing, columns, lost)
                rules += all_guarded(inside, level=level)
            else:
                rules += self._given(part, thing, columns).guarded(level=level)
        return [*rules, *([classes.improvements(improvements)] if improvements else [])]

    def _built_in(self, reference: str, lost: list[str]) -> list[RuleDraft]:
        """For a feature that is not in the files: ours, if it is named as that of one of our classes."""
        name, class_name, source = [*reference.split("|"), "", ""][:3]
        is_core = (source.lower() or "phb") in fivetools_words().core
        klass = self._known.find(class_name, Kind.CLASS) if is_core else None
        ours = [part for part in self._known.parts_of(klass) if gist(part.name) == gist(name)] if klass else []
        if not ours:
            lost.append(f'the feature "{name}", which is not in these files')
        return [GrantDraft([part.id]) for part in ours[:1]]

    def _has_subclasses(self, thing: Thing) -> bool:
        return any(other.key[2:4] == thing.key[1:3] for other in self._index.of_sort("subclass"))

    def _given(self, part: Thing, owner: Thing, columns: Sequence[ClassColumn]) -> RuleDraft:
        self._make(part, owner, columns)
        if (
            part.data.get("isclassfeaturevariant")
            and not owner.data.get("isclassfeaturevariant")
            and part.source != owner.source
        ):
            return ChooseDraft(id_from(part.name), part.name, [part.id], optional=True)
        return GrantDraft([part.id])

    def _make(self, part: Thing, owner: Thing, columns: Sequence[ClassColumn]) -> None:
        if part not in self._made:
            self._made.add(part)
            parsed = feature(part.data, stated_in(owner.data), self._batch, columns)
            entry, lost = parsed.entry, parsed.unread
            entry.rules += self._parts(part, owner, columns, lost)
            if fold(part.name) in fivetools_words().folded:
                entry.display = "folded"
            self._keep(part, entry, lost)

    def _parts(self, part: Thing, owner: Thing, columns: Sequence[ClassColumn], lost: list[str]) -> list[RuleDraft]:
        """The features that its text gives, or gives a choice of."""
        rules: list[RuleDraft] = []
        blocks: dict[int, tuple[int, list[str]]] = {}
        for sort, name, options in references(part.data.get("entries")):
            if sort in ("optionalfeature", "feat"):
                if f"{sort}progression" in owner.data:
                    continue
                found = self._index.id_of(sort, name)
            elif (inner := self._index.find(sort, name)) and (inner not in self._made or inner.id in self._batch.made):
                if not (options and "count" in options):
                    rules += self._given(inner, owner, columns).guarded(level=int(inner.data["level"]))
                    continue
                self._make(inner, owner, columns)
                found = inner.id
            else:
                found = ""
            if not found:
                lost.append(f'the feature "{name_in(name)}", which is not in these files')
            elif options:
                blocks.setdefault(id(options), (options.get("count", 1), []))[1].append(found)
            else:
                rules.append(GrantDraft([found]))
        for count, ids in blocks.values():
            rules.append(ChooseDraft("option", part.name, [one_of(ids)], min(count, len(ids))))
        return rules

    def progressions(self, thing: Thing, lost: list[str]) -> list[RuleDraft]:
        """Choices such as invocations, of which more come with levels."""
        rules: list[RuleDraft] = []
        for more in (*thing.data.get("optionalfeatureprogression", ()), *thing.data.get("featprogression", ())):
            tags = list(dict.fromkeys(map(feature_tag, more.get("featuretype") or more["category"])))
            offered = [*self._known.catalog.select(Filter("|".join(tags)))]
            theirs = (
                other.data.get("featuretype") or other.data.get("category") for other in self._index.things.values()
            )
            if not offered and not any(feature_tag(str(kind)) in tags for kinds in theirs for kind in listed(kinds)):
                lost.append(f'the choice "{more["name"]}", whose options are not in these files')
            elif counts := gained(more["progression"]):
                count = classes.by_level(counts) if thing.sort.endswith("class") else sum(counts.values())
                rules.append(ChooseDraft(id_from(more["name"]), more["name"], [one_of(tags)], count))
                opens = [fivetools_words().opens.get(tag, "") for tag in tags if thing.sort.endswith("class")]
                rules += [GrantDraft([needed]) for needed in opens if self._known.catalog.get(needed)]
        return rules
