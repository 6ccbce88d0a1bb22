"""Run Nimble Builder from a clone, with nothing but Python. The first run sets up `.venv`.

python3 packaging/start.py             open the builder
python3 packaging/start.py test        run the tests
python3 packaging/start.py bench       run the benchmark
python3 packaging/start.py bundle      build the desktop bundle in dist/
python3 packaging/start.py export ...  any other nimblebuilder command
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
OLDEST, NEWEST = (3, 11), (3, 15)  # the newest is the last that our version of Qt has been built for
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def unsuitable(version: tuple[int, int]) -> str:
    """Why this Python will not do, or nothing."""
    if OLDEST <= version <= NEWEST:
        return ""
    this, oldest, newest = (f"{major}.{minor}" for major, minor in (version, OLDEST, NEWEST))
    why = "too old" if version < OLDEST else "too new for Qt, which draws the window"
    return (
        f"Python {this} is {why}. Nimble Builder needs Python {oldest} to {newest}.\n"
        f"Install one from python.org, beside this one, and start again with it, as in:\n"
        f"  {'py -' if os.name == 'nt' else 'python'}{newest} packaging/start.py"
    )


def install(extra: str) -> None:
    """Does nothing if this version of pyproject.toml has been installed already."""
    stamp = VENV / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up. This happens once, and takes a minute or two.", file=sys.stderr)
    if not any(VENV.glob("installed-*")) and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3-venv")
    target = f".[{extra}]" if extra else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The libraries could not be installed. Setting up needs a network connection; see the error above.")
    stamp.write_text(wanted)


def main(words: list[str]) -> int:
    """Install what the command needs into the clone's own environment, and run it there."""
    if problem := unsuitable(sys.version_info[:2]):
        sys.exit(problem)
    sys.path.insert(0, str(ROOT))
    from nimblebuilder.cli.parser import COMMANDS
    from nimblebuilder.gui.shell import system

    if words[:1] in (["test"], ["bench"]):
        install("test")
        window = words[0] == "bench" and system.has_display()
        system.install_if_root(window)
        if problem := system.obstacle(window):
            sys.exit(problem)
        run = ["tests.bench", *words[1:]] if words[0] == "bench" else ["pytest", *(words[1:] or ["-n", "auto", "-q"])]
        return subprocess.call([PYTHON, "-m", *run], cwd=ROOT)
    if words[:1] == ["bundle"]:
        install("bundle")
        system.install_if_root(window=True)
        return subprocess.call([PYTHON, ROOT / "packaging" / "bundle.py"], cwd=ROOT)
    if not {*COMMANDS, "-h", "--help", "--version"} & {word.lower() for word in words}:
        if not system.has_display():
            print(system.NO_DISPLAY.replace("nimblebuilder", f"python3 {sys.argv[0]}"), file=sys.stderr)
            return 2
        system.install_if_root(window=True)
    install("")
    return subprocess.call([PYTHON, "-m", "nimblebuilder", *words])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
