"""Everything that the page is made from: the `Tables` for its script, and the names of what is in them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from msgspec import Struct

from nimblebuilder.builds.play_state import PlayState
from nimblebuilder.model.play import Dying
from nimblebuilder.model.words import Tag, UseStat
from nimblebuilder.play import carrying
from nimblebuilder.play.carrying import Carried
from nimblebuilder.play.dice import checks
from nimblebuilder.play.dice.checks import Band
from nimblebuilder.play.dice.odds import armors
from nimblebuilder.play.hiding import is_hidden, shown_pools, shown_uses
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character, resolve, weapon_rank
from nimblebuilder.snapshot.phone import switches
from nimblebuilder.snapshot.phone.moves import check_id, deed_id
from nimblebuilder.snapshot.phone.patches import Patch, plain
from nimblebuilder.snapshot.phone.records import Branch, Pair, Step, Switch, Throw, View
from nimblebuilder.snapshot.phone.views import Viewer, every_check
from nimblebuilder.snapshot.trackers import Tracker, pool_tracker
from nimblebuilder.snapshot.uses import UseFacts, figures, use_facts

LOWEST_BONUS, HIGHEST_BONUS = -10, 40
ARMOR_ROW = 24  # totals of dice. The script goes on from its last twelve, in which halves, thirds and quarters repeat.
_WORST_WOUND = 200


class Counted(Struct):
    """A pool or an item, by name. `level` is a slot's."""

    name: str
    level: int = 0
    count: int = 0


class Tables(Struct, kw_only=True):
    """`armors` has, for each bonus from `lowest_bonus`, what each total of dice deals. `start` is where play stood."""

    base: View
    switches: dict[str, Switch]
    pairs: list[Pair]
    trees: list[Branch | Patch]
    steps: dict[str, Step]
    rolled_twice: str
    names: dict[str, str]  # of deeds and checks
    pools: dict[str, Counted]
    items: dict[str, Counted]
    coins: dict[str, int]
    unit: str
    keeps_unspent: bool
    counts_turns: bool
    check_dice: Throw
    rolls_under: bool
    bands: list[Band]
    helps: list[tuple[str, int]]
    armors: dict[str, list[list[int]]]
    lowest_bonus: int
    concentration_check: str
    concentration_dcs: list[int]  # for each amount of damage
    dying: Dying | None
    dying_check: str
    falls: str  # the switch that comes on at 0 hit points
    start: Carried


@dataclass(frozen=True)
class DeedFacts:
    """A use as it first appears. One that is not `at_hand` comes with a switch."""

    id: str
    use: UseFacts
    figures: str
    is_at_hand: bool
    is_attack: bool
    rank: tuple[bool, float, float]  # the best weapon sorts first


@dataclass(frozen=True)
class PhoneFacts:
    """`checks` are the ids of each group of them, by its title."""

    tables: Tables
    deeds: list[DeedFacts]
    trackers: list[Tracker]
    checks: dict[str, list[str]]


def phone_facts(character: Character) -> PhoneFacts:
    played = PlaySession.of(resolve(character.build, character.library, played=True))
    fresh = played.with_build(replace(played.build, play=PlayState()))
    own, viewer = fresh.character, Viewer()
    base = viewer.view(fresh)
    chosen = {each.id(own): each for each in switches.settings(fresh, played)}
    on, as_json = {name: each.on(fresh) for name, each in chosen.items()}, plain(base)
    found = {name: switches.switch_of(each, on[name], as_json, viewer) for name, each in chosen.items()}
    pairs = [*switches.pairs(on, chosen, found, as_json, viewer)]
    sessions = [fresh, *on.values(), *(both for _, both in pairs)]
    deeds = _deeds(sessions)
    pools = {pool.key: pool for session in reversed(sessions) for pool in shown_pools(session)}
    pools = {pool.key: pool for pool in shown_pools(fresh)} | pools
    items = (item for item in own.items if not is_hidden(own, item.entry) and item.entry.display != "hidden")
    rolled = every_check(own)
    falls = own.entry(own.dying.falls) if own.dying and own.dying.falls else None
    tables = Tables(
        base=base,
        switches=found,
        pairs=[pair for pair, _ in pairs],
        trees=viewer.turns.trees,
        steps=viewer.turns.steps(),
        rolled_twice=viewer.turns.rolled_twice,
        names={each.id: each.use.name for each in deeds} | {check_id(each): each.name for each in rolled},
        pools={key: Counted(pool.name, pool.level) for key, pool in pools.items()},
        items={item.entry.key: Counted(item.entry.name, count=item.quantity) for item in items},
        coins={coin: own.stats.get(coin) for coin in own.variant.coins},
        unit=fresh.cache.allowance.unit,
        keeps_unspent=fresh.cache.allowance.keeps_unspent,
        counts_turns=bool(own.budget) or any(each.use.cost.game_has_action_types for each in deeds),
        check_dice=Throw.of(checks.check_dice(own)),
        rolls_under=own.variant.dice.under,
        bands=checks.bands(own),
        helps=checks.ways_to_help(own),
        armors=_armors(own),
        lowest_bonus=LOWEST_BONUS,
        concentration_check=next((check_id(each) for each in rolled if Tag.CONCENTRATION_SAVE in each.tags), ""),
        concentration_dcs=_concentration_dcs(own),
        dying=own.dying,
        dying_check=next((check_id(each) for each in rolled if Tag.DEATH_SAVE in each.tags), ""),
        falls=next((name for name, each in chosen.items() if each.effect is falls), ""),
        start=carrying.carried_from(played, pools.keys(), {each.entry for each in found.values()}),
    )
    trackers = [pool_tracker(played.character, pool) for pool in pools.values()]
    return PhoneFacts(tables, deeds, trackers, _check_groups(own))


def _deeds(sessions: list[PlaySession]) -> list[DeedFacts]:
    found: dict[str, DeedFacts] = {}
    for session in sessions:
        character = session.character
        for use in (use for use in shown_uses(character) if deed_id(use) not in found):
            facts, is_attack = (
                use_facts(character, use),
                use in character.attacks or bool(use.action and use.action.makes),
            )
            found[deed_id(use)] = DeedFacts(
                deed_id(use),
                facts,
                figures(character, use),
                session is sessions[0],
                is_attack,
                weapon_rank(use) if is_attack else (True, 0, 0),
            )
    return [*found.values()]


def _check_groups(character: Character) -> dict[str, list[str]]:
    saves = filter(None, (checks.saving_throw(character, ability) for ability in character.abilities))
    own = [checks.ability_check(character, ability) for ability in character.abilities]
    groups = {
        "Abilities": [*checks.initiative_checks(character), *own],
        "Saving throws": [*saves],
        "Skills": checks.skill_checks(character),
    }
    return {title: [*map(check_id, found)] for title, found in groups.items() if found}


def _armors(character: Character) -> dict[str, list[list[int]]]:
    if len({target.damage for target in character.targets}) < 2:
        return {}
    dealt, bonuses = armors(character), range(LOWEST_BONUS, HIGHEST_BONUS + 1)
    return {
        target.name: [[dealt[target.id](dice, bonus) for dice in range(ARMOR_ROW)] for bonus in bonuses]
        for target in character.targets
    }


def _concentration_dcs(character: Character) -> list[int]:
    amounts = range(_WORST_WOUND if checks.concentration_save(character) else 0)
    asked = (character.roll_context("Concentration", {Tag.CONCENTRATION_SAVE}, damage_taken=each) for each in amounts)
    return [each.find(UseStat.CONCENTRATION_DC) or 0 for each in asked]
