"""Check a pack against the rest of the library: dangling references, unknown stats, and cycles."""

from __future__ import annotations

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from nimblebuilder import schemas
from nimblebuilder.notation.formula import USE_STATS, parse
from nimblebuilder.packs.catalog import Catalog, nearest
from nimblebuilder.packs.entry import Entry
from nimblebuilder.packs.library import Library
from nimblebuilder.packs.lint import fields, formulas
from nimblebuilder.packs.pack import Finding, Pack

OPERATIONS = ("base", "default", "add", "multiply", "at_most", "at_least", "set")


def review(pack: Pack, library: Library) -> list[Finding]:
    library = library.with_packs([pack])
    findings = [f for f in library.findings if f in pack.findings or f.file == str(pack.path)]
    games = library.inherited(pack.id, "game") or {library.game_of(v): 0 for v in library.variants.values()}
    edition = next(iter(library.inherited(pack.id, "edition")), "")
    catalogs = [catalog for game in games if pack.id in (catalog := library.catalog(game, edition)).packs]
    # A pack that fits several games is at fault only where it is at fault in all of them.
    results = [[*_references(pack, catalog), *_cycles(pack, catalog)] for catalog in catalogs]
    return findings + min(results, key=len, default=[])


def _references(pack: Pack, catalog: Catalog) -> Iterator[Finding]:
    for entry in pack.entries:
        samples = [next(catalog.expand(rule), {}) for rule in entry.get("rules", ())]
        for path, kind, text in fields({**entry.data, "rules": samples}):
            where = f"{entry.name}: {schemas.place(path)}"
            if kind == "unknown":
                yield Finding(entry.file, "warning", f"{where}: this field means nothing here and has no effect.")
            elif kind == "reference" and catalog.get(text, pack.id) is None:
                hint = nearest(text, (known.id for known in catalog.entries))
                yield Finding(entry.file, "error", f'{where}: there is no entry "{text}".{hint}')
            for name in sorted({name for formula in formulas(kind, text) for name in formula.names}):
                if name not in catalog.stat_names:
                    hint = nearest(name, catalog.stat_names)
                    yield Finding(entry.file, "error", f'{where}: there is no stat "{name}".{hint}')
        if entry.kind == "variant" and not {"based_on", "steps"} & entry.data.keys():
            yield Finding(entry.file, "error", f'{entry.name}: a variant needs "based_on", or "steps" of its own.')


def _cycles(pack: Pack, catalog: Catalog) -> Iterator[Finding]:
    grants: dict[Entry, set[Entry]] = {}
    needs: dict[str, set[str]] = {}
    writers: dict[tuple[str, str], Entry] = {}
    for entry in catalog.entries:
        for rule in catalog.rules(entry):
            if rule.type == "grant" and rule.body.get("as", "have") == "have":
                granted = (catalog.get(ref, entry.pack) for ref in rule.body["entries"])
                grants.setdefault(entry, set()).update(filter(None, granted))
            elif rule.type == "modify" and (entry.pack == pack.id or catalog.packs[entry.pack].built_in):
                stat = rule.body["stat"]
                for text in (rule.when, *(rule.body.get(operation) for operation in OPERATIONS)):
                    for name in parse(text).names if text and isinstance(text, str) else ():
                        if stat not in USE_STATS or name == stat:
                            needs.setdefault(stat, set()).add(name)
                            if entry.pack == pack.id:
                                writers[stat, name] = entry
    try:
        TopologicalSorter(grants).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        if ours := next((entry for entry in loop if entry.pack == pack.id), None):
            names = " → ".join(entry.name for entry in loop)
            yield Finding(ours.file, "error", f"{ours.name}: these entries grant each other in a cycle: {names}.")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        stats = error.args[1][::-1]
        if ours := next((writers[edge] for edge in pairwise(stats) if edge in writers), None):
            yield Finding(ours.file, "error", f"{ours.name}: a formula refers to itself: {' → '.join(stats)}.")
