"""Tools list headings, answers and repeats among a character's features. Sort those out before any is matched."""

from __future__ import annotations

import re
from dataclasses import replace

from nimblebuilder.entries.names import bare, gist, words_in
from nimblebuilder.entries.rules import ModifyDraft, all_guarded
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.words import Tag
from nimblebuilder.notation.text import fold

ANSWER_LENGTH = 40


def is_heading(name: str) -> bool:
    return bool(re.fullmatch(vocabulary().headings, fold(bare(name)).replace("-", " ")))


def is_ability(name: str) -> bool:
    return words_in(name) - {"score"} in [{ability} for ability in vocabulary().abilities.values()]


def tidy(foreign: ForeignCharacter) -> None:
    for feature in foreign.features:
        feature.name = re.sub(r"^(?:Feature|\d+): *(?=.)", "", feature.name)
    _split_answers(foreign)
    _merge_repeats(foreign)
    _fold_answers(foreign)
    _drop_headings(foreign)


def _split_answers(foreign: ForeignCharacter) -> None:
    """ "Skilled: Nature" is no second feat, and "Fey Touched: Wisdom" is a feat with an answer."""
    listed = {*map(gist, (*foreign.training, *foreign.languages, *(spell.name for spell in foreign.spells)))}
    by_name = {gist(feature.name): feature for feature in foreign.features}
    kept = []
    for feature in foreign.features:
        name, _, answer = feature.name.rpartition(": ")
        head = by_name.get(gist(name)) if name else None
        if name and (gist(answer) in listed or is_ability(answer)):
            if not head:
                kept.append(head := by_name.setdefault(gist(name), replace(feature, name=name, other_names=[])))
            kept += [Foreign(name=answer, giver=head, is_answer=True)] if is_ability(answer) else []
        elif head and Tag.FEAT in head.tags:
            feature.giver, feature.tags, feature.other_names = head, [], []
            kept.append(feature)
        elif gist(feature.name.removesuffix(" Proficiency")) not in listed or not feature.name.endswith("Proficiency"):
            kept.append(feature)
    foreign.features = kept


def _merge_repeats(foreign: ForeignCharacter) -> None:
    """A feature is listed again at each level that improves it. Only a feat can really be had twice."""
    first: dict[str, Foreign] = {}
    merged: dict[Foreign, Foreign] = {}
    for feature in foreign.features:
        earlier = first.setdefault(gist(feature.name), feature)
        alike = feature.giver is earlier.giver or None in (feature.giver, earlier.giver)
        if earlier is feature or not alike or Tag.FEAT in (*feature.tags, *earlier.tags) or is_heading(feature.name):
            continue
        merged[feature] = earlier
        adds = [rule for rule in feature.rules if isinstance(rule, ModifyDraft) and rule.add is not None]
        again = adds if feature.level != earlier.level else []
        earlier.rules += [rule for rule in feature.rules if rule in again or rule not in earlier.rules]
        earlier.increases += feature.increases
        earlier.text, earlier.line = max(earlier.text, feature.text, key=len), feature.line or earlier.line
    foreign.features = [feature for feature in foreign.features if feature not in merged]
    for thing in (*foreign.features, *foreign.spells):
        thing.giver = merged.get(thing.giver, thing.giver) if thing.giver else None


def _fold_answers(foreign: ForeignCharacter) -> None:
    """An option such as "Wisdom" or "Cold" is no feature, but an answer to its giver's question."""
    for option in foreign.features:
        if not (option.giver and option.giver in foreign.features) or option.tags or option.pack_id:
            continue
        acts = any(not isinstance(rule, ModifyDraft) for rule in option.rules)
        is_slight = not (acts or len(option.line or option.text) > ANSWER_LENGTH)
        if not is_heading(option.name) and (is_ability(option.name.rpartition(" - ")[2]) or is_slight):
            option.giver.increases += option.increases
            option.giver.rules += option.rules
            option.increases, option.rules, option.is_answer = [], [], True


def _drop_headings(foreign: ForeignCharacter) -> None:
    """Their numbers pass to whatever gave them."""
    subclasses = {gist(klass.subclass.name) for klass in foreign.classes if klass.subclass}
    origins = {gist(origin.name) for origin in (foreign.ancestry, foreign.background) if origin}
    headings = [
        feature
        for feature in foreign.features
        if feature.name.startswith("Background: ")
        or all(map(is_heading, feature.name.split(": ")))
        or (gist(feature.name) in subclasses | origins and not feature.rules)
        or (feature.is_quiet and not feature.rules)
    ]
    foreign.features = [feature for feature in foreign.features if feature not in headings]
    for heading in headings:
        if "darkvision" in heading.name.lower() and not heading.rules:
            distance = re.search(r"(\d{2,3}) ?f", heading.text)
            heading.rules = [ModifyDraft("darkvision", base=int(distance[1]) if distance else 60)]
            heading.giver = foreign.ancestry
        owners = (giver for giver in heading.givers if giver not in headings)
        if owner := next(owners, next(iter(foreign.classes), None)):
            owner.increases += heading.increases
            numbers = (rule for rule in heading.rules if isinstance(rule, ModifyDraft))
            owner.rules += all_guarded(numbers, level=heading.level)
