"""Ability scores and hit points. Foundry stores totals, so whatever our rules add is taken off first."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from nimblebuilder import editing
from nimblebuilder.exchange.characters.foundry.actor import ADD, GEAR, Actor, FoundryItem, Node, changes, vocabulary
from nimblebuilder.exchange.characters.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Modify
from nimblebuilder.model.words import Family, Kind, Stat
from nimblebuilder.rules import resolve
from nimblebuilder.rules.records import Choice


def raised_ability(work: Reconstruction, entry: Entry) -> str:
    stats = [rule.stat for rule in work.catalog.rules_of(entry, Modify)]
    return next((a for a in vocabulary()["abilities"] if Family.SCORE.of(a) in stats and entry.kind == Kind.OPTION), "")


def _added(actor: Actor, key: str, items: list[FoundryItem]) -> int:
    found = (change for owner in (actor.node, *(item.node for item in items)) for change in changes(owner))
    return sum(change.value.number for change in found if change.key == key and change.mode == ADD)


def _final_scores(actor: Actor) -> dict[str, int]:
    """Without gear, which brings its own bonuses."""
    inborn = [item for item in actor.items if item.type not in (*GEAR, "spell")]
    return {a: max(1, min(99, n + _added(actor, f"abilities.{a}.value", inborn))) for a, n in actor.scores.items()}


def _base_scores(actor: Actor, work: Reconstruction) -> dict[str, int]:
    """Measured from 0, where no cap can hide an increase."""
    bare = replace(work.build, items={}).with_scores(dict.fromkeys(actor.scores, 0))
    stats = resolve(bare, work.character.library).stats
    return {name: score - stats.get(Family.SCORE.of(name)) for name, score in _final_scores(actor).items()}


def answer_increases(
    actor: Actor, work: Reconstruction, entries: dict[FoundryItem, Entry], guess: bool = False
) -> None:
    """With `guess`, also those that the file has no record of: left open, they would be added a second time."""
    improvement = work.catalog.get(vocabulary()["improvement"])
    if improvement is None:
        return
    recorded: dict[Entry, list[str]] = defaultdict(list)
    for item, entry in entries.items() if not guess else ():
        recorded[improvement if item.type == "class" else entry] += item.increases
        for step in item.advancements("abilityscoreimprovement") if item.type == "class" else ():
            if any(step["value.assignments"]):
                work.place([improvement], among=work.asked_by(entry, step["level"].number))
    while guess and not work.place([improvement]):
        pass
    done: set[str] = set()
    while choice := next((c for c in work.open_choices() if c.key not in done and not c.rule.for_spells), None):
        if not _raise_one(actor, work, choice, recorded[choice.owner.entry], guess):
            done.add(choice.key)


def _raise_one(actor: Actor, work: Reconstruction, choice: Choice, recorded: list[str], guess: bool) -> bool:
    options = {raised_ability(work, o.entry): o.entry for o in work.character.offers.options(choice) if not o.why_not}
    options = {a: e for a, e in options.items() if a and (e.repeatable or e not in choice.picks)}
    if ability := next((name for name in recorded if name in options), ""):
        recorded.remove(ability)
    elif guess and options:
        ability = max(options, key=_base_scores(actor, work).__getitem__)
        asked = choice.owner.choice if choice.owner.choice and choice.owner.choice.level else choice
        work.report.notes.append(
            f"{asked.title}: the file doesn't say what was raised, so it is counted as part of the highest scores."
        )
    if ability:
        work.pick(choice, options[ability])
    return bool(ability)


def settle_scores(actor: Actor, work: Reconstruction) -> None:
    base, final = _base_scores(actor, work), _final_scores(actor)
    methods = work.character.variant.abilities.methods
    array = next((m.id for m in methods if sorted(m.values or ()) == sorted(base.values())), None)
    work.build = work.build.with_scores(base, array or "typed")
    for name, score in final.items():
        if score > work.character.stats.get(f"{name}_max"):
            work.add_rule(None, {"modify": {"stat": f"{name}_max", "at_least": score}})


def settle_hit_points(actor: Actor, work: Reconstruction) -> None:
    character, hp = work.character, actor.system["attributes.hp"]
    records = [(item.advancements("hitpoints") or [Node()])[0]["value"] for item in actor.classes]
    marks = [
        record[str(n + 1)] for item, record in zip(actor.classes, records, strict=True) for n in range(item.levels)
    ]
    dice = [character.hit_die(level) for level in character.levels]
    usual = [die // 2 + 1 if index else die for index, die in enumerate(dice)]
    rolls = [
        die if m.word == "max" else max(0, min(999, m.number)) or n
        for m, die, n in zip(marks, dice, usual, strict=False)
    ]
    if rolls[1:] != usual[1:]:
        for index, roll in enumerate(rolls[1:], 1):
            work.build = editing.set_roll(work.build, index, roll)
        work.build = replace(work.build, hit_points="typed")
    # Bonuses that Foundry holds may be ones that our rules give too, so only what they fall short by is added.
    active = [item for item in actor.items if item.type not in (*GEAR, "spell") or item.system["equipped"]]
    each, once = (
        hp[f"bonuses.{k}"].number + _added(actor, f"attributes.hp.bonuses.{k}", active) for k in ("level", "overall")
    )
    modifier = character.stats.get(vocabulary()["hit_point_ability"])
    theirs = hp["max"].number or sum(max(1, roll + modifier) + each for roll in rolls) + once
    gap = theirs - work.character.stats.get(Stat.HP)
    if dice and (gap > 0 or (gap and hp["max"].number)):
        amount = f"{each} * level" if gap == each * len(dice) else gap
        work.add_rule(None, {"modify": {"stat": "hp", "add": amount}})
        work.report.notes.append(f"Foundry has {theirs} hit points, so {gap:+d} is kept on top of what the rules give.")
    elif dice and gap:
        work.report.notes.append(f"The rules give {theirs - gap} hit points; the file accounts for {theirs}.")
