"""A character's classes, origins, features, spells and gear, as the actor's items."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.exchange.foundry.export import activities
from nimblebuilder.exchange.foundry.export.text import description, id_for, identifier, inert
from nimblebuilder.exchange.foundry.words import foundry_words
from nimblebuilder.files import Json
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import CORE_KINDS, Kind, Tag
from nimblebuilder.notation.dice import Dice
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.sheet.content.blocks import Subject, cell
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.attacks import AttackFacts
from nimblebuilder.snapshot.holdings import ItemFacts, ItemState
from nimblebuilder.snapshot.makeup import ClassFacts
from nimblebuilder.snapshot.spells import SpellFacts
from nimblebuilder.snapshot.uses import UseFacts

_COMPONENTS = {"V": "vocal", "S": "somatic", "M": "material"}
_MOST_DEX = {"light": None, "medium": 2, "heavy": 0, "shield": None}
_SORT_OF_FEATURE = {Kind.CLASS: "class", Kind.SUBCLASS: "class", Kind.ANCESTRY: "race", Kind.BACKGROUND: "background"}
_PREPARED, _ALWAYS = 1, 2
_OF_THE_GAME = {
    "flags": {"nimblebuilder": {"ofTheGame": True}}
}  # so that an import does not take it for the character's


def their_key(known: dict[str, str], ours: str) -> str:
    return next((theirs for theirs, name in known.items() if name == ours), "")


class Items:
    """Nothing that the player hid is among them."""

    def __init__(self, snapshot: Snapshot, articles: Sequence[Article]) -> None:
        self._snapshot, self._makeup, self._hidden = snapshot, snapshot.makeup, {*snapshot.settings.hidden}
        self._articles = {key: article for article in reversed(articles) for key in article.keys}
        every = [
            *(attack.use for attack in snapshot.attacks),
            *snapshot.actions,
            *(spell.use for spell in snapshot.spells),
        ]
        ready = {use.entry for use in every}
        every += [use for use in self._makeup.unprepared if use.entry not in ready]
        self._uses = [use for use in dict.fromkeys(every) if self._is_shown(use)]
        shown = (each for each in snapshot.limited_uses if each.entry and each.entry.key not in self._hidden)
        self._trackers = {each.entry: each for each in reversed([*shown])}
        owners = {tracker.key: id_for(entry.key) for entry, tracker in self._trackers.items() if entry}
        self._activities = activities.Activities(snapshot, owners)

    def _is_shown(self, use: UseFacts) -> bool:
        keys = {use.key, use.entry.key, use.belongs_to.key, use.giver.key, use.weapon.entry.key if use.weapon else ""}
        return self._hidden.isdisjoint(keys)

    def every(self) -> list[Json]:
        snapshot, makeup = self._snapshot, self._makeup
        found = [item for place, klass in enumerate(makeup.classes) for item in self._class(klass, is_first=not place)]
        found += [self._item(makeup.ancestry, "race", name=snapshot.ancestry)] if makeup.ancestry else []
        found += [self._item(makeup.background, "background")] if makeup.background else []
        shown = (
            item for item in snapshot.items if item.entry.key not in self._hidden and item.entry.display != "hidden"
        )
        found += map(self._gear, shown)
        own_spells = {spell.use.entry: spell for spell in reversed(snapshot.spells) if spell.use.charges is None}
        spells = {
            use.entry: use
            for use in reversed(self._uses)
            if use.entry.kind == Kind.SPELL and not use.is_action and use.charges is None
        }
        found += [self._spell(use, own_spells.get(use.entry)) for use in reversed(spells.values())]
        features = [*(talent.entry for talent in snapshot.talents), *self._trackers]
        features += [option for option, feature in makeup.options.items() if feature.key not in self._hidden]
        features += [self._holder(use) for use in self._uses if use.entry.kind not in CORE_KINDS]
        made = {item["_id"] for item in found}
        left = (each for each in dict.fromkeys(features) if each and id_for(each.key) not in made)
        found += [self._feature(entry) for entry in left if entry.key not in self._hidden]
        return [*found, *self._of_the_variant()]

    @staticmethod
    def _holder(use: UseFacts) -> Entry:
        """An item holds the spells that it casts."""
        return use.giver if use.charges is not None else use.belongs_to

    def _item(self, entry: Entry, sort: str, own: Json | None = None, name: str = "") -> Json:
        item_id, snapshot = id_for(entry.key), self._snapshot
        uses = [use for use in self._uses if self._holder(use) is entry]
        article = None if entry.key in self._hidden else self._articles.get(entry.key)
        system = {
            "description": description(article, uses, snapshot.variant.name),
            "identifier": identifier(name or entry.name),
            "source": {"rules": snapshot.edition},
        }
        if sort not in ("class", "subclass", "race", "background", "loot"):
            made = [each for use in uses for each in self._activities.of(use, item_id)]
            if entry in self._trackers and not made:
                made = [
                    {
                        "_id": item_id,
                        "type": "utility",
                        "consumption": {"targets": [{"type": "itemUses", "value": "1"}]},
                    }
                ]
            system["activities"] = {each["_id"]: each for each in made}
            system |= {"uses": activities.uses(self._trackers[entry])} if entry in self._trackers else {}
        return {"_id": item_id, "name": inert(name or entry.name), "type": sort, "system": system | (own or {})}

    def _class(self, klass: ClassFacts, is_first: bool) -> Iterator[Json]:
        points: Json = {str(level): roll or "avg" for level, roll in enumerate(klass.rolls, 1)}
        points |= {"1": "max"} if is_first else {}
        known = vocabulary().progressions | vocabulary().progressions_by_edition.get(self._snapshot.edition, {})
        spent = self._snapshot.hit_dice[klass.hit_die].spent if self._is_first_with_its_die(klass) else 0
        own = {
            "levels": len(klass.rolls),
            "hd": {"denomination": f"d{klass.hit_die}", "spent": min(spent, len(klass.rolls))},
            "spellcasting": {
                "progression": their_key(known, klass.progression) or "none",
                "ability": klass.casting_ability,
            },
            "advancement": [{"_id": id_for(klass.entry.key, "hp"), "type": "HitPoints", "value": points}],
        }
        yield self._item(klass.entry, "class", own)
        if klass.subclass:
            yield self._item(klass.subclass, "subclass", {"classIdentifier": identifier(klass.entry.name)})

    def _is_first_with_its_die(self, klass: ClassFacts) -> bool:
        return next(each for each in self._makeup.classes if each.hit_die == klass.hit_die) is klass

    def _feature(self, entry: Entry) -> Json:
        giver = self._makeup.givers.get(entry)
        sorts = (
            theirs for theirs, tags in reversed(foundry_words().feature_tags.items()) if entry.tags.issuperset(tags)
        )
        subtype = next(sorts, "")
        is_a_feat = "feat" in entry.tags or giver is None or giver.kind not in _SORT_OF_FEATURE
        sort = {"value": "feat" if is_a_feat or giver is None else _SORT_OF_FEATURE[giver.kind]}
        sort["subtype"] = "" if subtype == "feat" else foundry_words().spellings.get(subtype, subtype)
        own = {"type": sort, "requirements": "" if is_a_feat or not giver else inert(giver.name)}
        name = f"{feature.name}: {entry.name}" if (feature := self._makeup.options.get(entry)) else ""
        return self._item(entry, "feat", own, name) | (_OF_THE_GAME if entry in self._makeup.of_the_game else {})

    def _of_the_variant(self) -> Iterator[Json]:
        """What the game gives everyone, where it rolls or has a cost that Foundry does not know."""
        for use in (use for use in self._uses if use.entry.kind in CORE_KINDS):
            if use.damage or (use.cost.unit and Tag.BASIC not in use.tags):
                item_id, name = id_for(use.key), self._snapshot.variant.name
                article = Article((), Subject.ACTION, use.name, paragraphs=[cell(use.summary)])
                activity = self._activities.of(use, item_id)[0]
                own = {"description": description(article, [use], name), "activities": {activity["_id"]: activity}}
                yield {"_id": item_id, "name": inert(use.name), "type": "feat", "system": own, **_OF_THE_GAME}

    def _method(self, spell: UseFacts) -> str:
        if spell.level and not self._activities.takes_slots(spell):
            return "innate" if spell.tracker else "ritual" if spell.entry.spell.is_ritual else "atwill"
        return "pact" if spell.level and all(slot.pool for slot in self._snapshot.slots) else "spell"

    def _spell(self, use: UseFacts, ready: SpellFacts | None) -> Json:
        entry = use.entry
        spell, giver = entry.spell, self._makeup.givers.get(entry)
        count, unit = activities.span_of(spell.duration)
        flags = [word for letter, word in _COMPONENTS.items() if letter in spell.components.partition(" ")[0]]
        flags += ["concentration"] * spell.needs_concentration + ["ritual"] * spell.is_ritual
        is_a_class = giver is not None and giver.kind == Kind.CLASS
        is_prepared = ready is not None and not ready.is_only_in_a_book
        own = {
            "level": spell.level or 0,
            "school": their_key(foundry_words().schools, spell.school),
            "properties": flags,
            "materials": {"value": inert(spell.material)},
            "activation": activities.activation(spell.takes) if spell.takes else {"type": "action"},
            "duration": {
                "value": str(count or ""),
                "units": unit or ("inst" if not spell.duration or spell.duration.seconds == 0 else "spec"),
            },
            "range": _range(use.range),
            "ability": self._activities.ability_of(use),
            "method": self._method(use),
            "prepared": 0
            if not is_prepared
            else _PREPARED
            if is_a_class and not (ready and ready.is_always_ready)
            else _ALWAYS,
            "sourceClass": identifier(giver.name) if giver and is_a_class else "",
        }
        return self._item(entry, "spell", own)

    def _gear(self, item: ItemFacts) -> Json:
        entry, gear = item.entry, item.entry.gear
        own: Json = {
            "quantity": item.quantity,
            "weight": {"value": gear.weight, "units": "lb"},
            "rarity": gear.rarity.replace("very rare", "veryRare"),
            "properties": ["mgc"] if Tag.MAGIC in entry.tags else [],
        }
        own |= {"price": {"value": gear.price.amount, "denomination": gear.price.coin}} if gear.price else {}
        is_used = entry in self._trackers or any(self._holder(use) is entry for use in self._uses)
        if not (gear.weapon or gear.slot or gear.attunement or is_used or entry.has_rules):
            return self._item(entry, "loot", own | {"type": {"value": "gear"}})
        own["equipped"] = item.is_equipped or (not gear.slot and item.state != ItemState.STOWED)
        own |= {"attunement": "required" if gear.attunement else "", "attuned": item.state == ItemState.ATTUNED}
        attack = next(
            (each for each in self._snapshot.attacks if each.use.entry is entry and not each.use.is_action), None
        )
        if gear.weapon:
            return self._item(entry, "weapon", own | self._weapon(entry, attack, own["properties"]))
        if Tag.CONSUMABLE in entry.tags:
            used_up = {} if entry in self._trackers else {"uses": {"max": "1", "spent": 0, "autoDestroy": True}}
            return self._item(
                entry, "consumable", own | {"type": {"value": "potion" if item.heals else "trinket"}} | used_up
            )
        sort = next((name for name in _MOST_DEX if f"{name}-armor" in entry.tags or gear.slot == name), "trinket")
        armor = (
            {"armor": {"value": self._makeup.armor.get(entry, 0), "dex": _MOST_DEX[sort]}} if sort in _MOST_DEX else {}
        )
        return self._item(entry, "equipment", own | {"type": {"value": sort}} | armor)

    def _weapon(self, entry: Entry, attack: AttackFacts | None, properties: list[str]) -> Json:
        """What features and magic add to its damage is in its bonus."""
        weapon, use = entry.gear.weapon, attack.use if attack else None
        assert weapon
        is_ranged, feet = weapon.attack == "ranged", [int(each) for each in re.findall(r"\d{1,4}", weapon.range or "")]
        sort = ("martial" if "martial-weapon" in entry.tags else "simple") + ("R" if is_ranged else "M")
        thrown = {"value": feet[-2], "long": feet[-1]} if "/" in (weapon.range or "") and feet[1:] else {}
        own: Json = {
            "type": {"value": sort},
            "properties": [*properties, *(key for key, tag in foundry_words().properties.items() if tag in entry.tags)],
            "range": {"units": "ft", **thrown, **({} if is_ranged or not feet else {"reach": min(feet)})},
            "mastery": next((tag.removeprefix("mastery-") for tag in entry.tags if tag.startswith("mastery-")), ""),
        }
        is_built_on = use is not None and use.to_hit is not None and activities.rolls_its_own_dice(use)
        bonus = use.damage.flat - use.modifier if use and use.damage and is_built_on else 0
        parts = {
            "base": activities.written_dice(weapon.damage),
            "versatile": activities.written_dice(weapon.two_handed),
        }
        own["damage"] = {
            name: activities.damage_part(Dice(dice.groups[:1], bonus), weapon.damage_type or "")
            for name, dice in parts.items()
            if dice.groups
        }
        return own | ({"proficient": int(Tag.PROFICIENT in use.tags)} if use else {})


def _range(text: str) -> Json:
    if found := re.match(r"(\d{1,5}) ?(ft|mi)", text):
        return {"value": found[1], "units": found[2]}
    word = text.lower().partition(" ")[0].strip(",")
    return {"units": word} if word in ("self", "touch") else {"units": "spec", "special": inert(text)}
