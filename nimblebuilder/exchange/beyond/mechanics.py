"""D&D Beyond's modifiers, actions and limited uses, as our rules."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from nimblebuilder.booktext.numbers import valid_dice
from nimblebuilder.entries.grants import DEFENSES
from nimblebuilder.entries.rules import (
    ActionDraft,
    GrantDraft,
    ModifyDraft,
    Quantity,
    ResourceDraft,
    RuleDraft,
    as_quantity,
    has_rule,
    limited_uses,
    modify_from_json,
)
from nimblebuilder.exchange.beyond.words import beyond_words
from nimblebuilder.exchange.foreign.character import one_line
from nimblebuilder.exchange.foreign.node import Node
from nimblebuilder.exchange.foreign.vocabulary import ability_named, check_bonus, defense_named, vocabulary
from nimblebuilder.model.words import Family, Kind, Tag, UseStat
from nimblebuilder.notation.text import fold
from nimblebuilder.notation.timing import ActionType

_ADDS_PROFICIENCY = "1"  # among a modifier's bonusTypes
_MULTIPLY = 2  # a limited use's operator


def ability_of(node: Node) -> str:
    return node.one_of([*vocabulary().abilities])


def raised_ability(modifier: Node) -> str:
    return (
        ability_named(modifier["subtype"].word.removesuffix("-score")) if "-score" in modifier["subtype"].word else ""
    )


def rules_of(modifier: Node, level: str = "level") -> list[RuleDraft]:
    """Our rules for one modifier. `level` is the one that it is counted by.

    There are none for what holds only sometimes, or is no number of ours.
    """
    sort, what = modifier["type"].word, modifier["subtype"].word
    terms = [str((modifier["value"] or modifier["fixedvalue"]).number), ability_of(modifier["statid"])]
    terms += ["proficiency"] if _ADDS_PROFICIENCY in modifier["bonustypes"].words else []
    value = " + ".join(term for term in terms if term not in ("", "0"))
    if modifier["dice"] or modifier["die"] or not _always_holds(modifier):
        return []
    if written := beyond_words().modifiers.get(f"{sort} {what}"):
        value = value or ("speed" if what.startswith("innate-speed") and "walking" not in what else "0")
        rule = modify_from_json(written).filled_in(value=value, level=level)
        return [] if rule.add == 0 else [rule]
    if sort in DEFENSES:
        return [GrantDraft([ours])] if (ours := defense_named(DEFENSES[sort], what)) else []
    if sort == "advantage" and (rolls := _rolls_named(what)):
        return [ModifyDraft(UseStat.ROLL_ADVANTAGE, add=1, applies_to=rolls)]
    return _number_rules(modifier, as_quantity(value)) if value else []


def _always_holds(modifier: Node) -> bool:
    """A restriction may only describe it, or say that the item must be in use."""
    restriction, what = modifier["restriction"].word, modifier["subtype"].word
    return (
        not restriction or what.startswith("innate-speed") or bool(re.fullmatch(beyond_words().no_limit, restriction))
    )


def _rolls_named(what: str) -> list[str]:
    """The filter for the checks or saves that a modifier names."""
    ability = ability_named(what.partition("-")[0])
    if what in vocabulary().skills:
        return [Tag.ABILITY_CHECK, what]
    if what == Tag.INITIATIVE:
        return [Tag.INITIATIVE]
    if what == "death-saving-throws":
        return [Tag.DEATH_SAVE]
    if ability and what.endswith(("-saving-throws", "-ability-checks")):
        return [Tag.SAVING_THROW if what.endswith("throws") else Tag.ABILITY_CHECK, ability]
    return []


def _number_rules(modifier: Node, amount: Quantity) -> list[RuleDraft]:
    """For the modifiers whose names hold an ability's, a skill's, a class's or a weapon's."""
    sort, what = modifier["type"].word, modifier["subtype"].word
    ability = ability_named(what.partition("-")[0])
    if raised_ability(modifier) and sort == "set":
        return [ModifyDraft(Family.SCORE.of(ability), at_least=amount)]
    if sort == "damage" and what in map(fold, beyond_words().training["weapon"].values()):
        return [ModifyDraft(UseStat.DAMAGE, add=amount, applies_to=[Tag.WEAPON, what])]
    if sort not in ("bonus", "stacking-bonus"):
        return []
    if raised_ability(modifier):
        return [ModifyDraft(Family.SCORE.of(ability), add=amount)]
    if what == "ability-score-maximum" and (limited := ability_of(modifier["statid"])):
        return [ModifyDraft(f"{limited}_max", add=modifier["value"].number)]
    if what in vocabulary().skills:
        return [ModifyDraft(Family.SKILL.of(what), add=amount)]
    if what == "skill-checks":
        return [ModifyDraft(Family.SKILL.of(skill), add=amount) for skill in vocabulary().skills]
    if ability and what.endswith("-saving-throws"):
        return [ModifyDraft(Family.SAVE.of(ability), add=amount)]
    if ability and what.endswith("-ability-checks"):
        return [*check_bonus(ability, amount)]
    for ending, stat in (("-spell-attacks", UseStat.TO_HIT), ("-spell-save-dc", UseStat.DC)):
        if what.endswith(ending) and what.removesuffix(ending).isalpha():
            return [ModifyDraft(stat, add=amount, applies_to=[Kind.SPELL, f"from-{what.removesuffix(ending)}"])]
    return []


def unread_words(modifier: Node) -> str:
    """What the report calls a modifier that we have no rule for. Nothing, if it only keeps the tool's books."""
    sort, what = modifier["type"].word, modifier["subtype"].word
    if re.search(beyond_words().bookkeeping, f"{sort} {what}"):
        return ""
    amount = (modifier["dice.dicestring"] or modifier["value"]).text
    case = f"({one_line(modifier['restriction'].text, 80)})" if modifier["restriction"].text else ""
    return one_line(f"{sort}: {what} {amount} {case}".replace("-", " "))


def takes_of(activation: Node) -> str:
    takes = beyond_words().takes.get(activation["activationtype"].number, "")
    count = activation["activationtime"].number
    return f"{count or 1} {takes}{'s' if count > 1 else ''}" if takes in ("minute", "hour") else takes


def limit_of(uses: Node) -> tuple[int | str, str]:
    """How many, and when they come back."""
    count = str(max(0, uses["maxuses"].number))
    added = [(ability_of(uses["statmodifierusesid"]), uses["operator"])]
    added += [("proficiency" if uses["useproficiencybonus"] else "", uses["proficiencybonusoperator"])]
    for term, operator in added:
        if term:
            joined = f"{count} {'*' if operator.number == _MULTIPLY else '+'} {term}"
            count = term if joined.startswith(("0 ", "1 *")) else joined
    if uses["statmodifierusesid"]:
        count = f"max(1, {count})"
    return int(count) if count.isdecimal() else count, beyond_words().periods.get(uses["resettype"].word, "")


def _takes(action: Node) -> str:
    """Riders such as a maneuver are filed under actions, though they take none."""
    takes, text = takes_of(action["activation"]), f"{action['snippet'].word} {action['description'].word}"
    is_rider = takes == ActionType.ACTION and not re.search(r"\baction\b", text) and re.search(r"\bwhen|\bif ", text)
    has_only_uses = (
        action["limiteduse"] and not re.search(r"\baction\b", text) and not action["activation.activationtime"]
    )
    if has_only_uses and takes == ActionType.ACTION:
        return ""
    return ActionType.FREE.value if is_rider else takes


def action_rules(actions: Sequence[tuple[Node, str]], owner: str) -> list[RuleDraft]:
    """Our "action" and "resource" rules.

    For one feature's actions, each with its short text. Only those that are named apart keep their own.
    """
    rules: list[RuleDraft] = []
    # One action may be listed once for each ability that it can use.
    named = {re.sub(r" ?\(\w{3}\.?\)$", "", one_line(node["name"].text)): (node, line) for node, line in actions}
    acting = [node for node, _ in named.values() if _takes(node)]
    for number, (name, (node, line)) in enumerate(named.items()):
        part_id, part_name = (f"part-{number + 1}", name) if name and not name.endswith(owner) else ("", "")
        if takes := _takes(node):
            action = _with_rolls(ActionDraft(takes=takes), node)
            if part_id and line and len(acting) > 1:
                rules.append(replace(action, id=part_id, name=part_name, summary=line))
            elif not any(isinstance(rule, ActionDraft) and not rule.id for rule in rules):
                rules.append(action)
        count, per = limit_of(node["limiteduse"])
        if count:
            uses = limited_uses(count, per)
            rules.append(replace(uses, id=part_id, name=part_name) if has_rule(rules, ResourceDraft) else uses)
    return rules


def _with_rolls(action: ActionDraft, node: Node) -> ActionDraft:
    """A save counts only with the ability that sets its DC. Without one, the DC is in its text alone."""
    save, ability = ability_of(node["savestatid"]), ability_of(node["abilitymodifierstatid"])
    dice = valid_dice(node["dice.dicestring"].text)
    kind = node["damagetypeid"].one_of(beyond_words().damage_types)
    if dice and kind:
        added = f"+{{{ability}}}" if ability and not save else ""
        action = replace(action, damage=dice + added, damage_type=kind)
    return replace(action, save=save, ability=ability) if save and ability else action
