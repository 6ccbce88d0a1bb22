"""A use as an activity: what it takes, spends and rolls."""

from __future__ import annotations

from collections.abc import Mapping

from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.foundry.export.text import id_for, inert
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind, Stat, Tag
from nimblebuilder.notation.dice import Dice, DiceError, parse_dice
from nimblebuilder.notation.text import says_half_damage
from nimblebuilder.notation.timing import ActionType, Duration, Period, Takes
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.attacks import AttackFacts
from nimblebuilder.snapshot.trackers import Tracker
from nimblebuilder.snapshot.uses import UseFacts

_SPANS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("round", 6))


def span_of(duration: Duration | None) -> tuple[int, str]:
    """So many of the largest unit that fits. With none, it is an instant or no time that can be counted."""
    seconds = (duration and duration.seconds) or 0
    return next(((seconds // size, unit) for unit, size in _SPANS if seconds and not seconds % size), (0, ""))


def activation(takes: Takes) -> Json:
    if takes.type is None:
        count, unit = span_of(takes.time)
        return {"type": unit, "value": count} if unit in ("day", "hour", "minute") else {"type": "special"}
    known = {ours: theirs for theirs, ours in foundry_words().takes.items()}
    return {"type": known.get(ActionType.ACTION if takes.type == ActionType.ATTACK else takes.type, "special")}


def uses(tracker: Tracker) -> Json:
    per, recovery = tracker.per, []
    periods = {ours: theirs for theirs, ours in foundry_words().periods.items() if ours != Period.NEVER}
    if per and (period := periods.get(Period.SHORT_REST if per.period == Period.REST else per.period or "")):
        some = {"type": "formula", "formula": str(per.regains)} if per.regains else {"type": "recoverAll"}
        recovery.append({"period": period, **some})
    if per and per.on_short_rest:
        recovery.append({"period": periods[Period.SHORT_REST], "type": "formula", "formula": str(per.on_short_rest)})
    return {"max": str(tracker.size), "spent": tracker.spent, "recovery": recovery}


def damage_part(dice: Dice, damage_type: str) -> Json:
    """A flat amount, and dice of several sizes, are a formula."""
    types = [name for name in damage_type.split() if name in (*foundry_words().damage_types, "healing")]
    if len(dice.groups) != 1 or dice.less:
        return {"custom": {"enabled": True, "formula": str(dice)}, "types": types}
    count, sides = dice.groups[0]
    return {"number": count, "denomination": sides, "bonus": str(dice.flat or ""), "types": types}


def written_dice(text: object) -> Dice:
    """Nothing, if they are a formula."""
    try:
        return parse_dice(str(text or 0))
    except DiceError:
        return Dice()


def rolls_its_own_dice(use: UseFacts) -> bool:
    """It is a weapon, and no feature has changed its die."""
    own = written_dice(use.entry.gear.weapon and use.entry.gear.weapon.damage).groups[:1]
    return bool(own and use.damage and use.damage.groups[:1] == own)


class Activities:
    """Makes those of one character. `owners` has the id of the item that holds each tracker's uses."""

    def __init__(self, snapshot: Snapshot, owners: Mapping[str, str]) -> None:
        self._snapshot, self._owners = snapshot, owners
        self._attacks = {attack.use.key: attack for attack in snapshot.attacks}

    def of(self, use: UseFacts, item_id: str) -> list[Json]:
        """A spell with a free cast has one for that, and one for slots if they can cast it too."""
        is_a_spell = use.entry.kind == Kind.SPELL and not use.is_action
        own = {"name": inert(use.name), **self._rolling(use)}
        own["activation"] = activation(use.takes) | {"override": not is_a_spell}
        targets, with_slots = self._spent(use, item_id), is_a_spell and self.takes_slots(use)
        ways = [{"targets": [], "spellSlot": True}] * with_slots
        ways += [{"targets": targets, "spellSlot": False}] if targets or not with_slots else []
        names = [own["name"], f"{own['name']}, free"]
        return [
            own | {"_id": id_for(use.key, use.ability, name), "name": name, "consumption": way}
            for name, way in zip(names, ways, strict=False)
        ]

    def takes_slots(self, spell: UseFacts) -> bool:
        is_at_its_own_level = spell.level == spell.entry.spell.level
        has_one = any(slot.level >= (spell.level or 0) for slot in self._snapshot.slots)
        return bool(spell.level) and has_one and is_at_its_own_level and spell.charges is None

    def _spent(self, use: UseFacts, item_id: str) -> list[Json]:
        slot = use.spends if use.spends and use.spends.is_slot else None
        found = [{"type": "spellSlots", "target": str(slot.lowest_slot), "value": "1"}] if slot else []
        tracker, amount = (use.draws_on, use.spends.amount or 1) if use.draws_on and use.spends else (use.tracker, 1)
        if tracker is None:
            return found + [{"type": "itemUses", "value": "1"}] * (Tag.CONSUMABLE in use.belongs_to.tags)
        if (owner := self._owners.get(tracker.key)) is None or (use.entry.gear.weapon and not use.is_action):
            return found
        return [
            *found,
            {"type": "itemUses", "target": "" if owner == item_id else owner, "value": str(use.charges or amount)},
        ]

    def _rolling(self, use: UseFacts) -> Json:
        attack = self._attacks.get(use.key)
        parts = [self._scaled(use, damage_part(use.damage, use.damage_type))] if use.damage else []
        if attack and attack.primary_die:
            exploding = {"custom": {"enabled": True, "formula": attack.primary_die.formula}}
            types = damage_part(Dice(), use.damage_type)
            return {
                "type": "damage",
                "damage": {"parts": [self._scaled(use, types | exploding)], "critical": {"allow": False}},
            }
        if use.to_hit is not None:
            return self._attack(use, use.to_hit, attack, parts)
        if use.save:
            save = {"ability": [use.save.ability], "dc": {"calculation": "", "formula": str(use.save.dc or "")}}
            halves = says_half_damage(f"{use.summary} {use.entry.description}")
            return {"type": "save", "save": save, "damage": {"onSave": "half" if halves else "none", "parts": parts}}
        if heal := use.heal or self._snapshot.makeup.healing.get(use.key):
            return {"type": "heal", "healing": self._scaled(use, damage_part(heal, "healing"))}
        if parts:
            return {"type": "damage", "damage": {"parts": parts, "critical": {"allow": Tag.AFTER_HIT in use.tags}}}
        return {"type": "utility", "roll": {"formula": str(use.other_dice or "")}}

    def _attack(self, use: UseFacts, to_hit: int, attack: AttackFacts | None, parts: list[Json]) -> Json:
        """A weapon's is made of an ability and proficiency, so that what is on the actor in Foundry adds to it."""
        stats, is_own = self._snapshot.stats, bool(use.entry.gear.weapon and not use.is_action)
        sort = "spell" if use.entry.kind == Kind.SPELL else "weapon"
        rolled: Json = {"type": {"value": "ranged" if "ranged" in use.tags else "melee", "classification": sort}}
        rolled["critical"] = {"threshold": attack.crits_from if attack and attack.crits_from < 20 else None}
        if (ability := self.ability_of(use)) and (is_own or sort == "spell"):
            trained = stats.get(Stat.PROFICIENCY, 0) * (Tag.PROFICIENT in use.tags or sort == "spell")
            rolled |= {"ability": ability, "bonus": str(to_hit - stats.get(ability, 0) - trained or "")}
        else:
            rolled |= {"flat": True, "bonus": str(to_hit)}
        has_base = is_own and bool(ability) and rolls_its_own_dice(use)
        if has_base and use.damage:
            more = Dice(use.damage.groups[1:], less=use.damage.less)
            parts = [damage_part(more, "")] if more.groups else []
        return {"type": "attack", "attack": rolled, "damage": {"includeBase": has_base, "parts": parts}}

    def ability_of(self, use: UseFacts) -> str:
        """Of those that have its modifier, the likeliest."""
        abilities = vocabulary().abilities
        castings = [casting.ability for casting in self._snapshot.castings]
        usual = (
            [*castings, *reversed(abilities)]
            if use.entry.kind == Kind.SPELL
            else ["dex" if "ranged" in use.tags else "str"]
        )
        fitting = (
            each
            for each in (*usual, *abilities)
            if each in abilities and self._snapshot.stats.get(each) == use.modifier
        )
        return use.ability if use.ability in abilities else next(fitting, "")

    @staticmethod
    def _scaled(use: UseFacts, part: Json) -> Json:
        """With what a higher slot adds. A cantrip's dice are those of the character's level already."""
        upcast = use.entry.spell.upcast
        if not (
            upcast and upcast.dice and use.level and use.level == use.entry.spell.level and (upcast.every or 1) <= 2
        ):
            return part
        more = written_dice(upcast.dice)
        return part | {"scaling": {"mode": "half" if upcast.every == 2 else "whole", "number": 0, "formula": str(more)}}
