"""An item, from the fields and the text that every format gives it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from nimblebuilder.booktext.features import read_item_use
from nimblebuilder.booktext.numbers import ABILITY, valid_dice
from nimblebuilder.booktext.summary import as_template, short_line
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import EntryDraft, ParsedEntry, RecipeDraft, WeaponDraft
from nimblebuilder.entries.grants import weapon_bonus
from nimblebuilder.entries.rules import ActionDraft, ModifyDraft, RuleDraft, has_rule, one_of, rules_of_entry
from nimblebuilder.entries.words import words
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Family, Kind, Stat, Tag, UseStat
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.text import fold

NO_LIMIT = 99
_BONUS = re.compile(r"(?:gain|have|has|grants?(?: you)?) a \+(\d) bonus to ([^.]*)", re.I)
_ONLY_SOMETIMES = re.compile(
    r"\b(?:if|against|until|when(?:ever)?|for \d+|as an? (?:\w+ )?action|and not|no armor)\b", re.I
)


@dataclass(frozen=True)
class WeaponText:
    """A weapon's row, as a book's table has it."""

    damage: str
    damage_type: str
    martial: bool
    ranged: bool
    range: str = ""
    properties: Sequence[str] = ()
    two_handed: str = ""
    mastery: str = ""


@dataclass(frozen=True)
class ArmorText:
    """What a book says of a suit of armor or a shield. `sort` is light, medium, heavy or shield."""

    sort: str
    ac: int
    strength: int = 0
    noisy: bool = False
    most_dex: int | None = None  # unless it is what is usual for its sort. It may be `NO_LIMIT`.

    @property
    def dex_limit(self) -> int:
        if self.sort in ("heavy", Tag.SHIELD):
            return 0
        if self.most_dex is not None:
            return self.most_dex
        return 2 if self.sort == "medium" else NO_LIMIT


@dataclass
class ItemText:
    """What a book says of an item.

    `bases` are the plain items that it can be made from. With `rules`, no bonus is read from the text.
    """

    name: str
    text: str = ""
    rarity: str = ""
    magic: bool = False
    attunement: bool = False
    weight: float = 0
    price: str = ""
    weapon: WeaponText | None = None
    armor: ArmorText | None = None
    bases: Sequence[Entry] = ()
    tags: list[str] = field(default_factory=list)
    rules: list[RuleDraft] = field(default_factory=list)


def in_coins(copper: float) -> str:
    """A price, in the largest coin that gives a whole number."""
    coins = ((100, "gp"), (10, "sp"), (1, "cp"))
    return next((f"{copper // worth:.0f} {coin}" for worth, coin in coins if copper and not copper % worth), "")


def plain_gear(known: BuiltInIndex) -> list[Entry]:
    """Weapons, armor and shields."""
    items = known.catalog.of_kind(Kind.ITEM)
    return [item for item in items if Tag.MAGIC not in item.tags and (item.gear.weapon or item.gear.slot)]


def bases_in_words(sort: str, which: str, known: BuiltInIndex) -> list[Entry]:
    """The plain items that a magic one can be made from.

    For a heading such as "Weapon (any sword)" or "Armor (medium or heavy, but not hide)".
    """
    gear = [item for item in plain_gear(known) if bool(item.gear.weapon) == (sort.lower() == Tag.WEAPON)]
    wanted, *unwanted = re.split(r",? (?:but not|except)", which.lower())

    def named(phrase: str) -> list[Entry]:
        if (exact := known.find(phrase, Kind.ITEM)) in gear:
            return [exact] if exact else []
        keys = [key for key in fold(phrase).split("-") if key not in ("any", "a", "weapon", "armor", "")]
        words_of = {item: " ".join(item.tags) for item in gear if Tag.SHIELD not in item.tags}
        return [item for item, has in words_of.items() if all(key in has for key in keys)]

    def all_named(text: str) -> set[Entry]:
        return {item for phrase in re.split(r",? or |, ", text) for item in named(phrase)}

    chosen = all_named(wanted).difference(*map(all_named, unwanted))
    return [item for item in gear if item in chosen]


_USED_UP = re.compile(r"(?i)(?:potion|elixir|philter|oil|(?:spell )?scroll)(?: of\b|,| ?\()")


def item_entry(item: ItemText, known: BuiltInIndex) -> ParsedEntry:
    """An item's entry, with the bonuses, charges and actions that its text plainly states."""
    entry = EntryDraft(Kind.ITEM, item.name, description=item.text, tags=[*item.tags], rules=[*item.rules])
    entry.rarity = item.rarity.lower()
    entry.attunement = item.attunement
    entry.price = item.price
    entry.weight = item.weight
    if item.magic:
        entry.tags.append(Tag.MAGIC)
    if _USED_UP.match(item.name):
        entry.tags.append(Tag.CONSUMABLE)
    if re.match(r"(?i)potion|elixir|philter", item.name):
        entry.tags.append("potion")
    unread, facts = list[str](), ""
    if item.bases:
        entry.made_from = _recipe(item.bases, known)
    elif item.weapon:
        facts = _as_weapon(entry, item.weapon, unread)
    elif item.armor:
        facts = _as_armor(entry, item.armor)
    is_weapon = bool(item.weapon or any(base.gear.weapon for base in item.bases))
    read = {} if item.rules else {part: _bonuses(part, is_weapon, known) for part in sentences(item.text)}
    entry.rules += [rule for rules in read.values() for rule in rules]
    reading = read_item_use(item.text, known, item.rules, done=[part for part, rules in read.items() if rules])
    entry.rules = [*reading.rules[: len(item.rules)], *entry.rules[len(item.rules) :]]
    entry.rules += [_its_own(rule) if is_weapon else rule for rule in reading.rules[len(item.rules) :]]
    entry.summary = short_line(as_template(item.text), facts=facts)
    if not item.magic and not has_rule(entry.rules, ActionDraft):
        entry.display = "folded"
    return ParsedEntry(entry, unread + reading.unread)


def _recipe(bases: Sequence[Entry], known: BuiltInIndex) -> RecipeDraft:
    sort = Tag.WEAPON if bases[0].gear.weapon else Tag.ARMOR
    is_any = {item for item in plain_gear(known) if sort in item.tags} == set(bases)
    usually = next((base.id for base in bases if base.id in words().usual_bases), bases[0].id)
    label = bases[0].name if len(bases) == 1 else sort.capitalize()
    return RecipeDraft([sort if is_any else one_of(base.id for base in bases)], usually, label)


def _its_own(rule: RuleDraft) -> RuleDraft:
    """What a weapon adds to a hit is for its own hits."""
    return replace(rule, applies_to=[Tag.SELF.value]) if rule.applies_to[:1] == [Tag.WEAPON] else rule


def _as_weapon(entry: EntryDraft, weapon: WeaponText, unread: list[str]) -> str:
    """Make the entry that weapon, and give the start of its line."""
    properties = [name for name in words().weapon_properties if name in weapon.properties]
    sort = "martial" if weapon.martial else "simple"
    made = entry.weapon = WeaponDraft(
        attack="ranged" if weapon.ranged else "melee",
        damage=valid_dice(weapon.damage),
        damage_type=weapon.damage_type.lower(),
        two_handed=valid_dice(weapon.two_handed),
        range=as_template(_reach(weapon)),
        note=", ".join(name for name in properties if name not in ("thrown", "versatile", "ammunition", "reach")),
    )
    if weapon.damage.strip("—- ") and not made.damage:
        unread.append(f'the damage "{weapon.damage}" is not dice')
    entry.tags += [f"{sort}-weapon", *properties]
    if weapon.mastery:
        entry.tags.append(f"mastery-{fold(weapon.mastery)}")
    details = [f"{made.damage} {as_template(made.damage_type)}".strip(), made.range, made.note]
    return f"{sort.capitalize()} {made.attack} weapon: {'; '.join(filter(None, details))}."


def _reach(weapon: WeaponText) -> str:
    if weapon.ranged:
        return f"{weapon.range} ft" if weapon.range else ""
    reach = "10 ft" if "reach" in weapon.properties else "5 ft"
    return f"{reach}, thrown {weapon.range} ft" if weapon.range else reach


def _as_armor(entry: EntryDraft, armor: ArmorText) -> str:
    """Make the entry that armor or shield, and give the start of its line."""
    entry.tags.append(Tag.NEEDS_TRAINING)
    if armor.noisy:
        entry.tags.append("noisy")
    if armor.sort == Tag.SHIELD:
        entry.slot = Tag.SHIELD
        entry.rules.append(ModifyDraft("ac", add=armor.ac))
        return f"+{armor.ac} AC."
    entry.slot = Tag.ARMOR
    entry.tags.append(f"{armor.sort}-armor")
    like = {0: "heavy", NO_LIMIT: "light"}.get(armor.dex_limit, "medium")
    worn = words().armor[like].replace("$ac", str(armor.ac)).replace("$dex", str(armor.dex_limit))
    entry.rules.append(ModifyDraft("ac", base=worn))
    if armor.strength:
        slowed = f"str_score < {armor.strength} and not ignores_armor_weight"
        entry.rules.append(ModifyDraft(Stat.SPEED, add=-10, when=slowed))
    dexterity = {"light": " + DEX", "medium": f" + DEX, at most +{armor.dex_limit}"}.get(like, "")
    return f"{armor.sort.capitalize()} armor: AC {armor.ac}{dexterity}."


def armor_of(entry: Entry) -> ArmorText | None:
    """The numbers of a plain suit of armor or shield, read back from its rules."""
    sort = next((sort for sort in words().armor if f"{sort}-armor" in entry.tags), entry.gear.slot)
    rules = [rule for rule in rules_of_entry(entry) if isinstance(rule, ModifyDraft)]
    worn = next((str(rule.base or rule.add) for rule in rules if rule.stat == Stat.AC), "")
    if not (found := re.fullmatch(r"(\d+)(?: \+ (dex)| \+ min\(dex, (\d+)\))?", worn)):
        return None
    needs = re.search(r"str_score < (\d+)", " ".join(rule.when for rule in rules))
    most_dex = NO_LIMIT if found[2] else int(found[3] or 0)
    return ArmorText(sort, int(found[1]), int(needs[1]) if needs else 0, "noisy" in entry.tags, most_dex)


def weapon_of(entry: Entry) -> WeaponText | None:
    """The row of a plain weapon, read back from its entry."""
    if not (weapon := entry.source.get("weapon")):
        return None
    far = re.search(r"\d+/\d+", weapon.get("range", ""))
    return WeaponText(
        damage=weapon.get("damage", ""),
        damage_type=weapon.get("damage_type", ""),
        martial="martial-weapon" in entry.tags,
        ranged=weapon.get("attack") == "ranged",
        range=far[0] if far else "",
        properties=[name for name in words().weapon_properties if name in entry.tags],
        two_handed=weapon.get("two_handed", ""),
        mastery=next((tag.removeprefix("mastery-") for tag in entry.tags if tag.startswith("mastery-")), ""),
    )


def based_on(item: ItemText, base: Entry) -> ItemText:
    """The item as a kind of that plain one. Numbers of its own win, and it then takes only the base's training."""
    weapon, armor = weapon_of(base), armor_of(base)
    if item.weapon and weapon:
        properties = [name for name in words().weapon_properties if name in item.weapon.properties]
        mastery = item.weapon.mastery or weapon.mastery
        item = replace(item, weapon=replace(item.weapon, properties=properties, mastery=mastery))
    if item.armor and armor:
        armor = replace(armor, most_dex=None if item.armor.dex_limit == armor.dex_limit else armor.most_dex)
    if item.weapon in (None, weapon) and item.armor in (None, armor):
        return replace(item, bases=[base], weapon=None, armor=None)
    return replace(item, tags=[*item.tags, base.id], weight=item.weight or base.gear.weight)


def _bonuses(sentence: str, is_weapon: bool, known: BuiltInIndex) -> list[RuleDraft]:
    """Those that hold whenever the item is used."""
    rules: list[RuleDraft] = []
    if "bonus to" not in sentence.lower() and "Your" not in sentence:
        return rules
    if score := re.search(rf"Your ({ABILITY})(?: score)? (?:is|changes to) (\d+) while", sentence):
        rules.append(ModifyDraft(Family.SCORE.of(known.abilities[score[1].lower()]), at_least=int(score[2])))
    if not (found := _BONUS.search(sentence)) or _ONLY_SOMETIMES.search(sentence):
        return rules
    bonus, to = int(found[1]), found[2].lower()
    if is_weapon and re.match(r"attack (?:rolls )?and damage rolls", to):
        rules += weapon_bonus(bonus)
    targets = {
        r"\bac\b|armor class": ModifyDraft("ac", add=bonus),
        r"(?:^|and |to |all )saving throws": ModifyDraft("saves", add=bonus),
        r"spell attack": ModifyDraft(UseStat.TO_HIT, add=bonus, applies_to=[Kind.SPELL]),
        r"sav(?:e|ing throw) dcs?": ModifyDraft(UseStat.DC, add=bonus, applies_to=[Kind.SPELL]),
    }
    return rules + [rule for pattern, rule in targets.items() if re.search(pattern, to)]
