"""What action a feature takes, what it costs, and how often it can be used."""

from __future__ import annotations

import re
from dataclasses import replace

from nimblebuilder.booktext.numbers import ABILITY, DICE, NUMBER, count_of
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.rules import ResourceDraft, limited_uses
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.timing import ActionType, Period

_ACTIONS = [
    (ActionType.BONUS, r"\b(?:as|use|take|using) (?:a|your) bonus action"),
    (ActionType.REACTION, r"\b(?:as|use|take|using) (?:a|your) reaction"),
    (ActionType.ACTION, r"\b(?:as|use|take|using) (?:an|your|a magic|the magic|a utilize) action"),
]

_REST = r"(?:a )?(?P<rest>short(?: rest)? or (?:a )?long|short|long) rest"

_AGAIN = r"(?:can['’]t|cannot|must finish)"
_ONE_A_SHORT_REST = re.compile(r"(?i)regain one [\w ]{1,50} short rest[,.]? (?:and )?(?:you )?(?:regain )?")
# A wait for only one target is no limit on the whole feature.
_FOR_ONE_TARGET = re.compile(r"(?i)\b(?:on|against) (?:that|the same) \w+ again")


def action_in(text: str) -> str:
    """The first action that the text gives to "you", or nothing."""
    if "action" not in text.lower():
        return ""
    for sentence in sentences(text):
        if "action" in sentence.lower() and re.search(r"\byou", sentence, re.I):
            starts = [(found.start(), kind) for kind, words in _ACTIONS if (found := re.search(words, sentence, re.I))]
            if starts and not re.search(r"\b(?:creature|it|target|ally|they) can (?:use|take) an? ", sentence):
                return min(starts)[1].value
    return ""


def opening_action(text: str) -> str:
    """The action that the first sentence plainly gives."""
    first = next(iter(sentences(text)), "")
    return action_in(first) if re.match(r"As an? |You can [^,]* as an? (?:bonus )?action\b", first) else ""


def _rest(found: re.Match[str]) -> str:
    return (Period.LONG_REST if found["rest"].lower() == "long" else Period.SHORT_REST).value


def rest_in(text: str) -> str:
    """The shortest rest that gives all of something back."""
    found = re.search(
        rf"(?:regain|restore|must finish)[^.]{{0,90}}?{_REST}",
        re.sub(r"(?i)regain one [^.]*?rest", "regain", text),
        re.I,
    )
    return _rest(found) if found else ""


def uses_in(text: str, known: BuiltInIndex) -> ResourceDraft | None:
    """The first limit that the text sets: charges, or so many times between rests."""
    if not any(clue in text.lower() for clue in ("rest", "charges", "dawn", "dusk")):
        return None
    if charges := re.search(rf"\bha(?:s|ve) ({NUMBER}) charges", text, re.I):
        back = re.search(rf"regains? (?:(all)|({DICE}|\d+))[\w ]{{0,30}}? (?:at|each) (dawn|dusk)", text, re.I)
        if back:
            return limited_uses(
                count_of(charges[1]), back[3] if back[1] else f"{back[2].replace(' ', '')} at {back[3]}"
            )
        return limited_uses(count_of(charges[1]), "" if "regain" in text else Period.NEVER.value)
    if _ONE_A_SHORT_REST.search(text) and (limit := uses_in(_ONE_A_SHORT_REST.sub("regain ", text), known)):
        return replace(limit, per="long rest; one a short rest") if limit.per == Period.LONG_REST else None
    regained = re.search(rf"regain(?:s|ing)? [\w ]{{0,30}}uses? [\w ]{{0,30}}?(?:finish|after) {_REST}", text, re.I)
    regained = regained or re.search(rf"\b(?:per|between) {_REST}", text, re.I)
    times = re.search(
        rf"times equal to (?P<plus>1 \+ |twice )?your (?:proficiency bonus|(?P<ability>{ABILITY}) modifier)", text, re.I
    )
    if times and regained:
        stat = known.abilities[times["ability"].lower()] if times["ability"] else "proficiency"
        count = {"1 + ": f"1 + {stat}", "twice ": f"2 * {stat}"}.get(times["plus"], stat)
        return limited_uses(f"max(1, {count})" if times["ability"] else count, _rest(regained))
    if "times equal to" in text:
        return None  # to a number that is not read
    if regained and (
        fixed := re.search(rf"\b(once|twice)\b(?! you| per turn| on)|\b({NUMBER}) times\b(?! your)", text, re.I)
    ):
        return limited_uses(count_of(fixed[1] or fixed[2]), _rest(regained))
    once = re.search(rf"(?:{_AGAIN}|regain the ability)[^.]{{0,90}}?(?:finish|complete)(?:es|ed)? {_REST}", text, re.I)
    once = once or re.search(rf"must finish {_REST} (?:before|to) ", text, re.I)
    if once:
        if _FOR_ONE_TARGET.search(once[0]):
            return None
        return limited_uses(1, _rest(once))
    if dawn := re.search(rf"{_AGAIN}[^.]{{0,70}}again until the next (dawn|dusk)", text, re.I):
        return limited_uses(1, dawn[1].lower())
    return None


def price_in(text: str, known: BuiltInIndex) -> str:
    """Such as "2 ki points", if that is the one price that the text names."""
    if "pend" not in text:
        return ""
    found = re.findall(rf"\b(?:ex|s)pend(?:ing)? (?:a use of (?:your )?|({NUMBER}) )(\w+(?: \w+)?)", text, re.I)
    prices = {
        f"{count_of(number)} {what}" if number else what
        for number, phrase in found
        for what in [next((what for what in (phrase, phrase.split()[0]) if known.pool(what)), "")]
        if what
    }
    return prices.pop() if len(prices) == 1 else ""


def casting_abilities_in(text: str, known: BuiltInIndex) -> list[str]:
    """The abilities that the text says its spells are cast with. Of several, the player picks one."""
    for sentence in sentences(text):
        if re.search("spellcasting (?:ability|modifier)", sentence, re.I) and (named := re.findall(ABILITY, sentence)):
            return [known.abilities[name.lower()] for name in dict.fromkeys(named)]
    return []


def cast_at_level(text: str, spell: str) -> int:
    """The level that a feature casts the spell at, if it says one."""
    as_a = r"(?: spell)?(?: once)?(?: per day| with this trait)? as a (?:(\d)\w\w-level|level (\d)) spell"
    found = re.search(re.escape(spell) + as_a, text, re.I)
    return int(found[1] or found[2]) if found else 0


def sets_a_limit(sentence: str, known: BuiltInIndex) -> bool:
    """Whether it says how many uses there are, and not only when they come back."""
    return "times equal to" in sentence or uses_in(sentence, known) is not None
