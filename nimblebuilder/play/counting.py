"""What the player sets by hand: pips, ammunition, coins, experience and scars."""

from __future__ import annotations

from dataclasses import replace

from nimblebuilder.advice.hints import level_due
from nimblebuilder.builds.play_state import MAX_AMOUNT
from nimblebuilder.editing import purse
from nimblebuilder.editing.equipment import set_coins, with_quantity
from nimblebuilder.files import InputError
from nimblebuilder.model.entry import Entry
from nimblebuilder.play import effects, health
from nimblebuilder.play.pools import Pool
from nimblebuilder.play.session import PlaySession, RefusedError

MAX_SCARS, MAX_SCAR_LENGTH = 500, 2000


def set_left(session: PlaySession, pool: Pool, amount: int, overrule: bool = False) -> PlaySession:
    if amount > max(pool.size, session.left(pool)) and not overrule:
        raise RefusedError(f"You can have at most {pool.size}.")
    return session.with_state(pool.with_left(session.state, amount)).noted(pool.name, f"{amount} of {pool.size} left.")


def set_quantity(session: PlaySession, entry: Entry, amount: int) -> PlaySession:
    amount = min(amount, 9999)
    return session.edited(with_quantity(session.character, entry, amount)).noted(entry.name, f"{amount} left.")


def set_passes(session: PlaySession, amount: int) -> PlaySession:
    return health.with_tally(session.noted("Marked by hand"), amount, session.state.failures)


def set_failures(session: PlaySession, amount: int) -> PlaySession:
    return health.with_tally(session.noted("Marked by hand"), session.state.passes, amount)


def set_inspiration(session: PlaySession, amount: int) -> PlaySession:
    words = "You have it." if amount else "You have spent it."
    return session.with_state(replace(session.state, inspiration=min(1, amount))).noted("Inspiration", words)


def set_level(session: PlaySession, effect: Entry, amount: int) -> PlaySession:
    return effects.switch_on(session, effect, amount)


def experience_so_far(session: PlaySession) -> int:
    """Someone who was made above level 1, and has been given none, starts from what their level needs."""
    character = session.character
    return session.state.experience or max(character.variant.play.experience[: character.level], default=0)


def gain_experience(session: PlaySession, change: int) -> PlaySession:
    total = max(0, min(MAX_AMOUNT * 100, experience_so_far(session) + change))
    due = level_due(session.character, total)
    return session.with_state(replace(session.state, experience=total)).noted(
        f"{change:+,} experience",
        f"{total:,} in all.",
        f"That is enough for level {due}. Press Build, and then Level up." if due else "",
    )


def change_coins(session: PlaySession, coin: str, change: int, overrule: bool = False) -> PlaySession:
    """A payment makes change from the other coins. One that is overruled leaves a debt."""
    character = session.character
    try:
        build = (
            purse.paid(character, -change, coin)
            if change < 0 and not overrule
            else set_coins(character, coin, character.stats.get(coin) + change)
        )
    except InputError as error:
        raise RefusedError(error.message) from error
    return session.edited(build).noted(f"{'Gained' if change > 0 else 'Paid'} {abs(change):,} {coin}")


def take_scar(session: PlaySession, text: str) -> PlaySession:
    scars = (*session.state.scars, text.strip()[:MAX_SCAR_LENGTH])[:MAX_SCARS]
    return replace(session.with_state(replace(session.state, scars=scars)), scar_due=False).noted("A scar", scars[-1])
