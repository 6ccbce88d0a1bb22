import itertools
import os
import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from nimblebuilder.notation.units import Units, choose_units

_first_home = tempfile.TemporaryDirectory()  # for what is loaded while the tests are collected
os.environ["NIMBLEBUILDER_HOME"] = _first_home.name
os.environ["QT_QPA_PLATFORM"] = os.environ.get("NIMBLEBUILDER_TEST_PLATFORM", "offscreen")
_SCREEN = Path(os.path.relpath(Path(__file__).with_name("screen.json"))).as_posix()  # Qt would split C: at its colon
settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "fuzz",
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 20_000)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def qapp_args():
    """Without a display, Qt's own screen is smaller than any desk's."""
    is_offscreen = os.environ["QT_QPA_PLATFORM"] == "offscreen"
    return ["tests", "-platform", f"offscreen:configfile={_SCREEN}"] if is_offscreen else ["tests"]


@pytest.fixture(autouse=True)
def usual_units():
    yield
    choose_units(Units.IMPERIAL)


@pytest.fixture(autouse=True)
def home(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("NIMBLEBUILDER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))  # the trash goes here
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """Whatever would be seeded from the system is seeded 1, 2, 3 and so on, so that each run of a test is alike."""
    seeds, seed = itertools.count(1), random.Random.seed
    monkeypatch.setattr(
        random.Random, "seed", lambda self, given=None: seed(self, next(seeds) if given is None else given)
    )
