"""Entries, rules and variants as typed, frozen values. `packs.parse` makes them from JSON."""
