"""Skills, saves, languages, tools, armor and weapons that the character is trained in."""

from __future__ import annotations

from nimblebuilder.exchange.characters.foundry.actor import Actor, Node, vocabulary
from nimblebuilder.exchange.characters.reconstruction import Reconstruction
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.variant import StepPage
from nimblebuilder.model.words import Kind, Mode, Tag
from nimblebuilder.notation.text import fold


def _named(work: Reconstruction, word: str, invented_kind: str, *kinds: str) -> Entry:
    known = vocabulary()["languages" if invented_kind == "language" else "training"]
    name = known.get(word, word)[:200]
    tools = [entry for entry in work.catalog.of_kind(Kind.ITEM) if Tag.TOOL in entry.tags and entry.id.startswith(name)]
    if found := work.find([fold(name)], invented_kind, *kinds) or (tools if kinds else []):
        return found[0]
    return work.invent({"kind": invented_kind, "name": name[0].upper() + name[1:]})


def _listed(trait: Node) -> list[str]:
    return [*trait["value"].words, *filter(None, map(str.strip, trait["custom"].text.split(";")))][:50]


def take_training(actor: Actor, work: Reconstruction) -> None:
    system, known, step = actor.system, vocabulary(), work.character.variant.step_of(StepPage.SKILLS)
    ranks = {work.catalog.get(ours): system[f"skills.{key}.value"].number for key, ours in known["skills"].items()}
    for key, tool in list(system["tools"].fields.items())[:50]:
        if key and (rank := tool["value"].number):
            ranks[_named(work, key, "proficiency", "item")] = rank
    trained = [entry for entry, rank in ranks.items() if entry and rank >= 1]
    trained += filter(None, (work.catalog.get(a) for a in known["abilities"] if system[f"abilities.{a}.proficient"]))
    for trait in ("armorprof", "weaponprof", "toolprof"):
        trained += [_named(work, word, "proficiency", "item") for word in _listed(system[f"traits.{trait}"])]
    features = {fold(talent.name) for talent in work.character.talents}  # a class's own tongue is a feature here
    spoken = [
        word for word in _listed(system["traits.languages"]) if fold(known["languages"].get(word, word)) not in features
    ]
    languages = [_named(work, word, "language") for word in spoken]

    def lacking(entries: list[Entry]) -> list[Entry]:
        return [entry for entry in dict.fromkeys(entries) if not work.character.proficient_with(entry)]

    # A first round can open more picks, in place of what two sources both give.
    left = lacking(trained) + [entry for entry in languages if not work.holds(entry)]
    for _ in range(2):
        left = work.place(left, lambda c, e: c.mode == Mode.PROFICIENCY if c.mode else e.kind != Kind.ITEM)
    work.keep_extra([e for e in left if e.kind == Kind.SKILL], "Other skills", step)
    work.keep_extra([e for e in left if e.kind == Kind.LANGUAGE], "Other languages", step)
    rest = [entry for entry in left if entry.kind not in (Kind.SKILL, Kind.LANGUAGE)]
    work.keep_extra(rest, "Other training", step, **{"as": "proficiency"})
    experts = [entry for entry, rank in ranks.items() if entry and rank >= 2 and not work.holds(entry, Mode.EXPERTISE)]
    left = work.place(experts, lambda choice, _: choice.mode == Mode.EXPERTISE)
    work.keep_extra(left, "Other expertise", step, **{"as": "expertise"})
    mastered = [e for word in system["traits.weaponprof.mastery.value"].words for e in work.find([word], "item")[:1]]
    work.place(mastered, lambda choice, _: choice.mode == Mode.MENTION)
    work.report.matched += [
        entry.name
        for entry in (*ranks, *languages)
        if entry and ranks.get(entry, 1) and entry.pack in work.catalog.packs
    ]
