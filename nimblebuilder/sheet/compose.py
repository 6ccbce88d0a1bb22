"""Put a character's sheet together from the panels that its variant lists."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.rules import Character, resolve
from nimblebuilder.sheet import blocks as b
from nimblebuilder.sheet.blocks import Block, Cell, Column, Pips, Row, Sheet, Vital, Words, cell, quiet, strong
from nimblebuilder.sheet.moves import MAX_PIPS
from nimblebuilder.sheet.panels import Panels

MAX_VITALS = 10
_WRITTEN_IN = ("attacks", "spells", "talents", "gear", "proficiencies", "story")


def compose(character: Character, blank: bool = False) -> Sheet:
    """A blank sheet keeps the character's variant and modules, and nothing else."""
    if blank:
        kept = {
            name: value
            for name, value in character.build.data.items()
            if name in ("format", "variant", "edition", "modules", "sheet")
        }
        character = resolve(Build(kept), character.library)
        character.stats.blanks = {row.stat for row in character.shown if row.style not in ("pips", "track")}
        character.stats.blanks |= {name for name in character.numbers if name.startswith("passive_")}
        del character.shown  # it was worded before the blanks were known
    build, layout = character.build, character.variant.get("sheet", {})
    panels = Panels(character, blank)
    specs = layout.get("panels", [])
    blocks = [Block(spec.get("title", ""), spec.get("place", "main"), spare=spec.get("spare", False)) for spec in specs]
    for block, spec in sorted(zip(blocks, specs, strict=True), key=lambda pair: pair[1]["type"] == "resources"):
        getattr(panels, "lines" if blank and spec["type"] in _WRITTEN_IN else spec["type"])(block, spec)
    hidden, pinned = (build.get("sheet", name, default=[]) for name in ("hidden", "pinned"))
    for block in blocks:
        rows = (row for row in block.rows if not row.key or row.key not in hidden)
        block.rows = [
            replace(row, rank=b.PINNED, folded=False) if row.key and row.key in pinned else row for row in rows
        ]
    vitals = _vitals(panels)
    if extra := vitals[MAX_VITALS:]:
        blocks.append(Block("More numbers", "either", [Row((cell(v.label, strong(v.value)),), v.label) for v in extra]))
    subtitle = [character.ancestry, character.background, character.classes(subclasses=True)]
    player = build.get("details", "player")
    return Sheet(
        character.name,
        " · ".join(filter(None, [*subtitle, player and f"played by {player}"])),
        character.variant.name,
        vitals[:MAX_VITALS],
        _status(panels),
        [block for block in blocks if (block.rows or block.style == "lines") and not (blank and block.spare)],
        _footer(character, blank),
        layout.get("size", 10),
        layout.get("accent", "#333333"),
        layout.get("airy", False),
        build.get("portrait", default=""),
    )


def _vitals(panels: Panels) -> list[Vital]:
    vitals = []
    for row in (row for row in panels.character.shown if row.panel == "vitals"):
        count = panels.stats.get(row.stat)
        if row.style in ("pips", "track") and 0 < count <= 12:
            vitals.append(Vital(row.label, str(count), row.style, count))
        else:
            style = "number" if row.style in ("number", "signed") else "write-in"
            vitals.append(Vital(row.label, row.text or panels.number(row.stat, row.style == "signed"), style))
    return vitals


def _status(panels: Panels) -> Cell:
    spans: Cell = ()
    for row in [row for row in panels.character.shown if row.panel == "status"][:8]:
        spans += (Words(row.label[:40], "label"),)
        if row.style == "hit-dice":
            for die, count in sorted(panels.character.hit_dice.items(), reverse=True):
                spans += (strong(f"{count}d{die}"), Pips(min(count, MAX_PIPS), f"Hit dice d{die}"))
            spans += (b.Blank("Hit dice", 8),) if panels.blank else ()
        elif row.style == "pips" and row.text.isdecimal():
            spans += (Pips(min(MAX_PIPS, int(row.text[:6])), row.label),)
        else:
            spans += cell(row.text[:40] or panels.number(row.stat))
    return spans


def _footer(character: Character, blank: bool) -> str:
    used = {character.variant.pack, *(held.entry.pack for held in character.state.held)}
    packs = [pack for pack in character.catalog.packs.values() if pack.id in used or "game" in pack.data]
    notes = [pack.data["footer"][:200] for pack in packs if "footer" in pack.data][:6]
    if character.build.get("overrides"):
        notes.insert(0, "* Set by hand.")
    if not blank and (count := sum(problem.severity == "error" for problem in character.problems)):
        notes.insert(0, f"Unfinished: {count} {'thing' if count == 1 else 'things'} still to settle.")
    return " ".join([*notes, "Made with Nimble Builder."])


def reference(character: Character) -> list[Block]:
    """Everything in full, for the pages after the first."""
    panels = Panels(character, False)

    def row(name: str, *text: b.Span | str) -> Row:
        return Row((cell(strong(f"{name}."), *text),), name)

    spells = []
    for use in sorted([*character.spells, *character.unprepared], key=lambda use: (use.level or 0, use.name)):
        entry, (badge, name, reach, effect) = use.entry, panels.spell_row(use).cells
        level = "" if use.level is None else f"level {use.level}" if use.level else "cantrip"
        facts = [level, entry.get("school"), entry.get("components"), "not prepared" * (use in character.unprepared)]
        words = tuple(span for span in effect if isinstance(span, Words))
        spans = (
            *badge,
            *name,
            *cell(quiet(" · ".join(filter(None, facts)))),
            *reach,
            *words,
            *cell(entry.get("description")),
        )
        spells.append(Row((spans,), use.name))
    rulings = character.held("ruling")
    groups = {
        "Talents": [
            row(t.name, t.summary, t.entry.get("description", ""), Words(t.note, "note"), quiet(t.origin))
            for t in character.talents
        ],
        "Actions": [row(use.name, use.summary) for use in character.actions if use.entry.kind in ("variant", "module")],
        "Spells": spells,
        "Items": [
            row(item.entry.name, character.summary(item.held), item.entry.get("description", ""))
            for item in character.items
        ],
        "Notes": [
            row(name.capitalize(), text)
            for name, text in character.build.get("details", default={}).items()
            if isinstance(text, str)
        ],
        "House rulings": [row(entry.name, entry.plain_summary) for entry in rulings],
    }
    return [Block(title, "main", rows, (Column(),)) for title, rows in groups.items() if rows]
