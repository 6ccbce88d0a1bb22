"""A spreadsheet of spells or items, with a row for each. The templates are in `resources/templates`."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.booktext.collecting import add_item, add_spell
from nimblebuilder.booktext.dice import damage_in
from nimblebuilder.booktext.items import ArmorText, ItemText, WeaponText, bases_in_words
from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.booktext.spells import Rolls, SpellText
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.spreadsheet.tables import DELIMITERS, MAX_TITLE_ROWS, CellTable
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Book
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold, listed

Row = defaultdict[str, str]

_COLUMNS = {
    "casting-time": "time",
    "cast-time": "time",
    "takes": "time",
    "description": "text",
    "desc": "text",
    "class": "classes",
    "lists": "classes",
    "spell-level": "level",
    "spell": "name",
    "spell-name": "name",
    "item": "name",
    "item-name": "name",
    "cost": "price",
    "value": "price",
    "source": "book",
    "at-higher-levels": "higher",
    "higher-levels": "higher",
    "armor-class": "ac",
    "saving-throw": "save",
    "requires-attunement": "attunement",
}
_OF_BOTH = {"name", "text", "book", "range", "damage", "damage-type"}
_OF_SPELLS = {
    "level",
    "school",
    "classes",
    "time",
    "components",
    "duration",
    "ritual",
    "concentration",
    "higher",
    "save",
}
_OF_ITEMS = {"type", "rarity", "attunement", "price", "weight", "properties", "ac"}
_KNOWN = _OF_BOTH | _OF_SPELLS | _OF_ITEMS
_NOTHING = re.compile(r"(?i)#?n/?a|n\.a\.|none|null|[-–—]+")  # as people mark a cell that does not apply
_YES = {
    "yes",
    "y",
    "true",
    "1",
    "1.0",
    "x",
    "✓",
    "✔",
    "☑",
    "required",
    "ritual",
    "r",
    "concentration",
    "c",
    "attunement",
}
_NO = {"", "no", "n", "false", "0", "0.0", "☐", "✗", "not required"}


class _BadCell(ValueError):
    """A cell that cannot be understood. The message says why."""

    def __init__(self, column: str, row: Row, wanted: str) -> None:
        super().__init__(f'the {column} "{row[column][:40]}" should be {wanted}')


def is_spreadsheet(text: str) -> bool:
    cells = re.split(f"[{DELIMITERS}]", text.lstrip()[:1000].partition("\n")[0])
    return len(cells) > 2 and has_heads(cells)


def has_heads(cells: Sequence[str]) -> bool:
    """Whether this is the row that names the columns."""
    return "name" in map(_column, cells)


def _column(head: str) -> str:
    return _COLUMNS.get(fold(head), fold(head))


def read_table(table: CellTable, book: Book, batch: ImportBatch) -> None:
    """Add a spell or an item for each row. Whatever is written there and is not read is named in the report."""
    start = next((n for n, (_, cells) in enumerate(table.rows[:MAX_TITLE_ROWS]) if has_heads(cells)), None)
    if start is None:
        message = 'has no "Name" column. Its first row should name the columns, as in the template'
        raise InputError(message, table.source)
    head_number, heads = table.rows[start]
    columns = [_column(head) for head in heads]
    if twice := next((column for column in _KNOWN if columns.count(column) > 1), ""):
        raise InputError(f'has two columns for "{twice}"', table.source, f"row {head_number}")
    rows = [(number, cells) for number, cells in table.rows[start + 1 :] if any(map(str.strip, cells))]
    filled = {place for _, cells in rows for place, cell in enumerate(cells[: len(heads)]) if cell.strip()}
    unread = [heads[place].strip() or f"column {place + 1}" for place in sorted(filled) if columns[place] not in _KNOWN]
    if unread:
        names = listed([f'"{name[:40]}"' for name in unread[:20]])
        batch.faults.append(f"{table.source}: {names} cannot be read. Name the columns as the template does")
    for number, cells in rows:
        row = _row(columns, cells)
        try:
            if any(map(str.strip, cells[len(heads) :])):
                raise ValueError("it has more cells than there are columns; put quotes around text with commas")
            if unread and not any(row[column] for column in _KNOWN - {"name", "book"}):
                raise ValueError("only its name can be read")
            _add_row(row, book, batch)
        except ValueError as error:
            batch.faults.append(f"{table.source}: row {number}: {row['name'] or 'It'} is left out, as {error}")


def _row(columns: Sequence[str], cells: Sequence[str]) -> Row:
    row: Row = defaultdict(str)
    for column, written in zip(columns, cells, strict=False):
        is_prose = column in ("name", "text", "higher", "book")
        cell = unicodedata.normalize("NFC" if is_prose else "NFKC", written).replace("\0", "").replace("\u2044", "/")
        if column == "damage-type":
            cell = cell.strip(" .")
        if column == "name":
            row[column] = " ".join(cell.split())
        elif not _NOTHING.fullmatch(cell.strip()):
            row[column] = "\n".join(cell.strip().splitlines())
    return row


def _add_row(row: Row, book: Book, batch: ImportBatch) -> None:
    if not row["name"]:
        raise ValueError("it has no name")
    if row["book"]:
        book = Book(name=row["book"])
        batch.named_books.add(fold(book.name))
    if row["level"] or row["school"]:
        lost = _misplaced(row, _OF_ITEMS - {"type"}, "a spell") + _unknown_classes(row, batch)
        add_spell(replace(_spell(row), stated=_stated(row, batch)), book, batch, lost)
    else:
        add_item(_item(row, batch), book, batch, _misplaced(row, _OF_SPELLS, "an item, as it has no Level"))


def _misplaced(row: Row, columns: set[str], sort: str) -> list[str]:
    """What the row says in columns that mean nothing for its sort of entry."""
    said = [column for column in sorted(columns) if row[column].lower() not in _NO]
    return [f'the {column} "{row[column][:40]}" is not read for {sort}' for column in said]


def _classes(row: Row) -> list[str]:
    return [name.strip() for name in re.split(r"[,;/]", row["classes"]) if fold(name)]


def _unknown_classes(row: Row, batch: ImportBatch) -> list[str]:
    """The spell stays on such a list, as the class may come in a later import. More often it is a slip."""
    known = batch.known
    unknown = (
        name for name in _classes(row) if not (known.find(name, Kind.CLASS) or known.find_earlier(name, Kind.CLASS))
    )
    return [f'no class here is called "{name[:40]}", so check its spelling' for name in unknown]


def _is_yes(row: Row, column: str) -> bool:
    """Also for "Yes (by a wizard)" and "Requires attunement"."""
    word = re.split(r"[(,]| by ", row[column].lower(), maxsplit=1)[0].strip(" .")
    if word in _YES or word.startswith(("requires ", "by ")):
        return True
    if word in _NO:
        return False
    raise _BadCell(column, row, "Yes or No")


def _spell(row: Row) -> SpellText:
    if not (level := re.fullmatch(r"cantrip|(?:level )?(\d)(?:[.,]0+|st|nd|rd|th)?(?:[- ]level)?", row["level"], re.I)):
        raise _BadCell("level", row, "Cantrip, or a number from 0 to 9")
    return SpellText(
        row["name"],
        int(level[1] or 0),
        re.sub(r"\(.*", "", row["school"]),
        row["time"],
        row["range"],
        row["components"],
        row["duration"],
        row["text"] + (f"\nAt Higher Levels. {row['higher']}" if row["higher"] else ""),
        [fold(name) for name in _classes(row)],
        _is_yes(row, "ritual") or "ritual" in row["school"].lower(),
        _is_yes(row, "concentration"),
    )


def _stated(row: Row, batch: ImportBatch) -> Rolls:
    """A column wins over what the text seems to say."""
    if row["damage"] and not valid_dice(row["damage"]):
        raise _BadCell("damage", row, "dice, such as 3d6")
    if row["save"] and row["save"].lower() not in batch.known.abilities:
        raise _BadCell("save", row, "an ability, such as Dexterity")
    read = damage_in(row["text"])
    dice = valid_dice(row["damage"])
    return Rolls(
        damage="" if read and read.dice == dice else dice,  # a cantrip's then still grows
        damage_type=row["damage-type"].lower(),
        save=batch.known.abilities.get(row["save"].lower(), ""),
    )


def _number(row: Row, column: str) -> float:
    found = re.fullmatch(r"\+?(\d{1,6}(?:\.\d+|,\d{1,2})?)(?:/([1-9]\d?))? ?(?:lbs?\.?)?|[-–—]?", row[column], re.I)
    if not found:
        raise _BadCell(column, row, "a number")
    return float((found[1] or "0").replace(",", ".")) / int(found[2] or 1)


def _item(row: Row, batch: ImportBatch) -> ItemText:
    sort = row["type"].lower()
    rarity = "" if row["rarity"].lower() in _NO else row["rarity"]
    item = ItemText(row["name"], row["text"], rarity=rarity, magic=bool(rarity), attunement=_is_yes(row, "attunement"))
    item.weight = _number(row, "weight")
    item.price = f"{row['price']} gp" if re.fullmatch(r"[\d.,]+", row["price"]) else row["price"]
    properties = row["properties"].lower()
    if row["damage"]:
        dice, _, kind = row["damage"].partition(" ") if not valid_dice(row["damage"]) else (row["damage"], "", "")
        if not valid_dice(dice):
            raise _BadCell("damage", row, "dice, such as 1d8")
        reach = re.search(r"\d{1,5}/\d{1,5}", f"{row['range']} {properties}")
        two_handed = re.search(r"\d{1,3}d\d{1,3}", properties)
        item.weapon = WeaponText(
            dice,
            row["damage-type"] or kind,
            "martial" in sort,
            "ranged" in sort,
            reach[0] if reach else "",
            re.findall(r"[a-z-]+", properties),
            two_handed[0] if two_handed else "",
        )
    elif row["ac"]:
        if not (armor := re.search("light|medium|heavy|shield", sort)):
            raise _BadCell("type", row, "Light armor, Medium armor, Heavy armor or Shield, to go with an AC")
        item.armor = ArmorText(armor[0], int(_number(row, "ac")), noisy="stealth" in properties)
    elif made := re.fullmatch(r"(weapon|armor) \((.+)\)", sort):
        item.bases = bases_in_words(made[1], made[2], batch.known)
    return item
