"""Packs that claim the same id or the same entry: choose as the user would, and say so."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from nimblebuilder.files import real_path
from nimblebuilder.model.keys import Key
from nimblebuilder.packs.loading.catalog import Catalog
from nimblebuilder.packs.loading.pack import Pack
from nimblebuilder.problems import Problem, Severity


def one_for_each_id(
    built_in: Sequence[Pack], installed: Sequence[Pack], extra: Sequence[Pack]
) -> tuple[list[Pack], list[Problem]]:
    """The packs to use, where several have one id.

    Of installed packs the highest version is used, and then the latest file. An `extra` one comes before them.
    """
    ours, findings = {pack.id: pack for pack in built_in}, list[Problem]()
    claims: dict[str, list[Pack]] = {}
    for pack in (*installed, *extra):
        if pack.id in ours and real_path(pack.path) == real_path(ours[pack.id].path):
            continue
        if pack.id in ours:
            pack = _laid_over(pack, ours[pack.id])
            message = (
                f'id: "{pack.requires[0]}" is the id of a built-in pack, which stays in use. This pack\'s own entries '
                f'are laid over it, as "{pack.id}". Give it an id of its own, and put the other under "requires".'
            )
            findings.append(Problem(message, Severity.WARNING, file=str(pack.path)))
        claims.setdefault(pack.id, []).append(pack)
    named = [real_path(pack.path) for pack in extra]
    used = []
    for rivals in claims.values():
        asked_for = [pack for pack in rivals if real_path(pack.path) in named]
        winner = max(reversed(asked_for or rivals), key=_newness)
        used.append(winner)
        for pack in rivals:
            if real_path(pack.path) != real_path(winner.path):
                findings.append(_passed_over(pack, winner, asked=bool(asked_for) and pack not in asked_for))
    return [*built_in, *used], findings


def _newness(pack: Pack) -> tuple[list[int], float]:
    numbers = [int(number) for number in re.findall(r"[0-9]{1,9}", pack.version)]
    while numbers[-1:] == [0]:
        numbers.pop()
    return numbers, os.path.getmtime(pack.path) if os.path.exists(pack.path) else 0


def _described(pack: Pack) -> str:
    return f"{pack.path.name} (version {pack.version[:20]})" if pack.version else pack.path.name


def _passed_over(pack: Pack, winner: Pack, asked: bool) -> Problem:
    same = f'{_described(pack)} and {_described(winner)} are both the pack "{pack.id}". {winner.path.name} is used'
    if asked:
        return Problem(f"{same}, as it was asked for.", Severity.NOTE, file=str(pack.path))
    why = "has the higher version" if _newness(winner)[0] != _newness(pack)[0] else "was changed last"
    return Problem(
        f"{same}, as it {why}. Remove or switch off the one you do not want.", Severity.WARNING, file=str(pack.path)
    )


def _laid_over(pack: Pack, original: Pack) -> Pack:
    """What it changes replaces ours, and what it adds still answers to the keys that characters have saved."""
    theirs = {data["id"]: data for data, _ in original.written}
    head = {name: value for name, value in pack.head.items() if name not in ("game", "edition")}
    written = []
    for data, file in pack.written:
        key = f"{original.id}:{data['id']}"
        if data["id"] not in theirs:
            written.append(({**data, "former_ids": [*data.get("former_ids", ()), key]}, file))
        elif data != theirs[data["id"]]:
            written.append(({**data, "replaces": key}, file))
    over = Pack({**head, "id": f"{original.id}-yours", "requires": [original.id]}, pack.path, written)
    over.findings = pack.findings
    return over


def may_replace_twice(packs: Iterable[Pack]) -> list[Pack]:
    """A quick look, so that most libraries need no catalog to be built."""
    claims: dict[str, list[Pack]] = {}
    for pack in packs:
        if not pack.built_in:
            for entry in map(pack.entry_at, pack.index.moving):
                if entry.replaces:
                    claims.setdefault(Key.of(entry.replaces).id, []).append(pack)
    return list(dict.fromkeys(pack for rivals in claims.values() if len(rivals) > 1 for pack in rivals))


def replaced_twice(catalog: Catalog) -> Iterator[Problem]:
    for original, loser, winner in catalog.clashes:
        first, second = catalog.packs[loser.pack], catalog.packs[winner.pack]
        message = (
            f"{loser.name} ({first.name}) and {winner.name} ({second.name}) both replace {original}. {winner.name} is "
            'used. To choose, switch one pack off, or name one pack under "requires" in the pack that should win.'
        )
        yield from (Problem(message, Severity.WARNING, file=str(pack.path)) for pack in (first, second))


def same_variant_ids(packs: Iterable[Pack]) -> Iterator[Problem]:
    owners: dict[str, Pack] = {}
    for pack in packs:
        for variant in pack.variants:
            if (other := owners.get(variant.id)) and not variant.replaces:
                message = (
                    f'{variant.name} has the id "{variant.id}", so it is used in place of that variant of {other.name}.'
                )
                yield Problem(message, Severity.WARNING, file=str(pack.path))
            owners[variant.id] = pack
