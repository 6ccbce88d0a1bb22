"""The rich text that describes an option: its whole rule, and what it would change."""

from __future__ import annotations

from nimblebuilder.advice.compare import changes
from nimblebuilder.gui.models.options import source
from nimblebuilder.gui.rulebook import text
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.rulebook.book import article_of
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Option


def describe(character: Character, option: Option, after: Character | None) -> str:
    """Rich text about an option, and what picking it would change.

    `after` is the character with the option picked; None if it is picked already.
    """
    entry, shown = option.entry, after or character
    article = article_of(shown, entry)
    facts = " · ".join(filter(None, [article.about, source(character, entry)]))
    parts = [text.title(entry.name), paragraph(facts, "quiet"), paragraph(option.why_not, "bad")]
    parts.append(text.body(shown, article))
    would = [s for s in changes(character, after).sentences() if s != f"Gain {entry.name}"] if after else []
    if would and entry.kind != Kind.CREATURE:
        parts += [heading("What it would change"), *(paragraph(sentence) for sentence in would[:30])]
    is_built_in = entry.pack != OWN and character.library.packs[entry.pack].built_in
    if entry.has_rules and not (entry.book or is_built_in):  # its author need not have said it all in its text
        from nimblebuilder.authoring.inventing import effects_in_words

        effects = effects_in_words(character, entry)[:30]
        parts += [heading("Effects"), *map(paragraph, effects)] if effects else []
    return "".join(parts)
