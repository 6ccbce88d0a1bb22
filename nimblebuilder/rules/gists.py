"""The gist of an entry or a use: the few words that its row on the sheet has room for."""

from __future__ import annotations

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from nimblebuilder.model.effects import Effect
from nimblebuilder.model.words import GIST_LENGTH, SHORTENED
from nimblebuilder.rules.wording import GistWording

_BROKEN_OFF = "…"  # ends a line that an early importer cut in mid-sentence


class Gist(Struct, frozen=True):
    """`is_excerpt` if nobody wrote it, and it was picked from a longer text.

    One that `says_nothing_new` is of a text that only tells of spells, training and so on, which are printed anyway.
    One that `is_the_users` was written in a form or in the Sheet step.
    """

    text: str = ""
    is_excerpt: bool = False
    says_nothing_new: bool = False
    is_the_users: bool = False


def gist_from(wording: GistWording, fill: Callable[[str], str], effect: Effect | None = None) -> Gist:
    """The gist that was written, or else a line that is short enough, or else what can be read from the text.

    `fill` works a template's numbers out. `effect` is what the row's columns show, if it has any.
    """
    if wording.gist is not None:
        own = Gist(fill(wording.gist), is_the_users=wording.is_the_users)
    else:
        own = _from_line(fill(wording.line).strip(), wording, effect)
    parts = [part.rstrip(".") for part in (own.text, fill(wording.added)) if part]
    return replace(own, text=". ".join(parts), says_nothing_new=own.says_nothing_new and not wording.added)


def _from_line(line: str, wording: GistWording, effect: Effect | None) -> Gist:
    if wording.is_built_in or not (line or wording.description):
        return Gist(line, says_nothing_new=not line)
    from nimblebuilder.booktext import gists  # built-in entries never need it

    is_short = len(line) <= GIST_LENGTH and not re.search(f"[{SHORTENED}{_BROKEN_OFF}]", line)
    is_old_news = gists.says_nothing_new(line if line and SHORTENED not in line else f"{line} {wording.description}")
    if is_short and line:
        return Gist(line, says_nothing_new=is_old_news)
    return Gist(gists.read_gist(line, wording.description, effect), is_excerpt=True, says_nothing_new=is_old_news)
