"""A character's snapshot as JSON, for scripts. The names of its fields are documented, and so never change."""

from __future__ import annotations

from collections.abc import Sequence

from nimblebuilder.files import Json
from nimblebuilder.model.words import Tag
from nimblebuilder.problems import Problem
from nimblebuilder.sheet.content.attacks import weapons_of
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.attacks import AttackFacts
from nimblebuilder.snapshot.creatures import BodyFacts, CreatureFacts
from nimblebuilder.snapshot.holdings import ItemFacts, ItemState
from nimblebuilder.snapshot.play import PlayFacts
from nimblebuilder.snapshot.uses import UseFacts


def as_json(snapshot: Snapshot, problems: Sequence[Problem]) -> Json:
    """The snapshot should be of the character as played."""
    return {
        "name": snapshot.name,
        "variant": snapshot.variant.id,
        "level": snapshot.level,
        **_given(edition=snapshot.edition),
        "ancestry": snapshot.ancestry,
        "background": snapshot.background,
        "classes": [{"name": klass.name, "level": level} for klass, level in snapshot.class_levels.items()],
        "modules": [module.id for module in snapshot.modules],
        "stats": dict(snapshot.stats),
        "resists": list(snapshot.resists),
        "attacks": [_attack(attack) for attack in snapshot.attacks],
        "actions": [_use(use) for use in snapshot.actions],
        "spellcasting": [
            _given(name=each.name, ability=each.ability, dc=each.dc, to_hit=each.to_hit) for each in snapshot.castings
        ],
        "spells": [{"level": 0, "cost": None, **_use(spell.use)} for spell in snapshot.spells],
        "unprepared": [{"name": spell.name, "level": spell.level} for spell in snapshot.unprepared],
        "talents": [
            {"name": talent.name, "summary": talent.summary, **_given(note=talent.note)} for talent in snapshot.talents
        ],
        "resources": [
            {"name": each.name, "uses": each.size, "left": each.left, "per": str(each.per or "")}
            for each in snapshot.limited_uses
        ],
        "creatures": [_creature(creature) for creature in snapshot.creatures],
        "unapplied": [{"name": each.entry.name, "text": each.text} for each in snapshot.unapplied],
        "play": play_as_json(snapshot.play) if snapshot.play else None,
        "items": [_item(item) for item in snapshot.items],
        "problems": [{"severity": problem.severity, "message": str(problem)} for problem in problems],
    }


def play_as_json(play: PlayFacts) -> Json:
    return {
        "hp": play.hp,
        "temp_hp": play.temp_hp,
        "hit_dice": play.hit_dice,
        "slots": {str(level): left for level, left in play.slots.items()},
        "pact_slots": play.pool_slots,
        "casts": play.casts,
        "active": [effect.name for effect in play.switched_on],
        "form": play.form and play.form.name,
        "levels": {effect.id: level for effect, level in play.switched_on.items() if effect.switch.levels},
        "concentration": play.concentration and play.concentration.name,
        "death_saves": {"passed": play.death_saves_passed, "failed": play.death_saves_failed},
        "inspiration": bool(play.inspiration),
        "experience": play.experience,
        "scars": list(play.scars),
    }


def body_as_json(body: BodyFacts) -> Json:
    uses = [action.use for action in body.actions]
    return {
        "ac": body.ac,
        "hp": body.hp,
        **_given(armor=body.armor and body.armor.id),
        "speed": body.speed,
        "attacks": [{"damage": "0", **_use(use)} for use in uses if Tag.ATTACK_ROLL in use.tags],
        "actions": [_use(use) for use in uses if Tag.ATTACK_ROLL not in use.tags],
    }


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None and value != ""}


def _use(use: UseFacts) -> Json:
    return {
        "name": use.name,
        **_given(
            level=use.level,
            takes=str(use.takes),
            cost=use.cost.amount,
            feet=use.cost.feet,
            range=use.range,
            to_hit=use.to_hit,
            save=use.save and use.save.ability,
            dc=use.save and use.save.dc,
            damage=str(use.damage) if use.damage else None,
            damage_type=use.damage_type,
            heal=str(use.heal) if use.heal else None,
            rolls=str(use.other_dice) if use.other_dice else None,
            includes=list(use.includes) or None,
            weapon=use.weapon and use.weapon.name,
            source=None if use.charges is None else use.giver.name,
            charges=use.charges,
            strikes=use.strikes if Tag.ATTACK_ROLL in use.tags or use.strikes > 1 else None,
        ),
        "summary": use.summary,
    }


def _attack(attack: AttackFacts) -> Json:
    row = {"damage": "0", **_use(attack.use)}
    riders = (*attack.riders, *attack.after_a_hit)
    row["riders"] = [{"name": rider.label, "damage": str(rider.dice)} for rider in riders if rider.dice]
    if attack.crits_from < 20 and not attack.primary_die:
        row["crit_range"] = attack.crits_from
    if attack.other_weapons:
        words = weapons_of(attack, attack.use.summary)
        row["summary"] = f"{attack.use.summary} {words[:1].upper()}{words[1:]}.".strip()
        row["other_weapons"] = [_use(other) for other in attack.other_weapons]
    return row


def _creature(creature: CreatureFacts) -> Json:
    body = creature.own
    return {"name": creature.entry.name, "from": creature.origin, **body_as_json(body), "hp_left": body.hp_left}


def _item(item: ItemFacts) -> Json:
    is_attuned = item.state == ItemState.ATTUNED
    return {"name": item.entry.name, "quantity": item.quantity, "equipped": item.is_equipped, "attuned": is_attuned}
