"""The little language of `requirements` and `supports`: "," is and, "|" is or, and "!" is not."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, product
from typing import Literal

MAX_DEPTH = 20
MAX_CLAUSES = 24
_TOKEN = re.compile(r"\$\([^()]*\)|\[[^\[\]]*\]|\|+|&+|[,!()]|[^|&,!()\[$]+|.")


class NotUnderstoodError(Exception):
    """Says what stays as text."""


@dataclass(frozen=True)
class Clause:
    """Parts that are joined by "and" or by "or", or one that is negated."""

    joins: Literal["all", "any", "none"]
    parts: tuple[Expression, ...]


Expression = str | Clause  # words are in lower case
ALWAYS = Clause("all", ())


@lru_cache(maxsize=5000)
def parse(text: str) -> Expression:
    """Read a requirement or a `supports` text. "And" binds more tightly than "or"."""
    tokens = [token.strip().lower() for token in _TOKEN.findall(text) if token.strip()][::-1]

    def run(joins: Literal["all", "any"], depth: int) -> Expression:
        signs = (",", "&") if joins == "all" else ("|",)
        parts: list[Expression] = []
        while tokens and tokens[-1] != ")":
            parts.append(one(depth) if joins == "all" else run("all", depth))
            if not (tokens and tokens[-1].startswith(signs)):
                break
            tokens.pop()
        return Clause(joins, tuple(parts)) if len(parts) != 1 else parts[0]

    def one(depth: int) -> Expression:
        if not tokens or depth > MAX_DEPTH or tokens[-1][0] in ",&|)":
            raise NotUnderstoodError(f'the condition "{text[:80]}"')
        token: str = tokens.pop()
        if token == "!":
            return Clause("none", (one(depth + 1),))
        if token != "(":
            return token
        inside = run("any", depth + 1)
        if not tokens or tokens.pop() != ")":
            raise NotUnderstoodError(f'the condition "{text[:80]}"')
        return inside

    whole = run("any", 0) if tokens else ALWAYS
    if tokens:
        raise NotUnderstoodError(f'the condition "{text[:80]}"')
    return whole


def words_in(expression: Expression) -> list[str]:
    if isinstance(expression, str):
        return [expression]
    return [word for part in expression.parts for word in words_in(part)]


def holds(expression: Expression, is_true: Callable[[str], bool]) -> bool:
    if isinstance(expression, str):
        return is_true(expression)
    results = (holds(part, is_true) for part in expression.parts)
    return all(results) if expression.joins == "all" else any(results) == (expression.joins == "any")


def as_filter(expression: Expression, terms_of: Callable[[str], Iterable[str]]) -> list[str]:
    """One of our filters, given the filter for each word."""
    if isinstance(expression, str):
        return list(terms_of(expression))
    filters = [as_filter(part, terms_of) for part in expression.parts]
    if expression.joins == "all":
        return list(dict.fromkeys(chain(*filters)))
    if expression.joins == "none":
        if len(filters[0]) != 1 or "!" in filters[0][0]:
            raise NotUnderstoodError("a list of options that is too involved")
        return [f"!{tag}" for tag in filters[0][0].split("|")]
    terms = [""]
    for other in filters:
        terms = [either(left, right) for left, right in product(terms, other)]
        if len(terms) > MAX_CLAUSES or any("!" in term for term in terms):
            raise NotUnderstoodError("a list of options that is too involved")
    return [term for term in dict.fromkeys(terms) if not any(_tags(other) < _tags(term) for other in terms)]


def _tags(term: str) -> set[str]:
    return set(term.split("|"))


def either(*terms: str) -> str:
    return "|".join(dict.fromkeys(tag for term in terms for tag in term.split("|") if tag))
