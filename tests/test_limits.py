"""Input past a stated limit is refused, by name."""

import base64
import json
import zlib
from pathlib import Path

import pytest

from nimblebuilder.cli import main
from tests.helpers import entry, pack_data, write

CHARACTER = {"format": 1, "variant": "nimble"}


def pdf(data):
    return b"%PDF /NimbleBuilds (" + base64.b64encode(zlib.compress(data)) + b")"


CASES = {
    "limit of 750,000 values": lambda: b"[" + b"0," * 750_000 + b"0]",
    "number that is too long": lambda: b'{"format": ' + b"9" * 5000 + b"}",
    "levels: is longer than the limit of 99": lambda: CHARACTER | {"levels": [0] * 100},
    "items: is longer than the limit of 5,000": lambda: CHARACTER | {"items": {str(n): {} for n in range(5001)}},
    "limit of 50,000 entries": lambda: pack_data(*[{}] * 50_001),
    "rules: is longer than the limit of 2,000": lambda: pack_data(entry("x", "item", *[{}] * 2001)),
    "limit of 32 MB": lambda: pdf(b" " * (2**25 + 1)),
    "limit of 1,000 characters": lambda: pdf(json.dumps([CHARACTER] * 1001).encode()),
}


@pytest.mark.parametrize("message", CASES)
def test_refusals(message, capsys):
    data = CASES[message]()
    Path("big.json").write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    assert main(["check", "big.json"]) in (1, 2)
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith("big.json: error: ") and message in line


def test_a_pack_full_of_faults_explains_the_first_and_names_the_rest(capsys):
    assert main(["check", write("ours.json", pack_data(*(entry(f"e{n}", "itme") for n in range(250))))]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines), sum("should be one of" in line for line in lines)) == (250, 200)


def test_a_pack_cannot_name_a_schema_file_of_its_own(capsys):
    Path("strict.schema.json").write_text("false")
    variant = entry("ours", "variant", based_on="nimble", schema="strict") | {"$ref": "strict.schema.json"}
    write("ours.json", pack_data(variant) | {"$schema": "strict.schema.json"})
    assert main(["new", "--pack", "ours.json", "--variant", "ours", "--fill", "--seed", "1", "-o", "hero.json"]) == 0
    assert main(["check", "hero.json"]) == 0
    assert 'names the schema "strict", which does not exist' in capsys.readouterr().out
