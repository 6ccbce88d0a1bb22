"""Turn the few answers of "invent your own" into an entry, and back."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from nimblebuilder.advice.questions import Question
from nimblebuilder.files import InputError, Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.formula import FormulaError, parse, placeholders
from nimblebuilder.notation.text import is_blank
from nimblebuilder.rules.character import Character

_MARK = "x-sketch"  # marks the rules that came from a sketch, so that editing it replaces just those
_NOT_COPIED = (
    "id",
    "aliases",
    "former_ids",
    "replaces",
    "title",
    "description",
    "display",
    "requires",
    "offered_if",
    "price",
)


@dataclass(frozen=True)
class Sketch:
    """`level` is -1 where spells have no levels."""

    kind: str
    name: str = ""
    summary: str = ""
    level: int = -1
    damage: str = ""
    ability: str = ""
    stat: str = ""
    amount: int = 0
    takes: str = ""
    uses: int = 0
    per: str = ""

    @staticmethod
    def of(entry: Entry) -> Sketch:
        own = {kind: body for rule in entry.source.get("rules", ()) if rule.get(_MARK) for kind, body in rule.items()}
        modify, resource = own.get("modify", {}), own.get("resource", {})
        return Sketch(
            entry.kind,
            entry.name,
            entry.summary.replace("{{", "{").replace("}}", "}"),
            -1 if entry.spell.level is None else entry.spell.level,
            str(weapon.damage) if (weapon := entry.gear.weapon) and weapon.damage is not None else "",
            entry.ability,
            modify.get("stat", ""),
            modify.get("add", 0),
            own.get("action", entry.source).get("takes", ""),
            resource.get("uses", 0),
            resource.get("per", ""),
        )


def inventable_kinds(question: Question) -> list[str]:
    """What may be invented here, the likeliest first."""
    found: Counter[str] = Counter(option.entry.kind for option in question.options())
    named = [
        term
        for choice in question.choices
        for term in choice.rule.options.terms
        if term in ("subclass", "ancestry", "spell", "item")
    ]
    return [kind for kind, _ in found.most_common()] or named[:1] or ["talent"]


def usual_level(question: Question) -> int:
    return min(((option.entry.spell.level or 0) for option in question.options()), default=0)


def changeable(character: Character) -> list[str]:
    stats = [*character.variant.headline, *(row.stat for row in character.shown if row.stat)]
    stats += [character.variant.ability_stat(ability) for ability in character.abilities]
    return [*dict.fromkeys(stat for stat in stats if stat in character.numbers), "to_hit", "damage"]


def _as_text(character: Character, summary: str) -> str:
    """Braces are a formula only where they hold one that works; any others print as typed."""
    text = summary.replace("{", "{{").replace("}", "}}")
    for source in set(placeholders(summary)):
        try:
            if parse(source, True).names <= character.catalog.stat_names:
                text = text.replace(f"{{{{{source}}}}}", f"{{{source}}}")
        except FormulaError:
            continue
    return text


def entry_data(question: Question, sketch: Sketch, like: Entry | None, rewrite: bool = False) -> Json:
    """With `rewrite`, `like` is the invention that is being edited."""
    if is_blank(sketch.name):
        raise InputError("Give it a name.")
    data = {name: value for name, value in (like.source if like else {}).items() if rewrite or name not in _NOT_COPIED}
    data |= {"kind": sketch.kind, "name": sketch.name}
    if sketch.summary or rewrite:
        data["summary"] = _as_text(question.character, sketch.summary)
    if like is None:
        data |= question.blueprint(sketch.kind)
    elif like.kind == Kind.ITEM and not rewrite:
        data["tags"] = [*like.own_tags, like.id]
    if (
        sketch.kind in (Kind.SUBCLASS, Kind.ANCESTRY)
        and (owner := next((c.owner for c in question.choices), None))
        and owner.parent
    ):
        data["parent"] = owner.entry.key
    rules = [rule for rule in data.pop("rules", ()) if not rule.get(_MARK)]
    added: list[Json] = []
    if sketch.kind == Kind.SPELL and sketch.level >= 0:
        data |= {"level": sketch.level, "takes": sketch.takes or data.get("takes", "action")}
    elif sketch.takes:
        added.append({"action": {"takes": sketch.takes}})
    if sketch.kind == Kind.SKILL:
        data["ability"] = sketch.ability
    if sketch.kind == Kind.ITEM and sketch.damage:
        data["weapon"] = {"attack": "melee", **data.get("weapon", {}), "damage": sketch.damage}
        data["tags"] = data.get("tags") or ["proficient"]
    if sketch.stat and sketch.amount:
        about = {"for": ["self" if "weapon" in data else "weapon"]} if sketch.stat in ("to_hit", "damage") else {}
        added.append({"modify": {"stat": sketch.stat, "add": sketch.amount}, **about})
    if sketch.uses:
        added.append({"resource": {"uses": sketch.uses, "per": sketch.per}})
    rules += [{**rule, _MARK: True} for rule in added]
    return {**data, "rules": rules} if rules else data
