"""What a whole imported library costs. BENCH_LIBRARY names a folder or a zip of Aurora's files."""

import os
import subprocess
import sys
import time
from pathlib import Path

from nimblebuilder.builds.store import write_build
from tests.bench.measure import medians, report, wizard
from tests.bench.processes import OUR_WINDOW, command
from tests.helpers import pack_data, write

HOMES = {"a file": "as-file/packs/books.json", "a folder": "as-folder/packs/books"}


def _import(source, pack, edition="2014"):
    """Seconds, and megabytes at the peak."""
    words = [sys.executable, "-m", "nimblebuilder", "import-pack", source, "-o", pack, "--edition", edition]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def run():
    if not (source := os.environ.get("BENCH_LIBRARY")):
        print("     BENCH_LIBRARY is not set, so no library is imported")
        return
    packs = [Path(place).resolve() for place in HOMES.values()]
    packs[0].parent.mkdir(parents=True)
    packs[1].mkdir(parents=True)
    write(packs[1] / "pack.json", pack_data(id="books"))
    seconds, megabytes = _import(source, packs[0], "both")
    _import(source, packs[1])
    report("import the library, for both editions", seconds, " s", 15)
    report("memory while importing it, in the larger process", megabytes, " MB", 1024)
    write_build(wizard().build, Path("wizard.json"))
    works = {"launch": ("-c", OUR_WINDOW), "export": ("-m", "nimblebuilder", "export", "wizard.json", "-o", "w.pdf")}
    homes = [os.environ["NIMBLEBUILDER_HOME"], *(str(pack.parents[1]) for pack in packs)]
    for work, words in works.items():
        without, *times = medians(*(command(sys.executable, *words, NIMBLEBUILDER_HOME=home) for home in homes))
        for form, taken in zip(HOMES, times, strict=True):
            detail = f"{taken:.0f} ms, {without:.0f} ms"
            report(f"{work} with it as {form}, against without", taken / without, "×", 1.3, detail=detail)
    for form, home in zip(HOMES, homes[1:], strict=True):
        words = [sys.executable, "-m", "tests.bench.window", form]
        subprocess.run(words, check=True, env=os.environ | {"NIMBLEBUILDER_HOME": home})
    if os.environ.get("BENCH_CHARACTERS"):
        words = [sys.executable, "-m", "tests.bench.window", "real"]
        subprocess.run(words, check=True, env=os.environ | {"NIMBLEBUILDER_HOME": homes[1]})
