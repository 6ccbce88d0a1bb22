"""The stat blocks of companions and summons, whose numbers follow their owner's."""

from __future__ import annotations

import re

from nimblebuilder.booktext.amounts import amount_at
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.names import bare
from nimblebuilder.entries.rules import ChooseDraft, Quantity, one_of
from nimblebuilder.model.words import Kind

MAX_FORMS = 6
_ONLY = r"\((?P<forms>[A-Za-z ,]{1,60}) only\)"
_CLAUSE = re.compile(rf"(?:^|; |, | or | \+ )(?:(?!; |, | or | \+ )[^()]|\(hover\)){{1,60}}?{_ONLY}", re.I)
_OWNERS = re.compile(r"(?i)\byour\b|\bPB\b|spell['’]s level|level of the spell|spell level")


def follows_an_owner(text: str) -> bool:
    return bool(_OWNERS.search(text))


def number_in(text: str) -> Quantity | None:
    """A block's number, or the formula for it. None if it cannot be read."""
    amount = amount_at(re.sub(r"(?i)^equals? (?:to )?", "", text).replace(" x ", " × "))
    return amount.quantity if amount and amount.formula and not amount.dice else None


def _named(forms: str) -> list[str]:
    return [form.strip().title() for form in re.split(r",? (?:and|or) |, ", forms)]


def forms_in(text: str) -> list[str]:
    """Such as Air, Land and Water, where a block says "(Air only)"."""
    return [*dict.fromkeys(form for found in re.finditer(_ONLY, text, re.I) for form in _named(found["forms"]))][
        :MAX_FORMS
    ]


def in_form(text: str, form: str) -> str:
    """A line of a block without what is for other forms. Nothing is left of a name that is."""

    def kept(clause: re.Match[str]) -> str:
        return re.sub(rf" ?{_ONLY}", "", clause[0], flags=re.I) if form in _named(clause["forms"]) else ""

    if re.match(_ONLY, text, re.I):  # whole lines of one label, such as resistances, each for some forms
        lines = re.findall(rf"{_ONLY} ([^;]*)", text, re.I)
        return "; ".join(line for forms, line in lines if form in _named(forms))
    return _CLAUSE.sub(kept, text).removeprefix(" or ") if form else text


def give_companions(batch: ImportBatch) -> None:
    """A spell or a feature whose text names the stat block of such a creature gives it."""
    entries = [made.entry for made in batch.made.values()]
    creatures = [entry for entry in entries if entry.block and isinstance(entry.block.hp, str)]
    for entry in entries if creatures else ():
        if (
            entry.kind in (Kind.SPELL, Kind.TALENT)
            and "stat" in entry.description
            and (named := _named_by(entry, creatures))
        ):
            options = [Kind.CREATURE.value, one_of(creature.id for creature in named)]
            label = bare(named[0].name) if len({bare(each.name) for each in named}) == 1 else entry.name
            entry.rules.append(
                ChooseDraft("creatures", label, options, step="creatures", optional=True, otherwise=named[0].id)
            )


def _named_by(entry: EntryDraft, creatures: list[EntryDraft]) -> list[EntryDraft]:
    """Those of its own book, if it has any."""
    lines = " ".join(
        line for line in entry.description.lower().split(". ") if re.search(r"stat block|statistics", line)
    )
    named = [creature for creature in creatures if bare(bare(creature.name)).lower() in lines]
    return [creature for creature in named if creature.book == entry.book] or named
