"""The fields that races, backgrounds, classes and feats share: scores, training, feats, speeds, senses, defenses."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries import grants
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.ids import id_from, short_hash
from nimblebuilder.entries.rules import ChooseDraft, GrantDraft, ModifyDraft, RuleDraft, ShowDraft, Terms, one_of
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.fivetools.index import FiveToolsIndex, Thing, keeping_as_text
from nimblebuilder.exchange.fivetools.text import listed, name_in, plain
from nimblebuilder.exchange.fivetools.words import fivetools_words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Mode, Tag
from nimblebuilder.notation.text import squashed


def either_way(
    batch: ImportBatch, owner_id: str, label: str, ways: Sequence[tuple[str, list[RuleDraft]]]
) -> list[RuleDraft]:
    """The rules of the only way, or a choice between several."""
    if len(ways) < 2:
        return [rule for _, rules in ways for rule in rules]
    ids = [
        batch.add_option(f"way-{short_hash(f'{owner_id} {label} {name}')}", name, rules, display="hidden")
        for name, rules in ways
    ]
    return [ChooseDraft(id_from(label), label, [one_of(ids)])]


def feature_tag(feature_type: str) -> str:
    tags = fivetools_words().feature_tags
    return tags.get(feature_type.lower().partition(":")[0]) or id_from(f"feature {feature_type}")


def defenses(data: Json, known: BuiltInIndex, lost: list[str]) -> list[RuleDraft]:
    """Resistances, immunities and vulnerabilities, given or chosen. One that holds only sometimes stays as text."""
    rules: list[RuleDraft] = []
    for field, sort in fivetools_words().defenses.items():
        family = grants.DEFENSES[sort]
        with keeping_as_text(field, lost):
            for one in listed(data.get(field)):
                names = [one] if isinstance(one, str) else one.get("choose", {}).get("from", ())
                ids = [family.of(name.lower()) for name in names if known.catalog.get(family.of(name.lower()))]
                if not ids:
                    lost.append(f"its {sort}" + (f" to {plain(one)}" if isinstance(one, str) else ""))
                elif isinstance(one, str):
                    rules.append(GrantDraft(ids))
                else:
                    rules.append(ChooseDraft(sort, sort.capitalize(), [one_of(ids)], one["choose"].get("count", 1)))
    return rules


class Gains:
    """Makes rules from those fields."""

    def __init__(self, index: FiveToolsIndex, batch: ImportBatch) -> None:
        self._index, self._batch, self._known = index, batch, batch.known

    def rules(self, thing: Thing, lost: list[str]) -> list[RuleDraft]:
        """The rules for all such fields that the thing has. What could not be converted is added to `lost`."""
        rules: list[RuleDraft] = []
        readers: dict[str, Callable[[Json], list[RuleDraft]]] = {
            "ability": self._increases,
            "feats": lambda way: self._feats(way, lost),
            "senses": lambda way: [self._range(sense, feet) for sense, feet in way.items()],
        }
        for field in fivetools_words().training:
            readers[field] = partial(self.training, field=field, lost=lost)
        for field, read in readers.items():
            with keeping_as_text(field, lost):
                ways = [(self._way_name(way), read(way)) for way in listed(thing.data.get(field))]
                label = fivetools_words().training.get(field, ("", field.capitalize()))[1]
                rules += either_way(self._batch, thing.id, label, ways)
        speeds = thing.data.get("speed", {})
        speeds = {} if isinstance(speeds, str) else speeds  # "Varies", with its subraces
        for way, feet in (speeds if isinstance(speeds, dict) else {"walk": speeds}).items():
            with keeping_as_text(f"{way} speed", lost):
                rules += self._speed(way, feet)
        rules += defenses(thing.data, self._known, lost)
        for sense in ("darkvision", "blindsight"):
            with keeping_as_text(sense, lost):
                rules += [self._range(sense, thing.data[sense])] if thing.data.get(sense) else []
        return rules

    def _speed(self, way: str, feet: object) -> list[RuleDraft]:
        """One that holds only sometimes is a line that says when."""
        stat = "speed" if way == "walk" else f"{way}_speed"
        if way == "canhover":
            return [ShowDraft("senses", "Hover", "you can hover")]
        if not isinstance(feet, dict):
            return [self._range(stat, feet)]
        when = as_template(plain(feet["condition"]).strip("() "))
        line = ShowDraft("senses", way.capitalize(), f"{int(feet['number'])} ft, {when}")
        return [self._range(stat, feet["number"]), line] if way == "walk" else [line]

    def _range(self, stat: str, feet: object) -> RuleDraft:
        if stat not in self._known.catalog.stat_names or not isinstance(feet, int):
            raise ValueError(stat)
        return ModifyDraft(stat, base="speed" if feet is True and stat != "speed" else feet)

    def _way_name(self, way: Json) -> str:
        choice: Json = way["choose"] if isinstance(way.get("choose"), dict) else {}
        if weighted := choice.get("weighted"):
            return ", ".join(f"{weight:+d}" for weight in weighted["weights"])
        if choice:
            return f"Choose {choice.get('count', 1)}" + (f", by {choice['amount']}" if "amount" in choice else "")
        names = [re.sub(r"^any(?=\w)", "any ", name.partition("|")[0]) for name in way]
        return ", ".join(names).capitalize() or "None"

    def _increases(self, way: Json) -> list[RuleDraft]:
        abilities = self._known.abilities
        rules: list[RuleDraft] = [grants.increase(abilities[name], int(way[name])) for name in way if name in abilities]
        choice: Json = way.get("choose") or {}
        choice = choice.get("weighted", choice)
        among = [abilities[name.lower()] for name in choice.get("from", ())]
        amounts = choice.get("weights") or [choice.get("amount", 1)] * min(choice.get("count", 1), 6)
        if among:
            for amount in sorted(set(amounts), reverse=True):
                choice_id, count = f"increase-{abs(amount)}", amounts.count(amount)
                rules.append(grants.choose_increase(self._batch, choice_id, among, amount, count, way.get("max", 0)))
        return rules

    def _trained(self, name: str, field: str) -> str:
        name = plain(name).partition("|")[0]
        if field.startswith("language"):
            return self._index.id_of("language", name)
        if field.startswith("savingthrow"):
            return self._known.abilities.get(name.lower(), "")
        ours = self._known.training(name) or self._known.find(name, Kind.LANGUAGE)
        return ours.id if ours else self._index.id_of("item", name)

    def training(self, way: Json, field: str, lost: list[str]) -> list[RuleDraft]:
        """The rules for one object of a proficiency field: names to grant, and lists or sorts to choose from."""
        tag, label = fivetools_words().training[field]
        groups = {**fivetools_words().any, "any": tag, "other": tag, "anyproficientskill": tag}
        mode = Mode.EXPERTISE if field == "expertise" else Mode.PROFICIENCY
        rules: list[RuleDraft] = []

        def ask(names: Sequence[str], count: int) -> None:
            ids = [groups.get(squashed(name)) or self._trained(name, field) for name in names]
            lost.extend(f'"{name}", which is in no pack' for name, found in zip(names, ids, strict=True) if not found)
            if any(ids):
                terms = ["|".join(filter(None, ids)), f"!{Tag.MAGIC}"]
                rules.append(ChooseDraft(id_from(label), label, terms, count, Terms(mode=mode), step="skills"))

        for name, value in way.items():
            if name == "choose":
                for choice in listed(value):
                    ask(choice["from"], choice.get("count", 1))
            elif squashed(name) in groups:
                ask([name], int(value))
            elif found := self._trained(name, field):
                rules += [GrantDraft([found], Terms(mode=mode))] if value else []
            else:
                lost.append(f'proficiency with "{plain(name)}", which is in no pack')
        return rules

    def _feats(self, way: Json, lost: list[str]) -> list[RuleDraft]:
        rules: list[RuleDraft] = []
        for name, value in way.items():
            if name in ("any", "anyfromcategory"):
                terms = ["|".join(map(feature_tag, value["category"]))] if isinstance(value, dict) else words().any_feat
                count = value.get("count", 1) if isinstance(value, dict) else int(value)
                rules.append(ChooseDraft("feat", "Feat", [*terms], count))
            elif found := self._index.id_of("feat", name) or self._index.id_of("feat", re.sub(r";[^|]*", "", name)):
                rules.append(GrantDraft([found]))
            else:
                lost.append(f'the feat "{name_in(name)}", which is in no pack')
        return rules
