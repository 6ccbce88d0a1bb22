"""Selects, as our choices. An option carries its `supports` as tags, so that a later import joins in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nimblebuilder.entries import classes
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.conditions import has
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.rules import AS_PROFICIENCY, PLAIN_TERMS, ChooseDraft, Terms
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.elements import Element, ElementType, XmlSelect
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError, as_filter, either, parse, words_in
from nimblebuilder.exchange.aurora.index import AuroraIndex, entry_id
from nimblebuilder.exchange.aurora.links import ElementLink, Links
from nimblebuilder.exchange.aurora.magic import SLOTS, SpellcastingConverter
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.rules import Choose
from nimblebuilder.model.words import Kind, Mode, Tag
from nimblebuilder.notation.tags import Filter

_STEPS = {
    ElementType.LANGUAGE.value: "skills",
    ElementType.PROFICIENCY.value: "skills",
    ElementType.SPELL.value: "spells",
}


def is_improvement(select: XmlSelect) -> bool:
    """Aurora makes these options itself."""
    return select.supports.lower().startswith("improvement option")


def _tag(kind: str, support: str) -> str:
    return aurora_words().supports.get(kind, {}).get(support) or id_from(f"{kind} {support}")


@dataclass(frozen=True)
class Joining:
    """The fields by which an imported option joins a choice of the built-in packs."""

    tags: list[str]
    parent: str
    offered_if: str


class SelectConverter:
    """Turns a `<select>` into a "choose" rule. `want` is told of each element that needs an entry."""

    def __init__(
        self,
        index: AuroraIndex,
        links: Links,
        magic: SpellcastingConverter,
        known: BuiltInIndex,
        want: Callable[[Element], str],
    ) -> None:
        self._index = index
        self._links = links
        self._magic = magic
        self._known = known
        self._want = want

    def tags(self, element: Element) -> list[str]:
        """The tags by which choices find the element.

        A proficiency has none: our skills and tools have facts that Aurora's do not.
        """
        return [_tag(element.type, support) for support in element.supports if element.type != ElementType.PROFICIENCY]

    def joining(self, element: Element) -> Joining | None:
        """How the element joins a choice that is built in. None if it belongs in no built-in choice."""
        for owner, select in self._index.askers.get(element, ()):
            ours = [self._links.entries[o] for o in self._index.options(select) if o in self._links.entries]
            if (
                owner not in self._links.inside
                or not ours
                or select.type in (ElementType.LANGUAGE, ElementType.PROFICIENCY)
            ):
                continue
            tags = [tag for tag in ours[0].source.get("tags", ()) if all(tag in other.tags for other in ours)]
            if any(self._is_offered(frozenset([*tags, kind])) for kind in (Kind.TALENT, Kind.OPTION)):
                parent = ours[0].source.get("parent", "")
                return Joining(tags, parent, self._for_its_classes(element, tags))
        return None

    def _for_its_classes(self, element: Element, tags: Sequence[str]) -> str:
        """Several of our classes may share a choice, such as a fighting style, and an option be for only some."""
        catalog = self._known.catalog
        asking = [
            klass.id
            for klass in catalog.of_kind(Kind.CLASS)
            if any(rule.options.matches(frozenset(tags)) for rule in catalog.rules_of(klass, Choose))
        ]
        named = [klass for klass in asking if klass in element.supports]
        others = [klass for klass in asking if klass not in named]
        return f"{has(*named)} or not {has(*others)}" if named and others else ""

    @cached_property
    def _built_in_filters(self) -> list[Filter]:
        """What each built-in choice offers."""
        catalog = self._known.catalog
        return [rule.options for entry in catalog.entries for rule in catalog.rules_of(entry, Choose)]

    def _is_offered(self, tags: frozenset[str]) -> bool:
        return any(offered.matches(tags) for offered in self._built_in_filters)

    def choice(self, owner: Element, selects: Sequence[XmlSelect], by_class: bool) -> tuple[ChooseDraft, int]:
        """One choice for selects that differ only in level and number; and the level at which it starts."""
        first = selects[0]
        start = self._index.first_level(owner) if by_class else 1
        counts = Counter[int]()
        for select in selects:
            counts[max(select.level, start)] += select.number
        if is_improvement(first):
            return classes.improvements(counts), 0
        label = re.sub(r"\s?\((?:level )?\d+\w*(?: level)?\)|,? \d+(?=\))", "", first.name, flags=re.I) or first.name
        choice = ChooseDraft(id_from(label), label[:300], [], optional=first.optional, step=_STEPS.get(first.type, ""))
        choice = (
            self._for_spells(choice, owner, first)
            if first.type == ElementType.SPELL
            else self._with_options(choice, first)
        )
        if len(counts) == 1 and not (by_class and first.type == ElementType.SPELL):
            return replace(choice, count=max(1, counts.total())), min(counts)
        casting = self._index.castings.get(first.casting)
        swaps = first.swap or (casting and casting.swap and SLOTS in first.supports.lower())
        return replace(choice, count=classes.by_level(counts), swap=bool(swaps)), 0

    def _for_spells(self, choice: ChooseDraft, owner: Element, select: XmlSelect) -> ChooseDraft:
        name = select.casting or next((casting.name for casting in owner.castings), "")
        casting = next((c for c in owner.castings if not c.extends), None) or self._index.castings.get(name)
        options = [Kind.SPELL, *self._magic.filter(select.supports, casting, name)]
        has_book = casting and casting.prepares and not casting.knows_list
        return replace(
            choice,
            options=options,
            max_level="spell_cap" if SLOTS in select.supports.lower() else "",
            terms=Terms(mode=Mode.BOOK if has_book and Tag.CANTRIP not in options and not select.prepared else ""),
        )

    def _with_options(self, choice: ChooseDraft, select: XmlSelect) -> ChooseDraft:
        if select.type == ElementType.COMPANION:
            raise NotUnderstoodError(f'the choice "{select.name}", as plain beasts and monsters are not imported')
        if not select.supports and select.type in (ElementType.LANGUAGE, ElementType.FEAT):
            return replace(choice, options=[*words().any_feat] if select.type == ElementType.FEAT else [Kind.LANGUAGE])
        options = self._index.options(select)
        named = [word for word in words_in(parse(select.supports)) if word.startswith("id_")]
        ours = {o.id: link for o in options if (link := self._links.of(o.id))}
        ours |= {word: link for word in named if word not in self._index.by_id and (link := self._links.of(word))}
        own = [self._want(option) for option in options if option.id not in ours]
        terms = self._terms(select, list(ours.values()), own)
        if not (ours or own or self._known.catalog.select(Filter(*terms))):
            raise NotUnderstoodError(f'the choice "{select.name}", whose options are not in these files')
        modes = {link.mode for link in ours.values()}
        if select.type == ElementType.PROFICIENCY and not own:
            mode = Mode.EXPERTISE if modes == {Mode.EXPERTISE} else Mode.PROFICIENCY
            return replace(choice, options=terms if ours else [*terms, f"!{Tag.MAGIC}"], terms=Terms(mode=mode))
        return replace(choice, options=terms, terms=AS_PROFICIENCY if Mode.PROFICIENCY in modes else PLAIN_TERMS)

    def _terms(self, select: XmlSelect, ours: Sequence[ElementLink], own: Sequence[str]) -> list[str]:
        listed = either(*(link.id for link in ours), *own)
        if not select.supports or (select.type == ElementType.PROFICIENCY and listed):
            return [listed or id_from(select.type)]

        def terms(word: str) -> list[str]:
            if word not in self._index.by_id:
                link = self._links.of(word) if word.startswith("id_") else None
                return [link.id if link else _tag(select.type, word)]
            link = self._links.of(word)
            return [link.id if link else entry_id(self._index.same_id(word))]

        if select.supports.lower() in aurora_words().supports.get(select.type, ()):
            found = terms(select.supports.lower())
        else:
            found = as_filter(parse(select.supports), terms)
        wanted, catalog = Filter(*found), self._known.catalog
        missing = [link.id for link in ours if not ((e := catalog.get(link.id)) and wanted.matches(e.tags))]
        return [term if term.startswith("!") else either(term, *missing) for term in found]
