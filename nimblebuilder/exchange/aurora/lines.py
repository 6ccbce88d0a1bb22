"""An element's `<sheet>`: its line, its action and its uses."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import zip_longest

from nimblebuilder.booktext.summary import as_template, short_line
from nimblebuilder.booktext.uses import action_in, opening_action, price_in
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.rules import (
    ActionDraft,
    GrantDraft,
    ModifyDraft,
    ResourceDraft,
    RewordDraft,
    RuleDraft,
    all_guarded,
    as_quantity,
    limited_uses,
)
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.aurora.elements import Element, SheetText
from nimblebuilder.exchange.aurora.expressions import NotUnderstoodError
from nimblebuilder.exchange.aurora.index import PLACEHOLDER
from nimblebuilder.exchange.aurora.numbers import StatConverter
from nimblebuilder.model.words import Kind, Tag, UseStat
from nimblebuilder.notation.timing import ActionType, Period, Takes

_USES = re.compile(
    r"(?P<count>\d{1,3}|(?:\{\{)?[^{}/]+\}\})(?P<more>[^/]*)/ ?(?P<per>short|long or short|long|day)", re.I
)
_PERIODS = {"short": Period.SHORT_REST, "long or short": Period.SHORT_REST, "long": Period.LONG_REST, "day": Period.DAY}


class SheetTextConverter:
    """Gives an entry the summary, action and uses that its element's `<sheet>` states."""

    def __init__(self, numbers: StatConverter, batch: ImportBatch) -> None:
        self._numbers, self._batch = numbers, batch

    def read(self, element: Element, lost: list[str]) -> tuple[str, list[RuleDraft]]:
        """The line at first, and the rules for the rest."""
        sheet = element.sheet or [SheetText(1, "", "", "")]
        lines: list[str] = []
        rules: list[RuleDraft] = []
        spans: list[tuple[int, list[RuleDraft]]] = []
        for part in sheet:
            try:
                facts, usage = self._usage(part, element)
                own = self._numbers.template(part.text, element)
            except NotUnderstoodError as error:
                lost.append(str(error))
                facts, usage, own = "", self._action(part, "", element), ""
            lines.append(short_line(as_template(without_heading(element.text)), own, facts))
            if len(lines) > 1 and lines[-1] != lines[-2]:
                rules += [RewordDraft(summary=lines[-1], applies_to=[Tag.SELF], level=part.level)]
            if not spans or usage != spans[-1][1]:
                spans.append((part.level if spans else 1, usage))
        for (level, usage), (until, _) in zip_longest(spans, spans[1:], fillvalue=(0, list[RuleDraft]())):
            rules += all_guarded(usage, f"class_level < {until}" if until else True, level)
        return lines[0], rules + self._pools(element)

    def _usage(self, part: SheetText, element: Element) -> tuple[str, list[RuleDraft]]:
        """What is no count or price is said at the start of the line."""
        facts, rules, price = [], list[RuleDraft](), ""
        for usage in filter(None, (usage.strip(" .") for usage in re.split(" — |, ", part.usage))):
            if uses := _USES.match(usage):
                stat = uses["count"].strip("{}").lower()
                count = self._numbers.formula(stat)
                if not any(stat in pool.stats for pool in words().pools):
                    amount = f"max(1, {count})" if "modifier" in stat else as_quantity(count)
                    rules.append(limited_uses(amount, _PERIODS[uses["per"].lower()]))
                if uses["more"].strip():
                    facts.append(self._numbers.template(uses["count"] + uses["more"], element))
            elif self._batch.known.pool(usage):
                price = usage
            elif once := re.fullmatch(r"1/(turn|round)", usage, re.I):
                facts.append(f"Once a {once[1].lower()}")
            else:
                facts.append(self._numbers.template(usage, element))
        if part.action and not Takes(part.action).type:
            facts.insert(0, as_template(part.action))
        price = price or ("" if part.usage else price_in(PLACEHOLDER.sub("", part.text), self._batch.known))
        return " ".join(f"{fact}." for fact in facts), [*self._action(part, price, element), *rules]

    def _action(self, part: SheetText, price: str, element: Element) -> list[RuleDraft]:
        """With no words of the sheet's own, the description is read for it instead."""
        if part.action:
            said = part.action
        elif price:
            said = action_in(part.text or without_heading(element.text))
        else:
            said = opening_action(part.text)
        takes = Takes(said).type if said else None
        action = ActionDraft(
            takes=takes or ActionType.FREE, stats={UseStat.STRIKES: 1} if takes == ActionType.ATTACK else {}
        )
        if price:
            return [replace(action, spends=price, paid_from=self.make_pool(price))]
        return [action] if takes else []

    def make_pool(self, spent: str) -> str:
        """The id of the entry that holds the pool for a price. One that is not built in is made."""
        found = self._batch.known.pool(spent)
        assert found
        pool, pool_id = found
        if pool.stats:
            stats = [self._numbers.own_stat(stat) for stat in pool.stats]
            rules: list[RuleDraft] = [ModifyDraft(stat, add=0) for stat in stats]
            rules.append(ResourceDraft(" + ".join(stats), pool.per))
            self._batch.add_helper(EntryDraft(Kind.TALENT, pool.name, id=pool_id, rules=rules, display="folded"))
        return pool_id

    def _pools(self, element: Element) -> list[RuleDraft]:
        """Whatever adds to a pool has it."""
        written = {stat.name for stat in element.stats}
        return [GrantDraft([self.make_pool(pool.spent_as[0])]) for pool in words().pools if written & {*pool.stats}]


def without_heading(text: str) -> str:
    """A description without the lines above it that give its level or prerequisite."""
    return re.sub(r"^(?:(?:\d+\w\w-level .{0,60} feature|Prerequisites?: .*|\w[\w ]* Feat \(.*\))\n)+", "", text)
