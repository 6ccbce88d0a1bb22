"""Starting equipment, from a book's list of it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nimblebuilder.booktext.numbers import NUMBER, count_of
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.conditions import all_of, has, negated
from nimblebuilder.entries.ids import short_hash
from nimblebuilder.entries.rules import ChooseDraft, GrantDraft, ModifyDraft, RuleDraft, Terms, all_guarded, one_of
from nimblebuilder.entries.words import words
from nimblebuilder.model.words import Kind, Tag


def kit(batch: ImportBatch, owner_id: str, lines: Sequence[str], when: str = "") -> list[RuleDraft]:
    """Rules that give starting equipment.

    From lines such as "(a) a mace or (b) any simple weapon". What is in no pack stays in the description.
    """
    rules: list[RuleDraft] = []
    for number, line in enumerate(lines, 1):
        line = re.sub(r"^choose [A-D, ]+ or [A-D]: ", "", line.strip("•. "), flags=re.I)
        parts = [part.strip(" ,;") for part in re.split(r"(?:\bor )?\([a-dA-D]\)", line) if part.strip(" ,;")]
        if either := re.fullmatch(r"(?:your choice of|either) (.+) or (.+)", line, re.I):
            parts = list(either.groups())
        options = [(part, given) for part in parts if (given := _things(batch.known, part, f"kit-{number}"))]
        if len(options) == 1:
            rules += options[0][1]
        elif options:
            ids = [
                batch.add_option(f"kit-{short_hash(owner_id + text)}", text[:1].upper() + text[1:], given)
                for text, given in options
            ]
            rules.append(ChooseDraft(f"kit-{number}", "Equipment", [one_of(ids)], step="equipment"))
    return all_guarded(rules, all_of([when or True, negated(has(words().instead_of_kit))]))


def _things(known: BuiltInIndex, text: str, choice_id: str) -> list[RuleDraft]:
    """For one list, such as "leather armor, any simple weapon and 10 gp"."""
    rules: list[RuleDraft] = []
    for number, phrase in enumerate(re.split(r",? and |, (?![^()]{0,300}\))", text)):
        phrase = re.sub(r"\s?\([^()]*\)| of your choice| with which .*", "", phrase).strip()
        if coins := re.search(r"\b(\d{1,4}) ?(gp|sp)\b", phrase, re.I):
            if "worth" not in phrase:
                rules.append(ModifyDraft(coins[2].lower(), add=int(coins[1])))
            continue
        found = re.fullmatch(rf"(?:any )?(?:({NUMBER}) )?(?:(?:set|suit|pair|type) of )?(.+)", phrase, re.I)
        if not found or not (count := count_of(found[1] or "1")):
            continue
        name = found[2].replace("’", "'").lower()
        if tags := words().groups.get(name) or words().groups.get(name.removesuffix("s")):
            options = [*tags, f"!{Tag.MAGIC}"]
            rules.append(
                ChooseDraft(
                    f"{choice_id}-{number}", name.capitalize(), options, min(count, 9), repeat=True, step="equipment"
                )
            )
        elif (item := known.find(name, Kind.ITEM)) and Tag.MAGIC not in item.tags:
            rules.append(GrantDraft([item.id], Terms(quantity=count)))
    return rules
