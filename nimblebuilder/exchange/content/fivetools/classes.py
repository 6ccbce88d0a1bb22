"""Classes and subclasses, with their tables and features."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from nimblebuilder.exchange.content import classes, grants
from nimblebuilder.exchange.content.conditions import any_of, guarded
from nimblebuilder.exchange.content.fivetools.casting import casting_rules
from nimblebuilder.exchange.content.fivetools.features import feature, stated_in
from nimblebuilder.exchange.content.fivetools.gains import Gains, feature_tag
from nimblebuilder.exchange.content.fivetools.magic import Magic
from nimblebuilder.exchange.content.fivetools.needs import scores
from nimblebuilder.exchange.content.fivetools.shelf import Shelf, Thing, keeping_as_text
from nimblebuilder.exchange.content.fivetools.tables import Column, gained, read_table
from nimblebuilder.exchange.content.fivetools.text import listed, name_in, references, text_of
from nimblebuilder.exchange.content.harvest import Harvest, id_from
from nimblebuilder.exchange.content.known import gist
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import opening
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Mode
from nimblebuilder.notation.tags import Filter
from nimblebuilder.notation.text import fold

Keep = Callable[[Thing, Json, list[str]], None]


def _is_opening(part: Thing) -> bool:
    """A subclass's first feature holds its description, and refers to the features of that level."""
    return not part.data.get("header") and any(references(part.data.get("entries")))


class Classes:
    def __init__(self, shelf: Shelf, gains: Gains, magic: Magic, harvest: Harvest, keep: Keep) -> None:
        self._shelf, self._gains, self._magic, self._harvest, self._keep = shelf, gains, magic, harvest, keep
        self._known = harvest.known
        self._made: set[Thing] = set()

    def klass(self, thing: Thing, lost: list[str]) -> Json:
        data = thing.data
        if "hd" not in data:
            raise ValueError("it has no hit die")
        entry: Json = {"kind": Kind.CLASS.value, "name": thing.name, "hit_die": data["hd"]["faces"]}
        saves = [self._known.abilities[name.lower()] for name in data.get("proficiency", ())]
        first = [{"grant": {"entries": saves, "as": Mode.PROFICIENCY.value}}] if saves else []
        more = data.get("multiclassing", {})
        first += self._training(data.get("startingproficiencies", {}), lost)
        later = self._training(more.get("proficienciesgained", {}), lost)
        rules = [{"when": "first_class", **rule} for rule in first]
        rules += [{"when": "not first_class", **rule} for rule in later]
        with keeping_as_text("startingEquipment", lost):
            kit = data.get("startingequipment", {})
            lines = [text_of(line) for line in kit.get("default") or kit.get("entries", ())]
            rules += grants.kit(self._harvest, thing.id, lines, "first_class")
        needs = more.get("requirements") or {}
        ways = [{name: score} for way in needs.get("or", ()) for name, score in way.items()] or [needs]
        ways = ways if needs else [dict.fromkeys(way, 13) for way in data.get("primaryability", ())]
        when, said = scores(ways, self._known)
        if when:
            entry["requires"] = [{"when": any_of(["classes < 2", when]), "message": f"Multiclassing needs {said}."}]
        named = [name for way in ways for name in way if name in self._known.abilities]
        named += [*listed(data.get("spellcastingability")), *saves[:1]]
        entry["suggest"] = classes.advice([self._known.abilities[str(name).lower()] for name in named])
        entry["summary"] = f"Hit die d{entry['hit_die']}. Saves: {' and '.join(map(str.upper, saves)) or 'none'}."
        entry["rules"] = rules + self._shared(thing, entry, lost)
        return entry

    def subclass(self, thing: Thing, lost: list[str]) -> Json:
        parent = self._shelf.id_of("class", f"{thing.data['classname']}|{thing.data.get('classsource', '')}")
        if not self._harvest.can_name(parent):
            raise ValueError(f'its class, "{thing.data["classname"][:80]}", is in no pack')
        entry: Json = {
            "kind": Kind.SUBCLASS.value,
            "name": thing.name,
            "parent": parent,
            "aliases": [thing.data.get("shortname") or thing.name],
        }
        entry["rules"] = self._shared(thing, entry, lost)
        return entry

    def _training(self, given: Json, lost: list[str]) -> list[Json]:
        rules: list[Json] = []
        with keeping_as_text("proficiencies", lost):
            for field in ("armor", "weapons", *([] if "toolproficiencies" in given else ["tools"])):
                names = [name if isinstance(name, str) else name["proficiency"] for name in given.get(field, ())]
                rules += self._gains.training(dict.fromkeys(map(str.lower, names), True), "toolproficiencies", lost)
            for field, sort in (("skills", "skillproficiencies"), ("toolproficiencies", "toolproficiencies")):
                for way in given.get(field, [])[:1]:
                    rules += self._gains.training(way, sort, lost)
        return rules

    def _shared(self, thing: Thing, entry: Json, lost: list[str]) -> list[Json]:
        """Adds the table and the opening text to the entry."""
        rules, columns = list[Json](), list[Column]()
        with keeping_as_text("table", lost):
            columns, entry["table"] = read_table(thing)
        with keeping_as_text("spellcasting", lost):
            rules += casting_rules(thing, self._magic, self._harvest)
        with keeping_as_text("optionalfeatureProgression", lost):
            rules += self.progressions(thing, lost)
        return [*rules, *self._features(thing, entry, columns, lost), *self._magic.rules(thing, lost)]

    def _features(self, thing: Thing, entry: Json, columns: Sequence[Column], lost: list[str]) -> list[Json]:
        rules: list[Json] = []
        improvements, asked = [], False
        for reference in thing.data.get(f"{thing.sort}features", ()):
            name = reference if isinstance(reference, str) else reference[f"{thing.sort}feature"]
            part = self._shelf.find(f"{thing.sort}feature", name)
            level = int(name.split("|")[3 if thing.sort == "class" else 5])
            if isinstance(reference, dict) and reference.get("gainsubclassfeature"):
                if not asked and self._has_subclasses(thing):
                    rules.append(classes.choose_subclass(thing.data.get("subclasstitle") or "Subclass", level))
                asked = True
            elif re.match(r"(?:ability score improvement|feat)\|", name, re.I):
                improvements.append(level)
            elif not part:
                rules += [kept for rule in self._built_in(name, lost) for kept in guarded(rule, level=level)]
            elif thing.sort == "subclass" and "description" not in entry and _is_opening(part):
                entry["description"] = text_of(part.data.get("entries"))
                entry["summary"] = opening(entry["description"])
                inside = self._parts(part, thing, columns, lost)
                rules += [kept for rule in inside for kept in guarded(rule, level=level)]
            else:
                rules += guarded(self._given(part, thing, columns), level=level)
        return [*rules, *([classes.improvements(improvements)] if improvements else [])]

    def _built_in(self, reference: str, lost: list[str]) -> list[Json]:
        """For a feature that is not in the files: ours, if it is named as that of one of our classes."""
        name, class_name, source = [*reference.split("|"), "", ""][:3]
        is_core = (source.lower() or "phb") in words().fivetools.core
        klass = self._known.find(class_name, Kind.CLASS) if is_core else None
        ours = [part for part in self._known.parts_of(klass) if gist(part.name) == gist(name)] if klass else []
        if not ours:
            lost.append(f'the feature "{name}", which is not in these files')
        return [{"grant": part.id} for part in ours[:1]]

    def _has_subclasses(self, thing: Thing) -> bool:
        return any(other.key[2:4] == thing.key[1:3] for other in self._shelf.of_sort("subclass"))

    def _given(self, part: Thing, owner: Thing, columns: Sequence[Column]) -> Json:
        self._make(part, owner, columns)
        if (
            part.data.get("isclassfeaturevariant")
            and not owner.data.get("isclassfeaturevariant")
            and part.source != owner.source
        ):
            return {"choose": {"id": id_from(part.name), "label": part.name, "from": [part.id], "optional": True}}
        return {"grant": part.id}

    def _make(self, part: Thing, owner: Thing, columns: Sequence[Column]) -> None:
        if part not in self._made:
            self._made.add(part)
            entry, lost = feature(part.data, stated_in(owner.data), self._harvest, columns)
            entry["rules"] += self._parts(part, owner, columns, lost)
            if fold(part.name) in words().fivetools.folded:
                entry["display"] = "folded"
            self._keep(part, entry, lost)

    def _parts(self, part: Thing, owner: Thing, columns: Sequence[Column], lost: list[str]) -> list[Json]:
        """The features that its text gives, or gives a choice of."""
        rules: list[Json] = []
        blocks: dict[int, tuple[int, list[str]]] = {}
        for sort, name, options in references(part.data.get("entries")):
            if sort in ("optionalfeature", "feat"):
                if f"{sort}progression" in owner.data:
                    continue
                found = self._shelf.id_of(sort, name)
            elif (inner := self._shelf.find(sort, name)) and (
                inner not in self._made or inner.id in self._harvest.made
            ):
                if not (options and "count" in options):
                    rules += guarded(self._given(inner, owner, columns), level=int(inner.data["level"]))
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
                rules.append({"grant": found})
        for count, ids in blocks.values():
            rules.append(
                {"choose": {"id": "option", "label": part.name, "from": ["|".join(ids)], "count": min(count, len(ids))}}
            )
        return rules

    def progressions(self, thing: Thing, lost: list[str]) -> list[Json]:
        """Choices such as invocations, of which more come with levels."""
        rules: list[Json] = []
        for more in (*thing.data.get("optionalfeatureprogression", ()), *thing.data.get("featprogression", ())):
            tags = list(dict.fromkeys(map(feature_tag, more.get("featuretype") or more["category"])))
            offered = [*self._known.catalog.select(Filter("|".join(tags)))]
            theirs = (
                other.data.get("featuretype") or other.data.get("category") for other in self._shelf.things.values()
            )
            if not offered and not any(feature_tag(str(kind)) in tags for kinds in theirs for kind in listed(kinds)):
                lost.append(f'the choice "{more["name"]}", whose options are not in these files')
            elif counts := gained(more["progression"]):
                count = classes.by_level(counts) if thing.sort.endswith("class") else sum(counts.values())
                choice = {"id": id_from(more["name"]), "label": more["name"], "from": ["|".join(tags)]}
                rules.append({"choose": {**choice, "count": count}})
                opens = [words().fivetools.opens.get(tag, "") for tag in tags if thing.sort.endswith("class")]
                rules += [{"grant": needed} for needed in opens if self._known.catalog.get(needed)]
        return rules
