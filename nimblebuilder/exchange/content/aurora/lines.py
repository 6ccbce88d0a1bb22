"""An element's `<sheet>`: its line, its action and its uses."""

from __future__ import annotations

import re
from itertools import zip_longest

from nimblebuilder.exchange.content import prose
from nimblebuilder.exchange.content.aurora.elements import Element, SheetText
from nimblebuilder.exchange.content.aurora.expressions import NotUnderstoodError
from nimblebuilder.exchange.content.aurora.numbers import Numbers
from nimblebuilder.exchange.content.aurora.shelf import PLACEHOLDER
from nimblebuilder.exchange.content.conditions import guarded
from nimblebuilder.exchange.content.harvest import Harvest
from nimblebuilder.exchange.content.words import words
from nimblebuilder.exchange.summary import as_template, short_line
from nimblebuilder.files import Json
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.timing import ActionType, Period, Takes

_USES = re.compile(
    r"(?P<count>\d{1,3}|(?:\{\{)?[^{}/]+\}\})(?P<more>[^/]*)/ ?(?P<per>short|long or short|long|day)", re.I
)
_PERIODS = {"short": Period.SHORT_REST, "long or short": Period.SHORT_REST, "long": Period.LONG_REST, "day": Period.DAY}


class Lines:
    def __init__(self, numbers: Numbers, harvest: Harvest) -> None:
        self._numbers, self._harvest = numbers, harvest

    def read(self, element: Element, lost: list[str]) -> tuple[str, list[Json]]:
        """The line at first, and the rules for the rest."""
        sheet = element.sheet or [SheetText(1, "", "", "")]
        lines: list[str] = []
        rules: list[Json] = []
        spans: list[tuple[int, list[Json]]] = []
        for part in sheet:
            try:
                facts, usage = self._usage(part, element)
                own = self._numbers.template(part.text, element)
            except NotUnderstoodError as error:
                lost.append(str(error))
                facts, usage, own = "", self._action(part, "", element), ""
            lines.append(short_line(as_template(_without_heading(element.text)), own, facts))
            if len(lines) > 1 and lines[-1] != lines[-2]:
                rules += guarded({"for": ["self"], "reword": {"summary": lines[-1]}}, level=part.level)
            if not spans or usage != spans[-1][1]:
                spans.append((part.level if spans else 1, usage))
        for (level, usage), (until, _) in zip_longest(spans, spans[1:], fillvalue=(0, list[Json]())):
            for rule in usage:
                rules += guarded(rule, f"class_level < {until}" if until else True, level)
        return lines[0], rules + self._pools(element)

    def _usage(self, part: SheetText, element: Element) -> tuple[str, list[Json]]:
        """What is no count or price is said at the start of the line."""
        facts, rules, price = [], list[Json](), ""
        for usage in filter(None, (usage.strip(" .") for usage in re.split(" — |, ", part.usage))):
            if uses := _USES.match(usage):
                stat = uses["count"].strip("{}").lower()
                count = self._numbers.formula(stat)
                if not any(stat in pool.stats for pool in words().pools):
                    amount = int(count) if count.isdecimal() else f"max(1, {count})" if "modifier" in stat else count
                    rules.append(prose.Uses(amount, _PERIODS[uses["per"].lower()].value).as_rule())
                if uses["more"].strip():
                    facts.append(self._numbers.template(uses["count"] + uses["more"], element))
            elif self._harvest.known.pool(usage):
                price = usage
            elif once := re.fullmatch(r"1/(turn|round)", usage, re.I):
                facts.append(f"Once a {once[1].lower()}")
            else:
                facts.append(self._numbers.template(usage, element))
        if part.action and not Takes(part.action).type:
            facts.insert(0, as_template(part.action))
        price = price or ("" if part.usage else prose.spent(PLACEHOLDER.sub("", part.text), self._harvest.known))
        return " ".join(f"{fact}." for fact in facts), [*self._action(part, price, element), *rules]

    def _action(self, part: SheetText, price: str, element: Element) -> list[Json]:
        text = part.text or _without_heading(element.text)
        said = part.action or (prose.takes(text) if price else prose.opening_action(text))
        takes = Takes(said).type if said else None
        action: Json = {"takes": (takes or ActionType.FREE).value}
        if takes == ActionType.ATTACK:
            action["stats"] = {"strikes": 1}
        if price and (pool := self._harvest.known.pool(price)):
            action |= {"spends": price, "paid_from": pool[1]}
            self._make_pool(price)
        return [{"action": action}] if takes or price else []

    def _make_pool(self, spent: str) -> str:
        found = self._harvest.known.pool(spent)
        assert found
        pool, pool_id = found
        if pool.stats:
            stats = [self._numbers.own_stat(stat) for stat in pool.stats]
            rules: list[Json] = [{"modify": {"stat": stat, "add": 0}} for stat in stats]
            rules.append({"resource": {"uses": " + ".join(stats), "per": pool.per}})
            self._harvest.helper(pool_id, pool.name, *rules, kind=Kind.TALENT, display="folded")
        return pool_id

    def _pools(self, element: Element) -> list[Json]:
        """Whatever adds to a pool has it."""
        written = {stat.name for stat in element.stats}
        return [{"grant": self._make_pool(pool.spent_as[0])} for pool in words().pools if written & {*pool.stats}]


def _without_heading(text: str) -> str:
    return re.sub(r"^(?:(?:\d+\w\w-level .{0,60} feature|Prerequisites?: .*|\w[\w ]* Feat \(.*\))\n)+", "", text)
