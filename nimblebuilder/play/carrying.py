"""The code that carries play from the page on a phone back to the character."""

from __future__ import annotations

import base64
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from nimblebuilder.builds.build import Build
from nimblebuilder.builds.play_state import MAX_AMOUNT, Ongoing
from nimblebuilder.editing.equipment import set_coins, with_quantity
from nimblebuilder.files import InputError, digest
from nimblebuilder.model.words import SWITCHED_KINDS, Kind
from nimblebuilder.play import effects
from nimblebuilder.play.hiding import is_hidden, is_kept_back, shown_pools
from nimblebuilder.play.session import PlaySession

MAX_CODE = 50_000
_CODE = re.compile(r"NB(\d+)\.([\w-]*)(\.?)", re.ASCII | re.IGNORECASE)
_Amount = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]
_Key = Annotated[str, Meta(min_length=1, max_length=1000)]


class Lasting(Struct, omit_defaults=True):
    """An effect that is on, or what is concentrated on."""

    entry: _Key
    level: Annotated[int, Meta(ge=1, le=99)] = 1
    seconds: Annotated[int, Meta(ge=0)] | None = None
    concentrated: bool = False
    form: str = ""
    damage: _Amount | None = None


class Carried(Struct, kw_only=True):
    """Where play stands. `coins` and `items` are the totals of only those that the page has changed."""

    who: str
    damage: _Amount = 0
    temp: _Amount = 0
    spent: dict[_Key, Annotated[int, Meta(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]] = field(default_factory=dict)
    on: list[Lasting] = field(default_factory=list)
    concentration: Lasting | None = None
    passes: Annotated[int, Meta(ge=0, le=99)] = 0
    failures: Annotated[int, Meta(ge=0, le=99)] = 0
    inspiration: Annotated[int, Meta(ge=0, le=1)] = 0
    coins: dict[_Key, Annotated[int, Meta(ge=0, le=999_999_999)]] = field(default_factory=dict)
    items: dict[_Key, Annotated[int, Meta(ge=0, le=9999)]] = field(default_factory=dict)


def mark_of(build: Build) -> str:
    """Tells one character's code from another's."""
    return digest(" ".join(build.name.lower().split()).encode("utf-8", "replace"))[:6]


def carried_from(session: PlaySession, pools: Collection[str], switches: Collection[str]) -> Carried:
    """Of those pools and switches alone."""
    state = session.state

    def lasting(each: Ongoing) -> Lasting:
        return Lasting(each.entry, max(1, each.level), each.seconds, each.concentrated, each.form, each.damage)

    held = (
        state.concentration
        if session.concentration and not is_hidden(session.character, session.concentration)
        else None
    )
    return Carried(
        who=mark_of(session.build),
        damage=state.damage,
        temp=state.temp_hp,
        spent={key: count for key, count in state.spent.items() if key in pools},
        on=[lasting(each) for each in state.active if each.entry in switches],
        concentration=lasting(held) if held else None,
        passes=state.passes,
        failures=state.failures,
        inspiration=state.inspiration,
    )


def read_code(text: str) -> Carried:
    """From among other words, and over line breaks, as a chat leaves it."""
    if len(text) > MAX_CODE:
        raise InputError(f"That is longer than a code can be: {MAX_CODE:,} characters.")
    if (found := _CODE.search("".join(text.split()))) is None:
        raise InputError('There is no code in that. A code starts with "NB1." and ends with a full stop.')
    if found[1] != "1":
        raise InputError("That code is from a newer Nimble Builder. Update this one to read it.")
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(found[2] + "=="), type=Carried)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        cause = "has been changed" if found[3] else "is cut short: it should end with a full stop"
        raise InputError(f"The code {cause}. Copy it again from the page.") from error


def carry_in(session: PlaySession, carried: Carried) -> PlaySession:
    """The page's word holds for all that it shows. What is hidden from it stays as it is."""
    if carried.who != mark_of(session.build):
        raise InputError(f"That code is not from the page of {session.build.name or 'this character'}.")
    before, character, state = session, session.character, session.state
    hidden = {pool.key for pool in session.cache.pools} - {pool.key for pool in shown_pools(session)}
    kept = [each for each in state.active if (entry := character.entry(each.entry)) and is_kept_back(character, entry)]
    known = (each for each in carried.on if (entry := character.entry(each.entry)) and entry.kind in SWITCHED_KINDS)
    held = carried.concentration
    state = replace(
        state,
        damage=carried.damage,
        temp_hp=carried.temp,
        spent={key: count for key, count in state.spent.items() if key in hidden} | carried.spent,
        active=tuple({each.entry: each for each in (*kept, *(_ongoing(session, each) for each in known))}.values()),
        concentration=_ongoing(session, held) if held and character.entry(held.entry) else None,
        passes=carried.passes,
        failures=carried.failures,
        inspiration=carried.inspiration,
    )
    session = session.with_build(replace(session.build, play=state))
    for coin in carried.coins.keys() & character.variant.coins.keys():
        session = session.edited(set_coins(session.character, coin, carried.coins[coin]))
    for key, count in carried.items.items():
        if (item := character.entry(key)) and item.kind == Kind.ITEM:
            session = session.edited(with_quantity(session.character, item, count))
    return session.noted("From the phone", *(_changes(before, session) or ["Nothing has changed."]))


def _ongoing(session: PlaySession, each: Lasting) -> Ongoing:
    """What an effect is put on is not asked by the page, and stays."""
    old = next((ongoing for ongoing in session.state.active if ongoing.entry == each.entry), Ongoing(each.entry))
    form = session.character.entry(each.form) if each.form else None
    return replace(
        old,
        level=each.level,
        seconds=each.seconds,
        concentrated=each.concentrated,
        form=form.key if form and form.block else "",
        damage=each.damage,
    )


def _changes(old: PlaySession, new: PlaySession) -> list[str]:
    def counts(session: PlaySession) -> dict[str, int]:
        character = session.character
        return {
            "Hit points": session.hp,
            "Temporary hit points": session.state.temp_hp,
            **{pool.name: session.left(pool) for pool in session.pools()},
            **{coin: character.stats.get(coin) for coin in character.variant.coins},
            **{item.entry.name: item.quantity for item in character.items},
        }

    was, now = counts(old), counts(new)
    lines = [
        f"{name}: {was.get(name, 0):,} → {now.get(name, 0):,}."
        for name in was | now
        if was.get(name, 0) != now.get(name, 0)
    ]
    were_on, are_on = ([each.name for each in effects.ongoing_now(session)] for session in (old, new))
    lines += [f"{name} is on." for name in are_on if name not in were_on]
    return lines + [f"{name} has ended." for name in were_on if name not in are_on]
