"""An ancestry or a background, from its text alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nimblebuilder.booktext.benefits import other_speeds, training_in
from nimblebuilder.booktext.columns import ClassColumn
from nimblebuilder.booktext.features import feature_entry
from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.lines import TextLine, paragraphs
from nimblebuilder.booktext.numbers import ABILITY, abilities_in, count_of
from nimblebuilder.booktext.outline import ASIDE, Outline, OutlineSection
from nimblebuilder.booktext.outline import outline as outline_of
from nimblebuilder.booktext.scope import is_conditional
from nimblebuilder.booktext.summary import opening
from nimblebuilder.entries import grants
from nimblebuilder.entries.batch import MAX_TEXT, ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.ids import id_from, short_hash
from nimblebuilder.entries.rules import (
    AS_PROFICIENCY,
    ChooseDraft,
    GrantDraft,
    ModifyDraft,
    RuleDraft,
    ShowDraft,
    one_of,
)
from nimblebuilder.entries.words import words
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Stat, Tag
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

_NOT_A_FEATURE = re.compile(
    r"age|alignment|creature type|hit points|proficiencies|quick build|suggested characteristics|subraces?"
    r"|size modifier|height|weight.*|features|suggested .*|optional rule.*|roleplaying .*|building an? .*"
    r"|.* (?:traits|features|names|table)|table.*|as a .* character|becoming an? .*|creating an? .*",
    re.I,
)
_OFFER = re.compile(r"(?i)\b(?:choose|gain|learn|pick) (one|two|three) (?:of the following|(?:\w+ ){0,2}options?\b)")


def started(kind: Kind, outline: Outline) -> ParsedEntry:
    entry = EntryDraft(kind, outline.name, description=outline.text[:MAX_TEXT])
    if outline.intro and not re.search(r"the following|these special traits", outline.intro[:120]):
        entry.summary = opening(outline.intro)
    return ParsedEntry(entry)


def add_feature(
    read: ParsedEntry, section: OutlineSection, level: int, batch: ImportBatch, columns: Sequence[ClassColumn] = ()
) -> None:
    """What stands under it is a choice, if its text offers one. Else each part that has a rule is a feature too."""
    if not (section.text or section.options) or _NOT_A_FEATURE.fullmatch(section.name):
        return
    section = _with_its_options(section)
    text = without_its_level(section.text)
    feature = feature_entry(section.name, text, batch, columns)
    read.features.append((level, feature.entry))
    options = [option for option in section.options if option.text and option.depth != ASIDE]
    if len(options) > 1 and (offer := _OFFER.search(text)):
        ids = [_add_option(read, option, batch) for option in options]
        feature.entry.rules.append(ChooseDraft("option", section.name, [one_of(ids)], count_of(offer[1])))
        feature.unread += ["the options that later levels add"] if re.search(r"another|additional", text) else []
    elif section.options:
        kept = [*section.options]
        for option in options:
            part = feature_entry(option.name, option.text, batch, columns)
            if part.entry.rules and not re.search(r"(?i)\bchoose|\bchoice|\boptions?\b", text):
                read.features.append((max(level, option.level), part.entry))
                feature.unread += part.unread
                kept.remove(option)
            elif part.entry.rules or part.unread:
                feature.unread.append(option.name)
        feature.entry.description = "\n".join([text, *(f"{each.name}. {each.text}" for each in kept)])[:MAX_TEXT]
    read.unread += [f"{section.name}: {line}" for line in feature.unread]


def without_its_level(text: str) -> str:
    """A book may open a feature with a line such as "3rd-level Fighter feature"."""
    return re.sub(r"(?i)^\d+\w\w[- ]level .{0,70}? feature\s", "", text)


def _with_its_options(section: OutlineSection) -> OutlineSection:
    """Options may be paragraphs with names in bold. A lower heading belongs to the option above it."""
    starts = [place for place, line in enumerate(section.lines) if line.lead]
    if len(starts) > 1 and not section.options and _OFFER.search(paragraphs(section.lines[: starts[0]])):
        parts = outline_of([TextLine("", 0), *section.lines[starts[0] :]], run_in=True).sections
        return replace(section, lines=section.lines[: starts[0]], options=parts)
    options: list[OutlineSection] = []
    for option in section.options:
        if options and options[-1].depth < option.depth < ASIDE:
            options[-1] = replace(options[-1], lines=[*options[-1].lines, *option.lines])
        else:
            options.append(option)
    return replace(section, options=options)


def _add_option(read: ParsedEntry, section: OutlineSection, batch: ImportBatch) -> str:
    option = feature_entry(section.name, section.text, batch)
    option.entry.id = id_from(f"{read.entry.name} {section.name} {short_hash(read.entry.kind)}")
    read.unread += [f"{section.name}: {line}" for line in option.unread]
    return batch.add_helper(option.entry)


def _named_in(text: str, known: BuiltInIndex, kind: Kind) -> list[Entry]:
    return [e for e in known.catalog.of_kind(kind) if re.search(rf"\b{re.escape(e.name)}\b", text, re.I)]


def _number_in(text: str) -> int:
    return count_of(found[1]) if (found := re.search(r"(?i)\b(one|two|three|four|[1-9])\b", text)) else 1


def languages_in(text: str, known: BuiltInIndex, owner: str) -> Iterator[RuleDraft]:
    """Those that the first sentence names, and its choice of more."""
    first = text.partition(". ")[0]
    if spoken := [entry.id for entry in _named_in(first, known, Kind.LANGUAGE)]:
        yield GrantDraft(spoken)
    if re.search(r"(?i)your choice|any|other language", first):
        yield ChooseDraft("language", f"{owner} language", [Kind.LANGUAGE], _number_in(first), step="skills")


def _increases(text: str, known: BuiltInIndex) -> Iterator[RuleDraft]:
    if every := re.search(r"(?i)your ability scores each increase by (\d)", text):
        yield from (grants.increase(ability, int(every[1])) for ability in dict.fromkeys(known.abilities.values()))
    names = rf"(?:{ABILITY})(?: scores?)?(?:,? (?:and )?(?:your )?(?:{ABILITY})(?: scores?)?){{0,5}}"
    for named, way, points in re.findall(rf"(?i)({names}) (?:each |both )?(in|de)creases? by (\d)", text):
        for name in re.findall(rf"(?i){ABILITY}", named):
            yield grants.increase(known.abilities[name.lower()], int(points) * (1 if way.lower() == "in" else -1))
    yield from free_increases(text)


def free_increases(text: str) -> Iterator[RuleDraft]:
    """The choice in a sentence such as "two other ability scores of your choice increase by 1"."""
    if free := re.search(
        r"(?i)(one|two|three) (?:\w+ )?ability scores? of your choice (?:each )?increases? by 1", text
    ):
        count = count_of(free[1])
        yield ChooseDraft("increase", "Ability to raise", ["ability-increase"], count, step="abilities", distinct=True)


def _chosen_increases(text: str, batch: ImportBatch) -> Iterator[RuleDraft]:
    """For "one ability score of your choice increases by 2"."""
    if found := re.search(r"(?i)one (?:\w+ )?ability score (?:of your choice )?increases by ([23])", text):
        abilities = [*dict.fromkeys(batch.known.abilities.values())]
        yield grants.choose_increase(batch, "large-increase", abilities, int(found[1]))


def ancestry_entry(outline: Outline, batch: ImportBatch) -> ParsedEntry:
    """Scores, size, speed and languages become rules. Every other section becomes a feature."""
    read, known = started(Kind.ANCESTRY, outline), batch.known
    stated, rules = dict(outline.labelled), read.entry.rules
    for section in outline.sections:
        if (word := fold(section.name).partition("-")[0].removesuffix("s")) in ("ability", "size", "speed", "language"):
            stated.setdefault(word, section.text)
        else:
            add_feature(read, section, 1, batch)
    rules += _increases(stated.get("ability", ""), known)
    rules += _chosen_increases(stated.get("ability", ""), batch)
    if len(re.findall(r"creases? by", stated.get("ability", ""))) > len(rules) or (stated.get("ability") and not rules):
        read.unread.append(f"Ability scores: {stated['ability'][:200]}")
    rules += languages_in(stated.get("language", ""), known, outline.name)
    for sentence in sentences(stated.get("speed", "")):
        if not is_conditional(sentence):
            rules += [rule for benefit in other_speeds(sentence) for rule in benefit.rules]
    if sizes := re.findall(r"\b(Tiny|Small|Medium|Large|(?<=size is )\w+)\b", stated.get("size", "")):
        rules.append(ShowDraft("senses", "Size", sizes[0].capitalize()))
    if feet := re.search(r"(\d{1,3}) ?f", stated.get("speed", "")):
        rules.append(ModifyDraft(Stat.SPEED, base=int(feet[1])))
    return read


def skills_in(text: str, known: BuiltInIndex, owner: str) -> Iterator[RuleDraft]:
    ids = [entry.id for entry in _named_in(text.replace("Animal, ", "Animal "), known, Kind.SKILL)]
    if re.search(r"(?i)choose|your choice", text):
        options = [Kind.SKILL, one_of(ids)] if ids else [Kind.SKILL.value]
        yield ChooseDraft("skills", f"{owner} skills", options, _number_in(text), step="skills")
    elif ids:
        yield GrantDraft(ids)


def add_training(read: ParsedEntry, label: str, text: str, known: BuiltInIndex) -> None:
    """From a list such as "All armor, shields" or "Simple and Martial weapons"."""
    text = re.sub(r"(?i)all armor", "light, medium, heavy", re.sub(r"(?i)(?<!vehicles )\([^()]*\)", "", text))
    text = re.sub(r"(?i)\ball (?=simple|martial)", "", text)
    ids, unread = [], []
    for name in filter(None, (part.strip(" .") for part in re.split(r"(?:,? and |, )(?!\w+\))", text))):
        groups = [tag for word, tag in words().tool_groups.items() if word in name.lower()]
        if groups and not known.catalog.get(fold(name)):
            options, count = [one_of(groups), f"!{Tag.MAGIC}"], _number_in(name)
            read.entry.rules.append(ChooseDraft(groups[0], "Tools", options, count, AS_PROFICIENCY, step="skills"))
        elif found := known.training(f"{name} {label}") or known.training(name):
            ids.append(found.id)
        elif rules := training_in(name, known):
            read.entry.rules += rules
        elif name.lower() != "none":
            unread.append(name)
    if ids:
        read.entry.rules.append(GrantDraft(ids, AS_PROFICIENCY))
    if unread:
        read.unread.append(f"{label.capitalize()}: {', '.join(unread)}")


def equipment_in(outline: Outline) -> list[str]:
    section = next((section for section in outline.sections if fold(section.name) == "equipment"), None)
    lines = (
        re.split(r"(?: [•-] | (?=\(a\)))+", "".join(f" {line.text}" for line in section.lines))[1:] if section else []
    )
    return lines or list(filter(None, [outline.labelled.get("equipment")]))


def background_entry(outline: Outline, batch: ImportBatch) -> ParsedEntry:
    """A background's entry: skills, tools, languages, equipment, and its feature or its feat."""
    read, known, stated = started(Kind.BACKGROUND, outline), batch.known, outline.labelled
    rules = read.entry.rules
    rules += skills_in(stated.get("skill", ""), known, outline.name)
    add_training(read, "tools", stated.get("tool", ""), known)
    rules += languages_in(stated.get("language", ""), known, outline.name)
    rules += kit(batch, outline.name, equipment_in(outline))
    choices = grants.background_increases(batch, with_feat="feat" not in stated)
    if choices and len(three := abilities_in(stated.get("ability", ""), known)) == 3:
        for place, start in enumerate(("origin", "raise")):
            among = one_of([*(f"{start}-{ability}" for ability in three), "placed-freely"])
            choices[place] = replace(choices[place], options=[*choices[place].options, among])
    rules += choices
    if name := re.sub(r" ?\(see .*", "", stated.get("feat", "")):
        if feat := known.find(name, Kind.TALENT):
            rules.append(GrantDraft([feat.id]))
        else:
            read.unread.append(f"Feat: {name}")
    for section in outline.sections:
        if fold(section.name) != "equipment":
            add_feature(read, section, 1, batch)
    return read
