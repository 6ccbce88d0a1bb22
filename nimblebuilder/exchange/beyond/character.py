"""Read D&D Beyond's JSON. It holds decisions and modifiers, and hardly a total."""

from __future__ import annotations

from collections import Counter

from nimblebuilder.entries.rules import ModifyDraft
from nimblebuilder.exchange.beyond.customized import Customized, read_customized
from nimblebuilder.exchange.beyond.features import FeatureReader
from nimblebuilder.exchange.beyond.mechanics import ability_of
from nimblebuilder.exchange.beyond.things import item_from
from nimblebuilder.exchange.beyond.words import TOOL, beyond_words
from nimblebuilder.exchange.foreign.character import LINKED_PORTRAIT, Foreign, ForeignCharacter, ForeignPlay, Left
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Stat
from nimblebuilder.storage.kinds import BEYOND_WRAPPERS

_USUAL_LIMIT = 20
_FIXED_HIT_POINTS = 1
_NOTES = {
    "backstory": "Backstory",
    "allies": "Allies",
    "enemies": "Enemies",
    "organizations": "Organizations",
    "personalpossessions": "Possessions",
    "otherholdings": "Holdings",
    "othernotes": "Notes",
}
_TRAITS = {"personalitytraits": "Trait", "ideals": "Ideal", "bonds": "Bond", "flaws": "Flaw"}


def read_character(root: Node, file: str) -> ForeignCharacter:
    """Read D&D Beyond's JSON, whether it is bare or wrapped."""
    data = next((root[path] for path in BEYOND_WRAPPERS if root[path]["classes"].value is not None), root)
    if data["classes"].value is None:
        message = (
            "holds D&D Beyond's refusal, not a character. Set the character's privacy to Public, and save it again"
        )
        raise InputError(message, file)
    base = {ability_of(stat["id"]): stat["value"].number for stat in data["stats"]}
    scores = {
        name: check_score(base.get(name, 0), file, f"stats[{n}].value") for n, name in enumerate(vocabulary().abilities)
    }
    check_levels({f"classes[{n}].level": node["level"].number for n, node in enumerate(data["classes"])}, file)
    lists = [data["inventory"], data["feats"], data["race.racialtraits"], data["customitems"], data["customactions"]]
    lists += [*data["spells"], *data["options"], *(each["spells"] for each in data["classspells"])]
    check_count(sum(1 for each in (*lists, *(k["classfeatures"] for k in data["classes"])) for _ in each), file)
    character = ForeignCharacter(tool=TOOL, name=data["name"].text, scores=scores, every_increase_is_listed=True)
    character.source_id, customized = data["id"].text, Customized(data)
    features = FeatureReader(data, character, customized)
    _raise_scores(data, character, features)
    editions = Counter(klass.edition for klass in character.classes if klass.edition)
    character.edition = max(
        editions, key=editions.__getitem__, default=character.ancestry.edition if character.ancestry else ""
    )
    _read_hit_points(data, character)
    character.now = _present(data)
    _read_gear(data, character, customized)
    features.mark_weapons()
    read_customized(data, character)
    _read_details(data, character)
    return character


def _raise_scores(data: Node, character: ForeignCharacter, features: FeatureReader) -> None:
    added, typed = (
        {ability_of(s["id"]): s["value"].number for s in data[part]} for part in ("bonusstats", "overridestats")
    )
    for name, base in character.scores.items():
        limit = max(base, min(30, _USUAL_LIMIT + features.limits[name] + features.limits[""]))
        character.scores[name] = typed.get(name) or min(limit, base + features.raised[name]) + added.get(name, 0)


def _read_hit_points(data: Node, character: ForeignCharacter) -> None:
    if (typed := data["overridehitpoints"].number) > 0:
        character.stated[Stat.HP] = typed
    elif data["preferences.hitpointtype"].number != _FIXED_HIT_POINTS and data["basehitpoints"].number > 0:
        character.rolled_total = data["basehitpoints"].number
    if extra := data["bonushitpoints"].number:
        character.hp_bonus += extra
        character.features.append(
            Foreign(name="Extra hit points", rules=[ModifyDraft(Stat.HP.value, add=extra)], is_quiet=True)
        )


def _present(data: Node) -> ForeignPlay:
    names = beyond_words().conditions
    return ForeignPlay(
        hp=Left(data["removedhitpoints"].number),
        temp_hp=data["temporaryhitpoints"].number,
        slots={node["level"].number: Left(node["used"].number) for node in data["spellslots"]},
        pact_slots=Left(sum(node["used"].number for node in data["pactmagic"])),
        passes=data["deathsaves.successcount"].number,
        failures=data["deathsaves.failcount"].number,
        inspiration=bool(data["inspiration"]),
        experience=data["currentxp"].number,
        conditions={node["id"].one_of(names): node["level"].number or 1 for node in data["conditions"]},
    )


def _read_gear(data: Node, character: ForeignCharacter, customized: Customized) -> None:
    defined = {node["definition.id"].text for node in data["inventory"]}
    loose = [node for node in data["customitems"] if node["id"].text not in defined]
    nodes = [node for node in (*data["inventory"], *loose) if (node["definition"] or node)["name"].text]
    character.items = [item_from(node, customized.of(node)) for node in nodes]
    character.coins = {coin: amount.number for coin, amount in data["currencies"].fields.items()}


def _read_details(data: Node, character: ForeignCharacter) -> None:
    character.looks = {
        name.capitalize(): data[name].text for name in ("gender", "age", "height", "weight", "eyes", "hair", "skin")
    }
    character.looks[""] = data["traits.appearance"].text
    character.personality = {
        "Alignment": data["alignmentid"].one_of(beyond_words().alignments),
        "Faith": data["faith"].text,
    }
    character.personality |= {label: data[f"traits.{name}"].text for name, label in _TRAITS.items()}
    character.notes = {label: data[f"notes.{name}"].text for name, label in _NOTES.items()}
    companions = ((node["name"] or node["definition.name"]).text for node in data["creatures"])
    if names := ", ".join(filter(None, companions)):
        character.notes["Creatures"] = names
        character.unread.append(f"The numbers of these creatures, whose names are in the notes: {names[:300]}.")
    if data["decorations.avatarurl"] or data["avatarurl"]:
        character.remarks.append(LINKED_PORTRAIT)
