"""Classes and subclasses, with their tables and features."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from nimblebuilder.exchange.content import classes, grants
from nimblebuilder.exchange.content.conditions import all_of, any_of, guarded
from nimblebuilder.exchange.content.fivetools.features import Column, feature, stated_in
from nimblebuilder.exchange.content.fivetools.gains import Gains, feature_tag
from nimblebuilder.exchange.content.fivetools.magic import Magic
from nimblebuilder.exchange.content.fivetools.shelf import Shelf, Thing, keeping_as_text
from nimblebuilder.exchange.content.fivetools.text import cell_text, listed, plain, references, text_of
from nimblebuilder.exchange.content.harvest import Harvest, id_from, short_hash
from nimblebuilder.exchange.content.spells import list_tag
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import opening
from nimblebuilder.files import Json
from nimblebuilder.model.words import Family, Kind, Mode, Tag
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.tags import Filter
from nimblebuilder.notation.text import fold

Keep = Callable[[Thing, Json, list[str]], None]


def _changes(values: Sequence[int]) -> dict[int, int]:
    """The value from each level at which it changes."""
    return {next(levels)[0]: value for value, levels in groupby(enumerate(values, 1), lambda pair: pair[1])}


def _step(values: Sequence[int]) -> str:
    return f"step(class_level, {', '.join(f'{level}, {value}' for level, value in _changes(values).items())})"


def gained(progression: Json | list[int]) -> dict[int, int]:
    """From running totals, to how many more each level gives."""
    totals = progression.items() if isinstance(progression, dict) else enumerate(progression, 1)
    steps = sorted((1 if level == "*" else int(level), int(total)) for level, total in totals)
    return {level: total - before for (_, before), (level, total) in pairwise([(0, 0), *steps]) if total > before}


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
        rules = [
            *(
                {"when": "first_class", **rule}
                for rule in [*first, *self._training(data.get("startingproficiencies", {}), lost)]
            ),
            *(
                {"when": "not first_class", **rule}
                for rule in self._training(more.get("proficienciesgained", {}), lost)
            ),
        ]
        with keeping_as_text("startingEquipment", lost):
            kit = data.get("startingequipment", {})
            rules += grants.kit(
                self._harvest,
                thing.id,
                [text_of(line) for line in kit.get("default") or kit.get("entries", ())],
                "first_class",
            )
        needs = more.get("requirements") or {"or": [dict.fromkeys(way, 13) for way in data.get("primaryability", ())]}
        ways = [{name: score} for way in needs["or"] for name, score in way.items()] if "or" in needs else [needs]
        ways = [
            way for way in ({name: way[name] for name in way if name in self._known.abilities} for way in ways) if way
        ]
        if ways:
            when = any_of(all_of(f"{Family.SCORE.of(name)} >= {int(way[name])}" for name in way) for way in ways)
            said = " or ".join(" and ".join(f"{name.upper()} {way[name]}" for name in way) for way in ways)
            entry["requires"] = [{"when": any_of(["classes < 2", when]), "message": f"Multiclassing needs {said}."}]
        named = [*(name for way in ways for name in way), *listed(data.get("spellcastingability")), *saves[:1]]
        entry["suggest"] = classes.advice([self._known.abilities[str(name).lower()] for name in named])
        entry["summary"] = f"Hit die d{entry['hit_die']}. Saves: {' and '.join(saves).upper() or 'none'}."
        entry["rules"] = rules + self._shared(thing, entry, lost)
        return entry

    def subclass(self, thing: Thing, lost: list[str]) -> Json:
        parent = self._shelf.id_of("class", f"{thing.data['classname']}|{thing.data.get('classsource', '')}")
        if not (parent in self._harvest.made or self._known.catalog.get(parent) or self._known.was_imported(parent)):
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
            columns = self._columns(thing, entry)
        with keeping_as_text("spellcasting", lost):
            rules += self._casting(thing)
        with keeping_as_text("optionalfeatureProgression", lost):
            rules += self.progressions(thing, lost)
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
                lost.append(f'the feature "{name.partition("|")[0]}", which is not in these files')
            elif (
                thing.sort == "subclass"
                and "description" not in entry
                and not part.data.get("header")
                and any(references(part.data.get("entries")))
            ):
                entry["description"] = text_of(part.data.get("entries"))
                entry["summary"] = opening(entry["description"])
                rules += [
                    kept for rule in self._parts(part, thing, columns, lost) for kept in guarded(rule, level=level)
                ]
            else:
                rules += guarded(self._given(part, thing, columns), level=level)
        return [
            *rules,
            *([classes.improvements(improvements)] if improvements else []),
            *self._magic.rules(thing, lost),
        ]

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
        rules, blocks = [], dict[int, tuple[int, list[str]]]()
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
                lost.append(f'the feature "{name.partition("|")[0]}", which is not in these files')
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
        rules = []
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
                rules.append(
                    {
                        "choose": {
                            "id": id_from(more["name"]),
                            "label": more["name"],
                            "from": ["|".join(tags)],
                            "count": count,
                        }
                    }
                )
                rules += [
                    {"grant": needed}
                    for tag in tags
                    if (needed := words().fivetools.opens.get(tag))
                    and self._known.catalog.get(needed)
                    and thing.sort.endswith("class")
                ]
        return rules

    def _groups(self, thing: Thing) -> list[Json]:
        return listed(thing.data.get(f"{thing.sort}tablegroups"))

    def _columns(self, thing: Thing, entry: Json) -> list[Column]:
        columns = []
        for group in self._groups(thing):
            for label, *cells in zip(group.get("collabels", ()), *group.get("rows", ()), strict=False):
                label, texts = plain(label), [cell_text(cell) for cell in cells]
                shapes = {re.sub(r"\d+", "#", text) for text in texts if re.search(r"\d", text)}
                if (
                    len(shapes) != 1
                    or re.search("cantrip|spell|slot", label, re.I)
                    or any(len(t) > 2 and not re.search(r"\d", t) for t in texts[:-1])
                ):
                    continue
                shown = shapes.pop().replace("{", "").replace("}", "")
                numbers = [[int(n[:6]) for n in re.findall(r"\d+", text)] or [0] * shown.count("#") for text in texts]
                if len(texts[-1]) > 2 and not re.search(r"\d", texts[-1]):  # such as "Unlimited"
                    numbers[-1] = numbers[-2]
                formulas = []
                for place, values in enumerate(zip(*numbers, strict=True)):
                    formulas.append(_step(values))
                    if thing.sort == "class":
                        formulas[-1] = stat_name(id_from(f"{label} {short_hash(f'{thing.id} {place}')}"))
                        entry.setdefault("table", {})[formulas[-1]] = classes.by_level(_changes(values))
                count = formulas[0] if shown == "#" else ""
                columns.append(Column(label, shown.replace("#", "{{{}}}").format(*formulas), count))
        return columns

    def _casting(self, thing: Thing) -> list[Json]:
        data = thing.data
        if not data.get("spellcastingability") or not ("casterprogression" in data or "cantripprogression" in data):
            return []
        casting = {"ability": self._known.abilities[data["spellcastingability"].lower()]}
        like = words().fivetools.progressions.get(str(data.get("casterprogression")).lower(), "")
        rows = next(
            (group["rowsspellprogression"] for group in self._groups(thing) if "rowsspellprogression" in group), None
        )
        if rows or like:
            casting["progression"] = classes.progression(rows, thing.name, self._harvest, like) if rows else like
        name = re.sub(r"\s*\(.*", "", data.get("classname", thing.name))
        lists = [*self._magic.named(data.get("classspells") or data.get("subclassspells") or []), list_tag(name)]
        spell_list = "|".join(
            dict.fromkeys([*lists, *self._magic.list_term(data.get("classname", thing.name)).split("|")])
        )
        rules: list[Json] = [{"casting": casting}]

        def ask(choice_id: str, label: str, level: str, counts: dict[int, int], **more: object) -> None:
            if counts:
                terms = [Kind.SPELL.value, level, spell_list]
                rules.append(
                    {
                        "choose": {
                            "id": choice_id,
                            "label": f"{thing.name} {label}",
                            "from": terms,
                            "count": classes.by_level(counts),
                            "step": "spells",
                            **more,
                        }
                    }
                )

        ask("cantrips", "cantrips", Tag.CANTRIP.value, gained(data.get("cantripprogression", [])))
        if "progression" not in casting:
            return rules
        ask(
            "spells",
            "spells",
            Tag.LEVELED.value,
            gained(data.get("spellsknownprogression", [])),
            max_level="spell_cap",
            swap=True,
        )
        book = {level: n for level, n in enumerate(data.get("spellsknownprogressionfixed", ()), 1) if n}
        ask("spellbook", "spellbook", Tag.LEVELED.value, book, max_level="spell_cap", **{"as": Mode.BOOK.value})
        for level, spells in data.get("spellsknownprogressionfixedbylevel", {}).items():
            for height, count in spells.items():
                ask(f"spells-{height}", f"level {height} spell", f"level-{int(height)}", {int(level): count})
        count = re.sub(
            r"<\$(\w+?)(?:_mod)?\$>",
            lambda f: "class_level" if f[1] == "level" else f[1],
            data.get("preparedspells", ""),
        )
        table = data.get("preparedspellsprogression")
        if count or table:
            start = next((level for level, n in enumerate(rows or (), 1) if any(n)), 1) if count else min(gained(table))
            rules += guarded(classes.prepare(name, [] if book else [spell_list], count or _step(table)), level=start)
        return rules
