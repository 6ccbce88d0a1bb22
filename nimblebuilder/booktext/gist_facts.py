"""What a spell or an action does beyond its dice: its trigger, its area, and what a save or a hit decides."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nimblebuilder.booktext.tightening import tightened
from nimblebuilder.model.effects import Effect

LONGEST_CLAUSE = 62

_DICE = r"\d+d\d+(?: ?[+-] ?\d+)?"
_AREA = re.compile(
    r"\b(\d{1,4}) ft(?: long)?,? (radius|cone|cube|line|square|sphere|emanation)\b(?! of (?:dim|bright))", re.I
)
_AROUND = re.compile(
    r"(?i)\b(?:each|all)(?: other)? (?:\w+ )?creatures?(?: of your choice| you choose)? within (\d+) ft of (you|it)\b"
)
_SHEDS_LIGHT = re.compile(r"(?i)\blight\b")
_HALF = re.compile(
    r"(?i)\bhalf on a (?:success\w* )?(?:save|one)|\bsuccess\w*(?: save)?, [^.]{0,30}\bhalf\b|\bhalf (?:damage )?on a success"
)
_FAILURE = re.compile(
    r"(?i)(?:\bsave(?: \(DC ?\d+\))?,? or|\bon a fail\w+(?: save)?,|\bif it fails(?: the save)?,|\bon a hit,) (.+)"
)
_SUBJECT = re.compile(r"(?i)^(?:it|they|(?:the|a|that|each) (?:target|creature)) ")
_DAMAGE = re.compile(rf"(?i)^(?:takes?|suffers?) {_DICE}[\w ]{{0,40}}? damage(?: of the \w+ type)?,?(?: and)? ?")
_CONDITION = re.compile(
    r"(?i)\b(?:be|is|are|becomes?|has the|have the|falls?|knocked) (blinded|charmed|deafened|frightened|grappled"
    r"|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious)\b"
)
_LASTS = re.compile(
    r"(?i) (?:until|before) (?:the (?:start|end) of )?(?:its|your|their) next turn(?: starts| ends)?| it makes\b"
)
_SAVES_AGAIN = re.compile(r"(?i)end of each of (?:its|their) turns[^.]*\bsave|repeats? the save at the end")
_EXTRA = re.compile(rf"(?i)\b(?:an extra|an additional) {_DICE}")
_ON_ENTERING = re.compile(r"(?i)\benters? [^.]{0,70}?(?:or|and) (start|end)s its turn")
_TEMPORARY = re.compile(r"(?i)\btemporary HP")
_ONLY_IF = re.compile(rf"(?i)^((?:if|when) (?!you cast)[^,]+), [^,]*takes {_DICE}")


def facts_of(line: Sequence[str], whole: Sequence[str], effect: Effect) -> list[str]:
    """From the sentences of its line and of its whole text, all abbreviated. The most telling come first."""
    text = " ".join(whole)
    found = [
        "" if effect.takes and effect.takes.trigger else _only_if(whole, effect),
        _area([*line[:1], *whole]),
        _how_it_is_dealt(whole, effect),
        "half on a save" if effect.save and effect.damage and _HALF.search(text) else "",
        _outcome(whole, effect),
        "saves each turn" if effect.save and _SAVES_AGAIN.search(text) else "",
    ]
    return [fact for fact in found if fact]


def _with_dice(parts: Sequence[str]) -> str:
    return next((part for part in parts if re.search(_DICE, part)), "")


def _only_if(parts: Sequence[str], effect: Effect) -> str:
    """Damage that no roll decides may wait for something."""
    found = None if effect.save or effect.attack else _ONLY_IF.search(_with_dice(parts))
    return tightened(re.sub(r" before then| or more", "", found[1])) if found else ""


def _area(parts: Sequence[str]) -> str:
    for part in parts:
        if (found := _AREA.search(part)) and not _SHEDS_LIGHT.search(part):
            return f"{found[1]} ft {found[2].lower()}"
        if found := _AROUND.search(part):
            return f"each creature within {found[1]} ft of {found[2]}"
    return ""


def _how_it_is_dealt(parts: Sequence[str], effect: Effect) -> str:
    if effect.damage and _EXTRA.search(first := _with_dice(parts)) and re.search(r"(?i)\bhits?\b", first):
        return "added to a hit"
    if effect.heal and _TEMPORARY.search(_with_dice(parts)):
        return "as temporary HP"
    found = _ON_ENTERING.search(" ".join(parts))
    return f"on entering or {found[1].lower()}ing a turn there" if found else ""


def _outcome(parts: Sequence[str], effect: Effect) -> str:
    """What a failed save or a hit does, besides damage."""
    failure = next(filter(None, map(_FAILURE.search, parts)), None)
    if not failure or not (effect.save or effect.attack):
        return ""
    rest = _SUBJECT.sub("", _DAMAGE.sub("", _SUBJECT.sub("", failure[1])))
    rest = tightened(_LASTS.sub("", rest))
    lead = "on a failure " if effect.save and effect.damage else ""
    if conditions := _CONDITION.findall(rest):
        return lead + " and ".join(dict.fromkeys(name.lower() for name in conditions))
    is_clear = 0 < len(rest) <= LONGEST_CLAUSE and not re.search(rf"{_DICE}[\w ]* damage|\bhalf on|^or\b", rest)
    return re.sub(r"^(?:be|is|has) ", "", rest) if is_clear else ""
