"""What a player has set by hand in D&D Beyond: under Customize, and as their own actions, training and defenses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum

from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.entries.grants import DEFENSES
from nimblebuilder.entries.rules import ActionDraft, ModifyDraft, RuleDraft
from nimblebuilder.exchange.beyond.mechanics import ability_of, takes_of
from nimblebuilder.exchange.beyond.words import TOOL, beyond_words
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignItem, Rank, WeaponRole
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import defense_named, vocabulary
from nimblebuilder.model.words import Family, Stat, Tag, UseStat
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import ActionType


class Setting(IntEnum):
    """The typeId of one of a file's `characterValues`."""

    AC = 1
    AC_MAGIC = 2
    AC_MISC = 3
    BASE_ARMOR = 4
    PASSIVE_PERCEPTION = 5
    PASSIVE_INVESTIGATION = 6
    PASSIVE_INSIGHT = 7
    NAME = 8
    NOTES = 9
    DAMAGE_BONUS = 10
    DAMAGE = 11
    TO_HIT_BONUS = 12
    TO_HIT = 13
    DC_BONUS = 14
    DC = 15
    IS_PROFICIENT = 17
    IS_DUAL_WIELDED = 18
    IS_SILVERED = 20
    IS_ADAMANTINE = 21
    WEIGHT = 22
    SKILL = 23
    SKILL_MISC = 24
    SKILL_MAGIC = 25
    SKILL_RANK = 26
    SKILL_ABILITY = 27
    IS_PACT_WEAPON = 28
    IS_HEX_WEAPON = 29
    DIE = 30
    DICE = 31
    ARMOR_RANK = 32
    WEAPON_RANK = 33
    TOOL_RANK = 34
    LANGUAGE_RANK = 35
    SENSE = 36
    MOVEMENT = 37
    SAVE = 38
    SAVE_MISC = 39
    SAVE_MAGIC = 40
    SAVE_RANK = 41
    IS_DEDICATED_WEAPON = 48
    USES_STRENGTH = 51  # and the next five are the other abilities


Settings = Mapping[int, Node]  # of one item, spell or action
_RANKS = {1: Rank.NONE, 2: Rank.HALF, 3: Rank.PROFICIENT, 4: Rank.EXPERT}
_ROLES = {
    Setting.IS_PACT_WEAPON: WeaponRole.PACT,
    Setting.IS_HEX_WEAPON: WeaponRole.HEX,
    Setting.IS_DEDICATED_WEAPON: WeaponRole.DEDICATED,
}
_PASSIVES = {
    Setting.PASSIVE_PERCEPTION: "perception",
    Setting.PASSIVE_INVESTIGATION: "investigation",
    Setting.PASSIVE_INSIGHT: "insight",
}
_OF_A_USE = (
    (UseStat.DAMAGE, Setting.DAMAGE_BONUS, Setting.DAMAGE),
    (UseStat.TO_HIT, Setting.TO_HIT_BONUS, Setting.TO_HIT),
    (UseStat.DC, Setting.DC_BONUS, Setting.DC),
)
_LANGUAGE, _SKILL = 3, 1  # the types of a custom proficiency
_CONDITION = 1  # the type of a custom defense
_WEAPON_ATTACK, _SPELL_ATTACK = 1, 2  # the types of a custom action
_RANGED, _UNARMED = 2, 3  # its rangeId, and its attackSubtype


class Customized:
    """A file's `characterValues`, by what each is set on."""

    def __init__(self, data: Node) -> None:
        self._by_owner: defaultdict[str, list[Node]] = defaultdict(list)
        for node in data["charactervalues"]:
            if node["value"].value is not None:
                self._by_owner[node["valueid"].text].append(node)

    def of(self, owner: Node) -> Settings:
        """An id is only unique within its type."""
        sort = owner["entitytypeid"].text
        found = self._by_owner.get(owner["id"].text, []) if owner["id"] else []
        return {
            node["typeid"].number: node["value"] for node in found if not sort or node["valuetypeid"].text in ("", sort)
        }


def use_rules(settings: Settings) -> list[RuleDraft]:
    """For what is set on one weapon, spell or action."""
    rules: list[RuleDraft] = []
    for stat, bonus, whole in _OF_A_USE:
        if (number := settings.get(whole, Node()).whole) is not None:
            rules.append(ModifyDraft(stat, set=number, applies_to=[Tag.SELF]))
        elif added := settings.get(bonus, Node()).number:
            rules.append(ModifyDraft(stat, add=added, applies_to=[Tag.SELF]))
    return rules


def customize_weapon(item: ForeignItem, settings: Settings) -> None:
    item.own_rules += use_rules(settings)
    item.roles += [role for setting, role in _ROLES.items() if settings.get(setting)]
    item.trained = True if settings.get(Setting.IS_PROFICIENT) else None
    abilities = enumerate(vocabulary().abilities, Setting.USES_STRENGTH)
    item.ability = next((ability for setting, ability in abilities if settings.get(setting)), "")
    for setting, word in ((Setting.IS_SILVERED, "Silvered"), (Setting.IS_ADAMANTINE, "Adamantine")):
        if settings.get(setting) and word.lower() not in item.name.lower():
            item.other_names, item.name = item.other_names or [item.name], f"{word} {item.name}"
    if item.weapon and (settings.get(Setting.DIE) or settings.get(Setting.DICE)):
        count, _, die = item.weapon.damage.partition("d")
        dice = f"{settings.get(Setting.DICE, Node(count)).number}d{settings.get(Setting.DIE, Node(die)).number}"
        item.weapon = replace(item.weapon, damage=valid_dice(dice) or item.weapon.damage)


def read_customized(data: Node, character: ForeignCharacter) -> None:
    rules = [rule for node in data["charactervalues"] if (rule := _read_value(node, character))]
    for part, key, stats in (
        ("customspeeds", "movementid", vocabulary().speeds),
        ("customsenses", "senseid", vocabulary().senses),
    ):
        for node in data[part]:
            if (stat := node[key].one_of(stats)) and node["distance"].whole is not None:
                rules.append(ModifyDraft(stat, set=max(0, node["distance"].number)))
    if rules:
        character.features.append(Foreign(name=f"Customized in {TOOL}", rules=rules, is_quiet=True))
    for node in data["customproficiencies"]:
        _read_own_training(node, character)
    for node in data["customdefenseadjustments"]:
        _read_own_defense(node, character)
    character.features += filter(None, map(_own_action, data["customactions"]))


def _read_value(node: Node, character: ForeignCharacter) -> RuleDraft | None:
    """One setting on the character, as opposed to one on a thing of theirs."""
    kind, value, owner = node["typeid"].number, node["value"].whole, node["valueid"]
    skill, ability = beyond_words().skills.get(owner.number, ""), ability_of(owner)
    if value is None:
        return None
    match kind:
        case Setting.AC:
            character.stated[Stat.AC] = value
        case Setting.AC_MAGIC | Setting.AC_MISC if value:
            return ModifyDraft(Stat.AC.value, add=value)
        case Setting.BASE_ARMOR:
            return ModifyDraft(Stat.AC.value, base=value)
        case _ if kind in _PASSIVES:
            character.stated[Family.PASSIVE.of(_PASSIVES[Setting(kind)])] = value
        case Setting.SKILL if skill:
            character.stated[Family.SKILL.of(skill)] = value
        case Setting.SKILL_MISC | Setting.SKILL_MAGIC if skill and value:
            return ModifyDraft(Family.SKILL.of(skill), add=value)
        case Setting.SKILL_RANK if skill:
            _set_rank(character, skill, value)
        case Setting.SKILL_ABILITY if skill and ability_of(node["value"]):
            character.skill_abilities[skill] = ability_of(node["value"])
        case Setting.SAVE if ability:
            character.stated[Family.SAVE.of(ability)] = value
        case Setting.SAVE_MISC | Setting.SAVE_MAGIC if ability and value:
            return ModifyDraft(Family.SAVE.of(ability), add=value)
        case Setting.SAVE_RANK if ability:
            _set_rank(character, ability, value)
        case Setting.SENSE if stat := owner.one_of(vocabulary().senses):
            return ModifyDraft(stat, set=value)
        case Setting.MOVEMENT if stat := owner.one_of(vocabulary().speeds):
            return ModifyDraft(stat, set=value)
        case Setting.ARMOR_RANK | Setting.WEAPON_RANK | Setting.TOOL_RANK | Setting.LANGUAGE_RANK:
            _read_added_training(node, character)
        case _ if kind not in beyond_words().settings_of_things:
            character.unread.append(f"A setting under Customize, whose type {TOOL} numbers {kind}.")
    return None


def _set_rank(character: ForeignCharacter, name: str, value: int) -> None:
    rank = _RANKS.get(value)
    if rank is not None and rank < Rank.PROFICIENT:
        character.lowered[name] = rank
    elif rank is not None:
        character.training = {known: old for known, old in character.training.items() if fold(known) != name}
        character.train(name, rank)


def _read_added_training(node: Node, character: ForeignCharacter) -> None:
    """The file has only the number of what was added."""
    setting, rank = Setting(node["typeid"].number), _RANKS.get(node["value"].number, Rank.NONE)
    sort = setting.name.lower().removesuffix("_rank")
    groups = beyond_words().training_groups.get(node["valuetypeid"].text)
    name = (groups or beyond_words().training[sort]).get(node["valueid"].number)
    if rank < Rank.PROFICIENT:
        return
    if name is None:
        character.unread.append(f"A proficiency that was added by hand: {sort} number {node['valueid'].number}.")
    elif setting == Setting.LANGUAGE_RANK:
        character.languages.append(name)
    else:
        character.train(name, rank)


def _read_own_training(node: Node, character: ForeignCharacter) -> None:
    name, rank = node["name"].text, _RANKS.get(node["proficiencylevel"].number, Rank.PROFICIENT)
    if node["type"].number == _LANGUAGE:
        character.languages.append(name)
    elif rank >= Rank.PROFICIENT:
        character.train(name, rank)
    if node["type"].number == _SKILL and name:
        character.unread.append(f'The bonus to your own skill "{name[:80]}". It is listed as a proficiency.')


def _read_own_defense(node: Node, character: ForeignCharacter) -> None:
    known, number = beyond_words(), node["adjustmentid"]
    if node["type"].number == _CONDITION:
        sort, against = "immunity", number.one_of(known.conditions)
    else:
        sort, _, against = known.defenses.get(number.number, "").partition(" ")
    if sort and (ours := defense_named(DEFENSES[sort], against)):
        character.defenses.append(ours)
    else:
        source = f" ({node['source'].text[:80]})" if node["source"].text else ""
        character.unread.append(f"A defense that was added by hand, and holds only in some cases{source}.")


def _own_action(node: Node) -> Foreign | None:
    """An attack or another action of the player's own making."""
    ability, save, sort = ability_of(node["statid"]), ability_of(node["savestatid"]), node["actiontype"].number
    flat = node["fixedvalue"].number + node["damagebonus"].number
    dice = valid_dice(f"{node['dicecount'].number or 1}d{node['dicetype'].number}{flat:+d}")
    dice = dice or (str(flat) if flat > 0 else "")
    text = plain_text((node["description"] or node["snippet"]).text)
    if not (text or dice or save):
        return None
    reach = "/".join(str(node[end].number) for end in ("range", "longrange") if node[end].number)
    action = ActionDraft(
        takes=takes_of(node) or ActionType.ACTION,
        range=f"{reach} ft" if reach else "",
        ability=ability,
        save=save,
        damage=dice,
        damage_type=node["damagetypeid"].one_of(beyond_words().damage_types) if dice else "",
        stats={UseStat.DC: node["fixedsavedc"].number} if save and node["fixedsavedc"] else {},
    )
    rules: list[RuleDraft] = []
    if not save and (sort == _WEAPON_ATTACK or node["rangeid"]):
        action = _as_attack(action, node)
        if bonus := node["tohitbonus"].number:
            rules.append(ModifyDraft(UseStat.TO_HIT, add=bonus, applies_to=[Tag.SELF]))
    return Foreign(name=node["name"].text, text=text, rules=[action, *rules], is_the_players=True)


def _as_attack(action: ActionDraft, node: Node) -> ActionDraft:
    """A weapon's adds its ability to its damage, and a spell's does not. With no ability, none is added to either."""
    is_spell = node["actiontype"].number == _SPELL_ATTACK
    tags: list[str] = [] if is_spell else [Tag.WEAPON]
    tags += [Tag.PROFICIENT] if node["isproficient"] else []
    tags += ["unarmed"] if node["attacksubtype"].number == _UNARMED else []
    tags += ["monk-weapon"] if node["ismartialarts"] else []
    takes = ActionType.ATTACK if action.takes == ActionType.ACTION and not is_spell else action.takes
    stats = {} if action.ability or node["ismartialarts"] else {UseStat.MOD.value: 0}
    attack = "ranged" if node["rangeid"].number == _RANGED else "melee"
    return replace(action, takes=takes, attack=attack, tags=tags, stats={**stats})
