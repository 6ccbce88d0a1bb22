"""Choose for the player: legally, sensibly, and the same way for the same seed."""

from __future__ import annotations

import random
from collections import Counter
from functools import partial
from itertools import zip_longest

from nimblebuilder import editing
from nimblebuilder.builds.build import Build
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.packs.catalog import Catalog
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.character import Character, resolve
from nimblebuilder.rules.facts import ability_stat
from nimblebuilder.rules.legality import ability_method, ability_pool, points_spent
from nimblebuilder.rules.model import Choice
from nimblebuilder.rules.options import unmet
from nimblebuilder.rules.stats import Scope

MAX_PICKS = 2000
MAX_TRIES = 6


def fill(character: Character, rng: random.Random, step: str | None = None, choice: str | None = None) -> Build:
    """Answer what is open in the whole character, in one step, or in one choice and those that it opens."""
    # Early picks can use up a short list that a later choice needs. Then it is best to start again.
    tries = []
    for _ in range(1 if step or choice else MAX_TRIES):
        filled = _fill(character, rng, step, choice)
        tries.append((sum(c.open for c in filled.choices if not c.optional), filled.build))
        if not tries[-1][0]:
            break
    return min(tries, key=lambda tried: tried[0])[1]


def _fill(character: Character, rng: random.Random, step: str | None, choice: str | None) -> Character:
    library, state = character.library, character.state

    def wanted(page: str) -> bool:
        return choice is None and step in (None, state.step_of(page))

    if wanted("class") and not state.levels and (classes := character.catalog.of_kind("class")):
        character = resolve(editing.add_level(character, rng.choice(classes)), library)
    if wanted("class"):
        character = resolve(editing.roll_hit_points(character, rng), library)
    if wanted("abilities"):
        character = resolve(_abilities(character), library)
    skipped = {key for key in character.state.choices if key != choice} if choice else set()
    for _ in range(MAX_PICKS):
        waiting = [c for c in character.choices if c.open and c.key not in skipped and step in (None, c.step)]
        waiting = [c for c in waiting if not c.optional or c.key == choice]
        # What builds on other picks (expertise, invocations) comes after them, and a free pick after a narrow one.
        current = min(waiting, key=partial(_lateness, character.catalog), default=None)
        if current is None:
            break
        if picks := _best(character, current, rng):
            keys = [*editing.answers(character, current), *(entry.key for entry in picks)]
            character = resolve(character.build.put("choices", current.key, keys), library)
        if not picks or current.optional:
            skipped.add(current.key)
    return character


def _lateness(catalog: Catalog, choice: Choice) -> int:
    spec = choice.spec
    if choice.owner.parent is None and "as" not in spec:
        return -1
    if "held" in spec or spec.get("as") in ("expertise", "prepared", "mention"):
        return 3
    if spec["from"] in (["skill"], ["skill|tool"], ["language"]) or spec["from"][:1] == ["spell"]:
        return 1
    return 2 if spec.get("swap") and any("requires" in e.data for e in catalog.select(tag_filter(*spec["from"]))) else 0


def ranked_abilities(character: Character) -> list[str]:
    """From the most useful to the least: what the classes require, then each class's advice in turn."""
    classes = list(character.state.class_levels)
    advice = [klass.get("suggest", {}).get("abilities", []) for klass in classes]
    known = [ability.id for ability in character.state.abilities]
    ranked = [name for rank in zip_longest(*advice) for name in rank if name in known]
    return list(dict.fromkeys([*ranked, *known]))


def _abilities(character: Character) -> Build:
    state, build = character.state, character.build
    method, methods = ability_method(state), character.variant.get("abilities", {}).get("methods", [])
    ranked = ranked_abilities(character)
    untouched = not build.scores or ("costs" in method and not points_spent(method, build.scores))
    placed = {} if untouched else build.scores
    if not methods or all(name in placed for name in ranked):
        return build
    pool = ability_pool(state) or next((other["values"] for other in methods if "values" in other), [])
    spare = Counter(pool) - Counter(placed.values())
    tries = [(method["id"], sorted(spare.elements(), reverse=True))]
    if untouched and "roll" not in method:  # several classes may need more good scores than the array has
        tries += [(other["id"], other["spread"]) for other in methods if "spread" in other]
    waiting = [name for name in ranked if name not in placed]
    builds = []
    for method_id, values in tries:
        for order in (waiting, _required_first(character, waiting)):
            scores = {**placed, **dict(zip(order, values, strict=False))}
            ordered = {ability.id: scores[ability.id] for ability in state.abilities if ability.id in scores}
            builds.append(build.put("abilities", "method", method_id).put("abilities", "values", ordered))
    return min(builds, key=lambda tried: _unmet_classes(resolve(tried, character.library)))


def _required_first(character: Character, ranked: list[str]) -> list[str]:
    """An ability is required if the classes' conditions cannot be met when it alone is low."""
    high = dict.fromkeys(ranked, 18)

    def required(name: str) -> bool:
        tried = character.build.put("abilities", "values", {**character.build.scores, **high, name: 3})
        return bool(_unmet_classes(resolve(tried, character.library)))

    if len(character.state.class_levels) < 2:
        return ranked
    firsts = [klass.get("suggest", {}).get("abilities", [""])[0] for klass in character.state.class_levels]
    return sorted(ranked, key=lambda name: (not required(name), name not in firsts))


def _unmet_classes(character: Character) -> int:
    state = character.state
    return sum(bool(unmet(character.stats, h.entry, Scope(h))) for h in state.held if h.entry in state.class_levels)


def _modified(catalog: Catalog, entry: Entry) -> list[str]:
    return [rule.body["stat"] for rule in catalog.rules(entry) if rule.type == "modify"]


def _best(character: Character, choice: Choice, rng: random.Random) -> list[Entry]:
    """Entries with no rules of their own can be taken several at a time."""
    state = character.state
    again = choice.spec.get("repeat")
    options = [
        o.entry for o in character.offers.options(choice) if not o.why_not and (again or o.entry not in choice.picks)
    ]
    advisers = [choice.owner, *(held for held in state.held if "suggest" in held.entry.data)]
    advised = {state.get(ref, h.entry.pack) for h in advisers for ref in h.entry.get("suggest", {}).get("picks", ())}
    ranked = ranked_abilities(character)
    worth = {ability_stat(state.variant, a): 4 / (1 + ranked.index(a.id)) for a in state.abilities}
    mode = choice.spec.get("as", "have")
    levels = Counter(h.entry.get("level") for h in state.held if h.mode == mode and h.klass is choice.owner.klass)

    def best_increase(entry: Entry) -> float:
        """The worth of the best ability that its own choices can raise."""
        asked = [r.body["from"] for r in state.catalog.rules(entry) if r.type == "choose"]
        offered = (o for terms in asked if terms[:1] != ["spell"] for o in state.catalog.select(tag_filter(*terms)))
        return max((worth.get(stat, 0) for option in offered for stat in _modified(state.catalog, option)), default=0)

    def appeal(entry: Entry) -> float:
        score = rng.random() + 2.5 * (entry in advised) - 3 * ("unusual" in entry.tags)
        score += 4 * (mode == "mention" and entry.key in state.items)  # master the weapons that are carried
        raised = [stat for stat in _modified(state.catalog, entry) if stat in worth]
        if entry.get("repeatable") and raised:  # a plain increase: take the best one that is not at its cap
            tried = character.build.put("choices", choice.key, [*editing.answers(character, choice), entry.key])
            gains = resolve(tried, character.library).stats.get(raised[0]) > character.stats.get(raised[0])
            return worth[raised[0]] if gains else -1
        # An option that names the ability to cast with is as good as that ability.
        score += sum(
            3 / (1 + ranked.index(r.body["base"])) for r in state.catalog.rules(entry) if r.body.get("base") in ranked
        )
        if increase := best_increase(entry):
            score += increase * (entry.kind == "background")
        elif (
            (entry.get("repeatable") or entry.kind == "spell")
            and "held" not in choice.spec
            and state.by_key.get(entry.key)
        ):
            score -= 5
        return score + max((worth[stat] for stat in raised), default=0) / 2.5

    scores = {entry: appeal(entry) for entry in options}
    picks: list[Entry] = []
    while scores and len(picks) < (1 if choice.optional else choice.open):
        # Spread spells over the levels.
        best = max(scores, key=lambda e: scores[e] - (0.9 * levels[e.get("level")] if e.get("level") else 0))
        picks.append(best)
        levels[best.get("level")] += 1
        del scores[best]
        if best.written_rules and best.kind != "spell":
            break
    return picks
