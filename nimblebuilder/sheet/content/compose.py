"""Put a character's sheet together from the panels that its variant lists."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from nimblebuilder.builds.build import Build
from nimblebuilder.model.play import Track
from nimblebuilder.model.variant import Panel, PanelType
from nimblebuilder.model.words import Area, Family, Stat
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.problems import Severity
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.creatures import creatures_of
from nimblebuilder.rules.records import Shown
from nimblebuilder.sheet.content import as_played, holdings, panels
from nimblebuilder.sheet.content.actions import actions
from nimblebuilder.sheet.content.attacks import attacks
from nimblebuilder.sheet.content.blocks import (
    MAIN,
    SIDE,
    Blank,
    Block,
    Cell,
    Pips,
    Row,
    RowPriority,
    Sheet,
    Vital,
    Words,
    cell,
    strong,
)
from nimblebuilder.sheet.content.costs import MAX_PIPS, spent_of
from nimblebuilder.sheet.content.creatures import creatures
from nimblebuilder.sheet.content.printed import Contents
from nimblebuilder.sheet.content.spells import spells

MAX_VITALS = 10
MAX_STATUS = 16

# In the order of filling: what one panel prints, the later ones leave out.
_FILLERS: dict[PanelType, Callable[[Contents, Block, Panel], None]] = {
    PanelType.ABILITIES: panels.abilities,
    PanelType.SKILLS: panels.skills,
    PanelType.LIST: panels.shown,
    PanelType.PROFICIENCIES: panels.proficiencies,
    PanelType.BANDS: panels.bands,
    PanelType.CHECKS: panels.checks,
    PanelType.LINES: panels.lines,
    PanelType.ATTACKS: attacks,
    PanelType.ACTIONS: actions,
    PanelType.SPELLS: spells,
    PanelType.TALENTS: holdings.talents,
    PanelType.CREATURES: creatures,
    PanelType.GEAR: holdings.gear,
    PanelType.STORY: holdings.story,
    PanelType.RESOURCES: holdings.resources,
}
_USUALLY_AT_THE_SIDE = (PanelType.ABILITIES, PanelType.SKILLS, PanelType.PROFICIENCIES, PanelType.GEAR, PanelType.STORY)
_WRITTEN_IN = (
    PanelType.ATTACKS,
    PanelType.SPELLS,
    PanelType.TALENTS,
    PanelType.GEAR,
    PanelType.PROFICIENCIES,
    PanelType.STORY,
)


def compose(character: Character, blank: bool = False, hide_rules: bool = False) -> Sheet:
    character = _emptied(character) if blank else character
    build, layout, contents = character.build, character.variant.sheet, Contents(character, blank)
    hide_rules = hide_rules or build.sheet.hide_rules
    wanted = [panel for panel in layout.panels if not (hide_rules and panel.id == Area.RULES)]
    if creatures_of(character) and all(panel.type != PanelType.CREATURES for panel in wanted):
        after = max((n for n, panel in enumerate(wanted) if panel.type == PanelType.TALENTS), default=len(wanted))
        wanted.insert(after + 1, Panel(type=PanelType.CREATURES, title="Creatures", place="main"))
    blocks = [Block(panel.title, _column(panel), spare=panel.spare) for panel in wanted]
    for block, panel in sorted(zip(blocks, wanted, strict=True), key=lambda pair: [*_FILLERS].index(pair[1].type)):
        _FILLERS[PanelType.LINES if blank and panel.type in _WRITTEN_IN else panel.type](contents, block, panel)
        rows = (row for row in block.rows if row.key not in build.sheet.hidden)
        block.rows = [
            replace(row, worth=RowPriority.PINNED, folded=False) if row.key in build.sheet.pinned else row
            for row in rows
        ]
    blocks[1:1] = as_played.blocks(character)
    vitals = _vitals(contents)
    if extra := vitals[MAX_VITALS:]:
        blocks.append(Block("More numbers", SIDE, [Row((cell(v.label, strong(v.value)),), v.label) for v in extra]))
    subtitle = [] if blank else [text for _, text in character.header]
    if build.details.player:
        subtitle.append(f"played by {build.details.player}")
    return Sheet(
        character.name,
        " · ".join(filter(None, subtitle)),
        [label for label, _ in character.header],
        character.variant.name,
        vitals[:MAX_VITALS],
        [_status(contents, row) for row in character.shown if row.panel == Area.STATUS][:MAX_STATUS],
        [block for block in blocks if (block.rows or block.style == "lines") and not (blank and block.spare)],
        _footer(character, blank),
        layout.size,
        layout.accent,
        layout.airy,
        build.portrait,
    )


def _column(panel: Panel) -> int:
    return SIDE if panel.place == "side" or (panel.place == "either" and panel.type in _USUALLY_AT_THE_SIDE) else MAIN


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


def _vitals(contents: Contents) -> list[Vital]:
    vitals, character = [], contents.character
    for row in [row for row in contents.character.shown if row.panel == Area.VITALS] or _usual_vitals(
        contents.character
    ):
        count = contents.character.stats.get(row.stat)
        if row.style in ("pips", "track") and 0 < count <= 12:
            casts = spent_of(character, PoolKind.CASTS) if row.stat == character.variant.play.casts else 0
            vitals.append(Vital(row.label, str(count), row.style, count, filled=casts))
        else:
            style = "number" if row.style in ("number", "signed") else "write-in"
            now = as_played.written(character, Track.HP) if row.stat == Stat.HP else ""
            vitals.append(
                Vital(row.label, row.text or contents.number(row.stat, row.style == "signed"), style, now=now)
            )
    return vitals


def _status(contents: Contents, row: Shown) -> Cell:
    label = Words(row.label[:40], "label")
    if row.style == "hit-dice":
        spans: Cell = (label, Blank("Hit dice", 6)) if contents.blank else (label,)
        for die, count in sorted(contents.character.hit_dice.items(), reverse=True):
            spent = spent_of(contents.character, PoolKind.HIT_DICE.key(die))
            spans += (strong(f"{count}d{die}"), Pips(min(count, MAX_PIPS), f"Hit dice d{die}", spent))
        return spans
    if row.style == "pips" and row.text.isdecimal():
        return label, Pips(
            min(MAX_PIPS, int(row.text[:6])), row.label, as_played.ticked(contents.character, row.tracks)
        )
    if row.style == "write-in" and not row.stat:
        now = as_played.written(contents.character, row.tracks)
        return cell(
            label, strong(now), Blank(row.label, 2 if now else min(10, max(3.5, len(row.label) - 3))), row.text[:40]
        )
    return cell(label, row.text[:40] or contents.number(row.stat))


def _footer(character: Character, blank: bool) -> str:
    used = {character.variant.pack, *(held.entry.pack for held in character.holdings)}
    packs = [pack for pack in character.catalog.packs.values() if pack.id in used or pack.game]
    notes = [pack.footer[:200] for pack in packs if pack.footer][:6]
    if character.played:
        notes.insert(0, "As played: a filled circle is spent.")
    if character.build.overrides:
        notes.insert(0, "* Set by hand.")
    if not blank and (count := sum(problem.severity == Severity.ERROR for problem in character.problems)):
        notes.insert(0, f"Unfinished: {count} {'thing' if count == 1 else 'things'} still to settle.")
    return " ".join([*notes, "Made with Nimble Builder."])
