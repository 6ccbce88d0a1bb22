import json
import shlex
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

from nimblebuilder.builds.build import Build
from nimblebuilder.cli.make import make
from nimblebuilder.cli.parser import parser
from nimblebuilder.files import bundled
from nimblebuilder.packs.drafts.draft import put
from nimblebuilder.packs.loading.library import Library, built_in_packs
from nimblebuilder.packs.loading.pack import pack_from
from nimblebuilder.rules import resolve

LIBRARY = Library(built_in_packs())
EXAMPLES = bundled("resources") / "examples"
CLASSES = [
    "Barbarian",
    "Bard",
    "Cleric",
    "Druid",
    "Fighter",
    "Monk",
    "Paladin",
    "Ranger",
    "Rogue",
    "Sorcerer",
    "Warlock",
    "Wizard",
]
EDITIONS = LIBRARY.editions("fifth-edition")
FIFTH = ["nimble", "six-seconds", "classic"]


def hero(options, library=LIBRARY):
    """A character made from the options of `new`."""
    return make(parser("new").parse_args([*shlex.split(options), "-o", "unused"]), library)


def classic(options, library=LIBRARY):
    return hero(f"--variant classic {options}", library)


@cache
def filled(klass, level, edition="2014", variant="classic"):
    if variant in FIFTH[:2]:
        return after(character := filled(klass, level, edition), changed(character.build, "variant", variant))
    return hero(f"--variant {variant} --edition {edition} --name Test --class {klass}:{level} --fill --seed {level}")


def after(character, build):
    return resolve(build, character.library)


def named(things, name):
    return next(thing for thing in things if thing.name == name)


def names(things):
    return [thing.name for thing in things]


def messages(character, severity="error"):
    character.work_out_all()
    return [str(problem) for problem in character.problems if problem.severity == severity]


def slots(character):
    return [count for level in range(1, 10) if (count := character.stats.get(f"slots_{level}"))]


def choice(character, label):
    return next(found for found in character.choices if found.title == label)


def pack_data(*entries, requires=("srd-2014",), id="ours", **head):
    usual = {"format": 1, "id": id, "name": "Ours", "version": "1", "requires": list(requires)}
    return {**usual, **head, "entries": list(entries)}


def with_pack(*entries, **head):
    pack = pack_from(pack_data(*entries, **head), Path("ours.json"))
    assert not pack.findings
    return LIBRARY.with_packs([pack])


def entry(id, kind, *rules, **fields):
    return {"id": id, "kind": kind, "name": id.replace("-", " ").title(), "rules": list(rules), **fields}


def write(name, data):
    Path(name).write_text(json.dumps(data), encoding="utf-8")
    return name


def changed(build, *path_and_value):
    """The build with one field of its file set. None removes it."""
    *path, value = path_and_value
    return Build.from_json(put(build.as_json(), path, value))


def link(path, target):
    """Windows lets only an administrator make one, and Wine makes none."""
    with suppress(OSError):
        Path(path).symlink_to(target)
    if not Path(path).is_symlink():
        pytest.skip("this system makes no symbolic links")
