"""A stat block's Spellcasting, from its words."""

from __future__ import annotations

import re

from nimblebuilder.booktext.collecting import spell_id
from nimblebuilder.booktext.numbers import abilities_in
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import KnownSpellDraft, SpellcastingDraft
from nimblebuilder.entries.ids import id_from

_GROUP = re.compile(
    r"(?i)\b(?:cantrips?|at[ -]will|(?P<uses>[1-9]) ?/ ?(?:day|rest)(?: each)?"
    r"|(?:\d\w\w[-–])?(?P<level>[1-9])(?:st|nd|rd|th)[ -]level)(?P<aside> ?\([^()]{0,40}\))? ?:"
)
_NAMED = re.compile(r"(?i)\bcan (?:innately )?cast (?!the following|each)([\w'/ ]{3,80}?)(?= at will|, requiring| \()")
_MOST_SPELLS = 200


def casting_from(name: str, text: str, takes: str, batch: ImportBatch) -> SpellcastingDraft | None:
    """None if it names no spells: in a sentence, or under headings such as "At will:" or "1st level (4 slots):"."""
    if named := _NAMED.search(text):
        daily = re.search(r"(?i)[1-9]/day", name)
        text += f" {daily[0] if daily else 'At will'}: {named[1].replace(' and ', ', ')}"
    groups = [*_GROUP.finditer(text)]
    if not groups:
        return None
    head, casting = text[: groups[0].start()], SpellcastingDraft([], name=name.partition(" (")[0], takes=takes)
    casting.ability = next(iter(abilities_in(head, batch.known)), "")
    casting.dc = int(found[1]) if (found := re.search(r"DC (\d{1,2})", head)) else None
    casting.to_hit = int(found[1]) if (found := re.search(r"(\+\d{1,2}) to hit", head)) else None
    casting.level = min(30, int(found[1])) if (found := re.search(r"(\d{1,2})\w\w[ -]level", head)) else 0
    casting.text = f"{found[1].capitalize()}." if (found := re.search(r"(?i)\b(no (?:\w+ )?components)", head)) else ""
    for group, end in zip(groups, [*(each.start() for each in groups[1:]), len(text)], strict=True):
        if level := int(group["level"] or 0):
            count = re.search(r"\d{1,2}", group["aside"] or "")
            casting.slots += [0] * (level - len(casting.slots))
            casting.slots[level - 1] = int(count[0]) if count else 1
        names = re.split(r"[.;] |\s\*| (?:The|For) [a-z]", text[group.end() : end].strip())[0]
        for listed in re.split(r",(?![^()]*\))", names):
            casting.spells += filter(None, [_known(listed, bool(level), int(group["uses"] or 0), batch)])
    del casting.spells[_MOST_SPELLS:]
    return casting if casting.spells else None


def _known(words: str, with_slots: bool, uses: int, batch: ImportBatch) -> KnownSpellDraft | None:
    name, _, aside = words.strip(" .;*•").removeprefix("and ").partition("(")
    if not 1 < len(name := name.strip(" *")) < 60 or len(name.split()) > 6:
        return None
    level = re.fullmatch(r"(?i)level ([1-9])(?: version)?\)|(?:as an? )?([1-9])\w\w[ -]level.*", aside)
    told = "" if level else aside.strip(" )*")[:200]
    return KnownSpellDraft(
        spell_id(name, batch) or id_from(name), with_slots, uses, int(level[1] or level[2]) if level else 0, told
    )
