"""Read D&D Beyond's PDF sheet. It states every total, and says little of where each came from."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from nimblebuilder.booktext.spells import Rolls
from nimblebuilder.entries.names import gist
from nimblebuilder.exchange.beyond.pdf_features import FeatureColumns, edition_in, joined
from nimblebuilder.exchange.beyond.words import TOOL
from nimblebuilder.exchange.foreign.character import (
    Foreign,
    ForeignCharacter,
    ForeignClass,
    ForeignItem,
    ForeignPlay,
    ForeignSpell,
    Left,
    Rank,
    Readiness,
    attack_from,
    number_in,
    one_line,
    weapon_from,
)
from nimblebuilder.exchange.foreign.form import SheetFields
from nimblebuilder.exchange.foreign.limits import check_count, check_levels, check_score
from nimblebuilder.exchange.foreign.vocabulary import ability_named, vocabulary
from nimblebuilder.files import InputError
from nimblebuilder.model.words import Family, Stat

_TOTALS = {
    "maxhp": Stat.HP.value,
    "ac": "ac",
    "init": "initiative",
    "passive1": "passive_perception",
    "profbonus": "proficiency",
}
_WAYS = {
    "walking": "speed",
    "burrowing": "burrow_speed",
    "climbing": "climb_speed",
    "flying": "fly_speed",
    "swimming": "swim_speed",
}
_TIMES = {"a": "action", "ba": "bonus action", "r": "reaction", "m": "minute", "h": "hour"}
_RESTS = {"lr": "long-rest", "sr": "short-rest"}
_TRAITS = {
    "alignment": "Alignment",
    "faith": "Faith",
    "personalitytraits": "Trait",
    "ideals": "Ideal",
    "bonds": "Bond",
    "flaws": "Flaw",
}


def is_sheet(form: SheetFields) -> bool:
    """Its boxes began as those of the official sheet, which has no box of either of these names."""
    return bool(form["classlevel"] and (form["maxhp"] or form["passive1"]))


def read_sheet(form: SheetFields, file: str) -> ForeignCharacter:
    # Some sheets have the score where others have the modifier.
    boxes = {name: (form[name], form[f"{name}mod"]) for name in vocabulary().abilities}
    scores = {name: max(0 if "+" in text else number_in(text) or 0 for text in pair) for name, pair in boxes.items()}
    character = ForeignCharacter(
        tool=TOOL,
        name=form["charactername"],
        scores={name: check_score(score, file, name.upper()) for name, score in scores.items()},
        scores_count_gear=True,
        classes=_classes(form, file),
        ancestry=Foreign(name=form["race"]) if form["race"] else None,
        background=Foreign(name=form["background"]) if form["background"] else None,
    )
    FeatureColumns(character).read(joined([form[f"featurestraits{n}"] for n in form.numbered("featurestraits")]))
    _read_totals(form, character)
    character.now = ForeignPlay(
        hp=Left(remains=number_in(form["currenthp"])),
        temp_hp=number_in(form["temphp"]) or 0,
        experience=number_in(form["experiencepoints"]) or 0,
    )
    _read_training(form, character)
    _read_spells(form, character)
    _read_gear(form, character)
    _read_details(form, character)
    check_count(len(character.features) + len(character.spells) + len(character.items), file)
    # Spells and feats of the newer books turn up on older characters too, so the classes have the first word.
    books = [edition_in(form[f"spellpage{n}"]) for n in form.numbered("spellname")]
    for editions in ([klass.edition for klass in character.classes], books):
        votes = Counter(filter(None, editions))
        character.edition = character.edition or max(votes, key=votes.__getitem__, default="")
    return character


def _classes(form: SheetFields, file: str) -> list[ForeignClass]:
    found = [
        re.fullmatch(r"(?i)(.+?)\s+(?:level )?(\d{1,2})", part.strip()[:300]) for part in form["classlevel"].split("/")
    ]
    if not all(found):
        raise InputError('should read like "Fighter 5 / Wizard 2"', file, "CLASS LEVEL")
    classes = [ForeignClass(name=each[1], levels=int(each[2])) for each in found if each]
    check_levels({f"CLASS LEVEL, class {n}": klass.levels for n, klass in enumerate(classes, 1)}, file)
    for count, die in re.findall(r"(\d{1,2})d(\d{1,2})", form["total"]):
        for klass in [klass for klass in classes if klass.levels == int(count) and not klass.hit_die][:1]:
            klass.hit_die = int(die)
    return classes


def _read_totals(form: SheetFields, character: ForeignCharacter) -> None:
    boxes = _TOTALS | {f"st{name}": Family.SAVE.of(short) for short, name in vocabulary().abilities.items()}
    for skill in vocabulary().skills:
        box = skill.replace("-", "")
        boxes[box.removesuffix("handling")] = Family.SKILL.of(skill)
        if rank := {"p": Rank.PROFICIENT, "e": Rank.EXPERT}.get(form[f"{box}prof"].strip().lower()):
            character.train(skill, rank)
        if ability := ability_named(form[f"{box.removesuffix('handling')}mod"]):
            character.skill_abilities[skill] = ability
    character.stated = {stat: number for box, stat in boxes.items() if (number := number_in(form[box])) is not None}
    for distance, way in re.findall(r"(\d{1,4}) ?ft\.? ?\((\w+)\)", form["speed"].lower()):
        if way in _WAYS:
            (character.stated if way == "walking" else character.at_least)[_WAYS[way]] = int(distance)
    for sense, distance in re.findall(r"(\w+) (\d{1,4}) ?ft", form["additionalsenses"].lower()[:2000]):
        if sense in vocabulary().senses:
            character.at_least[sense] = int(distance)


def _read_training(form: SheetFields, character: ForeignCharacter) -> None:
    for ability in vocabulary().abilities:
        if form[f"{ability}prof"]:
            character.train(ability)
    parts = re.split(r"={2,} *(\w+) *={2,}", form["proficiencieslang"])
    for title, text in zip(parts[1::2], parts[2::2], strict=True):
        # A comma parts two names, except in "Crossbow, Light".
        text = re.sub(r"(?i)\b(crossbow), (light|heavy|hand)\b", r"\2 \1", " ".join(text.split()))
        for name in text.split(","):
            if title.lower() == "languages":
                character.languages.append(name)
            else:
                character.train(name)


def _read_spells(form: SheetFields, character: ForeignCharacter) -> None:
    """The spell pages: each class's DC, then headings that give a level and its slots, each with its spells."""
    casters = {gist(klass.name): klass for klass in character.classes}
    columns = (
        form[f"{box}0"].split("/")
        for box in ("spellcastingclass", "spellcastingability", "spellsavedc", "spellatkbonus")
    )
    for name, ability, dc, to_hit in zip(*columns, strict=False):
        if klass := casters.get(gist(name)):
            klass.casting_ability = ability_named(ability)
            klass.dc = number_in(dc)
            klass.to_hit = number_in(to_hit)
    givers = {gist(feature.name): feature for feature in character.features} | casters
    level = 0
    for box, text in form.boxes.items():
        if box.startswith("spellheader"):
            level = number_in(text.strip("= ")) or 0
            slots = re.search(r"(\d{1,2}) slots", form[box.replace("header", "slotheader")].lower())
            if slots and 0 < level < 10:
                character.stated[Family.SLOTS.of(level)] = int(slots[1])
        elif box.startswith("spellname"):
            source = form[box.replace("name", "source")]
            giver = givers.get(gist(source)) or givers.get(gist(source.partition("(")[0]))
            character.spells.append(_spell(form, box.removeprefix("spellname"), level, giver, character))


def _spell(form: SheetFields, row: str, level: int, giver: Foreign | None, character: ForeignCharacter) -> ForeignSpell:
    name, roll = form[f"spellname{row}"], form[f"spellsavehit{row}"]
    time = re.match(r"(\d{1,3})(ba|[armh])", form[f"spellcastingtime{row}"].strip().lower())
    uses = re.search(r"(\d{1,2})/([ls]r)", form[f"spellnotes{row}"].lower())
    is_granted = not isinstance(giver, ForeignClass) or form[f"spellprepared{row}"].strip().upper() == "P"
    spell = ForeignSpell(
        name=re.sub(r"[\[<][A-Z][\]>]", "", name),
        giver=giver,
        page=one_line(form[f"spellpage{row}"]),
        spell_level=level,
        readiness=Readiness.ALWAYS if is_granted else _readiness(level),
        uses=int(uses[1]) if uses else 0,
        per=_RESTS[uses[2]] if uses else "",
        time=f"{time[1]} {_TIMES[time[2]]}" if time else "",
        range=form[f"spellrange{row}"].partition("/")[0].strip(". "),
        components=form[f"spellcomponents{row}"],
        duration=form[f"spellduration{row}"],
        ritual="[R]" in name,
    )
    modifier, proficiency = None, character.stated.get("proficiency", 0)
    if to_hit := re.search(r"[+-]\d{1,2}", roll):
        spell.rolls = Rolls(attack="melee" if spell.range.lower() == "touch" else "ranged")
        modifier = int(to_hit[0]) - proficiency
    if (save := re.match(r"\s*([A-Za-z]{3}) (\d{1,2})", roll)) and ability_named(save[1]):
        spell.rolls = replace(spell.rolls, save=ability_named(save[1]))
        modifier = int(save[2]) - 8 - proficiency
    fitting = [name for name, score in [*character.scores.items()][3:] if (score - 10) // 2 == modifier]
    spell.ability = fitting[0] if len(fitting) == 1 and not isinstance(giver, ForeignClass) else ""
    return spell


def _read_gear(form: SheetFields, character: ForeignCharacter) -> None:
    attuned = {gist(form[f"attunedname{n}"]) for n in form.numbered("attunedname")}
    rows: dict[str, tuple[str, str]] = {}
    for n in filter(lambda n: form[f"wpnname{n}"], ["", *form.numbered("wpnname")]):
        name, number = form[f"wpnname{n}"], n or "1"
        character.attacks.append(attack_from(name, form[f"wpn{number}atkbonus"], form[f"wpn{number}damage"]))
        rows.setdefault(gist(name), (form[f"wpn{number}damage"], form[f"wpnnotes{number}"]))
    for n in form.numbered("eqname"):
        name, quantity = form[f"eqname{n}"], max(1, number_in(form[f"eqqty{n}"]) or 1)
        weight = re.match(r"\d{1,6}(\.\d+)?", form[f"eqweight{n}"].strip().replace(",", ""))
        item = ForeignItem(name=name, quantity=quantity, weight=float(weight[0]) / quantity if weight else 0)
        item.attuned = item.needs_attunement = item.magic = gist(name) in attuned
        item.weapon = weapon_from(*rows[gist(name)]) if gist(name) in rows else None
        character.items.append(item)
    for spell in character.spells:
        if gist(spell.name) in rows and (weapon := weapon_from(*rows[gist(spell.name)])):
            spell.rolls = replace(spell.rolls, damage=weapon.damage, damage_type=weapon.damage_type)
    character.coins = {coin: number_in(form[coin]) or 0 for coin in ("cp", "sp", "ep", "gp", "pp")}


def _read_details(form: SheetFields, character: ForeignCharacter) -> None:
    character.player, character.portrait = form["playername"], form.portrait
    character.looks = {
        name.capitalize(): form[name] for name in ("gender", "age", "height", "weight", "eyes", "hair", "skin")
    }
    character.looks[""] = form["appearance"]
    character.personality = {label: form[box] for box, label in _TRAITS.items()}
    allies = re.sub(r"={2,} *(\w[\w ]{0,40}?) *={2,}\s*", r"\1: ", form["alliesorganizations"]).removeprefix("Allies: ")
    character.notes |= {"Backstory": form["backstory"], "Allies": allies}
    character.notes |= {"Notes": joined([form[f"additionalnotes{n}"] for n in form.numbered("additionalnotes")])}
    character.notes |= {"Defenses": form["defenses"], "Saves": form["savemodifiers"]}


def _readiness(level: int) -> Readiness:
    """A cantrip is always ready, and the sheet does not say which other spells are."""
    return Readiness.UNSAID if level else Readiness.PREPARED
