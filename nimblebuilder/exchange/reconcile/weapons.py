"""What a file says of one weapon: that it is a pact or a kensei weapon, and which ability and training it uses."""

from __future__ import annotations

from nimblebuilder.entries.rules import ModifyDraft, RewordDraft
from nimblebuilder.exchange.foreign.character import ForeignItem, WeaponRole
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Stat, Tag, UseStat
from nimblebuilder.rules.records import Choice
from nimblebuilder.rules.uses import Use


def take_weapons(work: Reconstruction) -> None:
    weapons = [(item, work.entries[item]) for item in work.foreign.items if item in work.entries]
    for item, entry in weapons:
        for role in item.roles:
            _give_role(work, entry, role)
    for item, entry in weapons:
        if entry.gear.weapon:
            _take_ability(work, item, entry)
            _take_training(work, item, entry)


def attack_with(work: Reconstruction, entry: Entry) -> Use | None:
    return next((use for use in work.character.attacks if use.key == entry.key), None)


def choices_of_a_weapon(work: Reconstruction, entry: Entry) -> list[Choice]:
    """The open choices, such as of a pact weapon or of what an infusion is on, that could be answered with it."""
    character = work.character
    ours = character.entry(entry.key) or entry
    return [c for c in work.open_choices() if c.rule.carried and character.offers.offers(c, ours)]


def _give_role(work: Reconstruction, entry: Entry, role: WeaponRole) -> None:
    """By the pack's own choice if there is one, so that the player can change it."""
    meaning = vocabulary().weapon_roles[role]
    if asking := [c for c in choices_of_a_weapon(work, entry) if meaning.tags[0] in (c.rule.how.tags or ())[:1]]:
        work.pick(asking[0], entry)
        return
    use = attack_with(work, entry)
    if use is None or not use.tags >= set(meaning.tags):
        work.add_rule(None, RewordDraft(tags=meaning.tags, applies_to=[entry.key]))
    if meaning.ability:
        work.add_rule(None, ModifyDraft(UseStat.MOD, base=meaning.ability, applies_to=[entry.key]))


def _take_ability(work: Reconstruction, item: ForeignItem, entry: Entry) -> None:
    """A finesse weapon that is set to the worse of its two abilities is left to use the better."""
    use = attack_with(work, entry)
    if not (use and item.ability) or use.find(UseStat.MOD) == work.character.stats.get(item.ability):
        return
    is_better = work.character.stats.get(item.ability) > (use.find(UseStat.MOD) or 0)
    if not is_better and item.ability in vocabulary().weapon_abilities:
        return
    before = work.build
    for choice in choices_of_a_weapon(work, entry):
        work.pick(choice, entry)
        if (picked := attack_with(work, entry)) and picked.find(UseStat.MOD) == work.character.stats.get(item.ability):
            return
        work.build = before
    use_ability(work, entry.key, item.ability)
    work.report.notes.append(f"{entry.name} uses {item.ability.upper()}, as it does in the file.")


def use_ability(work: Reconstruction, key: str, ability: str) -> None:
    work.add_rule(None, ModifyDraft(UseStat.MOD, set=ability, label=ability.upper(), applies_to=[key]))


def _take_training(work: Reconstruction, item: ForeignItem, entry: Entry) -> None:
    use = attack_with(work, entry)
    if use and item.trained is not None and item.trained != (Tag.PROFICIENT in use.tags):
        set_training(work, entry.key, item.trained)
        words = "proficient" if item.trained else "not proficient"
        work.report.notes.append(f"The file has you {words} with {entry.name}, which the rules do not.")


def set_training(work: Reconstruction, key: str, is_trained: bool) -> None:
    if is_trained:
        work.add_rule(None, RewordDraft(tags=[Tag.PROFICIENT], applies_to=[key]))
    else:
        less = ModifyDraft(UseStat.TO_HIT, add=f"-{Stat.PROFICIENCY}", label="Not proficient", applies_to=[key])
        work.add_rule(None, less)
