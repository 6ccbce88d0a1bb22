"""An element's grants, selects and stats, as our rules."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from nimblebuilder.booktext.numbers import ABILITY
from nimblebuilder.booktext.uses import cast_at_level, casting_abilities_in, uses_in
from nimblebuilder.entries import grants
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.conditions import Condition, all_of, has
from nimblebuilder.entries.draft import EntryDraft, Prerequisite
from nimblebuilder.entries.grants import DEFENSES
from nimblebuilder.entries.ids import id_from, short_hash
from nimblebuilder.entries.rules import (
    PLAIN_TERMS,
    ChooseDraft,
    GrantDraft,
    ModifyDraft,
    RewordDraft,
    RuleDraft,
    Terms,
    all_guarded,
    one_of,
    rule_from_json,
)
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.choices import SelectConverter
from nimblebuilder.exchange.aurora.elements import (
    RACE_PARTS,
    Element,
    ElementType,
    XmlGrant,
    XmlRule,
    XmlSelect,
    XmlStat,
)
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError
from nimblebuilder.exchange.aurora.families import Families
from nimblebuilder.exchange.aurora.index import AuroraIndex, entry_id
from nimblebuilder.exchange.aurora.links import Links
from nimblebuilder.exchange.aurora.magic import SpellcastingConverter, is_slots
from nimblebuilder.exchange.aurora.numbers import StatConverter
from nimblebuilder.exchange.aurora.requirements import Facts, Requirements
from nimblebuilder.exchange.aurora.things import ARMOR_STATS
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.words import Kind, Mode, Tag
from nimblebuilder.notation.costs import CastAs
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.text import fold

_DEFENCE = re.compile(r"id_internal_condition_(?:damage_|condition_)?(resistance|immunity|vulnerability)_(\w+)")


@dataclass
class ElementInHand:
    """The element in hand. `casts` is how its spells are cast, if not by its class."""

    element: Element
    facts: Facts
    lost: list[str]
    casts: Terms = PLAIN_TERMS

    @property
    def by_class(self) -> bool:
        """Whether a rule's level is that of a class."""
        return self.element.type.startswith((ElementType.CLASS, ElementType.SUBCLASS))


def _with_the_other_asked(rules: list[RuleDraft], label: str) -> list[RuleDraft]:
    """Two grants that each wait for the other mean "the one that you did not pick", and so become a choice."""
    waiting = (rule for rule in rules if isinstance(rule, GrantDraft) and rule.when and rule.terms == PLAIN_TERMS)
    for first, second in combinations(waiting, 2):
        if (first.when, second.when) == (has(*second.entries), has(*first.entries)):
            choice = ChooseDraft("the-other", label, [one_of([*first.entries, *second.entries])], level=first.level)
            return [*(rule for rule in rules if rule not in (first, second)), choice]
    return rules


class RuleConverter:
    """Makes the rules of one element at a time."""

    def __init__(self, index: AuroraIndex, batch: ImportBatch, want: Callable[[Element], str]) -> None:
        known = batch.known
        self._index, self._batch, self._want = index, batch, want
        self.links = Links(index, known)
        self.families = Families(index, self.links, known)
        self.numbers = StatConverter(index, self.links, known)
        self.requirements = Requirements(index, self.links, self.families, self.numbers, known)
        self.magic = SpellcastingConverter(index, self.links, self.numbers, batch)
        self.choices = SelectConverter(index, self.links, self.magic, known, want)
        self.sets_ability: dict[Element, list[RuleDraft]] = {}  # for options that say what spells are cast with
        self._replaced: dict[str, list[str]] = {}
        for element, ours in self.links.entries.items():
            if (
                flag := re.fullmatch(r"!(id_\w+_replacement_\w+)", element.requirements.lower())
            ) and ours.kind == Kind.TALENT:
                self._replaced.setdefault(flag[1], []).append(ours.id)

    def of(self, element: Element, facts: Facts, lost: list[str]) -> list[RuleDraft]:
        brought = [part.id for part in self._index.parts(element)]
        unless_had = [given for grant in element.grants if (given := grant.requirements.lower()[1:]) in brought]
        work = ElementInHand(element, {**facts, **dict.fromkeys(unless_had, False)}, lost)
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

    def _one_or_other(self, had: str, work: ElementInHand) -> list[RuleDraft]:
        """For "proficiency, or expertise if you have it already", the player says which."""
        ids = []
        for grant in work.element.grants:
            given = self._index.by_id.get(grant.id)
            option = EntryDraft(Kind.OPTION, (given or work.element).name, display="hidden")
            option.id = f"either-{short_hash(work.element.id + grant.id)}"
            option.rules = self._grant(grant, work)
            if not grant.requirements.startswith("!"):
                option.requires = [Prerequisite(str(self.requirements.held(had)), aurora_words().unmet)]
            ids.append(self._batch.add_helper(option))
        return [ChooseDraft("either", work.element.name, [one_of(ids)], step="skills")]

    def _grouped(self, work: ElementInHand) -> Iterator[list[XmlRule]]:
        """Selects that ask the same at several levels go together."""
        groups: dict[object, list[XmlRule]] = {}
        for number, rule in enumerate(work.element.rules):
            key: object = number
            if isinstance(rule, XmlSelect):
                supports = re.sub(r"^(improvement option).*|\s", r"\1", rule.supports.lower())
                key = replace(rule, name="", number=0, supports=supports, level=0 if work.by_class else rule.level)
            groups.setdefault(key, []).append(rule)
        return iter(groups.values())

    def _converted(self, group: list[XmlRule], when: Condition, work: ElementInHand) -> list[RuleDraft]:
        """Our rules for one grant, one stat or one run of selects, guarded by their level and by `when`."""
        rule, element = group[0], work.element
        if element.type == ElementType.RACE and self._batch.known.is_newer and rule.type == ElementType.LANGUAGE:
            return []  # the newer edition gives every character its languages
        level = rule.level
        if isinstance(rule, XmlGrant):
            made = self._grant(rule, work)
        elif isinstance(rule, XmlStat):
            is_armor = element.type == ElementType.ARMOR and rule.name in ARMOR_STATS
            made = (
                []
                if is_armor or (is_slots(rule) and rule.name not in self._index.readers)
                else self.numbers.rules(rule)
            )
        else:
            made, level = self._choice([select for select in group if isinstance(select, XmlSelect)], work)
        if level > 1 and not work.by_class:
            when, level = all_of([when, f"level >= {level}"]), 0
        rules = all_guarded(made, when, level)
        for one in rules:
            if isinstance(one, ModifyDraft) and re.search(rf"\b{one.stat}\b", one.when):
                raise NotUnderstoodError(f"a bonus to {one.stat.replace('_', ' ')} that depends on itself")
        return rules

    def _grant(self, grant: XmlGrant, work: ElementInHand) -> list[RuleDraft]:
        """The rules that give what a `<grant>` names. Raises `NotUnderstoodError` if we cannot give it."""
        index = self._index
        given, link = index.by_id.get(grant.id), self.links.of(grant.id)
        if grant.id in aurora_words().grants:
            return [rule_from_json(aurora_words().grants[grant.id])]
        if not given and (defence := _DEFENCE.fullmatch(grant.id)):
            if ours := self._defense(defence[1], defence[2]):
                return [GrantDraft([ours])]
            name = f"{defence[1].capitalize()} to {defence[2].replace('_', ' ')}"
            return [
                GrantDraft([self._batch.add_helper(EntryDraft(Kind.TALENT, name, id=id_from(name), display="folded"))])
            ]
        if self.requirements.is_flag(grant.id):
            return [] if self._is_namesake(grant.id, work.element) else self._flag(grant.id)
        if not (link or given):
            if grant.id in index.all or not grant.id:
                return []  # of the other edition
            raise NotUnderstoodError(f'what it grants as "{grant.id.upper()[:100]}", which is not in these files')
        if given and not link and (given.type == ElementType.COMPANION or work.element in index.parts(given)):
            raise NotUnderstoodError(f'its grant of "{given.name}"')
        when: Condition = True
        if given and not link and given.type.endswith(("feature", "trait")):
            when = self.requirements.formula(given.requirements, {**work.facts, **self.own_facts(given, False)})
        if when is False:
            return []
        target = self._want(given) if given and not link else ""
        terms = PLAIN_TERMS
        if link:
            target, terms = link.id, Terms(mode=link.mode or "")
        if (given.type if given else grant.type) == ElementType.SPELL:
            terms = self._spell_terms(grant.casting, grant.prepared, self._is_leveled(target, given), work)
            if terms.uses and (spell := given or self._batch.known.catalog.get(target)):
                terms = replace(terms, at_level=cast_at_level(work.element.text, spell.name))
        return all_guarded([GrantDraft([target], terms)], when)

    def _defense(self, sort: str, against: str) -> str:
        """The id of our entry for it, if there is one."""
        ours = DEFENSES[sort].of(words().immunities.get(fold(against), fold(against)))
        return ours if self._batch.known.catalog.get(ours) else ""

    def _is_namesake(self, flag: str, element: Element) -> bool:
        ours = (self._batch.known.catalog.get(ref) for ref in self._replaced.get(flag, ()))
        return any(entry and entry.name == element.plain_name for entry in ours)

    def changes_a_feature(self, element: Element) -> bool:
        """Aurora has it replace a class's feature of the same name. Ours stays, with its uses and its choices."""
        return any(self._is_namesake(grant.id, element) for grant in element.grants)

    def _flag(self, flag: str) -> list[RuleDraft]:
        if flag not in self._index.mentioned or self.requirements.settled(flag) is not None:
            return []
        if flag in aurora_words().held:
            return []
        ours = self._replaced.get(flag)
        rules = [RewordDraft(remove=True, applies_to=[one_of(ours)])] if ours else []
        name = flag.removeprefix("id_").replace("_", " ").capitalize()
        return [GrantDraft([self._batch.add_option(entry_id(flag), name, rules, display="hidden")])]

    def own_facts(self, element: Element, value: bool) -> dict[str, Condition]:
        """What can be taken as known about the element's own parts.

        For its own requirements, what it brings is not there yet. For its rules, its flags are.
        """
        flags = (grant for part in self._index.parts(element) for grant in part.grants)
        if value:
            flags = (
                g for g in element.grants if not (g.requirements or g.level > 1) and self.requirements.is_flag(g.id)
            )
        return dict.fromkeys([element.id, *(self._index.same_id(grant.id) for grant in flags)], value)

    def _choice(self, selects: list[XmlSelect], work: ElementInHand) -> tuple[list[RuleDraft], int]:
        first = selects[0]
        if first.type in (ElementType.LIST, ElementType.SUBCLASS, *RACE_PARTS):
            return [], 0  # the class or the race asks for these
        if first.optional and first.type != ElementType.SPELL and first.supports and not self._index.options(first):
            return [], 0
        choice, level = self.choices.choice(work.element, selects, work.by_class)
        if first.type == ElementType.SPELL:
            leveled = not any(Tag.CANTRIP in term for term in choice.options)
            terms = self._spell_terms(first.casting, first.prepared, leveled, work)
            choice = replace(choice, terms=replace(terms, mode=terms.mode or choice.terms.mode))
        elif (
            first.type == ElementType.INCREASE
            and not work.by_class
            and not work.element.type.startswith(ElementType.FEAT)
        ):
            choice = replace(choice, step="abilities")
        return [choice], level

    def _is_leveled(self, target: str, given: Element | None) -> bool:
        ours = self._batch.known.catalog.get(target)
        return bool(ours.spell.level) if ours else bool(given and given.setter("level") not in ("", "0"))

    def _spell_terms(self, casting: str, prepared: bool, leveled: bool, work: ElementInHand) -> Terms:
        """`casting` is the name of the spellcasting that Aurora adds the spell to, if any."""
        if not casting or (work.casts != PLAIN_TERMS and work.element.castings):
            return work.casts if leveled else Terms(ability=work.casts.ability)
        is_another_classes = not work.by_class and casting in self._batch.known.casting_abilities
        return Terms(mode=Mode.ALWAYS if prepared and leveled else "", casting=casting if is_another_classes else "")

    def _how_it_casts(self, work: ElementInHand) -> list[RuleDraft]:
        """Sets `work.casts`, and gives the choice of an ability if that has to be asked."""
        element, known = work.element, self._batch.known
        spells = [rule for rule in element.rules if rule.type == ElementType.SPELL]
        own = next((c for c in element.castings if not c.extends), None)
        if not spells or (work.by_class and (own or all(rule.casting for rule in spells))):
            return []
        text = "\n".join([element.text, *(part.text for part in element.sheet)])
        givers = [asker for asker, _ in (*self._index.askers.get(element, ()), *self._index.givers.get(element.id, ()))]
        named = [known.abilities[own.ability]] if own and own.ability in known.abilities else []
        named = named or [ability for name, ability in known.abilities.items() if f"({name})" in element.name.lower()]
        named = named or casting_abilities_in(text, known)
        uses = None if any(part.usage for part in element.sheet) else uses_in(text, known)
        is_for_any_spell = re.search(r"cast an? (?:\w+ )?spell that you have prepared", text)  # and not for each
        if uses and uses.uses == 1 and "magic item" not in element.type and not is_for_any_spell:
            work.casts = Terms(uses=1, per=uses.per, note="once without a slot")
        elif re.search(r"at will|without (?:expending|using) a spell slot", text) and not uses:
            work.casts = Terms(note="without a slot", cast_as=CastAs.AT_WILL)
        if len(named) != 1:
            for asker in (element, *givers[:1]):
                if stat := self._ability_picked(asker):
                    work.casts = replace(work.casts, ability=stat)
                    return [ModifyDraft(stat_name(stat), add=0)]
        if not named and len(givers) == 1 and not work.by_class:
            named = casting_abilities_in(givers[0].text, known)
        if len(named) > 1:
            stat, choice = grants.choose_casting_ability(self._batch, element.id, element.name, named)
            work.casts = replace(work.casts, ability=stat)
            return [choice]
        if named:
            work.casts = replace(work.casts, ability=named[0])
        return []

    def _ability_picked(self, asker: Element) -> str:
        """The stat for the ability that one of its selects settles, if each option names one."""
        abilities, stat = self._batch.known.abilities, f"cast-{short_hash(asker.id)}"
        for select in asker.selects:
            options = self._index.options(select) if select.type != ElementType.SPELL and select.number == 1 else []
            named = [re.findall(ABILITY, option.name) for option in options]
            if options and all(
                len(names) == 1 and abilities[names[0].lower()] in words().mental_abilities for names in named
            ):
                for option, names in zip(options, named, strict=True):
                    rule = ModifyDraft(stat_name(stat), base=abilities[names[0].lower()])
                    if rule not in self.sets_ability.setdefault(option, []):
                        self.sets_ability[option].append(rule)
                return stat
        return ""
