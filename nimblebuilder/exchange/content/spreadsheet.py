"""A spreadsheet of spells or items, with a row for each. The templates are in `resources/templates`."""

from __future__ import annotations

import csv
import io
import re
from collections import defaultdict

from nimblebuilder.exchange.content import prose
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.items import ArmorText, ItemText, WeaponText, bases_in_words
from nimblebuilder.exchange.content.loose import add_item, add_spell
from nimblebuilder.exchange.content.spells import SpellText
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Book
from nimblebuilder.notation.text import fold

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


class _BadCell(ValueError):
    def __init__(self, column: str, row: Row, wanted: str) -> None:
        super().__init__(f'the {column} "{row[column][:40]}" should be {wanted}')


def is_spreadsheet(text: str) -> bool:
    first = text.lstrip()[:1000].partition("\n")[0]
    return len(re.findall(r"[,;\t]", first)) > 1 and _names_columns(first)


def _column(head: str) -> str:
    return _COLUMNS.get(fold(head), fold(head))


def _names_columns(line: str) -> bool:
    return "name" in map(_column, re.split(r"[,;\t]", line[:1000]))


def read_spreadsheet(text: str, file: str, book: Book, harvest: Harvest) -> int:
    """How many rows it held."""
    lines = text.splitlines(keepends=True) or [""]
    titles = next((number for number, line in enumerate(lines[:10]) if _names_columns(line)), 0)
    text, delimiter = "".join(lines[titles:]), max(",;\t", key=lines[titles].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=False)
    try:
        heads = [*map(_column, next(reader, []))]
        rows = [(number, cells) for number, cells in enumerate(reader, titles + 2) if any(map(str.strip, cells))]
    except csv.Error as error:
        raise InputError(
            f"is not a spreadsheet that can be read ({error})", file, f"line {titles + reader.line_num}"
        ) from error
    if "name" not in heads:
        raise InputError('has no "Name" column. Its first row should name the columns, as in the template', file)
    if twice := next((head for head in heads if head and heads.count(head) > 1), ""):
        raise InputError(f'has two columns for "{twice}"', file, f"row {titles + 1}")
    for number, cells in rows:
        row: Row = defaultdict(str, zip(heads, ("\n".join(cell.strip().splitlines()) for cell in cells), strict=False))
        row["name"] = " ".join(row["name"].split())
        own_book = Book(name=row["book"]) if row["book"] else book
        try:
            if not row["name"]:
                raise ValueError("it has no name")
            if any(map(str.strip, cells[len(heads) :])):
                raise ValueError("it has more cells than there are columns; put quotes around text with commas")
            if row["level"] or row["school"]:
                add_spell(_spell(row), own_book, harvest, _stated(row, harvest))
            else:
                add_item(_item(row, harvest), own_book, harvest)
        except ValueError as error:
            harvest.faults.append(f"{file}: row {number}: {row['name'] or 'It'} is left out, as {error}")
    return len(rows)


def _yes(cell: str) -> bool:
    return fold(cell) not in ("", "no", "n", "false", "0", "none")


def _spell(row: Row) -> SpellText:
    if not (level := re.fullmatch(r"cantrip|(?:level )?(\d)(?:st|nd|rd|th)?(?:[- ]level)?", row["level"], re.I)):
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
        [fold(name) for name in re.split(r"[,;/]", row["classes"]) if fold(name)],
        _yes(row["ritual"]) or "ritual" in row["school"].lower(),
        _yes(row["concentration"]),
    )


def _stated(row: Row, harvest: Harvest) -> Json:
    """A column wins over what the text seems to say."""
    if row["damage"] and not prose.valid_dice(row["damage"]):
        raise _BadCell("damage", row, "dice, such as 3d6")
    if row["save"] and row["save"].lower() not in harvest.known.abilities:
        raise _BadCell("save", row, "an ability, such as Dexterity")
    read = prose.damage(row["text"])
    stated = {
        "damage": "" if read and read.dice == prose.valid_dice(row["damage"]) else prose.valid_dice(row["damage"]),
        "damage_type": row["damage-type"].lower(),
        "save": harvest.known.abilities.get(row["save"].lower()),
    }
    return {name: value for name, value in stated.items() if value}


def _number(row: Row, column: str) -> float:
    found = re.fullmatch(r"\+?(\d{1,6}(?:\.\d+|,\d{1,2})?)(?:/([1-9]\d?))? ?(?:lbs?\.?)?|[-–—]?", row[column], re.I)
    if not found:
        raise _BadCell(column, row, "a number")
    return float((found[1] or "0").replace(",", ".")) / int(found[2] or 1)


def _item(row: Row, harvest: Harvest) -> ItemText:
    sort, rarity = row["type"].lower(), row["rarity"] if _yes(row["rarity"]) else ""
    item = ItemText(row["name"], row["text"], rarity=rarity, magic=bool(rarity), attunement=_yes(row["attunement"]))
    item.weight, item.price = _number(row, "weight"), f"{row['price']} gp" if row["price"].isdecimal() else row["price"]
    properties = row["properties"].lower()
    if row["damage"]:
        dice, _, kind = row["damage"].partition(" ") if not prose.valid_dice(row["damage"]) else (row["damage"], "", "")
        if not prose.valid_dice(dice):
            raise _BadCell("damage", row, "dice, such as 1d8")
        reach, two_handed = re.search(r"\d+/\d+", row["range"] + properties), re.search(r"\d+d\d+", properties)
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
        item.bases = bases_in_words(made[1], made[2], harvest.known)
    return item
