"""The panels of what a character has: talents, limited uses, gear and story."""

from __future__ import annotations

from itertools import accumulate

from msgspec.structs import replace

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose, Grant
from nimblebuilder.model.variant import Panel
from nimblebuilder.model.words import OWN, Kind, Stat, Tag
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.play.pools import COINS
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Carried
from nimblebuilder.sheet.content.blocks import (
    Blank,
    Block,
    Column,
    More,
    Row,
    RowPriority,
    Subject,
    Words,
    cell,
    note,
    strong,
)
from nimblebuilder.sheet.content.costs import tracker
from nimblebuilder.sheet.content.printed import Contents, state_of
from nimblebuilder.sheet.content.rows import entry_row

GEAR_IN_A_ROW = 24
STORY_LENGTH = 600  # characters, once trimmed
_NAME_AND_TEXT = (Column(share=0.28), Column())


def talents(contents: Contents, block: Block, _: Panel) -> None:
    """One that improves another follows it."""
    character, block.columns = contents.character, _NAME_AND_TEXT
    left = [talent for talent in character.talents if talent.entry.key not in contents.entries]
    improved = {talent: character.entry(talent.entry.improves, talent.entry.pack) for talent in left}
    position = {talent.entry: index for index, talent in enumerate(left)}
    added = {entry for use in character.attacks for entry, _ in use.additions}
    for talent in sorted(
        left, key=lambda t: (position.get(improved[t] or t.entry, position[t.entry]), position[t.entry])
    ):
        entry = talent.entry
        boxes = () if talent.folded else contents.boxes(entry, talent.name, entry.name)
        name = f"+\u00a0{talent.name}" if improved[talent] else talent.name
        is_active = boxes or entry in added
        own = [use.name.rpartition(": ")[2] for use in contents.uses if use.action and use.entry is entry]
        only_lists = bool(own) and not boxes and all(name in talent.summary for name in own)
        is_reminder = len(own) > 1 or _only_gives(character, entry)
        worth = RowPriority.ACTIVE if is_active else RowPriority.REMINDER if is_reminder else RowPriority.PASSIVE
        row = entry_row(name, talent.summary, entry.key, Subject.TALENT, worth, cell(note(talent.note), *boxes))
        block.rows.append(replace(row, name=talent.name, folded=talent.folded or (only_lists and entry.pack == OWN)))


def _only_gives(character: Character, entry: Entry) -> bool:
    """Its rules give spells, which have rows of their own, and it has no other kind."""
    rules = character.catalog.rules(entry)
    gives_spells = any(held.giver is entry for use in character.spells for held in character.sources(use.entry))
    return gives_spells and all(isinstance(rule, Grant | Choose) for rule in rules)


def resources(contents: Contents, block: Block, _: Panel) -> None:
    """Filled last, with what no other row has shown."""
    block.columns = _NAME_AND_TEXT
    block.rows = [
        Row(
            (cell(strong(resource.name)), tracker(contents.character, resource)),
            resource.name,
            resource.entry.key,
            Subject.TALENT,
        )
        for resource in contents.trackers.values()
    ]


def gear(contents: Contents, block: Block, _: Panel) -> None:
    character, block.columns = contents.character, _NAME_AND_TEXT
    printed, plain = {*character.build.sheet.hidden, *contents.entries}, []
    for item in (item for item in character.items if item.entry.key not in printed and item.entry.display != "hidden"):
        entry = item.entry
        if entry.display or not entry.summary:
            plain.append(item)
            continue
        boxes, is_magic = contents.boxes(entry), entry.has_rules or Tag.MAGIC in entry.tags
        is_usable = is_magic and not item.dormant
        worth = (
            RowPriority.PASSIVE if item.attuned or boxes else RowPriority.ITEM if is_usable else RowPriority.REMINDER
        )
        after = cell(note(f"({state})" if (state := state_of(item)) else ""), *boxes)
        row = entry_row(_counted(item), character.summary(item.held), entry.key, Subject.ITEM, worth, after)
        block.rows.append(replace(row, name=entry.name))
    block.rows.sort(key=lambda row: -row.worth)
    plain.sort(key=lambda item: (not (item.entry.gear.slot and item.equipped), Tag.MAGIC not in item.entry.tags))
    for start in range(0, len(plain), GEAR_IN_A_ROW):
        items, worth = plain[start : start + GEAR_IN_A_ROW], RowPriority.SPARE_GEAR if start else RowPriority.COMMON
        text = ", ".join(_counted(item) + (f" ({state})" if (state := state_of(item)) else "") for item in items)
        names = tuple(item.entry.name for item in items)
        block.rows.append(Row((cell(text),), "Common gear", "", Subject.ITEM, worth, lists=names))
    if coins := character.variant.coins:
        purse = ", ".join(f"{contents.number(coin)}\u00a0{coin}" for coin in coins if character.stats.get(coin))
        block.rows.insert(0, Row((cell(strong("Coins"), purse, Blank(COINS, 5)),), "Coins"))
    if weight := character.stats.get(Stat.WEIGHT):
        block.aside = f"{weight} lb"


def _counted(item: Carried) -> str:
    return item.entry.name + (f"\u00a0×{item.quantity}" if item.quantity > 1 else "")


def story(contents: Contents, block: Block, panel: Panel) -> None:
    character, block.columns = contents.character, _NAME_AND_TEXT
    wanted = [held for held in character.holdings if panel.only and panel.only.matches(held.entry.tags)]
    wanted += [held for held in character.holdings if held.choice and held.choice.rule.show is not None]
    # An invention's own words are all that there is to say what it does.
    invented = [held for held in character.holdings if held.entry.pack == OWN and held.entry.summary]
    invented = [held for held in invented if held.entry.kind not in (Kind.TALENT, Kind.SPELL, Kind.ITEM)]
    heading = " ".join(text for _, text in character.header)
    for held in sorted(dict.fromkeys(wanted + invented), key=lambda held: held.order):
        entry, label = held.entry, held.choice.rule.show if held.choice else None
        name = f"{label}: {entry.name}" if label else entry.name
        worth = RowPriority.PASSIVE if held in wanted else RowPriority.STORY
        row = entry_row(name, character.summary(held), entry.key, Subject.STORY, worth)
        block.rows.append(replace(row, short=None) if worth == RowPriority.STORY and entry.name in heading else row)
    for label, words in details_of(character).items():
        block.rows.append(_written_row(label, words))


def _written_row(label: str, words: str) -> Row:
    """The player's own lines stay lines, and are trimmed from the end."""
    name, lines = cell(strong(label)), [*filter(None, map(str.strip, words.splitlines()))]

    def make(parts: list[str], *after: More) -> Row:
        text = (Words(part, starts_line=index > 0) for index, part in enumerate(parts))
        return Row((name, (*text, *after)), label, label, Subject.STORY, RowPriority.STORY)

    kept, room = [], STORY_LENGTH
    for line in lines:
        parts = sentences(line)
        count = sum(length <= room for length in accumulate(len(part) + 1 for part in parts))
        kept += [" ".join(parts[:count])] if count else []
        if count < len(parts):
            break
        room -= max(len(line), STORY_LENGTH // 15)  # a short line takes as much height as a full one
    else:
        kept = []
    return replace(make(lines), trimmed=make(kept, More(label)) if kept else None, short=Row(((*name, More(label)),)))


def details_of(character: Character) -> dict[str, str]:
    details = character.build.details
    written = {
        "Alignment": details.alignment,
        "Looks": details.looks,
        "Personality": details.personality,
        "Ideals": details.ideals,
        "Bonds": details.bonds,
        "Flaws": details.flaws,
        "Notes": details.notes,
    }
    return {label: words for label, words in written.items() if words.strip()}
