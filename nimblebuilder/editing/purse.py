"""Paying for items from the character's coins."""

from __future__ import annotations

import re

from nimblebuilder.builds.build import Build
from nimblebuilder.editing.equipment import add_item, change_item, set_coins
from nimblebuilder.files import InputError
from nimblebuilder.packs.entry import Entry
from nimblebuilder.rules.character import Character, resolve


def price(character: Character, entry: Entry) -> tuple[int, int] | None:
    """(cost in the smallest coin, how many that buys), from a price such as "1 gp for 20"."""
    found = re.fullmatch(r"(\d[\d,]{0,12}) ?(\w+)(?: for (\d{1,4}))?", entry.get("price", "").lower())
    worth = character.variant.get("coins", {}).get(found[2]) if found else None
    return (int(found[1].replace(",", "")) * worth, int(found[3] or 1)) if found and worth else None


def buy(character: Character, entry: Entry) -> Build:
    """The coin of the price goes first, then the smallest; any change comes back."""
    coins: dict[str, int] = character.variant.get("coins", {})
    owed, quantity = price(character, entry) or (0, 1)
    purse = {coin: character.stats.get(coin) for coin in coins}
    if owed > sum(purse[coin] * worth for coin, worth in coins.items()):
        raise InputError(f"{entry.name} costs {entry.get('price')}, which is more than you have.")
    for coin in sorted(coins, key=lambda name: (name not in entry.get("price", "").split(), coins[name])):
        spent = max(0, min(purse[coin], -(-owed // coins[coin])))
        purse[coin], owed = purse[coin] - spent, owed - spent * coins[coin]
    for coin in sorted(coins, key=lambda name: -coins[name]):
        if str(coins[coin]).rstrip("0") == "1":  # nobody gives change in odd coins such as electrum
            back = -owed // coins[coin]
            purse[coin], owed = purse[coin] + back, owed + back * coins[coin]
    for coin, total in purse.items():
        character = resolve(set_coins(character, coin, total), character.library)
    character = resolve(add_item(character, entry), character.library)
    return change_item(character, entry, quantity=character.state.items[entry.key].quantity + quantity - 1)
