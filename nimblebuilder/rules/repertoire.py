"""Gather a character's uses from their weapons, spells and action rules."""

from __future__ import annotations

from nimblebuilder.files import Json
from nimblebuilder.notation.tags import tag_filter
from nimblebuilder.rules.casting import Casting, casting_of
from nimblebuilder.rules.model import Carried, Held
from nimblebuilder.rules.stats import Scope, Stats
from nimblebuilder.rules.uses import Use


def weapon_uses(stats: Stats) -> list[Use]:
    items = [item for item in stats.state.items.values() if item.equipped and item.entry.get("weapon")]
    uses = []
    for item in items:
        uses.append(_weapon(stats, item, item.two_hands))
        if "two_handed" in item.entry.get("weapon") and not item.two_hands:
            uses[-1].two_handed = _weapon(stats, item, True)
    return uses


def _weapon(stats: Stats, item: Carried, two_hands: bool) -> Use:
    entry = item.entry
    effect = {"takes": "attack-action", "attack": "melee", **entry.get("weapon")}
    tags = {*entry.tags, "both-hands" if two_hands or "two-handed" in entry.tags else "one-handed"}
    if two_hands and "two_handed" in effect:
        effect["damage"] = effect["two_handed"]
    if stats.state.proficient_with(entry):
        tags.add("proficient")
    held = Held(entry, item.held.parent, step=item.held.step, path=item.held.path)  # a weapon belongs to no class
    return Use(stats, held, effect, tags, entry.name, effect.get("note", ""))


def _casting(castings: dict[str, Casting], held: Held) -> tuple[Casting | None, str]:
    """What a spell is cast through, and with which ability. An innate spell has only the ability."""
    casting = None if "ability" in held.how else casting_of(castings, held, held.how.get("casting"))
    return casting, held.how.get("ability", casting.ability if casting else "")


def action_uses(stats: Stats, weapons: list[Use], castings: dict[str, Casting]) -> list[Use]:
    """An action "with" a weapon is that weapon's attack, made another way."""
    rules = list(stats.active(stats.state.rules["action"]))
    uses: dict[int, Use] = {}
    for index, (rule, scope) in sorted(enumerate(rules), key=lambda pair: "with" in pair[1][0].body):
        effect, entry = rule.body, scope.held.entry
        name, summary = effect.get("name", entry.name), effect.get("summary", entry.summary)
        # A module's or a weapon's own tags say nothing about an action that it offers.
        tags = set() if entry.kind in ("variant", "module", "spell") or entry.get("weapon") else set(entry.tags)
        if entry.kind == "spell" and (ability := _casting(castings, scope.held)[1]):
            effect = {"ability": ability, **effect}
        if "with" in effect:
            wanted = tag_filter(*effect["with"])
            attacks = [
                use for use in (*uses.values(), *weapons) if use.takes == "attack-action" and "attack" in use.effect
            ]
            weapon = next((use for use in reversed(attacks) if wanted.matches(use.tags)), None)
            if weapon is None:
                continue
            tags |= weapon.own_tags - {"attack-action", weapon.subject.identity}
            effect = {**weapon.effect, "takes": "action", "aliases": [], **effect}
            summary = summary.replace("$weapon", weapon.name)
        elif "attack" in effect and any(group.matches({*effect.get("tags", ())}) for group in stats.state.covers):
            tags.add("proficient")
        uses[index] = Use(stats, scope.held, effect, tags, name, summary)
    unique = {use.name: use for _, use in sorted(uses.items()) if not use.hidden}
    return list(unique.values())


def spell_uses(stats: Stats, castings: dict[str, Casting]) -> tuple[list[Use], list[Use]]:
    """(what can be cast, what is only written in a spellbook). One row for each spell and ability."""
    rows: dict[tuple[str, str], list[tuple[Held, Casting | None]]] = {}
    for held in stats.state.held:
        if held.entry.kind == "spell" and held.mode in ("have", "prepared", "always", "book"):
            casting, ability = _casting(castings, held)
            rows.setdefault((held.entry.key, ability), []).append((held, casting))
    ready, written = list[Use](), list[Use]()
    for (_, ability), sources in rows.items():
        held, casting = min(sources, key=lambda source: source[0].mode == "book")
        entry = held.entry
        effect: Json = {**entry.data, **({"ability": ability} if ability else {})}
        use = Use(stats, held, effect, entry.tags, entry.name, entry.summary)
        use.notes = list(dict.fromkeys(stats.text(h.how["note"], Scope(h)) for h, _ in sources if "note" in h.how))
        if note := stats.state.build.get("notes", held.choice.key if held.choice else ""):
            use.notes.append(note)
        as_ritual = held.mode == "book" and casting and casting.book_rituals and entry.get("ritual")
        if as_ritual:
            use.notes.append("ritual only")
        if not use.hidden:
            (written if held.mode == "book" and not as_ritual else ready).append(use)

    def by_level(use: Use) -> tuple[int, str]:
        return use.level or 0, use.name

    return sorted(ready, key=by_level), sorted(written, key=by_level)


def casting_use(stats: Stats, casting: Casting) -> Use:
    """A stand-in spell that has the source's plain DC and bonus to hit."""
    effect = {"attack": "ranged", "save": casting.ability, "ability": casting.ability}
    return Use(stats, casting.held, effect, {"spell"}, casting.name, "")
