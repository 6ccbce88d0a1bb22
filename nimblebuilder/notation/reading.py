"""Text with formulas in it, as it reads when there is no character to work them out for."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable

from nimblebuilder.notation.formula import MATHS, NAMERS, OPERATORS, FormulaError, fill, parse

Known = Callable[[str], int | str | None]  # what a name stands for, if that is known

_NAMES = {"proficiency": "your proficiency bonus", "mod": "your casting modifier", "dc": "your DC"}
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.FloorDiv: "÷"}
_VARIES = "a number that varies"
_START, _END = "\x02", "\x03"  # around words that stand where a number would, until the sentence is smoothed
_UNIT = r"(?:more |less |temporary )?(?:\w+ damage|damage|HP|\w+ points|points|days)\b"
_SMOOTHING = (
    (r"(?<=\d)\+WORDS", r" + \1"),
    (r"WORDS(?=d\d)", r"(\1)"),
    (r"(?<=DC )WORDS", r"(\1)"),
    (rf"^\+WORDS ({_UNIT})", r"More \2, equal to \1"),
    (r"^\+WORDS(?: to\b)?", r"Add \1 to"),
    (r"\+(?=.your|.half)WORDS", r"a bonus equal to \1"),
    (rf"(?<!\+)WORDS ({_UNIT})", r"\2 equal to \1"),
    (r"WORDS(?<=speed.) ft", r"\1"),
    (r"WORDS ft", r"as many feet as \1"),
    (r"WORDS h\b", r"as many hours as \1"),
    (r"WORDS", r"\1"),
)


def read_out(template: str, known: Known) -> str:
    """ "Regain 1d10+{fighter_level} HP" is "Regain 1d10 + your fighter level HP"."""

    def value_of(source: str) -> int | str:
        try:
            value = _read(parse(source, True).tree, known)
        except FormulaError:
            return f"{{{source}}}"
        except (ArithmeticError, TypeError, ValueError):
            return _VARIES
        if not isinstance(value, str):
            return math.floor(value)
        return value if re.match(r"\d+$|\d+d\d|your choice", value) else f"{_START}{value}{_END}"

    if "{" not in template and "}" not in template:
        return template
    text = fill(template.replace("DC {dc} ", ""), value_of)
    if _START in text:
        for pattern, smoother in _SMOOTHING:
            text = re.sub(pattern.replace("WORDS", f"{_START}([^{_END}]*){_END}"), smoother, text)
    return text[:1].upper() + text[1:] if template.startswith("{") and text[1:2] != "d" else text


def _read(node: ast.expr, known: Known) -> float | str:
    """A number where it can be worked out, and else words. What grows by steps reads as its first step."""
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name):
            return _name(name) if (value := known(name)) is None else value
        case ast.IfExp(orelse=usual):
            return _read(usual, known)
        case ast.UnaryOp(ast.USub(), operand):
            inner = _read(operand, known)
            return f"−{inner}" if isinstance(inner, str) else -inner
        case ast.BinOp(left, op, right):
            return _sum_or_product(left, type(op), right, known)
        case ast.Call(ast.Name(id="step"), [_, _, first, *_]):
            return _read(first, known)
        case ast.Call(ast.Name(id="chosen")):
            return "the chosen modifier"
        case ast.Call(ast.Name(id=name)) if name in NAMERS:
            return "your choice"
        case ast.Call(ast.Name(id=name), args) if name in MATHS:
            return _function(name, [_read(arg, known) for arg in args])
    return _VARIES


def _name(name: str) -> str:
    """Short names, such as those of abilities, are written in capitals."""
    words = [word.upper() if len(word) <= 3 and word != "die" else word for word in name.split("_")]
    return _NAMES.get(name) or (words[0] if name.upper() == words[0] else f"your {' '.join(words)}")


def _sum_or_product(left: ast.expr, op: type, right: ast.expr, known: Known) -> float | str:
    first, second = _read(left, known), _read(right, known)
    if not isinstance(first, str) and not isinstance(second, str):
        result: float = OPERATORS[op](first, second)
        return result
    if op not in _SIGNS:
        return _VARIES
    if _SIGNS[op] not in "+−":
        first, second = (f"({part})" if re.search(" [+−] ", str(part)) else part for part in (first, second))
    return f"half {first}" if _SIGNS[op] == "÷" and second == 2 else f"{first} {_SIGNS[op]} {second}"


def _function(name: str, values: list[float | str]) -> float | str:
    """A floor or a cap is left unsaid."""
    words = [value for value in values if isinstance(value, str)]
    if not words:
        return MATHS[name](*values)
    if len(words) > 1:
        return f"the {'lower' if name == 'min' else 'higher'} of {' and '.join(words)}"
    return f"{words[0]} (rounded up)" if name == "ceil" else words[0]
