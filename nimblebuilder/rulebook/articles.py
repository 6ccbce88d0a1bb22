"""Each entry in full, with this character's numbers and the variant's costs, for cards and reference pages."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import CORE_KINDS, OWN, SHORTENED, Kind, Tag
from nimblebuilder.play.pools import uses_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import creatures_of
from nimblebuilder.rules.records import Carried, Talent
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content import creatures
from nimblebuilder.sheet.content.blocks import Badge, Cell, Span, Subject, Words, cell, note, quiet, strong
from nimblebuilder.sheet.content.costs import cost_badge, limited_uses
from nimblebuilder.sheet.content.spells import UNPREPARED, higher_slots_of
from nimblebuilder.sheet.content.story import details_of
from nimblebuilder.sheet.content.use_words import (
    dice_unsaid,
    included_in,
    key_of,
    range_and_duration,
    roll_of,
    spends_of,
    trigger_of,
)
from nimblebuilder.snapshot.creatures import CreatureFacts, creature_facts
from nimblebuilder.snapshot.holdings import state_of
from nimblebuilder.snapshot.spells import spell_facts
from nimblebuilder.snapshot.trackers import pool_tracker
from nimblebuilder.snapshot.uses import UseFacts, use_facts

SUBJECTS = {
    Kind.SPELL: Subject.SPELL,
    Kind.ITEM: Subject.ITEM,
    Kind.CONDITION: Subject.TERM,
    Kind.TERM: Subject.TERM,
    Kind.RULING: Subject.TERM,
}
_ROW_OF_A_LIST = re.compile(r"([^.:]{1,32}:) (.+)")
_ORIGINS = (Kind.ANCESTRY, Kind.BACKGROUND, Kind.CLASS, Kind.SUBCLASS)


@dataclass
class Article:
    """One entry's whole rule, for a card, a reference page or the screen.

    `about` says what sort of thing it is. A `plain` one, such as a torch, is not worth a card unasked.
    """

    keys: tuple[str, ...]
    subject: Subject
    name: str
    about: str = ""
    badge: Badge | None = None
    facts: Cell = ()
    paragraphs: list[Cell] = field(default_factory=list)
    plain: bool = False


def articles(character: Character) -> list[Article]:
    """One for each thing that the character has, but for those that the player hid."""
    spells = sorted([*character.spells, *character.unprepared], key=lambda use: (use.level or 0, use.name))
    found = [_spell(character, use) for use in _once_each(spells)]
    found += [_talent(character, talent) for talent in character.talents]
    found += [_item(character, item) for item in character.items if item.entry.display != "hidden"]
    each_creature = {each.key: each for each in creatures_of(character)}.values()
    found += [creature_article(character, creature_facts(each)) for each in each_creature]
    written = {key for article in found for key in article.keys}
    found += [_use(character, use_facts(character, use)) for use in character.uses if use.entry.key not in written]
    found += _story(character, written)
    return [article for article in found if not {*article.keys} & {*character.build.sheet.hidden}]


def _talent(character: Character, talent: Talent) -> Article:
    article = _entry(character, talent.entry, Subject.TALENT, talent.summary)
    article.name, article.plain = talent.name, talent.folded
    if character.sources(talent.entry)[0].origin.kind in _ORIGINS:
        article.about = talent.origin
    if talent.note:
        article.paragraphs.append(cell(note(talent.note)))
    return article


def _use(character: Character, use: UseFacts) -> Article:
    """An action whose entry has no article, such as one that the variant gives everyone."""
    is_core = use.entry.kind in CORE_KINDS
    text = [cell(use.summary)] if is_core else _texts(character, use.entry, use.summary)
    subject = Subject.ACTION if is_core else Subject.TALENT
    return Article((key_of(use),), subject, use.name, "", cost_badge(use.cost), _facts(use), text, is_core)


def _story(character: Character, written: set[str]) -> list[Article]:
    """Origins, picks and inventions that are not `written` yet, and then the player's own words."""
    found: dict[str, Article] = {}
    for held in character.holdings:
        entry, is_shown_pick = held.entry, held.choice and held.choice.rule.show is not None
        if (
            entry.summary
            and entry.key not in written
            and (entry.pack == OWN or is_shown_pick or entry.kind in _ORIGINS)
        ):
            text = _texts(character, entry, character.summary(held))
            found.setdefault(entry.key, Article((entry.key,), Subject.STORY, entry.name, paragraphs=text, plain=True))
    for key, label, words in details_of(character.build.details):
        lines = [cell(line.strip()) for line in words.splitlines() if line.strip()]
        found[key] = Article((key,), Subject.STORY, label, paragraphs=lines, plain=True)
    return [*found.values()]


def _once_each(spells: list[Use]) -> list[Use]:
    """A spell that an item casts too is told once, as the character's own."""
    own = {use.entry for use in spells if use.held.how.charges is None}
    return [use for use in spells if use.held.how.charges is None or use.entry not in own]


def creature_article(character: Character, creature: CreatureFacts) -> Article:
    """A creature's article. Its whole stat block, and then its description."""
    body, entry = creature.as_played, creature.entry
    text = [*creatures.numbers(body), *creatures.details(body), *full_text(character.description(entry))]
    about, facts = creatures.about_of(creature), creatures.vitals(creature)
    return Article((entry.key,), Subject.CREATURE, entry.name, about, None, facts, [*filter(None, text)])


def term_article(character: Character, term: Entry) -> Article:
    text = full_text(character.description(term)) or [cell(character.plain_summary(term))]
    return Article((term.key,), Subject.TERM, term.name, paragraphs=text)


def full_text(description: str) -> list[Cell]:
    """A line such as "Higher slots: …" has its lead set apart, and so has a table's row."""
    lines = [_without_bars(line.strip()) for line in description.splitlines() if line.strip()]
    rows = (_ROW_OF_A_LIST.fullmatch(line) if place else None for place, line in enumerate(lines))
    return [cell(Words(row[1], "lead"), row[2]) if row else cell(line) for line, row in zip(lines, rows, strict=True)]


def _without_bars(line: str) -> str:
    cells = [*filter(None, map(str.strip, line.split("|")))] if " | " in line else []
    return f"{cells[0]}: {' · '.join(cells[1:])}" if cells[1:] else line


def as_plain_text(article: Article) -> str:
    def words(span: Span) -> str:
        if isinstance(span, Badge):
            return f"({span.text})"
        return span.text if isinstance(span, Words) else ""

    lines = (" ".join(filter(None, map(words, spans))) for spans in (article.facts, *article.paragraphs))
    return "\n".join(filter(None, [article.about, *lines])).replace("\u00a0", " ")


def _texts(character: Character, entry: Entry, summary: str) -> list[Cell]:
    """A built-in description stands alone. The summary joins it if it works out a number, or is the player's."""
    description, pack = character.description(entry), character.library.packs.get(entry.pack)
    has_numbers = "{" in entry.summary.replace("{damage}", "").replace("{heal}", "")
    if description and pack and pack.built_in and not (has_numbers or entry.key in character.build.sheet.lines):
        return full_text(description)
    return _paragraphs(summary, description)


def _words(text: str) -> set[str]:
    return {*re.findall(r"\w{4,}|\d\w*", text.lower())}


def _paragraphs(summary: str, description: str) -> list[Cell]:
    """A summary that is only cut from the description is left out, unless it works out a number."""
    own, _, added = summary.partition(SHORTENED)
    new = _words(own) - _words(description)
    repeats = description and len(new) <= len(_words(own)) / 4 and not any(word[0].isdigit() for word in new)
    lead = added.strip() if repeats else own + added
    rest = full_text(description)
    return [cell(strong(lead) if rest else lead), *rest] if lead else rest


def _facts(use: UseFacts) -> Cell:
    """The line under an article's name."""
    roll = roll_of(use)
    if roll:
        roll += " save." if use.save else "."
    return cell(
        quiet(range_and_duration(use)),
        *trigger_of(use),
        *spends_of(use),
        strong(roll),
        f"{use.strikes} attacks." if use.strikes > 1 and Tag.WEAPON in use.tags else "",
        *dice_unsaid(use, "" if use.entry.description else use.summary),
        note(included_in(use)),
    )


def _boxes(character: Character, entry: Entry) -> Cell:
    return tuple(
        span
        for resource in character.resources
        if resource.entry.key == entry.key
        for span in limited_uses(pool_tracker(character, uses_of(resource)))
    )


def _other_uses(character: Character, entry: Entry, own: Use | None) -> list[Cell]:
    """A line for each of the entry's actions, but for the one that the article is headed with."""
    lines = []
    for use in character.uses:
        if use.action and use is not own and entry.key in (use.entry.key, use.belongs_to.key):
            facts = use_facts(character, use)
            words = use.summary if use.action.summary else ""
            lines.append(cell(cost_badge(facts.cost), strong(use.name), *_facts(facts), words))
    return lines


def _entry(character: Character, entry: Entry, subject: Subject, summary: str) -> Article:
    own = next((use for use in character.uses if use.entry.key == entry.key and use.written_name == entry.name), None)
    article = Article((entry.key,), subject, entry.name, paragraphs=_texts(character, entry, summary))
    if own:
        facts = use_facts(character, own)
        article.badge, article.facts = cost_badge(facts.cost), _facts(facts)
        is_said = own.summary.lower().strip(".") in summary.lower()
        article.paragraphs += [] if is_said else [cell(own.summary)]
    article.facts += _boxes(character, entry)
    article.paragraphs += _other_uses(character, entry, own)
    return article


def tells_of_higher_slots(spell: Entry) -> bool:
    return bool(re.search(r"(?i)higher[- ](?:slot|level)", spell.description))


def _item(character: Character, item: Carried) -> Article:
    entry = item.entry
    article = _entry(character, entry, Subject.ITEM, character.summary(item.held))
    count = f"{item.quantity} carried" if item.quantity > 1 else ""
    article.about = " · ".join(filter(None, [entry.gear.rarity.capitalize(), state_of(item), count]))
    article.plain = Tag.MAGIC not in entry.tags and bool(entry.display or not article.paragraphs)
    return article


def spell_level(entry: Entry) -> str:
    """A spell's level. In words; empty in a game whose spells have none."""
    level = entry.spell.level
    if level is None:
        return ""
    return f"Level {level}" if level else "Cantrip"


def _spell(character: Character, known: Use) -> Article:
    entry, spell, is_ready = known.entry, known.entry.spell, known not in character.unprepared
    facts = spell_facts(character, known, use_facts(character, known))
    use = facts.as_cast
    about = [
        spell_level(entry),
        f"cast at {use.level}" if use.level != spell.level else "",
        spell.school,
        "reaction" if Tag.REACTION in use.tags else "",
        "concentration" if spell.needs_concentration else "",
        "ritual" if spell.is_ritual else "",
        spell.components,
        "" if is_ready else "not prepared",
    ]
    text = _texts(character, entry, use.summary) + _other_uses(character, entry, None)
    higher = "" if tells_of_higher_slots(entry) and not facts.pool else higher_slots_of(facts)
    text += [last] if (last := cell(quiet(higher), note("; ".join(use.notes)))) else []
    return Article(
        (entry.key,) if is_ready else (entry.key, UNPREPARED),
        Subject.SPELL,
        use.name,
        " · ".join(filter(None, about)),
        cost_badge(use.cost),
        _facts(use) + _boxes(character, entry),
        text,
    )
