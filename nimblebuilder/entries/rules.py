"""A draft for each of the ten kinds of rule. Importers and readers of prose make these, and never a rule's JSON.

`model.rules` has the same kinds as the engine reads them, with their formulas and dice parsed. The fields mean what
`docs/pack-format.md` says.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from nimblebuilder.entries.conditions import Condition, all_of
from nimblebuilder.entries.fields import fields_as_json, taken_from, written_as
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Mode
from nimblebuilder.packs.loading.parse import rule_body, rule_type

Quantity = int | str  # a number, or a formula
_MANY_USES = 12  # more than this are written in, as there is no room for a box each
_AROUND = (
    "level",
    "when",
    "applies_to",
    "only",
    "during",
    "others_around",
)  # the fields that stand beside a rule's body


@dataclass(frozen=True, kw_only=True)
class RuleDraft:
    """What all rules share: each applies from `level`, while `when` holds, to whatever `applies_to` matches.

    A rule that was read from JSON keeps the fields that its draft lacks in `others` and `others_around`.
    """

    kind: ClassVar[str]
    level: int = 0
    when: str = ""
    applies_to: list[str] = field(default_factory=list)
    only: str = ""
    during: str = ""
    others: Json = field(default_factory=dict)
    others_around: Json = field(default_factory=dict)

    def guarded(self, when: Condition = True, level: int = 0) -> list[Self]:
        """The rule with one more condition, and from a level unless it has its own. Empty if it can never apply."""
        when = all_of([when, self.when or True])
        if when is False:
            return []
        return [replace(self, when="" if when is True else when, level=self.level or level)]

    def __post_init__(self) -> None:
        if self.level <= 1:  # every character has the first level, so both are written alike
            object.__setattr__(self, "level", 0)

    def as_json(self) -> Json:
        around = {"level": self.level, "when": self.when, "for": [str(term) for term in self.applies_to]}
        around |= {"only": self.only, "during": self.during}
        return {
            **{name: value for name, value in around.items() if value},
            **self.others_around,
            self.kind: self.body(),
        }

    def body(self) -> object:
        """What stands under the name of its kind."""
        return self._own_fields()

    def _own_fields(self) -> Json:
        written = fields_as_json(self, without=(*_AROUND, "others"))
        terms = written.pop("terms", {})
        return {**written, **terms, **self.others}


@dataclass(frozen=True, kw_only=True)
class Terms:
    """How a granted or chosen entry is held: as a proficiency, say, or as a spell with some free casts."""

    mode: str = field(default="", metadata=written_as("as"))
    ability: str = ""
    uses: Quantity = 0
    per: str = ""
    note: str = ""
    cast_as: str = ""
    casting: str = ""
    quantity: int = 1
    at_level: int = 0


PLAIN_TERMS = Terms()
AS_PROFICIENCY = Terms(mode=Mode.PROFICIENCY)


@dataclass(frozen=True)
class GrantDraft(RuleDraft):
    """Gives the entries that have these ids."""

    kind = "grant"
    entries: list[str]
    terms: Terms = PLAIN_TERMS

    def body(self) -> object:
        written = self._own_fields()
        if len(written) > 1:
            return written
        return written["entries"][0] if len(self.entries) == 1 else written["entries"]


@dataclass(frozen=True)
class ChooseDraft(RuleDraft):
    """Asks the player to pick among `options`, a filter. Characters keep their answers under `id`, so it must last."""

    kind = "choose"
    id: str
    label: str
    options: list[str] = field(default_factory=list, metadata=written_as("from"))
    count: Quantity | dict[str, int] = 1
    terms: Terms = PLAIN_TERMS
    step: str = ""
    max_level: Quantity = ""
    held: str = ""
    otherwise: str = ""
    optional: bool = False
    swap: bool = False
    repeat: bool = False
    distinct: bool = False


@dataclass(frozen=True)
class ModifyDraft(RuleDraft):
    """Changes a number of the character's or, with `applies_to`, of some attacks and spells."""

    kind = "modify"
    stat: str
    base: Quantity | None = None
    add: Quantity | None = None
    set: Quantity | None = None
    at_least: Quantity | None = None
    at_most: Quantity | None = None
    dice: Quantity = ""
    best_of: str = ""
    label: str = ""

    def filled_in(self, **words: str) -> ModifyDraft:
        """For a rule from `resources/words`: each `$name` in its stat and amounts becomes that word."""

        def text(template: str) -> str:
            for name, word in words.items():
                template = template.replace(f"${name}", word)
            return template

        def amount(template: Quantity | None) -> Quantity | None:
            return as_quantity(text(template)) if isinstance(template, str) else template

        return replace(
            self, stat=text(self.stat), base=amount(self.base), add=amount(self.add), at_least=amount(self.at_least)
        )


@dataclass(frozen=True, kw_only=True)
class ActionDraft(RuleDraft):
    """Something to do. With no `id` it is the entry's own action, under the entry's name."""

    kind = "action"
    id: str = ""
    name: str = ""
    takes: str = ""
    summary: str | None = None
    spends: str = ""
    paid_from: str = ""
    attack: str = ""
    range: str = ""
    save: str = ""
    ability: str = ""
    damage: str = ""
    damage_type: str = ""
    heal: str = ""
    rolls: str = ""
    made_with: list[str] = field(default_factory=list, metadata=written_as("with"))
    stats: dict[str, Quantity] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ResourceDraft(RuleDraft):
    """Limited uses, and when they come back. A `pool` is counted as a number, not as boxes."""

    kind = "resource"
    uses: Quantity
    per: str = ""
    pool: bool = False
    id: str = ""
    name: str = ""


@dataclass(frozen=True)
class RegainDraft(RuleDraft):
    """Gives back hit points, slots or uses, `on` a use or a rest."""

    kind = "regain"
    what: str
    on: str = ""
    amount: Quantity = ""
    of: str = ""


@dataclass(frozen=True)
class CastingDraft(RuleDraft):
    """Lets the character cast spells with an ability, and with the slots of a progression."""

    kind = "casting"
    ability: str
    progression: str = ""
    id: str = ""


@dataclass(frozen=True, kw_only=True)
class RewordDraft(RuleDraft):
    """Changes the words or the tags of whatever `applies_to` matches, or hides or removes it."""

    kind = "reword"
    summary: str | None = None
    phrases: dict[str, str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    hide: bool | None = None
    remove: bool | None = None


@dataclass(frozen=True)
class ShowDraft(RuleDraft):
    """Prints a line in a panel of the sheet."""

    kind = "show"
    panel: str = field(metadata=written_as("in"))
    label: str = ""
    text: str = ""
    once_a_turn: bool = False


@dataclass(frozen=True)
class ProblemDraft(RuleDraft):
    """Tells the player that something about the character needs a look."""

    kind = "problem"
    message: str
    severity: str = ""


_DRAFTS = {shape.kind: shape for shape in RuleDraft.__subclasses__()}


def rule_from_json(written: Json) -> RuleDraft:
    """The draft of a rule that has passed the schema, such as a built-in one that is to be copied."""
    around, shape = dict(written), _DRAFTS[rule_type(written)]
    body = dict(rule_body(written))
    del around[shape.kind]
    given = taken_from(body, shape, without=(*_AROUND, "others", "terms"))
    if shape in (GrantDraft, ChooseDraft):
        given["terms"] = Terms(**taken_from(body, Terms))
    level, when, applies_to = around.pop("level", 0), around.pop("when", ""), around.pop("for", [])
    given |= {"only": around.pop("only", ""), "during": around.pop("during", "")}
    return shape(**given, level=level, when=when, applies_to=applies_to, others=body, others_around=around)


def modify_from_json(written: Json) -> ModifyDraft:
    rule = rule_from_json(written)
    assert isinstance(rule, ModifyDraft)
    return rule


def rules_of_entry(entry: Entry) -> list[RuleDraft]:
    return [rule_from_json(written) for written in entry.source.get("rules", ())]


def all_guarded(rules: Iterable[RuleDraft], when: Condition = True, level: int = 0) -> list[RuleDraft]:
    """See `RuleDraft.guarded`."""
    return [kept for rule in rules for kept in rule.guarded(when, level)]


def as_quantity(formula: str) -> Quantity:
    """A formula that is only a whole number becomes that number."""
    return int(formula) if re.fullmatch(r"-?[0-9]{1,9}", formula) else formula


def limited_uses(count: Quantity, per: str) -> ResourceDraft:
    """Uses that are boxes to tick or, if there are many, a number."""
    return ResourceDraft(count, per, pool=isinstance(count, int) and count > _MANY_USES)


def one_of(ids: Iterable[str]) -> str:
    """The term of a filter that matches any of these ids or tags."""
    return "|".join(ids)


def has_rule(rules: Iterable[RuleDraft], *kinds: type[RuleDraft]) -> bool:
    return any(isinstance(rule, kinds) for rule in rules)
