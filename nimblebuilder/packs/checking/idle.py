"""Find rules that are well formed, but can never do anything. What looks like a slip is an error."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import USE_STATS, USE_TAG, Family, Kind, Stat, Tag, UseStat
from nimblebuilder.notation.formula import FormulaError, outline, placeholders, stat_name
from nimblebuilder.notation.text import fold, listed
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.packs.loading.catalog import MAX_HINTS, Catalog
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.packs.loading.parse import rule_body, rule_type
from nimblebuilder.packs.loading.syntax import fields, formulas
from nimblebuilder.problems import Problem, Severity

_ADDED_TO_USES = frozenset[str]((*Tag, *ActionType, "melee", "ranged"))
_NAMES_A_STAT = ("ability", "convert", "feet", "headline")


class _Mentions(NamedTuple):
    """The stats and tags that some rules name."""

    stats: set[str]  # that something reads or prints
    tags: set[str]  # that a rule puts on something


def _gather(value: Any, found: _Mentions, name: str = "", parent: str = "") -> None:
    if isinstance(value, dict):
        for key, child in value.items():
            _gather(child, found, key, name)
    elif isinstance(value, list):
        for child in value:
            _gather(child, found, name, parent)
    elif isinstance(value, str):
        if name in ("tags", "tag", "damage_type"):
            found.tags.update(value.split())
        elif name in _NAMES_A_STAT or (name == "stat" and parent != "modify"):
            found.stats.add(stat_name(value))


def _mentioned(data: Json, found: _Mentions) -> None:
    _gather(data, found)
    found.stats.update(data.get("labels", ()), data.get("coins", ()))
    for _, kind, text in fields(data):
        try:
            found.stats.update(name for formula in formulas(kind, text) for name in formula.names)
        except FormulaError:
            continue  # it has a $word, and is read again when that is filled in


@lru_cache(maxsize=12)
def _mentions(pack: Pack) -> _Mentions:
    found = _Mentions(set(), set())
    for data, _ in pack.written:
        _mentioned(data, found)
    return found


def _numbers_of_nothing(entry: Entry) -> Iterator[Problem]:
    """Only an attack, a spell or an action has a DC or damage of its own."""
    is_used = entry.kind == Kind.SPELL or any("action" in rule for rule in entry.source.get("rules", ()))
    names = {name for source in placeholders(entry.summary) for name in outline(source).names}
    if not is_used:
        for name in sorted(names & USE_STATS):
            yield Problem(
                f"{{{name}}} prints as 0, as this is no spell and offers no action", Severity.WARNING, place="summary"
            )


class IdleRules:
    """Checks one pack's rules against all that the packs around it define."""

    def __init__(self, catalog: Catalog, variants: Collection[Variant]) -> None:
        self._catalog, self._variants = catalog, variants
        self._packs = sorted(catalog.packs.values(), key=lambda pack: not pack.built_in)
        self._hints = 0

    @cached_property
    def _printed(self) -> set[str]:
        """What the program itself reads, and what rules with "each" do."""
        catalog, found = self._catalog, _Mentions({*Stat, *USE_STATS}, set())
        for ability in catalog.of_kind(Kind.ABILITY):
            found.stats.add(stat_name(ability.id))
            found.stats.update(family.of(ability.id) for family in (Family.SCORE, Family.SAVE, Family.CHECK))
        found.stats.update(Family.SKILL.of(skill.id) for skill in catalog.of_kind(Kind.SKILL))
        found.stats.update(Family.SLOTS.of(level) for level in range(1, 10))
        for pool in filter(None, (table.progression.pool for table in catalog.of_kind(Kind.PROGRESSION))):
            found.stats.update((Family.POOL_SLOTS.of(pool), Family.CLASS_LEVEL.of(pool)))
        for entry in (pack.entry_at(place) for pack in self._packs for place in pack.index.repeating):
            _mentioned({"rules": [copy for rule in entry.source["rules"] for copy in catalog.expand(rule)]}, found)
        return found.stats

    def _is_read(self, stat: str) -> bool:
        shown = stat in self._printed or stat.startswith(Stat.INITIATIVE)
        return shown or any(stat in _mentions(pack).stats for pack in self._packs)

    def _is_tag(self, tag: str) -> bool:
        if tag in _ADDED_TO_USES or "$" in tag or "+" in tag or tag.startswith((USE_TAG, "from-")):
            return True
        if Key.of(tag).pack not in ("", *self._catalog.packs):  # such as an entry of the other edition
            return True
        is_added = any(tag in _mentions(pack).tags for pack in self._packs)
        return self._catalog.has_tag(tag) or is_added or self._catalog.get(tag) is not None

    def _near(self, word: str, known: Collection[str]) -> str:
        """The search is slow, so only the first few get it."""
        self._hints += 1
        close = difflib.get_close_matches(word, known, 1, 0.8) if self._hints <= MAX_HINTS else []
        return close[0] if close else ""

    def faults(self, entry: Entry) -> Iterator[Problem]:
        yield from _numbers_of_nothing(entry)
        for index, rule in enumerate(entry.source.get("rules", ())):
            kind, body, place = rule_type(rule), rule_body(rule), f"rules[{index}]"
            for name, terms in (("for", rule.get("for", ())), ("choose.from", rule.get("choose", {}).get("from", ()))):
                yield from filter(None, (self._dead_term(f"{place}.{name}", term) for term in terms))
            if kind == "modify" and "each" not in rule:
                yield from self._idle_change(place, rule)
            elif kind == "grant" and body.keys() == {"entries"} and entry.kind not in (Kind.CLASS, Kind.SUBCLASS):
                yield from filter(None, (self._namesake(f"{place}.grant", ref, entry) for ref in body["entries"]))

    def _dead_term(self, place: str, term: str) -> Problem | None:
        tags = [tag.strip() for tag in term.split("|")]
        if term.startswith("!") or any(map(self._is_tag, tags)):
            return None
        plain, message = fold(tags[0]), f'nothing has the tag "{tags[0]}", so this rule does nothing'
        if plain.startswith(("not-", "non-", "no-")) and self._is_tag(rest := plain.partition("-")[2]):
            return Problem(f'{message}. For "not", write "!{rest}"', place=place)
        if near := plain if self._is_tag(plain) else self._near(plain, [*self._catalog.tags, *_ADDED_TO_USES]):
            return Problem(f'{message}. Did you mean "{near}"?', place=place)
        return Problem(f"{message} yet", Severity.WARNING, place=place)

    def _idle_change(self, place: str, rule: Json) -> Iterator[Problem]:
        stat, add = rule["modify"]["stat"], rule["modify"].get("add", 0)
        is_penalty = stat == UseStat.TO_HIT and str(add).startswith(("-", "−"))
        if not self._is_read(stat):
            message = f'nothing shows or uses the number "{stat}", so this rule does nothing'
            built_in = {name for pack in self._packs if pack.built_in for name in _mentions(pack).stats}
            near = self._catalog.stat_aliases.get(stat) or self._near(stat, built_in | self._printed)
            if near:
                yield Problem(f'{message}. Did you mean "{near}"?', place=f"{place}.modify.stat")
            else:
                yield Problem(message, Severity.WARNING, place=f"{place}.modify.stat")
        elif "for" in rule and stat not in USE_STATS:
            message = f'"{stat}" is a number of the character and not of an attack or action, so this rule does nothing'
            yield Problem(message, place=f"{place}.for")
        elif is_penalty and Stat.PRIMARY_DIE not in rule.get("when", "") and (names := self._without_attack_rolls):
            message = f"there is no roll to hit in {listed(names)}, so this penalty does nothing there"
            advice = "Limit it to rules that roll to hit, and give the others a penalty to damage"
            yield Problem(f"{message}. {advice}", Severity.WARNING, place=f"{place}.modify.add")

    @cached_property
    def _without_attack_rolls(self) -> list[str]:
        catalog, names = self._catalog, []
        for variant in self._variants:
            modules = filter(None, (catalog.get(ref, variant.pack) for ref in variant.modules))
            changes = (rule for entry in (variant, *modules) for rule in catalog.rules_of(entry, Modify))
            if variant.dice.to_hit is False or any(r.stat == Stat.PRIMARY_DIE and any(r.amounts) for r in changes):
                names.append(variant.name)
        return names

    def _namesake(self, place: str, ref: str, owner: Entry) -> Problem | None:
        """A spell given with nothing to say how it is cast, where a feature has the same name."""
        spell = self._catalog.get(ref, owner.pack)
        if spell is None or spell.kind != Kind.SPELL or ref != fold(spell.name) or not spell.spell.level:
            return None
        alike = (e for e in self._catalog.with_letters(ref.replace("-", "")) if not e.book)
        if not (feature := next((e for e in alike if e.kind == Kind.TALENT and e.name == spell.name), None)):
            return None
        return Problem(
            f'"{ref}" is the spell, and nothing says how it is cast. For the feature {feature.name}, '
            f'give "{feature.id}". For the spell, say which ability casts it',
            place=place,
        )
