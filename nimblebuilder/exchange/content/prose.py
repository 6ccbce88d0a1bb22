"""Read numbers out of a rule's sentences. What is not plainly there is left unread."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.exchange.content.known import Known
from nimblebuilder.exchange.content.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.words import WEARS_NO, Tag
from nimblebuilder.notation.dice import DiceError, parse_dice
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.timing import ActionType, Period

ABILITY = "Strength|Dexterity|Constitution|Intelligence|Wisdom|Charisma"
COUNTS = {"a": 1, "an": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "four": 4, "five": 5, "six": 6}
COUNTS |= {"seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12, "twenty": 20}
NUMBER = rf"\d{{1,4}}|{'|'.join(sorted(COUNTS, key=len, reverse=True))}"

_DICE = r"\d{1,3}d\d{1,3}(?: ?\+ ?\d{1,3}(?![\dd]))?"
_PLUS_MODIFIER = r"(?P<mod> (?:\+|plus) your spellcasting ability modifier)?"
_TYPES = "|".join(words().damage_types)
_DAMAGE = [
    re.compile(
        rf"(?P<dice>{_DICE}){_PLUS_MODIFIER}\)? (?:extra )?(?:(?P<type>{_TYPES})(?:,? (?:or )?(?:{_TYPES}))* )?damage",
        re.I,
    ),
    re.compile(
        rf"(?:(?P<type>{_TYPES}) )?damage (?:of (?:the|that) \w+ \w+ )?equal to (?P<dice>{_DICE}){_PLUS_MODIFIER}", re.I
    ),
    re.compile(rf"base damage is (?P<dice>{_DICE}){_PLUS_MODIFIER}", re.I),
]
_NATURAL_DAMAGE = [
    re.compile(rf"deals? (?P<dice>1d\d+) (?:\+|plus) your Strength modifier (?P<type>{_TYPES}) damage", re.I),
    re.compile(rf"(?P<type>{_TYPES}) damage equal to (?P<dice>1d\d+) (?:\+|plus) your Strength modifier", re.I),
]
_HEALING = [
    re.compile(rf"(?:regains?|restores?) (?:a number of )?hit points equal to (?P<dice>{_DICE}){_PLUS_MODIFIER}", re.I),
    re.compile(rf"(?:regains?|restores?) (?P<dice>{_DICE}){_PLUS_MODIFIER} hit points", re.I),
]
_SAVE = re.compile(
    rf"\b(?:makes?|making|succeeds? on|fails?|attempts?) (?:an?|the|a successful) (?:DC \d+ )?({ABILITY}) sav", re.I
)
_AREA = re.compile(
    r"\b(\d{1,5})[- ]foot[- ](?:(radius)|(cone|cube|line|square|sphere|emanation)|long(?:, \d+-foot-wide)? (line))",
    re.I,
)
_ACTIONS = [
    (ActionType.BONUS, r"\b(?:as|use|take|using) (?:a|your) bonus action"),
    (ActionType.REACTION, r"\b(?:as|use|take|using) (?:a|your) reaction"),
    (ActionType.ACTION, r"\b(?:as|use|take|using) (?:an|your|a magic|the magic|a utilize) action"),
]
_REST = r"(?:a )?(?P<rest>short(?: rest)? or (?:a )?long|short|long) rest"
_AGAIN = r"(?:can['’]t|cannot|must finish)"


@dataclass(frozen=True)
class Roll:
    """`written` is the dice as the text has them."""

    written: str
    dice: str
    damage_type: str = ""


@dataclass(frozen=True)
class Uses:
    count: int | str
    per: str

    def as_rule(self) -> Json:
        many = isinstance(self.count, int) and self.count > 12
        per = {"per": self.per} if self.per else {}
        return {"resource": {"uses": self.count, **per, **({"pool": True} if many else {})}}


def count_of(word: str) -> int:
    return int(word) if word.isdecimal() else COUNTS[word.lower()]


def valid_dice(text: str) -> str:
    try:
        return str(parse_dice(text))
    except DiceError:
        return ""


def _first_roll(patterns: list[re.Pattern[str]], text: str) -> Roll | None:
    found = min(filter(None, (pattern.search(text) for pattern in patterns)), key=re.Match.start, default=None)
    if not found or not (dice := valid_dice(found["dice"])):
        return None
    kind = (found.groupdict().get("type") or "").lower() if len(re.findall(_TYPES, found[0], re.I)) == 1 else ""
    return Roll(found["dice"] + (found["mod"] or ""), dice + ("+{mod}" if found["mod"] else ""), kind)


def damage(text: str) -> Roll | None:
    return _first_roll(_DAMAGE, text)


def healing(text: str) -> Roll | None:
    return _first_roll(_HEALING, text)


def save(text: str, known: Known) -> str:
    return known.abilities[found[1].lower()] if (found := _SAVE.search(text)) else ""


def attack(text: str) -> str:
    return found[1].lower() if (found := re.search(r"\b(melee|ranged) spell attack", text, re.I)) else ""


def area(text: str) -> str:
    return f"{found[1]} ft {next(filter(None, found.groups()[1:])).lower()}" if (found := _AREA.search(text)) else ""


def takes(text: str) -> str:
    """The first action that the text gives to "you"."""
    for sentence in sentences(text):
        if re.search(r"\byou", sentence, re.I):
            starts = [(found.start(), kind) for kind, words in _ACTIONS if (found := re.search(words, sentence, re.I))]
            if starts and not re.search(r"\b(?:creature|it|target|ally|they) can (?:use|take) an? ", sentence):
                return min(starts)[1].value
    return ""


def _rest(found: re.Match[str]) -> str:
    return (Period.LONG_REST if found["rest"].lower() == "long" else Period.SHORT_REST).value


def regained(text: str) -> str:
    """The shortest rest that gives all of something back."""
    found = re.search(
        rf"(?:regain|restore|must finish)[^.]{{0,90}}?{_REST}",
        re.sub(r"(?i)regain one [^.]*?rest", "regain", text),
        re.I,
    )
    return _rest(found) if found else ""


def uses(text: str, known: Known) -> Uses | None:
    if charges := re.search(rf"\bha(?:s|ve) ({NUMBER}) charges", text, re.I):
        back = re.search(rf"regains? (?:(all)|({_DICE}|\d+))[\w ]{{0,30}}? (?:at|each) (dawn|dusk)", text, re.I)
        if back:
            return Uses(count_of(charges[1]), back[3] if back[1] else f"{back[2].replace(' ', '')} at {back[3]}")
        return Uses(count_of(charges[1]), "" if "regain" in text else Period.NEVER.value)
    regained = re.search(rf"regain(?:s|ing)? [\w ]{{0,30}}uses? [\w ]{{0,30}}?(?:finish|after) {_REST}", text, re.I)
    regained = regained or re.search(rf"\b(?:per|between) {_REST}", text, re.I)
    times = re.search(
        rf"times equal to (?P<plus>1 \+ |twice )?your (?:proficiency bonus|(?P<ability>{ABILITY}) modifier)", text, re.I
    )
    if times and regained:
        stat = known.abilities[times["ability"].lower()] if times["ability"] else "proficiency"
        count = {"1 + ": f"1 + {stat}", "twice ": f"2 * {stat}"}.get(times["plus"], stat)
        return Uses(f"max(1, {count})" if times["ability"] else count, _rest(regained))
    if regained and (
        fixed := re.search(rf"\b(once|twice)\b(?! you| per turn| on)|\b({NUMBER}) times\b(?! your)", text, re.I)
    ):
        return Uses(count_of(fixed[1] or fixed[2]), _rest(regained))
    if times:
        return None
    once = re.search(rf"(?:{_AGAIN}|regain the ability)[^.]{{0,90}}?(?:finish|complete)(?:es|ed)? {_REST}", text, re.I)
    once = once or re.search(rf"must finish {_REST} (?:before|to) ", text, re.I)
    if once:
        return Uses(1, _rest(once))
    if dawn := re.search(rf"{_AGAIN}[^.]{{0,70}}again until the next (dawn|dusk)", text, re.I):
        return Uses(1, dawn[1].lower())
    return None


def casting_ability(text: str, known: Known) -> list[str]:
    """The abilities that the text says its spells are cast with. Of several, the player picks one."""
    for sentence in sentences(text):
        if re.search("spellcasting (?:ability|modifier)", sentence, re.I) and (named := re.findall(ABILITY, sentence)):
            return [known.abilities[name.lower()] for name in dict.fromkeys(named)]
    return []


def spent(text: str, known: Known) -> str:
    """Such as "2 ki points", if that is the one price that the text names."""
    found = re.findall(rf"\b(?:ex|s)pend(?:ing)? (?:a use of (?:your )?|({NUMBER}) )(\w+(?: \w+)?)", text, re.I)
    prices = {
        f"{count_of(number)} {what}" if number else what
        for number, phrase in found
        for what in [next((what for what in (phrase, phrase.split()[0]) if known.pool(what)), "")]
        if what
    }
    return prices.pop() if len(prices) == 1 else ""


def weapon_ability(text: str, known: Known) -> list[Json]:
    """For a feature that lets some weapons be used with another ability."""
    usual = r"(?:your )?Strength or Dexterity(?: modifier)?"
    found = re.search(rf"use your ({ABILITY}) modifier,? instead of {usual},? for the attack and damage", text)
    limits = [tag for pattern, tag in words().weapon_limits.items() if re.search(pattern, text, re.I)]
    if not found or not limits:
        return []
    rule = {"modify": {"stat": "mod", "base": known.abilities[found[1].lower()]}}
    return [{"for": ["weapon", "!unarmed", limits[0]], **rule}]


def natural_weapon(text: str) -> list[Json]:
    """Claws, horns and the like, if they are always at hand and never change."""
    found = next(filter(None, (pattern.search(text) for pattern in _NATURAL_DAMAGE)), None)
    if not found or "unarmed strike" not in text.lower() or re.search(r"(?i)\b(?:while|until|level)\b", text):
        return []
    strike = {"takes": ActionType.ATTACK.value, "summary": "", "attack": "melee", "range": "5 ft"}
    damage = {"damage": found["dice"], "damage_type": found["type"].lower()}
    return [{"action": {"id": "strike", **strike, **damage, "tags": ["weapon", "unarmed", Tag.PROFICIENT.value]}}]


def shunned(text: str) -> list[str]:
    """The tag for a body that armor does not fit."""
    unfit = r"(?:^|\. )You (?:can['’]t wear (?:light, medium, or heavy )?armor|gain no benefit from wearing armor)[,.]"
    return [WEARS_NO + Tag.ARMOR] if re.search(unfit, text, re.M) else []


def opening_action(text: str) -> str:
    """The action that the first sentence plainly gives."""
    first = next(iter(sentences(text)), "")
    return takes(first) if re.match(r"As an? |You can [^,]* as an? (?:bonus )?action\b", first) else ""


def added_to_hits(text: str) -> list[Json]:
    """Dice that go on a hit. Those that grow with level are left in the text, as the number would go stale."""
    start = text[:500].lower()
    found = re.search(
        r"(?:you hit|your weapon attacks|or weapon attacks)\b[^.]{0,140}?(?:extra|additional|also deal) (\d+d\d+)",
        start,
    )
    if not found or re.search(r"increases|critical", text.lower()):
        return []
    weapons = [word for word in ("melee", "ranged", "unarmed") if word in found[0]]
    return [
        {
            "for": ["weapon", *(["|".join(weapons)] if weapons else [])],
            "show": {"in": "attacks", "text": f"+{found[1]}"},
        }
    ]


def feature_rules(text: str, known: Known) -> list[Json]:
    """Its action, its uses, and what it adds to a hit."""
    action, limit = takes(text), uses(text, known)
    return [
        *([{"action": {"takes": action}}] if action else []),
        *([limit.as_rule()] if limit else []),
        *added_to_hits(text),
    ]
