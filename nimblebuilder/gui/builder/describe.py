"""The rich text that describes an option. All of the entry's own text is escaped."""

from __future__ import annotations

from html import escape

from nimblebuilder.advice.compare import changes, cost_text
from nimblebuilder.gui.models.options import source, spell_level
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules import Character
from nimblebuilder.rules.model import Option


def _facts(character: Character, entry: Entry, after: Character) -> str:
    use = next(
        (use for use in (*after.spells, *after.unprepared) if use.entry is entry and "takes" in use.effect), None
    )
    facts = [
        spell_level(entry),
        entry.get("school"),
        use and cost_text(after, use),
        use.range if use else "",
        entry.get("components"),
        entry.get("concentration") and "concentration",
        entry.get("duration"),
        entry.get("ritual") and "ritual",
        entry.get("hit_die") and f"hit die d{entry.get('hit_die')}",
        entry.get("rarity"),
        entry.get("attunement") and "needs attunement",
        entry.get("price"),
        entry.get("weight") and f"{entry.get('weight'):g} lb",
        source(character, entry),
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def _summary(entry: Entry, after: Character) -> str:
    """With the character's own numbers, if they would have it."""
    if use := next((use for use in (*after.spells, *after.unprepared) if use.entry is entry), None):
        return use.summary
    held = after.state.by_key.get(entry.key)
    return after.summary(held[0]) if held else after.plain_summary(entry)


def describe(character: Character, option: Option, after: Character | None) -> str:
    """`after` is the character with the option picked; None if it is picked already."""
    entry, shown = option.entry, after or character
    parts = [f'<p style="font-size: 14pt; font-weight: 600; margin: 0">{escape(entry.name)}</p>']
    parts += [paragraph(_facts(character, entry, shown), "quiet"), paragraph(option.why_not, "bad")]
    parts += [paragraph(_summary(entry, shown)), paragraph(entry.get("description", ""))]
    if upcast := entry.get("upcast"):
        step = f"Each {upcast['every']} slot levels higher:" if "every" in upcast else "With a higher slot:"
        parts.append(paragraph(f"{step} {upcast.get('text') or '+' + str(upcast.get('dice', ''))}", "quiet"))
    if after and (sentences := [s for s in changes(character, after).sentences() if s != f"Gain {entry.name}"]):
        parts += [heading("What it would change"), *(paragraph(sentence) for sentence in sentences[:30])]
    features = []
    for rule in character.catalog.rules(entry):
        for ref in rule.body["entries"] if rule.type == "grant" else ():
            if (
                (given := character.state.get(ref, entry.pack))
                and given.kind == "talent"
                and given.get("display") != "hidden"
            ):
                lead = f"{given.name} (level {rule.level})." if rule.level > 1 else f"{given.name}."
                features.append((rule.level, paragraph(_summary(given, shown), lead=lead)))
    if features:
        parts += [heading("Features"), *(text for _, text in sorted(features, key=lambda feature: feature[0])[:80])]
    return "".join(parts)
