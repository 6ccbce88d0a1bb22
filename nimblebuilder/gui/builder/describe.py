"""The rich text that describes an option. All of the entry's own text is escaped."""

from __future__ import annotations

from html import escape

from nimblebuilder.advice.compare import changes, cost_text
from nimblebuilder.gui.models.options import source, spell_level
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Grant
from nimblebuilder.model.words import OWN, Kind
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Option


def _facts(character: Character, entry: Entry, after: Character) -> str:
    use = next((use for use in (*after.spells, *after.unprepared) if use.entry is entry and use.effect.takes), None)
    facts = [
        spell_level(entry),
        entry.spell.school,
        use and cost_text(after, use),
        use.range if use else "",
        entry.spell.save and f"{character.stats.label(entry.spell.save)} save",
        use and use.damage and str(use.damage) not in use.summary and f"{use.damage} {use.damage_type}".strip(),
        entry.spell.components,
        entry.spell.needs_concentration and "concentration",
        entry.spell.duration,
        entry.spell.is_ritual and "ritual",
        entry.hit_die and f"hit die d{entry.hit_die}",
        (weapon := entry.gear.weapon) and not entry.summary and entry.in_words(f"{weapon.damage or 0} damage"),
        entry.gear.rarity,
        entry.gear.attunement and "needs attunement",
        entry.gear.price,
        entry.gear.weight and f"{entry.gear.weight:g} lb",
        source(character, entry),
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def _summary(entry: Entry, after: Character) -> str:
    """With the character's own numbers, if they would have it."""
    if use := next((use for use in (*after.spells, *after.unprepared) if use.entry is entry), None):
        return use.summary
    held = after.sources(entry)
    return after.summary(held[0]) if held else after.plain_summary(entry)


def describe(character: Character, option: Option, after: Character | None) -> str:
    """`after` is the character with the option picked; None if it is picked already."""
    entry, shown = option.entry, after or character
    parts = [f'<p style="font-size: 14pt; font-weight: 600; margin: 0">{escape(entry.name)}</p>']
    parts += [paragraph(_facts(character, entry, shown), "quiet"), paragraph(option.why_not, "bad")]
    summary = _summary(entry, shown)
    is_repeated = bool(entry.book) and summary[:40] in entry.description  # an imported line is cut from its text
    parts += map(paragraph, [*([] if is_repeated else [summary]), *entry.description.splitlines()])
    if upcast := entry.spell.upcast:
        step = f"Each {upcast.every} slot levels higher:" if upcast.every else "With a higher slot:"
        parts.append(paragraph(f"{step} {upcast}", "quiet"))
    if after and (sentences := [s for s in changes(character, after).sentences() if s != f"Gain {entry.name}"]):
        parts += [heading("What it would change"), *(paragraph(sentence) for sentence in sentences[:30])]
    is_built_in = entry.pack != OWN and character.library.packs[entry.pack].built_in
    if entry.has_rules and not (entry.book or is_built_in):  # its author need not have said it all in its text
        from nimblebuilder.authoring.inventing import effects_in_words

        effects = effects_in_words(character, entry)[:30]
        parts += [heading("Effects"), *map(paragraph, effects)] if effects else []
    features = []
    for rule in character.catalog.rules_of(entry, Grant):
        for ref in rule.entries:
            if (given := character.entry(ref, entry.pack)) and given.kind == Kind.TALENT and given.display != "hidden":
                lead = f"{given.name} (level {rule.level})." if rule.level > 1 else f"{given.name}."
                features.append((rule.level, paragraph(_summary(given, shown), lead=lead)))
    if features:
        parts += [heading("Features"), *(text for _, text in sorted(features, key=lambda feature: feature[0])[:80])]
    return "".join(parts)
