"""What an attack has beyond any other use: crits, mean damage, riders, and the other weapons that would do."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Show
from nimblebuilder.model.words import Area, Kind, Tag, UseStat
from nimblebuilder.notation.dice import Dice, DiceError
from nimblebuilder.play.dice.chat import Tabletop, primary_formula
from nimblebuilder.play.dice.odds import attack_odds, crit_extra, primary_dice
from nimblebuilder.rules import Character, weapon_rank
from nimblebuilder.rules.gists import Gist
from nimblebuilder.rules.uses import Use
from nimblebuilder.snapshot.uses import UseFacts, use_facts


class Rider(Struct, frozen=True):
    """What may be added to some of an attack's hits, such as Sneak Attack."""

    entry: Entry
    label: str
    text: str
    dice: Dice | None = None  # None if it adds no damage


class PrimaryDieFacts(Struct, frozen=True):
    """An attack under rules where its first damage die decides a miss or a crit."""

    crits_on: int | None  # None if it cannot crit
    crit_extra: Dice
    formula: str  # as Foundry would roll it
    means: tuple[Fraction, ...]  # of one swing against each armor; none if there are too many dice to work out


class AttackFacts(Struct, frozen=True, eq=False, kw_only=True):
    """The numbers are in `use`."""

    use: UseFacts
    rank: tuple[bool, float, float]  # the best weapon sorts first
    crits_from: int  # on a d20
    primary_die: PrimaryDieFacts | None
    in_both_hands: Dice | None
    other_weapons: tuple[UseFacts, ...]
    weapon_summary: str  # the weapon's own words, if it has any to print
    weapon_gist: Gist
    riders: tuple[Rider, ...]
    after_a_hit: tuple[Rider, ...]
    write_ins: tuple[str, ...]  # the label of each line that the player keeps beside it, such as for ammunition

    @property
    def is_weapon(self) -> bool:
        return self.use.entry.kind != Kind.SPELL and not self.use.weapon


def attack_facts(character: Character, use: Use, facts: UseFacts) -> AttackFacts:
    has_words = use.action is None and use.entry.gear.weapon and not use.entry.display
    return AttackFacts(
        use=facts,
        rank=weapon_rank(use),
        crits_from=use.find(UseStat.CRIT_RANGE) or 20,
        primary_die=_primary_die(character, use) if use.rolls_primary_die else None,
        in_both_hands=use.two_handed.damage if use.two_handed else None,
        other_weapons=tuple(use_facts(character, other) for other in character.alternatives_to(use)),
        weapon_summary=character.summary(use.held) if has_words else "",
        weapon_gist=character.gist(use.held) if has_words else Gist(),
        riders=tuple(_riders(character, use)),
        after_a_hit=tuple(_after_a_hit(character, use)),
        write_ins=tuple(shown.label for _, shown in use.additions if shown.style == "write-in"),
    )


def _riders(character: Character, use: Use) -> Iterator[Rider]:
    """A spell that names no amount adds its own damage."""
    for entry, shown in use.additions:
        if shown.style != "write-in":
            own = next((spell.damage for spell in character.spells if spell.entry is entry and spell.damage), None)
            text = shown.text or (f"+{own}" if own else "")
            yield Rider(entry, shown.label, text, shown.dice if shown.text else own)
    for situation in use.situations:
        more = use.within([situation]).added_to(UseStat.DAMAGE).beyond(use.added_to(UseStat.DAMAGE))
        if use.damage and more != Dice():
            yield Rider(situation.source, situation.source.name, f"{more.as_added} {situation.words}", more)


def _after_a_hit(character: Character, use: Use) -> Iterator[Rider]:
    """What is paid for once a weapon has hit, such as a smite. Each has a row of its own."""
    for other in (*character.actions, *character.spells) if Tag.WEAPON in use.tags else ():
        needs_melee = Tag.AFTER_MELEE_HIT in other.tags and use.effect.attack != "melee"
        if Tag.AFTER_HIT in other.tags and other.damage and not (needs_melee or _is_printed(character, other.entry)):
            yield Rider(other.entry, other.name, f"+{other.damage}", other.damage)


def _is_printed(character: Character, entry: Entry) -> bool:
    """Its own rules say which attacks it goes beside."""
    return any(rule.panel == Area.ATTACKS for rule in character.catalog.rules_of(entry, Show))


def _primary_die(character: Character, use: Use) -> PrimaryDieFacts:
    try:
        means = tuple(attack_odds(character, use).mean.values())
    except DiceError:
        means = ()
    crits_on = primary_dice(use).groups[0][1] if use.find(UseStat.CRITS) else None
    return PrimaryDieFacts(crits_on, crit_extra(use), primary_formula(use, 0, Tabletop.FOUNDRY)[0], means)
