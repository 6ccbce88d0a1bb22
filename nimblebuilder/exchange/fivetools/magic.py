"""Spell lists, and the spells that a race, feat or subclass adds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nimblebuilder.booktext.spells import list_tag
from nimblebuilder.entries import grants
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.rules import PLAIN_TERMS, ChooseDraft, GrantDraft, RewordDraft, RuleDraft, Terms, all_guarded
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.fivetools.gains import either_way
from nimblebuilder.exchange.fivetools.index import FiveToolsIndex, Thing, keeping_as_text
from nimblebuilder.exchange.fivetools.text import listed, name_in
from nimblebuilder.exchange.fivetools.words import fivetools_words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Family, Kind, Mode, Tag
from nimblebuilder.notation.costs import CastAs
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import Period

_PERIODS = {"daily": Period.LONG_REST, "rest": Period.SHORT_REST, "limited": Period.NEVER}
_WITHOUT_USES = {
    "will": Terms(note="without a slot", cast_as=CastAs.AT_WILL),
    "ritual": Terms(note="only as a ritual", cast_as=CastAs.RITUAL),
}


def _from(level: str, rules: list[RuleDraft], by_class: bool) -> list[RuleDraft]:
    """From a level such as "3", from the start ("_"), or once there are slots of a level ("s2")."""
    if level.startswith("s"):
        height = int(level[1:])
        return all_guarded(rules, f"{Family.SLOTS.of(height)} or pact_level >= {height}")
    start = int(level) if level != "_" else 0
    return all_guarded(rules, level=start) if by_class else all_guarded(rules, start < 2 or f"level >= {start}")


class SpellListConverter:
    """Turns spell lists into tags, and `additionalSpells` into rules."""

    def __init__(self, index: FiveToolsIndex, batch: ImportBatch) -> None:
        self._index, self._batch, self._known = index, batch, batch.known
        self.lists: defaultdict[str, list[str]] = defaultdict(list)  # the lists that each spell is on, by its id
        for spell in index.of_sort("spell"):
            with keeping_as_text("classes", []):
                classes = spell.data.get("classes", {})
                named = [
                    *classes.get("fromclasslist", ()),
                    *classes.get("fromclasslistvariant", ()),
                    *spell.data.get("groups", ()),
                ]
                names = [*(one["name"] for one in named), *index.spell_classes[fold(spell.name)]]
                self.lists[index.id_of("spell", f"{spell.name}|{spell.source}")] += map(id_from, names)
        for spells in index.of_sort("spelllist"):
            with keeping_as_text("spells", []):
                if spells.data.get("spelllisttype") != "variantClass":
                    for spell in spells.data["spells"]:
                        reference = spell if isinstance(spell, str) else spell["name"]
                        self.lists[index.id_of("spell", reference)].append(id_from(spells.name))

    def list_term(self, name: str) -> str:
        """Our spells do not know of a list that is new to them, so they are named."""
        catalog, own = self._known.catalog, id_from(name)
        is_new = own not in self._known.casting_abilities
        ours = [spell for spell, lists in self.lists.items() if is_new and own in lists and catalog.get(spell)]
        return "|".join([list_tag(name), *ours])

    def named(self, spells: Sequence[Json | str]) -> list[str]:
        """Alternatives for a filter, from a list of spells and of other lists."""
        found = [
            self._index.id_of("spell", one)
            if isinstance(one, str)
            else self.list_term(one.get("classname") or one["groupname"])
            for one in spells
        ]
        return [tag for term in found if term for tag in term.split("|")]

    def _filter(self, text: str) -> list[str]:
        """From one such as "level=0;1|class=wizard"."""
        terms = []
        for part in filter(None, text.lower().split("|")):
            name, _, values = (word.strip() for word in part.partition("="))
            if name == "level":
                tags = [f"level-{int(level)}" if int(level) else Tag.CANTRIP.value for level in values.split(";")]
            elif name == "school":
                tags = [fivetools_words().schools[school] for school in values.split(";")]
            elif name in ("class", "group", "list"):
                tags = [self.list_term(klass) for klass in values.split(";")]
            elif values == Tag.RITUAL or name == "spell attack":
                tags = [Tag.RITUAL.value if values == Tag.RITUAL else Tag.ATTACK_ROLL.value]
            elif name == "source":
                continue
            else:
                raise ValueError(part)
            terms.append("|".join(tags))
        return [Kind.SPELL.value, *terms]

    def rules(self, thing: Thing, lost: list[str]) -> list[RuleDraft]:
        ways = []
        for number, way in enumerate(listed(thing.data.get("additionalspells")), 1):
            with keeping_as_text("additionalSpells", lost):
                rules = self._way(way, thing, lost)
                given = [rule.entries[0].replace("-", " ") for rule in rules if isinstance(rule, GrantDraft)]
                ways.append((way.get("name") or ", ".join(given[:2]).capitalize() or f"Spells {number}", rules))
        return either_way(self._batch, thing.id, f"{thing.name} spells"[:300], ways)

    def _way(self, way: Json, thing: Thing, lost: list[str]) -> list[RuleDraft]:
        rules: list[RuleDraft] = []
        ability = way.get("ability")
        if isinstance(ability, dict) or ability == "inherit":
            among = ability["choose"] if isinstance(ability, dict) else words().mental_abilities
            ability, choice = grants.choose_casting_ability(self._batch, thing.id, thing.name, among)
            rules.append(choice)
        by_class = thing.sort in ("class", "subclass", "optionalfeature")
        for mode in ("innate", "known", "prepared"):
            for level, spells in way.get(mode, {}).items():
                for spell, how in self._holdings(spells, way):
                    held = Mode.ALWAYS if mode == "prepared" and by_class else ""
                    given = self._spell(spell, replace(how, ability=(ability or "").lower(), mode=held), thing, lost)
                    rules += _from(level, given, by_class)
        return rules + self._expanded(way.get("expanded", {}), thing, lost)

    def _holdings(self, spells: Json, way: Json) -> Iterator[tuple[Json, Terms]]:
        for kind, inside in (spells if isinstance(spells, dict) else {"_": spells}).items():
            for count, some in inside.items() if isinstance(inside, dict) else [("", inside)]:
                yield from ((spell, self._holding(kind, count.removesuffix("e"), way)) for spell in some)

    def _holding(self, kind: str, count: str, way: Json) -> Terms:
        if kind in _PERIODS:
            uses = self._uses(count, way)
            note = "once without a slot" if uses == 1 else "without a slot"
            return Terms(uses=uses, per=_PERIODS[kind], note=note)
        if kind == "_":
            return PLAIN_TERMS
        return _WITHOUT_USES.get(kind) or Terms(note=f"for {int(count)} {way.get('resourcename', 'points')}")

    def _uses(self, count: str, way: Json) -> int | str:
        if count.isdecimal():
            return int(count)
        if count == "pb":
            return "proficiency"
        return f"max(1, {self._known.abilities[way['ability'] if count == 'mod' else count]})"

    def _spell(self, spell: Json | str, how: Terms, thing: Thing, lost: list[str]) -> list[RuleDraft]:
        if isinstance(spell, dict):
            return self._choice(spell, how, thing, lost)
        if not (found := self._index.id_of("spell", spell)):
            lost.append(f'the spell "{name_in(spell)}", which is in no pack')
            return []
        is_cantrip = spell.endswith("#c")
        return [GrantDraft([found], Terms(ability=how.ability) if is_cantrip else how)]

    def _choice(self, spell: Json, how: Terms, thing: Thing, lost: list[str]) -> list[RuleDraft]:
        among = spell["choose"]
        if isinstance(among, str):
            terms, count = self._filter(among), spell.get("count", 1)
        else:
            terms = [Kind.SPELL.value, "|".join(self.named(among["from"]))]
            count = spell.get("count") or among.get("count", 1)
        if not all(terms):
            lost.append("a choice of spells that are in no pack")
            return []
        what = "cantrip" if Tag.CANTRIP in terms else "spell"
        return [ChooseDraft(what, f"{thing.name} {what}"[:300], terms, count, how, step="spells")]

    def _expanded(self, levels: Json, thing: Thing, lost: list[str]) -> list[RuleDraft]:
        klass = thing.data.get("classname") or (thing.name if thing.sort == "class" else "")
        tags = [list_tag(name) for name in ([klass] if klass else self._known.casting_abilities)]
        rules: list[RuleDraft] = []
        for level, spells in levels.items():
            names = [spell for spell in spells if isinstance(spell, str)]
            missing = [name for name in names if not self._index.id_of("spell", name)]
            lost += [f'the spell "{name_in(name)}", which is in no pack' for name in missing]
            filters = [self._filter(spell["all"]) for spell in spells if isinstance(spell, dict)]
            for terms in [[Kind.SPELL.value, "|".join(self.named(names))], *filters]:
                rules += RewordDraft(tags=tags, applies_to=terms).guarded(
                    all(terms), int(level) if level.isdecimal() else 0
                )
        return rules
