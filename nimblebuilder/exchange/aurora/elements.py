"""Read a file's elements. Ids, types and stats' names are put in lower case."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import StrEnum
from xml.etree.ElementTree import Element as Node

from nimblebuilder.exchange.foreign.xml import parse_xml
from nimblebuilder.files import InputError

_BLOCKS = {"p", "li", "tr", "div", "br", "table", "ul", "ol", "center", "h1", "h2", "h3", "h4", "h5", "h6"}


class ElementType(StrEnum):
    """Those that are more than a feature."""

    CLASS = "class"
    SUBCLASS = "archetype"
    RACE = "race"
    SUBRACE = "sub race"
    RACE_VARIANT = "race variant"
    BACKGROUND = "background"
    FEAT = "feat"
    SPELL = "spell"
    ITEM = "item"
    MAGIC_ITEM = "magic item"
    WEAPON = "weapon"
    ARMOR = "armor"
    LANGUAGE = "language"
    PROFICIENCY = "proficiency"
    INCREASE = "ability score improvement"
    FLAG = "grants"
    SOURCE = "source"
    LIST = "list"
    COMPANION = "companion"
    INFORMATION = "information"


ITEMS = (ElementType.ITEM, ElementType.MAGIC_ITEM, ElementType.WEAPON, ElementType.ARMOR)
RACE_PARTS = (ElementType.SUBRACE, ElementType.RACE_VARIANT)


@dataclass(frozen=True, kw_only=True)
class XmlRule:
    """What a `<grant>`, a `<select>` and a `<stat>` have in common."""

    level: int = 0
    requirements: str = ""
    type: str = ""
    casting: str = ""
    prepared: bool = False


@dataclass(frozen=True, kw_only=True)
class XmlGrant(XmlRule):
    """A `<grant>`, which gives the element with that id."""

    id: str


@dataclass(frozen=True, kw_only=True)
class XmlSelect(XmlRule):
    """A `<select>`, which asks the player to pick.

    `items` are the lines of a table to pick from, such as a background's ideals.
    """

    name: str
    supports: str
    number: int
    optional: bool
    swap: bool
    items: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class XmlStat(XmlRule):
    """The value of one that is `inline` is words."""

    name: str
    value: str
    bonus: str
    inline: bool
    maximum: str


@dataclass(frozen=True)
class XmlCasting:
    """A `<spellcasting>`: its ability, its list, and how spells are prepared."""

    name: str
    ability: str
    prepares: bool
    swap: bool
    extends: bool
    spell_list: str
    knows_list: bool
    added: tuple[str, ...]


@dataclass(frozen=True)
class SheetText:
    """The short text that a `<sheet>` has from some level on."""

    level: int
    text: str
    usage: str
    action: str


@dataclass(eq=False)
class Element:
    """One `<element>`: a class, a feature, a spell, an item or anything else.

    `setters` holds each setter's text by its name, and its attributes as "name.attribute".
    """

    id: str
    name: str
    type: str
    source: str
    text: str = ""
    requirements: str = ""
    prerequisite: str = ""
    supports: list[str] = field(default_factory=list)
    setters: dict[str, str] = field(default_factory=dict)
    rules: list[XmlRule] = field(default_factory=list)
    castings: list[XmlCasting] = field(default_factory=list)
    shown: bool = True
    sheet_name: str = ""
    sheet: list[SheetText] = field(default_factory=list)
    multiclass: Element | None = None

    def setter(self, name: str) -> str:
        return self.setters.get(name, "")

    def says(self, name: str) -> bool:
        return self.setter(name).lower() == "true"

    @property
    def grants(self) -> list[XmlGrant]:
        return [rule for rule in self.rules if isinstance(rule, XmlGrant)]

    @property
    def selects(self) -> list[XmlSelect]:
        return [rule for rule in self.rules if isinstance(rule, XmlSelect)]

    @property
    def stats(self) -> list[XmlStat]:
        return [rule for rule in self.rules if isinstance(rule, XmlStat)]

    @property
    def plain_name(self) -> str:
        return re.sub(r"^(?:Level \d+|Feature): ", "", self.name)


@dataclass
class ElementFile:
    """The elements of one XML file. `appended` add to elements of the same id."""

    elements: list[Element] = field(default_factory=list)
    appended: list[Element] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def read_elements(text: str, name: str) -> ElementFile | None:
    """The elements of one file. None for XML of another sort."""
    root = parse_xml(text, name)
    if root.tag != "elements":
        return None
    file = ElementFile()
    for number, node in enumerate(root.findall("element"), 1):
        try:
            if missing := [needed for needed in ("name", "type", "id") if not node.get(needed)]:
                raise ValueError(f"has no {missing[0]}")
            file.elements.append(_element(node))
        except ValueError as error:
            file.faults.append(str(InputError(str(error), name, node.get("name", "")[:80] or f"element {number}")))
    for node in root.findall("append"):
        try:
            file.appended.append(_element(node))
        except ValueError as error:
            file.faults.append(str(InputError(str(error), name, f"the addition to {node.get('id', '')[:80]}")))
    return file


def _words(node: Node | None) -> str:
    return "" if node is None else " ".join("".join(node.itertext()).split())


def _lower(node: Node, attribute: str) -> str:
    return node.get(attribute, "").lower()


def _number(node: Node, attribute: str, default: int) -> int:
    text = node.get(attribute) or str(default)
    if not re.fullmatch(r"[0-9]{1,2}", text):
        raise ValueError(f'the {attribute} "{text[:20]}" is not a number up to 99')
    return int(text)


def _element(node: Node) -> Element:
    element = Element(_lower(node, "id"), node.get("name", ""), _lower(node, "type"), node.get("source", ""))
    if (description := node.find("description")) is not None:
        lines = (" ".join(line.split()).strip("| ") for line in _flowed(description).split("\0"))
        element.text = "\n".join(line for line in lines if line.strip("• "))
    element.requirements = _words(node.find("requirements"))
    element.prerequisite = _words(node.find("prerequisite"))
    supports = (word.strip().lower() for part in node.findall("supports") for word in _words(part).split(","))
    element.supports = [word for word in supports if word]
    for setter in (*node.findall("setters/set"), *node.findall("setter/set")):
        name = _lower(setter, "name")
        element.setters |= {name: _words(setter), **{f"{name}.{key}": value for key, value in setter.items()}}
    element.rules = [rule for child in node.findall("rules/*") if (rule := _rule(child))]
    element.castings = [_casting(child) for child in node.findall("spellcasting")]
    if (sheet := node.find("sheet")) is not None:
        element.shown = _lower(sheet, "display") != "false"
        element.sheet_name = sheet.get("alt", "")
        usage, action = sheet.get("usage", ""), sheet.get("action", "")
        for part in sorted(sheet.findall("description"), key=lambda part: _number(part, "level", 1)):
            usage, action = part.get("usage", usage), part.get("action", action)
            text = " ".join(" ".join(part.itertext()).split())
            element.sheet.append(SheetText(_number(part, "level", 1), text, usage, action))
        element.sheet = element.sheet or [SheetText(1, "", usage, action)]
    if (multiclass := node.find("multiclass")) is not None:
        element.multiclass = _element(multiclass)
    return element


def _flowed(node: Node) -> str:
    """Its text, with a null where a line ends."""
    inside = (node.text or "") + "".join(_flowed(child) + (child.tail or "") for child in node)
    if node.tag in ("td", "th"):
        return f"{inside} | ".replace("\0", " ")
    if node.tag == "span" and "feature" in node.get("class", ""):
        return f"{inside} "
    return f"\0{'• ' if node.tag == 'li' else ''}{inside}\0" if node.tag in _BLOCKS else inside


def _rule(node: Node) -> XmlRule | None:
    """One child of `<rules>`, or None if it is of no sort that we know."""
    level = _number(node, "level", 0)
    casting = _lower(node, "spellcasting")
    prepared = _lower(node, "prepared")
    conditions = [text for text in (node.get("requirements"), node.get("equipped")) if text]
    needs = conditions[0] if len(conditions) == 1 else ",".join(f"({text})" for text in conditions)
    if node.tag == "grant":
        given, kind = _lower(node, "id") or _lower(node, "name"), _lower(node, "type")
        return XmlGrant(
            level=level, requirements=needs, id=given, type=kind, casting=casting, prepared=prepared == "true"
        )
    if node.tag == "select":
        return XmlSelect(
            level=level,
            requirements=needs,
            name=node.get("name") or node.get("type") or "Choice",
            type=_lower(node, "type"),
            supports=node.get("supports", ""),
            number=_number(node, "number", 1),
            optional=_lower(node, "optional") == "true",
            casting=casting,
            prepared=prepared == "true",
            swap=_lower(node, "allowreplace") == "true",
            items=tuple(map(_words, node.findall("item"))),
        )
    if node.tag == "stat":
        return XmlStat(
            level=level,
            requirements=needs,
            name=_lower(node, "name"),
            value=node.get("value", ""),
            bonus=_lower(node, "bonus"),
            inline=_lower(node, "inline") == "true",
            maximum=_lower(node, "max") or _lower(node, "maximum"),
        )
    return None


def _casting(node: Node) -> XmlCasting:
    spells = node.find("list")
    return XmlCasting(
        name=_lower(node, "name"),
        ability=_lower(node, "ability"),
        prepares=_lower(node, "prepare") == "true",
        swap=_lower(node, "allowreplace") == "true",
        extends=_lower(node, "extend") == "true",
        spell_list=_words(spells),
        knows_list=spells is not None and _lower(spells, "known") == "true",
        added=tuple(filter(None, map(_words, node.findall("extend")))),
    )
