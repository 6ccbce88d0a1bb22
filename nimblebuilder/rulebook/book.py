"""Any entry in full, in the variant's terms, whether or not the character has it."""

from __future__ import annotations

from nimblebuilder.advice.compare import cost_text
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Grant
from nimblebuilder.model.words import SHORTENED, UNAPPLIED, Kind
from nimblebuilder.rulebook.articles import (
    SUBJECTS,
    Article,
    creature_article,
    full_text,
    spell_level,
    tells_of_higher_slots,
)
from nimblebuilder.rulebook.class_pages import by_level, proficiencies
from nimblebuilder.rules import Character
from nimblebuilder.rules.authorship import whose_rules
from nimblebuilder.rules.creatures import Creature, creatures_of
from nimblebuilder.rules.marks import is_from_outside, unapplied_of
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import Cell, Subject, Words, cell, quiet, strong
from nimblebuilder.sheet.content.costs import cost_badge
from nimblebuilder.snapshot.creatures import creature_facts
from nimblebuilder.snapshot.uses import cost_of

MAX_FEATURES = 80


def article_of(character: Character, entry: Entry, for_paper: bool = False) -> Article:
    """The article for any entry. With the character's own numbers, where they have it.

    `for_paper`, it leaves out what only leads to other articles, and how the builder applies it.
    """
    if entry.kind == Kind.CREATURE:
        own = next((each for each in creatures_of(character) if each.held.entry is entry), None)
        return creature_article(character, creature_facts(own or Creature(character, Held(entry))))
    summary = summary_of(character, entry)
    description = character.description(_told_by(character, entry))
    is_repeated = summary[:40] in entry.description and (bool(entry.book) or summary in description)  # cut from it
    pack, is_short = character.library.packs.get(entry.pack), len(description) < 2.5 * len(summary)
    if description and is_short and pack and pack.built_in and "{" not in entry.summary.replace("{damage}", ""):
        is_repeated = True
    is_repeated |= for_paper and bool(description) and summary.endswith(SHORTENED)
    lead = [] if is_repeated or not summary else [cell(strong(summary) if description else summary)]
    article = Article((entry.key,), SUBJECTS.get(entry.kind, Subject.TALENT), entry.name, _facts(character, entry))
    if entry.kind == Kind.CLASS:
        article.paragraphs = [*lead, *proficiencies(character, entry), *full_text(description)]
        article.paragraphs += [(Words("Level by level", "title"),), *by_level(character, entry)]
    else:
        article.paragraphs = [*lead, *full_text(description), *_higher_slots(entry)]
    if for_paper:
        return article
    article.paragraphs += _how_it_is_applied(character, entry)
    related = (term for term in character.glossary if term.covers and term.covers.matches(entry.tags))
    article.paragraphs += [_named(character, term, term.name) for term in related]
    article.paragraphs += _features(character, entry)
    return article


def _how_it_is_applied(character: Character, entry: Entry) -> list[Cell]:
    left = [cell(text) for text in unapplied_of(character, entry)]
    whose = whose_rules(character, entry) if is_from_outside(character, entry) else ""
    heading = [(Words(f"{UNAPPLIED} Not in your numbers", "title"),)] if left else []
    return [*heading, *left, *([cell(quiet(whose))] if whose else [])]


def _told_by(character: Character, entry: Entry) -> Entry:
    """An effect's whole rule is that of what starts it."""
    starters = (character.entry(ref, entry.pack) for ref in entry.switch.started_by if not entry.description)
    return next(filter(None, starters), entry)


def summary_of(character: Character, entry: Entry) -> str:
    if use := _own_use(character, entry):
        return use.summary
    held = character.sources(entry)
    return character.summary(held[0]) if held else character.plain_summary(entry)


def _own_use(character: Character, entry: Entry) -> Use | None:
    spells = (*character.spells, *character.unprepared) if entry.kind == Kind.SPELL else ()
    return next((use for use in spells if use.entry is entry and use.held.how.charges is None), None)


def _facts(character: Character, entry: Entry) -> str:
    """The line under an entry's name: level, cost, range, price and the like."""
    spell, gear = entry.spell, entry.gear
    use = (_own_use(character, entry) or character.as_use(entry)) if spell.takes and entry.kind == Kind.SPELL else None
    badge = use and cost_badge(cost_of(character, use))
    facts = [
        spell_level(entry),
        spell.school,
        use and (cost_text(character, use) or (badge and badge.text)),
        use and use.takes.trigger,
        entry.in_words(spell.range or "") and f"range {entry.in_words(spell.range or '')}",
        spell.save and f"{character.stats.label(spell.save)} save",
        spell.attack in ("melee", "ranged") and f"{spell.attack} attack",
        use and use.damage and f"{use.damage} {use.damage_type}".strip(),
        spell.components,
        spell.needs_concentration and "concentration",
        spell.duration,
        spell.is_ritual and "ritual",
        gear.weapon and not entry.summary and entry.in_words(f"{gear.weapon.damage or 0} damage"),
        gear.rarity,
        gear.attunement and "needs attunement",
        gear.price,
        gear.weight and f"{gear.weight:g} lb",
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def _higher_slots(entry: Entry) -> list[Cell]:
    upcast = entry.spell.upcast
    if upcast is None or tells_of_higher_slots(entry):
        return []
    return [
        cell(quiet(f"{f'Each {upcast.every} slot levels higher' if upcast.every else 'With a higher slot'}: {upcast}"))
    ]


def _named(character: Character, entry: Entry, name: str) -> Cell:
    return cell(Words(f"{name}.", "strong", leads_to=entry.key), summary_of(character, entry))


def _features(character: Character, entry: Entry) -> list[Cell]:
    """What it gives, each leading to its own rule."""
    found: dict[str, list[tuple[int, Cell]]] = {"Features": [], "Spells": [], "Creatures": []}
    titles = {Kind.TALENT: "Features", Kind.SPELL: "Spells", Kind.CREATURE: "Creatures"}
    for rule in character.catalog.rules_of(entry, Grant):
        for given in filter(None, (character.entry(ref, entry.pack) for ref in rule.entries)):
            if given.kind in titles and given.display != "hidden":
                name = f"{given.name} (level {rule.level})" if rule.level > 1 else given.name
                found[titles[given.kind]].append((rule.level, _named(character, given, name)))
    parts: list[Cell] = []
    for title, lines in found.items():
        ordered = dict.fromkeys(line for _, line in sorted(lines, key=lambda pair: pair[0]))
        parts += [(Words(title, "title"),), *[*ordered][:MAX_FEATURES]] if lines else []
    return parts
