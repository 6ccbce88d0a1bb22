"""Fight Club's compendiums. One book's files name each other's spells and classes, so all are converted together."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from nimblebuilder.booktext.collecting import add_feat, add_item, add_spell
from nimblebuilder.booktext.feats import feat_entry
from nimblebuilder.booktext.items import ItemText, based_on, plain_gear
from nimblebuilder.booktext.spells import SpellText
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.ids import id_from
from nimblebuilder.entries.names import bare, gist, words_in
from nimblebuilder.entries.namesakes import add_by_name
from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.exchange.fightclub import origins, things
from nimblebuilder.exchange.fightclub.classes import ClassConverter
from nimblebuilder.exchange.fightclub.listing import Listing
from nimblebuilder.exchange.fightclub.monsters import add_monster
from nimblebuilder.exchange.fightclub.words import fight_club_words, option_in, row_of
from nimblebuilder.exchange.foreign.xml import parse_xml, root_of, text_at
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import Kind, Tag


class CompendiumReader(ContentReader):
    """Reads XML whose root is `compendium`."""

    def __init__(self, batch: ImportBatch) -> None:
        super().__init__(batch)
        self._listings: defaultdict[str, list[Listing]] = defaultdict(list)
        self._lists: defaultdict[str, list[str]] = defaultdict(list)  # the classes that have each spell, by its name

    def recognizes(self, file: ContentFile) -> bool:
        return root_of(file.text) == "compendium"

    def read(self, file: ContentFile) -> None:
        for number, node in enumerate(parse_xml(file.text, file.source.name), 1):
            listing = Listing(node, file.source.name, file.book)
            if node.tag in fight_club_words().left_out:
                self.batch.left_out.append(fight_club_words().left_out[node.tag])
            elif not listing.name:
                self.batch.faults.append(str(InputError("has no name", listing.file, f"{node.tag} {number}")))
            elif listing.is_newer and not self.batch.known.is_newer:
                self.batch.other_edition.append(listing.name)
            else:
                self._listings[node.tag].append(listing)

    def finish(self, progress: Callable[[float], object]) -> None:
        classes = ClassConverter(self._listings["class"], self.batch)
        for spell in self._listings["spell"]:
            named = [name.strip() for name in text_at(spell.node, "classes").split(",")]
            self._lists[gist(spell.name)] += [id_from(name) for name in named if classes.is_class(name)]
            if ours := self.batch.known.find(spell.name, Kind.SPELL):
                classes.put_on_lists(ours, named)
        converters: dict[str, Callable[[Listing], None]] = {
            "spell": self._spell,
            "item": self._item,
            "feat": self._feat,
            "race": lambda race: origins.add_ancestry(race, self.batch),
            "background": lambda background: origins.add_background(background, self.batch),
            "class": classes.convert,
            "monster": lambda monster: add_monster(monster, self.batch),
        }
        wanted = [listing for tag in converters for listing in classes.whole_first(self._listings[tag])]
        for done, listing in enumerate(wanted):
            progress(done / len(wanted))
            try:
                converters[listing.node.tag](listing)
            except InputError as error:
                self.batch.faults.append(str(InputError(error.message, listing.file, listing.name[:80])))
        unknown = (tag for tag, listings in self._listings.items() if listings and tag not in converters)
        self.batch.left_out += [f"<{tag[:40]}>" for tag in unknown]

    def _spell(self, spell: Listing) -> None:
        node = spell.node
        if node.find("level") is None:
            return  # it only puts a spell on more lists
        if not re.fullmatch("[0-9]", level := text_at(node, "level")):
            raise InputError("is left out, as its level is not one from 0 to 9")
        school = row_of(fight_club_words().schools, text_at(node, "school")) or text_at(node, "school")
        time, reach, components, duration = (text_at(node, tag) for tag in ("time", "range", "components", "duration"))
        lists = [*dict.fromkeys(self._lists[gist(spell.name)])]
        text = SpellText(spell.name, int(level), school, time, reach, components, duration, spell.text, lists)
        add_spell(replace(text, ritual=things.is_on(text_at(node, "ritual"))), spell.book, self.batch)

    def _item(self, item: Listing) -> None:
        node, sort = item.node, things.sort_of(item.node)
        if sort == "money":
            return
        text = ItemText(item.name, item.text, things.rarity_of(node), weight=things.weight_of(node))
        text.weapon, text.armor = things.weapon_in(node), things.armor_in(node)
        text.attunement, text.price = things.needs_attunement(node), things.price_of(node)
        unread: list[str] = []
        text.rules = [*things.modifiers_of(node, unread, is_weapon=bool(text.weapon))]
        is_marked = things.is_on(text_at(node, "magic")) or sort in fight_club_words().magic_types
        is_marked = is_marked or bool(re.search("(?i)minor|major|artifact", text_at(node, "detail")))
        text.magic = is_marked or bool(text.rarity or text.attunement or text.rules)
        if base := self._base_of(text):
            if self._is_ours(text, base):
                return self.batch.duplicates.append(item.name)
            text = based_on(text, base)
        return add_item(text, item.book, self.batch, unread)

    def _base_of(self, item: ItemText) -> Entry | None:
        """The plain weapon or armor that its name has in it."""
        gear = plain_gear(self.batch.known) if item.weapon or item.armor else []
        named = [base for base in gear if words_in(base.name) <= words_in(f"{item.name} armor")]
        fitting = (base for base in named if bool(base.gear.weapon) == bool(item.weapon))
        return max(fitting, key=lambda base: len(base.name), default=None)

    def _is_ours(self, item: ItemText, base: Entry) -> bool:
        """A compendium has each magic weapon or armor once for every base, where we have one that asks for it."""
        sort = Tag.WEAPON if item.weapon else base.gear.slot
        names = (re.sub(re.escape(bare(base.name)), word, item.name, flags=re.I) for word in ("", sort, "sword"))
        plus = re.fullmatch(r"(?:\+(\d) .*|.*?,? \+(\d))", item.name)
        if plus and words_in(item.name) - words_in(base.name) <= {plus[1] or plus[2], "armor"}:
            return bool(self.batch.known.catalog.get(f"{sort}-{plus[1] or plus[2]}"))
        return any((ours := self.batch.known.find(name, Kind.ITEM)) and Tag.MAGIC in ours.tags for name in names)

    def _feat(self, listing: Listing) -> None:
        """A feat, or an option such as "Invocation: Eyes of Night"."""
        tag, name = option_in(listing.name)
        feat = feat_entry(name, "", text_at(listing.node, "prerequisite"), listing.text, self.batch)
        origins.add_stated(feat, listing.node, self.batch)
        if not tag:
            return add_feat(feat, listing.book, self.batch)
        if self.batch.known.tagged(name, tag):
            return self.batch.duplicates.append(name)
        feat.entry.tags = [*(other for other in feat.entry.tags if other != Tag.FEAT), tag]
        add_by_name(f"{name} {tag}", feat.entry, feat.unread, listing.book, self.batch)
        return None
