"""Choose for the player: legally, sensibly, and the same way for the same seed."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from msgspec import structs

from nimblebuilder import editing
from nimblebuilder.advice.hints import Hints
from nimblebuilder.advice.printings import shelf_of
from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose, Modify
from nimblebuilder.model.variant import AbilityMethod, StepPage
from nimblebuilder.model.words import Kind, Mode, Stat, Tag
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.rules import Character, resolve
from nimblebuilder.rules.records import Choice

MAX_PICKS = 2000
MAX_TRIES = 6
_FREE_PICKS = ((Kind.SKILL,), (f"{Kind.SKILL}|{Tag.TOOL}",), (Kind.LANGUAGE,))


def fill(character: Character, rng: random.Random, step: str | None = None, choice: str | None = None) -> Build:
    """Answer what is open in the whole character, in one step, or in one choice and those that it opens."""
    # Early picks can use up a short list that a later choice needs, or be what a later one gives. Then start again.
    tries = []
    for _ in range(1 if step or choice else MAX_TRIES):
        filled = _fill(character, rng, step, choice)
        clashes = sum(bool(filled.offers.why_not(c, pick)) for c in filled.choices for pick in c.picks)
        tries.append((clashes + sum(c.open for c in filled.choices if not c.optional), filled.build))
        if not tries[-1][0]:
            break
    return min(tries, key=lambda tried: tried[0])[1]


def _fill(character: Character, rng: random.Random, step: str | None, choice: str | None) -> Character:
    """Answer what is open: one `choice`, one `step`, or everything. The class comes first, as the rest go by it."""
    library, variant = character.library, character.variant

    def wanted(page: StepPage) -> bool:
        return choice is None and step in (None, variant.step_of(page))

    classes = character.catalog.offered(Kind.CLASS) if variant.step_of(StepPage.CLASS) else []
    classes = [klass for klass in classes if not character.offers.bans.why_not(klass)]
    if wanted(StepPage.CLASS) and classes and not character.levels:
        character = resolve(editing.add_level(character, rng.choice(classes)), library)
    if wanted(StepPage.CLASS):
        character = resolve(editing.roll_hit_points(character, rng), library)
    if wanted(StepPage.ABILITIES):
        character = resolve(_abilities(character, rng), library)
        if waiting_rolls := [roll for roll in character.first_rolls if roll.total is None]:
            character = resolve(editing.roll_first(character.build, waiting_rolls, rng), library)
    skipped = {other.key for other in character.choices if other.key != choice} if choice else set()
    for _ in range(MAX_PICKS):
        waiting = [c for c in character.choices if c.open and c.key not in skipped and step in (None, c.step)]
        waiting = [c for c in waiting if not c.optional or c.key == choice or _is_advised(c)]
        # What builds on other picks (expertise, invocations) comes after them, and a free pick after a narrow one.
        current = min(waiting, key=partial(_lateness, character.catalog), default=None)
        if current is None:
            break
        if picks := _best(character, current, rng):
            keys = [*editing.answers(character, current), *(entry.key for entry in picks)]
            character = resolve(character.build.with_answers(current.key, keys), library)
        if not picks or (current.optional and not _is_advised(current)):
            skipped.add(current.key)
    return _without_clashing_gear(character) if wanted(StepPage.EQUIPMENT) else character


def _without_clashing_gear(character: Character) -> Character:
    """Stow what would undo a pick, unless the player has said to wear it."""
    avoided = Hints(character).avoided
    for item in character.items:
        if (
            item.equipped
            and item.entry.gear.slot
            and item.entry in avoided
            and item.entry.key not in character.build.items
        ):
            character = resolve(editing.change_item(character, item.entry, equipped=0), character.library)
    return character


def _is_advised(choice: Choice) -> bool:
    """Creatures may always be left unpicked. They are filled in where whatever asks for them suggests some."""
    return choice.rule.for_creatures and bool(choice.owner.entry.suggest)


def _lateness(catalog: Catalog, choice: Choice) -> int:
    rule = choice.rule
    if choice.owner.parent is None and choice.mode is None:
        return -1
    if rule.held or choice.mode in (Mode.EXPERTISE, Mode.PREPARED, Mode.MENTION):
        return 3
    if rule.for_spells or rule.options.terms in _FREE_PICKS or choice.owner.entry.repeatable:
        return 1
    return 2 if rule.swap and any(entry.requires for entry in catalog.select(rule.options)) else 0


def _best_abilities(klass: Entry) -> tuple[str, ...]:
    return klass.suggest.abilities if klass.suggest else ()


def ranked_abilities(character: Character) -> list[str]:
    """The ids of the abilities.

    From the most useful to the least: what the classes require, then each class's advice in turn.
    """
    classes = list(character.class_levels)
    advice = [_best_abilities(klass) for klass in classes]
    known = [ability.id for ability in character.abilities]
    ranked = [name for rank in zip_longest(*advice) for name in rank if name in known]
    return list(dict.fromkeys([*ranked, *known]))


def _spending_all(scores: Sequence[int], method: AbilityMethod) -> list[int]:
    """These scores, the highest first, lowered or raised to fit a table's own number of points."""
    found, (lowest, highest) = list(scores), method.limits if method.costs else (0, 0)

    def left() -> int:
        return method.budget - sum(method.costs.get(str(score), 0) for score in found)

    for place in reversed(range(len(found))):
        while method.costs and left() < 0 and found[place] > lowest:
            found[place] -= 1
    for place in range(len(found)):
        while method.costs and found[place] < highest:
            found[place] += 1
            if left() < 0:
                found[place] -= 1
                break
    return found


def _abilities(character: Character, rng: random.Random) -> Build:
    """Place the scores that are still unset, the highest on what the class needs most."""
    method, methods = character.ability_method, character.variant.abilities.methods
    ranked, scores = ranked_abilities(character), character.build.scores
    untouched = not scores or (method.costs and not method.points_spent(scores))
    placed = {} if untouched else scores
    if all(name in placed for name in ranked):
        return character.build
    if method.roll and not character.ability_pool:
        character = resolve(editing.set_method(character, method.id, rng), character.library)
        if method.roll.in_order:
            return character.build.with_scores({**character.build.scores, **placed})
        placed = character.build.scores
    pool = character.ability_pool or next((other.values for other in methods if other.values), ())
    spare = Counter(pool) - Counter(placed.values())
    tries: list[tuple[str, Sequence[int]]] = [(method.id, sorted(spare.elements(), reverse=True))] if pool else []
    if untouched and method.costs and pool:
        tries = [(method.id, _spending_all(tries[0][1], method))]
    if untouched and not method.roll:  # several classes may need more good scores than the array has
        budget = character.stats.find(Stat.POINT_BUDGET) or 0
        spreads = (structs.replace(other, budget=budget) for other in methods if other.spread)
        tries += [(other.id, _spending_all(other.spread, other)) for other in spreads]
    waiting = [name for name in ranked if name not in placed]
    builds = []
    for method_id, values in tries:
        for order in (waiting, _required_first(character, waiting)):
            tried = {**placed, **dict(zip(order, values, strict=False))}
            ordered = {ability.id: tried[ability.id] for ability in character.abilities if ability.id in tried}
            builds.append(character.build.with_scores(ordered, method_id))
    return min(builds, key=lambda build: _unmet_classes(resolve(build, character.library)), default=character.build)


def _required_first(character: Character, ranked: list[str]) -> list[str]:
    """An ability is required if the classes' conditions cannot be met when it alone is low."""
    high = dict.fromkeys(ranked, 18)

    def required(name: str) -> bool:
        tried = character.build.with_scores({**character.build.scores, **high, name: 3})
        return bool(_unmet_classes(resolve(tried, character.library)))

    if len(character.class_levels) < 2:
        return ranked
    firsts = [name for klass in character.class_levels for name in _best_abilities(klass)[:1]]
    return sorted(ranked, key=lambda name: (not required(name), name not in firsts))


def _unmet_classes(character: Character) -> int:
    return sum(bool(character.unmet(klass)) for klass in character.class_levels)


def _modified(catalog: Catalog, entry: Entry) -> list[str]:
    return [rule.stat for rule in catalog.rules_of(entry, Modify)]


def _may_repeat(choice: Choice, entry: Entry) -> bool:
    return choice.rule.repeat or (entry.repeatable and not choice.rule.distinct)


def _best(character: Character, choice: Choice, rng: random.Random) -> list[Entry]:
    """Entries with no rules of their own can be taken several at a time."""
    catalog = character.catalog
    legal = (option.entry for option in character.offers.options(choice) if not option.why_not)
    options = [entry for entry in legal if entry not in choice.picks or _may_repeat(choice, entry)]
    hints = Hints(character)
    ranked = ranked_abilities(character)
    worth = {character.variant.ability_stat(a): 4 / (1 + ranked.index(a.id)) for a in character.abilities}
    mode = choice.mode or Mode.HAVE
    levels = Counter(
        h.entry.spell.level for h in character.holdings if h.mode == mode and h.klass is choice.owner.klass
    )

    def best_increase(entry: Entry) -> float:
        """The worth of the best ability that its own choices can raise."""
        asked = [rule.options for rule in catalog.rules_of(entry, Choose) if not rule.for_spells]
        offered = (option for wanted in asked for option in catalog.select(wanted))
        return max((worth.get(stat, 0) for option in offered for stat in _modified(catalog, option)), default=0)

    def appeal(entry: Entry) -> float:
        score = rng.random()
        if entry in hints.first:
            score += 6
        elif entry in hints.good:
            score += 2.5
        if hints.clashes(entry):
            score -= 10
        if Tag.UNUSUAL in entry.tags:
            score -= 3
        if entry.kind in (Kind.ANCESTRY, Kind.BACKGROUND) and shelf_of(entry):
            score -= 10
        if mode == Mode.MENTION and character.carried(entry):  # master the weapons that are carried
            score += 10
        elif mode == Mode.HAVE and entry.gear.weapon and character.carried(entry):  # another kind beats a spare
            score -= 4
        raised = [stat for stat in _modified(catalog, entry) if stat in worth]
        if raised and (entry.repeatable or entry.kind == Kind.OPTION):  # a plain increase: the best below its cap
            tried = character.build.with_answers(choice.key, [*editing.answers(character, choice), entry.key])
            now = character.stats.get(raised[0])
            then = resolve(tried, character.library).stats.get(raised[0])
            rounds_up = 0.9 if now % 2 else 0  # an odd score is a step from a bonus
            return worth[raised[0]] + rounds_up if then > now else -1
        # An option that names the ability to cast with is as good as that ability.
        bases = (str(rule.base) for rule in catalog.rules_of(entry, Modify))
        score += sum(3 / (1 + ranked.index(base)) for base in bases if base in ranked)
        if increase := best_increase(entry):
            score += increase if entry.kind == Kind.BACKGROUND else 0
        elif (entry.repeatable or entry.kind == Kind.SPELL) and not choice.rule.held and character.holds(entry):
            score -= 9
        return score + max((worth[stat] for stat in raised), default=0) / 2.5

    scores = {entry: appeal(entry) for entry in options}
    picks: list[Entry] = []
    while scores and len(picks) < (1 if choice.optional else choice.open):
        # Spread spells over the levels.
        best = max(scores, key=lambda e: scores[e] - (0.9 * levels[e.spell.level] if e.spell.level else 0))
        picks.append(best)
        levels[best.spell.level] += 1
        del scores[best]
        if best.has_rules and best.kind != Kind.SPELL:
            break
    return picks
