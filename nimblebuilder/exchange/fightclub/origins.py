"""A compendium's races and backgrounds. Each subrace is listed as a whole race, such as "Elf (Sea)"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from nimblebuilder.booktext.collecting import give_feature
from nimblebuilder.booktext.features import feature_entry
from nimblebuilder.booktext.kits import kit
from nimblebuilder.booktext.origins import add_training, free_increases, languages_in
from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries import grants
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry
from nimblebuilder.entries.names import bare, words_in
from nimblebuilder.entries.namesakes import add_by_name
from nimblebuilder.entries.rules import AS_PROFICIENCY, ChooseDraft, GrantDraft, ModifyDraft, RuleDraft, ShowDraft
from nimblebuilder.entries.tidy import tidy_rules
from nimblebuilder.exchange.fightclub import things
from nimblebuilder.exchange.fightclub.listing import Listing
from nimblebuilder.exchange.fightclub.words import fight_club_words, has_rule_words, is_flavor
from nimblebuilder.exchange.foreign.xml import text_at
from nimblebuilder.model.words import Family, Kind, Stat
from nimblebuilder.notation.text import fold


def add_stated(read: ParsedEntry, node: Element, batch: ImportBatch) -> None:
    """Add what a feat's or a feature's own fields say, unless its text has said so."""
    rules = read.entry.rules
    changed = {rule.stat for rule in rules if isinstance(rule, ModifyDraft)}
    for rule in things.modifiers_of(node, read.unread):
        if Family.SCORE.member(rule.stat) and rule.stat not in changed:
            # "Resolute (Wisdom)" has made the choice that its text offers.
            rules[:] = [old for old in rules if not (isinstance(old, ChooseDraft) and old.step == "abilities")]
        if rule.stat not in changed:
            rules.append(rule)
    rules += _training(node, [read], read.unread, batch)


def _training(node: Element, parts: Sequence[ParsedEntry], unread: list[str], batch: ImportBatch) -> list[RuleDraft]:
    """Its skills and saves, but for those that these parts give: a skill that is given twice would be replaced."""
    rules = (rule for part in parts for rule in part.entry.rules if isinstance(rule, GrantDraft))
    given, ids = {ref for rule in rules for ref in rule.entries}, []
    for name in things.names_at(node, "proficiency"):
        if not (found := batch.known.training(name)):
            unread.append(f'proficiency with "{name[:80]}", which is in no pack')
        elif found.id not in given:
            ids.append(found.id)
    return [GrantDraft(ids, AS_PROFICIENCY)] if ids else []


def _is_ours(listing: Listing, kind: Kind, batch: ImportBatch) -> bool:
    """By all the words of its name: "Elf (High)" is ours, and "Elf (Sea)" is not."""
    if any(words_in(entry.name) == words_in(listing.name) for entry in batch.known.catalog.of_kind(kind)):
        batch.duplicates.append(listing.name)
        return True
    return False


def _add(listing: Listing, read: ParsedEntry, features: Sequence[ParsedEntry], batch: ImportBatch) -> None:
    entry = read.entry
    entry.rules += _training(listing.node, features, read.unread, batch)
    entry.rules += things.modifiers_of(listing.node, read.unread)
    for feature in features:
        entry.rules += give_feature(listing.name, feature, 1, listing.book, batch)
    shown = [feature.entry.name for feature in features if not feature.entry.display]
    entry.summary = as_template(f"{', '.join(shown)}."[:400]) if shown else ""
    entry.description = "\n".join(f"{trait.name}. {trait.text}" for trait in listing.parts("trait") if trait.text)
    entry.rules = tidy_rules(entry.rules)
    add_by_name(f"{listing.name} {entry.kind}", entry, read.unread, listing.book, batch)


def _feature(trait: Listing, batch: ImportBatch) -> ParsedEntry:
    feature = feature_entry(re.sub(r"^(?:Variant )?Feature: ", "", trait.name), trait.text, batch)
    add_stated(feature, trait.node, batch)
    if trait.name.lower().endswith("darkvision") and feature.entry.rules:
        feature.entry.display = "folded"
    return feature


def _increases(race: Listing, unread: list[str], batch: ImportBatch) -> Iterator[RuleDraft]:
    """From a list such as "Dex 2, Cha 1"."""
    for part in things.names_at(race.node, "ability"):
        found = re.fullmatch(r"([a-z]+) ?([-+]?[0-9])", part.lower())
        if found and found[1] in batch.known.abilities:
            yield grants.increase(batch.known.abilities[found[1]], int(found[2]))
        else:
            unread.append(f'the ability increase "{part[:80]}"')


def add_ancestry(race: Listing, batch: ImportBatch) -> None:
    if _is_ours(race, Kind.ANCESTRY, batch):
        return
    known, read, features = batch.known, ParsedEntry(EntryDraft(Kind.ANCESTRY, race.name)), []
    rules, chosen_at_birth = read.entry.rules, [*_increases(race, read.unread, batch)]
    for trait in race.parts("trait"):
        if fold(trait.name) in ("language", "languages", "extra-language"):
            chosen_at_birth += languages_in(trait.text, known, race.name)
        elif fold(trait.name).startswith("ability-score"):
            chosen_at_birth += (free := [*free_increases(trait.text)])
            read.unread += [f"{trait.name}: {trait.text[:200]}"] if "choice" in trait.text and not free else []
        elif fold(trait.name) == "speed" and not re.search("fly|swim|climb|burrow|armor", trait.text):
            continue
        elif not is_flavor(trait.name):
            features.append(_feature(trait, batch))
    if not known.is_newer:  # which gives these by other means
        rules += chosen_at_birth
    if speed := things.number_at(race.node, "speed"):
        rules.append(ModifyDraft(Stat.SPEED, base=speed))
    if size := fight_club_words().sizes.get(text_at(race.node, "size").lower()):
        rules.append(ShowDraft("senses", "Size", size))
    if ours := known.find(bare(race.name), Kind.ANCESTRY):
        read.entry.tags.append(grants.counts_as(ours.id))
    _add(race, read, features, batch)


def add_background(background: Listing, batch: ImportBatch) -> None:
    """Its tools, languages and equipment are traits, or labelled lines in one."""
    if _is_ours(background, Kind.BACKGROUND, batch):
        return
    read, traits = ParsedEntry(EntryDraft(Kind.BACKGROUND, background.name)), background.parts("trait")
    whole = "\n".join(f"{trait.name}: {trait.text}" for trait in traits)

    def line(label: str) -> str:
        found = re.search(rf"(?im)^(?:description: )?[•\s]*{label}: *(.*)", whole)
        return found[1] if found else ""

    add_training(read, "tools", line("tools?(?: proficienc(?:y|ies))?"), batch.known)
    read.entry.rules += languages_in(line("languages?"), batch.known, background.name)
    read.entry.rules += kit(batch, background.name, [*filter(None, [line("equipment")])])
    read.entry.rules += grants.background_increases(batch, with_feat=True)
    named = [trait for trait in traits if trait.name.startswith("Feature")]
    others = [trait for trait in traits if not is_flavor(trait.name) and has_rule_words(trait.text)]
    _add(background, read, [_feature(trait, batch) for trait in named or others], batch)
