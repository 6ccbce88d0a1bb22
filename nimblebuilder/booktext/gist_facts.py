"""What a spell or an action does beyond its dice: its trigger, its area, and what a save or a hit decides."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nimblebuilder.booktext.tightening import tightened
from nimblebuilder.model.effects import Effect
from nimblebuilder.notation.timing import ActionType

LONGEST_CLAUSE = 62
ADDED = "added to a hit"

_DICE = r"\d+d\d+(?: ?[+-] ?\d+)?"
_AREA = re.compile(
    r"(?i)\b(\d{1,4}) ft(?: long)?,? (radius|cone|cube|line|square|sphere|emanation)\b(?! of (?:dim|bright))"
)
_AROUND = re.compile(r"(?i)\b(?:each|all)(?: \w+){0,2} creatures?( of your choice| you choose)?[\w ]*? within (\d+) ft")
_SHEDS_LIGHT = re.compile(r"(?i)\blight\b")
_HALF = re.compile(r"(?i)\bhalf (?:damage )?on a (?:success|save)|\bsuccess\w*(?: save)?, [^.]{0,30}\bhalf\b")
_FAILURE = re.compile(
    r"(?i)(?:\bsave(?: \(DC ?\d+\))?,? or|\b(?:on (?:a )?fail\w+(?: save)?|if it fails(?: the save)?|on a hit),) (.+)"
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
_SAVE = re.compile(
    r"(?:makes?|succeeds? on|force) an? (?:DC ?(?P<before>\d+) )?(?P<ability>STR|DEX|CON|INT|WIS|CHA) save"
    r"(?: \(DC ?(?P<after>\d+)\))?"
)
_HAS_A_TABLE = re.compile(r"\btable\b")
_UNCLEAR = re.compile(rf"{_DICE}[\w ]* damage|\bhalf on|^(?:or|as|the|which|and|makes|you)\b")
_ONLY_IF = re.compile(rf"(?i)^((?:if|when) (?!you cast)[^,]+), [^,]*takes {_DICE}")


def facts_of(line: Sequence[str], whole: Sequence[str], effect: Effect) -> list[str]:
    """From the sentences of its line and of its whole text, all abbreviated. The most telling come first.

    There are none unless something is rolled. A save that the columns lack is one of them.
    """
    text = " ".join(whole)
    written_save = "" if effect.save else _written_save([*line, *whole[:3]])
    has_a_save = bool(effect.save or written_save)
    if not (has_a_save or effect.damage or effect.heal or effect.attack):
        return []
    outcome = "" if _HAS_A_TABLE.search(text) else _outcome(whole, has_a_save, effect)
    if written_save and not outcome:
        return []
    dealt = _how_it_is_dealt(whole, effect)
    area = _area([*line[:1], *whole])
    found = [
        _trigger(line, effect) or _only_if(whole, effect),
        "" if dealt == ADDED and area.startswith("5 ft") else area,  # which is only a weapon's reach
        dealt,
        "half on a save" if has_a_save and effect.damage and _HALF.search(text) else "",
        f"{written_save} or {outcome}" if written_save else outcome,
        "saves each turn" if has_a_save and _SAVES_AGAIN.search(text) else "",
    ]
    return [fact for fact in found if fact]


def _written_save(parts: Sequence[str]) -> str:
    saves = [found for found in map(_SAVE.search, parts) if found]
    dc = next(filter(None, (found["before"] or found["after"] for found in saves)), "")
    return f"{saves[0]['ability']} {dc or 'save'}" if saves else ""


def _trigger(line: Sequence[str], effect: Effect) -> str:
    """A reaction's line may open with it."""
    is_a_reaction = effect.takes and effect.takes.type == ActionType.REACTION and not effect.takes.trigger
    opens = is_a_reaction and line and line[0].startswith("When ") and ", you " not in line[0]
    return tightened(line[0]) if opens else ""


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
            return f"{'those you choose' if found[1] else 'each creature'} within {found[2]} ft"
    return ""


def _how_it_is_dealt(parts: Sequence[str], effect: Effect) -> str:
    if effect.damage and _EXTRA.search(first := _with_dice(parts)) and re.search(r"(?i)\bhits?\b", first):
        return ADDED
    if effect.heal and _TEMPORARY.search(_with_dice(parts)):
        return "as temporary HP"
    found = _ON_ENTERING.search(" ".join(parts))
    return f"on entering or {found[1].lower()}ing a turn there" if found else ""


def _outcome(parts: Sequence[str], has_a_save: bool, effect: Effect) -> str:
    """What a failed save or a hit does, besides damage."""
    failure = next(filter(None, map(_FAILURE.search, parts)), None)
    if not failure or not (has_a_save or effect.attack):
        return ""
    rest = _SUBJECT.sub("", _DAMAGE.sub("", _SUBJECT.sub("", failure[1])))
    lead = "on a failure " if effect.save and effect.damage else ""
    if conditions := _CONDITION.findall(rest):
        return lead + " and ".join(dict.fromkeys(name.lower() for name in conditions))
    rest = tightened(_LASTS.sub("", rest))
    is_clear = 0 < len(rest) <= LONGEST_CLAUSE and not _UNCLEAR.search(rest)
    return re.sub(r"^(?:be|is|has) ", "", rest) if is_clear else ""
