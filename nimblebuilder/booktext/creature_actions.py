"""One action of a stat block, from its words."""

from __future__ import annotations

import re

from nimblebuilder.booktext.amounts import amount_after, amount_at
from nimblebuilder.booktext.companions import follows_an_owner
from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.draft import CreatureActionDraft, RiderDraft
from nimblebuilder.entries.rules import Quantity
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Stat, Tag, UseStat
from nimblebuilder.notation.sentences import sentences
from nimblebuilder.notation.timing import ActionType, Period

_DICE = r"\d{1,2}d\d{1,3}(?: ?[-+–] ?\d{1,3})?"
_DAMAGE = rf"\b(?:\d+ ?\((?P<dice>{_DICE})\)|(?P<bare>{_DICE}|\d{{1,3}})) (?P<type>[a-z]+)(?: or [a-z]+)? damage"
_TWO_HANDED = re.compile(r"(?i),? or [^.,]{1,40} damage if used with two hands[^.,]*(?=,? plus )")
_ONE_OF = re.compile(r"(?<=[.:] )((?:[A-Z][a-z]+ ){1,2}[A-Z][a-z]+)\. (?=[A-Z])")
_FEET = r".{1,30}?(?:ft|feet)\b\.?"
_ATTACK = re.compile(
    r"(?:(?P<way>melee|ranged)(?: or ranged)? |(?=weapon))(?:weapon |spell )?attack(?: roll)? ?: ?"
    r"(?P<bonus>[-+–] ?\d{1,2}(?: (?:\+|plus) (?:PB|your proficiency bonus))?"
    r"|(?:bonus equals )?your spell attack modifier)"
    r"(?: to hit)?(?P<aside> ?\([^()]*\))?[, ]+"
    rf"(?P<reach>(?:(?:reach|ranged?):? |(?=\d)){_FEET}(?: (?:or|and) ranged? {_FEET})?)"
    r",? ?(?P<whom>.{0,200}?)\.? ?\bhit ?: ?(?P<hit>.*)",
    re.I,
)
_HALF = re.compile(r"(?i)\bhalf (?:as much|(?:the |that )?(?:\w+ )?damage)|\bhalved (?:with|on) a success")
_AREA = re.compile(r"(?i)\b(?:each|all|every|any) (?:\w+[ -]){0,3}creatures?\b|\bfoot[- ](?:cone|line|radius|cube)")
_SAVE = re.compile(r"(?i)DC (?P<dc>\d{1,2}) (?P<ability>[a-z]+) sav(?:ing throw|e)")
_NEWER_SAVE = re.compile(r"(?i)\b(?P<ability>[a-z]+) saving throw ?: ?DC (?P<dc>\d{1,2})")
_BECOMES = re.compile(r"(?i)\b(?:or|and|is|are|be|become|becomes|knocked|falls?|has the) (?:magically )?(?=(\w+))")
_COUNTS = {"one": 1, "a": 1, "an": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNT = "|".join(_COUNTS)


def without_averages(text: str) -> str:
    """ "7 (2d4 + 2)" is "2d4+2"."""
    return re.sub(rf"\b\d+ ?\(({_DICE})\)", lambda found: _dice(found[1]), text)


def _dice(text: str) -> str:
    return text.replace(" ", "").replace("–", "-")


def actions_from(title: str, text: str, takes: str, known: BuiltInIndex) -> list[CreatureActionDraft]:
    """One that offers several, as a dragon's breath weapons do, is an action for each. They share its uses."""
    head, *parts = _ONE_OF.split(text)
    if len(parts) < 4 or "one of the following" not in head:
        return [action_from(title, text, takes, known)]
    limit = "".join(title.partition(" (")[1:])
    first = action_from(parts[0] + limit, parts[1].strip(), takes, known)
    others = [action_from(*pair, takes, known) for pair in zip(parts[2::2], map(str.strip, parts[3::2]), strict=True)]
    for other in others if first.recharge or first.uses else ():
        other.shares, other.recharge = first.name.lower(), first.recharge
    return [first, *others]


def action_from(title: str, text: str, takes: str, known: BuiltInIndex) -> CreatureActionDraft:
    action = _with_limits(title)
    action.takes = "" if takes == ActionType.ACTION else takes
    if attack := _ATTACK.match(text):
        text = _read_attack(attack, action)
        _read_what_follows(attack["hit"], action, known)
    else:
        _read_save(text, action, known)
        if action.save:
            action.half, action.inflicts = bool(action.damage and _HALF.search(text)), _inflicted(text, known)
            action.area = bool(_AREA.search(text))
    action.text = as_template(without_averages(text))
    return action


def is_attack(text: str) -> bool:
    return bool(_ATTACK.match(text))


def has_damage(text: str) -> bool:
    return bool(re.search(_DAMAGE, text, re.I))


def _with_limits(title: str) -> CreatureActionDraft:
    """From a name such as "Fire Breath (Recharge 5–6)"."""
    name, _, aside = title.rstrip(")*").partition("(")
    if found := re.fullmatch(r"(?i)recharge (\d(?: ?[-–] ?\d)?)", aside):
        return CreatureActionDraft(name.strip(), recharge=re.sub(r" ?[-–] ?", "–", found[1]))
    if found := re.fullmatch(r"(?i)costs ([1-9]) actions?", aside):
        return CreatureActionDraft(name.strip(), cost=int(found[1]))
    if found := re.fullmatch(r"(?i)([1-9])/day", aside):
        return CreatureActionDraft(name.strip(), uses=int(found[1]), per=Period.DAY)
    if re.fullmatch(r"(?i)recharges after a .*rest", aside):
        rest = Period.SHORT_REST if "short" in aside.lower() else Period.LONG_REST
        return CreatureActionDraft(name.strip(), uses=1, per=rest)
    return CreatureActionDraft(title)


def _read_attack(attack: re.Match[str], action: CreatureActionDraft) -> str:
    """Gives the words that its fields do not hold."""
    reach = " or ".join(re.findall(r"\d+(?:/\d+)?", re.sub(r" ?(?:ft|feet)\.? ?/ ?", "/", attack["reach"])))
    action.attack = (attack["way"] or ("melee" if "reach" in attack["reach"] else "ranged")).lower()
    action.to_hit = _to_hit(attack["bonus"])
    action.range = f"{reach} ft"
    rest = attack["hit"]
    if owners := _owners_damage(rest):
        action.damage, action.damage_type, rest = owners
    elif first := re.match(_DAMAGE, rest, re.I):
        action.damage = _dice(first["dice"] or first["bare"])
        action.damage_type = first["type"].lower()
        rest = rest[first.end() :]
        two_handed = found[0] if (found := _TWO_HANDED.match(rest)) else ""
        rest = two_handed + _read_other_damage(rest.removeprefix(two_handed), action)
    whom = "" if re.fullmatch(r"(?i)(?:one (?:target|creature))?", attack["whom"]) else f"Against {attack['whom']}."
    aside = (attack["aside"] or "").strip(" ()")
    rest = re.sub(r"^[ .,]*(?:and )?", "", rest)
    parts = [whom, "" if "to hit" in aside or not aside else f"{aside}.", rest]
    return " ".join(part[0].upper() + part[1:] for part in parts if part)


def _read_other_damage(rest: str, action: CreatureActionDraft) -> str:
    """Such as "plus 3 (1d6) fire damage". Gives what comes after it."""
    while more := re.match(rf",? (?:plus|and) {_DAMAGE}(?=[.,]|$| plus| on a fail| \(\w+'s choice)", rest, re.I):
        dice, rest = _dice(more["dice"] or more["bare"]), rest[more.end() :]
        action.also.append(RiderDraft(dice, more["type"].lower()))
    return rest


def _read_what_follows(text: str, action: CreatureActionDraft, known: BuiltInIndex) -> None:
    """A save that a hit calls for, or else a condition that it gives. What needs a charge or the like stays text."""
    if re.search(r"(?i)\bif (?:the \w+|it) move[sd]\b|\bis swallowed\b", text):
        return
    found = _NEWER_SAVE.search(text) or _SAVE.search(text)
    if found is None or (ability := _ability(found, known)) is None:
        action.inflicts = _inflicted(text, known)
        return
    after = text[found.end() :]
    rider = RiderDraft(save=ability.id, dc=max(1, int(found["dc"])), inflicts=_inflicted(after, known))
    if damage := re.search(_DAMAGE, after.partition(". ")[0] if found.re is _SAVE else after, re.I):
        rider.damage, rider.damage_type = _dice(damage["dice"] or damage["bare"]), damage["type"].lower()
        rider.half = bool(_HALF.search(after))
    action.also.append(rider)


def _ability(found: re.Match[str], known: BuiltInIndex) -> Entry | None:
    return known.catalog.get(known.abilities.get(found["ability"].lower(), ""))


def _inflicted(text: str, known: BuiltInIndex) -> list[str]:
    """The conditions of the first sentence that names any, unless it tells of a worse failure or of dropping to 0."""
    for sentence in sentences(text)[:4]:
        if found := _conditions(sentence, known):
            held = re.search(r"(?i)until (?:this|the) grapple ends, [^.]*", text)
            found += _conditions(held[0], known) if held else []
            return [] if re.search(r"(?i)\bto 0\b|by 5 or more|\bwhile\b", sentence) else [*dict.fromkeys(found)]
    return []


def _conditions(sentence: str, known: BuiltInIndex) -> list[str]:
    named = (known.catalog.get(word.lower()) for word in _BECOMES.findall(sentence))
    return [entry.id for entry in named if entry and entry.kind == Kind.CONDITION and not entry.switch.levels]


def _to_hit(words: str) -> Quantity:
    """A companion's may be its owner's."""
    if "spell" in words.lower():
        return UseStat.TO_HIT.value
    own, *owners = re.split(r"(?i)(?<=\d) (?:\+|plus) ", words)
    return f"{int(_dice(own))} + {Stat.PROFICIENCY}" if owners else int(_dice(own))


def _owners_damage(text: str) -> tuple[str, str, str] | None:
    """The dice and type of damage that the text starts with, if they follow an owner's numbers, and the rest of it."""
    amount = amount_at(text)
    if amount is None or not follows_an_owner(amount.words):
        return None
    kind = re.match(r"(?i) (?:([a-z]+)(?:, [a-z]+)*(?:,? or [a-z]+)? )?damage", text[len(amount.words) :])
    return (amount.template, (kind[1] or "").lower(), text[len(amount.words) + kind.end() :]) if kind else None


def _read_save(text: str, action: CreatureActionDraft, known: BuiltInIndex) -> None:
    found = _NEWER_SAVE.search(text) or _SAVE.search(text)
    owners = re.search(r"(?i)(?P<ability>[a-z]+) saving throw(?: against|: DC equals) your spell save DC", text)
    if owners and (ability := _ability(owners, known)):
        action.save, action.dc = ability.id, UseStat.DC.value
        starts = (dice.start() for dice in re.finditer(r"\b\d+d\d", text))
        if theirs := _owners_damage(text[next(starts, len(text)) :]):
            action.damage, action.damage_type, _ = theirs
        elif plain := re.search(rf"\b({_DICE}) (?:([a-z]+) )?damage", text, re.I):
            action.damage, action.damage_type = _dice(plain[1]), (plain[2] or "").lower()
    elif found and (ability := _ability(found, known)):
        action.save, action.dc = ability.id, int(found["dc"])
        after = text[found.end() :]
        if damage := re.search(_DAMAGE, text if _HALF.search(text) and "damage" not in after else after, re.I):
            action.damage = _dice(damage["dice"] or damage["bare"])
            action.damage_type = damage["type"].lower()
            _read_other_damage(damage.string[damage.end() :], action)


def with_multiattacks(actions: list[CreatureActionDraft]) -> list[CreatureActionDraft]:
    """The actions, with what each multiattack makes. Of several ways to make one, the first is what a click rolls."""
    attacks = [action.name.lower() for action in actions if action.attack]
    for action in actions:
        if action.name.lower().startswith("multiattack"):
            action.makes = _made_of(action.text, attacks)
        elif action.takes == Tag.LEGENDARY and not (action.attack or action.save):
            stems = {name: re.escape(name.partition("(")[0].strip().removesuffix("s")) for name in attacks}
            used = (name for name, stem in stems.items() if re.search(rf"(?i)(?:one|an?|its) {stem}", action.text))
            action.makes = dict.fromkeys([*used][:1], 1)
            action.name += " (legendary)" * (action.name.lower() in attacks)
    return actions


def _made_of(text: str, attacks: list[str]) -> dict[str, Quantity]:
    sentence = next((part for part in text.lower().split(". ") if "attack" in part or "equal to" in part), "")
    if attacks and (many := amount_after("equal to ", sentence)):
        return {attacks[0]: many[0].quantity}
    sentence = re.split(r",? or (?:it )?(?:makes |uses )?(?:one|two|three)\b", sentence)[0]
    made: dict[str, Quantity] = {}
    for name in attacks:
        stem = re.escape(name.partition("(")[0].strip().lower().removesuffix("s").removesuffix("ve"))
        last_word = rf"(?:{stem}|{stem.rpartition(' ')[2]}(?! \w+ attack))"
        if found := re.search(rf"\b({_COUNT})(?: attacks?| times)? (?:with (?:its|their) |to )?{last_word}", sentence):
            made[name] = _COUNTS[found[1]]
    total = re.search(rf"\b({_COUNT}) (?:\w+ )?(?:attacks|times)", sentence)
    if made or not (total and attacks):
        return dict([*made.items()][:10])
    named = (name for name in attacks if name.partition("(")[0].strip().lower() in sentence)
    return {next(named, attacks[0]): _COUNTS[total[1]]}
