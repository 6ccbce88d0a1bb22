"""Every built-in mechanic is sound, and works on a character."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from nimblebuilder.builds.build import ItemLine
from nimblebuilder.builds.play_state import Ongoing, PlayState
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.mechanics import PACK_ID, built_in_mechanics
from nimblebuilder.packs.loading.pack import checked_entry, pack_from
from nimblebuilder.packs.loading.syntax import references_in
from nimblebuilder.packs.loading.waking import with_mechanic
from nimblebuilder.rules import resolve
from nimblebuilder.rules.creatures import creatures_of
from tests.helpers import EDITIONS, LIBRARY, hero, pack_data
from tests.mechanics.books import library_with

MECHANICS = [*built_in_mechanics().by_id.values()]
PARTS = LIBRARY.packs[PACK_ID].entries
AT_ONCE = 60


def brought(mechanic):
    """An entry that has just what tells it. Its id is unlike the mechanic's, as a user's would be."""
    text = ". ".join(words.partition("|")[0] for words in mechanic.telltale)
    level = {"level": 1} if mechanic.kind == "spell" else {}
    data = {"id": f"x-{mechanic.id}", "kind": mechanic.kind.value, "name": mechanic.name, "description": text}
    return {**data, **level, "mechanics": mechanic.pin}


def rules_in(mechanic_or_part):
    return mechanic_or_part.source.get("rules", ()) if mechanic_or_part in PARTS else mechanic_or_part.rules or ()


def test_ids_and_pins_are_each_of_one_thing():
    counts = Counter([*(each.id for each in (*MECHANICS, *PARTS)), *(each.pin for each in MECHANICS)])
    assert len(MECHANICS) > 1500 and [name for name, count in counts.items() if count > 1] == []


def test_no_creature_has_an_id_that_a_books_own_block_would_be_given():
    assert [part.id for part in PARTS if part.block and not re.search(r"-20\d\d", part.id)] == []


def test_each_has_a_telltale_and_a_short_gist():
    def length(gist):
        return len(re.sub(r"\{.*?\}", "00", gist))

    assert [each.id for each in MECHANICS if not each.telltale or length(each.gist) > 90] == []


def test_each_makes_a_sound_entry():
    faults = {each.id: checked_entry(with_mechanic(brought(each), each))[1] for each in MECHANICS}
    assert {name: found for name, found in faults.items() if found} == {}


def test_each_effect_is_of_a_mechanic_that_starts_it():
    rules = [rule for each in (*MECHANICS, *PARTS) for rule in rules_in(each) if "action" in rule]
    built_in = {entry.id for pack in LIBRARY.packs.values() for entry in pack.entries}
    starters = {*built_in_mechanics().by_id, *(rule["action"].get("id") for rule in rules), *built_in}
    regains = [rule["regain"] for each in (*MECHANICS, *PARTS) for rule in rules_in(each) if "regain" in rule]
    by_a_rule = {regain["of"] for regain in regains if regain["what"] == "effect"}
    started = set()
    for each in MECHANICS:
        for effect in (part for part in PARTS if part.id in each.effects):
            assert effect.switch.started_by or effect.id in by_a_rule, effect.id
            assert {*effect.switch.started_by} <= starters, effect.id
            started.add(effect.id)
    assert started == {part.id for part in PARTS if part.kind == "effect"}


@pytest.mark.parametrize("variant", ["classic", "nimble"])
@pytest.mark.parametrize("edition", EDITIONS)
def test_each_works_out_with_its_effects_on(edition, variant):
    own = [each for each in MECHANICS if each.edition == edition and (each.rules or each.facts or "{" in each.gist)]
    library = library_with(*map(brought, own), edition=edition)
    plain = hero(f"--variant {variant} --edition {edition} --class Fighter:20 --equip Longsword", library)
    known = {*built_in_mechanics().by_id, *(tag.removeprefix("counts-as-") for each in MECHANICS for tag in each.tags)}
    for start in range(0, len(own), AT_ONCE):
        some = own[start : start + AT_ONCE]
        keys = {f"books:x-{each.id}": each.kind for each in some}
        on = [plain.entry(ref) for each in some for ref in each.effects]
        build = replace(
            plain.build,
            extras=tuple(key for key, kind in keys.items() if kind != "item"),
            items={**plain.build.items, **{key: ItemLine(1, 1) for key, kind in keys.items() if kind == "item"}},
            play=PlayState(
                active=tuple(Ongoing(effect.key, from_outside=True) for effect in on if not effect.switch.form)
            ),
        )
        character = resolve(build, library, played=True)
        character.work_out_all()
        for creature in creatures_of(character):
            creature.body.work_out_all()
        assert all(character.gist(talent.held) for talent in character.talents)
        assert [p.message for p in character.problems if re.search("formula|grants|not dice|no dice", p.message)] == []
        named = {ref for entry in (*map(character.entry, keys), *on) for ref in references_in(entry)}
        assert {ref for ref in named if not character.entry(ref)} - known == set()


@pytest.mark.parametrize("name", ["psionic-strike", "banishing-arrow", "summon-beast-2024"])
def test_a_users_copy_of_our_rules_passes_the_checks(name):
    mechanic = built_in_mechanics().by_id[name]
    copy = with_mechanic(brought(mechanic), mechanic)
    pack = pack_from(pack_data(copy, requires=[f"srd-{mechanic.edition}"]), Path("ours.json"))
    assert review(pack, LIBRARY) == []
