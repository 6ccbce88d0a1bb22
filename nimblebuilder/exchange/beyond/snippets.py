"""D&D Beyond's short texts. Their {{templates}} become our formulas, so that they grow with the character."""

from __future__ import annotations

import re
from collections.abc import Mapping

from nimblebuilder.booktext.summary import as_template
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.words import Family
from nimblebuilder.notation.formula import FormulaError, parse

_TEMPLATE = re.compile(r"\{\{([^{}]{1,200})\}\}")
_STEP = re.compile(r"[@,](roundup|rounddown|min|max)(?::(-?\d+))?")
_BONUS = re.compile(r"((proficiency\+)?modifier|spellattack):[a-z,]+(@.*)?")
_OF_ABILITY = {"modifier": "{}", "savedc": "(8 + proficiency + {})", "spellattack": "(proficiency + {})"}
_APPLIED = {"roundup": "ceil({0})", "rounddown": "floor({0})", "min": "max({0}, {1})", "max": "min({0}, {1})"}


def line_from(snippet: str, values: Mapping[str, str]) -> str:
    """A snippet as a line of ours.

    `values` are those of the feature, such as its `classlevel`. Nothing, if a template cannot be read.
    """
    parts = _TEMPLATE.split(plain_text(snippet))
    filled = [_filled(source, values, before) for before, source in zip(parts[::2], parts[1::2], strict=False)]
    if not all(filled):
        return ""
    line = "".join(as_template(text) + value for text, value in zip(parts[::2], [*filled, ""], strict=True))
    return line.replace("++{", "+{")


def _filled(source: str, values: Mapping[str, str], before: str) -> str:
    source, _, sign = source.lower().replace(" ", "").partition("#")
    if source in values and not re.fullmatch(r"\w+_level|step\(.*|\d+", values[source]):
        return as_template(values[source])  # dice, or words
    follows_dice = "modifier:" in source and re.search(r"\dd\d+$", before[-20:])
    signed = sign == "signed" or (not sign and (_BONUS.fullmatch(source) or follows_dice))
    formula = _formula(source, values)
    return f"{'+' if signed else ''}{{{formula}}}" if formula else ""


def _formula(source: str, values: Mapping[str, str]) -> str:
    """One of D&D Beyond's `{{templates}}`, as a formula of ours."""
    names = {"characterlevel": "level", "proficiency": "proficiency", "speed": "speed", "maxhp": "hp", **values}

    def of_abilities(found: re.Match[str]) -> str:
        abilities = [Family.SCORE.of(a) if found[1] == "abilityscore" else a for a in found[2].split(",")]
        return _OF_ABILITY.get(found[1], "{}").format(
            abilities[0] if len(abilities) == 1 else f"max({';'.join(abilities)})"
        )

    ability = "|".join(vocabulary().abilities)
    source = re.sub(rf"({'|'.join(_OF_ABILITY)}|abilityscore):((?:{ability})(?:,(?:{ability}))*)", of_abilities, source)
    while step := _STEP.search(source):
        start = _operand_start(source, step.start())
        applied = _APPLIED[step[1]].format(source[start : step.start()], step[2]).replace(", ", ";")
        source = source[:start] + applied + source[step.end() :]
    known = {
        *names,
        *vocabulary().abilities,
        *map(Family.SCORE.of, vocabulary().abilities),
        "min",
        "max",
        "ceil",
        "floor",
    }
    if not {*re.findall(r"[a-z_]+", source)} <= known:
        return ""
    formula = re.sub(r"[a-z_]+", lambda found: names.get(found[0], found[0]), source).replace(";", ", ")
    try:
        parse(formula)
    except FormulaError:
        return ""
    return formula


def _operand_start(source: str, end: int) -> int:
    """A step such as @roundup applies to the name, number or bracket before it."""
    depth = 0
    for index in range(end - 1, -1, -1):
        depth += {")": 1, "(": -1}.get(source[index], 0)
        if depth < 0 or (depth == 0 and source[index] in "+-*/"):
            return index + 1
    return 0
