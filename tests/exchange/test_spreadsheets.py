"""Spreadsheets as people save them, and importing again."""

import io
import json
from pathlib import Path

import openpyxl
import pytest

from nimblebuilder.cli import main
from nimblebuilder.exchange.foreign.markup import plain_text
from nimblebuilder.files import digest
from tests.exchange.books import OLD_SPELL
from tests.helpers import entry, pack_data

SPARK = "Name,Level,Classes,Text\r\nTinker’s Spark,1,Wizard,The target takes 1d6 fire damage.\r\n"
HOOK = "Name,Type,Weight,Damage,Damage type\nBoat Hook,Simple melee weapon,4,{},piercing\n"
ZAP = "Name,Level,Classes,Text,Book\nZap,{},Wizard,The target takes {}d6 fire damage.,{}\n"


@pytest.fixture
def bring(capsys):
    def run(*contents, name="sheet.csv", status=0):
        paths = [Path(f"{number or ''}{name}") for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        assert main(["import-pack", *map(str, paths), "-o", "pack.json", "--format", "json"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def entries():
    return json.loads(Path("pack.json").read_bytes())["entries"]


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "mac_roman"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_excels_encodings(bring, encoding, delimiter):
    assert bring(SPARK.replace(",", delimiter).encode(encoding), name="a.txt")["converted"] == ["Tinker’s Spark"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_every_reader_of_typed_text_takes_them(bring, capsys, encoding):
    assert "Salt’s Lance" in str(bring(OLD_SPELL.replace("Salt", "Salt’s").encode(encoding), name="a.md"))
    feat = '<elements><element name="Zoë’s Luck" type="Feat" id="ID_A" source="Ours"/></elements>'
    assert bring(feat.encode(encoding), name="a.xml")["converted"] == ["Zoë’s Luck"]
    Path("ours.json").write_bytes(
        json.dumps(pack_data(entry("café", "item") | {"id": "a"}), ensure_ascii=False).encode(encoding)
    )
    Path("a.json").write_bytes(
        '{"format": 8, "variant": "nimble", "name": "Zoë", "items": {"ours:a": {"quantity": 1}}}'.encode(encoding)
    )
    assert main(["show", "a.json", "--pack", "ours.json", "--format", "json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert (shown["name"], shown["items"][0]["name"]) == ("Zoë", "Café")


def test_a_workbook_with_a_sheet_for_each_sort(bring):
    spells = [
        ["Our spells"],
        [],
        ["Name", "Level", "Classes", "Ritual"],
        ["Drip", 0, "Druid", False],
        ["Tide", 2.0, "Druid", True],
    ]
    report = bring(
        workbook(Spells=spells, Gear=[["Name", "Weight", "Price"], ["Cork", 0.5, 2]], Notes=[["hello"]]), name="a.xlsx"
    )
    drip, tide, cork = entries()
    assert (drip["level"], drip.get("ritual"), tide["level"], tide["ritual"]) == (0, None, 2, True)
    assert (cork["weight"], cork["price"]) == (0.5, "2 gp")
    assert 'sheet "Notes": has no "Name" column' in report["problems"][0]


def test_a_workbook_that_cannot_be_read_is_explained(bring):
    assert "a.xlsx: is a workbook that cannot be read" in bring(workbook(A=[["Name"]])[:900], name="a.xlsx", status=2)
    assert "Save it as .xlsx or CSV" in bring(b"\xd0\xcf\x11\xe0\xa1\xb1", name="a.xls", status=2)


def test_only_a_word_for_yes_is_yes(bring):
    cells = {"Aa": "N/A", "Bb": "-", "Cc": "FALSCH", "Dd": "TRUE", "Ee": "x"}
    report = bring(
        "Name,Level,Classes,Ritual\n" + "".join(f"{name},1.0,Druid,{cell}\n" for name, cell in cells.items())
    )
    assert {each["name"]: each.get("ritual") for each in entries()} == {"Aa": None, "Bb": None, "Dd": True, "Ee": True}
    assert report["problems"] == ['sheet.csv: row 4: Cc is left out, as the ritual "FALSCH" should be Yes or No']


@pytest.mark.parametrize("last", ["Brass", '"Brass, old"'])
def test_a_quote_that_is_left_open_is_named_by_its_line(bring, last):
    assert "line 3: a cell opens with a quotation mark" in bring(
        f'Name,Text\nA,a\nB,"A pole\nC,Hemp\nD,{last}\n', status=2
    )


def test_closed_quotes_may_hold_lines_and_have_spaces_after_them(bring):
    bring('Name,Text,Type\nPerch,"Long.\nThin." ,Gear\nPin,A 2" pin.,Gear')
    assert [each["description"] for each in entries()] == ["Long.\nThin.", 'A 2" pin.']


def test_what_is_not_read_is_named(bring):
    assert '"Lvl" and "Effect" cannot be read' in bring("Name,Lvl,Effect\nZap,3,Fire.\n", status=2)
    report = bring("Name,Casting time,Text,Page\nZap,1 action,Fire.,12\n")
    assert '"Page" cannot be read' in report["problems"][0] and "1 action" in report["reasons"][0]["text"][0]


def test_importing_again_updates_what_was_not_edited(bring):
    bring(HOOK.format("1d6"))
    assert bring(HOOK.format("1d10"), name="renamed.csv")["edited"] == []
    assert [each["weapon"]["damage"] for each in entries()] == ["1d10"]
    Path("pack.json").write_text(Path("pack.json").read_text().replace('"weight": 4', '"weight": 5'))
    assert bring(HOOK.format("1d12"), name="renamed.csv")["edited"] == ["Boat Hook"]


def test_a_stamp_that_was_taken_of_a_fractional_weight_still_counts(bring):
    bring(HOOK.format("1d6"))
    pack = json.loads(Path("pack.json").read_bytes())
    [hook] = pack["entries"]
    del hook["x-imported"]
    hook["x-imported"] = digest(json.dumps(hook | {"weight": 4.0}, sort_keys=True).encode())[:10]
    Path("pack.json").write_text(json.dumps(pack))
    assert bring(HOOK.format("1d10"))["edited"] == []


@pytest.mark.parametrize("together", [True, False])
def test_two_books_may_each_have_a_spell_of_one_name(bring, together):
    first, second = ZAP.format(1, 1, "Book A"), ZAP.format(1, 9, "Book B")
    for files in [(first, second)] if together else [(first,), (second,)]:
        bring(*files)
    ids = [each["id"] for each in entries()]
    bring(ZAP.format(2, 8, "Book B"), first)
    assert [(each["book"], each["damage"]) for each in entries()] == [("Book A", "1d6"), ("Book B", "8d6")]
    assert [each["id"] for each in entries()] == ids


def test_one_name_twice_in_a_file_is_two_things_unless_they_are_the_same(bring):
    bring("Name,Text\nCharm,Lucky.\nCharm,Unlucky.\nCharm,Lucky.\n")
    assert [each["description"] for each in entries()] == ["Lucky.", "Unlucky."]


def test_markup_that_never_closes_is_text():
    assert plain_text('<p title="a > b">1 < 2</p><!-- gone --><a <a <b>end') == "1 < 2\n<a <a end"


def test_a_misspelt_class_is_reported_and_a_material_is_kept(bring):
    report = bring('Name,Level,Classes,Components,Text\nSteep,1,"Wizzard, Druid","V, M (a cup)",It makes tea.\n')
    assert report["text_only"] == ["Steep"] and '"Wizzard"' in str(report["reasons"]) and "Druid" not in str(report)
    assert entries()[0]["description"] == "It makes tea.\nMaterial: a cup."
