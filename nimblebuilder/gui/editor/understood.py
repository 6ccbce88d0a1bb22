"""What an import made of one entry, as rich text to check against the book."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from html import escape

from nimblebuilder.entries.batch import ImportBatch, ImportedEntry
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.rules import ChooseDraft, RuleDraft, one_of
from nimblebuilder.gui.widgets import theme
from nimblebuilder.gui.widgets.richtext import heading, paragraph
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family
from nimblebuilder.notation.tags import tags_in
from nimblebuilder.packs.checking.sentences import sentence
from nimblebuilder.packs.loading.parse import entry_from
from nimblebuilder.rulebook.articles import spell_level

MAX_RULES = 40


def _facts(entry: Entry) -> dict[str, object]:
    spell, gear = entry.spell, entry.gear
    effect = gear.weapon or spell
    damage = entry.in_words(str(effect.damage or ""))
    grows = ", growing at levels 5, 11 and 17" if "cantrip_dice" in str(effect.damage) else ""
    return {
        "Level": spell_level(entry).removeprefix("Level "),
        "School": spell.school.capitalize(),
        "Classes": ", ".join(name.capitalize() for name in spell.lists),
        "Takes": str(spell.takes or "").replace("-", " "),
        "Range": entry.in_words(effect.range or ""),
        "Components": spell.components,
        "Duration": spell.duration and f"{'concentration, ' if spell.needs_concentration else ''}{spell.duration}",
        "Ritual": spell.is_ritual and "yes",
        "Attack": effect.attack,
        "Save": (effect.save or "").upper(),
        "Damage": damage and f"{damage} {effect.damage_type or ''}".strip() + grows,
        "Heals": entry.in_words(str(effect.heal or "")),
        "Higher slots": spell.upcast,
        "Hit die": entry.hit_die and f"d{entry.hit_die}",
        "Made from": gear.made_from and gear.made_from.label,
        "Rarity": gear.rarity,
        "Attunement": gear.attunement and "needed",
        "Price": gear.price,
        "Weight": gear.weight and f"{gear.weight:g} lb",
        "Armor Class": entry.block and entry.block.ac,
        "Scores": entry.block and ", ".join(f"{name.upper()} {n}" for name, n in entry.block.scores.items()),
        "Traits": entry.block and ", ".join(trait.name for trait in entry.block.traits),
        "Actions": entry.block and ", ".join(f"{a.name} {a.damage or ''}".strip() for a in entry.block.actions),
        "Needs": " ".join(need.message for need in entry.requires),
    }


def _said(rule: RuleDraft, name_of: Callable[[str], str]) -> str:
    """The editor's sentence, with names in place of ids."""
    if isinstance(rule, ChooseDraft):
        terms = [term for term in rule.options if not term.startswith("!")]
        rule = replace(rule, options=[one_of(map(name_of, tags_in(term))) for term in terms])
    when = rule.when.replace("not first_class", "multiclassing into it").replace("first_class", "starting with it")
    when = re.sub(r"(not )?has\(", lambda found: "you lack (" if found[1] else "you have (", when)
    when = re.sub(r"'([^']*)'", lambda found: name_of(found[1]), when)
    return sentence(replace(rule, when=when).as_json(), name_of, str).replace("_", " ")


def understood(made: ImportedEntry, batch: ImportBatch) -> str:
    """Rich text that shows what an import made of one entry, and what stays as text."""

    def name_of(ref: str) -> str:
        if ref in batch.made:
            return batch.made[ref].entry.name
        built_in = batch.known.catalog.get(ref)
        if built_in is None:
            return ref
        return f"{built_in.own_tags[0]} to {built_in.name}" if _is_a_defense(ref) else built_in.name

    entry = entry_from(made.stored, "imported")
    quiet = theme.colors["quiet"]
    rows = "".join(
        f'<tr><td style="color: {quiet}; padding-right: 14px">{name}</td><td>{escape(str(value))}</td></tr>'
        for name, value in _facts(entry).items()
        if value
    )
    parts = [f'<p style="font-size: 14pt; font-weight: 600; margin: 0">{escape(entry.name)}</p>']
    parts += [paragraph(entry.book, "quiet"), f"<table>{rows}</table>" if rows else ""]
    rules = [_said(rule, name_of) for rule in EntryDraft.from_json(made.stored).rules]
    for title, color, lines in (
        ("In a line", "text", [entry.plain_summary]),
        ("Stays as text", "warn", made.unread),
        ("What it does", "text", rules[:MAX_RULES]),
        ("Full text", "text", entry.description.splitlines()),
    ):
        if any(lines):
            parts += [heading(title), *(paragraph(line[:1].upper() + line[1:], color) for line in lines)]
    return "".join(parts)


def _is_a_defense(entry_id: str) -> bool:
    """Such an entry is named only by its type of damage, and its first tag says what it is."""
    return any(family.member(entry_id) for family in (Family.RESISTS, Family.IMMUNE, Family.VULNERABLE))
