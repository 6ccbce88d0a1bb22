"""An element's grants, selects and stats, as our rules."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

from nimblebuilder.exchange.content import grants, prose
from nimblebuilder.exchange.content.aurora.choices import Choices
from nimblebuilder.exchange.content.aurora.elements import RACE_PARTS, Element, Grant, Rule, Select, Stat, Type
from nimblebuilder.exchange.content.aurora.expressions import NotUnderstoodError
from nimblebuilder.exchange.content.aurora.families import Families
from nimblebuilder.exchange.content.aurora.links import Links
from nimblebuilder.exchange.content.aurora.magic import Magic, is_slots
from nimblebuilder.exchange.content.aurora.numbers import Numbers
from nimblebuilder.exchange.content.aurora.requirements import Facts, Requirements
from nimblebuilder.exchange.content.aurora.shelf import Shelf, entry_id
from nimblebuilder.exchange.content.aurora.things import ARMOR_STATS
from nimblebuilder.exchange.content.conditions import Condition, all_of, guarded, has
from nimblebuilder.exchange.content.harvest import Harvest, id_from, short_hash
from nimblebuilder.exchange.content.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Mode
from nimblebuilder.notation.formula import stat_name

_DEFENCE = re.compile(r"id_internal_condition_(?:damage_|condition_)?(resistance|immunity|vulnerability)_(\w+)")


@dataclass
class Work:
    """The element in hand. `casts` is how its spells are cast, if not by its class."""

    element: Element
    facts: Facts
    lost: list[str]
    casts: Json = field(default_factory=dict)

    @property
    def by_class(self) -> bool:
        """Whether a rule's level is that of a class."""
        return self.element.type.startswith((Type.CLASS, Type.SUBCLASS))


def _with_the_other_asked(rules: list[Json], label: str) -> list[Json]:
    """Two grants that each wait for the other mean "the one that you did not pick", and so become a choice."""
    for first, second in combinations((rule for rule in rules if "when" in rule and "grant" in rule), 2):
        ids = [str(first["grant"]), str(second["grant"])]
        if (first["when"], second["when"]) == (has(ids[1]), has(ids[0])):
            choice = {"choose": {"id": "the-other", "label": label, "from": ["|".join(ids)]}}
            return [
                *(rule for rule in rules if rule not in (first, second)),
                *guarded(choice, level=first.get("level", 0)),
            ]
    return rules


class Rules:
    def __init__(self, shelf: Shelf, harvest: Harvest, want: Callable[[Element], str]) -> None:
        known = harvest.known
        self._shelf, self._harvest, self._want = shelf, harvest, want
        self.links = Links(shelf, known)
        self.families = Families(shelf, self.links, known)
        self.numbers = Numbers(shelf, self.links, known)
        self.requirements = Requirements(shelf, self.links, self.families, self.numbers, known)
        self.magic = Magic(shelf, self.links, self.numbers, harvest)
        self.choices = Choices(shelf, self.links, self.magic, known, want)
        self.sets_ability: dict[Element, list[Json]] = {}  # for options that say what spells are cast with
        self._replaced: dict[str, list[str]] = {}
        for element, ours in self.links.entries.items():
            if (
                flag := re.fullmatch(r"!(id_\w+_replacement_\w+)", element.requirements.lower())
            ) and ours.kind == Kind.TALENT:
                self._replaced.setdefault(flag[1], []).append(ours.id)

    def of(self, element: Element, facts: Facts, lost: list[str]) -> list[Json]:
        brought = [part.id for part in self._shelf.parts(element)]
        unless_had = [given for grant in element.grants if (given := grant.requirements.lower()[1:]) in brought]
        work = Work(element, {**facts, **dict.fromkeys(unless_had, False)}, lost)
        if unless_had and len(element.rules) == len(element.grants) == 2 and self.links.of(unless_had[0]):
            return self._one_or_other(unless_had[0], work)
        rules = self._how_it_casts(work)
        for group in self._grouped(work):
            try:
                if (when := self.requirements.formula(group[0].requirements, work.facts)) is not False:
                    rules += self._converted(group, when, work)
            except NotUnderstoodError as error:
                lost.append(str(error))
        return [*self.magic.rules(element, lost), *_with_the_other_asked(rules, element.name)]

    def _one_or_other(self, had: str, work: Work) -> list[Json]:
        """For "proficiency, or expertise if you have it already", the player says which."""
        ids = []
        for grant in work.element.grants:
            given = self._shelf.by_id.get(grant.id)
            needs = [] if grant.requirements.startswith("!") else [self.requirements.held(had)]
            requires = [{"when": when, "message": words().aurora.unmet} for when in needs]
            name, rules = (given or work.element).name, self._grant(grant, work)
            option_id = f"either-{short_hash(work.element.id + grant.id)}"
            ids.append(self._harvest.helper(option_id, name, *rules, requires=requires, display="hidden"))
        return [{"choose": {"id": "either", "label": work.element.name, "from": ["|".join(ids)], "step": "skills"}}]

    def _grouped(self, work: Work) -> Iterator[list[Rule]]:
        """Selects that ask the same at several levels go together."""
        groups: dict[object, list[Rule]] = {}
        for number, rule in enumerate(work.element.rules):
            key: object = number
            if isinstance(rule, Select):
                supports = re.sub(r"^(improvement option).*|\s", r"\1", rule.supports.lower())
                key = replace(rule, name="", number=0, supports=supports, level=0 if work.by_class else rule.level)
            groups.setdefault(key, []).append(rule)
        return iter(groups.values())

    def _converted(self, group: list[Rule], when: Condition, work: Work) -> list[Json]:
        rule, element = group[0], work.element
        if element.type == Type.RACE and self._harvest.known.is_newer and rule.type == Type.LANGUAGE:
            return []  # the newer edition gives every character its languages
        level = rule.level
        if isinstance(rule, Grant):
            made = self._grant(rule, work)
        elif isinstance(rule, Stat):
            is_armor = element.type == Type.ARMOR and rule.name in ARMOR_STATS
            made = (
                []
                if is_armor or (is_slots(rule) and rule.name not in self._shelf.readers)
                else self.numbers.rules(rule)
            )
        else:
            made, level = self._choice([select for select in group if isinstance(select, Select)], work)
        if level > 1 and not work.by_class:
            when, level = all_of([when, f"level >= {level}"]), 0
        rules = [kept for one in made for kept in guarded(one, when, level)]
        for one in rules:
            if "modify" in one and re.search(rf"\b{one['modify']['stat']}\b", one.get("when", "")):
                raise NotUnderstoodError(f"a bonus to {one['modify']['stat'].replace('_', ' ')} that depends on itself")
        return rules

    def _grant(self, grant: Grant, work: Work) -> list[Json]:
        shelf = self._shelf
        given, link = shelf.by_id.get(grant.id), self.links.of(grant.id)
        if grant.id in words().aurora.grants:
            return [words().aurora.grants[grant.id]]
        if not given and (defence := _DEFENCE.fullmatch(grant.id)):
            name = f"{defence[1].capitalize()} to {defence[2].replace('_', ' ')}"
            return [{"grant": self._harvest.helper(id_from(name), name, kind=Kind.TALENT, display="folded")}]
        if self.requirements.is_flag(grant.id):
            return self._flag(grant.id)
        if not (link or given):
            if grant.id in shelf.all or not grant.id:
                return []  # of the other edition
            raise NotUnderstoodError(f'what it grants as "{grant.id.upper()[:100]}", which is not in these files')
        if given and not link and (given.type == Type.COMPANION or work.element in shelf.parts(given)):
            raise NotUnderstoodError(f'its grant of "{given.name}"')
        when: Condition = True
        if given and not link and given.type.endswith(("feature", "trait")):
            when = self.requirements.formula(given.requirements, {**work.facts, **self.own_facts(given, False)})
        if when is False:
            return []
        target = link.id if link else self._want(given) if given else ""
        how: Json = {"as": link.mode.value} if link and link.mode else {}
        if (given.type if given else grant.type) == Type.SPELL:
            how = self._spell_holding(grant.casting, grant.prepared, self._is_leveled(target, given), work)
        return guarded({"grant": {"entries": [target], **how} if how else target}, when)

    def _flag(self, flag: str) -> list[Json]:
        if flag not in self._shelf.mentioned or self.requirements.settled(flag) is not None:
            return []
        if flag in words().aurora.held:
            return []
        ours = self._replaced.get(flag)
        rules = [{"for": ["|".join(ours)], "reword": {"remove": True}}] if ours else []
        name = flag.removeprefix("id_").replace("_", " ").capitalize()
        return [{"grant": self._harvest.helper(entry_id(flag), name, *rules, display="hidden")}]

    def own_facts(self, element: Element, value: bool) -> dict[str, Condition]:
        """For its own requirements, what it brings is not there yet. For its rules, its flags are."""
        flags = (grant for part in self._shelf.parts(element) for grant in part.grants)
        if value:
            flags = (
                g for g in element.grants if not (g.requirements or g.level > 1) and self.requirements.is_flag(g.id)
            )
        return dict.fromkeys([element.id, *(self._shelf.same_id(grant.id) for grant in flags)], value)

    def _choice(self, selects: list[Select], work: Work) -> tuple[list[Json], int]:
        first = selects[0]
        if first.type in (Type.LIST, Type.SUBCLASS, *RACE_PARTS):
            return [], 0  # the class or the race asks for these
        if first.optional and first.type != Type.SPELL and first.supports and not self._shelf.options(first):
            return [], 0
        choice, level = self.choices.choice(work.element, selects, work.by_class)
        if first.type == Type.SPELL:
            leveled = not any("cantrip" in term for term in choice["from"])
            choice = {**choice, **self._spell_holding(first.casting, first.prepared, leveled, work)}
        elif first.type == Type.INCREASE and not work.by_class and not work.element.type.startswith(Type.FEAT):
            choice["step"] = "abilities"
        return [{"choose": choice}], level

    def _is_leveled(self, target: str, given: Element | None) -> bool:
        ours = self._harvest.known.catalog.get(target)
        return bool(ours.spell.level) if ours else bool(given and given.setter("level") not in ("", "0"))

    def _spell_holding(self, casting: str, prepared: bool, leveled: bool, work: Work) -> Json:
        if not casting or (work.casts and work.element.castings):
            return {name: value for name, value in work.casts.items() if leveled or name == "ability"}
        how = {"as": Mode.ALWAYS.value} if prepared and leveled else {}
        return (
            how
            if work.by_class or casting not in self._harvest.known.casting_abilities
            else {**how, "casting": casting}
        )

    def _how_it_casts(self, work: Work) -> list[Json]:
        """Sets `work.casts`, and gives the choice of an ability if that has to be asked."""
        element, known = work.element, self._harvest.known
        spells = [rule for rule in element.rules if rule.type == Type.SPELL]
        own = next((c for c in element.castings if not c.extends), None)
        if not spells or (work.by_class and (own or all(rule.casting for rule in spells))):
            return []
        text = "\n".join([element.text, *(part.text for part in element.sheet)])
        givers = [asker for asker, _ in (*self._shelf.askers.get(element, ()), *self._shelf.givers.get(element.id, ()))]
        named = [known.abilities[own.ability]] if own and own.ability in known.abilities else []
        named = named or [ability for name, ability in known.abilities.items() if f"({name})" in element.name.lower()]
        named = named or prose.casting_ability(text, known)
        uses = None if any(part.usage for part in element.sheet) else prose.uses(text, known)
        if uses and uses.count == 1 and "magic item" not in element.type:
            work.casts = {"uses": 1, "per": uses.per, "note": "once without a slot"}
        elif re.search(r"at will|without (?:expending|using) a spell slot", text) and not uses:
            work.casts = {"note": "without a slot"}
        if len(named) != 1:
            for asker in (element, *givers[:1]):
                if stat := self._ability_picked(asker):
                    work.casts["ability"] = stat
                    return [{"modify": {"stat": stat_name(stat), "add": 0}}]
        if not named and len(givers) == 1 and not work.by_class:
            named = prose.casting_ability(givers[0].text, known)
        if len(named) > 1:
            work.casts["ability"], choice = grants.choose_casting_ability(
                self._harvest, element.id, element.name, named
            )
            return [choice]
        if named:
            work.casts["ability"] = named[0]
        return []

    def _ability_picked(self, asker: Element) -> str:
        """The stat for the ability that one of its selects settles, if each option names one."""
        abilities, stat = self._harvest.known.abilities, f"cast-{short_hash(asker.id)}"
        for select in asker.selects:
            options = self._shelf.options(select) if select.type != Type.SPELL and select.number == 1 else []
            named = [re.findall(prose.ABILITY, option.name) for option in options]
            if options and all(
                len(names) == 1 and abilities[names[0].lower()] in words().mental_abilities for names in named
            ):
                for option, names in zip(options, named, strict=True):
                    rule = {"modify": {"stat": stat_name(stat), "base": abilities[names[0].lower()]}}
                    if rule not in self.sets_ability.setdefault(option, []):
                        self.sets_ability[option].append(rule)
                return stat
        return ""
