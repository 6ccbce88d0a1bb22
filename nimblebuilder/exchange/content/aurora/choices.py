"""Selects, as our choices. An option carries its `supports` as tags, so that a later import joins in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from nimblebuilder.exchange.content import classes
from nimblebuilder.exchange.content.aurora.elements import Element, Select, Type
from nimblebuilder.exchange.content.aurora.expressions import NotUnderstoodError, as_filter, either, parse, words_in
from nimblebuilder.exchange.content.aurora.links import Link, Links
from nimblebuilder.exchange.content.aurora.magic import SLOTS, Magic
from nimblebuilder.exchange.content.aurora.shelf import Shelf, entry_id
from nimblebuilder.exchange.content.conditions import has
from nimblebuilder.exchange.content.harvest import id_from
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.rules import Choose
from nimblebuilder.model.words import Kind, Mode, Tag
from nimblebuilder.notation.tags import Filter

_STEPS = {Type.LANGUAGE.value: "skills", Type.PROFICIENCY.value: "skills", Type.SPELL.value: "spells"}


def is_improvement(select: Select) -> bool:
    """Aurora makes these options itself."""
    return select.supports.lower().startswith("improvement option")


def _tag(kind: str, support: str) -> str:
    return words().aurora.supports.get(kind, {}).get(support) or id_from(f"{kind} {support}")


class Choices:
    """`want` is told of each element that needs an entry."""

    def __init__(self, shelf: Shelf, links: Links, magic: Magic, known: Known, want: Callable[[Element], str]) -> None:
        self._shelf, self._links, self._magic, self._known, self._want = shelf, links, magic, known, want

    def tags(self, element: Element) -> list[str]:
        """A proficiency has none: our skills and tools have facts that Aurora's do not."""
        return [_tag(element.type, support) for support in element.supports if element.type != Type.PROFICIENCY]

    def joining(self, element: Element) -> Json | None:
        """The fields by which an option joins a choice of the built-in packs, if it belongs in one."""
        for owner, select in self._shelf.askers.get(element, ()):
            ours = [self._links.entries[o] for o in self._shelf.options(select) if o in self._links.entries]
            if owner not in self._links.inside or not ours or select.type in (Type.LANGUAGE, Type.PROFICIENCY):
                continue
            tags = [tag for tag in ours[0].source.get("tags", ()) if all(tag in other.tags for other in ours)]
            if any(self._is_offered(frozenset([*tags, kind])) for kind in (Kind.TALENT, Kind.OPTION)):
                parent = ours[0].source.get("parent", "")
                return {"tags": tags, "parent": parent, "offered_if": self._for_its_classes(element, tags)}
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

    def _is_offered(self, tags: frozenset[str]) -> bool:
        catalog = self._known.catalog
        return any(rule.options.matches(tags) for entry in catalog.entries for rule in catalog.rules_of(entry, Choose))

    def choice(self, owner: Element, selects: Sequence[Select], by_class: bool) -> tuple[Json, int]:
        """One choice for selects that differ only in level and number; and the level at which it starts."""
        first = selects[0]
        start = self._shelf.first_level(owner) if by_class else 1
        counts = Counter[int]()
        for select in selects:
            counts[max(select.level, start)] += select.number
        if is_improvement(first):
            return classes.improvements(counts)["choose"], 0
        label = re.sub(r"\s?\((?:level )?\d+\w*(?: level)?\)|,? \d+(?=\))", "", first.name, flags=re.I) or first.name
        choice: Json = {"id": id_from(label), "label": label[:300], **self._options(owner, first)}
        many = len(counts) > 1 or (by_class and first.type == Type.SPELL)
        if many or counts.total() > 1:
            choice["count"] = classes.by_level(counts) if many else counts.total()
        casting = self._shelf.castings.get(first.casting)
        swaps = first.swap or (casting and casting.swap and SLOTS in first.supports.lower())
        extras = {"optional": first.optional, "swap": bool(many and swaps), "step": _STEPS.get(first.type)}
        return choice | {name: value for name, value in extras.items() if value}, 0 if many else min(counts)

    def _options(self, owner: Element, select: Select) -> Json:
        if select.type == Type.SPELL:
            name = select.casting or next((casting.name for casting in owner.castings), "")
            casting = next((c for c in owner.castings if not c.extends), None) or self._shelf.castings.get(name)
            found: Json = {"from": [Kind.SPELL.value, *self._magic.filter(select.supports, casting, name)]}
            if SLOTS in select.supports.lower():
                found["max_level"] = "spell_cap"
            in_book = casting and casting.prepares and not casting.knows_list and Tag.CANTRIP not in found["from"]
            return found | ({"as": Mode.BOOK.value} if in_book and not select.prepared else {})
        if select.type == Type.COMPANION:
            raise NotUnderstoodError(f'the choice "{select.name}", as companions are not imported')
        if not select.supports and select.type in (Type.LANGUAGE, Type.FEAT):
            return {"from": [*words().any_feat] if select.type == Type.FEAT else [Kind.LANGUAGE.value]}
        options = self._shelf.options(select)
        named = [word for word in words_in(parse(select.supports)) if word.startswith("id_")]
        ours = {o.id: link for o in options if (link := self._links.of(o.id))}
        ours |= {word: link for word in named if word not in self._shelf.by_id and (link := self._links.of(word))}
        own = [self._want(option) for option in options if option.id not in ours]
        terms = self._terms(select, list(ours.values()), own)
        if not (ours or own or self._known.catalog.select(Filter(*terms))):
            raise NotUnderstoodError(f'the choice "{select.name}", whose options are not in these files')
        modes = {link.mode for link in ours.values()}
        if select.type == Type.PROFICIENCY and not own:
            mode = Mode.EXPERTISE if modes == {Mode.EXPERTISE} else Mode.PROFICIENCY
            return {"from": [*terms, *([] if ours else [f"!{Tag.MAGIC}"])], "as": mode.value}
        return {"from": terms, **({"as": Mode.PROFICIENCY.value} if Mode.PROFICIENCY in modes else {})}

    def _terms(self, select: Select, ours: Sequence[Link], own: Sequence[str]) -> list[str]:
        listed = either(*(link.id for link in ours), *own)
        if not select.supports or (select.type == Type.PROFICIENCY and listed):
            return [listed or id_from(select.type)]

        def terms(word: str) -> list[str]:
            if word not in self._shelf.by_id:
                link = self._links.of(word) if word.startswith("id_") else None
                return [link.id if link else _tag(select.type, word)]
            link = self._links.of(word)
            return [link.id if link else entry_id(self._shelf.same_id(word))]

        if select.supports.lower() in words().aurora.supports.get(select.type, ()):
            found = terms(select.supports.lower())
        else:
            found = as_filter(parse(select.supports), terms)
        wanted, catalog = Filter(*found), self._known.catalog
        missing = [link.id for link in ours if not ((e := catalog.get(link.id)) and wanted.matches(e.tags))]
        return [term if term.startswith("!") else either(term, *missing) for term in found]
