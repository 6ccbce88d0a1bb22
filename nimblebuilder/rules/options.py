"""What a choice offers, and why an option cannot be taken."""

from __future__ import annotations

from functools import cached_property

from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.entry import OWN, Entry
from nimblebuilder.rules.casting import Casting, casting_of, slots_at
from nimblebuilder.rules.model import Choice, Held, Option
from nimblebuilder.rules.stats import Scope, Stats
from nimblebuilder.rules.wording import reworded

_CASTABLE = ("have", "prepared", "always")


class Offers:
    def __init__(self, stats: Stats, castings: dict[str, Casting]) -> None:
        self.stats, self.state, self.castings = stats, stats.state, castings
        self._caps: dict[Choice, int] = {}

    @cached_property
    def _added_tags(self) -> set[str]:
        return {tag for rule, _ in self.state.rules["reword"] for tag in rule.body.get("tags", ())}

    def options(self, choice: Choice) -> list[Option]:
        """Whatever is already picked is always listed, legal or not."""
        found: list[Entry]
        if choice.among is not None:
            found = choice.among
        elif "held" in choice.spec:
            found = [held.entry for held in self.state.held if held.mode == choice.spec["held"]]
        else:
            wanted = tag_filter(*choice.spec["from"])
            found = [*self.state.catalog.candidates(wanted, self._added_tags)]
            found += [entry for entry in self.state.invented.values() if wanted.matches(entry.tags)]
        entries = dict.fromkeys([*(entry for entry in found if self.offers(choice, entry)), *choice.picks])
        return [Option(entry, self.why_not(choice, entry)) for entry in entries]

    def offers(self, choice: Choice, entry: Entry) -> bool:
        if choice.among is not None:
            return entry in choice.among
        state, spec = self.state, choice.spec
        if "held" in spec and not any(held.mode == spec["held"] for held in state.by_key.get(entry.key, ())):
            return False
        if entry.pack == OWN and (entry in choice.picks or "held" in spec):
            return True
        wanted = tag_filter(*spec["from"])
        if not wanted.matches(entry.tags) and not (
            self._added_tags and wanted.matches(reworded(state, self.stats, entry.tags).tags)
        ):
            return False
        if "parent" in entry.data and state.get(entry.get("parent"), entry.pack) is not choice.owner.entry:
            return False
        if "improves" in entry.data and not self._holds(entry.get("improves"), entry.pack):
            return False
        return self.stats.holds(entry.get("offered_if", ""), self._scope(choice, entry))

    def _holds(self, ref: str, pack: str) -> bool:
        entry = self.state.get(ref, pack)
        return bool(entry and self.state.by_key.get(entry.key))

    def _scope(self, choice: Choice, entry: Entry) -> Scope:
        """Requirements are judged at the level that asks."""
        owner = choice.owner
        held = Held(entry, owner, step=choice.step, klass=owner.klass)
        return Scope(held, local={"class_level": choice.level} if choice.level else None)

    def highest_spell(self, choice: Choice) -> int:
        if choice not in self._caps:
            casting = casting_of(self.castings, choice.owner, choice.spec.get("casting"))
            level = (
                choice.level if "@" in choice.key.removeprefix(choice.group) else self.state.class_level(choice.owner)
            )
            local = {"class_level": level, "spell_cap": len(slots_at(casting.progression, level)) if casting else 0}
            self._caps[choice] = self.stats.number(choice.spec.get("max_level", 9), Scope(choice.owner, local=local))
        return self._caps[choice]

    def why_not(self, choice: Choice, entry: Entry) -> str:
        if choice.among is not None:
            return "" if entry in choice.among else "You no longer have it."
        if entry in choice.picks and not self.offers(choice, entry):
            return "It is not on offer here."
        if entry.kind == "spell" and entry.get("level", 0) > (highest := self.highest_spell(choice)):
            return f"It is a level {entry.get('level')} spell, and here you can pick up to level {highest}."
        if choice.spec.get("as") == "expertise" and not self.state.proficient_with(entry):
            return "You need proficiency in it first."
        if other := self.other_source(choice, entry):
            return f"You already have it, from {other.choice.title if other.choice else other.giver.name}."
        return unmet(self.stats, entry, self._scope(choice, entry)) if entry.kind != "item" else ""

    def other_source(self, choice: Choice, entry: Entry) -> Held | None:
        mode = choice.spec.get("as", "proficiency" if entry.kind in ("skill", "ability", "proficiency") else "have")
        if entry.get("repeatable") or choice.spec.get("repeat") or (entry.kind == "item" and mode == "have"):
            return None
        holdings = self.state.by_key.get(entry.key, ())
        ours = [held for held in holdings if held.choice is choice]
        if entry in choice.picks and not ours:
            return None  # since swapped out
        for held in holdings:
            alike = held.mode == mode or (held.mode in _CASTABLE and mode in _CASTABLE)
            alike = alike and held.how.get("tags") == choice.spec.get("tags")
            if entry.kind == "spell" and entry.get("level"):  # another class, or a free cast, is a real second use
                alike = alike and held.klass is choice.owner.klass and "note" not in held.how | choice.spec
            if (
                alike
                and held not in ours[:1]
                and (not ours or held.choice is None or held.order < ours[0].order or held in ours)
            ):
                return held
        return None


def unmet(stats: Stats, entry: Entry, scope: Scope) -> str:
    return next((need["message"] for need in entry.get("requires", ()) if not stats.holds(need["when"], scope)), "")
