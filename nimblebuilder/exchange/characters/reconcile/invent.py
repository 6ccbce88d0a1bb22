"""Write an entry for what no pack has: from what the file gives outright, and then from what its text plainly says."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from nimblebuilder.exchange.characters.foreign import Foreign, ForeignCharacter, ForeignClass, ForeignItem, ForeignSpell
from nimblebuilder.exchange.characters.reconcile.in_play import in_play
from nimblebuilder.exchange.characters.reconcile.names import Names
from nimblebuilder.exchange.characters.vocabulary import vocabulary
from nimblebuilder.exchange.content import grants, prose
from nimblebuilder.exchange.content.feats import rules_in_text
from nimblebuilder.exchange.content.harvest import MAX_TEXT, Harvest
from nimblebuilder.exchange.content.items import ItemText, item_entry, weapon_bonus
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.spells import SpellText, spell_entry
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, opening, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Kind, Local, Mode
from nimblebuilder.notation.text import fold

_LISTED_ELSEWHERE = r"increase (?:your|one)|(?:proficiency|training) (?:with|in)"
_SPELL_LINE = 400  # longer than in a pack, as it is this character's own; the sheet trims it if it must
_OWN_PART = 1500  # a longer text goes on to list options, whose numbers are not the feature's


def _see_page(thing: Foreign) -> str:
    return f"See {as_template(thing.page)}." if thing.page else ""


def _flavor(text: str) -> str:
    """An origin's text may open with lists of what it gives."""
    return opening("\n".join(line for line in text.splitlines() if ":" not in line[:40]))


def _sort(rule: Json) -> str:
    """Two rules of one sort say the same thing."""
    return str(rule["modify"]["stat"]) if "modify" in rule else next(iter(rule.keys() - {"level", "when", "for"}))


def _with_unsaid(given: Sequence[Json], read: Sequence[Json]) -> list[Json]:
    said = {*map(_sort, given)}
    return [*given, *(rule for rule in read if _sort(rule) not in said or rule.get("action", {}).get("id") == "strike")]


def _increases(thing: Foreign) -> list[Json]:
    return [grants.increase(ability, points) for ability, points in Counter(thing.increases).items()]


class Inventor:
    def __init__(self, foreign: ForeignCharacter, edition: str, entries: Mapping[Foreign, Entry], names: Names) -> None:
        self._foreign, self._edition, self._entries, self._names = foreign, edition, entries, names

    @cached_property
    def _known(self) -> Known:
        return Known(self._edition)

    def _finished(self, data: Json) -> Json:
        """The readers name a class's level by its name, and here it gets the name that its entry gives it."""
        ours = {}
        for klass in self._foreign.classes:
            entry = self._entries.get(klass)
            ours[Family.CLASS_LEVEL.of(fold(klass.name))] = (
                Family.CLASS_LEVEL.of(entry.id) if entry else Local.CLASS_LEVEL.value
            )
        for part in ("summary", "rules"):
            text = json.dumps(data.get(part, ""), ensure_ascii=False)
            data[part] = json.loads(re.sub(r"\b\w+_level\b", lambda found: ours.get(found[0], found[0]), text))
        description = data.get("description", "")[:MAX_TEXT]
        return {**data, "description": "" if description == data["summary"] else description}

    def feature(self, thing: Foreign, answers: Sequence[str] = ()) -> Json:
        """`answers` are what the player picked for it, where the file has only their names."""
        text, known = thing.text[:MAX_TEXT], self._known
        start = text[:_OWN_PART]
        numbers, _, _ = rules_in_text(start, Harvest(known), _LISTED_ELSEWHERE)
        read = [*(rule for rule in numbers if "modify" in rule), *prose.natural_weapon(start)]
        rules = _with_unsaid([*thing.rules, *_increases(thing)], read + prose.feature_rules(start, known))
        if any(spell.uses and thing in spell.givers for spell in self._foreign.spells):
            rules = [rule for rule in rules if "resource" not in rule or rule in thing.rules]  # they are the spell's
        if spends := prose.spent(start, known):
            pool = known.pool(spends)
            paid = {"paid_from": pool[1]} if pool and known.catalog.get(pool[1]) else {}
            rules = [
                {"action": {**r["action"], "spends": spends, **paid}}
                if "action" in r and "id" not in r["action"]
                else r
                for r in rules
            ]
        is_spell_list = thing.name.endswith((" Spells", " Spell List")) and not rules
        gives_spells = any(thing is spell.giver for spell in self._foreign.spells)
        prose_left, line_left = in_play(text, gives_spells), in_play(thing.line, gives_spells)
        is_settled = (
            text and not (line_left if thing.line else prose_left) and not any({*r} - {"modify"} for r in rules)
        )
        return self._finished(
            {
                "kind": Kind.TALENT.value,
                "name": f"{thing.name} ({', '.join(answers)})"[:300] if answers else thing.name,
                "summary": short_line(as_template(prose_left or text), line_left) or _see_page(thing),
                "description": text,
                "tags": [*thing.tags, *prose.shunned(text)],
                "display": "folded" if thing.is_quiet or is_spell_list or is_settled else "",
                "rules": rules,
            }
        )

    def origin(self, thing: Foreign, kind: Kind) -> Json:
        rules = [*thing.rules, *_increases(thing)]
        data = {"kind": kind.value, "name": thing.name, "summary": _flavor(thing.text), "description": thing.text}
        return self._finished({**data, "rules": rules})

    def klass(self, thing: ForeignClass) -> Json:
        rules = [*thing.rules, *self.casting(thing)]
        if thing.subclass:
            first = min((f.level for f in self._foreign.features if f.giver is thing.subclass and f.level), default=1)
            choice = {"id": "subclass", "label": f"{thing.name} subclass", "from": [Kind.SUBCLASS.value]}
            rules.append({"level": min(first, thing.levels), "choose": choice})
        if counts := {str(level): 1 for level in thing.improvements if 1 <= level <= 20}:
            rules.append({"choose": {**words().improvement, "count": counts}})
        else:
            rules += _increases(thing)
        data = {"kind": Kind.CLASS.value, "name": thing.name, "summary": _flavor(thing.text), "description": thing.text}
        return self._finished({**data, "hit_die": thing.hit_die or vocabulary().usual_hit_die, "rules": rules})

    def casting(self, klass: ForeignClass) -> list[Json]:
        """Its slots, and a choice of any spells."""
        known = vocabulary()
        progressions = known.progressions | known.progressions_by_edition.get(self._edition, {})
        progression = progressions.get(klass.progression) or self._progression_for_slots(klass)
        if not klass.casting_ability:
            return []
        spells = {"id": "spells", "label": f"{klass.name} spells", "from": [Kind.SPELL.value], "count": 200}
        return [
            {"casting": {"ability": klass.casting_ability, **({"progression": progression} if progression else {})}},
            {"choose": {**spells, "step": "spells", "optional": True}},
        ]

    def _progression_for_slots(self, klass: ForeignClass) -> str:
        stated = (self._foreign.stated.get(Family.SLOTS.of(level)) for level in range(1, 10))
        slots, tables = tuple(filter(None, stated)), self._known.catalog.of_kind(Kind.PROGRESSION)
        return next((table.id for table in tables if slots and table.progression.slots_at(klass.levels) == slots), "")

    def spells_in_table(self, text: str, class_level: int) -> tuple[list[Json], list[str]]:
        """Rules for a table of always prepared spells, whose rows read like "3rd | aid, silence".

        With them come the spells that the character has reached, and that neither a pack nor the file has.
        """
        rules, lacking, in_file = [], [], {fold(spell.name) for spell in self._foreign.spells}
        table = re.search(r"(?im)^(?!spell)\w+ level \| [\w ]*spells$((?:\n\d.*)+)", text)
        for level, names in re.findall(r"(\d{1,2})\w{0,8} \| (.*)", table[1]) if table else ():
            found = {name.strip(): self._names.find([name], Kind.SPELL)[:1] for name in names.split(",")}
            keys = [entry.key for entries in found.values() for entry in entries]
            rules += [{"level": int(level), "grant": {"entries": keys, "as": Mode.ALWAYS.value}}] if keys else []
            lacking += [n for n in found if not found[n] and int(level) <= class_level and fold(n) not in in_file]
        return rules, lacking

    def spell(self, thing: ForeignSpell, lists: Sequence[str]) -> Json:
        level = max(0, min(9, thing.spell_level))
        words_of = (thing.school, thing.time, thing.range, thing.components, thing.duration, thing.text[:MAX_TEXT])
        data = spell_entry(SpellText(thing.name, level, *words_of, lists), self._known, _SPELL_LINE)
        given = dict(thing.fields)
        if not level and (dice := re.fullmatch(r"1?(d\d+.*)", given.get("damage", ""))):
            given["damage"] = "{cantrip_dice}" + dice[1]
        data |= {name: value for name, value in given.items() if not data.get(name)}
        for roll, sentence in (
            ("damage", f"{{damage}} {data.get('damage_type', '')}".strip() + "."),
            ("heal", "Heals {heal}."),
        ):
            if data.get(roll) and f"{{{roll}}}" not in data["summary"]:
                data["summary"] = f"{sentence} {data['summary']}".strip()
        data["summary"] = data["summary"] if thing.text else f"{data['summary']} {_see_page(thing)}".strip()
        return self._finished(data)

    def item(self, thing: ForeignItem, base: Entry | None) -> Json:
        """`base` is the plain weapon or armor that it is a kind of."""
        magic = thing.magic or thing.needs_attunement or thing.bonus > 0
        text = ItemText(
            thing.name, thing.text[:MAX_TEXT], thing.rarity, magic, thing.needs_attunement, tags=[*thing.tags]
        )
        text.weight = max(0, min(10**6, round(thing.weight, 4)))
        text.weapon, text.armor = (None, None) if base else (thing.weapon, thing.armor)
        is_weapon = bool(base.gear.weapon if base else thing.weapon)
        given = [*thing.rules, *(weapon_bonus(thing.bonus) if thing.bonus and is_weapon else [])]
        given += [{"modify": {"stat": "ac", "add": thing.bonus}}] if thing.bonus and not is_weapon else []
        text.rules, text.bases = given, [base] if base else []
        data, _ = item_entry(text, self._known)
        if not any("action" in rule for rule in data["rules"]) and (takes := prose.takes(thing.text)) and magic:
            data["rules"].append({"action": {"takes": takes}})
        if base:
            del data["made_from"]
            data |= {name: base.source[name] for name in ("weapon", "slot") if name in base.source}
            data |= {"tags": [*data["tags"], *base.own_tags, base.id], "weight": data["weight"] or base.gear.weight}
            data["rules"] = [*base.source.get("rules", ()), *data["rules"]]
            if thing.weapon and "weapon" in data and (dice := prose.valid_dice(thing.weapon.damage)):
                data["weapon"] = {**data["weapon"], "damage": dice}
        data["rules"] = [*data["rules"], *thing.own_rules]
        return self._finished(data)

    def copy(self, thing: ForeignItem, entry: Entry) -> Json:
        """A pack's item, with the player's name and numbers."""
        dropped = ("id", "aliases", "former_ids", "replaces", "book", "x-imported")
        data = {name: value for name, value in entry.source.items() if name not in dropped}
        tags = [*entry.own_tags, *([*entry.base.own_tags, entry.base.id] if entry.base else [entry.id])]
        rules = [*data.get("rules", ()), *thing.own_rules]
        text = thing.text[:MAX_TEXT] or entry.description
        return {**data, "name": thing.name, "description": text, "tags": [*dict.fromkeys(tags)], "rules": rules}
