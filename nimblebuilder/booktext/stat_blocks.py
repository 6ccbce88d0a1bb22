"""Creatures' stat blocks, as the books of either edition print them: plain text, Markdown, or lines from a PDF."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from nimblebuilder.booktext import companions
from nimblebuilder.booktext.creature_actions import actions_from, is_attack, with_multiattacks, without_averages
from nimblebuilder.booktext.creature_spells import casting_from
from nimblebuilder.booktext.lines import TextLine, as_name, paragraphs, plain_lines
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry, StatBlockDraft, TraitDraft
from nimblebuilder.entries.namesakes import add_by_name
from nimblebuilder.entries.rules import Quantity
from nimblebuilder.entries.words import words
from nimblebuilder.files import InputError
from nimblebuilder.model.creature import SENSES, WALK
from nimblebuilder.model.entry import Book, Entry
from nimblebuilder.model.words import OWN, Kind, Stat, Tag
from nimblebuilder.notation.text import fold
from nimblebuilder.packs.loading.pack import checked_entry
from nimblebuilder.packs.loading.parse import entry_from

MAX_FEATURES = 100
MAX_FIELD = 1000  # characters of a line such as Skills
NO_STAT_BLOCK = (
    "There is no stat block that can be read. It needs its name on a line, under that a line such as "
    '"Medium beast, unaligned", and then its Armor Class.'
)

_SIZE = "tiny|small|medium|large|huge|gargantuan"
_SORT = re.compile(rf"(?P<size>{_SIZE})(?: or \w+)? (?P<swarm>swarm of (?:{_SIZE}) )?(?P<type>[a-z]+)\b[^.]*$", re.I)
_LABEL = re.compile(
    r"(armor class|ac|hit points|hp|speed|initiative|saving throws|skills|(?:damage )?vulnerabilities"
    r"|(?:damage )?resistances|(?:damage |condition )?immunities|gear|senses|languages?|challenge(?: rating)?|cr"
    r"|proficiency bonus)\b:? ?(.*)",
    re.I,
)
_SHORT_LABELS = {"armor class": "ac", "hit points": "hp", "challenge": "cr", "challenge rating": "cr"}
_SECTIONS = {
    "traits": "",
    "actions": "action",
    "bonus actions": "bonus-action",
    "reactions": "reaction",
    "legendary actions": "legendary",
    "mythic actions": "mythic",
    "lair actions": "lair",
}
_WORD = r"(?:[A-Z][\w'’/-]*|of|the|and|or|in|to|with|from|on|a|an|for|into|by|\d+)"
_FEATURE = re.compile(rf"((?=[A-Z]){_WORD}(?: {_WORD}){{0,5}}(?: ?\([^()]{{1,120}}\))?)\. ?(?=\D|$)(.*)")
_LEGENDARY_COUNT = re.compile(r"(?i)can take ([1-9]) legendary|legendary action uses?: ([1-9])")
_USUAL_LEGENDARY_ACTIONS = 3
_SIGNED = r"[-+]\d{1,2}"


@dataclass
class _Feature:
    """One named paragraph of a block, and the section that it stands in."""

    section: str
    name: str
    lines: list[TextLine]


@dataclass
class _BlockParts:
    """A stat block, split up but not yet understood.

    `scores` is the text of the table of abilities, and `fields` the labelled lines around it.
    """

    fields: dict[str, str] = field(default_factory=dict)
    scores: str = ""
    story: str = ""
    features: list[_Feature] = field(default_factory=list)


@dataclass
class BlockText:
    """A stat block as another tool holds it, put in a book's words.

    `sort` is such as "Medium beast". `fields` are by a book's labels, and each feature is its section, name and text.
    """

    name: str
    sort: str
    scores: Sequence[int]
    fields: dict[str, str]
    features: list[tuple[str, str, str]] = field(default_factory=list)


def add_block(text: BlockText, file: str, book: Book, batch: ImportBatch) -> None:
    parts = _BlockParts(scores=" | ".join(f"{min(99, max(0, score))} (+0)" for score in text.scores))
    for label, value in text.fields.items():
        if value := " ".join(value.split())[:MAX_FIELD]:
            own = _label(TextLine(f"{label} x", 0))[0]
            parts.fields[own] = f"{parts.fields[own]}; {value}" if own in parts.fields else value
    for section, name, told in text.features:
        lines = [TextLine(line, 0, after_gap=True) for line in map(str.strip, told.splitlines()) if line]
        parts.features.append(_Feature(_SECTIONS[section], " ".join(name.split()).strip(" .:")[:200], lines))
    sort = _SORT.match(" ".join(text.sort.replace(".", "").split())[:200]) or _SORT.match("Medium creature")
    assert sort
    _add(" ".join(text.name.split())[:200], sort, parts, file, book, batch)


def _add(name: str, sort: re.Match[str], parts: _BlockParts, place: str, book: Book, batch: ImportBatch) -> None:
    """One that has the name of ours is ours if its hit points and challenge are too."""
    if not (name and re.match(r"\d", parts.fields.get("ac", "")) and "hp" in parts.fields):
        batch.faults.append(f"{place}: {name or 'A monster'} is left out, as it lacks a name, AC or hit points")
        return
    for own_name, own_parts in _each_form(name, parts):
        creature = _entry(own_name, sort, own_parts, batch)
        ours, block = batch.known.find(own_name, Kind.CREATURE) if batch.skips_built_in else None, creature.entry.block
        if ours and ours.block and block:
            if not ours.block.is_fixed or (ours.block.hp, str(ours.block.cr)) == (block.hp, block.cr):
                batch.duplicates.append(own_name)
                continue
            creature.entry.name += f" ({book.name[:80]})" * (fold(ours.name) == fold(own_name))
        add_by_name(own_name, creature.entry, creature.unread, book, batch)


def read_stat_blocks(text: str, file: str, book: Book, batch: ImportBatch) -> int:
    """How many it held."""
    if not re.search(r"(?i)\b(?:armor\s+class|ac)\b", text):
        return 0
    found = list(_blocks(plain_lines(text.replace("−", "-"), keep_numbers=True)))
    for title, sort, body in found:
        parts = _parts(body)
        parts.story = _story(parts)
        _add(as_name(title.text)[:200], sort, parts, f"{file}: line {title.number}", book, batch)
    return len(found)


def _each_form(name: str, parts: _BlockParts) -> Iterator[tuple[str, _BlockParts]]:
    """A summons that comes in several forms is a creature for each."""
    is_summoned = companions.follows_an_owner(parts.fields["hp"])
    forms = companions.forms_in(" ".join([*parts.fields.values(), *(each.name for each in parts.features)]))
    if not (is_summoned and forms):
        yield name, parts
        return
    for form in [form for form in forms if f"({form})" in name] or forms:
        fields = {label: companions.in_form(value, form) for label, value in parts.fields.items()}
        named = ((each, companions.in_form(each.name, form)) for each in parts.features)
        features = [replace(each, name=own) for each, own in named if own or not each.name]
        yield name if f"({form})" in name else f"{name} ({form})", replace(parts, fields=fields, features=features)


def creatures_in(text: str, file: str, edition: str) -> list[Entry]:
    """The creatures of some stat blocks, to be used at once and kept in no pack."""
    batch = ImportBatch(BuiltInIndex(edition), skips_built_in=False)
    read_stat_blocks(text, file, Book(name=""), batch)
    if batch.faults or not batch.made:
        raise InputError("\n".join(batch.faults[:10]) or f"{file}: {NO_STAT_BLOCK}")
    found = []
    for made in batch.made.values():
        data, faults = checked_entry(made.entry.as_json())
        if faults:
            raise InputError(f"{file}: {made.entry.name} cannot be read: {faults[0]}")
        found.append(entry_from(data, OWN))
    return found


def _blocks(lines: list[TextLine]) -> Iterator[tuple[TextLine, re.Match[str], list[TextLine]]]:
    """Each has a name, a line such as "Medium beast, unaligned", and soon after that its Armor Class."""
    starts = [
        (at, sort)
        for at, line in enumerate(lines)
        if at
        and (sort := _SORT.match(line.text[:200]))
        and any(_label(near)[0] == "ac" for near in lines[at + 1 : at + 4])
    ]
    for (at, sort), end in zip(starts, [*(at - 1 for at, _ in starts[1:]), len(lines)], strict=False):
        body = lines[at + 1 : end]
        other = (n for n, line in enumerate(body) if line.heading and line.text.lower() not in _SECTIONS)
        yield lines[at - 1], sort, body[: next(other, len(body))]


def _label(line: TextLine) -> tuple[str, str]:
    found = _LABEL.match(line.text.removeprefix("- ").removeprefix("• "))
    if not found or found[2].startswith("."):
        return "", ""
    label = found[1].lower()
    return _SHORT_LABELS.get(label, label.removeprefix("damage ").removeprefix("condition ")), found[2]


def _parts(body: list[TextLine]) -> _BlockParts:
    parts, section, label = _BlockParts(), None, ""
    for before, line in zip([None, *body], body, strict=False):
        text = line.text
        new_label, value = _label(line) if section is None else ("", "")
        feature = _FEATURE.match(text) if before is None or line.after_gap or not _runs_on(before) else None
        if text.lower().strip(" .:") in _SECTIONS:
            section = _SECTIONS[text.lower().strip(" .:")]
            parts.features.append(_Feature(section, "", []))
        elif new_label:
            label = new_label
            parts.fields[label] = (f"{parts.fields[label]}; {value}" if label in parts.fields else value)[:MAX_FIELD]
        elif section is None and _is_of_scores(text):
            parts.scores, label = f"{parts.scores} {text}"[:MAX_FIELD], ""
        elif feature and (section is not None or "cr" in parts.fields or (parts.scores and line.after_gap)):
            section = section or ""
            parts.features.append(_Feature(section, feature[1], [TextLine(feature[2] or " ", line.number)]))
        elif parts.features:
            parts.features[-1].lines += [] if text.isdecimal() else [line]
        elif label:
            parts.fields[label] = f"{parts.fields[label]} {text}".strip()[:MAX_FIELD]
    return parts


def _runs_on(line: TextLine) -> bool:
    """A PDF has broken its sentence. Labelled lines, headings and lists of spells end without a full stop."""
    return line.text[-1] not in ".)" and not (_label(line)[0] or line.text.lower() in _SECTIONS or ": " in line.text)


def _is_of_scores(text: str) -> bool:
    return not re.sub(r"(?i)\b(?:str|dex|con|int|wis|cha|mod|save|score|ability)\b|[\d\s|()+–:-]", "", text)


def _entry(name: str, sort: re.Match[str], parts: _BlockParts, batch: ImportBatch) -> ParsedEntry:
    """A creature's entry from the parts of its block."""
    fields = parts.fields
    scores, saves = _scores(parts.scores, batch.known.catalog.of_kind(Kind.ABILITY))
    hp = re.match(r"(\d+)(?: ?\((\d+d[\d +-]+)\))?", fields["hp"])
    cr = re.match(r"1/[248]|\d{1,2}", fields.get("cr", ""))
    initiative = re.search(rf"(?i)initiative:? ({_SIGNED})", f"{fields['ac']} initiative {fields.get('initiative')}")
    senses = re.findall(rf"({'|'.join(SENSES)}) (\d{{1,5}})", fields.get("senses", "").lower())
    formulas = {what: companions.number_in(fields[what]) for what in ("ac", "hp") if _varies(fields[what])}
    block = StatBlockDraft(
        size=sort["size"].lower(),
        type="swarm" if sort["swarm"] else sort["type"].lower(),
        cr=cr[0] if cr else "",
        ac=formulas.get("ac") or int(re.findall(r"\d{1,3}", f"{fields['ac']} 10")[0]),
        hp=formulas.get("hp") or (int(hp[1][:6]) if hp else 1),
        hit_dice=(hp[2] or "").replace(" ", "") if hp else "",
        initiative=int(initiative[1]) if initiative else None,
        speeds=_speeds(fields.get("speed", "")),
        hovers="hover" in fields.get("speed", "").lower(),
        scores=scores,
        saves=saves | _bonuses(fields.get("saving throws", ""), Kind.ABILITY, batch),
        skills=_bonuses(fields.get("skills", ""), Kind.SKILL, batch),
        senses={sense: int(feet) for sense, feet in senses},
        resists=_listed(fields.get("resistances", "")),
        immune=_listed(fields.get("immunities", "")),
        vulnerable=_listed(fields.get("vulnerabilities", "")),
        languages=re.sub(r"(?i)^(?:none|[-–—]+)$", "", fields.get("languages", fields.get("language", ""))),
    )
    _add_features(block, parts, batch)
    creature = ParsedEntry(EntryDraft(Kind.CREATURE, name, description=parts.story, block=block))
    names = {fold(trait.name) for trait in block.traits}
    creature.entry.tags = [tag for tag in (Tag.MAGIC_RESISTANCE, Tag.MAGIC_WEAPONS, Tag.EVASION) if tag in names]
    if not scores:
        creature.unread.append("its ability scores were not found")
    creature.unread += [f"its {what} depends on who summons it" for what, formula in formulas.items() if not formula]
    texts = " ".join([*(trait.text for trait in block.traits), *(action.text for action in block.actions)])
    if bonuses := re.findall(rf"[,;] {_SIGNED} to hit with spell attacks", texts):
        creature.entry.under = {words().no_roll_to_hit: dict.fromkeys(bonuses, "")}
    return creature


def _varies(text: str) -> bool:
    return bool(re.search(r"(?i)\blevel\b|\byour\b|\bPB\b|^\D", text))


def _scores(text: str, abilities: list[Entry]) -> tuple[dict[str, int], dict[str, int]]:
    """And the saves that are better than the bare modifier, where the table gives them."""
    rows = re.findall(rf"(?<![-+\d])(\d{{1,2}})[ |]*\(?({_SIGNED})?\)?(?:[ |]+({_SIGNED}))?", text.replace("–", "-"))
    if len(rows) < len(abilities):
        return {}, {}
    read = list(zip(abilities, rows, strict=False))
    saves = {
        ability.id: int(save)
        for ability, (_, modifier, save) in read
        if modifier and save and int(save) != int(modifier)
    }
    return {ability.id: int(score) for ability, (score, _, _) in read}, saves


def _bonuses(text: str, kind: Kind, batch: ImportBatch) -> dict[str, Quantity]:
    pattern = rf"([A-Za-z][A-Za-z ]*?) ?({_SIGNED})( ?(?:plus |\+)\(?PB(?: ?[×x] ?\d)?)?"
    bonuses: dict[str, Quantity] = {}
    for name, bonus, more in re.findall(pattern, text.replace("–", "-").replace("+ ", "+")):
        entry = batch.known.catalog.get(fold(name)) or batch.known.find(name, kind)
        if entry and entry.kind == kind:
            times = f" * {more[-1]}" if more[-1:].isdecimal() else ""
            bonuses[entry.id] = f"{int(bonus)} + {Stat.PROFICIENCY}{times}" if more else int(bonus)
    return bonuses


def _speeds(text: str) -> dict[str, int]:
    found = re.findall(r"(?:(burrow|climb|fly|swim)\w* )?(\d{1,4}) ?f", text.lower())
    return {way or WALK: int(feet) for way, feet in reversed(found)}


def _listed(text: str) -> list[str]:
    """A part such as "bludgeoning, piercing, and slashing from nonmagical attacks" stays whole."""
    parts = (part.strip(" .") for part in text.lower().split(";"))
    split = ([part] if re.search(r"\b(?:from|while|that)\b|\(", part) else part.split(",") for part in parts)
    return [name.strip().removeprefix("and ")[:300] for names in split for name in names if name.strip()]


def _as_a_list(line: TextLine) -> TextLine:
    """Lines of spells would run together."""
    is_of_spells = re.match(r"(?i)(?:• )?(?:cantrips|at will|\d\w\w level|\d/day)\b[^:]{0,20}:", line.text)
    return replace(line, text=f"; {line.text.removeprefix('• ')}") if is_of_spells else line


def _story(parts: _BlockParts) -> str:
    """What stands apart after the last attack is no part of it. It is taken from there."""
    lines = parts.features[-1].lines if parts.features else []
    apart = next((n for n, line in enumerate(lines) if n and line.after_gap and lines[n - 1].text[-1] == "."), 0)
    if not (apart and is_attack(paragraphs(lines[:apart]))):
        return ""
    parts.features[-1].lines = lines[:apart]
    return paragraphs(lines[apart:])


def _add_features(block: StatBlockDraft, parts: _BlockParts, batch: ImportBatch) -> None:
    for feature in parts.features[:MAX_FEATURES]:
        text = " ".join(paragraphs([_as_a_list(line) for line in feature.lines]).split())
        text = text.replace(" ; ", "; ").replace(":; ", ": ")
        takes = feature.section or ("action" if is_attack(text) else "")
        quick = takes if takes in ("bonus-action", "reaction") else ""
        if "spellcasting" in feature.name.lower() and (casting := casting_from(feature.name, text, quick, batch)):
            block.casting = [*block.casting[:9], casting]
        elif limit := re.match(r"(?i)legendary resistances? \(([1-9]) ?/", feature.name):
            block.legendary_resistance = int(limit[1])
        elif takes == Tag.LEGENDARY and (not feature.name or _LEGENDARY_COUNT.match(feature.name)):
            count = _LEGENDARY_COUNT.search(f"{feature.name} {text}")
            block.legendary_actions = int(count[1] or count[2]) if count else block.legendary_actions
        elif feature.name and takes in ("action", "bonus-action", "reaction", Tag.LEGENDARY):
            block.actions += actions_from(feature.name, text, takes, batch.known)
        elif feature.name and feature.section:
            block.traits.append(TraitDraft(f"{feature.name} ({feature.section})", without_averages(text)))
        elif text:
            name = feature.name or f"{feature.section.capitalize()} actions"
            block.traits.append(TraitDraft(name, without_averages(text)))
            regains = re.search(r"regains (\d{1,3}) hit points at the start", text, re.I)
            block.regenerates = int(regains[1]) if regains else block.regenerates
    if any(action.takes == Tag.LEGENDARY for action in block.actions):
        block.legendary_actions = block.legendary_actions or _USUAL_LEGENDARY_ACTIONS
    with_multiattacks(block.actions)
