"""Formulas (`10 + min(dex, 2)`) and text with formulas in it (`Regain 1d10+{fighter_level} HP`)."""

from __future__ import annotations

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from msgspec import Struct

MAX_LENGTH = 400
MAX_NODES = 200
MAX_VALUE = 10**9

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _step(value: float, *pairs: float) -> float:
    """step(level, 1, 2, 5, 3) is 2 from level 1 and 3 from level 5."""
    return next(
        (result for start, result in reversed(list(zip(pairs[::2], pairs[1::2], strict=True))) if value >= start), 0
    )


MATHS: dict[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "step": _step,
}
# These take ids or tags in quotes. The first kind gives a number; the second gives names, for use in text.
TURN_QUERIES = frozenset({"taken", "since", "last"})
QUERIES = TURN_QUERIES | {
    "has",
    "count",
    "worn",
    "attuned",
    "proficient",
    "expert",
    "tagged",
    "given",
    "chosen",
    "picked",
    "before",
}
NAMERS = frozenset({"picks", "names", "worn_names", "attuned_names"})

_PLACEHOLDER = re.compile(r"(\{\{|\}\}|\{[^{}]+\})")  # a doubled brace stands for itself
_NAME = r"(?<!['\w])(?!(?:and|or|not|if|else)\b)([a-z]\w*)"

warnings.filterwarnings("ignore", module="<formula>")  # Python's own remarks on such text as "1if"


class FormulaError(ValueError):
    """A formula cannot be read or worked out. The message says why."""


class Formula(Struct, frozen=True, eq=False):
    """A parsed formula, with the `names` and `queries` that it uses."""

    text: str
    tree: ast.expr
    names: frozenset[str]
    queries: frozenset[str]

    def is_too_large(self) -> bool:
        """Whether a formula that needs no character comes to more than the limit."""
        if self.names or self.queries or isinstance(self.tree, ast.Constant):
            return False
        from simpleeval import SimpleEval

        try:
            return bool(abs(SimpleEval(operators=OPERATORS, functions=MATHS).eval(self.text, self.tree)) > MAX_VALUE)
        except (ArithmeticError, TypeError, ValueError):  # working it out for a character reports these
            return False

    def terms(self) -> list[Formula]:
        """The summands of `11 + dex`, so that each can be explained apart."""
        if isinstance(self.tree, ast.BinOp) and isinstance(self.tree.op, ast.Add | ast.Sub):
            last = self.tree.right if isinstance(self.tree.op, ast.Add) else ast.UnaryOp(ast.USub(), self.tree.right)
            return [*parse(ast.unparse(self.tree.left)).terms(), parse(ast.unparse(last))]
        return [self]


def _in_names(text: str) -> str:
    """A book's "your Wisdom modifier", "proficiency bonus" and "fighter level" are one name each."""
    text = re.sub(r"\b(?:your|character) (?=[a-z])", "", text.strip().lower().replace("−", "-").replace("×", "*"))
    text = re.sub(rf"{_NAME} (?:modifier|mod|bonus)\b", r"\1", text)
    return re.sub(rf"{_NAME} (score|level)\b", r"\1_\2", text)


@lru_cache(maxsize=50_000)
def parse(text: str, in_text: bool = False) -> Formula:
    """Read a formula, allowing only the parts that formulas have. Raises `FormulaError`."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula is longer than the limit of {MAX_LENGTH} characters")
    try:
        tree = ast.parse(_in_names(text), "<formula>", "eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = " (dice belong in text, not in a formula)" if re.search(r"\dd\d", text) else ""
        raise FormulaError(f'"{text}" is not a formula{hint}') from error
    if sum(1 for _ in ast.walk(tree)) > MAX_NODES:
        raise FormulaError(f"a formula has more than the limit of {MAX_NODES} parts")
    names: set[str] = set()
    queries: set[str] = set()

    def visit(node: ast.expr) -> None:
        children: list[ast.expr]
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) <= 1e9:
                children = []
            case ast.Name(id=name):
                names.add(name)
                children = []
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                children = [left, right]
            case ast.UnaryOp(unary, operand) if type(unary) in OPERATORS:
                children = [operand]
            case ast.Compare(left, ops, others) if all(type(op) in OPERATORS for op in ops):
                children = [left, *others]
            case ast.BoolOp(values=values):
                children = values
            case ast.IfExp(test, body, orelse):
                children = [test, body, orelse]
            case ast.Call(ast.Name(id=name), [_, *_] as args, []) if name in MATHS:
                children = args
            case ast.Call(ast.Name(id=name), [_, *_] as args, []) if (
                name in QUERIES or (name in NAMERS and in_text and node is tree)
            ) and all(isinstance(arg, ast.Constant) and isinstance(arg.value, str) for arg in args):
                queries.add(name)
                children = []
            case _:
                raise FormulaError(f'"{ast.unparse(node)}" is not allowed in a formula')
        for child in children:
            visit(child)

    visit(tree)
    return Formula(text, tree, frozenset(names), frozenset(queries))


def outline(text: str) -> Formula:
    """Parse a formula without raising.

    For a look at what a formula needs. A faulty one needs nothing; working it out reports the fault.
    """
    try:
        return parse(text)
    except FormulaError:
        return parse("0")


def placeholders(text: str) -> list[str]:
    return [found[1:-1] for found in _PLACEHOLDER.findall(text) if found not in ("{{", "}}")]


def fill(text: str, value_of: Callable[[str], int | str]) -> str:
    """Work out each {formula}. A plus before one follows its sign, and dice drop a "+0"."""
    if "{" not in text and "}" not in text:
        return text
    pieces = _PLACEHOLDER.split(text)
    result = pieces[0]
    for source, after in zip(pieces[1::2], pieces[2::2], strict=True):
        value = source[0] if source in ("{{", "}}") else value_of(source[1:-1])
        if isinstance(value, int) and result.endswith("+"):
            if value == 0 and re.search(r"d\d+\+$", result[-8:]):
                result, value = result[:-1], ""
            elif value < 0:
                result = result[:-1]
        result += f"{value}{after}"
    return result


def stat_name(entry_id: str) -> str:
    return entry_id.replace("-", "_")


def asks_about_the_turn(formula: str) -> bool:
    return any(f"{query}(" in formula for query in TURN_QUERIES)
