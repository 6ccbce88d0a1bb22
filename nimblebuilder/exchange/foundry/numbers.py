"""What has been typed into an actor's sheet: training, totals, bonuses and defenses.

Totals that Foundry works out again on loading are passed over.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from nimblebuilder.entries.rules import ModifyDraft, RuleDraft, limited_uses
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, Left, Rank, one_line
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import ability_named, check_bonus, defense_named, vocabulary
from nimblebuilder.exchange.foreign.written import distances_in, speeds_in
from nimblebuilder.exchange.foundry.effects import DEFENSES, EffectChange, Formulas
from nimblebuilder.exchange.foundry.items import feet
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.model.words import Family, Stat
from nimblebuilder.notation.text import fold

_RANKS = {0.0: Rank.NONE, 0.5: Rank.HALF, 1.0: Rank.PROFICIENT}
_USUAL_ATTUNEMENTS = 3


def _rank(node: Node) -> Rank:
    return Rank.PROFICIENT if node.value is True else _RANKS.get(max(0.0, node.amount or 0), Rank.EXPERT)


class SheetNumbers:
    """Reads them into the character. `changes` are those of the effects that are in force."""

    def __init__(
        self, actor: Node, character: ForeignCharacter, formulas: Formulas, changes: Sequence[EffectChange]
    ) -> None:
        self._system, self._flags = actor["system"] or actor["data"], actor["flags.dnd5e"]
        self._character, self._formulas, self._changes = character, formulas, changes

    def read(self) -> None:
        self._read_training()
        self._read_hit_points()
        self._read_armor_class(self._system["attributes.ac"])
        self._read_movement_and_senses()
        self._read_defenses()
        self._read_check_bonuses()
        self._read_attack_bonuses()
        self._read_switches()

    def _changed(self, key: str) -> list[Node]:
        return [change.value for change in self._changes if change.key == key]

    def _quiet_feature(self, name: str, rules: list[RuleDraft]) -> None:
        self._character.features.append(Foreign(name=name, rules=rules, is_quiet=True))

    def _listed(self, trait: str, names: dict[str, str]) -> list[str]:
        node = self._system[f"traits.{trait}"]
        keys = [*node["value"].words, *(added.word for added in self._changed(f"traits.{trait}.value"))]
        custom = node["custom"].text
        typed = custom.split(";") if ";" in custom else re.split(r"(?<![Bb]ow), ", custom)  # not "Crossbow, Hand"
        return [*(names.get(key, key) for key in keys), *map(str.strip, typed)]

    def _read_training(self) -> None:
        character, known = self._character, foundry_words()
        for trait in ("armorprof", "weaponprof", "toolprof"):
            for name in self._listed(trait, known.training):
                character.train(name)
        for key, tool in self._system["tools"].fields.items():
            if (rank := _rank(tool["value"])) >= Rank.PROFICIENT:
                character.train(known.training.get(key, key), rank)
        self._read_ranks({name: f"skills.{key}.value" for key, name in known.skills.items()})
        self._read_ranks({name: f"abilities.{name}.proficient" for name in vocabulary().abilities})
        for key, name in known.skills.items():
            if ability := ability_named(self._system[f"skills.{key}.ability"].text):
                character.skill_abilities[name] = ability
        character.languages = self._listed("languages", known.languages)
        character.masteries = self._system["traits.weaponprof.mastery.value"].words

    def _read_ranks(self, keys: dict[str, str]) -> None:
        """One that is switched off stays off, unless none is on: that sheet has just not been filled in."""
        ranks = {name: max(map(_rank, [self._system[key], *self._changed(key)])) for name, key in keys.items()}
        is_filled_in = max(ranks.values()) >= Rank.PROFICIENT
        for name, rank in ranks.items():
            if rank >= Rank.PROFICIENT:
                self._character.train(name, rank)
            elif is_filled_in and self._system[keys[name]].value is not None:
                self._character.lowered[name] = rank

    def _read_hit_points(self) -> None:
        character, hp = self._character, self._system["attributes.hp"]
        if hp["max"].number > 0:
            character.stated[Stat.HP] = hp["max"].number
        for kind, times in (("level", character.level), ("overall", 1)):
            given = [hp[f"bonuses.{kind}"], *self._changed(f"attributes.hp.bonuses.{kind}")]
            character.hp_bonus += times * sum(node.number for node in given)
        if hp["tempmax"].number:
            character.unread.append(f"A passing change of {hp['tempmax'].number:+d} to the hit point maximum.")

    def _read_armor_class(self, ac: Node) -> None:
        """Before 2021 it was always typed in, unless an add-on worked it out through effects."""
        calc, flat = ac["calc"].word, ac["flat"].number
        base = {"natural": flat, "custom": self._formulas.read(ac["formula"])}.get(calc)
        if calc == "flat" and flat:
            self._character.stated[Stat.AC] = flat
        elif not calc and ac["value"].number > 0 and not self._changed("attributes.ac.value"):
            self._character.stated[Stat.AC] = ac["value"].number
        elif base:
            self._quiet_feature("Armor Class formula", [ModifyDraft(Stat.AC.value, base=base)])
        elif calc in ("mage", "draconic"):
            rules = self._formulas.rules([EffectChange("attributes.ac.calc", 0, ac["calc"])])
            self._quiet_feature("Armor Class formula", rules)
        elif calc == "custom":
            self._character.unread.append(f'The AC formula "{ac["formula"].text[:100]}".')

    def _read_movement_and_senses(self) -> None:
        character, attributes = self._character, self._system["attributes"]
        for key, stat in foundry_words().effects.items():
            group = key.split(".")[1]
            if group in ("movement", "senses") and (distance := feet(self._system[key], attributes[f"{group}.units"])):
                character.at_least[stat] = distance
        if not attributes["movement"].fields:  # until late in 2020, these were lines of text
            speeds = speeds_in(f"{attributes['speed.value'].text}, {attributes['speed.special'].text}")
            character.stated |= {Stat.SPEED.value: speeds.pop(Stat.SPEED)} if Stat.SPEED in speeds else {}
            character.at_least |= speeds | distances_in(self._system["traits.senses"].text)
        character.notes["Senses"] = attributes["senses.special"].text

    def _read_defenses(self) -> None:
        """One that magic or silver gets past is no plain resistance, so it stays as words."""
        for trait, family in DEFENSES.items():
            node = self._system[f"traits.{trait}"]
            left = [part.strip() for part in node["custom"].text.split(";") if part.strip()]
            for word in node["value"].words:
                is_bypassed = node["bypasses"].words and word in foundry_words().physical
                if not is_bypassed and (ours := defense_named(family, word)):
                    self._character.defenses.append(ours)
                else:
                    left.append(f"nonmagical {word}" if is_bypassed or word == "physical" else word)
            self._character.defenses += filter(None, (defense_named(family, word) for word in left))
            if left := [word for word in left if not defense_named(family, word)]:
                name = f"{foundry_words().defenses[trait]} {one_line(', '.join(left), 150)}"
                self._character.features.append(Foreign(name=name, is_the_players=True))
                self._character.unread.append(f"{name}. It is printed, but Play does not count it.")

    def _amount(self, *nodes: Node) -> int:
        """The sum of some typed bonuses, each a number or one of the character's modifiers."""
        total = 0
        for node in (node for node in nodes if node):
            name = self._formulas.read(node)
            if isinstance(name, int):
                total += name
            elif name in self._character.scores:
                total += self._modifier(str(name))
            elif name == Stat.PROFICIENCY:
                total += self._proficiency
            else:
                self._character.unread.append(f'The bonus "{node.text[:80]}" to checks, saves or initiative.')
        return total

    def _modifier(self, ability: str) -> int:
        return (self._character.scores.get(ability, 10) - 10) // 2

    @property
    def _proficiency(self) -> int:
        return 2 + (self._character.level - 1) // 4

    def _floor(self, stat: str, ability: str, rank: Rank, bonus: int) -> None:
        """A bonus that is typed in often stands for a feature that we count already, so it sets only a floor."""
        trained = {Rank.HALF: self._proficiency // 2, Rank.PROFICIENT: self._proficiency}
        trained[Rank.EXPERT] = 2 * self._proficiency
        if bonus > 0:
            self._character.at_least[stat] = self._modifier(ability) + trained.get(rank, 0) + bonus
        elif bonus < 0:
            self._character.typed_bonuses.append(ModifyDraft(stat, add=bonus))

    def _read_check_bonuses(self) -> None:
        system, character = self._system, self._character
        everywhere, initiative = system["bonuses.abilities"], system["attributes.init"]
        bonus = self._amount(initiative["bonus"] or initiative["value"], everywhere["check"])
        if self._flags["initiativealert"]:
            bonus += 5 if character.edition in ("", vocabulary().older_edition) else self._proficiency
        ability = ability_named(initiative["ability"].text) or "dex"
        self._floor(Stat.INITIATIVE, "dex", Rank.NONE, bonus + self._modifier(ability) - self._modifier("dex"))
        for ability in character.scores:
            node = system[f"abilities.{ability}"]
            bonus = self._amount(node["bonuses.save"], everywhere["save"])
            self._floor(Family.SAVE.of(ability), ability, _rank(node["proficient"]), bonus)
            if bonus := self._amount(node["bonuses.check"]):
                character.typed_bonuses += check_bonus(ability, bonus)
        for key, name in foundry_words().skills.items():
            node = system[f"skills.{key}"]
            bonus = self._amount(node["bonuses.check"], everywhere["check"], everywhere["skill"])
            ability = character.skill_abilities.get(name, vocabulary().skills[name])
            self._floor(Family.SKILL.of(name), ability, _rank(node["value"]), bonus)
            if name in foundry_words().passives and (passive := self._amount(node["bonuses.passive"])):
                character.typed_bonuses.append(ModifyDraft(Family.PASSIVE.of(name), add=passive))

    def _read_attack_bonuses(self) -> None:
        character = self._character
        for key, (stat, applies_to) in foundry_words().use_effects.items():
            if node := self._system[key]:
                if rule := self._formulas.use_rule(node, stat, applies_to):
                    character.typed_bonuses.append(rule)
                else:
                    character.unread.append(f'The bonus "{node.text[:80]}" to all {" ".join(applies_to)} attacks.')
        for level in range(1, 10):
            if (slots := self._system[f"spells.spell{level}.override"].whole) is not None:
                character.stated[Family.SLOTS.of(level)] = slots
        if (most := self._system["attributes.attunement.max"].number) > _USUAL_ATTUNEMENTS:
            character.at_least["attunement_limit"] = most

    def _read_switches(self) -> None:
        """Special traits, and counters of the player's own. Each special trait goes with a feature."""
        character = self._character
        had = " ".join(fold(feature.name) for feature in character.features)
        for flag, feature in foundry_words().flags.items():
            if self._flags[flag] and fold(feature) not in had:
                character.unread.append(f'The special trait "{feature}", which no feature of the actor goes with.')
        if 1 < (least := self._flags["weaponcriticalthreshold"].number) < 20:
            character.typed_bonuses.append(ModifyDraft("crit_range", at_most=least, applies_to=["weapon"]))
        for counter in self._system["resources"]:
            name, most = one_line(counter["label"].text), counter["max"].number
            if name and most > 0 and not any(word in had for word in fold(name).split("-")):
                per = next((period for key, period in foundry_words().periods.items() if counter[key]), "")
                left = Left(remains=counter["value"].whole)
                character.features.append(Foreign(name=name, rules=[limited_uses(most, per)], left=left))
