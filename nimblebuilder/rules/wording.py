"""Apply "reword" rules: the tags, names and summaries that modules and talents lay over other entries."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import partial

from msgspec import Struct

from nimblebuilder.model.entry import Entry
from nimblebuilder.model.rules import Reword
from nimblebuilder.model.words import Mode
from nimblebuilder.rules.stats import Scope, Stats


class Wording(Struct, frozen=True):
    """What an entry or a use is called, tagged and summed up as, after every reword rule."""

    tags: frozenset[str]
    name: str
    summary: str
    hidden: bool
    damage_type: str = ""
    range: str = ""


def reworded(stats: Stats, tags: Set[str], name: str = "", summary: str = "", entry: Entry | None = None) -> Wording:
    """Apply every "reword" rule that matches the tags. `entry` is the one whose text it is."""
    final, rules = _matching(stats, tags)
    hidden = False
    damage_type = ""
    for rule in rules:
        name, damage_type = rule.name or name, rule.damage_type or damage_type
        summary = summary if rule.summary is None else rule.summary
        hidden = next((flag for flag in (rule.hide, rule.remove) if flag is not None), hidden)
    if own_lines := stats.state.build.sheet.lines:
        summary = next((line for key, line in own_lines.items() if key in tags and summary), summary)
    if added := [rule.append for rule in rules if rule.append]:
        summary = " ".join(filter(None, [f"{summary}." if summary[-1:].isalpha() else summary, *added]))
    summary = _rephrased(summary, _phrases(stats, entry, rules))
    reach = next((rule.range for rule in reversed(rules) if rule.range), "")
    return Wording(frozenset(final), name, summary, hidden, damage_type, reach)


class GistWording(Struct, frozen=True):
    """The templates that a gist is made from, after every reword rule. `gist` is None if none is written.

    `added` is what rules append to the `line`. The `description` is there only if the line is the entry's own.
    """

    gist: str | None
    line: str
    added: str
    description: str
    is_built_in: bool
    is_the_users: bool


def gist_wording(stats: Stats, tags: Set[str], entry: Entry, line: str, gist: str | None, key: str) -> GistWording:
    """A line that is rewritten loses the gist of the old one. The player's own gist is kept under `key`."""
    rules, own = _matching(stats, tags)[1], stats.state.build.sheet
    description = entry.description if line == entry.summary else ""
    for rule in rules:
        if rule.summary is not None:
            line, gist, description = rule.summary, None, ""
        if rule.gist is not None:
            gist = rule.gist
    if line:
        gist = next((words for named, words in own.lines.items() if named in tags), gist)
    gist = own.gists.get(key, gist)
    phrases, pack = _phrases(stats, entry, rules), stats.state.catalog.packs.get(entry.pack)
    is_built_in = bool(pack and pack.built_in)
    return GistWording(
        gist and _rephrased(gist, phrases),
        _rephrased(line, phrases),
        _rephrased(" ".join(rule.append for rule in rules if rule.append), phrases),
        _rephrased(description, phrases) if gist is None else "",
        is_built_in,
        key in own.gists or (not is_built_in and gist == entry.gist),
    )


def in_phrases(stats: Stats, entry: Entry, text: str) -> str:
    """Plain text of the entry's, with only the phrases changed."""
    return _rephrased(text, _phrases(stats, entry, _matching(stats, entry.tags)[1])) if text else ""


def _phrases(stats: Stats, entry: Entry | None, rules: list[Reword]) -> list[dict[str, str]]:
    """The entry's own for the modules that are on, and then those of the rules."""
    on = stats.state.ids[Mode.HAVE]
    own = [phrases for module, phrases in entry.under.items() if module in on] if entry and entry.under else []
    return own + [rule.phrases for rule in rules if rule.phrases]


def _matching(stats: Stats, tags: Set[str]) -> tuple[set[str], list[Reword]]:
    """Tags are added first, so that any rule can match a tag that another added."""
    final, rules = set(tags), []
    for _ in range(4):
        before = len(final)
        rules = [
            rule
            for rule, held in stats.state.rewords_near(final)
            if (rule.applies_to is None or rule.applies_to.matches(final)) and stats.holds(rule.when, Scope(held))
        ]
        final.update(tag for rule in rules for tag in rule.tags)
        if len(final) == before:
            break
    return final, rules


def _rephrased(text: str, phrase_books: list[dict[str, str]]) -> str:
    lower = text.lower()
    for phrases in phrase_books if text else ():
        for phrase, wording in phrases.items():
            if phrase.lower() in lower:
                text = re.sub(re.escape(phrase), partial(_in_case, wording), text, flags=re.IGNORECASE)
                text = re.sub(r" +(?=[ ,.\n]|$)", "", text)  # what a phrase that is taken out leaves
                lower = text.lower()
    return text


def _in_case(wording: str, found: re.Match[str]) -> str:
    opens_sentence = found.string[: found.start()].rstrip(" ")[-1:] in ("", ".", ":", "\n")
    return wording[:1].upper() + wording[1:] if opens_sentence and found[0][0].isupper() else wording
