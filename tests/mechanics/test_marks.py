"""A sentence that should change the character's numbers, and does not, is said."""

import pytest

from nimblebuilder.cli.report import as_json
from nimblebuilder.editing import amending
from nimblebuilder.exchange.content_import import import_content
from nimblebuilder.exchange.sources import Source
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.rules.marks import unapplied
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.output.text import as_text
from nimblebuilder.snapshot import Snapshot
from tests.helpers import after, classic, filled
from tests.mechanics.books import BLADESONG, feat, library_with

MOONLIT = "Under the moon, you gain a +2 bonus to AC."
ARMOR = {"modify": {"stat": "ac", "add": 2}}


def with_feat(text, *rules):
    return classic("--class Fighter --extra Moonlit", library_with(feat("Moonlit", text, *rules)))


def left(character):
    return [each.text for each in unapplied(character)]


def test_it_is_in_show_and_marked_on_the_sheet():
    snapshot = Snapshot(with_feat(f"You like owls. {MOONLIT}"))
    assert as_json(snapshot, [])["unapplied"] == [{"name": "Moonlit", "text": MOONLIT}]
    text = as_text(compose(snapshot))
    assert "Moonlit‡" in text and "‡ not all counted" in text


@pytest.mark.parametrize(
    "text",
    [
        "Your speed increases by 10 feet in fog.",
        "You have advantage on checks about owls.",
        "Your hoots deal an extra 1d6 damage.",
        "You have resistance to moonbeams.",
        "You can hoot three times, and regain them after a long rest.",
    ],
)
def test_a_rule_for_something_else_does_not_cover_it(text):
    assert left(with_feat(text, ARMOR)) == [text]


@pytest.mark.parametrize("text", [MOONLIT, "The owl has resistance to cold.", "Foes have disadvantage on saves."])
def test_what_has_its_rule_or_is_about_others_is_not_marked(text):
    assert left(with_feat(text, ARMOR)) == []


def test_a_rule_that_always_holds_does_not_cover_what_lasts_a_while():
    text = "For 1 minute, you gain a +1 bonus to AC."
    assert left(with_feat(text, ARMOR)) == [text]
    assert left(with_feat(text, {"during": "1 minute", **ARMOR})) == []


def test_a_rule_of_the_players_applies_it_while_they_have_the_entry():
    character = with_feat(MOONLIT)
    [sentence] = unapplied(character)
    data = {**amending.blank_amendment(character, sentence.entry, sentence.text), "rules": [ARMOR]}
    amended = after(character, amending.with_amendment(character.build, data))
    assert (amended.stats.get("ac"), left(amended)) == (12, [])
    assert after(amended, amending.with_amendment(classic("--class Fighter").build, data)).stats.get("ac") == 10


def test_an_entry_counts_as_converted_only_if_it_has_none():
    feats = {"Moonlit": MOONLIT, "Owl Friend": "You like owls.", "Bladesong": BLADESONG["description"]}
    text = "".join(f"## {name}\n\n*General Feat*\n\n{words}\n\n" for name, words in feats.items())
    done = import_content([Source("feats.md", text.encode)], "2014", PackDraft.new("Ours", [], []))
    assert done.converted == ["Owl Friend", "Bladesong"]


def test_a_plain_built_in_character_has_none():
    assert left(filled("Fighter", 5)) == []
