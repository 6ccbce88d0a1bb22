"""The actor itself. Where Foundry would come to another number than ours, a bonus makes up the difference."""

from __future__ import annotations

import json
from dataclasses import replace

from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.foundry.effects import DEFENSES
from nimblebuilder.exchange.foundry.export.items import Items, their_key
from nimblebuilder.exchange.foundry.export.text import id_for, inert
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.words import Family, Kind, Stat
from nimblebuilder.notation.text import fold
from nimblebuilder.rulebook.articles import articles
from nimblebuilder.rules import Character, resolve
from nimblebuilder.snapshot import Snapshot

SYSTEM_VERSION, CORE_VERSION = "5.0.0", "13.344"
_WAYS = ("walk", "burrow", "climb", "fly", "swim")
_DETAILS = {"alignment": "alignment", "looks": "appearance", "personality": "trait"}
_DETAILS |= {"ideals": "ideal", "bonds": "bond", "flaws": "flaw"}


def actor_file(character: Character) -> bytes:
    """With present hit points and uses, and the numbers that they have with no effect on."""
    if character.library.game_of(character.variant) != vocabulary().game:
        name = character.name or "this character"
        raise InputError(f"Foundry's dnd5e is for fifth edition, and {name} plays {character.variant.name}.")
    at_rest = replace(character.build.play, active=(), concentration=None)
    played = resolve(replace(character.build, play=at_rest), character.library, played=True)
    snapshot = Snapshot(played)
    actor = _Actor(snapshot, Items(snapshot, articles(played)).every()).as_json()
    return json.dumps(actor, indent=2).encode()


class _Actor:
    """One character's."""

    def __init__(self, snapshot: Snapshot, items: list[Json]) -> None:
        self._snapshot, self._stats, self._items = snapshot, snapshot.stats, items
        self._proficiency = self._stats.get(Stat.PROFICIENCY, 0)

    def as_json(self) -> Json:
        snapshot = self._snapshot
        system = {
            "abilities": {ability: self._ability(ability) for ability in vocabulary().abilities},
            "skills": {key: self._skill(name) for key, name in foundry_words().skills.items()},
            "attributes": self._attributes(),
            "details": self._details(),
            "traits": self._traits(),
            "tools": self._tools(),
            "spells": self._slots(),
            "currency": {coin: max(0, self._stats.get(coin, 0)) for coin in snapshot.variant.coins},
        }
        name = inert(snapshot.name.strip()) or "Unnamed"
        return {
            "name": name,
            "type": "character",
            "system": system,
            "items": self._items,
            "effects": [],
            "prototypeToken": {"name": name, "actorLink": True, "disposition": 1},
            "_stats": {"systemId": "dnd5e", "systemVersion": SYSTEM_VERSION, "coreVersion": CORE_VERSION},
        }

    def _beyond(self, stat: str, ability: str, rank: int = 0) -> str:
        """What a stat has beyond its ability and training."""
        return str(self._stats.get(stat, 0) - self._stats.get(ability, 0) - rank * self._proficiency or "")

    def _ability(self, ability: str) -> Json:
        facts = next(each for each in self._snapshot.abilities if each.rolled.stat == ability)
        bonuses = {"save": self._beyond(Family.SAVE.of(ability), ability, facts.has_trained_save)}
        return {
            "value": self._stats[Family.SCORE.of(ability)],
            "proficient": int(facts.has_trained_save),
            "bonuses": bonuses,
        }

    def _skill(self, name: str) -> Json:
        stat, ability = Family.SKILL.of(name), vocabulary().skills[name]
        rank = next((skill.rank for skill in self._snapshot.skills if skill.bonus.stat == stat), 0)
        passive = self._stats.get(Family.PASSIVE.of(name))
        more = "" if passive is None else str(passive - 10 - self._stats.get(stat, 0) or "")
        return {
            "value": rank,
            "ability": ability,
            "bonuses": {"check": self._beyond(stat, ability, rank), "passive": more},
        }

    def _attributes(self) -> Json:
        stats, play = self._stats, self._snapshot.play
        assert play
        speeds = zip(_WAYS, vocabulary().speeds, strict=True)
        return {
            "hp": {"value": play.hp, "max": stats[Stat.HP], "temp": play.temp_hp or None},
            "ac": {"calc": "flat", "flat": stats[Stat.AC]},
            "init": {"bonus": self._beyond(Stat.INITIATIVE, "dex")},
            "movement": {"units": "ft", **{way: str(stats[stat]) for way, stat in speeds if stats.get(stat)}},
            "senses": {"units": "ft", **{sense: stats[sense] for sense in vocabulary().senses if stats.get(sense)}},
            "spellcasting": next((casting.ability for casting in self._snapshot.castings), ""),
            "death": {"success": play.death_saves_passed, "failure": play.death_saves_failed},
            "inspiration": bool(play.inspiration),
        }

    def _details(self) -> Json:
        """The player's notes are on no page, and so are not here."""
        snapshot, makeup = self._snapshot, self._snapshot.makeup
        shown = (name for name in _DETAILS if name not in snapshot.settings.hidden)
        found: Json = {_DETAILS[name]: inert(getattr(snapshot.details, name)) for name in shown}
        origins = {"race": makeup.ancestry, "background": makeup.background}
        origins["originalClass"] = makeup.classes[0].entry if makeup.classes else None
        found |= {name: id_for(entry.key) for name, entry in origins.items() if entry}
        return found | {"xp": {"value": snapshot.play.experience if snapshot.play else 0}}

    def _traits(self) -> Json:
        known, held = foundry_words(), self._snapshot.makeup.held
        trained = [
            each.entry for each in self._snapshot.training if each.entry.key not in self._snapshot.settings.hidden
        ]
        keys = {entry: their_key(known.training, entry.id) for entry in trained if entry.kind != Kind.LANGUAGE}
        traits: Json = {"size": next((key for key, ours in known.sizes.items() if ours in held), "med")}
        for trait, family in DEFENSES.items():
            words = known.conditions if trait == "ci" else known.damage_types
            traits[trait] = {"value": [word for word in words if family.of(word) in held]}
        armor, weapons = (
            [key for key in keys.values() if key in known.armor_training],
            [key for key in keys.values() if key in known.weapon_training],
        )
        mastered = [entry.id.replace("-", "") for entry in self._snapshot.makeup.mastered]
        own_weapons = [entry.name for entry in keys if entry.gear.weapon]
        spoken = {
            entry: their_key(known.languages, entry.name) or fold(entry.name)
            for entry in trained
            if entry.kind == Kind.LANGUAGE
        }
        return traits | {
            "armorProf": {"value": armor},
            "weaponProf": {
                "value": weapons,
                "mastery": {"value": mastered},
                "custom": inert("; ".join(own_weapons)) + ";" * bool(own_weapons),
            },
            "languages": {
                "value": [key for key in spoken.values() if key in known.usual_languages],
                "custom": inert(
                    ";".join(entry.name for entry, key in spoken.items() if key not in known.usual_languages)
                ),
            },
        }

    def _tools(self) -> Json:
        """Foundry knows most by the first word of their names."""
        known, found = foundry_words(), {}
        for each in (each for each in self._snapshot.training if each.entry.key not in self._snapshot.settings.hidden):
            first_word = each.entry.id.partition("-")[0]
            keys = (
                their_key(known.training, each.entry.id),
                first_word,
                first_word.removesuffix("s"),
                each.entry.id.replace("-", ""),
            )
            if key := next((key for key in keys if key in known.tools), ""):
                found[key] = {"value": 2 if each.is_expert else 1, "ability": known.tools[key]}
        return found

    def _slots(self) -> Json:
        found = {}
        for slot in self._snapshot.slots:
            found["pact" if slot.pool else f"spell{slot.level}"] = {
                "value": slot.tracker.left,
                "override": slot.tracker.size,
            }
        return found
