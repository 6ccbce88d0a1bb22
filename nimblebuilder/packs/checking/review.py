"""Check a pack against the rest of the library: dangling references, unknown stats, idle rules, cycles."""

from __future__ import annotations

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from nimblebuilder import schemas
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Action, Grant, Modify
from nimblebuilder.model.variant import Variant
from nimblebuilder.model.words import BEST, USE_STATS, Mode
from nimblebuilder.notation.formula import MAX_VALUE, FormulaError, outline
from nimblebuilder.notation.text import is_blank, listed
from nimblebuilder.packs.checking.idle import IdleRules
from nimblebuilder.packs.loading import mechanics
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.library import Library
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.packs.loading.stamps import IMPORTED
from nimblebuilder.packs.loading.syntax import fields, formulas
from nimblebuilder.problems import Problem, Severity

INVISIBLE_NAME = Problem("it holds only invisible characters. Type a name that can be read", place="name")


def catalogs_for(pack: Pack, library: Library) -> list[Catalog]:
    """One for each game that the pack fits. The library must hold it."""
    games = library.games_of(pack.id) or {library.game_of(v): 0 for v in library.variants.values()}
    edition = next(iter(library.editions_of(pack.id)), "")
    return [catalog for game in games if pack.id in (catalog := library.catalog(game, edition)).packs]


def review(pack: Pack, library: Library) -> list[Problem]:
    """All that is wrong with a pack: what loading found, and what shows only among the other packs."""
    known = library.findings
    # One with the id of a built-in pack is in use under another id, and shares its findings.
    pack = next((used for used in library.packs.values() if used.findings is pack.findings), pack)
    library = library if library.packs.get(pack.id) is pack else library.with_packs([pack])
    findings = [*pack.findings, *(f for f in (*known, *library.findings) if f.file == str(pack.path))]
    if is_blank(pack.name):
        findings.append(Problem(str(INVISIBLE_NAME), file=str(pack.path)))
    if pack.path == mechanics.folder():  # its entries name those that the user has yet to bring
        return findings
    # A pack that fits several games is at fault only where it is at fault in all of them.
    results = [list(_faults(pack, catalog, library)) for catalog in catalogs_for(pack, library)]
    faults = min(results, key=len, default=[])
    return [
        *dict.fromkeys(findings),
        *(
            Problem(f"{e.id if is_blank(e.name) else e.name}: {fault}", fault.severity, file=e.file)
            for e, fault in faults
        ),
    ]


def idle_rules(catalog: Catalog, library: Library) -> IdleRules:
    return IdleRules(catalog, [variant for variant in library.variants.values() if variant.pack in catalog.packs])


def _faults(pack: Pack, catalog: Catalog, library: Library) -> Iterator[tuple[Entry, Problem]]:
    idle = idle_rules(catalog, library)
    for entry in pack.entries:
        # Other tools keep numbers that only their own sheets read. The editor still points them out.
        idling = () if IMPORTED in entry.source else idle.faults(entry)
        yield from ((entry, fault) for fault in (*references(entry, catalog), *idling))
    yield from cycles(pack, catalog)


def _is_known(ref: str, entry: Entry, catalog: Catalog) -> bool:
    """A copy of a woken entry may name other entries by the ids of their mechanics."""
    is_a_mechanic = bool(entry.counts_as) and ref in mechanics.built_in_mechanics().by_id
    return is_a_mechanic or catalog.get(ref, entry.pack) is not None


def references(entry: Entry, catalog: Catalog) -> Iterator[Problem]:
    """An entry's unknown fields, references to nothing, and formulas that cannot be worked out."""
    if is_blank(entry.name):
        yield INVISIBLE_NAME
    samples = [next(catalog.expand(rule), {}) for rule in entry.source.get("rules", ())]
    for path, kind, text in fields({**entry.source, "rules": samples}):
        if kind == "unknown":
            yield Problem(
                "this field means nothing here and has no effect", Severity.WARNING, place=schemas.place(path)
            )
        elif kind == "reference" and not _is_known(text, entry, catalog) and (path[-1], text) != ("otherwise", BEST):
            yield Problem(f'there is no entry "{text}".{catalog.hint(text, "entry")}', place=schemas.place(path))
        try:
            parsed = formulas(kind, text)
        except FormulaError as error:  # a $word that no "each" has filled in
            yield Problem(str(error), place=schemas.place(path))
            continue
        if any(formula.is_too_large() for formula in parsed):
            yield Problem(f"it comes to more than the limit of ±{MAX_VALUE:,}", place=schemas.place(path))
        names = {name for formula in parsed for name in formula.names}
        for name in sorted(names - catalog.stat_names - catalog.stat_aliases.keys()):
            if entry.counts_as and name in mechanics.built_in_mechanics().stats:  # a copy of a woken entry
                continue
            yield Problem(f'there is no stat "{name}".{catalog.hint(name, "stat")}', place=schemas.place(path))
    for index, starter in enumerate(entry.switch.started_by):
        if catalog.get(starter, entry.pack) is None and not _is_an_action(starter, catalog):
            message = f'there is no entry or action "{starter}", so nothing starts it.{catalog.hint(starter, "entry")}'
            yield Problem(message, place=f"started_by[{index}]")
    if isinstance(entry, Variant) and not (entry.based_on or entry.steps):
        yield Problem("a variant needs another to be based on, or steps of its own", place="based_on")
    if isinstance(entry, Variant) and isinstance(entry.schema, str) and entry.schema not in schemas.build_names():
        ours = listed(schemas.build_names(), "or")
        yield Problem(
            f'there is no schema "{entry.schema}". Name {ours}, or write a schema here in {{ }}', place="schema"
        )


def _is_an_action(action_id: str, catalog: Catalog) -> bool:
    return any(rule.id == action_id for entry in catalog.entries for rule in catalog.rules_of(entry, Action))


def cycles(pack: Pack, catalog: Catalog) -> Iterator[tuple[Entry, Problem]]:
    """Entries that grant each other, and stats that are worked out from each other."""
    grants: dict[Entry, set[Entry]] = {}
    needs: dict[str, set[str]] = {}
    writers: dict[tuple[str, str], Entry] = {}
    for entry in catalog.entries:
        for rule in catalog.rules(entry):
            if isinstance(rule, Grant) and rule.how.mode in (None, Mode.HAVE):
                granted = (catalog.get(ref, entry.pack) for ref in rule.entries)
                grants.setdefault(entry, set()).update(filter(None, granted))
            elif isinstance(rule, Modify) and (entry.pack == pack.id or catalog.packs[entry.pack].built_in):
                stat = rule.stat
                for text in (rule.when, *rule.amounts):
                    if text and isinstance(text, str):
                        for name in outline(text).names:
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
            yield ours, Problem(f"these entries grant each other in a cycle: {names}", place="rules")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        stats = error.args[1][::-1]
        if ours := next((writers[edge] for edge in pairwise(stats) if edge in writers), None):
            yield ours, Problem(f"a formula refers to itself: {' → '.join(stats)}", place="rules")
