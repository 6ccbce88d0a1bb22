"""Writing entries as typed drafts: nothing is lost on the way through one, and what is unsound is dropped by name."""

from nimblebuilder.entries.draft import EntryDraft
from nimblebuilder.entries.renaming import ids_in, renamed, with_stats_renamed
from nimblebuilder.entries.repair import repaired
from nimblebuilder.entries.rules import GrantDraft, ModifyDraft, ProblemDraft, RegainDraft, Terms
from nimblebuilder.model.words import Kind
from nimblebuilder.packs.loading.library import built_in_packs
from nimblebuilder.packs.loading.parse import entry_from, rules_from, written_rules


def meaning(data):
    """As the engine reads it."""
    entry = entry_from(data, "any")
    plain = [rule for rule in written_rules(entry) if "each" not in rule]
    fields = {name: value for name, value in data.items() if name != "rules" and value not in ("", [], False)}
    return fields, [_described(rule) for rule in rules_from(plain, entry)], len(written_rules(entry))


def _described(value):
    if hasattr(value, "__struct_fields__"):
        fields = {name: _described(getattr(value, name)) for name in value.__struct_fields__}
        return {**fields, "level": max(1, getattr(value, "level", 1))}
    if isinstance(value, tuple):
        return [_described(part) for part in value]
    return getattr(value, "terms", None) or str(value or "")


def test_every_built_in_entry_means_the_same_after_a_draft():
    entries = [entry.source for pack in built_in_packs() for entry in pack.entries]
    assert len(entries) > 2000
    assert [data["id"] for data in entries if meaning(EntryDraft.from_json(data).as_json()) != meaning(data)] == []


def test_unknown_fields_are_written_back():
    data = {
        "id": "a",
        "kind": "talent",
        "name": "A",
        "x-mine": 1,
        "rules": [{"x-why": 2, "modify": {"stat": "ac", "add": 1, "x-how": 3}}],
    }
    assert EntryDraft.from_json(data).as_json() == data


def test_rules_are_written_as_the_pack_format_has_them():
    rules = [
        GrantDraft(["light"], level=3),
        GrantDraft(["stealth"], Terms(mode="expertise")),
        ModifyDraft("damage", add=0, applies_to=["weapon"]),
        RegainDraft("hp", amount="1d4"),
        ProblemDraft("Ask the GM.", "note"),
    ]
    assert repaired(EntryDraft(Kind.TALENT, "A", id="a", rules=rules)).data["rules"] == [
        {"level": 3, "grant": "light"},
        {"grant": {"entries": ["stealth"], "as": "expertise"}},
        {"for": ["weapon"], "modify": {"stat": "damage", "add": 0}},
        {"regain": {"what": "hp", "amount": "1d4"}},
        {"problem": {"message": "Ask the GM.", "severity": "note"}},
    ]


def test_repair_drops_only_what_is_unsound():
    rules = [ModifyDraft("ac", add="1 +"), ModifyDraft("speed", add=5)]
    sound = repaired(EntryDraft(Kind.TALENT, "A", id="a", summary="Quick.", rules=rules))
    assert sound.data["rules"] == [{"modify": {"stat": "speed", "add": 5}}]
    assert [fault.place for fault in sound.faults] == ["rules[0].modify.add"]
    assert repaired(EntryDraft(Kind.TALENT, "", id="a")).data is None


def test_renaming_leaves_prose_and_longer_ids_alone():
    data = {
        "summary": "A spark, {monk_level} monk_level.",
        "rules": [{"when": "has('spark')", "grant": ["spark", "spark-two"]}],
    }
    assert renamed(data, {"spark": "ember"}) == {
        **data,
        "rules": [{"when": "has('ember')", "grant": ["ember", "spark-two"]}],
    }
    assert with_stats_renamed(data, {"monk_level": "level"})["summary"] == "A spark, {level} monk_level."
    assert ids_in(data) == {"has", "spark", "spark-two"}
