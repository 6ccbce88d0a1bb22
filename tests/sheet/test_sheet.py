import base64
import io
import re

import pytest
from PIL import Image

from nimblebuilder.builds.store import read_builds
from nimblebuilder.files import InputError
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.layout.pages import Options
from nimblebuilder.sheet.layout.portrait import read_portrait, stored_portrait
from nimblebuilder.sheet.output.pdf import render
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import CLASSES, EDITIONS, FIFTH, after, changed, entry, filled, hero, with_pack
from tests.sheet.reading import assert_sound, pages, printed_uses, runs, squeezed, text_of

GAMES = [("rules-light", "2014"), *((variant, edition) for variant in FIFTH for edition in EDITIONS)]


def page_of(character, **options):
    [page] = pages(render([character], Options(**options)).data)
    return page


def edited(character, *path_and_value):
    return after(character, changed(character.build, *path_and_value))


@pytest.mark.parametrize(("variant", "edition"), GAMES)
@pytest.mark.parametrize("klass", CLASSES)
def test_every_character_is_one_sound_and_complete_page(klass, variant, edition):
    for level, paper in ((1, "letter"), (5, "a4"), (11, "letter"), (20, "a4"), (20, "letter")):
        character = filled(klass, level, edition, variant)
        export = render([character], Options(paper))
        [page] = pages(export.data)
        assert [round(side) for side in page.get_size()] == {"letter": [612, 792], "a4": [595, 842]}[paper]
        assert_sound(page)
        text = squeezed(text_of(page))
        things = [
            *printed_uses(character),
            *character.resources,
            *(t for t in character.talents if not t.folded),
            *(i.entry for i in character.items),
        ]
        assert [thing.name for thing in things if squeezed(thing.name) not in text] == []
        assert not any("no room" in warning or "font" in warning for warning in export.warnings)
        assert not re.search(r"[{}]", text)


@pytest.mark.parametrize(
    ("variant", "present", "absent"),
    [
        (
            "nimble",
            ["ACTION POINTS", "BLOCK", "Interpose", "CRIT ON", "7.6/5.4/5.0", "1 AP"],
            ["TO HIT", "SECONDS"],
        ),
        ("six-seconds", ["SECONDS", "ATTACKS A TURN", "Brace", "10 ft", "3 s", "+6"], ["BLOCK\r", " AP"]),
        ("classic", ["TO HIT", "Bonus", "DEATH SAVES", "+6"], [" AP", "SECONDS"]),
    ],
)
def test_each_variant_has_its_own_page(variant, present, absent):
    text = text_of(page_of(hero(f"--variant {variant} --class Fighter:5 --abilities str=16 --equip Battleaxe")))
    assert [word for word in present if word not in text] == [word for word in absent if word in text] == []
    assert "Wizards of the Coast" in text


def test_the_page_follows_the_modules():
    text = text_of(page_of(hero("--variant six-seconds --module nimble-attacks=on --module six-seconds-exertion=off")))
    assert "Monster armor" in text and "SECONDS" in text
    assert "Brace" not in text


def test_the_rules_light_page():
    druid = hero(
        "--variant rules-light --ancestry Dwarf --background Acolyte "
        "--class Druid --abilities str=-1,dex=1,arc=2,cha=0 --pick Fog"
    )
    text = text_of(page_of(druid))
    assert all(words in text for words in ("Arcana +2 +3 +4", "8–14", "CASTS PER REST", "SCARS", "DRAW YOURSELF"))


def test_a_low_level_gets_larger_type():
    def usual_size(level):
        sizes = sorted(run.size for run in runs(page_of(filled("Wizard", level))))
        return sizes[len(sizes) // 2]

    assert usual_size(1) >= usual_size(20) + 1


def test_boxes_are_form_fields():
    data = render([hero("--variant classic --class Paladin:5 --abilities cha=14")]).data
    labels = [label.decode() for label in re.findall(rb"/TU \((.*?)\)", data)]
    for name, count in (
        ("Hit dice d10", 5),
        ("Level 1 slots", 4),
        ("Level 2 slots", 2),
        ("Divine Sense", 3),
        ("Lay on Hands", 1),
        ("Hit points", 1),
    ):
        assert sum(label.startswith(name) for label in labels) == count
    assert len(set(re.findall(rb"/T \((.*?)\)", data))) == len(labels)
    assert data.count(b"/FontFile2") == 3


@pytest.mark.parametrize(
    "name",
    [
        '<b>Al & "Bo"',
        "Łucja Őry Nguyễn",
        "Ἀθηνᾶ Жуковский",
        "W" * 200,
        "Ab cd " * 33 + "ef",
        "{hp} \\n (a)",
        "Ann\u2011Marie ★⚔",
        "龍之介 さくら 张伟",
        "雨" * 150,
    ],
)
def test_names_print_as_typed(name):
    export = render([edited(filled("Cleric", 20, variant="nimble"), "name", name)])
    [page] = pages(export.data)
    assert squeezed(name) in squeezed(text_of(page))
    assert not any("font" in warning for warning in export.warnings)
    assert_sound(page)


def test_a_missing_glyph_gives_a_warning():
    assert render([hero("--name ᚠ")]).warnings == [
        "The sheet's fonts have no ᚠ, so a question mark is printed instead."
    ]


def hoarder(count, words):
    talents = [
        entry(
            f"gift-{n}",
            "talent",
            summary=f"Gift number {n} " + "does a thing " * words,
            gist=f"Gift number {n} does a thing, now and then, if asked",
        )
        for n in range(count)
    ]
    return hero(
        "--class Fighter --equip Hoard",
        with_pack(entry("hoard", "item", {"grant": [t["id"] for t in talents]}), *talents),
    )


def test_a_crowded_page_shortens_to_names_but_not_what_is_pinned():
    character = hoarder(120, 12)
    export = render([character])
    victim = int(re.search(r"Gift (\d+)", export.warnings[0])[1])
    text = squeezed(text_of(pages(export.data)[0]))
    assert f"Giftnumber{victim}does" not in text
    assert all(f"Gift{n}" in text for n in range(120))
    assert f"Giftnumber{victim}does" in squeezed(
        text_of(page_of(edited(character, "sheet", "pinned", [f"ours:gift-{victim}"])))
    )


def test_what_cannot_fit_is_named_on_the_page_and_in_the_app():
    export = render([hoarder(1900, 1)])
    [page] = pages(export.data)
    assert_sound(page)
    assert "No room for:" in text_of(page)
    assert export.warnings[0].startswith("The page has no room for:")


def test_hidden_entries_are_not_printed():
    character = edited(
        hero("--class Fighter --equip Torch"), "sheet", "hidden", ["srd-2014:second-wind", "srd-2014:torch"]
    )
    assert not re.search("Second Wind|Torch", text_of(page_of(character)))


def test_overrides_are_marked():
    text = text_of(page_of(edited(hero(""), "overrides", {"ac": 23})))
    assert "23*" in text and "* Set by hand." in text


@pytest.mark.parametrize("variant", ["rules-light", *FIFTH])
def test_a_blank_sheet(variant):
    page = page_of(filled("Wizard", 5, variant=variant), blank=True)
    assert_sound(page)
    assert "HIT POINTS" in text_of(page)
    assert not re.search(r"Wizard\b|Test|Unfinished|\+0|Perception\s+10", text_of(page))


def test_reference_pages_and_several_characters(tmp_path):
    party = [filled("Wizard", 20), filled("Rogue", 1, variant="rules-light")]
    (tmp_path / "party.pdf").write_bytes(data := render(party).data)
    assert len(pages(data)) == 2
    assert read_builds(tmp_path / "party.pdf") == [character.build for character in party]
    _, *more = pages(render(party[:1], Options(reference=True)).data)
    for page in more:
        assert_sound(page)
    text = squeezed("".join(map(text_of, more)))
    assert all(squeezed(party[0].description(use.entry))[:25] in text for use in party[0].unprepared)


def test_ink_saving_has_no_color_and_less_ink():
    color, plain = (
        page_of(filled("Cleric", 11, variant="nimble"), style=style).render(scale=0.5).to_pil().convert("RGB")
        for style in ("color", "ink-saving")
    )
    assert max(max(pixel) - min(pixel) for _, pixel in color.getcolors(10**6)) > 40
    assert max(max(pixel) - min(pixel) for _, pixel in plain.getcolors(10**6)) == 0
    assert sum(plain.convert("L").tobytes()) > sum(color.convert("L").tobytes())


def test_portraits(tmp_path):
    Image.new("RGB", (900, 300), "red").save(tmp_path / "face.png")
    page = page_of(edited(filled("Druid", 20), "portrait", read_portrait(tmp_path / "face.png")))
    assert_sound(page)
    red, green, _ = page.render().to_pil().convert("RGB").getpixel((540, 70))
    assert red > 240 and green < 20
    (tmp_path / "bad.png").write_bytes(b"not a picture")
    Image.new("1", (8000, 8000)).save(tmp_path / "huge.png")
    for name, message in (("bad.png", "not a picture"), ("huge.png", "million pixels")):
        with pytest.raises(InputError, match=f"{name}.*{message}"):
            read_portrait(tmp_path / name)
    with pytest.raises(InputError, match="portrait: the picture is damaged"):
        render([edited(hero(""), "portrait", base64.b64encode(b"junk").decode())])


def test_text_and_markdown_hold_the_same_content():
    character = edited(filled("Cleric", 5, variant="nimble"), "name", "*Al* <b> [x](y)")
    text, markdown = (as_text(compose(Snapshot(character)), flag) for flag in (False, True))
    assert text.startswith("*Al* <b> [x](y)\n")
    assert markdown.startswith("# \\*Al\\* \\<b\\> \\[x\\](y)\n")
    for use in character.spells:
        assert use.summary in text and use.summary in markdown.replace("\\", "")


def test_a_portrait_in_16_bit_grey_keeps_its_shade(tmp_path):
    Image.new("I;16", (3000, 3000), 0x4040).save(tmp_path / "grey.png")
    stored = Image.open(io.BytesIO(stored_portrait(read_portrait(tmp_path / "grey.png"))))
    assert stored.getpixel((200, 250)) == (0x40, 0x40, 0x40)
