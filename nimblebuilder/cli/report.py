"""A character as JSON, for scripts."""

from __future__ import annotations

import re

from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Stat, Tag, UseStat
from nimblebuilder.notation.formula import fill
from nimblebuilder.play.dice.odds import armor_of
from nimblebuilder.play.pools import PoolKind, uses_of
from nimblebuilder.play.session import PlaySession
from nimblebuilder.problems import Problem
from nimblebuilder.rulebook.articles import as_plain_text, creature_article
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import Creature, creatures_of
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.attacks import weapons_of
from nimblebuilder.sheet.content.creatures import own_uses


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None and value != ""}


def _use(use: Use) -> Json:
    return {
        "name": use.name,
        **_given(
            level=use.level,
            takes=str(use.takes),
            cost=use.find(UseStat.COST),
            feet=use.find(UseStat.FEET),
            range=use.range,
            to_hit=use.to_hit,
            save=use.effect.save,
            dc=use.find(UseStat.DC) if use.effect.save else None,
            damage=str(use.damage) if use.damage else None,
            damage_type=use.damage_type,
            heal=str(use.heal) if use.heal else None,
            includes=use.included or None,
            weapon=use.weapon and use.weapon.name,
            source=use.held.giver.name if use.held.how.charges is not None else None,
            charges=use.held.how.charges,
            strikes=use.strikes if Tag.ATTACK_ROLL in use.tags or use.strikes > 1 else None,
        ),
        "summary": use.summary,
    }


def _attack(character: Character, use: Use) -> Json:
    row = {"damage": "0", **_use(use)}
    if others := character.alternatives_to(use):
        words = weapons_of(character, use, use.summary)
        row |= {
            "summary": f"{use.summary} {words[:1].upper()}{words[1:]}.".strip(),
            "other_weapons": [*map(_use, others)],
        }
    return row


def entry_as_json(entry: Entry, character: Character) -> Json:
    summary = character.plain_summary(entry)
    row: Json = {"id": entry.id, "name": entry.name, "summary": summary, "pack": entry.pack}
    row |= {"description": character.description(entry) or summary, "book": entry.book or None}
    if entry.kind == Kind.SPELL:
        spell = entry.spell
        dice = re.search(r"\d+d\d+", fill(str(spell.damage or ""), lambda _: 1))  # a cantrip's, as at level 1
        row |= {"level": spell.level, "takes": str(spell.takes or "action"), "range": entry.in_words(spell.range or "")}
        row |= {"save": spell.save, "damage": dice[0] if dice else None, "concentration": spell.needs_concentration}
    if block := entry.block:
        creature = Creature(character, Held(entry))
        row |= {**_body(creature.body), "description": as_plain_text(creature_article(creature))}
        row |= {"cr": block.challenge if block.cr != "" else None, "size": block.size, "type": block.type}
    return row


def _body(body: Character) -> Json:
    armor, uses = armor_of(body), own_uses(body)
    return {
        "ac": body.stats.get(Stat.AC),
        "hp": body.stats.get(Stat.HP),
        **_given(armor=armor and armor.id),
        "speed": body.stats.get(Stat.SPEED),
        "attacks": [{"damage": "0", **_use(use)} for use in uses if Tag.ATTACK_ROLL in use.tags],
        "actions": [_use(use) for use in uses if Tag.ATTACK_ROLL not in use.tags],
    }


def _creature(creature: Creature) -> Json:
    body = creature.body
    return {"name": creature.name, "from": creature.origin, **_body(body), "hp_left": PlaySession.of(body).hp}


def play_as_json(table: PlaySession) -> Json:
    def left(kind: PoolKind) -> int:
        return sum(map(table.left, table.pools(kind)))

    state, on = table.state, table.character.switched_on
    return {
        "hp": table.hp,
        "temp_hp": state.temp_hp,
        "hit_dice": left(PoolKind.HIT_DICE),
        "slots": {str(pool.level): table.left(pool) for pool in table.pools(PoolKind.SLOTS)},
        "pact_slots": left(PoolKind.POOL_SLOTS),
        "casts": left(PoolKind.CASTS),
        "active": [effect.name for effect in on],
        "form": table.character.shape and table.character.shape.name,
        "levels": {effect.id: level for effect, level in on.items() if effect.switch.levels},
        "concentration": table.concentration and table.concentration.name,
        "death_saves": {"passed": state.passes, "failed": state.failures},
        "inspiration": bool(state.inspiration),
        "experience": state.experience,
        "scars": list(state.scars),
    }


def as_json(character: Character, problems: list[Problem]) -> Json:
    """With the effects that are on."""
    table = PlaySession.of(character)
    character = table.character
    castings = zip(character.castings.values(), character.casting_uses, strict=True)
    return {
        "name": character.name,
        "variant": character.variant.id,
        "level": character.level,
        **_given(edition=character.build.edition),
        "ancestry": character.ancestry,
        "background": character.background,
        "classes": [{"name": klass.name, "level": level} for klass, level in character.class_levels.items()],
        "modules": [module.id for module in character.modules],
        "stats": dict(character.numbers),
        "attacks": [_attack(character, use) for use in character.attacks],
        "actions": [_use(use) for use in character.actions],
        "spellcasting": [
            _given(name=c.name, ability=c.ability, dc=use.find(UseStat.DC), to_hit=use.to_hit) for c, use in castings
        ],
        "spells": [{"level": 0, "cost": None, **_use(use)} for use in character.spells],
        "unprepared": [{"name": use.name, "level": use.level} for use in character.unprepared],
        "talents": [
            {"name": talent.name, "summary": talent.summary, **_given(note=talent.note)} for talent in character.talents
        ],
        "resources": [
            {"name": r.name, "uses": r.uses, "left": table.left(uses_of(r)), "per": str(r.per or "")}
            for r in character.resources
        ],
        "creatures": [_creature(creature) for creature in creatures_of(character)],
        "play": play_as_json(table),
        "items": [
            {
                "name": item.entry.name,
                "quantity": item.quantity,
                "equipped": bool(item.equipped),
                "attuned": item.attuned,
            }
            for item in character.items
        ],
        "problems": [{"severity": problem.severity, "message": str(problem)} for problem in problems],
    }
