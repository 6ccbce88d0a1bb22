"""Whatever a reader is given, it answers with a result or a message. HYPOTHESIS_PROFILE=fuzz searches for longer."""

import copy
import json
import random
import re
from contextlib import suppress
from functools import cache
from html import escape
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from nimblebuilder import editing
from nimblebuilder.advice.fill import fill as choose_for_me
from nimblebuilder.builds.store import build_from, read_builds, write_build
from nimblebuilder.cli.report import as_json
from nimblebuilder.cli.shared import blank_character
from nimblebuilder.editing.homebrew import with_homebrew
from nimblebuilder.editing.opening import open_build
from nimblebuilder.exchange.beyond.snippets import line_from
from nimblebuilder.exchange.character_import import update_from
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.exchange.registry import from_json
from nimblebuilder.files import InputError, parse_json
from nimblebuilder.gm import acting
from nimblebuilder.gm.bestiary import Bestiary
from nimblebuilder.gm.encounter import fight_of, read_encounter, with_foes
from nimblebuilder.gm.fight import Fight, begin, next_turn
from nimblebuilder.notation.dice import DiceError, parse_dice
from nimblebuilder.notation.formula import FormulaError, parse
from nimblebuilder.notation.reading import read_out
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.loading.pack import checked_entry, pack_from
from nimblebuilder.play.dice.primary import primary_odds
from nimblebuilder.play.session import PlaySession, RefusedError
from nimblebuilder.play.steps import play_step, turn_steps
from nimblebuilder.play.turn import Turn
from nimblebuilder.play.using import UseOptions, usable, use_it
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.pdf import render
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.exchange import brew, importing, monsters, typed
from tests.exchange.actors import as_actor, imported, tinkerer, wren
from tests.exchange.beyond import pdf, tamsin, tamsin_boxes
from tests.exchange.other_tools import aurora, from_file, roll20
from tests.gm.table import Table, fighter
from tests.helpers import EXAMPLES, LIBRARY, changed, filled, pack_data
from tests.sheet.reading import page_texts

FILE = Path("fuzzed.json")
ODD = [
    None,
    True,
    False,
    0,
    1,
    -1,
    2,
    20,
    99,
    200,
    10**9,
    0.5,
    "",
    " ",
    "0",
    "-3",
    "1/0",
    "level",
    "hp",
    "{hp}",
    "{",
    "1d6",
]
ODD += [
    "100d100",
    "self",
    "$id",
    "own:x",
    "a+b",
    "<b>&",
    "Ж\n\x00",
    "x" * 300,
    [],
    {},
    [[]],
    [""],
    [0],
    {"1": 1},
    {"": {}},
]


def places(value, path=()):
    yield path, value
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield from places(child, (*path, key))


def damaged(data, seed):
    """A few values are dropped, made odd, or swapped for others, mostly of the same type so that the schema passes."""
    rng, data = random.Random(seed), copy.deepcopy(data)
    for _ in range(rng.randint(1, 4)):
        found = list(places(data))[1:]
        (*path, key), old = rng.choice(found)
        holder = data
        for step in path:
            holder = holder[step]
        pool = rng.choice([ODD, [value for _, value in found]])
        alike = [value for value in pool if type(value) is type(old)]
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(rng.choice(alike if alike and rng.random() < 0.8 else pool))
    return data


def play(character):
    """All that the commands do with a character that has opened."""
    json.dumps(as_json(Snapshot(character), character.problems))
    as_text(compose(Snapshot(character)), markdown=True)
    with suppress(InputError):
        turn_steps(character, [use.name for use in character.uses[:4]] + ["move", "end"])
    table = PlaySession.of(character, Turn())
    for use in usable(character)[:6]:
        with suppress(RefusedError):
            table = use_it(table, use, lambda sides: (sides + 1) // 2, UseOptions(overrule=True))
    for step in ("damage:9", "hit-die:1", "damage:999", *(f"rest:{rest.id}" for rest in character.variant.play.rests)):
        with suppress(RefusedError):
            table = play_step(table, step, lambda sides: (sides + 1) // 2)
    with suppress(InputError):  # a damaged portrait
        assert len(page_texts(render([character]).data)) == 1 or character.build.sheet.reference


def restated(pack_id, *ids):
    """Some built-in entries as homebrew that replaces them."""
    pack = LIBRARY.packs[pack_id]
    entries = [
        {**e.source, "id": f"our-{e.id}", "replaces": e.key} for e in pack.entries if e.id in ids or e.kind in ids
    ]
    return pack_data(*entries, requires=[pack_id])


@cache
def packs():
    examples = [json.loads(path.read_bytes()) for path in sorted((EXAMPLES / "packs").iterdir())]
    built_in = [("fifth-edition", "variant", "progression"), ("nimble", "module", "ruling", "variant")]
    built_in += [("six-seconds", "module", "variant"), ("rules-light", "variant", "module")]
    return [*examples, *(restated(*names) for names in built_in), restated("srd-2024", "wizard", "sage", "dagger")]


@cache
def characters():
    ours = [json.loads(path.read_bytes()) for path in sorted(EXAMPLES.glob("*.json"))]
    return [
        *ours,
        imported(tinkerer()).character.build.as_json(),
        json.loads(Path(__file__).with_name("formats").joinpath("character-1.json").read_bytes()),
    ]


SEEDS = st.integers(0, 2**32)


@given(st.sampled_from(monsters.AS_JSON), SEEDS)
def test_monsters(tool, seed):
    with suppress(InputError):
        library = LIBRARY.with_packs([pack_from(importing.imported(damaged(tool(), seed)).draft.as_one(), FILE)])
        bestiary = Bestiary(resolve(filled("Fighter", 3, variant="nimble").build, library))
        for creature in (each for each in bestiary.rules.catalog.of_kind("creature") if each.pack == "books"):
            fight = begin(with_foes(Fight(), [creature], bestiary, lambda sides: sides), lambda sides: sides)
            for use in acting.uses_of(fight.foes[0]):
                with suppress(RefusedError):
                    acting.act(fight, fight.foes[0].key, use, lambda sides: 1)


@given(SEEDS)
def test_encounters(seed):
    sound = json.loads((Path(__file__).parent / "formats" / "encounter-1.json").read_bytes())
    FILE.write_text(json.dumps(damaged(sound, seed)), encoding="utf-8")
    with suppress(InputError):
        table = Table([fighter()])
        next_turn(fight_of(read_encounter(FILE), table.heroes, table.bestiary, FILE), table.roller)


@given(st.integers(0, 99), SEEDS)
def test_packs(which, seed):
    try:
        pack = pack_from(damaged(packs()[which % len(packs())], seed), FILE)
    except InputError:
        return
    library, rng = LIBRARY.with_packs([pack]), random.Random(seed)
    review(pack, library)
    games = library.games_of(pack.id)
    variants = [variant for variant in library.variants.values() if library.game_of(variant) in games]
    with suppress(InputError):
        variant = rng.choice([v for v in variants if v.pack == pack.id] or variants or [library.variant()])
        character = blank_character(library, variant.id, *library.editions_of(pack.id)[:1])
        classes = character.catalog.of_kind("class")
        klass = rng.choice([entry for entry in classes if entry.pack == pack.id] or classes or [character.variant])
        build = changed(character.build, "levels", [{"class": klass.key}] * rng.randint(1, 5))
        play(resolve(choose_for_me(resolve(build, library), rng), library))


@given(st.integers(0, 99), SEEDS)
def test_characters(which, seed):
    try:
        build = build_from(damaged(characters()[which % len(characters())], seed), FILE)
        character = open_build(build, LIBRARY, FILE).character
    except InputError as error:
        assert FILE.name in str(error)
        return
    play(character)
    if build.levels:
        choose_for_me(resolve(editing.set_level(character, 3), character.library), random.Random(seed))


@given(st.integers(0, 99), SEEDS)
def test_actors(which, seed):
    actors = [wren(), tinkerer(), as_actor(filled("Warlock", 5, "2024"))]
    try:
        character = imported(damaged(actors[which % len(actors)], seed), "nimble").character
    except InputError as error:
        assert "actor.json" in str(error)
        return
    keeps_and_plays(character)


def keeps_and_plays(character):
    write_build(build := with_homebrew(character), FILE)
    assert read_builds(FILE) == [build_from(build.as_json(), FILE)]
    play(character)


def imports_or_is_refused(data):
    try:
        result = from_file(data, "foreign.file")
    except InputError as error:
        assert "foreign.file" in str(error)
        return
    assert all(
        a.stat not in result.character.numbers or result.character.stats.get(a.stat) == a.stated
        for a in result.report.adjusted
    )
    keeps_and_plays(result.character)


@given(st.booleans(), SEEDS)
def test_beyond_and_roll20(is_beyond, seed):
    imports_or_is_refused(json.dumps(damaged(tamsin() if is_beyond else roll20(), seed)))


@given(SEEDS)
def test_beyond_sheets(seed):
    imports_or_is_refused(pdf({name: str(text) for name, text in damaged(tamsin_boxes(), seed).items()}))


@given(st.booleans(), SEEDS)
def test_official_sheets(is_newer, seed):
    boxes = damaged(typed.sheet_2024() if is_newer else typed.sheet_2014(), seed)
    imports_or_is_refused(pdf({name: str(text) for name, text in boxes.items()}))


def damaged_xml(text, seed):
    """Its attributes and texts are damaged, and it stays well-formed."""
    plain = text.rpartition("?>")[2].replace("<![CDATA[", "").replace("]]>", "")
    parts = re.split(r'((?<==")[^"]*(?=")|(?<=>)[^<>]*[^<>\s][^<>]*(?=<))', plain)
    values = damaged(dict(enumerate(parts[1::2])), seed)
    parts[1::2] = [escape(str(values.get(number, ""))) for number in range(len(parts) // 2)]
    return "".join(parts)


@given(SEEDS)
def test_aurora_characters(seed):
    imports_or_is_refused(damaged_xml(aurora(), seed))


@given(st.booleans(), SEEDS)
def test_fight_club_characters(is_summary, seed):
    imports_or_is_refused(damaged_xml(typed.game_master() if is_summary else typed.fight_club(), seed))


@given(SEEDS)
def test_compendiums(seed):
    """Whatever is kept of it is a sound pack."""
    try:
        result = importing.imported(damaged_xml(typed.COMPENDIUM, seed), name="tide.xml")
    except InputError as error:
        assert "tide.xml" in str(error)
        return
    importing.library_with(result)


@given(SEEDS)
def test_books_of_markdown(seed):
    """Lines are lost, repeated, cut short and moved. Whatever is kept is a sound pack."""
    rng, lines = random.Random(seed), (brew.RACES + brew.fenwitch() + brew.MONK + brew.MONSTER).splitlines()
    for _ in range(rng.randint(1, 30)):
        line = lines.pop(rng.randrange(len(lines)))
        for _ in range(rng.randrange(3)):
            lines.insert(rng.randrange(len(lines)), line[: rng.choice([999, rng.randrange(30)])])
    try:
        result = importing.imported("\n".join(lines), name="fen.md")
    except InputError as error:
        assert "fen.md" in str(error)
        return
    assert not [str(each) for each in pack_from(result.draft.as_one(), Path("fen.json")).findings]


@given(SEEDS)
def test_updates(seed):
    """Whatever the fresh export holds, a second update from it changes nothing more."""
    data, hero = damaged(wren(), seed), imported(wren(), "nimble").character
    with suppress(InputError):
        once = update_from(from_json(data, "new.json"), hero, "new.json").merged()
        again = update_from(from_json(data, "new.json"), once, "new.json")
        assert again.clashes == [] and again.merged().build == once.build


@given(
    st.lists(
        st.sampled_from([*"()+-*/,#@:12", "classlevel", "modifier:wis", "savedc:", "min:1", "roundup", "scalevalue"])
    )
)
def test_beyond_templates(parts):
    line = line_from("{{" + "".join(parts) + "}}", {"classlevel": "level", "scalevalue": "1d6"})
    assert not checked_entry({"id": "a", "kind": "talent", "name": "A", "summary": line})[1]


def pieces(*words):
    return st.lists(st.sampled_from(words) | st.text(max_size=2), max_size=14).map("".join)


@given(
    st.binary(max_size=40) | pieces(*'{}[]":,\\', "\\ud800", "1e999", "NaN", '"format"', "1", "\ufeff").map(str.encode)
)
def test_bytes(data):
    try:
        build_from(parse_json(data, FILE), FILE)
    except InputError as error:
        assert error.file == FILE.name


WORDS = [
    "level",
    "hp",
    "dex",
    "999999999",
    "0",
    "1.5",
    "min(",
    "step(",
    "ceil(",
    "has('",
    "picks('",
    "')",
    ")",
    "(",
    ", ",
]


@given(pieces(*WORDS, *"+-*/%<{}", "//", "**", " if ", " else ", " and ", "not ", "=="))
def test_formulas(text):
    character = resolve(filled("Fighter", 1).build, LIBRARY)
    assert isinstance(read_out(text, lambda _: None), str) and isinstance(character.text(text), str)
    with suppress(FormulaError):
        parse(text).terms()
    assert abs(character.work_out(text)) <= 10**9


@given(
    pieces("d", "D", "+", "-", "−", " ", "0", "1", "2", "6", "20", "100", "999999", "1d6", "2d8"), st.integers(-11, 11)
)
def test_dice(text, stacks):
    with suppress(DiceError):
        dice = parse_dice(text)
        assert parse_dice(str(dice)) == dice or (not dice.groups and dice.flat < 0)
        odds = primary_odds(dice, stacks, {})
        assert 0 <= odds.miss <= 1 and 0 <= odds.crit <= 1


@given(pieces("<", ">", "<p>", "</", "<![", "<!", "<?", "&", "&#", "@UUID[", "[[/", "]", "]]", "{", "}", "script", "="))
def test_markup(html):
    text = plain_text(html)
    assert text == text.strip() == text.encode().decode()
