"""Races, subraces and backgrounds."""

from __future__ import annotations

import re
from dataclasses import replace

from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.summary import as_template
from nimblebuilder.booktext.topics import Topic, stated_by
from nimblebuilder.entries import grants
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import PLAIN_TERMS, ChooseDraft, GrantDraft, RuleDraft, rules_of_entry
from nimblebuilder.exchange.fivetools.classes import Keep
from nimblebuilder.exchange.fivetools.features import feature, stated_in
from nimblebuilder.exchange.fivetools.gains import Gains
from nimblebuilder.exchange.fivetools.index import FiveToolsIndex, Thing
from nimblebuilder.exchange.fivetools.magic import SpellListConverter
from nimblebuilder.exchange.fivetools.text import listed, text_of
from nimblebuilder.exchange.fivetools.words import fivetools_words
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
    """Makes the entries of a race, a subrace or a background, and of its traits."""

    def __init__(
        self, index: FiveToolsIndex, gains: Gains, magic: SpellListConverter, batch: ImportBatch, keep: Keep
    ) -> None:
        self._index = index
        self._gains = gains
        self._magic = magic
        self._batch = batch
        self._keep = keep
        self._known = batch.known

    def _entry(self, thing: Thing, kind: Kind, lost: list[str]) -> EntryDraft:
        """An ancestry or a background, with a feature for each of its traits."""
        data = thing.data
        if kind == Kind.ANCESTRY and self._known.is_newer:  # which gives these by other means
            data = {
                field: value
                for field, value in data.items()
                if field not in ("ability", "languageproficiencies", "lineage")
            }
        elif data.get("lineage"):
            data = {**fivetools_words().lineage, **data}
        thing = replace(thing, data=data)
        rules = [*self._gains.rules(thing, lost), *self._magic.rules(thing, lost)]
        names, stated = [], stated_in(data) | stated_by(rules, self._known.catalog)
        for trait in _traits(data):
            name = re.sub(r"^(?:Feature|Feat): |\.$", "", text_of(trait["name"]))
            is_feature = trait.get("data", {}).get("isfeature") or trait["name"].startswith("Feature")
            if fold(name) not in fivetools_words().not_traits and (kind == Kind.ANCESTRY or is_feature):
                part = Thing("feat", {**trait, "name": f"{thing.id} {name}", "source": data.get("source")}, thing.file)
                parsed = feature({**trait, "name": name}, stated, self._batch)
                self._keep(part, parsed.entry, parsed.unread)
                rules.append(GrantDraft([part.id]))
                names.append(name)
        summary = as_template(f"{', '.join(names)}.") if names else ""
        name = re.sub(r"; (.*)", r" (\1)", thing.name)
        return EntryDraft(kind, name, summary=summary, description=text_of(data.get("entries")), rules=rules)

    def _subraces(self, race: Thing) -> list[Thing]:
        return [other for other in self._index.of_sort(SUBRACE) if other.key[2:4] == race.key[1:3]]

    def race(self, thing: Thing, lost: list[str]) -> EntryDraft:
        subraces = self._subraces(thing)
        plain = next((other for other in subraces if not other.name), None)
        entry = self._entry(self._merged(thing, plain, thing) if plain else thing, Kind.ANCESTRY, lost)
        if not plain and any(not _alters(other) for other in subraces):
            entry.rules.append(ChooseDraft(SUBRACE, "Subrace", [Kind.ANCESTRY, SUBRACE]))
        return entry

    def subrace(self, thing: Thing, lost: list[str]) -> EntryDraft:
        """A subrace's entry.

        One that only adds to its race joins it. One that alters the race becomes an ancestry of its own.
        """
        name = thing.data["racename"]
        race = self._index.find("race", f"{name}|{thing.data.get('racesource', '')}")
        ours = self._index.ours(race) if race else self._known.find(name, Kind.ANCESTRY)
        if ours:
            parent, joins = ours.id, self._known.asks_for_subrace(ours) and not _alters(thing)
        elif race:
            parent = race.id
            joins = not _alters(thing) and all(other.name for other in self._subraces(race))
        else:
            raise ValueError(f'its race, "{name[:80]}", is in no pack')
        entry = self._entry(
            self._merged(race, thing, thing) if race and not (joins or ours) else thing, Kind.ANCESTRY, lost
        )
        if name.lower() not in thing.name.lower():
            own = re.sub(r"(?i)^variant; ", "", thing.name).replace(";", ",")
            entry.name = f"Variant {name}" if own.lower() == "variant" else f"{name} ({own})"
        if joins:
            return replace(entry, parent=parent, tags=[SUBRACE], aliases=[thing.name])
        entry.rules = [*(self._kept_of(ours, thing) if ours else ()), *entry.rules]
        return replace(entry, tags=[grants.counts_as(parent)])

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

    def _kept_of(self, ours: Entry, subrace: Thing) -> list[RuleDraft]:
        """The rules of our ancestry that the variant does not replace."""
        data, gone, catalog = subrace.data, _overwritten(subrace.data), self._known.catalog
        overwritten = data.get("overwrite", ())
        has_own_scores = "ability" in overwritten or ("ability" in data and not self._known.asks_for_subrace(ours))
        kinds_gone = {Kind.LANGUAGE} if "languageproficiencies" in overwritten else set()
        kept: list[RuleDraft] = []
        for rule in rules_of_entry(ours):
            if has_own_scores and Topic.SCORES in stated_by([rule], self._known.catalog):
                continue
            if isinstance(rule, ChooseDraft) and ({SUBRACE, *kinds_gone} & {*rule.options} or gist(rule.label) in gone):
                continue
            if isinstance(rule, GrantDraft) and rule.terms == PLAIN_TERMS:
                given = filter(None, map(catalog.get, rule.entries))
                if ids := [part.id for part in given if gist(part.name) not in gone and part.kind not in kinds_gone]:
                    kept.append(replace(rule, entries=ids))
            else:
                kept.append(rule)
        return kept

    def background(self, thing: Thing, lost: list[str]) -> EntryDraft:
        entry = self._entry(thing, Kind.BACKGROUND, lost)
        equipment = re.search(r"(?im)^(?:• )?equipment[:.]* (.+)", entry.description)
        entry.rules += kit(self._batch, thing.id, [equipment[1]] if equipment else ())
        if "ability" not in thing.data:
            entry.rules += grants.background_increases(self._batch, with_feat="feats" not in thing.data)
        skills = re.search(r"(?im)^(?:• )?skill proficiencies[:.]* (.+)", entry.description)
        entry.summary = f"{as_template(skills[1].rstrip('.'))}. {entry.summary}".strip() if skills else entry.summary
        return entry


def _alters(subrace: Thing) -> bool:
    return bool(subrace.data.get("overwrite") or _overwritten(subrace.data))
