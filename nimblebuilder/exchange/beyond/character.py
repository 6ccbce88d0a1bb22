"""Read D&D Beyond's JSON. It holds decisions and modifiers, and hardly a total."""

from __future__ import annotations

from collections import Counter, defaultdict

from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.entries.rules import ActionDraft, ModifyDraft, RuleDraft
from nimblebuilder.exchange.beyond.features import FeatureReader
from nimblebuilder.exchange.beyond.mechanics import ability_of, takes_of
from nimblebuilder.exchange.beyond.things import item_from
from nimblebuilder.exchange.beyond.words import beyond_words
from nimblebuilder.exchange.foreign.character import LINKED_PORTRAIT, Foreign, ForeignCharacter, ForeignPlay, Left, Rank
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family, Stat
from nimblebuilder.notation.timing import ActionType

TOOL = "D&D Beyond"
_USUAL_LIMIT = 20
_FIXED_HIT_POINTS = 1
# The typeId of what a player has set on the character.
_AC_SET, _AC_ADDED, _ARMOR_SET = 1, (2, 3), 4
_SKILL_SET, _SKILL_ADDED, _SKILL_RANK = 23, (24, 25), 26
_SAVE_SET, _SAVE_ADDED, _SAVE_RANK = 38, (39, 40), 41
_RANKS = {3: Rank.PROFICIENT, 4: Rank.EXPERT}
_LANGUAGE = 3  # the type of a custom proficiency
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
    data = next((node for node in (root["data"], root["character"]) if node["classes"].value is not None), root)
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
    _raise_scores(data, character, FeatureReader(data, character))
    editions = Counter(klass.edition for klass in character.classes if klass.edition)
    character.edition = max(
        editions, key=editions.__getitem__, default=character.ancestry.edition if character.ancestry else ""
    )
    _read_hit_points(data, character)
    character.now = _present(data)
    _read_gear(data, character)
    _read_own_numbers(data, character)
    _read_own_things(data, character)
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


def _read_gear(data: Node, character: ForeignCharacter) -> None:
    own: defaultdict[str, dict[int, Node]] = defaultdict(dict)
    for node in data["charactervalues"]:
        own[node["valueid"].text][node["typeid"].number] = node["value"]
    defined = {node["definition.id"].text for node in data["inventory"]}
    loose = [node for node in data["customitems"] if node["id"].text not in defined]
    nodes = [node for node in (*data["inventory"], *loose) if (node["definition"] or node)["name"].text]
    character.items = [item_from(node, own[node["id"].text] if node["id"] else {}) for node in nodes]
    character.coins = {coin: amount.number for coin, amount in data["currencies"].fields.items()}


def _read_own_numbers(data: Node, character: ForeignCharacter) -> None:
    """What the player set or added under Customize."""
    rules: list[RuleDraft] = []
    for node in data["charactervalues"]:
        kind, value = node["typeid"].number, node["value"].number
        skill = beyond_words().skills.get(node["valueid"].number, "")
        ability = ability_of(node["valueid"])
        stats = dict.fromkeys((_AC_SET, *_AC_ADDED), "ac")
        stats |= dict.fromkeys((_SKILL_SET, *_SKILL_ADDED) if skill else (), Family.SKILL.of(skill))
        stats |= dict.fromkeys((_SAVE_SET, *_SAVE_ADDED) if ability else (), Family.SAVE.of(ability))
        if node["value"].amount is None:
            continue
        if kind in (_AC_SET, _SKILL_SET, _SAVE_SET) and kind in stats:
            character.stated[stats[kind]] = value
        elif kind in stats and value:
            rules.append(ModifyDraft(stats[kind], add=value))
        elif kind == _ARMOR_SET:
            rules.append(ModifyDraft("ac", base=value))
        elif kind in (_SKILL_RANK, _SAVE_RANK) and value in _RANKS:
            character.train(skill if kind == _SKILL_RANK else ability, _RANKS[value])
    for part, key, stats_by_id in (
        ("customspeeds", "movementid", vocabulary().speeds),
        ("customsenses", "senseid", vocabulary().senses),
    ):
        for node in data[part]:
            if (stat := node[key].one_of(stats_by_id)) and node["distance"].number > 0:
                rules.append(ModifyDraft(stat, set=node["distance"].number))
    if rules:
        character.features.append(Foreign(name=f"Customized in {TOOL}", rules=rules, is_quiet=True))


def _read_own_things(data: Node, character: ForeignCharacter) -> None:
    for node in data["customproficiencies"]:
        if node["type"].number == _LANGUAGE:
            character.languages.append(node["name"].text)
        else:
            character.train(node["name"].text, _RANKS.get(node["proficiencylevel"].number, Rank.PROFICIENT))
    for node in data["customactions"]:
        dice = valid_dice(f"{node['dicecount'].number}d{node['dicetype'].number}+{node['fixedvalue'].number}")
        text = plain_text((node["description"] or node["snippet"]).text)
        if text or dice:
            action = ActionDraft(takes=takes_of(node) or ActionType.ACTION, damage=dice)
            character.features.append(Foreign(name=node["name"].text, text=text, rules=[action]))
    if count := len([*data["customdefenseadjustments"]]):
        character.remarks.append(f"Resistances and immunities that were added by hand are not brought: {count}.")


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
    character.notes["Creatures"] = ", ".join(filter(None, companions))
    if data["decorations.avatarurl"] or data["avatarurl"]:
        character.remarks.append(LINKED_PORTRAIT)
