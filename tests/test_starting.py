"""The script that runs the builder from a clone."""

import runpy
from importlib import metadata
from pathlib import Path

START = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "start.py"))


def test_a_python_that_will_not_do_is_told_so():
    assert START["unsuitable"]((3, 11)) == ""
    assert "Python 3.10 is too old" in START["unsuitable"]((3, 10))
    assert "Python 3.16 is too new for Qt" in START["unsuitable"]((3, 16))


def test_the_newest_python_is_the_last_that_qt_takes():
    major, minor = START["NEWEST"]
    assert f"<{major}.{minor + 1}" in metadata.metadata("PySide6_Essentials")["Requires-Python"]
