"""python3 packaging/start.py bench [engine] [processes] [window] [table] [size] [library] [characters]"""

import compileall
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from nimblebuilder.gui.shell.system import has_display
from tests.bench import characters, engine, library, processes


def apart(name):
    return lambda: subprocess.run([sys.executable, "-m", f"tests.bench.{name}"], check=True)


PARTS = {
    "engine": engine.run,
    "processes": processes.run,
    "window": apart("window"),
    "table": apart("table"),
    "size": apart("size"),
    "library": library.run,
    "characters": characters.run,
}

compileall.compile_dir(Path(__file__).parents[2] / "nimblebuilder", quiet=1)  # as installing does
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[2])
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={Path(__file__).parents[1] / 'screen.json'}"
    for name in sys.argv[1:] or PARTS:
        os.environ["NIMBLEBUILDER_HOME"] = f"{folder}/home-for-{name}"  # so that no part reopens another's tabs
        PARTS[name]()
