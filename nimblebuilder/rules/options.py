"""What a choice offers, and why an option cannot be taken."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from nimblebuilder.model.effects import Requirement
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Reword
from nimblebuilder.model.words import ACTIVE_MODES, COUNTS_AS, OWN, Kind, Local, Mode
from nimblebuilder.notation.tags import Filter, tags_in
from nimblebuilder.rules.queries import tags_of
from nimblebuilder.rules.records import Choice, Held, Option, casting_of
from nimblebuilder.rules.stats import Scope, Stats, StatSubject
from nimblebuilder.rules.table_rules import Bans
from nimblebuilder.rules.wording import reworded


class Offers:
    """Lists the options of any choice, for one character."""

    def __init__(self, stats: Stats) -> None:
        self._stats, self._state = stats, stats.state
        self._caps: dict[Choice, int] = {}
        self._kinds: dict[Filter, set[Kind]] = {}

    @cached_property
    def bans(self) -> Bans:
        return Bans(self._stats)

    @cached_property
    def _added_tags(self) -> set[str]:
        return {tag for rule, _ in self._state.rules(Reword) for tag in rule.tags}

    def options(self, choice: Choice) -> list[Option]:
        """Whatever is already picked is always listed, legal or not."""
        found: Sequence[Entry]
        if choice.among is not None:
            found = choice.among
        elif choice.rule.held:
            found = [held.entry for held in self._state.held if held.mode == choice.rule.held]
        else:
            wanted = choice.rule.options
            invented = (entry for entry in self._state.invented.values() if wanted.matches(entry.tags))
            catalog = self._state.catalog
            carried = (item.entry for item in self._state.items.values() if choice.rule.carried)
            found = [*carried, *filter(catalog.is_on, catalog.candidates(wanted, self._added_tags)), *invented]
        entries = dict.fromkeys([*(entry for entry in found if self.offers(choice, entry)), *choice.picks])
        return [Option(entry, self.why_not(choice, entry)) for entry in entries]

    def offers(self, choice: Choice, entry: Entry) -> bool:
        """Whether the choice lists the entry at all. `why_not` says whether it can be taken."""
        if choice.among is not None:
            return entry in choice.among
        state, rule = self._state, choice.rule
        if rule.held and not any(held.mode == rule.held for held in state.by_key.get(entry.key, ())):
            return False
        if entry.pack == OWN and (entry in choice.picks or rule.held):
            return True
        if rule.carried and entry.key in state.items and rule.carried.matches(tags_of(state, entry)):
            return True
        if not rule.options.matches(entry.tags) and not (
            self._added_tags and rule.options.matches(reworded(self._stats, entry.tags).tags)
        ):
            return False
        if (kinds := self._kinds_named(rule.options, choice.owner.entry.pack)) and entry.kind not in kinds:
            return False
        if entry.parent and not self._is_parent(state.get(entry.parent, entry.pack), choice.owner):
            return False
        if entry.improves and not self._holds(entry.improves, entry.pack):
            return False
        return self._stats.holds(entry.offered_if, self._scope(choice, entry))

    def _kinds_named(self, wanted: Filter, pack: str) -> set[Kind]:
        """For a plain list of ids, such as of languages. One may also be a tag, as "celestial" is of creatures."""
        if wanted not in self._kinds:
            ids = tags_in(wanted.terms[0]) if len(wanted.terms) == 1 else []
            named = [self._state.get(ref, pack) for ref in ids] if len(ids) > 1 else []
            self._kinds[wanted] = {entry.kind for entry in named if entry} if all(named) else set()
        return self._kinds[wanted]

    @staticmethod
    def _is_parent(parent: Entry | None, owner: Held) -> bool:
        above = (held.entry for held in (owner, owner.parent) if held)
        return parent is owner.entry or bool(parent and any(COUNTS_AS + parent.id in entry.tags for entry in above))

    def _holds(self, ref: str, pack: str) -> bool:
        entry = self._state.get(ref, pack)
        return bool(entry and self._state.by_key.get(entry.key))

    def _scope(self, choice: Choice, entry: Entry) -> Scope:
        """Requirements are judged at the level that asks."""
        owner = choice.owner
        held = Held(entry, owner, step=choice.step, klass=owner.klass)
        return Scope(held, local={Local.CLASS_LEVEL: choice.level} if choice.level else None)

    def highest_spell(self, choice: Choice) -> int:
        if choice not in self._caps:
            casting = casting_of(self._state.castings, choice.owner, choice.rule.how.casting)
            level = choice.level if choice.by_level else self._state.class_level(choice.owner)
            cap = len(casting.slots_at(level)) if casting else 0
            scope = Scope(choice.owner, local={Local.CLASS_LEVEL: level, Local.SPELL_CAP: cap})
            self._caps[choice] = self._stats.number(choice.rule.max_level, scope)
        return self._caps[choice]

    def why_not(self, choice: Choice, entry: Entry) -> str:
        """The reason that the entry cannot be taken for this choice, or nothing."""
        if choice.among is not None:
            return "" if entry in choice.among else "You no longer have it."
        if entry in choice.picks and not self.offers(choice, entry):
            return "It is not on offer here."
        if reason := self.bans.why_not(entry):
            return reason
        if entry.kind == Kind.SPELL and (entry.spell.level or 0) > (highest := self.highest_spell(choice)):
            return f"It is a level {entry.spell.level} spell, and here you can pick up to level {highest}."
        if choice.mode == Mode.EXPERTISE and not self._state.proficient_with(entry):
            return "You need proficiency in it first."
        if choice.rule.distinct and choice.picks.count(entry) > 1:
            return "Each pick must be a different one."
        if reason := unmet_by(self._stats, choice.rule.requires, entry, choice.owner):
            return reason
        if other := self.other_source(choice, entry):
            return f"You already have it, from {other.source_name}."
        return unmet(self._stats, entry, self._scope(choice, entry)) if entry.kind != Kind.ITEM else ""

    def other_source(self, choice: Choice, entry: Entry) -> Held | None:
        """How the character has the entry already, if taking it here would give nothing new."""
        how = choice.rule.how
        mode = how.mode_for(entry.kind)
        if entry.repeatable or choice.rule.repeat or (entry.kind == Kind.ITEM and mode == Mode.HAVE):
            return None
        holdings = self._state.by_key.get(entry.key, ())
        ours = [held for held in holdings if held.choice is choice]
        if entry in choice.picks and not ours:
            return None  # since swapped out
        for held in holdings:
            alike = held.mode == mode or (held.mode in ACTIVE_MODES and mode in ACTIVE_MODES)
            alike = alike and (entry.kind != Kind.CREATURE or held.choice is choice)
            alike = alike and held.how.tags == how.tags and held.how.charges is None
            if entry.spell.level:  # another class, or a free cast, is a real second use
                alike = alike and held.klass is choice.owner.klass and held.how.note is None and how.note is None
            if (
                alike
                and held not in ours[:1]
                and (not ours or held.choice is None or held.order < ours[0].order or held in ours)
            ):
                return held
        return None


def unmet(stats: Stats, entry: Entry, scope: Scope) -> str:
    return next((need.message for need in entry.requires if not stats.holds(need.when, scope)), "")


def unmet_by(stats: Stats, limits: Sequence[Requirement], option: Entry, asker: Held) -> str:
    """The first of the asker's limits that the option breaks."""
    if not limits:
        return ""
    scope = Scope(
        asker, StatSubject("", asker, option.tags, {}), {Local.CR: option.block.challenge if option.block else 0}
    )
    return next((limit.message for limit in limits if not stats.holds(limit.when, scope)), "")
