"""Effects and conditions as a question, so that one can be invented in the forms as any other entry is."""

from __future__ import annotations

from nimblebuilder.advice.questions import Question
from nimblebuilder.builds.build import Build
from nimblebuilder.model.entry import Entry
from nimblebuilder.play import effects
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character
from nimblebuilder.rules.records import Option


class EffectQuestion(Question):
    """Which effect or condition to switch on."""

    key = "+effects"
    label = "an effect or condition"
    verb = "Switch on"
    count = 0
    optional = True

    @property
    def picks(self) -> list[Entry]:
        return list(PlaySession.of(self.character).character.switched_on)

    def options(self) -> list[Option]:
        return [Option(effect) for effect in effects.on_offer(self.character)]

    def pick(self, entry: Entry) -> Build:
        return effects.switch_on(PlaySession.of(self.character), entry).build

    def on(self, character: Character) -> Question:
        return EffectQuestion(character)
