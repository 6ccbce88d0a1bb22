"""What every part of the benchmark shares."""

import json
import re
import statistics
import time

from nimblebuilder.packs.loading.library import built_in_packs
from tests.helpers import entry, hero, pack_data


def wizard():
    return hero("--name Ilse --ancestry 'High Elf' --class Wizard:20 --pick 'Magic Missile' --fill --seed 1")


def medians(*works, runs=15):
    """Milliseconds for each piece of work. They take turns, so that a busy moment falls on all alike."""
    times = [[] for _ in works]
    for _ in range(runs + 1):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append((time.perf_counter() - start) * 1000)
    return [statistics.median(taken[1:]) for taken in times]


def report(what, value, unit, at_most=None, at_least=None, detail=""):
    met = value <= at_most if at_most else value >= at_least
    target = f"{'≤' if at_most else '≥'} {at_most or at_least:g}{unit}"
    print(f"{'ok  ' if met else 'MISS'} {what:58}{value:8.2f}{unit:4} {target:12}{detail}", flush=True)


def huge_pack(count=15_000):
    items = [entry(f"trinket-{n}", "item", summary=f"Trinket number {n}.") for n in range(count)]
    for item in items:
        item["rules"].append({"modify": {"stat": "speed", "add": "proficiency"}})
    return pack_data(*items, id="huge")


def copies_of_content(times):
    """Packs that hold every 2014 and 2024 entry again under new ids, as that much homebrew would."""
    for pack in (pack for pack in built_in_packs() if pack.edition):
        entries = [e.source for e in pack.entries if "always-on" not in e.tags]
        for n in range(times):
            text = re.sub(r'^\{"id": "', rf'{{"id": "c{n}-', "\n".join(map(json.dumps, entries)), flags=re.M)
            yield pack_data(*map(json.loads, text.splitlines()), requires=[pack.id], id=f"{pack.id}-copy-{n}")
