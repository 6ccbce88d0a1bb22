"""Races, subraces and backgrounds."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from nimblebuilder.exchange.content import grants, prose
from nimblebuilder.exchange.content.fivetools.features import feature, stated_in
from nimblebuilder.exchange.content.fivetools.gains import Gains
from nimblebuilder.exchange.content.fivetools.magic import Magic
from nimblebuilder.exchange.content.fivetools.shelf import Shelf, Thing
from nimblebuilder.exchange.content.fivetools.text import listed, text_of
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.known import gist
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold

SUBRACE = "subrace"


def _traits(data: Json) -> list[Json]:
    return [part for part in listed(data.get("entries")) if isinstance(part, dict) and part.get("name")]


def _overwritten(data: Json) -> set[str]:
    return {gist(part["data"]["overwrite"]) for part in _traits(data) if "overwrite" in part.get("data", {})}


class Origins:
    def __init__(
        self, shelf: Shelf, gains: Gains, magic: Magic, harvest: Harvest, keep: Callable[[Thing, Json, list[str]], None]
    ) -> None:
        self._shelf, self._gains, self._magic, self._harvest, self._keep = shelf, gains, magic, harvest, keep
        self._known = harvest.known

    def _entry(self, thing: Thing, kind: Kind, lost: list[str]) -> Json:
        data = thing.data
        if kind == Kind.ANCESTRY and self._known.is_newer:  # which gives these by other means
            data = {
                field: value
                for field, value in data.items()
                if field not in ("ability", "languageproficiencies", "lineage")
            }
        elif data.get("lineage"):
            data = {**words().fivetools.lineage, **data}
        thing = replace(thing, data=data)
        rules = [*self._gains.rules(thing, lost), *self._magic.rules(thing, lost)]
        names = []
        for trait in _traits(data):
            name = re.sub(r"^(?:Feature|Feat): |\.$", "", text_of(trait["name"]))
            is_feature = trait.get("data", {}).get("isfeature") or trait["name"].startswith("Feature")
            if fold(name) not in words().fivetools.not_traits and (kind == Kind.ANCESTRY or is_feature):
                part = Thing("feat", {**trait, "name": f"{thing.id} {name}", "source": data.get("source")}, thing.file)
                entry, more = feature({**trait, "name": name}, stated_in(data), self._harvest)
                entry["tags"] = prose.shunned(entry["description"])
                entry["rules"] += prose.natural_weapon(entry["description"])
                self._keep(part, entry, more)
                rules.append({"grant": part.id})
                names.append(name)
        return {
            "kind": kind.value,
            "name": re.sub(r"; (.*)", r" (\1)", thing.name),
            "summary": as_template(f"{', '.join(names)}.") if names else "",
            "description": text_of(data.get("entries")),
            "rules": rules,
        }

    def _subraces(self, race: Thing) -> list[Thing]:
        return [other for other in self._shelf.of_sort(SUBRACE) if other.key[2:4] == race.key[1:3]]

    def race(self, thing: Thing, lost: list[str]) -> Json:
        subraces = self._subraces(thing)
        plain = next((other for other in subraces if not other.name), None)
        entry = self._entry(self._merged(thing, plain, thing) if plain else thing, Kind.ANCESTRY, lost)
        if not plain and any(not _alters(other) for other in subraces):
            entry["rules"].append(
                {"choose": {"id": SUBRACE, "label": "Subrace", "from": [Kind.ANCESTRY.value, SUBRACE]}}
            )
        return entry

    def subrace(self, thing: Thing, lost: list[str]) -> Json:
        name = thing.data["racename"]
        race = self._shelf.find("race", f"{name}|{thing.data.get('racesource', '')}")
        ours = self._shelf.ours(race) if race else self._known.find(name, Kind.ANCESTRY)
        if ours:
            joins = self._known.asks_for_subrace(ours) and not _alters(thing)
        elif race:
            joins = not _alters(thing) and all(other.name for other in self._subraces(race))
        else:
            raise ValueError(f'its race, "{name[:80]}", is in no pack')
        parent = ours.id if ours else race.id if race else ""
        entry = self._entry(
            self._merged(race, thing, thing) if race and not (joins or ours) else thing, Kind.ANCESTRY, lost
        )
        if name.lower() not in thing.name.lower():
            own = re.sub(r"(?i)^variant; ", "", thing.name).replace(";", ",")
            entry["name"] = f"Variant {name}" if own.lower() == "variant" else f"{name} ({own})"
        if joins:
            return entry | {"parent": parent, "tags": [SUBRACE], "aliases": [thing.name]}
        entry["rules"] = [*(self._kept_of(ours, thing) if ours else ()), *entry["rules"]]
        return entry | {"tags": [grants.counts_as(parent)]}

    def _merged(self, race: Thing, subrace: Thing, named: Thing) -> Thing:
        data: Json = {
            **race.data,
            **subrace.data,
            "name": named.name,
            "source": named.data.get("source"),
        }
        gone = _overwritten(subrace.data)
        kept = [
            part
            for part in listed(race.data.get("entries"))
            if part not in _traits(race.data) or gist(part["name"]) not in gone
        ]
        data["entries"] = [*kept, *listed(subrace.data.get("entries"))]
        for field in race.data.keys() & subrace.data.keys() - subrace.data.get("overwrite", {}).keys():
            if field == "ability" or field.endswith("proficiencies"):
                data[field] = [{**base, **more} for base in race.data[field] for more in subrace.data[field]][:20]
        return replace(named, data=data)

    def _kept_of(self, ours: Entry, subrace: Thing) -> list[Json]:
        """The rules of our ancestry that the variant does not replace."""
        data, gone, catalog = subrace.data, _overwritten(subrace.data), self._known.catalog
        fields = {
            *data.get("overwrite", ()),
            *(["ability"] if "ability" in data and not self._known.asks_for_subrace(ours) else []),
        }
        rules = []
        for rule in ours.source["rules"]:
            choice = rule.get("choose", {})
            if "ability" in fields and (
                rule.get("modify", {}).get("stat", "").endswith("_score") or choice.get("step") == "abilities"
            ):
                continue
            if SUBRACE in choice.get("from", ()) or (gist(choice.get("label", "-")) in gone and choice):
                continue
            if "languageproficiencies" in fields and Kind.LANGUAGE in choice.get("from", ()):
                continue
            if isinstance(rule.get("grant"), str | list):
                given = filter(None, (catalog.get(str(ref)) for ref in listed(rule["grant"])))
                is_gone = {Kind.LANGUAGE} if "languageproficiencies" in fields else set()
                rule = {
                    **rule,
                    "grant": [part.id for part in given if gist(part.name) not in gone and part.kind not in is_gone],
                }
            rules += [rule] if rule.get("grant") != [] else []
        return rules

    def background(self, thing: Thing, lost: list[str]) -> Json:
        entry = self._entry(thing, Kind.BACKGROUND, lost)
        kit = re.search(r"(?im)^(?:• )?equipment[:.]* (.+)", entry["description"])
        entry["rules"] += grants.kit(self._harvest, thing.id, [kit[1]] if kit else ())
        if "ability" not in thing.data:
            entry["rules"] += grants.background_increases(self._harvest, with_feat="feats" not in thing.data)
        skills = re.search(r"(?im)^(?:• )?skill proficiencies[:.]* (.+)", entry["description"])
        entry["summary"] = (
            f"{as_template(skills[1].rstrip('.'))}. {entry['summary']}".strip() if skills else entry["summary"]
        )
        return entry


def _alters(subrace: Thing) -> bool:
    return bool(subrace.data.get("overwrite") or _overwritten(subrace.data))
