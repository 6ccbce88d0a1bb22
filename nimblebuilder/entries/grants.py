"""Rules that every format needs: raising scores, casting without a class, and bonuses to a weapon."""

from __future__ import annotations

from collections.abc import Sequence

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.ids import short_hash
from nimblebuilder.entries.rules import ChooseDraft, ModifyDraft, RuleDraft, one_of, rules_of_entry
from nimblebuilder.entries.words import words
from nimblebuilder.model.words import COUNTS_AS, Family, Kind, Tag, UseStat
from nimblebuilder.notation.formula import stat_name

DEFENSES = {"resistance": Family.RESISTS, "immunity": Family.IMMUNE, "vulnerability": Family.VULNERABLE}


def increase(ability: str, amount: int) -> ModifyDraft:
    return ModifyDraft(Family.SCORE.of(ability), add=amount)


def weapon_bonus(bonus: int) -> list[RuleDraft]:
    """Rules that add to a weapon's own attacks and damage, as on a +1 sword."""
    return [ModifyDraft(stat, add=bonus, applies_to=[Tag.SELF]) for stat in (UseStat.TO_HIT, UseStat.DAMAGE)]


def counts_as(ancestry_id: str) -> str:
    """The tag of a variant that stands in for the ancestry, and so meets what asks for it."""
    return COUNTS_AS + ancestry_id


def choose_increase(
    batch: ImportBatch, choice_id: str, abilities: Sequence[str], amount: int, count: int = 1, most: int = 0
) -> ChooseDraft:
    """Different abilities, each raised by the amount. `most` is a limit that is higher than the usual one."""
    options = []
    for ability in filter(None, map(batch.known.catalog.get, abilities)):
        name = f"{ability.name} {amount:+d}"
        option = EntryDraft(Kind.OPTION, name, id=increase_id(ability.id, amount), summary=f"{name}.")
        option.aliases, option.rules = [ability.name, ability.id], [increase(ability.id, amount)]
        if count == 1:
            option.repeatable = True
        else:
            option.id += f"-{short_hash(choice_id)}"
        if most > 20:
            option.id += "-past-limit"
            option.rules.append(ModifyDraft(f"{ability.id}_max", add=amount))
        options.append(batch.add_helper(option))
    label = f"Raise {'an ability' if count == 1 else f'{count} abilities'} by {amount}"
    return ChooseDraft(choice_id, label, [one_of(options)], count, step="abilities")


def increase_id(ability: str, amount: int) -> str:
    """The id of the option that `choose_increase` makes for one ability."""
    return f"{'gain' if amount > 0 else 'lose'}-{abs(amount)}-{ability}"


def choose_casting_ability(
    batch: ImportBatch, owner_id: str, owner_name: str, abilities: Sequence[str]
) -> tuple[str, ChooseDraft]:
    """What spells name as their `ability`, and the choice that sets it."""
    stat, options = f"cast-{short_hash(owner_id)}", []
    for ability in filter(None, map(batch.known.catalog.get, abilities)):
        option = EntryDraft(
            Kind.OPTION,
            ability.name,
            id=f"{stat}-{ability.id}",
            summary=f"Cast these spells with {ability.name}.",
            aliases=[ability.id],
            rules=[ModifyDraft(stat_name(stat), base=ability.id)],
        )
        options.append(batch.add_helper(option))
    return stat, ChooseDraft("casting-ability", f"Ability for {owner_name}"[:300], [one_of(options)], step="spells")


def background_increases(batch: ImportBatch, with_feat: bool) -> list[ChooseDraft]:
    """The newer edition puts ability increases and a feat in the background, so an older one gains those."""
    own = batch.known.catalog.get(words().own_background)
    if not (own and batch.known.is_newer):
        return []
    wanted = ("increases", "third-increase", "feat" if with_feat else "")
    return [rule for rule in rules_of_entry(own) if isinstance(rule, ChooseDraft) and rule.id in wanted]
