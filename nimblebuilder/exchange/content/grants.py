"""Rules that more than one format needs: raising scores, casting without a class, and starting equipment."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nimblebuilder.exchange.content import prose
from nimblebuilder.exchange.content.harvest import Harvest, short_hash
from nimblebuilder.exchange.content.words import words
from nimblebuilder.files import Json
from nimblebuilder.model.words import COUNTS_AS, Family, Kind, Tag
from nimblebuilder.notation.formula import stat_name


def increase(ability: str, amount: int) -> Json:
    return {"modify": {"stat": Family.SCORE.of(ability), "add": amount}}


def counts_as(ancestry_id: str) -> str:
    """The tag of a variant that stands in for the ancestry, and so meets what asks for it."""
    return COUNTS_AS + ancestry_id


def choose_increase(
    harvest: Harvest, choice_id: str, abilities: Sequence[str], amount: int, count: int = 1, most: int = 0
) -> Json:
    """Different abilities, each raised by the amount. `most` is a limit that is higher than the usual one."""
    options = []
    for ability in filter(None, map(harvest.known.catalog.get, abilities)):
        name, option_id = (
            f"{ability.name} {amount:+d}",
            f"{'gain' if amount > 0 else 'lose'}-{abs(amount)}-{ability.id}",
        )
        fields = {"summary": f"{name}.", "aliases": [ability.name, ability.id], "repeatable": count == 1}
        option_id += "" if count == 1 else f"-{short_hash(choice_id)}"
        rules = [increase(ability.id, amount)]
        if most > 20:
            option_id += "-past-limit"
            rules.append({"modify": {"stat": f"{ability.id}_max", "add": amount}})
        options.append(harvest.helper(option_id, name, *rules, kind=Kind.OPTION, **fields))
    label = f"Raise {'an ability' if count == 1 else f'{count} abilities'} by {amount}"
    return {
        "choose": {"id": choice_id, "label": label, "from": ["|".join(options)], "count": count, "step": "abilities"}
    }


def choose_casting_ability(
    harvest: Harvest, owner_id: str, owner_name: str, abilities: Sequence[str]
) -> tuple[str, Json]:
    """What spells name as their `ability`, and the choice that sets it."""
    stat = f"cast-{short_hash(owner_id)}"
    options = [
        harvest.helper(
            f"{stat}-{ability.id}",
            ability.name,
            {"modify": {"stat": stat_name(stat), "base": ability.id}},
            summary=f"Cast these spells with {ability.name}.",
            aliases=[ability.id],
        )
        for ability in filter(None, map(harvest.known.catalog.get, abilities))
    ]
    label = f"Ability for {owner_name}"[:300]
    return stat, {"choose": {"id": "casting-ability", "label": label, "from": ["|".join(options)], "step": "spells"}}


def background_increases(harvest: Harvest, with_feat: bool) -> list[Json]:
    """The newer edition puts ability increases and a feat in the background, so an older one gains those."""
    own = harvest.known.catalog.get(words().own_background)
    rules = own.source["rules"] if own and harvest.known.is_newer else []
    wanted = ("increases", "third-increase", "feat" if with_feat else "")
    return [rule for rule in rules if rule.get("choose", {}).get("id") in wanted]


def kit(harvest: Harvest, owner_id: str, lines: Sequence[str], when: str = "") -> list[Json]:
    """From lines such as "(a) a mace or (b) any simple weapon". What is in no pack stays in the description."""
    rules: list[Json] = []
    for number, line in enumerate(lines, 1):
        line = re.sub(r"^choose [A-D, ]+ or [A-D]: ", "", line.strip("•. "), flags=re.I)
        parts = [part.strip(" ,;") for part in re.split(r"(?:\bor )?\([a-dA-D]\)", line) if part.strip(" ,;")]
        if either := re.fullmatch(r"(?:your choice of|either) (.+) or (.+)", line, re.I):
            parts = list(either.groups())
        options = [(part, given) for part in parts if (given := _things(harvest, part, f"kit-{number}"))]
        if len(options) == 1:
            rules += options[0][1]
        elif options:
            ids = [
                harvest.helper(f"kit-{short_hash(owner_id + text)}", text[:1].upper() + text[1:], *given)
                for text, given in options
            ]
            choice = {"id": f"kit-{number}", "label": "Equipment", "from": ["|".join(ids)], "step": "equipment"}
            rules.append({"choose": choice})
    condition = " and ".join(filter(None, [when, f"not has('{words().instead_of_kit}')"]))
    return [{"when": condition, **rule} for rule in rules]


def _things(harvest: Harvest, text: str, choice_id: str) -> list[Json]:
    rules: list[Json] = []
    for number, phrase in enumerate(re.split(r",? and |, (?![^()]{0,300}\))", text)):
        phrase = re.sub(r"\s?\([^()]*\)| of your choice| with which .*", "", phrase).strip()
        if coins := re.search(r"\b(\d{1,4}) ?(gp|sp)\b", phrase, re.I):
            if "worth" not in phrase:
                rules.append({"modify": {"stat": coins[2].lower(), "add": int(coins[1])}})
            continue
        found = re.fullmatch(rf"(?:any )?(?:({prose.NUMBER}) )?(?:(?:set|suit|pair|type) of )?(.+)", phrase, re.I)
        count, name = (prose.count_of(found[1] or "1"), found[2].replace("’", "'").lower()) if found else (0, "")
        if count and (tags := words().groups.get(name) or words().groups.get(name.removesuffix("s"))):
            choice = {"id": f"{choice_id}-{number}", "label": name.capitalize(), "from": [*tags, f"!{Tag.MAGIC}"]}
            rules.append({"choose": {**choice, "count": min(count, 9), "repeat": True, "step": "equipment"}})
        elif count and (item := harvest.known.find(name, Kind.ITEM)) and Tag.MAGIC not in item.tags:
            rules.append({"grant": item.id if count == 1 else {"entries": [item.id], "quantity": count}})
    return rules
