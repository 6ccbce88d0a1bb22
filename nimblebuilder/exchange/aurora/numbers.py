"""Aurora's stats, as our formulas and `modify` rules."""

from __future__ import annotations

import re
from dataclasses import replace

from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.names import gist
from nimblebuilder.entries.rules import (
    GrantDraft,
    ModifyDraft,
    RewordDraft,
    RuleDraft,
    Terms,
    as_quantity,
    modify_from_json,
    one_of,
)
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.elements import Element, ElementType, XmlStat
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError
from nimblebuilder.exchange.aurora.index import PLACEHOLDER, AuroraIndex, entry_id
from nimblebuilder.exchange.aurora.links import Links
from nimblebuilder.exchange.aurora.words import aurora_words
from nimblebuilder.model.words import Family, Kind, Mode, Tag
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.text import fold


def phrase_for(name: str) -> str:
    """What stands in a line until a choice puts its own words there."""
    return f"[{name.rpartition(':')[2].strip()}]"


class StatConverter:
    """Turns Aurora's stats into our stats and formulas.

    `read` gathers the imported stats that formulas have named, for the entry in hand.
    """

    def __init__(self, index: AuroraIndex, links: Links, known: BuiltInIndex) -> None:
        self._index, self._links, self._known = index, links, known
        self.read: dict[str, None] = {}
        self._meanings = aurora_words()

    def own_stat(self, name: str) -> str:
        stat = stat_name(id_from(name.replace(":", " ")))
        return f"{stat}_imported" if stat in self._known.catalog.stat_names or "_" not in stat else stat

    def class_ids(self, name: str) -> list[str]:
        if ours := self._known.find(name, Kind.CLASS):
            return [ours.id]
        theirs = [entry_id(e.id) for e in self._index.of_type[ElementType.CLASS] if gist(e.name) == gist(name)]
        return theirs or list(filter(None, [self._known.find_earlier(name, Kind.CLASS)]))

    def casting_ability(self, name: str) -> str:
        casting = self._index.castings.get(name)
        return (
            self._known.abilities.get(casting.ability, "") if casting else self._known.casting_abilities.get(name, "")
        )

    def formula(self, name: str) -> str:
        """A formula for one of Aurora's values, which can stand beside any operator."""
        name = name.strip().lower()
        if re.fullmatch(r"[+-]?[0-9]{1,6}", name):
            return str(int(name))
        if name.startswith("-") and not name.startswith("--"):
            return f"(-{self.formula(name[1:])})"
        half = re.fullmatch(r"(.{1,200}):half(:up|:down)?", name)
        if half and name not in self._index.writers:
            return f"{'ceil' if half[2] == ':up' else 'floor'}({self.formula(half[1])} / 2)"
        if ours := self._ours(name):
            return ours if re.fullmatch(r"\w+(?:\([^()]*\))?", ours) else f"({ours})"
        writers = [element for element, stat in self._index.writers.get(name, ()) if not stat.inline]
        if not writers or name.startswith(f"{ElementType.COMPANION}:"):
            raise NotUnderstoodError(f'the number "{name[:80]}", which these files do not define')
        self.read[name] = None
        return self.own_stat(name)

    def _ours(self, name: str) -> str:
        stats, abilities = self._known.catalog.stat_names, self._known.abilities
        first, _, rest = name.partition(":")
        for formula in self._meanings.values.get(name, ()):
            if not re.fullmatch(r"[a-z_]+", formula) or formula in stats:
                return formula
        if first in abilities and rest in ("", "score", "modifier"):
            return abilities[first] if rest == "modifier" else Family.SCORE.of(abilities[first])
        if first == "level" and rest:
            return " + ".join(f"{stat_name(klass)}_level" for klass in self.class_ids(rest))
        if rest in ("spellcasting:dc", "spellcasting:attack") and (ability := self.casting_ability(first)):
            return f"{'8 + ' if rest.endswith('dc') else ''}proficiency + {ability}"
        if found := re.fullmatch(r"spellcasting:(dc|attack):(\w+)", name):
            start = "8 + " if found[1] == "dc" else ""
            return f"{start}proficiency + {abilities[found[2]]}" if found[2] in abilities else ""
        return self._meanings.stats.get(name, "")

    def template(self, text: str, element: Element) -> str:
        parts = PLACEHOLDER.split(text)
        return "".join(self._filled(part, element) if n % 2 else as_template(part) for n, part in enumerate(parts))

    def _filled(self, name: str, element: Element) -> str:
        name = name.strip().lower()
        inline = [(writer, stat) for writer, stat in self._index.writers.get(name, ()) if stat.inline]
        if not inline:
            return f"{{{self.formula(name)}}}"
        values = {stat.value for _, stat in inline}
        return as_template(values.pop() if len(values) == 1 else phrase_for(name))

    def rules(self, stat: XmlStat) -> list[RuleDraft]:
        """Our rules for one `<stat>`. None for a stat that nothing reads, which has no effect in Aurora either."""
        name = stat.name
        if stat.inline:
            readers = [entry_id(reader.id) for reader in self._index.readers.get(name, ())]
            phrases = {phrase_for(name): as_template(stat.value)}
            return [RewordDraft(phrases=phrases, applies_to=[one_of(readers)])] if readers and stat.value else []
        if name.startswith(f"{ElementType.COMPANION}:"):
            raise NotUnderstoodError("its companion's numbers")
        if trained := self._training(stat):
            return trained
        rule = self._built_in(name, stat.bonus)
        if rule is None:
            if name in self._meanings.values and name in self._index.readers:
                raise NotUnderstoodError(f'its change to "{name}"')
            if name not in self._index.readers and not self._is_counted(name):
                return []
            rule = ModifyDraft(self.own_stat(name), add="$value")
        value = self.formula(stat.value)
        value = f"min({value}, {self.formula(stat.maximum)})" if stat.maximum else value
        if re.search(rf"\b{rule.stat}\b", value):
            raise NotUnderstoodError(f'"{name}", which depends on itself')
        rule = rule.filled_in(value=value)
        return [replace(rule, best_of=id_from(stat.bonus)) if stat.bonus and rule.add is not None else rule]

    def _is_counted(self, name: str) -> bool:
        return name.endswith(":spellcasting:prepare") or any(name in pool.stats for pool in words().pools)

    def _training(self, stat: XmlStat) -> list[RuleDraft]:
        """A skill's proficiency bonus, given again, is expertise."""
        found = re.fullmatch(r"(.+?)(:save)?:proficiency", stat.name)
        entry = self._known.training(found[1]) if found else None
        if not found or not entry:
            return []
        if stat.value.lower() == "proficiency":
            mode = Mode.PROFICIENCY if found[2] else Mode.EXPERTISE
            return [GrantDraft([entry.id], Terms(mode=mode))]
        if entry.kind != Kind.SKILL:
            raise NotUnderstoodError(f'its bonus to "{stat.name}"')
        amount, untrained = as_quantity(self.formula(stat.value)), f"not proficient('{entry.id}')"
        return [ModifyDraft(Family.SKILL.of(entry.id), add=amount, best_of="untrained", when=untrained)]

    def _built_in(self, name: str, bonus: str) -> ModifyDraft | None:
        """The rule, with "$value" for its amount."""
        known, meanings = self._known, self._meanings
        first, _, rest = name.partition(":")
        if name in meanings.rules:
            return modify_from_json(meanings.rules[name])
        if stat := meanings.stats.get(name):
            is_base = name in meanings.bases or (bonus == "base" and stat in meanings.ranges)
            return ModifyDraft(stat, base="$value") if is_base else ModifyDraft(stat, add="$value")
        if first in known.abilities and rest in meanings.of_ability:
            return modify_from_json(meanings.of_ability[rest]).filled_in(id=known.abilities[first])
        if rest in ("misc", "passive") and (skill := known.find(first, Kind.SKILL)):
            stat = Family.SKILL.of(skill.id) if rest == "misc" else f"passive_{stat_name(skill.id)}"
            return ModifyDraft(stat, add="$value") if stat in known.catalog.stat_names else None
        subject, _, what = name.rpartition(":")
        if what in meanings.of_use and (tags := self._uses(subject)):
            return ModifyDraft(meanings.of_use[what], add="$value", applies_to=tags)
        return None

    def _uses(self, subject: str) -> list[str]:
        """The attacks or spells that a stat such as "longbow:damage" is about."""
        if subject in self._meanings.uses:
            return self._meanings.uses[subject]
        if subject.endswith(":spellcasting"):
            classes = self.class_ids(subject.partition(":")[0]) or [fold(subject.partition(":")[0])]
            return [Kind.SPELL.value, "|".join(f"from-{klass}" for klass in classes)]
        weapon = self._known.find(subject, Kind.ITEM) if ":" not in subject else None
        return [weapon.id] if weapon and Tag.WEAPON in weapon.tags else []
