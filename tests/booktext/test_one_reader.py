"""One text gives the same rules, and leaves the same sentences unread, whichever way it comes in."""

import json
from functools import cache
from html import escape

import pytest

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.pasting import pasted
from nimblebuilder.booktext.features import feature_entry, read_feature
from nimblebuilder.booktext.topics import Topic
from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.entries.built_in import BuiltInIndex
from nimblebuilder.entries.rules import ActionDraft, ModifyDraft, ResourceDraft
from nimblebuilder.exchange.character_import import import_foreign
from nimblebuilder.exchange.content_import import import_content
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignClass
from nimblebuilder.exchange.sources import Source
from nimblebuilder.packs.drafts.checked_draft import CheckedDraft
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.library import Library, built_in_packs
from tests.booktext.sentences import READ, READ_FROM_BOOKS, UNREAD

NAME = "Ember Step"


@cache
def batch():
    return ImportBatch(BuiltInIndex("2014"))


@cache
def library():
    return Library(built_in_packs())


def directly(text):
    reading = read_feature(text, batch())
    return [rule.as_json() for rule in reading.rules], reading.unread


def imported(file, content):
    done = import_content([Source(file, content.encode)], "2014", PackDraft.new("Ours", [], []))
    made = next(made for made in done.entries if made.entry.name == NAME)
    assert (NAME in done.converted) == (not made.unread)
    return made.stored.get("rules", []), made.unread


def through_markdown(text):
    return imported("feats.md", f"## {NAME}\n\n*General Feat*\n\n{text}\n")


def through_fivetools(text):
    return imported("feats.json", json.dumps({"feat": [{"name": NAME, "source": "Ours", "entries": [text]}]}))


def aurora_feat(text, more=""):
    inside = f"<description><p>{escape(text)}</p></description>{more}"
    return imported(
        "feats.xml", f'<elements><element name="{NAME}" type="Feat" id="ID_OURS">{inside}</element></elements>'
    )


def through_a_form(text):
    data = {"id": "ember-step", "kind": "talent", "name": "", "tags": ["feat"]}
    checked = CheckedDraft(PackDraft.new("Ours", ["srd-2014"], []).adding(data), library())
    read = pasted(f"{NAME}\n{text}", Context(checked, data))
    return read.entries[0].get("rules", []), read.unread


def same(rules):
    return sorted(json.dumps(rule, sort_keys=True) for rule in rules)


def named(row):
    return row.text[:50]


@pytest.mark.parametrize("way_in", [directly, through_markdown, through_fivetools, aurora_feat, through_a_form])
@pytest.mark.parametrize("row", READ + READ_FROM_BOOKS + UNREAD, ids=named)
def test_a_books_sentence(row, way_in):
    rules, unread = way_in(row.text)
    assert same(rules) == same(row.rules)
    assert len(unread) == len(row.unread)
    assert all(words in sentence for words, sentence in zip(row.unread, unread, strict=True))


@pytest.mark.parametrize("row", READ + UNREAD, ids=named)
def test_a_characters_sentence(row):
    foreign = ForeignCharacter(
        tool="A tool",
        name="Bryn",
        scores=dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 10),
        classes=[ForeignClass(name="Monk", levels=3)],
        features=[Foreign(name=NAME, text=row.text, tags=["feat"])],
    )
    build = import_foreign(foreign, library(), "classic", "2014").character.build
    entry = next(entry for entry in build.invented if entry.name == NAME)
    assert same(entry.source.get("rules", [])) == same(row.rules)


def test_given_rules_win_and_nothing_counts_twice():
    given = [ModifyDraft("speed", add=5), ResourceDraft(3, "short-rest"), ActionDraft(takes="reaction")]
    text = (
        "Your speed increases by 10 feet.\nAs an action, you can shout. You can't again until you finish a long rest."
    )
    reading = read_feature(text, batch(), given)
    assert (reading.rules, reading.unread) == (given, [])


def test_what_is_stated_elsewhere_is_neither_read_nor_unread():
    reading = read_feature("You have darkvision out to 60 feet.", batch(), stated=[Topic.SENSES])
    assert (reading.rules, reading.unread) == ([], [])


def test_a_stated_speed_does_not_account_for_one_that_lasts_a_minute():
    reading = read_feature("For 1 minute, your speed increases by 10 feet.", batch(), stated=[Topic.SPEED])
    assert (reading.rules, len(reading.unread)) == ([], 1)


def test_auroras_own_rule_wins():
    rules, unread = aurora_feat("Your speed increases by 10 feet.", '<rules><stat name="speed" value="5"/></rules>')
    assert (rules, unread) == ([{"modify": {"stat": "speed", "add": 5}}], [])


def test_the_uses_of_a_spell_that_5etools_states_are_not_the_feats_too():
    feat = {
        "name": NAME,
        "source": "Ours",
        "additionalSpells": [{"innate": {"_": {"daily": {"1": ["misty step"]}}}}],
        "entries": ["You can cast the misty step spell once, and regain the ability when you finish a long rest."],
    }
    rules, unread = imported("feats.json", json.dumps({"feat": [feat]}))
    assert ([[*rule] for rule in rules], unread) == ([["grant"]], [])


def test_the_line_of_a_feat_with_many_benefits_opens_with_its_action():
    text = "Night Eyes. You have darkvision out to 60 feet.\nSlip. As a bonus action, you can step into any shadow."
    entry = feature_entry("Gloom", text, ImportBatch(BuiltInIndex("2024"))).entry
    assert entry.summary.startswith("As a bonus action, you can step into any shadow.")
