"""Foundry's NPCs. An action's own text is read where it gives its numbers, and else its fields."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nimblebuilder.booktext.creature_actions import has_damage, is_attack
from nimblebuilder.booktext.stat_blocks import BlockText
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.exchange.monsters.wording import ABILITIES, bonuses, challenge, speeds
from nimblebuilder.model.creature import SENSES

_SIZES = {"tiny": "Tiny", "sm": "Small", "lg": "Large", "huge": "Huge", "grg": "Gargantuan"}
_SECTIONS = {
    "action": "actions",
    "bonus": "bonus actions",
    "reaction": "reactions",
    "legendary": "legendary actions",
    "lair": "lair actions",
    "mythic": "mythic actions",
}
_FOR_THE_GM = re.compile(r'<section[^<>]{0,80}"secret"[^<>]{0,80}>(.*?)</section>', re.S)  # the whole rule, if any
_WEAPON_DAMAGE = ("bludgeoning", "piercing", "slashing")
_ROLLED_BY_FOUNDRY = re.compile(r"\[\[/(?:attack|damage|save)(?: (?:extended|average|format=\w+|activity=\w+))*\]\]\.?")


def is_monster(node: Node) -> bool:
    return node["type"].word == "npc" and bool(_system(node))


def _system(node: Node) -> Node:
    return node["system"] or node["data"]


def read_monster(actor: Node) -> BlockText:
    return _Npc(actor).block()


class _Npc:
    """One actor, and the numbers that its items are worked out from."""

    def __init__(self, actor: Node) -> None:
        self._actor, self._own, self._items = actor, _system(actor), [*actor["items"]]
        self._proficiency = 2 + max(0, self._own["details.cr"].number - 1) // 4
        self._casts_with = self._own["attributes.spellcasting"].word

    def _modifier(self, ability: str) -> int:
        return (self._own["abilities"][ability]["value"].number - 10) // 2 if ability in ABILITIES else 0

    def block(self) -> BlockText:
        own, attributes = self._own, self._own["attributes"]
        senses = attributes["senses.ranges"] or attributes["senses"]
        trained = (ability for ability in ABILITIES if own["abilities"][ability]["proficient"])
        languages = [*(word for word in own["traits.languages.value"].words if word != "custom")]
        fields = {
            "Armor Class": str(self._armor_class()),
            "Hit Points": f"{attributes['hp.max'].number} ({attributes['hp.formula'].text})",
            "Speed": speeds(attributes["movement"]) or attributes["speed.value"].text,
            "Saving Throws": bonuses((each, self._modifier(each) + self._proficiency) for each in trained),
            "Skills": bonuses(self._skills()),
            "Damage Resistances": self._defenses("dr"),
            "Damage Immunities": self._defenses("di"),
            "Condition Immunities": self._defenses("ci"),
            "Damage Vulnerabilities": self._defenses("dv"),
            "Senses": ", ".join(f"{sense} {senses[sense].number} ft." for sense in SENSES if senses[sense]),
            "Languages": ", ".join(filter(None, [*map(str.title, languages), own["traits.languages.custom"].text])),
            "Challenge": challenge(own["details.cr"]),
        }
        kind = own["details.type.value"].text or own["details.type"].text
        sort = f"{_SIZES.get(own['traits.size'].word, 'Medium')} {kind}"
        scores = [own["abilities"][ability]["value"].number for ability in ABILITIES]
        return BlockText(self._actor["name"].text, sort, scores, fields, [*self._features()])

    def _armor_class(self) -> int:
        stated = self._own["attributes.ac"]
        worn = [_system(item) for item in self._items if item["type"].word == "equipment" and _system(item)["equipped"]]
        by_sort = {each["type.value"].word or each["armor.type"].word: each["armor"] for each in worn}
        shield = by_sort["shield"]["value"].number if "shield" in by_sort else 0
        if stated["calc"].word in ("flat", ""):
            return stated["flat"].number or stated["value"].number or 10
        if stated["calc"].word == "natural":
            return stated["flat"].number + shield
        dexterity = self._modifier("dex")
        for sort, most in (("heavy", 0), ("medium", 2), ("light", 99)):
            if sort in by_sort:
                return by_sort[sort]["value"].number + (min(dexterity, most) if most else 0) + shield
        return (13 if stated["calc"].word == "mage" else 10) + dexterity + shield

    def _skills(self) -> Iterator[tuple[str, int]]:
        for key, skill in self._own["skills"].fields.items():
            if skill["value"].amount and (name := foundry_words().skills.get(key)):
                rank = skill["value"].amount or 0
                yield name.replace("-", " "), self._modifier(skill["ability"].word) + int(rank * self._proficiency)

    def _defenses(self, key: str) -> str:
        trait = self._own["traits"][key]
        names, passed_by = [word for word in trait["value"].words if word != "custom"], trait["bypasses"].words
        weapons = [*_WEAPON_DAMAGE] if "physical" in names else [n for n in names if passed_by and n in _WEAPON_DAMAGE]
        metal = " (unless silvered)" * ("sil" in passed_by) + " (unless adamantine)" * ("ada" in passed_by)
        limited = f"{', '.join(weapons)} from nonmagical attacks{metal}" if weapons else ""
        plain = ", ".join(name for name in names if name not in (*weapons, "physical"))
        return "; ".join(filter(None, [plain, limited, trait["custom"].text]))

    def _features(self) -> Iterator[tuple[str, str, str]]:
        resources, spells = self._own["resources"], self._spells()
        if count := resources["legres.max"].number:
            yield "traits", f"Legendary Resistance ({count}/Day)", ""
        if count := resources["legact.max"].number:
            yield "legendary actions", "", f"It can take {count} legendary actions."
        if spells:
            yield "traits", "Spellcasting", spells
        found: dict[tuple[str, str], str] = {}
        for item in sorted(self._items, key=lambda item: item["name"].word != "multiattack"):
            name = item["name"].word
            is_told = name.startswith(("legendary resistance", "legendary actions")) or (
                spells and "spellcasting" in name
            )
            if item["type"].word in ("weapon", "feat") and not is_told:
                section, title, text = self._feature(item)
                is_anyones = not text or re.match(
                    rf"(?i)(?:when you take|you take|with) the {re.escape(name)} act", text
                )
                if not is_anyones:
                    found[section, title] = text
        yield from ((section, title, text) for (section, title), text in found.items())

    def _spells(self) -> str:
        groups: dict[str, list[str]] = {}
        for item in (item for item in self._items if item["type"].word == "spell"):
            spell = _system(item)
            level, uses = spell["level"].number, spell["uses.max"].number
            slots = self._own["spells"][f"spell{level}"]
            count = slots["override"].number or slots["max"].number or slots["value"].number
            is_innate = (spell["method"].word or spell["preparation.mode"].word) in ("atwill", "innate")
            group = f"{level}th level ({count or 1} slots)" if level and not is_innate else "At will"
            groups.setdefault(f"{min(uses, 9)}/day" if uses > 0 else group, []).append(item["name"].text)
        bonus = self._proficiency + self._modifier(self._casts_with)
        level = self._own["details.spelllevel"].number or self._own["attributes.spell.level"].number
        head = f"{level}th-level, {ABILITIES.get(self._casts_with, '').title()}, DC {8 + bonus}, {bonus:+d} to hit."
        return "\n".join([head, *(f"{group}: {', '.join(names)}" for group, names in groups.items())]) if groups else ""

    def _feature(self, item: Node) -> tuple[str, str, str]:
        own, name = _system(item), re.split(r"\.(?: |$)", item["name"].text)[0]
        doing = next(iter(own["activities"]), own)
        written = own["description.value"].text.replace("[[lookup @name lowercase]]", "creature")
        if secret := _FOR_THE_GM.search(written):
            written = secret[1]
        text = " ".join(plain_text(_ROLLED_BY_FOUNDRY.sub("", written)).split())
        text = re.sub(rf"^{re.escape(name)}(?: \([^()]*\))?\. ?", "", text)
        way = doing["attack.type.value"].word or {"m": "melee", "r": "ranged"}.get(own["actiontype"].word[:1], "")
        is_rolled = doing["type"].word == "attack" or own["actiontype"].word.endswith("ak")
        is_rolled &= bool(self._damage(own, doing, 0))  # else it only names another of its attacks
        if is_rolled and not (is_attack(text) and has_damage(text)):
            text = f"{self._attack(own, doing, way)} {'' if 'Hit:' in text else text}"
        elif doing["save.ability"] and not re.search(r"DC \d", text):
            text = f"{self._save(own, doing)} {text}"
        section = _SECTIONS.get(doing["activation.type"].word, "traits")
        return section, name + ("" if "(" in name else _limit(own, doing, section)), text

    def _attack(self, own: Node, doing: Node, way: str) -> str:
        is_ranged = way == "ranged" or own["type.value"].word in ("simpler", "martialr")
        usual = ["dex"] if is_ranged else ["str", *(["dex"] if "fin" in own["properties"].words else [])]
        named = (doing["attack.ability"].word or own["ability"].word).replace("spellcasting", self._casts_with)
        modifier = max(map(self._modifier, [named] if named else usual))
        bonus = (doing["attack.bonus"] or own["attackbonus"]).number + own["magicalbonus"].number
        to_hit = bonus if doing["attack.flat"] else modifier + self._proficiency + bonus
        feet = (own["range.value"] if is_ranged else own["range.reach"] or doing["range.value"]).number or 5
        damage = self._damage(own, doing, modifier)
        return f"{'Ranged' if is_ranged else 'Melee'} Attack: {to_hit:+d} to hit, reach {feet} ft. Hit: {damage}."

    def _save(self, own: Node, doing: Node) -> str:
        save = doing["save"]
        ability = ABILITIES.get(save["ability"].word or "".join(save["ability"].words[:1]), "")
        by = (save["dc.calculation"].word or save["scaling"].word).replace("spellcasting", "spell")
        stated = save["dc.formula"].number or save["dc"].number
        by = self._casts_with if by == "spell" else by
        dc = 8 + self._proficiency + self._modifier(by) if by in ABILITIES or not stated else stated
        area = "Each creature: " * bool(doing["target.template.type"])
        half = " Half damage on a success." * (doing["damage.onsave"].word == "half")
        damage = self._damage(own, doing, self._modifier(own["ability"].word or by))
        return f"{area}DC {dc} {ability} saving throw" + (f", or {damage}.{half}" if damage else ".")

    def _damage(self, own: Node, doing: Node, modifier: int) -> str:
        base = own["damage.base"]
        has_base = doing["type"].word == "attack" and (base["number"] or base["custom.formula"])
        parts = []
        for part in (*([base] if has_base else []), *doing["damage.parts"]):
            old = [each.text for each in part] if isinstance(part.value, list) else []
            formula = part["custom.formula"].text if part["custom.enabled"] else "".join(old[:1])
            dice = f"{part['number'].number or 1}d{part['denomination'].number}+{part['bonus'].text}"
            formula = formula or (f"{dice}+@mod" if part is base else dice)
            terms = re.findall(r"[-+]?\d+(?:d\d+)?", re.sub(r"\s|\[.*?\]", "", formula.replace("@mod", str(modifier))))
            flat = sum(int(term[:6]) for term in terms if "d" not in term)
            rolled = next((term.lstrip("+") for term in terms if "d" in term), "")
            kind = "".join(old[1:2] or part["types"].words[:1]) or "plain"
            parts.append(f"{rolled + f'{flat:+d}' * bool(flat) if rolled else flat} {kind} damage")
        return " plus ".join(parts)


def _limit(own: Node, doing: Node, section: str) -> str:
    uses = own["uses"] if own["uses.max"] else doing["uses"]
    recovery = next(iter(uses["recovery"]), Node())
    cost = (doing["activation.value"] or doing["activation.cost"]).number
    face = own["recharge.value"].number or (recovery["formula"].number if recovery["period"].word == "recharge" else 0)
    if section == "legendary actions" and cost > 1:
        return f" (Costs {cost} Actions)"
    if face:
        return f" (Recharge {face}{'–6' * (face < 6)})"
    if (recovery["period"].word or uses["per"].word) == "sr":
        return " (Recharges after a short rest)"
    return f" ({uses['max'].number}/Day)" if 0 < uses["max"].number < 10 else ""
