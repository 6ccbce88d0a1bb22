"""Gather a character's uses from their weapons, spells and action rules, and the resources that limit them."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs
from msgspec.structs import replace

from nimblebuilder.model.effects import AN_ACTION, Amount, Effect, Weapon
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.keys import Key
from nimblebuilder.model.rules import Action, ResourceRule
from nimblebuilder.model.words import ACTIVE_MODES, USE_TAG, WITH, Kind, Mode, Tag
from nimblebuilder.notation.formula import stat_name
from nimblebuilder.notation.timing import ActionType, Takes
from nimblebuilder.rules.records import Carried, Casting, Held, Resource
from nimblebuilder.rules.stats import Scope, Stats
from nimblebuilder.rules.uses import Use

_A_WEAPON = Effect(takes=Takes(ActionType.ATTACK), attack="melee")


def weapon_uses(stats: Stats) -> list[Use]:
    uses = []
    for item in stats.state.items.values():
        if item.equipped and (weapon := item.entry.gear.weapon):
            versatile = weapon.two_handed is not None and not item.two_hands
            other_grip = _weapon(stats, item, weapon, True) if versatile else None
            uses.append(_weapon(stats, item, weapon, item.two_hands, other_grip))
    return [use for use in uses if not use.hidden]


def _weapon(stats: Stats, item: Carried, weapon: Weapon, two_hands: bool, other_grip: Use | None = None) -> Use:
    entry, effect = item.entry, weapon.over(_A_WEAPON)
    tags = {*entry.tags, Tag.BOTH_HANDS if two_hands or Tag.TWO_HANDED in entry.tags else Tag.ONE_HANDED}
    if two_hands and weapon.two_handed is not None:
        effect = structs.replace(effect, damage=weapon.two_handed)
    if stats.state.proficient_with(entry):
        tags.add(Tag.PROFICIENT)
    held = Held(entry, item.held.parent, step=item.held.step, path=item.held.path)  # a weapon belongs to no class
    return Use(stats, entry.key, held, effect, tags, entry.name, weapon.note, two_handed=other_grip)


def _cast_from(held: Held) -> str:
    how = held.how
    count = f"{how.charges}–{how.most_charges}" if how.most_charges else str(how.charges)
    return f"{held.giver.name}: {count} {'charge' if count == '1' else 'charges'}" if how.charges else held.giver.name


def _action_keys(rules: Sequence[tuple[Action, Scope]]) -> list[str]:
    """A variant's own actions keep their keys in its sisters.

    An action can take the place of one that a variant or module gives, by naming itself the same.
    """
    keys, core = [], dict[str, tuple[str, Action]]()
    for rule, scope in rules:
        entry = scope.held.entry
        key = f"{Kind.VARIANT if entry.kind == Kind.VARIANT else entry.key}/{rule.id or 'action'}"
        if (name := rule.name or entry.name) in core and entry.kind != Kind.CREATURE:
            earlier_key, earlier = core[name]
            if rule.name or Tag.BASIC in (earlier.effect.tags or ()):
                key = earlier_key
        elif entry.kind in (Kind.VARIANT, Kind.MODULE):
            core[name] = key, rule
        keys.append(key)
    return keys


def action_uses(stats: Stats, weapons: Sequence[Use]) -> list[Use]:
    """An action "with" a weapon is that weapon's attack, made another way. There is one for each weapon that fits."""
    rules = list(stats.active(stats.state.rules(Action)))
    keys = _action_keys(rules)
    uses = {
        n: [_action(stats, keys[n], rule, scope.held)] for n, (rule, scope) in enumerate(rules) if not rule.made_with
    }
    own = (use for (use,) in uses.values() if use.takes.type == ActionType.ATTACK and use.effect.attack)
    attacks = [*weapons, *own]
    for index, (rule, scope) in enumerate(rules):
        if rule.made_with:
            uses[index] = [
                _action(stats, keys[index] + (WITH + weapon.key if place else ""), rule, scope.held, weapon)
                for place, weapon in enumerate(_fitting(stats, rule, scope.held, attacks))
            ]
    return list({use.key: use for index in sorted(uses) for use in uses[index] if not use.hidden}.values())


def actions_of(stats: Stats, entry: Entry) -> list[Use]:
    rules = stats.state.catalog.rules_of(entry, Action)
    return [_action(stats, entry.key, rule, Held(entry, stats.state.root)) for rule in rules]


def _fitting(stats: Stats, rule: Action, held: Held, attacks: Sequence[Use]) -> list[Use]:
    """The usual one first: the hardest hitting or, for the off hand, the next, unless there are two of it."""
    found = [use for use in attacks if rule.made_with and rule.made_with.matches(use.tags)]
    has_own_ability = found[1:] and (rule.effect.ability or held.entry.kind == Kind.SPELL)
    found.sort(key=lambda use: weapon_rank(_action(stats, "", rule, held, use) if has_own_ability else use))
    best = stats.state.items.get(found[0].entry.key) if found else None
    if best and best.equipped < 2 and Tag.OFF_HAND in (rule.effect.tags or ()):
        return found[1:] + found[:1]
    return found


def weapon_rank(use: Use) -> tuple[bool, float, float]:
    """The best is the lowest. Two points to hit are worth about one of damage; of two alike, the heavier is first."""
    mean = (use.damage.lowest + use.damage.highest) / 2 if use.damage else 0
    return Tag.PROFICIENT not in use.tags, -mean - (use.to_hit or 0) / 2, -use.entry.gear.weight


def _action(stats: Stats, key: str, rule: Action, held: Held, weapon: Use | None = None) -> Use:
    effect, entry = rule.effect, held.entry
    summary = entry.summary if rule.summary is None else rule.summary
    # A module's or a weapon's own tags say nothing about an action that it offers.
    apart = entry.kind in (Kind.VARIANT, Kind.MODULE, Kind.SPELL, Kind.CREATURE) or entry.gear.weapon
    tags = set() if apart else set(entry.tags)
    keeps_ability = Tag.WEAPONS_ABILITY in (effect.tags or ())
    if entry.kind == Kind.SPELL and not keeps_ability and (ability := stats.casting(held)[1]):
        effect = effect.over(Effect(ability=ability))
    if entry.kind == Kind.SPELL and (weapon or Kind.SPELL in (effect.tags or ())):
        tags.update(filter(None, [entry.spell.school, Tag.CANTRIP if entry.spell.level == 0 else ""]))
        tags.update(tag for source in stats.state.by_key[entry.key] for tag in source.how.tags or ())
    if weapon:
        effect, weapons_tags = _made_with(rule, effect, weapon)
        tags, summary = tags | weapons_tags, summary.replace("$weapon", weapon.name)
    elif effect.attack and any(group.matches({*(effect.tags or ())}) for group in stats.state.covers):
        tags.add(Tag.PROFICIENT)
    return Use(stats, key, held, effect, tags, rule.name or entry.name, summary, action=rule, weapon=weapon)


def _made_with(rule: Action, effect: Effect, weapon: Use) -> tuple[Effect, set[str]]:
    """What an action does once it has the weapon's numbers, and the tags that it takes from the weapon."""
    tags = {tag for tag in weapon.own_tags if tag != ActionType.ATTACK and not tag.startswith(USE_TAG)}
    own = structs.replace(weapon.effect, takes=AN_ACTION)
    if Tag.NO_ATTACK not in (effect.tags or ()):
        return effect.over(own), tags
    if effect.damage is None and rule.rolls is None:
        return effect.over(structs.replace(own, attack=None)), tags - {Tag.ATTACK_ROLL}
    return effect.over(Effect(damage_type=weapon.damage_type if effect.damage else None)), set()


def _needs_ability(spell: Entry) -> bool:
    """Whether its numbers can depend on the ability that it is cast with."""
    effect = spell.spell
    return bool(effect.attack or effect.save or effect.damage or effect.heal or spell.has_rules or "{" in spell.summary)


def spell_uses(stats: Stats) -> tuple[list[Use], list[Use]]:
    """(what can be cast, what is only written in a spellbook). One row for each spell, or each item that casts it.

    A spell has a second row only where another ability gives it other numbers.
    """
    rows: dict[tuple[str, int], list[tuple[Held, Casting | None]]] = {}
    for held in stats.state.held:
        if held.entry.kind == Kind.SPELL and held.mode in (*ACTIVE_MODES, Mode.BOOK):
            casting, ability = stats.casting(held)
            key = held.entry.key if held.how.charges is None else f"{held.giver.key}/{held.entry.id}"
            is_twice = len(stats.state.by_key[held.entry.key]) > 1
            modifier = stats.get(stat_name(ability)) if is_twice and ability and _needs_ability(held.entry) else 0
            rows.setdefault((key, modifier), []).append((held, casting))
    ready, written = list[Use](), list[Use]()
    for (key, _), sources in rows.items():
        held, casting = min(sources, key=lambda source: source[0].mode == Mode.BOOK)
        entry, ability = held.entry, stats.casting(held)[1]
        notes = list(dict.fromkeys(stats.text(h.how.note, Scope(h)) for h, _ in sources if h.how.note))
        if held.how.charges is not None:
            notes.insert(0, _cast_from(held))
        if held.choice and (note := stats.state.build.notes.get(held.choice.key)):
            notes.append(note)
        as_ritual = held.mode == Mode.BOOK and casting and casting.book_rituals and entry.spell.is_ritual
        if as_ritual:
            notes.append("ritual only")
        effect = structs.replace(entry.spell, ability=ability) if ability else entry.spell
        tags = entry.tags if held.how.charges is None else entry.tags | {Tag.FROM_ITEM}
        if held.how.takes:
            effect, tags = structs.replace(effect, takes=held.how.takes), tags - {(effect.takes or AN_ACTION).tag}
        use = Use(stats, key, held, effect, tags, entry.name, entry.summary, notes=notes, casting=casting)
        use = use.raised_to(held.how.at_level) if held.how.at_level > (use.level or 0) else use
        use.sources = tuple(source for source, _ in sources)
        if not use.hidden:
            (written if held.mode == Mode.BOOK and not as_ritual else ready).append(use)

    def by_level(use: Use) -> tuple[int, str]:
        return use.level or 0, use.name

    return sorted(ready, key=by_level), sorted(written, key=by_level)


def other_uses(stats: Stats, uses: Sequence[Use], limited: Sequence[Resource]) -> list[Use]:
    """A use for each limited feature and each consumable item that no action spends."""
    state = stats.state
    paid_from = (state.own_one(use.action.paid_from, use.held) for use in uses if use.action and use.action.paid_from)
    covered = {entry.key for entry in paid_from if entry}
    covered.update(use.belongs_to.key for use in uses if use.action or use.entry.kind == Kind.SPELL)
    covered.update(use.held.giver.key for use in uses if use.held.how.charges is not None)
    things = {resource.key: (resource.entry, resource.name) for resource in limited}
    things |= {
        key: (item.entry, item.entry.name) for key, item in state.items.items() if Tag.CONSUMABLE in item.entry.tags
    }
    found = []
    for key, (entry, name) in things.items():
        if covered.isdisjoint((entry.key, Key.of(entry.key).main, Key.of(key).entry)) and entry.kind != Kind.SPELL:
            held = next(iter(state.by_key.get(entry.key, ())), Held(entry))
            usual = AN_ACTION if Tag.CONSUMABLE in entry.tags else Takes(ActionType.FREE)
            effect = entry.spell.over(Effect(takes=usual))
            found.append(Use(stats, f"{key}/use", held, effect, entry.tags - {Tag.WEAPON}, name, entry.summary))
    return [use for use in found if not use.hidden]


def casting_use(stats: Stats, casting: Casting) -> Use:
    """A stand-in spell that has the source's plain DC and bonus to hit."""
    effect = Effect(attack="ranged", save=casting.ability, ability=casting.ability)
    return Use(stats, f"casting/{casting.id}", casting.held, effect, {Kind.SPELL}, casting.name, "")


def summoner_use(stats: Stats, held: Held) -> Use:
    """A stand-in spell, for the numbers of a creature that this feature gives."""
    ability = stats.casting(held)[1]
    return Use(
        stats, f"{held.entry.key}/summoner", held, Effect(attack="ranged", ability=ability), {Kind.SPELL}, "", ""
    )


def _free_casts(held: Held, uses: Amount) -> tuple[ResourceRule, Scope]:
    """Those of a spell that an item casts are the item's."""
    if held.how.charges is None or held.parent is None:
        return ResourceRule(uses=uses, per=held.how.per), Scope(held)
    return ResourceRule(id=held.entry.id, name=held.entry.name, uses=uses, per=held.how.per), Scope(held.parent)


def resources(stats: Stats) -> list[Resource]:
    """Two sources of one resource, such as Channel Divinity, give the larger count and not the sum."""
    state = stats.state
    sources = list(stats.active(state.rules(ResourceRule)))
    sources += [
        _free_casts(held, held.how.uses)
        for held in state.held
        if held.how.uses is not None and held.mode != Mode.LEFT_BEHIND
    ]
    found: dict[str, Resource] = {}
    for rule, scope in sources:
        entry = scope.held.entry
        owner = (state.own_one(rule.shares, scope.held) if rule.shares else None) or entry
        key = Kind.VARIANT if owner.kind == Kind.VARIANT else owner.key
        key = f"{key}/{rule.id}" if rule.id else key
        resource = Resource(key, entry, rule.name or entry.name, stats.number(rule.uses, scope), rule.per, rule.pool)
        if resource.override_key in state.build.overrides:
            resource = replace(resource, uses=state.build.overrides[resource.override_key])
        if key not in found or resource.uses > found[key].uses:
            found[key] = resource
    return list(found.values())


def paying_for(stats: Stats, use: Use, among: Sequence[Resource]) -> Resource | None:
    """The uses of the entry that the action is `paid_from` or, failing those, of another book's entry of that name."""
    entry = stats.state.own_one(use.action.paid_from, use.held) if use.action and use.action.paid_from else None
    if entry is None:
        return None
    own = (each for each in among if Key.of(each.key).main == Key.of(entry.key).main)
    return next(own, None) or next((each for each in among if each.entry.name == entry.name), None)
