"""The effects and conditions that the page can switch on, each with what it changes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag
from nimblebuilder.play import effects
from nimblebuilder.play.hiding import is_kept_back, shown_uses
from nimblebuilder.play.pools import PoolKind
from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules import Character
from nimblebuilder.snapshot.phone.moves import forms_of, switch_id
from nimblebuilder.snapshot.phone.patches import difference, patched, plain
from nimblebuilder.snapshot.phone.records import Pair, Switch
from nimblebuilder.snapshot.phone.views import Viewer

MAX_PAIRS = 40
_LAPSES = (
    Tag.WHILE_CONSCIOUS,
    Tag.WHILE_ABLE,
    Tag.WHILE_TEMP_HP,
    Tag.WHILE_CONCENTRATING,
    Tag.UNTIL_SHORT_REST,
    Tag.UNTIL_LONG_REST,
    Tag.ENDS_TEMP_HP,
)


@dataclass(frozen=True)
class Setting:
    """One effect at one level, or in one form."""

    effect: Entry
    level: int
    form: Entry | None = None

    def id(self, character: Character) -> str:
        return switch_id(character, self.effect, self.level, self.form)

    def on(self, session: PlaySession) -> PlaySession:
        return effects.switch_on(session, self.effect, self.level, self.form)


def settings(fresh: PlaySession, played: PlaySession) -> list[Setting]:
    """Their own, those that are on already, and last the conditions, whose patches are applied last."""
    character = fresh.character
    conditions = effects.on_offer(character, character.catalog.of_kind(Kind.CONDITION))
    highest = max((pool.level for pool in fresh.pools(PoolKind.SLOTS, PoolKind.POOL_SLOTS)), default=1)
    ready = {each for use in character.uses for each in use.entry.ids}
    unready = {each for use in character.unprepared for each in use.entry.ids} - ready
    own = [each for each in effects.own_effects(character) if not unready.issuperset(each.switch.started_by)]
    own += [effect for use in shown_uses(character) for effect in effects.started_by(character, use)]
    found = [setting for effect in (*own, *conditions) for setting in _each_setting(character, effect, highest)]
    for ongoing in played.state.active:
        form = character.entry(ongoing.form) if ongoing.form else None
        if (effect := character.entry(ongoing.entry)) and bool(form) == bool(effect.switch.form):
            found.append(Setting(effect, max(1, min(ongoing.level, effect.switch.levels or 9)), form))
    shown = {each.id(character): each for each in found if not is_kept_back(character, each.effect)}
    return sorted(shown.values(), key=lambda each: (each.effect.kind == Kind.CONDITION, not each.form))


def _each_setting(character: Character, effect: Entry, highest_slot: int) -> Iterator[Setting]:
    levels = effects.level_range(character, effect)
    if effect.switch.form:
        yield from (Setting(effect, levels[0], form) for form in forms_of(character, effect))
    else:
        reached = (
            levels if effect.switch.levels else range(levels[0], max(levels[0], min(levels[-1], highest_slot)) + 1)
        )
        yield from (Setting(effect, level) for level in reached)


def switch_of(setting: Setting, on: PlaySession, base: dict[str, Any], viewer: Viewer) -> Switch:
    character, effect = on.character, setting.effect
    ongoing = next((each for each in on.state.active if each.entry == effect.key), None)
    rivals = character.effects if Tag.ONE_AT_A_TIME in effect.tags else ()
    lapses = [tag for tag in _LAPSES if tag in effect.tags]
    lapses += [Tag.WHILE_TEMP_HP] if effect.switch.form and effect.switch.form.ends_without_temp_hp else []
    return Switch(
        entry=effect.key,
        name=f"{effect.name}: {setting.form.name}" if setting.form else effect.name,
        effect_name=effect.name,
        form_name=setting.form.name if setting.form else "",
        summary=character.text(effect.summary, effect),
        level=setting.level,
        form=setting.form.key if setting.form else "",
        is_condition=effect.kind == Kind.CONDITION,
        seconds=ongoing.seconds if ongoing else None,
        temp_hp=on.state.temp_hp,
        has_own_hp=bool(ongoing and ongoing.damage is not None),
        ends_concentration=Tag.ENDS_CONCENTRATION in effect.tags and not effects.is_immune(character, effect),
        excludes=[
            each.key
            for each in rivals
            if each is not effect and {*each.switch.started_by} & {*effect.switch.started_by}
        ],
        lapses=lapses,
        patch=difference(base, plain(viewer.view(on))),
    )


def pairs(
    on: dict[str, PlaySession],
    chosen: dict[str, Setting],
    switches: dict[str, Switch],
    base: dict[str, Any],
    viewer: Viewer,
) -> Iterator[tuple[Pair, PlaySession]]:
    """Of their own switches, those of features first. Two that both need concentration are never on together."""
    firsts = {(each.effect.key, each.form): name for name, each in reversed(chosen.items())}
    own = [name for name in chosen if name in firsts.values() and not switches[name].is_condition]
    spells = {name: effects.spell_of(on[name].character, chosen[name].effect) for name in own}
    held = {name for name, spell in spells.items() if spell and spell.spell.needs_concentration}

    def may_meet(first: str, second: str) -> bool:
        one, other = switches[first], switches[second]
        is_either_or = one.entry in (other.entry, *other.excludes) or (one.form and other.form)
        return not is_either_or and not {first, second} <= held and bool(one.patch or other.patch)

    def touch(first: str, second: str) -> bool:
        return bool(switches[first].patch.keys() & switches[second].patch.keys())

    tried = [pair for pair in combinations(own, 2) if may_meet(*pair)]
    tried.sort(key=lambda pair: (sum(bool(spells[name]) for name in pair), not touch(*pair)))
    for first, second in tried[:MAX_PAIRS]:
        both = chosen[second].on(replace(on[first], log=()))
        supposed = patched(patched(base, switches[first].patch), switches[second].patch)
        if len(both.state.active) > 1 and (patch := difference(supposed, plain(viewer.view(both)))):
            yield Pair((first, second), patch), both
