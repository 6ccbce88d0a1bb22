"""What the GM should settle next in a fight, and a button for each answer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from nimblebuilder.gm import acting, landing
from nimblebuilder.gm.blows import Blow
from nimblebuilder.gm.fight import Fighter, regenerate
from nimblebuilder.gm.landing import Question
from nimblebuilder.gui.encounters.controller import EncounterController, FightStep
from nimblebuilder.gui.play.faces import cost_of
from nimblebuilder.gui.widgets.answers import Choices
from nimblebuilder.model.words import UseStat
from nimblebuilder.play import health, using
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules.uses import Use

_MOST_REACTIONS = 4


@dataclass(frozen=True)
class Prompt:
    """While it `holds_up` the fight, nothing else can be done but undo."""

    text: str = ""
    answers: Choices = field(default_factory=dict)
    holds_up: bool = False


class Prompter:
    """`marked` are those whom an area is to catch, and `end` ends a fight that is won."""

    def __init__(self, controller: EncounterController, marked: Collection[str], end: Callable[[], object]) -> None:
        self._controller, self._marked, self._end = controller, marked, end
        self._fight, self._roller = controller.fight, controller.roller

    def prompt(self) -> Prompt:
        asks = (self._refusal, self._hit, self._concentration, self._blow, self._turn, self._victory)
        return next(filter(None, (ask() for ask in asks)), Prompt())

    def _answers(self, steps: dict[str, FightStep]) -> Choices:
        return {text: partial(self._controller.do, text, step) for text, step in steps.items()}

    def _refusal(self) -> Prompt | None:
        if (refusal := self._controller.refusal) is None:
            return None
        anyway = self._answers({"Do it anyway": refusal.anyway}) if refusal.anyway else {}
        return Prompt(refusal.reason, {**anyway, "OK": self._controller.dismiss})

    def _hit(self) -> Prompt | None:
        if not self._fight.hits:
            return None
        hit, question = self._fight.hits[0], landing.question(self._fight)
        target, blow = self._fight[hit.target], hit.blow
        steps: dict[str, FightStep]
        if blow.save and hit.saved is None:
            text = f"{target.name} makes a DC {blow.dc} {blow.save.upper()} save against {blow.name}."
            outcomes = {"Passed": True, "Failed": False, "Roll it": None}
            steps = {
                word: partial(landing.answer_save, passed=how, roller=self._roller) for word, how in outcomes.items()
            }
        elif question == Question.RESIST:
            text = f"{target.name} fails its save against {blow.name}."
            resist = partial(landing.answer_resistance, roller=self._roller)
            left = landing.resistances_left(target)
            steps = {f"Legendary Resistance ({left} left)": partial(resist, resists=True)}
            steps["Let it fail"] = partial(resist, resists=False)
        else:
            total = landing.wound_of(target, hit)[0].total
            rolled = "" if blow.to_hit is None else f" It rolled {blow.to_hit}."
            text = f"{blow.name} hits {target.name} for {total}{', a crit' * blow.is_crit}.{rolled}"
            offered = landing.reactions_to(target, hit)[:_MOST_REACTIONS]
            ways = {f"Take {total}": (), **{_offer(target, uses, blow): uses for uses in offered}}
            steps = {
                word: partial(landing.answer_reactions, reactions=uses, roller=self._roller)
                for word, uses in ways.items()
            }
        return Prompt(text, self._answers(steps), holds_up=True)

    def _of_play(self, fighter: Fighter, steps: dict[str, Callable[[PlaySession], PlaySession]]) -> Choices:
        return self._answers(
            {word: partial(acting.take_step, key=fighter.key, step=step) for word, step in steps.items()}
        )

    def _concentration(self) -> Prompt | None:
        if (fighter := next((each for each in self._fight.fighters if each.session.save_due), None)) is None:
            return None
        spell = fighter.session.concentration.name if fighter.session.concentration else "the spell"
        steps: dict[str, Callable[[PlaySession], PlaySession]] = {
            "Roll it": partial(health.roll_to_concentrate, stacks=0, roller=self._roller),
            "Passed": partial(health.settle_concentration, passed=True),
            "Failed": partial(health.settle_concentration, passed=False),
        }
        text = f"{fighter.name} makes a DC {fighter.session.save_due} save to keep {spell}."
        return Prompt(text, self._of_play(fighter, steps), holds_up=True)

    def _blow(self) -> Prompt | None:
        if not self._fight.blows:
            return None
        blow, *later = self._fight.blows
        skip: dict[str, FightStep] = {"Nobody": lambda fight: replace(fight, blows=fight.blows[1:])}
        more = f" {len(later)} more to come." if later else ""
        if not blow.area:
            return Prompt(f"{blow}. Click its target, or type its letter.{more}", self._answers(skip))
        caught = [each.key for each in self._fight.fighters if each.key in self._marked]
        aim: dict[str, FightStep] = {
            f"Roll saves for {len(caught)}": partial(landing.aim, targets=caught, roller=self._roller)
        }
        return Prompt(
            f"{blow}. Click each one that it catches, or type their letters.{more}",
            self._answers({**aim, **skip} if caught else skip),
        )

    def _turn(self) -> Prompt | None:
        fighter = self._fight[self._fight.turn_of]
        session, dying = fighter.session, fighter.session.character.dying
        if self._fight.may_regenerate:
            amount = fighter.block.regenerates
            ways: dict[str, FightStep] = {
                f"Regain {amount}": partial(regenerate, does=True),
                "Not this turn": partial(regenerate, does=False),
            }
            return Prompt(f"{fighter.name} regenerates, unless something has stopped it.", self._answers(ways))
        if not (dying and health.is_dying(session)) or (session.turn and session.turn.over):
            return None
        steps: dict[str, Callable[[PlaySession], PlaySession]] = {
            "Roll it": partial(health.roll_to_live, stacks=0, roller=self._roller),
            "Passed": partial(health.settle_dying, passed=True),
            "Failed": partial(health.settle_dying, passed=False),
        }
        once = {word: partial(using.while_dying, step=step, roller=self._roller) for word, step in steps.items()}
        return Prompt(
            f"{fighter.name} is dying: {dying.name}, at {dying.dc} or more.", self._of_play(fighter, {**once})
        )

    def _victory(self) -> Prompt | None:
        return Prompt("The foes are all down.", {"End the fight…": self._end}) if self._fight.is_won else None


def _offer(target: Fighter, uses: Sequence[Use], blow: Blow) -> str:
    use, *others = uses
    if others:
        return " and ".join(each.name for each in uses)
    blocked, planned = use.added_to(UseStat.DAMAGE_BLOCKED), using.plan(target.session, use)
    does = f"−{blocked}" if blocked.highest > 0 else "half" if use.find(UseStat.DAMAGE_HALVED) else ""
    if landing.guards(target, use):
        does = "if that makes it miss" if blow.to_hit is None else "it misses"
    cost = cost_of(target.session, planned) if target.session.character.budget else ""
    facts = ", ".join(filter(None, [does, cost, planned.payment.label if planned.payment else ""]))
    return f"{use.name} ({facts})" if facts else use.name
