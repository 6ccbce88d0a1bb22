import pytest

from nimblebuilder.packs.loading import cache as checked
from nimblebuilder.packs.loading.library import Library
from tests.helpers import entry, pack_data, write

GOOD = entry("lantern", "item", {"modify": {"stat": "speed", "add": 5}})


@pytest.fixture
def file(home):
    (home / "packs").mkdir(parents=True)
    return home / "packs" / "ours.json"


@pytest.fixture
def checks(monkeypatch):
    made, check = [], checked.read_pack
    monkeypatch.setattr(checked, "read_pack", lambda path: made.append(path) or check(path))
    return made


def load():
    pack = Library.load().packs["ours"]
    return pack.head, pack.path, [(e.key, e.pack, e.file, e.source) for e in pack.entries], pack.findings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_faultless_pack_is_checked_once_and_reads_the_same(file, checks, encoding):
    write(file, pack_data(GOOD))
    file.write_text(file.read_text(), encoding=encoding)
    first = load()
    assert first[2] == [("ours:lantern", "ours", str(file), GOOD)]
    assert load() == load() == first
    assert checks == [file]


def test_a_fault_made_later_is_reported_every_time(file):
    write(file, pack_data(GOOD))
    load()
    write(file, pack_data(entry("lantern", "item", {"modify": {"stat": "speed", "add": "5 +"}})))
    for _ in range(2):
        _, _, entries, [finding] = load()
        assert not entries
        assert "entries[0] (Lantern)" in finding.message


def test_a_hand_typed_pack_is_tidied_every_time(file):
    write(file, pack_data(GOOD | {"kind": " Item "}))
    assert [load()[2][0][3] for _ in range(2)] == [GOOD, GOOD]


def test_another_release_checks_afresh(file, checks, monkeypatch):
    write(file, pack_data(GOOD))
    load()
    monkeypatch.setattr("nimblebuilder.storage.cache._program", lambda: b"newer")
    load()
    assert checks == [file, file]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b"\xff\x00 junk"),
        lambda path: path.write_bytes(path.read_bytes().replace(b"speed", b"sneed")),
    ],
)
def test_a_spoilt_record_does_no_harm(file, home, spoil):
    write(file, pack_data(GOOD))
    load()
    [copy] = (home / "checked-packs").iterdir()
    spoil(copy)
    assert [load()[2][0][3] for _ in range(2)] == [GOOD, GOOD]


def test_a_whole_number_written_with_a_point_stays_whole(file):
    write(file, pack_data(GOOD | {"weight": 2.0}))
    assert [repr(load()[2][0][3]["weight"]) for _ in range(2)] == ["2", "2"]


def test_a_folder_is_checked_once_and_again_when_any_file_changes(home, checks):
    (folder := home / "packs" / "ours").mkdir(parents=True)
    write(folder / "pack.json", pack_data())
    write(folder / "items.json", {"entries": [GOOD]})
    assert load() == load()
    write(folder / "items.json", {"entries": [GOOD | {"name": "Lamp"}]})
    assert load()[2][0][3]["name"] == "Lamp"
    assert checks == [folder, folder]
    assert len([*(home / "checked-packs").iterdir()]) == 1


def test_a_pack_that_has_settled_is_not_read_again_until_it_changes(file, checks, monkeypatch):
    write(file, pack_data(GOOD))
    first = load()
    monkeypatch.setattr(checked, "SETTLED_SECONDS", -1)
    assert load() == first and checks == [file]
    with monkeypatch.context() as unread:
        unread.setattr(checked, "read_bytes", None)
        assert load() == first
    write(file, pack_data({**GOOD, "name": "Brighter Lantern"}))
    assert load()[2][0][3]["name"] == "Brighter Lantern"
