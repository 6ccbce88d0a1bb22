"""A slot's value: whether its picker can show it, and how it reads in a sentence."""

from __future__ import annotations

import re
from typing import Any

from nimblebuilder.authoring.amounts import PickedAmount, PickedDice, read_amount, read_count, read_roll
from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.templates import fill
from nimblebuilder.authoring.vocabulary import Slot, SlotOption, SlotType
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.formula import FormulaError, parse, placeholders

BY_LEVELS = "levels"


def usual_value(slot: Slot, context: Context) -> Any:
    value = fill(slot.default, context.given)
    is_offered = slot.type != SlotType.CHOICE or slot.open or context.option(context.list_of(slot), value)
    return value if is_offered else None


def picks_in(slot: Slot, value: Any) -> list[Any]:
    """What a slot that takes several holds."""
    if value is None or value == slot.empty:
        return []
    if slot.stored == BY_LEVELS:
        return list(value) if isinstance(value, dict) and all(n == 1 for n in value.values()) else [None]
    if slot.stored:
        return [*str(value).split(slot.stored)]
    return value if isinstance(value, list) else [None]


def value_of_picks(slot: Slot, picks: list[Any]) -> Any:
    if not picks:
        return None
    if slot.stored == BY_LEVELS:
        return dict.fromkeys(sorted(picks, key=int), 1)
    return slot.stored.join(picks) if slot.stored else picks


def _values(options: list[SlotOption]) -> list[str]:
    return [option.value for option in options]


def amount_in(slot: Slot, value: Any, context: Context) -> PickedAmount | None:
    amount = read_count(value) if slot.type == SlotType.COUNT else None
    bases = [] if slot.sides else _values(context.named_list("amounts"))
    return amount or read_amount(value, bases, max(0, slot.low))


def roll_in(slot: Slot, value: Any, context: Context) -> PickedDice | None:
    counts, bonuses = ([] if slot.plain else _values(context.named_list(n)) for n in ("dice-counts", "dice-bonuses"))
    return read_roll(value, counts, bonuses)


def can_hold(slot: Slot, value: Any, context: Context) -> bool:
    """An amount or dice can hold any formula, one step further in."""
    if value is None:
        return slot.optional
    match slot.type:
        case SlotType.CHOICE:
            return (slot.open and isinstance(value, str)) or bool(context.option(context.list_of(slot), value))
        case SlotType.MANY:
            return all(context.option(context.list_of(slot), pick) for pick in picks_in(slot, value))
        case SlotType.NUMBER:
            return type(value) is int and slot.low <= value <= slot.high
        case SlotType.AMOUNT | SlotType.DICE:
            return type(value) in (int, str)
        case SlotType.COUNT:
            return isinstance(value, str) or read_count(value) is not None
        case SlotType.LIST:
            found = context.tagged(value) if isinstance(value, str) and "|" not in value else None
            return found is not None and all(entry.kind in (Kind.TALENT, Kind.OPTION) for entry in found)
        case SlotType.FLAG:
            return True
    return isinstance(value, str)


def is_formula(slot: Slot, value: Any, context: Context) -> bool:
    """True if only typing can give the value."""
    if value is not None and slot.type in (SlotType.AMOUNT, SlotType.COUNT):
        return amount_in(slot, value, context) is None
    return value is not None and slot.type == SlotType.DICE and roll_in(slot, value, context) is None


def pattern(slot: Slot, context: Context) -> str:
    """A regular expression that finds the slot's value inside a longer text."""
    if slot.type == SlotType.CHOICE:
        values = sorted((str(option.value) for option in context.options(context.list_of(slot))), key=len)
        return "|".join(map(re.escape, reversed(values))) or ".+?"
    if slot.type == SlotType.FLAG:
        return re.escape(str(slot.on))
    return r"-?\d+" if slot.type == SlotType.NUMBER else ".+?"


def _label(options: list[SlotOption], value: Any) -> str:
    return next((option.label for option in options if option.value == value), str(value))


def _amount_words(amount: PickedAmount, options: list[SlotOption], sign: bool = False, start: str = "") -> str:
    if amount.steps:
        (level, first), *later = amount.steps
        words = f"{'+' if sign else ''}{start}{first}" + (f" from level {level}" if level > 1 else "")
        return f"{words} ({', '.join(f'{start}{n} from level {level}' for level, n in later)})" if later else words
    if not amount.base:
        return f"{amount.plus:+d}".replace("-", "−") if sign else f"{start}{amount.plus}"
    words_of_base = ("+ " if sign else "") + _label(options, amount.base)
    return f"{words_of_base} {'+' if amount.plus > 0 else '−'} {abs(amount.plus)}" if amount.plus else words_of_base


def _roll_words(roll: PickedDice, context: Context) -> str:
    bonus = _amount_words(roll.bonus, context.named_list("dice-bonuses"), sign=bool(roll.sides))
    if not roll.sides:
        return bonus
    count = _amount_words(roll.count, context.named_list("dice-counts"))
    dice = f"d{roll.sides}s ({count[:1].lower()}{count[1:]})" if roll.count.base else f"{count}d{roll.sides}"
    if roll.bonus == PickedAmount():
        return dice
    return f"{dice} {bonus}" if roll.bonus.base else dice + bonus


def in_words(slot: Slot, value: Any, context: Context) -> str | None:
    """The slot's value as a sentence would say it. None if there is nothing to say."""
    if slot.type == SlotType.MANY:
        options = (context.option(context.list_of(slot), pick) for pick in picks_in(slot, value))
        names = [option.label for option in options if option]
        return ", ".join(names) or slot.none.lower()
    if value is None:
        return None
    match slot.type:
        case SlotType.CHOICE:
            option = context.option(context.list_of(slot), value)
            label = option.label if option else str(value)
            return label[:1].lower() + label[1:] if slot.small else label
        case SlotType.AMOUNT | SlotType.COUNT if amount := amount_in(slot, value, context):
            words = _amount_words(amount, context.named_list("amounts"), slot.signed, "d" if slot.sides else "")
            return words if amount.base else words + slot.unit
        case SlotType.DICE if roll := roll_in(slot, value, context):
            return _roll_words(roll, context)
        case SlotType.FLAG:
            return slot.label
        case SlotType.NUMBER if slot.signed:
            return f"{value:+d}"
    return f"+ {value}" if slot.signed else str(value)


def as_typed(template: str) -> str:
    return template.replace("{{", "{").replace("}}", "}")


def as_template(typed: str, context: Context) -> str:
    """Braces are a formula only where they hold one that works; any others print as typed."""
    text, catalog = typed.replace("{", "{{").replace("}", "}}"), context.catalog
    for source in set(placeholders(typed)):
        try:
            if parse(source, True).names <= catalog.stat_names | catalog.stat_aliases.keys():
                text = text.replace(f"{{{{{source}}}}}", f"{{{source}}}")
        except FormulaError:
            continue
    return text
