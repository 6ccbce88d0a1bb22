"""Older 5etools files nest what is now listed apart: subraces in a race, and subclasses and features in a class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nimblebuilder.exchange.fivetools.text import listed
from nimblebuilder.files import Json

Listed = tuple[str, Json]  # the sort of a thing, and its data


def unnested(sort: str, data: Json) -> list[Listed]:
    """The thing as it is written today, and then each thing that was inside it."""
    if sort == "subrace" and isinstance(race := data.get("race"), dict):
        return [(sort, {"racename": race["name"], "racesource": race.get("source"), **data})]
    if sort == "race":
        of_race = {"racename": data["name"], "racesource": data.get("source"), "source": data.get("source")}
        return [(sort, data), *(("subrace", {**of_race, **one}) for one in listed(data.get("subraces")))]
    if sort == "subclass" and "classname" not in data and isinstance(data.get("class"), str):
        return [(sort, {**data, "classname": data["class"]})]
    return [*_class_and_parts(data)] if sort == "class" else [(sort, data)]


def _class_and_parts(data: Json) -> Iterator[Listed]:
    source = data.get("source") or ""
    of_class = {"classname": data["name"], "classsource": source, "source": source}
    references: list[Json | str] = []
    subclass_levels = []
    for level, given in enumerate(data.get("classfeatures", ()), 1):
        if not isinstance(given, list):
            references.append(given)
            continue
        for feature in given:
            yield "classfeature", {**feature, **of_class, "level": level}
            opens = bool(feature.get("gainsubclassfeature"))
            reference = f"{feature['name']}|{data['name']}|{source}|{level}"
            references.append({"classfeature": reference, "gainsubclassfeature": opens})
            subclass_levels += [level] if opens else []
    yield "class", {**data, "classfeatures": references} if references else data
    for subclass in listed(data.get("subclasses")):
        yield from _subclass_and_parts({**of_class, "shortname": subclass["name"], **subclass}, subclass_levels)


def _subclass_and_parts(data: Json, levels: Sequence[int]) -> Iterator[Listed]:
    """Features that are written out come in groups, one for each level at which the class gives some."""
    groups = [group for group in data.get("subclassfeatures", ()) if isinstance(group, list)]
    names = {field: data[field] for field in ("classname", "classsource", "source")}
    names |= {"subclassshortname": data["shortname"], "subclasssource": data["source"]}
    references = []
    for level, group in zip(levels[: len(groups)], groups, strict=True):
        for feature in _features_in(group, data["name"]):
            yield "subclassfeature", {**feature, **names, "level": level}
            parts = (feature["name"], data["classname"], data["classsource"], data["shortname"], data["source"], level)
            references.append("|".join(map(str, parts)))
    yield "subclass", {**data, "subclassfeatures": references} if groups else data


def _features_in(group: Sequence[Json], subclass: str) -> Iterator[Json]:
    """A part with no name, or with the subclass's own, only holds the features."""
    for part in group:
        if part.get("name") in (None, subclass):
            yield from (one for one in listed(part.get("entries")) if isinstance(one, dict) and one.get("name"))
        else:
            yield part
