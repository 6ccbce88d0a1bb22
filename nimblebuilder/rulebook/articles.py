"""Each entry in full, with this character's numbers and the variant's costs, for cards and reference pages."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import CORE_KINDS, OWN, SHORTENED, Kind, Tag
from nimblebuilder.rules import Character
from nimblebuilder.rules.creatures import Creature, creatures_of
from nimblebuilder.rules.records import Carried
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content import creatures
from nimblebuilder.sheet.content.blocks import Badge, Cell, Span, Subject, Words, cell, note, quiet, strong
from nimblebuilder.sheet.content.costs import cost_badge, tracker
from nimblebuilder.sheet.content.holdings import details_of
from nimblebuilder.sheet.content.printed import (
    dice_unsaid,
    included_in,
    key_of,
    roll_of,
    spends_of,
    state_of,
    trigger_of,
)
from nimblebuilder.sheet.content.spells import UNPREPARED, as_cast, reach_of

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
    """`about` says what sort of thing it is. A `plain` one, such as a torch, is not worth a card unasked."""

    keys: tuple[str, ...]
    subject: Subject
    name: str
    about: str = ""
    badge: Badge | None = None
    facts: Cell = ()
    paragraphs: list[Cell] = field(default_factory=list)
    plain: bool = False


def articles(character: Character) -> list[Article]:
    spells = sorted([*character.spells, *character.unprepared], key=lambda use: (use.level or 0, use.name))
    found = [_spell(character, use) for use in _once_each(spells)]
    for talent in character.talents:
        article = _entry(character, talent.entry, Subject.TALENT, talent.summary)
        article.name, article.plain = talent.name, talent.folded
        article.about = talent.origin if character.sources(talent.entry)[0].origin.kind in _ORIGINS else ""
        article.paragraphs += [cell(note(talent.note))] if talent.note else []
        found.append(article)
    found += [_item(character, item) for item in character.items if item.entry.display != "hidden"]
    found += map(creature_article, {each.key: each for each in creatures_of(character)}.values())
    written = {key for article in found for key in article.keys}
    for use in (use for use in character.uses if use.entry.key not in written):
        is_core = use.entry.kind in CORE_KINDS
        text = [cell(use.summary)] if is_core else _texts(character, use.entry, use.summary)
        keys, badge = (key_of(use),), cost_badge(character, use)
        subject = Subject.ACTION if is_core else Subject.TALENT
        found.append(Article(keys, subject, use.name, "", badge, _facts(character, use), text, is_core))
    for held in character.holdings:
        is_told = held.entry.pack == OWN or (held.choice and held.choice.rule.show is not None)
        is_told = is_told or held.entry.kind in _ORIGINS
        if is_told and held.entry.summary and held.entry.key not in written:
            written.add(held.entry.key)
            text = _texts(character, held.entry, character.summary(held))
            found.append(Article((held.entry.key,), Subject.STORY, held.entry.name, paragraphs=text, plain=True))
    for label, words in details_of(character).items():
        found.append(
            Article(
                (label,),
                Subject.STORY,
                label,
                paragraphs=[cell(line.strip()) for line in words.splitlines() if line.strip()],
                plain=True,
            )
        )
    return [article for article in found if not {*article.keys} & {*character.build.sheet.hidden}]


def _once_each(spells: list[Use]) -> list[Use]:
    """A spell that an item casts too is told once, as the character's own."""
    own = {use.entry for use in spells if use.held.how.charges is None}
    return [use for use in spells if use.held.how.charges is None or use.entry not in own]


def creature_article(creature: Creature) -> Article:
    body, entry = creature.as_printed, creature.held.entry
    text = [*creatures.numbers(body), *creatures.details(body), *full_text(body.description(entry))]
    about, facts = creatures.about_of(creature), creatures.vitals(creature)
    return Article((creature.key,), Subject.CREATURE, creature.name, about, None, facts, [*filter(None, text)])


def term_article(character: Character, term: Entry) -> Article:
    text = full_text(character.description(term)) or [cell(character.plain_summary(term))]
    return Article((term.key,), Subject.TERM, term.name, paragraphs=text)


def full_text(description: str) -> list[Cell]:
    """A line such as "Higher slots: …" has its lead set apart."""
    lines = [line.strip() for line in description.splitlines() if line.strip()]
    rows = (_ROW_OF_A_LIST.fullmatch(line) if place else None for place, line in enumerate(lines))
    return [cell(Words(row[1], "lead"), row[2]) if row else cell(line) for line, row in zip(lines, rows, strict=True)]


def as_plain_text(article: Article) -> str:
    def words(span: Span) -> str:
        return span.text if isinstance(span, Words) else f"({span.text})" if isinstance(span, Badge) else ""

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


def _facts(character: Character, use: Use) -> Cell:
    return cell(
        quiet(reach_of(use)),
        *trigger_of(use),
        *spends_of(use),
        strong(f"{roll} save." if (roll := roll_of(character, use)) and use.effect.save else roll and f"{roll}."),
        f"{use.strikes} attacks." if use.strikes > 1 and Tag.WEAPON in use.tags else "",
        *dice_unsaid(use, "" if use.entry.description else use.summary),
        note(included_in(use)),
    )


def _boxes(character: Character, entry: Entry) -> Cell:
    return tuple(
        span
        for resource in character.resources
        if resource.entry.key == entry.key
        for span in tracker(character, resource)
    )


def _other_uses(character: Character, entry: Entry, own: Use | None) -> list[Cell]:
    uses = (
        use
        for use in character.uses
        if use.action and use is not own and entry.key in (use.entry.key, use.belongs_to.key)
    )
    return [
        cell(
            cost_badge(character, use),
            strong(use.name),
            *_facts(character, use),
            use.summary if use.action and use.action.summary else "",
        )
        for use in uses
    ]


def _entry(character: Character, entry: Entry, subject: Subject, summary: str) -> Article:
    own = next((use for use in character.uses if use.entry.key == entry.key and use.written_name == entry.name), None)
    article = Article((entry.key,), subject, entry.name, paragraphs=_texts(character, entry, summary))
    if own:
        article.badge, article.facts = cost_badge(character, own), _facts(character, own)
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


def _spell(character: Character, known: Use) -> Article:
    entry, spell, is_ready = known.entry, known.entry.spell, known not in character.unprepared
    use, summary, higher = as_cast(character, known)
    about = [
        "" if spell.level is None else f"Level {spell.level}" if spell.level else "Cantrip",
        f"cast at {use.level}" if use.level != spell.level else "",
        spell.school,
        "reaction" if Tag.REACTION in use.tags else "",
        "concentration" if spell.needs_concentration else "",
        "ritual" if spell.is_ritual else "",
        spell.components,
        "" if is_ready else "not prepared",
    ]
    text = _texts(character, entry, summary) + _other_uses(character, entry, None)
    higher = "" if higher.startswith("↑") and tells_of_higher_slots(entry) else higher
    text += [last] if (last := cell(quiet(higher), note("; ".join(use.notes)))) else []
    return Article(
        (entry.key,) if is_ready else (entry.key, UNPREPARED),
        Subject.SPELL,
        use.name,
        " · ".join(filter(None, about)),
        cost_badge(character, use),
        _facts(character, use) + _boxes(character, entry),
        text,
    )
