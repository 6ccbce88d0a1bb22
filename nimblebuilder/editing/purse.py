"""Paying for items from the character's coins."""

from __future__ import annotations

import math

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.equipment import add_item
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.notation.costs import Price
from nimblebuilder.rules import Character, resolve


def price(character: Character, entry: Entry) -> Price | None:
    """What the item costs. None unless it is in one of the game's coins."""
    asked = entry.gear.price
    return asked if asked and asked.coin in character.variant.coins else None


def buy(character: Character, entry: Entry) -> Build:
    if (asked := price(character, entry)) is None:
        return add_item(character, entry)
    try:
        build = paid(character, asked.amount, asked.coin)
    except InputError as error:
        raise InputError(f"{entry.name} costs {asked}, which is more than you have.") from error
    return add_item(resolve(build, character.library), entry, count=asked.quantity)


def paid(character: Character, amount: int, asked: str) -> Build:
    """The coin that is asked for goes first, then the smallest; any change comes back."""
    coins = character.variant.coins
    owed = amount * coins[asked]
    purse = {coin: character.stats.get(coin) for coin in coins}
    if owed > sum(purse[coin] * worth for coin, worth in coins.items()):
        raise InputError(f"{amount:,} {asked} is more than you have.")
    for coin in sorted(coins, key=lambda name: (name != asked, coins[name])):
        spent = max(0, min(purse[coin], math.ceil(owed / coins[coin])))
        purse[coin], owed = purse[coin] - spent, owed - spent * coins[coin]
    for coin in sorted(coins, key=lambda name: -coins[name]):
        if str(coins[coin]).rstrip("0") == "1":  # nobody gives change in odd coins such as electrum
            back = -owed // coins[coin]
            purse[coin], owed = purse[coin] + back, owed + back * coins[coin]
    build = character.build
    for coin, total in purse.items():
        build = build.with_coins(coin, build.coins.get(coin, 0) + total - character.stats.get(coin))
    return build


def amounts(character: Character) -> list[str]:
    """Each coin that they have some of, as in "12 gp"."""
    return [f"{count:,} {coin}" for coin in character.variant.coins if (count := character.stats.get(coin))]
