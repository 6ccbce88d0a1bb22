"""Importing characters, and laying them out. BENCH_CHARACTERS names a folder of files, or two small ones are used."""

import os
import statistics
import sys
from functools import partial
from pathlib import Path
from unittest import mock

from nimblebuilder.__main__ import collect_rarely
from nimblebuilder.exchange.character_import import import_file
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.rules import resolve
from nimblebuilder.sheet.layout.pages import Options, lay_out
from tests.bench.measure import medians, report
from tests.bench.processes import command
from tests.exchange.beyond import pdf, tamsin, tamsin_boxes
from tests.helpers import write


def run():
    collect_rarely()
    if folder := os.environ.get("BENCH_CHARACTERS"):
        files = sorted(str(path) for path in Path(folder).rglob("*") if path.is_file())
    else:
        Path("tamsin.pdf").write_bytes(pdf(tamsin_boxes()))
        files = ["tamsin.pdf", write("tamsin.json", tamsin())]
    program, homes = (sys.executable, "-m", "nimblebuilder"), {"": os.environ["NIMBLEBUILDER_HOME"]}
    if source := os.environ.get("BENCH_LIBRARY"):
        homes[", with the library"] = home = str(Path("with-books").resolve())
        Path(home, "packs").mkdir(parents=True)
        command(*program, "import-pack", source, "-o", f"{home}/packs/books.json", "--edition", "both")()
    for words, home in homes.items():
        with mock.patch.dict(os.environ, NIMBLEBUILDER_HOME=home):
            library = Library.load([])
            times = medians(*(partial(import_file, Path(file), library) for file in files), runs=1)
            whole = medians(*(command(*program, "import", file, "-o", "imported.json") for file in files), runs=1)
        detail = f"the slowest of {len(times)}: {max(times):.0f} ms; a whole command: {statistics.median(whole):.0f} ms"
        report(f"import a typical character{words}", statistics.median(times), " ms", 1000, detail=detail)
        builds = [import_file(Path(file), library).character.build for file in files]
        works = [lambda build=build, library=library: lay_out(resolve(build, library), Options()) for build in builds]
        report(f"lay out the most crowded of them{words}", max(medians(*works, runs=5)), " ms", 150)
