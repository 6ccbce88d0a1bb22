"""Put a character's sheet together from the panels that its variant lists."""

from __future__ import annotations

from msgspec.structs import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.model.variant import PanelType
from nimblebuilder.model.words import SHORTENED, Area, Family, Kind, Severity, Stat
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Shown
from nimblebuilder.sheet import blocks as b
from nimblebuilder.sheet.blocks import Block, Cell, Column, Pips, Row, Sheet, Vital, Words, cell, quiet, strong
from nimblebuilder.sheet.moves import MAX_PIPS
from nimblebuilder.sheet.panels import Panels

MAX_VITALS = 10


def compose(character: Character, blank: bool = False) -> Sheet:
    character = _emptied(character) if blank else character
    build, layout = character.build, character.variant.sheet
    panels = Panels(character, blank)
    blocks = [Block(panel.title, panel.place, spare=panel.spare) for panel in layout.panels]
    for block, panel in sorted(
        zip(blocks, layout.panels, strict=True), key=lambda pair: pair[1].type == PanelType.RESOURCES
    ):
        panels.fill(block, panel)
    for block in blocks:
        rows = (row for row in block.rows if row.key not in build.sheet.hidden)
        block.rows = [
            replace(row, rank=b.PINNED, folded=False) if row.key in build.sheet.pinned else row for row in rows
        ]
    vitals = _vitals(panels)
    if extra := vitals[MAX_VITALS:]:
        blocks.append(Block("More numbers", "either", [Row((cell(v.label, strong(v.value)),), v.label) for v in extra]))
    subtitle = [] if blank else [text for _, text in character.header]
    if build.details.player:
        subtitle.append(f"played by {build.details.player}")
    return Sheet(
        character.name,
        " · ".join(filter(None, subtitle)),
        [label for label, _ in character.header],
        character.variant.name,
        vitals[:MAX_VITALS],
        _status(panels),
        [block for block in blocks if (block.rows or block.style == "lines") and not (blank and block.spare)],
        _footer(character, blank),
        layout.size,
        layout.accent,
        layout.airy,
        build.portrait,
    )


def _emptied(character: Character) -> Character:
    """A blank sheet keeps the character's variant and modules, and nothing else."""
    old = character.build
    build = Build(old.variant, old.edition, modules=old.modules, sheet=old.sheet)
    bare = resolve(build, character.library)
    blanks = {row.stat for row in bare.shown if row.style not in ("pips", "track")}
    return resolve(build, character.library, blanks | set(filter(Family.PASSIVE.member, bare.numbers)))


def _usual_vitals(character: Character) -> list[Shown]:
    """For a variant with no rule that prints any."""
    stats = dict.fromkeys([Stat.HP, *character.variant.headline])
    return [
        Shown(Area.VITALS, "Hit points", "", stat, "write-in")
        if stat == Stat.HP
        else Shown(Area.VITALS, character.stats.label(stat), "", stat)
        for stat in stats
        if stat in character.numbers
    ]


def _vitals(panels: Panels) -> list[Vital]:
    vitals = []
    for row in [row for row in panels.character.shown if row.panel == Area.VITALS] or _usual_vitals(panels.character):
        count = panels.stats.get(row.stat)
        if row.style in ("pips", "track") and 0 < count <= 12:
            vitals.append(Vital(row.label, str(count), row.style, count))
        else:
            style = "number" if row.style in ("number", "signed") else "write-in"
            vitals.append(Vital(row.label, row.text or panels.number(row.stat, row.style == "signed"), style))
    return vitals


def _status(panels: Panels) -> Cell:
    spans: Cell = ()
    for row in [row for row in panels.character.shown if row.panel == Area.STATUS][:8]:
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
    used = {character.variant.pack, *(held.entry.pack for held in character.holdings)}
    packs = [pack for pack in character.catalog.packs.values() if pack.id in used or pack.game]
    notes = [pack.footer[:200] for pack in packs if pack.footer][:6]
    entries = (*(held.entry for held in character.holdings), *(item.entry for item in character.items))
    if not blank and any(entry.summary.endswith(SHORTENED) for entry in entries):
        notes.insert(0, f"{SHORTENED} Shortened. For the full text, export with reference pages.")
    if character.build.overrides:
        notes.insert(0, "* Set by hand.")
    if not blank and (count := sum(problem.severity == Severity.ERROR for problem in character.problems)):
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
        facts = [
            level,
            entry.spell.school,
            entry.spell.components,
            "not prepared" if use in character.unprepared else "",
        ]
        words = tuple(span for span in effect if isinstance(span, Words))
        spans = (
            *badge,
            *name,
            *cell(quiet(" · ".join(filter(None, facts)))),
            *reach,
            *words,
            *cell(entry.description),
        )
        spells.append(Row((spans,), use.name))
    rulings = character.held(Kind.RULING)
    groups = {
        "Talents": [
            row(t.name, t.summary, t.entry.description, Words(t.note, "note"), quiet(t.origin))
            for t in character.talents
        ],
        "Actions": [
            row(use.name, use.summary) for use in character.actions if use.entry.kind in (Kind.VARIANT, Kind.MODULE)
        ],
        "Spells": spells,
        "Items": [
            row(item.entry.name, character.summary(item.held), item.entry.description) for item in character.items
        ],
        "Notes": [
            row(name.capitalize(), text)
            for name, text in character.build.details.as_json().items()
            if isinstance(text, str)
        ],
        "House rulings": [row(entry.name, entry.plain_summary) for entry in rulings],
    }
    return [Block(title, "main", rows, (Column(),)) for title, rows in groups.items() if rows]
