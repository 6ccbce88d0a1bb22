"""The creatures that a character can become, summon, ride or keep."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import Struct, structs

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.model.creature import CreatureAction, Trait
from nimblebuilder.model.effects import Amount, DiceText
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Choose
from nimblebuilder.model.words import CORE_KINDS, SWITCHED_KINDS, Family, Kind, Mode, UseStat
from nimblebuilder.rules.character import Character
from nimblebuilder.rules.creature_boons import Boons
from nimblebuilder.rules.records import Held
from nimblebuilder.rules.resolving import resolve
from nimblebuilder.rules.uses import Use


class Creature(Struct, frozen=True, eq=False, dict=True):
    """One creature of a character's. `held` is how its `owner` has it, and `summons` what it takes its numbers from."""

    owner: Character
    held: Held
    summons: Use | None = None

    @property
    def key(self) -> str:
        return self.held.entry.key

    @property
    def name(self) -> str:
        return self.held.entry.name

    @property
    def origin(self) -> str:
        """Such as Wild Shape, or Find Familiar."""
        return "" if self.held.giver.kind in (*CORE_KINDS, Kind.CREATURE) else self.held.giver.name

    @cached_property
    def forms(self) -> list[Entry]:
        """The effects through which its owner becomes it."""
        effects = (effect for effect in self.owner.effects if effect.switch.form)
        return [effect for effect in effects if self.held.giver.starts(effect)]

    @cached_property
    def body(self) -> Character:
        """The creature on its own, under its owner's rules, to be read as any character is."""
        entry = self._worked_out()
        if entry.block and not self.forms:
            entry = structs.replace(entry, block=Boons(self.owner, self.held, entry.block).block())
        return as_creature(self.owner, entry)

    @property
    def temp_hp(self) -> int:
        """What it is summoned with."""
        block = self.held.entry.block
        return Boons(self.owner, self.held, block).changed(UseStat.CREATURE_TEMP_HP) if block else 0

    @cached_property
    def as_printed(self) -> Character:
        """A form has the numbers that its owner has in it."""
        return in_form(self.owner, self.forms[0], self.held.entry) if self.forms else self.body

    @property
    def note(self) -> str:
        return self.owner.text(self.held.how.note or "")

    def _usual_summons(self) -> Use:
        """The spell that offers it, at its lowest level."""
        entry, catalog = self.held.entry, self.owner.catalog
        if entry.block and not entry.block.is_fixed:
            for spell in catalog.of_kind(Kind.SPELL):
                if any(
                    rule.for_creatures and rule.options.matches(entry.tags) for rule in catalog.rules_of(spell, Choose)
                ):
                    return self.owner.as_use(spell)
        return self.owner.as_use(entry)

    def _worked_out(self) -> Entry:
        """With no summoner, a bonus to hit or a DC that would be theirs is left unsaid."""
        entry = self.held.entry
        if (block := entry.block) is None:
            return entry
        use = self.summons or self._usual_summons()
        number = use.work_out

        def own_number(amount: Amount | None) -> int | None:
            return None if amount is None or (isinstance(amount, str) and not self.summons) else number(amount)

        def text(template: str) -> str:
            filled = use.text(template if self.summons else template.replace("DC {dc} ", ""))
            return filled.replace("{", "{{").replace("}", "}}")

        def words(text: DiceText | None) -> str | None:
            return None if text is None else use.text(str(text))

        def trait(own: Trait) -> Trait:
            return structs.replace(own, text=use.text(own.text))

        def action(own: CreatureAction) -> CreatureAction:
            return structs.replace(
                own,
                to_hit=own_number(own.to_hit),
                dc=own_number(own.dc),
                damage=words(own.damage),
                heal=words(own.heal),
                text=text(own.text),
                makes={name: max(1, number(count)) for name, count in own.makes.items()},
            )

        speeds: dict[str, Amount] = {way: number(feet) for way, feet in block.speeds.items()}
        actions = tuple(map(action, block.actions))
        known = structs.replace(
            block,
            ac=number(block.ac),
            hp=max(1, number(block.hp)),
            speeds=speeds,
            saves={name: number(bonus) for name, bonus in block.saves.items()},
            skills={name: number(bonus) for name, bonus in block.skills.items()},
            actions=actions,
            traits=tuple(map(trait, block.traits)) if self.summons and not block.is_fixed else block.traits,
        )
        return structs.replace(entry, block=known)


def as_creature(owner: Character, entry: Entry) -> Character:
    """A creature on its own, under its owner's rules, and as play has left it."""
    own = owner.build
    play = own.play.companions.get(entry.key, PlayState()) if owner.played else PlayState()
    effects = tuple(invented for invented in own.invented if invented.kind in SWITCHED_KINDS)
    build = Build(own.variant, own.edition, entry.name, own.modules, invented=effects, play=play, creature=entry)
    return resolve(build, owner.library, played=owner.played)


def in_form(character: Character, effect: Entry, creature: Entry) -> Character:
    """The character as they would be in that form, with nothing else on."""
    play = PlayState(active=(Ongoing(effect.key, form=creature.key, from_outside=True),))
    return resolve(replace(character.build, play=play), character.library, played=True)


def creatures_of(character: Character) -> tuple[Creature, ...]:
    """Every creature that the character can become, summon, ride or keep."""
    return character.remembering(_find_creatures)


def _find_creatures(character: Character) -> tuple[Creature, ...]:
    """A druid who both becomes an owl and has one for a familiar has two."""
    found: dict[tuple[Entry, Entry], Creature] = {}
    for held in character.holdings:
        if held.entry.kind == Kind.CREATURE and held.mode == Mode.HAVE and held.entry.block:
            found.setdefault((held.entry, held.giver), Creature(character, held, _summons(character, held)))
    return tuple(found.values())


def _summons(character: Character, held: Held) -> Use | None:
    """At the level that it was last cast at; else at its own, or that of the pact slots that cast it."""
    if (
        held.parent
        and held.giver.kind in (Kind.TALENT, Kind.ITEM)
        and held.entry.block
        and not held.entry.block.is_fixed
    ):
        return character.as_summoner(held.parent)
    spells: Sequence[Use] = (*character.spells, *character.unprepared) if held.giver.kind == Kind.SPELL else ()
    if (use := next((use for use in spells if use.entry is held.giver), None)) is None:
        return None
    pool = use.casting.pool if use.casting else ""
    pooled = character.stats.get(Family.CLASS_LEVEL.of(pool)) if pool else 0
    level = max(use.level or 0, character.build.play.summoned.get(use.entry.key, pooled))
    return use.as_summons(level)
