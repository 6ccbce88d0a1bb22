"""An ancestry, background, class, subclass or feature, from its text alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import shorten

from nimblebuilder.exchange.content import classes, grants, prose
from nimblebuilder.exchange.content.feats import abilities_in, rules_in_text, training
from nimblebuilder.exchange.content.harvest import MAX_TEXT, Harvest
from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.outline import Outline, Section
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, opening, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Kind, Local, Mode
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

_NOT_A_FEATURE = re.compile(
    r"age|alignment|creature type|hit points|proficiencies|quick build|suggested characteristics|subraces?"
    r"|.* (?:traits|features|names|table)|table.*|as a .* character|becoming an? .*|creating an? .*",
    re.I,
)
_AT_A_LEVEL = re.compile(r"(?i)\b(?:at|reach) (?:\d{1,2}(?:st|nd|rd|th) level|(?:\w+ )?level \d)")
_WAYS = {"climb": "climb_speed", "swim": "swim_speed", "fly": "fly_speed", "burrow": "burrow_speed"}


@dataclass
class Read:
    """`features` are the entries that it gives, each from a level. `unread` is what stays as text."""

    data: Json
    features: list[tuple[int, Json]] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def give(self, *rules: Json) -> None:
        self.data["rules"] = [*self.data.get("rules", ()), *rules]


def _body(text: str) -> Iterator[Json]:
    """Senses, speeds and resistances that always hold."""
    for sentence in sentences(text):
        if re.search(
            r"(?i)\b(?:while|until|for \d+ (?:minute|hour)|during|when you|as an? (?:bonus )?action)\b", sentence
        ):
            continue
        sense = re.search(r"(?i)(darkvision|blindsight|tremorsense|truesight)[\w ]{0,30}? (\d+) f", sentence)
        dark = re.search(r"(?i)see in dim light within (\d+) f", sentence)
        if sense or dark:
            stat, feet = (sense[1].lower(), sense[2]) if sense else ("darkvision", dark and dark[1])
            yield {"modify": {"stat": stat, "base": int(feet or 0)}}
        for way, feet in re.findall(rf"(?i)({'|'.join(_WAYS)})\w* speed (?:of |is )?(\d+|equal to your)", sentence):
            yield {"modify": {"stat": _WAYS[way.lower()], "base": int(feet) if feet.isdecimal() else "speed"}}
        resisted = re.search(
            r"(?i)you (?:also )?(?:have|gain) resistance (?:to|against) ([\w ,]+) damage[.,]", sentence
        )
        if types := [
            Family.RESISTS.of(kind) for kind in words().damage_types if resisted and kind in resisted[1].lower()
        ]:
            yield {"grant": {"entries": types}}


def _spells(text: str, limit: prose.Uses | None, known: Known) -> Iterator[Json]:
    """Cantrips that it knows, and spells that it casts so many times a rest."""
    abilities = prose.casting_ability(text, known)
    how: Json = {"ability": abilities[0]} if len(abilities) == 1 else {}
    for sentence in sentences(text):
        level = re.search(r"(?i)reach (?:character )?(?:level )?(\d{1,2})", sentence)
        for name in re.findall(r"(?i)\b(?:know|learn|cast) the ([\w'’/ ]{3,40}?) (?:cantrip|spell)", sentence):
            spell = known.find(name, Kind.SPELL)
            if spell and (limit or not spell.spell.level):
                free = {"uses": limit.count, "per": limit.per, "note": "without a slot"} if limit else {}
                grant = {"entries": [spell.id], **how, **(free if spell.spell.level else {})}
                yield {**({"level": int(level[1])} if level else {}), "grant": grant}


def feature_entry(name: str, text: str, harvest: Harvest) -> Read:
    """What changes at a later level is not read, as it would be taken for how the feature starts."""
    known, (first, *rest) = harvest.known, sentences(text) or [""]
    later = [sentence for sentence in rest if _AT_A_LEVEL.search(sentence) and "cast" not in sentence]
    now = "\n".join(sentence for sentence in (first, *rest) if sentence not in later)
    rules, unread, _ = rules_in_text(now, harvest)
    spells = list(_spells(now, prose.uses(now, known), known))
    has_free_casts = any("uses" in rule["grant"] for rule in spells)
    rules += [rule for rule in prose.feature_rules(now, known) if not (has_free_casts and "resource" in rule)]
    rules += [*spells, *prose.natural_weapon(now), *([] if prose.takes(now) else _body(now))]
    unread += [f'"{shorten(sentence, 160, placeholder="…")}"' for sentence in later]
    if not spells and (name.endswith(("Spells", "Spell List")) or re.search(r"(?i)you can cast the", text)):
        unread.append("its spells")
    data = {"kind": Kind.TALENT.value, "name": name, "summary": short_line(as_template(text))}
    return Read({**data, "description": text[:MAX_TEXT], "rules": rules}, unread=unread)


def _start(kind: Kind, outline: Outline) -> Read:
    says_nothing = not outline.intro or re.search(r"the following|these special traits", outline.intro[:120])
    data = {"kind": kind.value, "name": outline.name, "summary": "" if says_nothing else opening(outline.intro)}
    return Read({**data, "description": outline.text[:MAX_TEXT]})


def _add_feature(read: Read, section: Section, level: int, harvest: Harvest) -> None:
    if section.text and not _NOT_A_FEATURE.fullmatch(section.name):
        feature = feature_entry(section.name, section.text, harvest)
        if section.options:
            whole = [section.text, *(f"{option.name}. {option.text}" for option in section.options)]
            feature.data["description"] = "\n".join(whole)[:MAX_TEXT]
            feature.unread.append(", ".join(option.name for option in section.options))
        read.features.append((level, feature.data))
        read.unread += [f"{section.name}: {line}" for line in feature.unread]


def _named_in(text: str, known: Known, kind: Kind) -> list[Entry]:
    return [e for e in known.catalog.of_kind(kind) if re.search(rf"\b{re.escape(e.name)}\b", text, re.I)]


def _number_in(text: str) -> int:
    return prose.count_of(found[1]) if (found := re.search(r"(?i)\b(one|two|three|four|[1-9])\b", text)) else 1


def _languages(text: str, known: Known, owner: str) -> Iterator[Json]:
    first = text.partition(". ")[0]
    if spoken := [entry.id for entry in _named_in(first, known, Kind.LANGUAGE)]:
        yield {"grant": {"entries": spoken}}
    if re.search(r"(?i)your choice|any|other language", first):
        choice = {"id": "language", "label": f"{owner} language", "from": [Kind.LANGUAGE.value], "step": "skills"}
        yield {"choose": {**choice, "count": _number_in(first)}}


def _increases(text: str, known: Known) -> Iterator[Json]:
    if every := re.search(r"(?i)your ability scores each increase by (\d)", text):
        yield from (grants.increase(ability, int(every[1])) for ability in dict.fromkeys(known.abilities.values()))
    for ability, points in re.findall(rf"({prose.ABILITY}) score increases by (\d)", text):
        yield grants.increase(known.abilities[ability.lower()], int(points))
    if free := re.search(
        r"(?i)(one|two|three) (?:\w+ )?ability scores? of your choice (?:each )?increases? by 1", text
    ):
        choice = {"id": "increase", "label": "Ability to raise", "from": ["ability-increase"], "step": "abilities"}
        yield {"choose": {**choice, "count": prose.count_of(free[1]), "distinct": True}}


def ancestry_entry(outline: Outline, harvest: Harvest) -> Read:
    read, known = _start(Kind.ANCESTRY, outline), harvest.known
    stated = dict(outline.labelled)
    for section in outline.sections:
        if (word := fold(section.name).partition("-")[0].removesuffix("s")) in ("ability", "size", "speed", "language"):
            stated.setdefault(word, section.text)
        else:
            _add_feature(read, section, 1, harvest)
    increases = list(_increases(stated.get("ability", ""), known))
    read.give(*increases, *_languages(stated.get("language", ""), known, outline.name), *_body(stated.get("speed", "")))
    if stated.get("ability") and not increases:
        read.unread.append(f"Ability scores: {stated['ability'][:200]}")
    if sizes := re.findall(r"\b(Tiny|Small|Medium|Large)\b", stated.get("size", "")):
        read.give({"show": {"in": "senses", "label": "Size", "text": sizes[0]}})
    if feet := re.search(r"(\d{1,3}) ?f", stated.get("speed", "")):
        read.give({"modify": {"stat": "speed", "base": int(feet[1])}})
    return read


def _skills(text: str, known: Known, owner: str) -> Iterator[Json]:
    ids = [entry.id for entry in _named_in(text.replace("Animal, ", "Animal "), known, Kind.SKILL)]
    if re.search(r"(?i)choose|your choice", text):
        choice = {"id": "skills", "label": f"{owner} skills", "count": _number_in(text), "step": "skills"}
        yield {"choose": {**choice, "from": [Kind.SKILL.value, *(["|".join(ids)] if ids else [])]}}
    elif ids:
        yield {"grant": {"entries": ids}}


def _add_training(read: Read, label: str, text: str, known: Known) -> None:
    """From a list such as "All armor, shields" or "Simple and Martial weapons"."""
    text = re.sub(r"(?i)all armor", "light, medium, heavy", re.sub(r"\([^()]*\)", "", text))
    ids, unread = [], []
    for name in filter(None, (part.strip(" .") for part in re.split(r",? and |, ", text))):
        found = known.training(f"{name} {label}") or known.training(name)
        if found:
            ids.append(found.id)
        elif rules := training(name, known):
            read.give(*rules)
        elif name.lower() != "none":
            unread.append(name)
    read.give(*([{"grant": {"entries": ids, "as": Mode.PROFICIENCY.value}}] if ids else []))
    read.unread += [f"{label.capitalize()}: {', '.join(unread)}"] if unread else []


def _equipment(outline: Outline) -> list[str]:
    section = next((section for section in outline.sections if fold(section.name) == "equipment"), None)
    lines = re.split(r"(?: [•-] | (?=\(a\)))+", " ".join(line.text for line in section.lines))[1:] if section else []
    return lines or list(filter(None, [outline.labelled.get("equipment")]))


def background_entry(outline: Outline, harvest: Harvest) -> Read:
    read, known, stated = _start(Kind.BACKGROUND, outline), harvest.known, outline.labelled
    read.give(*_skills(stated.get("skill", ""), known, outline.name))
    _add_training(read, "tools", stated.get("tool", ""), known)
    read.give(*_languages(stated.get("language", ""), known, outline.name))
    read.give(*grants.kit(harvest, outline.name, _equipment(outline)))
    own = grants.background_increases(harvest, with_feat="feat" not in stated)
    if own and len(three := abilities_in(stated.get("ability", ""), known)) == 3:
        for rule, start in zip(own[:2], ("origin", "raise"), strict=True):
            among = "|".join([*(f"{start}-{ability}" for ability in three), "placed-freely"])
            own[own.index(rule)] = {"choose": {**rule["choose"], "from": [*rule["choose"]["from"], among]}}
    read.give(*own)
    if name := re.sub(r" ?\(see .*", "", stated.get("feat", "")):
        feat = known.find(name, Kind.TALENT)
        read.give(*([{"grant": feat.id}] if feat else []))
        read.unread += [] if feat else [f"Feat: {name}"]
    for section in outline.sections:
        if fold(section.name) != "equipment":
            _add_feature(read, section, 1, harvest)
    return read


def _add_features(read: Read, outline: Outline, harvest: Harvest) -> None:
    """One that states no level comes at that of the one before it, unless the book numbers its features."""
    level, are_numbered = 1, any(section.stated_level for section in outline.sections)
    for section in (section for section in outline.sections if section.stated_level or not are_numbered):
        level = max(level, section.level) if read.data["kind"] == Kind.CLASS else section.level or level
        if fold(section.name) == "ability-score-improvement":
            first = re.split(r"you can increase", section.text)[0]
            levels = {level, *(int(n) for n in re.findall(r"\b(\d{1,2})(?:th|,|\.| and)", first) if 0 < int(n) <= 20)}
            read.give(classes.improvements(levels))
        elif re.search(
            r"(?i)choice grants you features|you gain an? \w+ subclass|grants you features at", section.text
        ):
            read.give(classes.choose_subclass(section.name, level))
        elif fold(section.name) != "equipment":
            _add_feature(read, section, level, harvest)
        if re.search(r"(?i)is your spellcasting ability", section.text):
            read.unread.append(f"{section.name}: its slots, and how many spells are known or prepared")


def class_entry(outline: Outline, harvest: Harvest) -> Read:
    read, known, stated = _start(Kind.CLASS, outline), harvest.known, outline.labelled
    die = re.search(r"(?i)d(4|6|8|10|12)\b", stated.get("hit", ""))
    read.data["hit_die"] = int(die[1]) if die else 8
    read.unread += [] if die else ["The hit die: none was found, so it is a d8"]
    saves = abilities_in(stated.get("saving", ""), known)
    if best := abilities_in(stated.get("primary", ""), known) or saves:
        read.data["suggest"] = classes.advice(best)
    first = [
        *([{"grant": {"entries": saves}}] if saves else []),
        *_skills(stated.get("skill", ""), known, outline.name),
    ]
    read.give(*({"when": Local.FIRST_CLASS.value, **rule} for rule in first))
    for label in ("armor", "weapons", "tools"):
        _add_training(read, label, stated.get(label.removesuffix("s"), ""), known)
    read.give(*grants.kit(harvest, outline.name, _equipment(outline), Local.FIRST_CLASS.value))
    _add_features(read, outline, harvest)
    return read


def subclass_entry(outline: Outline, harvest: Harvest) -> Read:
    read = _start(Kind.SUBCLASS, outline)
    _add_features(read, outline, harvest)
    return read
